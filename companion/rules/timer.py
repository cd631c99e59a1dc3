"""The turn clock: one round's taps, replayed. Times are seconds on any one clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal, NamedTuple, get_args

from companion.rules.editions import DEALT, Edition

Action = Literal["start", "played", "drew", "drew-and-played", "unfinished", "pause", "resume"]

ACTIONS: tuple[Action, ...] = get_args(Action)
MOST_TAPS = 2000


class Tap(NamedTuple):
    action: Action
    at: float
    seats: tuple[int, ...] = ()  # on "start": who plays this round, in turn from its starter


@dataclass(frozen=True)
class Clock:
    edition: Edition
    seats: tuple[int, ...]  # in turn, from whoever is to play
    pool: int
    started: bool = False
    opened: frozenset[int] = frozenset()
    idle: int = 0  # turns in a row with nothing laid
    idle_without_pool: int = 0  # those of them that began with the pool empty
    turn_began: float = 0  # moved on by each pause
    paused_at: float | None = None

    @property
    def seat(self) -> int:
        return self.seats[0]

    @property
    def blocked(self) -> bool:
        if self.edition.blocked_when_pool_empties:
            return self.pool == 0
        return self.idle_without_pool >= len(self.seats)

    @property
    def unlocked(self) -> bool:
        return self.edition.unlock_rule and self.idle >= len(self.seats) and not self.blocked

    @property
    def deadline(self) -> float | None:
        timed = self.started and self.edition.turn_seconds and not self.blocked
        return self.turn_began + self.edition.turn_seconds if timed else None

    def seconds_left(self, now: float) -> int:
        return max(0, ceil((self.deadline or 0) - (self.paused_at or now)))

    @property
    def penalty_draws(self) -> int:
        return min(self.edition.penalty_draws, self.pool)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The taps that make sense now."""
        if not self.started:
            return ("start",)
        if self.blocked:
            return ()
        if self.paused_at is not None:
            return ("resume",)
        offered: dict[Action, object] = {
            "played": True,
            "drew": True,
            "drew-and-played": self.edition.drawn_tile_playable,
            "unfinished": self.edition.penalty_draws,
            "pause": self.edition.turn_seconds,
        }
        return tuple(action for action, applies in offered.items() if applies)


def run_clock(taps: Sequence[Tap], edition: Edition, seats: tuple[int, ...]) -> Clock:
    """`seats` are those who would play if it started now. Once started, it keeps its own."""
    if taps:
        seats = taps[0].seats
    edition = edition.for_players(len(seats))
    clock = Clock(edition, seats, pool=edition.tiles - DEALT * len(seats))
    for tap in taps:
        clock = _after(clock, tap)
    return clock


def undo_tap(taps: tuple[Tap, ...], now: float) -> tuple[Tap, ...]:
    """Takes back the last tap, and gives back the time that has passed since."""
    return tuple(tap._replace(at=tap.at + now - taps[-1].at) for tap in taps[:-1])


def _after(clock: Clock, tap: Tap) -> Clock:
    match tap.action:
        case "start":
            return replace(clock, started=True, turn_began=tap.at)
        case "pause":
            return replace(clock, paused_at=tap.at)
        case "resume":
            paused_for = tap.at - (tap.at if clock.paused_at is None else clock.paused_at)
            return replace(clock, paused_at=None, turn_began=clock.turn_began + paused_for)
    laid = tap.action in ("played", "drew-and-played")
    drawn = {"played": 0, "unfinished": clock.edition.penalty_draws}.get(tap.action, 1)
    return replace(
        clock,
        seats=(*clock.seats[1:], clock.seat),
        pool=max(0, clock.pool - drawn),
        opened=clock.opened | {clock.seat} if laid else clock.opened,
        idle=0 if laid else clock.idle + 1,
        # Whoever draws the last tile still gets a turn to lay it.
        idle_without_pool=0 if laid or clock.pool else clock.idle_without_pool + 1,
        turn_began=tap.at,
    )
