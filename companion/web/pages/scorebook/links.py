"""The scorebook's own page, and its link."""

from functools import partial

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.exchange.scorebook_file import write_scorebook
from companion.records.games.links import follow_scorebook_link, replace_scorebook_link
from companion.records.games.record import GONE
from companion.records.models import Scorebook
from companion.records.scorebooks.books import erase_scorebook, summarise
from companion.rules.language import _
from companion.rules.problems import NotFound, Problem, Refused
from companion.web.access import (
    GAME_COOKIE,
    SCOREBOOK_COOKIE,
    WATCH_COOKIE,
    own_scorebook,
    remember_earlier,
    required_scorebook,
    url_to_share,
)
from companion.web.http.notices import notify
from companion.web.http.phone import remember
from companion.web.pages.scorebook import blueprint
from companion.web.pages.scorebook.transfer import import_file

ERASE = _("ERASE")


@blueprint.get("/scorebook")
def show() -> str:
    url = url_to_share(".join", link=required_scorebook().link)
    return render_template("scorebook/scorebook.html", url=url, word=ERASE)


@blueprint.route("/s/<token:link>", methods=["GET", "POST"])
def join(link: str) -> ResponseReturnValue:
    if (joining := follow_scorebook_link(link)) is None:
        raise NotFound(GONE)
    in_use = own_scorebook()
    if in_use and in_use.id != joining.id:
        if request.method != "POST":
            return render_template("scorebook/join.html", opened=summarise(joining), in_use=summarise(in_use))
        remember_earlier(in_use)
        if "bring" in request.form:
            return _copy(in_use, joining)
    remember(SCOREBOOK_COOKIE, joining.link)
    return redirect(url_for(".home"), 303)


def _copy(source: Scorebook, target: Scorebook) -> ResponseReturnValue:
    """Exports the one and imports that into the other. The source is only read, because others may use it too."""
    g.scorebook = target  # an import goes to the device's scorebook
    return import_file(partial(write_scorebook, source.id))


@blueprint.post("/scorebook/link")
def replace_link() -> ResponseReturnValue:
    remember(SCOREBOOK_COOKIE, replace_scorebook_link(required_scorebook().id).link)
    notify(_("The scorebook and all its games have new links. Only this device has them."))
    return redirect(url_for(".show"), 303)


@blueprint.post("/scorebook/erase")
def erase() -> ResponseReturnValue:
    scorebook = required_scorebook()
    if request.form.get("word", "").strip().casefold() != str(ERASE).casefold():
        raise Refused(Problem("not-confirmed", _("Type {word} to confirm. Nothing was erased.", word=ERASE)))
    erase_scorebook(scorebook.id)
    for cookie in (SCOREBOOK_COOKIE, GAME_COOKIE, WATCH_COOKIE):
        remember(cookie, None)
    notify(_("The scorebook was erased for good."))
    return redirect(url_for(".home"), 303)
