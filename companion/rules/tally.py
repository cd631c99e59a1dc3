"""What a game's rounds add to each player's statistics, day by day."""

import datetime
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from companion.rules.editions import Edition
from companion.rules.rounds import NOT_COUNTED, Round, is_fined, tiles_on
from companion.rules.scoring import ScoredRound
from companion.rules.tiles import JOKER


class Tally(NamedTuple):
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
    tallies = dict(so_far)
    for row in rows:
        if row.counted:
            for seat in row.played.entry.present:
                key = row.played.date or game_date, seat
                tallies[key] = _with_round(tallies.get(key, Tally()), row, seat, edition)
    return tallies


def _with_round(tally: Tally, row: ScoredRound, seat: int, edition: Edition) -> Tally:
    entry, points, cost = row.played.entry, row.result.points[seat] or 0, row.result.costs[seat] or 0
    rack = entry.racks[seat] if isinstance(entry, Round) else NOT_COUNTED
    if is_fined(rack, edition):
        rack, cost = NOT_COUNTED, 0  # a fine is not a rack
    return Tally(
        rounds=tally.rounds + 1,
        rounds_won=tally.rounds_won + row.result.winners.count(seat),
        points=tally.points + points,
        highest=points if tally.highest is None else max(tally.highest, points),
        lowest=points if tally.lowest is None else min(tally.lowest, points),
        racks=tally.racks + 1 if cost else tally.racks,
        racks_worth=tally.racks_worth + cost,
        jokers=tally.jokers + tiles_on(rack).count(JOKER),
    )
