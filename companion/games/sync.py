"""Takes the rounds that waited on a phone, and lines them up with what other phones saved meanwhile."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from operator import eq
from typing import NamedTuple

from companion.games.changes import Change, SavedRound
from companion.games.checks import problems_of
from companion.games.game import GameRecord, scores_version
from companion.games.rounds import corrected, date_for, next_round, saved_just_now
from companion.games.settings import lengthened_for, with_starters
from companion.games.store import changes_game
from companion.rules.editions import Edition
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem, refuse
from companion.rules.rounds import AWAY, Round, RoundEntry, round_values
from companion.rules.timer import timing_after

Values = tuple[object, ...]


@dataclass(frozen=True)
class UnsentRound:
    """A round as a phone wants it to be."""

    key: str  # new with every edit
    id: str  # the round's, which is the key of its first entry
    entry: Round
    removed: bool
    since: int  # the changes that the phone had seen when it began this entry
    at: float
    day: datetime.date


class MergeLine(NamedTuple):
    """A line of the merged list: a round that is saved, one that waits, or the two as one."""

    saved: SavedRound | None
    waiting: UnsentRound | None
    equal: bool = False

    @property
    def id(self) -> str:
        if self.saved:
            return self.saved.id
        return self.waiting.key if self.waiting else ""

    @property
    def rivals(self) -> list[str]:
        """What names each of two different counts. Nothing but the table can say which is right."""
        return [self.saved.id, self.waiting.key] if self.saved and self.waiting and not self.equal else []


class Decision(NamedTuple):
    version: str  # of the game, as the person saw it
    order: Sequence[str]  # the offers' ids
    counted: Collection[str]  # the ids of saved rounds, and the keys of waiting ones

    def is_about(self, game: GameRecord) -> bool:
        return scores_version(self.version) == scores_version(game.version)

    def settles(self, offers: Sequence[MergeLine]) -> bool:
        return all(any(each in self.counted for each in offer.rivals) for offer in offers if offer.rivals)

    def in_order(self, offers: Sequence[MergeLine]) -> list[MergeLine]:
        return sorted(offers, key=lambda offer: [*self.order, offer.id].index(offer.id))


class Undecided(Conflict):
    """Only the people at the table know which of these rounds were played. Nothing was saved."""

    def __init__(
        self, game: GameRecord, offers: list[MergeLine], disputes: list[UnsentRound], past_the_end: bool
    ) -> None:
        super().__init__(Problem("undecided", _("Choose which rounds count. Until then, they are not saved.")))
        self.game, self.offers, self.disputes, self.past_the_end = game, offers, disputes, past_the_end


@changes_game
def take_waiting(game: GameRecord, sent: Sequence[UnsentRound], decision: Decision | None = None) -> GameRecord:
    """Saves all of them, or none. Sending them again changes nothing."""
    waiting = [each for each in {each.id: each for each in sent}.values() if not _is_settled(game, each)]
    if not waiting:
        return game
    refuse(
        problem.within(f"waiting.{sent.index(each)}")
        for each in waiting
        for problem in problems_of(game, _as_played(game, each))
    )
    mine = [each for each in waiting if each.id not in game.history.rounds and not each.removed]
    disputes = [each for each in waiting if each.id in game.history.rounds and _is_disputed(game, each)]
    theirs = _saved_meanwhile(game, mine)
    if not theirs and not disputes:
        plain = _one_by_one(game, waiting)
        if not (mine and _runs_past_the_end(plain)):
            return _with_clock(game, plain, mine)
    offers = [
        MergeLine(None if saved is None else theirs[saved], None if at is None else mine[at], equal)
        for saved, at, equal in line_up([each.entry for each in theirs], [each.entry for each in mine], game.rules)
    ]
    if decision is None or not decision.is_about(game) or not decision.settles(offers):
        past_the_end = bool(mine) and _runs_past_the_end(_one_by_one(game, mine))
        raise Undecided(game, offers, disputes, past_the_end)
    counted = [each for each in mine if each.key in decision.counted]
    return _with_clock(game, game.after(_decided(game, waiting, offers, disputes, decision)), counted)


def _is_settled(game: GameRecord, waiting: UnsentRound) -> bool:
    history = game.history
    later = history.steps[waiting.since :]
    if waiting.key in history.rounds or any(waiting.key in step.change.settles for step in later):
        return True
    return waiting.id in history.rounds and _as_played(game, waiting) == game.round(waiting.id)


def _runs_past_the_end(game: GameRecord) -> bool:
    return game.setup.ended or game.score.rows[-1].after_end


def _is_disputed(game: GameRecord, waiting: UnsentRound) -> bool:
    later = (each.step for each in game.history.rounds[waiting.id].revisions if each.step >= waiting.since)
    return any(game.history.steps[step].change.device != game.device for step in later)


def _as_played(game: GameRecord, waiting: UnsentRound) -> SavedRound:
    if waiting.id in game.history.rounds:
        return corrected(game, game.round(waiting.id), None if waiting.removed else waiting.entry)
    return replace(next_round(game, waiting.id, waiting.entry, date_for(game, waiting.day)), removed=waiting.removed)


def _saved_meanwhile(game: GameRecord, mine: Sequence[UnsentRound]) -> list[SavedRound]:
    """The end of the game, from the first round that the phone may have entered too."""
    if not mine:
        return []
    history = game.history
    unseen = [
        history.rounds[played.id].saved
        for step in history.steps[min(each.since for each in mine) :]
        if step.change.device != game.device
        for played, before in zip(step.change.rounds, step.before.rounds, strict=True)
        if before.removed
    ]
    unseen += [played for each in mine for played in saved_just_now(game, each.entry, each.at)]
    positions = [played.position for played in unseen if not played.removed]
    return [played for played in history.current_rounds if played.position >= min(positions)] if positions else []


def _one_by_one(game: GameRecord, waiting: Sequence[UnsentRound]) -> GameRecord:
    """Each is a change of its own, so that Undo takes back one round."""
    for each in waiting:
        game = game.after(Change(rounds=(_as_played(game, each),), settles=_edits([each])))
    return game


def _decided(
    game: GameRecord,
    waiting: Sequence[UnsentRound],
    offers: list[MergeLine],
    disputes: list[UnsentRound],
    decision: Decision,
) -> Change:
    """One change. Whatever was turned down is in it as a removed round."""
    rounds, spare = {each.id: _as_played(game, each) for each in waiting}, []
    for each in disputes:
        if each.key not in decision.counted:
            turned_down = rounds.pop(each.id)
            if not each.removed:
                spare.append(replace(turned_down, id=each.key, removed=True))

    listed = []
    for offer in decision.in_order(offers):
        if offer.saved:
            played = rounds.get(offer.saved.id, offer.saved)
            listed.append(replace(played, removed=played.removed or played.id not in decision.counted))
        if offer.waiting:
            listed.append(replace(rounds[offer.waiting.id], removed=offer.waiting.key not in decision.counted))
    held = sorted(offer.saved.position for offer in offers if offer.saved)
    positions = [*held, *range(game.rounds_recorded, game.rounds_recorded + len(listed) - len(held))]
    listed = [replace(played, position=position) for played, position in zip(listed, positions, strict=True)]
    earlier = [row for played, row in game.rounds if positions and played.position < positions[0]]
    started = with_starters([each for each in listed if not each.removed], game.setup, earlier[-1] if earlier else None)
    rounds |= {played.id: played for played in (*listed, *started)}

    known = game.history.rounds
    changed = [played for played in rounds.values() if played.id not in known or played != known[played.id].saved]
    change = Change(rounds=(*changed, *spare), settles=_edits(waiting))
    if not any(played.id not in known and not played.removed for played in changed):
        return change
    setup = lengthened_for(game.setup, game.after(change).history.current_rounds)  # what the table confirmed must count
    return change if setup is game.setup else replace(change, setup=setup)


def _edits(waiting: Sequence[UnsentRound]) -> tuple[str, ...]:
    return tuple(each.key for each in waiting if each.key != each.id)


def _with_clock(before: GameRecord, game: GameRecord, new: Sequence[UnsentRound]) -> GameRecord:
    """Rounds that were entered before the timer was started are not the round that it times."""
    if before.taps and not game.taps and all(each.at < before.taps[0].at for each in new):
        return replace(game, taps=timing_after(before.taps, len(game.history.current_rounds)))
    return game


class Pairing(NamedTuple):
    """A place in one list, or in each. Two that are not equal may be two counts of one round."""

    theirs: int | None
    mine: int | None
    equal: bool


def line_up(theirs: Sequence[RoundEntry], mine: Sequence[RoundEntry], edition: Edition) -> list[Pairing]:
    """Every round of both lists once, in an order that agrees with both where one does."""
    others, own = ([round_values(entry, edition) for entry in entries] for entries in (theirs, mine))
    pairs = _pairs(own, others)
    partners = {other: at for at, other in pairs.items()}
    lines = [
        Pairing(other, partners[other], own[partners[other]] == values)
        if other in partners
        else Pairing(other, None, False)
        for other, values in enumerate(others)
    ]
    place = len(lines)
    for at in reversed(range(len(own))):
        if at in pairs:
            place = [line.mine for line in lines].index(at)
        else:
            lines.insert(place, Pairing(None, at, False))
    return lines


def _pairs(own: list[Values], others: list[Values]) -> dict[int, int]:
    """Equal rounds in the same order first, then equal ones in any, then those that are alike."""
    blocks = SequenceMatcher(None, own, others, autojunk=False).get_matching_blocks()
    pairs = {at + step: other + step for at, other, size in blocks for step in range(size)}
    for match in (eq, _alike):
        for at, values in enumerate(own):
            free = (other for other, each in enumerate(others) if match(values, each) and other not in pairs.values())
            if at not in pairs and (other := next(free, None)) is not None:
                pairs[at] = other
    return pairs


def _alike(one: Values, other: Values) -> bool:
    """The same ending and winner, and at least half of the racks the same."""
    racks = [
        (first, second) for first, second in zip(one[1:], other[1:], strict=True) if (first, second) != (AWAY, AWAY)
    ]
    same_winner = all((first == 0) == (second == 0) for first, second in racks)
    return one[0] == other[0] and same_winner and 2 * sum(first == second for first, second in racks) >= len(racks)
