"""The call that imports a spreadsheet or a BG Stats export."""

from dataclasses import replace

from flask import Blueprint, Response, abort, request

from companion.exchange.forms import ImportForm
from companion.exchange.proposal import ReadingQuestion
from companion.exchange.uploads import LARGEST_SHEET, import_upload, is_heavy, new_import, run
from companion.games.api import game_links
from companion.rules.language import for_programs, ngettext, one_of, quoted
from companion.rules.problems import Conflict, Problem, Refused
from companion.web.access import SCOREBOOK_COOKIE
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
        abort(415, for_programs("Send the file as text/csv, application/json or application/octet-stream."))
    form = ImportForm(request.args)
    for name in request.args:
        if name not in form and name != "lang":
            why = for_programs("There is no parameter “{name}”. Check its spelling.", name=quoted(name))
            raise Refused(Problem("unknown-field", why, field=quoted(name)))
    form.require_valid()
    upload = form.upload(request.get_data(), request.args)
    try:
        with new_import() as ticket:
            statuses, reading = run(is_heavy(upload.content), import_upload, ticket, upload)
    except Refused as refused:
        raise type(refused)(*map(_with_parameter, refused.problems)) from None
    remember(SCOREBOOK_COOKIE, ticket.into_link)
    reachable = [game for game in statuses if game.status != "deleted"]
    if not reachable:
        text = ngettext(
            "{count} game is in History, under Deleted games. Restore it there.",
            "{count} games are in History, under Deleted games. Restore them there.",
            len(statuses),
        )
        raise Conflict(Problem("in-deleted", text))

    games = []
    for game in statuses:
        links = {} if game.status == "deleted" else game_links(game.score_link, game.watch_link)
        games.append({"date": game.date.isoformat(), "status": game.status} | links)
    body = game_links(reachable[0].score_link, reachable[0].watch_link)
    body["games"] = games
    body["left_out"] = [{"row": row, "column": column, "message": str(text)} for text, row, column in reading.left_out]
    body["scores"] = reading.scores
    body["could_be_running_totals"] = reading.could_be_running
    if upload.scorebook_id is None:
        body["scorebook_url"] = full_url("scorebook.join", ticket.into_link)
    response = created(body)
    if all(game.status == "known" for game in reachable):
        response.status_code = 200
    return response


def _with_parameter(problem: Problem) -> Problem:
    """Adds to a question the parameter that answers it."""
    if not isinstance(problem, ReadingQuestion):
        return problem
    if problem.answers:
        parameters = one_of(f"{problem.field}={answer}" for answer in problem.answers)
        text = for_programs("{question} Say so with {parameters}.", question=problem.text, parameters=parameters)
    else:
        example = f"{problem.field}={problem.example}"
        text = for_programs(
            "{question} Say so with a parameter such as {example}.", question=problem.text, example=example
        )
    return replace(problem, text=text)
