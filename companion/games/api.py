"""The JSON calls for a game."""

import time

from flask import Blueprint, Response, jsonify, make_response, render_template, request
from werkzeug.http import parse_etags

from companion.games import rounds, seats
from companion.games import rounds as undo
from companion.games.access import scorer, start_own_game, viewer
from companion.games.changes import DeclaredOpening, RoundJson, SavedRound, entry_json
from companion.games.forms import MergeForm, Outbox, waiting_in
from companion.games.game import GameRecord
from companion.games.rounds import OpeningJson, record_opening
from companion.games.settings import Settings, change_settings
from companion.games.starting import NewGame, Rematch, new_game, start_rematch
from companion.games.store import get_game
from companion.games.sync import Undecided, take_waiting
from companion.games.timer import TapJson, tap_clock
from companion.rules.rounds import seated
from companion.rules.scoring import ScoredRound
from companion.storage import values
from companion.web.access import own_scorebook
from companion.web.calls import created, full_url, json_body
from companion.web.errors import problems_json
from companion.web.limits import count
from companion.web.phone import today

blueprint = Blueprint("games_api", __name__, url_prefix="/api")


GAME = "/games/<token:link>"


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
    return created(game_links(game.score_link, game.watch_link) | new)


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
    game = start_rematch(key, json_body(Rematch), today())
    return created(game_links(game.score_link, game.watch_link))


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


class Correction(RoundJson):
    date: values.Day | None = None


class NewRound(Correction):
    id: values.RoundId
    seen: values.Count
    device: values.Mark = ""
    again: values.Flag = False


class Revision(values.Body):
    id: values.RoundId
    revision: values.Count


@blueprint.post(f"{GAME}/rounds")
def record_round(link: str) -> Response:
    key, body = scorer(link), json_body(NewRound)
    key = key._replace(device=body.device)
    game = rounds.record_round(key, body.id, body.seen, body.entry, body.date, today(), body.again)
    return game_answer(game, 201)


@blueprint.put(f"{GAME}/rounds/<path:round_id>")
def correct_round(link: str, round_id: str) -> Response:
    key, body = scorer(link), json_body(Correction)
    return game_answer(rounds.correct_round(key, round_id, body.entry, versions_in("If-Match"), body.date))


@blueprint.delete(f"{GAME}/rounds/<path:round_id>")
def remove_round(link: str, round_id: str) -> Response:
    return game_answer(rounds.correct_round(scorer(link), round_id, None, versions_in("If-Match")))


@blueprint.post(f"{GAME}/undo")
def undo_change(link: str) -> Response:
    key = scorer(link)
    if json_body(dict[str, object]):
        body = json_body(Revision)
        return game_answer(rounds.undo_revision(key, body.id, body.revision))
    return game_answer(undo.undo(key))


@blueprint.post(f"{GAME}/redo")
def redo_change(link: str) -> Response:
    key = scorer(link)
    json_body(values.Body)
    return game_answer(undo.redo(key))


@blueprint.post(f"{GAME}/sync")
def sync(link: str) -> Response:
    """What the pages send. Its answer leaves out the game, so that a long one costs no more."""
    key, outbox = scorer(link), json_body(Outbox)
    waiting = waiting_in(outbox)
    try:
        game = take_waiting(key._replace(device=outbox.device), waiting)
    except Undecided as question:
        form = MergeForm.asking(question, outbox.device, waiting)
        html = render_template("games/_merge.html", form=form, question=question)
        return make_response(jsonify(problems=problems_json(question.problems), form=html), 409)
    return jsonify(version=game.version)


def game_answer(game: GameRecord, status: int = 200) -> Response:
    return with_version(jsonify(game_json(game)), game.version, status)


def with_version(response: Response, version: str, status: int) -> Response:
    response.status_code = status
    response.headers.update({"ETag": f'"{version}"', "Server-Time": f"{time.time():.3f}"})
    return response


def versions_in(header: str) -> list[str]:
    """Compression adds ":gzip" to an ETag, and a proxy may make it weak. The version is the same."""
    return [tag.partition(":")[0] for tag in parse_etags(request.headers.get(header)).as_set(include_weak=True)]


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
    """It holds no link, so a watcher may see all of it."""
    setup, score = game.setup, game.score
    return {
        "edition": setup.edition.key,
        "house_rules": setup.house_rules,
        "length": {"rounds": setup.length, "target": setup.target},
        "date": setup.date.isoformat(),
        "title": setup.title,
        "note": setup.note,
        "ended": setup.ended,
        "finished": score.finished,
        "seen": game.rounds_recorded,
        "next_starter": game.next_starter,
        "sitting_out": game.sitting_out,
        "players": [
            {"name": game.names[at], "total": score.totals[at], "wins": score.wins[at], "rank": score.ranks[at]}
            | {"carried": seat.carried, "carried_wins": seat.carried_wins, "left": seat.left}
            for at, seat in enumerate(setup.seats)
        ],
        "rounds": [_round_json(game, played, row) for played, row in game.rounds],
        "openings": [_opening_json(game, opening) for opening in game.openings],
        "clock": _clock_json(game) if game.taps else None,
    }


def _round_json(game: GameRecord, played: SavedRound, row: ScoredRound) -> dict[str, object]:
    known = game.history.rounds[played.id]
    return entry_json(seated(played.entry, len(game.names))) | {
        "id": played.id,
        "place": known.place,
        "revision": len(known.revisions),
        "number": row.number,
        "date": game.day_of(played).isoformat(),
        "starter": played.starter,
        "points": row.result.points,
        "winners": row.result.winners,
        "counted": row.counted,
    }


def _opening_json(game: GameRecord, opening: DeclaredOpening) -> dict[str, object]:
    verdict = opening.verdict(game.rules)
    declared = {"round": opening.round, "seat": opening.seat, "sets": opening.sets}
    return declared | {"legal": verdict.legal, "points": verdict.points}


def _clock_json(game: GameRecord) -> dict[str, object]:
    shown = ("seat", "pool", "deadline", "paused_at", "blocked", "unlocked", "actions")
    state = {name: getattr(game.clock, name) for name in shown}
    return state | {"opened": sorted(game.clock.opened), "taps": len(game.taps)}


def version_json(version: str) -> dict[str, object]:
    # Phones time the turn clock by the server's time, not by their own.
    return {"version": version, "now": round(time.time(), 3)}
