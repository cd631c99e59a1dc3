"""The search for the best opening and the best play. Its "no" is a proof: a search that gives up says so.

Two searches do the work:

- `cover` takes whole sets out of the tiles until none are left. It is quick on the tables of real games, and keeps
  the old sets where it can, but it counts only tiles, and gives up on some positions.
- `sweep` goes up the numbers and decides only how many copies of each tile go to runs and how many to groups
  (`piles` lists those choices). It answers every question about points, and takes over when the cover gives up.

Both are limited in steps and not in seconds, so that every machine gives the same answer.

A search raises Refused if the edition has no finder, if a tile lacks its colour or is not in the box, or if the
position is too large to decide.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from companion.rules.editions import Edition
from companion.rules.finder.cover import Cover, GaveUp, add_jokers
from companion.rules.finder.piles import Sets
from companion.rules.finder.sweep import WORK_LIMIT, Aim, Bag, Sweep, Work
from companion.rules.language import for_programs
from companion.rules.notation import require_colours
from companion.rules.problems import Problem, Refused, refuse
from companion.rules.sets import TileSet, box_problems, lay_out, lay_out_all, table_of
from companion.rules.tiles import JOKER, Tile, Tiles, all_tiles


@dataclass(frozen=True)
class Play:
    """A turn that the finder proposes."""

    tiles: Tiles  # laid from the rack
    points: int  # what those tiles count as where they lie
    sets: tuple[TileSet, ...]  # the whole new table, starting with the sets that did not change
    from_rack: tuple[tuple[bool, ...], ...]  # for each tile of each set
    unchanged: int  # how many sets did not change


def find_opening(rack: Iterable[Tile], edition: Edition) -> Play | None:
    """Returns the opening worth the most points, or None if the rack holds none."""
    sweep = Sweep(Bag(), _checked(rack, edition), "points", edition.wrap, Work(WORK_LIMIT))
    best = None
    points, sets = sweep.reach(max(1, edition.opening_points))
    while sets:
        best = sets
        points, sets = sweep.reach(points + 1)
    return _as_play([], best, edition) if best else None


def can_open(rack: Iterable[Tile], edition: Edition) -> bool:
    """Returns whether the rack holds an opening."""
    return _opens(_checked(rack, edition), edition, Work(WORK_LIMIT))


def find_play(
    table: Iterable[Iterable[Tile]], rack: Iterable[Tile], edition: Edition, opened: bool = True
) -> Play | None:
    """Returns the play that lays the most rack tiles, or None. Old sets that can stay as they are do so."""
    old = lay_out_all(table, edition)
    on_rack = Bag(rack)
    on_table = _checked((*all_tiles(old), *on_rack.elements()), edition) - on_rack
    work = Work(WORK_LIMIT)
    if opened:
        with suppress(GaveUp):
            sets = Cover(old, tuple(on_rack.elements()), edition).best()
            return _as_play(old, sets, edition) if len(all_tiles(sets)) > on_table.total() else None
        sets = _most_tiles(on_table, on_rack, on_table.total() + 1, edition, work)
    elif edition.table_on_opening_turn:
        sets = _opening_with_table(on_table, on_rack, edition, work)
    elif all(tiles.valid for tiles in old):
        sets = _opening_beside_table(on_rack, edition, work)
        return _as_play(old, [*old, *sets], edition) if sets else None
    else:
        return None
    return tidy_play(old, _as_play(old, sets, edition), edition) if sets else None


def tidy_play(table: Iterable[Iterable[Tile]], play: Play, edition: Edition) -> Play:
    """Returns a play of the same tiles that leaves alone each old set that can stay. It never refuses."""
    old = lay_out_all(table, edition)
    if table_of(old) <= table_of(play.sets):
        return play
    sets = Cover(old, play.tiles, edition).tidied([list(tiles) for tiles in play.sets])
    return _as_play(old, sets, edition)


def require_finder(edition: Edition) -> None:
    """Raises Refused if the finder does not know this edition's turn."""
    if edition.turn != "rummikub":
        text = for_programs(
            "Plays can be searched for only in the Rummikub editions. For {edition}, use the turn check.",
            edition=edition.name,
        )
        raise Refused(Problem("no-finder", text))


def _checked(tiles: Iterable[Tile], edition: Edition) -> Bag:
    """Returns the tiles, counted. Raises Refused if they cannot be searched."""
    require_finder(edition)
    tiles = tuple(tiles)
    require_colours(tiles)
    refuse(box_problems(tiles, edition.box))
    return Bag(tiles)


def _opens(rack: Bag, edition: Edition, work: Work) -> bool:
    _points, sets = Sweep(Bag(), rack, "points", edition.wrap, work).reach(max(1, edition.opening_points))
    return bool(sets)


def _most_tiles(must: Bag, may: Bag, fewest: int, edition: Edition, work: Work, points: int = 0) -> Sets:
    """Returns sets worth at least `points` that hold all of `must` and as much of `may` as they can.

    Returns [] if they would have fewer tiles than `fewest`.
    """
    # It is quicker to assume that every joker will fit somewhere. Only if one does not are the jokers searched too.
    attempts: dict[Aim, int] = {"numbered tiles": must[JOKER] + may[JOKER], "tiles": 0}
    for aim, assumed_jokers in attempts.items():
        sweep = Sweep(must, may, aim, edition.wrap, work)
        goal = sweep.ceiling
        sets = None
        while sets is None:
            if goal + assumed_jokers < fewest:
                return []
            goal, sets = sweep.reach(goal, points)
        spare_jokers = goal + assumed_jokers - len(all_tiles(sets))
        if add_jokers(sets, spare_jokers, edition):
            break
    assert sets is not None

    # A joker from the table that has no room of its own takes the place of a rack tile.
    laid = Bag(all_tiles(sets))
    jokers_without_room = max(0, must[JOKER] - laid[JOKER])
    from_rack = list((laid - must).elements())
    for tile in from_rack[:jokers_without_room]:
        its_set = next(tiles for tiles in sets if tile in tiles)
        its_set[its_set.index(tile)] = JOKER
    return sets


def _opening_beside_table(rack: Bag, edition: Edition, work: Work) -> Sets:
    """Returns the opening of most tiles from the rack alone, or []."""
    if not _opens(rack, edition, work):
        return []
    # The search is quicker if it need not count points, and the most tiles are usually worth enough.
    sets = _most_tiles(Bag(), rack, 1, edition, work)
    if sum(lay_out(tiles, edition).points for tiles in sets) >= edition.opening_points:
        return sets
    return _most_tiles(Bag(), rack, 1, edition, work, edition.opening_points)


def _opening_with_table(table: Bag, rack: Bag, edition: Edition, work: Work) -> Sets:
    """Returns the table after the play of most tiles whose rack tiles hold an opening by themselves, or [].

    It takes the best play. If those tiles hold no opening, then any play that does must lay some further tile, so
    the search splits into one case for each such tile. A case is the rack tiles that must be laid and those that may.
    """
    best: Sets = []
    cases = [(Bag(), rack)]
    while cases:
        forced, allowed = cases.pop()
        if not _opens(allowed, edition, work):
            continue
        fewest = max(len(all_tiles(best)) + 1, table.total() + forced.total())
        sets = _most_tiles(table + forced, allowed - forced, fewest, edition, work)
        if not sets:
            continue
        laid = Bag(all_tiles(sets)) - table
        if _opens(laid, edition, work):
            best = sets
            continue
        # The more tiles are known to make no opening, the fewer cases remain.
        for tile in (allowed - laid).elements():
            more = laid + Bag([tile])
            if not _opens(more, edition, work):
                laid = more
        for tile in allowed - laid:
            cases.append((forced | Bag({tile: laid[tile] + 1}), allowed))
            allowed = Bag({**allowed, tile: laid[tile]})  # so that the later cases do not repeat this one
    return best


def _as_play(old: Sequence[TileSet], new: Iterable[Iterable[Tile]], edition: Edition) -> Play:
    """Returns the play that turns the old table into the new one."""
    kept = []
    broken = []
    made = [sorted(tiles) for tiles in new]
    for old_set in old:
        if sorted(old_set) in made:
            made.remove(sorted(old_set))
            kept.append(old_set)
        else:
            broken.append(old_set)
    sets = kept + [lay_out(tiles, edition) for tiles in made]
    laid = Bag(all_tiles(made)) - Bag(all_tiles(broken))

    # Of two copies of a tile, the one from the rack is the one with fewer of the table copy's old neighbours.
    copies = []
    for row in range(len(kept), len(sets)):
        for column, tile in enumerate(sets[row]):
            if tile in laid:
                shared = [len(set(old_set) & set(sets[row])) for old_set in broken if tile in old_set.tiles]
                copies.append((max(shared, default=0), row, column, tile))
    from_rack = [[False] * len(tiles) for tiles in sets]
    points = 0
    for _shared, row, column, tile in sorted(copies):
        if laid[tile]:
            laid[tile] -= 1
            from_rack[row][column] = True
            points += sets[row].faces[column].number
    played = tuple(tile for _shared, row, column, tile in copies if from_rack[row][column])
    return Play(played, points, tuple(sets), tuple(map(tuple, from_rack)), unchanged=len(kept))
