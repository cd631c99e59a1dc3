"""Every failure as a page in the app's style, or as JSON problems."""

import errno
from collections.abc import Sequence

from flask import Flask, Response, current_app, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException

from companion.rules.language import Text, _, for_programs
from companion.rules.problems import Conflict, Denied, NotFound, Problem, Refused, TooLarge
from companion.storage.database import Replaced, means_damage
from companion.web.phone import asks_for_page
from companion.workers import WorkFailed

_STATUSES = {Conflict: 409, NotFound: 404, Denied: 403, TooLarge: 413}
_MESSAGES = {
    404: _("There is nothing at this address. If someone sent you a link, check that you have all of it."),
    405: _("This address cannot be opened in that way."),
    500: _("Something went wrong in the app. Try again."),
}

DAMAGED = Problem(
    "database-damaged",
    _(
        "The database is damaged. Stop the app on the computer and start it again. It then explains "
        "how to restore a backup."
    ),
)
_DISK_FULL = Problem("disk-full", _("The computer’s disk is full or cannot be written to, so nothing was saved."))


def install(app: Flask) -> None:
    app.register_error_handler(Refused, lambda refused: answer(status_of(refused), refused.problems))
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(CSRFError, _form_expired)
    app.register_error_handler(WorkFailed, _work_failed)
    app.register_error_handler(exc.DatabaseError, _maybe_damaged)
    app.register_error_handler(Replaced, _database_replaced)
    app.register_error_handler(OSError, _maybe_disk_full)
    for kind in (exc.OperationalError, exc.TimeoutError):
        app.register_error_handler(kind, _storage_failed)


def status_of(refused: Refused) -> int:
    for kind, status in _STATUSES.items():
        if isinstance(refused, kind):
            return status
    return 422


def problems_json(problems: Sequence[Problem]) -> list[dict[str, object]]:
    return [
        {"code": each.code, "message": each.message, "tiles": list(map(str, each.tiles)), "field": each.field}
        for each in problems
    ]


def answer(status: int, problems: Sequence[Problem]) -> Response:
    """Returns the problems as JSON to a program, and as a page to a browser."""
    is_call = request.path.startswith("/api/") or request.path.endswith((".pdf", ".csv", "/health"))
    if is_call and not asks_for_page():
        return make_response(jsonify(problems=problems_json(problems)), status)
    title = _("This page was not found") if status == 404 else _("That did not work")
    page = render_template("web/error.html", title=title, problems=problems, typed=_worth_resending(status))
    return make_response(page, status)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    description: object = error.description
    text = _MESSAGES.get(status, for_programs("This request cannot be read."))
    if isinstance(description, Text):  # one of our own, given to abort()
        text = description
    elif status == 413:
        text = _("That is too large to send: the limit is {most} MB.", most=(request.max_content_length or 0) // 10**6)
    code = error.name.lower().replace(" ", "-")
    response = answer(status, [Problem(code, text)])
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def _form_expired(_error: CSRFError) -> Response:
    why = _("Nothing was saved. This page was open for too long, or your browser blocks cookies.")
    return answer(400, [Problem("form-expired", why)])


def _work_failed(_error: WorkFailed) -> Response:
    code = "no-pdf" if request.path.endswith(".pdf") else "no-answer"
    return answer(503, [Problem(code, _MESSAGES[500])])


def _maybe_damaged(error: exc.DatabaseError) -> Response:
    """Any other failure is raised again, and becomes a 500."""
    if not means_damage(error.orig):
        raise error
    current_app.config["DATABASE_DAMAGED"] = True
    current_app.logger.error("The database is damaged. Restart the app to see how to restore a backup.")
    return answer(503, [DAMAGED])


def _database_replaced(error: Replaced) -> Response:
    current_app.logger.error("%s Restart the app.", error)
    why = _("The database was removed or replaced, so nothing was saved. Restart the app on the computer.")
    return answer(503, [Problem("database-replaced", why)])


def _maybe_disk_full(error: OSError) -> Response:
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS):
        raise error
    current_app.logger.error("A temporary file could not be written: %s", error.strerror)
    return answer(503, [_DISK_FULL])


def _storage_failed(error: Exception) -> Response:
    reason = str(getattr(error, "orig", "timeout"))
    current_app.logger.error("The database refused a request: %s", reason)
    if "full" in reason or "space" in reason or "I/O" in reason:
        problem = _DISK_FULL
    elif "lock" in reason or "timeout" in reason:
        problem = Problem("database-busy", _("Another program is using the database, so nothing was saved."))
    else:
        problem = Problem("database-down", _("The app cannot reach its database, so nothing was saved."))
    return answer(503, [problem])


def _worth_resending(status: int) -> list[tuple[str, str]]:
    """What our own form sent, if sending it again may work. Another site's form is never offered."""
    ours = request.origin == request.host_url.rstrip("/") and request.mimetype == "application/x-www-form-urlencoded"
    if status not in (400, 429, 500, 503) or not ours:
        return []
    return [(name, value) for name, value in request.form.items(multi=True) if name not in ("csrf_token", "once")]
