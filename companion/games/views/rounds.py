"""One round: typing it in, its arithmetic, correcting it, removing it and putting it back."""

from collections.abc import Sequence
from itertools import islice

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games import rounds
from companion.games.access import scorer, viewer
from companion.games.changes import SavedRound
from companion.games.forms import MergeForm, RoundDateForm, RoundForm, typed_round, waiting_in
from companion.games.game import GameKey, GameRecord
from companion.games.history import RoundHistory
from companion.games.pad import pad_facts, saved_round
from companion.games.store import get_game
from companion.games.sync import Undecided, UnsentRound, take_waiting
from companion.games.views import to_board
from companion.games.wording import sums_of
from companion.rules.rounds import seated
from companion.storage.links import new_link
from companion.web.phone import today

blueprint = Blueprint("rounds", __name__, url_prefix="/g/<token:link>")


@blueprint.route("/rounds/new", methods=["GET", "POST"])
def new_round(link: str) -> ResponseReturnValue:
    game = get_game(key := scorer(link))
    playing = [*game.playing, request.args.get("ending", type=int)]  # whoever went out did not sit out
    states = [None if seat in playing else "away" for seat in range(len(game.names))]
    return _typed(key, game, {"ending": request.args.get("ending"), "states": states})


@blueprint.route("/rounds/<int:place>/correct", methods=["GET", "POST"])
def correct_round(link: str, place: int) -> ResponseReturnValue:
    game = get_game(key := scorer(link))
    played = _at(game, place).saved
    return _typed(key, game, typed_round(seated(played.entry, len(game.names))), played)


@blueprint.get("/rounds/<int:place>")
def show_round(link: str, place: int) -> str:
    game = get_game(viewer(link).key)
    known = _at(game, place)
    row = game.row_of(known.saved)
    return render_template(
        "games/round.html",
        game=game,
        known=known,
        row=row,
        sums=sums_of(game, row) if row else [],
        form=RoundDateForm(date=game.day_of(known.saved)),
        facts=pad_facts(game, [(known.saved, row)] if row else []) | {"saved": saved_round(game, known)},
    )


@blueprint.post("/rounds/<int:place>/remove")
def remove_round(link: str, place: int) -> ResponseReturnValue:
    key = scorer(link)
    rounds.correct_round(key, _at(get_game(key), place).saved.id, None, [request.form.get("version", "")])
    return to_board()


@blueprint.post("/rounds/<int:place>/put-back")
def put_round_back(link: str, place: int) -> ResponseReturnValue:
    key = scorer(link)
    rounds.put_back(key, _at(get_game(key), place).saved.id)
    return to_board()


@blueprint.post("/rounds/<int:place>/date")
def redate_round(link: str, place: int) -> ResponseReturnValue:
    key, form = scorer(link), RoundDateForm()
    form.require_valid()
    rounds.redate_round(key, _at(get_game(key), place).saved.id, form.date.data or today())
    return redirect(url_for("rounds.show_round", place=place), 303)


@blueprint.post("/merge")
def merge(link: str) -> ResponseReturnValue:
    key, form = scorer(link), MergeForm()
    outbox = form.sent()
    key = key._replace(device=outbox.device)
    waiting = waiting_in(outbox)
    try:
        take_waiting(key, waiting, None if form.earlier.data else form.decision)
    except Undecided as question:
        if not form.decision.is_about(question.game):
            return _ask(question, key, waiting, moved_on=True)
        form.move_up()
        return render_template("games/merge.html", form=form, question=question)
    return to_board()


def _typed(
    key: GameKey, game: GameRecord, fields: dict[str, object], correcting: SavedRound | None = None
) -> ResponseReturnValue:
    blank = fields | {"id": new_link(), "since": len(game.history.steps)}
    form = RoundForm(data=blank if request.method == "GET" else None)
    if form.validate_on_submit():
        with form.showing_problems():
            waiting = [form.waiting(len(game.names), correcting.id if correcting else None)]
            try:
                take_waiting(key, waiting)
            except Undecided as question:
                return _ask(question, key, waiting)
            return to_board()
    return render_template("games/round_form.html", game=game, form=form, correcting=correcting), form.status


def _ask(
    question: Undecided, key: GameKey, waiting: Sequence[UnsentRound], moved_on: bool = False
) -> ResponseReturnValue:
    form = MergeForm.asking(question, key.device, waiting)
    return render_template("games/merge.html", form=form, question=question, moved_on=moved_on), 409


def _at(game: GameRecord, place: int) -> RoundHistory:
    if place >= game.rounds_recorded:
        abort(404)
    return next(islice(game.history.rounds.values(), place, None))
