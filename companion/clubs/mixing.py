"""The draw in which as few pairs as possible meet again, and everyone takes a turn at the small tables.

A sitting without a repeat can still make one unavoidable in the next. So the draw makes a plan for one sitting, then
for two, and so on for as long as `search` finds a plan without a repeat. It gives out only the plan's first sitting.
No plan is kept, since people come and go: the next draw starts from what really happened.
"""

from collections.abc import Sequence
from random import Random

from companion.clubs.search import Past, Plan, fairest_seating, search
from companion.clubs.tables import Seating

_MOST_AHEAD = 4  # sittings in a plan
_USUAL_SITTINGS = 4  # in an evening. A later one seldom comes, so nobody takes an extra small table for its sake


def mix(players: Sequence[int], earlier: Sequence[Seating], random: Random) -> Seating:
    """Returns the next sitting. The earlier ones may hold people who have left, and lack those who have just come."""
    players = random.sample(players, len(players))
    likely_sittings = max(_USUAL_SITTINGS - len(earlier), 1)
    plan = _plan_ahead(Past.of(players, earlier), likely_sittings, random)
    return tuple(tuple(players[number] for number in table) for table in plan[0])


def _plan_ahead(past: Past, likely_sittings: int, random: Random) -> Plan:
    """Returns the longest plan without a repeat that is found, or else the best single sitting."""
    first = fairest_seating(past.empty_chairs)
    anyone_has_met = any(map(any, past.met))
    if len(first) == 1 or not anyone_has_met:
        return (first,)
    best = search((first,), past, likely_sittings, random)

    # Each sitting without a repeat uses up some of the people whom a player has not met.
    fewest_strangers = min(row.count(0) - 1 for row in past.met)
    fewest_opponents = len(first[-1]) - 1
    most_ahead = min(_MOST_AHEAD, fewest_strangers // fewest_opponents)
    while not best.repeats and len(best.plan) < most_ahead:
        longer = search((*best.plan, past.random_seating(random)), past, likely_sittings, random)
        if longer.repeats or (len(longer.plan) > likely_sittings and longer.unfairness > best.unfairness):
            break
        best = longer
    return best.plan
