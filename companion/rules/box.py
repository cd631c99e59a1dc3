"""What a box of tiles holds."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from companion.rules.language import _
from companion.rules.problems import Problem
from companion.rules.tiles import COLOURS, NUMBERS, Tile


class Box(NamedTuple):
    """The tiles that a game is played with."""

    copies: int  # of each numbered tile
    jokers: int

    @property
    def tiles(self) -> int:
        return len(COLOURS) * len(NUMBERS) * self.copies + self.jokers

    def values(self, joker: int) -> list[int]:
        """Returns what each tile costs on a rack, the highest first."""
        numbered = list(NUMBERS) * len(COLOURS) * self.copies
        return sorted(numbered + [joker] * self.jokers, reverse=True)


SMALL_BOX = Box(copies=2, jokers=2)
LARGE_BOX = Box(copies=3, jokers=4)
BOXES = {box.tiles: box for box in (SMALL_BOX, LARGE_BOX)}


def box_problems(tiles: Iterable[Tile], box: Box) -> list[Problem]:
    """Returns a problem for each tile that is used more often than the box holds it."""
    counts = Counter(tiles)
    problems = []
    for tile, count in counts.items():
        most = box.jokers if tile.is_joker else box.copies
        if tile.lacks_colour:  # it could be any colour, so all the tiles of its number count together
            count += sum(counts[Tile(colour, tile.number)] for colour in COLOURS)
            most *= len(COLOURS)
        if count > most:
            name = _("the number {number}", number=tile.number) if tile.lacks_colour else tile.name
            text = _(
                "Too many copies: that makes {count} × {tile}, and the box holds {most}.",
                count=count,
                tile=name,
                most=most,
            )
            problems.append(Problem("too-many-copies", text, (tile,)))
    return problems
