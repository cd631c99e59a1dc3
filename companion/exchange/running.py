"""Runs imports: small ones at once, and heavy ones in turn, in a worker process with a ceiling on its memory."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from flask import Flask, current_app

from companion.exchange.importing import GIVEN_UP_AFTER, Ticket, begin_import, clear_away, give_up
from companion.exchange.spreadsheets.grid import is_workbook
from companion.rules.language import _, reader
from companion.rules.problems import Problem, Refused, TooLarge
from companion.storage.database import db, prepare
from companion.web.access import own_scorebook
from companion.web.limits import queued
from companion.workers import Lane, WorkFailed

Answer = TypeVar("Answer")

SMALL_FILE = 100_000
MOST_MEMORY = 290_000_000
_TOO_MUCH = Problem("file-too-large", _("This file is too large to read, or has a cell far away from the others."))
_LANE = Lane(megabytes=230)


def is_heavy(content: bytes) -> bool:
    return len(content) > SMALL_FILE or is_workbook(content)


def run(heavy: bool, task: Callable[..., Answer], *arguments: object) -> Answer:
    """Returns what the task returns, from the worker if it is heavy."""
    if not heavy:
        return task(*arguments)
    database = current_app.config.get_namespace("SQLALCHEMY_", lowercase=False, trim_namespace=False)
    ask_evening = current_app.extensions["ask_evening"]
    try:
        answer: Answer = _LANE.run(GIVEN_UP_AFTER / 2, _run_in_worker, database, ask_evening, task, *arguments)
    except WorkFailed as failed:
        # This is how the reader of workbooks ends when it is denied more memory.
        if failed.exit_code == -signal.SIGABRT:
            raise TooLarge(_TOO_MUCH) from None
        raise
    return answer


@contextmanager
def new_import(file_name: str = "") -> Iterator[Ticket]:
    """Begins an import, and gives it up if the block raises. Meanwhile other processes can see that it runs."""
    with queued("imports"), current_app.config["LOCATION"].temporary_folder() as folder:
        clear_away()
        ticket = begin_import(own_scorebook(), folder.name, file_name)
        try:
            yield ticket
        except Refused as refused:
            give_up(ticket, [problem.message for problem in refused.problems])
            raise
        except Exception:
            give_up(ticket, [str(_("The server could not finish the import."))])
            raise


def run_in_background(cleanup: ExitStack, task: Callable[..., object], *arguments: object) -> None:
    """Runs a heavy task, and then the cleanup. Returns when it has ended or after two seconds."""
    context = current_app.app_context()
    language = reader.get()

    def work() -> None:
        reader.set(language)
        with context, suppress(Refused), cleanup:
            run(True, task, *arguments)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(2)


def _run_in_worker(
    database: Mapping[str, Any], ask_evening: object, task: Callable[..., Answer], *arguments: object
) -> Answer:
    if sys.platform == "linux":
        import resource

        # A workbook is laid out in full before it can be measured, so one stray cell could take gigabytes.
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY if hard < 0 else min(MOST_MEMORY, hard), hard))
    app = Flask(__name__)
    app.config.update(database)
    app.extensions["ask_evening"] = ask_evening
    db.init_app(app)
    with app.app_context():
        prepare(db.engine)
        try:
            return task(*arguments)
        except MemoryError:
            raise TooLarge(_TOO_MUCH) from None
        finally:
            db.engine.dispose()
