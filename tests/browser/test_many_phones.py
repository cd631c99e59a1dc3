"""Two scoring phones and a watcher, with the network cut and restored."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

TWO = ["Ana", "Ben"]


@pytest.fixture
def game(server):
    return server.new_game(players=TWO, open=True)


@pytest.fixture
def ana(phone, game):
    return phone(game["score_url"])


@pytest.fixture
def ben(phone, game):
    return phone(game["score_url"])


@pytest.fixture
def watcher(phone, game):
    return phone(game["watch_url"], viewport={"width": 1280, "height": 720})


def racks(server, game):
    return [each["racks"] for each in server.state(game)["rounds"]]


def test_a_round_shows_everywhere_without_disturbing_an_entry_and_a_tv_follows_the_rematch(
    ana, ben, watcher, server, game
):
    ben.enter("Ben", "3 4")
    ana.enter("Ana", "5 >")
    for each in (ana, ben, watcher):
        each.shows_totals("+5 −5")
    expect(ben(".taken .tile")).to_have_text(["3", "4"])
    watcher.loses_network()
    server.call("POST", f"{game['api_url']}/rematch", {})
    watcher.regains_network()
    watcher.shows_totals("0 0")
    ana.shows("A rematch has started.")


def test_a_half_entered_round_survives(ana, server, game):
    ana.open("/")
    ana.open(game["score_url"])
    ana.enter("Ana", "7 j")
    ana.reloads()
    ana.page.set_viewport_size({"width": 844, "height": 390})
    ana.keys("9")
    ana.goes_back()
    ana.shows("You have not finished entering a round")
    ana.goes_back()
    ana.goes_forward()
    ana.tap("Continue")
    server.kill()
    server.start()
    ana.reloads()
    ana.page.keyboard.press("Escape")
    ana.tap("Continue")
    ana.keys(">")
    ana.shows_totals("+41 −41")


def test_waiting_rounds_are_rows_that_count_provisionally_and_can_be_corrected_and_removed(ana, server, game):
    ana.loses_network()
    for winner, rack in (("Ana", "1"), ("Ben", "10"), ("Ana", "3")):
        ana.enter(winner, f"{rack} >")
    ana.has_waiting(3)
    ana.shows("Totals with rounds not sent yet")
    ana.shows_totals("−6 +6")
    ana(".pending button").nth(0).click()
    ana.keys("j >")
    ana.settles()
    ana(".pending button").nth(1).click()
    ana.tap("Remove this round")
    ana.shows_totals("+29 −29")
    ana.tap("Rules")
    ana.shows("This needs a connection to the computer")
    ana.regains_network()
    ana.has_waiting(0)
    ana.shows_totals("+29 −29")
    assert racks(server, game) == [["", "1 j"], ["", "3"]]


def test_a_double_tap_and_a_lost_answer_record_once(ana, server, game):
    def lose_the_answer(route):
        server.call("POST", f"{game['api_url']}/sync", route.request.post_data_json)
        route.abort()

    ana.page.route("**/sync", lose_the_answer, times=1)
    ana.enter("Ana", "5")
    with ana.page.expect_response("**/sync"):
        ana("#onward").dblclick()
    ana.has_waiting(0)
    ana.shows_totals("+5 −5")
    assert (racks(server, game), ana.page.url.endswith(game["score_url"])) == ([["", "5"]], True)


def test_the_later_phone_is_asked_on_one_screen_and_can_reorder_or_decide_later(ana, ben, server, game):
    ben.loses_network()
    ben.enter("Ana", "5 >")
    ben.enter("Ben", "9 >")
    ana.enter("Ana", "5 >")
    ana.shows("Round 1 was saved.")
    ben.regains_network()
    ben.shows("Entered on both phones", "#merge")
    ben.tap("Later")
    ben.shows_totals("+5 −5")
    ben.tap("Compare")
    ben.tap("This round was played earlier")
    expect(ben("#merge li").first).to_contain_text("From this phone")
    ben.settles()
    ben("#merge .primary").dblclick()
    ben.has_waiting(0)
    ana.shows_totals("−4 +4")
    assert racks(server, game) == [["9", ""], ["", "5"]]


def test_the_question_opens_at_this_phones_round_and_says_in_sight_why_it_is_asked_again(phone, ana, server, game):
    for number in range(1, 5):
        ana.enter("Ana", f"{number} >")
        ana.shows(f"Round {number} was saved.")
    ben = phone(game["score_url"], viewport={"width": 320, "height": 568})
    ben.enter("Ana", "5 >")
    expect(ben("#merge .ours [type=radio]").first).to_be_in_viewport()
    expect(ben("#merge h1")).to_be_in_viewport()
    ana.tap("Undo")
    ana.shows_totals("+6 −6")
    ben.settles()
    ben("#merge .ours [type=radio]").nth(1).check()
    ben("#merge .primary").click()
    expect(ben("#merge .notice.bad")).to_be_in_viewport(ratio=1)


def test_a_lost_reply_to_the_answer_leaves_nothing_called_unsaved(ana, server, game):
    def lose_the_reply(route):
        url = route.request.url.replace("scoreboard.test", "127.0.0.1")
        route.fetch(url=url, headers=route.request.all_headers(), max_redirects=0)
        route.abort()

    server.play(game, ["", "5"])
    ana.enter("Ana", "5 >")
    ana.page.route("**/merge", lose_the_reply)
    ana.tap("Save")
    ana.page.wait_for_function("() => !localStorage.outbox")
    expect(ana("main")).not_to_contain_text("not saved")
    assert (racks(server, game), server.state(game)["seen"]) == ([["", "5"]], 2)


def test_a_slow_double_tap_on_save_neither_leaves_the_board_nor_answers_the_question(ana, server, game):
    held = []
    server.play(game, ["", "5"])
    ana.page.route("**/sync", lambda route: held.append(route), times=1)
    ana.enter("Ana", "5")
    save = ana("#onward").bounding_box()
    spot = save["x"] + save["width"] / 2, save["y"] + save["height"] / 2
    ana.page.mouse.click(*spot)
    ana.page.wait_for_timeout(600)
    ana.page.mouse.click(*spot)
    while not held:
        ana.page.wait_for_timeout(20)
    held[0].continue_()
    ana.shows("Entered on both phones", "#merge")
    assert ana.page.url.endswith(game["score_url"])


def test_a_tv_comes_back_from_a_rematch_that_is_deleted(phone, watcher, server, game):
    server.play(game, ["", "5"])
    watcher.shows_totals("+5 −5")
    owner = phone(game["scorebook_url"])
    owner.open(f"{game['score_url']}/rematch/new")
    owner("main form .primary").click()
    watcher.shows_totals("0 0")
    owner.open(f"{owner.page.url}/settings")
    owner("form[action$='/delete']").evaluate("(form) => form.submit()")
    watcher.shows_totals("+5 −5")


def test_the_question_still_opens_after_the_network_dropped_its_script(ana, server, game):
    ana.page.route("**/merge.js*", lambda route: route.abort(), times=1)
    ana.enter("Ana", "5")
    server.play(game, ["", "5"])
    with ana.page.expect_event("requestfailed"):
        ana.keys(">")
    ana.tap("Compare")
    ana.shows("Entered on both phones", "#merge")


def test_two_phones_correct_the_same_round(ana, ben, server, game):
    server.play(game, ["", "5"])
    for each, rack in ((ana, "1"), (ben, "2")):
        each.open(f"{game['score_url']}/rounds/0")
        each.tap("Correct it")
        each.keys(rack)
    server.play(game, ["", "10"])  # another round is no reason to ask
    ana.keys(">")
    ana.shows_totals("+16 −16")
    ben.keys(">")
    ben.settles()
    ben.page.get_by_label("Use this phone’s version instead").check()
    ben.tap("Save")
    ana.shows_totals("+17 −17")


def test_the_hosts_own_computer_needs_no_network(phone, game):
    ana = phone("about:blank")
    ana.context.add_init_script("Object.defineProperty(navigator, 'onLine', { value: false })")
    ana.open(game["score_url"])
    ana.tap("Rules", ".tabs")
    ana.shows("Sabra 2019", "h1")


def test_an_entry_refused_for_a_replaced_link_stays_readable(phone, ben, game):
    ben.loses_network()
    ben.enter("Ana", "7 >")
    ben.enter("Ana", "8 >")
    owner = phone(game["scorebook_url"])
    owner.open(f"{game['score_url']}/share")
    card = "section:has(> h2:text-is('Link for scoring'))"
    owner.tap("Replace this link", card)
    owner.tap("Yes, replace", card)
    ben.regains_network()
    ben.shows("This round was not saved")
    ben.reloads()
    ben.shows("Ana: went out · Ben: 7")
    expect(ben("#waiting")).not_to_contain_text("will be sent")
    ben("button:text-is('Delete')").last.click()
    ben.tap("Yes, delete permanently")
    ben.open(owner.page.get_by_label("Link for scoring", exact=True).input_value())
    ben.shows("Round 1 was saved.")
    ben.shows_totals("+7 −7")


def test_the_phone_keeps_a_round_while_the_database_is_locked(ana, server):
    with closing(sqlite3.connect(server.data / "companion.sqlite3")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        ana.enter("Ana", "5 >")
        ana.shows("Another program is using the database")
    ana.shows("Round 1 was saved.")


@pytest.mark.parametrize(("remedy", "kept"), [("correct", ["j j", "9"]), ("remove", ["9"])])
def test_a_refused_round_holds_its_place_until_it_is_corrected_or_removed(ana, server, game, remedy, kept):
    ana.loses_network()
    ana.enter("Ana", "j j j >")
    ana.enter("Ana", "9 >")
    ana.regains_network()
    ana.tap("Correct it", "#waiting")
    if remedy == "correct":
        ana.keys("back >")
    else:
        ana.tap("Remove this round")
    ana.has_waiting(0)
    assert racks(server, game) == [["", rack] for rack in kept]


def test_racks_left_over_from_a_round_that_another_phone_saved_are_pointed_out(ben, server, game):
    ben.enter("Ana", "7")
    ben.page.keyboard.press("Escape")
    server.play(game, ["", "7"])
    ben.shows_totals("+7 −7")
    ben.tap("Ana")
    ben.tap("Start again")
    ben.keys("3 >")
    ben.shows("Round 2 was saved.")
    ben.shows_totals("+10 −10")


def test_two_corrections_made_offline_build_on_each_other(ana, server, game):
    server.play(game, ["", "5"])
    ana.open(f"{game['score_url']}/rounds/0")
    ana.loses_network()
    for tile in "12":
        ana.tap("Correct it")
        ana.keys(f"{tile} >")
    ana.regains_network()
    ana.page.wait_for_function("() => !localStorage.outbox")
    assert racks(server, game) == [["", "5 1 2"]]


def test_neither_a_second_tab_nor_the_other_pad_loses_tiles(ana, game):
    second = ana.context.new_page()
    second.goto(game["score_url"])
    ana.enter("Ana", "7 9")
    second.get_by_label("Close, and keep").click()
    ana.tap("Continue")
    ana.tap("Enter totals")
    ana.keys("4")
    ana.tap("Enter tiles")
    expect(ana(".taken .tile")).to_have_text(["7", "9"])


def test_waiting_rounds_go_along_to_a_new_address_and_count_once(ana, server, game):
    ana.page.wait_for_load_state("networkidle")
    ana.page.route("http://scoreboard.test*/**", lambda route: route.abort())
    ana.enter("Ana", "5 >")
    ana.page.once("dialog", lambda dialog: dialog.accept("elsewhere.test"))
    ana.tap("Not sent yet")
    with ana.context.expect_page() as opened:
        ana.tap("New address?")
    expect(opened.value.locator(".undo, .rounds a")).not_to_have_count(0)
    assert opened.value.url == f"http://elsewhere.test:{server.port}{game['score_url']}"
    ana.page.unroute_all()
    expect(ana("#connection")).to_be_empty()
    ana.has_waiting(0)
    assert racks(server, game) == [["", "5"]]


def test_waiting_rounds_can_be_copied_as_text(ana):
    ana.page.wait_for_load_state("networkidle")
    ana.loses_network()
    ana.enter("Ana", "7 j >")
    ana.enter("Ben", "3 >")
    ana.tap("Not sent yet")
    ana.tap("Copy the text")
    ana.shows("Copied")
    lines = ana("#as-text textarea").input_value().splitlines()
    assert [line.split(" · ", 1)[1] for line in lines] == ["Ana: went out · Ben: 7 + J", "Ana: 3 · Ben: went out"]


def test_home_sends_what_waits_and_shows_the_new_totals(ana):
    ana.page.route("**/sync", lambda route: route.abort())
    ana.enter("Ana", "5 >")
    ana.open("/")
    ana.shows("Not sent yet: 1")
    ana.page.unroute_all()
    ana.shows("Ana +5", "#games")


def test_a_round_that_waited_in_the_first_releases_form_is_sent(ana, server, game):
    uid = ana.page.evaluate("JSON.parse(document.querySelector('#facts').textContent).uid")
    entry = {"key": "1-2-3", "game": uid, "api": game["api_url"], "page": game["score_url"], "names": TWO}
    entry |= {"at": 1.7e12, "seen": 0, "since": 0, "known": [], "ending": "out", "racks": ["", "7 j"]}
    ana.page.evaluate("(entry) => localStorage.setItem('outbox', JSON.stringify([entry]))", entry)
    ana.reloads()
    ana.shows("Round 2", ".heading")
    assert racks(server, game) == [["", "7 j"]]


def test_undo_just_after_the_server_has_gone_stays_on_the_board(ana):
    ana.enter("Ana", "5 >")
    ana.shows("Round 1 was saved.")
    ana.settles()
    ana.page.route("**/*", lambda route: route.abort())
    ana(".undo button").dispatch_event("click")
    ana.shows("connection", "#connection")
    ana.shows_totals("+5 −5")


def test_the_first_digit_replaces_a_total_and_discarding_asks(ana):
    ana.tap("Ana", ".next")
    ana.tap("Enter totals")
    ana.keys("5")
    ana.page.keyboard.press("Escape")
    ana.tap("Delete")
    ana.tap("Ana", ".next")
    ana.keys("1 2 >")
    ana.shows_totals("+12 −12")
