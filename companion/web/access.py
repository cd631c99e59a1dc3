"""Who may do what: the link in the URL, and the cookies that hold links."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from flask import Flask, abort, current_app, g, request, url_for
from werkzeug.routing import BaseConverter

from companion.records.games.links import Access, follow_game_link, follow_scorebook_link
from companion.records.games.record import TOKEN, GameKey, GameRecord
from companion.records.games.starting import latest_rematch, start_game
from companion.records.games.store import get_game
from companion.records.models import Scorebook
from companion.records.scorebooks.listing import latest_games
from companion.rules.language import _
from companion.rules.problems import Denied, NotFound, Problem
from companion.web.http.limits import count
from companion.web.http.phone import device, remember, remembered

SCOREBOOK_COOKIE = "companion-scorebook"
EARLIER_COOKIE = "companion-earlier-scorebooks"  # their links, so that switching to another loses none
MOST_EARLIER = 20
# The games last scored and last watched, so that a guest's home page leads back to them.
GAME_COOKIE = "companion-game"
WATCH_COOKIE = "companion-watch"


class KnownGame(NamedTuple):
    """A game, and the strongest link to it that this device holds."""

    game: GameRecord
    link: str


class TokenConverter(BaseConverter):
    regex = TOKEN


def install(app: Flask) -> None:
    app.url_map.converters["token"] = TokenConverter

    @app.url_defaults
    def stay_in_game(endpoint: str, values: dict[str, Any]) -> None:
        if "link" not in values and "access" in g and app.url_map.is_endpoint_expecting(endpoint, "link"):
            values["link"] = g.access.link


def viewer(link: str) -> Access:
    if not re.fullmatch(TOKEN, link):
        abort(404)
    g.access = access = follow_game_link(link)
    return access


def scorer(link: str) -> GameKey:
    access = viewer(link)
    if not access.can_score:
        abort(403, _("This link can watch the game, but not change it. Ask for the score link."))
    return access.key if request.blueprint == "api" else access.key._replace(device=device())


def owns(key: GameKey) -> bool:
    scorebook = own_scorebook()
    return scorebook is not None and scorebook.id == key.scorebook_id


def owner(link: str) -> GameKey:
    key = scorer(link)
    if not owns(key):
        abort(403, _("Only a device that holds this game’s scorebook can do that."))
    return key


def own_scorebook() -> Scorebook | None:
    """The cookie is the link itself, so replacing the link shuts the cookie out."""
    if "scorebook" not in g:
        link = remembered(SCOREBOOK_COOKIE)
        g.scorebook = follow_scorebook_link(link) if link else None
    scorebook: Scorebook | None = g.scorebook
    return scorebook


def earlier_scorebooks() -> list[Scorebook]:
    """The scorebooks that this device switched away from, the latest first, as far as their links still work."""
    links = re.findall(TOKEN, request.cookies.get(EARLIER_COOKIE, ""))[:MOST_EARLIER]
    found = [follow_scorebook_link(link) for link in links if link != remembered(SCOREBOOK_COOKIE)]
    return [scorebook for scorebook in found if scorebook]


def remember_earlier(*left: Scorebook) -> None:
    """Adds these to the earlier scorebooks, and renews the cookie."""
    remember(EARLIER_COOKIE, ".".join(scorebook.link for scorebook in (*left, *earlier_scorebooks())))


def required_scorebook() -> Scorebook:
    if scorebook := own_scorebook():
        return scorebook
    why = _("This browser has no scorebook yet. Starting a game makes one.")
    if remembered(SCOREBOOK_COOKIE):
        why = _("This device was shut out of its scorebook: the link was replaced, or the scorebook was erased.")
    raise Denied(Problem("no-scorebook", why))


def last_seen(cookie: str) -> KnownGame | None:
    if not (link := remembered(cookie)):
        return None
    access = follow_game_link(link)
    game = get_game(access.key)
    if rematch := latest_rematch(game):
        return KnownGame(rematch, rematch.score_link if access.can_score else rematch.watch_link)
    return KnownGame(game, link)


def running_game() -> KnownGame | None:
    """The unfinished game that this device last scored, or else that its scorebook last played, or that it watches."""
    seen: dict[str, KnownGame] = {}
    for cookie in (GAME_COOKIE, WATCH_COOKIE):
        with suppress(NotFound):
            if (known := last_seen(cookie)) and not known.game.score.finished:
                seen[cookie] = known
    if GAME_COOKIE in seen:
        return seen[GAME_COOKIE]
    if (scorebook := own_scorebook()) and (games := latest_games(scorebook.id, 1, finished=False)):
        return KnownGame(games[0], games[0].score_link)
    return seen.get(WATCH_COOKIE)


def start_own_game(game: GameRecord) -> tuple[Scorebook, GameRecord]:
    """A browser's first game makes its scorebook."""
    count("games")
    scorebook, game = start_game(own_scorebook(), game)
    remember(SCOREBOOK_COOKIE, scorebook.link)
    return scorebook, game


def url_to_share(endpoint: str, **values: Any) -> str:
    """A full URL that works on another device, even when this one opened the app as localhost."""
    config = current_app.config
    origin = config["PUBLIC_URL"] or (_is_local(request.host_url) and config["PHONE_URL"]) or request.host_url
    return f"{origin.rstrip('/')}{url_for(endpoint, **values)}"


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"
