"""The kinds of turn, Rummikub's and RUNO's. Each judges a turn, and states its own rules in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from companion.rules.editions import Edition, Statement
from companion.rules.language import Text
from companion.rules.problems import Problem
from companion.rules.sets import TileSet, set_problems
from companion.rules.tiles import Tiles


@dataclass(frozen=True)
class PlayedTurn:
    """A turn that is to be judged: the table before, the tiles from the rack, and the table after."""

    before: Sequence[TileSet]
    played: Tiles
    after: Sequence[TileSet]
    edition: Edition
    opened: bool  # in an earlier turn
    unlocked: bool  # RUNO: a whole round has passed with nothing laid


class Move(NamedTuple):
    """A move that the rules have a name for, such as RUNO's split."""

    key: str
    name: Text
    topics: tuple[str, ...]  # of the statements that allow it


class TurnKind(Protocol):
    checks: tuple[str, ...]  # the checks that make sense with this turn, the usual one first
    examples: tuple[tuple[str, str, str], ...]  # for the rules pages: before, played and after
    frequent_error: Text

    def set_problems(self, table: Sequence[TileSet], edition: Edition, field: str) -> list[Problem]:
        """Returns the faults of a table between two turns."""
        return set_problems(table, edition, field)

    def judge(self, turn: PlayedTurn, found: Sequence[Problem]) -> tuple[list[Problem], Move | None]:
        """Returns what is wrong besides the problems already found, and the move if it has a name."""

    def topics(self, opened: bool) -> tuple[str, ...]:
        """Returns the topics of the statements that a verdict on a turn rests on."""

    def statements(self, edition: Edition) -> dict[str, Statement]:
        """Returns the rules of a turn in words, by topic."""
