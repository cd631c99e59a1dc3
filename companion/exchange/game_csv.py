"""Writes and reads the app’s own CSV of a game: the rounds with their racks, the totals, then the settings.

Its words are the format's own, and the same in every language.
"""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from companion.exchange.spreadsheets.cells import number_in, text_in
from companion.exchange.spreadsheets.grid import Grid, GridRow
from companion.games.changes import Change, SavedRound, rack_json
from companion.games.checks import problems_of, setup_problems
from companion.games.game import TOO_MANY_ROUNDS, GameRecord
from companion.games.history import replay
from companion.games.settings import with_starters
from companion.games.starting import NewGame, new_game
from companion.printing.sheets import write_csv
from companion.rules.house_rules import HOUSE_RULES
from companion.rules.language import _, all_of
from companion.rules.problems import Problem, Refused, refuse
from companion.rules.rounds import AWAY, WENT_OUT, Held, NeverOpened, Rack, Round, seated
from companion.rules.scoring import MOST_ROUNDS, ScoredRound
from companion.storage.values import Body, Count, Day, Flag, decode

Cells = Sequence[str]

_UNOPENED = {"never opened": "unable", "could have opened": "declined"}
_YES_OR_NO = {"yes": True, "no": False}
_SETTINGS = ("edition", "rounds", "target", "at_least", "ended", "date", "in_standings")
_BY_SEAT = {"carried": 0, "carried_wins": 0, "left": False, "joined": False}  # with what a blank means
# Files of the first format name their settings like this.
_FIRST_KEYS = {
    "ended early": "ended",
    "first starter (seat)": "starter",
    "joker left on a rack": "joker_penalty",
    "points to open": "opening_points",
    "use the table on the opening turn": "table_on_opening_turn",
    "a run may end 13, 1": "wrap",
    "blocked round": "blocked",
    "overall winner": "ranking",
    "seconds for a turn": "turn_seconds",
    "tiles in play": "tiles",
    "most that one rack can cost": "loss_cap",
    "bonus for winning a round": "win_bonus",
}


class _CsvOnly(Body):
    """The settings that a new game cannot be given."""

    left: list[Flag]
    joined: list[Flag]
    at_least: Count = 0
    in_standings: Flag = True
    date: Day | None = None  # however far ahead it was stored


def write_game(game: GameRecord) -> bytes:
    setup = game.setup
    score = game.score
    racks = [f"Rack: {name}" for name in game.names]
    rows: list[Sequence[object]] = [["Round", *game.names, "Ending", "Counted", *racks, "Date", "Starter"]]
    rows += [_round_cells(row, game) for row in score.rows]
    rows += [["Total", *score.totals], ["Rounds won", *score.wins]]
    if score.has_begun:
        rows.append(["Place", *score.ranks])
    rows.append([])
    for name in _BY_SEAT:
        values = [getattr(seat, name) for seat in setup.seats]
        if any(values):
            rows.append([name, *map(_cell, values)])
    settings = {
        "edition": setup.edition.key,
        **setup.house_rules,
        **game.from_evening.house_rules,
        "rounds": setup.rounds,
        "target": setup.target,
        "at_least": setup.at_least or None,
        "starter": setup.starter + 1,
        "ended": setup.ended or None,
        "date": setup.date.isoformat(),
        "title": setup.title or None,
        "note": setup.note or None,
        "in_standings": None if game.in_statistics else False,
    }
    rows += [[name, _cell(value)] for name, value in settings.items() if value is not None]
    return write_csv(rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value


def _round_cells(row: ScoredRound, game: GameRecord) -> list[object]:
    entry = seated(row.played.entry, len(game.names))
    counted = "after the end" if row.after_end else "yes"
    if row.result.redealt:
        counted = "redealt"
    if isinstance(entry, Round):
        ending = str(entry.ending)
        racks = list(map(_rack_cell, entry.racks))
    else:
        ending = "points only"
        racks = ["away" if points is None else "" for points in entry.points]
        for seat in entry.winners:
            racks[seat] = "won"
    day = row.played.date or game.setup.date
    return [row.number, *row.result.points, ending, counted, *racks, day, row.played.starter + 1]


def _rack_cell(rack: Rack) -> object:
    if isinstance(rack, NeverOpened):
        words = "could have opened" if rack.could_have else "never opened"
        return f"{words} {_rack_cell(rack.rack) or ''}".strip()
    if isinstance(rack, Held):
        return f"[{rack_json(rack)}]"  # the brackets tell the tile 7 from a total of 7
    return {WENT_OUT: "out", AWAY: "away"}.get(rack) or rack_json(rack)


def read_own_game(grid: Grid, edition: str | None, today: datetime.date) -> GameRecord | None:
    """Returns the game, or None if the file is not the app's own. Its edition goes before the one given."""
    for index, row in enumerate(grid.rows[:20]):
        words = [cell.casefold() for cell in row.cells]
        for players in range(2, (len(words) - 1) // 2):
            if words[players + 1 : players + 3] == ["ending", "counted"]:
                names = list(map(text_in, row.cells[1 : players + 1]))
                return _read_game(grid, grid.rows[index + 1 :], names, edition, today)
    return None


def _read_game(
    grid: Grid, rows: Sequence[GridRow], names: list[str], edition: str | None, today: datetime.date
) -> GameRecord:
    """Refuses points and totals that do not follow from the racks."""
    players = len(names)
    round_rows = []
    others = {}
    for row in rows:
        key = row.cells[0].casefold()
        if row.cells[players + 1] or number_in(key) is not None:
            round_rows.append(row)
        else:
            others[_FIRST_KEYS.get(key, key)] = row.cells[1 : players + 1]
    if len(round_rows) > MOST_ROUNDS:
        raise Refused(TOO_MANY_ROUNDS)
    game = _set_up(names, others, edition, today)
    rounds = []
    for position, row in enumerate(round_rows):
        try:
            rounds.append(_read_round(row.cells, position, game))
            refuse(problems_of(game, rounds[-1]))
        except Refused as refused:
            fault = refused.problems[0]
            raise Refused(Problem(fault.code, grid.in_row(row.number, fault.text))) from None
    names_the_starters = all(any(row.cells[2 * players + 4 :]) for row in round_rows)  # the first format does not
    if not names_the_starters:
        rounds = list(with_starters(rounds, game.setup))
    game = replace(game, history=replay([Change(setup=game.setup, rounds=tuple(rounds))]))

    for row, scored in zip(round_rows, game.score.rows, strict=True):
        points = [each or 0 for each in scored.result.points]
        if isinstance(scored.played.entry, Round) and _numbers(row.cells[1 : players + 1]) != points:
            why = _("The points do not match the tiles that were left, which give {points}.", points=all_of(points))
            raise Refused(Problem("points-differ", grid.in_row(row.number, why)))
    if "total" in others and _numbers(others["total"]) != list(game.score.totals):
        why = _("The totals do not match the rounds, which add up to {totals}.", totals=all_of(game.score.totals))
        raise Refused(Problem("wrong-totals", why))
    return game


def _numbers(cells: Cells) -> list[int]:
    return [number_in(cell) or 0 for cell in cells]


def _set_up(names: list[str], rows: Mapping[str, Cells], edition: str | None, today: datetime.date) -> GameRecord:
    """Returns the game before its first round."""
    given: dict[str, Any] = {"edition": edition, "players": names, "house_rules": {}}
    given["open"] = "rounds" not in rows and "target" not in rows
    for name, (cell, *_others) in rows.items():
        if name in HOUSE_RULES:
            given["house_rules"][name] = _value(cell)
        elif name in ("title", "note"):
            given[name] = text_in(cell)
        elif name == "starter":
            given[name] = _seat(cell)
        elif name in _SETTINGS:
            given[name] = _value(cell)
    for name, blank in _BY_SEAT.items():
        given[name] = [_value(cell) or blank for cell in rows.get(name, [""] * len(names))]
    extra = decode(_CsvOnly, {name: given.pop(name, None) for name in _CsvOnly.model_fields})
    game = new_game(decode(NewGame, given), extra.date or today)
    seats = []
    for seat, left, joined in zip(game.setup.seats, extra.left, extra.joined, strict=True):
        seats.append(replace(seat, left=left, joined=joined))
    setup = replace(game.setup, seats=tuple(seats), at_least=extra.at_least)
    refuse(setup_problems(setup))
    return replace(game, history=replay([Change(setup=setup)]), in_statistics=extra.in_standings)


def _value(cell: str, sign: int = 1) -> object:
    """Returns a number, a truth value, or else the text, which the decoding then refuses or accepts."""
    number = number_in(cell)
    if number is not None:
        return sign * number
    text = text_in(cell).casefold()
    return _YES_OR_NO.get(text, text)


def _seat(cell: str) -> object:
    number = number_in(cell)
    return cell if number is None else number - 1


def _read_round(cells: Cells, position: int, game: GameRecord) -> SavedRound:
    players = len(game.names)
    words = [cell.casefold() for cell in (*cells, "", "")]
    ending, counted, *racks, day, starter = words[players + 1 : 2 * players + 5]
    entry: dict[str, object] = {"ending": ending, "racks": list(map(_read_rack, racks))}
    if ending == "points only":
        sign = -1 if game.rules.lowest_is_best else 1
        points = [None if rack == "away" else _value(cells[seat] or "0", sign) for seat, rack in enumerate(racks, 1)]
        entry = {"points": points, "winners": [seat for seat, rack in enumerate(racks) if rack == "won"]}
    # Under the family rule, only a game announced as one round counts a blocked one.
    one_round_game = game.setup.length == 1
    if ending == "blocked" and game.rules.blocked == "family":
        one_round_game = counted != "redealt"
    given = {"id": f"row-{position + 1}", "position": position, "entry": entry, "lone": one_round_game}
    given["starter"] = _seat(starter or "1")
    if text_in(day) not in ("", str(game.setup.date)):
        given["date"] = text_in(day)
    return decode(SavedRound, given)


def _read_rack(cell: str) -> object:
    for words, why in _UNOPENED.items():
        if cell.startswith(words):
            return {"unopened": why, "rack": _read_rack(cell.removeprefix(words).strip())}
    total = number_in(cell)
    if total is not None:
        return total
    return {"out": "", "away": {"away": True}, "": None}.get(cell, cell.strip("[]"))
