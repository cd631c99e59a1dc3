"""The pages of the checks and of the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games import rounds
from companion.games.access import running_game, scorer
from companion.games.game import GameRecord
from companion.games.rules_form import chosen_rules, names_rules
from companion.games.views import to_board
from companion.referee import questions as referee
from companion.referee.forms import CheckForm
from companion.rules.checks import check_table, turn_kind
from companion.rules.editions import Edition
from companion.rules.finder import require_finder
from companion.rules.notation import format_sets
from companion.rules.problems import Problem
from companion.rules.sets import AFTER_13, TileSet, cut_into_sets, table_of
from companion.rules.summary import summarise
from companion.rules.tiles import Tiles
from companion.storage.values import decode

blueprint = Blueprint("referee", __name__)


@dataclass(frozen=True)
class JudgedSet:
    tiles: TileSet
    problems: tuple[Problem, ...]
    parts: tuple[Tiles, ...]  # the valid sets that it holds, if only the breaks between them were forgotten

    @property
    def is_heap(self) -> bool:
        """Longer than any set, so that a list of its faults would help nobody."""
        return len(self.tiles) > AFTER_13

    @property
    def at_fault(self) -> Tiles:
        return tuple(tile for problem in self.problems for tile in problem.tiles)


@dataclass(frozen=True)
class Faults:
    zone: str
    sets: tuple[JudgedSet, ...]
    others: tuple[Problem, ...]  # about no one set

    @property
    def invalid(self) -> list[JudgedSet]:
        return [each for each in self.sets if each.problems]

    @property
    def parted(self) -> list[Tiles]:
        """All the sets, with the forgotten breaks; none if none were forgotten."""
        if not any(each.parts for each in self.sets):
            return []
        return [part for each in self.sets for part in each.parts or [each.tiles.tiles]]

    @property
    def parted_query(self) -> dict[str, str]:
        return {self.zone: format_sets(self.parted)}


def faults_in(zone: str, sets: Sequence[TileSet], problems: Sequence[Problem], rules: Edition) -> Faults:
    judged = []
    for index, tiles in enumerate(sets):
        own = tuple(problem for problem in problems if problem.field == f"{zone}.{index}")
        judged.append(JudgedSet(tiles, own, tuple(cut_into_sets(tiles.tiles, rules)) if own else ()))
    return Faults(zone, tuple(judged), tuple(problem for problem in problems if "." not in problem.field))


def marks(problems: Iterable[Problem]) -> dict[str, list[str]]:
    """The tiles at fault, by their place: "after.2" is a set, "after" a zone, and "" every zone."""
    found: dict[str, list[str]] = {}
    for problem in problems:
        found.setdefault(problem.field, []).extend(map(str, problem.tiles))
    return found


class Answer(NamedTuple):
    kind: str  # its template in checks/verdicts
    verdict: Any
    problems: tuple[Problem, ...] = ()
    zone: str = ""  # where the verdict's sets lie


@blueprint.get("/check")
def first_check() -> ResponseReturnValue:
    return check(None)


@blueprint.get('/check/<any(opening, rack, turn, "best-opening", play):check>')
def check(check: str | None) -> ResponseReturnValue:
    running = None if "game" in request.args else running_game()
    rules, game = chosen_rules(link=running.link if running and not names_rules() else None)
    check = check or turn_kind(rules).checks[0]
    form, asked, answer = CheckForm(request.args), None, None
    if form.validate():
        with form.showing_problems():
            asked = form.question()
            answer = _ANSWERS[check](asked, rules)
    page = render_template(
        f"referee/{check}.html",
        check=check,
        rules=rules,
        game=game,
        running=running,
        rounds=game and range(1, game.rounds_begun + 1),
        form=form,
        asked=asked,
        answer=answer,
        faults=answer and answer.zone and faults_in(answer.zone, answer.verdict.sets, answer.problems, rules),
        facts={"read": form.as_read(), "marks": marks(answer.problems if answer else form.problems), **_watch(game)},
    )
    return page, form.status


def _opening(asked: referee.Question, rules: Edition) -> Answer | None:
    if not asked.sets:
        return None
    opening = referee.opening(asked, rules)
    return Answer("opening", opening, opening.problems, "sets")


def _rack(asked: referee.Question, rules: Edition) -> Answer | None:
    if not asked.rack:
        return None
    penalty = referee.rack(asked, rules)
    return Answer("rack", penalty, penalty.problems)


def _turn(asked: referee.Question, rules: Edition) -> Answer | None:
    """One table is judged by itself. Only a round's first sets are a turn without a table before them."""
    if not asked.after:
        return _table(asked, "before", rules)
    first_sets = asked.unlocked or not asked.opened
    if not (asked.before or first_sets) or table_of(asked.before or ()) == table_of(asked.after):
        return _table(asked, "after", rules)
    turn = referee.turn(asked, rules)
    return Answer("turn", turn, turn.problems, "after")


def _best_opening(asked: referee.Question, rules: Edition) -> Answer | None:
    return Answer("best-opening", referee.best_opening(asked, rules)) if asked.rack else None


def _play(asked: referee.Question, rules: Edition) -> Answer | None:
    require_finder(rules)
    table = _table(asked, "table", rules)
    if not asked.rack or (table and table.problems):
        return table
    return Answer("play", referee.play(asked, rules))


def _table(asked: referee.Question, zone: str, rules: Edition) -> Answer | None:
    table = check_table(getattr(asked, zone), rules, zone)
    return Answer("table", table, table.problems, zone) if table.sets else None


_ANSWERS = {"opening": _opening, "rack": _rack, "turn": _turn, "best-opening": _best_opening, "play": _play}


def _watch(game: GameRecord | None) -> dict[str, object]:
    """Where the page learns that its game, and so perhaps the rules, have changed."""
    return {"versionUrl": url_for("games_api.show_version"), "version": game.version} if game else {}


@blueprint.post("/g/<token:link>/openings")
def record_opening(link: str) -> ResponseReturnValue:
    rounds.record_opening(scorer(link), _sent())
    return to_board()


@blueprint.post("/g/<token:link>/openings/remove")
def remove_opening(link: str) -> ResponseReturnValue:
    rounds.remove_opening(scorer(link), _sent())
    return to_board()


def _sent() -> rounds.OpeningJson:
    numbers = {name: request.form.get(name, type=int) for name in ("round", "seat")}
    return decode(rounds.OpeningJson, {"sets": request.form.get("sets"), **numbers})


@blueprint.get("/rules")
def rules() -> str:
    return edition_rules(None) if "game" in request.args or "edition" in request.args else compare_rules()


@blueprint.get("/rules/compare")
def compare_rules() -> str:
    return render_template("referee/rules/compare.html", game=chosen_rules().game)


@blueprint.get("/rules/<edition>")
def edition_rules(edition: str | None) -> str:
    chosen, game = chosen_rules(edition)
    return render_template("referee/rules/edition.html", rules=chosen, game=game, summary=summarise(chosen))
