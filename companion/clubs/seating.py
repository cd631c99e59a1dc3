"""Who sits where in the next sitting: mixed, by rank, or as a final."""

from collections.abc import Sequence
from math import inf
from random import Random
from typing import Literal

from companion.clubs.mixing import mix
from companion.clubs.ranking import Placed
from companion.clubs.tables import FULL_TABLE, Seating, fill
from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import _
from companion.rules.problems import Problem, Refused

Method = Literal["mix", "rank"]

MOST_PLAYERS = 200
FINAL_SIZES = (4, 8)


def seat(
    present: Sequence[int], method: Method, earlier: Sequence[Seating], ranking: Sequence[Placed], random: Random
) -> Seating:
    """Returns the next sitting. Until someone has played, "rank" mixes too. Raises Refused as `check_turnout` does."""
    check_turnout(len(present))
    if method == "rank" and any(line.record.games for line in ranking):
        return fill(_leaders_first(present, ranking, random))
    return mix(present, earlier, random)


def seat_final(present: Sequence[int], top: int, ranking: Sequence[Placed], random: Random) -> Seating:
    """Returns a sitting of the best `top` players who are still here. Raises Refused if there cannot be one."""
    if top not in FINAL_SIZES:
        raise Refused(Problem("final-size", _("A final is for the top 4 or the top 8."), field="top"))
    played = {line.player for line in ranking if line.record.games}
    candidates = [player for player in present if player in played]
    leaders = _leaders_first(candidates, ranking, random)[:top]
    if len(leaders) < top:
        text = _("A final for the top {top} needs {top} players who have played and are still here.", top=top)
        raise Refused(Problem("too-few-finalists", text, field="top"))
    if top == FULL_TABLE:
        return fill(leaders)
    # These two tables are equally strong.
    return fill([leaders[place - 1] for place in (1, 4, 5, 8, 2, 3, 6, 7)])


def swap(seating: Seating, one: int, other: int) -> Seating:
    """Returns the seating with two players exchanged. If only one of them has a seat, the other takes it."""
    exchanged = {one: other, other: one}
    return tuple(tuple(exchanged.get(player, player) for player in table) for table in seating)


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


def _leaders_first(present: Sequence[int], ranking: Sequence[Placed], random: Random) -> list[int]:
    """Returns the players by their places. Equal players draw lots, and those who have not played come last."""
    places = {line.player: line.place for line in ranking if line.record.games}
    shuffled = random.sample(present, len(present))
    return sorted(shuffled, key=lambda player: places.get(player, inf))
