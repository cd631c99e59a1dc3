"""Runs an import in a worker process, with its own connection to the database and a ceiling on its memory."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from flask import Flask

from companion.rules.language import _
from companion.rules.problems import Problem, TooLarge
from companion.storage.database import db, prepare

Result = TypeVar("Result")

MOST_MEMORY = 290_000_000
TOO_MUCH = Problem("file-too-large", _("This file is too large to read, or has a cell far away from the others."))


def run_apart(database: Mapping[str, Any], task: Callable[..., Result], *arguments: object) -> Result:
    if sys.platform == "linux":
        import resource

        # A workbook is laid out in full before it can be measured, so one stray cell could take gigabytes.
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY if hard < 0 else min(MOST_MEMORY, hard), hard))
    app = Flask(__name__)
    app.config.update(database)
    db.init_app(app)
    with app.app_context():
        prepare(db.engine)
        try:
            return task(*arguments)
        except MemoryError:
            raise TooLarge(TOO_MUCH) from None
        finally:
            db.engine.dispose()
