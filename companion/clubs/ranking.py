"""The ranking of an evening and of a season, derived from the games at the tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.clubs.tables import FULL_TABLE, Table
from companion.rules.scoring import shared_ranks

Measure = Literal["wins", "points", "places"]
Merit = tuple[float, ...]  # the higher, the better

PARTS = 30  # to a place point, so that every share of one is a whole number
_PLACE_POINTS = (4, 3, 1, 0)


class Record(NamedTuple):
    """What a player has gathered at one table, in an evening or in a season."""

    games: int = 0
    wins: int = 0
    points: int = 0
    place_parts: int = 0
    rounds: int = 0

    @property
    def place_points(self) -> float:
        return self.place_parts / PARTS

    @property
    def average(self) -> float:
        """The points for a round played."""
        return self.points / self.rounds if self.rounds else 0


@dataclass(frozen=True)
class Order:
    """What makes one record better than another."""

    measure: Measure
    lowest_is_best: bool = False

    def merits(self, rivals: Mapping[int, Record]) -> dict[int, Merit]:
        """Returns what each of these records is worth beside the others."""
        most_rounds = max((record.rounds for record in rivals.values()), default=0)
        return {key: self._merit(record, most_rounds) for key, record in rivals.items()}

    def _merit(self, record: Record, most_rounds: int) -> Merit:
        first = {"wins": record.wins, "places": record.place_parts, "points": 0}[self.measure]
        if self.lowest_is_best:  # penalties only grow, so going home early would win
            played_enough = 2 * record.rounds >= most_rounds
            return record.rounds > 0, played_enough, first, -record.average
        return record.rounds > 0, first, record.points


class TableResult(NamedTuple):
    """A table's game as it stands, seat by seat."""

    players: Table
    wins: Sequence[int]
    totals: Sequence[int]
    ranks: Sequence[int]
    rounds: Sequence[int]

    @property
    def has_begun(self) -> bool:
        return any(self.rounds)


class Sitting(NamedTuple):
    results: Sequence[TableResult]
    final: bool = False

    @property
    def is_begun_final(self) -> bool:
        return self.final and any(table.has_begun for table in self.results)


class Placed(NamedTuple):
    place: int
    player: int
    record: Record
    finalist: bool = False


def place_parts(ranks: Sequence[int]) -> list[int]:
    """4, 3, 1, 0 at a full table, and even steps from 4 to 0 at any other. Tied players share their places' points."""
    seats = len(ranks)
    if seats == FULL_TABLE:
        worth = [points * PARTS for points in _PLACE_POINTS]
    else:
        worth = [_PLACE_POINTS[0] * PARTS * below // (seats - 1) for below in reversed(range(seats))]
    return [sum(worth[rank - 1 : rank - 1 + ranks.count(rank)]) // ranks.count(rank) for rank in ranks]


def added(records: Iterable[Record]) -> Record:
    return Record(*map(sum, zip(*records, strict=True)))


def records(sittings: Iterable[Sitting]) -> dict[int, Record]:
    """Of everyone who was seated. A game adds nothing for a player who has no round in it."""
    games: defaultdict[int, list[Record]] = defaultdict(list)
    for sitting in sittings:
        for result in sitting.results:
            parts = place_parts(result.ranks)
            for seat, player in enumerate(result.players):
                record = Record(1, result.wins[seat], result.totals[seat], parts[seat], result.rounds[seat])
                games[player].append(record if record.rounds else Record())
    return {player: added(own) for player, own in games.items()}


def rank_evening(sittings: Sequence[Sitting], order: Order, carry: bool) -> list[Placed]:
    """Once a final has begun, its players take the first places. `carry` keeps their earlier scores in it."""
    gathered = records(sitting for sitting in sittings if not sitting.final)
    merits = {player: (0, *merit) for player, merit in order.merits(gathered).items()}
    finals = [sitting for sitting in sittings if sitting.is_begun_final]
    for stage, final in enumerate(finals, 1):
        finalists = records([final])
        if carry:
            finalists = {player: added([gathered.get(player, Record()), own]) for player, own in finalists.items()}
        gathered |= finalists
        merits |= {player: (stage, *merit) for player, merit in order.merits(finalists).items()}
    in_a_final = records(finals)
    return [Placed(place, player, gathered[player], player in in_a_final) for place, player in placed(merits)]


def placed(merits: Mapping[int, Merit]) -> list[tuple[int, int]]:
    """Returns each place with its player, best first. Equal players share a place."""
    return sorted(zip(shared_ranks(list(merits.values())), merits, strict=True))


class SeasonLine(NamedTuple):
    place: int
    player: int
    record: Record  # of the evenings that count
    played: int  # evenings
    counted: int


def for_the_season(sittings: Sequence[Sitting]) -> dict[int, Record]:
    """What an evening adds. Its final does not, or reaching one could cost a player points."""
    gathered = records(sitting for sitting in sittings if not sitting.final)
    return {player: record for player, record in gathered.items() if record.games}


def rank_season(evenings: Sequence[Mapping[int, Record]], order: Order, best: int | None) -> list[SeasonLine]:
    """`best` is how many of a player's evenings count. None counts them all."""
    played: defaultdict[int, list[Record]] = defaultdict(list)
    for evening in evenings:
        for player, record in evening.items():
            played[player].append(record)
    counted = {player: _best_first(own, order)[:best] for player, own in played.items()}
    sums = {player: added(own) for player, own in counted.items()}
    return [
        SeasonLine(place, player, sums[player], len(played[player]), len(counted[player]))
        for place, player in placed(order.merits(sums))
    ]


def _best_first(evenings: Sequence[Record], order: Order) -> list[Record]:
    merits = order.merits(dict(enumerate(evenings)))
    return [evenings[number] for _place, number in placed(merits)]
