"""House rules: what a table may change in an edition.

Each is defined once, in `HOUSE_RULES`, under the name of the `Edition` field that it sets. The forms, the calls, the
files, the rules pages and the standings all follow from that definition.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from companion.rules.editions import Edition, Statement, says
from companion.rules.language import Text, _
from companion.rules.tiles import BOXES

HouseRules = dict[str, Any]  # the chosen values, by the rule's name

YES_OR_NO = {True: _("Yes"), False: _("No")}


@dataclass(frozen=True)
class HouseRule:
    """A rule whose value is one of `choices` or, if there are none, a number from 0 to `most`."""

    label: Text
    choices: Mapping[Any, Text | int] = field(default_factory=dict)
    most: int = 0
    zero: Text | int = 0  # how the value 0 is shown
    applies: Callable[[Edition], bool] = lambda rules: True  # whether it can change anything under these rules
    changes_points: bool = False  # the standings then add up only the games that agree on it
    sentence: Callable[[Edition], Text] | None = None  # for a scoring rule that no booklet has

    def describe(self, value: int | str) -> Text | int | str:
        """Returns the value as players are shown it."""
        return self.choices.get(value) or value or self.zero


def _loss_cap_sentence(rules: Edition) -> Text:
    if rules.lowest_is_best:
        return _("The tiles left on a rack cost at most {cap}.", cap=rules.loss_cap)
    return _(
        "The tiles left on a rack cost at most {cap}. The winner gets only what the others lose.", cap=rules.loss_cap
    )


def _win_bonus_sentence(rules: Edition) -> Text:
    if rules.lowest_is_best:
        return _("Each winner of a round takes {bonus} off their total.", bonus=rules.win_bonus)
    return _("Each winner of a round gets a bonus of {bonus}.", bonus=rules.win_bonus)


HOUSE_RULES = {
    "scoring": HouseRule(
        _("Scoring"),
        {"signed": _("Plus and minus points"), "penalties": _("Penalty points")},
        applies=lambda rules: rules.gives_points,
        changes_points=True,
    ),
    "joker_penalty": HouseRule(_("Joker left on a rack"), most=500, changes_points=True),
    "opening_points": HouseRule(
        _("Points needed to open"), most=200, zero=_("no minimum"), applies=lambda rules: rules.has_opening
    ),
    "table_on_opening_turn": HouseRule(
        _("Use the table’s sets in the turn that you open"), YES_OR_NO, applies=lambda rules: rules.has_opening
    ),
    "wrap": HouseRule(_("A 1 may follow a 13"), YES_OR_NO),
    "blocked": HouseRule(
        _("Blocked round"),
        {
            "family": _("Deal again"),
            "difference": _("Others lose the difference"),
            "full-racks": _("Others lose all points left"),
            "lowest-wins": _("A winner, but no points"),
        },
        changes_points=True,
    ),
    "ranking": HouseRule(
        _("Overall winner"),
        {"total": _("Best total"), "wins": _("Most rounds won")},
        applies=lambda rules: rules.gives_points,
    ),
    "turn_seconds": HouseRule(_("Seconds for a turn"), most=3600, zero=_("no limit")),
    "tiles": HouseRule(_("Tiles in play"), {tiles: tiles for tiles in BOXES}),
    "loss_cap": HouseRule(
        _("Most points lost in one round"),
        most=2000,
        zero=_("no limit"),
        applies=lambda rules: rules.gives_points,
        changes_points=True,
        sentence=_loss_cap_sentence,
    ),
    "win_bonus": HouseRule(
        _("Bonus for winning a round"), most=2000, zero=_("no bonus"), changes_points=True, sentence=_win_bonus_sentence
    ),
}


def with_house_rules(edition: Edition, house_rules: HouseRules) -> Edition:
    """Returns the edition as a table plays it. A rule that does not apply, such as an opening in RUNO, is left out."""
    if not house_rules:
        return edition
    wanted = _with_values(edition, house_rules)
    changes = {}
    for name, value in house_rules.items():
        if value != getattr(edition, name) and HOUSE_RULES[name].applies(wanted):
            changes[name] = value
    if "tiles" in house_rules and edition.small_box_up_to:
        # Naming a box is a change even when it is the edition's own: it no longer depends on the players.
        changes["tiles"] = house_rules["tiles"]
    if changes.get("scoring") == "penalties":
        # The lowest total then wins in every edition, unless the table itself says who wins.
        changes["ranking"] = house_rules.get("ranking", "total")
    house = tuple(name for name in HOUSE_RULES if name in changes or name in edition.house)
    return replace(_with_values(edition, changes), house=house)


def scoring_system(rules: Edition) -> dict[str, Any]:
    """Returns the fields that decide the points. The points of two games add up only if these are equal."""
    names = ["racks_score", "unopened_unable", "unopened_declined"]  # which only an edition sets
    names += [name for name, rule in HOUSE_RULES.items() if rule.changes_points]
    return {name: getattr(rules, name) for name in names}


def house_statements(rules: Edition) -> dict[str, Statement]:
    """Returns a statement for each rule in force that has a sentence of its own. Its topic is the rule's name."""
    return {
        name: says("house", rule.sentence(rules))
        for name, rule in HOUSE_RULES.items()
        if rule.sentence and getattr(rules, name)
    }


def _with_values(edition: Edition, house_rules: HouseRules) -> Edition:
    """Returns the edition with these fields set. "tiles" is no field, and chooses the box."""
    fields = dict(house_rules)
    if "tiles" in fields:
        fields["box"] = BOXES[fields.pop("tiles")]
        fields["small_box_up_to"] = 0
    return replace(edition, **fields)
