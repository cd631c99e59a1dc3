"""The forms that set a game up."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from flask import request
from wtforms import DateField, Field, FieldList, HiddenField, StringField, TextAreaField
from wtforms.validators import Optional

from companion.games.changes import Setup
from companion.games.rules_form import RulesForm
from companion.games.settings import Settings
from companion.games.starting import NewGame
from companion.rules.editions import EDITIONS, MOST_SEATS, Edition
from companion.rules.house_rules import HOUSE_RULES, HouseRules
from companion.rules.language import Text, _, ngettext
from companion.rules.names import lookalikes
from companion.rules.problems import Problem
from companion.scorebook.saved_rules import NamedRules
from companion.storage import values
from companion.web.forms import ChoiceField, Fits, Form, NumberField

EVERY_SEAT: dict[str, Any] = {"min_entries": MOST_SEATS, "max_entries": MOST_SEATS}


class EditionForm(RulesForm):
    agreed_joker = NumberField(_("A joker left on a rack costs"), values.house_rule_type(HOUSE_RULES["joker_penalty"]))

    @classmethod
    def sent_or(cls, usual: dict[str, Any], saved: Sequence[NamedRules]) -> Self:
        """As it was posted, or as a link that names an edition fills it in, or else with the usual values."""
        if request.form or "edition" in request.args:
            return cls(request.form or request.args, saved=saved)
        return cls(None, data=usual, saved=saved)

    @property
    def house_rules(self) -> HouseRules:
        house_rules, edition = super().house_rules, EDITIONS[self.edition_key]
        agreed = self.agreed_joker.data
        if edition.joker_is_agreed and self.edition.data in EDITIONS and agreed not in (None, edition.joker_penalty):
            return house_rules | {"joker_penalty": agreed}
        return house_rules


class SetupForm(EditionForm):
    length = ChoiceField(_("Length"), dict.fromkeys(("rounds", "target", "open")), default="rounds")
    rounds = NumberField(_("Number of rounds"), values.RoundCount)
    target = NumberField(_("Target"), values.Target)
    starter = ChoiceField(_("Who starts the first round"), dict.fromkeys(range(MOST_SEATS)), default=0)
    carried = FieldList(NumberField(None, values.Carried), **EVERY_SEAT)
    carried_wins = FieldList(NumberField(None, values.CarriedWins), **EVERY_SEAT)

    def validate_length(self, length: Field) -> None:
        if length.data == "target" and not "".join(self.target.raw_data or ()).strip() and not self.target.data:
            length.errors = [Problem("missing", _("Enter the total at which the game ends."))]  # type: ignore[list-item]

    def settings(self, seats: Sequence[int]) -> Settings:
        """`seats` are the places in this form that somebody takes."""
        return Settings(
            edition=self.edition_key,
            house_rules=self.house_rules,
            starter=next((at for at, seat in enumerate(seats) if seat >= self.starter.data), 0),
            carried=[self.carried[seat].data or 0 for seat in seats],
            carried_wins=[self.carried_wins[seat].data or 0 for seat in seats],
            rounds=(self.rounds.data or max(len(seats), 1)) if self.length.data == "rounds" else None,
            target=self.target.data if self.length.data == "target" else None,
            open=self.length.data == "open",
        )


class ChangeSetupForm(SetupForm):
    since = NumberField(None, values.Count)  # the changes that the page had seen when it was opened
    confirmed = HiddenField()


class AsksWhichPlayer(Form):
    """A new name that is close to a known one may be that person."""

    doubts: dict[str, str]

    def meant(self, names: Sequence[str], known: Iterable[str]) -> list[str] | None:
        """The names as they were meant, or None while the page has to ask."""
        self.doubts = lookalikes(names, known)
        answers = {name: request.form.get(f"meant-{name}") for name in self.doubts}
        if None in answers.values():
            return None
        return [self.doubts[name] if answers.get(name) == "known" else name for name in names]


class PlayersForm(AsksWhichPlayer):
    players = FieldList(StringField(validators=[Optional(), Fits(values.Name)]), **EVERY_SEAT)

    @property
    def taken(self) -> list[int]:
        """A blank field seats nobody."""
        return [seat for seat, field in enumerate(self.players) if (field.data or "").strip()]

    @property
    def seat_labels(self) -> list[Text]:
        return [_("Player {number}", number=seat + 1) for seat in range(MOST_SEATS)]


class NewGameForm(PlayersForm, SetupForm):
    save_as = StringField(_("Save these house rules as"), [Optional(), Fits(values.Name)])

    def field_for(self, place: str) -> Field | None:
        if place.startswith("players."):
            return self.players[self.taken[int(place.removeprefix("players."))]]
        return self.save_as if place == "name" else super().field_for(place)

    @property
    def seat_names(self) -> list[object]:
        return [field.data or label for field, label in zip(self.players, self.seat_labels, strict=True)]

    @property
    def rules_are_at_fault(self) -> bool:
        return any(problem.field and not problem.field.startswith("players") for problem in self.problems)

    @property
    def length_in_words(self) -> Text:
        if self.length.data == "target":
            return _("ends at {target}", target=self.target.data)
        if self.length.data == "open":
            return _("no fixed length")
        if self.rounds.data:
            return ngettext("{count} round", "{count} rounds", self.rounds.data)
        return _("one round for each player")

    def new_game(self, known: Iterable[str]) -> NewGame | None:
        names = self.meant([self.players[seat].data or "" for seat in self.taken], known)
        return None if names is None else NewGame(players=names, **dict(self.settings(self.taken)))

    @property
    def named_rules(self) -> NamedRules | None:
        name = (self.save_as.data or "").strip()
        return NamedRules(name, self.edition_key, self.house_rules) if name else None


class SeatsForm(PlayersForm):
    since = NumberField(None, values.Count)


class NewcomerForm(AsksWhichPlayer):
    name = StringField(_("Name"), [Fits(values.Name)])
    carried = NumberField(_("Total to begin with"), values.Carried)


class DetailsForm(Form):
    since = NumberField(None, values.Count)
    date = DateField(_("Date"), [Fits(values.Day)])
    title = StringField(_("Title"), [Fits(values.Title)], default="")
    note = TextAreaField(_("Note"), [Fits(values.Note)], default="")


def edition_fields(edition: Edition, house_rules: HouseRules) -> dict[str, Any]:
    fields = house_rules | {"edition": edition.key}
    if edition.joker_is_agreed:
        fields["agreed_joker"] = fields.pop("joker_penalty", None)
    return fields


def setup_fields(setup: Setup) -> dict[str, Any]:
    """A setup as these forms show it."""
    return edition_fields(setup.edition, setup.house_rules) | {
        "length": "rounds" if setup.rounds else "target" if setup.target else "open",
        "rounds": setup.length,
        "target": setup.target,
        "starter": setup.starter,
        "carried": [seat.carried or None for seat in setup.seats],
        "carried_wins": [seat.carried_wins or None for seat in setup.seats],
    }


def next_game_fields(setup: Setup) -> dict[str, Any]:
    """The rules and the announced length of an earlier game, for a new one."""
    one_each = setup.rounds == len(setup.seats)  # and so it stays, when someone leaves or joins
    return setup_fields(setup) | {
        "rounds": None if one_each else setup.rounds,
        "starter": 0,
        "carried": [],
        "carried_wins": [],
    }
