"""Text that is marked for translation, and worded only when it is shown."""

import html
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from gettext import NullTranslations

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}  # Unicode's classes of such letters, digits and marks


class Language:
    """English, from the standard library alone. The web app puts the reader's language in its place."""

    translations = NullTranslations()
    right_to_left = False

    def join(self, words: Sequence[str], either: bool) -> str:
        if len(words) < 2:
            return "".join(words)
        last = "or" if either else "and"
        return f"{', '.join(words[:-1])} {last} {words[-1]}"


ENGLISH = Language()
reader: ContextVar[Language] = ContextVar("reader", default=ENGLISH)


@dataclass(frozen=True)
class Text:
    """An English message and the facts for its fields. `str()` words it in the reader's language."""

    message: str
    facts: Mapping[str, object]
    plural: str = ""

    def __str__(self) -> str:
        return self.pattern.format_map({name: isolated(fact) for name, fact in self.facts.items()})

    def __html__(self) -> str:
        return html.escape(self.pattern).format_map({name: as_html(fact) for name, fact in self.facts.items()})

    def __mod__(self, facts: Mapping[str, object]) -> str:
        """Fills in the fields later. WTForms takes a `Text` for a label only because it has this."""
        return self.pattern.format_map(facts)

    @property
    def pattern(self) -> str:
        """The translation, with its fields still to fill."""
        translations = reader.get().translations
        count = self.facts.get("count")
        if self.plural and isinstance(count, int):
            return translations.ngettext(self.message, self.plural, count)
        return translations.gettext(self.message)


@dataclass(frozen=True)
class Listed:
    """Things that are worded as "a, b and c" or, with `either`, as "a, b or c"."""

    things: tuple[object, ...]
    either: bool

    def __str__(self) -> str:
        return reader.get().join([isolated(thing) for thing in self.things], self.either)

    def __html__(self) -> str:
        return reader.get().join([as_html(thing) for thing in self.things], self.either)


def _(message: str, /, **facts: object) -> Text:
    return Text(message, facts)


def ngettext(singular: str, plural: str, count: int, /, **facts: object) -> Text:
    return Text(singular, facts | {"count": count}, plural)


def for_programs(message: str, /, **facts: object) -> Text:
    """Returns a message that no page can lead to. Only programs meet it, so it is not translated."""
    return Text(message, facts)


def all_of(things: Iterable[object]) -> Listed:
    return Listed(tuple(things), either=False)


def one_of(things: Iterable[object]) -> Listed:
    return Listed(tuple(things), either=True)


def quoted(piece: str) -> str:
    """A piece of input, short and safe enough to repeat in a message."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in piece[:30])
    return f"{shown}…" if len(piece) > 30 else shown


def isolated(fact: object) -> str:
    """Returns the fact as text that keeps its own direction, and leaves that of the sentence around it alone.

    A name or a negative number is wrapped in Unicode's invisible isolates, but only where two directions can meet.
    """
    text = str(fact)
    is_negative = isinstance(fact, int) and fact < 0
    if not text or not (isinstance(fact, str) or is_negative):
        return text
    runs_right_to_left = any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in text)
    if runs_right_to_left or reader.get().right_to_left:
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text


def as_html(fact: object) -> str:
    """Returns the fact isolated and escaped, unless it is HTML already."""
    if hasattr(fact, "__html__"):
        return str(fact.__html__())
    return html.escape(isolated(fact))
