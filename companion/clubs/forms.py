"""The forms of a club: how an evening is played, who is there, and the season."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

from wtforms import BooleanField, DateField, Field, HiddenField, SelectMultipleField, StringField, TextAreaField
from wtforms.validators import Optional

from companion.clubs.club import MOST_MEMBERS, TOO_MANY_MEMBERS
from companion.clubs.club_file import Uid
from companion.clubs.evening import EveningFormat, EveningRecord
from companion.clubs.season import EveningCount, SeasonRules
from companion.clubs.seating import FINALS, MOST_PLAYERS, table_sizes
from companion.games.rules_form import RulesForm
from companion.games.setup_forms import AsksWhichPlayer
from companion.rules.language import _, quoted
from companion.rules.names import name_key, same_names
from companion.rules.problems import Refused, refuse
from companion.storage import values
from companion.storage.models import Player
from companion.web.forms import ChoiceField, Fits, Form, NumberField, PeriodForm, readable_by

METHODS = {"mix": _("Mix everyone"), "rank": _("Leaders together")}
MEASURES = {"wins": _("Ranked by wins"), "points": _("Ranked by points"), "places": _("Ranked by places")}

_CARDS_ON_A_PAGE = 4
_MOST_TABLES = len(table_sizes(MOST_PLAYERS))
_LIST_MARK = re.compile(r"^\s*(\d+[.):]|[-–*•])\s+")


def read_names(text: str) -> list[str]:
    """Returns the names in a pasted list, which has one to a line. Raises Refused for a bad or a repeated name.

    Commas separate names only if there is a single line, so "Berg, Ana" in a longer list is one name.
    """
    pieces = [line for line in text.splitlines() if line.strip()]
    if len(pieces) == 1:
        pieces = re.split("[,;]", pieces[0])
    if len(pieces) > MOST_MEMBERS:
        raise Refused(TOO_MANY_MEMBERS)
    names = []
    for piece in pieces:
        name = _LIST_MARK.sub("", piece).strip(" \t,;")
        if not name_key(name):
            continue
        try:
            names.append(values.decode(values.Name, name))
        except Refused as refused:
            raise Refused(values.about(quoted(name), refused.problems[0])) from None
    refuse(same_names(names))
    return names


class MembersForm(AsksWhichPlayer):
    names = TextAreaField(_("New names, one to a line"), [readable_by(read_names)], default="")

    def new_names(self, known: Sequence[Player]) -> list[str] | None:
        """Returns the typed names, or None while the page has to ask who was meant."""
        return self.meant(read_names(self.names.data or ""), [player.name for player in known])


class MemberForm(Form):
    player = NumberField(None, values.Count, required=True)
    back = BooleanField()


class TurnoutForm(MembersForm):
    here = SelectMultipleField(validate_choice=False)
    end_tables = BooleanField()  # sent by a page that has named the tables that are still playing

    def present(self, players: Sequence[Player]) -> list[str] | None:
        """Returns those who are ticked or typed, each once, or None while the page has to ask who was meant."""
        ticked = [player for player in players if str(player.id) in (self.here.data or ())]
        typed = self.new_names([player for player in players if player not in ticked])
        if typed is None:
            return None
        by_key = {name_key(name): name for name in typed}
        by_key |= {player.name_key: player.name for player in ticked}
        return list(by_key.values())


class FormatForm(RulesForm):
    rounds = NumberField(_("Rounds in a sitting"), values.RoundCount, required=True, default=EveningFormat.rounds)
    seating = ChoiceField(_("Seating"), METHODS, default=EveningFormat.seating)
    measure = ChoiceField(_("Ranking"), MEASURES, default=EveningFormat.ranking)  # `ranking` is a house rule
    carry = BooleanField(_("Earlier scores count in the final"))

    def field_for(self, place: str) -> Field | None:
        return self.measure if place == "ranking" else super().field_for(place)

    @property
    def format(self) -> EveningFormat:
        return EveningFormat(
            edition=self.edition_key,
            house_rules=self.house_rules,
            rounds=self.rounds.data or 0,
            seating=self.seating.data,
            ranking=self.measure.data,
            carry=self.carry.data,
        )

    @property
    def format_is_at_fault(self) -> bool:
        return any(problem.field not in ("", "names") for problem in self.problems)


def format_fields(played_as: EveningFormat) -> dict[str, Any]:
    """Returns a format as `FormatForm` shows it."""
    own = asdict(played_as) | {"measure": played_as.ranking, "ranking": None}
    return own | played_as.house_rules


class NewEveningForm(TurnoutForm, FormatForm):
    uid = HiddenField(validators=[Fits(Uid)])


class SittingForm(TurnoutForm):
    seating_version = HiddenField(default="")
    top = ChoiceField(None, dict.fromkeys((None, *FINALS)))
    carry = BooleanField(_("Earlier scores count in the final"))

    @classmethod
    def as_it_stands(cls, evening: EveningRecord, players: Sequence[Player]) -> Self:
        """Returns the form with everyone ticked who is there."""
        present = set(evening.present)
        here = [player.id for player in players if player.name in present]
        top = None
        if evening.latest and evening.latest.final:
            top = len(evening.latest.results)
        return cls(None, here=here, seating_version=evening.seating_version, top=top, carry=evening.format.carry)


class SwapForm(Form):
    seating_version = HiddenField(default="")
    one = ChoiceField(_("This player"))
    other = ChoiceField(_("Swaps with"))

    def __init__(self, evening: EveningRecord, players: Sequence[Player]) -> None:
        super().__init__(seating_version=evening.seating_version)
        tables = evening.latest.tables if evening.latest else []
        table_numbers = {player: table.number for table in tables for player in table.players}
        seated = {}
        others = {}
        for player in players:
            if player.id in table_numbers:
                seated[player.id] = _("{name}, table {table}", name=player.name, table=table_numbers[player.id])
            else:
                others[player.id] = _("{name}, not seated", name=player.name)
        for field in (self.one, self.other):
            field.offer({None: _("Choose")} | seated | others)


class SeasonForm(PeriodForm):
    first = DateField(_("From"), [Optional(), Fits(values.TypedDay)])
    best = NumberField(_("Best evenings that count"), EveningCount)

    @property
    def rules(self) -> SeasonRules:
        return SeasonRules(self.first.data, self.last.data, self.best.data)


class ClubForm(Form):
    name = StringField(_("The club’s name"), [Fits(values.Title)], default="")


class CardsForm(Form):
    tables = ChoiceField(_("Tables"), {count: count for count in range(1, _MOST_TABLES + 1)}, default=_CARDS_ON_A_PAGE)

    @classmethod
    def enough_for(cls, members: int) -> Self:
        """Returns the form set to a full page of cards, or to as many as the members need."""
        needed = len(table_sizes(min(members, MOST_PLAYERS)))
        return cls(None, tables=max(needed, _CARDS_ON_A_PAGE))
