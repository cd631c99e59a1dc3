"""Ranks an evening and a season from the results at the tables. Players are their ids."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.clubs.seating import FULL_TABLE
from companion.rules.scoring import shared_ranks

Measure = Literal["wins", "points", "places"]
Merit = tuple[float, ...]  # the higher, the better

PARTS = 30  # to a place point, so that every share of one is a whole number
_PLACE_POINTS = (4, 3, 1, 0)


class Results(NamedTuple):
    """What one player has gathered at a table, in an evening or in a season."""

    rounds: int = 0
    wins: int = 0
    points: int = 0
    place_parts: int = 0

    @property
    def place_points(self) -> float:
        return self.place_parts / PARTS

    @property
    def average(self) -> float:
        """The points for a round played."""
        return self.points / self.rounds if self.rounds else 0


ByPlayer = Mapping[int, Results]


@dataclass(frozen=True)
class RankedBy:
    """What makes one player's results better than another's."""

    measure: Measure = "wins"
    penalties: bool = False

    def merits(self, rivals: ByPlayer) -> dict[int, Merit]:
        """Returns what each player's results are worth beside the others'."""
        most_rounds = max((results.rounds for results in rivals.values()), default=0)
        return {player: self._merit(results, most_rounds) for player, results in rivals.items()}

    def _merit(self, results: Results, most_rounds: int) -> Merit:
        has_played = results.rounds > 0
        first = {"wins": results.wins, "places": results.place_parts, "points": 0}[self.measure]
        if self.penalties:  # they only grow, so going home early would win
            played_enough = 2 * results.rounds >= most_rounds
            return has_played, played_enough, first, -results.average
        return has_played, first, results.points


class RankedPlayer(NamedTuple):
    place: int
    player: int
    results: Results
    final: int = 0  # the last final that they reached, counted from 1
    evenings: int = 0  # that they played in a season


def place_parts(ranks: Sequence[int]) -> list[int]:
    """Returns the parts that each seat earns for its rank at a table. Tied players share those of their places.

    A full table gives 4, 3, 1 and 0 place points, and any other gives even steps from 4 to 0.
    """
    seats = len(ranks)
    if seats == FULL_TABLE:
        by_place = [points * PARTS for points in _PLACE_POINTS]
    else:
        by_place = [_PLACE_POINTS[0] * PARTS * below // (seats - 1) for below in reversed(range(seats))]
    earned = []
    for rank in ranks:
        tied = ranks.count(rank)
        shared = by_place[rank - 1 : rank - 1 + tied]
        earned.append(sum(shared) // tied)
    return earned


def added_up(parts: Iterable[ByPlayer]) -> dict[int, Results]:
    """Returns the sum of each player's results over several tables or sittings."""
    return {player: _sum(own) for player, own in _collect(parts).items()}


def rank_evening(before: ByPlayer, finals: Sequence[ByPlayer], ranked_by: RankedBy, carry: bool) -> list[RankedPlayer]:
    """Returns the ranking, best first. The players of a final come before all who did not reach it.

    `before` has the results of the ordinary sittings. With `carry`, they count in the finals too.
    """
    results: dict[int, Results] = {}
    merits: dict[int, Merit] = {}
    reached: dict[int, int] = {}
    for stage, in_stage in enumerate([before, *finals]):
        for player, own in in_stage.items():
            if carry and player in results:
                own = _sum([results[player], own])
            results[player] = own
            reached[player] = stage
        rivals = {player: results[player] for player in in_stage}
        for player, merit in ranked_by.merits(rivals).items():
            merits[player] = (stage, *merit)
    return [RankedPlayer(place, player, results[player], reached[player]) for place, player in _places(merits)]


def rank_season(evenings: Iterable[ByPlayer], ranked_by: RankedBy, best: int | None) -> list[RankedPlayer]:
    """Returns the ranking, best first. `best` is how many of a player's evenings count, and None counts them all."""
    played = _collect(evenings)
    results = {}
    for player, own in played.items():
        best_first = _places(ranked_by.merits(dict(enumerate(own))))
        results[player] = _sum(own[evening] for _place, evening in best_first[:best])
    places = _places(ranked_by.merits(results))
    return [RankedPlayer(place, player, results[player], evenings=len(played[player])) for place, player in places]


def _collect(parts: Iterable[ByPlayer]) -> dict[int, list[Results]]:
    collected = defaultdict(list)
    for part in parts:
        for player, results in part.items():
            collected[player].append(results)
    return collected


def _sum(results: Iterable[Results]) -> Results:
    return Results(*map(sum, zip(*results, strict=True)))


def _places(merits: Mapping[int, Merit]) -> list[tuple[int, int]]:
    """Returns each place with its player, best first. Equal players share a place."""
    places = shared_ranks(list(merits.values()))
    return sorted(zip(places, merits, strict=True))
