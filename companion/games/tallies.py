"""What a game adds to the standings: a tally for each seat and each day."""

from datetime import date
from typing import NamedTuple

from companion.games.changes import Setup
from companion.rules.rounds import NOT_COUNTED, Round, is_fined, tiles_on
from companion.rules.scoring import ScoredRound
from companion.rules.tiles import JOKER

WON = "W"
LOST = "-"


class Tally(NamedTuple):
    """One player's day in one game. A round is named by its `place` in the game's history."""

    paper_points: int = 0
    paper_wins: int = 0
    began_at: float = 0  # when the first round was saved, which puts the games of one day in order
    first_place: int = 0
    outcomes: str = ""  # WON or LOST for each round
    rounds: int = 0
    rounds_won: int = 0
    points: int = 0
    best: int = 0  # the most points in one round
    best_place: int = 0
    dearest: int = 0  # the most that one rack cost
    dearest_place: int = 0
    racks: int = 0  # times caught with a rack that was counted
    racks_worth: int = 0
    jokers: int = 0


Tallies = dict[tuple[date, int], Tally]  # by day and seat


def from_paper(setup: Setup) -> Tallies:
    """Returns the tallies before the first round. A newcomer's first total is a handicap, and is left out."""
    tallies = {}
    for number, seat in enumerate(setup.seats):
        if not seat.joined:
            tallies[setup.date, number] = Tally(paper_points=seat.carried, paper_wins=seat.carried_wins)
    if all(tally == Tally() for tally in tallies.values()):
        return {}
    return tallies


def add_round(tallies: Tallies, setup: Setup, row: ScoredRound, place: int, saved_at: float) -> None:
    """Adds a round that counts to the tallies of those who played it."""
    entry = row.played.entry
    day = row.played.date or setup.date
    for seat in entry.present:
        won = seat in row.result.winners
        points = row.result.points[seat] or 0
        cost = row.result.costs[seat] or 0
        rack = entry.racks[seat] if isinstance(entry, Round) else NOT_COUNTED
        if is_fined(rack, setup.rules):  # a fine is not a rack
            rack = NOT_COUNTED
            cost = 0
        dearest = cost
        if not isinstance(entry, Round) and not won:  # only the points are known
            dearest = abs(points)

        tally = tallies.get((day, seat), Tally())
        tallies[day, seat] = Tally(
            paper_points=tally.paper_points,
            paper_wins=tally.paper_wins,
            began_at=tally.began_at if tally.rounds else saved_at,
            first_place=tally.first_place if tally.rounds else place,
            outcomes=tally.outcomes + (WON if won else LOST),
            rounds=tally.rounds + 1,
            rounds_won=tally.rounds_won + won,
            points=tally.points + points,
            best=max(points, tally.best),
            best_place=place if points > tally.best else tally.best_place,
            dearest=max(dearest, tally.dearest),
            dearest_place=place if dearest > tally.dearest else tally.dearest_place,
            racks=tally.racks + (cost > 0),
            racks_worth=tally.racks_worth + cost,
            jokers=tally.jokers + tiles_on(rack).count(JOKER),
        )
