"""Reads a sheet as the import does, and tells the result as a player would."""

from companion.exchange.proposal import Choices
from companion.exchange.spreadsheets import read_spreadsheet
from companion.exchange.spreadsheets.grid import read_csv
from companion.rules import EDITIONS, with_house_rules
from companion.rules.scoring import Terms, score_game


def read(text, edition="sabra-2019", house_rules=None, **choices):
    grid = read_csv(text if isinstance(text, bytes) else text.encode())
    return read_spreadsheet([grid], with_house_rules(EDITIONS[edition], house_rules), Choices(**choices))


def score(game, edition="sabra-2019", house_rules=None):
    rules = with_house_rules(EDITIONS[edition], (house_rules or {}) | game.house_rules)
    carried, wins = (tuple(given.get(name, 0) for name in game.names) for given in (game.totals, game.wins))
    return score_game(Terms(rules, carried, wins), game.rounds)


def totals(text, edition="sabra-2019", house_rules=None, **choices):
    """For each game, each player's total."""
    reading = read(text, edition, house_rules, **choices)
    assert not reading.problems, [problem.message for problem in reading.problems]
    return [dict(zip(game.names, score(game, edition, house_rules).totals, strict=True)) for game in reading.games]


def winners(game, edition="sabra-2019"):
    return [game.names[seat] for seat in score(game, edition).leaders]
