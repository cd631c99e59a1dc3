"""The forms for a round: typing one in, and choosing which of two phones' rounds count."""

import hashlib
import json
import time
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, Json
from wtforms import DateField, FieldList, HiddenField, SelectMultipleField, StringField

from companion.games.changes import RoundJson, entry_json, rack_json
from companion.games.setup_forms import EVERY_SEAT
from companion.games.sync import Decision, Undecided, UnsentRound
from companion.rules.editions import MOST_SEATS
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.rules.rounds import AWAY, WENT_OUT, NeverOpened, Round, RoundEntry, counted, nobody_went_out
from companion.rules.tiles import NUMBERS
from companion.storage import values
from companion.web.forms import ChoiceField, Fits, Form, NumberField, as_typed
from companion.web.phone import on_phone, today

MOST_WAITING = 200


class RoundForm(Form):
    id = HiddenField(validators=[Fits(values.RoundId)])
    since = NumberField(None, values.Count, required=True)
    ending = ChoiceField(_("Who went out?"), dict.fromkeys((None, "blocked", *range(MOST_SEATS))))
    racks = FieldList(StringField(), **EVERY_SEAT)
    states = FieldList(ChoiceField(None, dict.fromkeys((None, "away", "unable", "declined"))), **EVERY_SEAT)

    def field_for(self, place: str) -> Any:
        return super().field_for(place.removeprefix("waiting.0."))

    def waiting(self, seats: int, correcting: str | None = None) -> UnsentRound:
        entry = self._entry(seats)
        # Sent twice it is one round. Changed after Back it is another.
        key = hashlib.sha256(f"{self.id.data} {entry}".encode()).hexdigest()[:24]
        return UnsentRound(key, correcting or key, entry, False, self.since.data or 0, time.time(), today())

    def _entry(self, seats: int) -> Round:
        racks, winner = [self._rack(seat) for seat in range(seats)], self.ending.data
        if winner in range(seats):
            if racks[winner]:
                why = _("The player who went out has no tiles left. Clear this rack or choose another winner.")
                raise Refused(Problem("winner-has-rack", why, field=f"racks.{winner}"))
            racks[winner] = ""
        elif winner != "blocked":
            raise Refused(nobody_went_out())
        return values.decode(RoundJson, {"ending": "blocked" if winner == "blocked" else "out", "racks": racks}).entry

    def _rack(self, seat: int) -> object:
        state, typed = self.states[seat].data, (self.racks[seat].data or "").strip()
        if state == "away":
            return {"away": True}
        rack: object = typed or None
        # A lone number is a total, unless it can be one tile, which costs the same.
        if (digits := typed.lstrip("-−–+ ")).isdecimal() and len(digits) < 10:
            number = -int(digits) if typed[0] in "-−–" else int(digits)
            rack = str(number) if number in NUMBERS else number
        return {"unopened": state, "rack": rack} if state else rack


class RoundDateForm(Form):
    date = DateField(_("Date"), [Fits(values.Day)])


def typed_round(entry: RoundEntry) -> dict[str, object]:
    """A round as the form shows it."""
    if not isinstance(entry, Round):
        return {"states": ["away" if points is None else None for points in entry.points]}
    racks, states = [], []
    for rack in entry.racks:
        racks.append("" if rack == AWAY else as_typed(rack_json(counted(rack))))
        if isinstance(rack, NeverOpened):
            states.append("declined" if rack.could_have else "unable")
        else:
            states.append("away" if rack == AWAY else "")
    ending = "blocked" if entry.ending == "blocked" else entry.racks.index(WENT_OUT)
    return {"ending": ending, "racks": racks, "states": states}


class WaitingJson(RoundJson):
    key: values.RoundId
    id: values.RoundId
    since: values.Count
    at: values.Moment
    removed: values.Flag = False


class Outbox(values.Body):
    device: values.Mark
    now: values.Moment = Field(default_factory=time.time)  # on the clock that each `at` was read from
    waiting: Annotated[list[WaitingJson], Field(max_length=MOST_WAITING)]


def waiting_in(outbox: Outbox) -> list[UnsentRound]:
    """The rounds, with their times on the server's clock."""
    now = time.time()
    waiting = []
    for each in outbox.waiting:
        age = max(0, outbox.now - each.at)
        at = max(0, now - age)
        waiting.append(UnsentRound(each.key, each.id, each.entry, each.removed, each.since, at, on_phone(at).date()))
    return waiting


class MergeForm(Form):
    """It carries what waits, so that nothing is saved until the person has chosen."""

    outbox = HiddenField()
    version = HiddenField(default="")
    order = SelectMultipleField(validate_choice=False)
    counted = SelectMultipleField(validate_choice=False)
    either = FieldList(StringField())  # for each pair of rivals, which of them count, as JSON
    earlier = StringField()  # the line to move up

    @classmethod
    def asking(cls, question: Undecided, device: str, waiting: Sequence[UnsentRound]) -> "MergeForm":
        """Each round is ticked to count once."""
        sent = [
            {name: getattr(each, name) for name in ("key", "id", "since", "at", "removed")} | entry_json(each.entry)
            for each in waiting
        ]
        ids = [offer.id for offer in question.offers]
        ticked = [offer.id for offer in question.offers if not offer.rivals]
        outbox = json.dumps({"device": device, "waiting": sent})
        return cls(formdata=None, outbox=outbox, version=question.game.version, order=ids, counted=ticked)

    def sent(self) -> Outbox:
        outbox: Outbox = values.decode(Json[Outbox], self.outbox.data)
        return outbox

    @property
    def decision(self) -> Decision:
        chosen = [each for field in self.either for each in values.decode(Json[list[str]], field.data)]
        return Decision(self.version.data or "", self.order.data or [], [*(self.counted.data or []), *chosen])

    def move_up(self) -> None:
        order = list(self.decision.order)
        if self.earlier.data in order[1:]:
            at = order.index(self.earlier.data)
            order[at - 1 : at + 1] = order[at], order[at - 1]
        self.order.data = order
