"""Changes to what was played: correcting and removing a round, Undo and Redo, and the record of openings."""

import datetime
import time
from collections.abc import Collection
from dataclasses import replace

from companion.games.changes import Change, DeclaredOpening, DeclaredSets, SavedRound
from companion.games.checks import MOST_OPENINGS, TOO_MANY_OPENINGS, entered_problems, no_such_seat, setup_problems
from companion.games.game import OUTDATED, GameRecord
from companion.games.store import changes_game
from companion.rules.language import _, for_programs
from companion.rules.names import same_names
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.rules.rounds import RoundEntry, seated
from companion.rules.scoring import next_starter
from companion.storage import values


@changes_game
def correct_round(
    game: GameRecord,
    round_id: str,
    entry: RoundEntry | None,
    *,
    versions: Collection[str] = (),
    day: datetime.date | None = None,
) -> GameRecord:
    """Gives a round other racks or, without an entry, removes it. `versions` are those that the caller has seen."""
    old = game.round(round_id)
    new = corrected(game, old, entry)
    if day and day != game.day_of(old):
        new = replace(new, date=day)
    if new == old:
        return game
    game.require_unchanged(versions)
    if old.removed:
        raise Conflict(Problem("round-removed", _("This round was removed on another phone.")))
    return _with_round(game, new)


@changes_game
def redate_round(game: GameRecord, round_id: str, day: datetime.date) -> GameRecord:
    saved = game.round(round_id)
    if day == game.day_of(saved):
        return game
    return game.after(Change(rounds=(replace(saved, date=day),)))


@changes_game
def put_back(game: GameRecord, round_id: str) -> GameRecord:
    """Makes a removed round count again."""
    saved = game.round(round_id)
    if not saved.removed:
        return game
    return _with_round(game, replace(saved, removed=False))


@changes_game
def undo_revision(game: GameRecord, round_id: str, revision: int) -> GameRecord:
    """Takes back a round's revision, counted from 1. Raises Conflict if it is not the latest."""
    saved = game.round(round_id)
    revisions = game.history.rounds[round_id].revisions
    if not 1 <= revision <= len(revisions):
        raise Refused(Problem("not-a-number", for_programs("This round has no such revision."), field="revision"))
    earlier = revisions[revision - 2].entry if revision > 1 else None
    if revisions[-1].entry == earlier:
        return game
    if revision != len(revisions):
        raise Conflict(OUTDATED)
    return _with_round(game, corrected(game, saved, earlier))


def corrected(game: GameRecord, saved: SavedRound, entry: RoundEntry | None) -> SavedRound:
    """Returns the round with this entry, or removed if there is none."""
    if entry is None:
        return replace(saved, removed=True)
    seats = len(game.names)
    if seated(entry, seats) == seated(saved.entry, seats):
        return replace(saved, removed=False)
    starter = next_starter(None, saved.starter, entry.present)
    return replace(saved, entry=entry, starter=starter, removed=False)


def _with_round(game: GameRecord, saved: SavedRound) -> GameRecord:
    refuse(entered_problems(game, saved, since=len(game.history.steps)))
    return game.after(Change(rounds=(saved,)))


@changes_game
def undo(game: GameRecord, steps_seen: int | None = None) -> GameRecord:
    """Takes back the latest change. `steps_seen` keeps an old page from taking back another one than it named."""
    history = game.history
    _require_steps(game, steps_seen)
    if not history.undo_stack:
        raise Conflict(Problem("nothing-to-undo", _("There is nothing to undo.")))
    step = history.steps[history.undo_stack[-1]]
    return _after_checked(game, replace(step.before, step="undo", at=time.time()))


@changes_game
def redo(game: GameRecord, steps_seen: int | None = None) -> GameRecord:
    """Makes the change again that was last undone."""
    history = game.history
    _require_steps(game, steps_seen)
    if not history.redo_stack:
        raise Conflict(Problem("nothing-to-redo", _("There is nothing to redo.")))
    step = history.steps[history.redo_stack[-1]]
    return _after_checked(game, replace(step.change, step="redo", at=time.time()))


def _require_steps(game: GameRecord, steps_seen: int | None) -> None:
    if steps_seen not in (None, len(game.history.steps)):
        raise Conflict(OUTDATED)


def _after_checked(game: GameRecord, change: Change) -> GameRecord:
    game = game.after(change)
    refuse(setup_problems(game.setup))
    refuse(same_names(game.names))  # two who sat here at different times may have been merged since
    return game


class OpeningJson(values.Body):
    round: values.RoundCount
    seat: values.SeatNumber
    sets: DeclaredSets


@changes_game
def record_opening(game: GameRecord, opening: OpeningJson) -> GameRecord:
    """Keeps the sets as declared, legal or not. Raises Conflict if the player has already opened in that round."""
    rules = game.rules
    if not rules.has_opening:
        raise Refused(Problem("no-opening", _("{edition} has no opening.", edition=rules.name)))
    if opening.round > game.rounds_begun:
        raise Refused(Problem("no-such-round", _("This round is not part of this game."), field="round"))
    if opening.seat >= len(game.names):
        raise Refused(no_such_seat("seat"))

    earlier = [each for each in game.openings if each.round == opening.round and each.seat == opening.seat]
    if any(each.sets == opening.sets for each in earlier):
        return game
    dealt_again = any(row.result.redealt and row.number == opening.round for row in game.score.rows)
    if not dealt_again and any(each.verdict(rules).legal for each in earlier):
        why = _("{name} has already opened in round {number}.", name=game.names[opening.seat], number=opening.round)
        raise Conflict(Problem("already-opened", why, field="seat"))
    if len(game.openings) >= MOST_OPENINGS:
        raise Refused(TOO_MANY_OPENINGS)
    declared = DeclaredOpening(**opening.model_dump(), needed=rules.opening_points, wrap=rules.wrap, tiles=rules.tiles)
    return game.after(Change(openings=(declared,)))


@changes_game
def remove_opening(game: GameRecord, opening: OpeningJson) -> GameRecord:
    declared = game.history.openings.get((opening.round, opening.seat, opening.sets))
    if declared is None or declared.removed:
        return game
    return game.after(Change(openings=(replace(declared, removed=True),)))
