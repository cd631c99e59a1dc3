"""Answers with a sheet on the right paper or writes it as CSV, and works out how its content fits."""

import csv
import io
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from flask import Response, make_response, render_template, request
from markupsafe import Markup

from companion.games.game import GameRecord
from companion.games.history import Step
from companion.printing.pdf import PangoMissing, is_long, pango_command, render_in_parts, render_pdf
from companion.rules.editions import Edition
from companion.rules.language import _, for_programs
from companion.rules.problems import Problem, Refused
from companion.web.assets import download
from companion.web.languages import language
from companion.web.limits import queued
from companion.web.phone import cookie, on_phone, remember

PAPERS = {"a4": _("A4"), "letter": _("Letter")}
PAPER_COOKIE = "companion-paper"
KIND = "<any(pdf, html):kind>"  # a sheet's address ends in either

_LETTER_REGIONS = {"US", "CA", "MX", "CL", "CO", "CR", "GT", "PA", "PH", "PR", "SV", "VE", "NI", "BZ"}

MOST_CORRECTIONS = 500
MOST_ROOMY_ROUNDS = 50  # a longer record has a plain line for each round, which prints four times as fast
ROUNDS_IN_A_PART = 500
SPARE_ROUNDS = 6  # blank lines under a running game that has no fixed length
MOST_SPARE_ROUNDS = 30

_NEEDS_APOSTROPHE = re.compile(
    r"""
    ^(?=[^\w\[]|[\d_])        # the start of a text that begins with neither a letter nor [
    | (?<=[;\t\n])(?=[-+=@']) # a formula after a separator, where some spreadsheets start a new cell
    """,
    re.VERBOSE,
)


class Blank(NamedTuple):
    """What is printed on a blank scoresheet."""

    title: str
    names: list[str]  # one for each column, "" where it is left to the pencil
    rounds: int


def usual_paper() -> str:
    """The paper last chosen on this phone, or else that of its region."""
    chosen = cookie(PAPER_COOKIE)
    if chosen in PAPERS:
        return chosen
    region = (request.accept_languages.best or "").rpartition("-")[2]
    return "letter" if region in _LETTER_REGIONS else "a4"


class InParts(NamedTuple):
    """A long sheet. Its template is filled once for each part, and only when the PDF has to be made."""

    identity: Hashable  # changes whenever the content does
    parts: Sequence[Mapping[str, object]]


def sheet(template: str, name: object, kind: str, long: InParts | None = None, **context: object) -> Response:
    """A sheet as a PDF or, when asked or when this machine cannot make one, as a page to print."""
    paper = request.args.get("paper", usual_paper()).lower()
    if paper not in PAPERS:
        raise Refused(Problem("not-a-choice", for_programs("The paper must be a4 or letter."), field="paper"))
    if paper != usual_paper():
        remember(PAPER_COOKIE, paper)
    context.update(paper=paper, papers=PAPERS)
    template = f"printing/{template}.html"
    if kind == "pdf":
        try:
            return download(_pdf(template, context, long), name, "pdf", "application/pdf")
        except PangoMissing:
            context["install_pango"] = pango_command()
    return make_response(render_template(template, **context))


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
    """The layout of a game's record, or of one part of a long one."""

    blank_rounds: range  # lines for the pencil, in a game that is still being played
    corrections: list[Step]
    dense: bool  # the names need smaller type
    compact: bool  # each round has one plain line
    shown: slice  # of the game's rounds
    opens: bool = True  # it is the first part
    closes: bool = True  # it is the last part


def record_sheet(game: GameRecord) -> RecordSheet:
    rounds = len(game.rounds)
    return RecordSheet(
        blank_rounds=_blank_rounds(game),
        corrections=_corrections(game),
        dense=_width(game.names) > 70,
        compact=rounds > MOST_ROOMY_ROUNDS,
        shown=slice(0, rounds),
    )


def _blank_rounds(game: GameRecord) -> range:
    if game.score.finished:
        return range(0)
    played = game.score.played
    last = game.setup.length or played + SPARE_ROUNDS
    return range(played + 1, min(last, played + MOST_SPARE_ROUNDS) + 1)


def _corrections(game: GameRecord) -> list[Step]:
    """Returns the latest steps that changed a round after it was saved."""
    numbers: set[int] = set()
    for known in game.history.rounds.values():
        numbers.update(version.step for version in known.revisions[1:])
    return [game.history.steps[number] for number in sorted(numbers)[-MOST_CORRECTIONS:]]


def in_parts(whole: RecordSheet) -> list[RecordSheet]:
    rounds = whole.shown.stop
    parts = []
    for start in range(0, rounds, ROUNDS_IN_A_PART):
        end = start + ROUNDS_IN_A_PART
        parts.append(whole._replace(shown=slice(start, end), opens=start == 0, closes=end >= rounds))
    return parts


def blank_is_dense(blank: Blank, rules: Edition) -> bool:
    """Long names, a long title and house rules all take room from the twelve rows."""
    return len(rules.house) > 1 or len(blank.title) > 35 or _width(blank.names) > 60


def type_size(text: Markup, large: int, medium: int, paragraph: int = 0) -> str:
    """The class for the largest type in which this text fits, given how many letters fit in the larger two.

    `paragraph` is how many letters' room a paragraph takes by its gap and the rest of its last line.
    """
    length = len(text.striptags()) + paragraph * text.count("<p>")
    if length <= large:
        return "large"
    if length <= medium:
        return "medium"
    return "small"


def _width(names: Sequence[str]) -> int:
    return max(map(len, names)) * len(names)


def write_csv(rows: Sequence[Sequence[object]]) -> bytes:
    """Returns the file, with every row as wide as the widest."""
    file = io.StringIO()
    writer = csv.writer(file)
    width = max(map(len, rows))
    for row in rows:
        cells = [_kept_as_text(cell) for cell in row]
        writer.writerow(cells + [""] * (width - len(row)))
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _kept_as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula, a number or a date."""
    if not isinstance(cell, str):
        return cell
    return _NEEDS_APOSTROPHE.sub("'", cell)
