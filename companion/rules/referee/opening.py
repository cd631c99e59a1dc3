"""Checks the sets that a player lays to open."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.rules.editions.edition import Edition
from companion.rules.language import _
from companion.rules.problems import Problem, Verdict
from companion.rules.sets import TileSet, lay_out, points_short, set_problems
from companion.rules.tiles import Tile

NO_SETS = Problem("no-sets", _("There are no tiles to check."))


@dataclass(frozen=True)
class Opening(Verdict):
    """The verdict on an opening."""

    sets: tuple[TileSet, ...]
    points: int  # of the valid sets


def check_opening(sets: Iterable[Iterable[Tile]], edition: Edition) -> Opening:
    """Returns whether the sets are valid, and worth enough to open."""
    laid = tuple(lay_out(tiles, edition) for tiles in sets)
    if not laid:
        return Opening((NO_SETS,), sets=(), points=0)
    problems = set_problems(laid, edition, "sets")
    points = sum(tiles.points for tiles in laid)
    if points < edition.opening_points:
        problems.append(points_short(points, edition))
    return Opening(tuple(problems), laid, points)
