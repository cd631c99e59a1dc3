"""Data written by any release must open in every later one. The fixtures are never regenerated."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from companion.hosting.backups import restore
from companion.hosting.households import households
from companion.storage import schema
from companion.storage.database import StorageError, db
from companion.storage.location import locate
from tests.people import BOOKLET, Person, holds

FIXTURES = Path(__file__).parents[1] / "fixtures"


def open_database(file, tmp_path, make_app, database_url):
    restore(locate(tmp_path / "data", database_url), FIXTURES / file)
    person = Person(app := make_app(DATABASE_URL=database_url))
    with app.app_context():
        person.get(f"/s/{households()[0].link}")
    return person


def assert_shows_what_its_release_showed(person, name):
    """Beside each fixture lies what the release that wrote it answered for each of its games.

    One answer is altered: a target that "One more round" had thrown away is back, and its game is ended instead.
    """
    shown = json.loads((FIXTURES / f"{name}.shown.json").read_bytes())
    games = person.games()
    assert len(games) == len(shown)
    for game, expected in zip(games, shown, strict=True):
        assert holds(game.state, expected), (game.state, expected)
        assert [person.get(game.page + part).status_code for part in ("", "/changes", "/record.html")] == [200] * 3


@pytest.mark.both_databases
@pytest.mark.parametrize("file", sorted(each.name for each in FIXTURES.glob("database-*.sqlite3")))
def test_each_database_format_opens(file, tmp_path, make_app, database_url):
    person = open_database(file, tmp_path, make_app, database_url)
    assert_shows_what_its_release_showed(person, file.removesuffix(".sqlite3"))
    person.starts(playing=BOOKLET)


@pytest.mark.both_databases
@pytest.mark.parametrize(
    "name", sorted(each.name.removesuffix(".shown.json") for each in FIXTURES.glob("scorebook-*.shown.json"))
)
def test_each_file_format_imports(host, name):
    host.upload("/import/scorebook", (FIXTURES / f"{name}.json").read_bytes())
    assert_shows_what_its_release_showed(host, name)


@pytest.mark.both_databases
def test_a_migrated_scorebook_has_its_standings_history_rematches_and_rules(tmp_path, make_app, database_url):
    person = open_database("database-0001.sqlite3", tmp_path, make_app, database_url)
    lines = person.standings()
    assert (lines["Cy"].games_won, lines["Cy"].rounds_won, lines["Bo"].rounds, lines["Ben"].rounds) == (1, 2, 1, 4)
    assert ("Rummy-O" in person.reads("/new"), "Restore" in person.reads("/history?deleted=1")) == (True, True)
    booklet = person.games()[-1]
    person.submit(re.search(r"/history/\w+/restore", person.get("/history?deleted=1").text)[0])
    assert booklet.rematch().link in [game.link for game in person.games()]
    assert len(person.games()) == 6
    for _ in range(3):
        booklet.undo()
    assert booklet.racks == [["", 1, 1, 1], BOOKLET[1], BOOKLET[2], ["", 2, 2, 2]]


@pytest.mark.both_databases
@pytest.mark.parametrize("source", ["database", "file"])
def test_an_older_clubs_season_keeps_its_measure(source, tmp_path, make_app, database_url):
    if source == "database":
        person = open_database("database-0004.sqlite3", tmp_path, make_app, database_url)
    else:
        person = Person(make_app(DATABASE_URL=database_url))
        person.upload("/import/scorebook", (FIXTURES / "scorebook-2.json").read_bytes())
    person.starts_evening(["Ana", "Ben"], ranking="points").plays()
    assert "1 evening · Ranked by places · Penalty points" in person.reads("/club/season")


@pytest.mark.both_databases
def test_a_merge_from_an_older_release_can_be_undone(tmp_path, make_app, database_url):
    file = shutil.copy(FIXTURES / "database-0004.sqlite3", tmp_path / "older.sqlite3")
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("INSERT INTO players SELECT 999, min(id), 'Annie', 'annie', 0 FROM scorebooks")
        seat = "SELECT min(seats.rowid) FROM seats JOIN games ON games.id = game_id WHERE NOT deleted"
        connection.execute(f"UPDATE seats SET merged_from = 999 WHERE rowid = ({seat})")
    person = open_database(file, tmp_path, make_app, database_url)
    assert "Annie" not in person.player_ids()
    person.submit("/players/unmerge", merge=person.form_on("/players")["merge"])
    assert "Annie" in person.player_ids()


@pytest.mark.both_databases
def test_the_migrations_make_the_tables_that_the_code_expects(app):
    with app.app_context(), db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.metadata) == []


def test_a_newer_database_is_refused_untouched(tmp_path, make_app):
    file = Path(shutil.copy(FIXTURES / "database-0001.sqlite3", tmp_path / "companion.sqlite3"))
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = file.read_bytes()
    with pytest.raises(StorageError, match="newer release"):
        make_app(".")
    assert (file.read_bytes(), sorted(tmp_path.iterdir())) == (before, [file, tmp_path / "temporary"])


NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9000", "{}"
def upgrade():
    with op.batch_alter_table("games") as games:
        games.add_column(sa.Column("venue", sa.Text))
        games.alter_column("words", nullable=True)
"""


@pytest.mark.both_databases
def test_a_migration_takes_a_copy_first_and_keeps_every_round(tmp_path, make_app, database_url, host, monkeypatch):
    game = host.starts(playing=BOOKLET)
    today = schema.formats()[0]
    migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions" / "9000_next.py").write_text(NEXT_MIGRATION.format(today))
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    assert Person(make_app(DATABASE_URL=database_url)).get(game.api).json == game.state
    assert game.column("total") == [-24, -54, 45, 33]
    (copy,) = (tmp_path / "data" / "backups").glob("before-migration-*")
    with closing(sqlite3.connect(copy)) as connection:
        assert connection.execute("SELECT version_num, count(*) FROM alembic_version, changes").fetchone() == (
            today,
            5,
        )


def test_alembic_alone_finds_the_migrations_and_the_models(tmp_path):
    """As docs/architecture.md says to run it."""
    environment = os.environ | {"COMPANION_DATA": str(tmp_path)}
    for command in (["upgrade", "head"], ["check"]):
        alembic = [sys.executable, "-m", "alembic", *command]
        ran = subprocess.run(alembic, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
    assert "No new upgrade operations" in ran.stdout
