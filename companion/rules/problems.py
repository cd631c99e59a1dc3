"""What can be wrong with a play or with input.

A `Problem` is one fault, as a value. A check that could read its input returns a `Verdict`, which lists the problems of
an illegal play. Input that cannot be used at all raises `Refused`, or one of its kinds, which give the HTTP status.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from companion.rules.language import Text
from companion.rules.tiles import Tiles


@dataclass(frozen=True)
class Problem:
    """One fault, and the sentence that explains it."""

    code: str  # for programs; the same in every language
    text: Text
    tiles: Tiles = ()  # the tiles at fault
    field: str = ""  # the input at fault: "racks.2" is the third rack

    @property
    def message(self) -> str:
        """The sentence, in the reader's language."""
        sentence = str(self.text)
        return sentence[0].upper() + sentence[1:]  # it may start with a tile's name

    def within(self, field: str) -> "Problem":
        """Returns the problem as part of a larger input: "racks.2" within "round" is "round.racks.2"."""
        return replace(self, field=".".join(part for part in (field, self.field) if part))


@dataclass(frozen=True)
class Verdict:
    """The answer of a check."""

    problems: tuple[Problem, ...]

    @property
    def legal(self) -> bool:
        return not self.problems


class Refused(ValueError):
    """The input cannot be read or used."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(problem.message for problem in self.problems)


class Conflict(Refused):
    """The request no longer fits, because something has changed meanwhile."""


class Denied(Refused):
    """The caller is not allowed to do this."""


class NotFound(Refused):
    """What was asked for does not exist."""


class TooLarge(Refused):
    """A file or a request is larger than its limit."""


def refuse(problems: Iterable[Problem]) -> None:
    """Raises Refused if there are any problems."""
    found = tuple(problems)
    if found:
        raise Refused(*found)


class Problems(list[Problem]):
    """Gathers the refusals of several inputs, so that all are reported together."""

    @contextmanager
    def at(self, field: str = "") -> Iterator[None]:
        """Catches a refusal and keeps its problems. Those that name no field get this one."""
        try:
            yield
        except Refused as refused:
            self.extend(replace(found, field=found.field or field) for found in refused.problems)
