"""What a game's rounds add to each player's statistics, day by day."""

import datetime
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from companion.rules.editions import Edition
from companion.rules.rounds import NOT_COUNTED, Round, is_fined, tiles_on
from companion.rules.scoring import ScoredRound
from companion.rules.tiles import JOKER


class Tally(NamedTuple):
    """What one player's rounds add to the standings."""

    rounds: int = 0
    rounds_won: int = 0
    points: int = 0
    highest: int | None = None  # of one round's points
    lowest: int | None = None
    racks: int = 0  # times caught with a rack that was counted
    racks_worth: int = 0
    jokers: int = 0


Tallies = Mapping[tuple[datetime.date, int], Tally]  # by day and seat


def tally_rounds(rows: Iterable[ScoredRound], edition: Edition, game_date: datetime.date, so_far: Tallies) -> Tallies:
    """Returns the tallies `so_far` with these rounds added, those that count."""
    tallies = dict(so_far)
    for row in rows:
        if row.counted:
            day = row.played.date or game_date
            for seat in row.played.entry.present:
                before = tallies.get((day, seat), Tally())
                tallies[day, seat] = _with_round(before, row, seat, edition)
    return tallies


def _with_round(tally: Tally, row: ScoredRound, seat: int, edition: Edition) -> Tally:
    entry = row.played.entry
    points = row.result.points[seat] or 0
    cost = row.result.costs[seat] or 0
    rack = entry.racks[seat] if isinstance(entry, Round) else NOT_COUNTED
    if is_fined(rack, edition):  # a fine is not a rack
        rack = NOT_COUNTED
        cost = 0
    return Tally(
        rounds=tally.rounds + 1,
        rounds_won=tally.rounds_won + row.result.winners.count(seat),
        points=tally.points + points,
        highest=points if tally.highest is None else max(tally.highest, points),
        lowest=points if tally.lowest is None else min(tally.lowest, points),
        racks=tally.racks + (cost > 0),
        racks_worth=tally.racks_worth + cost,
        jokers=tally.jokers + tiles_on(rack).count(JOKER),
    )
