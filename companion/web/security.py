"""CSRF protection, response headers, and keeping links out of logs."""

import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime

from flask import Blueprint, Flask, Response, g, request
from flask.sessions import SecureCookieSessionInterface, SessionMixin
from flask_wtf.csrf import CSRFProtect

from companion.storage.links import TOKEN
from companion.web.phone import own_name

# Frames are for the print preview.
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self'{}; img-src 'self' blob: data:; media-src blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


class Sessions(SecureCookieSessionInterface):
    def get_cookie_name(self, app: Flask) -> str:
        return own_name("companion-session")

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_expiration_time(self, app: Flask, session: SessionMixin) -> datetime:
        """A page stays open for longer than its browser runs, and its forms must still work."""
        return datetime.now(UTC) + app.permanent_session_lifetime

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        super().save_session(app, session, response)
        if request.method == "POST":
            # Only Back shows such a page again. If it varied by cookie, Back after a save would find it gone.
            response.vary.discard("cookie")  # Werkzeug finds it only in lower case


def install(app: Flask, without_token: Iterable[Blueprint]) -> None:
    app.session_interface = Sessions()
    protection = CSRFProtect(app)
    for blueprint in without_token:
        protection.exempt(blueprint)
    app.after_request(_add_headers)
    for logger in (app.logger, logging.getLogger("waitress"), logging.getLogger("werkzeug")):
        logger.addFilter(_hide_links)


def _add_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "private, no-cache")
    if response.mimetype == "text/html":
        inline = f" 'sha256-{g.style_hash}'" if "style_hash" in g else ""
        response.headers["Content-Security-Policy"] = CONTENT_POLICY.format(inline)
        # Not "no-referrer": under HTTPS the CSRF check needs the origin.
        response.headers["Referrer-Policy"] = "strict-origin"
    return response


def _hide_links(record: logging.LogRecord) -> bool:
    record.msg = re.sub(TOKEN, "<link>", record.getMessage())
    record.args = None
    return True
