"""The pages of one round: timing it, typing it in, its arithmetic, correcting it, removing it and putting it back."""

import time
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField

from companion.games import rounds
from companion.games.access import scorer, viewer
from companion.games.changes import SavedRound
from companion.games.display import pad_facts, page_of_rounds, saved_round
from companion.games.forms import MergeForm, RoundDateForm, RoundForm, round_fields
from companion.games.game import GameKey, GameRecord
from companion.games.merging import Undecided
from companion.games.saving import save_rounds
from companion.games.store import get_game
from companion.games.timer import TapJson, tap_timer
from companion.games.wording import compared_racks, sums_of
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem
from companion.rules.rounds import seated
from companion.rules.timer import ACTIONS
from companion.storage import values
from companion.storage.links import new_link
from companion.web.access import go_to
from companion.web.forms import ChoiceField, Form, NumberField
from companion.web.phone import today

blueprint = Blueprint("rounds", __name__, url_prefix="/g/<token:link>")
blueprint.add_app_template_global(compared_racks)
blueprint.add_app_template_global(time.time, "now")


@blueprint.route("/rounds/new", methods=["GET", "POST"])
def new_round(link: str) -> ResponseReturnValue:
    key = scorer(link)
    game = get_game(key)
    playing = [*game.playing, request.args.get("ending", type=int)]  # whoever went out did not sit out
    states = [None if seat in playing else "away" for seat in range(len(game.names))]
    return _round_form(key, game, {"ending": request.args.get("ending"), "states": states})


@blueprint.route("/rounds/<int:place>/correct", methods=["GET", "POST"])
def correct_round(link: str, place: int) -> ResponseReturnValue:
    key = scorer(link)
    game = get_game(key)
    saved = _round_at(game, place)
    fields = round_fields(seated(saved.entry, len(game.names)))
    return _round_form(key, game, fields, correcting=saved)


def _round_form(
    key: GameKey, game: GameRecord, fields: dict[str, Any], correcting: SavedRound | None = None
) -> ResponseReturnValue:
    """Shows the form that stands in for the pad where there are no scripts, or saves what was typed into it."""
    if request.method == "GET":
        form = RoundForm(data=fields, id=new_link(), since=len(game.history.steps))
    else:
        form = RoundForm()
    if form.validate_on_submit():
        with form.showing_problems():
            _require_every_seat(game, form.since.data or 0)
            sent = {"": form.unsent_round(len(game.names), correcting.id if correcting else None)}
            try:
                save_rounds(key, sent)
            except Undecided as undecided:
                question = undecided.question
                asking = MergeForm.asking(question, sent)
                return render_template("games/merge.html", form=asking, question=question), 409
            return go_to("game.board")
    return render_template("games/round_form.html", game=game, form=form, correcting=correcting), form.status


def _require_every_seat(game: GameRecord, since: int) -> None:
    """Refuses a form that was opened before someone joined, and so did not ask about them."""
    seats = len(game.names)
    if len(game.history.setup_after(since).seats) < seats and f"states-{seats - 1}" not in request.form:
        why = _(
            "{name} has just joined. Choose whether they played this round, and save it again.", name=game.names[-1]
        )
        raise Conflict(Problem("outdated", why))


@blueprint.post("/merge")
def merge(link: str) -> ResponseReturnValue:
    """Takes the answer to "Which rounds count?". If the game has changed since the question, it asks afresh."""
    key = scorer(link)
    form = MergeForm()
    outbox = form.sent_outbox()
    sent = outbox.by_field()
    try:
        save_rounds(key._replace(device=outbox.device), sent, form.decision)
    except Undecided as undecided:
        question = undecided.question
        if form.decision.is_about(question.game):
            return render_template("games/merge.html", form=form, question=question)
        form = MergeForm.asking(question, sent)
        return render_template("games/merge.html", form=form, question=question, asked_again=True), 409
    return go_to("game.board")


@blueprint.get("/rounds/<int:place>")
def show_round(link: str, place: int) -> str:
    game = get_game(viewer(link).key)
    saved = _round_at(game, place)
    return _round_page(game, saved, RoundDateForm(date=game.day_of(saved)))


def _round_page(game: GameRecord, saved: SavedRound, form: RoundDateForm) -> str:
    known = game.history.rounds[saved.id]
    row = None
    shown = []
    if not saved.removed:
        row = game.score.rows[game.history.count_before(saved, game.history.current_rounds)]
        shown.append((saved, row))
    return render_template(
        "games/round.html",
        game=game,
        known=known,
        row=row,
        sums=sums_of(game, row) if row else [],
        form=form,
        facts=pad_facts(game, shown) | {"saved": saved_round(game, known)},
    )


@blueprint.post("/rounds/<int:place>/remove")
def remove_round(link: str, place: int) -> ResponseReturnValue:
    key = scorer(link)
    saved = _round_at(get_game(key), place)
    rounds.correct_round(key, saved.id, entry=None, versions=[request.form.get("version", "")])
    return go_to("game.board")


@blueprint.post("/rounds/<int:place>/put-back")
def put_round_back(link: str, place: int) -> ResponseReturnValue:
    key = scorer(link)
    saved = _round_at(get_game(key), place)
    rounds.put_back(key, saved.id)
    return go_to("game.board")


@blueprint.post("/rounds/<int:place>/date")
def redate_round(link: str, place: int) -> ResponseReturnValue:
    key = scorer(link)
    game = get_game(key)
    saved = _round_at(game, place)
    form = RoundDateForm()
    if not form.validate():
        return _round_page(game, saved, form), form.status
    rounds.redate_round(key, saved.id, form.date.data or today())
    return go_to("rounds.show_round", place=place)


class TapForm(Form):
    tap = ChoiceField(None, dict.fromkeys((*ACTIONS, "undo", "stop")))
    taps = NumberField(None, values.Count, required=True)
    seats = SelectMultipleField(coerce=int, validate_choice=False)


@blueprint.route("/clock", methods=["GET", "POST"])
def clock(link: str) -> ResponseReturnValue:
    key = scorer(link)
    form = TapForm()
    if form.validate_on_submit():
        with form.showing_problems():
            tap = {"action": form.tap.data, "taps": form.taps.data, "seats": form.seats.data or None}
            tap_timer(key, values.decode(TapJson, tap))
            return go_to("rounds.clock")
    game = get_game(key)
    page = page_of_rounds(game, None)
    facts = pad_facts(game, page.rounds)
    return render_template("games/timer.html", game=game, page=page, facts=facts, form=form), form.status


def _round_at(game: GameRecord, place: int) -> SavedRound:
    if place >= game.rounds_recorded:
        abort(404)
    return list(game.history.rounds.values())[place].saved
