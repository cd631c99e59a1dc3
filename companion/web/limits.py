"""Limits on what one request, or one address, may ask for."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from cachetools import TTLCache
from flask import Flask, abort, current_app, request

from companion.rules.language import _

View = TypeVar("View")

LARGEST_BODY = 1_000_000
_larger_bodies: dict[object, int] = {}  # by view

PER_MINUTE = {"games": 600, "imports": 120, "PDFs": 600, "long PDFs": 60, "photos": 120, "searches": 1200}

# A request holds one of the server's threads while it waits for slow work. Full queues leave 12 threads for the rest.
MOST_WAITING = {"imports": 6, "PDFs": 12, "long PDFs": 16, "photos": 6, "searches": 12}
SERVER_THREADS = sum(MOST_WAITING.values()) + 12

_places_in_queue = {kind: threading.Semaphore(most) for kind, most in MOST_WAITING.items()}
_counting = threading.Lock()


def install(app: Flask) -> None:
    app.config.setdefault("PER_MINUTE", PER_MINUTE)
    # By kind and address. Each count is forgotten a minute after it began.
    app.extensions["request_counts"] = TTLCache(maxsize=100_000, ttl=60)
    app.before_request(_allow_large_upload)
    app.before_request(_refuse_overlong_chunks)


def _allow_large_upload() -> None:
    view = current_app.view_functions.get(request.endpoint or "")
    if view in _larger_bodies:
        request.max_content_length = _larger_bodies[view]
        request.max_form_memory_size = _larger_bodies[view]


def takes_up_to(most: int) -> Callable[[View], View]:
    """Lets a view take a body of that many bytes, in place of `LARGEST_BODY`."""

    def allow(view: View) -> View:
        _larger_bodies[view] = most
        return view

    return allow


def _refuse_overlong_chunks() -> None:
    """A call's body that comes without a length would be cut off at the limit, and its start taken for the whole."""
    if request.content_length is None and request.method != "GET" and request.path.startswith("/api/"):
        request.get_data()
        request.stream.read(1)  # answers 413 at the limit


def count(kind: str) -> None:
    """Counts one of `kind` against the caller's address. Answers 429 if that is too many for one minute."""
    counts = current_app.extensions["request_counts"]
    key = (kind, request.remote_addr)
    with _counting:
        so_far = next(counts.setdefault(key, itertools.count(1)))
    most = current_app.config["PER_MINUTE"][kind]
    if so_far > most:
        abort(429, _("You can do that at most {most} times a minute. Try again in a moment.", most=most))


@contextmanager
def queued(kind: str) -> Iterator[None]:
    """Counts one of `kind`, and holds a place in its queue. Answers 429 if the queue is full."""
    count(kind)
    if not _places_in_queue[kind].acquire(blocking=False):
        abort(429, _("The computer is too busy. Try again in a moment."))
    try:
        yield
    finally:
        _places_in_queue[kind].release()
