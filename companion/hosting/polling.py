"""Tells phones their game's version, which is nearly every request of an evening.

Flask would take several times as long for a poll as this middleware does. Polls that arrive together share one query,
and that query begins after they have all arrived. Nothing is cached, so no answer is older than a save that came before
it, whichever process took the save.
"""

import json
import re
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError

from companion.games.access import versions_behind
from companion.games.api import version_json
from companion.storage.database import StorageError
from companion.storage.links import TOKEN

SECONDS_TO_GATHER = 0.005

_POLL = re.compile(f"/api/games/({TOKEN})/version")


class QuickPolls:
    """WSGI middleware that answers the polls of score links and watch links. The app answers all else."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._next_app = app.wsgi_app
        self._reader = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._waiting_links: set[str] = set()
        self._next_versions: Future[dict[str, str]] = Future()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        poll = _POLL.fullmatch(environ.get("PATH_INFO", ""))
        version = None
        if poll and environ["REQUEST_METHOD"] == "GET":
            version = self._version_of(poll[1])
        if version is None:
            return self._next_app(environ, start_response)
        body = json.dumps(version_json(version)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body)), "Cache-Control": "no-store"}
        start_response("200 OK", list(headers.items()))
        return [body]

    def _version_of(self, link: str) -> str | None:
        with self._lock:
            if not self._waiting_links:  # the first poll orders a query, and those that follow share it
                self._next_versions = self._reader.submit(self._read_versions)
            self._waiting_links.add(link)
            versions = self._next_versions
        return versions.result().get(link)

    def _read_versions(self) -> dict[str, str]:
        time.sleep(SECONDS_TO_GATHER)
        with self._lock:
            links = self._waiting_links
            self._waiting_links = set()
        try:
            with self._app.app_context():
                return versions_behind(links)
        except (SQLAlchemyError, StorageError):
            return {}  # the view then meets the same failure, and reports it
