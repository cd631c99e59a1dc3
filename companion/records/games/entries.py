"""A round as JSON, in calls, in files and in the database."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from companion.records.values import WHOLE, Body, Points, SeatNumber, decode
from companion.rules.editions.edition import MOST_SEATS
from companion.rules.language import _
from companion.rules.notation import format_tiles, parse_tiles
from companion.rules.problems import Problem, Refused
from companion.rules.scoring.rack import AWAY, NOT_COUNTED, WENT_OUT, Away, Held, NeverOpened, Rack, Total, WentOut
from companion.rules.scoring.round import MOST_POINTS, Ending, Entry, PointsRound, Round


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


def _read_entry(value: object) -> Entry:
    if isinstance(value, dict) and "points" in value:
        return decode(_PointsJson, value).entry
    return decode(RoundJson, value).entry


def entry_json(entry: Entry) -> dict[str, Any]:
    if isinstance(entry, PointsRound):
        return {"points": list(entry.points), "winners": list(entry.winners)}
    return {"ending": entry.ending, "racks": [rack_json(rack) for rack in entry.racks]}


StoredEntry = Annotated[Entry, PlainValidator(_read_entry), PlainSerializer(entry_json)]
