import json
from itertools import islice

import pytest

from tests.people import BOOKLET, NO_RATES, Person, codes
from tests.web.routes import ROUTES, Scene, methods_of, request_to, send

ODD_TEXT = ["", "a\0b", "-1", "9" * 30, "9" * 5000, "²", "../%s {0} {{7*7}}", "0001-01-01"]
ODD_JSON = [*ODD_TEXT, "\ud800", None, True, -1, 10**30, float("nan"), [[]], {"\ud800": 1}, [None] * 9]


def spoiled(value, odd):
    """Copies of a value, each with one part replaced by something odd."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for place, part in parts:
        for other in (*odd, *spoiled(part, odd)):
            copy = value.copy()
            copy[place] = other
            yield copy


def assert_handled(response, *about):
    assert response.status_code < 500, about
    if response.status_code >= 400 and response.is_json:
        assert response.json["problems"][0]["message"], about


@pytest.mark.parametrize("share", range(6))
def test_a_clean_request_succeeds_and_no_odd_value_in_it_causes_a_server_error(make_app, some_database, share):
    app = make_app(DATABASE_URL=some_database, PER_MINUTE=NO_RATES)
    for endpoint in list(ROUTES)[share::6]:
        try_odd_values(app, endpoint)


def try_odd_values(app, endpoint):
    method = methods_of(app, endpoint)[-1]
    url, clean = request_to(scene := Scene(app), endpoint)
    assert send(scene.owner, "GET", url, {}).status_code in (200, 302, 303, 405), endpoint
    status = send(scene.owner, method, url, clean).status_code
    assert status < 400, endpoint
    assert method == "GET" or url.startswith("/api/") or status == 303, endpoint

    odd = ODD_JSON if url.startswith("/api/") else ODD_TEXT
    for number in range(len(list(spoiled(clean, odd)))):
        response = send(scene.owner, method, url, next(islice(spoiled(clean, odd), number, None)))
        if response.status_code in (403, 404, 409):  # the game may have moved on, which would hide the rest
            url, clean = request_to(scene := Scene(app), endpoint)
            response = send(scene.owner, method, url, next(islice(spoiled(clean, odd), number, None)))
        assert_handled(response, endpoint, number)
    board = scene.game.page
    for page in (board, f"{board}/changes", f"{board}/game.csv", "/history", "/standings") if method != "GET" else ():
        assert_handled(scene.owner.get(page), endpoint, page)


def with_unknown_field(value):
    """Copies of a JSON value, each with a field added to one of its objects."""
    if isinstance(value, dict):
        yield value | {"unheard_of": None}
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for place, part in parts:
        for other in with_unknown_field(part):
            copy = value.copy()
            copy[place] = other
            yield copy


def test_every_call_refuses_a_field_that_it_does_not_know_at_any_depth(make_app):
    app = make_app(PER_MINUTE=NO_RATES)
    takes_a_file = ("photo_api.read_photo", "exchange_api.import_games")
    calls = [endpoint for endpoint in ROUTES if "_api." in endpoint and endpoint not in takes_a_file]
    refused = []
    for endpoint in calls:
        for method in {"POST", "PUT", "PATCH"}.intersection(methods_of(app, endpoint)):
            url, clean = request_to(scene := Scene(app), endpoint)
            version = scene.game.version
            for body in with_unknown_field(clean):
                response = send(scene.owner, method, url, body)
                assert (response.status_code, codes(response)) == (422, ["unknown-field"]), (endpoint, body)
                refused.append(response.json["problems"][0]["field"])
            assert scene.game.version == version
    assert {"unheard_of", "house_rules.unheard_of", "racks.1.unheard_of", "waiting.0.racks.3.unheard_of"} <= {*refused}


def test_a_field_of_another_call_is_refused_too(host):
    assert codes(host.starts().record(BOOKLET[0], starter=2)) == ["unknown-field"]
    body = {"edition": "runo", "table": "", "rack": "r1", "unlocked": True}
    assert codes(host.post("/api/check/play", json=body)) == ["unknown-field"]


def test_a_round_that_waited_on_a_phone_of_the_previous_release_is_taken(host):
    game = host.starts()
    racks = ["", {"away": True, "rack": "7 j"}, {"away": True, "rack": None}, {"unopened": "unable", "rack": 5}]
    waiting = {
        "key": "k",
        "id": "k",
        "ending": "out",
        "racks": racks,
        "removed": False,
        "since": 1,
        "at": 1.7e9,
    }
    assert host.post(f"{game.api}/sync", json={"device": "", "now": 1.7e9, "waiting": [waiting]}).status_code == 200
    assert game.column("total") == [5, 0, 0, -5]


def test_null_is_a_fields_default(host):
    game = host.starts(house_rules={"wrap": True}, title="Friday")
    assert game.record(BOOKLET[0], device=None, again=None, date=None).status_code == 201
    assert game.change(house_rules=None, rounds=None).status_code == 200
    assert (game.state["house_rules"], game.state["title"], game.state["length"]["rounds"]) == ({}, "Friday", 4)


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b"7", b"[" * 100_000, b"[" * 40_000 + b"]" * 40_000, b'{"edition":' + b"9" * 9000 + b"}"],
    ids=len,
)
def test_an_unreadable_body_is_refused(host, body):
    response = host.post("/api/games", data=body, content_type="application/json")
    assert response.status_code in (400, 422)
    assert codes(response)
    assert host.upload("/import/scorebook", body).status_code == 422


def test_no_value_in_a_scorebook_file_causes_a_server_error(make_app, some_database):
    host = Person(app := make_app(DATABASE_URL=some_database, PER_MINUTE=NO_RATES))
    game = host.starts("tournament", ["Ana", "Ben"], [["", {"unopened": "unable"}]])
    game.tap("start")
    host.post(f"{game.api}/openings", json={"round": 1, "seat": 0, "sets": "r1 r2 r3"})
    importer, uid = Person(app), host.get("/scorebook.json").json["games"][0]["uid"]
    for number, file in enumerate(spoiled(host.get("/scorebook.json").json, ["\0", "\ud800", None, 0, 10**30, []])):
        content = json.dumps(file).replace(uid, f"{number:032x}").replace("Ben", f"Ben {number}").encode()
        assert_handled(importer.upload("/import/scorebook", content), file)
    assert importer.get("/standings").status_code == 200
    assert [importer.get(f"{each.page}/changes").status_code for each in importer.games()] == [200] * 20


@pytest.mark.both_databases
def test_odd_paths_cookies_and_headers(host):
    game = host.starts(playing=BOOKLET[:1])
    for url in ("/g/%00", "/rules/%00", f"{game.page}/rounds/{'9' * 30}", "/check?game=%00", "/static/v/../../x"):
        assert host.get(url).status_code == 404
    assert game.remove("%00").status_code == 404
    for zone in ("../../etc/passwd", "America", "x" * 999, "zone.tab"):
        host.client.set_cookie("companion-zone", zone)
        assert host.get("/standings", headers={"If-None-Match": '"'}).status_code == 200


def test_sizes_past_the_limits_are_refused(host):
    too_large = host.post("/api/check/rack", json={"edition": "xp", "rack": "7 " * 600_000})
    assert (too_large.status_code, too_large.json["problems"][0]["message"][-5:]) == (413, "1 MB.")
    assert codes(host.post("/api/check/rack", json={"edition": "xp", "rack": "7 " * 201})) == ["too-many-tiles"]


def test_a_game_holds_10000_rounds(host):
    game = host.starts_long(10_000)
    assert codes(game.record(["", 1])) == ["too-many-rounds"]
    assert game.correct("row-1", ["", 1]).status_code == 200


@pytest.mark.parametrize(
    ("kind", "method", "url", "body"),
    [
        ("games", "POST", "/api/games", {"edition": "xp", "players": ["A", "B"]}),
        ("searches", "POST", "/api/check/play", {"edition": "xp", "table": "", "rack": "r1"}),
        ("PDFs", "GET", "/print/cards/xp.pdf", None),
    ],
)
def test_each_address_has_its_rate(make_app, kind, method, url, body):
    client = make_app(PER_MINUTE={kind: 3}).test_client()
    assert [client.open(url, method=method, json=body).status_code == 429 for _ in range(4)] == [False] * 3 + [True]
    assert client.open(url, method=method, json=body, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code < 300
