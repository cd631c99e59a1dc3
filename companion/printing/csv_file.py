"""Writes CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Sequence

_NEEDS_APOSTROPHE = re.compile(
    r"""
    ^(?=[^\w\[]|[\d_])        # the start of a text that begins with neither a letter nor [
    | (?<=[;\t\n])(?=[-+=@']) # a formula after a separator, where some spreadsheets start a new cell
    """,
    re.VERBOSE,
)


def write_csv(rows: Sequence[Sequence[object]]) -> bytes:
    """Returns the file, with every row as wide as the widest."""
    file = io.StringIO()
    writer = csv.writer(file)
    width = max(map(len, rows))
    for row in rows:
        cells = [_kept_as_text(cell) for cell in row]
        writer.writerow(cells + [""] * (width - len(row)))
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _kept_as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula, a number or a date."""
    if not isinstance(cell, str):
        return cell
    return _NEEDS_APOSTROPHE.sub("'", cell)
