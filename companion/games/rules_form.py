"""Choosing rules: an edition with house rules, a saved set, or a game's."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from flask import abort, g, request
from wtforms import StringField

from companion.games.access import viewer
from companion.games.game import GameRecord
from companion.games.store import get_game
from companion.rules.editions import COMMON_EDITIONS, DEFAULT_EDITION, EDITIONS, Edition
from companion.rules.house_rules import HOUSE_RULES, HouseRules, with_house_rules
from companion.rules.language import _
from companion.scorebook.saved_rules import NamedRules
from companion.storage import values
from companion.web.forms import ChoiceField, Fits, Form, NumberField, as_typed


class RulesForm(Form):
    """An edition, or saved rules, and a field for each house rule. A blank field leaves its rule to the edition."""

    edition = ChoiceField(_("Edition"), default=DEFAULT_EDITION.key)
    common = COMMON_EDITIONS

    def __init__(self, *arguments: Any, saved: Sequence[NamedRules] = (), **more: Any) -> None:
        super().__init__(*arguments, **more)
        self.saved = {f"saved:{each.name}": each for each in saved}
        self.edition.offer({key: each.name for key, each in (EDITIONS | self.saved).items()})

    @classmethod
    def sent_or(cls, usual: dict[str, Any], saved: Sequence[NamedRules]) -> Self:
        """Returns the form as it was posted, or as an address that names an edition fills it, or else as usual."""
        if request.form or "edition" in request.args:
            return cls(request.form or request.args, saved=saved)
        return cls(None, data=usual, saved=saved)

    @property
    def edition_key(self) -> str:
        if self.edition.data in self.saved:
            return self.saved[self.edition.data].edition
        return str(self.edition.data)

    def entered_rules(self) -> HouseRules:
        """Saved rules hold as they were saved: without a script, the fields still show those of an earlier game."""
        if self.edition.data in self.saved:
            return self.saved[self.edition.data].house_rules
        entered = {}
        for name, rule in HOUSE_RULES.items():
            value = self[name].data
            # A refused form is shown again, with whatever was sent.
            if value is not None and (not rule.choices or value in rule.choices):
                entered[name] = value
        return entered

    @property
    def house_rules(self) -> HouseRules:
        """The entered rules that change something. The other fields only repeat the edition."""
        changes = self.entered_rules()
        for name in list(changes):
            others = {other: value for other, value in changes.items() if other != name}
            if with_house_rules(self._edition, others) == with_house_rules(self._edition, changes):
                changes = others
        return changes

    @property
    def rules(self) -> Edition:
        return with_house_rules(self._edition, self.house_rules)

    @property
    def _edition(self) -> Edition:
        """A form that is shown again because its edition is unknown shows the default one's values."""
        return EDITIONS.get(self.edition_key, DEFAULT_EDITION)

    @property
    def fillings(self) -> dict[str, object]:
        """What a script fills the fields with: at first, and when an edition or saved rules are chosen."""
        choices = EDITIONS | {key: each.rules for key, each in self.saved.items()}
        return {"now": _filling(self.rules), "choices": {key: _filling(rules) for key, rules in choices.items()}}


def _filling(rules: Edition) -> dict[str, str]:
    filling = {name: as_typed(getattr(rules, name)) for name in HOUSE_RULES}
    if rules.small_box_up_to:  # the box depends on the number of players
        filling["tiles"] = ""
    return filling | {"edition": rules.key, "winner": who_wins(rules)}


def who_wins(rules: Edition) -> str:
    if rules.ranks_by_wins:
        return "wins"
    return "lowest" if rules.lowest_is_best else "highest"


for _name, _rule in HOUSE_RULES.items():
    if _rule.choices:
        setattr(RulesForm, _name, ChoiceField(_rule.label, {None: _("as in the edition"), **_rule.choices}))
    else:
        setattr(RulesForm, _name, NumberField(_rule.label, values.house_rule_type(_rule)))


class SavedRulesForm(RulesForm):
    name = StringField(_("Name"), [Fits(values.Name)])

    @property
    def named_rules(self) -> NamedRules:
        return NamedRules(self.name.data or "", self.edition_key, self.house_rules)


class Chosen(NamedTuple):
    rules: Edition
    game: GameRecord | None


def chosen_rules(edition: str | None = None, link: str | None = None) -> Chosen:
    """Returns the rules that the address names, and notes in `g.rules_query` the query that keeps them."""
    link = link or request.args.get("game")
    if link:
        game = get_game(viewer(link).key)
        g.rules_query = {"game": link}
        return Chosen(game.rules, game)
    if edition and edition not in EDITIONS:
        abort(404)
    form = RulesForm(request.args)
    form.edition.data = edition or form.edition.data
    form.require_valid()
    # The default edition is nobody's choice, and must not push a running game's rules out of the checks.
    g.rules_query = rules_query(form.edition_key, form.house_rules) if edition or names_rules() else {}
    return Chosen(form.rules, None)


def rules_query(edition: str, house_rules: HouseRules) -> dict[str, Any]:
    return {"edition": edition} | {name: as_typed(value) for name, value in house_rules.items()}


def names_rules() -> bool:
    return any(request.args.get(name) for name in ("edition", *HOUSE_RULES))
