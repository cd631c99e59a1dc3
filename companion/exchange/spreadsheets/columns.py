"""Finds the row of names, and what each column is for.

The columns are explained one kind at a time. Those that nothing explains are the players.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from companion.exchange.proposal import Choices, ReadingQuestion, Role
from companion.exchange.spreadsheets.cells import (
    date_in,
    has_mark,
    is_like_a_score,
    is_word,
    number_in,
    round_number_in,
    says,
    text_in,
)
from companion.exchange.spreadsheets.grid import Grid, GridRow
from companion.rules.editions import FEWEST_PLAYERS, Edition
from companion.rules.language import Text, _, for_programs, quoted
from companion.rules.names import name_key, same_names
from companion.rules.problems import Problem, Refused

BEYOND_CHANCE = 4  # a pattern that holds for this many rows is not a player's luck

_NO_SCORES = _("There are no scores in it.")
_ROW_SUMS = _("This column is the sum of each row.")


@dataclass(eq=False)
class SheetColumn:
    index: int
    heading: str
    key: str  # names it in the person's choices, alike on every sheet
    cells: list[str]  # in the rows that seem to be rounds
    numbers: list[int | None]
    role: Role | None = None  # None until it is explained
    why_ignored: Text | None = None
    is_doubtful: bool = False  # whether it is a player must be asked

    def ignore(self, why: Text) -> None:
        self.role = "ignored"
        self.why_ignored = why


Columns = Sequence[SheetColumn]


def find_header(grid: Grid, rows: Sequence[GridRow]) -> GridRow:
    """Returns the row with the most names over the scores. Titles stand above it, and labels such as +/− repeat."""
    candidates: list[GridRow] = []
    for row in rows:
        numbers = sum(number_in(cell) is not None and not date_in(cell) for cell in row.cells)
        has_scores = numbers or any(says(cell, "tick") for cell in row.cells)
        if candidates and (numbers > 1 or (has_scores and not any(map(is_word, row.cells)))):
            break
        if not numbers and sum(map(bool, row.cells)) >= FEWEST_PLAYERS:
            candidates.append(row)
    if not candidates:
        text = _("The players’ names were not found above the scores. Give each player a column, and each round a row.")
        raise Refused(Problem("no-header", grid.placed("", text)))
    below = [row for row in rows if row.number > candidates[-1].number]
    # The first column tells nothing: a title starts there, and the round numbers may have no heading.
    used = [index for index in range(1, len(rows[0].cells)) if any(row.cells[index] for row in below)]

    def count_names(row: GridRow) -> int:
        cells = [row.cells[index] for index in used]
        return sum(row.cells.count(cell) == 1 and text_in(cell)[:1].isalpha() and not date_in(cell) for cell in cells)

    return max(reversed(candidates), key=count_names)


def find_columns(grid: Grid, header: GridRow, below: Sequence[GridRow], choices: Choices, rules: Edition) -> Columns:
    """Returns every column with its role. The person's choices go first."""
    scored = [row for row in below if any(map(has_mark, row.cells))]
    first = next((index for index in range(len(header.cells)) if any(row.cells[index] for row in scored)), 0)
    # A word where other rows have a number or a date marks a row of totals, which would spoil the arithmetic.
    rounds = [row for row in scored if not is_word(row.cells[first])]
    if not any(has_mark(row.cells[first]) for row in rounds):
        rounds = scored

    named = {name_key(name) for name in choices.players}
    columns = []
    for index, cell in enumerate(header.cells):
        heading = " ".join(text_in(cell).split())
        key = heading if heading and header.cells.count(cell) == 1 else f"#{index}"
        cells = [row.cells[index] for row in rounds]
        column = SheetColumn(index, heading, key, cells, list(map(number_in, cells)), choices.roles.get(key))
        if column.role == "ignored":
            column.ignore(_("You chose to leave it out."))
        elif name_key(heading) in named:
            column.role = "player"
        columns.append(column)

    labelled = first if len(rounds) < len(scored) else None
    for column in _unexplained(columns):
        filled = [cell for cell in column.cells if not says(cell, "nothing") and not says(cell, "tick")]
        is_remark = says(column.heading, "remarks") and not any(column.numbers)
        if not filled:
            column.ignore(_NO_SCORES)
        elif 2 * sum(date_in(cell) is not None for cell in filled) > len(filled):
            column.role = "date"
        elif _numbers_the_rounds(column, has_labels=column.index == labelled):
            column.role = "round"
        elif is_remark or 2 * sum(map(is_like_a_score, filled)) < len(filled):
            column.ignore(_("There are no scores in it."))
        elif named:
            column.ignore(for_programs("It is not among the players that were named."))
        elif not column.heading and below[0] not in scored[:1] and below[0].cells[column.index]:
            column.ignore(_("This is a second column under the same name."))
    _find_running_totals(columns)
    _find_row_sums(columns)
    if not _settle_by_balance(columns, rules.win_bonus):
        _doubt_hidden_columns(columns, grid)
        if choices.scores not in ("running-totals", "totals", "wins"):
            totals = [row for row in scored if labelled is not None and is_word(row.cells[labelled])]
            _doubt_those_who_never_win(columns, totals, choices, rules)
    if not named:
        _find_players_without_numbers(columns)
    for column in _unexplained(columns):
        column.role = "player"
    return columns


def column_problems(columns: Columns, grid: Grid) -> list[Problem]:
    """Returns the questions about these columns, or what keeps them from being a scoresheet."""
    players = [column for column in columns if column.role == "player"]
    certain = ",".join(column.heading for column in players if not column.is_doubtful)
    problems: list[Problem] = []
    for column in players:
        label = grid.column_label(column.index)
        if column.is_doubtful:
            text = grid.placed(label, _("Is “{name}” a player?", name=quoted(column.heading)))
            problems.append(
                ReadingQuestion("round-or-player", text, field="players", example=certain, column=column.key)
            )
        elif not column.heading:
            problems.append(
                Problem("unnamed-column", grid.placed(label, _("Write the player’s name above these scores.")))
            )
    problems += same_names([column.heading for column in players if column.heading])
    if len(players) < FEWEST_PLAYERS:
        text = _("Scores were found for fewer than two players. Give each player a column, and each round a row.")
        problems.append(Problem("no-players", grid.placed("", text)))
    return problems


def _unexplained(columns: Columns) -> list[SheetColumn]:
    return [column for column in columns if column.role is None]


def _may_be_players(columns: Columns) -> list[SheetColumn]:
    return [column for column in columns if column.role in (None, "player")]


def _row_sums(columns: Columns) -> list[int]:
    return [sum(filter(None, row)) for row in zip(*(column.numbers for column in columns), strict=True)]


def _numbers_the_rounds(column: SheetColumn, has_labels: bool) -> bool:
    """`has_labels` says that it has words such as “Total” between its numbers."""
    numbers = [number for number in map(round_number_in, column.cells) if number is not None]
    if not _is_counting(numbers) or any(number is not None and number <= 0 for number in column.numbers):
        return False
    is_full = len(numbers) == len(column.cells)
    is_named = says(column.heading, "round") or has_labels or (is_full and not any(column.numbers))
    changes = sum(before != after for before, after in pairwise(numbers))
    never_repeats = changes == len(numbers) - 1 >= BEYOND_CHANCE - 1
    # A player called Ronda may score 31 and 32, and be away for the other rounds.
    has_gaps = any(says(cell, "nothing") for cell in column.cells)
    is_counted = changes > 0 and (1 in numbers or not has_gaps)
    return never_repeats or (is_named and (is_counted or (is_full and numbers[0] == 1)))


def _is_counting(numbers: Sequence[int]) -> bool:
    """Whether each number is the one before it, or one more, or starts again at 1. The newest may also come first."""
    for order in (numbers, numbers[::-1]) if len(numbers) > 2 else (numbers,):
        rises = any(after == before + 1 for before, after in pairwise(order))
        if order and all(after - before in (0, 1) or (rises and after == 1) for before, after in pairwise(order)):
            return True
    return False


def _find_running_totals(columns: Columns) -> None:
    running = []
    for column in _unexplained(columns):
        if any(_adds_up(source, column) for source in _may_be_players(columns[: column.index])):
            running.append(column)
    for column in running:
        if len(running) >= FEWEST_PLAYERS or not column.heading:
            column.ignore(_("This column is the running total of another column."))


def _adds_up(points: SheetColumn, totals: SheetColumn) -> bool:
    """Whether each total is the last one plus the points, or starts again."""
    last = 0
    has_grown = False
    for scored, total in zip(points.numbers, totals.numbers, strict=True):
        if total is None:
            continue
        if total != (scored or 0):
            if total != last + (scored or 0):
                return False
            has_grown = True
        last = total
    return has_grown


def _find_row_sums(columns: Columns) -> None:
    unexplained = _unexplained(columns)
    last_and_first = unexplained[-1:] + unexplained[:-1][:1]
    for column in last_and_first:
        others = [other for other in _may_be_players(columns) if other is not column]
        if len(others) < FEWEST_PLAYERS:
            continue
        pairs = [pair for pair in zip(column.numbers, _row_sums(others), strict=True) if pair[0] is not None]
        fits = 2 * len(pairs) >= len(column.numbers) and all(written == total for written, total in pairs)
        is_named = says(column.heading, "total")
        if fits and (is_named or len(pairs) >= BEYOND_CHANCE - 1 or not any(column.numbers)):
            column.ignore(_ROW_SUMS)
        elif is_named or (fits and column is unexplained[-1]):
            column.is_doubtful = True


def _settle_by_balance(columns: Columns, bonus: int) -> bool:
    """Plus and minus points add up to zero, which shows who the players are. Returns whether it did."""
    candidates = _may_be_players(columns)
    losers = [column for column in candidates if min(filter(None, column.numbers), default=0) < 0]
    if not losers:
        return False
    lost = _row_sums(losers)

    def is_player(column: SheetColumn) -> bool:
        wins = (won and won + loss in (0, bonus) for won, loss in zip(column.numbers, lost, strict=True))
        return column in losers or any(wins)

    for players in (candidates, list(filter(is_player, candidates))):
        if 2 * sum(total in (0, bonus) for total in _row_sums(players)) >= len(lost):
            for column in _unexplained(columns):
                column.is_doubtful = False
                if column not in players and (column.heading or len(lost) > 1):
                    column.ignore(_("The points add up to zero without this column."))
            return True
    return False


def _doubt_hidden_columns(columns: Columns, grid: Grid) -> None:
    """Also doubts a column whose heading is a word such as “Minutes”."""
    for column in _unexplained(columns):
        is_hidden = any(grid.columns[column.index] in hidden for hidden in grid.hidden_columns)
        if is_hidden or says(column.heading, "measure"):
            column.is_doubtful = True


def _doubt_those_who_never_win(columns: Columns, totals: Sequence[GridRow], choices: Choices, rules: Edition) -> None:
    """Beside penalties, a column of minutes or of table numbers would pass for a player who never won."""
    candidates = _may_be_players(columns)
    rows = list(zip(*(column.numbers for column in candidates), strict=True))
    are_marks = all(set(row) <= {None, 0, 1} for row in rows)
    if are_marks or len(candidates) <= FEWEST_PLAYERS:
        return
    has_row_sums = any(column.why_ignored is _ROW_SUMS for column in columns)
    have_winners = 2 * sum(not all(row) for row in rows) > len(rows)
    winners = [column.index for column in candidates if _has_won(column, rows)]
    is_short = len(rows) < 2 * len(candidates) and all(sum(map(bool, row)) < rules.most_players for row in rows)
    for column in _unexplained(columns):
        numbers = list(filter(None, column.numbers))
        is_known = name_key(column.heading) in choices.known_players
        if is_known or column.index in winners or min(numbers, default=0) < 0:
            continue
        # In a few rounds not everyone can win. Players stand side by side, and their numbers are added up.
        stands_between = winners and winners[0] < column.index < winners[-1]
        is_added_up = has_row_sums or any(row.cells[column.index] for row in totals)
        is_excused = is_short and (stands_between or is_added_up)
        if (have_winners and not is_excused) or (len(numbers) > 2 and _is_counting(numbers)):
            column.is_doubtful = True


def _has_won(column: SheetColumn, rows: Sequence[Sequence[int | None]]) -> bool:
    """A round's winner has a 0, or a blank in a row without a 0."""
    blank_rows = [row for number, row in zip(column.numbers, rows, strict=True) if number is None]
    return 0 in column.numbers or any(0 not in row for row in blank_rows)


def _find_players_without_numbers(columns: Columns) -> None:
    """Where there are no numbers, ticks are the scores. And the one who won every round may have only blanks."""
    numbers = [number for column in _may_be_players(columns) for number in column.numbers]
    has_no_winner = all(numbers) and len({number > 0 for number in filter(None, numbers)}) == 1
    spare = []
    for column in columns:
        if column.why_ignored is _NO_SCORES and column.heading and not says(column.heading, "remarks"):
            spare.append(column)
    ticked = [column for column in spare if any(map(has_mark, column.cells))]
    if ticked and not numbers:
        for column in spare:
            column.role = "player"
            column.is_doubtful = column.index > ticked[-1].index
    elif has_no_winner and spare:
        spare[0].role = "player"
        spare[0].is_doubtful = len(spare) > 1
