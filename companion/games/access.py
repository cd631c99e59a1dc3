"""What the link in the address allows in a game, and the games that this phone's cookies lead to."""

import re
from contextlib import suppress
from typing import NamedTuple

from flask import abort, g, request

from companion.games.game import GameKey, GameRecord
from companion.games.links import Access, follow_game_link
from companion.games.listing import latest_games
from companion.games.starting import latest_rematch, start_game
from companion.games.store import get_game
from companion.rules.language import _
from companion.rules.problems import NotFound
from companion.storage.links import TOKEN
from companion.storage.models import Scorebook
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.limits import count
from companion.web.phone import device, remember, remembered

# The games last scored and last watched, so that a guest's home page leads back to them.
GAME_COOKIE = "companion-game"
WATCH_COOKIE = "companion-watch"


class KnownGame(NamedTuple):
    """A game, and the strongest link to it that this device holds."""

    game: GameRecord
    link: str


def viewer(link: str) -> Access:
    if not re.fullmatch(TOKEN, link):
        abort(404)
    g.access = access = follow_game_link(link)
    return access


def scorer(link: str) -> GameKey:
    access = viewer(link)
    if not access.can_score:
        abort(403, _("This link can watch the game, but not change it. Ask for the score link."))
    if request.path.startswith("/api/"):
        return access.key  # a call names its device in its body
    return access.key._replace(device=device())


def owns(key: GameKey) -> bool:
    scorebook = own_scorebook()
    return scorebook is not None and scorebook.id == key.scorebook_id


def owner(link: str) -> GameKey:
    key = scorer(link)
    if not owns(key):
        abort(403, _("Only a device that holds this game’s scorebook can do that."))
    return key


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
