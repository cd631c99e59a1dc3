"""The forms that choose an edition and its house rules."""

from collections.abc import Sequence
from typing import Any

from wtforms import StringField

from companion.records import values
from companion.records.scorebooks.saved_rules import NamedRules
from companion.rules.editions.catalogue import DEFAULT_EDITION, EDITIONS
from companion.rules.editions.edition import Edition
from companion.rules.editions.house_rules import HOUSE_RULES, HouseRules, with_house_rules
from companion.rules.language import _
from companion.web.forms.base import ChoiceField, Fits, Form, NumberField


class RulesForm(Form):
    """An edition, or saved rules, and a field for each house rule."""

    edition = ChoiceField(_("Edition"), default=DEFAULT_EDITION.key)

    def __init__(self, *arguments: Any, saved: Sequence[NamedRules] = (), **more: Any) -> None:
        super().__init__(*arguments, **more)
        self.saved = {f"saved:{each.name}": each for each in saved}
        self.edition.offer({key: each.name for key, each in (EDITIONS | self.saved).items()})

    @property
    def changes_rules(self) -> bool:
        return any(self[name].data is not None or self[name].errors for name in HOUSE_RULES)

    @property
    def edition_key(self) -> str:
        return self.saved[self.edition.data].edition if self.edition.data in self.saved else str(self.edition.data)

    @property
    def house_rules(self) -> HouseRules:
        """Saved rules hold as they were saved: the fields may still show those of an earlier game."""
        if self.edition.data in self.saved:
            return self.saved[self.edition.data].house_rules
        return {name: self[name].data for name in HOUSE_RULES if self[name].data is not None}

    @property
    def saved_fields(self) -> dict[str, HouseRules]:
        """What a script fills the fields with when saved rules are chosen."""
        return {key: each.house_rules | {"edition": each.edition} for key, each in self.saved.items()}

    @property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition_key], self.house_rules)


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
