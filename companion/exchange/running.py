"""Runs imports: small ones at once, and the others in a worker process, in turn."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from flask import current_app

from companion.exchange.importing import GIVEN_UP_AFTER, Ticket, begin_import, clear_away, give_up
from companion.exchange.spreadsheets.grid import is_workbook
from companion.exchange.worker import TOO_MUCH, run_apart
from companion.rules.language import _, reader
from companion.rules.problems import Refused, TooLarge
from companion.web.access import own_scorebook
from companion.web.limits import queued
from companion.workers import Lane, WorkFailed

Result = TypeVar("Result")

SMALL_FILE = 100_000
_LANE = Lane(megabytes=250)


def is_heavy(content: bytes) -> bool:
    return len(content) > SMALL_FILE or is_workbook(content)


def work(heavy: bool, task: Callable[..., Result], *arguments: object) -> Result:
    with queued("imports"):
        return _apart(task, *arguments) if heavy else task(*arguments)


def import_now(heavy: bool, task: Callable[[Ticket, Any], Result], source: object) -> Result:
    with _running_import() as ticket:
        try:
            return _apart(task, ticket, source) if heavy else task(ticket, source)
        except Exception as error:
            give_up(ticket, _reasons(error))
            raise


def import_meanwhile(task: Callable[[Ticket, Any], object], source: object, afterwards: ExitStack) -> Ticket:
    """Returns when the import has ended or after two seconds, whichever is first."""
    with afterwards:
        ticket = afterwards.enter_context(_running_import())
        held = afterwards.pop_all()
    context, language = current_app.app_context(), reader.get()

    def run() -> None:
        reader.set(language)
        with context, held:
            try:
                _apart(task, ticket, source)
            except Exception as error:
                if not isinstance(error, Refused):
                    current_app.logger.exception("An import failed.")
                give_up(ticket, _reasons(error))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(2)
    return ticket


@contextmanager
def _running_import() -> Iterator[Ticket]:
    """Begins an import. Until the block ends, it has a place in the queue and other processes see that it runs."""
    with queued("imports"), current_app.config["LOCATION"].temporary_folder() as folder:
        clear_away()
        yield begin_import(own_scorebook(), folder.name)


def _apart(task: Callable[..., Result], *arguments: object) -> Result:
    database = current_app.config.get_namespace("SQLALCHEMY_", lowercase=False, trim_namespace=False)
    try:
        result: Result = _LANE.run(GIVEN_UP_AFTER / 2, run_apart, database, task, *arguments)
    except WorkFailed as failed:
        # This is how the reader of workbooks ends when it is denied more memory.
        if failed.exit_code == -signal.SIGABRT:
            raise TooLarge(TOO_MUCH) from None
        raise
    return result


def _reasons(error: Exception) -> list[str]:
    if isinstance(error, Refused):
        return [problem.message for problem in error.problems]
    return [str(_("The server could not finish the import."))]
