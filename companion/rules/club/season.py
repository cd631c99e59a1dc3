"""A season: each player's best evenings, added up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from companion.rules.club.ranking import Order, Record, Sitting, added, placed, records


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
