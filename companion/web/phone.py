"""What a phone keeps in cookies: its links, its made-up id, its time zone and the notices that it is yet to show."""

import re
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from flask import Response, after_this_request, current_app, flash, g, request

from companion.rules.language import Text
from companion.storage.links import TOKEN, new_link

DEVICE_COOKIE = "companion-device"


def remembered(cookie: str) -> str | None:
    link = request.cookies.get(cookie, "")
    return link if re.fullmatch(TOKEN, link) else None


def remember(cookie: str, value: str | None) -> None:
    """None forgets it."""

    @after_this_request
    def set_cookie(response: Response) -> Response:
        lifetime = current_app.permanent_session_lifetime if value else 0
        response.set_cookie(cookie, value or "", lifetime, httponly=True, samesite="Lax", secure=request.is_secure)
        return response


def device() -> str:
    """Tells this phone's changes from the others'. It grants nothing."""
    if "device" not in g:
        if (known := remembered(DEVICE_COOKIE)) is None:
            remember(DEVICE_COOKIE, known := new_link())
        g.device = known[:12]
    return str(g.device)


def on_phone(moment: float | None = None) -> datetime:
    """Without the cookie that the pages leave, the server's zone stands in."""
    time = datetime.now(UTC) if moment is None else datetime.fromtimestamp(moment, UTC)
    try:
        return time.astimezone(ZoneInfo(request.cookies.get("companion-zone", "")[:60]))
    except (KeyError, ValueError, OSError, TypeError):
        return time.astimezone()


def today() -> date:
    return on_phone().date()


def notify(text: Text, undo: str | None = None, **fields: object) -> None:
    """`undo` is the address to post these fields to."""
    flash({"text": str(text), "undo": undo, "fields": fields})  # type: ignore[arg-type]
