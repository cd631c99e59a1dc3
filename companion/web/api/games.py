"""The calls for a game as a whole."""

from flask import Response

from companion.records import values
from companion.records.games import seats
from companion.records.games.clock import TapJson, tap_clock
from companion.records.games.openings import OpeningJson, record_opening
from companion.records.games.settings import Settings, change_settings
from companion.records.games.starting import NewGame, Rematch, new_game, start_rematch
from companion.records.games.store import get_game
from companion.web.access import own_scorebook, scorer, start_own_game, viewer
from companion.web.api import GAME, blueprint
from companion.web.api.answers import created, full_url, game_answer, game_links, versions_in, with_version
from companion.web.api.bodies import json_body
from companion.web.http.limits import count
from companion.web.http.phone import today
from companion.web.http.polling import version_json


class Newcomer(values.Body):
    name: values.Name
    carried: values.Carried | None = None


class Leaving(values.Body):
    left: values.Flag


@blueprint.post("/games")
def create_game() -> Response:
    had_scorebook = own_scorebook()
    scorebook, game = start_own_game(new_game(json_body(NewGame), today()))
    new = {} if had_scorebook else {"scorebook_url": full_url("scorebook.join", scorebook.link)}
    return created(game_links(game) | new)


@blueprint.get(GAME)
def show_game(link: str) -> Response:
    access = viewer(link)
    if access.version in versions_in("If-None-Match"):
        return with_version(Response(), access.version, 304)
    return game_answer(get_game(access.key))


@blueprint.get(f"{GAME}/version")
def show_version(link: str) -> dict[str, object]:
    return version_json(viewer(link).version)


@blueprint.patch(GAME)
def change_game(link: str) -> Response:
    return game_answer(change_settings(scorer(link), json_body(Settings), versions_in("If-Match")))


@blueprint.post(f"{GAME}/rematch")
def rematch(link: str) -> Response:
    key = scorer(link)
    count("games")
    return created(game_links(start_rematch(key, json_body(Rematch), today())))


@blueprint.post(f"{GAME}/seats")
def add_seat(link: str) -> Response:
    key, body = scorer(link), json_body(Newcomer)
    return game_answer(seats.join(key, body.name, body.carried), 201)


@blueprint.patch(f"{GAME}/seats/<int:seat>")
def change_seat(link: str, seat: int) -> Response:
    return game_answer(seats.set_left(scorer(link), seat, json_body(Leaving).left))


@blueprint.post(f"{GAME}/openings")
def add_opening(link: str) -> Response:
    return game_answer(record_opening(scorer(link), json_body(OpeningJson)), 201)


@blueprint.post(f"{GAME}/clock")
def tap(link: str) -> Response:
    return game_answer(tap_clock(scorer(link), json_body(TapJson)))
