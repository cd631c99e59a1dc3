"""A round, typed. The tile pad replaces this form where JavaScript runs."""

import hashlib
import time
from typing import Any

from wtforms import DateField, FieldList, HiddenField, StringField

from companion.records import values
from companion.records.games.entries import RoundJson, rack_json
from companion.records.games.merging import Waiting
from companion.rules.editions.edition import MOST_SEATS
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.rules.scoring.rack import AWAY, WENT_OUT, NeverOpened, counted
from companion.rules.scoring.round import Entry, Round, nobody_went_out
from companion.rules.tiles import NUMBERS
from companion.web.forms.base import ChoiceField, Fits, Form, NumberField, as_typed
from companion.web.forms.game import EVERY_SEAT
from companion.web.http.phone import today


class RoundForm(Form):
    id = HiddenField(validators=[Fits(values.RoundId)])
    since = NumberField(None, values.Count, required=True)
    ending = ChoiceField(_("Who went out?"), dict.fromkeys((None, "blocked", *range(MOST_SEATS))))
    racks = FieldList(StringField(), **EVERY_SEAT)
    states = FieldList(ChoiceField(None, dict.fromkeys((None, "away", "unable", "declined"))), **EVERY_SEAT)

    def field_for(self, place: str) -> Any:
        return super().field_for(place.removeprefix("waiting.0."))

    def waiting(self, seats: int, correcting: str | None = None) -> Waiting:
        entry = self._entry(seats)
        # Sent twice it is one round. Changed after Back it is another.
        key = hashlib.sha256(f"{self.id.data} {entry}".encode()).hexdigest()[:24]
        return Waiting(key, correcting or key, entry, False, self.since.data or 0, time.time(), today())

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


def typed_round(entry: Entry) -> dict[str, object]:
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
