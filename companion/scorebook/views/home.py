"""Home, and the scorebook's own page with its link."""

import re
from typing import NamedTuple

from flask import Blueprint, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select
from wtforms import StringField

from companion.games.access import (
    GAME_COOKIE,
    WATCH_COOKIE,
    KnownGame,
    last_changed_first,
    last_seen,
    replace_scorebook_link,
    running_game,
)
from companion.games.at_table import MovedOn, tonight
from companion.games.listing import latest_games
from companion.rules.language import _
from companion.rules.notation import parse_tiles
from companion.rules.problems import NotFound, Problem, Refused
from companion.scorebook.players import recent_names
from companion.scorebook.standings import Period, standings
from companion.storage.database import check_health, db, reading
from companion.storage.links import GONE, TOKEN, erase_scorebook, follow_scorebook_link
from companion.storage.models import Game, Scorebook
from companion.web.access import (
    SCOREBOOK_COOKIE,
    earlier_scorebooks,
    go_to,
    own_scorebook,
    remember_earlier,
    required_scorebook,
    url_to_share,
)
from companion.web.errors import DAMAGED, answer
from companion.web.forms import Form
from companion.web.phone import notify, on_phone, remember, remembered

blueprint = Blueprint("scorebook", __name__)


ERASE = _("DELETE")
GAMES_SHOWN = 3  # on Home, of the running games and of the finished ones


class Summary(NamedTuple):
    """What tells one scorebook from another."""

    link: str
    games: int
    names: list[str]  # the latest players first


def summarise(scorebook: Scorebook) -> Summary:
    with reading():
        games = db.session.scalars(select(func.count()).where(Game.scorebook_id == scorebook.id, ~Game.deleted)).one()
    return Summary(scorebook.link, games, recent_names(scorebook.id))


class PastedLinkForm(Form):
    """An app on an iPhone's Home Screen has no address bar to open a link with."""

    pasted = StringField(_("Paste the link to a scorebook or a game"))

    def path(self) -> str:
        """Returns the link's path alone, since it may name this server by another address."""
        found = re.search(f"/[a-z]/{TOKEN}", self.pasted.data or "")
        if found is None:
            why = _("That is not a link to a scorebook or a game. Copy the whole link.")
            raise Refused(Problem("not-a-link", why, field="pasted"))
        return found[0]


@blueprint.route("/", methods=["GET", "POST"])
def home() -> ResponseReturnValue:
    form = PastedLinkForm()
    if form.validate_on_submit():
        with form.showing_problems():
            return redirect(form.path(), 303)
    scorebook = own_scorebook()
    games, shut_out = _last_seen()
    evening = None
    if scorebook:
        remember(SCOREBOOK_COOKIE, scorebook.link)  # browsers keep a cookie for 400 days from its last setting
        games = [known for known in games if known.game.scorebook_id != scorebook.id]
        for finished in (False, True):
            games += [KnownGame(game, game.score_link) for game in latest_games(scorebook.id, GAMES_SHOWN, finished)]
        evening = tonight(scorebook.id, on_phone(), still_open=True)
    games = _latest_first(games)
    if evening:  # its one card stands for all its tables
        games = [known for known in games if not known.game.at_table]
    earlier = [summarise(each) for each in earlier_scorebooks()]
    if earlier:
        remember_earlier()
    return render_template(
        "scorebook/home.html",
        form=form,
        scorebook=scorebook,
        standings=standings(scorebook.id, Period(), order=None, system_number=None) if scorebook else None,
        earlier=earlier,
        evening=evening,
        shut_out_of_game=shut_out and not scorebook,
        shut_out_of_scorebook=remembered(SCOREBOOK_COOKIE) and not scorebook,
        welcome=parse_tiles("r7 b7 j o7"),
        running=[known for known in games if not known.game.score.finished],
        finished=[known for known in games if known.game.score.finished],
    ), form.status


def _latest_first(games: list[KnownGame]) -> list[KnownGame]:
    """The running game comes before all others, so that Home, Check and Rules mean the same one."""
    games = last_changed_first(games)
    running = running_game()
    if running is None:
        return games
    return [running] + [known for known in games if known.game.id != running.game.id]


def _last_seen() -> tuple[list[KnownGame], bool]:
    """Returns the games that this phone last watched and scored, and whether a link to one has stopped working."""
    games = {}
    shut_out = False
    for cookie in (WATCH_COOKIE, GAME_COOKIE):  # of two links to one game, the later one is kept
        try:
            known = last_seen(cookie)
            if known:
                games[known.game.id] = known
        except MovedOn:
            remember(cookie, None)
        except NotFound:
            remember(cookie, None)
            shut_out = True
    return list(games.values()), shut_out


@blueprint.get("/health")
def health() -> ResponseReturnValue:
    check_health()
    if current_app.config["DATABASE_DAMAGED"]:
        return answer(503, [DAMAGED])
    return {"ok": True}


@blueprint.get("/scorebook")
def show() -> str:
    url = url_to_share("scorebook.join", link=required_scorebook().link)
    return render_template("scorebook/scorebook.html", url=url, word=ERASE)


@blueprint.route("/s/<token:link>", methods=["GET", "POST"])
def join(link: str) -> ResponseReturnValue:
    """Makes this the phone's scorebook. A phone that has another is asked first."""
    joining = follow_scorebook_link(link)
    if joining is None:
        raise NotFound(GONE)
    in_use = own_scorebook()
    if in_use and in_use.id != joining.id:
        if request.method != "POST":
            return render_template("scorebook/join.html", opened=summarise(joining), in_use=summarise(in_use))
        remember_earlier(in_use)
    remember(SCOREBOOK_COOKIE, joining.link)
    return go_to("scorebook.home")


@blueprint.post("/scorebook/link")
def replace_link() -> ResponseReturnValue:
    scorebook = replace_scorebook_link(required_scorebook().id)
    remember(SCOREBOOK_COOKIE, scorebook.link)
    notify(_("The scorebook and all its games now have new links. Only this phone has them."))
    return go_to("scorebook.show")


@blueprint.post("/scorebook/erase")
def erase() -> ResponseReturnValue:
    scorebook = required_scorebook()
    if request.form.get("word", "").strip().casefold() != str(ERASE).casefold():
        raise Refused(Problem("not-confirmed", _("Type {word} to confirm. Nothing was deleted.", word=ERASE)))
    erase_scorebook(scorebook.id)
    for cookie in (SCOREBOOK_COOKIE, GAME_COOKIE, WATCH_COOKIE):
        remember(cookie, None)
    notify(_("The scorebook was deleted permanently."))
    return go_to("scorebook.home")
