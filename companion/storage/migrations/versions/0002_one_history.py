"""One history for each game, seats that are players, and named tallies

What is derived is left blank here: the app derives it when it starts.
"""

import json
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from companion.storage.old_formats import player_named, series_of, upgraded

revision = "0002"
down_revision = "0001"

IN_HISTORY = ("edition", "house_rules", "rounds", "target", "announced", "starter", "ended", "title", "note")


def upgrade() -> None:
    op.create_table(
        "changes",
        _in_game(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("change", sa.Text, nullable=False),
    )
    op.create_table(
        "tallies",
        _in_game(),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("points", sa.BigInteger, nullable=False),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("rounds", "rounds_won", "highest", "lowest", "racks", "racks_worth", "jokers")
        ),
    )
    for name in ("series", "scoring", "words"):
        op.add_column("games", sa.Column(name, sa.Text, nullable=False, server_default=""))
    op.add_column("games", sa.Column("changed_at", sa.Double, nullable=False, server_default="0"))

    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    for scorebook_id in op.get_bind().scalars(sa.select(tables.tables["scorebooks"].c.id)).all():
        _move_games(tables, scorebook_id)

    op.drop_table("revisions")
    op.drop_index("ix_games_progress", "games")
    with op.batch_alter_table("games") as games:
        for name in (*IN_HISTORY, "openings", "rematch_uid", "tally"):
            games.drop_column(name)
    op.create_index("ix_games_progress", "games", ["scorebook_id", "deleted", "finished", "changed_at"])
    op.create_index("ix_games_series", "games", ["scorebook_id", "series", "id"])
    with op.batch_alter_table("seats") as seats:
        seats.drop_column("alias")
        seats.alter_column("seat", new_column_name="number")
    with op.batch_alter_table("seats") as seats:
        for name in ("merged_from", "seat", "rank"):
            seats.add_column(sa.Column(name, sa.Integer))
        seats.create_foreign_key("fk_seats_merged_from", "players", ["merged_from"], ["id"], ondelete="SET NULL")
    op.create_index("ix_seats_merged", "seats", ["merged_from"])


def _in_game() -> sa.Column[int]:
    return sa.Column("game_id", sa.Integer, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True)


def _move_games(tables: sa.MetaData, scorebook_id: int) -> None:
    games = tables.tables["games"]
    seats = tables.tables["seats"]
    players = tables.tables["players"]
    revisions = tables.tables["revisions"]
    execute = op.get_bind().execute
    here = games.c.scorebook_id == scorebook_id

    seated = defaultdict(list)
    for row in execute(sa.select(seats, players.c.name).join(games).join(players).where(here).order_by(seats.c.seat)):
        seated[row.game_id].append({"player": row.name, "alias": row.alias})
    revised = defaultdict(list)
    for row in execute(sa.select(revisions).join(games).where(here).order_by(revisions.c.number)):
        revised[row.game_id].append({"id": row.round_id, "round": row.entry and json.loads(row.entry), "at": row.at})
    rows = execute(sa.select(games).where(here).order_by(games.c.id)).all()
    series = series_of((row.uid, row.rematch_uid) for row in rows)

    for row in rows:
        old = {name: getattr(row, name) for name in IN_HISTORY} | {
            "announced": row.announced and dict(zip(("rounds", "target"), row.announced, strict=True)),
            "date": row.played_on.isoformat(),
            "seats": seated[row.id],
            "revisions": revised[row.id],
            "openings": [dict(zip(("round", "seat", "sets"), each, strict=True)) for each in row.openings],
            "taps": [{"action": action, "at": at} for action, at in row.taps],
        }
        new = upgraded(old, json.loads(row.edition))
        changes = [
            {"game_id": row.id, "number": at, "change": json.dumps(each)} for at, each in enumerate(new["changes"])
        ]
        execute(sa.insert(tables.tables["changes"]), changes)
        execute(sa.update(games).where(games.c.id == row.id).values(series=series[row.uid], taps=new["taps"]))
        for number, name in enumerate(new["people"]):
            if name != seated[row.id][number]["player"]:
                taken = sa.update(seats).where(seats.c.game_id == row.id, seats.c.seat == number)
                execute(taken.values(player_id=player_named(op.get_bind(), players, scorebook_id, name)))
