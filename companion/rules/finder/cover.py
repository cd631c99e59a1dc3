"""Covers the tiles of the table and the rack with whole sets, and leaves alone each old set that can stay.

The search picks one tile, tries each set that could hold it, and goes on with the tiles that remain. It first tries
to lay the whole rack, then all but one tile, and so on, so its first success is the best play. For every collection
of tiles that it has met, it remembers an arrangement, or how many jokers were too few.

It tries only groups and runs of up to five tiles, since a longer run is two shorter ones, and lays a joker only
where a set needs one. Spare jokers are added afterwards, and runs that meet are joined.

On the tables of a real game this is far quicker than the sweep. Where it is not, it raises `GaveUp`.

The numbered tiles are held as the bits of one integer, so that a few operations look at a whole table. A *layer* has
one bit for each of the 52 tiles, in the order of the sweep: a shift by 1 gives the next colour, and a shift by ROW the
next number. The lowest layer holds the first copies, and the two above it the second and third. Jokers are counted.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from companion.rules.editions import Edition
from companion.rules.finder.piles import ROW, SWEEP_ORDER, WRAPPED, Sets
from companion.rules.sets import TileSet, lay_out
from companion.rules.tiles import COLOURS, JOKER, NUMBERS, Tile, Tiles, all_tiles

PATIENCE = 2500  # steps for the best play, and as many again for each old set that might stay

_LAYER = WRAPPED  # bits
_FIRST_COPIES = (1 << _LAYER) - 1
_EVERY_LAYER = 1 | 1 << _LAYER | 1 << 2 * _LAYER  # multiplying by this repeats the lowest layer in all three
_BITS = {tile: 1 << place for place, tile in enumerate(SWEEP_ORDER[:_LAYER])}
_RED = sum(_BITS[Tile("r", number)] for number in NUMBERS)
_FROM_1_TO_12 = 11 * ROW
_FROM_1_TO_13 = 12 * ROW


class GaveUp(Exception):
    """The search ran out of steps, or of room for a joker. That proves nothing."""


class _Arrangement(NamedTuple):
    """Sets that cover some tiles."""

    jokers: int  # that the sets need
    unplayed: int  # numbered tiles that stay on the rack
    sets: tuple[Tiles, ...]


class _PossibleSet(NamedTuple):
    jokers: int
    bits: int  # of its numbered tiles, in every layer
    tiles: Tiles


class Cover:
    """The searches for one table and rack. They share what they learn."""

    def __init__(self, table: Sequence[TileSet], rack: Tiles, edition: Edition) -> None:
        tiles = (*all_tiles(table), *rack)
        self._table = table
        self._edition = edition
        self._bits = _as_bits(tiles)
        self._jokers = tiles.count(JOKER)
        self._rack = _as_bits(rack)
        self._neighbours = _neighbours(edition.wrap)
        self._arrangements = {0: _Arrangement(0, 0, ())}  # by the bits that they cover
        self._too_few_jokers: dict[int, dict[int, int]] = defaultdict(dict)  # by unplayed tiles, then by bits
        self._steps_left = 0

    def best(self) -> Sets:
        """Returns the table with every joker and as many rack tiles as can be laid, or [] if it cannot be valid.

        Raises GaveUp if that takes too long, or if a joker finds no room.
        """
        self._steps_left = PATIENCE
        for unplayed in range(self._rack.bit_count() + 1):
            found = self._search(self._bits, self._jokers, unplayed)
            if found:
                return self.tidied(self._with_jokers(found, self._jokers), unplayed)
        return []

    def tidied(self, sets: Sets, unplayed: int = 0) -> Sets:
        """Returns a table with as many tiles as `sets`, on which more of the old sets stay.

        Each old set in turn is put aside, and is kept if the tiles that are still loose can be covered without it.
        """
        kept: Sets = []
        bits = self._bits
        jokers = self._jokers
        untried = [list(old) for old in sorted(self._table, key=_order_of_keeping) if old.valid]
        while untried:
            # Those that are there already go first: the fewer tiles are loose, the shorter the searches.
            old = next((old for old in untried if old in sets), untried[0])
            untried.remove(old)
            other_bits = _without(bits, _as_bits(old) * _EVERY_LAYER)
            other_jokers = jokers - old.count(JOKER)
            self._steps_left = PATIENCE
            with suppress(GaveUp):
                if old in sets:
                    sets.remove(old)
                else:
                    found = self._search(other_bits, other_jokers, unplayed)
                    if not found:
                        continue
                    sets = self._with_jokers(found, other_jokers)
                kept.append(old)
                bits = other_bits
                jokers = other_jokers
        return kept + self._join_runs(sets)

    def _search(self, bits: int, jokers: int, unplayed: int) -> _Arrangement | None:
        """Returns an arrangement of these tiles with at most so many jokers and unplayed tiles, or None."""
        found = self._arrangements.get(bits)
        if found and found.jokers <= jokers and found.unplayed <= unplayed:
            return found
        self._steps_left -= 1
        if self._steps_left < 0:
            raise GaveUp

        # A tile that needs a joker has the fewest choices, so it goes first. Otherwise the lowest tile does.
        layer = bits & _FIRST_COPIES
        stranded = _stranded(layer, self._edition.wrap)
        if stranded and not jokers and not unplayed:
            return None
        candidates = stranded or layer
        tile = candidates & -candidates  # the lowest bit

        too_few = self._too_few_jokers[unplayed]
        for needed, taken, tiles in _possible_sets(tile, layer & self._neighbours[tile], self._edition.wrap):
            if needed > jokers:
                break
            rest = _without(bits, taken)
            if too_few.get(rest, -1) < jokers - needed:
                found = self._search(rest, jokers - needed, unplayed)
                if found:
                    found = _Arrangement(found.jokers + needed, found.unplayed, (tiles, *found.sets))
                    self._arrangements[bits] = found
                    return found
        if unplayed:
            found = self._search_without(tile, bits, jokers, unplayed)
            if found:
                self._arrangements[bits] = found
                return found
        too_few[bits] = jokers
        return None

    def _search_without(self, tile: int, bits: int, jokers: int, unplayed: int) -> _Arrangement | None:
        """Like `_search`, but the remaining copies of one tile stay on the rack, which must hold that many."""
        copies = bits & tile * _EVERY_LAYER
        rest = bits ^ copies
        unplayed -= copies.bit_count()
        if copies & ~self._rack or unplayed < 0 or self._too_few_jokers[unplayed].get(rest, -1) >= jokers:
            return None
        found = self._search(rest, jokers, unplayed)
        return found and found._replace(unplayed=found.unplayed + copies.bit_count())

    def _with_jokers(self, arrangement: _Arrangement, jokers: int) -> Sets:
        """Returns its sets, with spare jokers added to make `jokers` in all. Raises GaveUp if one has no room."""
        sets = [list(tiles) for tiles in arrangement.sets]
        if not add_jokers(sets, jokers - arrangement.jokers, self._edition):
            raise GaveUp
        return sets

    def _join_runs(self, sets: Sets) -> Sets:
        """Returns the sets, with one run made of any two that meet."""
        joined: Sets = []
        for tiles in sorted(sets, key=max):
            colours = {tile.colour for tile in tiles if tile.number}
            for lower in joined:
                if colours == {max(lower).colour} and lay_out(lower + tiles, self._edition).valid:
                    lower += tiles
                    break
            else:
                joined.append(tiles)
        return joined


def add_jokers(sets: Sets, jokers: int, edition: Edition) -> bool:
    """Adds spare jokers to the sets that have room. Returns whether all of them fitted."""
    for _joker in range(jokers):
        for tiles in sets:
            if lay_out([*tiles, JOKER], edition).valid:
                tiles.append(JOKER)
                break
        else:
            return False
    return True


def _order_of_keeping(old: TileSet) -> tuple[bool, int]:
    """Low sets go first, so that what was learnt of the higher numbers stays of use. Sets with a joker go last."""
    return JOKER in old.tiles, max((tile.number for tile in old), default=0)


def _as_bits(tiles: Iterable[Tile]) -> int:
    """Returns the bits of the numbered tiles."""
    bits = 0
    for tile in tiles:
        bit = _BITS.get(tile, 0)
        while bits & bit:
            bit <<= _LAYER
        bits |= bit
    return bits


def _without(bits: int, taken: int) -> int:
    """Takes away one copy of each tile that `taken` has in every layer. The copies above it drop a layer."""
    return (bits & ~taken) | (bits >> _LAYER & taken)


def _stranded(layer: int, wrap: bool) -> int:
    """Returns the tiles that are in no set unless a joker helps."""
    # A number with three colours has both of one pair of colours and either of the other. Its red bit marks it.
    both = layer & layer >> 1
    either = layer | layer >> 1
    groups = ((both & either >> 2) | (either & both >> 2)) & _RED
    run_starts = layer & layer >> ROW & layer >> 2 * ROW
    in_sets = groups * 0b1111 | run_starts | run_starts << ROW | run_starts << 2 * ROW
    if wrap:
        ones = layer & layer >> _FROM_1_TO_12 & layer >> _FROM_1_TO_13 & 0b1111  # that end a run 12, 13, 1
        in_sets |= ones | ones << _FROM_1_TO_12 | ones << _FROM_1_TO_13
    return layer & ~in_sets


@cache
def _neighbours(wrap: bool) -> dict[int, int]:
    """Returns, for each tile's bit, the bits of all the tiles that can share a set with it."""
    return {bit: _as_bits(set(all_tiles(sets))) for bit, sets in _short_sets(wrap).items()}


@lru_cache(maxsize=20_000)
def _possible_sets(bit: int, at_hand: int, wrap: bool) -> list[_PossibleSet]:
    """Returns the sets that a tile can make with its neighbours at hand, those with fewest jokers first.

    A joker never stands for a tile that is at hand, since the two could change places.
    """
    found: dict[int, _PossibleSet] = {}
    for faces, bits in _short_sets(wrap)[bit].items():
        taken = bits & at_hand
        jokers = (bits & ~at_hand).bit_count()
        if taken not in found or jokers < found[taken].jokers:
            tiles = tuple(face if _BITS[face] & at_hand else JOKER for face in faces)
            found[taken] = _PossibleSet(jokers, taken * _EVERY_LAYER, tiles)
    return sorted(found.values(), key=lambda each: each.jokers)


@cache
def _short_sets(wrap: bool) -> dict[int, dict[Tiles, int]]:
    """Returns, for each tile's bit, the groups and the runs of up to five that hold it, each with its bits."""
    sets = []
    for size in (4, 3):
        for colours in combinations(COLOURS, size):
            for number in NUMBERS:
                sets.append(tuple(Tile(colour, number) for colour in colours))
    order = SWEEP_ORDER if wrap else SWEEP_ORDER[:WRAPPED]
    for size in (3, 4, 5):
        for first in range(len(order) - ROW * (size - 1)):
            sets.append(tuple(order[first::ROW][:size]))
    holding: dict[int, dict[Tiles, int]] = defaultdict(dict)
    for tiles in sets:
        for tile in tiles:
            holding[_BITS[tile]][tiles] = _as_bits(tiles)
    return holding
