import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from companion.exchange.proposal import Choices
from companion.exchange.spreadsheets import read_spreadsheet
from companion.exchange.spreadsheets.grid import MOST_ROWS, MOST_UNPACKED, read_csv, read_workbook
from companion.rules import EDITIONS, Refused
from companion.rules.problems import TooLarge
from tests.exchange.sheets import read, score

FIXTURES = Path(__file__).parent.parent / "fixtures"
WESTERN = [["José", "Zoë"], ["Jürgen", "Søren"], ["François", "Åsa"], ["Ana", "René"], ["Iñaki", "O’Neil"]]


def workbook(far=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far:
            sheet[far] = 1
    book.save(file)
    return file.getvalue()


def read_book(data, **choices):
    return read_spreadsheet(read_workbook(data), EDITIONS["sabra-2019"], Choices(**choices))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("names", WESTERN, ids=str)
def test_names_survive_the_encodings_that_spreadsheets_save(encoding, names):
    assert read(f"Round;{';'.join(names)}\r\n1;5;-5\r\n".encode(encoding)).names == names


@pytest.mark.parametrize("code_page", ["cp1252", "cp1255", "mac_roman"])
@pytest.mark.parametrize("names", [("Søren", "נועה"), ("Ñ", "李"), ("Åß", "Ωя")])
def test_valid_utf_8_is_always_read_as_utf_8(names, code_page):
    assert read_csv(f"{','.join(names)}\n5,-5\n".encode(), code_page).rows[0].cells == names


@pytest.mark.parametrize(("code_page", "names"), [("cp1251", ("Ольга", "Иван")), ("cp1250", ("Łukasz", "Jiří"))])
def test_another_code_page_can_be_named(code_page, names):
    assert read_csv(f"{';'.join(names)}\n5;-5\n".encode(code_page), code_page).rows[0].cells == names


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_saved_by_libreoffice_is_read_with_its_formulas_dates_and_other_sheets(kind):
    reading = read_book((FIXTURES / f"evenings.{kind}").read_bytes())
    assert reading.names == ["Søren", "נועה", "Zoë"]
    assert [(str(game.date), score(game).totals) for game in reading.games] == [
        ("2024-03-01", (15, 22, -37)),
        ("2024-04-05", (-17, -4, 21)),
    ]
    assert "The sheet “Uitleg” is left out." in [str(each.text) for each in reading.left_out]


def test_an_error_in_a_workbook_is_not_taken_for_an_absence():
    [problem] = read_book(workbook(Scores=[["A", "B", "C"], [0, 5, "#REF!"], [3, 4, 0]])).problems
    assert problem.message.startswith("Row 2: “#REF!” under C")


def test_a_workbook_that_is_cut_short_is_refused():
    with pytest.raises(Refused, match="cannot be read"):
        read_workbook(workbook(Scores=[["A", "B"], [5, -5]])[:-200])


def test_what_is_too_large_is_refused_before_it_is_read():
    file = io.BytesIO(workbook())
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/media/photo.bmp", bytes(MOST_UNPACKED))
    with pytest.raises(TooLarge, match="unpacked, it is more than 50 MB"):
        read_workbook(file.getvalue())
    with pytest.raises(TooLarge, match="rows"):
        read_csv(b"A,B\n" + b"5,-5\n" * MOST_ROWS)


def test_one_bad_byte_does_not_garble_a_file_that_is_marked_as_utf_8():
    assert read("Zoë,Ben,Notes\n5,-5,caf".encode("utf-8-sig") + b"\xe9\n").names == ["Zoë", "Ben"]
