"""Arranges tiles into sets by sweeping up the numbers: red 1, blue 1, black 1, orange 1, red 2, and so on.

It is a depth-first search that chooses one placement for each pile (`piles` explains both words). All that the lower
numbers hand on to the higher ones is the unfinished runs, the jokers that are left and the 1s that wait, so many
different beginnings lead to the same state.

The search is asked whether it can reach a *goal*: so many tiles or points, which are its *gain*. It answers with
the placements that do so, or else with a *ceiling*, a number below the goal that no arrangement exceeds. To find the
most tiles, the caller starts high and takes each ceiling as its next goal.

Four things cut the search short:

1. A placement is skipped if the goal is out of reach even when every later tile is laid.
2. The outcome of each state at the start of a number is remembered.
3. A state is given up if the best imaginable runs would fail from there too.
4. A state is given up if it is no better than one that has failed; see `DeadEnds`.

The method builds on van Rijn, Takes and Vis, "The Complexity of Rummikub Problems".
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from operator import getitem, or_
from typing import Literal

from companion.rules.finder.piles import (
    BEST_RUNS,
    MOST_RUNS,
    NO_RUNS,
    ROW,
    SWEEP_ORDER,
    WRAPPED,
    Pile,
    Placement,
    Runs,
    Sets,
    placements,
    sets_from,
)
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.rules.tiles import JOKER, Tile

# These are in steps. A step tries the placements of one pile.
WORK_LIMIT = 70_000
SETTING_UP = 30  # what it costs to start a sweep
EASY = 300  # a search this short gains nothing from trying the best imaginable runs
WORTH_REMEMBERING = 3  # a dead end that took fewer steps is cheaper to find again

# Below these numbers no run need start with a joker, which does as well or better further up that run.
FIRST_LEADING_JOKER = 11
FIRST_LEADING_SPARE = 9

IMPOSSIBLE = -10_000  # the ceiling where the tiles that must be laid cannot be
TOO_LARGE = Problem("too-large", _("There are too many possibilities to try them all. A play may still be possible."))

Bag = Counter[Tile]
Aim = Literal["numbered tiles", "tiles", "points"]  # what counts as gain
Waiting = tuple[int, ...]  # how many 1s of each colour are kept for after 13; () allows any number
Outcome = tuple[int, tuple[Placement, ...] | None]  # a gain and the placements that make it, or a ceiling and None


@dataclass
class Work:
    """The steps that all the sweeps for one question may take, and have taken."""

    limit: int
    steps: int = 0


class DeadEnds:
    """The states from which the search fell short at one pile.

    A state is a row of counts from 0 to MOST_RUNS, and for each of them lower is better. So a state that beats a dead
    end in none of its counts is a dead end too. Each dead end has one bit, so that all are compared at once.
    """

    def __init__(self, length: int) -> None:
        # _beaten[place][count] has the bits of the dead ends with a higher count at that place in the row.
        self._beaten = [[0] * (MOST_RUNS + 1) for _ in range(length)]
        self._results: list[tuple[int, int]] = []
        self._all = 0

    def add(self, state: Sequence[int], points: int, ceiling: int) -> None:
        """Records that no more than `ceiling` can be gained from this state while making these points."""
        bit = 1 << len(self._results)
        self._all |= bit
        self._results.append((points, ceiling))
        for beaten, count in zip(self._beaten, state, strict=True):
            while count:
                count -= 1
                beaten[count] |= bit

    def ceiling(self, state: Sequence[int], points: int, goal: int) -> int:
        """Returns a ceiling below the goal if one is known for this state, or else the goal."""
        unbeaten = self._all ^ reduce(or_, map(getitem, self._beaten, state))
        while unbeaten:
            latest = unbeaten.bit_length() - 1
            their_points, ceiling = self._results[latest]
            if ceiling < goal and their_points <= points:
                return ceiling
            unbeaten ^= 1 << latest
        return goal


class Sweep:
    """A search for sets that hold every numbered tile of `must`, and any of the jokers and the tiles of `may`.

    `ceiling` is the gain if everything were laid. What one call of `reach` learns makes the next one quicker.
    """

    def __init__(self, must: Bag, may: Bag, aim: Aim, wrap: bool, work: Work) -> None:
        work.steps += SETTING_UP
        self._work = work
        self._jokers = must[JOKER] + may[JOKER]
        self._piles = _piles(must, may, self._jokers, wrap)
        self._by_points = aim == "points"
        self._joker_gain = {"numbered tiles": 0, "tiles": 1, "points": 13}[aim]  # at most
        copies = [pile.copies for pile in self._piles[:WRAPPED]]
        self._points_from = _sums_from([count * SWEEP_ORDER[at].number for at, count in enumerate(copies)])
        self._gain_from = self._points_from if self._by_points else _sums_from(copies)
        self.ceiling = self._gain_from[0] + self._jokers * self._joker_gain
        self._outcomes: dict[tuple[int, Runs, Waiting, int, int], Outcome] = {}
        self._dead_ends: dict[tuple[int, int, Waiting], DeadEnds] = {}
        # Goes up whenever the search looks at the waiting 1s. A failure that did not look holds whichever 1s wait.
        self._looks_at_waiting = 0

    def reach(self, goal: int, points: int = 0) -> tuple[int, Sets | None]:
        """Returns a gain of `goal` or more with sets worth at least `points` that make it, or a ceiling and None.

        Raises Refused when the work limit is passed.
        """
        if goal > self.ceiling:
            return self.ceiling, None
        gain, path = self._try_number(0, NO_RUNS, (), self._jokers, goal, points)
        return gain, None if path is None else sets_from(path)

    def _try_number(self, at: int, runs: Runs, waiting: Waiting, jokers: int, goal: int, points: int) -> Outcome:
        """Tries each count of groups for the number whose first pile is `at`.

        `goal` and `points` are what is still to be made, and `jokers` are those not yet laid.
        """
        if at == len(self._piles):
            if points:
                return IMPOSSIBLE, None
            return 0, () if goal <= 0 else None

        # A known outcome settles it if it is a gain that reaches this goal, or a ceiling that rules it out.
        key = (at, runs, waiting, jokers, points)
        known = self._outcomes.get(key)
        if known and (known[0] >= goal) == (known[1] is not None):
            return known

        # What the best imaginable runs cannot reach, no arrangement of the lower numbers can.
        if at and self._work.steps > EASY and (runs != BEST_RUNS or waiting):
            ceiling, path = self._try_number(at, BEST_RUNS, (), jokers, goal, points)
            if path is None:
                return ceiling, None

        copies = [pile.copies for pile in self._piles[at : at + ROW]]
        most_groups = (sum(copies) + jokers) // 3 if at < WRAPPED else 0
        if not (self._joker_gain or points):
            most_groups = min(most_groups, max(copies))  # any more would be jokers alone
        looks = self._looks_at_waiting
        best = IMPOSSIBLE
        for groups in range(most_groups, -1, -1):
            gain, path = self._try_pile(at, groups, groups, runs, waiting, jokers, goal, points)
            best = max(best, gain)
            if path is not None:
                break
        if path is not None or looks == self._looks_at_waiting:
            self._outcomes[key] = best, path
        return best, path

    def _try_pile(
        self, at: int, groups: int, gaps: int, runs: Runs, waiting: Waiting, jokers: int, goal: int, points: int
    ) -> Outcome:
        """Tries each placement of the pile `at`. `runs` turns with the colours, so that this pile's come first.

        Nearly all the time is spent here, which is why it is one long function.
        """
        work = self._work
        work.steps += 1
        first_step = work.steps
        if first_step > work.limit:
            raise Refused(TOO_LARGE)

        # Look among the dead ends that hold whichever 1s wait, and then among those for these very 1s.
        looks = self._looks_at_waiting
        state = (*runs, self._jokers - jokers, groups - gaps)
        for ones in ((), waiting) if waiting else ((),):
            dead_ends = self._dead_ends.get((at, groups, ones))
            if dead_ends:
                ceiling = dead_ends.ceiling(state, points, goal)
                if ceiling < goal:
                    self._looks_at_waiting += bool(ones)
                    return ceiling, None

        pile = self._piles[at]
        number = SWEEP_ORDER[at].number
        after_13 = at >= WRAPPED
        if pile.may_wait:
            self._looks_at_waiting += 1
        elif waiting and after_13:
            self._looks_at_waiting += 1
            pile = Pile(waiting[at - WRAPPED], may_stay=0)
        joker_gain = self._joker_gain
        spare_jokers = joker_gain > 0 or points > 0
        joker_may_lead = after_13 or number >= (FIRST_LEADING_SPARE if spare_jokers else FIRST_LEADING_JOKER)
        other_runs = runs[3:]
        following = at + 1

        ceiling = IMPOSSIBLE
        for placement in placements(pile, runs[:3], jokers, groups, gaps, spare_jokers, joker_may_lead):
            laid, used, waits, gaps_left, own_runs, _in_runs, _in_groups = placement
            if after_13:
                laid = 0  # these 1s were counted when they began to wait
            jokers_left = jokers - used
            made = (laid + used) * number
            owed = points - made if points > made else 0
            if owed and owed > self._points_from[following] + jokers_left * 13:
                continue
            gain = made if self._by_points else laid + used * joker_gain
            later = self._gain_from[following] + jokers_left * joker_gain  # at most, until it is searched
            if gain + later >= goal:
                turned = other_runs + own_runs
                ones = (*waiting, waits) if pile.may_wait else waiting
                if following % ROW:
                    later, path = self._try_pile(
                        following, groups, gaps_left, turned, ones, jokers_left, goal - gain, owed
                    )
                else:
                    later, path = self._try_number(following, turned, ones, jokers_left, goal - gain, owed)
                if path is not None:
                    return gain + later, (placement, *path)
            if gain + later > ceiling:
                ceiling = gain + later

        if work.steps - first_step >= WORTH_REMEMBERING:
            key = (at, groups, () if looks == self._looks_at_waiting else waiting)
            if key not in self._dead_ends:
                self._dead_ends[key] = DeadEnds(len(state))
            self._dead_ends[key].add(state, points, ceiling)
        return ceiling, None


def _piles(must: Bag, may: Bag, jokers: int, wrap: bool) -> list[Pile]:
    """Returns a pile for each tile, in the order of the sweep. Rack tiles that fit no set are left out."""
    tiles = SWEEP_ORDER if wrap else SWEEP_ORDER[:WRAPPED]
    may_stay = [may.get(tile, 0) for tile in tiles]
    copies = [must.get(tile, 0) + may.get(tile, 0) for tile in tiles]
    for at in range(ROW if wrap else 0, WRAPPED):
        if may_stay[at] and jokers < 2:  # with two jokers any tile makes a set
            group = copies[at - at % ROW :][:ROW]
            runs = [copies[first::ROW][:3] for first in (at, at - ROW, at - 2 * ROW) if first >= 0]
            if all(len(piles) - piles.count(0) + jokers < 3 for piles in (group, *runs)):
                copies[at] -= may_stay[at]
                may_stay[at] = 0
    may_stay[WRAPPED:] = copies[WRAPPED:]
    return [
        Pile(count, may_stay[at], ahead=tuple(copies[at + ROW : at + 3 * ROW : ROW]), may_wait=wrap and at < ROW)
        for at, count in enumerate(copies)
    ]


def _sums_from(values: list[int]) -> list[int]:
    """Returns, for each pile, the sum of its value and those of all later piles. The 1s after 13 add nothing."""
    return [*accumulate(reversed(values), initial=0)][::-1] + [0] * ROW
