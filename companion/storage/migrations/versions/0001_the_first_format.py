"""The first format"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "scorebooks",
        sa.Column("id", sa.Integer, primary_key=True),
        _required("link"),
        sa.UniqueConstraint("link"),
    )
    op.create_table("settings", sa.Column("name", sa.Text, primary_key=True), _required("value"))
    op.create_table(
        "games",
        sa.Column("id", sa.Integer, primary_key=True),
        _belongs_to("scorebook"),
        _required("uid"),
        _required("score_link"),
        _required("watch_link"),
        _required("version"),
        _required("edition"),
        _required("house_rules", sa.JSON),
        sa.Column("rounds", sa.Integer),
        sa.Column("target", sa.Integer),
        _required("announced", sa.JSON),
        _required("starter", sa.Integer),
        _required("ended", sa.Boolean),
        _required("played_on", sa.Date),
        _required("title"),
        _required("note"),
        _required("in_statistics", sa.Boolean),
        _required("deleted", sa.Boolean),
        sa.Column("rematch_uid", sa.Text),
        _required("openings", sa.JSON),
        _required("taps", sa.JSON),
        _required("edition_key"),
        _required("finished", sa.Boolean),
        _required("tally", sa.JSON),
        sa.UniqueConstraint("score_link"),
        sa.UniqueConstraint("scorebook_id", "uid"),
        sa.UniqueConstraint("watch_link"),
    )
    op.create_index("ix_games_edition", "games", ["scorebook_id", "deleted", "edition_key", "played_on", "id"])
    op.create_index("ix_games_history", "games", ["scorebook_id", "deleted", "played_on", "id"])
    op.create_index("ix_games_progress", "games", ["scorebook_id", "deleted", "finished", "played_on", "id"])
    op.create_table(
        "players",
        sa.Column("id", sa.Integer, primary_key=True),
        _belongs_to("scorebook"),
        _required("name"),
        _required("name_key"),
        sa.UniqueConstraint("scorebook_id", "name_key"),
    )
    op.create_table(
        "saved_rules",
        _belongs_to("scorebook"),
        _required("name_key"),
        _required("name"),
        _required("edition_key"),
        _required("house_rules", sa.JSON),
        sa.PrimaryKeyConstraint("scorebook_id", "name_key"),
    )
    op.create_table(
        "revisions",
        _belongs_to("game"),
        _required("number", sa.Integer),
        _required("round_id"),
        sa.Column("entry", sa.Text),
        _required("at", sa.BigInteger),
        sa.PrimaryKeyConstraint("game_id", "number"),
    )
    op.create_table(
        "seats",
        _belongs_to("game"),
        _required("seat", sa.Integer),
        _belongs_to("player"),
        sa.Column("alias", sa.Text),
        sa.PrimaryKeyConstraint("game_id", "seat"),
    )
    op.create_index("ix_seats_player", "seats", ["player_id", "game_id"])


def _required(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _belongs_to(owner: str) -> sa.Column[int]:
    """For "game", the column game_id. Deleting the game deletes the row."""
    return sa.Column(f"{owner}_id", sa.Integer, sa.ForeignKey(f"{owner}s.id", ondelete="CASCADE"), nullable=False)
