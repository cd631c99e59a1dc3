"""The checks that may have to search for long, and so run in a worker process."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from companion import workers
from companion.rules import Edition, Play, check_turn, find_opening, find_play
from companion.rules.checks import Turn
from companion.rules.finder import require_finder
from companion.rules.problems import refuse
from companion.rules.sets import lay_out_all, set_problems
from companion.rules.tiles import Tiles
from companion.web.limits import queued

Found = TypeVar("Found")

SECONDS_FOR_A_SEARCH = 30
_searches = workers.Lane(megabytes=20)


def judge_turn(
    before: Sequence[Tiles], played: Tiles, after: Sequence[Tiles], rules: Edition, *, opened: bool, unlocked: bool
) -> Turn:
    """Returns the verdict on a turn. Only a turn that opens needs a search."""
    if opened:
        return check_turn(before, played, after, rules, opened, unlocked)
    return _in_worker(check_turn, before, played, after, rules, opened, unlocked)


def best_opening(rack: Tiles, rules: Edition) -> Play | None:
    """Returns the rack's highest opening, or None if it has none."""
    return _in_worker(find_opening, rack, rules)


def best_play(table: Sequence[Tiles], rack: Tiles, rules: Edition, *, opened: bool) -> Play | None:
    """Returns the play that lays the most tiles, or None. Raises Refused if a set on the table is not valid."""
    require_finder(rules)
    # A "no" about a mistyped table would prove nothing about the real one.
    refuse(set_problems(lay_out_all(table, rules), rules, "table"))
    return _in_worker(find_play, table, rack, rules, opened)


def _in_worker(search: Callable[..., Found], *arguments: object) -> Found:
    with queued("searches"):
        return _searches.run(SECONDS_FOR_A_SEARCH, search, *arguments)
