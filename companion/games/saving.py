"""Saves rounds. The pad, the form without scripts and the API all do it through `save_rounds`.

A phone keeps what was entered in its outbox until the server has answered. So a round may arrive late, twice, or after
another phone has saved the same one. Whenever only the players can tell which rounds count, nothing is saved, and they
are asked the question that `merging` puts together.
"""

import datetime
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field

from companion.games.at_table import TABLE_MOVED_ON, MovedOn
from companion.games.changes import Change, RoundJson, SavedRound
from companion.games.checks import entered_problems
from companion.games.game import GAME_OVER, OUTDATED, SHORTEST_ROUND_SECONDS, GameRecord
from companion.games.merging import Decision, Question, Undecided, line_up
from companion.games.rounds import corrected
from companion.games.store import changes_game
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem, refuse
from companion.rules.rounds import round_values
from companion.rules.scoring import next_starter
from companion.rules.timer import timing_after
from companion.storage import values
from companion.web.phone import on_phone

ONE_EVENING_SECONDS = 12 * 3600
MOST_AT_ONCE = 200


class UnsentRound(RoundJson):
    """A new round, a correction or a removal, as it was entered on a phone."""

    key: values.RoundId  # new with every edit, so that a retry is known
    id: values.RoundId  # the round's, which is the key of its first entry
    since: values.Count  # how many steps of the history the phone had seen when the entry was begun
    at: values.Moment  # when it was entered
    date: values.TypedDay | None = None  # of a new round. Without it, the date follows from `at`.
    removed: values.Flag = False


class Outbox(values.Body):
    """All that one phone has to send for one game."""

    device: values.Mark
    now: values.Moment = Field(default_factory=time.time)  # on the clock that each `at` was read from
    waiting: Annotated[list[UnsentRound], Field(max_length=MOST_AT_ONCE)]

    def by_field(self) -> dict[str, UnsentRound]:
        """Returns the rounds for `save_rounds`, with their times on the server's clock."""
        now = time.time()
        rounds = {}
        for index, unsent in enumerate(self.waiting):
            age = max(0, self.now - unsent.at)
            rounds[f"waiting.{index}"] = unsent.model_copy(update={"at": max(0, now - age)})
        return rounds


class NextRound(NamedTuple):
    """A program cannot be asked a question, so it says beforehand that its round is the game's next."""

    seen: int  # how many rounds it knows of, removed ones too
    again: bool  # the round counts even if another phone has just saved an equal one
    from_paper: bool = False  # the rounds count even though the game was ended


class Late:
    """A club table's phone cannot be asked once its sitting is over. It may only hand in rounds that had to wait."""


@changes_game
def save_rounds(
    game: GameRecord, sent: Mapping[str, UnsentRound], answer: Decision | NextRound | Late | None = None
) -> GameRecord:
    """Saves all of the rounds or none. Sending them again changes nothing.

    `sent` has each round under its field in the request, such as "waiting.2", or "" if it is the whole request.
    `answer` is None at first, and a `Decision` once the players have been asked. A program gives a `NextRound`,
    and a phone whose sitting is over a `Late`.
    Raises Refused for a round that cannot be right, Undecided with a question, and Conflict if it is not the next.
    """
    if isinstance(answer, NextRound):
        _require_next(game, next(iter(sent.values())), answer)
    unsent = _checked(game, sent)
    if not unsent:
        return game

    if isinstance(answer, Late):
        answer = _obvious_decision(game, unsent)
    if isinstance(answer, Decision):
        question = _question(game, unsent)
        if not answer.is_complete_for(question):
            raise Undecided(question)
        changed = game.after(question.change_for(answer))
    else:
        changed = _one_by_one(game, unsent)
        if answer is None and _must_ask(game, unsent, changed):
            raise Undecided(_question(game, unsent))

    # Saving a round stops the timer, but a round that was entered before its start is not the one that it times.
    if game.taps and not changed.taps:
        counted = [each for each in _new_rounds(game, unsent) if not changed.round(each.id).removed]
        if all(each.at < game.taps[0].at for each in counted):
            return replace(changed, taps=timing_after(game.taps, len(changed.history.current_rounds)))
    return changed


def _require_next(game: GameRecord, unsent: UnsentRound, claim: NextRound) -> None:
    # A retry comes first: by now the game may have moved on, or ended with this very round.
    if unsent.id in game.history.rounds:
        if game.history.rounds[unsent.id].first_entry != unsent.entry:
            raise Conflict(Problem("id-taken", _("This round was already saved, with different scores.")))
        return
    if game.device and not claim.again:
        for _device, saved in _just_saved_by_others(game, unsent.at):
            if not saved.removed and _are_equal(game, saved, unsent):
                raise Conflict(Problem("same-round", _("Another phone has just saved this same round.")))
    if claim.seen != game.rounds_recorded:
        raise Conflict(OUTDATED)
    if game.score.over or (game.setup.ended and not claim.from_paper):
        raise Conflict(GAME_OVER)


def _checked(game: GameRecord, sent: Mapping[str, UnsentRound]) -> list[UnsentRound]:
    """Returns the latest entry of each round, unless it has arrived before. Raises Refused with all their problems."""
    latest = {each.id: each for each in sent.values()}
    unsent = []
    problems = []
    for field, each in sent.items():
        if each is latest[each.id] and not _has_arrived(game, each):
            unsent.append(each)
            for problem in entered_problems(game, _as_saved(game, each), each.since):
                problems.append(problem.within(field))
    refuse(problems)
    return unsent


def _has_arrived(game: GameRecord, unsent: UnsentRound) -> bool:
    history = game.history
    if unsent.key in history.rounds:
        return True
    if any(unsent.key in step.change.settles for step in history.steps[unsent.since :]):
        return True
    return unsent.id in history.rounds and _as_saved(game, unsent) == game.round(unsent.id)


def _as_saved(game: GameRecord, unsent: UnsentRound) -> SavedRound:
    """Returns the round as it would be if it were saved now."""
    if unsent.id in game.history.rounds:
        return corrected(game, game.round(unsent.id), None if unsent.removed else unsent.entry)
    return SavedRound(
        id=unsent.id,
        entry=unsent.entry,
        position=game.rounds_recorded,
        starter=next_starter(game.last_row, game.setup.starter, unsent.entry.present),
        one_round_game=game.setup.length == 1,
        date=unsent.date or _date_for(game, unsent.at),
        removed=unsent.removed,
    )


def _date_for(game: GameRecord, entered_at: float) -> datetime.date | None:
    """Returns the day of a round entered at that time, or None for the game's own date.

    The rounds of the evening on which a game was set up have its date, even past midnight or if it is back-dated.
    """
    day = on_phone(entered_at).date()
    first_evening = 0 <= entered_at - game.history.steps[0].change.at < ONE_EVENING_SECONDS
    if day == game.setup.date or (first_evening and game.last_day == game.setup.date):
        return None
    return day


def _one_by_one(game: GameRecord, unsent: Sequence[UnsentRound]) -> GameRecord:
    """Makes each round a change of its own, so that Undo takes back one round."""
    for each in unsent:
        settles = () if each.key == each.id else (each.key,)
        game = game.after(Change(rounds=(_as_saved(game, each),), settles=settles))
    return game


def _must_ask(game: GameRecord, unsent: Sequence[UnsentRound], if_saved: GameRecord) -> bool:
    if any(_is_disputed(game, each) for each in unsent):
        return True
    new = _new_rounds(game, unsent)
    if not new:
        return False
    return game.setup.ended or if_saved.score.rows[-1].after_end or bool(_possible_doubles(game, new))


def _obvious_decision(game: GameRecord, unsent: Sequence[UnsentRound]) -> Decision:
    """Returns the decision that each round counts once. Raises MovedOn unless nobody could decide otherwise.

    The rounds must be new, and entered before the game was ended. Where the organiser has typed some in meanwhile,
    one of the two lists must hold all of the other.
    """
    ended_at = max(step.change.at for step in game.history.steps if step.change.setup)
    were_waiting = _new_rounds(game, unsent) == unsent and all(each.at < ended_at for each in unsent)
    question = _question(game, unsent)
    lines = question.lines
    lists_agree = all(line.equal for line in lines if line.saved) or all(line.equal for line in lines if line.unsent)
    if not were_waiting or not lists_agree or question.lengthens_game(both=False):
        raise MovedOn(TABLE_MOVED_ON)
    return Decision(game.version, order=(), counted=[line.id for line in lines])


def _question(game: GameRecord, unsent: Sequence[UnsentRound]) -> Question:
    rounds = {each.key: _as_saved(game, each) for each in unsent}
    new = _new_rounds(game, unsent)
    first = min((saved.position for saved in _possible_doubles(game, new)), default=game.rounds_recorded)
    theirs = [saved for saved in game.history.current_rounds if saved.position >= first]
    mine = [rounds[each.key] for each in new]
    return Question(
        game=game,
        unsent=rounds,
        lines=line_up(game, theirs, mine, entered_at={each.id: each.at for each in new}),
        disputed=[each.key for each in unsent if _is_disputed(game, each)],
    )


def _new_rounds(game: GameRecord, unsent: Sequence[UnsentRound]) -> list[UnsentRound]:
    return [each for each in unsent if each.id not in game.history.rounds and not each.removed]


def _is_disputed(game: GameRecord, unsent: UnsentRound) -> bool:
    """Returns whether another phone has changed the round since this correction was begun."""
    history = game.history
    if unsent.id not in history.rounds:
        return False
    steps = [history.steps[revision.step] for revision in history.rounds[unsent.id].revisions]
    return any(step.number >= unsent.since and step.change.device != game.device for step in steps)


def _possible_doubles(game: GameRecord, new: Sequence[UnsentRound]) -> list[SavedRound]:
    """Returns the rounds from other phones that may be among these new ones."""
    if not new:
        return []
    history = game.history
    entered_at = min(each.at for each in new)
    found = []
    for step in history.steps[min(each.since for each in new) :]:
        for before, saved in zip(step.before.rounds, step.change.rounds, strict=True):
            if step.change.device != game.device and before.removed and not saved.removed:
                found.append(game.round(saved.id))
    for device, saved in _just_saved_by_others(game, entered_at):
        # A program that names no device is no second scorer at the table, so only an equal round is in doubt.
        if device or any(_are_equal(game, saved, each) for each in new):
            found.append(saved)

    # The players may have preferred a round that was removed only afterwards, so it still calls for the question.
    doubles = []
    for saved in found:
        last_change = history.steps[history.rounds[saved.id].revisions[-1].step].change
        if not saved.removed or last_change.at > entered_at:
            doubles.append(saved)
    return doubles


def _just_saved_by_others(game: GameRecord, moment: float) -> Iterator[tuple[str, SavedRound]]:
    """Yields each round that another device saved less than a round's time before that moment, with the device."""
    for step in reversed(game.history.steps):
        change = step.change
        if step.number == 0 or change.at <= moment - SHORTEST_ROUND_SECONDS:  # step 0 holds an import's rounds
            return
        for saved in change.rounds:
            known = game.history.rounds[saved.id]
            if change.device != game.device and known.revisions[0].step == step.number and not saved.removed:
                yield change.device, known.saved


def _are_equal(game: GameRecord, saved: SavedRound, unsent: UnsentRound) -> bool:
    return round_values(saved.entry, game.rules) == round_values(unsent.entry, game.rules)
