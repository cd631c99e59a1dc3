"""Opens the database for an app: creates or migrates it, and finds the secret key."""

import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from flask import Flask
from sqlalchemy import insert, select

from companion.storage.database import ENGINE_OPTIONS, StorageError, begin_writing, db, prepare, require_sound
from companion.storage.location import Location
from companion.storage.models import Setting
from companion.storage.schema import connect, format_of, formats, migrate


def open_database(app: Flask, location: Location, before_migrating: Callable[[], object]) -> None:
    """Calls `before_migrating` if an earlier release wrote the data. Raises `StorageError` if it cannot be opened."""
    try:
        with location.lock("start"):  # processes that start together take turns, however long a migration takes
            if location.file:
                _check_or_create(location.file)
            app.secret_key = _bring_up_to_date(location, before_migrating)
            _connect_app(app, location)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot use {location}: {getattr(error, 'strerror', error)}.") from None


def _check_or_create(file: Path) -> None:
    if file.exists():
        require_sound(file, file)
        return
    # The file appears with SQLite's header in it, so that a file of no bytes always means damage.
    new = Path(f"{file}-new")
    new.touch(mode=0o600)
    with closing(sqlite3.connect(new)) as connection:
        connection.execute("VACUUM")
    new.replace(file)


def _bring_up_to_date(location: Location, before_migrating: Callable[[], object]) -> str:
    """Creates or migrates the tables, and returns the secret key."""
    with connect(location.url, location) as connection:
        begin_writing(connection)  # servers on other machines may share a PostgreSQL database
        current = format_of(connection, location)
        if current != formats()[0]:
            if current:
                before_migrating()
            migrate(connection)
        secret_key = connection.scalar(select(Setting.value).where(Setting.name == "secret_key"))
        if not secret_key:
            secret_key = secrets.token_hex(32)
            connection.execute(insert(Setting), {"name": "secret_key", "value": secret_key})
        connection.commit()
        if location.file:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    return secret_key


def _connect_app(app: Flask, location: Location) -> None:
    app.config["SQLALCHEMY_DATABASE_URI"] = location.url
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = ENGINE_OPTIONS | _engine_options(location)
    app.config["DATABASE_DAMAGED"] = False  # until a request or a backup finds otherwise
    db.init_app(app)
    with app.app_context():
        prepare(db.engine)


def _engine_options(location: Location) -> dict[str, object]:
    if location.file:
        return {"pool_size": 16, "max_overflow": -1}  # no thread waits for a connection
    options = " ".join(["-c lock_timeout=5s", *location.url.normalized_query.get("options", ())])
    return {"pool_pre_ping": True, "connect_args": {"options": options}}
