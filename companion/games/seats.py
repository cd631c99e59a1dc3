"""Who sits where: joining, leaving, and putting another name in a seat."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import exists, select, update

from companion.games.changes import Change, Seat
from companion.games.checks import no_such_seat, setup_problems
from companion.games.game import GameRecord
from companion.games.settings import lengthened_for
from companion.games.starting import seat_count_problems
from companion.games.store import changes_game
from companion.rules.language import _
from companion.rules.names import name_key, same_names
from companion.rules.problems import Problem, Refused, refuse
from companion.storage import values
from companion.storage.database import db
from companion.storage.models import Player, StoredSeat


@changes_game
def join(game: GameRecord, name: str, handicap: int | None = None) -> GameRecord:
    """A newcomer was away for the earlier rounds. Someone who had left goes on from their own seat and total."""
    for number, seat in enumerate(game.setup.seats):
        if seat.left and name_key(game.names[number]) == name_key(name):
            return _with_left(game, number, False)
    refuse(replace(problem, field="name") for problem in same_names([*game.names, name]))
    refuse(replace(problem, field="name") for problem in seat_count_problems(len(game.names) + 1))
    if handicap is None:
        handicap = values.decode(values.Carried, game.handicap)
    game, (person,) = game.with_people([name])
    return _with_seat(game, len(game.names), Seat(person, handicap))


@changes_game
def set_left(game: GameRecord, number: int, left: bool) -> GameRecord:
    if number >= len(game.names):
        raise Refused(no_such_seat("seat"))
    if game.setup.seats[number].left == left:
        return game
    return _with_left(game, number, left)


@changes_game
def reseat(game: GameRecord, names: Mapping[int, str]) -> GameRecord:
    """Gives these seats, with their rounds, to the players of these names."""
    wanted = [names.get(number, name) for number, name in enumerate(game.names)]
    if wanted == game.names:
        return game
    refuse(same_names(wanted))
    for name in wanted:
        _respell(game, name)
    known, people = game.with_people(wanted)
    seats = tuple(replace(seat, person=person) for seat, person in zip(game.setup.seats, people, strict=True))
    return known if seats == game.setup.seats else known.after(Change(setup=replace(game.setup, seats=seats)))


def _respell(game: GameRecord, name: str) -> None:
    """Mends "ben" to "Ben", for a player whom no other game shows."""
    elsewhere = exists(select(StoredSeat).where(StoredSeat.player_id == Player.id, StoredSeat.game_id != game.id))
    same = Player.scorebook_id == game.scorebook_id, Player.name_key == name_key(name)
    db.session.execute(update(Player).where(*same, ~elsewhere).values(name=name))


def _with_left(game: GameRecord, number: int, left: bool) -> GameRecord:
    """Refuses if it would change the places of a finished game, as it can with penalties only."""
    changed = _with_seat(game, number, replace(game.setup.seats[number], left=left))
    if game.score.finished and changed.own_score.ranks != game.own_score.ranks:
        raise Refused(Problem("game-over", _("This game is over. Reopen it, or add one more round, to play on.")))
    return changed


def _with_seat(game: GameRecord, number: int, seat: Seat) -> GameRecord:
    seats = game.setup.seats
    setup = replace(game.setup, seats=(*seats[:number], seat, *seats[number + 1 :]))
    refuse(setup_problems(setup))
    return game.after(Change(setup=lengthened_for(setup, game.not_late)))
