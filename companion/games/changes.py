"""What a game's history is made of. The database and the scorebook file hold these values as JSON.

Fields at their default are left out there, so a default never changes.
"""

import time
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator, with_config

from companion.rules.checks import NO_SETS, Opening, check_opening
from companion.rules.editions import EDITIONS, FEWEST_PLAYERS, MOST_SEATS, Edition
from companion.rules.house_rules import HOUSE_RULES, with_house_rules
from companion.rules.language import _
from companion.rules.notation import format_sets, format_tiles, parse_sets, parse_tiles
from companion.rules.problems import Problem, Refused
from companion.rules.rounds import (
    AWAY,
    MOST_POINTS,
    NOT_COUNTED,
    WENT_OUT,
    Away,
    Ending,
    Held,
    NeverOpened,
    PointsRound,
    Rack,
    Round,
    RoundEntry,
    Total,
    WentOut,
)
from companion.rules.scoring import PlayedRound, Terms
from companion.rules.tiles import BOXES
from companion.storage import values
from companion.storage.values import WHOLE, Body, Points, SeatNumber, decode

LONGEST_OPENING = 50


def _unsigned(value: object) -> object:
    if isinstance(value, int) and value < 0:
        raise Refused(Problem("negative-total", _("A total has no minus sign: enter what the tiles add up to.")))
    return value


RackTotal = Annotated[int, Field(strict=True, ge=0, le=MOST_POINTS), WHOLE, BeforeValidator(_unsigned)]


class _AwayJson(Body):
    away: Literal[True]
    rack: object = None  # the pad sends along what was counted before "Sat out" was tapped. It is not kept.


class _NeverOpenedJson(Body):
    unopened: Literal["unable", "declined"]
    rack: object = None


def read_rack(value: object) -> Rack:
    match value:
        case None:
            return NOT_COUNTED
        case str():
            return Held(tiles) if (tiles := parse_tiles(value)) else WENT_OUT
        case int() | float():
            return Total(points) if (points := decode(RackTotal, value)) else WENT_OUT
        case {"rack": dict()}:
            pass
        case {"away": True}:
            decode(_AwayJson, value)
            return AWAY
        case {"unopened": _why}:
            body = decode(_NeverOpenedJson, value)
            rack = read_rack(body.rack)
            return NeverOpened(body.unopened == "declined", rack if isinstance(rack, Held | Total) else NOT_COUNTED)
    raise Refused(Problem("not-a-rack", _("A rack is its tiles, such as 7 9 j, or its total.")))


def rack_json(rack: Rack) -> object:
    match rack:
        case WentOut():
            return ""
        case Held(tiles):
            return format_tiles(tiles)
        case Total(points):
            return points
        case Away():
            return {"away": True}
        case NeverOpened(could_have, held):
            why = {"unopened": "declined" if could_have else "unable"}
            return why if held == NOT_COUNTED else why | {"rack": rack_json(held)}
    return None


class RoundJson(Body):
    ending: Ending
    racks: Annotated[tuple[Annotated[Rack, PlainValidator(read_rack)], ...], Field(max_length=MOST_SEATS)]

    @property
    def entry(self) -> Round:
        return Round(self.ending, self.racks)


class _PointsJson(Body):
    points: Annotated[tuple[Points | None, ...], Field(max_length=MOST_SEATS)]
    winners: tuple[SeatNumber, ...] = ()

    @property
    def entry(self) -> PointsRound:
        present = (seat for seat, points in enumerate(self.points) if points is not None)
        return PointsRound(self.points, tuple(seat for seat in present if seat in self.winners))


def _read_entry(value: object) -> RoundEntry:
    if isinstance(value, dict) and "points" in value:
        return decode(_PointsJson, value).entry
    return decode(RoundJson, value).entry


def entry_json(entry: RoundEntry) -> dict[str, Any]:
    if isinstance(entry, PointsRound):
        return {"points": list(entry.points), "winners": list(entry.winners)}
    return {"ending": entry.ending, "racks": [rack_json(rack) for rack in entry.racks]}


StoredEntry = Annotated[RoundEntry, PlainValidator(_read_entry), PlainSerializer(entry_json)]


def _playable(edition: Edition) -> Edition:
    most = max(rule.most for rule in HOUSE_RULES.values())
    numbers = [value for each in fields(edition) if isinstance(value := getattr(edition, each.name), int)]
    known = edition.key in EDITIONS and edition.box in BOXES.values() and not edition.house
    if not known or not 0 <= min(numbers) <= max(numbers) <= most:
        raise Refused(Problem("not-a-choice", _("These are not the rules of any edition.")))
    return edition


def _declared_sets(text: str) -> str:
    if not (sets := parse_sets(text)):
        raise Refused(NO_SETS)
    if sum(map(len, sets)) > LONGEST_OPENING:
        why = _("An opening on the record has at most {most} tiles.", most=LONGEST_OPENING)
        raise Refused(Problem("opening-too-long", why))
    return format_sets(sets)


DeclaredSets = Annotated[str, AfterValidator(_declared_sets)]


@dataclass(frozen=True)
class Seat:
    person: values.Count  # a place in the game's `people`, so that renaming and merging rewrite no history
    carried: values.Carried = 0
    carried_wins: values.CarriedWins = 0
    left: values.Flag = False
    joined: values.Flag = False  # came later, so `carried` is a handicap and not a total from paper


@dataclass(frozen=True, kw_only=True)
class Setup:
    edition: Annotated[Edition, AfterValidator(_playable)]  # as it stood when it was chosen
    house_rules: values.HouseRules = field(default_factory=dict)
    seats: Annotated[tuple[Seat, ...], Field(min_length=FEWEST_PLAYERS, max_length=MOST_SEATS)]
    rounds: values.RoundCount | None = None  # the length as announced; with no target either, it is open
    target: values.Target | None = None
    at_least: values.Count = 0  # the rounds that count whatever the length says, after "One more round"
    starter: values.SeatNumber = 0
    ended: values.Flag = False
    date: values.Day
    title: values.Title = ""
    note: values.Note = ""

    @cached_property
    def rules(self) -> Edition:
        return with_house_rules(self.edition, self.house_rules)

    @property
    def terms(self) -> Terms:
        return Terms(
            edition=self.rules,
            carried=tuple(seat.carried for seat in self.seats),
            carried_wins=tuple(seat.carried_wins for seat in self.seats),
            rounds=self.rounds,
            target=self.target,
            at_least=self.at_least,
            ended=self.ended,
            left=[number for number, seat in enumerate(self.seats) if seat.left],
            joined=[number for number, seat in enumerate(self.seats) if seat.joined],
        )

    @property
    def length(self) -> int | None:
        """The number of rounds as it now stands."""
        return self.rounds and max(self.rounds, self.at_least)

    @property
    def carries_totals(self) -> bool:
        return any(seat.carried for seat in self.seats)

    @property
    def present(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if not seat.left]


@dataclass(frozen=True, kw_only=True, slots=True)
class SavedRound(PlayedRound):
    """A round as it stands after a change."""

    id: values.RoundId
    entry: StoredEntry
    position: values.Count  # rounds count in this order
    starter: values.SeatNumber = 0
    one_round_game: Annotated[values.Flag, Field(alias="lone")] = False
    date: values.Day | None = None
    removed: values.Flag = False


@dataclass(frozen=True, kw_only=True)
class DeclaredOpening:
    """A checked opening, legal or not, with the rules that it was held to."""

    round: values.RoundCount
    seat: values.SeatNumber
    sets: DeclaredSets
    needed: values.Count
    wrap: values.Flag = False
    removed: values.Flag = False

    @property
    def key(self) -> tuple[int, int, str]:
        return self.round, self.seat, self.sets

    def verdict(self, rules: Edition) -> Opening:
        return check_opening(parse_sets(self.sets), replace(rules, opening_points=self.needed, wrap=self.wrap))


@with_config(extra="forbid", serialize_by_alias=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Change:
    """What was set in one go. The first change of a game has its setup."""

    at: values.Moment = field(default_factory=time.time)
    setup: Setup | None = None
    rounds: tuple[SavedRound, ...] = ()
    openings: tuple[DeclaredOpening, ...] = ()
    step: Literal["do", "undo", "redo"] = "do"
    device: values.Mark = ""
    settles: tuple[values.RoundId, ...] = ()  # corrections that waited on a phone, so that a retry is known
