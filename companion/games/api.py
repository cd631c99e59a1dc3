"""The JSON calls for a game. docs/api.md describes each of them."""

import time
from dataclasses import replace
from typing import Annotated

from flask import Blueprint, Response, jsonify, make_response, render_template, request
from pydantic import Field
from werkzeug.http import parse_etags

from companion.games import rounds, settings
from companion.games.access import scorer, start_own_game, viewer
from companion.games.at_table import MovedOn, earlier_game
from companion.games.changes import Change, DeclaredOpening, RoundJson, SavedRound, entry_json
from companion.games.forms import MergeForm
from companion.games.game import MOST_CHANGES, OFFLINE, GameKey, GameRecord
from companion.games.history import replay
from companion.games.merging import Undecided
from companion.games.saving import Late, NextRound, Outbox, UnsentRound, save_rounds
from companion.games.starting import NewGame, Rematch, new_game, start_rematch
from companion.games.store import get_game
from companion.games.timer import TapJson, tap_timer
from companion.rules.rounds import seated
from companion.rules.scoring import ScoredRound
from companion.storage import values
from companion.web.access import own_scorebook
from companion.web.calls import created, full_url, json_body
from companion.web.errors import problems_json
from companion.web.limits import count
from companion.web.phone import on_phone, today

blueprint = Blueprint("games_api", __name__, url_prefix="/api")

GAME = "/games/<token:link>"


class NewGameJson(NewGame):
    id: values.RoundId = ""  # made up by the caller, so that a retry starts no second game
    seconds_ago: Annotated[float, Field(strict=True, ge=0, le=10**9)] = 0  # when it was begun, if that was offline


class NewcomerJson(values.Body):
    name: values.Name
    carried: values.Carried | None = None


class LeavingJson(values.Body):
    left: values.Flag


class CorrectionJson(RoundJson):
    date: values.TypedDay | None = None


class NewRoundJson(CorrectionJson):
    id: values.RoundId
    seen: values.Count
    device: values.Mark = ""
    again: values.Flag = False


class RevisionJson(values.Body):
    id: values.RoundId
    revision: values.Count


@blueprint.post("/games")
def create_game() -> Response:
    body = json_body(NewGameJson)
    began = time.time() - body.seconds_ago
    game = new_game(body, on_phone(began).date())
    device = OFFLINE if "seconds_ago" in body.model_fields_set else ""
    game = replace(game, history=replay([Change(at=began, setup=game.setup, device=device)]))
    had_scorebook = own_scorebook()
    scorebook, game = start_own_game(game, body.id)
    answer = game_links(game.score_link, game.watch_link)
    answer["uid"] = game.uid
    if not had_scorebook:
        answer["scorebook_url"] = full_url("scorebook.join", scorebook.link)
    return created(answer)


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
    game = settings.change_settings(scorer(link), json_body(settings.Settings), versions_in("If-Match"))
    return game_answer(game)


@blueprint.post(f"{GAME}/rematch")
def rematch(link: str) -> Response:
    key = scorer(link)
    count("games")
    game = start_rematch(key, json_body(Rematch), today())
    return created(game_links(game.score_link, game.watch_link))


@blueprint.post(f"{GAME}/seats")
def add_seat(link: str) -> Response:
    key = scorer(link)
    body = json_body(NewcomerJson)
    return game_answer(settings.join(key, body.name, handicap=body.carried), 201)


@blueprint.patch(f"{GAME}/seats/<int:seat>")
def change_seat(link: str, seat: int) -> Response:
    game = settings.set_left(scorer(link), seat, json_body(LeavingJson).left)
    return game_answer(game)


@blueprint.post(f"{GAME}/openings")
def add_opening(link: str) -> Response:
    game = rounds.record_opening(scorer(link), json_body(rounds.OpeningJson))
    return game_answer(game, 201)


@blueprint.post(f"{GAME}/clock")
def tap(link: str) -> Response:
    return game_answer(tap_timer(scorer(link), json_body(TapJson)))


@blueprint.post(f"{GAME}/rounds")
def record_round(link: str) -> Response:
    key = scorer(link)
    body = json_body(NewRoundJson)
    entered = body.model_dump(include={"id", "ending", "racks", "date"})
    # `seen` says that the caller is up to date, so `since` lies beyond every step.
    unsent = UnsentRound(**entered, key=body.id, at=time.time(), since=MOST_CHANGES)
    game = save_rounds(key._replace(device=body.device), {"": unsent}, NextRound(body.seen, body.again))
    return game_answer(game, 201)


@blueprint.post(f"{GAME}/sync")
def sync(link: str) -> Response:
    """Takes the pad's outbox. The answer leaves out the game, so that a long game costs no more than a short one."""
    answer = None
    try:
        key = scorer(link)
    except MovedOn:
        key = GameKey(*earlier_game(link))
        answer = Late()
    outbox = json_body(Outbox)
    sent = outbox.by_field()
    try:
        game = save_rounds(key._replace(device=outbox.device), sent, answer)
    except Undecided as undecided:
        question = undecided.question
        html = render_template("games/_merge.html", form=MergeForm.asking(question, sent), question=question)
        return make_response(jsonify(problems=problems_json(undecided.problems), form=html), 409)
    return jsonify(version=game.version)


@blueprint.put(f"{GAME}/rounds/<path:round_id>")
def correct_round(link: str, round_id: str) -> Response:
    key = scorer(link)
    body = json_body(CorrectionJson)
    game = rounds.correct_round(key, round_id, body.entry, versions=versions_in("If-Match"), day=body.date)
    return game_answer(game)


@blueprint.delete(f"{GAME}/rounds/<path:round_id>")
def remove_round(link: str, round_id: str) -> Response:
    game = rounds.correct_round(scorer(link), round_id, entry=None, versions=versions_in("If-Match"))
    return game_answer(game)


@blueprint.post(f"{GAME}/undo")
def undo_change(link: str) -> Response:
    """With an empty body it takes back the game's latest change, and otherwise one round's latest revision."""
    key = scorer(link)
    if not json_body(dict[str, object]):
        return game_answer(rounds.undo(key))
    body = json_body(RevisionJson)
    return game_answer(rounds.undo_revision(key, body.id, body.revision))


@blueprint.post(f"{GAME}/redo")
def redo_change(link: str) -> Response:
    key = scorer(link)
    json_body(values.Body)  # the body must be {}
    return game_answer(rounds.redo(key))


def game_answer(game: GameRecord, status: int = 200) -> Response:
    return with_version(jsonify(game_json(game)), game.version, status)


def with_version(response: Response, version: str, status: int) -> Response:
    response.status_code = status
    response.headers.update({"ETag": f'"{version}"', "Server-Time": f"{time.time():.3f}"})
    return response


def versions_in(header: str) -> list[str]:
    """Returns the versions that a header of ETags names."""
    tags = parse_etags(request.headers.get(header)).as_set(include_weak=True)  # a proxy may make a tag weak
    return [tag.partition(":")[0] for tag in tags]  # compression adds ":gzip"


def game_links(score_link: str, watch_link: str) -> dict[str, object]:
    return {
        "api_url": full_url("games_api.show_game", score_link),
        "watch_api_url": full_url("games_api.show_game", watch_link),
        "score_url": full_url("game.board", score_link),
        "watch_url": full_url("game.board", watch_link),
        "pdf_url": full_url("printing.game_record", watch_link, kind="pdf"),
        "csv_url": full_url("exchange.export_game", watch_link),
    }


def game_json(game: GameRecord) -> dict[str, object]:
    """Returns the whole game. It holds no link, so a watcher may see all of it."""
    setup = game.setup
    return {
        "edition": setup.edition.key,
        "house_rules": setup.house_rules,
        "length": {"rounds": setup.length, "target": setup.target},
        "date": setup.date.isoformat(),
        "title": setup.title,
        "note": setup.note,
        "ended": setup.ended,
        "finished": game.score.finished,
        "seen": game.rounds_recorded,
        "next_starter": game.next_starter,
        "sitting_out": game.sitting_out,
        "players": [_player_json(game, number) for number in range(len(setup.seats))],
        "rounds": [_round_json(game, saved, row) for saved, row in game.rounds],
        "openings": [_opening_json(game, opening) for opening in game.openings],
        "clock": _timer_json(game) if game.taps else None,
    }


def _player_json(game: GameRecord, number: int) -> dict[str, object]:
    seat = game.setup.seats[number]
    return {
        "name": game.names[number],
        "total": game.score.totals[number],
        "wins": game.score.wins[number],
        "rank": game.score.ranks[number],
        "carried": seat.carried,
        "carried_wins": seat.carried_wins,
        "left": seat.left,
    }


def _round_json(game: GameRecord, saved: SavedRound, row: ScoredRound) -> dict[str, object]:
    known = game.history.rounds[saved.id]
    return entry_json(seated(saved.entry, len(game.names))) | {
        "id": saved.id,
        "place": known.place,
        "revision": len(known.revisions),
        "number": row.number,
        "date": game.day_of(saved).isoformat(),
        "starter": saved.starter,
        "points": row.result.points,
        "winners": row.result.winners,
        "counted": row.counted,
    }


def _opening_json(game: GameRecord, opening: DeclaredOpening) -> dict[str, object]:
    verdict = opening.verdict(game.rules)
    declared = {"round": opening.round, "seat": opening.seat, "sets": opening.sets}
    return declared | {"legal": verdict.legal, "points": verdict.points}


def _timer_json(game: GameRecord) -> dict[str, object]:
    shown = ("seat", "pool", "deadline", "paused_at", "blocked", "unlocked", "actions")
    state = {name: getattr(game.timer, name) for name in shown}
    return state | {"opened": sorted(game.timer.opened), "taps": len(game.taps)}


def version_json(version: str) -> dict[str, object]:
    # Phones run the timer by the server's time, not by their own.
    return {"version": version, "now": round(time.time(), 3)}
