"""Starting a game or a rematch, and changing its rules, length, details and players."""

from typing import NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games import starting
from companion.games.access import GAME_COOKIE, owner, owns, scorer, start_own_game
from companion.games.game import GameKey, GameRecord, scores_version
from companion.games.listing import last_started
from companion.games.settings import (
    Settings,
    change_settings,
    count_in_statistics,
    join,
    play_on,
    reseat,
    set_deleted,
    set_left,
    with_settings,
)
from companion.games.setup_forms import (
    ChangeSetupForm,
    DetailsForm,
    NewcomerForm,
    NewGameForm,
    SeatsForm,
    next_game_fields,
    setup_fields,
)
from companion.games.starting import Rematch, rematch_of, start_rematch
from companion.games.store import get_game
from companion.rules.language import _
from companion.rules.rounds import PointsRound, Total
from companion.scorebook.players import recent_names
from companion.scorebook.saved_rules import list_saved_rules, require_free_name, save_rules
from companion.web.access import go_to, own_scorebook
from companion.web.forms import as_typed
from companion.web.limits import count
from companion.web.phone import notify, remember, remembered, today

blueprint = Blueprint("setup", __name__)
blueprint.add_app_template_filter(as_typed)


@blueprint.route("/new", methods=["GET", "POST"])
def new_game() -> ResponseReturnValue:
    scorebook = own_scorebook()
    earlier = recent_names(scorebook.id) if scorebook else []
    saved = list_saved_rules(scorebook.id) if scorebook else []
    last = last_started(scorebook.id, online=True) if scorebook else None
    form = NewGameForm.sent_or(next_game_fields(last.setup) if last else {}, saved)
    wanted = form.new_game(earlier)
    if wanted:
        with form.showing_problems():
            game = starting.new_game(wanted, today())
            if form.named_rules:
                require_free_name(form.named_rules, saved)
            scorebook, game = start_own_game(game)
            if form.named_rules:
                save_rules(scorebook.id, form.named_rules)
            return go_to("game.board", link=game.score_link)
    return render_template("games/new.html", form=form, earlier=earlier), form.status


@blueprint.route("/g/<token:link>/settings", methods=["GET", "POST"])
def settings(link: str) -> ResponseReturnValue:
    key = scorer(link)
    game = get_game(key)
    form = DetailsForm(obj=game.setup, since=len(game.history.steps))
    if form.validate_on_submit():
        change_settings(key, form.edits(game))
        return go_to("game.board")
    return render_template("games/settings.html", game=game, owner=owns(key), form=form), form.status


@blueprint.route("/g/<token:link>/settings/rules", methods=["GET", "POST"])
def change_rules(link: str) -> ResponseReturnValue:
    """A change that alters the result is shown first, and made once it is confirmed for this version of the game."""
    key = scorer(link)
    game = get_game(key)
    version = scores_version(game.version)
    saved = list_saved_rules(key.scorebook_id) if owns(key) else []
    shown = setup_fields(game.setup) | {"since": len(game.history.steps)}
    form = ChangeSetupForm(data=None if request.method == "POST" else shown, saved=saved)
    comparison = None
    if form.validate_on_submit():
        with form.showing_problems():
            edits = form.edits(game)
            comparison = compare(game, with_settings(game, edits))
            if comparison is None or form.confirmed.data == version:
                change_settings(key, edits, [game.version])
                return go_to("game.board")
    page = render_template("games/rules.html", game=game, form=form, comparison=comparison, version=version)
    return page, form.status


@blueprint.post("/g/<token:link>/end")
def end(link: str) -> ResponseReturnValue:
    change_settings(scorer(link), Settings(ended=True))
    return go_to("game.board")


@blueprint.post("/g/<token:link>/play-on")
def one_more_round(link: str) -> ResponseReturnValue:
    play_on(scorer(link))
    return go_to("game.board")


@blueprint.post("/g/<token:link>/statistics")
def statistics(link: str) -> ResponseReturnValue:
    count_in_statistics(owner(link), request.form.get("counts") == "yes")
    return go_to("setup.settings", _anchor="keeping")


@blueprint.post("/g/<token:link>/delete")
def delete(link: str) -> ResponseReturnValue:
    game = set_deleted(owner(link), True)
    if remembered(GAME_COOKIE) == link:
        remember(GAME_COOKIE, None)
    notify(_("The game was deleted."), undo=url_for("results.restore_game", uid=game.uid))
    return go_to("results.history")


@blueprint.route("/g/<token:link>/players", methods=["GET", "POST"])
def players(link: str) -> ResponseReturnValue:
    """Lists the players, and seats a newcomer."""
    key = scorer(link)
    game = get_game(key)
    form = NewcomerForm(carried=game.handicap or None)
    others = _other_players(key, game)
    if form.validate_on_submit():
        meant = form.meant([form.name.data or ""], others)
        if meant:
            with form.showing_problems():
                join(key, meant[0], handicap=None if game.at_table else form.carried.data)
                return go_to("game.board")
    return render_template("games/players.html", game=game, form=form, earlier=others), form.status


@blueprint.post("/g/<token:link>/players/<int:seat>")
def leave_or_return(link: str, seat: int) -> ResponseReturnValue:
    set_left(scorer(link), seat, left=request.form.get("left") == "yes")
    return go_to("game.board")


@blueprint.route("/g/<token:link>/players/names", methods=["GET", "POST"])
def names(link: str) -> ResponseReturnValue:
    """Changes the names that were edited on the page, so that a page left open undoes nothing done meanwhile."""
    key = scorer(link)
    game = get_game(key)
    form = SeatsForm(data=None if request.form else {"players": game.names, "since": len(game.history.steps)})
    others = _other_players(key, game)
    if form.validate_on_submit():
        shown = game.names_in(game.history.setup_after(form.since.data or 0))
        edited = {}
        for seat, name in enumerate(shown):
            if seat in form.taken and form.players[seat].data != name:
                edited[seat] = form.players[seat].data or ""
        meant = form.meant(list(edited.values()), others)
        if meant is not None:
            with form.showing_problems():
                reseat(key, dict(zip(edited, meant, strict=True)))
                return go_to("game.board")
    return render_template("games/names.html", game=game, form=form, owner=owns(key), earlier=others), form.status


@blueprint.post("/g/<token:link>/rematch")
def rematch(link: str) -> ResponseReturnValue:
    key = scorer(link)
    count("games")
    return go_to("game.board", link=start_rematch(key, Rematch(), today()).score_link)


@blueprint.route("/g/<token:link>/rematch/new", methods=["GET", "POST"])
def changed_rematch(link: str) -> ResponseReturnValue:
    key = scorer(link)
    game = get_game(key)
    usual = rematch_of(game, Rematch(), today())
    shown = next_game_fields(game.setup) | {"players": usual.names, "starter": usual.setup.starter}
    form = NewGameForm.sent_or(shown, list_saved_rules(key.scorebook_id) if owns(key) else ())
    earlier = [*game.names, *_other_players(key, game)]
    settings = form.new_game(earlier)
    if settings:
        count("games")
        with form.showing_problems():
            return go_to("game.board", link=start_rematch(key, settings, today()).score_link)
    return render_template("games/new.html", form=form, earlier=earlier, rematch=True), form.status


def _other_players(key: GameKey, game: GameRecord) -> list[str]:
    """Returns the scorebook's other players. A guest must not learn of them."""
    if not owns(key):
        return []
    return [name for name in recent_names(key.scorebook_id) if name not in game.names]


class Comparison(NamedTuple):
    """What a change of settings would do to a game's result."""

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
    for saved in game.history.current_rounds:
        if isinstance(saved.entry, PointsRound) or any(isinstance(rack, Total) for rack in saved.entry.racks):
            return True
    return False
