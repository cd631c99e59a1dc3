"""The calls for a club evening."""

from typing import Annotated

from flask import Blueprint, Response, jsonify, make_response
from pydantic import Field

from companion.clubs.clubs import club_version, follow_club_link
from companion.clubs.evening import EveningRecord, Format
from companion.clubs.evenings import start_evening
from companion.clubs.ranking import Measure
from companion.clubs.seating import MOST_PLAYERS, Method
from companion.clubs.sittings import seat_tables
from companion.clubs.store import follow_evening_link
from companion.games.at_table import evening_links
from companion.storage import values
from companion.storage.links import new_link
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.calls import created, full_url, json_body
from companion.web.limits import count
from companion.web.phone import remember, today

blueprint = Blueprint("clubs_api", __name__, url_prefix="/api")


EVENING = "/evenings/<token:link>"

Names = Annotated[list[values.Name], Field(max_length=MOST_PLAYERS)]


class NewEvening(values.Body):
    edition: values.EditionKey
    players: Names
    house_rules: values.HouseRules = Field(default_factory=dict)
    rounds: values.RoundCount = Format.rounds
    seating: Method = Format.seating
    ranking: Measure = Format.ranking
    carry: values.Flag = Format.carry
    date: values.Day | None = None


class NewSitting(values.Body):
    present: Names | None = None
    top: values.Count | None = None
    carry: values.Flag | None = None
    end_tables: values.Flag = False


@blueprint.post("/evenings")
def create_evening() -> Response:
    had_scorebook, body = own_scorebook(), json_body(NewEvening)
    count("games")
    played_as = Format(**body.model_dump(exclude={"players", "date"}))
    scorebook, evening = start_evening(had_scorebook, played_as, body.players, body.date or today(), new_link())
    remember(SCOREBOOK_COOKIE, scorebook.link)
    new = {} if had_scorebook else {"scorebook_url": full_url("scorebook.join", scorebook.link)}
    return created(_evening_json(evening) | new)


@blueprint.get("/clubs/<token:link>/version")
def show_club_version(link: str) -> dict[str, str]:
    return {"version": club_version(follow_club_link(link))}


@blueprint.get(EVENING)
def show_evening(link: str) -> Response:
    return jsonify(_evening_json(follow_evening_link(link)))


@blueprint.post(f"{EVENING}/sittings")
def add_sitting(link: str) -> Response:
    evening, body = follow_evening_link(link), json_body(NewSitting)
    count("games")
    evening = seat_tables(
        evening,
        evening.present if body.present is None else body.present,
        top=body.top,
        carry=body.carry,
        again=bool(evening.latest and evening.latest.untouched and not body.end_tables),
        end_tables=body.end_tables,
    )
    return make_response(jsonify(_evening_json(evening)), 201)


def _evening_json(evening: EveningRecord) -> dict[str, object]:
    watch_link, _uid = evening_links(evening.key.id)
    sittings = [
        {
            "final": sitting.final,
            "tables": [
                {
                    "number": table.number,
                    "players": [evening.names[player] for player in table.result.players],
                    "finished": table.finished,
                    "api_url": full_url("games_api.show_game", table.score_link),
                    "score_url": full_url("game.board", table.score_link),
                }
                for table in sitting.tables
            ],
        }
        for sitting in evening.sittings
    ]
    ranking = [
        {"name": evening.names[player], "place": place, "finalist": finalist}
        | {"wins": record.wins, "points": record.points, "place_points": record.place_points}
        for place, player, record, finalist in evening.ranking
    ]
    return {
        "api_url": full_url("clubs_api.show_evening", evening.link),
        "watch_url": full_url("watching.watch", watch_link),
        "date": evening.date.isoformat(),
        "format": values.adapter(Format).dump_python(evening.format),
        "sittings": sittings,
        "ranking": ranking,
    }
