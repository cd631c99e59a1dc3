"""What the link in the address allows in a game, and the games that this phone's cookies lead to."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from flask import abort, g, request
from sqlalchemy import ColumnElement, bindparam, or_, select, update

from companion.games.at_table import follow_card, replace_club_links
from companion.games.game import GameKey, GameRecord
from companion.games.listing import latest_games
from companion.games.starting import latest_rematch, start_game
from companion.games.store import get_game, load_game
from companion.rules.language import _
from companion.rules.problems import NotFound
from companion.storage.database import db, writing
from companion.storage.links import GONE, TOKEN, new_link
from companion.storage.models import Game, Scorebook
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.limits import count
from companion.web.phone import device, remember, remembered

_LINK = bindparam("link", type_=Game.score_link.type)
_GAME = select(Game.id, Game.scorebook_id, Game.score_link, Game.version, Game.deleted).where(
    or_(Game.score_link == _LINK, Game.watch_link == _LINK)
)
_LINKS = bindparam("links", expanding=True, type_=Game.score_link.type)
_VERSIONS = select(Game.score_link, Game.watch_link, Game.version).where(
    or_(Game.score_link.in_(_LINKS), Game.watch_link.in_(_LINKS)), ~Game.deleted
)


class Access(NamedTuple):
    key: GameKey
    link: str
    can_score: bool
    version: str


def follow_game_link(link: str) -> Access:
    with db.engine.connect() as connection:
        row = connection.execute(_GAME, {"link": link}).first()
    if row is None:
        card = follow_card(link)
        return Access(GameKey(card.id, card.scorebook_id), link, True, card.version)
    if row.deleted:
        raise NotFound(GONE)
    return Access(GameKey(row.id, row.scorebook_id), link, row.score_link == link, row.version)


def versions_behind(links: Collection[str]) -> dict[str, str]:
    """The version of each game that one of these score links and watch links leads to, by link."""
    with db.engine.connect() as connection:
        rows = connection.execute(_VERSIONS, {"links": list(links)}).all()
    return {link: version for *both, version in rows for link in both}


def replace_game_link(key: GameKey, score: bool) -> GameRecord:
    """Reaches every game of the series, since each leads to the later ones. A score link shows the watch link."""
    with writing(key.scorebook_id):
        series = Game.scorebook_id == key.scorebook_id, Game.series == load_game(key).series
        replace_links(("score_link", "watch_link") if score else ("watch_link",), *series)
        return load_game(key)


def replace_scorebook_link(scorebook_id: int) -> Scorebook:
    """Replaces the links of every game and of the club too: the old link showed them all."""
    with writing(scorebook_id):
        replace_links(("score_link", "watch_link"), Game.scorebook_id == scorebook_id)
        replace_club_links(scorebook_id)
        scorebook = db.session.get_one(Scorebook, scorebook_id)
        scorebook.link = new_link()
    return scorebook


def replace_links(kinds: tuple[str, ...], *which: ColumnElement[bool]) -> None:
    ids = db.session.scalars(select(Game.id).where(*which))
    if rows := [{"id": game_id} | {kind: new_link() for kind in kinds} for game_id in ids]:
        db.session.execute(update(Game), rows)
    db.session.expire_all()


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
