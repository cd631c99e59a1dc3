"""The Print page, and the blank sheets that it offers."""

from typing import Any

from flask import Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.records.games.record import GameRecord
from companion.records.scorebooks.saved_rules import list_saved_rules
from companion.rules.language import _
from companion.rules.rulebook.summary import summarise
from companion.sheets.pdf import warm_up
from companion.web.access import own_scorebook
from companion.web.display.sheets import blank_is_dense
from companion.web.forms.base import as_typed
from companion.web.forms.sheet import SheetForm
from companion.web.http.downloads import KIND, sheet
from companion.web.pages.reference import blueprint
from companion.web.pages.reference.chosen_rules import chosen_rules

SHEETS = {"record": _("This game"), "scoresheet": _("Scoresheet"), "rules": _("Rules"), "cards": _("Rack cards")}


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
    return render_template("print.html", form=form, game=game, offered=offered, name=name, url=url), form.status


@blueprint.get(f"/print/<any(scoresheet, rules, cards):name>/<edition>.{KIND}")
def blank_sheet(name: str, edition: str, kind: str) -> Response:
    rules, game = chosen_rules(edition)
    title = f"{rules.name} {SHEETS[name]}"
    if name != "scoresheet":
        return sheet(name, title, kind, rules=rules, summary=summarise(rules))
    form = SheetForm(request.args)
    form.require_valid()
    blank = form.blank(game.names if game else [])
    return sheet(
        name, title, kind, rules=rules.for_players(len(blank.names)), blank=blank, dense=blank_is_dense(blank, rules)
    )


def _sheet_url(name: str, form: SheetForm, game: GameRecord | None) -> str:
    options: dict[str, Any] = {"kind": "html", "paper": form.paper.data, "lang": request.args.get("language") or None}
    if name == "record":
        return url_for("game.record", **options)
    if name == "scoresheet":
        form.blank(game.names if game else [])
        options |= {field: form[field].data or None for field in ("players", "rounds", "title", "names")}
    if game:
        return url_for(".blank_sheet", name=name, edition=game.rules.key, game=request.args["game"], **options)
    options |= {rule: as_typed(value) for rule, value in form.house_rules.items()}
    return url_for(".blank_sheet", name=name, edition=form.edition_key, **options)
