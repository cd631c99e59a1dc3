"""The home page, which resumes the game in progress."""

from flask import current_app, render_template
from flask.typing import ResponseReturnValue

from companion.records.games.links import MovedOn
from companion.records.scorebooks.books import summarise
from companion.records.scorebooks.listing import latest_games
from companion.records.storage.engine import check_health
from companion.rules.notation import parse_tiles
from companion.rules.problems import NotFound
from companion.web.access import (
    GAME_COOKIE,
    SCOREBOOK_COOKIE,
    WATCH_COOKIE,
    KnownGame,
    earlier_scorebooks,
    last_seen,
    own_scorebook,
    remember_earlier,
)
from companion.web.display.club import tonight
from companion.web.http.errors import DAMAGED, answer
from companion.web.http.phone import remember, remembered
from companion.web.pages.scorebook import blueprint


@blueprint.get("/")
def home() -> str:
    cards: dict[int, KnownGame] = {}
    shut_out = False
    for cookie in (WATCH_COOKIE, GAME_COOKIE):
        try:
            if card := last_seen(cookie):
                cards[card.game.id] = card
        except MovedOn:
            remember(cookie, None)
        except NotFound:
            remember(cookie, None)
            shut_out = True
    if scorebook := own_scorebook():
        remember(SCOREBOOK_COOKIE, scorebook.link)  # browsers keep a cookie for 400 days from its last setting
        cards = {key: card for key, card in cards.items() if card.game.scorebook_id != scorebook.id}
        for finished in (False, True):
            cards |= {game.id: KnownGame(game, game.score_link) for game in latest_games(scorebook.id, 3, finished)}
    if evening := scorebook and tonight(scorebook.id):  # it stands for its tables
        cards = {key: card for key, card in cards.items() if not card.game.at_table}
    earlier = [summarise(each) for each in earlier_scorebooks()]
    if earlier:
        remember_earlier()
    latest_first = sorted(cards.values(), key=lambda card: -card.game.history.steps[-1].change.at)
    return render_template(
        "home.html",
        scorebook=scorebook,
        earlier=earlier,
        evening=evening,
        shut_out_of_game=shut_out and not scorebook,
        shut_out_of_scorebook=remembered(SCOREBOOK_COOKIE) and not scorebook,
        welcome=parse_tiles("r7 b7 j o7"),
        running=[card for card in latest_first if not card.game.score.finished],
        finished=[card for card in latest_first if card.game.score.finished],
    )


@blueprint.get("/health")
def health() -> ResponseReturnValue:
    check_health()
    if current_app.config["DATABASE_DAMAGED"]:
        return answer(503, [DAMAGED])
    return {"ok": True}
