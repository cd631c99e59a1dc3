"""Runs and groups: whether tiles make one, how it lies on the table, and what is wrong if they do not.

A *run* is three or more numbers in a row, in one colour. A *group* is one number in three or four colours. A *face* is
the tile that a tile counts as, which differs only for a joker. A *place* is a position in a run: the same as the
number, except that a 1 after 13 has place 14.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from companion.rules.editions import Edition
from companion.rules.language import _, all_of, one_of
from companion.rules.problems import Problem
from companion.rules.tiles import COLOURS, JOKER, Box, Tile, Tiles, all_tiles, named, tile_name

AFTER_13 = 14  # the place of the 1 in a run that ends 13, 1


@dataclass(frozen=True)
class TileSet:
    """Tiles as they lie on the table. `faces` says what each counts as, and is empty if the set is invalid."""

    tiles: Tiles
    faces: Tiles = ()

    def __iter__(self) -> Iterator[Tile]:
        return iter(self.tiles)

    def __len__(self) -> int:
        return len(self.tiles)

    @property
    def valid(self) -> bool:
        return bool(self.faces)

    @property
    def points(self) -> int:
        return sum(face.number for face in self.faces)

    @property
    def jokers_as(self) -> list[str]:
        """What each joker stands for: "red 11" or, in a group with a colour to spare, "black or orange 7"."""
        stands_for = [face for tile, face in zip(self.tiles, self.faces, strict=False) if tile.is_joker]
        if len(stands_for) == 1 and self.faces[0].number == self.faces[1].number:
            number = stands_for[0].number
            free = [name for colour, name in COLOURS.items() if Tile(colour, number) not in self.tiles]
            return [str(tile_name(one_of(free), number))]
        return [str(face.name) for face in stands_for]


def lay_out(tiles: Iterable[Tile], edition: Edition) -> TileSet:
    """Returns the set in order, with its jokers at their highest value. An invalid set keeps the order given."""
    tiles = tuple(tiles)
    numbered = [tile for tile in tiles if tile.number]
    if len(tiles) < 3 or len(tiles) - len(numbered) > edition.box.jokers:
        return TileSet(tiles)
    readings = [*_as_group(numbered, len(tiles)), *_as_run(numbered, len(tiles), edition.wrap)]
    return max(readings, key=lambda reading: reading.points, default=TileSet(tiles))


def lay_out_all(sets: Iterable[Iterable[Tile]], edition: Edition) -> tuple[TileSet, ...]:
    return tuple(lay_out(tiles, edition) for tiles in sets)


def set_problems(sets: Sequence[TileSet], edition: Edition, field: str) -> list[Problem]:
    """Returns every fault of every set, and then any tile that the box cannot supply."""
    problems = []
    for index, tiles in enumerate(sets):
        if not tiles.valid:
            for fault in _faults(tiles.tiles, edition):
                problems.append(fault.within(f"{field}.{index}"))
    return problems + box_problems(all_tiles(sets), edition.box)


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
                "That makes {count} × {tile}, but the box has only {most}.",
                count=count,
                tile=name,
                most=most,
            )
            problems.append(Problem("too-many-copies", text, (tile,)))
    return problems


def points_short(points: int, edition: Edition) -> Problem:
    """Returns the problem of an opening that is worth only `points`."""
    text = _(
        "The valid sets are worth {points}. You need {needed} to open, so that is {short} too few.",
        points=points,
        short=edition.opening_points - points,
        needed=edition.opening_points,
    )
    return Problem("points-short", text)


def cut_into_sets(tiles: Tiles, edition: Edition) -> list[Tiles]:
    """Returns the valid sets that were typed one after another without a break, or [] if there is no such cut."""
    sets_up_to: dict[int, list[Tiles]] = {0: []}
    for end in range(3, len(tiles) + 1):
        for start in range(max(0, end - AFTER_13), end - 2):
            if start in sets_up_to and lay_out(tiles[start:end], edition).valid:
                sets_up_to[end] = [*sets_up_to[start], tiles[start:end]]
                break
    return sets_up_to.get(len(tiles), [])


def table_of(sets: Iterable[Iterable[Tile]]) -> Counter[Tiles]:
    """Returns the sets in a form that can be compared, added and subtracted, whatever their order."""
    return Counter(tuple(sorted(tiles)) for tiles in sets)


def _as_group(numbered: list[Tile], size: int) -> Iterator[TileSet]:
    """Yields the group of this size that jokers make of these tiles, if there is one. Jokers alone are 13s."""
    number = numbered[0].number if numbered else 13
    faces = [Tile(colour, number) for colour in COLOURS]
    held = [face for face in faces if face in numbered]
    if size <= len(COLOURS) and len(held) == len(numbered):
        jokers = size - len(held)
        free = [face for face in faces if face not in held]
        yield TileSet(tuple(held + [JOKER] * jokers), tuple(held + free[:jokers]))


def _as_run(numbered: list[Tile], size: int, wrap: bool) -> Iterator[TileSet]:
    """Yields the highest run of this size that ends by 13 and, with `wrap`, the highest that may end 13, 1."""
    if len({tile.colour for tile in numbered}) != 1:
        return
    numbers = sorted(tile.number for tile in numbered)
    readings = {13: numbers}  # the tiles' places, by the last place that is allowed
    if wrap:
        readings[AFTER_13] = [*numbers[1:], AFTER_13] if numbers[0] == 1 else numbers
    for last, places in readings.items():
        first = min(places[0], last - size + 1)
        run = range(first, first + size)
        if first >= 1 and places[-1] in run and len(set(places)) == len(places):
            faces = tuple(Tile(numbered[0].colour, _number_at(place)) for place in run)
            tiles = tuple(faces[place - first] if place in places else JOKER for place in run)
            yield TileSet(tiles, faces)


def _faults(tiles: Tiles, edition: Edition) -> Iterator[Problem]:
    """Yields what is wrong with an invalid set, judged as a group or as a run, whichever it is closer to."""
    if len(tiles) < 3:
        text = _("A set needs at least 3 tiles. This one has only {tiles}.", tiles=named(tiles))
        yield Problem("too-short", text, tiles)
    numbered = [tile for tile in tiles if tile.number]
    if len(numbered) < 2 and len(tiles) <= 13:
        return  # it can only have too many jokers, which is a problem of the box
    number, same_number = Counter(tile.number for tile in numbered or tiles).most_common(1)[0]
    colour, same_colour = Counter(tile.colour for tile in numbered or tiles).most_common(1)[0]
    if same_number > same_colour or 1 < same_number == len(numbered):
        yield from _group_faults(tiles, numbered, number)
    else:
        yield from _run_faults(tiles, numbered, colour, edition.wrap)


def _group_faults(tiles: Tiles, numbered: list[Tile], number: int) -> Iterator[Problem]:
    others = tuple(tile for tile in numbered if tile.number != number)
    if others:
        text = _("All tiles in a group must have the same number. That rules out {tiles}.", tiles=named(others))
        yield Problem("mixed-numbers", text, others)
    for colour, name in COLOURS.items():
        same = tuple(tile for tile in numbered if tile.colour == colour)
        if len(same) > 1:
            text = _(
                "Each tile in a group must have a different colour. This group has {colour} more than once.",
                colour=name,
            )
            yield Problem("repeated-colour", text, same)
    if len(tiles) > len(COLOURS):
        yield Problem("group-too-long", _("A group is 3 or 4 tiles of one number, each a different colour."), tiles)


def _run_faults(tiles: Tiles, numbered: list[Tile], colour: str, wrap: bool) -> Iterator[Problem]:
    others = tuple(tile for tile in numbered if tile.colour != colour)
    if others:
        text = _("All tiles in a run must have the same colour. That rules out {tiles}.", tiles=named(others))
        yield Problem("mixed-colours", text, others)
    numbers = sorted({tile.number for tile in numbered})
    for number in numbers:
        same = tuple(tile for tile in numbered if tile.number == number)
        if len(same) > 1:
            text = _(
                "Each tile in a run must have a different number. This run has {number} more than once.", number=number
            )
            yield Problem("repeated-number", text, same)
    last = AFTER_13 if wrap else 13
    if len(tiles) > last:
        yield Problem("run-too-long", _("A run cannot be {count} tiles long.", count=len(tiles)), tiles)

    jokers = len(tiles) - len(numbered)
    if len(_gaps(numbers)) <= jokers:
        return
    places = _intended_places(numbers, jokers)
    if places[-1] > last:
        ends = tuple(tile for tile in numbered if tile.number in (numbers[0], numbers[-1]))
        if wrap:
            yield Problem(
                "past-the-1",
                _("A run may end with a 1 after the 13. That 1 is worth 1 point, and no tile may follow it."),
                ends,
            )
        else:
            yield Problem("13-joined-to-1", _("A 1 cannot follow a 13."), ends)
    gaps = _gaps(places)
    if len(gaps) > jokers:
        beside_a_gap = {_number_at(place + step) for place in gaps for step in (-1, 1)}
        text = _("This run has a gap. It is missing {numbers}.", numbers=all_of(map(_number_at, gaps)))
        yield Problem("gap", text, tuple(tile for tile in numbered if tile.number in beside_a_gap))


def _intended_places(numbers: list[int], jokers: int) -> list[int]:
    """Returns the places that the player probably meant: 12, 13, 1, 2 is a run round the corner, not one with a gap."""
    readings = [numbers[cut:] + [number + 13 for number in numbers[:cut]] for cut in range(len(numbers))]
    closest = min(readings, key=lambda places: len(_gaps(places)))
    if len(_gaps(closest)) <= jokers or {1, 13} <= set(numbers):
        return closest
    return numbers


def _gaps(places: list[int]) -> list[int]:
    """Returns the empty places between the first and the last."""
    if not places:
        return []
    return [place for place in range(places[0], places[-1]) if place not in places]


def _number_at(place: int) -> int:
    return (place - 1) % 13 + 1
