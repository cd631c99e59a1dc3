"""What a check says to each kind of question. One that may have to search for long runs in a worker process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from companion import workers
from companion.referee.forms import CheckForm
from companion.rules import Edition, Play, check_opening, check_rack, check_turn, find_opening, find_play
from companion.rules.checks import Turn, check_table, played_between
from companion.rules.finder import require_finder
from companion.rules.problems import Problem, Verdict, refuse
from companion.rules.sets import AFTER_13, TileSet, box_problems, cut_into_sets, lay_out_all, set_problems, table_of
from companion.rules.tiles import Tile, Tiles
from companion.web.limits import queued

Found = TypeVar("Found")

SECONDS_FOR_A_SEARCH = 30
_searches = workers.Lane(megabytes=20)


class JudgedSet(NamedTuple):
    tiles: TileSet
    problems: list[Problem]
    parts: list[Tiles]  # the valid sets that it holds, if only the breaks between them were forgotten

    @property
    def is_heap(self) -> bool:
        """Whether it is longer than any set, so that a list of its faults would help nobody."""
        return len(self.tiles) > AFTER_13

    @property
    def at_fault(self) -> list[Tile]:
        return [tile for problem in self.problems for tile in problem.tiles]


@dataclass(frozen=True)
class Answer:
    """A verdict, and what the page shows with it."""

    template: str  # in referee/verdicts
    rules: Edition
    verdict: Verdict
    zone: str = ""  # where `sets` lie
    sets: tuple[TileSet, ...] = ()
    played: Tiles = ()  # in a turn
    searched: bool = False  # whether a rack was searched for an opening
    found: Play | None = None  # that opening, or the best play

    @property
    def judged_sets(self) -> list[JudgedSet]:
        judged = []
        for index, tiles in enumerate(self.sets):
            problems = [each for each in self.verdict.problems if each.field == f"{self.zone}.{index}"]
            parts = cut_into_sets(tiles.tiles, self.rules) if problems else []
            judged.append(JudgedSet(tiles, problems, parts))
        return judged

    @property
    def invalid_sets(self) -> list[JudgedSet]:
        return [each for each in self.judged_sets if each.problems]

    @property
    def other_problems(self) -> list[Problem]:
        """The problems that are about no one set."""
        return [problem for problem in self.verdict.problems if "." not in problem.field]

    @property
    def separated(self) -> list[Tiles]:
        """All the sets with the forgotten breaks put in, or nothing if no break was forgotten."""
        sets = []
        for each in self.judged_sets:
            sets += each.parts or [each.tiles.tiles]
        return sets if len(sets) > len(self.sets) else []


def answer_to(kind: str, form: CheckForm, rules: Edition) -> Answer | None:
    """Returns None while there are no tiles to judge. Raises Refused if they cannot be judged."""
    match kind:
        case "opening":
            return _opening(form, rules)
        case "rack" | "best-opening":
            return _rack(form, rules)
        case "play":
            return _play(form, rules)
    return _turn(form, rules)


def _opening(form: CheckForm, rules: Edition) -> Answer | None:
    opening = check_opening(form.sets_in("sets"), rules)
    if not opening.sets:
        return None
    return Answer("opening", rules, opening, "sets", opening.sets)


def _rack(form: CheckForm, rules: Edition) -> Answer | None:
    """Counts the rack. Once every tile has a colour, it also looks for an opening."""
    rack = form.rack_tiles
    if not rack:
        return None
    count = check_rack(rack, rules, form.declared.data)
    if not rules.has_opening or box_problems(rack, rules.box) or any(tile.lacks_colour for tile in rack):
        return Answer("rack", rules, count)
    return Answer("rack", rules, count, searched=True, found=best_opening(rack, rules))


def _table(form: CheckForm, rules: Edition, zone: str) -> Answer | None:
    table = check_table(form.sets_in(zone), rules, zone)
    if not table.sets:
        return None
    return Answer("table", rules, table, zone, table.sets)


def _turn(form: CheckForm, rules: Edition) -> Answer | None:
    """One table is judged by itself. Only a round's first sets are a turn without a table before them."""
    before = form.sets_in("table")
    after = form.sets_in("after")
    opened = not form.not_opened.data
    unlocked = form.unlocked.data
    if not after:
        return _table(form, rules, "table")
    may_be_first = not opened or unlocked
    if table_of(before) == table_of(after) or not (before or may_be_first):
        return _table(form, rules, "after")
    played = played_between(before, after)
    turn = judge_turn(before, played, after, rules, opened=opened, unlocked=unlocked)
    if not turn.legal and not check_table(before, rules, "table").legal:
        return _table(form, rules, "table")  # it was misread or mistyped, and nobody should be fined for that
    return Answer("turn", rules, turn, "after", turn.sets, played)


def _play(form: CheckForm, rules: Edition) -> Answer | None:
    """The table is judged by itself until it is valid and there is a rack."""
    require_finder(rules)
    table = _table(form, rules, "table")
    if not form.rack_tiles or (table and table.verdict.problems):
        return table
    found = best_play(form.sets_in("table"), form.rack_tiles, rules, opened=not form.not_opened.data)
    return Answer("play", rules, Verdict(()), found=found)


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
