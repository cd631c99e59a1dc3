"""The sweep's choices for one tile, and the sets that a whole row of such choices makes.

A *pile* is all the copies of one tile, on the table and on the rack. A *placement* says how many of them, and how
many jokers in their stead, go to runs and how many to groups. It need not say to which run or group:

- Runs of one colour differ only in whether they are one tile long, two, or long enough to stop. Three counts
  describe them all; see `Runs`.
- The sweep first chooses how many groups a number has. Each group may do without one colour, which is its *gap*.

Where a run may end 13, 1, the piles of 1s come round again after the 13s. A 1 that is kept for then is *waiting*.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from companion.rules.tiles import COLOURS, JOKER, NUMBERS, Tile

ROW = len(COLOURS)  # the piles of one number
WRAPPED = ROW * len(NUMBERS)  # the place in the sweep at which the 1s come round again
SWEEP_ORDER = [Tile(colour, number) for number in (*NUMBERS, 1) for colour in COLOURS]

# The runs of one colour are three counts, and for each of them lower is better:
#   - the runs of one tile, which need two more;
#   - the runs of one or two tiles, which need the next;
#   - MOST_RUNS less the runs that can take the next tile.
# The sweep holds the counts of all four colours in one tuple.
Runs = tuple[int, ...]
MOST_RUNS = 7  # three copies and four jokers
NO_RUNS = (0, 0, MOST_RUNS) * ROW
BEST_RUNS = (0, 0, 0) * ROW  # they need no tile, and can take any

Sets = list[list[Tile]]


class Pile(NamedTuple):
    """The copies of one tile."""

    copies: int
    may_stay: int  # how many of them may stay on the rack
    ahead: tuple[int, ...] = ()  # the copies of the next two tiles of this colour, as far as a run can go
    may_wait: bool = False


class Placement(NamedTuple):
    """One way to lay a pile."""

    laid: int  # numbered tiles, counting those that wait
    jokers: int
    waiting: int
    gaps: int  # that are left for the other colours
    runs: Runs  # of this colour, afterwards
    in_runs: int  # tiles and jokers together
    in_groups: int


@lru_cache(maxsize=20_000)
def placements(
    pile: Pile, runs: Runs, jokers: int, groups: int, gaps: int, spare_jokers: bool, joker_may_lead: bool
) -> tuple[Placement, ...]:
    """Returns each placement that is worth trying, first those that lay most tiles with fewest jokers.

    This number has `groups` groups, and `gaps` of them can still do without a colour. With `spare_jokers`, jokers
    are also laid where no set needs them. With `joker_may_lead`, a run can start with a joker.
    """
    single_runs, short_runs, closed_runs = runs
    most_waiting = pile.copies if pile.may_wait else 0
    found = []
    for waiting in range(most_waiting + 1):
        copies = pile.copies - waiting
        for in_runs in range(short_runs, copies + jokers + 1):
            joker_is_needless = in_runs > max(copies, short_runs)
            if joker_is_needless and not (spare_jokers or joker_may_lead or pile.ahead[0]):
                break
            # Extending a finished run is never worse than starting another.
            started = max(0, in_runs - (MOST_RUNS - closed_runs))
            owed = (started + single_runs, started)  # by the next two numbers
            if any(owed[len(pile.ahead) :]):  # the numbers end before these runs are long enough
                break
            jokers_owed = sum(max(0, tiles - held) for tiles, held in zip(owed, pile.ahead, strict=False))
            fewest = max(0, groups - gaps, min(groups, copies - in_runs))
            most = groups if spare_jokers else fewest
            for in_groups in range(fewest, most + 1):
                used = max(0, in_runs + in_groups - copies)
                if used + jokers_owed > jokers or (used and started and not joker_may_lead):
                    break
                laid = in_runs + in_groups - used + waiting
                if laid >= pile.copies - pile.may_stay:
                    going_on = min(in_runs, sum(pile.ahead[:1]) + jokers - used)
                    runs_after = (started, started + single_runs, MOST_RUNS - going_on)
                    gaps_left = gaps - (groups - in_groups)
                    found.append(Placement(laid, used, waiting, gaps_left, runs_after, in_runs, in_groups))
    return tuple(sorted(found, key=lambda each: (each.jokers - each.laid, each.jokers, each.waiting)))


def sets_from(path: Sequence[Placement]) -> Sets:
    """Returns the sets that come of one placement for each pile, in the order of the sweep."""
    sets: Sets = []
    open_runs: dict[str, Sets] = {colour: [] for colour in COLOURS}  # shortest first
    for at in range(0, len(path), ROW):
        row = path[at : at + ROW]
        for_groups = []
        for tile, placement in zip(SWEEP_ORDER[at : at + ROW], row, strict=True):
            numbered = placement.in_runs + placement.in_groups - placement.jokers
            tiles = [tile] * numbered + [JOKER] * placement.jokers
            runs = open_runs[tile.colour]
            started: Sets = [[] for _ in range(placement.in_runs - len(runs))]
            sets += started
            runs[:0] = started
            del runs[placement.in_runs :]  # the longest runs stop here
            for run in runs:
                run.append(tiles.pop())
            for_groups += tiles
        # Dealt round like cards, no group gets a colour twice.
        groups = max(placement.in_groups for placement in row)
        sets += [for_groups[first::groups] for first in range(groups)]
    return sets
