"""The end of an evening, guests, paper sheets, and those who come and go."""

import re
import time

import pytest

from tests.clubs.test_club_links import scan
from tests.clubs.test_evenings import EIGHT, rows, seating
from tests.people import FOUR, codes, fields_in, words

pytestmark = pytest.mark.shares_app

HOUR = 3600


@pytest.fixture
def wait(monkeypatch):
    def hours(count):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + count * HOUR)

    return hours


def main_buttons(host, page):
    return re.findall(r'class="[^"]*primary[^"]*"[^>]*>([^<]+)', host.get(page).text)


def season(host, evening):
    return [(name, wins, points) for _place, name, wins, points, *_ in rows(host, f"{evening.members}/season.csv")]


def boxes(*rounds, first=1):
    """The paper form's fields for these rounds, where _ is an empty box."""
    fields = {}
    for number, typed in enumerate(rounds, first):
        for seat, text in enumerate(typed.replace("_", "").split(" ")):
            fields[f"round-{number}-{seat}"] = text
    return fields


@pytest.mark.both_databases
def test_after_the_finish_a_card_changes_nothing_until_a_new_sitting(host, guest):
    evening = host.starts_evening(FOUR, rounds=2)
    (table,) = evening.plays()
    card = evening.cards()[0]
    phone = scan(guest, card)
    finished = evening.finish()
    assert (finished.status_code, finished.json["finished"], finished.json["ranking"][0]["rounds"]) == (200, True, 1)
    assert [codes(each) for each in (phone.undo(), phone.join("Zed"))] == [["table-moved-on"]] * 2
    assert guest.submit(f"{phone.page}/players/names", {"players-0": "Zed"}).status_code == 404
    assert (evening.state, "Ana wins the evening" in guest.reads(card)) == (finished.json, True)
    assert main_buttons(host, evening.page) == ["Send the result"]

    assert table.correct("r1", ["" if name == "Ben" else 5 for name in table.column("name")]).status_code == 200
    assert "Ben wins the evening" in guest.reads(card)
    assert evening.seat().json["finished"] is False
    assert scan(guest, card).record(["", 1, 2, 3]).status_code == 201


def test_an_evening_ends_twelve_hours_after_its_last_change_and_stays_ended(host, guest, wait):
    evening = host.starts_evening(FOUR, rounds=3)
    evening.seat()
    phone = scan(guest, evening.cards()[0])
    version = f"/api/clubs/{evening.members[-32:]}/version"
    for _round in range(2):
        wait(11)
        phone.play(["", 1, 2, 3])
    before = guest.get(version).json
    wait(12)
    assert (codes(phone.undo()), evening.state["finished"]) == (["table-moved-on"], True)
    assert guest.get(version).json != before
    evening.tables()[0].correct("r1", ["", 4, 5, 6])
    assert codes(phone.undo()) == ["table-moved-on"]


def test_finishing_is_taken_back_and_ends_only_the_tables_that_it_named(host, guest):
    evening = host.starts_evening(EIGHT, rounds=2)
    stopped, playing = evening.plays()
    stopped.change(ended=True)
    warned = {step: host.form_on(f"{evening.page}{step}") for step in ("", "/next")}
    stopped.change(ended=False)
    for step, fields in (("/finish", warned[""]), ("/next", warned["/next"])):
        assert "Tables 1 and 2 are still playing" in words(host.submit(f"{evening.page}{step}", fields))
    assert not stopped.state["finished"]

    stopped.change(ended=True)
    host.submit(f"{evening.page}/finish", warned[""])
    assert (evening.state["finished"], playing.state["finished"]) == (True, True)
    host.submit(f"{evening.page}/reopen")
    assert [table.state["finished"] for table in (stopped, playing)] == [True, False]
    assert scan(guest, evening.cards()[1]).record(["", 1, 2, 3]).status_code == 201


def test_the_main_button_is_the_next_sitting_only_while_one_can_follow(host):
    evening = host.starts_evening(FOUR)
    evening.plays()
    page = evening.page
    assert main_buttons(host, page) == ["Next sitting"]
    newer = host.starts_evening(FOUR)
    newer.plays()
    assert (main_buttons(host, page), "show a newer evening" in host.reads(page)) == (["Finish the evening"], True)
    newer.plays(top=4)
    assert main_buttons(host, newer.page) == ["Finish the evening"]


@pytest.mark.both_databases
def test_an_open_tournament_changes_neither_the_season_nor_the_members_nor_next_week(host):
    weekly = host.starts_evening(FOUR, rounds=2)
    weekly.plays()
    before = season(host, weekly)
    tournament = host.starts_evening(["Dee", "Vic"], "xp", ranking="points", title="Open day", in_season=False)
    tournament.plays(), tournament.plays(present=["Dee", "Vic", "Wes"])
    assert (tournament.state["title"], "Open day" in host.reads("/")) == ("Open day", True)
    tournament.finish()
    assert (season(host, weekly), "4 members" in host.reads("/club/members")) == (before, True)
    assert "Ranked by wins · 2 rounds" in host.reads("/club/new")

    url = f"{tournament.page}/format"
    host.submit(url, host.form_on(url), out_of_season="")
    assert (season(host, weekly)[0][0], "6 members" in host.reads("/club/members")) == ("Dee", True)
    assert "Ranked by wins" in host.reads("/club/season")
    assert "2 players came only to this evening" in words(host.submit(url, host.form_on(url), out_of_season="yes"))
    assert (season(host, weekly), "4 members" in host.reads("/club/members")) == (before, True)


def test_the_organiser_sets_the_seasons_measure_and_a_removed_member_leaves_it(host, guest):
    evening = host.starts_evening(FOUR)
    evening.plays()
    host.submit("/club/season", host.form_on("/club/season"), measure="places")
    assert "Player Place points Points Evenings 1 Ana 4" in guest.reads(f"{evening.members}/season?best=1")
    removed = host.submit("/club/members/change", player=host.player_ids()["Ana"])
    evening.plays()
    assert "1 Ben" in guest.reads(f"{evening.members}/season")
    host.undoes(removed)
    assert season(host, evening)[0] == ("Ana", "2", "12")


def test_a_new_date_reaches_the_games_and_an_earlier_evening_ends_no_later_one(host):
    evening = host.starts_evening(FOUR, rounds=2)
    (table,) = evening.plays()
    url = f"{evening.page}/format"
    host.submit(url, host.form_on(url), date="2026-02-03", title="Cup")
    assert (table.state["date"], table.state["rounds"][0]["date"], evening.state["title"]) == (
        "2026-02-03",
        "2026-02-03",
        "Cup",
    )
    fields = {"uid": "a" * 32, "names": "Ana, Ben", "edition": "xp", "rounds": 3, "date": "2026-01-01"}
    assert "show a newer evening" in words(host.submit("/club/new", fields))
    assert not table.state["finished"]


def test_a_club_has_one_table_of_results(host):
    (table,) = host.starts_evening(FOUR).plays()
    assert (host.get("/standings").location, "Standings" in host.reads("/history")) == ("/club/season", False)
    assert "standings" not in host.reads(f"{table.page}/settings")
    assert host.submit(f"{table.page}/statistics", counts="no").status_code == 422
    host.starts(players=["Eli", "Fay"], playing=[["", 5]])
    assert (list(host.standings()), "Season Other games" in host.reads("/standings")) == (["Eli", "Fay"], True)


def test_a_sheet_is_entered_on_one_screen_after_its_sitting_has_ended(host, wait):
    evening = host.starts_evening(FOUR[:3], rounds=4)
    evening.seat()
    evening.seat(end_tables=True)
    url, (table,) = f"{evening.page}/paper/1/1", evening.tables(0)
    wait(7 * 24)
    form = host.form_on(url)
    refused = host.submit(url, form, boxes("0 5 7", "3 4 5"))
    assert (refused.status_code, "Each round has one winner" in words(refused), table.racks) == (422, True, [])
    assert "Each round has one winner" in words(host.submit(url, form, boxes("0 5 7", "3 0 0")))
    assert "Enter what this player has left" in words(host.submit(url, form, boxes("0 5 7", "3 0 _")))

    host.submit(url, form, boxes("0 5 7", "−3 +7 -4", "_ _ _", "8 15 9"), blocked="4")
    assert (table.column("total"), table.state["finished"]) == ([17, -5, -12], True)
    assert {each["date"] for each in table.state["rounds"]} == {evening.state["date"]}
    assert host.submit(url, form, boxes("0 5 7")).status_code == 409
    host.submit(url, host.form_on(url), boxes("_ 0 2", first=4), sat_out="yes")
    assert sorted(line["rounds"] for line in evening.state["ranking"]) == [3, 4, 4]
    assert "have been entered" in host.reads(url)


def test_a_sheet_is_typed_with_the_plus_and_minus_points_that_it_has(host):
    evening = host.starts_evening(FOUR[:3], rounds=2)
    evening.seat()
    url = f"{evening.page}/paper/1/1"
    assert "add up to 1, not to zero" in words(host.submit(url, host.form_on(url), boxes("-5 18 -12")))
    host.submit(url, host.form_on(url), boxes("−5 17 -12", "3 +7 4"), blocked="1")
    assert evening.tables()[0].column("total") == [-8, 24, -16]


def test_a_round_that_is_dealt_again_takes_no_row_of_the_paper_form(host):
    evening = host.starts_evening(FOUR, "sabra-2019", rounds=2)
    evening.seat()
    page = host.get(f"{evening.page}/paper/1/1")
    assert ("Leave out a blocked round" in words(page), 'name="blocked"' in page.text) == (True, False)


def test_typed_rounds_keep_their_numbers_when_a_phone_saves_one_meanwhile(host):
    evening = host.starts_evening(FOUR[:2], rounds=3)
    evening.seat()
    url, (table,) = f"{evening.page}/paper/1/1", evening.tables()
    opened = host.form_on(url)
    table.play(["", 5])
    refused = host.submit(url, opened, boxes("0 5", "7 0", "0 9"))
    assert (refused.status_code, bool(re.search(r"Round 1 \w+: went out · \w+: 5 Round 2", words(refused)))) == (
        409,
        True,
    )
    host.submit(url, fields_in(refused.text))
    assert table.racks == [["", 5], [7, ""], ["", 9]]


def test_a_table_that_was_cut_short_says_how_far_it_got(host):
    evening = host.starts_evening(FOUR, rounds=4)
    evening.plays()
    evening.seat(end_tables=True)
    assert "Rounds played: 1 of 4 Enter scores from paper" in host.reads(evening.page)


def test_latecomers_join_a_table_all_together_or_not_at_all(host):
    evening = host.starts_evening(EIGHT[:5], rounds=2)
    full, small = evening.plays()
    free_table = re.findall(r'name="table"\s+value="(\w{32})', host.get(f"{evening.page}/arrive").text)[-1]
    refused = host.submit(f"{evening.page}/arrive", names=f"Zed, {full.column('name')[0]}", table=free_table)
    assert ("is at table 1" in words(refused), len(small.column("name"))) == (True, 2)


def test_a_sheet_of_runo_needs_only_the_winners(host):
    evening = host.starts_evening(FOUR[:2], "runo", rounds=2)
    evening.seat()
    url = f"{evening.page}/paper/1/1"
    host.submit(url, host.form_on(url), boxes("_ 0", "_ 0"))
    assert evening.tables()[0].column("wins") == [0, 2]


@pytest.mark.both_databases
def test_latecomers_and_leavers_are_seated_as_the_organiser_said(host):
    evening = host.starts_evening(EIGHT[:7], rounds=2)
    full, small = evening.plays()
    page, (leaver, at_table, *_) = evening.page, full.column("name")
    free_table = re.search(r'name="table"\s+value="(\w{32})', host.get(f"{page}/arrive").text)[1]
    assert "does not have enough free seats" in words(host.submit(f"{page}/arrive", names="Hal, Ivo", table=free_table))
    host.submit(f"{page}/arrive", names="Hal", table=free_table)
    assert "Waiting for the next sitting: Ivo." in words(host.submit(f"{page}/arrive", names="Ivo"))
    assert small.column("name")[3] == "Hal"

    left = host.submit(f"{page}/leave", player=host.player_ids()[leaver])
    assert full.column("left")[0]
    host.undoes(left)
    assert not full.column("left")[0]
    full.leave(1), full.change(ended=True)
    host.submit(f"{page}/leave", player=host.player_ids()[leaver])

    present = {*EIGHT, "Ivo"} - {leaver, at_table}
    for _attempt in range(2):
        host.submit(f"{page}/next", host.form_on(f"{page}/next"))
        assert {name for table in seating(evening) for name in table} == present
        host.submit(f"{page}/take-back", host.form_on(page))


def test_a_guest_who_arrives_is_ticked_for_the_next_sitting(host):
    evening = host.starts_evening(FOUR[:2], in_season=False)
    evening.plays()
    host.submit(f"{evening.page}/arrive", names="Vic")
    host.submit(f"{evening.page}/next", host.form_on(f"{evening.page}/next"))
    assert sorted(*seating(evening)) == ["Ana", "Ben", "Vic"]


def test_a_mistyped_name_does_not_become_a_member_unasked(host, guest):
    evening = host.starts_evening(["Ana", "Otto"])
    evening.seat()
    url = f"{evening.page}/next"
    assert "Is Oto the same person as Otto?" in words(host.submit(url, host.form_on(url), names="Oto"))
    scan(guest, evening.cards()[0]).join("Oto")
    assert "not members: Oto." in words(host.submit(url, host.form_on(url)))
    assert "2 members" in host.reads("/club/members")


def test_a_member_who_is_renamed_before_the_first_sitting_is_seated_by_the_new_name(host):
    evening = host.starts_evening(["Ana", "Oto"])
    host.submit("/players", player=host.player_ids()["Oto"], name="Otto")
    evening.seat()
    assert (sorted(*seating(evening)), list(host.player_ids())) == (["Ana", "Otto"], ["Ana", "Otto"])


def test_a_swap_from_an_old_page_does_not_swap_back(host):
    evening = host.starts_evening(EIGHT)
    evening.seat()
    before, ids, url = seating(evening), host.player_ids(), f"{evening.page}/swap"
    fields = host.form_on(url) | {"one": ids[before[0][0]], "other": ids[before[1][0]]}
    swapped = host.submit(url, fields)
    assert "have swapped" not in words(host.submit(url, fields))
    assert seating(evening)[0][0] == before[1][0]
    host.undoes(swapped)
    assert seating(evening) == before


def test_back_from_a_new_evening_leads_to_that_evening(host):
    url = host.get("/club/new").location
    page = host.submit("/club/new", host.form_on(url), names="Ana, Ben").request.path
    assert host.get(url).location == page


def test_a_sitting_is_taken_back_after_the_rules_have_changed(host):
    evening = host.starts_evening(FOUR, rounds=2)
    (table,) = evening.plays()
    evening.seat(end_tables=True)
    url = f"{evening.page}/format"
    host.submit(url, host.form_on(url), joker_penalty=50, rounds=3)
    host.submit(f"{evening.page}/take-back", host.form_on(evening.page))
    assert (table.state["finished"], table.state["length"]["rounds"]) == (False, 3)


@pytest.mark.parametrize("rounds", [1, 2])
def test_no_undo_or_removal_restarts_the_game_of_an_earlier_sitting(host, rounds):
    evening = host.starts_evening(FOUR, rounds=rounds)
    (table,) = evening.plays()
    evening.seat(end_tables=True)
    assert host.client.delete(f"{table.api}/rounds/r1").json["finished"]
    assert [table.undo().status_code for _tap in range(3)][::2] == [200, 409]
    assert (table.state["finished"], len(table.racks)) == (True, 1)


def test_an_earlier_game_that_was_reopened_is_in_sight_and_ends_with_the_evening(host):
    evening = host.starts_evening(FOUR, rounds=3)
    (table,) = evening.plays()
    evening.seat(end_tables=True)
    unfolded = re.compile(r'id="sitting-1"\s+open')
    assert not unfolded.search(host.get(evening.page).text)
    table.change(ended=False)
    assert unfolded.search(host.get(evening.page).text)
    evening.finish()
    assert table.state["finished"]


@pytest.mark.parametrize("length", [{"rounds": 2}, {"target": 100}, {"open": True}])
def test_a_table_cannot_play_longer_than_the_others(host, length):
    (table,) = host.starts_evening(FOUR).plays()
    assert codes(table.change(**length)) == ["evening-rules"]
    assert host.submit(f"{table.page}/play-on").status_code == 422


def test_a_cards_share_page_says_that_it_is_the_card(host, guest):
    evening = host.starts_evening(FOUR)
    evening.seat()
    (table,), phone = evening.tables(), scan(guest, evening.cards()[0])
    said = guest.reads(f"{phone.page}/share")
    assert ("Table 1" in said, "Link for scoring" in said) == (True, False)
    assert evening.cards()[0] in guest.get(f"{phone.page}/share").text
    assert "can still enter scores" in host.reads(f"{table.page}/share")
    assert "The old link no longer works" in words(host.submit(f"{table.page}/share/score"))
    assert phone.record(["", 1, 2, 3]).status_code == 201


def test_names_with_accents_sort_by_the_alphabet(host):
    evening = host.starts_evening(["Sam", "Éli", "Ana"])
    evening.seat()
    assert [name for _place, name, *_ in evening.ranking] == list(host.player_ids()) == ["Ana", "Éli", "Sam"]


def test_a_tables_board_keeps_the_word_in_which_two_long_names_differ(host):
    (table,) = host.starts_evening(["Elisabeth van der Berg", "Elisabeth van den Berg"]).plays()
    assert set(re.findall(r"<span>(de\w)</span>", host.get(table.page).text)) == {"der", "den"}


def test_a_latecomer_without_a_round_takes_no_place_points_from_the_others(host):
    evening = host.starts_evening(["Ana", "Ben", "Cy"], rounds=2, ranking="places")
    (table,) = evening.plays()
    table.join("Dee")
    earned = {line["name"]: line["place_points"] for line in evening.state["ranking"]}
    assert earned == {"Ana": 4, "Ben": 2, "Cy": 0, "Dee": 0}
