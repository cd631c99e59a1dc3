"""Where the lines of a game's chart go. Coordinates are percentages of its width and height, from the top left."""

import math
from itertools import count
from typing import NamedTuple

from companion.games.game import GameRecord

FEWEST_ROUNDS = 4  # a shorter game is read more easily from its rounds
MOST_POINTS = 60  # of a line, however long the game


class Chart(NamedTuple):
    lines: list[list[tuple[float, float]]]  # for each seat, its x and y after each round
    levels: dict[int, float]  # the y of each labelled total
    rounds: dict[int, float]  # the x of each labelled round


def chart_game(game: GameRecord) -> Chart | None:
    """Returns the chart of the running totals, or of the wins where no points are given. A short game has none."""
    played = game.score.played
    if played < FEWEST_ROUNDS:
        return None
    standings = _standings(game)
    lowest = min(min(figures) for figures in standings.values())
    highest = max(max(figures) for figures in standings.values())
    step = _round_step(highest - lowest, most_steps=3)
    bottom = math.floor(lowest / step) * step
    top = max(math.ceil(highest / step) * step, bottom + step)

    def x(number: int) -> float:
        return round(100 * number / played, 1)

    def y(figure: int) -> float:
        return round(100 * (top - figure) / (top - bottom), 1)

    lines = []
    for seat in range(len(game.names)):
        lines.append([(x(number), y(figures[seat])) for number, figures in standings.items()])
    every = _round_step(played, most_steps=6)
    levels = {figure: y(figure) for figure in range(bottom, top + 1, step)}
    rounds = {number: x(number) for number in range(every, played + 1, every)}
    return Chart(lines, levels, rounds)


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


def _round_step(span: int, most_steps: int) -> int:
    """Returns the least of 1, 2, 5, 10, 20 and so on that covers the span in that many steps."""
    steps = (lead * 10**power for power in count() for lead in (1, 2, 5))
    return int(next(step for step in steps if span <= step * most_steps))
