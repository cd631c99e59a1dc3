"""One history for each game, and changes of settings that say what they do."""

import re
import time

import pytest

from tests.people import BOOKLET, FOUR, Person, codes, words

pytestmark = pytest.mark.shares_app

TWO = FOUR[:2]


def undo_line(person, game):
    found = re.search(r'<div class="undo" data-seconds.*?</a>', person.get(game.page).text, re.S)
    return found and " ".join(re.sub("<.*?>", "", found[0], flags=re.S).split())


def test_undo_walks_back_through_every_kind_of_change_and_redo_forward(host):
    game, states = host.starts(), []
    for change in (
        lambda: game.record(BOOKLET[0]),
        lambda: game.record(BOOKLET[1]),
        lambda: game.correct("r1", ["", 1, 1, 1]),
        lambda: game.remove("r2"),
        lambda: game.change(edition="classic", title="Friday"),
        lambda: game.join("Eli", carried=5),
        lambda: game.leave(1),
        lambda: host.post(f"{game.api}/openings", json={"round": 1, "seat": 4, "sets": "r9 r10 r11"}),
        lambda: game.change(ended=True),
    ):
        states.append(game.result)
        assert change().status_code < 300
    states.append(game.result)
    for state in reversed(states[:-1]):
        assert (game.undo().status_code, game.result) == (200, state)
    assert codes(game.undo()) == ["nothing-to-undo"]
    for state in states[1:]:
        assert (game.redo().status_code, game.result) == (200, state)
    assert codes(game.redo()) == ["nothing-to-redo"]


def test_a_new_change_ends_redo_but_what_was_undone_can_be_put_back(host):
    game = host.starts(playing=BOOKLET[:2])
    game.undo()
    game.play(BOOKLET[2])
    assert codes(game.redo()) == ["nothing-to-redo"]
    assert f"{game.page}/rounds/1" in host.get(f"{game.page}/changes").text
    host.submit(f"{game.page}/rounds/1/put-back")
    assert game.racks == BOOKLET[:3]


def test_the_boards_undo_names_the_change_on_the_phone_that_made_it_for_a_while(host, guest, monkeypatch):
    game = host.starts(playing=BOOKLET[:2])
    assert undo_line(host, game) is None
    host.submit(f"{game.page}/rounds/0/remove", version=game.version)
    assert (undo_line(host, game), undo_line(guest, game)) == ("Round 1 was removed.", None)
    assert [host.submit(f"{game.page}/undo", steps=4).status_code for _ in range(2)] == [200, 409]
    assert (undo_line(host, game), game.racks) == ("Undone: Round 1 was removed.", BOOKLET[:2])
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert undo_line(host, game) is None


def test_a_change_of_rules_lengthens_a_game_and_drops_no_round(host):
    game = host.starts(players=TWO, playing=[[9, 5], ["", 10], [30, ""]])
    assert (game.state["finished"], game.column("rank")) == (True, [2, 1])
    state = game.change(edition="classic-2014").json
    assert ([each["counted"] for each in state["rounds"]], state["length"]["rounds"]) == ([True] * 3, 3)
    assert (game.column("total"), game.rematch().state["length"]["rounds"]) == ([-24, 24], 2)

    game = host.starts(players=TWO, playing=[["", "j j"], [5, ""]], target=60)
    assert [each["counted"] for each in game.change(edition="classic-2014").json["rounds"]] == [True, True]


def test_one_more_round_keeps_the_target(host):
    game = host.starts(players=TWO, playing=[["", 210]], target=200)
    for _ in range(2):
        host.submit(f"{game.page}/play-on")
    game.play([99, ""])
    assert (game.column("total"), game.state["finished"], game.state["length"]["target"]) == ([111, -111], False, 200)
    game.play(["", 90])
    assert game.state["finished"]


def test_one_more_round_adds_one_however_often_it_is_tapped_and_keeps_a_blocked_win(host):
    game = host.starts(players=TWO, playing=[[9, 5]], rounds=1)
    for _ in range(2):
        host.submit(f"{game.page}/play-on")
    assert (game.column("wins"), game.state["length"]["rounds"], game.state["finished"]) == ([0, 1], 2, False)
    host.submit(f"{game.page}/end")
    host.submit(f"{game.page}/play-on")
    assert (game.state["length"]["rounds"], game.rematch().state["length"]["rounds"]) == (2, 1)


@pytest.mark.parametrize("one_more", [False, True])
def test_changing_the_edition_and_back_leaves_a_game_as_it_was(host, one_more):
    game = host.starts(playing=[BOOKLET[0], [1, 2, 3, 4], BOOKLET[1]], rounds=2)
    if one_more:
        host.submit(f"{game.page}/play-on")
    before = game.result
    assert game.change(edition="classic").json["finished"] is not one_more
    game.change(edition="sabra-2019")
    assert (game.result, game.state["finished"]) == (before, not one_more)


def test_the_page_shows_before_and_after_and_asks(host):
    game = host.starts(playing=BOOKLET)
    url = f"{game.page}/settings/rules"
    form, before = host.form_on(url) | {"rounds": "2"}, game.result
    asked = host.submit(url, form)
    assert all(said in words(asked) for said in ("Cy wins", "Ana wins", "2 played rounds would no longer count"))
    confirmed = re.search(r'name="confirmed" value="(\w+)', asked.text)[1]
    assert game.result == before
    game.correct("r4", [10, 25, "", 7])
    confirmed = re.search(r'name="confirmed" value="(\w+)', host.submit(url, form, confirmed=confirmed).text)[1]
    assert game.state["length"]["rounds"] == 4
    host.submit(url, form, confirmed=confirmed)
    assert game.column("total") == [18, -16, 6, -8]


def test_a_change_that_alters_no_result_is_not_asked_about(host):
    game = host.starts(playing=BOOKLET[:2])
    url = f"{game.page}/settings/rules"
    assert host.submit(url, host.form_on(url), turn_seconds="30").request.path == game.page
    assert game.state["house_rules"] == {"turn_seconds": 30}


def test_typed_totals_are_pointed_out_when_the_joker_changes(host):
    game = host.starts(playing=[["", 41, 3, 5]])
    url = f"{game.page}/settings/rules"
    assert "Points that were typed as a total stay the same" in words(
        host.submit(url, host.form_on(url), edition="classic-2014")
    )


def test_a_page_left_open_changes_only_what_was_edited_on_it(host):
    game = host.starts()
    rules, details = f"{game.page}/settings/rules", f"{game.page}/settings"
    left_open = {url: host.form_on(url) for url in (rules, details)}
    game.change(edition="classic", house_rules={"wrap": True}, title="Friday", carried=[0, 9, 0, 0])
    host.submit(rules, left_open[rules], {"rounds": "6", "win_bonus": "5", "carried-0": "3"})
    host.submit(details, left_open[details], note="Gran’s")
    state = game.state
    assert (state["edition"], state["house_rules"]) == ("classic", {"wrap": True, "win_bonus": 5})
    assert (state["length"]["rounds"], state["title"], state["note"]) == (6, "Friday", "Gran’s")
    assert game.column("carried") == [3, 9, 0, 0]


def test_a_refusal_links_to_the_round_that_it_means(host):
    game = host.starts(playing=[BOOKLET[0], [1, 2, 3, 4], [None] * 4])
    url = f"{game.page}/settings/rules"
    refused = host.submit(url, host.form_on(url), edition="classic")
    assert "Round 2 was blocked and dealt again, but the tiles left were not entered" in words(refused)
    assert re.findall(r'/rounds/(\d)"', refused.text) == ["2"]


def test_saved_house_rules_can_be_chosen_in_a_games_settings_by_its_owner(host, guest):
    game = host.starts()
    host.submit("/house-rules", name="Ours", edition="xp", loss_cap="50")
    url = f"{game.page}/settings/rules"
    assert "Ours" not in guest.get(url).text
    host.submit(url, host.form_on(url), edition="saved:Ours")
    assert (game.state["edition"], game.state["house_rules"]) == ("xp", {"loss_cap": 50})


def test_all_changes_keeps_the_number_that_each_round_had_then(host):
    game = host.starts(playing=[BOOKLET[0], [None] * 4, *BOOKLET[1:]])
    game.remove("r3")
    game.correct("r5", BOOKLET[0])
    said = re.findall(r"Round (\d) was (\w+)", host.reads(f"{game.page}/changes").partition("Back to the scores")[2])
    assert said == [("3", "corrected"), ("2", "removed"), *((number, "saved") for number in "4321")]


def test_a_round_with_another_date_does_not_take_the_next_one_along(host):
    game = host.starts(playing=BOOKLET[:2], date="2020-02-02")
    host.submit(f"{game.page}/rounds/0/date", date="2019-01-01")
    assert re.search(r"2019 Round 1 .* 2020 Round 2 ", host.reads(game.page))
    assert re.search(r"1 1 Jan 2019 .* 2 2 Feb 2020", host.reads(f"{game.page}/record.html"))


def test_a_date_years_ahead_is_refused_wherever_it_is_typed(host):
    game, ahead = host.starts(playing=BOOKLET[:1]), {"date": "2099-01-01"}
    before = game.result
    host.starts_evening(FOUR)
    details = f"{game.page}/settings"
    for response in (
        host.post("/api/games", json={"edition": "classic", "players": TWO} | ahead),
        host.post("/api/evenings", json={"edition": "classic", "players": FOUR} | ahead),
        host.post(f"{game.api}/rematch", json=ahead),
        game.change(**ahead),
        game.record(BOOKLET[1], **ahead),
        host.client.put(f"{game.api}/rounds/r1", json={"ending": "out", "racks": BOOKLET[0]} | ahead),
        host.submit(f"{game.page}/rounds/0/date", ahead),
        host.submit(details, host.form_on(details), ahead),
        host.submit("/club/season", first="2099-01-01"),
    ):
        assert (response.status_code, "more than a year from now" in response.text) == (422, True), response.request
    assert game.result == before


def test_a_refused_date_stays_on_the_page_of_its_round(host):
    game = host.starts(playing=BOOKLET[:1], date="2020-02-02")
    page = host.submit(f"{game.page}/rounds/0/date", date="2099-01-01").text
    assert re.search(r"<details open>.*2 Feb 2020.*2099-01-01.*more than a year from now", page, re.S)


def test_a_newcomer_is_told_why_those_who_left_keep_their_seats(host):
    game = host.starts(players=[*FOUR, "Eli", "Fay"])
    assert game.join("Gus").json["problems"][0]["message"] == "All 6 seats are taken."
    game.leave(0)
    assert "Players who have left keep their seats" in game.join("Gus").json["problems"][0]["message"]


def test_a_game_that_was_stored_with_such_a_date_still_comes_back_from_its_files(app, host):
    game = host.starts(playing=BOOKLET[:1], date="2020-02-02")
    for url, address in ((f"{game.page}/game.csv", None), ("/scorebook.json", "/import/scorebook")):
        elsewhere = Person(app)
        content = host.get(url).data.replace(b"2020-02-02", b"2099-02-02")
        if address:
            elsewhere.upload(address, content)
        else:
            elsewhere.imports(content)
        assert [copy.state["date"] for copy in elsewhere.games()] == ["2099-02-02"]


def test_a_player_added_to_an_unplayed_rematch_did_not_join_late(host):
    first = host.starts(players=["Ana", "Ben"], open=True)
    first.rematch()
    lowest_wins = {"scoring": "penalties", "ranking": "total"}
    game = first.rematch(players=["Ana", "Ben", "Cy"], carried=[0, 0, 40], house_rules=lowest_wins)
    game.play(["", 50, {"away": True}])
    assert (game.column("total"), game.column("rank")) == ([0, 50, 40], [1, 3, 2])


def test_changing_one_name_leaves_a_merged_player_in_the_seat_that_they_had(host):
    game = host.starts(players=["Ana", "Bartholomew"])
    host.starts(players=["Bartholomew", "Cy"])
    url = f"{game.page}/players/names"
    host.submit(url, host.form_on(url) | {"players-1": "Ben"})
    ids = host.player_ids()
    merged = host.submit("/players", leaving=ids["Ben"], staying=ids["Bartholomew"])
    assert game.column("name") == ["Ana", "Bartholomew"]
    host.submit(url, host.form_on(url) | {"players-0": "Zoe"})
    host.undoes(merged)
    assert game.column("name") == ["Zoe", "Ben"]


def test_a_note_of_several_lines_is_not_taken_for_an_edit(host):
    game = host.starts(note="one\ntwo")
    url = f"{game.page}/settings"
    page = host.form_on(url) | {"title": "Friday", "note": "one\r\ntwo"}  # as a browser sends it
    game.change(note="from another phone")
    host.submit(url, page)
    assert (game.state["title"], game.state["note"]) == ("Friday", "from another phone")
