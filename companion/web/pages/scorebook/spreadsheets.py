"""Importing a spreadsheet: the file, then its proposed reading, which can be corrected before it is saved."""

import zlib
from base64 import b64decode, b64encode
from contextlib import ExitStack, suppress

from flask import render_template, request
from flask.typing import ResponseReturnValue
from wtforms import FileField

from companion.exchange.proposal import ROLES, SCORES
from companion.exchange.uploads import LARGEST_SHEET, import_upload, preview_upload
from companion.records.scorebooks.copies import uid_from
from companion.records.scorebooks.saved_rules import list_saved_rules
from companion.rules.language import _
from companion.rules.problems import Problem, TooLarge
from companion.web.access import own_scorebook
from companion.web.display.importing import FATES, already_here
from companion.web.forms.importing import ImportForm
from companion.web.importing import import_meanwhile, import_now, is_heavy, work
from companion.web.pages.scorebook import blueprint
from companion.web.pages.scorebook.transfer import chosen_file, conclude, follow


class SheetForm(ImportForm):
    file = FileField(_("File"))


@blueprint.route("/import", methods=["GET", "POST"])
def import_sheet() -> ResponseReturnValue:
    scorebook, sent = own_scorebook(), request.form
    form = SheetForm(sent, saved=list_saved_rules(scorebook.id) if scorebook else ())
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
        return render_template("scorebook/import_sheet.html", form=form), form.status
    carried = {"kept": b64encode(zlib.compress(content)).decode(), "seen": seen}
    page = render_template(
        "scorebook/import_preview.html",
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
