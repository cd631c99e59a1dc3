"""Who has done how well over a period. Rounds count on the day they are played, and games on the day they end."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import aliased

from companion.games.at_table import NOT_AT_TABLE
from companion.rules.editions import EDITIONS, Edition
from companion.rules.language import Text
from companion.rules.scoring import Tally, shared_ranks
from companion.scorebook.players import names_in
from companion.storage.database import db, reading
from companion.storage.models import Game, Player, StoredSeat, StoredTally
from companion.storage.values import adapter


class Period(NamedTuple):
    first: date = date.min
    last: date = date.max


class System(NamedTuple):
    """One way of scoring. Points add up only within one."""

    key: str
    rules: Edition
    editions: list[str]

    @property
    def edition_names(self) -> list[Text]:
        return [EDITIONS[key].name for key in self.editions]


@dataclass(frozen=True)
class PlayerLine:
    """A player's line. The points, and all after them, are those of one scoring system."""

    player_id: int
    name: str
    place: int = 0
    games: int = 0
    games_won: int = 0
    rounds: int = 0
    rounds_won: int = 0
    points: int | None = None
    best_round: int | None = None
    average_rack: float | None = None
    jokers: int | None = None

    @property
    def win_rate(self) -> float | None:
        return self.games_won / self.games if self.games else None


class Standings(NamedTuple):
    games: int
    lines: list[PlayerLine]
    order: str
    systems: list[System]  # the most played first
    system: System | None


class Meeting(NamedTuple):
    other: str
    ahead: int
    level: int
    behind: int


ORDERS = ("games_won", "win_rate", "rounds_won", "points", "best_round", "average_rack", "jokers")


def standings(scorebook_id: int, period: Period, order: str = ORDERS[0], system_number: int = 0) -> Standings:
    counted = _counted(scorebook_id)
    ended, ranked = (*counted, Game.played_on.between(*period)), StoredSeat.rank.is_not(None)
    results = (
        select(StoredSeat.player_id, func.count(), _how_often(StoredSeat.rank == 1)).join(Game).where(*ended, ranked)
    )
    with reading():
        names = names_in(scorebook_id)
        lines = {
            player: PlayerLine(player, names[player], games=games, games_won=won)
            for player, games, won in db.session.execute(results.group_by(StoredSeat.player_id))
        }
        finished = db.session.scalars(select(func.count()).where(*ended, Game.sitters.any(ranked))).one()
        tallies = _tallies(scorebook_id, period)
        systems = _systems(scorebook_id, tallies)
    system = systems[min(system_number, len(systems) - 1)] if systems else None
    for player, scoring, tally in tallies:
        line = lines.get(player) or PlayerLine(player, names[player])
        line = replace(line, rounds=line.rounds + tally.rounds, rounds_won=line.rounds_won + tally.rounds_won)
        lines[player] = _with_points(line, tally, system.rules) if system and scoring == system.key else line
    lowest_is_best = system is not None and system.rules.lowest_is_best
    return Standings(finished, _placed(list(lines.values()), order, lowest_is_best), order, systems, system)


def head_to_head(scorebook_id: int, period: Period, player_id: int) -> list[Meeting]:
    """How often the player finished ahead of each other one, those met most first."""
    other = aliased(StoredSeat)
    outcomes = (StoredSeat.rank < other.rank, StoredSeat.rank == other.rank, StoredSeat.rank > other.rank)
    query = (
        select(Player.name, *(_how_often(outcome) for outcome in outcomes))
        .select_from(StoredSeat)
        .join(Game)
        .join(other, (other.game_id == Game.id) & (other.player_id != player_id) & other.rank.is_not(None))
        .join(Player, Player.id == other.player_id)
        .where(*_counted(scorebook_id), Game.played_on.between(*period), StoredSeat.player_id == player_id)
        .where(StoredSeat.rank.is_not(None))
        .group_by(Player.name)
        .order_by(func.count().desc(), Player.name)
    )
    with reading():
        return [Meeting._make(row) for row in db.session.execute(query)]


def _counted(scorebook_id: int) -> tuple[ColumnElement[bool], ...]:
    return Game.scorebook_id == scorebook_id, ~Game.deleted, Game.in_statistics.is_(True), NOT_AT_TABLE


def _how_often(outcome: ColumnElement[bool]) -> ColumnElement[int]:
    return func.sum(case((outcome, 1), else_=0))


def _tallies(scorebook_id: int, period: Period) -> list[tuple[int, str, Tally]]:
    """For each player and each scoring system, their rounds added up."""
    extremes: dict[str, Any] = {"highest": func.max, "lowest": func.min}
    sums = [extremes.get(name, func.sum)(getattr(StoredTally, name)) for name in Tally._fields]
    query = (
        select(StoredSeat.player_id, Game.scoring, *sums)
        .select_from(StoredSeat)
        .join(Game)
        .join(StoredTally, (StoredTally.game_id == StoredSeat.game_id) & (StoredTally.seat == StoredSeat.seat))
        .where(*_counted(scorebook_id), StoredTally.day.between(*period))
        .group_by(StoredSeat.player_id, Game.scoring)
    )
    return [(player, scoring, Tally(*map(int, tally))) for player, scoring, *tally in db.session.execute(query)]


def _systems(scorebook_id: int, tallies: list[tuple[int, str, Tally]]) -> list[System]:
    rounds: Counter[str] = Counter()
    for _player, scoring, tally in tallies:
        rounds[scoring] += tally.rounds
    in_use = db.session.execute(select(Game.scoring, Game.edition_key).where(*_counted(scorebook_id)).distinct()).all()
    return [
        System(key, adapter(Edition).validate_json(key), sorted(edition for each, edition in in_use if each == key))
        for key in sorted(rounds, key=lambda key: (-rounds[key], key))
    ]


def _with_points(line: PlayerLine, tally: Tally, rules: Edition) -> PlayerLine:
    line = replace(line, average_rack=tally.racks_worth / tally.racks if tally.racks else None, jokers=tally.jokers)
    if not rules.gives_points:
        return line
    return replace(line, points=tally.points, best_round=tally.lowest if rules.lowest_is_best else tally.highest)


def _placed(lines: list[PlayerLine], order: str, lowest_is_best: bool) -> list[PlayerLine]:
    fewer_is_better = order in ("average_rack", "jokers") or (lowest_is_best and order in ("points", "best_round"))

    def merit(line: PlayerLine) -> tuple[float, ...]:
        if (value := getattr(line, order)) is None:
            return (float("-inf"),)
        if order == "games_won":
            return value, line.win_rate or 0, line.rounds_won
        return (-value if fewer_is_better else value,)

    places = shared_ranks([merit(line) for line in lines])
    placed = [replace(line, place=place) for line, place in zip(lines, places, strict=True)]
    return sorted(placed, key=lambda line: (line.place, line.name))
