"""Taps on a game's timer."""

import time
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from companion.games.checks import no_such_seat
from companion.games.game import GameRecord, new_version
from companion.games.store import changes_game
from companion.rules.editions import FEWEST_PLAYERS, MOST_SEATS
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem, Refused
from companion.rules.rounds import wrong_player_count
from companion.rules.scoring import playing_order
from companion.rules.timer import MOST_TAPS, Action, Tap, undo_tap
from companion.storage import values

TIMER_MOVED_ON = _("The timer had already changed, so this tap was not counted.")


class TapJson(values.Body):
    action: Literal[Action, "undo", "stop"]
    taps: values.Count  # those that the caller has seen, so that two taps at once do not end two turns
    seats: Annotated[set[values.SeatNumber], Field(max_length=MOST_SEATS)] | None = None  # who plays, for "start"


@changes_game
def tap_timer(game: GameRecord, tap: TapJson) -> GameRecord:
    """Applies one tap. Raises `Conflict` if the timer is no longer as the caller saw it."""
    if _is_repeated(game.taps, tap):
        return game
    if tap.taps != len(game.taps):
        raise Conflict(Problem("clock-moved", TIMER_MOVED_ON))
    return replace(game, taps=_taps_after(game, tap), version=new_version(keeping=game.version))


def _is_repeated(taps: tuple[Tap, ...], tap: TapJson) -> bool:
    """Whether this same tap has just been applied."""
    if tap.action == "stop":
        return not taps
    if tap.action == "undo":
        return len(taps) == tap.taps - 1
    return len(taps) == tap.taps + 1 and taps[-1].action == tap.action


def _taps_after(game: GameRecord, tap: TapJson) -> tuple[Tap, ...]:
    now = time.time()
    if tap.action == "stop":
        return ()
    if tap.action == "undo":
        return undo_tap(game.taps, now)
    if tap.action not in game.timer.actions or game.score.finished:
        raise Conflict(Problem("clock-cannot", _("The timer cannot do that now.")))
    if len(game.taps) >= MOST_TAPS:
        raise Refused(Problem("too-many-entries", _("One round’s timer takes at most {most} taps.", most=MOST_TAPS)))
    if tap.action == "start":
        return (Tap("start", now, _dealt_in(game, tap.seats), len(game.history.current_rounds)),)
    return (*game.taps, Tap(tap.action, now, (game.timer.seat,)))


def _dealt_in(game: GameRecord, seats: set[int] | None) -> tuple[int, ...]:
    """Returns the chosen seats in playing order or, without a choice, those who are due to play."""
    if seats is None:
        return game.timer.seats
    if not seats.issubset(game.setup.present):
        raise Refused(no_such_seat("seats"))
    if not FEWEST_PLAYERS <= len(seats) <= game.setup.rules.most_players:
        raise Refused(wrong_player_count(game.setup.rules, len(seats), "seats"))
    return playing_order(seats, game.due_to_start)
