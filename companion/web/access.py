"""The scorebook that this browser holds, and links that are handed to others."""

import re
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, current_app, g, redirect, request, url_for
from werkzeug import Response
from werkzeug.routing import BaseConverter

from companion.rules.language import _
from companion.rules.problems import Denied, Problem
from companion.storage.links import TOKEN, follow_scorebook_link
from companion.storage.models import Scorebook
from companion.web.phone import asks_for_page, cookie, greet_phone, remember, remembered

SCOREBOOK_COOKIE = "companion-scorebook"
EARLIER_COOKIE = "companion-earlier-scorebooks"  # their links, so that switching to another loses none
MOST_EARLIER = 20


class TokenConverter(BaseConverter):
    regex = TOKEN


def install(app: Flask) -> None:
    app.url_map.converters["token"] = TokenConverter
    app.add_template_global(lambda: remembered(SCOREBOOK_COOKIE), "has_scorebook")
    app.add_template_global(asks_for_page)
    app.before_request(greet_phone)

    @app.url_defaults
    def stay_in_game(endpoint: str, values: dict[str, Any]) -> None:
        """On a game's pages, `url_for` fills in the link that the page was opened with."""
        if "link" not in values and "access" in g and app.url_map.is_endpoint_expecting(endpoint, "link"):
            values["link"] = g.access.link


def own_scorebook() -> Scorebook | None:
    """Returns this browser's scorebook. Its cookie is the link itself, so replacing the link shuts the browser out."""
    if "scorebook" not in g:
        link = remembered(SCOREBOOK_COOKIE)
        g.scorebook = follow_scorebook_link(link) if link else None
    scorebook: Scorebook | None = g.scorebook
    return scorebook


def earlier_scorebooks() -> list[Scorebook]:
    """The scorebooks that this device switched away from, the latest first, as far as their links still work."""
    links = re.findall(TOKEN, cookie(EARLIER_COOKIE))[:MOST_EARLIER]
    found = [follow_scorebook_link(link) for link in links if link != remembered(SCOREBOOK_COOKIE)]
    return [scorebook for scorebook in found if scorebook]


def remember_earlier(*left: Scorebook) -> None:
    """Adds these to the earlier scorebooks, and renews the cookie."""
    remember(EARLIER_COOKIE, ".".join(scorebook.link for scorebook in (*left, *earlier_scorebooks())))


def required_scorebook() -> Scorebook:
    """Returns this browser's scorebook. Raises `Denied` if it has none."""
    scorebook = own_scorebook()
    if scorebook:
        return scorebook
    why = _("This phone has no scorebook yet. You get one when you start a game.")
    if remembered(SCOREBOOK_COOKIE):
        why = _(
            "This phone can no longer open its scorebook. The link was replaced, or the scorebook was "
            "deleted permanently."
        )
    raise Denied(Problem("no-scorebook", why))


def url_to_share(endpoint: str, **values: Any) -> str:
    """A full URL that works on another device, even when this one opened the app as localhost."""
    config = current_app.config
    if config["PUBLIC_URL"]:
        origin = config["PUBLIC_URL"]
    elif config["PHONE_URL"] and _is_local(request.host_url):
        origin = config["PHONE_URL"]
    else:
        origin = request.host_url
    return f"{origin.rstrip('/')}{url_for(endpoint, **values)}"


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"


def go_to(endpoint: str, **values: Any) -> Response:
    """Leads the browser on to that page. After a form, a reload then sends nothing again."""
    return redirect(url_for(endpoint, **values), 303)
