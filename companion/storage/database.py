"""Connections and transactions, on SQLite or PostgreSQL, and the ways in which a database can fail."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import Connection, Engine, MetaData, Text, event, func, select, text
from sqlalchemy.orm import DeclarativeBase, Session

# SQLite can only alter a constraint that has a name.
_CONSTRAINT_NAMES = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}

# Errors must not carry their parameters into a log: those can be links.
ENGINE_OPTIONS = {"hide_parameters": True}

_NEW_VERSION = text("UPDATE scorebooks SET version = :version WHERE id = :id")

_open_for = ContextVar("open_for", default="")  # what the transaction is for, while there is one


class Model(DeclarativeBase):
    metadata = MetaData(naming_convention=_CONSTRAINT_NAMES)
    type_annotation_map = {str: Text}  # noqa: RUF012


db = SQLAlchemy(metadata=Model.metadata, session_options={"expire_on_commit": False})


class StorageError(Exception):
    """The data cannot be opened, saved or restored. The message is one sentence for the user."""


class Damaged(StorageError):
    """The database is damaged or lost, and only a restore helps."""


class Replaced(StorageError):
    """The database file was deleted or replaced after it was opened, and only a restart helps."""


def means_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the higher bits only give detail
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def require_sound(file: Path, name: object = None) -> None:
    """Raises `Damaged` unless the SQLite file passes its integrity check. A copy goes by its original's `name`."""
    name = name or file
    if file.stat().st_size == 0:  # SQLite would take it for a new database, and throw its log away
        raise Damaged(f"{name} is damaged: the file is empty.")
    try:
        with closing(sqlite3.connect(file)) as connection:
            sound = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    except sqlite3.Error as error:
        if not means_damage(error):
            raise StorageError(f"Cannot use {name}: {error}.") from None
        sound = False
    if not sound:
        raise Damaged(f"{name} is damaged.")


def prepare(engine: Engine) -> Engine:
    """Sets up an engine's connections. Those to SQLite raise `Replaced` once its file has gone."""
    event.listen(engine, "after_cursor_execute", _note_change, named=True)
    if engine.dialect.name != "sqlite":
        return engine
    file = Path(engine.url.database or "")
    opened = _inode(file)

    # SQLite goes on writing to a file that has been deleted, and reports success.
    def require_same_file(*_event: object) -> None:
        if opened is None or _inode(file) != opened:
            raise Replaced(f"{file} was deleted or replaced while it was in use.")

    for moment in ("do_connect", "checkout", "commit"):
        event.listen(engine, moment, require_same_file)
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _note_change(conn: Connection, statement: str, **_more: object) -> None:
    if statement.startswith(("INSERT", "UPDATE", "DELETE")):
        conn.info["changed"] = True


def _inode(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        return None


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # transactions are begun below, not by the driver
    for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def begin_writing(connection: Connection, scorebook_id: int = 0) -> None:
    """Locks before the first read, so that two read-then-write changes cannot lose one another."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(scorebook_id)))


def begin_reading(connection: Connection) -> None:
    """Makes the queries that follow see one moment."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execution_options(isolation_level="REPEATABLE READ")


@contextmanager
def writing(scorebook_id: int | None) -> Iterator[None]:
    """One transaction of `db.session`, committed unless the block raises. A change renews the scorebook's version.

    Inside another write, it is part of that one.
    """
    if _open_for.get() == "writing":
        yield
        return
    with _transaction("writing") as session:
        connection = session.connection()
        begin_writing(connection, scorebook_id or 0)
        connection.info["changed"] = False
        yield
        session.flush()
        if connection.info["changed"]:
            session.execute(_NEW_VERSION, {"id": scorebook_id, "version": secrets.token_hex(8)})
        session.commit()


@contextmanager
def reading() -> Iterator[None]:
    """Makes the queries of `db.session` see one moment. Inside a write or another read, it is part of that one."""
    if _open_for.get():
        yield
        return
    with _transaction("reading") as session:
        if db.engine.dialect.name == "sqlite":
            begin_reading(session.connection())
        else:
            session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        yield


@contextmanager
def _transaction(purpose: str) -> Iterator[Session]:
    assert not _open_for.get(), "A write must lock before it reads."
    before = _open_for.set(purpose)
    try:
        with db.session() as session:
            yield session
    finally:
        _open_for.reset(before)


def checkpoint(mode: Literal["PASSIVE", "TRUNCATE"]) -> None:
    """Moves the latest changes from SQLite's log into the database file. TRUNCATE also empties the log."""
    with db.engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})")


def flush_erased() -> None:
    """Empties SQLite's log, which still holds what was erased."""
    checkpoint("TRUNCATE")


def check_health() -> None:
    """Raises what a request would meet if the database did not answer."""
    with db.engine.connect() as connection:
        connection.exec_driver_sql("SELECT count(*) FROM settings")
