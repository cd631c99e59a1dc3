from playwright.sync_api import expect

LISTEN = """
window.warnings = [];
navigator.vibrate = () => warnings.push("vibration");
const { play } = Audio.prototype;
Audio.prototype.play = function () { return play.call(this).then(() => warnings.push("sound")); };
"""


def draw(server, game, turns):
    for action in ["start"] + ["drew"] * turns:
        taps = (server.state(game)["clock"] or {"taps": 0})["taps"]
        assert server.call("POST", f"{game['api_url']}/clock", {"action": action, "taps": taps})[0] == 200


def test_every_phone_shows_the_same_clock_whatever_its_own_time(phone, server):
    game = server.new_game("classic", house_rules={"turn_seconds": 600})
    ana, watcher = phone(f"{game['score_url']}/clock"), phone()
    watcher.context.add_init_script("{ const now = Date.now; Date.now = () => now() + 3_600_000; }")
    watcher.open(game["watch_url"])
    for button, name in (("Start the timer", "Ana"), ("Played", "Ben"), ("Could not finish: draw 3", "Cy")):
        ana.tap(button)
        ana.shows(f"{name} to play")
    watcher.shows("47 tiles are in the pool. Already opened: Ana")
    watcher.loses_network()
    ana.tap("Undo")
    watcher.regains_network()
    watcher.shows("Ben to play")
    watcher.shows("9:", ".countdown")
    ana.shows("Ben to play")
    ana.tap("Pause")
    for each in (ana, watcher):
        each.shows("paused")
    assert ana(".countdown").inner_text() == watcher(".countdown").inner_text()


def test_time_runs_out_with_a_warning_and_the_penalty(phone, server):
    ana = phone(f"{server.new_game('classic', house_rules={'turn_seconds': 2})['score_url']}/clock")
    ana.page.evaluate(f"() => {{ {LISTEN} }}")
    ana.tap("Start the timer")
    place = ana("[value=played]").bounding_box()
    expect(ana(".time-up")).to_be_visible()
    assert ana("[value=played]").bounding_box() == place
    ana.shows("before you have changed the table, draw 1 tile", ".time-up")
    ana.page.wait_for_function("() => warnings.includes('sound') && warnings.includes('vibration')")


def test_a_blocked_round_is_announced_and_can_be_recorded_there(phone, server):
    game = server.new_game()
    draw(server, game, 53)
    ana = phone(f"{game['score_url']}/clock")
    ana.tap("Passed")
    ana.tap("Enter the blocked round")
    ana.keys(">")
    ana.page.wait_for_url(f"**{game['score_url']}")
    ana.shows("Blocked, and dealt again")
    assert server.state(game)["rounds"][0]["ending"] == "blocked"


def test_runo_announces_the_unlock_rule_and_the_empty_pile(phone, server):
    game = server.new_game("runo")
    draw(server, game, 49)
    ana = phone(f"{game['score_url']}/clock")
    ana.shows("Unlock Rule: everyone has had a turn without playing a tile, so Ben may play one new set")
    ana.tap("Drew")
    ana.shows("The pool is empty")


def test_a_failed_tap_stays_in_sight_and_a_round_can_be_entered_offline(phone, server):
    game = server.new_game(players=["Ana", "Ben"])
    ana = phone(f"{game['score_url']}/clock")
    ana.context.clear_cookies()
    ana.tap("Start the timer")
    ana.shows("Ana to play")
    ana.loses_network()
    ana.tap("Played")
    ana.tap("Ben", "#ended")
    ana.keys("5 >")
    ana.shows_totals("−5 +5")
    expect(ana(".pending button")).to_be_in_viewport()
    ana(".pending button").click()
    ana.keys("2 >")
    ana.shows_totals("−7 +7")
    ana.regains_network()
    ana.has_waiting(0)
    ana.shows("that tap was not counted")
    assert server.state(game)["players"][1]["total"] == 7


def test_the_clock_counts_down_after_the_network_dropped_its_script(phone, server):
    game = server.new_game("classic", house_rules={"turn_seconds": 600})
    ana = phone(game["score_url"])
    ana.page.route("**/timer.js*", lambda route: route.abort(), times=1)
    with ana.page.expect_event("requestfailed"):
        draw(server, game, 0)
    expect(ana(".countdown")).not_to_have_text(ana(".countdown").inner_text())


def test_the_timer_is_started_for_those_who_play_and_the_pad_marks_the_others(phone, server):
    game = server.new_game(players=["Ana", "Ben", "Cy", "Dee", "Eli"])
    ana = phone(f"{game['score_url']}/clock")
    ana.page.get_by_label("Eli").check()
    ana.tap("Start the timer")
    ana.shows("2 to 4 players, not 5", "#tap-problem")
    ana.page.get_by_label("Ana").uncheck()
    ana.tap("Start the timer")
    ana.shows("Ben to play")
    ana.shows("50 tiles are in the pool.")
    ana.double_taps("[value=drew]")
    ana.shows("Cy to play")
    expect(ana("#tap-problem")).to_be_hidden()
    ana.tap("Eli", "#ended")
    ana.keys("1 > 2 > 3 >")
    ana.page.wait_for_url(f"**{game['score_url']}")
    ana.shows_totals("0 −1 −2 −3 +6")
