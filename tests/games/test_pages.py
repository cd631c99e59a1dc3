"""Starting a game and typing its rounds, without scripts."""

import re
from dataclasses import replace

import pytest

from companion.rules import EDITIONS
from tests.people import AWAY, BOOKLET, FOUR, Game, beside, seated, words

pytestmark = pytest.mark.shares_app


def typed(ending, *racks, **more):
    return {"id": "a", "since": 1, "ending": ending, **{f"racks-{at}": rack for at, rack in enumerate(racks)}, **more}


def started(person, *names, url="/new", **fields):
    response = person.submit(url, seated(*names), **fields)
    assert response.status_code == 200, words(response)
    return Game(person.client, link=response.request.path[-32:])


def test_home_resumes_the_game_last_played_and_a_stranger_sees_none(host, guest):
    old, new = host.starts(playing=BOOKLET[:1]), host.starts(playing=BOOKLET[:1])

    def resumed():
        return re.search(r'class="card game felt"\s+href="([^"]+)', host.get("/").text)[1]

    host.get(old.page)
    assert resumed() == new.page
    old.play(BOOKLET[1])
    assert resumed() == old.page
    assert "Ana" not in guest.reads("/") + guest.reads("/new")


def test_a_guest_resumes_the_game_they_scored(host, guest):
    game = host.starts()
    guest.get(game.page)
    assert game.page in guest.get("/").text


def test_blank_seats_are_skipped_and_the_starter_and_carried_totals_follow(host):
    carried = {"carried-0": "", "carried-1": "", "carried-2": "−40", "carried-3": "+7"}
    game = started(host, "Ana", "", "Cy", "Dee", edition="classic", starter=2, **carried)
    assert (game.column("name"), game.column("total")) == (["Ana", "Cy", "Dee"], [0, -40, 7])
    assert (game.state["next_starter"], game.state["length"]["rounds"]) == (1, 3)


def test_a_bad_name_is_marked_and_everything_typed_is_kept(host):
    response = host.submit("/new", seated("Ana", "", " ANA "), edition="xp", joker_penalty="40")
    assert "Two players are called Ana" in beside("players-2", response)
    assert re.search(r'value="xp"\s+checked.*value="40"', response.text, re.S)
    assert "for 2 to 6 players, not 1" in words(host.submit("/new", seated("Ana")))
    assert "total at which" in beside("length", host.submit("/new", seated(*FOUR), length="target", target=""))


def test_a_new_game_remembers_the_last_rules_and_length(host):
    host.starts("xp", house_rules={"scoring": "penalties", "joker_penalty": 50}, target=300, carried=[1, 2, 3, 4])
    state = started(host, **host.form_on("/new") | seated("Ana", "Ben")).state
    assert (state["edition"], state["house_rules"]) == ("xp", {"scoring": "penalties", "joker_penalty": 50})
    assert (state["length"], state["players"][0]["total"]) == ({"rounds": None, "target": 300}, 0)


@pytest.mark.parametrize(("answer", "name"), [("known", "Corrie"), ("new", "Corry")])
def test_a_name_close_to_a_known_one_asks_which_is_meant(host, answer, name):
    host.starts(players=["Corrie", "Ben"])
    assert "Is Corry the same person as Corrie?" in words(host.submit("/new", seated("Corry", "Ken")))
    assert len(host.games()) == 1
    assert started(host, "Corry", "Ken", **{"meant-Corry": answer}).column("name") == [name, "Ken"]


def test_runos_joker_is_agreed_for_runo_alone(host):
    runo = started(host, *FOUR, edition="runo", joker_penalty="25")
    assert runo.state["house_rules"] == {"joker_penalty": 25}
    assert host.form_on(f"{runo.page}/rematch/new")["joker_penalty"] == "25"
    assert runo.change(edition="classic").json["house_rules"] == {}


@pytest.mark.parametrize(
    ("edition", "answer", "house_rules"),
    [
        ("sabra-2019", {"winner": "highest"}, {}),
        ("sabra-2019", {"winner": "lowest"}, {"scoring": "penalties"}),
        ("sabra-2019", {"winner": "wins"}, {"ranking": "wins"}),
        ("classic", {}, {}),
        ("classic", {"winner": "wins", "joker_penalty": "30", "wrap": "false"}, {}),
        ("classic", {"winner": "highest", "scoring": "penalties"}, {"ranking": "total"}),
        ("classic", {"winner": "lowest"}, {"scoring": "penalties"}),
        ("classic", {"winner": "wins", "scoring": "penalties"}, {"scoring": "penalties", "ranking": "wins"}),
        ("xp", {"tiles": "160"}, {"tiles": 160}),
        ("runo", {"winner": "wins", "opening_points": "30"}, {}),
    ],
)
def test_the_answers_become_only_the_house_rules_that_change_something(host, edition, answer, house_rules):
    game = started(host, **host.form_on("/new") | seated(*FOUR) | {"edition": edition} | answer)
    assert game.state["house_rules"] == house_rules

    version = game.version
    url = f"{game.page}/settings/rules"
    host.submit(url, host.form_on(url))
    assert game.version == version
    url = f"{game.page}/rematch/new"
    assert started(host, url=url, **host.form_on(url)).state["house_rules"] == house_rules


def test_a_total_cannot_win_where_there_are_no_points(host):
    refused = host.submit("/new", seated(*FOUR), edition="runo", winner="lowest")
    assert "RUNO has no points" in beside("winner", refused)


def test_rematch_back_and_change_players_leaves_no_empty_game(host):
    game = host.starts("classic", playing=BOOKLET)
    first = host.submit(f"{game.page}/rematch").request.path
    changed = started(host, "Ana", "", "Cy", "Wim", url=f"{game.page}/rematch/new", edition="classic")
    assert (changed.page, changed.column("name"), len(host.games())) == (first, ["Ana", "Cy", "Wim"], 2)


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        (typed(0, "", "7 9 j", "", "5"), "racks-2", "Enter what this player has left"),
        (typed(0, "", "−5", "3", "5"), "racks-1", "without a minus sign"),
        (typed(0, "", "0", "3", "5"), "racks-1", "Only one player can go out"),
        (typed(0, "4", "5", "3", "5"), "racks-0", "has no tiles left"),
        (typed(0, "", "j j", "j", "5"), "racks-2", "but the box has only"),
        (typed("", "", "5", "3", "5"), "ending", "Nobody is marked as the winner"),
    ],
)
def test_a_bad_round_is_marked_kept_and_not_saved(host, fields, field, message):
    game = host.starts()
    response = host.submit(f"{game.page}/rounds/new", fields)
    assert message in beside(field, response)
    assert f'value="{fields["racks-1"]}"' in response.text
    assert game.state["seen"] == 0


def test_a_typed_round_sent_twice_is_one_and_changed_after_back_is_another(host):
    game = host.starts()
    for racks in (["", "41", "3", "5"], ["", "41", "3", "5"], ["", "9", "3", "5"]):
        host.submit(f"{game.page}/rounds/new", typed(0, *racks))
    assert game.racks == [["", 41, "3", "5"], ["", "9", "3", "5"]]


def test_a_typed_round_can_have_someone_away_and_is_shown_again_as_it_was(host):
    game = host.starts("tournament")
    states = {"states-0": "", "states-1": "declined", "states-2": "away"}
    host.submit(f"{game.page}/rounds/new", typed(0, "", "r9 r10 j", "", "20", **states))
    saved = [["", {"unopened": "declined", "rack": "r9 r10 j"}, AWAY, 20]]
    assert game.racks == saved
    host.submit(f"{game.page}/rounds/0/correct", host.form_on(f"{game.page}/rounds/0/correct"))
    assert (game.racks, game.state["rounds"][0]["revision"]) == (saved, 1)


def test_a_round_shows_its_arithmetic(host):
    game = host.starts("classic", playing=[["", "7 9 j", 3, 5], [15, 8, 22, 19]])
    assert "7 + 9 + 30 = 46" in host.reads(f"{game.page}/rounds/0")
    assert "15 − 8 = 7" in host.reads(f"{game.page}/rounds/1")


def test_a_game_keeps_its_rules_when_a_release_changes_the_edition(host, monkeypatch):
    game = host.starts(players=FOUR[:2], playing=[["", "j"]])
    monkeypatch.setitem(EDITIONS, "sabra-2019", replace(EDITIONS["sabra-2019"], joker_penalty=99))
    game.change(edition="sabra-2019", title="Friday")
    assert game.column("total") == [25, -25]


def test_markup_in_a_name_stays_text(host):
    game = host.starts(players=["<b>{Ana}</b>", "</script>"], playing=[["", 1], [1, ""]], title="<i>x")
    game.correct("r1", ["", 2])
    pages = ("/", "/history", "/players", "/standings", game.links["watch_url"])
    for url in (*pages, *(game.page + part for part in ("", "/rounds/0", "/changes", "/result", "/record.html"))):
        page = host.get(url).text
        assert "&lt;b&gt;{Ana}" in page
        assert "<b>{Ana}</b>" not in page
        assert "<i>x" not in page


@pytest.mark.parametrize("url", ["/nowhere", "/g/" + "0" * 32, "/history", "/rules/deluxe"])
def test_error_pages_offer_a_way_on(guest, url):
    response = guest.get(url)
    assert response.status_code in (403, 404)
    assert 'href="/new"' in response.text


def test_the_board_shows_the_newest_rounds_and_pages_back(host):
    game = host.starts_long(45)

    def places(query):
        return [int(place) for place in re.findall(r'/rounds/(\d+)"', host.get(game.page + query).text)]

    assert (places(""), places("?before=25"), places("?before=5")) == tuple(
        list(range(*ends)) for ends in ((25, 45), (5, 25), (0, 5))
    )
    assert 'href="?before=25"' in host.get(game.page).text


@pytest.mark.parametrize("rounds", [0, 3, 4])
def test_a_game_has_a_chart_from_four_rounds_on(host, rounds):
    game = host.starts(playing=BOOKLET[:rounds], open=True)
    for ended in (False, True):
        game.change(ended=ended)
        for url in (game.page, game.links["watch_url"], f"{game.page}/result"):
            assert ('class="chart' in host.get(url).text) == (rounds == 4)


def test_the_finish_and_the_sent_result_list_the_places_and_say_why(host):
    game = host.starts(players=["Ana", "Ben", "שרה"], playing=[[7, 3, ""]], house_rules={"scoring": "penalties"})
    game.leave(1)
    game.play([2, AWAY, ""])
    game.change(ended=True)
    for url in (game.page, game.links["watch_url"]):
        assert "wins 1 שרה 0 2 Ana 9 3 Ben has left 3 The lowest total" in host.reads(url)
    lines = re.search("<textarea.*?>(.*)</textarea>", host.get(f"{game.page}/result").text, re.S)[1].splitlines()
    assert lines[3:6] == ["1. \u2068שרה\u2069: 0", "2. Ana: 9", "3. Ben: 3 · has left"]
    assert lines[7] == "The lowest total wins the game. Whoever leaves early comes last."


def test_corrected_stands_under_the_player_whose_rack_changed(host):
    game = host.starts(playing=BOOKLET[:1])
    game.correct("r1", ["", 5, 16, 4])
    assert "Ana +25 Ben −5 Cy −16 Dee −4 corrected" in host.reads(game.page)
    game.correct("r1", ["", 6, 16, 3])
    assert "Ana +25 Ben −6 corrected Cy −16 Dee −3 " in host.reads(game.page)
    assert host.reads(game.page).count("−3 corrected") == 0


def test_a_games_page_charts_each_player_in_their_own_line(host):
    page = host.get(host.starts(playing=BOOKLET).page).text
    lines = re.findall(r'<g class="seat-\d">.*?points="([^"]+)".*?<path d="([^"]+)', page, re.S)
    heights = [float(points.rpartition(",")[2]) for points, _ in lines]
    assert sorted(range(4), key=heights.__getitem__) == [2, 3, 0, 1]
    assert len({marker for _, marker in lines}) == 4


def test_a_typed_correction_can_be_changed_after_back_and_changed_back(host):
    game = host.starts(playing=[["", 20, 30, 40]])
    url = f"{game.page}/rounds/0/correct"
    page = host.form_on(url)
    for rack in (21, 22, 21):
        host.submit(url, page | {"racks-1": rack})
        assert game.racks == [["", rack, 30, 40]]


@pytest.mark.parametrize("typed", ["1,251", "1.251", "1 251", "1’251"])
def test_a_total_from_paper_may_have_a_mark_for_its_thousands(host, typed):
    host.submit("/new", seated("Ana", "Ben"), {"carried-0": typed, "carried-1": f"−{typed}"})
    assert host.games()[0].column("total") == [1251, -1251]
    assert "whole number" in words(host.submit("/new", seated("Ana", "Ben"), {"carried-0": "12.51"}))


def test_a_total_from_paper_may_have_marks_for_its_millions(host):
    host.submit("/new", seated("Ana", "Ben"), {"carried-0": "1,251,500", "carried-1": "-1.251.500 "})
    assert host.games()[0].column("total") == [1251500, -1251500]


@pytest.mark.parametrize("typed", ["1234.567", "0.500", "1,251.500"])
def test_a_total_with_three_decimals_is_not_read_as_thousands(host, typed):
    assert "whole number" in words(host.submit("/new", seated("Ana", "Ben"), {"carried-0": typed}))
    assert host.games() == []
