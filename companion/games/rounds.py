"""Saving, correcting and removing rounds, and Undo and Redo."""

import datetime
import time
from collections.abc import Collection, Iterator
from dataclasses import replace

from companion.games.changes import Change, DeclaredOpening, DeclaredSets, SavedRound
from companion.games.checks import MOST_OPENINGS, TOO_MANY_OPENINGS, no_such_seat, problems_of, setup_problems
from companion.games.game import OUTDATED, GameRecord
from companion.games.store import changes_game
from companion.rules.language import _
from companion.rules.names import same_names
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.rules.rounds import Round, RoundEntry, round_values, seated, wrong_rack_count
from companion.rules.scoring import next_starter
from companion.storage import values

SAME_ROUND_SECONDS = 180
ONE_EVENING_SECONDS = 12 * 3600

GAME_OVER = Problem("game-over", _("This game is over. Reopen it, or add one more round, to play on."))


@changes_game
def record_round(
    game: GameRecord,
    round_id: str,
    seen: int,
    entry: Round,
    day: datetime.date | None,
    today: datetime.date,
    again: bool,
) -> GameRecord:
    # A retry comes first: by now the game may have moved on, or ended with this very round.
    if earlier := game.history.rounds.get(round_id):
        if (earlier.revisions[0].entry or earlier.saved.entry) != entry:
            raise Conflict(Problem("id-taken", _("A different round was already saved from this same entry.")))
        return game
    if game.device and not again and any(saved_just_now(game, entry, time.time())):
        raise Conflict(Problem("same-round", _("Another phone has just saved this same round.")))
    if seen != game.rounds_recorded:
        raise Conflict(OUTDATED)
    if game.score.finished:
        raise Conflict(GAME_OVER)
    if entry.seats != len(game.names):
        raise Refused(wrong_rack_count(len(game.names)))
    played = next_round(game, round_id, entry, day or date_for(game, today))
    refuse(problems_of(game, played))
    return game.after(Change(rounds=(played,)))


@changes_game
def correct_round(
    game: GameRecord, round_id: str, entry: Round | None, views: Collection[str] = (), day: datetime.date | None = None
) -> GameRecord:
    """No entry removes the round."""
    played = game.round(round_id)
    new = corrected(game, played, entry)
    if day and day != game.day_of(played):
        new = replace(new, date=day)
    if new == played:
        return game
    game.require_unchanged(views)
    if played.removed:
        raise Conflict(Problem("round-removed", _("This round was removed on another phone.")))
    return _with_round(game, new)


@changes_game
def redate_round(game: GameRecord, round_id: str, day: datetime.date) -> GameRecord:
    played = game.round(round_id)
    if day == game.day_of(played):
        return game
    return game.after(Change(rounds=(replace(played, date=day),)))


@changes_game
def put_back(game: GameRecord, round_id: str) -> GameRecord:
    played = game.round(round_id)
    return _with_round(game, replace(played, removed=False)) if played.removed else game


@changes_game
def undo_revision(game: GameRecord, round_id: str, revision: int) -> GameRecord:
    """Takes back a round's latest revision, which is named by its number from 1."""
    played = game.round(round_id)
    states = [None, *(version.entry for version in game.history.rounds[round_id].revisions)]
    if not 1 <= revision < len(states):
        raise Refused(Problem("not-a-number", _("This round has no such revision."), field="revision"))
    if states[-1] == states[revision - 1]:
        return game
    if revision != len(states) - 1:
        raise Conflict(OUTDATED)
    return _with_round(game, corrected(game, played, states[revision - 1]))


def next_round(game: GameRecord, round_id: str, entry: RoundEntry, day: datetime.date | None) -> SavedRound:
    starter = next_starter(game.last_row, game.setup.starter, entry.present)
    return SavedRound(
        id=round_id,
        entry=entry,
        position=game.rounds_recorded,
        starter=starter,
        one_round_game=game.setup.length == 1,
        date=day,
    )


def corrected(game: GameRecord, played: SavedRound, entry: RoundEntry | None) -> SavedRound:
    if entry is None:
        return replace(played, removed=True)
    if seated(entry, len(game.names)) == seated(played.entry, len(game.names)):
        return replace(played, removed=False)
    return replace(played, entry=entry, starter=next_starter(None, played.starter, entry.present), removed=False)


def date_for(game: GameRecord, today: datetime.date) -> datetime.date | None:
    """Rounds entered on the evening that a game was set up have its date, past midnight or back-dated as it may be."""
    just_begun = time.time() - game.history.steps[0].change.at < ONE_EVENING_SECONDS
    if today == game.setup.date or (just_begun and game.last_day == game.setup.date):
        return None
    return today


def saved_just_now(game: GameRecord, entry: RoundEntry, entered_at: float) -> Iterator[SavedRound]:
    """Rounds with the same ending and rack values that another phone saved at about that time."""
    history, wanted = game.history, round_values(entry, game.rules)
    for step in reversed(history.steps):
        if step.number == 0 or step.change.at <= entered_at - SAME_ROUND_SECONDS:  # the first holds an import's rounds
            return
        if step.change.device == game.device:
            continue
        for known in (history.rounds[played.id] for played in step.change.rounds):
            saved_then = known.revisions[0].step == step.number and not known.saved.removed
            if saved_then and round_values(known.saved.entry, game.rules) == wanted:
                yield known.saved


def _with_round(game: GameRecord, played: SavedRound) -> GameRecord:
    if not played.removed and played.entry.seats < game.round(played.id).entry.seats <= len(game.names):
        raise Refused(wrong_rack_count(len(game.names)))
    refuse(problems_of(game, played))
    return game.after(Change(rounds=(played,)))


@changes_game
def undo(game: GameRecord, steps_seen: int | None = None) -> GameRecord:
    """`steps_seen` keeps a double tap, or an old page, from taking back something else than it named."""
    history = _as_seen(game, steps_seen).history
    if not history.undo_stack:
        raise Conflict(Problem("nothing-to-undo", _("There is nothing to undo.")))
    return _walked(game, replace(history.steps[history.undo_stack[-1]].before, step="undo"))


@changes_game
def redo(game: GameRecord, steps_seen: int | None = None) -> GameRecord:
    history = _as_seen(game, steps_seen).history
    if not history.redo_stack:
        raise Conflict(Problem("nothing-to-redo", _("There is nothing to redo.")))
    return _walked(game, replace(history.steps[history.redo_stack[-1]].change, step="redo"))


def _walked(game: GameRecord, change: Change) -> GameRecord:
    game = game.after(replace(change, at=time.time()))
    refuse(setup_problems(game.setup))
    refuse(same_names(game.names))  # two who sat here at different times may have been merged since
    return game


def _as_seen(game: GameRecord, steps_seen: int | None) -> GameRecord:
    if steps_seen not in (None, len(game.history.steps)):
        raise Conflict(OUTDATED)
    return game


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
