"""Who sits where: the sizes of the tables, seating by rank, and a final. Players are their ids."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import ceil, inf
from random import Random

from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import _, for_programs
from companion.rules.problems import Problem, Refused

Seating = tuple[tuple[int, ...], ...]  # the players at each table of one sitting, table 1 first

FULL_TABLE = 4
MOST_PLAYERS = 200

# The places in the ranking at each table of a final. Two tables are equally strong.
FINALS = {4: (1, 2, 3, 4), 8: (1, 4, 5, 8, 2, 3, 6, 7)}


def check_turnout(players: int) -> None:
    """Raises Refused if there are too few or too many players for a sitting."""
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        text = _(
            "A sitting is for {low} to {high} players, not {count}.",
            low=FEWEST_PLAYERS,
            high=MOST_PLAYERS,
            count=players,
        )
        raise Refused(Problem("player-count", text, field="players"))


def table_sizes(players: int) -> tuple[int, ...]:
    """Returns tables of four, then as many of three as are needed. Only two or five players make a table of two."""
    tables = ceil(players / FULL_TABLE)
    return tuple(ceil((players - table) / tables) for table in range(tables))


def fill(players: Sequence[int]) -> Seating:
    """Returns the players at their tables, in the order given."""
    waiting = iter(players)
    return tuple(tuple(islice(waiting, size)) for size in table_sizes(len(players)))


def empty_chairs(table: Sequence[int]) -> int:
    """Returns how many players the table is short of four."""
    return max(FULL_TABLE - len(table), 0)


def leaders_first(players: Iterable[int], places: Mapping[int, int], random: Random) -> list[int]:
    """Returns the players by their places. Equal players draw lots, and those without a place come last."""
    shuffled = list(players)
    random.shuffle(shuffled)
    return sorted(shuffled, key=lambda player: places.get(player, inf))


def seat_final(present: Iterable[int], top: int, places: Mapping[int, int], random: Random) -> Seating:
    """Returns a sitting of the best `top` players who are still here. Raises Refused if there cannot be one."""
    if top not in FINALS:
        raise Refused(Problem("final-size", for_programs("A final is for the top 4 or the top 8."), field="top"))
    candidates = [player for player in present if player in places]
    if len(candidates) < top:
        text = _("A final for the top {top} needs {top} players who have played and are still here.", top=top)
        raise Refused(Problem("too-few-finalists", text, field="top"))
    leaders = leaders_first(candidates, places, random)
    return fill([leaders[place - 1] for place in FINALS[top]])
