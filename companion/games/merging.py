"""The question "Which rounds count?": one phone's unsent rounds, lined up with those that other phones saved."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from companion.games.changes import Change, SavedRound
from companion.games.game import SHORTEST_ROUND_SECONDS, GameRecord, scores_version
from companion.games.history import continued
from companion.games.settings import lengthened_for, with_starters
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem
from companion.rules.rounds import AWAY, round_values
from companion.rules.scoring import score_game

RoundValues = tuple[object, ...]  # the ending, then what each rack is worth


class MergeLine(NamedTuple):
    """One round of the question: a saved round, an unsent one, or both where they seem to be the same round."""

    saved: SavedRound | None
    unsent: SavedRound | None
    equal: bool = False

    @property
    def rounds(self) -> list[SavedRound]:
        return [each for each in (self.saved, self.unsent) if each]

    @property
    def id(self) -> str:
        return self.rounds[0].id

    @property
    def rivals(self) -> list[str]:
        """The ids of two different counts of the round. The players must choose one of them, or both."""
        if self.saved and self.unsent and not self.equal:
            return [self.saved.id, self.unsent.id]
        return []


class Decision(NamedTuple):
    """The players' answer to the question."""

    version: str  # of the game when they were asked
    order: Sequence[str]  # the ids of the lines
    counted: Collection[str]  # the ids of the rounds that count, and the keys of the disputed corrections that do
    final: bool = True  # False while they are only changing the order

    def is_about(self, game: GameRecord) -> bool:
        return scores_version(self.version) == scores_version(game.version)

    def is_complete_for(self, question: "Question") -> bool:
        """Returns whether this answers the whole question, as the game is now."""
        for line in question.lines:
            if line.rivals and set(line.rivals).isdisjoint(self.counted):
                return False
        return self.final and self.is_about(question.game)

    def in_order(self, lines: Sequence[MergeLine]) -> list[MergeLine]:
        """Returns the lines in the chosen order. Any that it leaves out come last."""
        places = {line_id: place for place, line_id in enumerate(self.order)}
        return sorted(lines, key=lambda line: places.get(line.id, len(self.order)))


@dataclass(frozen=True)
class Question:
    """What only the players can decide about one phone's outbox."""

    game: GameRecord
    unsent: Mapping[str, SavedRound]  # each entry of the outbox as it would be saved, by its key
    lines: Sequence[MergeLine]  # the end of the game, from the first round that is in doubt
    disputed: Sequence[str]  # the keys of corrections to rounds that another phone has changed too

    def numbered(self, decision: Decision) -> Iterator[tuple[int, MergeLine]]:
        """Yields the lines in the chosen order, with the numbers that their rounds get if each line counts once."""
        game = self.game
        saved = [line.saved for line in self.lines if line.saved]
        number = game.number_of(saved[0]) if saved else game.score.dealt + 1
        for line in decision.in_order(self.lines):
            yield number, line
            number += score_game(game.setup.terms, line.rounds[:1]).dealt  # none for a round that is dealt again

    def lengthens_game(self, both: bool) -> bool:
        """Returns whether the game would be made longer if each line counted once or, with `both`, each round."""
        counted = {line.id for line in self.lines}
        if both:
            counted |= {line.unsent.id for line in self.lines if line.unsent}
        return self.change_for(Decision(self.game.version, (), counted)).setup is not None

    def change_for(self, decision: Decision) -> Change:
        """Returns the one change that carries out the decision. What was turned down is in it as a removed round."""
        history = self.game.history
        rounds = {}
        for key, unsent in self.unsent.items():
            if key not in self.disputed or key in decision.counted:
                rounds[unsent.id] = unsent
            elif not unsent.removed:
                rounds[key] = replace(unsent, id=key, removed=True)
        for listed in self._listed(decision, rounds):
            rounds[listed.id] = listed

        changed = []
        adds_rounds = False
        for each in rounds.values():
            known = history.rounds.get(each.id)
            if known is None or each != known.saved:
                changed.append(each)
            if known is None and not each.removed:
                adds_rounds = True
        settles = [key for key, unsent in self.unsent.items() if key != unsent.id]
        change = Change(rounds=tuple(changed), settles=tuple(settles))
        if not adds_rounds:
            return change
        setup = lengthened_for(history.setup, continued(history, [change]).current_rounds)
        return change if setup is history.setup else replace(change, setup=setup)

    def _listed(self, decision: Decision, edited: Mapping[str, SavedRound]) -> list[SavedRound]:
        """Returns the rounds on the lines, with the positions and the starters that the decision gives them."""
        game = self.game
        chosen = []
        for line in decision.in_order(self.lines):
            chosen += [edited.get(each.id, each) for each in line.rounds]
        if not chosen:
            return []
        positions = [line.saved.position for line in self.lines if line.saved]
        positions += range(game.rounds_recorded, game.rounds_recorded + len(chosen) - len(positions))

        counted = []
        turned_down = []
        for each, position in zip(chosen, positions, strict=True):
            if each.id in decision.counted and not each.removed:
                counted.append(replace(each, position=position))
            else:
                turned_down.append(replace(each, position=position, removed=True))
        earlier = [row for saved, row in game.rounds if saved.position < positions[0]]
        previous = earlier[-1] if earlier else None
        return [*with_starters(counted, game.setup, previous), *turned_down]


class Undecided(Conflict):
    """Nothing was saved, because the players must answer the question first."""

    def __init__(self, question: Question) -> None:
        super().__init__(Problem("undecided", _("Choose which rounds count. Until then, they are not saved.")))
        self.question = question


def line_up(
    game: GameRecord, theirs: Sequence[SavedRound], mine: Sequence[SavedRound], entered_at: Mapping[str, float]
) -> list[MergeLine]:
    """Returns lines that hold every round of both lists once, in an order that agrees with both where one does."""
    values = {each.id: round_values(each.entry, game.rules) for each in (*theirs, *mine)}
    partners: dict[str, SavedRound] = {}  # the unsent round that goes with a saved one, by the saved one's id

    # First the equal rounds that come in the same order, so that rounds which repeat are not paired crosswise.
    own_values = [values[each.id] for each in mine]
    their_values = [values[each.id] for each in theirs]
    for block in SequenceMatcher(None, own_values, their_values, autojunk=False).get_matching_blocks():
        for offset in range(block.size):
            partners[theirs[block.b + offset].id] = mine[block.a + offset]

    # Then those that may be two counts of one round, the closest first.
    candidates = []
    for unsent, saved in product(mine, theirs):
        together = abs(entered_at[unsent.id] - game.history.saved_at(saved.id)) < SHORTEST_ROUND_SECONDS
        distance = _distance(values[unsent.id], values[saved.id], together)
        if distance is not None:
            candidates.append((distance, unsent, saved))
    paired = {unsent.id for unsent in partners.values()}
    for _distance_apart, unsent, saved in sorted(candidates, key=lambda candidate: candidate[0]):
        if saved.id not in partners and unsent.id not in paired:
            partners[saved.id] = unsent
            paired.add(unsent.id)

    lines = []
    for saved in theirs:
        partner = partners.get(saved.id)
        equal = partner is not None and values[partner.id] == values[saved.id]
        lines.append(MergeLine(saved, partner, equal))

    # An unsent round without a partner goes just before the one that followed it on its phone.
    place = len(lines)
    for unsent in reversed(mine):
        if unsent.id in paired:
            place = [line.unsent for line in lines].index(unsent)
        else:
            lines.insert(place, MergeLine(None, unsent))
    return lines


def _distance(one: RoundValues, other: RoundValues, together: bool) -> tuple[int, int] | None:
    """Returns how many racks differ and by how many points, or None if these cannot be two counts of one round.

    They can if the same player went out, and they were entered `together` or agree on half of the racks.
    """
    if one[0] != other[0]:
        return None
    racks = [pair for pair in zip(one[1:], other[1:], strict=True) if pair != (AWAY, AWAY)]
    different = [(first, second) for first, second in racks if first != second]
    if any(0 in pair for pair in different):  # a rack is worth 0 only if its player went out
        return None
    if 2 * len(different) > len(racks) and not together:
        return None
    points = 0
    for first, second in different:
        if isinstance(first, int) and isinstance(second, int):
            points += abs(first - second)
    return len(different), points
