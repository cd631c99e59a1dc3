"""Where the lines of a game's chart go."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from companion.games.game import GameRecord

RIGHT, TOP, BOTTOM = 326, 12, 150
DIGIT = 10  # the width of one in a label
MOST_POINTS = 60  # of a line, however long the game
MOST_MARKED = 13

Point = tuple[float, float]


class Chart(NamedTuple):
    lines: list[list[Point]]  # one for each seat
    marks: list[list[Point]]
    levels: list[tuple[int, float]]  # a value and its y
    rounds: list[tuple[int, float]]  # a round and its x
    left: int
    right: int = RIGHT


def chart_game(game: GameRecord) -> Chart:
    """Running totals or, where no points are given, rounds won."""
    played, standings = game.score.played, dict(_standings(game))
    figures = [figure for totals in standings.values() for figure in totals]
    lowest, highest = min(figures), max(min(figures) + 1, *figures)
    step = _round_step(highest - lowest, 4)
    lowest, highest = lowest // step * step, -(-highest // step) * step
    left = DIGIT * (max(len(f"{each:+}") for each in (lowest, highest)) + 1)

    def x(number: int) -> float:
        return round(left + (RIGHT - left) * number / max(played, 1), 1)

    def y(value: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - lowest) / (highest - lowest), 1)

    lines = [[(x(number), y(totals[seat])) for number, totals in standings.items()] for seat in range(len(game.names))]
    every = _round_step(played, 6)
    return Chart(
        lines,
        [line[1:] if played <= MOST_MARKED else line[-1:] for line in lines],
        [(value, y(value)) for value in range(lowest, highest + 1, step)],
        [(number, x(number)) for number in range(every, played + 1, every)],
        left,
    )


def _standings(game: GameRecord) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The figures before the first round, and after evenly spread ones up to the last."""
    rows, terms = [row for row in game.score.rows if row.counted], game.setup.terms
    every = len(rows) // MOST_POINTS + 1
    wins, done = Counter(dict(enumerate(terms.carried_wins))), 0
    yield 0, terms.carried if game.rules.gives_points else terms.carried_wins
    for number in sorted({*range(every, len(rows), every), len(rows)} - {0}):
        if game.rules.gives_points:
            yield number, rows[number - 1].totals
        else:
            wins.update(seat for row in rows[done:number] for seat in row.result.winners)
            done = number
            yield number, tuple(wins.values())


def _round_step(span: int, most: int) -> int:
    steps: Iterator[int] = (lead * 10**power for power in count() for lead in (1, 2, 5))
    return next(step for step in steps if span <= step * most)
