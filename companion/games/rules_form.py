"""Choosing rules: an edition with house rules, a saved set, or a game's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import abort, g, request
from wtforms import StringField

from companion.games.access import viewer
from companion.games.game import GameRecord
from companion.games.store import get_game
from companion.rules.editions import DEFAULT_EDITION, EDITIONS, Edition
from companion.rules.house_rules import HOUSE_RULES, HouseRules, with_house_rules
from companion.rules.language import _
from companion.scorebook.saved_rules import NamedRules
from companion.storage import values
from companion.web.forms import ChoiceField, Fits, Form, NumberField, as_typed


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


class Chosen(NamedTuple):
    rules: Edition
    game: GameRecord | None


def chosen_rules(edition: str | None = None, link: str | None = None) -> Chosen:
    """Also notes, in `g.rules_query`, the query that keeps these rules from page to page."""
    if link := link or request.args.get("game"):
        game = get_game(viewer(link).key)
        g.rules_query = {"game": link}
        return Chosen(game.rules, game)
    if edition and edition not in EDITIONS:
        abort(404)
    form = RulesForm(request.args)
    form.edition.data = edition or form.edition.data
    form.require_valid()
    house_rules = {name: as_typed(value) for name, value in form.house_rules.items()}
    # The default edition is nobody's choice, and must not push a running game's rules out of the checks.
    g.rules_query = {"edition": form.edition_key, **house_rules} if edition or names_rules() else {}
    return Chosen(form.rules, None)


def names_rules() -> bool:
    return any(request.args.get(name) for name in ("edition", *HOUSE_RULES))
