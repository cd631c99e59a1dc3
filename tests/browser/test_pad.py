"""The pad shows what will be saved: who sits out, who has joined, and what the keys mean."""

from playwright.sync_api import expect

from tests.browser.screens import FAMILY
from tests.people import AWAY, FOUR

FIVE = [*FOUR, "Eli"]
SMALL = {"viewport": {"width": 320, "height": 568}}


def racks(server, game):
    return [each["racks"] for each in server.state(game)["rounds"]]


def marked(phone):
    return phone("#racks li:has([aria-pressed=true]) bdi")


def test_five_take_turns_in_14_taps_a_round_with_or_without_a_connection(phone, server):
    game = server.new_game(players=FIVE)
    ana = phone(game["score_url"], **SMALL)
    ana.shows("sits out", "[data-seat='4']")
    ana.enter("Ana", "7 9 j > 3 3 12 > 13 1 5 8")
    expect(marked(ana)).to_have_text(["Eli"])
    expect(marked(ana)).to_be_in_viewport(ratio=1)
    ana.keys(">")
    assert ana.taps == 14
    ana.shows("sits out", "[data-seat='0']")
    ana.loses_network()
    ana.enter("Eli", "1 > 2 > 3 >")
    expect(ana(".seats li:has(.badge:visible) .name")).to_have_text(["Ben"])
    expect(ana(".seats")).not_to_contain_text("won")
    ana.enter("Eli", "4 > 5 > 6 >")
    ana.regains_network()
    ana.has_waiting(0)
    assert racks(server, game)[1:] == [[AWAY, "1", "2", "3", ""], ["4", AWAY, "5", "6", ""]]


def test_one_tap_changes_who_sat_out_and_the_keys_move_on(phone, server):
    game = server.new_game(players=FIVE)
    ana = phone(game["score_url"], **SMALL)
    ana.enter("Ana", "1 >")
    ana.tap("Sat out?")
    expect(marked(ana)).to_have_text(["Cy"])
    ana.keys("13 > 2 >")
    ana.shows("Round 1 was saved.")
    assert racks(server, game) == [["", "1", AWAY, "13", "2"]]


def test_a_round_with_more_players_than_racks_cannot_be_saved(phone, server):
    game = server.new_game(players=FIVE)
    ana = phone(game["score_url"])
    ana.enter("Eli", "1 > 2 > 3 >")
    ana.shows("Only 4 players can play a round.", "#round-problem")
    ana.keys("4")
    expect(ana("#onward")).to_be_disabled()
    ana.tap("Sat out?")
    ana.keys(">")
    ana.shows("Round 1 was saved.")
    assert racks(server, game) == [["1", "2", "3", AWAY, ""]]


def test_someone_who_joins_during_an_entry_is_asked_about(phone, server):
    game = server.new_game(players=FOUR[:2])
    ana = phone(game["score_url"])
    ana.enter("Ana", "5")
    server.call("POST", f"{game['api_url']}/seats", {"name": "Cy"})
    ana.shows("Next: Cy", "#onward")
    ana.keys("> 7 >")
    ana.shows_totals("+12 −5 −7")


def test_the_pad_says_to_tap_tiles_until_a_round_is_saved(phone, server):
    ana = phone(server.new_game(players=FOUR[:2])["score_url"])
    hint = ana.page.get_by_text("Tap each tile that is left.")
    ana.enter("Ana", "2 3")
    expect(hint).to_be_in_viewport()
    ana.keys(">")
    ana.shows("Round 1 was saved.")
    ana.enter("Ana", "2")
    expect(hint).to_be_hidden()


def test_six_players_the_hint_and_a_long_name_all_fit_a_small_phone(phone, server):
    game = server.new_game("xp", ["Margaret", "Christopher", "Sue", "Harold", "Ben", "Maximiliane"])
    ana = phone(game["score_url"], **SMALL)
    ana.enter("Maximiliane", "12 13 j")
    expect(ana("#ending-in-words")).to_have_text("Maximiliane went out")
    for each in ana("#ending-in-words, #racks li, #tap-tiles").all():
        expect(each).to_be_in_viewport(ratio=0.99)
    assert ana("#onward").evaluate("(button) => button.scrollHeight <= button.clientHeight")


def test_a_figure_stays_beside_a_long_name_and_words_keep_off_the_outline(phone, server):
    ana = phone(server.new_game(players=FAMILY[:5])["score_url"], viewport={"width": 375, "height": 667})
    ana.enter("Grandpa Christopher", "5 13 j > 1 2 3 4 >")
    for row in ana(".rack:has(b)").all():
        name, figure = (row.locator(part).bounding_box() for part in ("bdi", "b"))
        assert abs(figure["y"] - name["y"]) < 8
    row, words = (ana(f"#racks [aria-current] {part}").bounding_box() for part in ("", ".rack > span"))
    assert row["height"] - words["height"] >= 12


def test_a_round_that_needs_no_racks_says_so_and_can_still_be_counted(phone, server):
    game = server.new_game(players=FOUR[:2])
    ana = phone(game["score_url"], **SMALL)
    hint = ana.page.get_by_text("There is nothing to count. Tap “Save round”.")
    ana.tap("Nobody: the round is blocked")
    expect(hint).to_be_in_viewport(ratio=1)
    expect(ana("#tap-tiles")).to_be_hidden()
    ana.tap("Enter totals")
    expect(ana("#racks")).not_to_contain_text("type the total")
    ana.keys("9 >")
    ana.shows("Blocked, and dealt again", ".rounds")
    ana.has_waiting(0)
    assert racks(server, game) == [[9, None]]
    ana.enter("Ana", "")
    expect(hint).to_be_hidden()
