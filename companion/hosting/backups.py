"""Backing up and restoring. A backup is one SQLite file, whichever database it came from."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import Connection, MetaData, Table, delete, func, insert, select

from companion.storage.database import Damaged, StorageError, begin_reading, begin_writing, means_damage, require_sound
from companion.storage.location import Location, sqlite_url
from companion.storage.schema import connect, format_of, migrate

STAMP = "%Y%m%d-%H%M%S-%f"  # in UTC
DRAFT = "unfinished-backup-"
KINDS = ("automatic", "before-migration", "before-restore", "damaged")
_NAME = re.compile(r"(?P<kind>[a-z-]+)-(?:(?P<number>\d+)-)?(?P<stamp>\d{8}-\d{6}-\d{6})\.sqlite3")


class Backup(NamedTuple):
    """A copy in the backups folder. Copies sort by their number, because a clock can run backwards."""

    number: int  # 0 for the copies of release 0.2.0, which then sort by their time
    taken: datetime
    kind: str
    file: Path

    @property
    def day(self) -> date:
        return self.taken.astimezone().date()

    @property
    def week(self) -> tuple[int, int]:
        return self.day.isocalendar()[:2]


def list_backups(location: Location, *kinds: str) -> list[Backup]:
    """The copies of these kinds, newest first. A file that someone has renamed is left out."""
    found = []
    for file in location.backups.glob("*.sqlite3"):
        name = _NAME.fullmatch(file.name)
        if name and name["kind"] in kinds:
            with suppress(ValueError):
                taken = datetime.strptime(name["stamp"], STAMP).replace(tzinfo=UTC)
                found.append(Backup(int(name["number"] or 0), taken, name["kind"], file))
    return sorted(found, reverse=True)


def newest_good_backup(location: Location) -> Backup | None:
    for backup in list_backups(location, "automatic", "before-migration"):
        with suppress(StorageError):
            require_sound(backup.file)
            return backup
    return None


def refuse_lost_database(location: Location) -> None:
    """Raises `Damaged` if the backups show that there was a database, and its file is now missing or blank."""
    if location.file is None or not list_backups(location, *KINDS):
        return
    if location.file.exists():
        if location.file.stat().st_size > 65_536:  # a blank database is one page, and no page is larger
            return
        require_sound(location.file)
        with connect(location.url, location) as connection:
            if format_of(connection, location):
                return
    raise Damaged(f"{location} is missing or blank; to start afresh, move {location.backups} away.")


@contextmanager
def next_backup(location: Location, kind: str) -> Iterator[Backup]:
    """Names the next copy in the backups folder, and keeps other processes out while the block makes it."""
    try:
        location.backups.mkdir(mode=0o700, parents=True, exist_ok=True)
        with location.lock("backups"):
            for draft in location.backups.glob(f"{DRAFT}*"):  # left by a process that was killed
                shutil.rmtree(draft)
            number = 1 + max((backup.number for backup in list_backups(location, *KINDS)), default=0)
            now = datetime.now(UTC)
            yield Backup(number, now, kind, location.backups / f"{kind}-{number:06}-{now:{STAMP}}.sqlite3")
    except OSError as error:
        raise StorageError(f"Cannot write to {location.backups}: {error.strerror}.") from None


def back_up(location: Location, target: Path) -> None:
    """Copies the data to `target`, which appears only once it is whole and checked. The server may be running."""
    if target.exists():
        raise StorageError(f"{target} already exists; choose a new name for the backup.")
    with checked_copy(location, target) as draft:
        draft.rename(target)


@contextmanager
def checked_copy(location: Location, target: Path) -> Iterator[Path]:
    """Yields a checked copy of the data, on the same disk as `target`. It is deleted unless the block moves it."""
    location.require_data()
    try:
        with TemporaryDirectory(prefix=DRAFT, dir=target.parent) as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            if location.file:
                _copy_file(location.file, draft)
            else:
                _copy_out_of_postgres(location, draft)
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode = DELETE")
            require_sound(draft, location)
            with connect(sqlite_url(draft), location) as connection:
                if not format_of(connection, location):
                    raise Damaged(f"{location} holds no data.")
            yield draft
    except (OSError, sqlite3.Error) as error:
        if means_damage(error):
            raise Damaged(f"{location} is damaged.") from None
        raise StorageError(f"Cannot back up {location} to {target}: {getattr(error, 'strerror', error)}.") from None


def keep_a_copy(location: Location, kind: str) -> Path:
    """Backs up into the backups folder, and returns the new file."""
    with next_backup(location, kind) as new:
        back_up(location, new.file)
    return new.file


def restore(location: Location, backup: Path) -> Path | None:
    """Replaces the data with the backup's. Returns where the data that was there is kept.

    If it is killed, it leaves the old data, the new data, or no file, which `refuse_lost_database` notices.
    """
    location.make_folder()
    try:
        with location.temporary_folder() as folder:
            checked = folder / "restore"
            checked.touch(mode=0o600)
            _check_and_migrate(backup, checked)
            if location.file:
                return _copy_into_sqlite(checked, location, location.file)
            return _copy_into_postgres(checked, location)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot restore into {location}: {getattr(error, 'strerror', error)}.") from None


def _copy_into_sqlite(checked: Path, location: Location, file: Path) -> Path | None:
    if file.exists():
        with suppress(Damaged):
            kept = keep_a_copy(location, "before-restore")
            _copy_file(checked, file)  # in one transaction, which a running server sees like any other
            return kept

    # A damaged database can be neither copied nor written to, so its files are moved aside.
    new = Path(shutil.move(checked, f"{file}-restored"))  # on the database's own disk, so the last step is atomic
    with next_backup(location, "damaged") as damaged:
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                shutil.move(f"{file}{suffix}", f"{damaged.file}{suffix}")
        new.replace(file)
    return damaged.file if damaged.file.exists() else None


def _check_and_migrate(backup: Path, copy: Path) -> None:
    """Fills `copy` with the backup's data in today's format, or raises `StorageError`."""
    not_a_backup = StorageError(f"{backup} is not a whole backup made by `companion backup`; nothing was changed.")
    try:
        _copy_file(backup, copy)
        require_sound(copy, backup)
    except Damaged:
        raise not_a_backup from None
    except sqlite3.Error as error:
        if means_damage(error):
            raise not_a_backup from None
        raise StorageError(f"Cannot read {backup} ({error}); nothing was changed.") from None
    with connect(sqlite_url(copy), backup) as connection:
        begin_writing(connection)
        if not format_of(connection, backup):
            raise not_a_backup
        migrate(connection)
        connection.commit()


def _copy_file(source: Path, target: Path) -> None:
    def give_up_if_locked(status: int, _remaining: int, _total: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise sqlite3.OperationalError("another program has locked the database")

    if source.stat().st_size == 0:
        raise Damaged(f"{source} is damaged: the file is empty.")
    # By its path: SQLite refuses the URI of a Windows network share.
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new, progress=give_up_if_locked)


def _copy_out_of_postgres(location: Location, target: Path) -> None:
    with connect(location.url, location) as source, connect(sqlite_url(target), target) as copy:
        begin_reading(source)
        current = format_of(source, location)
        if not current:
            raise StorageError(f"There is no data at {location}.")
        begin_writing(copy)
        migrate(copy, current)
        _copy_rows(source, copy, _tables(copy))
        copy.commit()


def _copy_into_postgres(backup: Path, location: Location) -> Path | None:
    with connect(sqlite_url(backup), backup) as source, connect(location.url, location) as target:
        begin_writing(target)
        kept = keep_a_copy(location, "before-restore") if format_of(target, location) else None
        migrate(target)
        tables = _tables(source)
        _copy_rows(source, target, tables)
        for table in tables:
            if "id" in table.c:  # new rows must be numbered after those that were copied
                counter = func.pg_get_serial_sequence(table.name, "id")
                target.execute(select(func.setval(counter, func.coalesce(func.max(table.c.id), 1))))
        target.commit()
    return kept


def _tables(connection: Connection) -> list[Table]:
    """The database's tables, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection)
    return metadata.sorted_tables


def _copy_rows(source: Connection, target: Connection, tables: list[Table]) -> None:
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        in_order = source.execute(select(table).order_by(*table.primary_key))
        for rows in in_order.mappings().partitions(1000):
            target.execute(insert(table), [dict(row) for row in rows])
