"""Mends games with one player in two seats, and those that came from an edited CSV"""

import json

import sqlalchemy as sa
from alembic import op

from companion.storage.old_formats import mend_changes, player_named, told_apart

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    games = tables.tables["games"]
    settings = tables.tables["settings"]
    for game_id, scorebook_id in op.get_bind().execute(sa.select(games.c.id, games.c.scorebook_id)).all():
        seated = _mend_history(tables.tables["changes"], game_id)
        _mend_seats(tables, scorebook_id, game_id, seated)
    op.execute(sa.delete(settings).where(settings.c.name == "scoring"))  # so that the app derives everything again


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
