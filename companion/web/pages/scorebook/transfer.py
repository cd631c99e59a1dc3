"""A scorebook in and out as one file, and the page that follows a long import."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO

from flask import Response, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage
from wtforms import FileField

from companion.exchange import uploads
from companion.exchange.scorebook_file import write_scorebook
from companion.records.scorebooks.importing import STOPPED, Outcome, Ticket, progress_of
from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.web.access import SCOREBOOK_COOKIE, required_scorebook
from companion.web.display.importing import what_was_done
from companion.web.forms.base import Form
from companion.web.http.downloads import download
from companion.web.http.notices import notify
from companion.web.http.phone import remember, today
from companion.web.importing import SMALL_FILE, import_meanwhile, import_now
from companion.web.pages.scorebook import blueprint


class FileForm(Form):
    file = FileField(_("Scorebook file"))


def chosen_file() -> FileStorage:
    if upload := request.files.get("file"):
        return upload
    raise Refused(Problem("no-file", _("Choose a file first."), field="file"))


@blueprint.get("/scorebook.json")
def export_scorebook() -> Response:
    scorebook = required_scorebook()
    file = tempfile.SpooledTemporaryFile(1_000_000)  # noqa: SIM115 - the response closes it
    write_scorebook(scorebook.id, file)
    file.seek(0)
    return download(file, f"{_('Scorebook')} {today()}", "json", "application/json")


@blueprint.route("/import/scorebook", methods=["GET", "POST"])
def import_scorebook() -> ResponseReturnValue:
    form = FileForm()
    if form.is_submitted():
        with form.showing_problems():
            return import_file(chosen_file().save)
    return render_template("scorebook/import_scorebook.html", form=form), form.status


def import_file(write: Callable[[IO[bytes]], None]) -> ResponseReturnValue:
    """Imports the scorebook file that `write` fills, and leads to the outcome or to the progress page."""
    with ExitStack() as afterwards:
        path = afterwards.enter_context(current_app.config["LOCATION"].temporary_folder()) / "scorebook.json"
        with path.open("wb") as file:
            write(file)
        if path.stat().st_size > SMALL_FILE:
            return follow(import_meanwhile(uploads.import_scorebook, path, afterwards))
        return conclude(import_now(False, uploads.import_scorebook, path))


@blueprint.get("/import/progress")
def import_progress() -> ResponseReturnValue:
    if "import" not in session:
        return redirect(url_for(".home"), 303)
    stopped = Outcome(refusal=[str(STOPPED.text)])
    done, outcome = progress_of(session["import"]) or (0, stopped)
    if outcome is None:
        return render_template("scorebook/import_progress.html", done=done), {"Refresh": "2"}
    if outcome.refusal:
        return render_template("scorebook/import_progress.html", refusal=outcome.refusal), 422
    del session["import"]
    return conclude(outcome)


def follow(ticket: Ticket) -> ResponseReturnValue:
    session["import"] = ticket.key
    return redirect(url_for(".import_progress"), 303)


def conclude(outcome: Outcome) -> ResponseReturnValue:
    remember(SCOREBOOK_COOKIE, outcome.link)
    for sentence in what_was_done(outcome):
        notify(sentence)
    return redirect(url_for(".history", deleted=1 if outcome.counts.keys() == {"deleted"} else None), 303)
