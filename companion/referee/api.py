"""The referee's calls. A check that could be read answers 200, legal or not."""

from typing import Annotated

from flask import Blueprint
from pydantic import AfterValidator, Field, GetPydanticSchema
from pydantic_core import core_schema

from companion.games.changes import RackTotal
from companion.referee import answers
from companion.rules import EDITIONS, Edition, Play, checks, with_house_rules
from companion.rules.notation import format_sets, format_tiles, parse_sets, parse_tiles
from companion.rules.sets import TileSet
from companion.rules.statements import turn_penalty
from companion.rules.tiles import Tiles, all_tiles
from companion.storage import values
from companion.web.calls import json_body
from companion.web.errors import problems_json

blueprint = Blueprint("referee_api", __name__, url_prefix="/api/check")

Json = dict[str, object]

_FROM_TEXT = GetPydanticSchema(lambda _kind, _handler: core_schema.str_schema())
TypedSets = Annotated[tuple[Tiles, ...], _FROM_TEXT, AfterValidator(parse_sets)]
TypedTiles = Annotated[Tiles, _FROM_TEXT, AfterValidator(parse_tiles)]
ColouredTiles = Annotated[Tiles, _FROM_TEXT, AfterValidator(parse_sets), AfterValidator(all_tiles)]


class CheckBody(values.Body):
    edition: values.EditionKey
    house_rules: values.HouseRules = Field(default_factory=dict)

    @property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition], self.house_rules)


class OpeningBody(CheckBody):
    sets: TypedSets


class RackBody(CheckBody):
    rack: TypedTiles
    declared: RackTotal | None = None


class TurnBody(CheckBody):
    before: TypedSets
    played: ColouredTiles
    after: TypedSets
    opened: values.Flag = True
    unlocked: values.Flag = False


class BestOpeningBody(CheckBody):
    rack: ColouredTiles


class PlayBody(CheckBody):
    table: TypedSets
    rack: ColouredTiles
    opened: values.Flag = True


@blueprint.post("/opening")
def check_opening() -> Json:
    body = json_body(OpeningBody)
    verdict = checks.check_opening(body.sets, body.rules)
    return {
        "legal": verdict.legal,
        "points": verdict.points,
        "sets": [_set_json(tiles) for tiles in verdict.sets],
        "problems": problems_json(verdict.problems),
    }


@blueprint.post("/rack")
def check_rack() -> Json:
    body = json_body(RackBody)
    verdict = checks.check_rack(body.rack, body.rules, body.declared)
    return {
        "legal": verdict.legal,
        "penalty": verdict.penalty,
        "elsewhere": verdict.elsewhere,
        "problems": problems_json(verdict.problems),
    }


@blueprint.post("/turn")
def check_turn() -> Json:
    body = json_body(TurnBody)
    verdict = answers.judge_turn(
        body.before, body.played, body.after, body.rules, opened=body.opened, unlocked=body.unlocked
    )
    penalty = None
    if not verdict.legal:
        penalty = " ".join(statement.text for statement in turn_penalty(body.rules))
    return {
        "legal": verdict.legal,
        "move": verdict.move,
        "penalty": penalty,
        "problems": problems_json(verdict.problems),
    }


@blueprint.post("/best-opening")
def best_opening() -> Json:
    body = json_body(BestOpeningBody)
    found = answers.best_opening(body.rack, body.rules)
    return {"can_open": found is not None} | _play_json(found)


@blueprint.post("/play")
def best_play() -> Json:
    body = json_body(PlayBody)
    found = answers.best_play(body.table, body.rack, body.rules, opened=body.opened)
    return {"can_play": found is not None} | _play_json(found)


def _set_json(tiles: TileSet) -> Json:
    return {"tiles": format_tiles(tiles), "valid": tiles.valid, "points": tiles.points, "jokers_as": tiles.jokers_as}


def _play_json(found: Play | None) -> Json:
    if found is None:
        return {"tiles": "", "points": 0, "sets": ""}
    return {"tiles": format_tiles(found.tiles), "points": found.points, "sets": format_sets(found.sets)}
