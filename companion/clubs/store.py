"""Reads evenings. Their scores come from the games' derived columns, so that no game is replayed."""

import datetime
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, select

from companion.clubs.evening import EveningKey, EveningRecord, Format, SittingRecord, TableRecord
from companion.clubs.ranking import TableResult, rank_evening
from companion.games.at_table import IS_SEATED, NEWEST_FIRST, FromEvening
from companion.rules.language import _
from companion.rules.problems import NotFound, Problem
from companion.scorebook.players import names_in
from companion.storage.database import db, reading
from companion.storage.models import Evening, Game, Player, StoredSeat, StoredTally
from companion.storage.values import decode

NO_EVENING = Problem("no-such-evening", _("There is no such evening, or its link was replaced."))


class ListedEvening(NamedTuple):
    id: int
    uid: str
    date: datetime.date
    version: str
    format: dict[str, Any]


def get_evening(scorebook_id: int, uid: str) -> EveningRecord:
    with reading():
        return _load(Evening.scorebook_id == scorebook_id, Evening.uid == uid)


def follow_evening_link(link: str) -> EveningRecord:
    with reading():
        return _load(Evening.link == link)


def current_evening(scorebook_id: int) -> EveningRecord | None:
    """The one that the table cards and the wall show."""
    with reading():
        latest = select(Evening.id).where(Evening.scorebook_id == scorebook_id, IS_SEATED).order_by(*NEWEST_FIRST)
        found = db.session.scalar(latest.limit(1))
        return load_evening(EveningKey(found, scorebook_id)) if found else None


def load_evening(key: EveningKey) -> EveningRecord:
    return _load(Evening.id == key.id, Evening.scorebook_id == key.scorebook_id)


def listed_evenings(scorebook_id: int, *which: ColumnElement[bool]) -> list[ListedEvening]:
    """Newest first."""
    query = select(Evening.id, Evening.uid, Evening.date, Evening.version, Evening.format)
    query = query.where(Evening.scorebook_id == scorebook_id, IS_SEATED, *which).order_by(*NEWEST_FIRST)
    return [ListedEvening(*row) for row in db.session.execute(query)]


def load_sittings(evening_id: int) -> list[SittingRecord]:
    its_games = Game.evening_id == evening_id, ~Game.deleted
    # The tallies hold what was played, without the handicap of someone who joined.
    sums = (func.coalesce(func.sum(column), 0) for column in (StoredTally.points, StoredTally.rounds))
    seats = (
        select(StoredSeat.game_id, StoredSeat.player_id, StoredSeat.wins, StoredSeat.place, *sums)
        .select_from(StoredSeat)
        .join(Game)
        .outerjoin(StoredTally, (StoredTally.game_id == StoredSeat.game_id) & (StoredTally.seat == StoredSeat.seat))
        .where(*its_games, StoredSeat.seat.is_not(None))
        .group_by(StoredSeat.game_id, StoredSeat.number)
        .order_by(StoredSeat.game_id, StoredSeat.seat)
    )
    connection = db.session.connection()
    results = {game: _result(rows) for game, rows in groupby(connection.execute(seats), lambda row: row[0])}
    of_table = Game.table_number, Game.id, Game.uid, Game.score_link, Game.played, Game.finished
    tables = select(Game.sitting, Game.final, *of_table)
    found = connection.execute(tables.where(*its_games).order_by(Game.sitting, Game.table_number))
    return [
        SittingRecord(number, final, [TableRecord._make((*row[2:], results[row.id])) for row in rows])
        for (number, final), rows in groupby(found, lambda row: row[:2])
    ]


def tell_table(evening_id: int, sitting: int, final: bool) -> FromEvening:
    """Returns what the evening decides about the games of one sitting. It answers `at_table.ask_evening`."""
    played_as = decode(Format, db.session.scalar(select(Evening.format).where(Evening.id == evening_id)))
    sittings = load_sittings(evening_id) if final else []
    finals = [each for each in sittings if each.results.is_begun_final]
    if not finals or finals[-1].number != sitting or finals[-1].playing:
        return FromEvening(played_as.table_ranking)
    ranking = rank_evening([each.results for each in sittings], played_as.order, played_as.carry)
    places = {line.player: line.place for line in ranking}
    finalists = select(Player.id, Player.name).where(Player.id.in_(finals[-1].players)).order_by(Player.name_key)
    return FromEvening(played_as.table_ranking, {row.name: places[row.id] for row in db.session.execute(finalists)})


def _result(seats: Iterable[Sequence[Any]]) -> TableResult:
    _games, players, wins, places, totals, rounds = zip(*seats, strict=True)
    return TableResult(players, wins, [int(total) for total in totals], [place or 1 for place in places], rounds)


def _load(*which: ColumnElement[bool]) -> EveningRecord:
    row = db.session.scalar(select(Evening).where(*which))
    if row is None:
        raise NotFound(NO_EVENING)
    sittings, names = load_sittings(row.id), names_in(row.scorebook_id)
    return EveningRecord(
        key=EveningKey(row.id, row.scorebook_id),
        uid=row.uid,
        link=row.link,
        date=row.date,
        format=decode(Format, row.format),
        expected=row.expected,
        sittings=sittings,
        names={player: names[player] for sitting in sittings for player in sitting.players},
    )
