"""Results: a scorebook's games and its standings."""

from datetime import date

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, DateField, SearchField
from wtforms.validators import Optional

from companion.games import settings
from companion.games.at_table import results_shown
from companion.games.listing import find_game, list_games
from companion.printing.sheets import KIND, sheet
from companion.rules.editions import EDITIONS
from companion.rules.language import Text, _
from companion.scorebook.players import list_players
from companion.scorebook.records import records
from companion.scorebook.standings import Period, Standings, head_to_head, standings, years_played
from companion.storage import values
from companion.web.access import go_to, required_scorebook
from companion.web.forms import ChoiceField, Fits, Form, NumberField, PeriodForm
from companion.web.phone import notify, today

blueprint = Blueprint("results", __name__)
blueprint.add_app_template_global(results_shown)


COLUMNS = {
    "points": _("Points"),
    "games_won": _("Games won"),
    "rounds_won": _("Rounds won"),
    "win_rate": _("Win rate"),
    "best_round": _("Best round"),
    "average_rack": _("Average points left"),
    "jokers": _("Jokers left on the rack"),
}


class FilterForm(Form):
    q = SearchField(_("Search"), [Fits(values.Title)], default="")
    player = ChoiceField(_("Player"))
    edition = ChoiceField(_("Edition"), {None: _("All editions")} | {key: each.name for key, each in EDITIONS.items()})
    deleted = BooleanField()
    day = DateField(validators=[Optional()])  # with `game`, the last game of the page before
    game = NumberField(None, values.Count)


@blueprint.get("/history")
def history() -> ResponseReturnValue:
    scorebook = required_scorebook()
    form = FilterForm(request.args)
    names = {player.id: player.name for player in list_players(scorebook.id)}
    form.player.offer({None: _("Everyone")} | names)
    page = None
    if form.validate():
        page = list_games(
            scorebook.id,
            before=(form.day.data, form.game.data or 0) if form.day.data else None,
            player_id=form.player.data,
            edition_key=form.edition.data,
            search=form.q.data or "",
            deleted=form.deleted.data,
        )
    filters = _arguments("q", "player", "edition", "deleted")
    return render_template("scorebook/history.html", page=page, form=form, filters=filters), form.status


@blueprint.post("/history/<token:uid>/restore")
def restore_game(uid: str) -> ResponseReturnValue:
    settings.set_deleted(find_game(required_scorebook().id, uid), False)
    notify(_("The game was restored."))
    return go_to("results.history")


@blueprint.post("/history/<token:uid>/erase")
def erase_game(uid: str) -> ResponseReturnValue:
    settings.erase_game(find_game(required_scorebook().id, uid))
    notify(_("The game was deleted permanently."))
    return go_to("results.history", deleted=1)


class StandingsForm(PeriodForm):
    order = ChoiceField(_("Sort by"), {None: _("Who leads")} | COLUMNS)
    system = NumberField(None, values.Count)
    player = NumberField(None, values.Count)

    @property
    def period(self) -> Period:
        return Period(self.first.data or date.min, self.last.data or date.max)

    def standings(self, scorebook_id: int) -> Standings:
        return standings(scorebook_id, self.period, order=self.order.data, system_number=self.system.data)


@blueprint.get("/standings", endpoint="standings")
def show_standings() -> ResponseReturnValue:
    scorebook = required_scorebook()
    _has_season, has_standings = results_shown(scorebook.id)
    if not has_standings:
        return redirect(url_for("club.season"))
    form = StandingsForm(request.args)
    years = {year: Period(date(year, 1, 1), date(year, 12, 31)) for year in years_played(scorebook.id)}
    shown: dict[str, object] = {"years": years, "query": _arguments("first", "last", "order", "system")}
    if form.validate():
        found = form.standings(scorebook.id)
        shown.update(standings=found, columns=_columns(found))
        shown["records"] = records(scorebook.id, form.period, form.system.data)
        if form.player.data:
            shown["meetings"] = head_to_head(scorebook.id, form.period, form.player.data)
    return render_template("scorebook/standings.html", form=form, **shown), form.status


@blueprint.get(f"/standings.{KIND}")
def standings_sheet(kind: str) -> Response:
    scorebook = required_scorebook()
    form = StandingsForm(request.args)
    form.require_valid()
    found = form.standings(scorebook.id)
    return sheet("standings", f"{_('Standings')} {today()}", kind, standings=found, columns=_columns(found), form=form)


def _columns(found: Standings) -> dict[str, Text]:
    """Returns the headings of the columns that have something to show. Those that decide come first."""
    headings = dict(COLUMNS)
    if found.by_average:
        headings["average"] = _("Points per round")
        headings["points"] = headings.pop("points")  # the totals then say least, and go last
    filled = {name: text for name, text in headings.items() if any(getattr(line, name) for line in found.lines)}
    return {name: headings[name] for name in (found.order, found.measure)} | filled


def _arguments(*names: str) -> dict[str, str]:
    """Returns those of the address's arguments that are filled in, for the page's links to pass on."""
    return {name: request.args[name] for name in names if request.args.get(name)}
