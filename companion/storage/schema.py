"""Which format a database is in, and migrating it. Alembic takes 11 MB, so it is loaded only to migrate."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError

from companion.storage.database import ENGINE_OPTIONS, StorageError, prepare

MIGRATIONS = Path(__file__).parent / "migrations"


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
    return sorted((file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py")), reverse=True)


def format_of(connection: Connection, name: object) -> str | None:
    """None for an empty database."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in formats():
        raise StorageError(f"{name} was written by a newer release and is left untouched; upgrade to open it.")
    return found


def migrate(connection: Connection, to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)
