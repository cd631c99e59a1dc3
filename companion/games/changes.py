"""What a game's history is made of: changes, which hold setups, rounds and openings.

The database and the scorebook file hold these values as JSON, without the fields that are at their default. So neither
a field's name in JSON nor its default may ever change.
"""

import time
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator, with_config

from companion.rules.checks import NO_SETS, Opening, check_opening
from companion.rules.editions import EDITIONS, FEWEST_PLAYERS, MOST_SEATS, Edition
from companion.rules.house_rules import HOUSE_RULES, with_house_rules
from companion.rules.language import _, for_programs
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
        raise Refused(Problem("negative-total", _("Enter what the tiles add up to, without a minus sign.")))
    return value


RackTotal = Annotated[int, Field(strict=True, ge=0, le=MOST_POINTS), WHOLE, BeforeValidator(_unsigned)]


class _AwayJson(Body):
    away: Literal[True]
    rack: object = None  # the pad sends along what was counted before "Sat out" was tapped. It is not kept.


class _NeverOpenedJson(Body):
    unopened: Literal["unable", "declined"]
    rack: object = None


def read_rack(value: object) -> Rack:
    """Returns the rack that this JSON stands for. Raises Refused if it is none."""
    match value:
        case None:
            return NOT_COUNTED
        case str():
            tiles = parse_tiles(value)
            return Held(tiles) if tiles else WENT_OUT
        case int() | float():
            points = decode(RackTotal, value)
            return Total(points) if points else WENT_OUT
        case {"rack": dict()}:  # what is held is tiles or a total, and never another object
            pass
        case {"away": True}:
            decode(_AwayJson, value)
            return AWAY
        case {"unopened": _why}:
            body = decode(_NeverOpenedJson, value)
            held = read_rack(body.rack)
            if not isinstance(held, Held | Total):
                held = NOT_COUNTED
            return NeverOpened(could_have=body.unopened == "declined", rack=held)
    raise Refused(Problem("not-a-rack", for_programs("A rack is its tiles, such as 7 9 j, or its total.")))


def rack_json(rack: Rack) -> object:
    """Returns the JSON that `read_rack` reads as this rack."""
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
            unopened: dict[str, object] = {"unopened": "declined" if could_have else "unable"}
            if held != NOT_COUNTED:
                unopened["rack"] = rack_json(held)
            return unopened
    return None


RackJson = Annotated[Rack, PlainValidator(read_rack), PlainSerializer(rack_json)]


class RoundJson(Body):
    """A round's ending and racks, as every request and file gives them."""

    ending: Ending
    racks: Annotated[tuple[RackJson, ...], Field(max_length=MOST_SEATS)]

    @property
    def entry(self) -> Round:
        return Round(self.ending, self.racks)


class _PointsJson(Body):
    points: Annotated[tuple[Points | None, ...], Field(max_length=MOST_SEATS)]
    winners: tuple[SeatNumber, ...] = ()


def _read_entry(value: object) -> RoundEntry:
    if not isinstance(value, dict) or "points" not in value:
        return decode(RoundJson, value).entry
    body = decode(_PointsJson, value)
    winners = [seat for seat, points in enumerate(body.points) if points is not None and seat in body.winners]
    return PointsRound(body.points, tuple(winners))


def entry_json(entry: RoundEntry) -> dict[str, Any]:
    if isinstance(entry, PointsRound):
        return {"points": list(entry.points), "winners": list(entry.winners)}
    return {"ending": entry.ending, "racks": [rack_json(rack) for rack in entry.racks]}


def _playable(edition: Edition) -> Edition:
    """Refuses rules from a file that no version of this app can have written."""
    most = max(rule.most for rule in HOUSE_RULES.values())
    field_values = [getattr(edition, each.name) for each in fields(edition)]
    in_range = all(0 <= value <= most for value in field_values if isinstance(value, int))
    if not in_range or edition.key not in EDITIONS or edition.box not in BOXES.values() or edition.house:
        raise Refused(Problem("not-a-choice", for_programs("These are not the rules of any edition.")))
    return edition


def _declared_sets(text: str) -> str:
    sets = parse_sets(text)
    if not sets:
        raise Refused(NO_SETS)
    if sum(map(len, sets)) > LONGEST_OPENING:
        why = _("An opening on the record has at most {most} tiles.", most=LONGEST_OPENING)
        raise Refused(Problem("opening-too-long", why))
    return format_sets(sets)


DeclaredSets = Annotated[str, AfterValidator(_declared_sets)]
OpeningKey = tuple[int, int, str]  # its round, its seat and its sets


@dataclass(frozen=True)
class Seat:
    """One column of the scoresheet."""

    person: values.Count  # a place in the game's `people`, so that renaming and merging rewrite no history
    carried: values.Carried = 0  # the total before the first round
    carried_wins: values.CarriedWins = 0
    left: values.Flag = False
    joined: values.Flag = False  # came later, so `carried` is a handicap and not a total from paper


@dataclass(frozen=True, kw_only=True)
class Setup:
    """All that is agreed about a game: everything but its rounds."""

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
        """The part of the setup that the scoring needs."""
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
        """The number of rounds, with any that were added. None if the game has a target or is open."""
        if self.rounds is None:
            return None
        return max(self.rounds, self.at_least)

    @property
    def carries_totals(self) -> bool:
        return any(seat.carried for seat in self.seats)

    @property
    def present(self) -> list[int]:
        """The seats of those who have not left."""
        return [number for number, seat in enumerate(self.seats) if not seat.left]


@dataclass(frozen=True, kw_only=True, slots=True)
class SavedRound(PlayedRound):
    """A played round with its id and its position in the game. A correction saves it again under the same id."""

    id: values.RoundId
    entry: Annotated[RoundEntry, PlainValidator(_read_entry), PlainSerializer(entry_json)]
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
    needed: values.Count  # points
    wrap: values.Flag = False
    tiles: Annotated[int, values.among(BOXES)] | None = None  # in the box. Older games lack it.
    removed: values.Flag = False

    @property
    def key(self) -> OpeningKey:
        return self.round, self.seat, self.sets

    def verdict(self, rules: Edition) -> Opening:
        """Returns the verdict that it got when it was declared, however the game's rules have changed since."""
        box = BOXES[self.tiles or rules.tiles]
        then = replace(rules, opening_points=self.needed, wrap=self.wrap, box=box)
        return check_opening(parse_sets(self.sets), then)


@with_config(extra="forbid", serialize_by_alias=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Change:
    """What one action set: a whole setup, whole rounds, whole openings. A game's first change has its setup."""

    at: values.Moment = field(default_factory=time.time)
    setup: Setup | None = None
    rounds: tuple[SavedRound, ...] = ()
    openings: tuple[DeclaredOpening, ...] = ()
    step: Literal["do", "undo", "redo"] = "do"
    device: values.Mark = ""
    settles: tuple[values.RoundId, ...] = ()  # the keys of the corrections that a phone sent, so that a retry is known
