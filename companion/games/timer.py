"""Taps on a game's turn clock."""

import time
from dataclasses import replace
from typing import Literal

from companion.games.game import GameRecord, new_version
from companion.games.store import changes_game
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem, Refused
from companion.rules.timer import MOST_TAPS, Action, Tap, undo_tap
from companion.storage import values


class TapJson(values.Body):
    action: Literal[Action, "undo", "stop"]
    taps: values.Count  # those seen, which keeps a double tap, or two phones at once, from ending two turns


@changes_game
def tap_clock(game: GameRecord, tap: TapJson) -> GameRecord:
    action = tap.action
    now = time.time()
    if tap.taps != len(game.taps):
        raise Conflict(Problem("clock-moved", _("Another phone moved the clock first.")))
    if action == "stop":
        taps: tuple[Tap, ...] = ()
    elif action == "undo":
        taps = undo_tap(game.taps, now)
    elif action not in game.clock.actions or game.score.finished:
        raise Conflict(Problem("clock-cannot", _("The clock cannot do that now.")))
    elif len(game.taps) >= MOST_TAPS:
        raise Refused(Problem("too-many-entries", _("One round’s clock takes at most {most} taps.", most=MOST_TAPS)))
    else:
        taps = (*game.taps, Tap(action, now, game.clock.seats if action == "start" else ()))
    return replace(game, taps=taps, version=new_version(keeping=game.version))
