"""Players' names, and when two are the same or nearly so."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from companion.rules.language import _
from companion.rules.problems import Problem

LONGEST_NAME = 60
_QUOTES = re.compile("['\"`‘’“”„\u00b4\u02bc\u05f3\u05f4]")  # with the accents and Hebrew marks that look like them
_ALIKE = 0.72  # of difflib's ratio: Corry and Corrie reach it, Ben and Ken do not


def name_key(name: str) -> str:
    """Returns a key that is equal for names that differ only in case, spacing or invisible marks."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in letters if not letter.isspace() and letter.isprintable())


def sort_key(name: str) -> tuple[str, str]:
    """Returns a key that sorts names by the alphabet, with Éli beside Eli."""
    key = name_key(name)
    return _without_accents(key), key


def search_key(text: str) -> str:
    """Returns a key that also ignores accents, and the shape of an apostrophe or a quotation mark."""
    return _without_accents(name_key(_QUOTES.sub("'", text)))


def same_names(names: Sequence[str]) -> Iterator[Problem]:
    """Yields a problem for each name that repeats an earlier one."""
    seen: dict[str, str] = {}
    for seat, name in enumerate(names):
        key = name_key(name)
        if key in seen:
            text = _("Two players are called {name}. Add an initial to tell them apart.", name=seen[key])
            yield Problem("same-name", text, field=f"players.{seat}")
        else:
            seen[key] = name


def lookalikes(names: Sequence[str], known: Iterable[str]) -> dict[str, str]:
    """Returns, for each new name that may be a misspelling, the known name that it looks like.

    A known name that is itself among `names` is never suggested.
    """
    given = {name_key(name) for name in names}
    known_by_key = {name_key(name): name for name in known}
    absent = {_without_accents(key): name for key, name in known_by_key.items() if key not in given}
    found = {}
    for name in names:
        key = name_key(name)
        if key not in known_by_key:
            for match in get_close_matches(_without_accents(key), absent, n=1, cutoff=_ALIKE):
                found[name] = absent[match]
    return found


def _without_accents(key: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", key) if not unicodedata.combining(letter))
