"""What must be true of every game, whether a page, a call or a file made it."""

from collections.abc import Iterator, Sequence

from companion.games.changes import Change, SavedRound, Setup
from companion.games.game import TOO_MANY_ROUNDS, GameRecord
from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import _
from companion.rules.names import same_names
from companion.rules.problems import Problem
from companion.rules.rounds import can_be_scored, round_problems
from companion.rules.scoring import MOST_ROUNDS

MOST_OPENINGS = 1000

TWO_LENGTHS = Problem("two-lengths", _("A game has one length: a number of rounds, a target, or open."))
TOO_MANY_OPENINGS = Problem("too-many-entries", _("A game holds at most {most} openings.", most=MOST_OPENINGS))


def no_such_seat(field: str) -> Problem:
    return Problem("not-a-number", _("Nobody has that seat."), field=field)


def game_problems(game: GameRecord) -> Iterator[Problem]:
    """What is wrong with a whole game as it stands, such as one that was read from a file."""
    yield from setup_problems(game.setup)
    yield from same_names(game.names)
    if len(game.history.current_rounds) > MOST_ROUNDS:
        yield TOO_MANY_ROUNDS
    if len(game.openings) > MOST_OPENINGS:
        yield TOO_MANY_OPENINGS
    for played in game.history.current_rounds:
        yield from problems_of(game, played)
    if game.taps:
        in_turn = game.taps[0].seats
        if not in_turn or max(in_turn) >= len(game.names) or len(set(in_turn)) < len(in_turn):
            yield no_such_seat("taps")


def setup_problems(setup: Setup) -> Iterator[Problem]:
    if len(setup.present) < FEWEST_PLAYERS:
        yield Problem("player-count", _("At least two players must stay in the game. To stop playing, end the game."))
    if setup.starter >= len(setup.seats):
        yield no_such_seat("starter")
    if setup.rounds and setup.target:
        yield TWO_LENGTHS
    if setup.at_least > MOST_ROUNDS + 1:  # "One more round" can be tapped after the last that fits
        yield TOO_MANY_ROUNDS
    if setup.target and not setup.rules.gives_points:
        why = _("{edition} gives no points, so it cannot be played to a target.", edition=setup.rules.name)
        yield Problem("no-target", why, field="target")


def problems_of(game: GameRecord, played: SavedRound) -> Iterator[Problem]:
    """What is wrong with this round in this game."""
    if played.removed:
        return
    yield from round_problems(played.entry, game.setup.rules, len(game.names), played.one_round_game)
    if played.starter >= len(game.names):
        yield no_such_seat("starter")


def can_be_replayed(changes: Sequence[Change], people: int) -> bool:
    """Whether each step of a history can be scored and shown, and so be reached by Undo."""
    if changes[0].setup is None:
        return False
    rounds = len({played.id for change in changes for played in change.rounds})
    seats = 0
    seats_needed: dict[object, int] = {}  # by each round and opening that stands
    for change in changes:
        for played in change.rounds:
            if played.position >= rounds or not (played.removed or can_be_scored(played.entry)):
                return False
            seats_needed[played.id] = 0 if played.removed else max(played.starter, *played.entry.present) + 1
        for opening in change.openings:
            seats_needed[opening.key] = 0 if opening.removed else opening.seat + 1
        to_check: list[object] = [played.id for played in change.rounds]
        to_check += [opening.key for opening in change.openings]
        if setup := change.setup:
            if setup.starter >= len(setup.seats) or any(seat.person >= people for seat in setup.seats):
                return False
            if len(setup.seats) < seats:
                to_check = list(seats_needed)
            seats = len(setup.seats)
        if any(seats_needed[each] > seats for each in to_check):
            return False
    return True
