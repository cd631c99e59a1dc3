"""Starting a game, and changing its rules, length and details."""

from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games import settings as game_settings
from companion.games import settings as keeping
from companion.games import starting
from companion.games.access import GAME_COOKIE, owner, owns, scorer, start_own_game
from companion.games.changes import Setup
from companion.games.game import GameRecord, scores_version
from companion.games.listing import last_started
from companion.games.settings import Settings, change_settings, with_settings
from companion.games.setup_forms import ChangeSetupForm, DetailsForm, NewGameForm, next_game_fields, setup_fields
from companion.games.store import get_game
from companion.games.views import to_board
from companion.rules.language import _
from companion.rules.rounds import PointsRound, Total
from companion.scorebook.players import recent_names
from companion.scorebook.saved_rules import list_saved_rules, require_free_name, save_rules
from companion.web.access import own_scorebook
from companion.web.phone import notify, remember, remembered, today

blueprint = Blueprint("setup", __name__)


@blueprint.route("/new", methods=["GET", "POST"])
def new_game() -> ResponseReturnValue:
    scorebook = own_scorebook()
    earlier, saved = (recent_names(scorebook.id), list_saved_rules(scorebook.id)) if scorebook else ([], [])
    last = last_started(scorebook.id) if scorebook else None
    form = NewGameForm.sent_or(next_game_fields(last.setup) if last else {}, saved)
    if form.validate() and form.is_submitted() and (settings := form.new_game(earlier)):
        with form.showing_problems():
            game = starting.new_game(settings, today())
            if form.named_rules:
                require_free_name(form.named_rules, saved)
            scorebook, game = start_own_game(game)
            if form.named_rules:
                save_rules(scorebook.id, form.named_rules)
            return to_board(game.score_link)
    return render_template("games/new.html", form=form, earlier=earlier), form.status


@blueprint.route("/g/<token:link>/settings", methods=["GET", "POST"])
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
    return render_template("games/settings.html", game=game, owner=owns(key), form=form), form.status


@blueprint.route("/g/<token:link>/settings/rules", methods=["GET", "POST"])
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
        "games/rules.html", game=game, form=form, comparison=comparison, version=scores_version(game.version)
    )
    return page, form.status


@blueprint.post("/g/<token:link>/end")
def end(link: str) -> ResponseReturnValue:
    change_settings(scorer(link), Settings(ended=True))
    return to_board()


@blueprint.post("/g/<token:link>/play-on")
def play_on(link: str) -> ResponseReturnValue:
    game_settings.play_on(scorer(link))
    return to_board()


@blueprint.post("/g/<token:link>/statistics")
def statistics(link: str) -> ResponseReturnValue:
    keeping.count_in_statistics(owner(link), request.form.get("counts") == "yes")
    return redirect(url_for("setup.settings", _anchor="keeping"), 303)


@blueprint.post("/g/<token:link>/delete")
def delete(link: str) -> ResponseReturnValue:
    game = keeping.set_deleted(owner(link), True)
    if remembered(GAME_COOKIE) == link:
        remember(GAME_COOKIE, None)
    notify(_("The game was deleted."), undo=url_for("results.restore_game", uid=game.uid))
    return redirect(url_for("results.history"), 303)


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


class Comparison(NamedTuple):
    before: GameRecord
    after: GameRecord
    dropped: list[int]  # the numbers of rounds that would no longer count
    added: list[int]
    typed_totals: bool  # some racks are known as totals only, so another joker cost cannot reach them


def compare(before: GameRecord, after: GameRecord) -> Comparison | None:
    """Returns None if the totals, the places, the ending and the rounds that count all stay as they are."""
    pairs = list(zip(before.score.rows, after.score.rows, strict=True))
    dropped = [old.number for old, new in pairs if old.counted and not new.counted]
    added = [new.number for old, new in pairs if new.counted and not old.counted]
    typed_totals = before.rules.joker_penalty != after.rules.joker_penalty and _has_typed_totals(before)
    if pairs and (dropped or added or typed_totals or _result(before) != _result(after)):
        return Comparison(before, after, dropped, added, typed_totals)
    return None


def _result(game: GameRecord) -> tuple[object, ...]:
    score = game.score
    return score.totals, score.wins, score.ranks, score.finished


def _has_typed_totals(game: GameRecord) -> bool:
    for played in game.history.current_rounds:
        if isinstance(played.entry, PointsRound) or any(isinstance(rack, Total) for rack in played.entry.racks):
            return True
    return False
