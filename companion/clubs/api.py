"""The JSON calls for a club evening."""

from dataclasses import asdict

from flask import Blueprint, Response
from pydantic import Field

from companion.clubs.club import club_version, follow_club_link
from companion.clubs.club_file import PlayerNames
from companion.clubs.evening import EveningFormat, EveningRecord, SeatingMethod, Sitting, follow_evening_link
from companion.clubs.organising import EveningSettings, finish_evening, seat_tables, start_evening
from companion.clubs.ranking import Measure, RankedPlayer
from companion.games.at_table import evening_links
from companion.storage import values
from companion.storage.links import new_link
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.calls import created, full_url, json_body
from companion.web.limits import count
from companion.web.phone import remember, today

blueprint = Blueprint("clubs_api", __name__, url_prefix="/api")


class NewEvening(values.Body):
    edition: values.EditionKey
    players: PlayerNames
    house_rules: values.HouseRules = Field(default_factory=dict)
    rounds: values.RoundCount = EveningFormat.rounds
    seating: SeatingMethod = EveningFormat.seating
    ranking: Measure = EveningFormat.ranking
    carry: values.Flag = EveningFormat.carry
    date: values.TypedDay | None = None
    title: values.Title = ""
    in_season: values.Flag = True


class NewSitting(values.Body):
    present: PlayerNames | None = None
    top: values.Count | None = None
    carry: values.Flag | None = None
    end_tables: values.Flag = False


@blueprint.post("/evenings")
def create_evening() -> Response:
    had_scorebook = own_scorebook()
    body = json_body(NewEvening)
    count("games")
    played_as = EveningFormat(**body.model_dump(exclude={"players", "title", "date", "in_season"}))
    settings = EveningSettings(body.title, body.date or today(), body.in_season, played_as)
    scorebook, evening = start_evening(had_scorebook, new_link(), settings, body.players)
    remember(SCOREBOOK_COOKIE, scorebook.link)
    answer = _evening_json(evening)
    if not had_scorebook:
        answer["scorebook_url"] = full_url("scorebook.join", scorebook.link)
    return created(answer)


@blueprint.get("/evenings/<token:link>")
def show_evening(link: str) -> dict[str, object]:
    return _evening_json(follow_evening_link(link))


@blueprint.post("/evenings/<token:link>/sittings")
def add_sitting(link: str) -> tuple[dict[str, object], int]:
    evening = follow_evening_link(link)
    body = json_body(NewSitting)
    count("games")
    evening = seat_tables(
        evening,
        evening.present if body.present is None else body.present,
        top=body.top,
        carry=body.carry,
        again=bool(evening.latest and evening.latest.untouched and not body.end_tables),
        may_end=None if body.end_tables else (),
    )
    return _evening_json(evening), 201


@blueprint.post("/evenings/<token:link>/finish")
def finish(link: str) -> dict[str, object]:
    evening = follow_evening_link(link)
    json_body(values.Body)
    return _evening_json(finish_evening(evening))


@blueprint.get("/clubs/<token:link>/version")
def show_club_version(link: str) -> dict[str, str]:
    return {"version": club_version(follow_club_link(link))}


def _evening_json(evening: EveningRecord) -> dict[str, object]:
    members_link, _uid = evening_links(evening.id)
    return {
        "api_url": full_url("clubs_api.show_evening", evening.link),
        "watch_url": full_url("club.watch", members_link),
        "title": evening.title,
        "date": evening.date.isoformat(),
        "in_season": evening.in_season,
        "finished": evening.finished,
        "format": asdict(evening.format),
        "sittings": [_sitting_json(evening, sitting) for sitting in evening.sittings],
        "ranking": [_ranking_json(evening, line) for line in evening.ranking],
    }


def _sitting_json(evening: EveningRecord, sitting: Sitting) -> dict[str, object]:
    tables = [
        {
            "number": table.number,
            "players": evening.names_of(table.players),
            "finished": table.finished,
            "api_url": full_url("games_api.show_game", table.score_link),
            "score_url": full_url("game.board", table.score_link),
        }
        for table in sitting.tables
    ]
    return {"final": sitting.final, "tables": tables}


def _ranking_json(evening: EveningRecord, line: RankedPlayer) -> dict[str, object]:
    return {
        "name": evening.names[line.player],
        "place": line.place,
        "finalist": bool(line.final),
        "rounds": line.results.rounds,
        "wins": line.results.wins,
        "points": line.results.points,
        "place_points": line.results.place_points,
    }
