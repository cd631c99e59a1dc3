"""Twice is once: a form that is sent again gets the answer to its first sending, and changes nothing more.

Every form carries a random `once` field, which is new each time that a page is built. So a second tap, a retry, or
Back and submit sends the very same fields, and the same thing done on purpose from a fresh page does not.
"""

import hashlib
import secrets
import threading
from dataclasses import dataclass, field

from cachetools import TTLCache
from flask import Flask, Response, current_app, g, request, request_finished, session

SECONDS_REMEMBERED = 600

_finding = threading.Lock()


@dataclass
class LatestForm:
    """The last form of one browser that was accepted, and the redirect that answered it, with its cookies."""

    fingerprint: bytes = b""
    headers: list[tuple[str, str]] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)


def install(app: Flask) -> None:
    """Call it after the CSRF check is installed, which must come first."""
    app.extensions["latest_forms"] = TTLCache(maxsize=10_000, ttl=SECONDS_REMEMBERED)
    app.jinja_env.globals["once"] = lambda: secrets.token_hex(4)
    app.before_request(_answer_again)
    request_finished.connect(_remember_answer, app)  # unlike after_request, it comes after the session is saved
    app.teardown_request(_let_next_form_in)


def _answer_again() -> Response | None:
    if request.method != "POST" or request.path.startswith("/api/") or "once" not in request.form:
        return None
    browser = session.get("csrf_token")
    with _finding:
        latest_forms = current_app.extensions["latest_forms"]
        latest = latest_forms.get(browser, LatestForm())
        latest_forms[browser] = latest
    latest.lock.acquire()  # a second tap waits here until the first is done
    g.latest_form = latest
    g.fingerprint = _fingerprint()
    if g.fingerprint == latest.fingerprint:
        return Response(status=303, headers=latest.headers)
    return None


def _fingerprint() -> bytes:
    sent = [request.full_path, list(request.form.lists())]
    for file in request.files.values():
        sent.append(hashlib.file_digest(file.stream, "sha256").hexdigest())  # type: ignore[call-overload]
        file.stream.seek(0)
    return hashlib.sha256(repr(sent).encode()).digest()


def _remember_answer(_app: Flask, response: Response) -> None:
    if "fingerprint" in g and response.status_code == 303:
        g.latest_form.fingerprint = g.fingerprint
        g.latest_form.headers = [header for header in response.headers if header[0] in ("Location", "Set-Cookie")]


def _let_next_form_in(_error: BaseException | None) -> None:
    if "latest_form" in g:
        g.pop("latest_form").lock.release()
