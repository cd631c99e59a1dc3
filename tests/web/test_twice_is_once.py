"""Every route that writes, asked twice: the second time changes nothing more."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from sqlalchemy import select

from companion.storage.database import db, reading
from tests.people import Person, seated, words
from tests.web.routes import ROUTES, Scene, methods_of, request_to, send
from tests.web.tour import tour

# A program that sends these twice means it, as the pages for programmers say.
REPEATED_ON_PURPOSE = {
    "games_api.create_game",  # without an id
    "exchange_api.import_games",  # with again=true
    "clubs_api.create_evening",
    "clubs_api.add_sitting",  # seats an unplayed sitting again
}
POSTING_FORM = re.compile(r'<form[^>]*"post".*?</form>', re.S)


def everything_stored(app):
    with app.app_context(), reading():
        return {name: db.session.execute(select(table)).all() for name, table in db.metadata.tables.items()}


def copy_of(person):
    """The same browser before an answer reached it: that answer's cookies are lost."""
    other = Person(person.app)
    for name, value in person.get("/health").request.cookies.items():
        other.client.set_cookie(name, value)
    other._token = person.token
    return other


@pytest.mark.parametrize("answer_arrived", [True, False])
def test_a_second_sending_of_any_write_changes_nothing(app, answer_arrived):
    swept = []
    changed = []
    for endpoint in sorted(ROUTES.keys() - REPEATED_ON_PURPOSE):
        for method in set(methods_of(app, endpoint)) - {"GET"}:
            scene = Scene(app)
            url, fields = request_to(scene, endpoint)
            is_form = not url.startswith("/api/")
            if is_form:
                fields = fields | {"once": "tap"}
            assert scene.owner.token
            again = scene.owner if answer_arrived else copy_of(scene.owner)

            first = send(scene.owner, method, url, fields)
            stored = everything_stored(app)
            second = send(again, method, url, fields)

            assert first.status_code < 400, endpoint
            if everything_stored(app) != stored:
                changed.append(endpoint)
            if is_form:
                assert (second.status_code, second.location) == (first.status_code, first.location), endpoint
                assert again.get("/scorebook").status_code == scene.owner.get("/scorebook").status_code, endpoint
            swept.append(endpoint)
    assert changed == []
    assert len(swept) > 50


def test_every_form_that_posts_can_be_told_from_its_repeat(host):
    urls = tour(host, ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay"], "Friday")
    forms = [(url, form) for url in urls for form in POSTING_FORM.findall(host.get(url).text)]
    assert len(forms) > 30
    assert [url for url, form in forms if 'name="once"' not in form] == []


def test_taps_that_overlap_start_one_game_in_one_scorebook(host):
    fields = {"once": "tap", "edition": "classic", **seated("Ana", "Ben")}
    assert host.token
    phones = [copy_of(host) for _tap in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda phone: phone.submit("/new", fields), phones))
    assert len({phone.scorebook_url for phone in phones}) == 1
    assert len(phones[0].games()) == 1


def test_the_same_thing_done_again_on_purpose_counts(host):
    pages = count()
    fields = {"edition": "classic", **seated("Ana", "Ben")}
    for _game in range(2):
        host.submit("/new", fields, once=next(pages))
    assert len(host.games()) == 2


def test_a_form_that_was_refused_can_be_sent_again(host):
    game = host.starts()
    fields = {"name": "Ana", "once": "tap"}
    assert "Ana" in words(host.submit(f"{game.page}/players", fields))
    assert game.column("left") == [False] * 4
    game.leave(0)
    host.submit(f"{game.page}/players", fields)
    assert game.column("left") == [False] * 4
