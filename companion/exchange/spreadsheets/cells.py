"""Tells what one cell holds, as people and spreadsheets write it."""

import re
import unicodedata
from functools import lru_cache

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
