"""Polls are answered ahead of Flask, and must say just what the view would."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import request_started
from sqlalchemy import text

from companion.games.access import follow_game_link, replace_game_link
from companion.storage.database import db
from tests.people import BOOKLET, codes
from tests.servers import Granian


def poll_of(url):
    return f"/api/games/{url[-32:]}/version"


def test_a_poll_skips_flask_and_gives_the_games_version(app, host):
    game = host.starts(playing=BOOKLET[:1])
    version = host.get(game.api).headers["ETag"].strip('W/"')
    seen_by_flask = []
    with request_started.connected_to(lambda sender: seen_by_flask.append(sender), app):
        answers = [host.get(poll_of(url)) for url in (game.page, game.links["watch_url"])]
    assert [answer.json["version"] for answer in answers] == [version, version]
    assert [answer.headers["Cache-Control"] for answer in answers] == ["no-store", "no-store"]
    assert seen_by_flask == []
    assert host.client.post(poll_of(game.page)).status_code == 405


@pytest.mark.both_databases
def test_a_replaced_or_deleted_link_stops_answering_at_once(app, host):
    game = host.starts()
    watching, scoring = poll_of(game.links["watch_url"]), poll_of(game.page)
    assert [host.get(poll).status_code for poll in (watching, scoring)] == [200, 200]
    with app.app_context():
        replace_game_link(follow_game_link(game.page[-32:]).key, score=False)
    assert [host.get(poll).status_code for poll in (watching, scoring)] == [404, 200]
    host.submit(f"{game.page}/delete")
    assert host.get(scoring).status_code == 404


def test_polls_report_a_failing_database_and_recover(app, host):
    poll = poll_of(host.starts().page)
    with app.app_context():
        db.session.execute(text("ALTER TABLE games RENAME TO hidden"))
        assert codes(host.get(poll)) == ["database-down"]
        db.session.execute(text("ALTER TABLE hidden RENAME TO games"))
    assert host.get(poll).status_code == 200


@pytest.mark.both_databases
def test_no_process_gives_a_phone_an_older_version_after_its_save(server, database_url):
    """Four tables save and poll at once, through the command and two processes of Granian."""
    with Granian(server.data, processes=2, COMPANION_DATABASE_URL=database_url) as granian:

        def play(saver):
            game = saver.new_game(open=True)
            versions = []
            for _ in range(10):
                saver.play(game, BOOKLET[0])
                polled = {each.call("GET", poll_of(game["api_url"]))[1]["version"] for each in [granian, server] * 2}
                assert len(polled) == 1
                versions.append(polled.pop())
            return len(set(versions))

        with ThreadPoolExecutor(4) as tables:
            assert list(tables.map(play, [server, granian] * 2)) == [10] * 4
