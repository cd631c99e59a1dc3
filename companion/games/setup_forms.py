"""The forms that set a game up."""

from collections.abc import Iterable, Sequence
from typing import Any

from flask import request
from wtforms import DateField, Field, FieldList, HiddenField, StringField, TextAreaField
from wtforms.validators import Optional

from companion.games.changes import Setup
from companion.games.game import GameRecord
from companion.games.rules_form import RulesForm, who_wins
from companion.games.settings import Settings
from companion.games.starting import NewGame
from companion.rules.editions import MOST_SEATS
from companion.rules.house_rules import HouseRules
from companion.rules.language import Text, _, ngettext
from companion.rules.names import lookalikes
from companion.rules.problems import Problem
from companion.scorebook.saved_rules import NamedRules
from companion.storage import values
from companion.web.forms import ChoiceField, Fits, Form, NumberField

EVERY_SEAT: dict[str, Any] = {"min_entries": MOST_SEATS, "max_entries": MOST_SEATS}


# The answers to "Who wins?", as house rules. Without a script the form also offers "own": the chosen rules' answer.
_WINNERS: dict[str, HouseRules] = {
    "highest": {"ranking": "total", "scoring": "signed"},
    "lowest": {"ranking": "total", "scoring": "penalties"},
    "wins": {"ranking": "wins"},
}


class SetupForm(RulesForm):
    """Which rules, who wins and how long, for a new game, a rematch and a game's settings."""

    winner = ChoiceField(_("Who wins?"), dict.fromkeys((None, "own", *_WINNERS)))
    length = ChoiceField(_("How long?"), dict.fromkeys(("rounds", "target", "open")), default="rounds")
    rounds = NumberField(_("Number of rounds"), values.RoundCount)
    target = NumberField(_("Total"), values.Target)
    starter = ChoiceField(_("Who starts the first round?"), dict.fromkeys(range(MOST_SEATS)), default=0)
    carried = FieldList(NumberField(None, values.Carried), **EVERY_SEAT)
    carried_wins = FieldList(NumberField(None, values.CarriedWins), **EVERY_SEAT)

    def validate_winner(self, winner: Field) -> None:
        if winner.data in ("highest", "lowest") and not self.rules.gives_points:
            why = _("{edition} has no points, so choose “Most rounds won”.", edition=self.rules.name)
            winner.errors = [Problem("no-points", why)]  # type: ignore[list-item]

    def validate_length(self, length: Field) -> None:
        typed = "".join(self.target.raw_data or ()).strip()
        if length.data == "target" and not typed and not self.target.data:
            length.errors = [Problem("missing", _("Enter the total at which the game ends."))]  # type: ignore[list-item]

    def entered_rules(self) -> HouseRules:
        entered = super().entered_rules()
        if self.winner.data == "own" and self.edition.data not in self.saved:
            return {name: value for name, value in entered.items() if name not in ("ranking", "scoring")}
        return entered | _WINNERS.get(self.winner.data, {})

    @property
    def winner_shown(self) -> str:
        if self.winner.data:
            return str(self.winner.data)
        return who_wins(self.rules) if self.house_rules.keys() & {"ranking", "scoring"} else "own"

    def settings(self, seats: Sequence[int]) -> Settings:
        """`seats` are the places in this form that somebody takes. If the starter's is empty, the next one starts."""
        rounds = self.rounds.data or max(len(seats), 1)
        return Settings(
            edition=self.edition_key,
            house_rules=self.house_rules,
            starter=next((at for at, seat in enumerate(seats) if seat >= self.starter.data), 0),
            carried=[self.carried[seat].data or 0 for seat in seats],
            carried_wins=[self.carried_wins[seat].data or 0 for seat in seats],
            rounds=rounds if self.length.data == "rounds" else None,
            target=self.target.data if self.length.data == "target" else None,
            open=self.length.data == "open",
        )


class ChangeSetupForm(SetupForm):
    since = NumberField(None, values.Count)  # the changes that the page had seen when it was opened
    confirmed = HiddenField()

    def edits(self, game: GameRecord) -> Settings:
        """Returns only what was edited here, so that a page left open undoes nothing that another phone did."""
        if game.at_table:  # the page offers nothing else
            return Settings(starter=self.starter.data)
        opened = game.history.setup_after(self.since.data or 0)
        seats = range(len(opened.seats))
        # `was` is what the page would have sent untouched.
        was = SetupForm(None, data=setup_fields(opened)).settings(seats)
        sent = self.settings(seats)
        edits = {name: value for name, value in sent if value != getattr(was, name)}
        if "edition" in edits:  # it was chosen together with all the house rules on this page
            edits["house_rules"] = sent.house_rules
        elif "house_rules" in edits:
            edits["house_rules"] = _edited(game.setup.house_rules, was.house_rules, sent.house_rules)
        for name in edits.keys() & {"carried", "carried_wins"}:
            numbers = [getattr(seat, name) for seat in game.setup.seats]
            for seat in seats[: len(numbers)]:
                if edits[name][seat] != getattr(was, name)[seat]:
                    numbers[seat] = edits[name][seat]
            edits[name] = numbers
        return Settings(**edits)


def _edited(now: HouseRules, was: HouseRules, sent: HouseRules) -> HouseRules:
    """Returns the game's house rules, with the changes from `was` to `sent`."""
    rules = dict(now)
    for name in was | sent:
        if name not in sent:
            rules.pop(name, None)
        elif sent[name] != was.get(name):
            rules[name] = sent[name]
    return rules


class AsksWhichPlayer(Form):
    """A new name that is close to a known one may be that person."""

    doubts: dict[str, str]

    def meant(self, names: Sequence[str], known: Iterable[str]) -> list[str] | None:
        """Returns the names as they were meant, or None while the page has to ask."""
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
            return _("Until we stop")
        if self.rounds.data:
            return ngettext("{count} round", "{count} rounds", self.rounds.data)
        return _("one round for each player")

    def new_game(self, known: Iterable[str]) -> NewGame | None:
        """Returns the game to start, or None until the form is posted, valid and has no name in doubt."""
        if not (self.validate() and self.is_submitted()):
            return None
        names = self.meant([self.players[seat].data or "" for seat in self.taken], known)
        if names is None:
            return None
        return NewGame(players=names, **dict(self.settings(self.taken)))

    @property
    def named_rules(self) -> NamedRules | None:
        name = (self.save_as.data or "").strip()
        return NamedRules(name, self.edition_key, self.house_rules) if name else None


class SeatsForm(PlayersForm):
    since = NumberField(None, values.Count)


class NewcomerForm(AsksWhichPlayer):
    name = StringField(_("Name"), [Fits(values.Name)])
    carried = NumberField(_("Starting total"), values.Carried)


class DetailsForm(Form):
    since = NumberField(None, values.Count)
    date = DateField(_("Date"), [Fits(values.TypedDay)])
    title = StringField(_("Title"), [Fits(values.Title)], default="")
    note = TextAreaField(_("Note"), [Fits(values.Note)], default="")

    def edits(self, game: GameRecord) -> Settings:
        """Returns only what was edited here."""
        opened = game.history.setup_after(self.since.data or 0)
        edits = {}
        for name in ("date", "title", "note"):
            if str(self[name].data).splitlines() != str(getattr(opened, name)).splitlines():  # browsers send CR LF
                edits[name] = self[name].data
        return Settings(**edits)


def setup_fields(setup: Setup) -> dict[str, Any]:
    """Returns a setup as these forms show it."""
    length = "open"
    if setup.rounds:
        length = "rounds"
    elif setup.target:
        length = "target"
    return setup.house_rules | {
        "edition": setup.edition.key,
        "length": length,
        "rounds": setup.length,
        "target": setup.target,
        "starter": setup.starter,
        "carried": [seat.carried or None for seat in setup.seats],
        "carried_wins": [seat.carried_wins or None for seat in setup.seats],
    }


def next_game_fields(setup: Setup) -> dict[str, Any]:
    """Returns the rules and the announced length of an earlier game, for a new one."""
    one_each = setup.rounds == len(setup.seats)  # and so it stays, when someone leaves or joins
    return setup_fields(setup) | {
        "rounds": None if one_each else setup.rounds,
        "starter": 0,
        "carried": [],
        "carried_wins": [],
    }
