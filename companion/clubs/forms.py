"""The forms of a club: how an evening is played, who is there, and the season."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from wtforms import BooleanField, Field, HiddenField, SelectMultipleField, StringField, TextAreaField

from companion.clubs.clubs import MOST_MEMBERS, TOO_MANY_MEMBERS
from companion.clubs.evening import Format
from companion.clubs.moving import Uid
from companion.clubs.season import Best, Span
from companion.clubs.seating import FINAL_SIZES, MOST_PLAYERS
from companion.clubs.tables import table_sizes
from companion.games.setup_forms import AsksWhichPlayer, EditionForm, edition_fields
from companion.rules.language import _, quoted
from companion.rules.names import name_key, same_names
from companion.rules.problems import Refused, refuse
from companion.storage import values
from companion.web.forms import ChoiceField, Fits, Form, NumberField, PeriodForm, readable_by

METHODS = {"mix": _("Mix everyone"), "rank": _("Leaders together")}
MEASURES = {"wins": _("Ranked by wins"), "points": _("Ranked by points"), "places": _("Ranked by places")}
CARDS_ON_A_PAGE = 4
MOST_TABLES = len(table_sizes(MOST_PLAYERS))

_LIST_MARK = re.compile(r"^\s*(\d+[.):]|[-–*•])\s+")


def names_in(text: str) -> list[str]:
    """One to a line, as from a spreadsheet or a numbered list. Commas part only a single line: "Berg, Ana" is one."""
    lines = [line for line in text.splitlines() if line.strip()]
    pieces = re.split("[,;]", lines[0]) if len(lines) == 1 else lines
    if len(pieces) > MOST_MEMBERS:
        raise Refused(TOO_MANY_MEMBERS)
    names = []
    for piece in pieces:
        if name_key(name := _LIST_MARK.sub("", piece).strip(" \t,;")):
            try:
                names.append(values.decode(values.Name, name))
            except Refused as refused:
                raise Refused(values.about(quoted(name), refused.problems[0])) from None
    refuse(same_names(names))
    return names


class MembersForm(AsksWhichPlayer):
    names = TextAreaField(_("New names, one to a line"), [readable_by(names_in)], default="")

    def new_names(self, known: Sequence[str]) -> list[str] | None:
        """None while the page has to ask who was meant."""
        return self.meant(names_in(self.names.data or ""), known)


class TurnoutForm(MembersForm):
    here = SelectMultipleField(validate_choice=False)
    end_tables = BooleanField()  # sent by a page that has named the tables that are still playing

    def present(self, roster: dict[str, str]) -> list[str] | None:
        """`roster` has the names by id. Someone who is both ticked and typed is there once."""
        ticked = [roster[player] for player in self.here.data or () if player in roster]
        typed = self.new_names([name for name in roster.values() if name not in ticked])
        return None if typed is None else list({name_key(name): name for name in [*typed, *ticked]}.values())


class FormatForm(EditionForm):
    rounds = NumberField(_("Rounds in a sitting"), values.RoundCount, required=True, default=Format.rounds)
    seating = ChoiceField(_("Seating"), METHODS, default=Format.seating)
    measure = ChoiceField(_("Ranking"), MEASURES, default=Format.ranking)  # `ranking` is a house rule
    carry = BooleanField(_("Earlier scores count in the final"))

    def field_for(self, place: str) -> Field | None:
        return self.measure if place == "ranking" else super().field_for(place)

    @property
    def format(self) -> Format:
        chosen = {name: self[name].data for name in ("rounds", "seating", "carry")}
        return Format(edition=self.edition_key, house_rules=self.house_rules, ranking=self.measure.data, **chosen)

    @property
    def format_is_at_fault(self) -> bool:
        return any(problem.field not in ("", "names") for problem in self.problems)


class NewEveningForm(TurnoutForm, FormatForm):
    uid = HiddenField(validators=[Fits(Uid)])


class SittingForm(TurnoutForm):
    draw = HiddenField(default="")
    top = ChoiceField(None, dict.fromkeys((None, *FINAL_SIZES)))
    carry = BooleanField(_("Earlier scores count in the final"))


class SwapForm(Form):
    draw = HiddenField(default="")
    one = ChoiceField(_("This player"))
    other = ChoiceField(_("Swaps with"))


class SeasonForm(PeriodForm):
    best = NumberField(_("Best evenings that count"), Best)

    @property
    def span(self) -> Span:
        return Span(self.first.data, self.last.data, self.best.data)


class ClubForm(Form):
    name = StringField(_("The club’s name"), [Fits(values.Title)], default="")


class CardsForm(Form):
    tables = ChoiceField(_("Tables"), {count: count for count in range(1, MOST_TABLES + 1)}, default=CARDS_ON_A_PAGE)


def format_fields(played_as: Format) -> dict[str, Any]:
    own = asdict(played_as) | {"measure": played_as.ranking, "ranking": None}
    return own | edition_fields(played_as.rules, played_as.house_rules)
