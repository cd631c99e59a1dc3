"""Seeded positions for the finder. Each function takes a `random.Random` and an edition."""

from collections import Counter
from dataclasses import replace

from companion.rules import EDITIONS, JOKER, Tile
from companion.rules.tiles import COLOURS, LARGE_BOX, NUMBERS, SMALL_BOX


def full_box(edition, numbers=NUMBERS, colours=COLOURS):
    tiles = {Tile(colour, number): edition.box.copies for colour in colours for number in numbers}
    return Counter({**tiles, JOKER: edition.box.jokers})


def draw(random, box, count):
    """Takes tiles out of the box."""
    tiles = random.sample(list(box.elements()), min(count, box.total()))
    box.subtract(tiles)
    return tiles


def deal_table(random, edition, box, size, joker_share=0.1):
    """Takes valid sets out of the box: `size` tiles in all, or as near as the box allows."""
    table, numbers = [], sorted({tile.number for tile in box if tile.number})
    for _ in range(2000):
        if size < 3:
            break
        number = random.choice(numbers)
        if random.random() < 0.5:
            tiles = [Tile(colour, number) for colour in random.sample(list(COLOURS), random.randint(3, 4))]
        else:
            colour = random.choice(list(COLOURS))
            places = range(number, min(number + random.randint(3, 6), 14 + edition.wrap))
            tiles = [Tile(colour, (place - 1) % 13 + 1) for place in places]
        if box[JOKER] and random.random() < joker_share:
            tiles[random.randrange(len(tiles))] = JOKER
        fits = len(tiles) == size or 3 <= len(tiles) <= size - 3
        if fits and all(box[tile] for tile in tiles):
            box.subtract(tiles)
            table.append(tiles)
            size -= len(tiles)
    return table


def dealt(random, edition, table_size, rack_size):
    """A table of valid sets, and a rack from the rest of the box."""
    box = full_box(edition)
    return deal_table(random, edition, box, table_size), draw(random, box, rack_size)


def any_rules(random):
    return replace(
        EDITIONS["sabra-2019"],
        box=random.choice([SMALL_BOX, LARGE_BOX, LARGE_BOX]),
        wrap=random.random() < 0.5,
        opening_points=random.choice([0, 15, 30, 30, 40, 50, 80]),
        table_on_opening_turn=random.random() < 0.5,
    )


def small(random, edition, most=12):
    """Few tiles, of few numbers and colours, so that they have much to do with each other."""
    first = random.choice([1, 10, 11, 12, random.randint(1, 13)])
    numbers = [(first + step - 1) % 13 + 1 for step in range(random.randint(1, 6))]
    box = full_box(edition, numbers, random.sample(list(COLOURS), random.choice([1, 2, 3, 4, 4])))
    table = deal_table(random, edition, box, random.choice([0, 3, 4, 4, 6, 7, 8]), joker_share=0.4)
    jokers = [JOKER] * random.randint(0, box.pop(JOKER)) if random.random() < 0.6 else []
    room = max(1, most - sum(map(len, table)) - len(jokers))
    return table, jokers + draw(random, box, random.randint(room // 2, room))


def _with_every_joker(random, table, box, rack_size):
    jokers = [JOKER] * box.pop(JOKER)
    return table, jokers + draw(random, box, rack_size - len(jokers))


def crowded(random, edition):
    """A table of any size, and a rack of up to 40 tiles with all the other jokers."""
    box = full_box(edition)
    table = deal_table(random, edition, box, random.randint(0, edition.tiles - 40))
    return _with_every_joker(random, table, box, random.choice([14, 25, 40]))


def long_rack(random, edition):
    """Forty tiles with every joker, and little or no table."""
    box = full_box(edition)
    table = deal_table(random, edition, box, random.choice([0, 10, 20]), joker_share=0)
    return _with_every_joker(random, table, box, 40)


def stranded(random, edition):
    """A dense table at one end of the numbers, and a rack with loose tiles at the other."""
    numbers = list(NUMBERS)[:: random.choice([1, -1])]
    cut = random.randint(7, 11)
    box = full_box(edition, numbers[:cut])
    table = deal_table(random, edition, box, box.total() * random.randint(5, 8) // 10)
    loose = full_box(edition, numbers[cut:])
    del loose[JOKER]
    table, rack = _with_every_joker(random, table, box, random.randint(8, 28))
    return table, rack + draw(random, loose, random.randint(4, 12))


def nearly_works(random, edition):
    """A table that has lost a few tiles, so that the rack must mend it, if anything can."""
    box = full_box(edition)
    table = deal_table(random, edition, box, random.randint(40, edition.tiles - 40), joker_share=0.3)
    for tiles in random.sample(table, random.randint(2, 8)):
        tiles.pop(random.randrange(len(tiles)))
    return _with_every_joker(random, table, box, random.randint(4, 14))


HARD_FAMILIES = (crowded, long_rack, stranded, nearly_works)
