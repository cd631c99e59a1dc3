"""The pages of the checks and of the rules."""

from collections.abc import Iterable

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games import rounds
from companion.games.access import KnownGame, running_game, running_games, scorer
from companion.games.game import GameRecord
from companion.games.rules_form import Chosen, chosen_rules, names_rules
from companion.referee.answers import answer_to
from companion.referee.forms import FIELDS, asked
from companion.rules.checks import turn_kind
from companion.rules.problems import Problem
from companion.rules.summary import summarise
from companion.storage.values import decode
from companion.web.access import go_to

blueprint = Blueprint("referee", __name__)
blueprint.add_app_template_global(running_games)


@blueprint.get("/check", endpoint="first_check")
@blueprint.get('/check/<any(opening, rack, "best-opening", table, turn, play):check>')
def check(check: str | None = None) -> ResponseReturnValue:
    """The page of every check. `facts` is what its script needs to know of the verdict."""
    running = running_game()
    rules, game = _rules_to_use(running)
    kind = check or turn_kind(rules).checks[0]
    form = asked(kind)
    is_readable = form.validate()
    facts: dict[str, object] = {"read": form.as_read()}
    answer = None
    if is_readable:
        with form.showing_problems():
            answer = answer_to(kind, form, rules)
    facts["marks"] = _tiles_at_fault(answer.verdict.problems if answer else form.problems)
    is_taken_back = bool(answer and answer.template == "turn" and not answer.verdict.legal)
    facts["isTakenBack"] = is_taken_back
    table_now = form.after.data if form.after.data and not is_taken_back else form.table.data
    if game:
        facts["versionUrl"] = url_for("games_api.show_version")
        facts["version"] = game.version
    page = render_template(
        "referee/check.html",
        kind=kind,
        FIELDS=FIELDS,
        rules=rules,
        game=game,
        running=running,
        form=form,
        answer=answer,
        table_now=table_now,
        asker=_asking_pad(game),
        facts=facts,
    )
    return page, form.status


def _rules_to_use(running: KnownGame | None) -> Chosen:
    """Returns the rules that the address names, or else those of the running game."""
    if running and "game" not in request.args and not names_rules():
        return chosen_rules(link=running.link)
    return chosen_rules()


def _asking_pad(game: GameRecord | None) -> dict[str, object]:
    """Returns the unsaved round and the seat whose rack the round pad asks about, or nothing."""
    seat = request.args.get("seat", type=int)
    if game is None or seat not in range(len(game.names)):
        return {}
    return {"draft": request.args.get("draft", ""), "seat": seat}


def _tiles_at_fault(problems: Iterable[Problem]) -> dict[str, list[str]]:
    """Returns them by their place: "after.2" is a set, "after" a zone, and "" every zone."""
    found: dict[str, list[str]] = {}
    for problem in problems:
        place = problem.field.replace("before", "table")
        found.setdefault(place, []).extend(map(str, problem.tiles))
    return found


@blueprint.post("/g/<token:link>/openings")
def record_opening(link: str) -> ResponseReturnValue:
    rounds.record_opening(scorer(link), _posted_opening())
    return go_to("game.board")


@blueprint.post("/g/<token:link>/openings/remove")
def remove_opening(link: str) -> ResponseReturnValue:
    rounds.remove_opening(scorer(link), _posted_opening())
    return go_to("game.board")


def _posted_opening() -> rounds.OpeningJson:
    posted = {
        "round": request.form.get("round", type=int),
        "seat": request.form.get("seat", type=int),
        "sets": request.form.get("sets"),
    }
    return decode(rounds.OpeningJson, posted)


@blueprint.get("/rules")
def rules() -> str:
    chosen = _rules_to_use(running_game())
    if chosen.game or names_rules():
        return _rules_page(chosen)
    return compare_rules()


@blueprint.get("/rules/compare")
def compare_rules() -> str:
    return render_template("referee/rules/compare.html", game=chosen_rules().game)


@blueprint.get("/rules/<edition>")
def edition_rules(edition: str) -> str:
    return _rules_page(chosen_rules(edition))


def _rules_page(chosen: Chosen) -> str:
    summary = summarise(chosen.rules)
    return render_template("referee/rules/edition.html", rules=chosen.rules, game=chosen.game, summary=summary)
