"""What a person does with the app, through Flask's test client."""

import html
import io
import re
from collections import defaultdict
from datetime import date
from html.parser import HTMLParser
from urllib.parse import urlsplit

from pypdf import PdfReader

from companion.games.starting import NewGame, new_game, start_game, with_rounds
from companion.rules.house_rules import HOUSE_RULES
from companion.rules.rounds import WENT_OUT, Round, Total
from companion.rules.scoring import PlayedRound
from companion.scorebook.standings import Period, standings
from companion.storage.links import follow_scorebook_link

FOUR = ["Ana", "Ben", "Cy", "Dee"]
NO_RATES = defaultdict(lambda: 10**6)
AWAY = {"away": True}
BOOKLET = [["", 5, 16, 3], [6, 11, "", 5], [32, 13, 2, ""], [10, 25, "", 6]]
# Each choice of each house rule, and 10 for a number.
EVERY_HOUSE_RULE = [{name: value} for name, rule in HOUSE_RULES.items() for value in rule.choices or [10]]
# Every rule that changes points changes the second player's total in these rounds.
TELLING_ROUNDS = [["", "r7 j", 3, 60], [4, "", 2, 9], [5, 2, 40, 8], [7, 12, 30, 9], ["", 1, 5, 5]]


def words(response):
    """A page's visible text."""
    markup = re.sub(r"<script.*?</script>|</?(bdi|b|small)\b[^>]*>", "", response.text, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def beside(field, response):
    return re.search(f'id="{field}-error">([^<]*)', response.text)[1]


def seated(*names):
    return {f"players-{seat}": name for seat, name in enumerate(names)}


class _Fields(HTMLParser):
    """What a browser would send of a page's forms."""

    def __init__(self):
        super().__init__()
        self.sent, self.name = {}, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self.name = given["name"]
        elif tag == "option" and self.name and ("selected" in given or self.name not in self.sent):
            self.sent[self.name] = [given["value"]]
        elif tag == "input" and ("checked" in given or given.get("type") not in ("radio", "checkbox")):
            self.sent.setdefault(given.get("name"), []).append(given.get("value") or "")

    def handle_data(self, text):
        if self.lasttag == "textarea" and self.name:
            self.sent[self.name] = [text.removeprefix("\r\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.name = None


def fields_in(markup):
    reader = _Fields()
    reader.feed(markup)
    sent = {name: values for name, values in reader.sent.items() if name not in ("csrf_token", "once", None)}
    return {name: values[0] if len(values) == 1 else values for name, values in sent.items()}


def paths(links):
    return {name: urlsplit(url).path for name, url in links.items() if name.endswith("_url")}


def codes(response):
    return [problem["code"] for problem in response.json["problems"]]


def holds(value, part):
    """Whether JSON has everything in `part`, which may leave fields out, though not all. "…" is any value."""
    if isinstance(part, dict):
        if not part:
            return value == {}
        return all(holds(value[name], each) for name, each in part.items())
    if isinstance(part, list):
        return len(value) == len(part) and all(map(holds, value, part))
    return bool(value) if part == "…" else value == part


def pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


class Person:
    """One browser, with its cookies."""

    def __init__(self, app):
        self.app, self.client = app, app.test_client()
        self.get, self.post = self.client.get, self.client.post
        self._token = None

    @property
    def token(self):
        self._token = self._token or re.search(r'name="csrf_token" value="([^"]+)', self.get("/new").text)[1]
        return self._token

    def submit(self, url, /, *parts, **more):
        fields = {name: value for part in (*parts, more) for name, value in part.items()}
        return self.post(url, data={"csrf_token": self.token, **fields}, follow_redirects=True)

    def undoes(self, response):
        """Taps the Undo beside a page's message."""
        url, form = re.search(r'role="status">.*?action="([^"]+)"(.*?</form>)', response.text, re.S).groups()
        return self.submit(html.unescape(url), fields_in(form))

    def form_on(self, url):
        return fields_in(self.get(url).text)

    def upload(self, url, content, **fields):
        return self.submit(url, file=(io.BytesIO(content), "file"), **fields)

    def reads(self, url):
        response = self.get(url, follow_redirects=True)
        assert response.status_code == 200, words(response)
        return words(response)

    def starts(self, edition="sabra-2019", players=FOUR, playing=(), **settings):
        game = Game(self.client, self.post("/api/games", json={"edition": edition, "players": players, **settings}))
        for racks in playing:
            game.play(racks)
        return game

    def starts_long(self, rounds):
        """A game of two, in a scorebook of its own."""
        game = new_game(NewGame(edition="classic", players=FOUR[:2], open=True), date(2020, 1, 1))
        deals = [PlayedRound(entry=Round("out", (WENT_OUT, Total(at % 9 + 1)))) for at in range(rounds)]
        with self.app.app_context():
            scorebook, game = start_game(None, with_rounds(game, deals))
        self.get(f"/s/{scorebook.link}")
        return Game(self.client, link=game.score_link)

    def starts_evening(self, players, edition="classic", rounds=1, **settings):
        body = {"edition": edition, "players": players, "rounds": rounds, **settings}
        return Evening(self, self.post("/api/evenings", json=body))

    def games(self):
        """Those on the first page of the history."""
        return [Game(self.client, link=link) for link in re.findall(r'href="/g/(\w{32})"', self.get("/history").text)]

    def standings(self, *period, order=None, system_number=None):
        with self.app.app_context():
            scorebook = follow_scorebook_link(self.scorebook_url[-32:])
            found = standings(scorebook.id, Period(*period), order=order, system_number=system_number)
            return {line.name: line for line in found.lines}

    def imports(self, content, edition="sabra-2019", **query):
        query = {"edition": edition, **query}
        return self.post("/api/import", query_string=query, data=content, content_type="text/csv")

    @property
    def scorebook_url(self):
        return re.search(r"/s/\w{32}", self.get("/scorebook").text)[0]

    def player_ids(self):
        page = self.get("/history").text
        return {html.unescape(name): id for id, name in re.findall(r'<option value="(\d+)">([^<]+)', page)}


class Evening:
    def __init__(self, organiser, created):
        assert created.status_code == 201, created.json
        self.organiser = organiser
        self.api, self.members = (urlsplit(created.json[name]).path for name in ("api_url", "watch_url"))

    @property
    def state(self):
        response = self.organiser.get(self.api)
        assert response.status_code == 200, response.json
        return response.json

    @property
    def page(self):
        return self.organiser.get("/club").location

    @property
    def ranking(self):
        return [(line["place"], line["name"], line["wins"], line["points"]) for line in self.state["ranking"]]

    def seat(self, **body):
        return self.organiser.post(f"{self.api}/sittings", json=body)

    def finish(self):
        return self.organiser.post(f"{self.api}/finish", json={})

    def tables(self, sitting=-1):
        tables = self.state["sittings"][sitting]["tables"]
        return [Game(self.organiser.client, link=table["api_url"][-32:]) for table in tables]

    def plays(self, **body):
        """A sitting of one round. At each table the first in the alphabet goes out, and the next hold 1, 2 and 3."""
        response = self.seat(**body)
        assert response.status_code == 201, response.json
        for table in self.tables():
            names = table.column("name")
            table.play([sorted(names).index(name) or "" for name in names])
        return self.tables()

    def cards(self, tables=2):
        sheet = self.organiser.get(f"/club/cards.html?tables={tables}").text
        return re.findall(r"/t/\w{32}", sheet)


class Game:
    def __init__(self, client, created=None, link=None):
        if created:
            assert created.status_code == 201, created.json
            self.links = paths(created.json)
        self.client, self.link = client, link or self.links["score_url"][-32:]
        self.api, self.page = f"/api/games/{self.link}", f"/g/{self.link}"

    @property
    def state(self):
        return self.client.get(self.api).json

    @property
    def result(self):
        """The state, without the counters that only ever go up."""
        state = self.state
        return state | {"seen": 0, "rounds": [each | {"revision": 0} for each in state["rounds"]]}

    @property
    def racks(self):
        return [each["racks"] for each in self.state["rounds"]]

    @property
    def version(self):
        return self.client.get(f"{self.api}/version").json["version"]

    def column(self, name):
        return [player[name] for player in self.state["players"]]

    def record(self, racks, ending=None, **more):
        seen = self.state["seen"]
        body = {"id": f"r{seen + 1}", "seen": seen, "ending": ending or ("out" if "" in racks else "blocked")}
        return self.client.post(f"{self.api}/rounds", json=body | {"racks": racks} | more)

    def play(self, racks):
        response = self.record(racks)
        assert response.status_code == 201, response.json

    def correct(self, round_id, racks, **headers):
        body = {"ending": "out" if "" in racks else "blocked", "racks": racks}
        return self.client.put(f"{self.api}/rounds/{round_id}", json=body, headers=headers)

    def remove(self, round_id):
        return self.client.delete(f"{self.api}/rounds/{round_id}")

    def undo(self, **revision):
        return self.client.post(f"{self.api}/undo", json=revision)

    def redo(self):
        return self.client.post(f"{self.api}/redo", json={})

    def join(self, name, **more):
        return self.client.post(f"{self.api}/seats", json={"name": name, **more})

    def leave(self, seat, left=True):
        return self.client.patch(f"{self.api}/seats/{seat}", json={"left": left})

    def rematch(self, **settings):
        return Game(self.client, self.client.post(f"{self.api}/rematch", json=settings))

    def change(self, **settings):
        return self.client.patch(self.api, json=settings)

    def tap(self, action):
        taps = (self.state["clock"] or {"taps": 0})["taps"]
        return self.client.post(f"{self.api}/clock", json={"action": action, "taps": taps})
