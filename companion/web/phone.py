"""What a phone keeps in cookies: its links, its made-up id, its time zone and the notices that it is yet to show."""

import hmac
import re
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from flask import Response, after_this_request, current_app, flash, g, request
from flask_wtf.csrf import generate_csrf

from companion.rules.language import Text
from companion.storage.links import TOKEN, new_link

DEVICE_COOKIE = "companion-device"


def own_name(name: str) -> str:
    """Returns a cookie's name on this server. A browser shares cookies between all ports of one computer."""
    mark = hmac.digest(str(current_app.secret_key).encode(), b"cookies", "sha256")
    return f"{name}-{mark.hex()[:6]}"


def cookie(name: str) -> str:
    """Returns what this server last set. Until it has set anything, a cookie with the plain name of 0.2.0 counts."""
    return request.cookies.get(own_name(name), request.cookies.get(name, ""))


def remembered(name: str) -> str | None:
    """Returns the link in a cookie."""
    link = cookie(name)
    return link if re.fullmatch(TOKEN, link) else None


def remember(name: str, value: str | None) -> None:
    """Sets a cookie. None empties it, which also hides one with the plain name."""

    @after_this_request
    def set_cookie(response: Response) -> Response:
        lifetime = current_app.permanent_session_lifetime
        response.set_cookie(
            own_name(name), value or "", lifetime, httponly=True, samesite="Lax", secure=request.is_secure
        )
        return response


def asks_for_page() -> bool:
    """Tells a browser that opens a page from a script or a program, which accept anything."""
    return "text/html" in request.headers.get("Accept", "")


def greet_phone() -> None:
    """Gives a phone its id and its forms' token on its very first page, whether or not that page has a form.

    Else the pages that it fetches side by side would each make up their own, and only the last cookie would stay.
    """
    if asks_for_page():
        device()
        generate_csrf()


def device() -> str:
    """Tells this phone's changes from the others'. It grants nothing."""
    if "device" not in g:
        known = remembered(DEVICE_COOKIE)
        if known is None:
            known = new_link()
            remember(DEVICE_COOKIE, known)
        g.device = known[:12]
    return str(g.device)


def on_phone(moment: float | None = None) -> datetime:
    """Returns the moment, or now, in the phone's time zone. Without its cookie, the server's zone stands in."""
    time = datetime.now(UTC) if moment is None else datetime.fromtimestamp(moment, UTC)
    try:
        return time.astimezone(ZoneInfo(request.cookies.get("companion-zone", "")[:60]))
    except (KeyError, ValueError, OSError, TypeError):
        return time.astimezone()


def today() -> date:
    return on_phone().date()


def notify(text: Text, undo: str | None = None, **fields: object) -> None:
    """Shows a notice on the next page. With `undo`, it has a button that posts `fields` to that address."""
    flash({"text": str(text), "undo": undo, "fields": fields})  # type: ignore[arg-type]
