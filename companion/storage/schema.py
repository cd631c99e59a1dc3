"""Opens the database for an app: finds out which format it is in, and creates or migrates its tables."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flask import Flask
from sqlalchemy import URL, Connection, NullPool, create_engine, insert, inspect, select
from sqlalchemy.exc import DBAPIError

from companion.storage.database import ENGINE_OPTIONS, StorageError, begin_writing, db, prepare, require_sound
from companion.storage.location import Location
from companion.storage.models import Setting

MIGRATIONS = Path(__file__).parent / "migrations"


def open_database(app: Flask, location: Location, before_migrating: Callable[[], object]) -> None:
    """Calls `before_migrating` if an earlier release wrote the data. Raises `StorageError` if it cannot be opened."""
    try:
        with location.lock("start"):  # processes that start together take turns, however long a migration takes
            if location.file:
                _check_or_create(location.file)
            app.secret_key = _bring_up_to_date(location, before_migrating)
            app.config["SQLALCHEMY_DATABASE_URI"] = location.url
            app.config["SQLALCHEMY_ENGINE_OPTIONS"] = ENGINE_OPTIONS | _pool_options(location)
            app.config["DATABASE_DAMAGED"] = False  # until a request or a backup finds otherwise
            db.init_app(app)
            with app.app_context():
                prepare(db.engine)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot use {location}: {getattr(error, 'strerror', error)}.") from None


def _check_or_create(file: Path) -> None:
    if file.exists():
        require_sound(file)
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


def _pool_options(location: Location) -> dict[str, object]:
    if location.file:
        return {"pool_size": 16, "max_overflow": -1}  # no thread waits for a connection
    options = " ".join(["-c lock_timeout=5s", *location.url.normalized_query.get("options", ())])
    return {"pool_pre_ping": True, "connect_args": {"options": options}}


@contextmanager
def connect(url: URL, name: object) -> Iterator[Connection]:
    """A connection outside the app. Its failures become one sentence about `name`."""
    try:
        with prepare(create_engine(url, poolclass=NullPool, **ENGINE_OPTIONS)).connect() as connection:
            if connection.dialect.name == "sqlite":
                # Migrating rebuilds a table, and dropping the old one would cascade to its children.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.commit()
            yield connection
    except ModuleNotFoundError:
        raise StorageError('PostgreSQL needs its driver: pip install ".[postgres]".') from None
    except DBAPIError as error:
        raise StorageError(f"Cannot use {name}: {str(error.orig).splitlines()[0]}.") from None


def formats() -> list[str]:
    """The formats that this release can open, newest first."""
    numbers = [file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py")]
    return sorted(numbers, reverse=True)


def format_of(connection: Connection, name: object) -> str | None:
    """Returns the format, or None for an empty database. Raises `StorageError` for a format that is too new."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in formats():
        raise StorageError(f"{name} was written by a newer release and is left untouched; upgrade to open it.")
    return found


def migrate(connection: Connection, to: str = "head") -> None:
    """Creates or migrates the tables. Alembic takes 11 MB, so it is loaded only here."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)
