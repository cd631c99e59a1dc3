"""Finds a scorebook's games: a page of its history, the latest ones, and the one that a series is at."""

import re
from datetime import date
from typing import NamedTuple

from babel.dates import format_date
from sqlalchemy import ColumnElement, Select, Text, and_, exists, false, or_, select, tuple_

from companion.games.at_table import NOT_AT_TABLE
from companion.games.game import OFFLINE, GameKey, GameRecord
from companion.games.store import load_games, recent_in_series
from companion.rules.editions import EDITIONS
from companion.rules.names import search_key
from companion.rules.problems import NotFound
from companion.storage.database import db, reading
from companion.storage.links import GONE
from companion.storage.models import Game, Player, StoredSeat, StoredTally
from companion.web.languages import language

MONTHS = range(1, 13)


class PageOfGames(NamedTuple):
    games: list[GameRecord]
    more: bool


def list_games(
    scorebook_id: int,
    *,
    size: int = 20,
    before: tuple[date, int] | None = None,
    player_id: int | None = None,
    edition_key: str | None = None,
    search: str = "",
    deleted: bool = False,
) -> PageOfGames:
    """Returns a page of games, newest first.

    `before` is the day and id of the previous page's last game, so that a late page costs no more than the first.
    """
    query = select(Game.id).where(Game.scorebook_id == scorebook_id, Game.deleted == deleted)
    seated = exists().where(StoredSeat.game_id == Game.id, StoredSeat.seat.is_not(None))
    if before:
        query = query.where(tuple_(Game.played_on, Game.id) < before)
    if player_id:
        query = query.where(seated.where(StoredSeat.player_id == player_id))
    if edition_key:
        query = query.where(Game.edition_key == edition_key)
    with reading():
        words = [search_key(word) for word in search.split()]
        if words:
            query = query.where(_has_words(scorebook_id, words))
        games = _in_order(query.order_by(Game.played_on.desc(), Game.id.desc()).limit(size + 1))
    return PageOfGames(games[:size], more=len(games) > size)


def _has_words(scorebook_id: int, words: list[str]) -> ColumnElement[bool]:
    """Returns the condition that each word is in a game's texts, or describes one and the same of its days."""
    players = db.session.execute(select(Player.id, Player.name).where(Player.scorebook_id == scorebook_id)).all()
    has_number = any(word[:1].isdigit() for word in words)
    on_last_day = []
    on_other_day = []
    for word in words:
        named = [player.id for player in players if word in search_key(player.name)]
        if has_number and any(word in _month_words(month) for month in MONTHS):
            named = []  # "14 Mar" is a date, and not Margaret's games on any 14th
        editions = [key for key, edition in EDITIONS.items() if _names_edition(word, words, str(edition.name))]
        seated = exists().where(StoredSeat.game_id == Game.id, StoredSeat.seat.is_not(None)).correlate(Game)
        in_texts = or_(
            Game.words.contains(word, autoescape=True),
            Game.edition_key.in_(editions),
            seated.where(StoredSeat.player_id.in_(named)),
        )
        patterns = _date_patterns(word)
        on_last_day.append(or_(in_texts, *map(Game.played_on.cast(Text).like, patterns)))
        on_other_day.append(or_(in_texts, *map(StoredTally.day.cast(Text).like, patterns)))
    return and_(*on_last_day) | exists().where(StoredTally.game_id == Game.id, *on_other_day)


def _date_patterns(word: str) -> list[str]:
    """Returns LIKE patterns for the ISO dates that a word fits, such as "14", "march", "14.03.2026" or "2026-03"."""
    word = word.rstrip(".,")
    if re.fullmatch(r"[0-9]{4}[-0-9]*|[0-9]+-[0-9]+", word):
        return [f"%{word}%"]
    if re.fullmatch(r"[0-9]+([./-][0-9]+)*", word):  # the day or the month comes first
        parts = [part.zfill(2) for part in reversed(re.split("[./-]", word))]
        if len(parts) == 2 and len(parts[0]) == 4:
            parts.append("__")
        return ["%" + "-".join(parts)]
    return [f"____-{month:02}-__" for month in MONTHS if _begins_word(word, _month_words(month))]


def _month_words(month: int) -> list[str]:
    """Returns the words that a date in this month is written with, in the reader's language."""
    dates = [format_date(date(2000, month, 1), form, language().locale) for form in ("medium", "long", "LLLL")]
    return [search_key(word) for word in re.findall(r"[^\W\d]+", " ".join(dates))]


def _names_edition(word: str, words: list[str], name: str) -> bool:
    """The year in an edition's name counts only with the rest of that name, since alone it is a date."""
    parts = [search_key(part) for part in name.split()]
    return _begins_word(word, parts) and (not word.isdigit() or set(parts) <= set(words))


def _begins_word(typed: str, words: list[str]) -> bool:
    """Returns whether this is one of the words, or its first three letters or more."""
    return any(word == typed or (len(typed) >= 3 and word.startswith(typed)) for word in words)


def latest_games(scorebook_id: int, size: int, finished: bool) -> list[GameRecord]:
    """Returns the games that were last played or changed. Looking at a game does not move it."""
    query = select(Game.id).where(Game.scorebook_id == scorebook_id, Game.deleted == false(), Game.finished == finished)
    with reading():
        return _in_order(query.order_by(Game.changed_at.desc()).limit(size))


def last_started(scorebook_id: int, *, online: bool = False) -> GameRecord | None:
    """Returns the game that a new one takes its rules from, which is never one at a club's table.

    With `online`, passes over games begun with no connection, whose length nobody could choose.
    """
    query = select(Game.id).where(Game.scorebook_id == scorebook_id, ~Game.deleted, NOT_AT_TABLE)
    with reading():
        for game_id in db.session.scalars(query.order_by(Game.id.desc()).limit(100)).all():
            game = load_games(Game.id == game_id)[0]
            if not online or game.history.steps[0].change.device != OFFLINE:
                return game
    return None


def last_played(scorebook_id: int, series: str) -> GameRecord | None:
    """Returns the game of the series that last got a round, or a new rematch unless that game has gone on since."""
    with reading():
        games = load_games(Game.id.in_(recent_in_series(scorebook_id, series)))
    if not games:
        return None
    games.sort(key=_played_at, reverse=True)
    newest = games[0]
    played = next((game for game in games if game.history.current_rounds), newest)
    goes_on = not played.score.finished and played.history.steps[-1].change.at > _played_at(newest)
    return played if goes_on else newest


def _played_at(game: GameRecord) -> float:
    """Returns when the game's last round was saved or, if it has none, when it began."""
    history = game.history
    if history.current_rounds:
        return history.saved_at(history.current_rounds[-1].id)
    return history.steps[0].change.at


def find_game(scorebook_id: int, uid: str) -> GameKey:
    """Returns the key of the game with this uid, even a deleted one. Raises NotFound if there is none."""
    with reading():
        found = db.session.scalar(select(Game.id).where(Game.scorebook_id == scorebook_id, Game.uid == uid))
    if found is None:
        raise NotFound(GONE)
    return GameKey(found, scorebook_id)


def _in_order(query: Select[int]) -> list[GameRecord]:
    ids = db.session.scalars(query).all()
    return sorted(load_games(Game.id.in_(ids)), key=lambda game: ids.index(game.id))
