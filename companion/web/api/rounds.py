"""The calls for a game's rounds, and for walking its history."""

from flask import Response, jsonify, make_response, render_template

from companion.records import values
from companion.records.games import rounds, undo
from companion.records.games.entries import RoundJson
from companion.records.games.merging import Undecided, take_waiting
from companion.web.access import scorer
from companion.web.api import GAME, blueprint
from companion.web.api.answers import game_answer, versions_in
from companion.web.api.bodies import json_body
from companion.web.forms.merge import MergeForm, Outbox, waiting_in
from companion.web.http.errors import problems_json
from companion.web.http.phone import today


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
        html = render_template("game/_merge.html", form=form, question=question)
        return make_response(jsonify(problems=problems_json(question.problems), form=html), 409)
    return jsonify(version=game.version)
