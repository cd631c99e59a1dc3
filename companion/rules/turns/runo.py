"""RUNO's turn: one tile, by one of a few named moves.

A turn is judged by listing every legal move with the tile that was played, and looking for one that turns the old
table into the new. Unlike in Rummikub, a *pair* may lie on the table: a split starts a new set with two tiles.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from companion.rules.editions import Edition, Statement, says
from companion.rules.language import _
from companion.rules.problems import Problem
from companion.rules.sets import TileSet, lay_out, set_problems, table_of
from companion.rules.tiles import COLOURS, JOKER, NUMBERS, Tile, Tiles, all_tiles, named
from companion.rules.turns import Move, PlayedTurn, TurnKind

ADD = Move("add", _("Valid: one tile was added to a set"), ("add",))
REPLACE_JOKER = Move("joker", _("Valid: a joker was replaced and played again"), ("add", "joker"))
SPLIT = Move("split", _("Valid: a set was split to start a new one"), ("split", "pair"))
UNLOCK = Move("unlock", _("Valid: a new set under the Unlock Rule"), ("unlock",))


class Runo(TurnKind):
    checks = ("table", "turn", "rack")
    examples = (("b5 b6 b7 b8", "r8", "b5 b6 b7 / b8 r8"), ("b6 b7 b8", "r8", "b6 b7 / b8 r8"))
    frequent_error = _("Playing several tiles in one turn, except under the Unlock Rule.")

    def set_problems(self, table: Sequence[TileSet], edition: Edition, field: str) -> list[Problem]:
        pairs = {f"{field}.{index}": tiles.tiles for index, tiles in enumerate(table) if len(tiles) == 2}
        problems = [problem for problem in set_problems(table, edition, field) if problem.field not in pairs]
        for pair_field, pair in pairs.items():
            if not _pair_can_grow(pair, edition):
                text = _("No third tile could make a set of {tiles}.", tiles=named(pair))
                problems.append(Problem("pair-cannot-grow", text, pair, pair_field))
        return problems

    def judge(self, turn: PlayedTurn, found: Sequence[Problem]) -> tuple[list[Problem], Move | None]:
        move = _find_move(turn)
        tiles_add_up = sorted(all_tiles(turn.before) + turn.played) == sorted(all_tiles(turn.after))
        if move or not turn.played or not tiles_add_up:  # the referee has already reported the last two
            return [], move
        problem = _why_no_move(turn)
        if problem:
            return [problem], None
        if found:
            return [], None
        text = _(
            "In a RUNO turn you add one tile, replace a joker or split one set. This turn rearranges more than that."
        )
        return [Problem("not-a-runo-move", text, turn.played)], None

    def topics(self, opened: bool) -> tuple[str, ...]:
        return "turn", "add", "split", "pair", "joker", "unlock"

    def statements(self, edition: Edition) -> dict[str, Statement]:
        return {
            "turn": says("booklet", _("There is no opening. In your turn, add a tile, split a set or draw.")),
            "add": says("booklet", _("Add one tile from your rack to a set. It may take a joker’s place.")),
            "split": says(
                "booklet",
                _("From a set of 4 or more, take one tile and pair it with one of yours. The set must stay valid."),
            ),
            "pair": says(
                "convention",
                _("The pair may stay if one more tile could make it a set. The next tile added must do so."),
            ),
            "draw": says("booklet", _("Draw one tile. If it fits, you may play it at once.")),
            "choice": says("convention", _("You may draw even when you could play.")),
            "unlock": says(
                "booklet",
                _(
                    "Unlock Rule: if everyone has had a turn without playing a tile, the next player may play one "
                    "new set."
                ),
            ),
            "first-set": says("convention", _("That is also how the first set is played on an empty table.")),
            "penalty": says("convention", _("If a turn breaks the rules, undo it. The rules give no penalty.")),
        }


def _pair_can_grow(pair: Tiles, edition: Edition) -> bool:
    """Returns whether some third tile would make the pair a set."""
    thirds = (Tile(colour, number) for colour in COLOURS for number in NUMBERS)
    return any(lay_out((*pair, third), edition).valid for third in thirds)


def _find_move(turn: PlayedTurn) -> Move | None:
    """Returns the legal move that leads from the old table to the new one, or None."""
    old = table_of(turn.before)
    new = table_of(turn.after)
    if len(turn.played) == 1:
        for move, gone, made in _legal_moves(turn.before, turn.played[0], turn.edition):
            if new + table_of(gone) == old + table_of(made):
                return move
    elif turn.unlocked and lay_out(turn.played, turn.edition).valid and new == old + table_of([turn.played]):
        return UNLOCK
    return None


def _why_no_move(turn: PlayedTurn) -> Problem | None:
    """Returns the rule that an illegal turn breaks, if it is one of the usual mistakes."""
    if len(turn.played) > 1:
        if turn.unlocked:
            text = _("Under the Unlock Rule you may play one new set from your rack, and nothing else.")
            return Problem("unlock-one-set", text, turn.played)
        text = _("In a RUNO turn you play one tile. You may play a whole set only under the Unlock Rule.")
        return Problem("one-tile-only", text, turn.played)
    changed = list(table_of(turn.before) - table_of(turn.after))
    if len(turn.after) > len(turn.before) and len(changed) == 1 and len(changed[0]) < 4:
        return Problem("split-too-small", _("Only a set of 4 or more tiles can be split."), changed[0])
    return None


def _legal_moves(
    table: Sequence[TileSet], tile: Tile, edition: Edition
) -> Iterator[tuple[Move, list[TileSet], list[Tiles]]]:
    """Yields every legal move with this tile: its name, the sets that go, and the sets that take their place."""

    def valid(*tiles: Tile) -> bool:
        return lay_out(tiles, edition).valid

    for old in table:
        if valid(*old, tile):
            move = REPLACE_JOKER if _replaces_inner_joker(tile, old) else ADD
            yield move, [old], [(*old, tile)]
        for taken in set(old):
            rest = _without(old, taken)
            if valid(*rest) and _pair_can_grow((taken, tile), edition):
                yield SPLIT, [old], [rest, (taken, tile)]
    # The tile takes a joker's place, and the joker joins another set.
    for old, other in permutations(table, 2):
        if JOKER in old.tiles and tile != JOKER:
            replaced = (*_without(old, JOKER), tile)
            if valid(*replaced) and valid(*other, JOKER):
                yield REPLACE_JOKER, [old, other], [replaced, (*other, JOKER)]


def _replaces_inner_joker(tile: Tile, run: TileSet) -> bool:
    """Returns whether a joker inside the run stands for this tile. One at an end could stand at the other end too."""
    numbered = [index for index, each in enumerate(run) if not each.is_joker]
    if not numbered:
        return False
    inside = run.faces[numbered[0] : numbered[-1]]
    return tile in inside and tile not in run.tiles


def _without(tiles: TileSet, tile: Tile) -> Tiles:
    """Returns the set's tiles less one copy of `tile`."""
    rest = list(tiles)
    rest.remove(tile)
    return tuple(rest)
