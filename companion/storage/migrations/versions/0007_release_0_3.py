"""Release 0.3.0: former names, what it takes to undo an import, and mended games"""

import json

import sqlalchemy as sa
from alembic import op

from companion.storage.old_formats import mend_changes, player_named, told_apart

revision = "0007"
down_revision = "0004"


def upgrade() -> None:
    _mend_games()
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


def _mend_games() -> None:
    """Mends games with one player in two seats, and those that came from an edited CSV."""
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    for game_id, scorebook_id in op.get_bind().exec_driver_sql("SELECT id, scorebook_id FROM games").all():
        seated = _mend_history(tables.tables["changes"], game_id)
        _mend_seats(tables, scorebook_id, game_id, seated)
    op.execute("DELETE FROM settings WHERE name = 'scoring'")  # so that the app derives everything again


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
