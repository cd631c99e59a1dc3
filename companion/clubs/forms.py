"""The forms of a club: how an evening is played, who is there, a table's paper sheet, and the season."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

from flask import request
from wtforms import (
    BooleanField,
    DateField,
    Field,
    FieldList,
    HiddenField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)
from wtforms.validators import Optional

from companion.clubs.club import MOST_MEMBERS, TOO_MANY_MEMBERS
from companion.clubs.club_file import Uid
from companion.clubs.display import ROUNDS_ON_A_SHEET
from companion.clubs.evening import EveningFormat, EveningRecord, without
from companion.clubs.organising import EveningSettings
from companion.clubs.ranking import RankedBy
from companion.clubs.season import EveningCount, SeasonRules
from companion.clubs.seating import FINALS, MOST_PLAYERS, table_sizes
from companion.games.game import GameRecord
from companion.games.rules_form import RulesForm
from companion.games.saving import UnsentRound
from companion.games.setup_forms import AsksWhichPlayer
from companion.rules.house_rules import HOUSE_RULES
from companion.rules.language import _, quoted
from companion.rules.names import name_key, same_names
from companion.rules.problems import Problem, Problems, Refused, refuse
from companion.rules.rounds import is_redealt
from companion.storage import values
from companion.storage.links import new_link
from companion.storage.models import Player
from companion.web.forms import ChoiceField, Fits, Form, NumberField, PeriodForm, readable_by
from companion.web.phone import today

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
    names = TextAreaField(_("New names, one on each line"), [readable_by(read_names)], default="")

    def new_names(self, known: Sequence[Player]) -> list[str] | None:
        """Returns the typed names, or None while the page has to ask who was meant."""
        return self.meant(read_names(self.names.data or ""), [player.name for player in known])


class MemberForm(Form):
    player = NumberField(None, values.Count, required=True)
    back = BooleanField()


class TurnoutForm(MembersForm):
    here = SelectMultipleField(validate_choice=False)
    may_end = SelectMultipleField(validate_choice=False, default=())  # the running games that the page warned of

    def present(self, players: Sequence[Player]) -> list[str] | None:
        """Returns those who are ticked or typed, each once, or None while the page has to ask who was meant."""
        ticked = [player.name for player in players if str(player.id) in (self.here.data or ())]
        typed = self.new_names(players)
        return None if typed is None else ticked + without(typed, ticked)


class ArrivalForm(TurnoutForm):
    table = ChoiceField(_("Where do they play?"))

    def __init__(self, evening: EveningRecord) -> None:
        super().__init__()
        self.tables = {table.uid: table for table in evening.playing if table.free_seats > 0}
        now = {uid: _("Now, at table {number}", number=table.number) for uid, table in self.tables.items()}
        self.table.offer({None: _("From the next sitting on")} | now)


class EveningForm(RulesForm):
    title = StringField(_("Title"), [Fits(values.Title)], default="")
    date = DateField(_("Date"), [Optional(), Fits(values.TypedDay)], default=today)
    out_of_season = BooleanField(_("Do not count this evening in the season"))
    rounds = NumberField(_("Rounds in a sitting"), values.RoundCount, required=True, default=EveningFormat.rounds)
    seating = ChoiceField(_("Seating"), METHODS, default=EveningFormat.seating)
    measure = ChoiceField(_("Ranking"), MEASURES, default=EveningFormat.ranking)  # `ranking` is a house rule
    carry = BooleanField(_("Earlier scores count in the final"))

    def field_for(self, place: str) -> Field | None:
        return self.measure if place == "ranking" else super().field_for(place)

    @property
    def settings(self) -> EveningSettings:
        played_as = EveningFormat(
            edition=self.edition_key,
            house_rules=self.house_rules,
            rounds=self.rounds.data or 0,
            seating=self.seating.data,
            ranking=self.measure.data,
            carry=self.carry.data,
        )
        return EveningSettings(self.title.data or "", self.date.data or today(), not self.out_of_season.data, played_as)

    @property
    def format_is_at_fault(self) -> bool:
        return any(problem.field not in ("", "names", "title", "date") for problem in self.problems)


def format_fields(played_as: EveningFormat) -> dict[str, Any]:
    """Returns a format as `EveningForm` shows it."""
    own = asdict(played_as) | {"measure": played_as.ranking, "ranking": None}
    return own | played_as.house_rules


def evening_fields(evening: EveningRecord) -> dict[str, Any]:
    own = {"title": evening.title, "date": evening.date, "out_of_season": not evening.in_season}
    return format_fields(evening.format) | own


class NewEveningForm(TurnoutForm, EveningForm):
    uid = HiddenField(validators=[Fits(Uid)])


class SittingForm(TurnoutForm):
    seating_version = HiddenField(default="")
    top = ChoiceField(None, dict.fromkeys((None, *FINALS)))
    carry = BooleanField(_("Earlier scores count in the final"))

    @classmethod
    def as_it_stands(cls, evening: EveningRecord, players: Sequence[Player]) -> Self:
        """Returns the form with everyone ticked who is there."""
        present = set(map(name_key, evening.present))
        here = [player.id for player in players if player.name_key in present]
        top = None
        if evening.latest and evening.latest.final:
            top = len(evening.latest.results)
        return cls(None, here=here, seating_version=evening.seating_version, top=top, carry=evening.format.carry)


class SwapForm(Form):
    seating_version = HiddenField(default="")
    one = ChoiceField(_("Player"))
    other = ChoiceField(_("Swaps seats with"))

    def __init__(self, evening: EveningRecord, players: Sequence[Player]) -> None:
        super().__init__(seating_version=evening.seating_version)
        table_numbers = {player: table.number for table in evening.tables for player in table.players}
        left = [player for table in evening.tables for player in table.left]
        seated = {}
        others = {}
        for player in players:
            if player.id in left:  # whoever took that seat would have left too
                continue
            if player.id in table_numbers:
                seated[player.id] = _("{name}, table {table}", name=player.name, table=table_numbers[player.id])
            else:
                others[player.id] = _("{name}, not seated", name=player.name)
        for field in (self.one, self.other):
            field.offer({None: _("Choose")} | seated | others)


class PaperForm(Form):
    """The rounds that a table's game still lacks, with a box for each round and player.

    A box's name follows from its round and seat. So what was typed stays there if a phone saves a round meanwhile.
    """

    version = HiddenField(default="")
    boxes = FieldList(StringField())
    blocked = SelectMultipleField(validate_choice=False, default=())  # the rows that are ticked
    sat_out = BooleanField(_("An empty box means that the player sat that round out"))

    def __init__(self, game: GameRecord) -> None:
        super().__init__(version=game.version)
        self.game = game
        self.deals_again = is_redealt("blocked", game.rules, one_round_game=game.setup.length == 1)
        played = game.score.played
        lacking = min((game.setup.length or ROUNDS_ON_A_SHEET) - played, ROUNDS_ON_A_SHEET)
        self.rows: dict[str, list[Field]] = {}  # by the round's number
        for number in range(played + 1, played + 1 + lacking):
            self.rows[str(number)] = [self._add_box(f"round-{number}-{seat}") for seat in range(len(game.names))]

    def _add_box(self, name: str) -> Field:
        box = self.boxes.append_entry(request.form.get(name, ""))
        box.name = name
        return box

    def field_for(self, place: str) -> Field | None:
        """A problem's place is a row, as in "2", or one of its boxes, as in "2.racks.0"."""
        row, _dot, within = place.partition(".")
        if row not in self.rows:
            return None
        seat = within.removeprefix("racks.")
        return self.rows[row][int(seat) if seat.isdigit() else 0]

    def rounds(self) -> dict[str, UnsentRound]:
        """Returns the round in each row that is filled in. Raises Refused if one cannot be read, or if none is."""
        steps = self.game.history.steps
        # They are dated like rounds that were entered as the game began.
        timing = {"since": len(steps), "at": steps[0].change.at}
        rounds = {}
        problems = Problems()
        for row, boxes in self.rows.items():
            typed = [(box.data or "").strip() for box in boxes]
            blocked = row in (self.blocked.data or ())
            if not any(typed) and not blocked:
                continue
            round_id = new_link()
            with problems.at(row):
                entry = self._entry(typed, blocked)
                rounds[row] = values.decode(UnsentRound, {"key": round_id, "id": round_id, **entry, **timing})
        refuse(problems)
        if not rounds:
            raise Refused(Problem("missing", _("Fill in at least one round.")))
        return rounds

    def _entry(self, typed: Sequence[str], blocked: bool) -> dict[str, object]:
        """Reads the points that each player lost, or the plus and minus points that the printed sheet asks for."""
        rules = self.game.rules
        racks: list[object] = []
        gains = []
        has_minus = any(re.match("[-−–]", text) for text in typed)
        for seat, text in zip(self.game.setup.seats, typed, strict=True):
            number = re.fullmatch(r"([-−–]?)(\+?) ?(\d{1,9})", text)
            if not text:
                racks.append({"away": True} if self.sat_out.data or seat.left else None)
            elif number is None:
                racks.append(text)  # it may be tiles
            elif not number[1] and (number[2] or has_minus) and not rules.lowest_is_best:
                racks.append(0)
                gains.append(int(number[3]))
            else:
                racks.append(int(number[3]))
        if blocked and not gains:
            return {"ending": "blocked", "racks": racks}
        # Plus and minus points do not tell a blocked round's racks, but count the same as a round that someone won.
        if racks.count(0) != 1:
            raise Refused(Problem("no-winner", _("Each round has one winner. Type 0 for that player.")))
        total = sum(gains) - sum(rack for rack in racks if isinstance(rack, int))
        if any(gains) and total not in (0, rules.win_bonus) and all(isinstance(rack, int | dict) for rack in racks):
            raise Refused(Problem("points-unbalanced", _("The points add up to {total}, not to zero.", total=total)))
        return {"ending": "out", "racks": racks}


class SeasonForm(PeriodForm):
    first = DateField(_("From"), [Optional(), Fits(values.TypedDay)])
    best = NumberField(_("How many of each player’s best evenings count?"), EveningCount)
    measure = ChoiceField(_("Ranking"), MEASURES)
    scoring = ChoiceField(HOUSE_RULES["scoring"].label, HOUSE_RULES["scoring"].choices)

    @classmethod
    def starting_from(cls, rules: SeasonRules, sent: Any) -> Self:
        """Returns the form with these rules or, if fields were sent, with those. The measure need not be sent."""
        ranked_by = rules.ranked_by or RankedBy()
        limits = {} if sent else asdict(rules)
        scoring = "penalties" if ranked_by.penalties else "signed"
        return cls(sent or None, data=limits, measure=ranked_by.measure, scoring=scoring)

    @property
    def rules(self) -> SeasonRules:
        ranked_by = RankedBy(self.measure.data, self.scoring.data == "penalties")
        return SeasonRules(self.first.data, self.last.data, self.best.data, ranked_by)


class ClubForm(Form):
    name = StringField(_("The club’s name"), [Fits(values.Title)], default="")


class CardsForm(Form):
    tables = ChoiceField(_("Tables"), {count: count for count in range(1, _MOST_TABLES + 1)}, default=_CARDS_ON_A_PAGE)

    @classmethod
    def enough_for(cls, members: int) -> Self:
        """Returns the form set to a full page of cards, or to as many as the members need."""
        needed = len(table_sizes(min(members, MOST_PLAYERS)))
        return cls(None, tables=max(needed, _CARDS_ON_A_PAGE))
