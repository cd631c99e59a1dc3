"""A game's changes, replayed: what stands now, its score, and what Undo and Redo would do."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from companion.games.changes import Change, DeclaredOpening, SavedRound, Setup
from companion.rules.rounds import RoundEntry
from companion.rules.scoring import Score, Tallies, score_game, tally_rounds

Thing = TypeVar("Thing", SavedRound, DeclaredOpening)


class Step(NamedTuple):
    number: int
    change: Change
    before: Change  # the change that takes it back
    original: int  # its own number or, for Undo and Redo, that of the step which they walk over


class Revision(NamedTuple):
    step: int
    entry: RoundEntry | None  # None while the round is removed


class RoundHistory(NamedTuple):
    place: int  # among all rounds ever recorded, from 0
    saved: SavedRound
    revisions: tuple[Revision, ...]

    @property
    def first_entry(self) -> RoundEntry:
        return next((version.entry for version in self.revisions if version.entry), self.saved.entry)

    @property
    def corrected(self) -> bool:
        return self.saved.entry != self.first_entry


@dataclass(frozen=True)
class History:
    setup: Setup
    steps: Sequence[Step] = ()
    rounds: Mapping[str, RoundHistory] = field(default_factory=dict)  # by id, removed ones too
    openings: Mapping[tuple[int, int, str], DeclaredOpening] = field(default_factory=dict)
    undo_stack: Sequence[int] = ()  # the steps that Undo walks back through, the next one last
    redo_stack: Sequence[int] = ()
    current_rounds: Sequence[SavedRound] = ()  # the rounds behind the score's rows
    score: Score = field(default_factory=lambda: Score((), (), ()))
    tallies: Tallies = field(default_factory=dict)

    def setup_after(self, steps: int) -> Setup:
        return next((step.before.setup for step in self.steps[max(steps, 1) :] if step.before.setup), self.setup)


def replay(changes: Sequence[Change]) -> History:
    assert changes[0].setup
    return continued(History(changes[0].setup), changes)


def continued(history: History, changes: Iterable[Change]) -> History:
    setup, steps, rounds, openings = history.setup, list(history.steps), dict(history.rounds), dict(history.openings)
    undo_stack, redo_stack = list(history.undo_stack), list(history.redo_stack)
    for number, change in enumerate(changes, len(steps)):
        change = _with_joiners_marked(change, setup)
        before = Change(
            at=change.at,
            setup=change.setup and setup,
            rounds=tuple(rounds[each.id].saved if each.id in rounds else _gone(each) for each in change.rounds),
            openings=tuple(openings.get(each.key) or _gone(each) for each in change.openings),
        )
        setup = change.setup or setup
        openings.update((each.key, each) for each in change.openings)
        for played in change.rounds:
            rounds[played.id] = _revised(rounds.get(played.id) or RoundHistory(len(rounds), played, ()), played, number)
        original = number
        if change.step == "undo" and undo_stack:
            redo_stack.append(original := undo_stack.pop())
        elif change.step == "redo" and redo_stack:
            undo_stack.append(original := redo_stack.pop())
        elif number and (change.setup or change.openings or change.rounds != before.rounds):
            undo_stack.append(number)
            redo_stack.clear()
        steps.append(Step(number, change, before, original))
    return _scored(History(setup, steps, rounds, openings, undo_stack, redo_stack), history)


def _with_joiners_marked(change: Change, before: Setup) -> Change:
    """Marks each seat that was added to the others. Done here, it reaches histories stored without the mark."""
    if change.setup is None:
        return change
    seats = list(change.setup.seats)
    for number, earlier in enumerate(before.seats[: len(seats)]):
        seats[number] = replace(seats[number], joined=earlier.joined)
    if tuple(seats[:-1]) == before.seats:
        seats[-1] = replace(seats[-1], joined=True)
    return replace(change, setup=replace(change.setup, seats=tuple(seats)))


def _gone(thing: Thing) -> Thing:
    return replace(thing, removed=True)


def _revised(known: RoundHistory, played: SavedRound, step: int) -> RoundHistory:
    entry, revisions = None if played.removed else played.entry, known.revisions
    if not revisions or revisions[-1].entry != entry:
        revisions = (*revisions, Revision(step, entry))
    return RoundHistory(known.place, played, revisions)


def _scored(history: History, earlier: History) -> History:
    """Rounds that were only added go on from the earlier score, so a long game costs no more than a short one."""
    setup, steps = history.setup, history.steps[len(earlier.steps) :]
    touched = [played for step in steps for played in step.change.rounds]
    only_added = all(played.id not in earlier.rounds and played.position >= len(earlier.rounds) for played in touched)
    if earlier.steps and setup is earlier.setup and only_added:
        rounds = [history.rounds[round_id] for round_id in dict.fromkeys(played.id for played in touched)]
        current_rounds, score, tallies = earlier.current_rounds, earlier.score, earlier.tallies
    else:
        rounds, current_rounds, score, tallies = list(history.rounds.values()), (), None, {}
    added = sorted((each.saved for each in rounds if not each.saved.removed), key=lambda played: played.position)
    score = score_game(setup.terms, added, score)
    tallies = tally_rounds(score.rows[len(current_rounds) :], setup.rules, setup.date, tallies)
    return replace(history, current_rounds=[*current_rounds, *added], score=score, tallies=tallies)
