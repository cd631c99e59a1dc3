"""The timer for one round's turns. Its state is the round's taps, replayed. Times are in seconds."""

from collections.abc import Collection, Sequence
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
    seats: tuple[int, ...] = ()  # on "start", all who are dealt in, from the starter on; later, whose turn it was
    rounds_before: int = 0  # on "start", how many rounds come before the one that is timed


@dataclass(frozen=True)
class Timer:
    """The state after some taps: whose turn it is, since when, and how many tiles the pool holds."""

    edition: Edition
    seats: tuple[int, ...]  # in playing order, from whoever is to play
    pool: int
    started: bool = False
    opened: frozenset[int] = frozenset()
    idle: int = 0  # turns in a row in which no tile was played
    idle_without_pool: int = 0  # those of them that began with the pool empty
    turn_began: float = 0  # each pause moves it on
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
        if self.started and self.edition.turn_seconds and not self.blocked:
            return self.turn_began + self.edition.turn_seconds
        return None

    def seconds_left(self, now: float) -> int:
        return max(0, ceil((self.deadline or 0) - (self.paused_at or now)))

    @property
    def penalty_draws(self) -> int:
        return min(self.edition.penalty_draws, self.pool)

    @property
    def actions(self) -> list[Action]:
        """The taps that make sense now."""
        if not self.started:
            return ["start"]
        if self.blocked:
            return []
        if self.paused_at is not None:
            return ["resume"]
        actions: list[Action] = ["played", "drew"]
        if self.edition.drawn_tile_playable:
            actions.append("drew-and-played")
        if self.penalty_draws:
            actions.append("unfinished")
        if self.edition.turn_seconds:
            actions.append("pause")
        return actions


def run_timer(
    taps: Sequence[Tap],
    edition: Edition,
    seats: Sequence[int],
    left: Collection[int] = (),
    opened: Collection[int] = (),
) -> Timer:
    """Returns the timer after these taps. Until it is started, it is for `seats`.

    Those who have `left` get no more turns. Those in `opened` have opened, whatever the taps say.
    """
    if taps:
        seats = taps[0].seats
    edition = edition.for_players(len(seats))
    pool = edition.tiles - DEALT * len(seats)
    timer = Timer(edition, tuple(seats), pool, opened=frozenset(opened))
    for tap in taps:
        timer = _after(timer, tap)
    staying = tuple(seat for seat in timer.seats if seat not in left)
    return replace(timer, seats=staying or timer.seats)


def undo_tap(taps: tuple[Tap, ...], now: float) -> tuple[Tap, ...]:
    """Takes back the last tap, and gives back the time that has passed since."""
    return tuple(tap._replace(at=tap.at + now - taps[-1].at) for tap in taps[:-1])


def follow_rounds(taps: tuple[Tap, ...], old: Sequence[str], new: Sequence[str]) -> tuple[Tap, ...]:
    """Returns the taps that remain when a game's rounds, given by id, change from `old` to `new`.

    Saving the timed round ends the timer. Undoing the round before it, and entering that again, does not.
    """
    start = taps[0]
    added = len(new) - len(old)
    if new[-1:] == old[-1:]:  # an earlier round was removed or put back
        return timing_after(taps, max(0, start.rounds_before + added))
    if added > 0 and len(new) > start.rounds_before:
        return ()
    return taps


def timing_after(taps: tuple[Tap, ...], rounds: int) -> tuple[Tap, ...]:
    """Returns the same taps, as those of the round that follows this many."""
    return (taps[0]._replace(rounds_before=rounds), *taps[1:])


def _after(timer: Timer, tap: Tap) -> Timer:
    match tap.action:
        case "start":
            return replace(timer, started=True, turn_began=tap.at)
        case "pause":
            return replace(timer, paused_at=tap.at)
        case "resume":
            paused_for = tap.at - (timer.paused_at or tap.at)
            return replace(timer, paused_at=None, turn_began=timer.turn_began + paused_for)
    return _after_turn(timer, tap)


def _after_turn(timer: Timer, tap: Tap) -> Timer:
    # The tap says whose turn it was, since the players before them may have left. Without that, it was the next one's.
    place = next((place for place, seat in enumerate(timer.seats) if seat in tap.seats), 0)
    drawn = {"played": 0, "unfinished": timer.edition.penalty_draws}.get(tap.action, 1)
    moved_on = replace(
        timer,
        seats=timer.seats[place + 1 :] + timer.seats[: place + 1],
        pool=max(0, timer.pool - drawn),
        turn_began=tap.at,
    )
    if tap.action in ("played", "drew-and-played"):
        return replace(moved_on, opened=timer.opened | {timer.seats[place]}, idle=0, idle_without_pool=0)
    # Whoever draws the last tile still gets a turn to play it.
    idle_without_pool = 0 if timer.pool else timer.idle_without_pool + 1
    return replace(moved_on, idle=timer.idle + 1, idle_without_pool=idle_without_pool)
