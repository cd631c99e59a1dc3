"""A slow, plain search that tries every set, to hold the finder against."""

from collections import Counter
from functools import cache
from itertools import combinations

from companion.rules.sets import lay_out
from companion.rules.tiles import JOKER, all_tiles


def arrangements(tiles, edition):
    """Every part of the tiles that can lie in valid sets, as a sorted tuple, with its highest points."""
    tiles = tuple(sorted(tiles, reverse=True))

    @cache
    def points_of(chosen):
        return lay_out(chosen, edition).points

    def sets_with(first, rest):
        same_colour = [tile for tile in rest if tile.colour == first.colour or tile == JOKER]
        same_number = [tile for tile in rest if tile.number == first.number or tile == JOKER]
        return {
            others
            for alike in (same_colour, same_number)
            for size in range(2, len(alike) + 1)
            for others in combinations(alike, size)
            if points_of((first, *others))
        }

    @cache
    def search(tiles):
        if not tiles:
            return {(): 0}
        first, rest = tiles[0], tiles[1:]
        found = dict(search(rest))
        for others in sets_with(first, rest):
            for part, points in search(tuple((Counter(rest) - Counter(others)).elements())).items():
                whole = tuple(sorted((first, *others, *part)))
                found[whole] = max(found.get(whole, 0), points + points_of((first, *others)))
        return found

    return search(tiles)


def highest_opening(rack, edition):
    """Its points, or 0."""
    points = max(arrangements(rack, edition).values())
    return points if points >= edition.opening_points else 0


def most_tiles(table, rack, edition, opened):
    """How many rack tiles the best play lays, or 0."""
    on_table = Counter(all_tiles(table))
    openings = [
        Counter(part)
        for part, points in arrangements(rack, edition).items()
        if part and points >= edition.opening_points
    ]
    if not opened and not edition.table_on_opening_turn:
        return max((opening.total() for opening in openings), default=0)
    tables = map(Counter, arrangements([*on_table.elements(), *rack], edition))
    plays = [after - on_table for after in tables if after >= on_table]
    return max((laid.total() for laid in plays if opened or any(laid >= opening for opening in openings)), default=0)
