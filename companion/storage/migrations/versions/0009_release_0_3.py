"""From release 0.2.0 to 0.3.0"""

import json
import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

from companion.rules.editions import EDITIONS
from companion.rules.house_rules import with_house_rules
from companion.storage.old_formats import mend_changes, player_named, told_apart

revision = "0009"
down_revision = "0004"

_CLUBS = sa.text("SELECT scorebook_id, season_first, season_last, season_best FROM clubs")
_EVENINGS = sa.text(
    "SELECT date, format FROM evenings WHERE scorebook_id = :club"
    " AND EXISTS (SELECT 1 FROM games WHERE evening_id = evenings.id AND NOT deleted) ORDER BY date DESC, id DESC"
).columns(format=sa.JSON)
_SET_SEASON = sa.text("UPDATE clubs SET season = :season WHERE scorebook_id = :club").bindparams(
    sa.bindparam("season", type_=sa.JSON)
)
_MERGED = sa.text(
    "SELECT DISTINCT scorebook_id, name, merged_from, player_id FROM seats JOIN players ON players.id = merged_from"
)
_ADD_MERGE = sa.text("INSERT INTO merges VALUES (:key, :scorebook_id, 0, :name, :player_id, false, false)")
_ADD_SEATS = sa.text(
    "INSERT INTO merged_seats SELECT :key, game_id, number FROM seats"
    " WHERE merged_from = :merged_from AND player_id = :player_id"
)


def upgrade() -> None:
    _mend_games()
    _extend_imports()
    _extend_clubs()
    _extend_tallies()
    _record_merges()


def _extend_imports() -> None:
    """An import knows players by their former names, and can be undone."""
    op.create_table(
        "former_names",
        sa.Column("player_id", sa.Integer, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("name_key", sa.Text, primary_key=True),
    )
    scorebook = sa.ForeignKey("scorebooks.id", name="fk_imports_scorebook_id", ondelete="CASCADE")
    with op.batch_alter_table("imports") as imports:
        imports.add_column(sa.Column("scorebook_id", sa.Integer, scorebook))
        imports.add_column(sa.Column("file_name", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "imported_games",
        sa.Column("ticket", sa.Text, sa.ForeignKey("imports.ticket", ondelete="CASCADE"), primary_key=True),
        sa.Column("game_id", sa.Integer, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("old_size", sa.Integer, nullable=False, server_default="0"),
        sa.Column("old_steps", sa.Integer, nullable=False, server_default="0"),
    )


def _extend_clubs() -> None:
    """An evening has a title and an end, and the season has a measure of its own."""
    op.add_column("seats", sa.Column("has_left", sa.Boolean))
    op.add_column("evenings", sa.Column("title", sa.Text, nullable=False, server_default=""))
    op.add_column("evenings", sa.Column("in_season", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("evenings", sa.Column("gone", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("evenings", sa.Column("open_until", sa.Double, nullable=False, server_default="0"))
    op.execute(
        "UPDATE evenings SET open_until ="
        " (SELECT coalesce(max(changed_at), 0) + 12 * 3600 FROM games WHERE evening_id = evenings.id)"
    )
    op.add_column("clubs", sa.Column("season", sa.JSON, nullable=False, server_default="{}"))
    for club in op.get_bind().execute(_CLUBS).all():
        op.get_bind().execute(_SET_SEASON, {"club": club.scorebook_id, "season": _season(club)})
    with op.batch_alter_table("clubs") as clubs:
        for name in ("season_first", "season_last", "season_best"):
            clubs.drop_column(name)


def _season(club: Any) -> dict[str, object]:
    """The season keeps the measure that it showed: that of the newest evening in its period."""
    first = str(club.season_first or "")
    last = str(club.season_last or "")
    season = {"first": first or None, "last": last or None, "best": club.season_best}
    evenings = op.get_bind().execute(_EVENINGS, {"club": club.scorebook_id}).all()
    in_period = [evening for evening in evenings if first <= str(evening.date) <= (last or "9999")]
    for newest in (in_period or evenings)[:1]:
        rules = with_house_rules(EDITIONS[newest.format["edition"]], newest.format["house_rules"])
        season["ranked_by"] = {"measure": newest.format["ranking"], "penalties": rules.lowest_is_best}
    return season


def _mend_games() -> None:
    """Mends games with one player in two seats, and those that came from an edited CSV."""
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    for game_id, scorebook_id in op.get_bind().exec_driver_sql("SELECT id, scorebook_id FROM games").all():
        seated = _mend_history(tables.tables["changes"], game_id)
        _mend_seats(tables, scorebook_id, game_id, seated)


def _mend_history(table: sa.Table, game_id: int) -> list[int]:
    its_own = table.c.game_id == game_id
    stored = op.get_bind().scalars(sa.select(table.c.change).where(its_own).order_by(table.c.number)).all()
    changes = [json.loads(text) for text in stored]
    seated = mend_changes(changes)
    for number, change in enumerate(changes):
        if change != json.loads(stored[number]):
            op.execute(sa.update(table).where(its_own, table.c.number == number).values(change=json.dumps(change)))
    return seated


def _mend_seats(tables: sa.MetaData, scorebook_id: int, game_id: int, seated: list[int]) -> None:
    seats = tables.tables["seats"]
    players = tables.tables["players"]
    its_own = seats.c.game_id == game_id
    names = sa.select(players.c.name).join(seats, seats.c.player_id == players.c.id)
    people = op.get_bind().scalars(names.where(its_own).order_by(seats.c.number)).all()
    for number, name in enumerate(told_apart(people, seated)):
        if name != people[number]:
            player = player_named(op.get_bind(), players, scorebook_id, name)
            seat = sa.update(seats).where(its_own, seats.c.number == number)
            op.execute(seat.values(player_id=player, merged_from=None))


def _extend_tallies() -> None:
    """The standings have streaks, records and totals from paper."""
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


def _record_merges() -> None:
    """A merge of two players can be undone at any later time."""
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
