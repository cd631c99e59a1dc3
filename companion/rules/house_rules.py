"""What a table may change in an edition."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from companion.rules.box import BOXES
from companion.rules.editions import Edition
from companion.rules.language import Text, _

HouseRules = dict[str, Any]


YES_OR_NO = {True: _("yes"), False: _("no")}


@dataclass(frozen=True)
class HouseRule:
    """One of some choices, or else a number from 0 to `most`."""

    label: Text
    choices: Mapping[Any, Text | int] = field(default_factory=dict)
    most: int = 0
    zero: Text | int = 0

    def describe(self, value: int | str) -> Text | int | str:
        return self.choices.get(value) or value or self.zero


HOUSE_RULES = {
    "scoring": HouseRule(_("Scoring"), {"signed": _("plus and minus"), "penalties": _("penalties only")}),
    "joker_penalty": HouseRule(_("Joker left on a rack"), most=500),
    "opening_points": HouseRule(_("Points to open"), most=200, zero=_("no minimum")),
    "table_on_opening_turn": HouseRule(_("Use the table on the opening turn"), YES_OR_NO),
    "wrap": HouseRule(_("A run may end 13, 1"), YES_OR_NO),
    "blocked": HouseRule(
        _("Blocked round"),
        {
            "family": _("deal again"),
            "difference": _("pay the difference"),
            "full-racks": _("pay whole racks"),
            "lowest-wins": _("lowest wins, nobody pays"),
        },
    ),
    "ranking": HouseRule(_("Overall winner"), {"total": _("best total"), "wins": _("most rounds won")}),
    "turn_seconds": HouseRule(_("Seconds for a turn"), most=3600, zero=_("no limit")),
    "tiles": HouseRule(_("Tiles in play"), {tiles: tiles for tiles in BOXES}),
    "loss_cap": HouseRule(_("Most that one rack can cost"), most=2000, zero=_("no cap")),
    "win_bonus": HouseRule(_("Bonus for winning a round"), most=2000, zero=_("none")),
}


def with_house_rules(edition: Edition, house_rules: HouseRules) -> Edition:
    """A rule with nothing to apply to, such as an opening in RUNO, is left out."""
    if not house_rules:
        return edition
    wanted = _changed(edition, house_rules)
    changes = {
        name: value for name, value in house_rules.items() if value != getattr(edition, name) and wanted.applies(name)
    }
    if "tiles" in house_rules and edition.small_box_up_to:
        # Naming a box is a change even when it is the edition's own: it no longer depends on the players.
        changes["tiles"] = house_rules["tiles"]
    if changes.get("scoring") == "penalties":
        # The lowest total then wins in every edition, unless the table itself says who wins.
        changes["ranking"] = house_rules.get("ranking", "total")
    house = tuple(name for name in HOUSE_RULES if name in changes or name in edition.house)
    return replace(_changed(edition, changes), house=house)


def _changed(edition: Edition, house_rules: HouseRules) -> Edition:
    fields = dict(house_rules)
    if "tiles" in fields:
        fields |= {"box": BOXES[fields.pop("tiles")], "small_box_up_to": 0}
    return replace(edition, **fields)
