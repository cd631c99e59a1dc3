"""The pages that import and export: a spreadsheet, a scorebook file and a game's CSV, and the imports so far."""

import tempfile
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO

from flask import Blueprint, Response, current_app, g, render_template, request, session
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from companion.exchange import importing
from companion.exchange.forms import DIFFERING, ScorebookFileForm, UploadForm
from companion.exchange.game_csv import write_game
from companion.exchange.proposal import ROLES, SCORES
from companion.exchange.scorebook_file import LARGEST_FILE, write_scorebook
from companion.exchange.uploads import (
    LARGEST_SHEET,
    SMALL_FILE,
    import_scorebook_file,
    import_upload,
    is_heavy,
    new_import,
    preview_upload,
    run,
    run_in_background,
)
from companion.games.access import viewer
from companion.games.store import get_game
from companion.games.wording import file_name
from companion.rules.language import _
from companion.rules.problems import NotFound, Problem, Refused, TooLarge
from companion.scorebook.saved_rules import list_saved_rules
from companion.storage.links import GONE, follow_scorebook_link
from companion.web.access import SCOREBOOK_COOKIE, go_to, own_scorebook, remember_earlier, required_scorebook
from companion.web.assets import download
from companion.web.limits import queued, takes_up_to
from companion.web.phone import remember, today

blueprint = Blueprint("exchange", __name__)


@blueprint.get("/g/<token:link>/game.csv")
def export_game(link: str) -> Response:
    game = get_game(viewer(link).key)
    return download(write_game(game), file_name(game), "csv", "text/csv")


@blueprint.get("/scorebook.json")
def export_scorebook() -> Response:
    scorebook = required_scorebook()
    file = tempfile.SpooledTemporaryFile(1_000_000)  # noqa: SIM115 - the response closes it
    write_scorebook(scorebook.id, file)
    file.seek(0)
    return download(file, f"{_('Scorebook')} {today()}", "json", "application/json")


@blueprint.route("/import", methods=["GET", "POST"])
@takes_up_to(LARGEST_SHEET * 14 // 10)  # the preview sends the file again, as text
def import_sheet() -> ResponseReturnValue:
    """Shows how a file is read until the person saves it. The page carries the file, so nothing is stored before."""
    scorebook = own_scorebook()
    sent = request.form
    form = UploadForm(sent, saved=list_saved_rules(scorebook.id) if scorebook else ())
    content = b""
    preview = None
    if form.is_submitted():
        with form.showing_problems():
            content = _uploaded_sheet()
            if form.validate():
                upload = form.upload(content, sent)
                with queued("imports"):
                    preview = run(is_heavy(content), preview_upload, upload)
                is_settled = not preview.reading.problems and (upload.differing or not preview.differing)
                if "save" in sent and is_settled and sent.get("seen", preview.seen) == preview.seen:
                    return _start(ExitStack(), is_heavy(content), import_upload, upload)
    # A slip in the preview's form leads back to the preview, so that the file is not lost.
    if preview is None and not (content and "kept" in sent):
        return render_template("exchange/import_sheet.html", form=form), form.status
    carried = {"kept": b64encode(zlib.compress(content)).decode(), "file_name": _file_name()}
    carried["seen"] = preview.seen if preview else ""
    tables = {"ROLES": ROLES, "SCORES": SCORES, "DIFFERING": DIFFERING}
    page = render_template("exchange/import_preview.html", form=form, preview=preview, carried=carried, **tables)
    return page, 422 if preview and preview.reading.problems else form.status


@blueprint.route("/import/scorebook", methods=["GET", "POST"])
@takes_up_to(LARGEST_FILE)
def import_scorebook() -> ResponseReturnValue:
    form = ScorebookFileForm()
    if form.is_submitted():
        with form.showing_problems():
            return _import_scorebook(_chosen_file().save)
    return render_template("exchange/import_scorebook.html", form=form), form.status


@blueprint.post("/s/<token:link>/copy")
def copy_and_switch(link: str) -> ResponseReturnValue:
    """Copies this device's scorebook into the link's. The first is only read, because others may use it too."""
    target = follow_scorebook_link(link)
    if target is None:
        raise NotFound(GONE)
    source = own_scorebook()
    if source is None or source.id == target.id:
        return go_to("scorebook.join", link=link)
    remember_earlier(source)
    g.scorebook = target  # an import goes to the device's scorebook
    return _import_scorebook(partial(write_scorebook, source.id))


@blueprint.get("/import/progress")
def import_progress() -> ResponseReturnValue:
    """Follows the import that this browser began, and hands it the scorebook's link at the end."""
    if "import" not in session:
        return go_to("scorebook.home")
    done, outcome = importing.progress_of(session["import"])
    if outcome is None:
        return render_template("exchange/import_progress.html", done=done), {"Refresh": "2"}
    if outcome.refusal:
        return render_template("exchange/import_progress.html", refusal=outcome.refusal), 422
    remember(SCOREBOOK_COOKIE, outcome.link)
    return go_to("exchange.past_imports", key=session.pop("import"))


@blueprint.get("/imports")
def past_imports() -> str:
    imports = importing.past_imports(required_scorebook().id, _import_key())
    return render_template("exchange/imports.html", imports=imports)


@blueprint.post("/imports/undo")
def undo_import() -> ResponseReturnValue:
    importing.undo_import(required_scorebook().id, _import_key())
    return go_to("exchange.past_imports", key=_import_key())


def _import_key() -> str:
    """Returns the key that was sent, without any character that a database might refuse."""
    return "".join(filter(str.isalnum, request.values.get("key", "")))


def _start(cleanup: ExitStack, heavy: bool, task: Callable[..., object], source: object) -> ResponseReturnValue:
    """Begins an import and leads to its page. The cleanup runs when the import has ended."""
    with cleanup:
        ticket = cleanup.enter_context(new_import(_file_name()))
        if heavy:
            run_in_background(cleanup.pop_all(), task, ticket, source)
        else:
            task(ticket, source)
    session["import"] = ticket.key
    return go_to("exchange.import_progress")


def _import_scorebook(write: Callable[[IO[bytes]], None]) -> ResponseReturnValue:
    """Imports the scorebook file that `write` fills."""
    with ExitStack() as cleanup:
        path = cleanup.enter_context(current_app.config["LOCATION"].temporary_folder()) / "scorebook.json"
        with path.open("wb") as file:
            write(file)
        return _start(cleanup.pop_all(), path.stat().st_size > SMALL_FILE, import_scorebook_file, path)


def _chosen_file() -> FileStorage:
    if upload := request.files.get("file"):
        return upload
    raise Refused(Problem("no-file", _("Choose a file first."), field="file"))


def _file_name() -> str:
    upload = request.files.get("file")
    name = (upload and upload.filename) or request.form.get("file_name", "")
    return "".join(filter(str.isprintable, name[:100]))


def _uploaded_sheet() -> bytes:
    """Returns the file that the preview carried, or else the one that was chosen."""
    content = b""
    with suppress(ValueError, zlib.error):
        content = zlib.decompressobj().decompress(b64decode(request.form.get("kept", "")), LARGEST_SHEET + 1)
    content = content or _chosen_file().stream.read(LARGEST_SHEET + 1)
    if len(content) > LARGEST_SHEET:
        why = _("That is too large to send: the limit is {most} MB.", most=LARGEST_SHEET // 10**6)
        raise TooLarge(Problem("file-too-large", why, field="file"))
    return content
