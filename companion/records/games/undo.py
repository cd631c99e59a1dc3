"""Walking back through a game's changes, and forward again. Each step is itself a change, so nothing is lost."""

import time
from dataclasses import replace

from companion.records.games.changes import Change
from companion.records.games.checks import setup_problems
from companion.records.games.record import OUTDATED, GameRecord
from companion.records.games.store import changes_game
from companion.rules.language import _
from companion.rules.names import same_names
from companion.rules.problems import Conflict, Problem, refuse


@changes_game
def undo(game: GameRecord, steps_seen: int | None = None) -> GameRecord:
    """`steps_seen` keeps a double tap, or an old page, from taking back something else than it named."""
    history = _as_seen(game, steps_seen).history
    if not history.done:
        raise Conflict(Problem("nothing-to-undo", _("There is nothing to undo.")))
    return _walked(game, replace(history.steps[history.done[-1]].before, step="undo"))


@changes_game
def redo(game: GameRecord, steps_seen: int | None = None) -> GameRecord:
    history = _as_seen(game, steps_seen).history
    if not history.undone:
        raise Conflict(Problem("nothing-to-redo", _("There is nothing to redo.")))
    return _walked(game, replace(history.steps[history.undone[-1]].change, step="redo"))


def _walked(game: GameRecord, change: Change) -> GameRecord:
    game = game.after(replace(change, at=time.time()))
    refuse(setup_problems(game.setup))
    refuse(same_names(game.names))  # two who sat here at different times may have been merged since
    return game


def _as_seen(game: GameRecord, steps_seen: int | None) -> GameRecord:
    if steps_seen not in (None, len(game.history.steps)):
        raise Conflict(OUTDATED)
    return game
