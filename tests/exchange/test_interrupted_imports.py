"""An import that is killed, one that runs beside a starting process, and an upload that finds no room."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from companion.exchange import importing
from companion.exchange.importing import progress_of
from tests.exchange.test_scorebook_file import exported, rows
from tests.people import Person, words
from tests.servers import require

# Imports a file through the page, a game at a time, and waits for a line of input once the first is in the database.
PAUSING_IMPORT = """
import sys
from pathlib import Path
from companion import create_app
from companion.exchange import importing
from tests.people import Person, words

data, database_url, link, file = sys.argv[1:]
touch = importing._touch

def batches(games):
    first, *others = games
    yield [first]
    print(keys[0], flush=True)
    input()
    yield others

keys = []
importing._touch = lambda ticket, done: keys.append(ticket.key) or touch(ticket, done)
importing.batches = batches
person = Person(create_app({"DATA": data, "DATABASE_URL": database_url}))
person.get(link)
print(words(person.upload("/import/scorebook", Path(file).read_bytes())))
"""


@contextmanager
def half_done_import(app, person, database_url, file):
    """Yields the other process, and its import's key."""
    other = Person(app)
    for players in (["Gil", "Hal"], ["Ida", "Jo"]):
        other.starts(players=players)
    file.write_bytes(exported(other))
    arguments = [app.config["LOCATION"].folder, database_url or "", person.scorebook_url, file]
    command = [sys.executable, "-X", "utf8", "-c", PAUSING_IMPORT, *arguments]
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        yield process, process.stdout.readline().strip()


def uploads(app):
    return list(app.config["LOCATION"].folder.rglob("scorebook.json"))


@pytest.mark.both_databases
def test_the_next_start_clears_up_after_a_killed_import(app, host, make_app, database_url, tmp_path):
    host.starts(players=["Eli", "Fay"])
    with half_done_import(app, host, database_url, tmp_path / "file") as (process, key):
        process.kill()
    assert (rows(app), len(uploads(app))) == ([3, 4, 8], 1)
    with make_app(DATABASE_URL=database_url).app_context():
        assert progress_of(key)[1].refusal == ["The import was stopped."]
    assert (rows(app), uploads(app)) == ([2, 3, 6], [])
    assert [file.name for file in app.config["LOCATION"].temporary.iterdir() if key in file.name] == []


@pytest.mark.both_databases
def test_a_start_leaves_a_running_import_alone(app, host, make_app, database_url, tmp_path, monkeypatch):
    host.starts(players=["Eli", "Fay"])
    with half_done_import(app, host, database_url, tmp_path / "file") as (process, _key):
        if database_url:
            make_app("another machine", DATABASE_URL=database_url)
        monkeypatch.setattr(importing, "GIVEN_UP_AFTER", 0)  # as after a laptop's sleep
        make_app(DATABASE_URL=database_url)
        assert "2 games were added" in process.communicate("\n")[0]
    assert (len(host.games()), uploads(app)) == (3, [])


def test_a_full_temporary_folder_is_named(host, monkeypatch):
    require(Path("/dev/full").exists(), "This system has no device that is always full")
    content = bytes(2_000_000)
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="file"\r\n\r\n'
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Path("/dev/full").open("rb+", buffering=0))  # noqa: SIM115
    page = host.post(
        "/import/scorebook", data=head + content + b"\r\n--x--", content_type="multipart/form-data; boundary=x"
    )
    assert (page.status_code, "disk is full" in words(page)) == (503, True)
