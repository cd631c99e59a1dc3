"""A club on its way to another scorebook, in a file. The evenings' games travel as all games do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, select, update

from companion.clubs.clubs import MOST_MEMBERS, enrol, open_club
from companion.clubs.evening import Format
from companion.clubs.evenings import add_evening
from companion.clubs.season import Span, keep_span, span_of
from companion.games.at_table import AtTable
from companion.games.store import derive_again, touch_evenings
from companion.storage import values
from companion.storage.database import db
from companion.storage.links import TOKEN
from companion.storage.models import Club, Evening, Game, Player

Uid = Annotated[str, Field(pattern=f"^{TOKEN}$")]
Number = Annotated[int, Field(strict=True, ge=1, le=1000)]

_PLACES = select(Game.uid.label("game"), Game.sitting, Game.table_number.label("number"), Game.final)


@dataclass(frozen=True)
class PackedTable:
    game: Uid
    sitting: Number
    number: Number
    final: values.Flag


@dataclass(frozen=True)
class PackedEvening:
    uid: Uid
    date: values.Day
    format: Format
    tables: Annotated[list[PackedTable], Field(max_length=10_000)]


@dataclass(frozen=True)
class PackedClub:
    name: values.Title
    members: Annotated[list[values.Name], Field(max_length=MOST_MEMBERS)]
    season: Span
    evenings: list[PackedEvening]


def pack_club(scorebook_id: int) -> PackedClub | None:
    if (club := db.session.get(Club, scorebook_id)) is None:
        return None
    evenings = []
    rows = select(Evening).where(Evening.scorebook_id == scorebook_id).order_by(Evening.id)
    for row in db.session.scalars(rows).all():
        places = _PLACES.where(Game.evening_id == row.id)
        if tables := [PackedTable(**place._asdict()) for place in db.session.execute(places.order_by(Game.id))]:
            evenings.append(PackedEvening(row.uid, row.date, values.decode(Format, row.format), tables))
    members = select(Player.name).where(Player.scorebook_id == scorebook_id, Player.member).order_by(Player.name_key)
    return PackedClub(club.name, list(db.session.scalars(members)), span_of(club), evenings)


def unpack_club(scorebook_id: int, packed: PackedClub) -> None:
    """Adds what the scorebook lacks. What it has stays as it is."""
    club = open_club(scorebook_id)
    club.name = club.name or packed.name
    if span_of(club) == Span():
        keep_span(club, packed.season)
    enrol(scorebook_id, packed.members)


def unpack_evenings(scorebook_id: int, evenings: Iterable[PackedEvening]) -> None:
    """Those of which the scorebook has a game that is at no table yet."""
    known = _evening_ids(scorebook_id)
    for evening in evenings:
        tables = {table.game: table for table in evening.tables}
        theirs = Game.scorebook_id == scorebook_id, Game.uid.in_(tables)
        games = db.session.execute(select(Game.id, Game.uid, Game.evening_id).where(*theirs))
        if unplaced := {game.id: tables[game.uid] for game in games if game.evening_id is None}:
            if evening.uid not in known:
                known[evening.uid] = add_evening(scorebook_id, evening.uid, evening.date, evening.format, []).id
            places = [
                AtTable(known[evening.uid], table.sitting, table.number, table.final)._asdict() | {"id": game_id}
                for game_id, table in unplaced.items()
            ]
            db.session.execute(update(Game), places)
            derive_again(Game.id.in_(unplaced))
            touch_evenings([known[evening.uid]])


def move_club(own: int, into: int) -> None:
    """Hands an import's evenings over from the scorebook that held them."""
    theirs = _evening_ids(into)
    for uid, evening_id in _evening_ids(own).items():
        if uid in theirs:
            db.session.execute(update(Game).where(Game.evening_id == evening_id).values(evening_id=theirs[uid]))
            db.session.execute(delete(Evening).where(Evening.id == evening_id))
    db.session.execute(update(Evening).where(Evening.scorebook_id == own).values(scorebook_id=into))
    touch_evenings(_evening_ids(into).values())


def _evening_ids(scorebook_id: int) -> dict[str, int]:
    rows = db.session.execute(select(Evening.uid, Evening.id).where(Evening.scorebook_id == scorebook_id))
    return {row.uid: row.id for row in rows}
