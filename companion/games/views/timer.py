"""The timer's page."""

import time

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField

from companion.games.access import scorer
from companion.games.pad import pad_facts
from companion.games.store import get_game
from companion.games.timer import TapJson, tap_timer
from companion.games.views.board import page_of_rounds
from companion.rules.timer import ACTIONS
from companion.storage import values
from companion.web.forms import ChoiceField, Form, NumberField

blueprint = Blueprint("timer", __name__, url_prefix="/g/<token:link>")
blueprint.add_app_template_global(time.time, "now")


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
            return redirect(url_for("timer.clock"), 303)
    game = get_game(key)
    page = page_of_rounds(game, None)
    facts = pad_facts(game, page.rounds)
    return render_template("games/timer.html", game=game, page=page, facts=facts, form=form), form.status
