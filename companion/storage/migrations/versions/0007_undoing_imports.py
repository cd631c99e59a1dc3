"""What it takes to undo an import"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    scorebook = sa.ForeignKey("scorebooks.id", name="fk_imports_scorebook_id", ondelete="CASCADE")
    with op.batch_alter_table("imports") as imports:
        imports.add_column(sa.Column("scorebook_id", sa.Integer, scorebook))
        imports.add_column(sa.Column("file_name", sa.Text, nullable=False, server_default=""))
    ticket = sa.ForeignKey("imports.ticket", name="fk_imported_games_ticket", ondelete="CASCADE")
    game = sa.ForeignKey("games.id", name="fk_imported_games_game_id", ondelete="CASCADE")
    op.create_table(
        "imported_games",
        sa.Column("ticket", sa.Text, ticket, primary_key=True),
        sa.Column("game_id", sa.Integer, game, primary_key=True, index=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("old_size", sa.Integer, nullable=False, server_default="0"),
        sa.Column("old_steps", sa.Integer, nullable=False, server_default="0"),
    )
