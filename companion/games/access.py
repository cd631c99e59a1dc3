"""The links that lead to a game: what each allows, replacing them, and the ones that a phone remembers.

A score link can change its game, and leads on to the rematches. A watch link only shows, and leads to the game of its
series that was last played. The scorebook's link opens all of its games.
"""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from flask import abort, g, request
from sqlalchemy import ColumnElement, bindparam, or_, select, update

from companion.games.at_table import follow_card, replace_club_links
from companion.games.game import GameKey, GameRecord
from companion.games.listing import last_played, latest_games
from companion.games.starting import start_game
from companion.games.store import get_game
from companion.rules.language import _
from companion.rules.problems import NotFound
from companion.storage.database import db, reading, writing
from companion.storage.links import GONE, TOKEN, new_link
from companion.storage.models import Game, Scorebook
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.limits import count
from companion.web.phone import device, remember, remembered

# The games last scored and last watched, so that a guest's home page leads back to them.
GAME_COOKIE = "companion-game"
WATCH_COOKIE = "companion-watch"

# Nearly every request runs one of these, so they are built only once.
_LINK = bindparam("link", type_=Game.score_link.type)
_GAME = select(Game.id, Game.scorebook_id, Game.score_link, Game.version, Game.deleted).where(
    or_(Game.score_link == _LINK, Game.watch_link == _LINK)
)
_LINKS = bindparam("links", expanding=True, type_=Game.score_link.type)
_VERSIONS = select(Game.score_link, Game.watch_link, Game.version).where(
    or_(Game.score_link.in_(_LINKS), Game.watch_link.in_(_LINKS)), ~Game.deleted
)


class Access(NamedTuple):
    """The game that a link leads to, and what the link allows."""

    key: GameKey
    link: str
    can_score: bool
    version: str


class KnownGame(NamedTuple):
    """A game, and the strongest link to it that this device holds."""

    game: GameRecord
    link: str


def follow_game_link(link: str) -> Access:
    """Follows a score link, a watch link or the link on a club table's card. Raises NotFound if it leads nowhere."""
    with db.engine.connect() as connection:
        row = connection.execute(_GAME, {"link": link}).first()
    if row is None:
        card = follow_card(link)
        return Access(GameKey(card.id, card.scorebook_id), link, can_score=True, version=card.version)
    if row.deleted:
        raise NotFound(GONE)
    return Access(GameKey(row.id, row.scorebook_id), link, can_score=row.score_link == link, version=row.version)


def versions_behind(links: Collection[str]) -> dict[str, str]:
    """Returns the version of each game that one of these score links and watch links leads to, by link."""
    versions = {}
    with db.engine.connect() as connection:
        for row in connection.execute(_VERSIONS, {"links": list(links)}):
            versions[row.score_link] = row.version
            versions[row.watch_link] = row.version
    return versions


def watched_game(link: str) -> GameRecord | None:
    """Returns the game that a watch link shows now, even if its own game was deleted. Other links give None."""
    with reading():
        own = db.session.execute(select(Game.scorebook_id, Game.series).where(Game.watch_link == link)).first()
    if own is None:
        return None
    return last_played(own.scorebook_id, own.series)


def viewer(link: str) -> Access:
    """Lets in any link to a game. The page's addresses then carry the same link."""
    if not re.fullmatch(TOKEN, link):
        abort(404)
    access = follow_game_link(link)
    g.access = access
    return access


def scorer(link: str) -> GameKey:
    """Lets in only a link that may change the game."""
    access = viewer(link)
    if not access.can_score:
        abort(403, _("With this link you can watch the game, but not change it. Ask for the link for scoring."))
    if request.path.startswith("/api/"):
        return access.key  # a call names its device in its body
    return access.key._replace(device=device())


def owner(link: str) -> GameKey:
    """Lets in only a scorer whose device holds the game's scorebook."""
    key = scorer(link)
    if not owns(key):
        abort(403, _("You can do that only on a phone that uses this game’s scorebook."))
    return key


def owns(key: GameKey) -> bool:
    scorebook = own_scorebook()
    return scorebook is not None and scorebook.id == key.scorebook_id


def last_seen(cookie: str) -> KnownGame | None:
    """Returns the game that the link in this cookie leads to now. Raises NotFound if the link no longer works."""
    link = remembered(cookie)
    if not link:
        return None
    watched = watched_game(link)
    if watched:
        return KnownGame(watched, watched.watch_link)
    game = get_game(follow_game_link(link).key)
    played = last_played(game.scorebook_id, game.series)
    if played and played.id > game.id:  # a score link never leads to an earlier game
        return KnownGame(played, played.score_link)
    return KnownGame(game, link)


def last_changed_first(games: Iterable[KnownGame]) -> list[KnownGame]:
    return sorted(games, key=lambda known: known.game.history.steps[-1].change.at, reverse=True)


def running_games(most: int) -> list[KnownGame]:
    """Returns the unfinished games that this device can score, the one played last first, or else one that it watches.

    Only looking at a game does not move it.
    """
    games = {}
    if scored := _unfinished(GAME_COOKIE):
        games[scored.game.id] = scored
    if scorebook := own_scorebook():
        for game in latest_games(scorebook.id, most, finished=False):
            games.setdefault(game.id, KnownGame(game, game.score_link))
    if not games:
        watched = _unfinished(WATCH_COOKIE)
        return [watched] if watched else []
    return last_changed_first(games.values())[:most]


def running_game() -> KnownGame | None:
    """Returns the game that Home, Check and Rules mean."""
    return next(iter(running_games(1)), None)


def _unfinished(cookie: str) -> KnownGame | None:
    with suppress(NotFound):
        known = last_seen(cookie)
        if known and not known.game.score.finished:
            return known
    return None


def start_own_game(game: GameRecord, own_id: str = "") -> tuple[Scorebook, GameRecord]:
    """Stores the game in this browser's scorebook, which its first game makes."""
    count("games")
    scorebook, game = start_game(own_scorebook(), game, own_id)
    remember(SCOREBOOK_COOKIE, scorebook.link)
    return scorebook, game


def replace_game_link(key: GameKey, score: bool) -> GameRecord:
    """Replaces the watch link of every game in the series and, with `score`, the score links, which show it."""
    kinds = ("score_link", "watch_link") if score else ("watch_link",)
    with writing(key.scorebook_id):
        replace_links(kinds, Game.scorebook_id == key.scorebook_id, Game.series == get_game(key).series)
        return get_game(key)


def replace_scorebook_link(scorebook_id: int) -> Scorebook:
    """Replaces the scorebook's link, and those of its games and its club, since the old link showed them all."""
    with writing(scorebook_id):
        replace_links(("score_link", "watch_link"), Game.scorebook_id == scorebook_id)
        replace_club_links(scorebook_id)
        scorebook = db.session.get_one(Scorebook, scorebook_id)
        scorebook.link = new_link()
    return scorebook


def replace_links(kinds: tuple[str, ...], *which: ColumnElement[bool]) -> None:
    """Gives these games new links of these kinds, inside the caller's transaction."""
    rows = []
    for game_id in db.session.scalars(select(Game.id).where(*which)):
        links = {kind: new_link() for kind in kinds}
        rows.append({"id": game_id, **links})
    if rows:
        db.session.execute(update(Game), rows)
    db.session.expire_all()
