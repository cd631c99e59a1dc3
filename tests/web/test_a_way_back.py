"""Every form, sent once: one that loses a round or a link for good asks first."""

from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from sqlalchemy import select

from companion.storage.database import db, reading
from companion.storage.models import Club, Game, Scorebook, StoredChange, TableCard
from tests.people import Person
from tests.web.routes import ROUTES, Scene, methods_of, request_to, send
from tests.web.tour import tour

LINKS = (Scorebook.link, Club.watch_link, TableCard.key)


def irreplaceable(app):
    """Each change that holds a round, and each link that leads to one."""
    has_rounds = StoredChange.change.contains('"rounds":[')
    played = select(StoredChange.change, Game.score_link, Game.watch_link).join(Game).where(has_rounds)
    with app.app_context(), reading():
        queries = [played, *map(select, LINKS)]
        return {value for query in queries for row in db.session.execute(query) for value in row}


def loses_something(app, endpoint):
    scene = Scene(app)
    url, fields = request_to(scene, endpoint)
    if url.startswith("/api/"):
        return False
    before = irreplaceable(app)
    assert send(scene.owner, "POST", url, fields).status_code < 400, endpoint
    return not before <= irreplaceable(app)


def test_what_cannot_be_undone_asks_first(app):
    posted = [endpoint for endpoint in ROUTES if "POST" in methods_of(app, endpoint)]
    losing = {endpoint for endpoint in posted if loses_something(app, endpoint)}
    assert {"scorebook.erase", "game.replace_link"} < losing

    host = Person(app)
    urls = tour(host, ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay"], "Friday")
    host.imports(b"Ana,Ben\n5,-5\n")
    asking = set()
    for url in urls:
        for form in BeautifulSoup(host.get(url).text, "html.parser").select("form[method=post][action]"):
            endpoint, _values = app.url_map.bind("").match(urlsplit(form["action"]).path, "POST")
            if endpoint in losing:
                assert form.find_parent("details"), (url, endpoint)
                asking.add(endpoint)
    assert asking == losing
