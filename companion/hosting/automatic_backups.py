"""Takes the automatic backups, and deletes the old ones.

A copy is old when enough later ones exist, never because of what the clock says now. So neither a wrong clock nor a
laptop that was off all summer costs a good copy.
"""

import math
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError

from companion.hosting.backups import Backup, checked_copy, list_backups, next_backup
from companion.storage.database import Damaged, StorageError, checkpoint, db, require_sound
from companion.storage.location import Location

CHECK_EVERY = 30  # seconds
PAUSE = 180  # seconds without play, after which a backup is taken
HOUR = 3600

NEWEST_KEPT = 3
DAYS_KEPT = 7
WEEKS_KEPT = 4
LONGEST_KEPT = 30  # days of use: four weeks, in the round figure that users are told

# Every round and every correction adds to its game's size.
_AMOUNT_PLAYED = "SELECT coalesce(sum(size), 0) FROM games"


class AutomaticBackups:
    """Backs up at the start, when play pauses, each day, and at the stop.

    Every process of a server may run one. They take turns, and a copy that adds nothing is dropped.
    """

    def __init__(self, app: Flask) -> None:
        self.app = app
        self.failure = ""  # why the latest backup failed
        self._played = 0  # the amount at the latest check
        self._day: date | None = None  # of the latest attempt
        self._due = math.inf  # each round puts it off, until play pauses
        self._deadline = math.inf  # but no further than this
        self._stopped = threading.Event()

    def start(self) -> None:
        """Takes a backup now, and the later ones in a thread."""
        self.check(time.monotonic())
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        """Closes the database, which leaves it as one file, and takes the last backup."""
        self._stopped.set()
        with self.app.app_context():
            with suppress(StorageError, SQLAlchemyError):  # the log then keeps the latest rounds
                checkpoint("TRUNCATE")
            db.engine.dispose()
        if self.app.config["LOCATION"].folder.exists():  # a script may have used a temporary folder
            self.back_up()

    def check(self, now: float) -> None:
        """Takes a backup if one is due. `now` is in seconds, on a clock that only goes forward."""
        played = self._played
        # A database that fails here also fails its next backup, which reports it.
        with suppress(StorageError, SQLAlchemyError), self.app.app_context():
            checkpoint("PASSIVE")
            with db.engine.connect() as connection:
                played = connection.exec_driver_sql(_AMOUNT_PLAYED).scalar_one()
        if played != self._played:
            self._played = played
            self._deadline = min(self._deadline, now + HOUR)
            self._due = min(self._deadline, now + PAUSE)

        today = datetime.now().astimezone().date()
        if now >= self._due or today != self._day:
            self.back_up()
            self._day = today
            self._deadline = math.inf
            self._due = now + HOUR if self.failure else math.inf

    def back_up(self) -> None:
        """Takes a backup now. A failure is logged, and kept for the host page."""
        try:
            _take_backup(self.app.config["LOCATION"])
        except StorageError as error:
            self.failure = str(error)
            if isinstance(error, Damaged):
                self.app.config["DATABASE_DAMAGED"] = True
            self.app.logger.error("The automatic backup failed: %s", error)
        else:
            self.failure = ""
            self.app.config["DATABASE_DAMAGED"] = False

    def _run(self) -> None:
        while not self._stopped.wait(CHECK_EVERY):
            self.check(time.monotonic())


def _take_backup(location: Location) -> None:
    """Adds a copy, unless today's newest holds the same. Old copies go only after the new one has been checked."""
    with next_backup(location, "automatic") as new, checked_copy(location, new.file) as draft:
        earlier = list_backups(location, "automatic")
        is_repeat = earlier and earlier[0].day == new.day and _has_same_rows(earlier[0].file, draft)
        if not is_repeat:
            draft.rename(new.file)
        _delete_old(location)


def _has_same_rows(backup: Path, draft: Path) -> bool:
    """Compares rows, because two copies out of PostgreSQL differ in their bytes. False if `backup` is damaged."""
    with suppress(StorageError, sqlite3.Error), closing(sqlite3.connect(draft)) as both:
        both.execute("ATTACH ? AS old", [str(backup)])
        for (table,) in both.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            for one, other in (("main", "old"), ("old", "main")):
                if both.execute(f'SELECT * FROM {one}."{table}" EXCEPT SELECT * FROM {other}."{table}"').fetchone():
                    return False
        require_sound(backup)
        return True
    return False


def _delete_old(location: Location) -> None:
    """Keeps the newest few, and the last and the fullest copy of each of the latest days and weeks."""
    automatic = list_backups(location, "automatic")
    days = _grouped(automatic, lambda backup: backup.day)
    weeks = _grouped(automatic, lambda backup: backup.week)
    kept = set(automatic[:NEWEST_KEPT])
    for period in days[:DAYS_KEPT] + weeks[:WEEKS_KEPT]:
        kept.add(period[0])
        kept.add(max(period, key=_amount_played))  # differs from the last one only if games were erased

    backups = list_backups(location, "automatic", "before-migration")
    for week in _grouped(backups, lambda backup: backup.week)[:WEEKS_KEPT]:
        kept.update(backup for backup in week if backup.kind == "before-migration")
    for backup in set(backups) - kept:
        backup.file.unlink(missing_ok=True)


def _grouped(backups: list[Backup], period: Callable[[Backup], object]) -> list[list[Backup]]:
    """One list for each period that has a backup. The order is kept, within the lists and between them."""
    groups = defaultdict(list)
    for backup in backups:
        groups[period(backup)].append(backup)
    return list(groups.values())


def _amount_played(backup: Backup) -> int:
    """0 for a copy that cannot be read."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(backup.file)) as connection:
        return int(connection.execute(_AMOUNT_PLAYED).fetchone()[0])
    return 0
