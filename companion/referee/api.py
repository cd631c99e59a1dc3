"""The referee's calls. A check that could be read answers 200, legal or not."""

from flask import Blueprint
from pydantic import Field

from companion.referee import questions as referee
from companion.rules import EDITIONS, Edition, Play, with_house_rules
from companion.rules.notation import format_sets, format_tiles
from companion.rules.problems import refuse
from companion.rules.sets import TileSet
from companion.rules.statements import turn_penalty
from companion.storage import values
from companion.web.calls import json_body
from companion.web.errors import problems_json

blueprint = Blueprint("referee_api", __name__, url_prefix="/api")


Answer = dict[str, object]


class CheckBody(referee.Question):
    edition: values.EditionKey
    house_rules: values.HouseRules = Field(default_factory=dict)

    @property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition], self.house_rules)


@blueprint.post("/check/opening")
def check_opening() -> Answer:
    body = _body_with("sets")
    verdict = referee.opening(body, body.rules)
    return {
        "legal": verdict.legal,
        "points": verdict.points,
        "sets": [_set_json(tiles) for tiles in verdict.sets],
        "problems": problems_json(verdict.problems),
    }


@blueprint.post("/check/rack")
def check_rack() -> Answer:
    body = _body_with("rack", "declared")
    verdict = referee.rack(body, body.rules)
    return {
        "legal": verdict.legal,
        "penalty": verdict.penalty,
        "elsewhere": verdict.elsewhere,
        "problems": problems_json(verdict.problems),
    }


@blueprint.post("/check/turn")
def check_turn() -> Answer:
    body = _body_with("before", "played", "after", "opened", "unlocked")
    verdict = referee.turn(body, body.rules)
    return {
        "legal": verdict.legal,
        "move": verdict.move,
        "penalty": None if verdict.legal else " ".join(each.text for each in turn_penalty(body.rules)),
        "problems": problems_json(verdict.problems),
    }


@blueprint.post("/check/best-opening")
def best_opening() -> Answer:
    body = _body_with("rack")
    found = referee.best_opening(body, body.rules)
    return {"can_open": found is not None} | _play_json(found)


@blueprint.post("/check/play")
def best_play() -> Answer:
    body = _body_with("table", "rack", "opened")
    found = referee.play(body, body.rules)
    return {"can_play": found is not None} | _play_json(found)


def _body_with(*fields: str) -> CheckBody:
    """The body of a check that reads these fields. Another check's field is refused like any unknown one."""
    body = json_body(CheckBody)
    others = body.model_fields_set - {"edition", "house_rules", *fields}
    refuse(values.unknown(field) for field in sorted(others))
    return body


def _set_json(tiles: TileSet) -> Answer:
    return {"tiles": format_tiles(tiles), "valid": tiles.valid, "points": tiles.points, "jokers_as": tiles.jokers_as}


def _play_json(found: Play | None) -> Answer:
    if found is None:
        return {"tiles": "", "points": 0, "sets": ""}
    return {"tiles": format_tiles(found.tiles), "points": found.points, "sets": format_sets(found.sets)}
