"""The scoreboard, the result, the list of changes and the game's links."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games import rounds
from companion.games.access import (
    GAME_COOKIE,
    WATCH_COOKIE,
    owner,
    owns,
    replace_game_link,
    scorer,
    viewer,
    watched_game,
)
from companion.games.at_table import MovedOn, card_link, evening_links
from companion.games.chart import chart_game
from companion.games.display import corrected_seats, cut_names, fresh_step, letters, pad_facts, page_of_rounds
from companion.games.game import GameRecord
from companion.games.starting import latest_rematch
from companion.games.store import get_game
from companion.games.wording import describe, entry_in_words, names_at, rack_in_words, rules_line
from companion.rules.language import _
from companion.web.access import go_to, url_to_share
from companion.web.phone import notify, remember, remembered

blueprint = Blueprint("game", __name__, url_prefix="/g/<token:link>")


STEPS_SHOWN = 30


@blueprint.get("")
def board(link: str) -> ResponseReturnValue:
    watched = watched_game(link)
    if watched and watched.watch_link != link:
        return redirect(url_for("game.board", link=watched.watch_link))
    try:
        access = viewer(link)
    except MovedOn:
        return redirect(url_for("club.table", link=link))
    game = get_game(access.key)
    cookie = GAME_COOKIE if access.can_score else WATCH_COOKIE
    last = remembered(cookie)
    # Looking at a finished game does not take the place of the one that Home leads back to.
    if not last or (last != link and not game.score.finished):
        remember(cookie, link)
    page = page_of_rounds(game, request.args.get("before", type=int))
    return render_template(
        "games/board.html" if access.can_score else "games/watch.html",
        game=game,
        page=page,
        rematch=latest_rematch(game) if access.can_score else None,
        evening_url=evening_url(game) if access.can_score else None,
        facts=pad_facts(game, page.rounds),
        chart=chart_game(game),
        fresh=fresh_step(game) if access.can_score else None,
    )


@blueprint.get("/result")
def result(link: str) -> str:
    game = get_game(viewer(link).key)
    return render_template("games/result.html", game=game, chart=chart_game(game))


@blueprint.get("/changes")
def changes(link: str) -> str:
    game = get_game(viewer(link).key)
    steps = game.history.steps[: max(1, request.args.get("before", len(game.history.steps), type=int))]
    return render_template("games/changes.html", game=game, steps=steps[-STEPS_SHOWN:])


@blueprint.post("/<any(undo, redo):direction>")
def undo(link: str, direction: str) -> ResponseReturnValue:
    step = rounds.undo if direction == "undo" else rounds.redo
    step(scorer(link), request.form.get("steps", 0, type=int))
    return go_to("game.changes") if "stay" in request.form else go_to("game.board")


@blueprint.get("/share")
def share(link: str) -> str:
    key = scorer(link)
    game = get_game(key)
    if link == game.score_link:
        score_url = url_to_share("game.board", link=link)
    else:
        score_url = url_to_share("club.table", link=card_link(link))
    return render_template(
        "games/share.html",
        game=game,
        owner=owns(key),
        watch_url=url_to_share("game.board", link=game.watch_link),
        score_url=score_url,
    )


@blueprint.post("/share/<any(watch, score):kind>")
def replace_link(link: str, kind: str) -> ResponseReturnValue:
    game = replace_game_link(owner(link), score=kind == "score")
    if kind == "score":
        remember(GAME_COOKIE, game.score_link)
    if kind == "score" and not game.at_table:
        notify(
            _(
                "Both links were replaced, for this game and its rematches and earlier games. The old links no "
                "longer work."
            )
        )
    else:
        notify(_("The link was replaced. The old link no longer works."))
    return go_to("game.share", link=game.score_link)


def evening_url(game: GameRecord) -> str | None:
    """Where a table's scoreboard leads: the organiser to their page, and a card's phone to the members'."""
    if not game.at_table or (g.access.link == game.score_link and not owns(game.key)):
        return None
    link, uid = evening_links(game.at_table.evening_id)
    return url_for("evening.evening", uid=uid) if owns(game.key) else url_for("club.watch", link=link)


for _function in (rules_line, names_at, corrected_seats, cut_names, letters, rack_in_words, entry_in_words, describe):
    blueprint.add_app_template_global(_function)
