"""Who plays: joining, leaving and changing a name, and the rematch with other players."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from companion.games import seats
from companion.games.access import owns, scorer
from companion.games.game import GameKey, GameRecord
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
    game = get_game(key := scorer(link))
    form, others = NewcomerForm(carried=game.handicap or None), _others(key, game)
    if form.validate_on_submit() and (names := form.meant([form.name.data or ""], others)):
        with form.showing_problems():
            seats.join(key, names[0], None if game.at_table else form.carried.data)
            return to_board()
    return render_template("games/players.html", game=game, form=form, earlier=others), form.status


@blueprint.post("/players/<int:seat>")
def leave_or_return(link: str, seat: int) -> ResponseReturnValue:
    seats.set_left(scorer(link), seat, request.form.get("left") == "yes")
    return to_board()


@blueprint.route("/players/names", methods=["GET", "POST"])
def names(link: str) -> ResponseReturnValue:
    game = get_game(key := scorer(link))
    form = SeatsForm(data=None if request.form else {"players": game.names, "since": len(game.history.steps)})
    others = _others(key, game)
    if form.validate_on_submit():
        opened = game.names_in(game.history.setup_after(form.since.data or 0))
        edited = [seat for seat in form.taken if seat < len(opened) and form.players[seat].data != opened[seat]]
        meant = form.meant([form.players[seat].data or "" for seat in edited], others)
        if meant is not None:
            with form.showing_problems():
                seats.reseat(key, dict(zip(edited, meant, strict=True)))
                return to_board()
    return render_template("games/names.html", game=game, form=form, owner=owns(key), earlier=others), form.status


@blueprint.post("/rematch")
def rematch(link: str) -> ResponseReturnValue:
    key = scorer(link)
    count("games")
    return to_board(start_rematch(key, Rematch(), today()).score_link)


@blueprint.route("/rematch/new", methods=["GET", "POST"])
def changed_rematch(link: str) -> ResponseReturnValue:
    game = get_game(key := scorer(link))
    usual = rematch_of(game, Rematch(), today())
    shown = next_game_fields(game.setup) | {"players": usual.names, "starter": usual.setup.starter}
    form = NewGameForm.sent_or(shown, list_saved_rules(key.scorebook_id) if owns(key) else ())
    earlier = [*game.names, *_others(key, game)]
    settings = form.new_game(earlier)
    if settings:
        count("games")
        with form.showing_problems():
            return to_board(start_rematch(key, settings, today()).score_link)
    return render_template("games/new.html", form=form, earlier=earlier, rematch=True), form.status


def _others(key: GameKey, game: GameRecord) -> list[str]:
    """The scorebook's other players, whom a guest must not learn of."""
    return [name for name in recent_names(key.scorebook_id) if name not in game.names] if owns(key) else []
