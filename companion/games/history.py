"""Replays a game's changes, which gives its setup, its rounds, its score, and what Undo and Redo would do.

It also gives what the game adds to the standings: a *tally* for each seat and each day.
"""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from companion.games.changes import Change, DeclaredOpening, OpeningKey, SavedRound, Setup
from companion.rules.rounds import NOT_COUNTED, Round, RoundEntry, is_fined, is_redealt, tiles_on
from companion.rules.scoring import MOST_ROUNDS, Score, ScoredRound, score_game
from companion.rules.tiles import JOKER

WON = "W"
LOST = "-"


class Step(NamedTuple):
    """A change, and what was true when it was made."""

    number: int  # from 0, which began the game
    change: Change
    before: Change  # the change that takes it back
    original: int  # the step that it undoes or redoes, or else its own number
    round_numbers: tuple[int, ...]  # the number that each round of the change had then


class Revision(NamedTuple):
    """What a round was from one step on."""

    step: int
    entry: RoundEntry | None  # None if the round was removed


class RoundHistory(NamedTuple):
    """A round as it is now, and all that it has been."""

    place: int  # among all the rounds ever recorded, from 0. It never changes, so addresses use it.
    saved: SavedRound
    revisions: tuple[Revision, ...]

    @property
    def first_entry(self) -> RoundEntry:
        for revision in self.revisions:
            if revision.entry:
                return revision.entry
        return self.saved.entry


class Tally(NamedTuple):
    """One player's day in one game. A round is named by its `place` in the game's history."""

    paper_points: int = 0
    paper_wins: int = 0
    began_at: float = 0  # when the first round was saved, which puts the games of one day in order
    first_place: int = 0
    outcomes: str = ""  # WON or LOST for each round
    rounds: int = 0
    rounds_won: int = 0
    points: int = 0
    best: int = 0  # the most points in one round
    best_place: int = 0
    dearest: int = 0  # the most that one rack cost
    dearest_place: int = 0
    racks: int = 0  # times caught with a rack that was counted
    racks_worth: int = 0
    jokers: int = 0


Tallies = dict[tuple[date, int], Tally]  # by day and seat


@dataclass
class History:
    """All that follows from a game's changes. Requests share it, so only `continued` writes to it, and on a copy."""

    setup: Setup
    steps: list[Step] = field(default_factory=list)
    rounds: dict[str, RoundHistory] = field(default_factory=dict)  # by id, with the removed ones
    current_rounds: list[SavedRound] = field(default_factory=list)  # those not removed, one for each row of the score
    blocked_rounds: list[SavedRound] = field(default_factory=list)  # those of them that some rules deal again
    openings: dict[OpeningKey, DeclaredOpening] = field(default_factory=dict)  # with the removed ones
    undo_stack: list[int] = field(default_factory=list)  # step numbers. Undo takes back the last.
    redo_stack: list[int] = field(default_factory=list)
    score: Score = field(default_factory=lambda: Score((), (), ()))
    tallies: Tallies = field(default_factory=dict)

    def setup_after(self, steps: int) -> Setup:
        """Returns the setup that a page showed when the game had this many steps."""
        for step in self.steps[max(steps, 1) :]:
            if step.before.setup:
                return step.before.setup
        return self.setup

    def saved_at(self, round_id: str) -> float:
        """Returns when the round first reached the server."""
        return self.steps[self.rounds[round_id].revisions[0].step].change.at

    def number_of(self, saved: SavedRound) -> int:
        """Returns the round's number, or the one that it would have if it were put back."""
        number = self.count_before(saved, self.current_rounds) + 1
        if is_redealt("blocked", self.setup.rules, one_round_game=False):
            number -= self.count_before(saved, self.blocked_rounds)
        return number

    def count_before(self, saved: SavedRound, among: Sequence[SavedRound]) -> int:
        return bisect_left(among, self.order_of(saved), key=self.order_of)

    def order_of(self, saved: SavedRound) -> tuple[int, int]:
        return saved.position, self.rounds[saved.id].place


def replay(changes: Sequence[Change]) -> History:
    """Returns the history of a whole game."""
    assert changes[0].setup
    return continued(History(changes[0].setup), changes)


def continued(earlier: History, changes: Iterable[Change]) -> History:
    """Returns a new history, which has these changes after the earlier ones."""
    history = History(
        setup=earlier.setup,
        steps=list(earlier.steps),
        rounds=dict(earlier.rounds),
        current_rounds=list(earlier.current_rounds),
        blocked_rounds=list(earlier.blocked_rounds),
        openings=dict(earlier.openings),
        undo_stack=list(earlier.undo_stack),
        redo_stack=list(earlier.redo_stack),
    )
    for change in changes:
        _add_step(history, _completed(change, history))
    _add_score(history, earlier)
    return history


def _completed(change: Change, history: History) -> Change:
    """Fills in what games from before 0.3.0 did not store: who joined late, and the box of each opening."""
    if change.setup and history.rounds:
        earlier = history.setup.seats
        seats = list(change.setup.seats)
        for number, seat in enumerate(earlier[: len(seats)]):
            seats[number] = replace(seats[number], joined=seat.joined)
        if tuple(seats[:-1]) == earlier:
            seats[-1] = replace(seats[-1], joined=True)
        change = replace(change, setup=replace(change.setup, seats=tuple(seats)))
    if change.openings:
        setup = change.setup or history.setup
        tiles = setup.rules.for_players(len(setup.present)).tiles
        change = replace(change, openings=tuple(replace(each, tiles=each.tiles or tiles) for each in change.openings))
    return change


def _add_step(history: History, change: Change) -> None:
    number = len(history.steps)
    before = _inverse(history, change)

    history.setup = change.setup or history.setup
    for saved in change.rounds:
        _set_round(history, saved, number)
    for opening in change.openings:
        history.openings[opening.key] = opening

    original = number
    if change.step == "undo" and history.undo_stack:
        original = history.undo_stack.pop()
        history.redo_stack.append(original)
    elif change.step == "redo" and history.redo_stack:
        original = history.redo_stack.pop()
        history.undo_stack.append(original)
    elif number > 0 and (change.setup or change.openings or change.rounds != before.rounds):
        history.undo_stack.append(number)
        history.redo_stack.clear()

    round_numbers = tuple(map(history.number_of, change.rounds))
    history.steps.append(Step(number, change, before, original, round_numbers))


def _inverse(history: History, change: Change) -> Change:
    """Returns the change that would take this one back. It removes whatever is new."""
    rounds = []
    for saved in change.rounds:
        if saved.id in history.rounds:
            rounds.append(history.rounds[saved.id].saved)
        else:
            rounds.append(replace(saved, removed=True))
    openings = [history.openings.get(each.key) or replace(each, removed=True) for each in change.openings]
    setup = history.setup if change.setup else None
    return Change(at=change.at, setup=setup, rounds=tuple(rounds), openings=tuple(openings))


def _set_round(history: History, saved: SavedRound, step: int) -> None:
    known = history.rounds.get(saved.id)
    if known:
        for rounds in _lists_with(history, known.saved):
            del rounds[history.count_before(known.saved, rounds)]
    else:
        known = RoundHistory(len(history.rounds), saved, revisions=())

    entry = None if saved.removed else saved.entry
    revisions = known.revisions
    if not revisions or revisions[-1].entry != entry:
        revisions += (Revision(step, entry),)
    history.rounds[saved.id] = RoundHistory(known.place, saved, revisions)
    for rounds in _lists_with(history, saved):
        insort(rounds, saved, key=history.order_of)


def _lists_with(history: History, saved: SavedRound) -> list[list[SavedRound]]:
    if saved.removed:
        return []
    if isinstance(saved.entry, Round) and saved.entry.ending == "blocked" and not saved.one_round_game:
        return [history.current_rounds, history.blocked_rounds]
    return [history.current_rounds]


def _add_score(history: History, earlier: History) -> None:
    """If rounds were only added, the earlier score goes on, so that a long game costs little more than a short one."""
    setup = history.setup
    scored = len(earlier.current_rounds)
    if scored and setup is earlier.setup and history.current_rounds[:scored] == earlier.current_rounds:
        history.score = score_game(setup.terms, history.current_rounds[scored:], earlier.score)
        history.tallies = dict(earlier.tallies)
    else:
        scored = 0
        history.score = score_game(setup.terms, history.current_rounds)
        history.tallies = _tallies_from_paper(setup)
    for saved, row in zip(history.current_rounds[scored:], history.score.rows[scored:], strict=True):
        if row.counted:
            _tally_round(history.tallies, setup, row, history.rounds[saved.id].place, history.saved_at(saved.id))


def moved_openings(old: History, new: History) -> tuple[DeclaredOpening, ...]:
    """Returns what the last step of `new` must also change, so that each opening stays with its round.

    An opening names its round by number, because that round is usually still being played. So it needs a new number
    when earlier rounds come or go. It is removed with its round, and put back with it.
    """
    added = []
    arrivals = set()  # the numbers of the rounds that bring no openings of their own
    step = new.steps[-1]
    for before, saved, number in zip(step.before.rounds, step.change.rounds, step.round_numbers, strict=True):
        if before.removed and not saved.removed:
            removal = _removal_of(old, saved.id)
            if removal:
                added += [replace(each, round=number) for each in _openings_removed_with(saved.id, removal)]
            else:
                arrivals.add(number)

    new_numbers = _new_numbers(old, new, arrivals)
    removed = []
    for opening in old.openings.values():
        new_number = new_numbers.get(opening.round, opening.round)
        if not opening.removed and new_number != opening.round:
            removed.append(replace(opening, removed=True))
            if new_number:
                added.append(replace(opening, round=new_number))
    return tuple({opening.key: opening for opening in removed + added}.values())


def _new_numbers(old: History, new: History, arrivals: Collection[int]) -> dict[int, int]:
    """Returns what became of each round's number, and of the number of the round being played. 0 means removed."""
    numbers = {}
    for saved, row in zip(old.current_rounds, old.score.rows, strict=True):
        now = new.rounds[saved.id].saved
        number = new.number_of(now)
        is_gone = now.removed and number not in arrivals  # or else another count of it has taken its place
        numbers[row.number] = 0 if is_gone else number
    being_played = old.score.dealt + 1
    numbers.pop(being_played, None)  # a blocked deal may have had this number
    last = max(numbers.values(), default=0)
    upcoming = min(new.score.dealt + 1, MOST_ROUNDS)
    numbers[being_played] = min((number for number in arrivals if number > last), default=upcoming)
    return numbers


def _removal_of(history: History, round_id: str) -> Step | None:
    """Returns the step that removed the round and its openings, if one did.

    An Undo is no such step: it only leads back to how the round was before the step that it undid.
    """
    if round_id not in history.rounds:
        return None
    undone_from = len(history.steps)
    for revision in reversed(history.rounds[round_id].revisions):
        step = history.steps[revision.step]
        if step.number < undone_from:
            if step.change.step != "undo":
                return step
            undone_from = step.original
    return None


def _openings_removed_with(round_id: str, removal: Step) -> list[DeclaredOpening]:
    ids = [saved.id for saved in removal.change.rounds]
    number = removal.round_numbers[ids.index(round_id)]
    return [opening for opening in removal.before.openings if opening.round == number and not opening.removed]


def _tallies_from_paper(setup: Setup) -> Tallies:
    """Returns the tallies before the first round. A newcomer's first total is a handicap, and is left out."""
    tallies = {}
    for number, seat in enumerate(setup.seats):
        if not seat.joined:
            tallies[setup.date, number] = Tally(paper_points=seat.carried, paper_wins=seat.carried_wins)
    if all(tally == Tally() for tally in tallies.values()):
        return {}
    return tallies


def _tally_round(tallies: Tallies, setup: Setup, row: ScoredRound, place: int, saved_at: float) -> None:
    """Adds a round that counts to the tallies of those who played it."""
    entry = row.played.entry
    day = row.played.date or setup.date
    for seat in entry.present:
        won = seat in row.result.winners
        points = row.result.points[seat] or 0
        cost = row.result.costs[seat] or 0
        rack = entry.racks[seat] if isinstance(entry, Round) else NOT_COUNTED
        if is_fined(rack, setup.rules):  # a fine is not a rack
            rack = NOT_COUNTED
            cost = 0
        dearest = cost
        if not isinstance(entry, Round) and not won:  # only the points are known
            dearest = abs(points)

        tally = tallies.get((day, seat), Tally())
        tallies[day, seat] = Tally(
            paper_points=tally.paper_points,
            paper_wins=tally.paper_wins,
            began_at=tally.began_at if tally.rounds else saved_at,
            first_place=tally.first_place if tally.rounds else place,
            outcomes=tally.outcomes + (WON if won else LOST),
            rounds=tally.rounds + 1,
            rounds_won=tally.rounds_won + won,
            points=tally.points + points,
            best=max(points, tally.best),
            best_place=place if points > tally.best else tally.best_place,
            dearest=max(dearest, tally.dearest),
            dearest_place=place if dearest > tally.dearest else tally.dearest_place,
            racks=tally.racks + (cost > 0),
            racks_worth=tally.racks_worth + cost,
            jokers=tally.jokers + tiles_on(rack).count(JOKER),
        )
