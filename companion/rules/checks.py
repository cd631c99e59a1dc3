"""The referee's checks of an opening, a rack's count, a table and a turn. Each returns a verdict.

A turn is judged by the table that it leaves. In every edition the tiles must add up and the sets must be valid, and the
edition's kind of turn judges the rest.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from companion.rules.editions import EDITIONS, Edition
from companion.rules.language import _, ngettext
from companion.rules.notation import require_colours
from companion.rules.problems import Problem, Verdict
from companion.rules.rounds import capped, tile_costs
from companion.rules.sets import TileSet, box_problems, lay_out_all, points_short, set_problems
from companion.rules.tiles import JOKER, NUMBERS, Tile, Tiles, all_tiles, named
from companion.rules.turns import Move, PlayedTurn, TurnKind
from companion.rules.turns.rummikub import Rummikub
from companion.rules.turns.runo import Runo

NO_SETS = Problem("no-sets", _("There are no tiles to check."))

_KINDS: dict[str, TurnKind] = {"rummikub": Rummikub(), "runo": Runo()}


@dataclass(frozen=True)
class Opening(Verdict):
    """The verdict on an opening."""

    sets: tuple[TileSet, ...]
    points: int  # of the valid sets


def check_opening(sets: Iterable[Iterable[Tile]], edition: Edition) -> Opening:
    """Returns whether the sets are valid, and worth enough to open."""
    laid = lay_out_all(sets, edition)
    if not laid:
        return Opening((NO_SETS,), sets=(), points=0)
    problems = set_problems(laid, edition, "sets")
    points = sum(tiles.points for tiles in laid)
    if points < edition.opening_points:
        problems.append(points_short(points, edition))
    return Opening(tuple(problems), laid, points)


@dataclass(frozen=True)
class Penalty(Verdict):
    """The verdict on a rack: what it costs, and whether it was counted right."""

    rack: Tiles
    penalty: int

    @property
    def miscounted(self) -> bool:
        return any(problem.field == "declared" for problem in self.problems)

    @property
    def elsewhere(self) -> dict[str, int]:
        """What the rack costs in each edition, by key."""
        return {key: sum(tile_costs(self.rack, edition)) for key, edition in EDITIONS.items()}


def check_rack(rack: Tiles, edition: Edition, declared: int | None = None) -> Penalty:
    """Returns what the rack costs. `declared` is the player's own count, which is a problem if it differs."""
    penalty = capped(sum(tile_costs(rack, edition)), edition)
    problems = box_problems(rack, edition.box)
    if declared is not None and declared != penalty:
        mistake = _likely_mistake(rack, edition, declared, penalty)
        problems.append(mistake.within("declared"))
    return Penalty(tuple(problems), rack, penalty)


def _likely_mistake(rack: Tiles, edition: Edition, declared: int, penalty: int) -> Problem:
    """Returns the first of the usual mistakes, the most usual first, that would give the declared count."""
    costs = tile_costs(rack, edition)
    excess = declared - sum(costs)
    facts = {"declared": declared, "penalty": penalty}

    def joker_counted_as(values: Iterable[int]) -> Problem | None:
        for value in values:
            if excess == (value - edition.joker_penalty) * rack.count(JOKER):
                text = _(
                    "You get {declared} if a joker counts as {counted}. In these rules it costs {cost}, so the "
                    "total is {penalty}.",
                    counted=value,
                    cost=edition.joker_penalty,
                    **facts,
                )
                return Problem("joker-miscounted", text, (JOKER,))
        return None

    if excess == 0:
        text = _("The tiles do add up to {declared}, but your house rules limit that to {penalty}.", **facts)
        return Problem("cap-forgotten", text)
    as_in_another_edition = joker_counted_as(other.joker_penalty for other in EDITIONS.values())
    if as_in_another_edition:
        return as_in_another_edition
    for tile, cost in zip(rack, costs, strict=True):
        if excess == -cost:
            text = _(
                "You get {declared} if you forget the {tile}. With that tile, the total is {penalty}.",
                tile=tile.name,
                **facts,
            )
            return Problem("tile-forgotten", text, (tile,))
        if excess == cost:
            text = _(
                "You get {declared} if you count the {tile} twice. The total is {penalty}.", tile=tile.name, **facts
            )
            return Problem("tile-counted-twice", text, (tile,))
        if (tile.number, tile.number + excess) in ((6, 9), (9, 6)):
            text = _(
                "You get {declared} if you read the {tile} upside down. The total is {penalty}.",
                tile=tile.name,
                **facts,
            )
            return Problem("tile-upside-down", text, (tile,))
    if declared > penalty:
        text = _("The total is {penalty}, so {declared} is {off} too high.", off=declared - penalty, **facts)
    else:
        text = _("The total is {penalty}, so {declared} is {off} too low.", off=penalty - declared, **facts)
    return joker_counted_as(NUMBERS) or Problem("wrong-total", text)


@dataclass(frozen=True)
class TableVerdict(Verdict):
    """The verdict on a table between two turns."""

    sets: tuple[TileSet, ...]


def check_table(sets: Iterable[Iterable[Tile]], edition: Edition, field: str = "table") -> TableVerdict:
    """Returns whether every set is valid. The problems of the third set have the field "table.2"."""
    laid = lay_out_all(sets, edition)
    problems = turn_kind(edition).set_problems(laid, edition, field)
    return TableVerdict(tuple(problems), laid)


@dataclass(frozen=True)
class Turn(Verdict):
    """The verdict on a turn."""

    sets: tuple[TileSet, ...]  # the table afterwards
    named_move: Move | None  # only for a legal turn in RUNO
    topics: tuple[str, ...]  # of the statements behind the verdict

    @property
    def move(self) -> str | None:
        return self.named_move.key if self.named_move else None


def turn_kind(edition: Edition) -> TurnKind:
    return _KINDS[edition.turn]


def check_turn(
    before: Iterable[Iterable[Tile]],
    played: Iterable[Tile],
    after: Iterable[Iterable[Tile]],
    edition: Edition,
    opened: bool = True,
    unlocked: bool = False,
) -> Turn:
    """Returns whether laying the played tiles could legally turn one table into the other.

    `opened` says that the player opened in an earlier turn, and `unlocked` that RUNO's Unlock Rule applies.
    Raises Refused if a played tile has no colour, or if an opening is too large to decide.
    """
    played = tuple(played)
    require_colours(played)
    kind = turn_kind(edition)
    old = lay_out_all(before, edition)
    new = lay_out_all(after, edition)
    turn = PlayedTurn(old, played, new, edition, opened, unlocked)
    problems = [*_tile_problems(turn), *box_problems(all_tiles(old) + played, edition.box)]
    problems += [fault for fault in kind.set_problems(new, edition, "after") if fault not in problems]
    more, move = kind.judge(turn, problems)
    if problems or not move:
        return Turn((*problems, *more), new, None, kind.topics(opened))
    return Turn((), new, move, move.topics)


def played_between(before: Iterable[Iterable[Tile]], after: Iterable[Iterable[Tile]]) -> Tiles:
    """Returns the tiles that are new on the table."""
    return tuple((Counter(all_tiles(after)) - Counter(all_tiles(before))).elements())


def _tile_problems(turn: PlayedTurn) -> Iterator[Problem]:
    """Yields each way in which the old table and the played tiles do not add up to the new table."""
    before = Counter(all_tiles(turn.before))
    played = Counter(turn.played)
    after = Counter(all_tiles(turn.after))
    taken = before - after
    if not played:
        yield Problem("nothing-laid", _("No tile was played from the rack. A player who plays no tile must draw one."))
    if JOKER in taken:
        text = _("The joker is no longer on the table. If you free a joker, you must play it in the same turn.")
        yield Problem("joker-taken", text, (JOKER,), "before")
    tiles = tuple(tile for tile in taken.elements() if not tile.is_joker)
    if tiles:
        text = ngettext(
            "This tile is no longer on the table: {tiles}. You may not take a tile from the table to your rack.",
            "These tiles are no longer on the table: {tiles}. You may not take a tile from the table to your rack.",
            len(tiles),
            tiles=named(tiles),
        )
        yield Problem("tile-taken", text, tiles, "before")
    tiles = tuple((before + played - after - taken).elements())
    if tiles:
        text = ngettext(
            "This tile was played, but is not in any set after the turn: {tiles}.",
            "These tiles were played, but are not in any set after the turn: {tiles}.",
            len(tiles),
            tiles=named(tiles),
        )
        yield Problem("tile-not-laid", text, tiles, "played")
    tiles = tuple((after - before - played).elements())
    if tiles:
        text = ngettext(
            "This tile was not on the table before, and was not played from the rack: {tiles}.",
            "These tiles were not on the table before, and were not played from the rack: {tiles}.",
            len(tiles),
            tiles=named(tiles),
        )
        yield Problem("tile-from-nowhere", text, tiles, "after")
