"""Reads the rows that hold scores, and tells the rounds from the totals among them by adding up."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.exchange.proposal import UNCLEAR_ROWS, Choices, Question, Role, first_few
from companion.exchange.spreadsheets.cells import has_mark, is_word, number_in, round_number_in, says
from companion.exchange.spreadsheets.columns import BEYOND_CHANCE, Columns
from companion.exchange.spreadsheets.dates import DateCell, Dates, date_in, hour_in
from companion.exchange.spreadsheets.grid import Grid, GridRow
from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import Text, _, ngettext, quoted
from companion.rules.problems import Problem, Refused, refuse
from companion.storage.values import MOST_CARRIED

ONLY_ZEROS = _("It holds only zeros.")
_RIGHT_TOTALS = _("It holds totals, and they are right.")
_NOT_A_ROUND = _("It is not a round.")


@dataclass(eq=False)
class SheetReading:
    """One sheet, as far as it has been read."""

    grid: Grid
    header: GridRow | None = None
    columns: Columns = ()
    scored: list[GridRow] = field(default_factory=list)
    date_cells: list[DateCell] = field(default_factory=list)
    left_out: dict[int, Text] = field(default_factory=dict)  # why, by row number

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
    game: int = 0  # how often the round numbers have started again

    @property
    def game_key(self) -> object:
        """Equal for the rounds of one game."""
        return self.sheet, self.date, self.game

    @property
    def nonzero(self) -> dict[str, int]:
        return {name: score for name, score in self.scores.items() if score}

    def placed(self, text: Text) -> Text:
        return self.sheet.grid.in_row(self.number, text)

    def leave_out(self, why: Text) -> None:
        self.sheet.left_out[self.number] = why


def sort_rows(sheet: SheetReading, header: GridRow, choices: Choices) -> None:
    """Notes in the sheet which rows hold scores, which hold dates, and why the others are left out."""
    grid = sheet.grid
    players = sheet.indexes("player")
    date_columns = sheet.indexes("date")
    for row in grid.rows:
        cells = [row.cells[index] for index in players]
        is_below = row.number > header.number
        if row.number in choices.skip:
            sheet.left_out[row.number] = _("It was set to be left out.")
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
                sheet.left_out[row.number] = _("It holds no scores.")
                continue
        if has_mark(date):
            sheet.date_cells.append(DateCell(grid, row.number, date, hour_in(row.cells)))
    # Dates may be filled in for evenings that are still to come.
    while sheet.date_cells and sheet.scored and sheet.date_cells[-1].row > sheet.scored[-1].number:
        sheet.left_out[sheet.date_cells.pop().row] = _("It holds no scores.")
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


def read_rows(sheet: SheetReading, dates: Dates, most_players: int) -> list[ScoreRow]:
    """Returns the rows in which someone scored, or that may be a blocked round. Refuses a cell that is no score."""
    players = {column.heading: column.index for column in sheet.columns if column.role == "player"}
    round_columns = sheet.indexes("round")
    ticks_count = not any(number_in(row.cells[index]) for row in sheet.scored for index in players.values())
    upcoming = sheet.date_cells[::-1]
    date = None
    rows = []
    faults = []
    for grid_row, label in zip(sheet.scored, _labels(sheet), strict=True):
        while upcoming and upcoming[-1].row <= grid_row.number:
            date = dates[upcoming.pop()]  # a date holds until the next
        cells = {name: grid_row.cells[index] for name, index in players.items()}
        round_number = round_number_in(grid_row.cells[round_columns[0]]) if round_columns else None
        row = ScoreRow(sheet, grid_row.number, cells, {}, date, round_number, label)
        for name, cell in cells.items():
            score = 1 if ticks_count and says(cell, "tick") else number_in(cell)
            if score is not None and abs(score) <= MOST_CARRIED:
                row.scores[name] = score
            elif score is not None:
                faults.append(Problem("not-a-score", row.placed(too_many_points(score))))
            elif says(cell, "nothing") or says(cell, "tick"):
                continue
            elif not label or says(label, "total"):  # averages and ranks are written in other ways
                text = _("“{cell}” under {name} is not a whole number of points.", cell=quoted(cell), name=name)
                faults.append(Problem("not-a-score", row.placed(text)))
        if row.nonzero or (label is None and FEWEST_PLAYERS <= len(row.scores) <= most_players):
            rows.append(row)
        else:
            row.leave_out(ONLY_ZEROS)
    refuse(first_few(faults))
    return rows


def too_many_points(points: int) -> Text:
    return _("{points} is more points than anyone can score.", points=points)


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


@dataclass
class _Sums:
    """What some rounds add up to."""

    rounds: int = 0
    written: Counter[str] = field(default_factory=Counter)
    as_points: Counter[str] = field(default_factory=Counter)  # with penalties turned into plus and minus points


class RoundFinder:
    """Goes down the rows as someone would who checks them with a pencil. Refuses wrong totals, and asks in doubt."""

    def __init__(self, rows: Sequence[ScoreRow], choices: Choices) -> None:
        self.choices = choices
        self.last_row = rows[-1]
        self.rounds: list[ScoreRow] = []
        self.carried: ScoreRow | None = None  # totals from before the first round
        self.ruled_out: set[str] = set()  # ways of keeping score that would not give the totals
        self.unclear: list[ScoreRow] = []
        self.wrong: list[Problem] = []
        self.labels_its_totals = any(row.label for row in rows)
        numbers = [row.round_number for row in rows if row.round_number is not None]
        self.counts_down = len(numbers) > 2 and numbers[0] == numbers[1] + 1 == numbers[2] + 2
        self.overall = _Sums()
        self.this_sheet = _Sums()
        self.this_game = _Sums()
        self.since_totals = _Sums()

        if rows[0].label and all(row.round_number != 2 or self.counts_down for row in rows[1:2]):
            self._read_top(rows[0], rows[1:])
            rows = rows[1:]
        # Between two players a round often equals the sum of others. Real subtotals come with totals at the end.
        self.expects_subtotals = any(len(row.scores) > FEWEST_PLAYERS for row in rows) or _ends_with_totals(rows)
        for row in rows:
            is_round = self._is_round(row) if row.label is None else self._is_round_despite_label(row, row.label)
            if is_round:
                self._add(row)
            else:
                self.since_totals = _Sums()
        # Formulas show zeros for rounds that were not played. Only between other rounds can zeros be a blocked one.
        while self.rounds and not self.rounds[-1].nonzero and choices.scores != "running-totals":
            self.rounds.pop().leave_out(ONLY_ZEROS)

        refuse(first_few(self.wrong))
        if self.unclear and not choices.unclear_rows:
            text = ngettext(
                "Is this a round, or is it totals?",
                "Is this a round, or is it totals? Your answer holds for {count} such rows.",
                len(self.unclear),
            )
            placed = self.unclear[0].placed(text)
            raise Refused(Question("round-or-totals", placed, field="unclear_rows", answers=UNCLEAR_ROWS))

    @property
    def spans(self) -> list[_Sums]:
        return [self.overall, self.this_sheet, self.this_game, self.since_totals]

    def _read_top(self, top: ScoreRow, below: Sequence[ScoreRow]) -> None:
        """A labelled row above the rounds holds their totals, or totals that are carried over."""
        totals: Counter[str] = Counter()
        for row in below:
            totals.update(row.scores)
        if below and not _differing(totals, top):
            top.leave_out(_RIGHT_TOTALS)
        else:
            self.carried = top
            self.overall.written.update(top.scores)

    def _is_round(self, row: ScoreRow) -> bool:
        if row.round_number is not None or not row.nonzero or self.choices.scores == "running-totals":
            return True
        summed = next((sums for sums in self.spans if not _differing(sums.written, row)), None)
        if summed is None:
            return True
        is_grand_total = row is self.last_row and summed is self.overall
        is_no_chance = is_grand_total and summed.rounds >= BEYOND_CHANCE and len(row.nonzero) > FEWEST_PLAYERS
        if is_no_chance or not _could_be_a_round(row):
            row.leave_out(_RIGHT_TOTALS)
            return False
        is_subtotal = self.expects_subtotals and summed.rounds > 1
        if (is_grand_total or is_subtotal) and not self.labels_its_totals:
            return self._ask(row)
        return True

    def _is_round_despite_label(self, row: ScoreRow, label: str) -> bool:
        possible = [sums.written for sums in self.spans] + [sums.as_points for sums in self.spans]
        nearest = min(possible, key=lambda totals: len(_differing(totals, row)))
        differing = _differing(nearest, row)
        is_total = says(label, "total")
        if not label and (differing or self.unclear):  # the round numbers may just have stopped
            return self._ask(row)
        if not differing:
            row.leave_out(_RIGHT_TOTALS)
            self.ruled_out.add("running-totals")
            if all(_differing(sums.written, row) for sums in self.spans):
                self.ruled_out |= {"winner-points", "win-marks"}
        elif self.rounds and row.nonzero == self.rounds[-1].nonzero and is_total:
            row.leave_out(_RIGHT_TOTALS)  # under running totals, they repeat the last row
        elif (self.rounds or self.carried) and not self.since_totals.rounds and not is_total:
            row.leave_out(_NOT_A_ROUND)  # ranks or wins, under the totals
        elif is_total or 2 * len(differing) < len(row.scores):
            name = differing[0]
            facts = {"name": name, "given": row.scores.get(name, 0), "total": nearest[name]}
            text = _("{name}’s total is given as {given}, but the rounds add up to {total}.", **facts)
            self.wrong.append(Problem("wrong-totals", row.placed(text)))
        else:
            return self._ask(row)
        return False

    def _ask(self, row: ScoreRow) -> bool:
        """Returns whether the person said that such a row is a round."""
        self.unclear.append(row)
        if self.choices.unclear_rows == "rounds":
            return True
        row.leave_out(_NOT_A_ROUND)
        return False

    def _add(self, row: ScoreRow) -> None:
        if self.rounds:
            last = self.rounds[-1]
            earlier, later = (row, last) if self.counts_down else (last, row)
            starts_again = later.round_number == 1 and earlier.round_number not in (None, 1) and row.date == last.date
            row = replace(row, game=last.game + starts_again)
            if row.sheet is not last.sheet:
                self.this_sheet = _Sums()
            if row.game_key != last.game_key:
                self.this_game = _Sums()
        self.rounds.append(row)
        points = {name: -abs(penalty) for name, penalty in row.nonzero.items()}
        winners = [name for name in (*row.scores, *row.cells) if name not in points]
        if winners:
            points[winners[0]] = -sum(points.values())
        for sums in self.spans:
            sums.rounds += 1
            sums.written.update(row.scores)
            sums.as_points.update(points)


def _ends_with_totals(rows: Sequence[ScoreRow]) -> bool:
    """Whether the last row is the sum of two or more rows just above it, on its date."""
    totals: Counter[str] = Counter()
    for count, row in enumerate(reversed(rows[:-1]), 1):
        if row.date != rows[-1].date or count > 20:
            break
        totals.update(row.scores)
        if count > 1 and not _differing(totals, rows[-1]):
            return True
    return False


def _differing(totals: Counter[str], row: ScoreRow) -> list[str]:
    """Returns the players for whom the row does not have these totals."""
    return [name for name in row.cells if totals[name] != row.scores.get(name, 0)]


def _could_be_a_round(row: ScoreRow) -> bool:
    plus = [score for score in row.scores.values() if score > 0]
    if plus and min(row.scores.values()) < 0:
        return max(plus) - min(plus) <= 1
    return len(row.nonzero) < len(row.cells)
