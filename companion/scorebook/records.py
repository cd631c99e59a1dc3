"""What a period's tallies show when they are read day by day: streaks, records and the lead over time."""

from collections import defaultdict
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from companion.games.chart import FEWEST_POINTS, MOST_POINTS, Chart, chart_days
from companion.games.tallies import LOST
from companion.rules.editions import MOST_SEATS
from companion.scorebook.standings import Period, PlayerLine, Standings, tallies_in
from companion.storage.database import db, reading
from companion.storage.models import Game, StoredTally


class PlayersDay(NamedTuple):
    """A tally, with its player and its game."""

    player_id: int
    score_link: str
    scored: bool  # under the system that is shown
    day: date  # this and all below are the tally's own columns
    outcomes: str
    rounds_won: int
    points: int
    paper_points: int
    paper_wins: int
    best: int
    dearest: int
    first_place: int
    best_place: int
    dearest_place: int


class Streak(NamedTuple):
    """Rounds won in a row, among those that a player took part in."""

    current: int
    longest: int


class Record(NamedTuple):
    player_id: int
    figure: int
    day: date
    link: str  # of the game
    place: int  # of the round, in the game's history


class Records(NamedTuple):
    streaks: dict[int, Streak]  # by player
    best_round: Record | None
    dearest_rack: Record | None
    best_day: Record | None  # by points, or by rounds won where more points are not better
    charted: list[PlayerLine]
    chart: Chart | None


def records(scorebook_id: int, period: Period, standings: Standings) -> Records | None:
    """Returns the records that go with these standings, or None if nothing was played. A tie keeps the earlier one."""
    system = standings.system
    if system is None:
        return None
    columns = [getattr(StoredTally, name) for name in PlayersDay._fields[3:]]
    query = tallies_in(scorebook_id, period, Game.score_link, Game.scoring == system.key, *columns)
    query = query.order_by(StoredTally.day, StoredTally.began_at, Game.id)
    with reading():
        rows = list(map(PlayersDay._make, db.session.connection().execute(query).all()))
    scored = [row for row in rows if row.scored]

    if system.rules.gives_points and not system.rules.lowest_is_best:
        best_round = _highest(scored, "best")
        best_day = _best_day(scored, "points")
    else:
        best_round = None
        best_day = _best_day(rows, "rounds_won")
    charted = standings.rivals[:MOST_SEATS]
    chart = _chart(rows if standings.measure == "rounds_won" else scored, standings, charted)
    return Records(_streaks(rows), best_round, _highest(scored, "dearest"), best_day, charted, chart)


def _streaks(rows: list[PlayersDay]) -> dict[int, Streak]:
    outcomes = defaultdict(list)
    for row in rows:
        outcomes[row.player_id].append(row.outcomes)
    streaks = {}
    for player_id, days in outcomes.items():
        runs = "".join(days).split(LOST)
        streaks[player_id] = Streak(current=len(runs[-1]), longest=max(map(len, runs)))
    return streaks


def _highest(rows: list[PlayersDay], column: str) -> Record | None:
    row = max(rows, key=attrgetter(column), default=None)
    if row is None or not getattr(row, column):
        return None
    return Record(row.player_id, getattr(row, column), row.day, row.score_link, getattr(row, f"{column}_place"))


def _best_day(rows: list[PlayersDay], column: str) -> Record | None:
    """Returns the highest sum of one player's day, over all games. Its round is their first of that day."""
    sums: defaultdict[tuple[int, date], int] = defaultdict(int)
    for row in rows:
        sums[row.player_id, row.day] += getattr(row, column)
    best = max(sums, key=sums.__getitem__, default=None)
    if best is None or sums[best] <= 0:
        return None
    first = next(row for row in rows if (row.player_id, row.day) == best and row.outcomes)
    return Record(first.player_id, sums[best], first.day, first.score_link, first.first_place)


def _chart(rows: list[PlayersDay], standings: Standings, charted: list[PlayerLine]) -> Chart | None:
    """Returns the chart of how far each player was ahead of the best of the others, or behind them."""
    if len(charted) < 2 or (standings.measure == "average" and not charted[1].played_enough):
        return None
    days = sorted({row.day for row in rows}, reverse=True)
    shown = set(days[:: len(days) // MOST_POINTS + 1])
    totals: defaultdict[int, int] = defaultdict(int)
    rounds: defaultdict[int, int] = defaultdict(int)
    leads = {}
    for day, rows_of_day in groupby(rows, attrgetter("day")):
        for row in rows_of_day:
            if standings.measure == "rounds_won":
                totals[row.player_id] += row.rounds_won + row.paper_wins
            elif standings.measure == "points":
                totals[row.player_id] += row.points + row.paper_points
            else:
                totals[row.player_id] += row.points
                rounds[row.player_id] += len(row.outcomes)
        if day not in shown:
            continue
        figures: list[float] = [totals[line.player_id] for line in charted]
        if standings.measure == "average":
            if not all(rounds[line.player_id] for line in charted):
                continue
            figures = [totals[line.player_id] / rounds[line.player_id] + line.paper_average for line in charted]
        if standings.measure != "rounds_won" and charted[0].average is not None:  # fewer penalties are better
            figures = [-figure for figure in figures]
        leads[day] = _leads(figures)
    if len(leads) < FEWEST_POINTS:
        return None
    return chart_days(leads)


def _leads(figures: list[float]) -> list[float]:
    """Returns each figure less the highest of the others."""
    first, second = sorted(figures, reverse=True)[:2]
    return [figure - (second if figure == first else first) for figure in figures]
