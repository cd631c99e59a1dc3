"""What waits on a phone, and the form that asks which of it counts."""

import json
import time
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, Json
from wtforms import FieldList, HiddenField, SelectMultipleField, StringField

from companion.records import values
from companion.records.games.entries import RoundJson, entry_json
from companion.records.games.merging import Decision, Undecided, Waiting
from companion.web.forms.base import Form
from companion.web.http.phone import on_phone

MOST_WAITING = 200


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


def waiting_in(outbox: Outbox) -> list[Waiting]:
    """The rounds, with their times on the server's clock."""
    now = time.time()
    waiting = []
    for each in outbox.waiting:
        age = max(0, outbox.now - each.at)
        at = max(0, now - age)
        waiting.append(Waiting(each.key, each.id, each.entry, each.removed, each.since, at, on_phone(at).date()))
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
    def asking(cls, question: Undecided, device: str, waiting: Sequence[Waiting]) -> "MergeForm":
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
