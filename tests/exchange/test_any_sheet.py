"""Made-up games, written down in every style. The import may ask, but it may not be wrong."""

import random

import pytest

from tests.exchange.sheets import read, score

NAMES = ["Søren", "Suma", "נועה", "Ronda", "Łukasz", "May", "Иван", "Som"]


def write_sheet(chance, style):
    """The sheet, the true answer to any question, and each game's totals."""
    names = chance.sample(NAMES, chance.randint(2, 7))
    dated = len(names) > 4 or chance.random() < 0.5
    numbered, has_totals, has_sums = (chance.random() < 0.4 for _ in range(3))
    away = chance.choice(["", "-", "NA"])
    rows, games = [["Päivä"] * dated + ["Kierros"] * numbered + names + ["Yht."] * has_sums], []
    for day in range(14, 14 + (chance.randint(1, 4) if dated else 1)):
        present = chance.sample(names, chance.randint(2, min(4, len(names))))
        game, written = dict.fromkeys(present, 0), dict.fromkeys(present, 0)
        for number in range(1, chance.randint(2, 9)):
            winner = chance.choice(present)
            racks = {name: 0 if name == winner else chance.randint(1, 60) for name in present}
            points = {name: -rack for name, rack in racks.items()} | {winner: sum(racks.values())}
            if style == "winner-points":
                points = {name: max(each, 0) for name, each in points.items()}
            game = {name: game[name] + points[name] for name in present}
            cells = {"penalties": racks, "running-totals": game}.get(style, points)
            written = {name: written[name] + cells[name] for name in present}
            row = [f"{day}.5.2024"] * dated + [number] * numbered + [cells.get(name, away) for name in names]
            rows.append(row + [sum(cells.values())] * has_sums)
        if has_totals and style != "running-totals":
            rows.append(["Yhteensä", ""][: dated + numbered] + [written.get(name, away) for name in names])
        games.append(game)
    answers = {"scores": style, "players": tuple(names), "restart": "true", "steps": "points"}
    answers["unclear_rows"] = "skip" if has_totals and style != "running-totals" else "rounds"
    return "\n".join(";".join(map(str, row)) for row in rows), answers, games


def import_answering(text, answers):
    choices = {}
    while (reading := read(text, **choices)).problems:
        field = reading.problems[0].field
        assert field in answers.keys() - choices.keys(), (text, reading.problems[0].message)
        choices[field] = answers[field]
    return [dict(zip(game.names, score(game).totals, strict=True)) for game in reading.games], choices


@pytest.mark.parametrize("style", ["points", "penalties", "winner-points"])
def test_a_sheet_gives_the_right_totals_or_a_question(style):
    asked = 0
    for seed in range(150):
        text, answers, games = write_sheet(random.Random(seed), style)
        found, choices = import_answering(text, answers)
        assert found == games, text
        asked += bool(choices.keys() - {"players"})
    assert asked < 75


def test_running_totals_are_seldom_taken_for_rounds():
    """A few rows in which the lead changes every time are read as rounds."""
    wrong = 0
    for seed in range(300):
        text, answers, games = write_sheet(random.Random(seed), "running-totals")
        wrong += import_answering(text, answers)[0] != games
    assert wrong <= 3
