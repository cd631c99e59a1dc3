"""Answers with a sheet on the right paper, and works out how its content fits."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from flask import Response, make_response, render_template, request
from markupsafe import Markup

from companion.games.game import GameRecord
from companion.games.history import Step
from companion.printing.pdf import is_long, pango_command, render_in_parts, render_pdf
from companion.printing.worker import PangoMissing
from companion.rules.editions import Edition
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.web.assets import download
from companion.web.languages import language
from companion.web.limits import queued
from companion.web.phone import on_phone, remember

PAPERS = {"a4": _("A4"), "letter": _("Letter")}
PAPER_COOKIE = "companion-paper"
KIND = "<any(pdf, html):kind>"  # a sheet's address ends in either

_LETTER_REGIONS = {"US", "CA", "MX", "CL", "CO", "CR", "GT", "PA", "PH", "PR", "SV", "VE", "NI", "BZ"}

MOST_CORRECTIONS = 500
MOST_ROOMY_ROUNDS = 50  # a longer record has a plain line for each round, which prints four times as fast
ROUNDS_IN_A_PART = 500


class Blank(NamedTuple):
    title: str
    names: list[str]  # one for each column, "" where it is left to the pencil
    rounds: int


def usual_paper() -> str:
    """The paper last chosen on this phone, or else that of its region."""
    if (kept := request.cookies.get(PAPER_COOKIE)) in PAPERS:
        return str(kept)
    region = (request.accept_languages.best or "").rpartition("-")[2]
    return "letter" if region in _LETTER_REGIONS else "a4"


class InParts(NamedTuple):
    """A long sheet. Its template is filled once for each part, and only when the PDF has to be made."""

    identity: Hashable  # changes whenever the content does
    parts: Sequence[Mapping[str, object]]


def sheet(template: str, name: object, kind: str, long: InParts | None = None, **context: object) -> Response:
    """A sheet as a PDF or, when asked or when this machine cannot make one, as a page to print."""
    context["paper"] = paper = request.args.get("paper", usual_paper()).lower()
    if paper not in PAPERS:
        raise Refused(Problem("not-a-choice", _("The paper must be a4 or letter."), field="paper"))
    if paper != usual_paper():
        remember(PAPER_COOKIE, paper)
    if kind == "pdf":
        try:
            return download(_pdf(f"printing/{template}.html", context, long), name, "pdf", "application/pdf")
        except PangoMissing:
            context["install_pango"] = pango_command()
    return make_response(render_template(f"printing/{template}.html", **context))


def _pdf(template: str, context: dict[str, object], long: InParts | None) -> bytes:
    if long is None:
        html = render_template(template, for_pdf=True, **context)
        with queued("long PDFs" if is_long(html) else "PDFs"):
            return render_pdf(html)
    identity = template, long.identity, context["paper"], language().code, str(on_phone().tzinfo)
    parts = (render_template(template, for_pdf=True, **{**context, **part}) for part in long.parts)
    with queued("long PDFs"):
        return render_in_parts(identity, parts)


class RecordSheet(NamedTuple):
    blank_rounds: range  # lines for the pencil, in a game that is still being played
    corrections: list[Step]
    dense: bool
    compact: bool
    shown: slice  # of the game's rounds
    opens: bool = True
    closes: bool = True


def record_sheet(game: GameRecord) -> RecordSheet:
    played = game.score.played
    last = played if game.score.finished else min(game.setup.length or played + 6, played + 30)
    history = game.history
    revised = {version.step for known in history.rounds.values() for version in known.versions[1:]}
    corrections = [history.steps[number] for number in sorted(revised)[-MOST_CORRECTIONS:]]
    rounds = len(game.rounds)
    return RecordSheet(
        range(played + 1, last + 1), corrections, _width(game.names) > 70, rounds > MOST_ROOMY_ROUNDS, slice(0, rounds)
    )


def in_parts(whole: RecordSheet) -> list[RecordSheet]:
    rounds = whole.shown.stop
    return [
        whole._replace(
            shown=slice(start, start + ROUNDS_IN_A_PART), opens=start == 0, closes=start + ROUNDS_IN_A_PART >= rounds
        )
        for start in range(0, rounds, ROUNDS_IN_A_PART)
    ]


def blank_is_dense(blank: Blank, rules: Edition) -> bool:
    """Long names, a long title and house rules all take room from the twelve rows."""
    return len(rules.house) > 1 or len(blank.title) > 35 or _width(blank.names) > 60


def type_size(text: Markup, large: int, medium: int) -> str:
    """The class for the largest type in which this text fits, given how many letters fit in the larger two."""
    length = len(text.striptags())
    return "large" if length <= large else "medium" if length <= medium else "small"


def _width(names: Sequence[str]) -> int:
    return max(map(len, names)) * len(names)
