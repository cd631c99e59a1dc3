"""Writes CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Sequence


def write_csv(rows: Sequence[Sequence[object]]) -> bytes:
    file = io.StringIO()
    width = max(map(len, rows))
    csv.writer(file).writerows([*map(_kept_as_text, row), *[""] * (width - len(row))] for row in rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _kept_as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula, a number or a date."""
    if not isinstance(cell, str):
        return cell
    # Where lists are parted by semicolons, a spreadsheet starts a new cell after each.
    return re.sub(r"^(?=[^\w\[]|[\d_])|(?<=[;\t\n])(?=[-+=@'])", "'", cell)
