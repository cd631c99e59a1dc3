"""A tile, its name in words, and the boxes of tiles that the games are played with."""

from collections.abc import Iterable
from typing import NamedTuple

from companion.rules.language import Listed, Text, _, all_of

COLOURS = {"r": _("red"), "b": _("blue"), "k": _("black"), "o": _("orange")}
NUMBERS = range(1, 14)


class Tile(NamedTuple):
    """A numbered tile or the joker. The colour is "" for the joker, and for a tile that was typed without one."""

    colour: str
    number: int

    @property
    def is_joker(self) -> bool:
        return self.number == 0

    @property
    def lacks_colour(self) -> bool:
        return not self.colour and not self.is_joker

    @property
    def name(self) -> Text | int:
        """The tile as players say it: "red 7", "joker", or the number alone if it has no colour."""
        if self.is_joker:
            return _("joker")
        if not self.colour:
            return self.number
        return tile_name(COLOURS[self.colour], self.number)

    def __str__(self) -> str:
        return f"{self.colour}{self.number}" if self.number else "j"

    def __repr__(self) -> str:
        return str(self)


JOKER = Tile("", 0)
Tiles = tuple[Tile, ...]


def all_tiles(sets: Iterable[Iterable[Tile]]) -> Tiles:
    return tuple(tile for tiles in sets for tile in tiles)


def tile_name(colour: object, number: object) -> Text:
    return _("{colour} {number}", colour=colour, number=number)


def named(tiles: Iterable[Tile]) -> Listed:
    """Returns the tiles as a list in words: "red 7, blue 7 and joker"."""
    return all_of(tile.name for tile in tiles)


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
