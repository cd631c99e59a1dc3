"""What a table's card and the members' link allow, and what they never show."""

import re
import time

import pytest

from tests.people import FOUR, Game, Person, codes
from tests.web import routes
from tests.web.routes import CLUB_ROUTES, ROUTES, Scene, methods_of, request_to, send

pytestmark = pytest.mark.shares_app


def scan(phone, card):
    return Game(phone.client, link=phone.get(card).location[-32:])


@pytest.mark.both_databases
def test_a_card_opens_its_tables_current_game_and_no_earlier_one(host, guest):
    evening = host.starts_evening(["Ana", "Ben"])
    cards = evening.cards()
    assert "no game at this table now" in guest.reads(cards[0])
    evening.seat()
    first = scan(guest, cards[0])
    first.play(["", 5])
    evening.seat()
    assert codes(first.correct("r1", ["", 50])) == codes(first.undo()) == ["table-moved-on"]
    assert "Sitting 2, table 1" in guest.reads(first.page)
    assert "old link will stop working" not in guest.reads("/")
    assert "no game at this table now" in guest.reads(cards[1])

    host.starts_evening(FOUR).seat()
    assert (sorted(scan(guest, cards[0]).column("name")), evening.cards(3)[:2]) == (FOUR, cards)


def test_a_round_for_a_sitting_that_was_drawn_again_lands_nowhere(host, guest):
    evening = host.starts_evening(["Ana", "Ben"])
    evening.seat()
    old = scan(guest, evening.cards()[0])
    evening.seat()
    late = guest.post(f"{old.api}/rounds", json={"id": "r", "seen": 0, "ending": "out", "racks": ["", 5]})
    assert (codes(late), evening.tables()[0].state["rounds"]) == (["table-moved-on"], [])


def sends(phone, racks, since, **more):
    """Sends one round, which was entered a minute ago, as the pad does."""
    waiting = {
        "key": "late",
        "id": "late",
        "since": since,
        "at": time.time() - 60,
        "ending": "out",
        "racks": racks,
    } | more
    return phone.client.post(f"{phone.api}/sync", json={"device": "table", "waiting": [waiting]})


@pytest.fixture
def cut_short(host, guest):
    """An evening, and the phone at a table whose game of two rounds was ended after one."""
    evening = host.starts_evening(["Ana", "Ben"], rounds=2)
    evening.seat()
    phone = scan(guest, evening.cards()[0])
    assert sends(phone, ["", 5], since=1, key="first", id="first").status_code == 200
    evening.seat(end_tables=True)
    return evening, phone


@pytest.mark.both_databases
def test_a_round_that_arrives_after_its_sitting_counts_there_once(cut_short):
    evening, phone = cut_short
    assert [sends(phone, [9, ""], since=2).status_code for _retry in range(2)] == [200, 200]
    assert codes(sends(phone, [3, ""], since=4, key="third", id="third")) == ["table-moved-on"]
    assert [evening.tables(sitting)[0].racks for sitting in (0, 1)] == [[["", 5], [9, ""]], []]


@pytest.mark.parametrize("change", [{"id": "first"}, {"id": "first", "removed": True}, {"at": 7e9}])
def test_a_card_changes_nothing_else_in_an_earlier_sitting(cut_short, change):
    evening, phone = cut_short
    assert codes(sends(phone, [9, ""], since=2, **change)) == ["table-moved-on"]
    assert evening.tables(0)[0].racks == [["", 5]]


def test_a_late_round_is_not_added_to_another_count_that_the_organiser_entered(host, guest):
    evening = host.starts_evening(["Ana", "Ben"], rounds=4)
    evening.seat()
    phone = scan(guest, evening.cards()[0])
    evening.seat(end_tables=True)
    paper = f"{evening.page}/paper/1/1"
    host.submit(paper, host.form_on(paper), {"round-1-0": "8", "round-1-1": "0"})
    assert codes(sends(phone, [9, ""], since=1)) == ["table-moved-on"]
    assert evening.tables(0)[0].racks == [[8, ""]]


@pytest.mark.parametrize(("on_phone", "on_paper"), [(3, 1), (2, 2), (1, 3)])
def test_late_rounds_that_the_organiser_has_typed_in_count_once(host, guest, on_phone, on_paper):
    evening = host.starts_evening(["Ana", "Ben"], rounds=4)
    evening.seat()
    phone = scan(guest, evening.cards()[0])
    played = [["", 5], [9, ""], ["", 5]]
    entered = {"since": 1, "at": time.time(), "ending": "out"}
    waiting = [{"key": f"r{at}", "id": f"r{at}", "racks": racks, **entered} for at, racks in enumerate(played)]
    evening.seat(end_tables=True)
    paper = f"{evening.page}/paper/1/1"
    boxes = {f"round-{at + 1}-{seat}": played[at][seat] or 0 for at in range(on_paper) for seat in (0, 1)}
    host.submit(paper, host.form_on(paper), boxes)
    for _retry in range(2):
        sent = guest.post(f"{phone.api}/sync", json={"device": "table", "waiting": waiting[:on_phone]})
        assert (sent.status_code, evening.tables(0)[0].racks) == (200, played[: max(on_phone, on_paper)])


def test_no_late_round_is_taken_once_the_final_has_begun(host, guest):
    evening = host.starts_evening(FOUR, rounds=3)
    evening.plays()
    phone = scan(guest, evening.cards()[0])
    evening.plays(top=4, end_tables=True)
    since = 3  # as if it had seen the end too, so that no other round is in doubt
    assert codes(sends(phone, ["", 9, 9, 9], since)) == ["table-moved-on"]
    evening.tables()[0].remove("r1")
    assert sends(phone, ["", 9, 9, 9], since).status_code == 200


@pytest.mark.parametrize("shut_out", ["finished", "new cards", "another sitting"])
def test_no_late_round_is_taken_from_a_card_that_was_shut_out(host, cut_short, shut_out):
    evening, phone = cut_short
    if shut_out == "finished":
        evening.finish()
    elif shut_out == "new cards":
        host.submit("/club/links/cards")
    else:
        evening.seat(end_tables=True)
    assert sends(phone, [9, ""], since=2).status_code == 404
    assert evening.tables(0)[0].racks == [["", 5]]


@pytest.mark.parametrize("kind", [routes.MEMBERS, routes.TABLE])
def test_a_clubs_link_opens_only_its_own_and_reveals_no_stronger_one(app, kind):
    scene, visitor = Scene(app), Person(app)
    scene.opens_a_club()
    scene.evening.seat()
    stronger = [scene.links["scorebook"], scene.links[routes.EVENING], scene.table.link, scene.evening.tables()[0].link]
    if kind == routes.MEMBERS:
        stronger.append(scene.links[routes.TABLE][:24])
    before = scene.owner.get("/scorebook.json").data
    for endpoint, route in CLUB_ROUTES.items():
        for method in methods_of(app, endpoint) if route.need != routes.ANYONE else ():
            response = send(visitor, method, *request_to(scene, endpoint, kind))
            assert (response.status_code < 400) == (route.need == kind), (method, endpoint)
            assert [link for link in stronger if link in f"{response.headers}{response.text}"] == [], endpoint
    assert scene.owner.get("/scorebook.json").data == before


def test_a_tables_phone_never_learns_the_games_own_score_link(app):
    scene, phone = Scene(app), Person(app)
    scene.opens_a_club()
    scene.links["score"] = scan(phone, f"/t/{scene.links[routes.TABLE]}").link
    for endpoint, route in ROUTES.items():
        if route.need in (routes.WATCH, routes.SCORE) and not callable(route.fields):
            for method in methods_of(app, endpoint):
                response = send(phone, method, *request_to(scene, endpoint))
                assert scene.table.link not in f"{response.headers}{response.data}", (method, endpoint)
    home = phone.get("/").text
    assert (scene.links["score"] in home, scene.table.link in home) == (True, False)


@pytest.mark.parametrize(
    ("replace", "still_open"),
    [
        ("/club/links/members", ["card", "table", "evening", "watched"]),
        ("/club/links/cards", ["evening"]),
        ("/scorebook/link", []),
    ],
)
def test_replacing_a_link_shuts_out_what_was_reached_through_it(host, guest, replace, still_open):
    evening = host.starts_evening(FOUR)
    evening.seat()
    card = evening.cards()[0]
    urls = {"members": evening.members, "card": card, "table": scan(guest, card).api, "evening": evening.api}
    urls["watched"] = re.search(
        r"/g/\w{32}(?=\" aria-label=\"Link for watching)", guest.get(f"{scan(guest, card).page}/share").text
    )[0]
    host.submit(replace)
    assert [name for name, url in urls.items() if guest.get(url).status_code < 400] == still_open
