"""Rummikub's turn: lay any tiles, and rearrange the table at will."""

from collections.abc import Iterator, Sequence

from companion.rules.editions import Edition, Statement, says
from companion.rules.finder import can_open, find_opening
from companion.rules.house_rules import with_house_rules
from companion.rules.language import Text, _, ngettext
from companion.rules.problems import Problem
from companion.rules.sets import lay_out, points_short, table_of
from companion.rules.tiles import all_tiles
from companion.rules.turns import Move, PlayedTurn, TurnKind


class Rummikub(TurnKind):
    checks = ("opening", "rack", "best-opening", "table", "turn", "play")
    examples = (("b5 b6 b7 b8", "r8 k8", "b5 b6 b7 / b8 r8 k8"), ("b6 b7 b8", "r8 k8", "b6 b7 / b8 r8 k8"))
    frequent_error = _("Counting tiles from the table towards your opening.")

    def judge(self, turn: PlayedTurn, found: Sequence[Problem]) -> tuple[list[Problem], Move | None]:
        impossible = any(problem.code == "too-many-copies" for problem in found)
        if turn.opened or not turn.played or impossible:
            return [], None
        return list(_opening_problems(turn)), None

    def topics(self, opened: bool) -> tuple[str, ...]:
        if opened:
            return "turn", "joker", "draw"
        return "opening", "opening-turn", "turn", "joker", "draw"

    def statements(self, edition: Edition) -> dict[str, Statement]:
        if edition.opening_points:
            opening = _(
                "To open, play sets from your own rack that add up to {points} or more.", points=edition.opening_points
            )
        else:
            opening = _("To open, play one or more sets from your own rack.")
        if edition.table_on_opening_turn:
            table = _("Once you have opened, you may use the sets on the table in the same turn.")
        else:
            table = _("You may not use the sets on the table until the turn after your opening.")
        penalty_changed = edition.penalty_draws != edition.unfinished_draws
        return {
            "opening": says(
                edition.standing("opening_points"), opening, _("A joker counts as the tile it stands for.")
            ),
            "opening-turn": says(edition.standing("table_on_opening_turn"), table),
            "turn": says(
                "booklet",
                _("Play at least one tile from your rack."),
                _("You may rearrange the table, as long as every tile stays on it and every set is valid at the end."),
            ),
            "draw": says(
                "booklet",
                _(
                    "Or draw one tile, even if you could play. Your turn then ends, so you cannot play that tile "
                    "until your next turn."
                ),
            ),
            "penalty": says("house" if penalty_changed else "booklet", _penalty(edition)),
            "illegal": says(
                "convention", _("If a turn breaks the rules, the penalty is the same as for not finishing it.")
            ),
        }


def _penalty(edition: Edition) -> Text:
    """Returns the sentence on what an unfinished manipulation costs."""
    if not edition.penalty_draws:
        return _("If you cannot finish rearranging the table, put it back as it was and take back your tiles.")
    if edition.timer_optional and "turn_seconds" not in edition.house:
        return ngettext(
            "If you cannot finish rearranging the table, put it back as it was and take back your tiles. "
            "If you use a timer, also draw {count} tile.",
            "If you cannot finish rearranging the table, put it back as it was and take back your tiles. "
            "If you use a timer, also draw {count} tiles.",
            edition.penalty_draws,
        )
    return ngettext(
        "If you cannot finish rearranging the table, put it back as it was, take back your tiles and "
        "draw {count} tile.",
        "If you cannot finish rearranging the table, put it back as it was, take back your tiles and "
        "draw {count} tiles.",
        edition.penalty_draws,
    )


def _opening_problems(turn: PlayedTurn) -> Iterator[Problem]:
    """Yields what is wrong with the turn as a player's opening."""
    edition = turn.edition
    old = table_of(turn.before)
    new = table_of(turn.after)
    touched = all_tiles(old - new)  # the tiles of the old sets that changed
    if not edition.table_on_opening_turn:
        if not touched:
            # The new sets are the opening, so they count as they were laid.
            points = sum(lay_out(tiles, edition).points for tiles in (new - old).elements())
            if points < edition.opening_points:
                yield points_short(points, edition)
            return
        text = _("You may not use the sets on the table until the turn after your opening.")
        yield Problem("table-on-opening-turn", text, touched, "before")

    # The opening may have been rearranged since it was laid, so it is enough that the played tiles hold one.
    if can_open(turn.played, edition):
        return
    if touched:
        text = _(
            "This opening uses tiles from the table. The tiles from the rack must add up to {needed} on their own.",
            needed=edition.opening_points,
        )
        yield Problem("opening-borrows", text, turn.played, "played")
    if edition.opening_points:
        best = find_opening(turn.played, with_house_rules(edition, {"opening_points": 0}))
        yield points_short(best.points if best else 0, edition)
