"""The turn clock's screen."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from companion.games.access import scorer
from companion.games.pad import pad_facts
from companion.games.store import get_game
from companion.games.timer import TapJson, tap_clock
from companion.rules.timer import ACTIONS
from companion.storage import values
from companion.web.forms import ChoiceField, Form, NumberField

blueprint = Blueprint("timer", __name__, url_prefix="/g/<token:link>")


class TapForm(Form):
    tap = ChoiceField(None, dict.fromkeys((*ACTIONS, "undo", "stop")))
    taps = NumberField(None, values.Count, required=True)


@blueprint.route("/clock", methods=["GET", "POST"])
def clock(link: str) -> ResponseReturnValue:
    key, form = scorer(link), TapForm()
    if form.validate_on_submit():
        with form.showing_problems():
            tap_clock(key, TapJson(action=form.tap.data, taps=form.taps.data or 0))
            return redirect(url_for("timer.clock"), 303)
    game = get_game(key)
    return render_template("games/clock.html", game=game, facts=pad_facts(game, []), form=form), form.status
