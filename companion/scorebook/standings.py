"""Who has done how well over a period.

Rounds count on the day they are played, totals from paper on their game's first day, and a game on the day it ends.
Points add up only within one *system* of scoring. The players are ranked as that system's games are: by points, or by
rounds won and then points. That is the *measure*. Penalties only grow, so they are compared as the average for a round.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from math import inf
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from sqlalchemy import ColumnElement, Row, Select, extract, func, select
from sqlalchemy.orm import aliased

from companion.games.at_table import NOT_AT_TABLE
from companion.rules.editions import EDITIONS, Edition
from companion.rules.language import Text
from companion.rules.names import sort_key
from companion.rules.scoring import shared_ranks
from companion.scorebook.players import names_in
from companion.storage.database import db, reading
from companion.storage.models import Game, Player, Scorebook, StoredSeat, StoredTally
from companion.storage.values import adapter

Read = TypeVar("Read", bound=Callable[..., object])


class Period(NamedTuple):
    first: date = date.min
    last: date = date.max


class System(NamedTuple):
    """One way of scoring."""

    number: int  # in the order of first use, so that it is the same in every period
    key: str
    rules: Edition  # with the ranking that most of its rounds were played under
    editions: list[str]

    @property
    def edition_names(self) -> list[Text]:
        return [EDITIONS[key].name for key in self.editions]


@dataclass
class PlayerLine:
    """A player's figures. The points, and all after them, are those of one system."""

    player_id: int
    name: str
    place: int = 0
    games: int = 0
    games_won: int = 0
    rounds: int = 0
    rounds_won: int = 0
    paper_wins: int = 0
    points: int | None = None  # with those from paper
    scored_rounds: int = 0
    played_enough: bool = False  # at least half as many rounds as whoever played most
    average: Fraction | None = None  # only with penalties
    paper_average: Fraction = Fraction()  # the part of it that comes from paper
    best_round: int | None = None
    average_rack: float | None = None
    jokers: int | None = None

    @property
    def wins(self) -> int:
        return self.rounds_won + self.paper_wins

    @property
    def win_rate(self) -> float | None:
        return self.games_won / self.games if self.games else None


@dataclass(frozen=True)
class Standings:
    games: int  # the finished ones
    ranking: list[PlayerLine]  # by the measure
    lines: list[PlayerLine]  # by `order`
    order: str  # the name of a PlayerLine's figure, as the measure is
    measure: str  # "points", "average" or "rounds_won"
    by_average: bool  # the totals of penalties would mislead, because some played more rounds than others
    system: System | None
    systems: list[System]  # those of this period, and the chosen one

    @property
    def rivals(self) -> list[PlayerLine]:
        """The leader, and those whom the lead is measured against: the regular players, so that a guest is not."""
        ranked = [line for line in self.ranking if getattr(line, self.measure) is not None]
        regulars = [line for line in ranked[1:] if line.played_enough]
        return ranked[:1] + (regulars or ranked[1:2])


class Meeting(NamedTuple):
    """How often a player finished ahead of another, level with them and behind them."""

    other: str
    ahead: int
    level: int
    behind: int


def until_changed(read: Read) -> Read:
    """Remembers the answers of a function whose first argument is a scorebook's id, until that scorebook changes."""

    def key(scorebook_id: int, *arguments: object, **named: object) -> Hashable:
        with reading():
            version = db.session.scalar(select(Scorebook.version).filter_by(id=scorebook_id))
        return hashkey(scorebook_id, version, *arguments, **named)

    return cast(Read, cached(LRUCache(32), key, Lock())(read))


@until_changed
def standings(scorebook_id: int, period: Period, *, order: str | None, system_number: int | None) -> Standings:
    """Returns the standings. With None they are those of the system that was played most, in order of its measure."""
    with reading():
        names = names_in(scorebook_id)
        finished, results = _games_won(scorebook_id, period)
        sums = _sums(scorebook_id, period)
        systems = _systems(scorebook_id)

    weights = _weights(sums)
    if system_number is not None and system_number < len(systems):
        system: System | None = systems[system_number]
    else:
        system = max(systems, key=lambda each: weights[each.key], default=None)

    by_player = _count_wins(names, results, sums)
    if system:
        _add_points(by_player, [row for row in sums if row.scoring == system.key], system.rules)
    lines = list(by_player.values())

    by_average = _needs_averages(lines)
    points_column = "average" if by_average else "points"
    measure = "rounds_won" if system and system.rules.ranks_by_wins else points_column
    if order == "points":
        order = points_column
    order = order or measure
    return Standings(
        games=finished,
        ranking=_placed(lines, measure),
        lines=_placed(lines, order),
        order=order,
        measure=measure,
        by_average=by_average,
        system=system,
        systems=[each for each in systems if weights[each.key] or each is system],
    )


@until_changed
def years_played(scorebook_id: int) -> list[int]:
    """Returns the years that have rounds or totals from paper, the latest first."""
    days = select(StoredTally.day).join(Game).where(_counted(scorebook_id)).distinct().subquery()
    with reading():
        years = db.session.scalars(select(extract("year", days.c.day)).distinct())
        return sorted(map(int, years), reverse=True)


def head_to_head(scorebook_id: int, period: Period, player_id: int) -> list[Meeting]:
    """Returns how the player did against each of the others, those met most often first."""
    other = aliased(StoredSeat)
    ahead = func.count().filter(StoredSeat.rank < other.rank)
    level = func.count().filter(StoredSeat.rank == other.rank)
    behind = func.count().filter(StoredSeat.rank > other.rank)
    query = (
        _finished_seats(scorebook_id, period, Player.name, ahead, level, behind)
        .join(other, other.game_id == Game.id)
        .join(Player, Player.id == other.player_id)
        .where(StoredSeat.player_id == player_id, other.player_id != player_id, other.rank.is_not(None))
        .group_by(Player.name)
        .order_by(func.count().desc(), Player.name)
    )
    with reading():
        return [Meeting._make(row) for row in db.session.execute(query)]


def tallies_in(scorebook_id: int, period: Period, *columns: Any) -> Select[Any]:
    """Returns a query for the player and these columns of the period's tallies, each joined to its game."""
    return (
        select(StoredSeat.player_id, *columns)
        .select_from(StoredSeat)
        .join(Game)
        .join(StoredTally, (StoredTally.game_id == StoredSeat.game_id) & (StoredTally.seat == StoredSeat.seat))
        .where(_counted(scorebook_id), StoredTally.day.between(*period))
    )


def _counted(scorebook_id: int) -> ColumnElement[bool]:
    """Returns the condition that a game counts in the scorebook's standings. A club's games have their season.

    Given a list of ids, SQLite reads the rows in the order in which they are stored, which is twice as fast.
    """
    games = select(Game.id).filter_by(scorebook_id=scorebook_id, deleted=False, in_statistics=True).where(NOT_AT_TABLE)
    return Game.id.in_(games.correlate(None))


def _finished_seats(scorebook_id: int, period: Period, *columns: Any) -> Select[Any]:
    seats = select(*columns).select_from(StoredSeat).join(Game)
    return seats.where(_counted(scorebook_id), Game.played_on.between(*period), StoredSeat.rank.is_not(None))


def _games_won(scorebook_id: int, period: Period) -> tuple[int, list[Row[Any]]]:
    """Returns how many games were finished, and how many of them each player played and won."""
    games = _finished_seats(scorebook_id, period, func.count(Game.id.distinct()))
    won = func.count().filter(StoredSeat.rank == 1).label("won")
    results = _finished_seats(scorebook_id, period, StoredSeat.player_id, func.count().label("games"), won)
    return db.session.scalars(games).one(), list(db.session.execute(results.group_by(StoredSeat.player_id)))


def _sums(scorebook_id: int, period: Period) -> list[Row[Any]]:
    """Returns each player's tallies, added up for each system."""
    columns = [func.count(Game.id.distinct()).label("games"), func.max(StoredTally.best).label("best")]
    for name in ("rounds", "rounds_won", "points", "paper_points", "paper_wins", "racks", "racks_worth", "jokers"):
        total = func.sum(getattr(StoredTally, name))
        columns.append(total.cast(StoredTally.points.type).label(name))  # PostgreSQL's sums can be decimals
    query = tallies_in(scorebook_id, period, Game.scoring, *columns)
    return list(db.session.execute(query.group_by(StoredSeat.player_id, Game.scoring)))


def _systems(scorebook_id: int) -> list[System]:
    """Returns every system that the scorebook has used, in the order of first use. Its key is its rules, as JSON."""
    kind = (Game.scoring, Game.edition_key, Game.by_wins)
    query = select(*kind, func.sum(Game.played + 1)).where(_counted(scorebook_id))
    editions: dict[str, set[str]] = {}
    rounds: Counter[tuple[str, bool]] = Counter()
    for key, edition, by_wins, played in db.session.execute(query.group_by(*kind).order_by(func.min(Game.id))):
        editions.setdefault(key, set()).add(edition)
        rounds[key, by_wins] += played
    systems = []
    for number, key in enumerate(editions):
        ranking: Any = "wins" if rounds[key, True] > rounds[key, False] else "total"
        rules = replace(adapter(Edition).validate_json(key), ranking=ranking)
        systems.append(System(number, key, rules, sorted(editions[key])))
    return systems


def _weights(sums: list[Row[Any]]) -> Counter[str]:
    """Returns how much each system was played, as the games times the rounds of whoever played it most.

    So one long evening does not outweigh many games, nor a few games one of many years. Paper counts as a round.
    """
    weights: Counter[str] = Counter()
    for row in sums:
        weights[row.scoring] = max(weights[row.scoring], row.games * (row.rounds + 1))
    return weights


def _count_wins(names: dict[int, str], results: list[Row[Any]], sums: list[Row[Any]]) -> dict[int, PlayerLine]:
    """Returns each player's line with the games and rounds, which add up over all systems."""
    lines = {row.player_id: PlayerLine(row.player_id, names[row.player_id]) for row in [*results, *sums]}
    for row in results:
        lines[row.player_id].games = row.games
        lines[row.player_id].games_won = row.won
    for row in sums:
        line = lines[row.player_id]
        line.rounds += row.rounds
        line.rounds_won += row.rounds_won
        line.paper_wins += row.paper_wins
    return lines


def _needs_averages(lines: list[PlayerLine]) -> bool:
    """Totals of penalties can be compared only among two or more regulars who played the same number of rounds."""
    rounds = [line.scored_rounds for line in lines if line.played_enough and line.average is not None]
    return len(rounds) == 1 or len(set(rounds)) > 1


def _add_points(lines: dict[int, PlayerLine], sums: list[Row[Any]], rules: Edition) -> None:
    """Fills in the figures that belong to one system, from its sums."""
    most_rounds = max((row.rounds for row in sums), default=0)
    for row in sums:
        line = lines[row.player_id]
        line.scored_rounds = row.rounds
        line.played_enough = 2 * row.rounds >= most_rounds
        line.jokers = row.jokers
        if row.racks:
            line.average_rack = row.racks_worth / row.racks
        if not rules.gives_points:
            continue
        line.points = row.points + row.paper_points
        if rules.lowest_is_best:
            # Paper has no rounds, so it is spread over the same number for everyone.
            line.paper_average = Fraction(row.paper_points, most_rounds or 1)
            line.average = Fraction(row.points, row.rounds or 1) + line.paper_average
        else:
            line.best_round = row.best or None


def _placed(lines: list[PlayerLine], order: str) -> list[PlayerLine]:
    """Returns the lines with their places by this column, the best first."""
    places = shared_ranks([_merit(line, order) for line in lines])
    placed = [replace(line, place=place) for line, place in zip(lines, places, strict=True)]
    return sorted(placed, key=lambda line: (line.place, sort_key(line.name)))


def _merit(line: PlayerLine, order: str) -> tuple[Any, ...]:
    """Returns what a line is compared by. Higher is better."""
    if order == "games_won":
        return line.games_won, line.win_rate or 0, line.rounds_won
    if order == "rounds_won":
        return line.wins, *_merit(line, "points")
    if order in ("points", "average") and line.average is not None:
        return line.played_enough, -line.average
    figure = getattr(line, order)
    if figure is None:
        return (-inf,)
    if order in ("average_rack", "jokers"):
        return (-figure,)
    return (figure,)
