"""The size of each game, and imports under way"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("games", sa.Column("size", sa.Integer, nullable=False, server_default="0"))
    size = "length(CAST(change AS BLOB))" if op.get_bind().dialect.name == "sqlite" else "octet_length(change)"
    op.execute(f"UPDATE games SET size = (SELECT coalesce(sum({size}), 0) FROM changes WHERE game_id = games.id)")
    op.create_index("ix_games_size", "games", ["scorebook_id", "size"])
    op.create_table(
        "imports",
        sa.Column("ticket", sa.Text, primary_key=True),
        sa.Column("holding_id", sa.Integer, sa.ForeignKey("scorebooks.id", ondelete="SET NULL")),
        sa.Column("touched_at", sa.Double, nullable=False),
        sa.Column("done", sa.Double, nullable=False),
        sa.Column("outcome", sa.Text),
    )
