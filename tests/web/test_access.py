import logging
import re

import pytest

from tests.people import BOOKLET, Person, words
from tests.web import routes
from tests.web.routes import ROUTES, Scene, methods_of, request_to, send

# What each visitor brings (a cookie, and the link that they put in the URL), and what that must allow.
VISITORS = {
    "a stranger who guesses": ("none", "guess", {routes.ANYONE}),
    "a watcher": ("none", "watch", {routes.ANYONE, routes.WATCH}),
    "a scorer": ("none", "score", {routes.ANYONE, routes.WATCH, routes.SCORE}),
    "a scorebook link as a game link": ("none", "scorebook", {routes.ANYONE, routes.SCOREBOOK_LINK}),
    "a neighbour who watches": ("other", "watch", {routes.ANYONE, routes.WATCH, routes.SCOREBOOK}),
    "a neighbour who scores": ("other", "score", {routes.ANYONE, routes.WATCH, routes.SCORE, routes.SCOREBOOK}),
    "the owner": (
        "own",
        "score",
        {route.need for route in ROUTES.values()} - {routes.SCOREBOOK_LINK, routes.HOST, *routes.CLUB_LINKS},
    ),
}


def test_every_route_is_in_the_table(app):
    assert {rule.endpoint for rule in app.url_map.iter_rules()} == set(ROUTES)


@pytest.mark.parametrize("visitor", VISITORS)
def test_every_route_against_every_link(app, visitor):
    cookie, kind, allowed = VISITORS[visitor]
    is_spent = True
    for endpoint, (need, prepare, _path) in ROUTES.items():
        for method in methods_of(app, endpoint):
            if is_spent:
                scene = Scene(app)
                person = scene.owner if cookie == "own" else Person(app)
                if cookie == "other":
                    person.starts()
            is_spent = callable(prepare) or (need in allowed and (method != "GET" or need == routes.SCOREBOOK_LINK))
            url, fields = request_to(scene, endpoint, kind)
            before = scene.owner.get("/scorebook.json").data

            response = send(person, method, url, fields)
            assert (response.status_code not in (403, 404)) == (need in allowed), (method, endpoint)
            if cookie == "own" or (need == routes.SCOREBOOK_LINK and need in allowed):
                continue
            seen = f"{response.headers}{response.data}"
            stronger = {"scorebook", "score"} - {kind}
            assert [name for name in stronger if scene.links[name] in seen] == [], (method, endpoint)
            if need not in allowed or need not in (routes.WATCH, routes.SCORE):
                assert "Secret" not in seen, (method, endpoint)
            if need not in allowed or need != routes.SCORE:
                assert scene.owner.get("/scorebook.json").data == before, (method, endpoint)


def test_every_form_needs_its_token(app):
    statuses = {}
    for endpoint in (each for each in ROUTES if "POST" in methods_of(app, each)):
        scene = Scene(app)
        statuses[endpoint] = scene.owner.post(request_to(scene, endpoint)[0], data={"word": "delete"}).status_code
    assert statuses == {endpoint: 415 if "_api." in endpoint else 400 for endpoint in statuses}
    assert len(statuses) > 40


def test_an_expired_form_of_ours_can_be_sent_again_but_not_another_sites(host):
    for origin, offered in (("http://localhost", True), ("http://elsewhere.test", False)):
        response = host.post("/new", data={"players-0": "Ana"}, headers={"Origin": origin})
        assert ('value="Ana"' in response.text) == offered


@pytest.mark.parametrize("page", ["/check/opening?sets=r9 r10 r11&", "/rules?", "/print?", "/print/rules/xp.html?"])
def test_a_watch_link_shows_no_score_link_even_to_the_owner(host, page):
    game = host.starts()
    response = host.get(f"{page}game={game.links['watch_url'][-32:]}")
    assert response.status_code == 200
    assert game.link not in response.text


def test_replacing_a_score_link_closes_the_whole_chain(host, guest):
    game = host.starts(playing=BOOKLET)
    rematch = guest.submit(f"{game.page}/rematch").request.path
    new = host.submit(f"{rematch}/share/score").request.path.removesuffix("/share")
    assert [guest.get(url).status_code for url in (rematch, game.page, game.links["watch_url"])] == [404] * 3
    assert guest.submit(f"{game.page}/rematch").status_code == 404
    assert "can no longer open its last game" in guest.reads("/")
    assert (host.get(new).status_code, "can no longer open" in host.reads("/"), len(host.games())) == (200, False, 2)


def test_a_watch_link_follows_rematches_until_it_is_replaced(host, guest):
    game = host.starts(playing=BOOKLET)
    second = game.rematch()
    second.play(BOOKLET[0])
    third = second.rematch()
    assert guest.get(game.links["watch_url"]).location == third.links["watch_url"]
    host.submit(f"{third.page}/share/watch")
    assert [guest.get(each.links["watch_url"]).status_code for each in (game, second, third)] == [404] * 3


def shown_by(person, watch_url):
    return person.get(watch_url, follow_redirects=True).request.path


@pytest.mark.parametrize("way_back", ["play on", "play", "delete"])
def test_a_watch_link_comes_back_from_a_rematch_that_was_a_mistake(host, guest, way_back):
    game = host.starts(playing=BOOKLET[:3] if way_back == "play" else BOOKLET)
    rematch = game.rematch()
    old, new = game.links["watch_url"], rematch.links["watch_url"]
    assert shown_by(guest, old) == new
    version = rematch.version
    if way_back == "play on":
        host.submit(f"{game.page}/play-on")
    elif way_back == "play":
        game.play(BOOKLET[3])
    else:
        host.submit(f"{rematch.page}/delete")
    assert guest.get(f"{rematch.links['watch_api_url']}/version").json.get("version") != version
    assert old in guest.get("/").text
    assert (shown_by(guest, old), shown_by(guest, new)) == (old, old)


def test_correcting_an_earlier_game_does_not_take_the_watchers_there(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    rematch = game.rematch()
    rematch.play(BOOKLET[0])
    game.correct("r1", BOOKLET[1])
    assert shown_by(guest, game.links["watch_url"]) == rematch.links["watch_url"]


def test_a_score_link_never_leads_to_an_earlier_game(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    rematch = game.rematch()
    guest.get(rematch.page)
    game.play(BOOKLET[1])
    assert game.link not in guest.get("/").text + guest.get(rematch.page).text


def test_a_watchers_home_leads_back_and_a_scorer_is_told_of_a_rematch(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    guest.get(game.links["watch_url"])
    home, version = guest.get("/").text, host.get(f"{game.api}/version").json["version"]
    assert (game.links["watch_url"] in home, game.link in home) == (True, False)
    rematch = game.rematch()
    assert host.get(f"{game.api}/version").json["version"] != version
    assert rematch.page in host.get(game.page).text


def test_replacing_the_scorebook_link_shuts_out_other_devices(host, guest):
    game = host.starts()
    guest.get(host.scorebook_url)
    assert "Ana" in guest.reads("/history")
    host.submit("/scorebook/link")
    assert (guest.get("/history").status_code, guest.get(game.page).status_code) == (403, 404)
    assert "can no longer open its scorebook" in guest.reads("/")
    assert "Ana" in host.reads("/history")


@pytest.mark.both_databases
def test_games_are_copied_only_when_asked_and_only_once(host, guest):
    host.starts(players=["Ana", "Ben"], playing=[["", 5]] * 2)
    own = guest.starts(players=["ana", "Cy"], playing=[["", 5]] * 2)
    guest.submit("/house-rules", name="Ours", edition="xp")
    own_url = guest.scorebook_url
    assert "The scorebook of this link 1 game Ana, Ben The scorebook on this phone 1 game ana, Cy" in guest.reads(
        host.scorebook_url
    )
    assert "Cy" not in host.reads("/history")
    assert "1 game was added" in words(guest.submit(f"{host.scorebook_url}/copy"))
    assert guest.scorebook_url == host.scorebook_url
    guest.submit(f"{host.scorebook_url}/copy")
    guest.submit(own_url)
    assert [game.link for game in guest.games()] == [own.link]
    assert "already in your scorebook" in words(guest.submit(f"{host.scorebook_url}/copy"))
    assert (host.standings()["Ana"].games_won, "Ours" in host.reads("/new")) == (2, True)


@pytest.mark.parametrize("choice", ["", "/copy"])
def test_a_guest_who_goes_back_to_their_own_scorebook_leaves_the_hosts_as_it_was(host, guest, choice):
    host.starts(playing=BOOKLET)
    guest.starts(players=["Eli", "Fay"])
    hosts_url, own_url, before = host.scorebook_url, guest.scorebook_url, host.get("/scorebook.json").data
    guest.submit(hosts_url)
    assert "The scorebook of this link 1 game Eli, Fay The scorebook on this phone 1 game Ana, Ben" in guest.reads(
        own_url
    )
    guest.submit(own_url + choice)
    assert (guest.scorebook_url, len(guest.games())) == (own_url, 2 if choice else 1)
    assert (host.scorebook_url, host.get("/scorebook.json").data) == (hosts_url, before)


def test_home_leads_back_to_each_scorebook_that_a_device_left_while_its_link_holds(app, host, guest):
    third = Person(app)
    for person in (host, guest, third):
        person.starts()
    own_url, hosts_url = guest.scorebook_url, host.scorebook_url

    def offered():
        return re.findall(r"/s/\w{32}", guest.get("/").text)

    for url in (hosts_url, third.scorebook_url, hosts_url, third.scorebook_url):
        guest.submit(url)
    assert offered() == [hosts_url, own_url]
    for person in (host, third):
        person.submit("/scorebook/link")
    assert offered() == [own_url]
    guest.submit(own_url)
    assert (guest.scorebook_url, offered()) == (own_url, [])


def test_headers_and_cookies(host):
    response = host.post(
        "/api/games", json={"edition": "xp", "players": ["A", "B"]}, headers={"Origin": "http://x.test"}
    )
    assert "Access-Control-Allow-Origin" not in response.headers
    assert re.search("HttpOnly.*SameSite=Lax", response.headers["Set-Cookie"])
    page = host.get(response.json["score_url"])
    assert page.headers["Referrer-Policy"] == "strict-origin"
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")


def test_links_stay_out_of_the_log(app, host, caplog, monkeypatch):
    game = host.starts()
    app.testing = False
    monkeypatch.setattr("companion.games.views.board.chart_game", None)
    with caplog.at_level(logging.ERROR):
        assert "Something went wrong" in words(host.get(game.page))
    assert "/g/<link>" in caplog.text
    assert game.link not in caplog.text


def test_qr_codes_show_the_phone_address_when_opened_as_localhost(app, host):
    app.config["PHONE_URL"] = "http://laptop.test:8000"
    game = host.starts()
    assert f"http://laptop.test:8000{game.links['watch_url']}" in host.get(f"{game.page}/share").text
