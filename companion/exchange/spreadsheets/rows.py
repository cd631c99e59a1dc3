"""Reads the rows that hold scores, with their dates, and tells the rounds from the totals among them by adding up."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from companion.exchange.proposal import DATES, UNCLEAR_ROWS, Choices, ReadingQuestion, Role, first_few
from companion.exchange.spreadsheets.cells import date_in, has_mark, hour_in, is_word, number_in, round_number_in, says
from companion.exchange.spreadsheets.columns import BEYOND_CHANCE, Columns
from companion.exchange.spreadsheets.grid import Grid, GridRow
from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import Text, _, ngettext, quoted
from companion.rules.problems import Problem, Refused, refuse

FIRST_YEAR = 1900
LAST_YEAR = 2200
_ONLY_ZEROS = _("This row has only zeros.")
_RIGHT_TOTALS = _("This row has the totals, and they are right.")
_RowKind = Literal["round", "totals", "other", "unclear"]


class DateCell(NamedTuple):
    grid: Grid
    row: int  # 0 for the sheet's name
    text: str
    hour: int | None = None


Dates = dict[DateCell, datetime.date]


@dataclass(eq=False)
class SheetReading:
    """One sheet, as far as it has been read."""

    grid: Grid
    header: GridRow | None = None
    columns: Columns = ()
    scored: list[GridRow] = field(default_factory=list)
    date_cells: list[DateCell] = field(default_factory=list)
    left_out: dict[int, Text] = field(default_factory=dict)  # why, by row number
    adds_up: bool = False  # a row of totals is the sum of the rows above it, so those are no running totals

    def indexes(self, *roles: Role) -> list[int]:
        return [column.index for column in self.columns if column.role in roles]


@dataclass(slots=True)
class ScoreRow:
    sheet: SheetReading
    number: int
    cells: dict[str, str]  # by player
    scores: dict[str, int]  # by player, where there is one
    date: datetime.date | None
    round_number: int | None
    label: str | None  # what stands where other rows have a number or a date
    game: int  # how often the round numbers have started again

    @property
    def game_key(self) -> object:
        """Equal for the rounds of one game."""
        return self.sheet, self.date, self.game

    @property
    def nonzero(self) -> dict[str, int]:
        return {name: score for name, score in self.scores.items() if score}

    @property
    def above_zero(self) -> list[str]:
        return [name for name, score in self.scores.items() if score > 0]

    def placed(self, text: Text) -> Text:
        return self.sheet.grid.in_row(self.number, text)

    def leave_out(self, why: Text) -> None:
        self.sheet.left_out[self.number] = why

    def keep(self) -> None:
        """Takes `leave_out` back."""
        del self.sheet.left_out[self.number]


def sort_rows(sheet: SheetReading, header: GridRow, choices: Choices) -> None:
    """Notes in the sheet which rows hold scores, which hold dates, and why the others are left out."""
    grid = sheet.grid
    players = sheet.indexes("player")
    date_columns = sheet.indexes("date")
    for row in grid.rows:
        cells = [row.cells[index] for index in players]
        is_below = row.number > header.number
        if row.number in choices.skip:
            sheet.left_out[row.number] = _("You chose to leave it out.")
            continue
        if row.cells == header.cells:
            continue
        date = row.cells[date_columns[0]] if date_columns and is_below else ""
        if is_below and _holds_scores(cells):
            sheet.scored.append(row)
        elif sheet.scored and len(set(filter(is_word, cells))) >= FEWEST_PLAYERS:
            text = _("Other names start here. Give each player one column for the whole sheet.")
            raise Refused(Problem("second-header", grid.in_row(row.number, text)))
        else:
            date = date if date_columns else _heading_date(row, is_below)
            if not date_in(date):
                sheet.left_out[row.number] = _("There are no scores in it.")
                continue
        if has_mark(date):
            sheet.date_cells.append(DateCell(grid, row.number, date, hour_in(row.cells)))
    # Dates may be filled in for evenings that are still to come.
    while sheet.date_cells and sheet.scored and sheet.date_cells[-1].row > sheet.scored[-1].number:
        sheet.left_out[sheet.date_cells.pop().row] = _("There are no scores in it.")
    if not sheet.date_cells and date_in(grid.name):
        sheet.date_cells.append(DateCell(grid, 0, grid.name))


def _holds_scores(cells: Sequence[str]) -> bool:
    """A heading or a remark with a figure in it stands alone in its row."""
    marks = list(filter(has_mark, cells))
    if len(marks) != 1:
        return bool(marks)
    return says(marks[0], "tick") or (not date_in(marks[0]) and sum(map(str.isalpha, marks[0])) <= 3)


def _heading_date(row: GridRow, is_below_names: bool) -> str:
    """Returns the cell with a date, if there is one. A title holds all sorts of figures, so there it must be whole."""
    for cell in row.cells:
        date = date_in(cell)
        if date and (is_below_names or (date.year and not re.fullmatch(r"\d+([.,]\d+)?", cell))):
            return cell
    return ""


def read_dates(cells: Sequence[DateCell], choices: Choices) -> Dates:
    """Returns the date in each cell. Asks for the year, or for the order of day and month, if no cell tells it."""
    orders = [choices.dates] if choices.dates else list(DATES)
    readings = [_read_in_order(cells, order, choices.year) for order in orders]
    dates = max(readings, key=len)
    faults = []
    for cell in cells:
        if cell not in dates:
            text = _("“{cell}” is not a date.", cell=quoted(cell.text))
            faults.append(Problem("not-a-date", cell.grid.in_row(cell.row, text)))
        elif len(readings[0]) == len(readings[-1]) == len(cells) and readings[0][cell] != readings[-1][cell]:
            text = _("Does “{cell}” start with the day or with the month?", cell=quoted(cell.text))
            raise Refused(
                ReadingQuestion("day-or-month", cell.grid.in_row(cell.row, text), field="dates", answers=DATES)
            )
    refuse(first_few(faults))

    # A round in the small hours belongs to the evening that went on past midnight.
    late_evenings = {dates[cell] for cell in cells if cell.hour in range(21, 24)}
    for cell in cells:
        day_before = dates[cell] - datetime.timedelta(1)
        if cell.hour in range(4) and day_before in late_evenings:
            dates[cell] = day_before
    return dates


def _read_in_order(cells: Sequence[DateCell], order: str, first_year: int | None) -> Dates:
    """Dates without a year run forwards or backwards, whichever spans less time. Impossible dates are left out."""
    forwards: Dates = {}
    backwards: Dates = {}
    for direction, dates in ((1, forwards), (-1, backwards)):
        year = first_year
        last_month = 0
        for cell in cells:
            written = date_in(cell.text)
            if written is None:
                continue
            own_year, month, day, may_be_swapped = written
            if may_be_swapped and order == "mdy":
                month, day = day, month
            year_in_name = re.fullmatch(r"\D*((?:19|20)\d\d)\D*", cell.grid.name)
            if own_year is not None:
                year = own_year if own_year > 99 else 1980 + (own_year - 80) % 100
            elif year_in_name:
                year = int(year_in_name[1])
            elif year is None:
                text = _("The date “{cell}” has no year. Which year was it?", cell=quoted(cell.text))
                raise Refused(
                    ReadingQuestion("which-year", cell.grid.in_row(cell.row, text), field="year", example="2024")
                )
            elif last_month and direction * (month - last_month) < 0:
                year += direction
            last_month = month
            if FIRST_YEAR <= year <= LAST_YEAR:
                with suppress(ValueError):
                    dates[cell] = datetime.date(year, month, day)
    if forwards and backwards and _span(backwards) < _span(forwards):
        return backwards
    return forwards


def _span(dates: Dates) -> datetime.timedelta:
    return max(dates.values()) - min(dates.values())


def read_rows(sheet: SheetReading, dates: Dates, most_players: int) -> list[ScoreRow]:
    """Returns the rows in which someone scored, or that may be a blocked round. Refuses a cell that is no score."""
    players = {column.heading: column.index for column in sheet.columns if column.role == "player"}
    round_columns = sheet.indexes("round")
    ticks_count = not any(number_in(row.cells[index]) for row in sheet.scored for index in players.values())
    upcoming = sheet.date_cells[::-1]
    date = None
    game = 0
    numbers: list[int] = []  # of this game's rounds
    rows = []
    faults = []
    for grid_row, label in zip(sheet.scored, _labels(sheet), strict=True):
        while upcoming and upcoming[-1].row <= grid_row.number:
            next_date = dates[upcoming.pop()]  # a date holds until the next
            if next_date != date:
                date = next_date
                numbers = []
        # A game's number stands before its rounds' numbers.
        round_number = round_number_in(grid_row.cells[round_columns[-1]]) if round_columns else None
        if numbers and numbers[0] == round_number != numbers[-1]:
            game += 1
            numbers = []
        if round_number is not None:
            numbers.append(round_number)
        cells = {name: grid_row.cells[index] for name, index in players.items()}
        row = ScoreRow(sheet, grid_row.number, cells, {}, date, round_number, label, game)
        for name, cell in cells.items():
            score = 1 if ticks_count and says(cell, "tick") else number_in(cell)
            if score is not None:
                row.scores[name] = score
            elif says(cell, "nothing") or says(cell, "tick"):
                continue
            elif not label or says(label, "total"):  # averages and ranks are written in other ways
                text = _("“{cell}” under {name} is not a whole number of points.", cell=quoted(cell), name=name)
                faults.append(Problem("not-a-score", row.placed(text)))
        if row.nonzero or (label is None and FEWEST_PLAYERS <= len(row.scores) <= most_players):
            rows.append(row)
        else:
            row.leave_out(_ONLY_ZEROS)
    refuse(first_few(faults))
    return rows


def _labels(sheet: SheetReading) -> list[str | None]:
    """Returns the word that sets each row apart, "" for a gap in the round numbers, or None."""
    rows = sheet.scored

    def is_usually_filled(index: int) -> bool:
        return 2 * sum(bool(row.cells[index]) for row in rows) > len(rows)

    margin = sheet.columns[: sheet.indexes("player")[0]]
    label_columns = sheet.indexes("date", "round")
    for column in margin:
        # Words on most rows are only notes.
        is_sparse = not column.heading and not is_usually_filled(column.index)
        if is_sparse or len(rows) == 1 or (rows and says(rows[0].cells[column.index], "total")):
            label_columns.append(column.index)
    numbered = list(filter(is_usually_filled, sheet.indexes("round")))
    labels = []
    for row in rows:
        words = [cell for cell in row.cells[: len(margin)] if says(cell, "total")]
        words += [row.cells[index] for index in label_columns if is_word(row.cells[index])]
        words += ["" for index in numbered if not row.cells[index]]
        labels.append(words[0] if words else None)
    return labels


def find_rounds(rows: Sequence[ScoreRow], choices: Choices) -> tuple[ScoreRow | None, list[ScoreRow]]:
    """Returns the totals that are carried over, if any, and the rounds. Refuses wrong totals, and asks in doubt."""
    carried = None
    # What the rounds so far add up to, by span, as written and with penalties turned into plus and minus points.
    sums: dict[object, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    top, *below = rows
    if top.label and not (below and below[0].round_number == 2):
        rows = below
        if below and all(score == sum(row.scores.get(name, 0) for row in below) for name, score in top.scores.items()):
            top.leave_out(_RIGHT_TOTALS)
        else:
            carried = top
            sums["all"][0].update(top.scores)

    has_subtotals = choices.unclear_rows == "skip" and not _ends_with_sum_of_all([top, *below] if carried else rows)
    rounds: list[ScoreRow] = []
    unclear: list[ScoreRow] = []
    for row in rows:
        spans = [sums[span] for span in ("all", row.sheet, row.game_key, "since totals")]
        if row.label is None:
            written_sums = [written for written, _points in spans]
            kind = _kind_of_plain_row(row, written_sums, rounds, rows[-1], choices, has_subtotals=has_subtotals)
        elif not row.label and unclear:  # the round numbers have stopped
            kind = "unclear"
        else:
            kind = _kind_of_labelled_row(row, [totals for span in spans for totals in span], rounds or [top])
        if kind == "unclear":
            unclear.append(row)
        if kind == "round" or (kind == "unclear" and choices.unclear_rows == "rounds"):
            rounds.append(row)
            for written, points in spans:
                written.update(row.scores)
                points.update(_as_points(row))
        else:
            row.leave_out(_RIGHT_TOTALS if kind == "totals" else _("This row is not a round."))
            del sums["since totals"]
            if kind == "totals" and row.label and rounds and row.nonzero != rounds[-1].nonzero:
                row.sheet.adds_up = True
    if unclear and not choices.unclear_rows:
        text = ngettext(
            "Is this row a round, or is it totals?",
            "Is this row a round, or is it totals? Your answer applies to {count} rows like it.",
            len(unclear),
        )
        raise Refused(
            ReadingQuestion("round-or-totals", unclear[0].placed(text), field="unclear_rows", answers=UNCLEAR_ROWS)
        )
    return carried, rounds


def drop_last_zeros(rounds: list[ScoreRow]) -> ScoreRow | None:
    """Leaves out the rows of zeros at the end, and returns the first of them.

    Formulas show zeros for rounds that were not played. Only between other rounds can zeros be a blocked one.
    """
    dropped = None
    while rounds and not rounds[-1].nonzero:
        dropped = rounds.pop()
        dropped.leave_out(_ONLY_ZEROS)
    return dropped


def _ends_with_sum_of_all(rows: Sequence[ScoreRow]) -> bool:
    """Whether the last row adds up every row above it, so that none of those is a subtotal."""
    totals: Counter[str] = Counter()
    for row in rows[:-1]:
        totals.update(row.scores)
    return bool(rows) and not _differing(totals, rows[-1])


def _kind_of_plain_row(
    row: ScoreRow,
    sums: Sequence[Counter[str]],
    rounds: Sequence[ScoreRow],
    last: ScoreRow,
    choices: Choices,
    *,
    has_subtotals: bool,
) -> _RowKind:
    """A row without a label is a round, unless it has no number and equals a sum of the rounds above it."""
    if row.round_number is not None or not row.nonzero or choices.scores == "running-totals":
        return "round"
    if all(_differing(totals, row) for totals in sums):
        return "round"
    is_duel = len(row.scores) <= FEWEST_PLAYERS
    if not _could_be_a_round(row) or (row is last and len(rounds) >= BEYOND_CHANCE and not is_duel):
        return "totals"
    if last.label or not rounds or (row is not last and row.scores == rounds[-1].scores):
        return "round"  # this sheet labels its totals, or a round repeats the one before
    # Between two players a round often equals the sum of others. Real subtotals come with totals at the end.
    return "unclear" if row is last or not is_duel or has_subtotals else "round"


def _kind_of_labelled_row(row: ScoreRow, sums: Sequence[Counter[str]], above: Sequence[ScoreRow]) -> _RowKind:
    """The last of the sums is that since the last totals. Refuses a row that says it is totals, and is wrong."""
    nearest = min(sums, key=lambda totals: len(_differing(totals, row)))
    differing = _differing(nearest, row)
    if not differing:
        return "totals"
    if not says(row.label or "", "total"):
        is_under_totals = row.label and not sums[-1] and row is not above[0]  # such as ranks or wins
        return "other" if is_under_totals else "unclear"
    if row.nonzero == above[-1].nonzero:
        return "totals"  # under running totals, they repeat the last row
    name = differing[0]
    facts = {"name": name, "given": row.scores.get(name, 0), "total": nearest[name]}
    text = _("{name}’s total is given as {given}, but the rounds add up to {total}.", **facts)
    raise Refused(Problem("wrong-totals", row.placed(text)))


def _as_points(row: ScoreRow) -> dict[str, int]:
    points = {name: -abs(penalty) for name, penalty in row.nonzero.items()}
    winner = next((name for name in (*row.scores, *row.cells) if name not in points), "")
    return points | {winner: -sum(points.values())}


def _differing(totals: Counter[str], row: ScoreRow) -> list[str]:
    """Returns the players for whom the row does not have these totals."""
    return [name for name in row.cells if totals[name] != row.scores.get(name, 0)]


def _could_be_a_round(row: ScoreRow) -> bool:
    plus = [score for score in row.scores.values() if score > 0]
    if plus and min(row.scores.values()) < 0:
        return max(plus) - min(plus) <= 1
    return len(row.nonzero) < len(row.cells)
