"""Workbooks with several sheets, hidden parts and formulas."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from companion.exchange.spreadsheets.grid import read_workbook
from companion.rules import Refused
from tests.exchange.sheets import score
from tests.exchange.test_files import FIXTURES, read_book, workbook

HEADER = ["Date", "Ana", "Ben", "Cy"]
YEAR_1 = [HEADER, ["3 Mar", 9, -5, -4], ["28 Dec", -2, 8, -6], ["Total", 7, 3, -10]]
YEAR_2 = [["Date", "Ben", "Ana", "Dee"], ["4 Jan", 5, -1, -4]]


def games(reading):
    assert not reading.problems, reading.problems[0].message
    return [(str(game.date), dict(zip(game.names, score(game).totals, strict=True))) for game in reading.games]


def edited(data, change):
    book, file = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    change(book["Scores"])
    book.save(file)
    return file.getvalue()


def test_a_sheet_for_each_year_is_read_in_one_go_whatever_their_order():
    assert games(read_book(workbook(**{"2024": YEAR_2, "Notes": [["Fridays at eight"]], "2023": YEAR_1}))) == [
        ("2023-03-03", {"Ben": -5, "Ana": 9, "Cy": -4}),
        ("2023-12-28", {"Ben": 8, "Ana": -2, "Cy": -6}),
        ("2024-01-04", {"Ben": 5, "Ana": -1, "Dee": -4}),
    ]


def test_totals_that_one_year_carries_over_from_the_last_do_not_count_twice():
    later = [HEADER, ["From 2023", 7, 3, -10], ["4 Jan", -1, 5, -4], ["Total", 6, 8, -14]]
    for label in ("From 2023", "Carried"):
        later[1][0] = label
        reading = read_book(workbook(**{"2023": YEAR_1, "2024": later}), one_game=True)
        assert games(reading) == [("2023-03-03", {"Ana": 6, "Ben": 8, "Cy": -14})]


@pytest.mark.parametrize(("restart", "last"), [("sheet", 4), ("false", -8)])
def test_running_totals_may_start_again_on_each_sheet(restart, last):
    head = HEADER[:3]
    data = workbook(**{"2023": [head, ["3 Mar", 9, -9], ["5 Mar", 12, -12]], "2024": [head, ["4 Jan", 4, -4]]})
    assert list(read_book(data, scores="running-totals").problems[0].answers) == ["true", "false", "sheet"]
    found = games(read_book(data, scores="running-totals", restart=restart))
    assert [totals["Ana"] for _date, totals in found] == [9, 3, last]


def test_a_sheet_for_each_evening_has_its_date_in_its_name():
    data = workbook(**{"03-04-2024": [["A", "B"], [5, -5]], "17-04-2024": [["A", "C"], [-2, 2]]})
    assert games(read_book(data)) == [("2024-04-03", {"A": 5, "B": -5}), ("2024-04-17", {"A": -2, "C": 2})]


@pytest.mark.parametrize("other", [[["Ana", "Ben", "Cy"], [7, 3, -10]], YEAR_1], ids=["summary", "copy"])
def test_a_sheet_that_may_sum_up_or_repeat_another_is_asked_about(other):
    data = workbook(**{"2023": YEAR_1, "Also 2023": other})
    for choices in ({}, {"sheet": ["July"]}, {"skip": frozenset({2})}):
        [question] = read_book(data, **choices).problems
        assert (question.field, list(question.answers)) == ("sheet", ["2023", "Also 2023"])
    assert len(games(read_book(data, sheet=["2023"]))) == 2


def test_a_fault_names_its_sheet():
    [problem] = read_book(workbook(**{"2023": YEAR_1, "2024": [*YEAR_2, ["5 Jan", 5, -1, -1]]})).problems
    assert problem.message == "Sheet “2024”. Row 3: The points add up to 3, not to zero."


@pytest.mark.parametrize("row", [[0, "=A2+7", 3], ["=B2", "=A2", "=C2"]], ids=["one cell", "a whole row"])
def test_a_formula_without_a_stored_result_is_refused_by_its_cell(row):
    problems = read_book(workbook(Scores=[["A", "B", "C"], [0, 5, 9], row])).problems
    assert any("cell B3 has no result" in problem.message for problem in problems)


def test_totals_without_a_stored_result_are_not_needed():
    rows = [["Round", "A", "B", "Total"], [1, 5, -5, "=B2+C2"], ["Total", "=SUM(B2:B2)", "=SUM(C2:C2)"]]
    assert games(read_book(workbook(Scores=rows))) == [("None", {"A": 5, "B": -5})]


def test_a_hidden_column_is_asked_about():
    data = workbook(Scores=[["A", "Old", "B"], [0, 7, 5], [4, 9, 0]])
    data = edited(data, lambda sheet: setattr(sheet.column_dimensions["B"], "hidden", True))
    [question] = read_book(data).problems
    assert (question.column, question.example) == ("Old", "A,B")


def test_the_hidden_columns_of_an_ods_file_are_known():
    file = io.BytesIO()
    with zipfile.ZipFile(FIXTURES / "evenings.ods") as original, zipfile.ZipFile(file, "w") as copy:
        for name in original.namelist():
            columns = b'<table:table-column table:style-name="co1" table:number-columns-repeated="16384"'
            hidden = b'<table:table-column/><table:table-column table:visibility="collapse"'
            copy.writestr(name, original.read(name).replace(columns, hidden))
    assert [grid.hidden_columns for grid in read_workbook(file.getvalue())] == [[], [range(2, 3)]]


def test_the_hidden_columns_of_an_xls_file_are_known():
    data = bytearray((FIXTURES / "evenings.xls").read_bytes())
    assert [grid.hidden_columns for grid in read_workbook(bytes(data))] == [[], []]
    record = 4165  # of the second sheet's columns: type, length, first, last, width, style and flags, 2 bytes each
    data[record + 4 : record + 8] = b"\x01\x00\x01\x00"
    data[record + 12] |= 1
    assert [grid.hidden_columns for grid in read_workbook(bytes(data))] == [[], [range(2, 3)]]


def test_scores_on_a_hidden_sheet_are_not_called_an_empty_file():
    data = edited(workbook(Scores=[["A", "B"], [5, -5]]), lambda sheet: setattr(sheet, "sheet_state", "hidden"))
    with pytest.raises(Refused, match="hidden sheet"):
        read_book(data)


@pytest.mark.parametrize("days", [1e18, -1e12])
def test_a_huge_duration_is_refused(days):
    data = workbook(Scores=[["A", "B", "Time"], [5, -5, days]])
    with pytest.raises(Refused, match="far too large"):
        read_workbook(edited(data, lambda sheet: setattr(sheet["C2"], "number_format", "[h]:mm")))


def test_an_evening_that_goes_on_past_midnight_is_one_game():
    times = map(datetime.fromisoformat, ("2024-03-01 23:40", "2024-03-02 00:10", "2024-03-02 20:00"))
    rows = [[time, points, -points] for time, points in zip(times, (5, -9, 2), strict=True)]
    assert games(read_book(workbook(Scores=[HEADER[:3], *rows]), scores="points")) == [
        ("2024-03-01", {"Ana": -4, "Ben": 4}),
        ("2024-03-02", {"Ana": 2, "Ben": -2}),
    ]
