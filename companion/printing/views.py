"""The Print page, the blank sheets and a game's record."""

from typing import Annotated, Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field
from wtforms import StringField

from companion.games.access import viewer
from companion.games.game import GameRecord, scores_version
from companion.games.rules_form import RulesForm, chosen_rules
from companion.games.store import get_game
from companion.games.wording import file_name
from companion.printing.pdf import warm_up
from companion.printing.sheets import (
    KIND,
    PAPERS,
    Blank,
    InParts,
    blank_is_dense,
    in_parts,
    record_sheet,
    sheet,
    type_size,
    usual_paper,
)
from companion.rules.editions import FEWEST_PLAYERS, MOST_SEATS
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.rules.summary import summarise
from companion.scorebook.saved_rules import list_saved_rules
from companion.storage import values
from companion.web.access import own_scorebook
from companion.web.forms import ChoiceField, Fits, NumberField, as_typed, readable_by

blueprint = Blueprint("printing", __name__)
blueprint.add_app_template_global(type_size)


USUAL_PLAYERS = 4
USUAL_ROUNDS = 12
MOST_BLANK_ROUNDS = 500

SHEETS = {"record": _("This game"), "scoresheet": _("Scoresheet"), "rules": _("Rules"), "cards": _("Rack cards")}


def _names_in(text: str) -> list[str]:
    return [values.decode(values.Name, name) for name in text.split(",") if name.strip()]


class SheetForm(RulesForm):
    paper = ChoiceField(_("Paper"), PAPERS, default=usual_paper, filters=[str.lower])
    players = NumberField(_("Players"), Annotated[int, Field(ge=FEWEST_PLAYERS, le=MOST_SEATS)])
    rounds = NumberField(_("Rounds"), Annotated[int, Field(ge=1, le=MOST_BLANK_ROUNDS)], default=USUAL_ROUNDS)
    title = StringField(_("Title"), [Fits(values.Title)], default="")
    names = StringField(_("Names, separated by commas"), [readable_by(_names_in)], default="")

    def blank(self, seated: list[str]) -> Blank:
        """`seated` are the names of the game that the sheet is for, which stand in when none are given."""
        names = _names_in(self.names.data or "")
        if not names and len(seated) <= (self.players.data or MOST_SEATS):
            names = seated
        if self.players.data:
            players = self.players.data
        elif len(names) >= FEWEST_PLAYERS:
            players = min(len(names), MOST_SEATS)
        else:
            players = USUAL_PLAYERS
        if len(names) > players:
            why = _("There are too many names for a scoresheet for {players} players.", players=players)
            raise Refused(Problem("more-names", why, field="players"))
        return Blank(self.title.data or "", names + [""] * (players - len(names)), self.rounds.data or USUAL_ROUNDS)


@blueprint.get("/print")
def printing() -> ResponseReturnValue:
    game = chosen_rules().game if "game" in request.args else None
    offered = {name: label for name, label in SHEETS.items() if game or name != "record"}
    name = request.args.get("sheet", next(iter(offered)))
    if name not in offered:
        abort(404)
    scorebook = own_scorebook()
    url = None
    form = SheetForm(request.args, saved=list_saved_rules(scorebook.id) if scorebook else ())
    if form.validate():
        with form.showing_problems():
            url = _sheet_url(name, form, game)
    if url and "open" in request.args:
        return redirect(url)
    warm_up()
    page = render_template("printing/print.html", form=form, game=game, offered=offered, name=name, url=url)
    return page, form.status


@blueprint.get(f"/print/<any(scoresheet, rules, cards):name>/<edition>.{KIND}")
def blank_sheet(name: str, edition: str, kind: str) -> Response:
    rules, game = chosen_rules(edition)
    title = f"{rules.name} {SHEETS[name]}"
    if name != "scoresheet":
        return sheet(name, title, kind, rules=rules, summary=summarise(rules))
    form = SheetForm(request.args)
    form.require_valid()
    blank = form.blank(game.names if game else [])
    dense = blank_is_dense(blank, rules)
    return sheet(name, title, kind, rules=rules.for_players(len(blank.names)), blank=blank, dense=dense)


def _sheet_url(name: str, form: SheetForm, game: GameRecord | None) -> str:
    """Returns the address of the sheet that the form describes. Raises `Refused` if its names do not fit."""
    options: dict[str, Any] = {"kind": "html", "paper": form.paper.data, "lang": request.args.get("language") or None}
    if name == "record":
        return url_for("printing.game_record", **options)
    if name == "scoresheet":
        form.blank(game.names if game else [])
        options |= {field: form[field].data or None for field in ("players", "rounds", "title", "names")}
    if game:
        return url_for("printing.blank_sheet", name=name, edition=game.rules.key, game=request.args["game"], **options)
    options |= {rule: as_typed(value) for rule, value in form.house_rules.items()}
    return url_for("printing.blank_sheet", name=name, edition=form.edition_key, **options)


@blueprint.get(f"/g/<token:link>/record.{KIND}")
def game_record(link: str, kind: str) -> Response:
    game = get_game(viewer(link).key)
    whole = record_sheet(game)
    long = None
    if whole.compact:
        identity = (game.id, scores_version(game.version))
        long = InParts(identity, [{"sheet": part} for part in in_parts(whole)])
    return sheet("record", file_name(game), kind, long, game=game, rules=game.rules, sheet=whole)
