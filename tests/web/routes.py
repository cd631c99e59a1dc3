"""Every route, with what it takes to use it and a clean request to it. A route that is missing here fails the tests."""

import io
import json
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from companion.hosting.households import host_link
from tests.people import BOOKLET, FOUR, Person, fields_in
from tests.photo.drawing import table_of

ANYONE, WATCH, SCORE, OWNER = "anyone", "watch", "score", "owner"
SCOREBOOK = "scorebook"  # acts on the cookie's scorebook
SCOREBOOK_GAME = "scorebook game"  # names a game of the cookie's scorebook
SCOREBOOK_LINK = "scorebook link"
HOST = "host"
MEMBERS, TABLE, EVENING = "members", "table", "evening"  # a club's links
CLUB_LINKS = (MEMBERS, TABLE, EVENING)


class Scene:
    """A household with a game of one round, against which each route's clean request succeeds."""

    def __init__(self, app):
        self.app, self.owner = app, Person(app)
        self.game = self.owner.starts(players=["Secret", *FOUR[1:]], playing=BOOKLET[:1], open=True)
        self.links = {"score": self.game.link, "watch": self.game.links["watch_url"][-32:], "guess": "f" * 32}
        self.links["scorebook"] = self.game.links["scorebook_url"][-32:]

    @cached_property
    def uid(self):
        return self.owner.get("/scorebook.json").json["games"][0]["uid"]

    def opens_a_club(self):
        """An evening of four, whose first sitting is over."""
        self.evening = self.owner.starts_evening(["Secret", *FOUR[1:]], rounds=2)
        self.table = self.evening.plays()[0]
        self.table.change(ended=True)
        self.uid = self.evening.page[-32:]
        urls = self.evening.members, self.evening.cards()[0], self.evening.api
        self.links |= {kind: url[-32:] for kind, url in zip(CLUB_LINKS, urls, strict=True)}

    @property
    def seating_version(self):
        return re.search(r'name="seating_version"[^>]* value="(\w+)', self.owner.get(f"{self.evening.page}/next").text)[
            1
        ]

    def two_entries(self):
        """The ids of two players who never sat together."""
        self.owner.starts(players=["Eli", "Fay"])
        return [self.owner.player_ids()[name] for name in ("Eli", "Ben")]


class Route(NamedTuple):
    need: str
    fields: dict | Callable[[Scene], dict] = {}  # noqa: RUF012
    path: dict = {}  # noqa: RUF012


RACKS = [6, {"away": True}, "", {"unopened": "unable", "rack": 5}]
ROUND = {"ending": "out", "racks": RACKS, "date": "2026-01-01"}
WAITING = {"key": "k", "id": "k", "since": 2, "at": 1.7e9, "removed": False, "ending": "out", "racks": RACKS}
TYPED_ROUND = {"id": "new", "since": 2, "ending": 0, "racks-0": "", "racks-1": "7", "racks-2": "20", "racks-3": "j"}
TYPED_ROUND |= {"states-0": "", "states-1": ""}
OPENING = {"round": 1, "seat": 0, "sets": "r9 r10 r11"}
RULES = {"edition": "classic", "house_rules": {"joker_penalty": 40, "wrap": True, "blocked": "family"}}
SETUP = {**RULES, "rounds": 3, "target": None, "open": None, "starter": 0, "ended": False}
SETUP |= {"date": "2026-01-01", "title": "T", "note": "N", "carried": [1, 2, 3, 4], "carried_wins": [0, 1, 0, 0]}
TYPED_RULES = {"edition": "classic", "joker_penalty": "40", "wrap": "true", "blocked": "family", "tiles": "160"}
TYPED_SETUP = {**TYPED_RULES, "length": "rounds", "rounds": "3", "target": "", "starter": "0", "winner": "wins"}
TYPED_SETUP |= {"carried-0": "5", "carried_wins-0": "1"}
TYPED_GAME = {**TYPED_SETUP, "players-0": "Ana", "players-1": "Ben", "save_as": "Ours"}
TILES = {"sets": "r1 r2 r3", "rack": "r4 j", "declared": 4, "table": "r1 r2 r3", "opened": False, "unlocked": False}
TILES |= {"before": "r1 r2 r3", "played": "r4", "after": "r1 r2 r3 r4"}
SHEET = {**TYPED_RULES, "paper": "a4", "players": "3", "rounds": "4", "title": "T", "names": "Ana, Ben", "lang": "en"}
SCORESHEET = b"Ana,Ben\n5,-5\n"
READING = {**TYPED_RULES, "scores": "points", "players": "Ana,Ben", "dates": "dmy", "year": "2024", "skip": "7-9"}
READING |= {"sheet": "", "code_page": "cp1250", "date": "2026-01-01", "one_game": "true", "again": "true"}
STANDINGS = {"first": "2020-01-01", "last": "2030-01-01", "order": "points", "system": "0", "player": "1"}
FILTERS = {"q": "a", "player": "", "edition": "classic", "deleted": "", "day": "2030-01-01", "game": "5"}


def checking(*fields):
    return RULES | {name: TILES[name] for name in fields}


def after(step, fields=None):
    """Fields for a request that needs something done first."""

    def prepared(scene):
        step(scene)
        return fields or {}

    return prepared


def merging(scene):
    scene.game.play(BOOKLET[2])
    outbox = json.dumps({"device": "d", "waiting": [WAITING]})
    return {"outbox": outbox, "version": scene.game.version, "order": "k", "counted": "k", "earlier": ""}


def unmerging(scene):
    leaving, staying = scene.two_entries()
    merged = scene.owner.submit("/players", leaving=leaving, staying=staying)
    return {"merge": fields_in(merged.text)["merge"][0]}


def rescoring(scene):
    return TYPED_SETUP | {"since": 2, "confirmed": scene.game.version.partition(".")[0]}


def importing(scene):
    scene.owner.imports(SCORESHEET)
    return {"key": scene.owner.form_on("/imports")["key"]}


def deleting(scene):
    scene.owner.submit(f"{scene.game.page}/delete")


def saving_rules(scene):
    scene.owner.submit("/house-rules", name="Ours", edition="xp")


def swapping(scene):
    ids = scene.owner.player_ids()
    return {"seating_version": scene.seating_version, "one": ids["Ben"], "other": ids["Cy"]}


def on_paper(scene):
    boxes = {f"round-2-{seat}": str(seat) for seat in range(4)}
    return boxes | {"version": scene.table.version, "blocked": "", "sat_out": ""}


FORMAT = {"rounds": 3, "seating": "rank", "ranking": "places", "carry": True}
TYPED_FORMAT = TYPED_RULES | FORMAT | {"measure": "places", "ranking": "wins"}
TYPED_FORMAT |= {"title": "T", "date": "2026-01-01", "out_of_season": "yes"}
TURNOUT = {"here": "2", "names": "Wim\nXan", "may_end": "a" * 32}
SEASON = {"first": "2020-01-01", "last": "2030-01-01", "best": "3", "measure": "points", "scoring": "signed"}

ROUTES = {
    "asset": Route(ANYONE, path={"name": "game.css"}),
    "service_worker": Route(ANYONE),
    "scorebook.home": Route(ANYONE, {"pasted": f"https://scores.test/s/{'f' * 32}"}),
    "offline.home": Route(ANYONE),
    "offline.start": Route(ANYONE),
    "offline.board": Route(ANYONE, {"edition": "classic", "joker_penalty": 50}),
    "scorebook.health": Route(ANYONE),
    "setup.new_game": Route(ANYONE, TYPED_GAME),
    "exchange.import_scorebook": Route(ANYONE, lambda scene: {"file": scene.owner.get("/scorebook.json").data}),
    "exchange.import_sheet": Route(ANYONE, READING | {"file": SCORESHEET, "kept": "", "role-Ana": "player", "save": 1}),
    "exchange.import_progress": Route(ANYONE),
    "exchange_api.import_games": Route(ANYONE, READING),
    "referee.first_check": Route(ANYONE, {"game": ""}),
    "referee.check": Route(ANYONE, TILES | TYPED_RULES | {"game": ""}),
    "referee.rules": Route(ANYONE, TYPED_RULES),
    "referee.compare_rules": Route(ANYONE, {"game": ""}),
    "referee.edition_rules": Route(ANYONE, TYPED_RULES),
    "printing.printing": Route(ANYONE, SHEET | {"sheet": "scoresheet", "open": "", "language": ""}),
    "printing.blank_sheet": Route(ANYONE, SHEET | {"game": ""}),
    "referee_api.check_opening": Route(ANYONE, checking("sets")),
    "referee_api.check_rack": Route(ANYONE, checking("rack", "declared")),
    "referee_api.check_turn": Route(ANYONE, checking("before", "played", "after", "opened", "unlocked")),
    "referee_api.best_opening": Route(ANYONE, checking("rack")),
    "referee_api.best_play": Route(ANYONE, checking("table", "rack", "opened")),
    "photo_api.read_photo": Route(ANYONE, {"photo": table_of("r1 r2 r3", size=(300, 200)).photo()}),
    "games_api.create_game": Route(ANYONE, SETUP | {"players": FOUR}),
    "games_api.show_game": Route(WATCH),
    "games_api.show_version": Route(WATCH),
    "game.board": Route(WATCH, {"before": "1"}),
    "game.result": Route(WATCH),
    "game.changes": Route(WATCH, {"before": "2"}),
    "rounds.show_round": Route(WATCH),
    "printing.game_record": Route(WATCH, {"paper": "a4"}),
    "exchange.export_game": Route(WATCH),
    "games_api.change_game": Route(SCORE, SETUP),
    "games_api.rematch": Route(SCORE, SETUP | {"players": FOUR}),
    "games_api.add_seat": Route(SCORE, {"name": "Eli", "carried": 5}),
    "games_api.change_seat": Route(SCORE, {"left": True}),
    "games_api.record_round": Route(SCORE, ROUND | {"id": "new", "seen": 1, "device": "d", "again": False}),
    "games_api.correct_round": Route(SCORE, ROUND),
    "games_api.remove_round": Route(SCORE),
    "games_api.undo_change": Route(SCORE, {"id": "r1", "revision": 1}),
    "games_api.redo_change": Route(SCORE, after(lambda scene: scene.game.undo())),
    "games_api.sync": Route(SCORE, {"device": "d", "now": 1.7e9, "waiting": [WAITING]}),
    "games_api.add_opening": Route(SCORE, OPENING),
    "games_api.tap": Route(SCORE, {"action": "start", "taps": 0}),
    "rounds.new_round": Route(SCORE, TYPED_ROUND),
    "rounds.correct_round": Route(SCORE, TYPED_ROUND),
    "rounds.remove_round": Route(SCORE, lambda scene: {"version": scene.game.version}),
    "rounds.put_round_back": Route(SCORE, after(lambda scene: scene.game.remove("r1"))),
    "rounds.redate_round": Route(SCORE, {"date": "2026-01-01"}),
    "rounds.merge": Route(SCORE, merging),
    "game.undo": Route(SCORE, {"steps": 2, "stay": 1}),
    "setup.rematch": Route(SCORE),
    "setup.changed_rematch": Route(SCORE, TYPED_GAME),
    "setup.settings": Route(SCORE, {"since": 2, "date": "2026-01-01", "title": "T", "note": "N"}),
    "setup.change_rules": Route(SCORE, rescoring),
    "setup.players": Route(SCORE, {"name": "Zed", "carried": "5"}),
    "setup.leave_or_return": Route(SCORE, {"left": "yes"}),
    "setup.names": Route(SCORE, {"since": 2, "players-0": "Wim", "players-1": "Xan"}),
    "setup.end": Route(SCORE),
    "setup.one_more_round": Route(SCORE),
    "game.share": Route(SCORE),
    "rounds.clock": Route(SCORE, {"tap": "start", "taps": 0}),
    "referee.record_opening": Route(SCORE, OPENING),
    "referee.remove_opening": Route(SCORE, OPENING),
    "setup.statistics": Route(OWNER, {"counts": "no"}),
    "setup.delete": Route(OWNER),
    "game.replace_link": Route(OWNER, path={"kind": "score"}),
    "results.history": Route(SCOREBOOK, FILTERS),
    "players.players": Route(SCOREBOOK, lambda scene: {"player": scene.owner.player_ids()["Ben"], "name": "Zed"}),
    "players.unmerge": Route(SCOREBOOK, unmerging),
    "results.standings": Route(SCOREBOOK, STANDINGS),
    "results.standings_sheet": Route(SCOREBOOK, STANDINGS | {"paper": "a4"}),
    "scorebook.show": Route(SCOREBOOK),
    "scorebook.replace_link": Route(SCOREBOOK),
    "scorebook.erase": Route(SCOREBOOK, {"word": "delete"}),
    "saved_rules.house_rules": Route(SCOREBOOK, TYPED_RULES | {"name": "Ours"}),
    "saved_rules.forget_rules": Route(SCOREBOOK_GAME, after(saving_rules, {"name": "Ours"})),
    "exchange.past_imports": Route(SCOREBOOK, {"key": ""}),
    "exchange.undo_import": Route(SCOREBOOK, importing),
    "exchange.export_scorebook": Route(SCOREBOOK),
    "results.restore_game": Route(SCOREBOOK_GAME, after(deleting)),
    "results.erase_game": Route(SCOREBOOK_GAME, after(deleting)),
    "host.overview": Route(HOST, {"page": "0", "new": "1"}),
    "host.invite": Route(HOST),
    "host.remove": Route(HOST, lambda scene: {"scorebook": scene.links["scorebook"]}),
    "scorebook.join": Route(SCOREBOOK_LINK),
    "exchange.copy_and_switch": Route(SCOREBOOK_LINK),
}
CLUB_ROUTES = {
    "clubs_api.create_evening": Route(
        ANYONE, RULES | FORMAT | {"players": FOUR, "date": "2026-01-01", "title": "T", "in_season": False}
    ),
    "clubs_api.finish": Route(EVENING),
    "clubs_api.show_evening": Route(EVENING),
    "clubs_api.add_sitting": Route(
        EVENING, {"present": ["Secret", *FOUR[1:]], "top": 4, "carry": True, "end_tables": True}
    ),
    "clubs_api.show_club_version": Route(MEMBERS),
    "club.watch": Route(MEMBERS),
    "club.watch_evening": Route(MEMBERS),
    "club.watch_season": Route(MEMBERS, SEASON),
    "club.result": Route(MEMBERS),
    "club.wall": Route(MEMBERS),
    "club.evening_sheet": Route(MEMBERS, {"paper": "a4"}, {"part": "ranking"}),
    "club.scoresheets": Route(MEMBERS, {"paper": "a4"}),
    "club.season_sheet": Route(MEMBERS, SEASON | {"paper": "a4"}),
    "club.table": Route(TABLE),
    "evening.home": Route(ANYONE),
    "evening.new_evening": Route(ANYONE, TYPED_FORMAT | TURNOUT | {"uid": "a" * 32}),
    "club.members": Route(ANYONE, {"names": "Wim\nXan"}),
    "club.season": Route(SCOREBOOK, SEASON),
    "club.links": Route(SCOREBOOK, {"name": "Ours"}),
    "club.cards": Route(SCOREBOOK, {"tables": "2", "paper": "a4"}),
    "club.replace_link": Route(SCOREBOOK, path={"which": "cards"}),
    "club.change_member": Route(SCOREBOOK_GAME, lambda scene: {"player": scene.owner.player_ids()["Ben"], "back": ""}),
    "evening.evening": Route(SCOREBOOK_GAME),
    "evening.seat": Route(
        SCOREBOOK_GAME, lambda scene: TURNOUT | {"seating_version": scene.seating_version, "top": ""}, {"step": "next"}
    ),
    "evening.take_back": Route(SCOREBOOK_GAME, lambda scene: {"seating_version": scene.seating_version}),
    "evening.swap": Route(SCOREBOOK_GAME, swapping),
    "evening.arrive": Route(SCOREBOOK_GAME, TURNOUT | {"table": ""}),
    "evening.leave": Route(SCOREBOOK_GAME, lambda scene: {"player": scene.owner.player_ids()["Ben"]}),
    "evening.paper": Route(SCOREBOOK_GAME, on_paper, {"sitting": 1, "table": 1}),
    "evening.finish": Route(SCOREBOOK_GAME, {"may_end": "a" * 32}),
    "evening.reopen": Route(SCOREBOOK_GAME),
    "evening.change_evening": Route(SCOREBOOK_GAME, TYPED_FORMAT),
    "evening.delete_evening": Route(SCOREBOOK_GAME),
    "evening.restore_evening": Route(SCOREBOOK_GAME),
}
ROUTES |= CLUB_ROUTES
_PATH = {"place": 0, "seat": 0, "round_id": "r1", "edition": "classic", "check": "turn", "version": "v"}
_PATH |= {"name": "scoresheet", "kind": "html", "direction": "undo"}


def methods_of(app, endpoint):
    return sorted(next(app.url_map.iter_rules(endpoint)).methods - {"HEAD", "OPTIONS"})


def request_to(scene, endpoint, link=None):
    """A route's URL and clean fields. Without a `link`, it has the one that the route needs."""
    route, (rule,) = ROUTES[endpoint], scene.app.url_map.iter_rules(endpoint)
    if endpoint in CLUB_ROUTES and MEMBERS not in scene.links:
        scene.opens_a_club()
    needed = route.need if route.need in CLUB_LINKS else "scorebook" if route.need == SCOREBOOK_LINK else "score"
    if route.need == HOST:
        with scene.app.app_context():
            scene.links[HOST], needed = host_link(), HOST
    link = scene.links[link or needed]
    values = _PATH | {"link": link, "key": link} | route.path | ({"uid": scene.uid} if "uid" in rule.arguments else {})
    url = scene.app.url_map.bind("").build(endpoint, {name: values[name] for name in rule.arguments})
    return url, route.fields(scene) if callable(route.fields) else route.fields


def send(person, method, url, fields):
    """Bytes among the fields are a file."""
    if method == "GET":
        return person.get(url, query_string={name: each for name, each in fields.items() if type(each) is not bytes})
    if type(fields.get("photo")) is bytes:
        return person.client.open(url, method=method, data=fields["photo"], content_type="image/jpeg")
    if url == "/api/import":
        query = {name: ascii(each).strip("'") for name, each in fields.items() if name != "file"}
        return person.post(url, query_string=query, data=SCORESHEET, content_type="text/csv")
    if url.startswith("/api/"):
        return person.client.open(url, method=method, json=fields)
    form = {name: (io.BytesIO(each), "file") if type(each) is bytes else each for name, each in fields.items()}
    return person.post(url, data={"csrf_token": person.token, **form})
