"""The call that imports a spreadsheet or a BG Stats export."""

from dataclasses import replace

from flask import Blueprint, Response, abort, request

from companion.exchange.forms import ImportForm
from companion.exchange.proposal import Question
from companion.exchange.running import import_now, is_heavy
from companion.exchange.uploads import LARGEST_SHEET, import_upload
from companion.exchange.wording import already_here
from companion.games.api import game_links
from companion.rules.language import _, one_of, quoted
from companion.rules.problems import Conflict, Problem, Refused
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.calls import created, full_url
from companion.web.limits import takes_up_to
from companion.web.phone import remember

blueprint = Blueprint("exchange_api", __name__, url_prefix="/api")


# Another site's form can send these types, and this call has no token.
_FORM_TYPES = ("", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data")


@blueprint.post("/import")
@takes_up_to(LARGEST_SHEET)
def import_games() -> Response:
    if request.mimetype in _FORM_TYPES:
        abort(415, _("Send the file as text/csv, application/json or application/octet-stream."))
    form, content, had_scorebook = ImportForm(request.args), request.get_data(), own_scorebook()
    for name in request.args:
        if name not in form and name != "lang":
            why = _("There is no parameter “{name}”. Check its spelling.", name=quoted(name))
            raise Refused(Problem("unknown-field", why, field=quoted(name)))
    form.require_valid()
    try:
        outcome, left_out = import_now(is_heavy(content), import_upload, form.upload(content, request.args))
    except Refused as refused:
        raise type(refused)(*map(_with_parameter, refused.problems)) from None
    remember(SCOREBOOK_COOKIE, outcome.link)
    reachable = [game for game in outcome.games if game.fate != "deleted"]
    if not reachable:
        raise Conflict(*(Problem("in-deleted", text) for text in already_here(outcome.counts)))

    body = game_links(reachable[0].score_link, reachable[0].watch_link)
    body["games"] = [
        {"date": game.date.isoformat(), "status": game.fate}
        | ({} if game.fate == "deleted" else game_links(game.score_link, game.watch_link))
        for game in outcome.games
    ]
    body["left_out"] = [{"row": row, "column": column, "message": str(text)} for text, row, column in left_out]
    if not had_scorebook:
        body["scorebook_url"] = full_url("scorebook.join", outcome.link)
    response = created(body)
    if outcome.counts.keys() <= {"known", "deleted"}:
        response.status_code = 200
    return response


def _with_parameter(problem: Problem) -> Problem:
    if not isinstance(problem, Question):
        return problem
    if problem.answers:
        parameters = one_of(f"{problem.field}={answer}" for answer in problem.answers)
        text = _("{question} Say so with {parameters}.", question=problem.text, parameters=parameters)
    else:
        example = f"{problem.field}={problem.example}"
        text = _("{question} Say so with a parameter such as {example}.", question=problem.text, example=example)
    return replace(problem, text=text)
