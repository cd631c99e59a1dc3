"""Tallies with streaks, records and totals from paper, and merges that stay on record"""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_MERGED = sa.text(
    "SELECT DISTINCT scorebook_id, name, merged_from, player_id FROM seats JOIN players ON players.id = merged_from"
)
_ADD_MERGE = sa.text("INSERT INTO merges VALUES (:key, :scorebook_id, 0, :name, :player_id, false, false)")
_ADD_SEATS = sa.text(
    "INSERT INTO merged_seats SELECT :key, game_id, number FROM seats"
    " WHERE merged_from = :merged_from AND player_id = :player_id"
)


def upgrade() -> None:
    op.add_column("scorebooks", sa.Column("version", sa.Text, nullable=False, server_default=""))
    op.add_column("games", sa.Column("by_wins", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("DELETE FROM settings WHERE name = 'scoring'")  # so that the start derives everything afresh
    op.execute("DELETE FROM tallies")
    with op.batch_alter_table("tallies") as tallies:
        tallies.drop_column("highest")
        tallies.drop_column("lowest")
        tallies.add_column(sa.Column("outcomes", sa.Text, nullable=False))
        tallies.add_column(sa.Column("began_at", sa.Double, nullable=False))
        for name in ("paper_points", "paper_wins", "first_place", "best", "best_place", "dearest", "dearest_place"):
            tallies.add_column(sa.Column(name, sa.Integer, nullable=False))

    op.create_table(
        "merges",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("scorebook_id", sa.Integer, _refers("merges_scorebook_id", "scorebooks.id"), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("player_id", sa.Integer, _refers("merges_player_id", "players.id"), nullable=False),
        sa.Column("was_member", sa.Boolean, nullable=False),
        sa.Column("made_member", sa.Boolean, nullable=False),
    )
    op.create_table(
        "merged_seats",
        sa.Column("merge_key", sa.Text, _refers("merged_seats_merge_key", "merges.key"), primary_key=True),
        sa.Column("game_id", sa.Integer, _refers("merged_seats_game_id", "games.id"), primary_key=True, index=True),
        sa.Column("number", sa.Integer, primary_key=True),
    )
    for merged in op.get_bind().execute(_MERGED).all():
        merge = {"key": secrets.token_hex(16), **merged._asdict()}
        op.get_bind().execute(_ADD_MERGE, merge)
        op.get_bind().execute(_ADD_SEATS, merge)
    op.drop_index("ix_seats_merged", "seats")
    with op.batch_alter_table("seats") as seats:
        seats.drop_column("merged_from")


def _refers(name: str, column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, name=f"fk_{name}", ondelete="CASCADE")
