"""Where the data lives: the database, and the data folder that a server's processes share."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from companion.storage.database import StorageError


@dataclass(frozen=True)
class Location:
    folder: Path  # holds the automatic backups and, by default, the database
    url: URL

    @property
    def file(self) -> Path | None:
        """The SQLite file, or None on PostgreSQL."""
        if self.url.get_backend_name() != "sqlite":
            return None
        return Path(self.url.database or "")

    @property
    def backups(self) -> Path:
        return self.folder / "backups"

    @property
    def temporary(self) -> Path:
        return self.folder / "temporary"

    def __str__(self) -> str:
        """The database's name for messages, without any password."""
        return str(self.file or self.url.set(query={}).render_as_string(hide_password=True))

    def require_data(self) -> None:
        if self.file and not self.file.is_file():
            raise StorageError(f"There is no data at {self.file}; name its folder with --data.")

    def make_folder(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.temporary.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise StorageError(
                f"Cannot write to {self.folder} ({error.strerror}); choose another folder with --data."
            ) from None

    def lock(self, name: str) -> BaseFileLock:
        """A lock between processes. The system releases it when its process ends, however that happens."""
        return FileLock(self.temporary / f"{name}.lock", thread_local=False)

    @contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        """A new folder that is deleted after the block. A lock of the same name shows that it is in use."""
        folder = self.temporary / secrets.token_hex(16)
        try:
            with self.lock(folder.name):
                folder.mkdir()
                yield folder
        finally:
            self.delete_temporary(folder.name)

    def temporary_folders(self) -> dict[str, bool]:
        """The name of each temporary folder, and whether it is in use. If not, its process was killed."""
        in_use = {}
        for folder in filter(Path.is_dir, self.temporary.glob("*")):
            try:
                with self.lock(folder.name).acquire(blocking=False):
                    in_use[folder.name] = False
            except Timeout:
                in_use[folder.name] = True
        return in_use

    def delete_temporary(self, name: str) -> None:
        shutil.rmtree(self.temporary / name, ignore_errors=True)
        with suppress(OSError):  # another process may be doing the same
            Path(self.lock(name).lock_file).unlink()


def locate(data: str | Path | None = None, database_url: str | None = None) -> Location:
    """Returns where the data is. What is not given comes from the environment, or else is the usual place."""
    folder = Path(data or os.environ.get("COMPANION_DATA") or _usual_folder()).expanduser().resolve()
    database_url = database_url or os.environ.get("COMPANION_DATABASE_URL")
    if database_url:
        return Location(folder, _read_url(database_url))
    return Location(folder, sqlite_url(folder / "companion.sqlite3"))


def _usual_folder() -> Path:
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").exists():
        return checkout / "instance"
    return user_data_path("tile-companion")


def sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def _read_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return sqlite_url(Path(url.database).resolve())
    raise StorageError("COMPANION_DATABASE_URL must look like postgresql://user:password@host/database.")
