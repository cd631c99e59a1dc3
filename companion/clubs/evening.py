"""An evening as it stands, and reading it. The scores come from the games' derived columns, so no game is replayed."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, func, select

from companion.clubs.ranking import (
    ByPlayer,
    Measure,
    RankedBy,
    RankedPlayer,
    Results,
    added_up,
    place_parts,
    rank_evening,
)
from companion.clubs.seating import Seating
from companion.games.at_table import IS_SEATED, NEWEST_FIRST, FromEvening
from companion.rules.editions import EDITIONS, Edition
from companion.rules.house_rules import HouseRules, with_house_rules
from companion.rules.language import _
from companion.rules.names import name_key
from companion.rules.problems import NotFound, Problem, Refused
from companion.storage import values
from companion.storage.database import db, reading
from companion.storage.models import Evening, Game, Player, StoredSeat, StoredTally

SeatingMethod = Literal["mix", "rank"]


@dataclass(frozen=True, kw_only=True)
class EveningFormat:
    """How an evening is played."""

    edition: values.EditionKey
    house_rules: values.HouseRules = field(default_factory=dict)
    rounds: values.RoundCount = 4
    seating: SeatingMethod = "mix"
    ranking: Measure = "wins"
    carry: values.Flag = False  # earlier scores count in a final

    def __post_init__(self) -> None:
        if self.ranking == "points" and not self.rules.gives_points:
            why = _("{edition} gives no points, so rank by wins or by places.", edition=self.rules.name)
            raise Refused(Problem("no-points", why, field="ranking"))

    @cached_property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition], self.house_rules | self.table_ranking)

    @property
    def table_ranking(self) -> HouseRules:
        """The house rule that ranks a table's game by the evening's measure. Places go by the table's own rule."""
        return {"wins": {"ranking": "wins"}, "points": {"ranking": "total"}}.get(self.ranking, {})

    @property
    def ranked_by(self) -> RankedBy:
        return RankedBy(self.ranking, self.rules.lowest_is_best)


class Table(NamedTuple):
    """One table of one sitting, and its game."""

    number: int
    game_id: int
    uid: str
    score_link: str
    rounds_played: int
    finished: bool
    results: ByPlayer  # in the order of the seats

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(self.results)

    @property
    def lacks_scores(self) -> bool:
        """Whether it ended before any round was entered, as a table that plays on paper may."""
        return self.finished and not self.rounds_played


class Sitting(NamedTuple):
    number: int
    final: bool
    tables: list[Table]

    @property
    def seating(self) -> Seating:
        return tuple(table.players for table in self.tables)

    @property
    def results(self) -> ByPlayer:
        return added_up(table.results for table in self.tables)

    @property
    def playing(self) -> list[Table]:
        return [table for table in self.tables if not table.finished]

    @property
    def has_rounds(self) -> bool:
        return any(table.rounds_played for table in self.tables)

    @property
    def untouched(self) -> bool:
        """Whether no table has played a round or has ended."""
        return not self.has_rounds and self.playing == self.tables


class EveningKey(NamedTuple):
    id: int
    scorebook_id: int


@dataclass(frozen=True, kw_only=True)
class EveningRecord:
    key: EveningKey
    uid: str
    link: str = field(repr=False)
    date: datetime.date
    format: EveningFormat
    expected: Sequence[str]  # who came, until they are seated
    sittings: Sequence[Sitting]
    names: Mapping[int, str]  # of everyone who was seated

    @property
    def latest(self) -> Sitting | None:
        return self.sittings[-1] if self.sittings else None

    @property
    def playing(self) -> list[Table]:
        """The tables of the latest sitting that have not finished."""
        return self.latest.playing if self.latest else []

    @property
    def seating_version(self) -> str:
        """Changes whenever the tables are seated. A form sends it back, so that an old page changes nothing."""
        return self.latest.tables[0].uid if self.latest else ""

    @property
    def present(self) -> list[str]:
        """Those of the latest sitting that was for everyone."""
        for sitting in reversed(self.sittings):
            if not sitting.final:
                return self.names_of(sitting.results)
        return list(self.expected)

    @property
    def finals(self) -> list[Sitting]:
        """The finals that have begun. Until then, a final changes nothing in the ranking."""
        return [sitting for sitting in self.sittings if sitting.final and sitting.has_rounds]

    @cached_property
    def ranking(self) -> list[RankedPlayer]:
        finals = [sitting.results for sitting in self.finals]
        ranking = rank_evening(before_finals(self.sittings), finals, self.format.ranked_by, self.format.carry)
        return equals_by_name(ranking, self.names)

    @cached_property
    def places(self) -> dict[int, int]:
        """The place of each player who has played a round."""
        return {line.player: line.place for line in self.ranking if line.results.rounds}

    @property
    def without_scores(self) -> list[str]:
        return self.names_of(line.player for line in self.ranking if not line.results.rounds)

    def names_of(self, players: Iterable[int]) -> list[str]:
        return [self.names[player] for player in players]


def before_finals(sittings: Iterable[Sitting]) -> ByPlayer:
    """Returns the results of everyone who was seated, without those of the finals."""
    return added_up(sitting.results for sitting in sittings if not sitting.final)


def equals_by_name(ranking: Iterable[RankedPlayer], names: Mapping[int, str]) -> list[RankedPlayer]:
    """Returns the ranking with those who share a place in the order of the alphabet."""
    return sorted(ranking, key=lambda line: (line.place, name_key(names[line.player])))


def get_evening(scorebook_id: int, uid: str) -> EveningRecord:
    """Returns the scorebook's evening of this uid. Raises NotFound if it has none."""
    with reading():
        return _load(Evening.scorebook_id == scorebook_id, Evening.uid == uid)


def follow_evening_link(link: str) -> EveningRecord:
    with reading():
        return _load(Evening.link == link)


def newest_evening(scorebook_id: int) -> EveningRecord | None:
    """Returns the evening that the table cards and the wall show."""
    newest = select(Evening.id).where(Evening.scorebook_id == scorebook_id, IS_SEATED).order_by(*NEWEST_FIRST)
    with reading():
        evening_id = db.session.scalar(newest.limit(1))
        return _load(Evening.id == evening_id) if evening_id else None


def load_evening(key: EveningKey) -> EveningRecord:
    """Reads the evening inside a transaction that is already open."""
    return _load(Evening.id == key.id, Evening.scorebook_id == key.scorebook_id)


def tell_table(evening_id: int, sitting: int, final: bool) -> FromEvening:
    """Returns what the evening decides about the games of one sitting. It answers `at_table.ask_evening`."""
    stored = db.session.scalar(select(Evening.format).where(Evening.id == evening_id))
    house_rules = values.decode(EveningFormat, stored).table_ranking
    places = {}
    if final:
        evening = _load(Evening.id == evening_id)
        for last_final in evening.finals[-1:]:
            if last_final.number == sitting and not last_final.playing:
                finalists = evening.ranking[: len(last_final.results)]
                places = {evening.names[line.player]: line.place for line in finalists}
    return FromEvening(house_rules, places)


def load_sittings(evening_id: int) -> list[Sitting]:
    its_games = (Game.evening_id == evening_id, ~Game.deleted)
    # The tallies hold what was played, without the handicap of someone who joined.
    rounds = func.sum(StoredTally.rounds).label("rounds")
    points = func.sum(StoredTally.points).label("points")
    seats = (
        select(StoredSeat.game_id, StoredSeat.player_id, StoredSeat.wins, StoredSeat.place, rounds, points)
        .select_from(StoredSeat)
        .join(Game)
        .outerjoin(StoredTally, (StoredTally.game_id == StoredSeat.game_id) & (StoredTally.seat == StoredSeat.seat))
        .where(*its_games, StoredSeat.seat.is_not(None))
        .group_by(StoredSeat.game_id, StoredSeat.number)
        .order_by(StoredSeat.seat)
    )
    games = (
        select(Game.sitting, Game.final, Game.table_number, Game.id, Game.uid)
        .add_columns(Game.score_link, Game.played, Game.finished)
        .where(*its_games)
        .order_by(Game.sitting, Game.table_number)
    )
    connection = db.session.connection()
    seats_by_game = defaultdict(list)
    for seat in connection.execute(seats):
        seats_by_game[seat.game_id].append(seat)
    sittings: dict[int, Sitting] = {}
    for game in connection.execute(games):
        results = _table_results(seats_by_game[game.id])
        table = Table(game.table_number, game.id, game.uid, game.score_link, game.played, game.finished, results)
        sitting = sittings.setdefault(game.sitting, Sitting(game.sitting, game.final, []))
        sitting.tables.append(table)
    return list(sittings.values())


def _table_results(seats: Sequence[Any]) -> ByPlayer:
    """A game adds nothing for a player who has no round in it."""
    parts = place_parts([seat.place or 1 for seat in seats])
    results = {}
    for seat, earned in zip(seats, parts, strict=True):
        if seat.rounds:
            results[seat.player_id] = Results(seat.rounds, seat.wins, int(seat.points), earned)
        else:
            results[seat.player_id] = Results()
    return results


def _load(*which: ColumnElement[bool]) -> EveningRecord:
    row = db.session.scalar(select(Evening).where(*which))
    if row is None:
        raise NotFound(Problem("no-such-evening", _("There is no such evening, or its link was replaced.")))
    sittings = load_sittings(row.id)
    seated = added_up(sitting.results for sitting in sittings)
    players = db.session.execute(select(Player.id, Player.name).where(Player.id.in_(seated)))
    return EveningRecord(
        key=EveningKey(row.id, row.scorebook_id),
        uid=row.uid,
        link=row.link,
        date=row.date,
        format=values.decode(EveningFormat, row.format),
        expected=row.expected,
        sittings=sittings,
        names={player.id: player.name for player in players},
    )
