"""Checked openings, on a game's record."""

from dataclasses import replace

from companion.games.changes import Change, DeclaredOpening, DeclaredSets
from companion.games.checks import MOST_OPENINGS, TOO_MANY_OPENINGS, no_such_seat
from companion.games.game import GameRecord
from companion.games.store import changes_game
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem, Refused
from companion.storage import values


class OpeningJson(values.Body):
    round: values.RoundCount
    seat: values.SeatNumber
    sets: DeclaredSets


@changes_game
def record_opening(game: GameRecord, opening: OpeningJson) -> GameRecord:
    """Keeps the sets as declared, legal or not."""
    new = DeclaredOpening(**opening.model_dump(), needed=game.rules.opening_points, wrap=game.rules.wrap)
    if new.seat >= len(game.names):
        raise Refused(no_such_seat("seat"))
    same_turn = [each for each in game.openings if (each.round, each.seat) == (new.round, new.seat)]
    if any(each.key == new.key for each in same_turn):
        return game
    redealt = any(row.result.redealt and row.number == new.round for row in game.score.rows)
    if not redealt and any(each.verdict(game.rules).legal for each in same_turn):
        why = _("{name} has already opened in round {number}.", name=game.names[new.seat], number=new.round)
        raise Conflict(Problem("already-opened", why, field="seat"))
    if len(game.openings) >= MOST_OPENINGS:
        raise Refused(TOO_MANY_OPENINGS)
    return game.after(Change(openings=(new,)))


@changes_game
def remove_opening(game: GameRecord, opening: OpeningJson) -> GameRecord:
    known = game.history.openings.get((opening.round, opening.seat, opening.sets))
    if known is None or known.removed:
        return game
    return game.after(Change(openings=(replace(known, removed=True),)))
