"""The turn clock's screen."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from companion.records import values
from companion.records.games.clock import TapJson, tap_clock
from companion.records.games.store import get_game
from companion.rules.clock import ACTIONS
from companion.web.access import scorer
from companion.web.display.pad import pad_facts
from companion.web.forms.base import ChoiceField, Form, NumberField
from companion.web.pages.game import blueprint


class TapForm(Form):
    tap = ChoiceField(None, dict.fromkeys((*ACTIONS, "undo", "stop")))
    taps = NumberField(None, values.Count, required=True)


@blueprint.route("/clock", methods=["GET", "POST"])
def clock(link: str) -> ResponseReturnValue:
    key, form = scorer(link), TapForm()
    if form.validate_on_submit():
        with form.showing_problems():
            tap_clock(key, TapJson(action=form.tap.data, taps=form.taps.data or 0))
            return redirect(url_for(".clock"), 303)
    game = get_game(key)
    return render_template("game/clock.html", game=game, facts=pad_facts(game, []), form=form), form.status
