import pytest
from playwright.sync_api import expect

from tests.people import AWAY, BOOKLET, FOUR, pdf_pages

SMALL = {"viewport": {"width": 320, "height": 568}}

IS_INSIDE = """((selector) => (node) => {
  const [inner, outer] = [node, node.closest(selector)].map((each) => each.getBoundingClientRect());
  return inner.bottom <= outer.bottom + 0.5 && inner.right <= outer.right + 0.5;
})"""


def in_sight(phone, selector):
    """Whole, and not behind the tabs."""
    tabs = phone(".tabs").bounding_box()["y"]
    boxes = [each.bounding_box() for each in phone(selector).all()]
    return bool(boxes) and all(box["y"] >= 0 and box["y"] + box["height"] <= tabs + 1 for box in boxes)


@pytest.mark.parametrize("scripts", [True, False], ids=["with JavaScript", "without"])
def test_the_booklets_table_from_the_first_page_to_the_pdf(pango, phone, server, scripts):
    ana = phone(java_script_enabled=scripts)
    assert ana.page.evaluate("isSecureContext") is False
    ana.tap("New game")
    for seat, name in enumerate(FOUR, 1):
        ana.page.get_by_label(f"Player {seat}", exact=True).fill(name)
    ana.tap("Rules", ".tabs")
    ana.goes_back()
    ana.tap("Change")
    ana("label:has(b:text-is('Classic · joker costs 30'))").click()
    ana.tap("Start the game")
    rounds = [["", "5", "13 4", "3"], ["6", "11", "", "5"], ["j 2", "13", "2", ""], ["10", "13 12", "", "6"]]
    for number, racks in enumerate(rounds, 1):
        ana.shows(f"Round {number} of 4")
        ana.tap(FOUR[racks.index("")], ".next")
        if scripts:
            ana.keys(" > ".join(filter(None, racks)) + " >")
        else:
            for name, rack in zip(FOUR, racks, strict=True):
                ana.page.get_by_label(name, exact=True).fill(rack)
            ana.tap("Save round")
    ana.shows("Cy wins")
    ana.shows_totals("−23 −54 +44 +33")

    ana(".rounds a").first.click()
    ana.shows("13 + 4 = 17")
    ana.tap("Correct it")
    if scripts:
        ana(".rack:has-text('Cy')").click()
        ana.tap("4", ".taken")
        ana.keys("3 >")
    else:
        ana.page.get_by_label("Cy", exact=True).fill("13+3")
        ana.tap("Save round")
    ana.shows("Round 1 was corrected.")
    ana.shows_totals("−24 −54 +45 +33")

    ana.tap("Print the scores")
    (sheet,) = pdf_pages(server.call("GET", ana("a:text-is('PDF')").get_attribute("href"))[1])
    assert "Total −24 −54 +45 +33" in sheet
    ana.tap("Back")
    ana.tap("Rematch")
    ana.shows_totals("0 0 0 0")
    ana.open("/")
    ana(".game:has-text('Continue')").click()
    ana.shows("Round 1 of 4")


def test_a_round_takes_14_taps_or_10_with_totals_and_undo_takes_one(phone, server):
    ana = phone(server.new_game()["score_url"])
    requests = []
    ana.page.on("request", lambda request: request.method != "GET" and requests.append(request))
    ana.enter("Ana", "7 9 j > 3 3 12")
    assert (ana("#gain").inner_text(), ana("#pad input:not([type=file])").count(), requests) == ("+59", 0, [])
    ana.keys("> 13 1 5 8 >")
    ana.shows_totals("+86 −41 −18 −27")
    assert ana.taps == 14

    ana.tap("Ana")
    ana.tap("Enter totals")
    ana.tap("Close, and keep what I entered")
    ana.reloads()
    ana.taps = 0
    ana.enter("Ana", "4 1 > 1 8 > 2 7 >")
    ana.shows("Round 2 was saved.")
    ana.shows_totals("+172 −82 −36 −54")
    assert ana.taps == 10
    ana.tap("Undo")
    ana.shows_totals("+86 −41 −18 −27")

    ana.open(server.new_game(players=FOUR[:2])["score_url"])
    ana.enter("Ana", "7 9 >")
    ana.shows_totals("+16 −16")


def test_the_totals_and_the_newest_round_stay_in_sight_on_a_small_phone(phone, server):
    game = server.new_game(players=["Alexander", "Alexandra", "Cy", "Dee"], rounds=8)
    for racks in BOOKLET + BOOKLET[:2]:
        server.play(game, racks)
    ana = phone(game["score_url"], **SMALL)
    ana.enter("Cy", "1 > 2 > 3 >")
    ana.shows("Round 7 was saved.")
    assert in_sight(ana, ".total, .rounds li:last-child, .next .button")
    expect(ana(".rounds li:last-child")).to_be_in_viewport(ratio=0.95)

    ana.enter("Cy", "1 > 2 > 3 >")
    ana.shows("Cy wins")
    assert in_sight(ana, ".winner, .total, .rank, .chart, .next .primary")
    ana.tap("Send the result")
    expect(ana("#save[href]")).to_be_visible()
    assert ana("#text").input_value().splitlines()[3:] == [
        "1. Cy: +63",
        "2. Dee: +19",
        "3. Alexander: −8",
        "4. Alexandra: −74",
    ]
    ana.tap("Copy the text")
    ana.shows("Copied")
    with ana.page.expect_download() as download:
        ana.tap("Save the picture")
    assert download.value.path().read_bytes()[1:4] == b"PNG"


@pytest.mark.parametrize(("seats", "locale"), [(5, "he"), (6, "de")])
def test_five_or_six_stand_over_their_own_totals_and_fit_a_small_phone_to_the_finish(phone, server, seats, locale):
    names = ["Bartholomew", "María de los Ángeles", "Konstantinos", "Dan K.", "Maximiliane", "שושנה"][:seats]
    game = server.new_game("xp", names, rounds=5, house_rules={"ranking": "wins"})
    for _ in range(3):
        server.play(game, [40, "", 51, 62, 73, 84][:seats])
    ana = phone(game["score_url"], locale=locale, **SMALL)

    def plays_a_round():
        ana.settles()
        ana("[data-ending='0']").click()
        ana.keys("9 > " * (seats - 1))

    plays_a_round()
    expect(ana(".undo")).to_be_visible()
    assert in_sight(ana, ".seats li, .rounds li:last-child, .next .button")
    for seat in ana(".seats li").all():
        name, total = (seat.locator(part).bounding_box() for part in (".name", ".total"))
        assert (name["x"], name["width"]) == (total["x"], total["width"])
    assert len({name.bounding_box()["y"] for name in ana(".seats .name").all()}) == 2

    plays_a_round()
    expect(ana(".places .cut").first).to_have_text(names[1])
    assert in_sight(ana, ".winner, .places li, .chart, .next .primary, .undo button")


def test_a_family_of_five_reads_its_board_its_rounds_and_its_finish_on_a_short_phone(phone, server):
    names = ["Margaret", "Harold", "Sue", "Christopher", "Ben"]
    game = server.new_game(players=names, rounds=2, house_rules={"scoring": "penalties"})
    ana = phone(game["score_url"], viewport={"width": 375, "height": 667})
    expect(ana(".column-names")).to_be_hidden()
    expect(ana(".names a:not(.primary)")).to_have_text("Ben")
    ana.enter("Margaret", "5 7 > 1 3 > 9 >")
    expect(ana(".seats .rank")).to_have_text(["1st", "4th", "2nd", "3rd", ""])
    expect(ana(".badge")).to_have_count(2)
    assert ana(".badge").evaluate_all(f"(nodes) => nodes.every({IS_INSIDE}('li'))")

    ana(".rounds a").click()
    ana.shows("Margaret went out.")
    ana.settles()
    assert in_sight(ana, "[data-correct]")
    ana.goes_back()
    ana.enter("Harold", "1 > 2 > 3 >")
    ana.shows("Margaret wins")
    expect(ana(".heading span").last).to_contain_text("25")
    assert ana(".heading span").evaluate_all(f"(nodes) => nodes.every({IS_INSIDE}('h1'))")


def test_someone_sits_out_joins_and_leaves_on_the_pad(phone, server):
    game = server.new_game(open=True, house_rules={"scoring": "penalties"})
    ana = phone(game["score_url"])
    ana.enter("Ana", "5 >")
    ana.tap("Sat out?")
    ana.keys("7 >")
    ana.shows_totals("0 5 0 7")
    ana.has_waiting(0)
    ana.open(f"{game['score_url']}/players")
    ana("li:has-text('Ben') button").click()
    ana.shows("Ben left the game.")
    ana.open(f"{game['score_url']}/players")
    ana.page.get_by_label("Name", exact=True).fill("Eli")
    ana.page.get_by_label("Starting total").fill("7")
    ana.tap("Add")
    expect(ana(".names a")).to_have_text(["Ana", "Cy", "Dee", "Eli"])
    ana.enter("Eli", "1 > 2 > 3 >")
    ana.shows("Round 2 was saved.")
    assert [each["racks"] for each in server.state(game)["rounds"]] == [
        ["", "5", AWAY, "7", AWAY],
        ["1", AWAY, "2", "3", ""],
    ]


def test_a_blank_rack_is_never_zero_and_an_impossible_one_comes_back_marked(phone, server):
    game = server.new_game()
    ana = phone(game["score_url"])
    ana.tap("Ana")
    expect(ana("#onward")).to_be_disabled()
    ana.keys("j j > j 4 > 5 >")
    ana.shows("but the box has only", "#racks [aria-current]:has-text('Cy')")
    assert server.state(game)["seen"] == 0
    ana.tap("joker", ".taken")
    ana.keys(">")
    ana.shows("Round 1 was saved.")
    ana.shows_totals("+59 −50 −4 −5")


def test_a_blocked_round_says_what_will_happen(phone, server):
    ana = phone(server.new_game()["score_url"])
    ana.tap("Nobody: the round is blocked")
    ana.shows("the same player starts. not in the booklet", "#pad")
    ana.keys(">")
    ana.shows("Blocked, and dealt again")


def test_never_opened_keeps_the_tapped_rack_and_hands_it_to_the_check(phone, server):
    game = server.new_game("tournament", FOUR[:2])
    ana = phone(game["score_url"])
    ana.enter("Ana", "9 10 j")
    ana.tap("Could this player have opened?")
    assert "rack=9+10+j" in ana.page.url
    ana.goes_back()
    ana.tap("Could have opened: 200")
    ana.keys(">")
    ana.shows("Round 1 was saved.")
    assert server.state(game)["rounds"][0]["racks"][1] == {"unopened": "declined", "rack": "9 10 j"}


def test_an_undone_correction_does_not_come_back_in_the_pad(phone, server):
    game = server.new_game(players=FOUR[:2])
    server.play(game, ["", "5"])
    ana = phone()
    for tile, total in (("1", "+6 −6"), ("2", "+7 −7")):
        ana.open(f"{game['score_url']}/rounds/0")
        ana.tap("Correct it")
        expect(ana(".taken .tile")).to_have_text(["5"])
        ana.keys(f"{tile} >")
        ana.shows_totals(total)
        ana.tap("Undo")
        ana.shows_totals("+5 −5")


def test_a_new_game_fits_one_screen_and_takes_taps_or_enter(phone, server):
    ana = phone(server.new_game()["scorebook_url"], **SMALL)
    ana.tap("New game")
    assert in_sight(ana, "h1, .earlier, [name^=players-]:visible, .rules-line, .pinned")
    for name in ("Dee", "Ben", "Ana", "Ben"):
        ana.tap(name)
    ana.tap("Change")
    ana.tap("More editions")
    ana("[for=edition-xp]").click()
    ana.shows("XP · joker costs 30", "#rules-line")
    ana("#players-1").focus()
    ana.page.keyboard.type("Wim\n\n\n\n")
    expect(ana(".seats .name")).to_have_text(["Dee", "Wim", "Ana"])


def test_the_fields_show_the_rules_in_force_and_choosing_rules_fills_them_all(phone, host):
    host.starts(house_rules={"win_bonus": 10})
    host.submit("/house-rules", name="Ours", edition="classic", scoring="penalties", joker_penalty="35")
    ana = phone(host.scorebook_url)
    ana.open("/new")
    ana.tap("Ana")
    ana.tap("Ben")
    ana.tap("Change")

    def shows(winner, joker, bonus, blocked):
        expect(ana(f"#winner-{winner}")).to_be_checked()
        for name, value in {"joker_penalty": joker, "win_bonus": bonus, "blocked": blocked}.items():
            expect(ana(f"#{name}")).to_have_value(value)

    shows("highest", "25", "10", "family")
    ana("[for=edition-classic]").click()
    shows("wins", "30", "0", "difference")
    expect(ana("label:has(.own-winner:visible) b")).to_have_text("Most rounds won")
    ana("label:has-text('Ours')").click()
    shows("lowest", "35", "0", "difference")
    ana("#win_bonus").fill("5")
    expect(ana("#edition-classic")).to_be_checked()
    ana.shows("Lowest total wins · Classic · joker costs 35", "#rules-line")
    ana("#players-2").fill("Wim")
    ana.tap("Rules", ".tabs")
    ana.goes_back()
    ana.reloads()
    shows("lowest", "35", "5", "difference")
    ana.shows("Lowest total wins · Classic · joker costs 35", "#rules-line")
    ana.tap("Start the game")
    expect(ana(".seats .name")).to_have_text(["Ana", "Ben", "Wim"])
    assert host.games()[0].state["house_rules"] == {"scoring": "penalties", "joker_penalty": 35, "win_bonus": 5}


def test_a_double_tap_enters_no_tile_and_undoes_once(phone, server):
    game = server.new_game()
    server.play(game, BOOKLET[0])
    ana = phone(game["score_url"])
    ana.double_taps("[data-ending='0']")
    ana.keys("1 > 2 > 3 >")
    ana.shows_totals("+30 −6 −18 −6")
    ana.has_waiting(0)
    ana.double_taps(".undo button")
    ana.shows("Undone: Round 2 was saved.")
    assert len(server.state(game)["rounds"]) == 1


def test_a_round_by_keyboard(phone, server):
    ana = phone(server.new_game()["score_url"])
    with ana.page.expect_request_finished(lambda request: "keyboard" in request.url) as script:
        ana("[data-ending='0']").focus()
    ana.page.evaluate("async (url) => { await import(url); }", script.value.url)  # until it has run
    ana.page.keyboard.press("Enter")
    ana.page.keyboard.type("79J\n12 1 2\n1310\n")
    ana.shows_totals("+79 −41 −15 −23")


def test_the_print_preview_follows_the_options_and_letter_is_remembered(phone):
    ana = phone("/print")
    ana.page.get_by_label("Title").fill("Friday club")
    ana.page.get_by_label("Paper").select_option("letter")
    expect(ana.page.frame_locator("iframe").locator(".letter h1")).to_have_text("Friday club")
    ana.open("/print?sheet=cards")
    expect(ana.page.get_by_label("Paper")).to_have_value("letter")


def test_a_refusal_is_in_sight_on_a_small_phone_and_goes_once_other_rules_take_the_round(phone, host):
    game = host.starts("xp", players=list("ABCDEF"))
    ana = phone(game.page, **SMALL)
    ana.enter("A", "1 > 2 > 3 > 4 > 5")
    ana.page.route("**/version", lambda route: route.abort())
    game.change(edition="classic")
    ana.keys(">")
    ana.shows("not 6", "#round-problem")
    expect(ana("#round-problem")).to_be_in_viewport(ratio=0.9)
    game.change(edition="xp")
    ana.reloads()
    ana.shows_totals("+15 −1 −2 −3 −4 −5")
    expect(ana("#pad")).to_be_hidden()
