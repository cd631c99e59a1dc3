"""Our own CSV of a game: the rounds with their racks, the totals, then the settings.

Its words are the format's own, and the same in every language.
"""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from companion.exchange.proposal import first_few
from companion.exchange.spreadsheets.cells import number_in, text_in
from companion.exchange.spreadsheets.grid import Grid
from companion.games.changes import Change, SavedRound, rack_json
from companion.games.checks import problems_of, setup_problems
from companion.games.game import TOO_MANY_ROUNDS, GameRecord
from companion.games.history import replay
from companion.games.starting import NewGame, new_game, with_rounds
from companion.printing.csv_file import write_csv
from companion.rules.house_rules import HOUSE_RULES
from companion.rules.language import _, all_of
from companion.rules.problems import Problem, Problems, Refused, refuse
from companion.rules.rounds import AWAY, WENT_OUT, Held, NeverOpened, PointsRound, Rack, Round, seated
from companion.rules.scoring import MOST_ROUNDS, ScoredRound
from companion.storage.values import Body, Count, Flag, decode

Cells = Sequence[str]

_UNOPENED = {"never opened": "unable", "could have opened": "declined"}
_YES_OR_NO = {"yes": True, "no": False}
_SETTINGS = ("edition", "rounds", "target", "at_least", "starter", "ended", "date", "title", "note", "in_standings")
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


def write_game(game: GameRecord) -> bytes:
    setup, score = game.setup, game.score
    racks = [f"Rack: {name}" for name in game.names]
    rows: list[Sequence[object]] = [["Round", *game.names, "Ending", "Counted", *racks, "Date", "Starter"]]
    rows += [_round_cells(row, game) for row in score.rows]
    by_seat: dict[str, list[object]] = {
        "carried": [seat.carried for seat in setup.seats],
        "carried_wins": [seat.carried_wins for seat in setup.seats],
        "left": ["yes" if seat.left else "" for seat in setup.seats],
        "joined": ["yes" if seat.joined else "" for seat in setup.seats],
    }
    rows += [["Total", *score.totals], ["Rounds won", *score.wins]]
    if score.has_begun:
        rows.append(["Place", *score.ranks])
    rows.append([])
    rows += [[name, *cells] for name, cells in by_seat.items() if any(cells)]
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
    for name, value in settings.items():
        if isinstance(value, bool):
            rows.append([name, "yes" if value else "no"])
        elif value is not None:
            rows.append([name, value])
    return write_csv(rows)


def _round_cells(row: ScoredRound, game: GameRecord) -> list[object]:
    entry = seated(row.played.entry, len(game.names))
    counted = "redealt" if row.result.redealt else "after the end" if row.after_end else "yes"
    if isinstance(entry, Round):
        ending, racks = str(entry.ending), [_rack_cell(rack) for rack in entry.racks]
    else:
        ending, racks = "points only", [_points_cell(entry, seat) for seat in range(entry.seats)]
    day = (row.played.date or game.setup.date).isoformat()
    return [row.number, *row.result.points, ending, counted, *racks, day, row.played.starter + 1]


def _rack_cell(rack: Rack) -> object:
    if isinstance(rack, NeverOpened):
        words = "could have opened" if rack.could_have else "never opened"
        return f"{words} {_rack_cell(rack.rack) or ''}".strip()
    if isinstance(rack, Held):
        return f"[{rack_json(rack)}]"  # the brackets tell the tile 7 from a total of 7
    return {WENT_OUT: "out", AWAY: "away"}.get(rack) or rack_json(rack)


def _points_cell(entry: PointsRound, seat: int) -> str:
    return "away" if entry.points[seat] is None else "won" if seat in entry.winners else ""


def read_own_game(grid: Grid, edition: str | None, today: datetime.date) -> GameRecord | None:
    """None if the file is not one of ours. Its own edition goes before the one given."""
    for at, (_row, cells) in enumerate(grid.rows[:20]):
        words = [cell.casefold() for cell in cells]
        for players in range(2, len(words) - 3):
            if words[players + 1 : players + 3] == ["ending", "counted"] and len(words) >= 2 * players + 3:
                return _read({row: [*cells, "", ""] for row, cells in grid.rows[at:]}, players, edition, today)
    return None


def _read(rows: dict[int, list[str]], players: int, edition: str | None, today: datetime.date) -> GameRecord:
    names = [text_in(cell) for cell in rows.pop(min(rows))[1 : players + 1]]
    rounds = {at: cells for at, cells in rows.items() if cells[players + 1] or number_in(cells[0]) is not None}
    others = {_key(cells[0]): cells[1 : players + 1] for at, cells in rows.items() if at not in rounds}
    if len(rounds) > MOST_ROUNDS:
        raise Refused(TOO_MANY_ROUNDS)
    game = _set_up(names, others, edition, today)
    problems, read = Problems(), []
    for position, (at, cells) in enumerate(rounds.items()):
        with problems.at(), _in_row(at):
            read.append(_read_round(cells, position, game))
            refuse(problems_of(game, read[-1]))
    refuse(first_few(problems))
    if all(cells[2 * players + 4] for cells in rounds.values()):
        game = replace(game, history=replay([Change(setup=game.setup, rounds=tuple(read))]))
    else:
        game = with_rounds(game, read)
    for (at, cells), row in zip(rounds.items(), game.score.rows, strict=True):
        with problems.at(), _in_row(at):
            if isinstance(row.played.entry, Round) and not _same(cells[1 : players + 1], row.result.points):
                points = all_of(each or 0 for each in row.result.points)
                why = _("The points do not follow from the racks, which give {points}.", points=points)
                raise Refused(Problem("points-differ", why))
    if not problems and "total" in others and not _same(others["total"], game.score.totals):
        why = _("The totals do not follow from the rounds, which give {totals}.", totals=all_of(game.score.totals))
        problems.append(Problem("wrong-totals", why))
    refuse(first_few(problems))
    return game


def _key(cell: str) -> str:
    return _FIRST_KEYS.get(cell.casefold(), cell.casefold())


def _same(cells: Cells, numbers: Sequence[int | None]) -> bool:
    return [number_in(cell) or 0 for cell in cells] == [number or 0 for number in numbers]


def _set_up(names: list[str], rows: dict[str, list[str]], edition: str | None, today: datetime.date) -> GameRecord:
    given: dict[str, Any] = {name: _setting(name, rows[name][0]) for name in (*_SETTINGS, *HOUSE_RULES) if name in rows}
    given |= {name: [_value(cell) or 0 for cell in rows[name]] for name in ("carried", "carried_wins") if name in rows}
    house_rules = {name: given.pop(name) for name in HOUSE_RULES if name in given}
    for name in ("left", "joined"):
        given[name] = [_value(cell) or False for cell in rows.get(name, [""] * len(names))]
    extra = decode(_CsvOnly, {name: given.pop(name) for name in _CsvOnly.model_fields if name in given})
    is_open = "rounds" not in given and "target" not in given
    body = {"edition": edition, "players": names, "house_rules": house_rules, "open": is_open} | given
    game = new_game(decode(NewGame, body), today)
    seats = tuple(
        replace(seat, left=left, joined=joined)
        for seat, left, joined in zip(game.setup.seats, extra.left, extra.joined, strict=True)
    )
    setup = replace(game.setup, seats=seats, at_least=extra.at_least)
    refuse(setup_problems(setup))
    return replace(game, history=replay([Change(setup=setup)]), in_statistics=extra.in_standings)


def _setting(name: str, cell: str) -> object:
    if name in ("title", "note"):
        return text_in(cell)
    return _seat(cell) if name == "starter" else _value(cell)


def _value(cell: str) -> object:
    text = text_in(cell).casefold()
    return _YES_OR_NO.get(text, text) if (number := number_in(text)) is None else number


def _seat(cell: str) -> object:
    return cell if (number := number_in(cell)) is None else number - 1


def _read_round(cells: Cells, position: int, game: GameRecord) -> SavedRound:
    players = len(game.names)
    ending, counted, *racks, day, starter = (cell.casefold() for cell in cells[players + 1 : 2 * players + 5])
    if ending == "points only":
        sign = -1 if game.rules.lowest_is_best else 1
        points = [None if rack == "away" else _signed(cell, sign) for cell, rack in zip(cells[1:], racks, strict=False)]
        winners = [seat for seat, rack in enumerate(racks) if rack == "won"]
        entry: dict[str, Any] = {"points": points, "winners": winners}
    else:
        entry = {"ending": ending, "racks": [_read_rack(cell) for cell in racks]}
    # Under the family rule, only a game announced as one round counts a blocked one.
    one_round_game = game.setup.length == 1
    if ending == "blocked" and game.rules.blocked == "family":
        one_round_game = counted != "redealt"
    played: SavedRound = decode(
        SavedRound,
        {"id": f"row-{position + 1}", "position": position, "entry": entry, "lone": one_round_game}
        | {"date": text_in(day) or None, "starter": _seat(starter or "1")},
    )
    return replace(played, date=None) if played.date == game.setup.date else played


def _signed(cell: str, sign: int) -> object:
    return (cell or 0) if (number := number_in(cell)) is None else sign * number


def _read_rack(cell: str) -> object:
    for words, why in _UNOPENED.items():
        if cell.startswith(words):
            return {"unopened": why, "rack": _read_rack(cell.removeprefix(words).strip())}
    if (total := number_in(cell)) is not None:
        return total
    return {"out": "", "away": {"away": True}, "": None}.get(cell, cell.strip("[]"))


@contextmanager
def _in_row(row: int) -> Iterator[None]:
    """Names the row in any refusal, which keeps its own code."""
    try:
        yield
    except Refused as refused:
        named = (
            replace(each, text=_("Row {row}: {why}", row=str(row), why=each.text), field="")
            for each in refused.problems
        )
        raise Refused(*named) from None
