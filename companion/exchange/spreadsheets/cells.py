"""Tells what one cell holds, as people and spreadsheets write it."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from babel.dates import get_month_names

_NUMBER = re.compile(r"(?P<before>[-+(]?) ?(?P<digits>\d{1,18}|\d{1,3} \d{3})(?:[.,]0{1,2})?(?P<after>[-)]?)")
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_DASHES = str.maketrans("\u2010\u2011\u2013\u2014\u2212", "-----", "\u200e\u200f\ufe0f")

# Arithmetic decides what a row or a column is. These words only choose between readings that fit, or raise a question.
_WORDS = {
    "round": r"((round|rnd|rd|hand|deal|game)s?|r[ou]nd[ae]|manche|partie|partida|spiel|spel|סיבוב)?\W*(no|nr|number)?",
    "total": r"(grand |final |sub)?(total[es]?|check|totaal|sum|summe|gesamt|\u03c3|סה.כ)( score| points| \d+)?",
    "remarks": r"(not[aei]|[ck]omm?ent|remar[kq]|opmerk|bemerk|anmerk|observa)\w*|date|winner|start(er|s)|dealer|הערות",
    "measure": r"(.*\W)?(min(s|ut\w*)?|dura[tc]i.n|durée|dauer|duur|time|tijd|zeit|table|tafel|tisch|דקות)(\W.*)?",
    "nothing": r"[-./]*|n[./]?a|nan|null|false",
    "tick": r"[x×*✓✔✅√]|true",
}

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


@lru_cache(maxsize=4096)
def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).translate(_DASHES).strip().lstrip("'").casefold()


@lru_cache(maxsize=4096)
def says(cell: str, meaning: str) -> bool:
    """Whether the cell is one of the words for that meaning, such as “Sum:” for "total"."""
    return bool(re.fullmatch(_WORDS[meaning], _plain(cell[:100]).rstrip(" .:#")))


@lru_cache(maxsize=4096)
def number_in(cell: str) -> int | None:
    """Returns the whole number in +24, −5, (5), 5-, 1 200 or 24.00, and None for anything else."""
    match = _NUMBER.fullmatch(_plain(cell))
    sign = match and _SIGNS.get(match["before"] + match["after"])
    if not match or not sign:
        return None
    return sign * int(match["digits"].replace(" ", ""))


def round_number_in(cell: str) -> int | None:
    """Returns the one number in a label such as “3”, “R3” or “3rd”."""
    match = re.fullmatch(r"\D*(\d{1,9})(?:[.,]0+)?\D*", cell)
    return int(match[1]) if match else None


@lru_cache(maxsize=4096)
def has_mark(cell: str) -> bool:
    """Whether the cell is a tick or has a digit. The year in a label such as “From 2023” does not count."""
    return bool(re.search(r"\d", re.sub(r"^\D{4,}(19|20)\d\d$", "", cell))) or says(cell, "tick")


def is_word(cell: str) -> bool:
    return not has_mark(cell) and not says(cell, "nothing")


@lru_cache(maxsize=4096)
def is_like_a_score(cell: str) -> bool:
    """True for a number, and for a slip such as 1b or 2.5. False for a time or a remark."""
    return bool(re.match(r"[-+(]? ?\d", _plain(cell))) and not re.search(r":|[^\W\d]{3}", cell)


def text_in(cell: str) -> str:
    """Returns the text without the apostrophes that keep a spreadsheet from taking it for a formula."""
    return re.sub(r"(?:^|(?<=[;\t\n]))'", "", cell)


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
