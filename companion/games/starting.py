"""Starting a game or a rematch."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Annotated

from pydantic import Field
from sqlalchemy import select, update

from companion.games.at_table import NO_REMATCH
from companion.games.changes import Change, SavedRound, Seat, Setup
from companion.games.checks import game_problems
from companion.games.game import TOO_MANY_ROUNDS, GameKey, GameRecord, new_version
from companion.games.history import replay
from companion.games.settings import Settings, set_up, with_starters
from companion.games.store import insert_games, load_game, load_games, save_game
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
    players: Names | None = None


class NewGame(Settings):
    edition: values.EditionKey
    players: Names


def new_game(settings: NewGame, today: datetime.date) -> GameRecord:
    """A game that is not stored yet."""
    names = settings.players
    usual = Setup(edition=EDITIONS[settings.edition], seats=_seats(names), rounds=len(names), date=today)
    return _begun(names, usual, settings)


def with_rounds(game: GameRecord, deals: Sequence[PlayedRound]) -> GameRecord:
    """A game that is not stored yet, as one that came with these rounds."""
    if len(deals) > MOST_ROUNDS:
        raise Refused(TOO_MANY_ROUNDS)
    rounds = [
        SavedRound(
            id=f"row-{at + 1}", position=at, entry=deal.entry, one_round_game=deal.one_round_game, date=deal.date
        )
        for at, deal in enumerate(deals)
    ]
    game = replace(game, history=replay([Change(setup=game.setup, rounds=tuple(with_starters(rounds, game.setup)))]))
    refuse(islice(game_problems(game), 1))
    return game


def start_game(scorebook: Scorebook | None, game: GameRecord) -> tuple[Scorebook, GameRecord]:
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        return scorebook, insert_games(scorebook.id, [game])[0]


def rematch_of(game: GameRecord, settings: Rematch | NewGame, today: datetime.date) -> GameRecord:
    """The same players, rules and announced length, unless the settings say otherwise. It is not stored yet."""
    if game.at_table:
        raise Refused(NO_REMATCH)
    old = game.setup
    names = [game.names[seat] for seat in old.present] if settings.players is None else settings.players
    keys = [name_key(name) for name in names]
    due_in_turn = map(name_key, [*game.names[game.due_to_start :], *game.names[: game.due_to_start]])
    usual = Setup(
        edition=old.edition,
        house_rules=old.house_rules,
        seats=_seats(names),
        rounds=old.rounds,
        target=old.target,
        starter=next((keys.index(due) for due in due_in_turn if due in keys), 0),
        date=today,
    )
    return replace(_begun(names, usual, settings), series=game.series)


def start_rematch(key: GameKey, settings: Rematch | NewGame, today: datetime.date) -> GameRecord:
    """Two phones that ask for a rematch get one game, and one that nobody has played yet is set up again."""
    with writing(key.scorebook_id):
        game = load_game(key)
        wanted, started = rematch_of(game, settings, today), _latest_rematch(game)
        any_will_do = not settings.model_fields_set
        if started and (any_will_do or (started.setup, started.names) == (wanted.setup, wanted.names)):
            return started
        if started and not started.history.rounds and not started.history.openings:
            seated, people = started.with_people(wanted.names)
            seats = tuple(replace(seat, person=at) for seat, at in zip(wanted.setup.seats, people, strict=True))
            return save_game(started, replace(seated.after(Change(setup=replace(wanted.setup, seats=seats))), taps=()))
        for earlier in (game, started or game):  # the phones that show these learn of the rematch
            shown = update(Game).where(Game.id == earlier.id).values(version=new_version(keeping=earlier.version))
            db.session.execute(shown)
        return insert_games(key.scorebook_id, [wanted])[0]


def latest_rematch(game: GameRecord) -> GameRecord | None:
    with reading():
        return _latest_rematch(game)


def _latest_rematch(game: GameRecord) -> GameRecord | None:
    later = Game.scorebook_id == game.scorebook_id, Game.series == game.series, Game.id > game.id, ~Game.deleted
    found = db.session.scalar(select(Game.id).where(*later).order_by(Game.id.desc()).limit(1))
    return load_games(Game.id == found)[0] if found else None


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
        setup = set_up(usual, settings)
    refuse(problems)
    return GameRecord(tuple(names), replay([Change(setup=setup)]))
