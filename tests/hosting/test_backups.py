import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import pytest

from companion import create_app
from companion.hosting import automatic_backups, backups
from companion.hosting.automatic_backups import HOUR, LONGEST_KEPT, PAUSE, AutomaticBackups
from companion.hosting.backups import STAMP, back_up, list_backups, newest_good_backup, restore
from companion.storage.database import Damaged, db
from companion.storage.links import erase_scorebook
from tests.people import BOOKLET, Person, codes

FRIDAY = datetime(2026, 3, 6, 18).astimezone()


@pytest.fixture
def clock(monkeypatch):
    """The wall clock that the backups see."""
    clock = SimpleNamespace(now=FRIDAY)

    class Shown(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now.astimezone(tz)

    monkeypatch.setattr(backups, "datetime", Shown)
    monkeypatch.setattr(automatic_backups, "datetime", Shown)
    return clock


def start_and_stop(app):
    automatic = AutomaticBackups(app)
    automatic.start()
    automatic.stop()


def count(file, table):
    with closing(sqlite3.connect(file)) as copy:
        return copy.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def games_in_copies(app):
    """Newest first."""
    return [count(backup.file, "games") for backup in list_backups(app.config["LOCATION"], "automatic")]


def close(app):
    with app.app_context():
        db.engine.dispose()


def zero_the_middle(file):
    with file.open("r+b") as damaged:
        damaged.seek(file.stat().st_size // 8192 * 4096)
        damaged.write(bytes(32_768))


@pytest.mark.both_databases
def test_a_backup_follows_each_pause_in_play_and_each_new_day(app, host, make_app, clock):
    automatic = app.extensions["backups"]
    automatic.check(0)
    game = host.starts()
    automatic.check(30)
    game.play(BOOKLET[0])
    automatic.check(PAUSE)
    automatic.check(2 * PAUSE - 1)
    assert games_in_copies(app) == [0]
    automatic.check(2 * PAUSE)
    automatic.check(5 * HOUR)
    assert games_in_copies(app) == [1, 0]
    restore(make_app("elsewhere").config["LOCATION"], newest_good_backup(app.config["LOCATION"]).file)
    assert Person(make_app("elsewhere")).get(game.api).json["seen"] == 1
    clock.now += timedelta(days=1)
    automatic.check(6 * HOUR)
    assert games_in_copies(app) == [1, 1, 0]


def test_play_that_never_pauses_is_in_the_file_at_once_and_in_a_backup_within_the_hour(app, host, tmp_path, clock):
    automatic = app.extensions["backups"]
    for now in range(0, HOUR + 2 * PAUSE, PAUSE - 1):
        host.starts()
        automatic.check(now)
    assert games_in_copies(app) == [23, 1]
    host.starts()
    automatic.check(now + 1)
    assert count(shutil.copy(app.config["LOCATION"].file, tmp_path), "games") == 24


@pytest.mark.parametrize("erased_after", [timedelta(0), timedelta(days=1), timedelta(days=90)])
def test_fridays_games_outlast_an_erased_scorebook_and_more_starts(app, host, guest, clock, erased_after):
    start_and_stop(app)
    for _ in range(5):
        host.starts(playing=BOOKLET[:1])
    start_and_stop(app)
    clock.now += erased_after
    with app.app_context():
        erase_scorebook(1)
    for _ in range(4):
        start_and_stop(app)
        guest.starts()
    assert 5 in games_in_copies(app)


def test_a_wrong_clock_costs_no_copy_and_does_not_change_which_is_newest(app, host, clock):
    for days in (0, 1, 2, 367, 367, 367, 3, 3, -9000):
        clock.now = FRIDAY + timedelta(days=days)
        host.starts()
        start_and_stop(app)
    assert games_in_copies(app) == [9, 8, 7, 6, 3, 2, 1]
    assert count(newest_good_backup(app.config["LOCATION"]).file, "games") == 9


def test_the_copies_of_release_0_2_are_ordered_kept_and_restored(app, host, make_app, clock):
    location = app.config["LOCATION"]
    location.backups.mkdir()
    for days in (-2, -1, 365):
        host.starts()
        back_up(location, location.backups / f"automatic-{FRIDAY.astimezone(UTC) + timedelta(days):{STAMP}}.sqlite3")
    old = newest_good_backup(location)
    game = host.starts()
    start_and_stop(app)
    assert games_in_copies(app) == [4, 3, 2, 1]
    restore(location, old.file)
    assert (count(location.file, "games"), Person(make_app()).get(game.api).status_code) == (3, 404)


def test_the_copies_are_bounded_lose_what_was_erased_and_leave_the_hosts_own_files(app, host, clock):
    location = app.config["LOCATION"]
    host.starts()
    start_and_stop(app)
    own = {"automatic-mine.sqlite3", "before-restore-20200101-000000-000000.sqlite3"}
    for name in (*own, "before-migration-20200101-000000-000000.sqlite3"):
        (location.backups / name).touch()
    (location.backups / "unfinished-backup-killed").mkdir()
    with app.app_context():
        erase_scorebook(1)
    for day in range(1, LONGEST_KEPT + 1):
        clock.now = FRIDAY + timedelta(days=day)
        app.extensions["backups"].back_up()
        if day == 21:
            assert games_in_copies(app)[-1] == 1
    assert games_in_copies(app) == [0] * 10
    kept = {backup.file.name for backup in list_backups(location, "automatic")}
    assert {file.name for file in location.backups.iterdir()} - kept == own


SERVER_ON_CUE = """
import sys
from companion import create_app

print("ready", flush=True)
sys.stdin.read()
app = create_app({"DATA": sys.argv[1], "AUTOMATIC_BACKUPS": False})  # or it would also stop them at exit
app.extensions["backups"].stop()
print(app.secret_key, app.extensions["backups"].failure, end="")
"""


def test_servers_that_start_and_stop_together_make_one_database_and_one_copy(tmp_path):
    command = [sys.executable, "-c", SERVER_ON_CUE, tmp_path]
    with ExitStack() as running:
        servers = [
            running.enter_context(subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True)) for _ in range(4)
        ]
        assert [server.stdout.readline() for server in servers] == ["ready\n"] * 4
        for server in servers:
            server.stdin.close()
        keys_and_failures = [server.stdout.read() for server in servers]
    app = create_app({"DATA": tmp_path, "AUTOMATIC_BACKUPS": False})
    assert keys_and_failures == [f"{app.secret_key} "] * 4
    assert games_in_copies(app) == [0]


def test_damage_is_never_backed_up_and_is_reported_everywhere(app, host, make_app, tmp_path):
    location = app.config["LOCATION"]
    host.starts(playing=BOOKLET)
    start_and_stop(app)
    good = newest_good_backup(location)
    zero_the_middle(location.file)

    with pytest.raises(Damaged):
        back_up(location, tmp_path / "copy")
    start_and_stop(app)
    assert (list(location.backups.iterdir()), (tmp_path / "copy").exists()) == ([good.file], False)
    assert codes(host.get("/health")) == ["database-damaged"]
    with pytest.raises(Damaged):
        make_app()


KILLED_RESTORE = """
import os, sys
from pathlib import Path
from companion.hosting.backups import restore
from companion.storage.location import locate

data, backup, steps = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])

def count_down(event, arguments):
    global steps
    if event in ("os.rename", "sqlite3.connect") and "companion.sqlite3" in str(arguments):
        steps -= 1
        if steps < 0:
            os._exit(9)

sys.addaudithook(count_down)
restore(locate(data), backup)
"""


def test_a_restore_that_is_killed_at_any_step_never_starts_without_games(app, host, make_app, tmp_path):
    location = app.config["LOCATION"]
    game = host.starts(playing=BOOKLET)
    back_up(location, tmp_path / "copy")
    close(app)
    for steps in range(20):
        shutil.rmtree(location.backups, ignore_errors=True)
        location.file.write_bytes(b"damaged" * 999)
        command = [sys.executable, "-c", KILLED_RESTORE, location.folder, tmp_path / "copy", str(steps)]
        if subprocess.run(command).returncode == 0:
            break
        with pytest.raises(Damaged):
            make_app()
    assert steps > 3
    assert Person(make_app()).get(game.api).json["seen"] == 4


def test_a_blank_database_beside_backups_does_not_start(app, host, make_app):
    host.starts()
    start_and_stop(app)
    file = app.config["LOCATION"].file
    file.unlink()
    with closing(sqlite3.connect(file)) as blank:
        blank.execute("VACUUM")
    with pytest.raises(Damaged, match="blank"):
        make_app()


@pytest.mark.parametrize("connected", [True, False])
@pytest.mark.parametrize("restored", [True, False])
def test_nothing_is_acknowledged_once_the_file_is_deleted_or_replaced(
    app, host, make_app, tmp_path, restored, connected
):
    location = app.config["LOCATION"]
    game = host.starts(playing=BOOKLET[:1])
    back_up(location, tmp_path / "copy")
    if not connected:
        close(app)
    with location.file.open("rb"):  # or the system may give the next file the same number
        location.file.unlink()
        if restored:
            restore(location, tmp_path / "copy")
    body = {"id": "lost", "seen": 1, "ending": "out", "racks": BOOKLET[1]}
    for answer in (host.post(f"{game.api}/rounds", json=body), host.get("/health"), host.get(f"{game.api}/version")):
        assert (answer.status_code, codes(answer)) == (503, ["database-replaced"])
    page = host.get(game.page)
    assert (page.status_code, "Restart the app" in page.text) == (503, True)
    app.extensions["backups"].stop()
    assert location.file.exists() == restored
    if restored:
        assert Person(make_app()).get(game.api).json["seen"] == 1


def test_a_request_that_meets_damage_says_so(app, host):
    game = host.starts()
    close(app)
    with app.config["LOCATION"].file.open("r+b") as file:
        file.write(bytes(100))
    assert codes(host.get(f"{game.api}/version")) == ["database-damaged"]


def test_a_lost_database_does_not_start_as_new_and_a_rotten_backup_is_passed_over(app, host, make_app):
    location = app.config["LOCATION"]
    for _ in range(2):
        host.starts()
        start_and_stop(app)
    newest, older = list_backups(location, "automatic")
    zero_the_middle(newest.file)
    close(app)
    location.file.unlink()
    with pytest.raises(Damaged, match="is missing"):
        make_app()
    assert newest_good_backup(location) == older


def test_a_postgres_url_keeps_its_own_options(make_app, postgres_url):
    with make_app(DATABASE_URL=f"{postgres_url}?options=-c%20work_mem%3D7MB").app_context(), db.engine.connect() as own:
        assert [own.exec_driver_sql(f"SHOW {name}").scalar() for name in ("work_mem", "lock_timeout")] == ["7MB", "5s"]


def test_backups_that_are_fetched_as_the_docs_say_cannot_be_committed(tmp_path):
    root = Path(__file__).parents[2]
    assert "app:/data/backups ~/" in (root / "docs" / "server.md").read_text(encoding="utf-8")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    shutil.copy(root / ".gitignore", tmp_path)
    fetched = ["docs/container/backups/automatic-1.sqlite3", "docs/container/backups/damaged-1.sqlite3-wal"]
    command = ["git", "check-ignore", *fetched, "tests/fixtures/database-0009.sqlite3"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == fetched
