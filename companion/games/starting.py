"""Starts a game or a rematch."""

import datetime
import hmac
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Annotated

from flask import current_app
from pydantic import Field
from sqlalchemy import select

from companion.games.at_table import NO_REMATCH
from companion.games.changes import Change, SavedRound, Seat, Setup
from companion.games.checks import game_problems
from companion.games.game import TOO_MANY_ROUNDS, GameKey, GameRecord
from companion.games.history import replay
from companion.games.settings import Settings, apply_settings, with_names, with_starters
from companion.games.store import get_game, insert_games, load_games, save_game, touch_series
from companion.rules.editions import EDITIONS, FEWEST_PLAYERS, MOST_SEATS
from companion.rules.language import _
from companion.rules.names import name_key, same_names
from companion.rules.problems import Problem, Problems, Refused, refuse
from companion.rules.scoring import MOST_ROUNDS, PlayedRound
from companion.storage import values
from companion.storage.database import db, reading, writing
from companion.storage.links import open_scorebook
from companion.storage.models import Game, Scorebook

Names = Annotated[list[values.Name], Field(max_length=20)]


class Rematch(Settings):
    """What differs from the game before."""

    players: Names | None = None


class NewGame(Settings):
    edition: values.EditionKey
    players: Names


def new_game(settings: NewGame, today: datetime.date) -> GameRecord:
    """Returns a game that is not stored yet. Unless the settings say otherwise, it has a round for each player."""
    names = settings.players
    usual = Setup(edition=EDITIONS[settings.edition], seats=_seats(names), rounds=len(names), date=today)
    return _begun(names, usual, settings)


def with_rounds(game: GameRecord, rounds: Sequence[PlayedRound]) -> GameRecord:
    """Returns a new game with the rounds that it was imported with. Raises Refused if one cannot be right."""
    if len(rounds) > MOST_ROUNDS:
        raise Refused(TOO_MANY_ROUNDS)
    saved = [
        SavedRound(
            id=f"row-{position + 1}",
            position=position,
            entry=played.entry,
            one_round_game=played.one_round_game,
            date=played.date,
        )
        for position, played in enumerate(rounds)
    ]
    first = Change(setup=game.setup, rounds=tuple(with_starters(saved, game.setup)))
    game = replace(game, history=replay([first]))
    refuse(islice(game_problems(game), 1))
    return game


def start_game(scorebook: Scorebook | None, game: GameRecord, own_id: str = "") -> tuple[Scorebook, GameRecord]:
    """Stores the game, in a new scorebook if none is given.

    If the caller has made up an id, and the scorebook has a game that was started with it, that game is returned.
    """
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        if own_id:
            # A uid must differ from those on every other server, however plain the id is.
            digest = hmac.digest(str(current_app.secret_key).encode(), f"{scorebook.id} {own_id}".encode(), "sha256")
            game = replace(game, uid=digest.hex()[:32])
            started = load_games(Game.scorebook_id == scorebook.id, Game.uid == game.uid)
            if started:
                return scorebook, started[0]
        return scorebook, insert_games(scorebook.id, [game])[0]


def rematch_of(game: GameRecord, settings: Rematch | NewGame, today: datetime.date) -> GameRecord:
    """Returns the next game, not stored yet. By default it has the same players, rules and announced length."""
    if game.at_table:
        raise Refused(NO_REMATCH)
    old = game.setup
    names = settings.players
    if names is None:
        names = [game.names[seat] for seat in old.present]
    usual = Setup(
        edition=old.edition,
        house_rules=old.house_rules,
        seats=_seats(names),
        rounds=old.rounds,
        target=old.target,
        starter=_first_starter(game, names),
        date=today,
    )
    return replace(_begun(names, usual, settings), series=game.series)


def _first_starter(game: GameRecord, names: Sequence[str]) -> int:
    """Returns the seat, among these names, of the first of them who was due to start in the game before."""
    keys = [name_key(name) for name in names]
    due = game.due_to_start
    for name in game.names[due:] + game.names[:due]:
        if name_key(name) in keys:
            return keys.index(name_key(name))
    return 0


def start_rematch(key: GameKey, settings: Rematch | NewGame, today: datetime.date) -> GameRecord:
    """Returns the rematch. Two phones that ask for one get the same game, and an unplayed one is set up again."""
    with writing(key.scorebook_id):
        game = get_game(key)
        wanted = rematch_of(game, settings, today)
        started = latest_rematch(game)
        if started:
            any_will_do = not settings.model_fields_set
            if any_will_do or (started.setup == wanted.setup and started.names == wanted.names):
                return started
            if not started.history.rounds and not started.history.openings:
                return save_game(started, replace(with_names(started, wanted.setup, wanted.names), taps=()))
        rematch = insert_games(key.scorebook_id, [wanted])[0]
        touch_series(rematch)
        return rematch


def latest_rematch(game: GameRecord) -> GameRecord | None:
    """Returns the newest game of the series, if it is a later one than this."""
    series = select(Game.id).where(Game.scorebook_id == game.scorebook_id, Game.series == game.series, ~Game.deleted)
    with reading():
        found = db.session.scalar(series.where(Game.id > game.id).order_by(Game.id.desc()).limit(1))
        return get_game(GameKey(found, game.scorebook_id)) if found else None


def seat_count_problems(count: int) -> list[Problem]:
    if FEWEST_PLAYERS <= count <= MOST_SEATS:
        return []
    why = _("A game is for {low} to {high} players, not {count}.", low=FEWEST_PLAYERS, high=MOST_SEATS, count=count)
    return [Problem("player-count", why, field="players")]


def _seats(names: Sequence[str]) -> tuple[Seat, ...]:
    refuse(seat_count_problems(len(names)))
    return tuple(Seat(person) for person in range(len(names)))


def _begun(names: Sequence[str], usual: Setup, settings: Settings) -> GameRecord:
    problems = Problems(same_names(names))
    with problems.at():
        setup = apply_settings(usual, settings)
    refuse(problems)
    return GameRecord(tuple(names), replay([Change(setup=setup)]))
