"""The club's part of the scorebook file: packing it, and adding it to a scorebook. Games travel on their own."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, select, update

from companion.clubs.club import MOST_MEMBERS, admit, get_club
from companion.clubs.evening import EveningFormat
from companion.clubs.organising import add_evening
from companion.clubs.season import SeasonRules, give_season_a_measure, season_rules
from companion.clubs.seating import MOST_PLAYERS
from companion.games.at_table import AtTable, fits_evening
from companion.games.store import derive_again, load_games, touch_evenings
from companion.storage import values
from companion.storage.database import db
from companion.storage.links import TOKEN
from companion.storage.models import Club, Evening, Game, Player

Uid = Annotated[str, Field(pattern=f"^{TOKEN}$")]
Number = Annotated[int, Field(strict=True, ge=1, le=1000)]
PlayerNames = Annotated[list[values.Name], Field(max_length=MOST_PLAYERS)]

_TABLES = select(Game.uid.label("game"), Game.sitting, Game.table_number.label("number"), Game.final).order_by(Game.id)


@dataclass(frozen=True)
class PackedTable:
    game: Uid
    sitting: Number
    number: Number
    final: values.Flag


@dataclass(frozen=True)
class PackedEvening:
    """Each field but `tables` is a column of the evening."""

    uid: Uid
    date: values.Day
    format: EveningFormat
    tables: Annotated[list[PackedTable], Field(max_length=10_000)]
    title: values.Title = ""
    in_season: values.Flag = True
    open_until: values.Moment = 0
    expected: PlayerNames = field(default_factory=list)
    gone: PlayerNames = field(default_factory=list)


@dataclass(frozen=True)
class PackedClub:
    name: values.Title
    members: Annotated[list[values.Name], Field(max_length=MOST_MEMBERS)]
    season: SeasonRules
    evenings: list[PackedEvening]


def pack_club(scorebook_id: int) -> PackedClub | None:
    """Returns the club for the file, or None if the scorebook has none. It holds no links."""
    club = db.session.get(Club, scorebook_id)
    if club is None:
        return None
    evenings = []
    for row in db.session.scalars(select(Evening).filter_by(scorebook_id=scorebook_id).order_by(Evening.id)).all():
        games = db.session.execute(_TABLES.where(Game.evening_id == row.id))
        tables = [game._asdict() for game in games]
        if tables:
            columns = {each.name: getattr(row, each.name) for each in fields(PackedEvening) if each.name != "tables"}
            evenings.append(values.decode(PackedEvening, columns | {"tables": tables}))
    members = select(Player.name).filter_by(scorebook_id=scorebook_id, member=True).order_by(Player.name_key)
    return PackedClub(club.name, list(db.session.scalars(members)), season_rules(club), evenings)


def unpack_club(scorebook_id: int, packed: PackedClub) -> None:
    """Adds the name, the season and the members, as far as the scorebook lacks them."""
    club = get_club(scorebook_id)
    club.name = club.name or packed.name
    own = season_rules(club)
    if replace(own, ranked_by=None) == SeasonRules():
        club.season = replace(packed.season, ranked_by=own.ranked_by).as_stored()
    if packed.season.ranked_by:
        give_season_a_measure(scorebook_id, packed.season.ranked_by)
    elif counting := [evening for evening in packed.evenings if evening.in_season]:
        # An older file has no measure: its season went by the newest evening of the period.
        first, last = packed.season.period
        newest = max(reversed(counting), key=lambda evening: (first <= evening.date <= last, evening.date))
        give_season_a_measure(scorebook_id, newest.format.ranked_by)
    admit(scorebook_id, packed.members)


def unpack_evenings(scorebook_id: int, evenings: Iterable[PackedEvening]) -> None:
    """Puts the scorebook's games that are at no table yet at their tables, and adds the evenings that this needs."""
    evening_ids = _evening_ids(scorebook_id)
    for evening in evenings:
        tables = {table.game: table for table in evening.tables}
        games = select(Game.id, Game.uid, Game.evening_id).filter_by(scorebook_id=scorebook_id)
        found = db.session.execute(games.where(Game.uid.in_(tables)))
        unplaced = [game for game in found if game.evening_id is None]
        if not unplaced:
            continue
        if evening.uid not in evening_ids:
            own_columns = asdict(evening)
            del own_columns["tables"]
            evening_ids[evening.uid] = add_evening(scorebook_id, **own_columns).id
        evening_id = evening_ids[evening.uid]
        columns = []
        for game in unplaced:
            table = tables[game.uid]
            at_table = AtTable(evening_id, table.sitting, table.number, table.final)
            columns.append({"id": game.id, **at_table._asdict()})
        db.session.execute(update(Game), columns)
        derive_again(Game.id.in_(game.id for game in unplaced))
        touch_evenings([evening_id])


def move_club(holding_id: int, into_id: int) -> int:
    """Hands an import's evenings over from the scorebook that held them. One that is there already gets the games.

    It may have been seated or set up otherwise there. Returns how many games do not fit it, and stay outside.
    """
    already_there = _evening_ids(into_id)
    outside = []
    for uid, evening_id in _evening_ids(holding_id).items():
        if uid not in already_there:
            continue
        for game in load_games(Game.evening_id == evening_id, ~Game.deleted):
            assert game.at_table
            if not fits_evening(game, game.at_table._replace(evening_id=already_there[uid])):
                outside.append(game.id)
        db.session.execute(update(Game).filter_by(evening_id=evening_id).values(evening_id=already_there[uid]))
        db.session.execute(delete(Evening).filter_by(id=evening_id))
    db.session.execute(update(Game).where(Game.id.in_(outside)).values(evening_id=None))
    derive_again(Game.id.in_(outside))
    db.session.execute(update(Evening).filter_by(scorebook_id=holding_id).values(scorebook_id=into_id))
    touch_evenings(_evening_ids(into_id).values())
    return len(outside)


def _evening_ids(scorebook_id: int) -> dict[str, int]:
    rows = db.session.execute(select(Evening.uid, Evening.id).filter_by(scorebook_id=scorebook_id))
    return {row.uid: row.id for row in rows}
