"""Turns a CSV file or a workbook into rows of text."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

import xlrd
from bs4.dammit import EncodingDetector, UnicodeDammit
from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from companion.exchange.spreadsheets.cells import number_in, says
from companion.rules.language import Text, _
from companion.rules.problems import Problem, Refused, TooLarge

MOST_UNPACKED = 50_000_000
MOST_ROWS = 50_000
MOST_COLUMNS = 200
MOST_CELLS = 2_000_000
TOO_MANY_CELLS = Problem(
    "file-too-large",
    _(
        "A spreadsheet can have at most {rows} rows, {columns} columns and {cells} cells.",
        rows=MOST_ROWS,
        columns=MOST_COLUMNS,
        cells=MOST_CELLS,
    ),
)

# A few names are too little to tell one code page from another, so the person chooses.
CODE_PAGES = {
    "cp1252": _("Western"),
    "mac_roman": _("Western, from an old Mac"),
    "cp1250": _("Central European"),
    "cp1251": _("Cyrillic"),
    "cp1253": _("Greek"),
    "cp1254": _("Turkish"),
    "cp1255": _("Hebrew"),
}
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_XLSX = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_XLSX_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class GridRow(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: tuple[str, ...]


@dataclass(eq=False)
class Grid:
    """The rows and columns of one sheet that hold anything. Every row has a cell for each of `columns`."""

    name: str
    rows: list[GridRow]
    columns: list[int]  # as the spreadsheet numbers them, from 1
    is_turned: bool = False
    is_one_of_several: bool = False
    hidden_columns: list[range] = field(default_factory=list)
    empty_formulas: list[str] = field(default_factory=list)  # cells such as "B4"

    def turned(self) -> "Grid":
        """Returns the grid with its rows as columns."""
        cells = zip(*(row.cells for row in self.rows), strict=True)
        rows = list(map(GridRow, self.columns, cells))
        return Grid(self.name, rows, [row.number for row in self.rows], True, self.is_one_of_several)

    def row_label(self, number: int) -> str:
        return _letters(number) if self.is_turned else str(number)

    def column_label(self, index: int) -> str:
        number = self.columns[index]
        return str(number) if self.is_turned else _letters(number)

    def in_row(self, number: int, text: Text) -> Text:
        return self.placed(self.row_label(number), text)

    def placed(self, label: str, text: Text) -> Text:
        """Returns the text after the row or column that it is about. Row 0 is the sheet's name."""
        if label.isalpha():
            text = _("Column {column}: {why}", column=label, why=text)
        elif label.strip("0"):
            text = _("Row {row}: {why}", row=label, why=text)
        if self.is_one_of_several:
            return _("Sheet “{name}”. {why}", name=self.name, why=text)
        return text


def _letters(number: int) -> str:
    if number == 0:
        return ""
    before, last = divmod(number - 1, 26)
    return _letters(before) + chr(ord("A") + last)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_csv(data: bytes, code_page: str = "cp1252") -> Grid:
    """A byte-order mark decides the encoding. Without one it is UTF-8 if that is valid, or else the code page."""
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    if marked:
        text = data.decode(marked, "replace")
    else:
        text = UnicodeDammit(data, user_encodings=["utf-8", code_page]).unicode_markup or ""
    not_csv = Problem("not-csv", _("This file cannot be read as a spreadsheet. Save it again as xlsx, ods or CSV."))
    if "\0" in text:
        raise Refused(not_csv)

    def rows(delimiter: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)

    def numbers_and_cells(delimiter: str) -> tuple[int, int]:
        cells = [cell for row in islice(rows(delimiter), 200) for cell in row[:MOST_COLUMNS]]
        return sum(number_in(cell) is not None for cell in cells), len(cells)

    try:
        # A title or a name may hold any of these, so the scores decide which one parts the cells.
        return _grid("", rows(max("\t;,|", key=numbers_and_cells)))
    except csv.Error:
        raise Refused(not_csv) from None


def read_workbook(data: bytes) -> list[Grid]:
    """Returns every sheet that shows in a spreadsheet program. Refuses a workbook that is damaged or too large."""
    try:
        if not data.startswith(_ZIP):
            grids = _visible_sheets(data)
            _add_xls_details(data, grids)
            return list(grids.values())
        archive = ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.filelist) > MOST_UNPACKED:
            text = _(
                "This spreadsheet is too large: unpacked, it is more than {most} MB.", most=MOST_UNPACKED // 1_000_000
            )
            raise TooLarge(Problem("file-too-large", text))
        grids = _visible_sheets(data)
        if "xl/workbook.xml" in archive.namelist():
            _add_xlsx_details(archive, grids)
        elif "content.xml" in archive.namelist():
            _add_ods_details(archive, grids)
        return list(grids.values())
    except (Refused, MemoryError):
        raise
    except PasswordError:
        text = _("This spreadsheet has a password. Save a copy without a password.")
    except Exception:  # each of the readers fails in its own ways
        text = _("This file cannot be read as a spreadsheet. Save it again as xlsx, ods or CSV.")
    raise Refused(Problem("workbook", text))


def _visible_sheets(data: bytes) -> dict[str, Grid]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    grids = {}
    room = MOST_CELLS
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        room -= (sheet.total_height + 1) * (sheet.total_width + 1)
        if room < 0:
            raise TooLarge(TOO_MANY_CELLS)
        try:
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        except MemoryError:
            raise
        except BaseException:  # the library may panic here, which is no Exception
            text = _("The sheet “{name}” has a date or a duration that is far too large.", name=about.name)
            raise Refused(Problem("workbook", text)) from None
        grids[about.name] = _grid(about.name, (list(map(_as_text, row)) for row in rows))
    return grids


def _add_xlsx_details(archive: ZipFile, grids: dict[str, Grid]) -> None:
    """Notes what the library does not tell: hidden columns, and formulas that have no stored result."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): link.attrib["Target"].removeprefix("/xl/") for link in links}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iter(f"{_XLSX}sheet"):
        grid = grids.get(sheet.attrib["name"])
        if grid is None:
            continue
        for _event, tag in iterparse(archive.open("xl/" + paths[sheet.get(_XLSX_ID)])):
            if tag.tag == f"{_XLSX}col" and tag.get("hidden") in ("1", "true"):
                grid.hidden_columns.append(range(int(tag.attrib["min"]), int(tag.attrib["max"]) + 1))
            elif tag.tag == f"{_XLSX}row":
                for cell in tag.iterfind(f"*[{_XLSX}f]"):
                    if cell.get("t") != "str" and not cell.findtext(f"{_XLSX}v"):
                        grid.empty_formulas.append(cell.get("r", ""))
                tag.clear()


def _add_xls_details(data: bytes, grids: dict[str, Grid]) -> None:
    """Notes the hidden columns."""
    workbook = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    for name, grid in grids.items():
        columns = workbook.sheet_by_name(name).colinfo_map
        grid.hidden_columns = [range(index + 1, index + 2) for index in columns if columns[index].hidden]


def _add_ods_details(archive: ZipFile, grids: dict[str, Grid]) -> None:
    """Notes the hidden columns."""
    hidden = []
    first = 1
    for _event, tag in iterparse(archive.open("content.xml")):
        if tag.tag == f"{_ODS}table-column":
            after = first + int(tag.get(f"{_ODS}number-columns-repeated", 1))
            if tag.get(f"{_ODS}visibility") == "collapse":
                hidden.append(range(first, after))
            first = after
        elif tag.tag == f"{_ODS}table":
            if grid := grids.get(tag.attrib[f"{_ODS}name"]):
                grid.hidden_columns = hidden
            hidden = []
            first = 1
        tag.clear()


def formula_problems(grid: Grid) -> list[Problem]:
    """Names each formula without a result, except in a row or a column of totals, which is not needed."""
    totals = set()
    for row in grid.rows if grid.empty_formulas else ():
        for index, cell in enumerate(row.cells):
            if says(cell, "total"):
                totals.add(grid.column_label(index) if index else str(row.number))
    problems = []
    for cell in grid.empty_formulas:
        column = cell.rstrip("0123456789")
        if column not in totals and cell.removeprefix(column) not in totals:
            text = _("The formula in cell {cell} has no result yet. Open the spreadsheet and save it again.", cell=cell)
            problems.append(Problem("no-formula-result", grid.placed("", text)))
    return problems


def _as_text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)


def _grid(name: str, all_rows: Iterable[Sequence[str]]) -> Grid:
    """Drops the empty rows and columns. Raises TooLarge if too many are left."""
    rows = []
    used: set[int] = set()
    size = 0
    for number, cells in enumerate(all_rows, 1):
        filled = [index for index, cell in enumerate(cells) if cell.strip()]
        if not filled:
            continue
        rows.append(GridRow(number, tuple(map(sys.intern, cells[: filled[-1] + 1]))))  # most cells repeat
        used.update(filled)
        size += max(filled[-1] + 1, len(used))
        if len(rows) > MOST_ROWS or len(used) > MOST_COLUMNS or size > MOST_CELLS:
            raise TooLarge(TOO_MANY_CELLS)
    columns = sorted(used)
    for at, (number, cells) in enumerate(rows):
        rows[at] = GridRow(number, tuple(cells[index].strip() if index < len(cells) else "" for index in columns))
    return Grid(name, rows, [index + 1 for index in columns])
