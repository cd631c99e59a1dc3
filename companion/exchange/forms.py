"""What can be said about a file to import, on the page or in a call's query."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field
from werkzeug.datastructures import MultiDict
from wtforms import DateField, FileField, SelectMultipleField, StringField
from wtforms.validators import Optional, ValidationError

from companion.exchange.proposal import DATES, RESTART, ROLES, STEPS, UNCLEAR_ROWS, Choices
from companion.exchange.spreadsheets.grid import CODE_PAGES
from companion.exchange.spreadsheets.rows import FIRST_YEAR, LAST_YEAR
from companion.exchange.uploads import Upload
from companion.games.rules_form import RulesForm
from companion.rules.language import Text, _
from companion.rules.problems import Problem
from companion.scorebook.players import list_players
from companion.storage import values
from companion.web.access import own_scorebook
from companion.web.forms import ChoiceField, Fits, Form, NumberField
from companion.web.languages import language
from companion.web.phone import today

_ROWS = re.compile(r"(\d{1,7})(?: ?[-–] ?(\d{1,7}))?")
_MOST_SKIPPED = 1000
_PLAIN_CHOICES = ("scores", "steps", "restart", "dates", "year", "one_game", "unclear_rows", "players_down")
_READINGS = STEPS | {
    "running-totals": _("Running totals"),
    "totals": _("Totals of whole games"),
    "wins": _("Rounds won in whole games"),
}
DIFFERING = {
    "replace": _("The file is right. Move the scorebook’s version to Deleted games."),
    "skip": _("The scorebook is right. Do not add the file’s version."),
    "add": _("They are different games. Count them all."),
    "keep-both": _("I am not sure. Keep both, but do not count the file’s version in the standings."),
}
_WAYS_ROUND = {False: _("The names are side by side."), True: _("The names are one below the other.")}


def _or_unsaid(label: Text | None, options: Mapping[Any, Text]) -> ChoiceField:
    return ChoiceField(label, {None: _("Let the app work it out."), **options})


def _usual_code_page() -> str:
    return "cp1255" if language().code == "he" else "cp1252"


class ImportForm(RulesForm):
    sheet = SelectMultipleField(validate_choice=False)
    scores = _or_unsaid(_("What do the numbers mean?"), _READINGS)
    steps = _or_unsaid(_("What is added to the running totals after each round?"), STEPS)
    restart = _or_unsaid(_("Do the running totals start again?"), RESTART)
    dates = _or_unsaid(_("What comes first in a date such as 03/04?"), DATES)
    unclear_rows = _or_unsaid(_("What about a row that may be totals?"), UNCLEAR_ROWS)
    players_down = _or_unsaid(_("Where are the names?"), _WAYS_ROUND)
    year = NumberField(_("Year of the first date"), Annotated[int, Field(ge=FIRST_YEAR, le=LAST_YEAR)])
    one_game = ChoiceField(
        _("What do the dates mean?"),
        {False: _("Each date is a game."), True: _("All the dates belong to one long game.")},
        default=False,
    )
    again = ChoiceField(
        _("Add a second copy of games that you already have?"), {False: _("No"), True: _("Yes")}, default=False
    )
    differing = _or_unsaid(None, DIFFERING)
    players = StringField()
    skip = StringField(_("Rows to leave out"))
    code_page = ChoiceField(_("Alphabet, if the names look wrong"), CODE_PAGES, default=_usual_code_page)
    date = DateField(_("Date"), [Optional(), Fits(values.TypedDay)])

    def validate_skip(self, field: StringField) -> None:
        if re.search(r"[^\s,;]", _ROWS.sub("", field.data or "")) or sum(map(len, self._skipped)) > _MOST_SKIPPED:
            why = _("Type at most {most} row numbers, such as 4, 9-12.", most=_MOST_SKIPPED)
            raise ValidationError(Problem("not-a-number", why))  # type: ignore[arg-type]

    @property
    def _skipped(self) -> list[range]:
        return [range(int(first), int(last or first) + 1) for first, last in _ROWS.findall(self.skip.data or "")]

    def upload(self, content: bytes, sent: "MultiDict[str, str]") -> Upload:
        """Returns the file with all that was said about it."""
        roles = {}
        for name, value in sent.items():
            for role in ROLES:
                if name.startswith("role-") and value == role:
                    roles[name.removeprefix("role-")] = role
        sheets = sent.getlist("sheet")
        scorebook = own_scorebook()
        choices = Choices(
            known_players=[player.name_key for player in list_players(scorebook.id)] if scorebook else (),
            sheet=() if sheets == sent.getlist("proposed-sheet") else list(filter(None, sheets)),
            players=[name for name in (self.players.data or "").split(",") if name.strip()],
            roles=roles,
            skip=frozenset(row for rows in self._skipped for row in rows),
            **{name: self[name].data for name in _PLAIN_CHOICES},
        )
        return Upload(
            scorebook_id=scorebook.id if scorebook else None,
            content=content,
            edition=self.edition_key if "edition" in sent else None,
            house_rules=self.house_rules,
            choices=choices,
            code_page=self.code_page.data,
            date=self.date.data,
            today=today(),
            differing=self.differing.data,
            again=self.again.data,
        )


class UploadForm(ImportForm):
    file = FileField(_("File"))


class ScorebookFileForm(Form):
    file = FileField(_("File"))
