"""What a person can say about a file, and what its reader proposes in return: games, notes and questions."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from companion.rules.house_rules import HouseRules
from companion.rules.language import Text, _, ngettext
from companion.rules.problems import Problem
from companion.rules.rounds import AWAY, PointsRound, Round, RoundEntry
from companion.rules.scoring import PlayedRound

MOST_EXAMPLES = 5

Role = Literal["player", "date", "round", "ignored"]

ROLES: dict[Role, Text] = {"player": _("Player"), "date": _("Date"), "round": _("Round"), "ignored": _("Leave out")}
SCORES = {
    "points": _("Each row is a round, with plus points for the winner and minus points for the others."),
    "penalties": _("Each row is a round, with the points left on each rack and nothing for the winner."),
    "winner-points": _("Each row is a round with only the winner’s points."),
    "win-marks": _("Each row is a round with a mark for its winner."),
    "running-totals": _("Each row has the running totals after a round."),
    "totals": _("Each row has the totals of a whole game."),
    "wins": _("Each row is a whole game, with the number of rounds that each player won."),
}
STEPS = {
    "points": _("Plus and minus points"),
    "penalties": _("Penalty points"),
    "winner-points": _("The winner’s points"),
    "win-marks": _("A mark for the winner"),
}
RESTART = {
    "true": _("They start again with each game."),
    "false": _("They never start again."),
    "sheet": _("They start again on each sheet."),
}
DATES = {"dmy": _("The day comes first."), "mdy": _("The month comes first.")}
UNCLEAR_ROWS = {"rounds": _("Count as a round"), "skip": _("Leave out")}


@dataclass(frozen=True, kw_only=True)
class Choices:
    """How to read a spreadsheet. What is not said is worked out or asked. The tables above list the answers."""

    sheet: Sequence[str] = ()
    players_down: bool | None = None
    players: Sequence[str] = ()
    known_players: Collection[str] = ()  # the keys of the names in the scorebook, which need no asking
    roles: Mapping[str, Role] = field(default_factory=dict)  # by each column's key
    skip: frozenset[int] = frozenset()  # rows, as the spreadsheet numbers them
    unclear_rows: str | None = None
    scores: str | None = None
    steps: str | None = None  # what running totals grow by
    restart: str | None = None
    dates: str | None = None
    year: int | None = None  # of the first date, where dates have none
    one_game: bool = False


@dataclass(frozen=True)
class ReadingQuestion(Problem):
    """A file can be read in several ways. `field` names the choice that settles it."""

    answers: Mapping[str, Text] | None = None
    example: str = ""  # of an answer, where there is no list of them
    column: str = ""  # the key of the column whose role is in doubt


@dataclass(frozen=True, kw_only=True)
class FileGame:
    """A game as a spreadsheet or a BG Stats export gives it."""

    names: Sequence[str]
    date: datetime.date | None  # None where the file does not say
    totals: Mapping[str, int] = field(default_factory=dict)  # by name, before the first round
    wins: Mapping[str, int] = field(default_factory=dict)
    rounds: Sequence[PlayedRound] = ()
    house_rules: HouseRules = field(default_factory=dict)  # what the file's way of scoring needs
    uid: str = ""  # if the file has an id for it


class LeftOut(NamedTuple):
    """A part of the file that adds nothing to the scores, and why."""

    text: Text
    row: int | None = None
    column: int | None = None


def first_few(problems: Sequence[Problem]) -> list[Problem]:
    """Returns a short list as it is. Of a long one it returns the start, and how many more there are."""
    if len(problems) <= MOST_EXAMPLES:
        return list(problems)
    shown = problems[: MOST_EXAMPLES - 1]
    text = ngettext("There is {count} more problem.", "There are {count} more problems.", len(problems) - len(shown))
    return [*shown, Problem("more-faults", text)]


def reseated(entry: RoundEntry, players: Sequence[str], seats: Sequence[str]) -> RoundEntry:
    """Returns a round of these players with a place for each of the seats. Whoever did not play it was away."""
    if isinstance(entry, Round):
        racks = dict(zip(players, entry.racks, strict=False))
        return Round(entry.ending, tuple(racks.get(name, AWAY) for name in seats))
    points = dict(zip(players, entry.points, strict=False))
    winners = sorted(seats.index(players[seat]) for seat in entry.winners)
    return PointsRound(tuple(map(points.get, seats)), tuple(winners))
