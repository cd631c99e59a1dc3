"""The host page: the addresses to hand out, the state of the backups, and every scorebook."""

import re
from secrets import compare_digest

from flask import Blueprint, Response, abort, current_app, render_template, request
from flask.typing import ResponseReturnValue

from companion.hosting.backups import list_backups
from companion.hosting.households import (
    households,
    invite_household,
    stored_host_link,
)
from companion.rules.language import _
from companion.storage.links import TOKEN, erase_scorebook, follow_scorebook_link
from companion.web.access import go_to, url_to_share
from companion.web.phone import notify

blueprint = Blueprint("host", __name__)

ON_A_PAGE = 20


@blueprint.before_request
def require_host_link() -> None:
    if not compare_digest((request.view_args or {})["key"], stored_host_link() or ""):
        abort(404)


@blueprint.after_request
def keep_out_of_caches(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.get("/host/<token:key>")
def overview(key: str) -> str:
    config = current_app.config
    page = min(max(request.args.get("page", 0, type=int), 0), 10**6)
    found = households(skip=page * ON_A_PAGE, most=ON_A_PAGE + 1)
    return render_template(
        "hosting/host.html",
        key=key,
        address=config["PUBLIC_URL"] or config["PHONE_URL"] or request.host_url,
        failure=current_app.extensions["backups"].failure,
        backups=list_backups(config["LOCATION"], "automatic"),
        households=[(each, url_to_share("scorebook.join", link=each.link)) for each in found[:ON_A_PAGE]],
        next_page=page + 1 if len(found) > ON_A_PAGE else None,
    )


@blueprint.post("/host/<token:key>/invite")
def invite(key: str) -> ResponseReturnValue:
    scorebook = invite_household()
    return go_to("host.overview", key=key, new=scorebook.id, _anchor="new")


@blueprint.post("/host/<token:key>/remove")
def remove(key: str) -> ResponseReturnValue:
    # By its link: the number of a removed scorebook can be given out again.
    link = request.form.get("scorebook", "")
    scorebook = follow_scorebook_link(link) if re.fullmatch(TOKEN, link) else None
    if scorebook is None:
        abort(409, _("That scorebook no longer exists, or has a new link. Nothing was deleted."))
    erase_scorebook(scorebook.id)
    notify(_("The scorebook was deleted permanently."))
    return go_to("host.overview", key=key)
