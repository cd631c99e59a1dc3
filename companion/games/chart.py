"""Where the lines of a chart go. Coordinates are percentages of its width and height, from the top left."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from companion.games.game import GameRecord

FEWEST_POINTS = 4  # of a line. Fewer rounds or days are read more easily from their figures.
MOST_POINTS = 60


class Chart(NamedTuple):
    lines: list[list[tuple[float, float]]]  # for each player, the x and y of each point
    levels: dict[int, float]  # the y of each labelled figure
    marks: dict[int | date, float]  # the x of each labelled round, year or day


def chart_game(game: GameRecord) -> Chart | None:
    """Returns the chart of the running totals, or of the wins where no points are given. A short game has none."""
    played = game.score.played
    if played < FEWEST_POINTS:
        return None
    every = _round_step(played, most_steps=6)
    return _chart(_standings(game), {number: number for number in range(every, played + 1, every)})


def chart_days(figures: Mapping[date, Sequence[float]]) -> Chart:
    """Returns the chart of each player's figure on these days. It is labelled with years, or with its two ends."""
    first = min(figures)
    last = max(figures)
    marks: dict[int | date, int] = {first: first.toordinal(), last: last.toordinal()}
    if last.year - first.year >= 2:
        years = range(first.year + 1, last.year + 1, _round_step(last.year - first.year, most_steps=4))
        marks = {year: date(year, 1, 1).toordinal() for year in years}
    return _chart({when.toordinal(): each for when, each in figures.items()}, marks)


def _chart(figures: Mapping[int, Sequence[float]], marks: Mapping[int | date, int]) -> Chart:
    """`figures` holds each player's figure at each moment, and `marks` the moment of each label."""
    first = min(figures)
    last = max(figures)
    lowest = min(map(min, figures.values()))
    highest = max(map(max, figures.values()))
    step = _round_step(highest - lowest, most_steps=3)
    bottom = math.floor(lowest / step) * step
    top = max(math.ceil(highest / step) * step, bottom + step)

    def x(moment: int) -> float:
        return round(100 * (moment - first) / (last - first), 1)

    def y(figure: float) -> float:
        return round(100 * (top - figure) / (top - bottom), 1)

    lines = []
    for player in range(len(figures[first])):
        lines.append([(x(moment), y(each[player])) for moment, each in figures.items()])
    levels = {figure: y(figure) for figure in range(bottom, top + 1, step)}
    return Chart(lines, levels, {label: x(moment) for label, moment in marks.items()})


def _standings(game: GameRecord) -> dict[int, tuple[int, ...]]:
    """Returns each seat's figure before the first round, and after evenly spread rounds up to the last."""
    terms = game.setup.terms
    rows = [row for row in game.score.rows if row.counted]
    every = len(rows) // MOST_POINTS + 1
    numbers = [*range(every, len(rows), every), len(rows)]
    if game.rules.gives_points:
        return {0: terms.carried} | {number: rows[number - 1].totals for number in numbers}

    standings = {0: terms.carried_wins}
    wins = list(terms.carried_wins)
    for number, row in enumerate(rows, 1):
        for seat in row.result.winners:
            wins[seat] += 1
        if number % every == 0 or number == len(rows):
            standings[number] = tuple(wins)
    return standings


def _round_step(span: float, most_steps: int) -> int:
    """Returns the least of 1, 2, 5, 10, 20 and so on that covers the span in that many steps."""
    steps = (lead * 10**power for power in count() for lead in (1, 2, 5))
    return int(next(step for step in steps if span <= step * most_steps))
