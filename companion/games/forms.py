"""The forms for a round: typing one in without scripts, dating it, and choosing which of two phones' rounds count."""

import hashlib
import time
from typing import Any

from pydantic import Json
from wtforms import DateField, FieldList, HiddenField, SelectMultipleField, StringField

from companion.games.changes import rack_json
from companion.games.merging import Decision, Question
from companion.games.saving import Outbox, UnsentRound
from companion.games.setup_forms import EVERY_SEAT
from companion.rules.editions import MOST_SEATS
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.rules.rounds import AWAY, WENT_OUT, NeverOpened, PointsRound, Rack, RoundEntry, counted, nobody_went_out
from companion.rules.tiles import NUMBERS
from companion.storage import values
from companion.storage.links import new_link
from companion.web.forms import ChoiceField, Fits, Form, NumberField, as_typed

MINUS_SIGNS = "-−–"


class RoundForm(Form):
    id = HiddenField(validators=[Fits(values.RoundId)])
    since = NumberField(None, values.Count, required=True)
    ending = ChoiceField(_("Who went out?"), dict.fromkeys((None, "blocked", *range(MOST_SEATS))))
    racks = FieldList(StringField(), **EVERY_SEAT)
    states = FieldList(ChoiceField(None, dict.fromkeys((None, "away", "unable", "declined"))), **EVERY_SEAT)

    def unsent_round(self, seats: int, correcting: str | None) -> UnsentRound:
        """Returns what was typed, as the pad would send it. `correcting` is the id of the round that it corrects."""
        racks = [self._rack(seat) for seat in range(seats)]
        winner = self.ending.data
        ending = "out"
        if winner == "blocked":
            ending = "blocked"
        elif winner not in range(seats):
            raise Refused(nobody_went_out())
        elif racks[winner]:
            why = _("The player who went out has no tiles left. Clear this rack or choose another winner.")
            raise Refused(Problem("winner-has-rack", why, field=f"racks.{winner}"))
        else:
            racks[winner] = ""
        # Sent twice it is one round. Changed after Back it is another.
        key = hashlib.sha256(f"{self.id.data} {ending} {racks}".encode()).hexdigest()[:24]
        if correcting:
            key = new_link()  # the same correction may be sent again on purpose, to take a later one back
        about = {"key": key, "id": correcting or key, "since": self.since.data, "at": time.time()}
        return values.decode(UnsentRound, about | {"ending": ending, "racks": racks})

    def _rack(self, seat: int) -> object:
        state = self.states[seat].data
        if state == "away":
            return {"away": True}
        rack = _tiles_or_total(self.racks[seat].data or "")
        if state:
            return {"unopened": state, "rack": rack}
        return rack


def _tiles_or_total(typed: str) -> str | int | None:
    """A single number is a total, unless it can be one tile, which costs the same."""
    typed = typed.strip()
    digits = typed.lstrip(MINUS_SIGNS + "+ ")
    if not digits.isdecimal() or len(digits) >= 10:
        return typed or None
    number = int(digits)
    if typed[0] in MINUS_SIGNS:
        return -number
    return str(number) if number in NUMBERS else number


def round_fields(entry: RoundEntry) -> dict[str, Any]:
    """Returns a saved round as the form shows it."""
    if isinstance(entry, PointsRound):
        return {"states": ["away" if points is None else None for points in entry.points]}
    racks = ["" if rack == AWAY else as_typed(rack_json(counted(rack))) for rack in entry.racks]
    ending = "blocked" if entry.ending == "blocked" else entry.racks.index(WENT_OUT)
    return {"ending": ending, "racks": racks, "states": [_state_of(rack) for rack in entry.racks]}


def _state_of(rack: Rack) -> str | None:
    if isinstance(rack, NeverOpened):
        return "declined" if rack.could_have else "unable"
    return "away" if rack == AWAY else None


class RoundDateForm(Form):
    date = DateField(_("Date"), [Fits(values.TypedDay)])


class MergeForm(Form):
    """The answer to "Which rounds count?". It carries the unsent rounds, so nothing is stored before the answer."""

    outbox = HiddenField()
    version = HiddenField(default="")
    order = SelectMultipleField(validate_choice=False)
    counted = SelectMultipleField(validate_choice=False)
    either = FieldList(StringField())  # for each pair of rivals, a JSON list of those that count
    earlier = StringField()  # the line to move up

    @classmethod
    def asking(cls, question: Question, sent: dict[str, UnsentRound]) -> "MergeForm":
        """Returns the form with each line ticked to count once. Between rivals, nothing is chosen."""
        outbox = Outbox(device=question.game.device, waiting=list(sent.values()))
        return cls(
            formdata=None,
            outbox=outbox.model_dump_json(exclude={"now"}),
            version=question.game.version,
            order=[line.id for line in question.lines],
            counted=[line.id for line in question.lines if not line.rivals],
        )

    def sent_outbox(self) -> Outbox:
        outbox: Outbox = values.decode(Json[Outbox], self.outbox.data)
        return outbox

    @property
    def decision(self) -> Decision:
        chosen = list(self.counted.data or [])
        for field in self.either:
            chosen += values.decode(Json[list[str]], field.data)
        order = list(self.order.data or [])
        if self.earlier.data in order[1:]:
            place = order.index(self.earlier.data)
            order.insert(place - 1, order.pop(place))
        return Decision(self.version.data or "", order, chosen, final=not self.earlier.data)
