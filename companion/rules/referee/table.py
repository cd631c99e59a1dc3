"""Checks that everything on a table is valid."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.rules.editions.edition import Edition
from companion.rules.problems import Verdict
from companion.rules.referee.turn import turn_kind
from companion.rules.sets import TileSet, lay_out
from companion.rules.tiles import Tile


@dataclass(frozen=True)
class TableVerdict(Verdict):
    """The verdict on a table between two turns."""

    sets: tuple[TileSet, ...]


def check_table(sets: Iterable[Iterable[Tile]], edition: Edition, field: str = "table") -> TableVerdict:
    """Returns whether every set is valid. The problems of the third set have the field "table.2"."""
    laid = tuple(lay_out(tiles, edition) for tiles in sets)
    problems = turn_kind(edition).set_problems(laid, edition, field)
    return TableVerdict(tuple(problems), laid)
