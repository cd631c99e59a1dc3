"""Reads a spreadsheet as games. The reading goes as far as it can, and then says what stopped it.

`grid` turns a file into `cells`. `columns` finds the players, `rows` the rounds and their dates, and `scores` how the
numbers are meant. This module takes these steps in turn, and puts the rounds together as games.

Each sheet has its own columns. From there on, the rows of all sheets are read as one list, oldest sheet first. So the
totals that one year's sheet carries over from the last are checked, and do not count twice.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from companion.exchange.proposal import Choices, FileGame, LeftOut, ReadingQuestion, first_few, reseated
from companion.exchange.spreadsheets.cells import is_word, number_in, says, text_in
from companion.exchange.spreadsheets.columns import column_problems, find_columns, find_header
from companion.exchange.spreadsheets.grid import MOST_COLUMNS, Grid, formula_problems
from companion.exchange.spreadsheets.rows import (
    ScoreRow,
    SheetReading,
    drop_last_zeros,
    find_rounds,
    read_dates,
    read_rows,
    sort_rows,
)
from companion.exchange.spreadsheets.scores import (
    SheetRound,
    are_totals,
    back_to_zero,
    read_rounds,
    require_points,
    whole_games,
)
from companion.games.starting import seat_count_problems
from companion.rules.editions import FEWEST_PLAYERS, MOST_SEATS, Edition
from companion.rules.language import Text, _, for_programs, quoted
from companion.rules.names import name_key
from companion.rules.problems import Problem, Refused, refuse
from companion.rules.rounds import Round
from companion.rules.scoring import PlayedRound

_NO_ROUNDS = Problem("no-rounds", _("There are no rounds under the players’ names."))

GameRows = list[tuple[ScoreRow, SheetRound]]


@dataclass
class FileReading:
    """What a file was found to hold. Only a spreadsheet has more than games and notes."""

    games: Sequence[FileGame] = ()  # oldest first
    left_out: list[LeftOut] = field(default_factory=list)
    problems: Sequence[Problem] = ()
    sheets: list[SheetReading] = field(default_factory=list)  # up to the one with a problem
    sheet_names: dict[str, bool] = field(default_factory=dict)  # whether each is read
    names: list[str] = field(default_factory=list)
    scores: str | None = None
    could_be_running: bool = False  # its rounds could also be running totals
    carried: Text | None = None  # says which row is carried over

    def excerpt(self) -> "FileReading":
        """Returns as much as a page shows: no games, and the top and the end of the last sheet."""
        sheets = []
        for sheet in self.sheets[-1:]:
            grid = replace(sheet.grid, rows=sheet.grid.rows[:10] + sheet.grid.rows[10:][-3:])
            columns = [replace(column, cells=[], numbers=[]) for column in sheet.columns]
            sheets.append(SheetReading(grid, sheet.header, columns, left_out=sheet.left_out))
        return replace(self, games=(), sheets=sheets)


def read_spreadsheet(grids: Sequence[Grid], rules: Edition, choices: Choices) -> FileReading:
    """Reads the sheets that were chosen, or else all that hold scores."""
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        text = _("Nothing is written in this file. If its scores are on a hidden sheet, show that sheet first.")
        raise Refused(Problem("empty-file", text))
    for name in choices.players:
        cells = (text_in(cell) for grid in grids for row in grid.rows[:MOST_COLUMNS] for cell in row.cells)
        if name_key(name) not in map(name_key, cells):
            text = for_programs("No column is called “{name}”.", name=quoted(name))
            raise Refused(Problem("unknown-column", text, field="players"))
    if choices.sheet:
        wanted = [grid for grid in grids if grid.name in choices.sheet]
    else:
        wanted = list(filter(_has_scores, grids)) or grids[:1]
    for grid in wanted:
        grid.is_one_of_several = len(wanted) > 1
    if len(wanted) < len(set(choices.sheet)):
        reading = FileReading(problems=[_ask_sheets(grids, _("Which sheets have the scores?"))])
    elif choices.skip and len(wanted) > 1:
        reading = FileReading(
            problems=[_ask_sheets(wanted, _("You can leave out rows of one sheet only. Which sheet do you mean?"))]
        )
    else:
        reading = _read_either_way_round(wanted, rules, choices)
    for sheet in reading.sheets:
        reading.left_out += _left_out(sheet)
    for grid in grids:
        reading.sheet_names[grid.name] = grid in wanted
        if grid not in wanted:
            reading.left_out.append(LeftOut(_("The sheet “{name}” is left out.", name=grid.name)))
    return reading


def _has_scores(grid: Grid) -> bool:
    cells = [cell for row in grid.rows[:50] for cell in row.cells]
    scores = [cell for cell in cells if number_in(cell) is not None or says(cell, "tick")]
    return len(scores) + len(grid.empty_formulas) >= FEWEST_PLAYERS


def _ask_sheets(grids: Sequence[Grid], text: Text) -> ReadingQuestion:
    answers = {grid.name: Text("{name}", {"name": grid.name}) for grid in grids}
    return ReadingQuestion("which-sheet", text, field="sheet", answers=answers)


def _left_out(sheet: SheetReading) -> Iterator[LeftOut]:
    grid = sheet.grid

    def note(text: Text, row: int | None, column: int | None) -> LeftOut:
        return LeftOut(text, column, row) if grid.is_turned else LeftOut(text, row, column)

    for each in sheet.columns:
        if each.role == "ignored" and (why := each.why_ignored):
            if each.heading:
                why = _("“{name}” is left out. {why}", name=quoted(each.heading), why=why)
            yield note(grid.placed(grid.column_label(each.index), why), None, grid.columns[each.index])
    for number, why in sorted(sheet.left_out.items()):
        yield note(grid.in_row(number, why), number, None)


def _read_either_way_round(grids: Sequence[Grid], rules: Edition, choices: Choices) -> FileReading:
    """Most sheets have the players across. Some list them down the side."""
    if faults := [problem for grid in grids for problem in formula_problems(grid)]:
        return FileReading(problems=first_few(faults))
    can_turn = all(len(grid.rows) <= MOST_COLUMNS for grid in grids)
    if choices.players_down and can_turn:
        return _read([grid.turned() for grid in grids], rules, choices)
    across = _read(grids, rules, choices)
    has_names = sum(map(is_word, across.names)) >= FEWEST_PLAYERS
    has_words_down = any(is_word(row.cells[0]) for row in grids[0].rows[1:])
    if choices.players_down is None and can_turn and has_words_down and (across.problems or not has_names):
        down = _read([grid.turned() for grid in grids], rules, choices)
        if sum(map(is_word, down.names)) >= FEWEST_PLAYERS and not (has_names and down.problems):
            return down
    return across


def _read(grids: Sequence[Grid], rules: Edition, choices: Choices) -> FileReading:
    reading = FileReading()
    try:
        for grid in grids:
            _read_sheet(reading, grid, rules, choices)
        _read_games(reading, _all_rows(reading, rules, choices), rules, choices)
    except Refused as refused:
        reading.problems = refused.problems
    return reading


def _read_sheet(reading: FileReading, grid: Grid, rules: Edition, choices: Choices) -> None:
    """Adds the sheet to the reading, and its players to the names."""
    sheet = SheetReading(grid)
    reading.sheets.append(sheet)
    rows = [row for row in grid.rows if row.number not in choices.skip]
    sheet.header = find_header(grid, rows)
    below = [row for row in rows if row.number > sheet.header.number]
    if not below:
        raise Refused(_NO_ROUNDS)
    known = {name_key(name): name for name in reading.names}
    choices = replace(choices, known_players=[*choices.known_players, *known])
    sheet.columns = find_columns(grid, sheet.header, below, choices, rules)
    for column in sheet.columns:
        if column.role == "player" and name_key(column.heading) in known:
            column.heading = known[name_key(column.heading)]
        elif column.role == "player":
            reading.names.append(column.heading)
    refuse(first_few(column_problems(sheet.columns, grid)))
    sort_rows(sheet, sheet.header, choices)


def _all_rows(reading: FileReading, rules: Edition, choices: Choices) -> list[ScoreRow]:
    """Returns the rows of all sheets. Asks if one sheet may only repeat or sum up another."""
    dates = read_dates([cell for sheet in reading.sheets for cell in sheet.date_cells], choices)
    by_sheet = [rows for sheet in reading.sheets if (rows := read_rows(sheet, dates, rules.most_players))]
    by_sheet.sort(key=lambda rows: _day(rows[-1]))
    for one, other in combinations(() if choices.sheet else by_sheet, 2):
        begin_alike = (one[0].date, one[0].scores) == (other[0].date, other[0].scores)
        may_be_summary = not one[-1].date and (other[-1].date or min(len(one), len(other)) == 1)
        if begin_alike or may_be_summary:
            text = _("One sheet may be a copy or a summary of another. Which sheets do you want to import?")
            raise Refused(_ask_sheets([sheet.grid for sheet in reading.sheets], text))
    if not by_sheet:
        raise Refused(_NO_ROUNDS)
    return [row for rows in by_sheet for row in rows]


def _day(row: ScoreRow) -> datetime.date:
    return row.date or datetime.date.min


def _read_games(reading: FileReading, rows: list[ScoreRow], rules: Edition, choices: Choices) -> None:
    """Adds to the reading how the scores are kept, and the games."""
    carried, rounds = find_rounds(rows, choices)
    zero_row = None if choices.scores == "running-totals" else drop_last_zeros(rounds)
    rounds.sort(key=_day)
    rows = [carried, *rounds] if carried else rounds
    if not rows:
        raise Refused(_NO_ROUNDS)
    reading.scores = whole_games(rows, rules, choices)
    if reading.scores or not rounds:
        reading.games = [_game_of_totals(row, reading.scores == "wins", rules) for row in rows]
        return
    if carried:
        if not are_totals(carried, rules):
            text = _(
                "These numbers are above the rounds, but under these rules they cannot be totals carried over. "
                "If the lowest total wins, choose “Penalty points” under House rules. Otherwise, leave this row out."
            )
            raise Refused(Problem("not-carried", carried.placed(text), field="skip"))
        reading.carried = carried.placed(_("These numbers are read as totals carried over."))

    totals = carried.nonzero if carried else {}
    attempt = read_rounds(rounds, totals, rules, choices)
    if zero_row and _day(zero_row) >= _day(rounds[-1]):
        with_zero_row = back_to_zero(attempt, [*rounds, zero_row], rules, choices)
        if with_zero_row:
            attempt = with_zero_row
            rounds.append(zero_row)
            zero_row.keep()
    reading.scores = attempt.scores
    reading.could_be_running = attempt.could_be_running
    everything = list(zip(rounds, attempt.rounds, strict=True))
    games = []
    for game_rows in [everything] if choices.one_game else _split_into_games(everything):
        players = {name for _row, read in game_rows for name in read.players} | totals.keys()
        names = [name for name in reading.names if name in players]
        refuse(seat_count_problems(len(names)))
        played = []
        for row, read in game_rows:
            entry = reseated(read.entry, read.players, names)
            played.append(PlayedRound(entry=entry, date=row.date if choices.one_game else None))
            if isinstance(entry, Round) and entry.ending == "blocked":
                row.leave_out(_("Nobody scored. This row is kept as a blocked round, which does not count."))
        house_rules = {"ranking": "wins"} if attempt.steps == "win-marks" else {}
        date = game_rows[0][0].date
        games.append(FileGame(names=names, date=date, totals=totals, rounds=played, house_rules=house_rules))
        totals = {}
    reading.games = games


def _game_of_totals(row: ScoreRow, are_wins: bool, rules: Edition) -> FileGame:
    names = list(row.scores)
    refuse(Problem(problem.code, row.placed(problem.text)) for problem in seat_count_problems(len(names)))
    if not are_wins:
        require_points(rules)
        return FileGame(names=names, date=row.date, totals=row.scores)
    if min(row.scores.values()) < 0:
        raise Refused(Problem("not-a-score", row.placed(_("The number of rounds won cannot be below zero."))))
    return FileGame(names=names, date=row.date, wins=row.scores, house_rules={"ranking": "wins"})


def _split_into_games(everything: GameRows) -> Iterator[GameRows]:
    """On one date, people who take turns are one game. Separate groups, or more than a game seats, are a game each."""
    evenings: dict[object, GameRows] = defaultdict(list)
    for row, read in everything:
        evenings[row.game_key].append((row, read))
    for evening in evenings.values():
        groups: dict[frozenset[str], GameRows] = defaultdict(list)
        for row, read in evening:
            groups[frozenset(read.players)].append((row, read))
        is_crowd = len(frozenset().union(*groups)) > MOST_SEATS
        if is_crowd or any(one.isdisjoint(other) for one, other in combinations(groups, 2)):
            yield from groups.values()
        else:
            yield evening
