"""Each check, from its question to its verdict. The pages and the JSON calls share these."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, GetPydanticSchema
from pydantic_core import core_schema

from companion import workers
from companion.games.changes import RackTotal
from companion.rules import Edition, Play, check_opening, check_rack, check_turn, find_opening, find_play
from companion.rules.checks import Opening, Penalty, Turn
from companion.rules.finder import require_finder
from companion.rules.notation import parse_sets, parse_tiles, require_colours
from companion.rules.problems import Problems, refuse
from companion.rules.sets import lay_out, set_problems
from companion.rules.tiles import Tiles
from companion.storage import values
from companion.web.limits import queued

Answer = TypeVar("Answer")

SECONDS_FOR_A_SEARCH = 30
_searches = workers.Lane(megabytes=20)

_FROM_TEXT = GetPydanticSchema(lambda _kind, _handler: core_schema.str_schema())
TypedTiles = Annotated[Tiles, _FROM_TEXT, AfterValidator(parse_tiles)]
TypedSets = Annotated[tuple[Tiles, ...], _FROM_TEXT, AfterValidator(parse_sets)]


class Question(values.Body):
    """Each check reads the fields that it needs."""

    sets: TypedSets | None = None
    rack: TypedTiles | None = None
    declared: RackTotal | None = None
    before: TypedSets | None = None
    played: TypedTiles | None = None
    after: TypedSets | None = None
    table: TypedSets | None = None
    opened: values.Flag = True
    unlocked: values.Flag = False

    def require(self, *fields: str, coloured: str = "") -> None:
        problems = Problems()
        for field in fields:
            if getattr(self, field) is None:
                problems.append(values.missing(field))
        with problems.at(coloured):
            require_colours(getattr(self, coloured, None) or ())
        refuse(problems)


def opening(asked: Question, rules: Edition) -> Opening:
    asked.require("sets")
    return check_opening(asked.sets or (), rules)


def rack(asked: Question, rules: Edition) -> Penalty:
    asked.require("rack")
    return check_rack(asked.rack or (), rules, asked.declared)


def turn(asked: Question, rules: Edition) -> Turn:
    asked.require("before", "played", "after", coloured="played")
    before, played, after = asked.before or (), asked.played or (), asked.after or ()
    if asked.opened:
        return check_turn(before, played, after, rules, True, asked.unlocked)
    return _searched(check_turn, before, played, after, rules, False, asked.unlocked)


def best_opening(asked: Question, rules: Edition) -> Play | None:
    asked.require("rack", coloured="rack")
    return _searched(find_opening, asked.rack, rules)


def play(asked: Question, rules: Edition) -> Play | None:
    asked.require("table", "rack", coloured="rack")
    require_finder(rules)
    # A "no" about a mistyped table would prove nothing about the real one.
    refuse(set_problems([lay_out(each, rules) for each in asked.table or ()], rules, "table"))
    return _searched(find_play, asked.table, asked.rack, rules, asked.opened)


def _searched(search: Callable[..., Answer], *arguments: object) -> Answer:
    with queued("searches"):
        return _searches.run(SECONDS_FOR_A_SEARCH, search, *arguments)
