"""Mixes the players: as few pairs as possible meet again, and everyone takes a turn at the small tables.

A sitting without a repeat can still make one unavoidable in the next. So `mix` makes a *plan*, the seatings of the next
few sittings: first for one sitting, then for two, and so on for as long as `_search` finds a plan without a repeat. It
gives out only the plan's first sitting. No plan is kept, since people come and go.

A plan is judged by two numbers, and the first counts before the second:

- *Repeats.* Each time two players share a table, it costs as many repeats as they have met before. A third meeting
  thus costs two, which spreads the repeats over the pairs.
- *Unfairness.* A player at a table of three has sat with one empty chair. Square each player's count of empty chairs,
  and add the squares up after every sitting, since the evening may end after any. Unfairness is how much higher that
  sum is than if the small tables went strictly in turn. Only the *likely* sittings count for it.

The method is a tabu search. Each step takes a few players who are badly seated, weighs every swap of one of them with
someone at another table of the same sitting, and makes the best swap, even if that makes the plan worse. The swap may
not be undone for some steps, so the search walks on instead of falling back. Now and then it starts afresh from a
random plan. The best plan that it has passed is the result.

Players are numbered from 0 in a plan, so that they index lists.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import inf
from operator import add
from random import Random
from typing import NamedTuple

from companion.clubs.seating import Seating, empty_chairs, fill

Plan = tuple[Seating, ...]

_MOST_AHEAD = 4  # sittings in a plan
_USUAL_SITTINGS = 4  # in an evening. A later one seldom comes, so nobody takes an extra small table for its sake

# A search is bounded by counts and not by time, so that a seed always gives the same draw.
_MOST_STEPS = 1500
_FAIRNESS_STEPS = 600  # enough, once there are no repeats
_MOST_SWAPS = 200_000  # that are weighed; a large room gets fewer steps
_FRESH_START = 100  # steps; the plans without repeats lie far apart
_MOVERS = 5  # players whose swaps are weighed in one step
_BARRED_STEPS = (4, 30)  # the least and the most for which a swap may not be undone
_UNFAIRNESS_WEIGHT = 1 / 6  # against a repeat, in choosing a swap


@dataclass(frozen=True)
class Past:
    """What the earlier sittings mean for the players who are here now."""

    met: Sequence[Sequence[int]]  # how often each pair has shared a table
    empty_chairs: Sequence[int]  # how many each player has sat with

    @classmethod
    def of(cls, players: Sequence[int], sittings: Iterable[Seating]) -> "Past":
        """Counts the sittings. A player's number is their position in `players`."""
        numbers = {player: number for number, player in enumerate(players)}
        met = [[0] * len(players) for _ in players]
        chairs = [0] * len(players)
        for sitting in sittings:
            for table in sitting:
                still_here = [numbers[player] for player in table if player in numbers]
                for one, other in permutations(still_here, 2):
                    met[one][other] += 1
                for one in still_here:
                    chairs[one] += empty_chairs(table)
        return cls(met, chairs)

    def random_seating(self, random: Random) -> Seating:
        return fill(random.sample(range(len(self.met)), len(self.met)))


class RatedPlan(NamedTuple):
    repeats: int
    unfairness: int
    plan: Plan


def mix(players: Sequence[int], earlier: Sequence[Seating], random: Random) -> Seating:
    """Returns the next sitting. The earlier ones may hold people who have left, and lack those who have just come."""
    players = random.sample(players, len(players))
    likely_sittings = max(_USUAL_SITTINGS - len(earlier), 1)
    plan = _plan_ahead(Past.of(players, earlier), likely_sittings, random)
    return tuple(tuple(players[number] for number in table) for table in plan[0])


def _plan_ahead(past: Past, likely_sittings: int, random: Random) -> Plan:
    """Returns the longest plan without a repeat that is found, or else the best single sitting."""
    first = _fairest_seating(past.empty_chairs)
    anyone_has_met = any(map(any, past.met))
    if len(first) == 1 or not anyone_has_met:
        return (first,)
    best = _search((first,), past, likely_sittings, random)

    # Each sitting without a repeat uses up some of the people whom a player has not met.
    fewest_strangers = min(row.count(0) - 1 for row in past.met)
    fewest_opponents = len(first[-1]) - 1
    most_ahead = min(_MOST_AHEAD, fewest_strangers // fewest_opponents)
    while not best.repeats and len(best.plan) < most_ahead:
        longer = _search((*best.plan, past.random_seating(random)), past, likely_sittings, random)
        if longer.repeats or (len(longer.plan) > likely_sittings and longer.unfairness > best.unfairness):
            break
        best = longer
    return best.plan


def _search(start: Plan, past: Past, likely_sittings: int, random: Random) -> RatedPlan:
    """Returns the best plan that is found with as many sittings as `start`."""
    draft = _Draft(start, past, likely_sittings, random)
    best = RatedPlan(draft.repeats, draft.unfairness, start)
    steps = min(_MOST_STEPS, _MOST_SWAPS // (_MOVERS * len(past.met)))
    for step in range(steps):
        if not best.repeats and (not best.unfairness or step >= _FAIRNESS_STEPS):
            break
        if step and step % _FRESH_START == 0:
            draft = _Draft(tuple(past.random_seating(random) for _ in start), past, likely_sittings, random)
        draft.make_best_swap(step, best.repeats)
        if (draft.repeats, draft.unfairness) < (best.repeats, best.unfairness):
            best = RatedPlan(draft.repeats, draft.unfairness, draft.plan)
    return best


def _fairest_seating(chairs: Sequence[int]) -> Seating:
    """Returns the seating that gives the small tables, which come last, to those who have had fewest empty chairs."""
    return fill(sorted(range(len(chairs)), key=chairs.__getitem__, reverse=True))


def _chairs_after(chairs: Sequence[int], sitting: Iterable[Sequence[int]]) -> list[int]:
    """Returns each player's count of empty chairs after one more sitting."""
    after = list(chairs)
    for table in sitting:
        empty = empty_chairs(table)
        if empty:
            for player in table:
                after[player] += empty
    return after


class _Seat(NamedTuple):
    sitting: int
    table: list[int]
    player: int


class _Draft:
    """A plan that is being changed. Each swap keeps its `repeats` and `unfairness` up to date."""

    def __init__(self, start: Plan, past: Past, likely_sittings: int, random: Random) -> None:
        self.sittings = [list(map(list, sitting)) for sitting in start]
        self.past = past
        self.random = random
        self.likely_sittings = min(likely_sittings, len(start))
        self.barred_until: dict[tuple[int, int, int], int] = {}  # a step, by the sitting and the two players

        self.met = [list(row) for row in past.met]  # in the past and in this plan
        self.repeats = 0
        for sitting in self.sittings:
            for table in sitting:
                for seat, player in enumerate(table):
                    self._meet(player, table[:seat])

        self.fairest_squares = 0
        chairs = past.empty_chairs
        for _ in range(self.likely_sittings):
            chairs = _chairs_after(chairs, _fairest_seating(chairs))
            self.fairest_squares += sum(count**2 for count in chairs)
        self._count_unfairness()

    @property
    def plan(self) -> Plan:
        return tuple(tuple(map(tuple, sitting)) for sitting in self.sittings)

    def make_best_swap(self, step: int, fewest_repeats: int) -> None:
        """Takes one step. A barred swap is allowed if it leads to fewer repeats than the fewest so far."""
        own_repeats = [self._repeats_by_player(sitting) for sitting in self.sittings]
        badly_seated = list(self._seats_with_repeats(own_repeats)) or list(self._seats_at_small_tables())
        lowest_cost = inf
        best_swaps: list[tuple[_Seat, _Seat]] = []
        for seat in self.random.sample(badly_seated, min(_MOVERS, len(badly_seated))):
            for table, other, repeats, unfairness in self._swaps(seat, own_repeats[seat.sitting]):
                cost = repeats + unfairness * _UNFAIRNESS_WEIGHT
                if cost > lowest_cost:
                    continue
                barred = self.barred_until.get((seat.sitting, seat.player, other), 0) > step
                if barred and self.repeats + repeats >= fewest_repeats:
                    continue
                if cost < lowest_cost:
                    lowest_cost = cost
                    best_swaps = []
                best_swaps.append((seat, _Seat(seat.sitting, table, other)))
        if best_swaps:
            self._swap(*self.random.choice(best_swaps), barred_until=step + self.random.randint(*_BARRED_STEPS))

    def _swaps(self, seat: _Seat, own_repeats: Sequence[int]) -> Iterator[tuple[list[int], int, int, int]]:
        """Yields each table and player to swap with, and what the swap would add to the repeats and the unfairness."""
        sitting, here, player = seat
        met = self.met[player]
        chairs = self.chairs_from[sitting]
        sittings_left = max(self.likely_sittings - sitting, 0)
        # For each player in the room, their meetings with those who stay at this table.
        met_here = list(map(sum, zip(*(self.met[mate] for mate in here if mate != player), strict=True)))
        for there in self.sittings[sitting]:
            if there is here:
                continue
            cost_of_moving = sum([met[other] for other in there]) - own_repeats[player]
            extra_chairs = len(here) - len(there)
            for other in there:
                repeats = cost_of_moving - met[other] + met_here[other] - own_repeats[other]
                # One count goes up by extra_chairs and the other down. This is what that does to their squares.
                unfairness = 2 * extra_chairs * (chairs[player] - chairs[other] + extra_chairs * sittings_left)
                yield there, other, repeats, unfairness

    def _repeats_by_player(self, sitting: Iterable[Sequence[int]]) -> list[int]:
        """Returns, for each player, how often they meet those at their table in other sittings."""
        repeats = [0] * len(self.met)
        for table in sitting:
            for one, other in permutations(table, 2):
                repeats[one] += self.met[one][other] - 1
        return repeats

    def _seats_with_repeats(self, own_repeats: Sequence[Sequence[int]]) -> Iterator[_Seat]:
        for number, sitting in enumerate(self.sittings):
            for table in sitting:
                for player in table:
                    if own_repeats[number][player]:
                        yield _Seat(number, table, player)

    def _seats_at_small_tables(self) -> Iterator[_Seat]:
        for number, sitting in enumerate(self.sittings[: self.likely_sittings]):
            for table in sitting:
                if empty_chairs(table):
                    for player in table:
                        yield _Seat(number, table, player)

    def _swap(self, one: _Seat, other: _Seat, barred_until: int) -> None:
        for seat, newcomer in ((one, other.player), (other, one.player)):
            seat.table.remove(seat.player)
            self._part(seat.player, seat.table)
            self._meet(newcomer, seat.table)
            seat.table.append(newcomer)
            self.barred_until[seat.sitting, seat.player, newcomer] = barred_until
        if one.sitting < self.likely_sittings and len(one.table) != len(other.table):
            self._count_unfairness()

    def _meet(self, player: int, others: Iterable[int]) -> None:
        """Counts one more meeting with each of the others."""
        for other in others:
            self.repeats += self.met[player][other]
            self.met[player][other] += 1
            self.met[other][player] += 1

    def _part(self, player: int, others: Iterable[int]) -> None:
        """Undoes `_meet`."""
        for other in others:
            self.met[player][other] -= 1
            self.met[other][player] -= 1
            self.repeats -= self.met[player][other]

    def _count_unfairness(self) -> None:
        """Sets `unfairness`, and `chairs_from`: by sitting, the sum of each player's counts from there on."""
        self.unfairness = -self.fairest_squares
        chairs = self.past.empty_chairs
        self.chairs_from = [[0] * len(chairs) for _ in self.sittings]
        for number, sitting in enumerate(self.sittings[: self.likely_sittings]):
            chairs = _chairs_after(chairs, sitting)
            self.unfairness += sum(count**2 for count in chairs)
            for earlier in range(number + 1):
                self.chairs_from[earlier] = list(map(add, self.chairs_from[earlier], chairs))
