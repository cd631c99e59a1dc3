"""Reads and writes tiles as people type them: r7, 7r, red 7, red 9 10 11, 9–10–11 red, j.

A text is split into sets, a set into words, and a word into *pieces*. A piece is a whole tile, a number that has no
colour yet, or a colour by itself. Each such colour is then given to the numbers beside it.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from companion.rules.language import _, quoted
from companion.rules.problems import Problem, Refused
from companion.rules.tiles import COLOURS, JOKER, NUMBERS, Tile, Tiles, all_tiles

MOST_CHARACTERS = 4000
MOST_TILES = 200

# Translators: each word that players may type for a colour or the joker, and its letter. List any number of them.
_WORDS = _("red = r, blue = b, black = k, orange = o, yellow = o, y = o, joker = j")
_SEPARATORS = re.compile(r"(?:[\s,+\-\u2010-\u2015\u2212\u200b\u200e\u200f\ufeff]|\.(?![0-9]))+")
_SET_BREAK = re.compile(r"[/\r\n]")
_TILES = {str(tile): tile for tile in [JOKER, *(Tile(c, n) for c in ["", *COLOURS] for n in NUMBERS)]}  # j, 7, r7


class _Colour(NamedTuple):
    letter: str
    typed: str


_Piece = _Colour | Tile


def parse_tiles(text: str) -> Tiles:
    """Returns the tiles of a rack, where colours may be left out. Raises Refused if the text cannot be read."""
    return all_tiles(_parse(text))


def parse_sets(text: str) -> tuple[Tiles, ...]:
    """Returns the sets, which "/" or a new line separates. Raises Refused if a tile is unreadable or has no colour."""
    sets = _parse(text)
    require_colours(all_tiles(sets))
    return sets


def require_colours(tiles: Iterable[Tile]) -> None:
    """Raises Refused at the first numbered tile that has no colour."""
    for tile in tiles:
        if tile.lacks_colour:
            text = _("“{piece}” needs a colour: red, blue, black or orange.", piece=str(tile))
            raise Refused(Problem("needs-colour", text))


def format_tiles(tiles: Iterable[Tile]) -> str:
    """Returns a text like "r7 b7 j"."""
    return " ".join(map(str, tiles))


def format_sets(sets: Iterable[Iterable[Tile]]) -> str:
    """Returns a text like "r7 b7 j / k1 k2 k3"."""
    return " / ".join(map(format_tiles, sets))


def _parse(text: str) -> tuple[Tiles, ...]:
    """Returns the sets that are not empty."""
    if len(text) > MOST_CHARACTERS:
        reason = _("This can have at most {most} characters.", most=MOST_CHARACTERS)
        raise Refused(Problem("text-too-long", reason))
    parts = _SET_BREAK.split(unicodedata.normalize("NFKC", text))
    sets = tuple(tiles for tiles in map(_parse_set, parts) if tiles)
    if len(all_tiles(sets)) > MOST_TILES:
        reason = _("That is more than {most} tiles. No box has that many.", most=MOST_TILES)
        raise Refused(Problem("too-many-tiles", reason))
    return sets


def _parse_set(text: str) -> Tiles:
    # In "red 7, 7 blue" the comma tells which number each colour belongs to. In "red 7, 8, 9" it tells nothing.
    if "," in text:
        with suppress(Refused):
            tiles = all_tiles(map(_parse_set, text.split(",")))
            require_colours(tiles)
            return tiles
    pieces = []
    for word in _SEPARATORS.split(text):
        if word:
            pieces += _parse_word(word)
    return _spread_only_colour(_give_colours(pieces))


def _parse_word(word: str) -> list[_Piece]:
    """Returns the pieces of one word, which may be several run together, as in "7red" or "r7r8r9"."""
    lower = word.lower()
    if lower in _TILES:
        return [_TILES[lower]]
    letters, pattern = _vocabulary(str(_WORDS))
    parts = pattern.findall(lower)
    if "".join(parts) != lower:
        raise _unreadable(word)
    pieces: list[_Piece] = []
    for part in parts:
        if letters.get(part) in COLOURS:
            pieces.append(_Colour(letters[part], part))
        elif part in letters:
            pieces.append(JOKER)
        elif part.lstrip("0") in _TILES:
            pieces.append(_TILES[part.lstrip("0")])
        else:
            text = _("“{piece}” is not a tile. The numbers go from 1 to 13.", piece=quoted(word))
            raise Refused(Problem("no-such-number", text))
    if len(pieces) == 1:
        return pieces
    try:
        return list(_give_colours(pieces))
    except Refused:
        raise _unreadable(word) from None


@cache
def _vocabulary(translated: str) -> tuple[dict[str, str], re.Pattern[str]]:
    """Returns the letter that each word stands for, and a pattern that matches any of those words or a number.

    The letters themselves and the English words are understood in every language.
    """
    pairs = re.findall(r"([^\s,=]+) *= *([rbkoj])", f"{translated}, {_WORDS.message}".lower())
    letters = dict(pairs) | {letter: letter for _word, letter in pairs}
    longest_first = sorted(letters, key=len, reverse=True)
    return letters, re.compile("|".join(map(re.escape, longest_first)) + "|[0-9]+")


def _unreadable(word: str) -> Refused:
    text = _("“{piece}” is not a tile. Write tiles like r7, blue 12 or j.", piece=quoted(word))
    return Refused(Problem("unreadable", text))


def _give_colours(pieces: list[_Piece]) -> Tiles:
    """Gives each colour to the numbers after it or, if a number comes first, to those before it.

    Raises Refused if a colour gets no number.
    """
    loose = [piece for piece in pieces if isinstance(piece, _Colour) or piece.lacks_colour]
    direction = -1 if loose and isinstance(loose[0], Tile) else 1
    tiles = []
    colour = ""
    unused_word = ""  # the colour as it was typed, until a number takes it
    for piece in pieces[::direction]:
        if isinstance(piece, _Colour):
            if unused_word:
                break
            colour, unused_word = piece
        elif piece.lacks_colour:
            tiles.append(Tile(colour, piece.number))
            unused_word = ""
        else:
            tiles.append(piece)
            if not piece.is_joker:
                colour = ""  # in "red 1 2 b5 6" the 6 could be either
    if unused_word:
        raise Refused(Problem("needs-number", _("“{piece}” needs a number.", piece=unused_word)))
    return tuple(tiles[::direction])


def _spread_only_colour(tiles: Tiles) -> Tiles:
    """Reads "r9 10 11" as a red run: if one tile alone has a colour and no number repeats, all get that colour."""
    colours = [tile.colour for tile in tiles if tile.colour]
    numbers = [tile.number for tile in tiles if tile.number]
    if len(colours) != 1 or len(set(numbers)) < len(numbers):
        return tiles
    return tuple(Tile(colours[0], tile.number) if tile.number else JOKER for tile in tiles)
