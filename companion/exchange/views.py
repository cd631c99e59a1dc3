"""The pages that import and export: a scorebook file, a spreadsheet and a game's CSV."""

import tempfile
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO

from flask import Blueprint, Response, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage
from wtforms import FileField

from companion.exchange import uploads
from companion.exchange.copies import uid_from
from companion.exchange.forms import ImportForm
from companion.exchange.game_csv import write_game
from companion.exchange.importing import STOPPED, Outcome, Ticket, progress_of
from companion.exchange.proposal import ROLES, SCORES
from companion.exchange.running import SMALL_FILE, import_meanwhile, import_now, is_heavy, work
from companion.exchange.scorebook_file import LARGEST_FILE, write_scorebook
from companion.exchange.uploads import LARGEST_SHEET, import_upload, preview_upload
from companion.exchange.wording import FATES, already_here, what_was_done
from companion.games.access import viewer
from companion.games.store import get_game
from companion.games.wording import file_name
from companion.rules.language import _
from companion.rules.problems import NotFound, Problem, Refused, TooLarge
from companion.scorebook.saved_rules import list_saved_rules
from companion.storage.links import GONE, follow_scorebook_link
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook, remember_earlier, required_scorebook
from companion.web.assets import download
from companion.web.forms import Form
from companion.web.limits import takes_up_to
from companion.web.phone import notify, remember, today

blueprint = Blueprint("exchange", __name__)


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
@takes_up_to(LARGEST_FILE)
def import_scorebook() -> ResponseReturnValue:
    form = FileForm()
    if form.is_submitted():
        with form.showing_problems():
            return import_file(chosen_file().save)
    return render_template("exchange/import_scorebook.html", form=form), form.status


@blueprint.post("/s/<token:link>/copy")
def copy_and_switch(link: str) -> ResponseReturnValue:
    """Copies this device's scorebook into the link's. The first is only read, because others may use it too."""
    target = follow_scorebook_link(link)
    if target is None:
        raise NotFound(GONE)
    source = own_scorebook()
    if source is None or source.id == target.id:
        return redirect(url_for("scorebook.join", link=link), 303)
    remember_earlier(source)
    g.scorebook = target  # an import goes to the device's scorebook
    return import_file(partial(write_scorebook, source.id))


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
        return redirect(url_for("scorebook.home"), 303)
    stopped = Outcome(refusal=[str(STOPPED.text)])
    done, outcome = progress_of(session["import"]) or (0, stopped)
    if outcome is None:
        return render_template("exchange/import_progress.html", done=done), {"Refresh": "2"}
    if outcome.refusal:
        return render_template("exchange/import_progress.html", refusal=outcome.refusal), 422
    del session["import"]
    return conclude(outcome)


def follow(ticket: Ticket) -> ResponseReturnValue:
    session["import"] = ticket.key
    return redirect(url_for("exchange.import_progress"), 303)


def conclude(outcome: Outcome) -> ResponseReturnValue:
    remember(SCOREBOOK_COOKIE, outcome.link)
    for sentence in what_was_done(outcome):
        notify(sentence)
    return redirect(url_for("results.history", deleted=1 if outcome.counts.keys() == {"deleted"} else None), 303)


class UploadForm(ImportForm):
    file = FileField(_("File"))


@blueprint.route("/import", methods=["GET", "POST"])
@takes_up_to(LARGEST_SHEET * 14 // 10)  # the preview sends the file again, as text
def import_sheet() -> ResponseReturnValue:
    scorebook, sent = own_scorebook(), request.form
    form = UploadForm(sent, saved=list_saved_rules(scorebook.id) if scorebook else ())
    content, preview, seen = b"", None, ""
    if form.is_submitted():
        with form.showing_problems():
            content = _content()
            if form.validate():
                upload = form.upload(content, sent)
                # Only what was seen is saved. The date changes no score.
                seen = uid_from(upload.edition, upload.house_rules, upload.choices, upload.code_page, upload.again)
                if "save" in sent and sent.get("seen", seen) == seen:
                    if is_heavy(content):
                        return follow(import_meanwhile(import_upload, upload, ExitStack()))
                    return conclude(import_now(False, import_upload, upload)[0])
                preview = work(is_heavy(content), preview_upload, upload, scorebook and scorebook.id)
    if preview is None and not (content and "kept" in sent):
        return render_template("exchange/import_sheet.html", form=form), form.status
    carried = {"kept": b64encode(zlib.compress(content)).decode(), "seen": seen}
    page = render_template(
        "exchange/import_preview.html",
        form=form,
        sent=sent,
        preview=preview,
        carried=carried,
        already_here=already_here,
        FATES=FATES,
        ROLES=ROLES,
        SCORES=SCORES,
    )
    return page, 422 if preview and preview.sheet and preview.sheet.problems else form.status


def _content() -> bytes:
    """The preview carries the file, so that nothing is stored until it is accepted."""
    content = b""
    with suppress(ValueError, zlib.error):
        content = zlib.decompressobj().decompress(b64decode(request.form.get("kept", "")), LARGEST_SHEET + 1)
    content = content or chosen_file().stream.read(LARGEST_SHEET + 1)
    if len(content) > LARGEST_SHEET:
        why = _("That is too large to send: the limit is {most} MB.", most=LARGEST_SHEET // 10**6)
        raise TooLarge(Problem("file-too-large", why, field="file"))
    return content


@blueprint.get("/g/<token:link>/game.csv")
def export_game(link: str) -> Response:
    game = get_game(viewer(link).key)
    return download(write_game(game), file_name(game), "csv", "text/csv")
