"""What a period's tallies show when they are read day by day: streaks, records and the lead over time."""

from collections import Counter
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from companion.games.chart import FEWEST_POINTS, MOST_POINTS, Chart, chart_days
from companion.games.history import WON
from companion.rules.editions import MOST_SEATS, Edition
from companion.scorebook.standings import Period, PlayerLine, standings, tallies_in, until_changed
from companion.storage.database import db, reading
from companion.storage.models import Game, StoredTally


class Record(NamedTuple):
    player_id: int
    figure: int
    day: date
    link: str  # of the game
    place: int  # of the round, in the game's history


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

    def record(self, figure: int, place: int) -> Record:
        return Record(self.player_id, figure, self.day, self.score_link, place)

    def gain(self, measure: str) -> int:
        """Returns what this day adds to the total that the measure rests on."""
        if measure == "rounds_won":
            return self.rounds_won + self.paper_wins
        if measure == "points":
            return self.points + self.paper_points
        return self.points  # an average takes in the paper as `paper_average`


class Records(NamedTuple):
    current_streaks: Counter[int]  # rounds won in a row, among those that a player took part in
    longest_streaks: dict[int, Record]
    best_round: Record | None
    dearest_rack: Record | None
    best_day: Record | None  # by points, or by rounds won where more points are not better
    charted: list[PlayerLine]
    chart: Chart | None


@until_changed
def records(scorebook_id: int, period: Period, system_number: int | None) -> Records | None:
    """Returns the records that go with the standings, or None if nothing was played. A tie keeps the earlier one."""
    found = standings(scorebook_id, period, order=None, system_number=system_number)
    system = found.system
    if system is None:
        return None
    columns = [getattr(StoredTally, name) for name in PlayersDay._fields[3:]]
    query = tallies_in(scorebook_id, period, Game.score_link, Game.scoring == system.key, *columns)
    query = query.order_by(StoredTally.day, StoredTally.began_at, Game.id)
    with reading():
        rows = list(map(PlayersDay._make, db.session.connection().execute(query)))
    scored = [row for row in rows if row.scored]

    if system.rules.gives_points and not system.rules.lowest_is_best:
        best_round = _highest(scored, "best")
        best_day = _best_day(scored, "points")
    else:
        best_round = None
        best_day = _best_day(rows, "rounds_won")
    charted = found.rivals[:MOST_SEATS]
    measured = rows if found.measure == "rounds_won" else scored
    chart = _chart(measured, found.measure, system.rules, charted)
    current, longest = _streaks(rows)
    return Records(current, longest, best_round, _highest(scored, "dearest"), best_day, charted, chart)


def _streaks(rows: list[PlayersDay]) -> tuple[Counter[int], dict[int, Record]]:
    """Returns each player's current streak and their longest. That one has the day on which it reached its length."""
    current: Counter[int] = Counter()
    longest: dict[int, Record] = {}
    for row in rows:
        player = row.player_id
        for outcome in row.outcomes:
            current[player] = current[player] + 1 if outcome == WON else 0
            if player not in longest or current[player] > longest[player].figure:
                longest[player] = row.record(current[player], row.first_place)
    return current, longest


def _highest(rows: list[PlayersDay], column: str) -> Record | None:
    """Returns the round with the highest figure in this column, "best" or "dearest"."""
    row = max(rows, key=attrgetter(column), default=None)
    if row is None or not getattr(row, column):
        return None
    return row.record(getattr(row, column), getattr(row, f"{column}_place"))


def _best_day(rows: list[PlayersDay], column: str) -> Record | None:
    """Returns the highest sum of one player's day, over all games. Its round is their first of that day."""
    sums: Counter[tuple[int, date]] = Counter()
    for row in rows:
        sums[row.player_id, row.day] += getattr(row, column)
    best = max(sums, key=sums.__getitem__, default=None)
    if best is None or sums[best] <= 0:
        return None
    first = next(row for row in rows if (row.player_id, row.day) == best and row.outcomes)
    return first.record(sums[best], first.first_place)


def _chart(rows: list[PlayersDay], measure: str, rules: Edition, charted: list[PlayerLine]) -> Chart | None:
    """Returns the chart of how far each player was ahead of the best of the others, or behind them."""
    if len(charted) < 2 or (measure == "average" and not charted[1].played_enough):
        return None
    days = sorted({row.day for row in rows}, reverse=True)
    shown = set(days[:: len(days) // MOST_POINTS + 1])
    totals: Counter[int] = Counter()
    rounds: Counter[int] = Counter()
    leads = {}
    for day, rows_of_day in groupby(rows, attrgetter("day")):
        for row in rows_of_day:
            totals[row.player_id] += row.gain(measure)
            rounds[row.player_id] += len(row.outcomes)
        if day not in shown:
            continue
        figures: list[float] = [totals[line.player_id] for line in charted]
        if measure == "average":
            if not all(rounds[line.player_id] for line in charted):
                continue
            figures = [totals[line.player_id] / rounds[line.player_id] + line.paper_average for line in charted]
        if measure != "rounds_won" and rules.lowest_is_best:
            figures = [-figure for figure in figures]
        leads[day] = _leads(figures)
    if len(leads) < FEWEST_POINTS:
        return None
    return chart_days(leads)


def _leads(figures: list[float]) -> list[float]:
    """Returns each figure less the highest of the others."""
    first, second = sorted(figures, reverse=True)[:2]
    return [figure - (second if figure == first else first) for figure in figures]
