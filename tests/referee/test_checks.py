import html
import re

import pytest

from companion import photo
from companion.rules import EDITIONS
from tests.people import Person, codes, words

pytestmark = pytest.mark.shares_app


def check(host, name, **body):
    return host.post(f"/api/check/{name}", json={"edition": "sabra-2019"} | body)


def test_illegal_is_an_answer_and_unreadable_a_refusal(host):
    illegal = check(host, "opening", sets="j r9 r10 / b1 b2")
    assert (illegal.status_code, illegal.json["legal"], illegal.json["points"]) == (200, False, 30)
    assert illegal.json["sets"][0] == {"tiles": "r9 r10 j", "valid": True, "points": 30, "jokers_as": ["red 11"]}
    unreadable = check(host, "opening", sets="r9 x10")
    assert (unreadable.status_code, codes(unreadable)) == (422, ["unreadable"])


def test_house_rules_reach_the_checks(host):
    assert check(host, "rack", rack="7 9 j", house_rules={"joker_penalty": 0}).json["penalty"] == 16


def test_an_illegal_turn_states_the_penalty(host):
    turn = check(host, "turn", edition="classic", before="r4 j r6", played="r5", after="r4 r5 r6").json
    assert not turn["legal"]
    assert "draw 3 tiles" in turn["penalty"]


def test_the_finder_answers_or_says_why_it_cannot(host):
    assert check(host, "play", table="r4 r5 j", rack="r6 k1").json["tiles"] == "r6"
    assert check(host, "play", table="r4 r5 r6", rack="r7", opened=False).json["can_play"] is False
    assert check(host, "best-opening", rack="r10 b10 k10 o2").json["points"] == 30
    assert codes(check(host, "play", table="r4 r6 r7", rack="k1")) == ["gap"]
    assert codes(check(host, "play", edition="runo", table="r4 r5", rack="r6")) == ["no-finder"]


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("opening?sets=j r9 r10", "30 with the joker as red 11"),
        ("opening?sets=r9 b9 k9", "27 points: 3 too few"),
        ("rack?rack=7 9 j&declared=46", "You get 46 if a joker counts as 30"),
        ("turn?before=b6 b7 b8&after=b6 b7/b8 r8 k8", "The turn is not valid"),
        ("turn?before=b5 b6 b7 b8&after=b5 b6 b7/b8 r8 k8", "The turn is valid"),
        ("turn?before=b5 b6 b7 b8&after=b6 b7 b8 b9", "no longer on the table: blue 5"),
        ("turn?edition=runo&before=b5 b6 b7 b8&after=b5 b6 b7/b8 r8", "a set was split"),
        ("turn?before=b5 b6 b7/r1 k1 o1", "Enter the table after the turn Every set is valid"),
        ("turn?after=b5 b6 b7", "Enter the table before the turn Every set is valid"),
        ("play?table=b5 b6 b7", "Enter the rack Every set is valid"),
        ("turn?after=b5 b6 b8/r1 k1", "2 sets are not valid"),
        ("turn?before=b5 b6 b7&after=b7 b6 b5", "no tile was played. Every set is valid"),
        ("turn?before=b5 b6 b8&after=b8 b6 b5", "no tile was played"),
        ("turn?before=r1 r2 r3 b9&after=r1 r2 r3 r4", "1 set was not valid before the turn"),
        ("turn?after=r9 b9 k9&not_opened=y", "You need 30 to open, so that is 3 too few"),
        ("best-opening?rack=r9 r10 j b2", "Could open with 30 points The total is 46"),
        ("best-opening?rack=9 10 j", "Tap the colour of each tile"),
        ("rack?rack=r9 r10 j b2&declared=5", "The total is 46, not 5 Could open with 30"),
        ("rack?rack=r9 b10 k11", "The total is 30 Could not open (30 points needed)"),
        ("rack?rack=r9 r9 r9", "The total is 27 Too many of the same tile"),
        ("table?table=b5 b6 b7&after=b5 b6&rack=?&not_opened=y", "Every set is valid"),
        ("turn?table=b5 b6 b7&after=b5 b6 b7 b8&rack=?", "The turn is valid"),
        ("play?table=b5 b6 b7 b8&rack=r8 k8", "You can play 2 tiles"),
        ("play?table=b5 b6 b7&rack=r8", "You cannot play a tile"),
        ("play?table=b5 b6 b7&rack=b8&not_opened=y", "You cannot open with these tiles"),
        ("play?table=b5 b6 b7/r1 r2&rack=b8", "1 set is not valid"),
        ("play?table=b5 b6 b7 r1 k1 o1", "Are these several sets?"),
        ("play?table=red 1 2 3 4 5 6 7 8 blue 1 2 3 4 5 6 9", "No set has this many tiles"),
    ],
)
def test_each_check_has_a_page(host, url, said):
    assert said in host.reads(f"/check/{url}")


def test_a_play_shows_the_changed_sets_before_those_that_stay(host):
    page = host.reads("/check/play?table=r1 k1 o1/b5 b6 b7&rack=b8")
    assert "5 6 7 8 1 set stays as it is 1 1 1" in page


def tab(person, url, name):
    """Where a tab of the main menu leads from that page."""
    menu = person.get(url).text.partition('class="tabs')[2]
    return html.unescape(re.search(rf'href="([^"]+)"(?:(?!</a>).)*{name}', menu, re.S)[1])


@pytest.mark.parametrize("start", ["/", "/rules", "/rules/compare", "/print"])
def test_a_check_uses_the_running_game_s_rules_from_wherever_it_is_opened(host, start):
    host.get(host.starts(house_rules={"opening_points": 50}).page)
    url = tab(host, start, "Check")
    page = host.reads(f"{url}{'&' if '?' in url else '?'}sets=r10 r11 r12")
    assert "33 points: 17 too few Start again Sabra 2019 · 50 to open Game: Ana, Ben, Cy, Dee" in page


def test_home_check_and_rules_mean_the_same_game_and_name_it(host):
    older = host.starts(players=["Ana", "Ben"], house_rules={"opening_points": 50})
    newer = host.starts(players=["Cy", "Dee"], title="Friday", house_rules={"opening_points": 40})
    for game, name, points in ((older, "Ana, Ben", 50), (newer, "Friday", 40)):
        game.play(["", 5])
        host.get(older.page)
        assert re.search(r'card game felt"\s+href="([^"]+)', host.get("/").text)[1] == game.page
        assert f"Sabra 2019 · {points} to open Game: {name}" in host.reads(tab(host, "/", "Check"))
        rules = host.reads(tab(host, "/", "Rules"))
        assert f"with house rules {name}" in rules
        assert f"add up to {points} or more" in rules


def test_other_rules_are_used_only_on_request_and_say_so(host, guest):
    game = host.starts(rounds=1, house_rules={"opening_points": 50})
    host.get(game.page)
    assert "Opens with 33 points Start again These are not your game’s rules" in host.reads(
        "/check?edition=classic&sets=r10 r11 r12"
    )
    assert "Opens with 33 points Start again Sabra 2019" in guest.reads("/check?sets=r10 r11 r12")
    game.play(["", 1, 2, 3])
    assert "Opens with 33 points Start again Sabra 2019" in host.reads("/check?sets=r10 r11 r12")


def test_a_watcher_gets_the_game_s_rules_and_no_way_to_its_record(host, guest):
    game = host.starts(house_rules={"opening_points": 50})
    guest.get(game.links["watch_url"])
    page = guest.get("/check?sets=r10 r11 r12")
    assert "17 too few" in words(page)
    assert game.link not in page.text
    assert "Save this opening" not in page.text


def test_a_removed_opening_goes_back_into_its_own_round(host):
    game, opening = host.starts(playing=[["", 1, 2, 3]]), {"round": 1, "seat": 1, "sets": "red 9 10 11"}
    assert "Round 1: Ben opened with 30" in words(host.submit(f"{game.page}/openings", opening))
    recorded = game.state["openings"]
    host.submit(f"{game.page}/openings/remove", opening)
    assert game.state["openings"] == []
    game.undo()
    assert game.state["openings"] == recorded


def test_a_player_opens_once_in_a_round_but_may_fail_first(host):
    game = host.starts()

    def declare(sets, seat=0):
        return host.post(f"{game.api}/openings", json={"round": 1, "seat": seat, "sets": sets})

    for sets in ("r9 b9 k9", "r9 r10 r11", "r9 r10 r11"):  # the last is a double tap
        assert declare(sets).status_code < 300
    assert codes(declare("b10 b11 b12")) == ["already-opened"]
    assert declare("b10 b11 b12", seat=1).status_code < 300
    assert [(each["seat"], each["legal"]) for each in game.state["openings"]] == [(0, False), (0, True), (1, True)]


def test_raising_the_threshold_leaves_an_earlier_opening_as_it_was(host):
    game = host.starts()
    host.submit(f"{game.page}/openings", round=1, seat=0, sets="r10 r11 r12")
    assert game.change(house_rules={"opening_points": 50}).status_code == 200
    assert "Round 1: Ana opened with 33" in host.reads(game.page)


def test_without_the_extra_there_is_no_camera_key(make_app, monkeypatch):
    monkeypatch.setattr(photo, "is_installed", lambda: False)
    person = Person(make_app())
    for url in ("/check/turn", person.starts().page):
        assert 'type="file"' not in person.get(url).text


def test_the_rules_page_answers_the_frequent_errors_and_marks_conventions(host):
    page = host.reads("/rules/sabra-2019")
    for error in (
        "tiles from the table",
        "12, 13, 1",
        "the same colour twice",
        "freed joker",
        "only two",
        "that you drew it",
    ):
        assert error in page.partition("Common mistakes")[2]
    assert "joker as 30. Here it costs 25" in page
    assert "the same player starts. not in the booklet" in page
    assert "costs 40. house rule" in host.reads("/rules/classic?joker_penalty=40")
    assert all(str(edition.name) in host.reads("/rules/compare") for edition in EDITIONS.values())


def test_a_misspelt_field_is_refused(host):
    assert codes(check(host, "rack", rack="j", houserules={"joker_penalty": 0})) == ["unknown-field"]


def test_runo_shows_no_rule_that_it_lacks_and_no_convention_as_booklet(host):
    page = host.reads("/rules/runo?opening_points=50&ranking=total")
    assert "with house rules" not in page
    assert "The other players’ tiles are not scored. not in the booklet" in page


def test_other_rules_lead_back_to_each_unfinished_game(host):
    games = [host.starts(players=players) for players in (["Ana", "Ben"], ["Cy", "Dee"])]
    page = host.get("/check/opening?edition=classic&sets=r9 r10 r11").text
    assert [page.count(f"game={game.link}") for game in games] == [1, 1]
