"""What must be true of every game, whether a page, a call or a file made it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.games.changes import Change, SavedRound, Setup
from companion.games.game import TOO_MANY_ROUNDS, GameRecord
from companion.rules.editions import EDITIONS, FEWEST_PLAYERS
from companion.rules.language import _, for_programs
from companion.rules.names import same_names
from companion.rules.problems import Problem
from companion.rules.rounds import can_be_scored, round_problems, wrong_rack_count
from companion.rules.scoring import MOST_ROUNDS

MOST_OPENINGS = 1000

TWO_LENGTHS = Problem("two-lengths", for_programs("A game has a number of rounds or a target, but not both."))
TOO_MANY_OPENINGS = Problem("too-many-entries", _("A game can have at most {most} saved openings.", most=MOST_OPENINGS))


def no_such_seat(field: str) -> Problem:
    return Problem("not-a-number", for_programs("Nobody has that seat."), field=field)


def game_problems(game: GameRecord) -> Iterator[Problem]:
    """Yields what is wrong with a whole game, such as one that was read from a file."""
    yield from setup_problems(game.setup)
    yield from same_names(game.names)
    if len(game.history.current_rounds) > MOST_ROUNDS:
        yield TOO_MANY_ROUNDS
    if len(game.openings) > MOST_OPENINGS:
        yield TOO_MANY_OPENINGS
    for saved in game.history.current_rounds:
        yield from problems_of(game, saved)
    if game.taps:
        seats = game.taps[0].seats
        if not seats or max(seats) >= len(game.names) or len(set(seats)) < len(seats):
            yield no_such_seat("taps")


def setup_problems(setup: Setup) -> Iterator[Problem]:
    """Yields what is wrong with a game's seats and length."""
    if len(setup.present) < FEWEST_PLAYERS:
        yield Problem("player-count", _("At least two players must stay in the game. To stop playing, end the game."))
    if setup.starter >= len(setup.seats):
        yield no_such_seat("starter")
    if setup.rounds and setup.target:
        yield TWO_LENGTHS
    if setup.at_least > MOST_ROUNDS + 1:  # "One more round" can be tapped after the last that fits
        yield TOO_MANY_ROUNDS
    if setup.target and not setup.rules.gives_points:
        why = _("{edition} has no points, so you cannot play until a total is reached.", edition=setup.rules.name)
        yield Problem("no-target", why, field="target")


def problems_of(game: GameRecord, saved: SavedRound) -> Iterator[Problem]:
    """Yields what is wrong with this round in this game. A removed round need not be right."""
    if saved.removed:
        return
    yield from round_problems(saved.entry, game.setup.rules, len(game.names), saved.one_round_game)
    if saved.starter >= len(game.names):
        yield no_such_seat("starter")


def entered_problems(game: GameRecord, saved: SavedRound, since: int) -> Iterator[Problem]:
    """Yields what is wrong with a round or a correction from someone who had seen `since` steps of the game.

    It needs a rack for each seat that they saw. Whoever has joined since was away.
    """
    seats = [len(game.names), len(game.history.setup_after(since).seats)]
    if saved.id in game.history.rounds:
        seats.append(game.round(saved.id).entry.seats)
    if not saved.removed and not min(seats) <= saved.entry.seats <= max(seats):
        yield wrong_rack_count(len(game.names))
        return
    for problem in problems_of(game, saved):
        if problem.code == "player-count" and _xp_would_help(game, saved):
            advice = _("{why} If you play with the larger XP box, choose XP as the edition.", why=problem.text)
            yield replace(problem, text=advice)
        else:
            yield problem


def _xp_would_help(game: GameRecord, saved: SavedRound) -> bool:
    """Returns whether XP is the same game for this many players. A club's table cannot change its edition."""
    rules = game.setup.rules
    too_many = len(saved.entry.present) > rules.most_players
    return too_many and rules.turn == EDITIONS["xp"].turn and not game.at_table


def can_be_replayed(changes: Sequence[Change], people: int) -> bool:
    """Returns whether the game can be scored and shown after each of its changes, which Undo may lead back to."""
    if changes[0].setup is None:
        return False
    rounds = len({saved.id for change in changes for saved in change.rounds})
    seats = 0
    seats_needed: dict[object, int] = {}  # by each round's id and each opening's key
    for change in changes:
        needed_now: dict[object, int] = {}
        for saved in change.rounds:
            if saved.position >= rounds or not (saved.removed or can_be_scored(saved.entry)):
                return False
            needed_now[saved.id] = 0 if saved.removed else max(saved.starter, *saved.entry.present) + 1
        for opening in change.openings:
            needed_now[opening.key] = 0 if opening.removed else opening.seat + 1
        seats_needed |= needed_now

        setup = change.setup
        if setup:
            if setup.starter >= len(setup.seats) or any(seat.person >= people for seat in setup.seats):
                return False
            if len(setup.seats) < seats:
                needed_now = seats_needed  # a seat has gone, so every earlier round is checked again
            seats = len(setup.seats)
        if max(needed_now.values(), default=0) > seats:
            return False
    return True
