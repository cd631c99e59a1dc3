"""What the checks are asked."""

from contextlib import suppress

from wtforms import BooleanField, StringField

from companion.games.changes import RackTotal
from companion.referee.questions import Question
from companion.rules.checks import played_between
from companion.rules.language import _
from companion.rules.notation import parse_sets, parse_tiles
from companion.rules.problems import Problems, Refused, refuse
from companion.rules.tiles import Tiles
from companion.web.forms import Form, NumberField

ZONES = ("sets", "before", "after", "table", "rack")  # the fields that hold tiles


class CheckForm(Form):
    sets = StringField(_("Sets"))
    rack = StringField(_("Rack"))
    declared = NumberField(_("Total announced, if any"), RackTotal)
    before = StringField(_("The table before the turn"))
    after = StringField(_("The table after the turn"))
    table = StringField(_("Table"))
    not_opened = BooleanField(_("This player has not opened yet"))
    unlocked = BooleanField(_("A whole round passed with nothing laid"))

    def question(self) -> Question:
        problems, read = Problems(), {}
        for zone in ZONES:
            with problems.at(zone):
                read[zone] = self._sets_in(zone)
        refuse(problems)
        return Question.model_construct(
            sets=read["sets"],
            rack=read["rack"][0] if read["rack"] else (),
            declared=self.declared.data,
            before=read["before"],
            played=played_between(read["before"], read["after"]),
            after=read["after"],
            table=read["table"],
            opened=not self.not_opened.data,
            unlocked=self.unlocked.data,
        )

    def as_read(self) -> dict[str, list[list[str]]]:
        """The tiles of each zone that can be read, for the pad to draw: the browser reads no notation itself."""
        read = {}
        for zone in ZONES:
            with suppress(Refused):
                read[zone] = [[str(tile) for tile in tiles] for tiles in self._sets_in(zone)]
        return read

    def _sets_in(self, zone: str) -> tuple[Tiles, ...]:
        text = self[zone].data or ""
        if zone != "rack":
            return parse_sets(text)
        return (rack,) if (rack := parse_tiles(text)) else ()
