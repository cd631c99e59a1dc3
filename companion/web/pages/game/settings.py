"""Changing a game: its rules, length and details, ending it, and keeping it."""

from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.records.games import keeping
from companion.records.games import settings as game_settings
from companion.records.games.changes import Setup
from companion.records.games.record import GameRecord, scores_version
from companion.records.games.settings import Settings, change_settings, with_settings
from companion.records.games.store import get_game
from companion.records.scorebooks.saved_rules import list_saved_rules
from companion.rules.language import _
from companion.web.access import GAME_COOKIE, owner, owns, scorer
from companion.web.display.rescoring import compare
from companion.web.forms.game import ChangeSetupForm, DetailsForm, setup_fields
from companion.web.http.notices import notify
from companion.web.http.phone import remember, remembered
from companion.web.pages.game import blueprint, to_board


@blueprint.route("/settings", methods=["GET", "POST"])
def settings(link: str) -> ResponseReturnValue:
    game = get_game(key := scorer(link))
    form = DetailsForm(obj=game.setup, since=len(game.history.steps))
    if form.validate_on_submit():
        opened = game.history.setup_after(form.since.data or 0)
        edits = {
            name: form[name].data for name in ("date", "title", "note") if form[name].data != getattr(opened, name)
        }
        change_settings(key, Settings(**edits))
        return to_board()
    return render_template("game/settings.html", game=game, owner=owns(key), form=form), form.status


@blueprint.route("/settings/rules", methods=["GET", "POST"])
def change_rules(link: str) -> ResponseReturnValue:
    game = get_game(key := scorer(link))
    shown = setup_fields(game.setup) | {"since": len(game.history.steps)} if request.method == "GET" else None
    form = ChangeSetupForm(data=shown, saved=list_saved_rules(key.scorebook_id) if owns(key) else ())
    comparison = None
    if form.validate_on_submit():
        with form.showing_problems():
            edits = _edits(form, game)
            comparison = compare(game, with_settings(game, edits))
            if comparison is None or form.confirmed.data == scores_version(game.version):
                change_settings(key, edits, [game.version])
                return to_board()
    page = render_template(
        "game/rules.html", game=game, form=form, comparison=comparison, version=scores_version(game.version)
    )
    return page, form.status


@blueprint.post("/end")
def end(link: str) -> ResponseReturnValue:
    change_settings(scorer(link), Settings(ended=True))
    return to_board()


@blueprint.post("/play-on")
def play_on(link: str) -> ResponseReturnValue:
    game_settings.play_on(scorer(link))
    return to_board()


@blueprint.post("/statistics")
def statistics(link: str) -> ResponseReturnValue:
    keeping.count_in_statistics(owner(link), request.form.get("counts") == "yes")
    return redirect(url_for(".settings", _anchor="keeping"), 303)


@blueprint.post("/delete")
def delete(link: str) -> ResponseReturnValue:
    game = keeping.set_deleted(owner(link), True)
    if remembered(GAME_COOKIE) == link:
        remember(GAME_COOKIE, None)
    notify(_("The game was deleted."), undo=url_for("scorebook.restore_game", uid=game.uid))
    return redirect(url_for("scorebook.history"), 303)


def _edits(form: ChangeSetupForm, game: GameRecord) -> Settings:
    """Only what was edited on the page, so that one left open undoes nothing that another phone did meanwhile."""
    opened = game.history.setup_after(form.since.data or 0)
    seats = range(len(opened.seats))
    was: dict[str, Any] = dict(ChangeSetupForm(formdata=None, data=setup_fields(opened)).settings(seats))
    sent: dict[str, Any] = dict(form.settings(seats))
    edits = {name: value for name, value in sent.items() if value != was.get(name)}
    if "house_rules" in edits:
        edits["house_rules"] = _edited_rules(game.setup, was["house_rules"], sent["house_rules"])
    for name in edits.keys() & {"carried", "carried_wins"}:
        now = [getattr(seat, name) for seat in game.setup.seats]
        edits[name] = [
            sent[name][at] if at in seats and sent[name][at] != was[name][at] else now[at] for at in range(len(now))
        ]
    return Settings(**edits)


def _edited_rules(setup: Setup, was: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
    edited = {name: sent.get(name) for name in was | sent if sent.get(name) != was.get(name)}
    return {name: value for name, value in (setup.house_rules | edited).items() if value is not None}
