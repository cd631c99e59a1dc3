"""Clubs, their table cards and their evenings

What is derived is left blank here: the app derives it when it starts.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "clubs",
        _in_scorebook(primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("watch_link", sa.Text, nullable=False, unique=True),
        sa.Column("season_first", sa.Date),
        sa.Column("season_last", sa.Date),
        sa.Column("season_best", sa.Integer),
    )
    op.create_table(
        "table_cards",
        sa.Column("key", sa.Text, primary_key=True),
        _in_scorebook(),
        sa.Column("number", sa.Integer, nullable=False),
    )
    op.create_table(
        "evenings",
        sa.Column("id", sa.Integer, primary_key=True),
        _in_scorebook(),
        sa.Column("uid", sa.Text, nullable=False),
        sa.Column("link", sa.Text, nullable=False, unique=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("date", sa.Date, nullable=False),
        sa.Column("format", sa.JSON, nullable=False),
        sa.Column("expected", sa.JSON, nullable=False),
        sa.UniqueConstraint("scorebook_id", "uid"),
    )
    op.create_index("ix_evenings_latest", "evenings", ["scorebook_id", "date", "id"])
    op.add_column("players", sa.Column("member", sa.Boolean, nullable=False, server_default=sa.false()))
    for name, kind in (("place", sa.Integer), ("total", sa.BigInteger), ("wins", sa.Integer)):
        op.add_column("seats", sa.Column(name, kind))
    with op.batch_alter_table("games") as games:
        for name in ("evening_id", "sitting", "table_number"):
            games.add_column(sa.Column(name, sa.Integer))
        games.add_column(sa.Column("final", sa.Boolean))
        games.add_column(sa.Column("played", sa.Integer, nullable=False, server_default="0"))
        games.create_foreign_key("fk_games_evening_id", "evenings", ["evening_id"], ["id"], ondelete="SET NULL")
    op.create_index("ix_games_evening", "games", ["evening_id", "sitting", "table_number"])


def _in_scorebook(primary_key: bool = False) -> sa.Column[int]:
    scorebook = sa.ForeignKey("scorebooks.id", ondelete="CASCADE")
    return sa.Column("scorebook_id", sa.Integer, scorebook, nullable=False, primary_key=primary_key)
