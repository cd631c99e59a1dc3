"""Checks a turn by the table that it leaves.

In every edition the tiles must add up and the sets must be valid. The edition's kind of turn judges the rest.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from companion.rules.box import box_problems
from companion.rules.editions.edition import Edition
from companion.rules.language import _, ngettext
from companion.rules.notation import require_colours
from companion.rules.problems import Problem, Verdict
from companion.rules.sets import TileSet, lay_out
from companion.rules.tiles import JOKER, Tile, Tiles, all_tiles, named
from companion.rules.turns.kind import Move, PlayedTurn, TurnKind
from companion.rules.turns.rummikub import Rummikub
from companion.rules.turns.runo import Runo

_KINDS: dict[str, TurnKind] = {"rummikub": Rummikub(), "runo": Runo()}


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
    old = tuple(lay_out(tiles, edition) for tiles in before)
    new = tuple(lay_out(tiles, edition) for tiles in after)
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
        yield Problem("nothing-laid", _("Nothing was laid from the rack. A player who lays nothing draws a tile."))
    if JOKER in taken:
        text = _("The freed joker left the table. It must be back in a set in the same turn.")
        yield Problem("joker-taken", text, (JOKER,), "before")
    tiles = tuple(tile for tile in taken.elements() if not tile.is_joker)
    if tiles:
        text = ngettext(
            "{tiles} has left the table. A tile on the table never goes to a rack.",
            "{tiles} have left the table. A tile on the table never goes to a rack.",
            len(tiles),
            tiles=named(tiles),
        )
        yield Problem("tile-taken", text, tiles, "before")
    tiles = tuple((before + played - after - taken).elements())
    if tiles:
        text = ngettext(
            "{tiles} was played, but is in none of the sets afterwards.",
            "{tiles} were played, but are in none of the sets afterwards.",
            len(tiles),
            tiles=named(tiles),
        )
        yield Problem("tile-not-laid", text, tiles, "played")
    tiles = tuple((after - before - played).elements())
    if tiles:
        text = ngettext(
            "{tiles} comes from neither the table nor the tiles played.",
            "{tiles} come from neither the table nor the tiles played.",
            len(tiles),
            tiles=named(tiles),
        )
        yield Problem("tile-from-nowhere", text, tiles, "after")
