"""Who plays: joining, leaving and changing a name, and the rematch with other players."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from companion.games.access import owns, scorer
from companion.games.game import GameKey, GameRecord
from companion.games.settings import join, reseat, set_left
from companion.games.setup_forms import NewcomerForm, NewGameForm, SeatsForm, next_game_fields
from companion.games.starting import Rematch, rematch_of, start_rematch
from companion.games.store import get_game
from companion.games.views import to_board
from companion.scorebook.players import recent_names
from companion.scorebook.saved_rules import list_saved_rules
from companion.web.limits import count
from companion.web.phone import today

blueprint = Blueprint("seats", __name__, url_prefix="/g/<token:link>")


@blueprint.route("/players", methods=["GET", "POST"])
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
                return to_board()
    return render_template("games/players.html", game=game, form=form, earlier=others), form.status


@blueprint.post("/players/<int:seat>")
def leave_or_return(link: str, seat: int) -> ResponseReturnValue:
    set_left(scorer(link), seat, left=request.form.get("left") == "yes")
    return to_board()


@blueprint.route("/players/names", methods=["GET", "POST"])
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
                return to_board()
    return render_template("games/names.html", game=game, form=form, owner=owns(key), earlier=others), form.status


@blueprint.post("/rematch")
def rematch(link: str) -> ResponseReturnValue:
    key = scorer(link)
    count("games")
    return to_board(start_rematch(key, Rematch(), today()).score_link)


@blueprint.route("/rematch/new", methods=["GET", "POST"])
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
            return to_board(start_rematch(key, settings, today()).score_link)
    return render_template("games/new.html", form=form, earlier=earlier, rematch=True), form.status


def _other_players(key: GameKey, game: GameRecord) -> list[str]:
    """Returns the scorebook's other players. A guest must not learn of them."""
    if not owns(key):
        return []
    return [name for name in recent_names(key.scorebook_id) if name not in game.names]
