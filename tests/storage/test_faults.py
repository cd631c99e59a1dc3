import random
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event

from companion.storage.database import db
from tests.people import BOOKLET, codes, words
from tests.servers import kill_while_writing


def on_every_connection(app, pragma):
    with app.app_context():
        event.listen(db.engine, "checkout", lambda connection, *_: connection.execute(f"PRAGMA {pragma}"))


@pytest.mark.both_databases
def test_killing_the_server_loses_no_acknowledged_round(server):
    kill_while_writing(server, random.Random(1), times=3)  # it checks every round after each restart


def test_a_locked_database_is_named_and_the_form_is_kept(app, host):
    game = host.starts()
    on_every_connection(app, "busy_timeout = 20")
    typed = {
        "csrf_token": host.token,
        "id": "a",
        "since": 1,
        "ending": 0,
        "racks-0": "",
        "racks-1": "7 9 j",
        "racks-2": 3,
        "racks-3": 4,
    }
    with closing(sqlite3.connect(app.config["LOCATION"].file)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        assert codes(game.record(BOOKLET[0])) == ["database-busy"]
        page = host.post(f"{game.page}/rounds/new", data=typed, headers={"Origin": "http://localhost"})
    assert (page.status_code, "Another program is using the database" in words(page)) == (503, True)
    assert 'value="7 9 j"' in page.text
    assert game.record(BOOKLET[0]).status_code == 201


def test_a_full_disk_is_named_and_nothing_is_half_written(app, host):
    game = host.starts(open=True)
    on_every_connection(app, "max_page_count = 1")  # SQLite then reports exactly what a full disk makes it report
    saved = 0
    while (response := game.record(BOOKLET[0])).status_code == 201:
        saved += 1
    assert (response.status_code, codes(response)) == (503, ["disk-full"])
    assert game.column("total")[0] == 24 * saved
    assert host.standings()["Ana"].points == 24 * saved
