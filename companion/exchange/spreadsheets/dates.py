"""Reads dates in the usual spellings."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from babel.dates import get_month_names

from companion.exchange.proposal import DATES, Choices, ReadingQuestion, first_few
from companion.exchange.spreadsheets.cells import number_in
from companion.exchange.spreadsheets.grid import Grid
from companion.rules.language import _, quoted
from companion.rules.problems import Problem, Refused, refuse

FIRST_YEAR = 1900
LAST_YEAR = 2200
_LANGUAGES = ("en", "nl", "de", "fr", "es", "he", "it", "pt", "pl", "cs", "sv", "da", "nb", "tr", "ru")
_TIME = re.compile(r"T?(\d{1,2}):\d\d(?::\d\d)?\s?([ap]m)?.*", re.IGNORECASE)
_FIGURES = re.compile(r"(?<![\d+-])(\d{1,4}) ?([-/.年]) ?(\d{1,2})(?: ?[-/.月] ?(\d{1,4}))?(?!\d)")
_DAY_ZERO = datetime.date(1899, 12, 30)  # spreadsheets count days from here
_DAY_NUMBERS = range(29_221, 73_051)  # 1980 to 2099


class WrittenDate(NamedTuple):
    year: int | None
    month: int
    day: int
    may_be_swapped: bool = False  # the day and the month may be the other way round


class DateCell(NamedTuple):
    grid: Grid
    row: int  # 0 for the sheet's name
    text: str
    hour: int | None = None


Dates = dict[DateCell, datetime.date]


@cache
def _months() -> dict[str, int]:
    months = {"sept": 9, "mrz": 3}
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for month, name in get_month_names(width, context, language).items():
                    months[name.casefold().strip(".׳")] = month  # noqa: RUF001
    return months


@lru_cache(maxsize=4096)
def date_in(cell: str) -> WrittenDate | None:
    """Returns what looks like a date, whether or not the calendar has it."""
    number = number_in(re.sub(r"(?<=^\d{5})[.,]\d+$", "", cell))  # a day's number has the time as its fraction
    if number is not None:
        if number in _DAY_NUMBERS:
            date = _DAY_ZERO + datetime.timedelta(number)
            return WrittenDate(date.year, date.month, date.day)
        if 1980_00_00 < number < 2100_00_00:
            return WrittenDate(number // 10_000, number // 100 % 100, number % 100)
        return None
    text = _TIME.sub("", cell[:100]).casefold()
    if match := _FIGURES.search(text):
        first, mark, second, third = match.groups("")
        if len(first) == 4:
            return WrittenDate(int(first), int(second), int(third)) if third else None
        if len(third) in (1, 3):
            return None
        if third or mark == "/" or text[match.end() :] == ".":  # 2.5 is a number, and 2-5 a result
            return WrittenDate(int(third) if third else None, int(second), int(first), mark != ".")
    numbers = sorted(re.findall(r"\d+", text), key=lambda digits: len(digits) == 4)
    if len(numbers) not in (1, 2) or len(numbers[0]) > 2:
        return None
    # A weekday can be spelt like a month, and comes first. Hebrew joins its "in" to the month.
    for word in reversed(re.findall(r"[^\W\d]+", text)):
        if month := _months().get(word.removeprefix("ב")):
            return WrittenDate(int(numbers[1]) if numbers[1:] else None, month, int(numbers[0]))
    return None


def hour_in(cells: Sequence[str]) -> int | None:
    """Returns the hour of the first time of day in a row, from 0 to 23."""
    match = _TIME.search(" | ".join(cells))
    if not match:
        return None
    if match[2]:
        return int(match[1]) % 12 + 12 * (match[2].lower() == "pm")
    return int(match[1])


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
                text = _("“{cell}” has no year. In which year was that?", cell=quoted(cell.text))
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
