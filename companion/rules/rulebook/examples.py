"""Legal and illegal examples for the rules pages. Their verdicts come from the checks themselves."""

from dataclasses import dataclass
from typing import Literal

from companion.rules.editions.edition import Edition
from companion.rules.language import Text, _
from companion.rules.notation import parse_sets, parse_tiles
from companion.rules.referee.opening import check_opening
from companion.rules.referee.turn import check_turn
from companion.rules.sets import TileSet, lay_out, set_problems
from companion.rules.tiles import Tiles

# By the code of the first problem, or the key of the move.
_CAPTIONS = {
    "13-joined-to-1": _("13 never joins 1"),
    "repeated-colour": _("a colour twice"),
    "too-short": _("leaves a set too short"),
    "joker-taken": _("the joker must stay"),
    "split-too-small": _("only 4 or more can be split"),
    "split": _("a split, leaving a pair"),
}


@dataclass(frozen=True)
class Example:
    """A picture of some sets, with a tick or a cross. A turn also shows the table before and the tiles played."""

    kind: Literal["set", "opening", "turn"]
    legal: bool
    caption: Text
    sets: tuple[TileSet, ...]
    before: tuple[TileSet, ...] = ()
    played: Tiles = ()


def set_example(text: str, edition: Edition) -> Example:
    tiles = lay_out(parse_tiles(text), edition)
    problems = set_problems([tiles], edition, "sets")
    if problems:
        caption = _CAPTIONS[problems[0].code]
    elif len({tile.colour for tile in tiles}) == 1:
        caption = _("a run")
    else:
        caption = _("a group")
    return Example("set", not problems, caption, (tiles,))


def opening_examples(edition: Edition) -> tuple[Example, ...]:
    """Returns the lowest opening that is enough and, if there is one, the highest that falls short."""
    # The candidates are a red run beside none to five high groups, which covers every minimum that can be set.
    groups = [f"b{number} k{number} o{number}" for number in range(13, 8, -1)]
    candidates = ["r9 b9 k9"]
    for count in range(len(groups) + 1):
        for first in range(1, 12):
            candidates.append(" / ".join([*groups[:count], f"r{first} r{first + 1} r{first + 2}"]))
    openings = [check_opening(parse_sets(text), edition) for text in candidates]

    enough = min((each for each in openings if each.legal), key=lambda each: each.points)
    examples = [Example("opening", True, _("opens with {points}", points=enough.points), enough.sets)]
    short = max((each for each in openings if not each.legal), key=lambda each: each.points, default=None)
    if short:
        caption = _("{points}: {short} short", points=short.points, short=edition.opening_points - short.points)
        examples.append(Example("opening", False, caption, short.sets))
    return tuple(examples)


def turn_example(before: str, played: str, after: str, edition: Edition) -> Example:
    old = tuple(lay_out(tiles, edition) for tiles in parse_sets(before))
    from_rack = parse_tiles(played)
    turn = check_turn(old, from_rack, parse_sets(after), edition)
    reason = turn.problems[0].code if turn.problems else turn.move
    caption = _CAPTIONS.get(reason or "", _("every tile is in a set"))
    return Example("turn", turn.legal, caption, turn.sets, old, from_rack)
