"""The question that a check's address holds."""

from flask import request
from werkzeug.datastructures import MultiDict
from wtforms import BooleanField, StringField

from companion.games.changes import RackTotal
from companion.rules.language import _
from companion.rules.notation import parse_sets, parse_tiles
from companion.rules.tiles import Tiles
from companion.web.forms import Form, NumberField, readable_by

# Each kind of question, and all that its verdict rests on.
FIELDS = {
    "opening": ["sets"],
    "rack": ["rack", "declared"],
    "best-opening": ["rack", "declared"],
    "table": ["table"],
    "turn": ["table", "after", "not_opened", "unlocked"],
    "play": ["table", "rack", "not_opened"],
}
ZONES = ("sets", "table", "after", "rack")  # the fields that hold tiles


class CheckForm(Form):
    sets = StringField(_("Sets"), [readable_by(parse_sets)], default="")
    table = StringField(_("Table"), [readable_by(parse_sets)], default="")
    after = StringField(_("The table after the turn"), [readable_by(parse_sets)], default="")
    rack = StringField(_("Rack"), [readable_by(parse_tiles)], default="")
    declared = NumberField(_("Total that the player counted, if any"), RackTotal)
    not_opened = BooleanField(_("This player has not opened yet"))
    unlocked = BooleanField(_("Everyone has had a turn without playing a tile"))

    def sets_in(self, zone: str) -> tuple[Tiles, ...]:
        """Returns a zone's sets. A rack counts as one set."""
        if zone != "rack":
            return parse_sets(self[zone].data)
        if self.rack_tiles:
            return (self.rack_tiles,)
        return ()

    @property
    def rack_tiles(self) -> Tiles:
        return parse_tiles(self.rack.data or "")

    def as_read(self) -> dict[str, list[list[str]]]:
        """Returns the tiles of each zone that could be read, for the pad to draw. The browser reads no notation."""
        read = {}
        for zone in ZONES:
            if not self[zone].errors:
                read[zone] = [list(map(str, tiles)) for tiles in self.sets_in(zone)]
        return read


def asked(kind: str) -> CheckForm:
    """Returns the address's question, without the fields that this kind does not show. `before` is the table."""
    given = request.args.to_dict()
    given.setdefault("table", given.get("before", ""))
    return CheckForm(MultiDict({name: given[name] for name in FIELDS[kind] if name in given}))
