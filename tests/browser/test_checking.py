"""The checks, and the camera there and on the round pad."""

import re

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.browser.phones import HAS_SETTLED
from tests.browser.screens import FAMILY
from tests.catalogues import CODES
from tests.photo.drawing import Table, saved, table_of

TABLE = (
    "r1 r2 r3 r4 / b5 b6 b7 b8 / k4 r4 o4 b4 / o10 o11 o12 o13 / k2 k3 k4 k5 / "
    "r7 b7 k7 o7 / b10 b11 b12 b13 / r11 k11 o11 b11 / o1 o2 o3 o4 / k12 r12 o12 b12"
)
SMALL = {"viewport": {"width": 320, "height": 568}}
UPRIGHT = saved(Image.new("RGB", (750, 1000), "brown"))


def holds(player, zone, notation):
    expect(player(f"input[name={zone}]")).to_have_value(notation)


def photographs(player, key, picture=UPRIGHT):
    with player.page.expect_file_chooser() as camera:
        player(f".camera:visible >> nth={key}").click()
    player.taps += 1
    camera.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": picture})


def reading(sets, advice=None):
    """The photo call's answer for tiles that lie close together, a set to a row. "r6?" is unsure."""
    tiles = [
        {"tile": tile.strip("?"), "x": 0.1 + 0.06 * place, "y": 0.3 + 0.06 * row, "size": 0.07, "sure": "?" not in tile}
        for row, line in enumerate(sets.split(" / "))
        for place, tile in enumerate(line.split())
    ]
    return {"sets": sets.replace("?", ""), "tiles": tiles, "advice": advice}


def slowly_photographs(player, key=0):
    """Returns the call, which the test answers when it likes."""
    calls = []
    player.page.route("**/api/photo?*", lambda call: calls.append(call), times=1)
    photographs(player, key)
    while not calls:
        player.page.wait_for_timeout(20)
    return calls[0]


def snaps(player, sets, key=0, advice=None):
    slowly_photographs(player, key).fulfill(json=reading(sets, advice))
    expect(player.page.get_by_text("Reading the photo…")).to_have_count(0)


def in_sight(locator):
    """On the screen, and not behind the keys or the verdict."""
    expect(locator.page.locator("body.undecided")).to_have_count(0)  # the verdict draws every tile again
    locator.page.wait_for_function(HAS_SETTLED)
    expect(locator).to_be_in_viewport(ratio=0.99)
    assert locator.evaluate("""(node) => {
      const { left, top, width, height } = node.getBoundingClientRect();
      const shown = [0.1, 0.9].map((part) => document.elementFromPoint(left + width / 2, top + height * part));
      return shown.every((each) => node.contains(each));
    }""")


def test_an_opening_is_judged_as_it_is_built_or_typed(phone):
    ana = phone("/check", **SMALL)
    place = ana("[data-key='9']").bounding_box()
    ana.keys("r 9 10 11 b 1 k 1 o 1")
    ana.shows("Not a valid opening", "#headline")
    assert ana("[data-key='9']").bounding_box() == place
    ana.tap("Separate them")
    ana.shows("Opens with 33 points", "#headline")

    expect(ana.page.get_by_label("Sets", exact=True)).to_be_hidden()
    ana.tap("Type the tiles")
    expect(ana("#tile-pad")).to_be_hidden()
    ana.page.get_by_label("Sets", exact=True).fill("green 13")
    ana.shows("“green” is not a tile", "#headline")
    expect(ana("#typing")).to_be_disabled()
    ana.page.get_by_label("Sets", exact=True).fill("black 13, 13 red, k13")
    expect(ana(".drawn .tile")).to_have_text(["13"] * 3)
    expect(ana(".drawn .fault")).to_have_count(2)
    ana.tap("Use the keys")
    ana.keys("back b 13")
    ana.shows("Opens with 39 points", "#headline")
    ana.tap("Start again")
    ana.tap("Type the tiles")
    ana.page.get_by_label("Sets", exact=True).fill("green")
    ana.shows("“green” is not a tile", "#headline")
    ana.tap("Start again")
    ana.shows("Enter the sets", "#headline")


def test_no_slip_loses_a_tile_and_neither_does_leaving(phone):
    ana = phone("/check")
    ana.keys("r 10 11 13 / back 12 b 1 2")
    ana(".drawn .tile").nth(3).click()
    holds(ana, "sets", "r10 r11 r12 b1 b2")
    ana.tap("Remove")
    ana.tap("Undo")
    ana.tap("Split here")
    holds(ana, "sets", "r10 r11 r12 / b1 b2")
    ana.shows("A set needs at least 3 tiles", "#verdict")
    ana.reloads()
    ana.keys("3")
    ana.shows("Opens with 39 points", "#headline")
    ana.tap("Rules")
    ana.goes_back()
    ana.shows("Opens with 39 points", "#headline")
    ana.tap("Check")
    ana.shows("Enter the sets", "#headline")
    ana.tap("Undo")
    ana.shows("Opens with 39 points", "#headline")
    ana.tap("Start again")
    expect(ana(".drawn .tile")).to_have_count(0)
    ana.tap("Undo")
    ana.shows("Opens with 39 points", "#headline")

    ana.tap("Table")
    ana.keys("b 5 6 7 8")
    ana.shows("Every set is valid", "#headline")
    ana.tap("Was the turn valid?")
    ana.tap("blue 8", "[data-zone=after]")
    ana.keys("/ r 8")
    ana.shows("The turn is not valid", "#headline")
    ana.keys("k 8")
    ana.shows("The turn is valid", "#headline")
    ana.open("/check/turn?before=b5 b6 b7&after=b5 b6 b7")
    ana("#zone-table .small-zone").click()
    ana.keys("b 8")
    holds(ana, "table", "b5 b6 b7 b8")
    holds(ana, "after", "")


def test_a_verdict_stands_only_beside_its_tiles_and_follows_the_game(phone, server):
    game = server.new_game()
    ana = phone(game["score_url"])
    ana.open("/check?sets=r10 r11 r12")
    ana.shows("Opens with 33 points", "#headline")
    server.call("PATCH", game["api_url"], {"house_rules": {"opening_points": 50}})
    ana.shows("33 points: 17 too few", "#headline")
    ana.shows("50 to open", "#grounds")

    stalled = []
    ana.page.route("**/check?*", lambda route: stalled.append(route))
    ana.tap("Save this opening in the game")
    with ana.page.expect_request("**/check?*"):
        ana.keys("13")
    expect(ana("#headline")).to_be_hidden()
    expect(ana("#verdict button").first).to_be_hidden()
    stalled[0].abort()
    ana.shows("There is no connection. Trying again", "#progress")
    ana.page.unroute("**/check?*")
    ana.keys("9")
    ana.shows("Opens with 55 points", "#headline")
    ana.tap("Save this opening in the game")
    ana.tap("Ben")
    ana.shows("Ben opened with 55")
    ana.tap("Check")
    ana.keys("b 10 11 12")
    holds(ana, "sets", "b10 b11 b12")


def test_a_deleted_game_says_so_and_the_tiles_can_be_checked_without_it(phone, host):
    game = host.starts(house_rules={"opening_points": 50})
    ana = phone(f"/check/opening?game={game.link}&sets=r10 r11 r12")
    host.submit(f"{game.page}/delete")
    ana.shows("the game was deleted", "#progress")
    ana.keys("13")
    ana.tap("Check without this game")
    ana.shows("Opens with 46 points", "#headline")


def test_a_secure_page_asks_for_no_undefined_address(phone, server):
    ana = phone("/check", origin=f"http://127.0.0.1:{server.port}")
    asked = []
    ana.context.on("request", lambda request: asked.append(request.url))
    ana.keys("r 10 11 12")
    ana.shows("Opens with 33 points", "#headline")
    ana.page.wait_for_load_state("networkidle")
    assert ana.page.evaluate("isSecureContext")
    assert [url for url in asked if "undefined" in url] == []


def test_a_tick_is_in_sight_and_does_not_outlive_its_player(phone):
    ana = phone("/check/turn", **SMALL)
    tick = ana.page.get_by_label("This player has not opened yet")
    snaps(ana, TABLE)
    tick.check()
    snaps(ana, f"{TABLE} / r8 b8 k8", key=1)
    ana.shows("The turn is not valid", "#headline")
    in_sight(ana("#grounds").get_by_text("This player has not opened yet"))
    in_sight(ana("#start-again"))

    snaps(ana, TABLE)
    ana.shows("Every set is valid", "#headline")
    snaps(ana, f"{TABLE} / r8 b8 k8", key=1)
    ana.shows("The turn is valid", "#headline")

    tick.check()
    ana.tap("Can anyone still play a tile?")
    expect(tick).not_to_be_checked()
    tick.check()
    snaps(ana, "r5", key=1)
    ana.shows("You cannot open with these tiles", "#headline")
    snaps(ana, "b9", key=1)
    ana.shows("You can play 1 tile", "#headline")


def test_an_announced_total_belongs_to_one_rack(phone):
    ana = phone("/check/rack")
    total = ana.page.get_by_label("Total that the player counted")
    ana.keys("7 7 7 j")
    total.fill("51")
    ana.shows("The total is 46, not 51", "#headline")
    snaps(ana, "r9 r10 r11")
    expect(ana("#headline .says")).to_have_text(["The total is 30", "Could open with 30 points"])
    ana.tap("Undo")
    ana.shows("The total is 46, not 51", "#headline")
    ana.tap("Start again")
    expect(total).to_have_value("")


@pytest.mark.parametrize("way", ["tab", "waiting", "reload"])
def test_an_after_photo_never_meets_an_old_table(phone, way):
    ana = phone("/check/turn")
    snaps(ana, "b5 b6 b7")
    ana.shows("Every set is valid", "#headline")
    if way == "tab":
        ana.tap("Table")
        ana.tap("Was the turn valid?")
    elif way == "waiting":
        ana.page.evaluate("() => { const later = Date.now() + 3_600_000; Date.now = () => later; }")
    else:
        ana.page.add_init_script("const later = Date.now() + 3_600_000; Date.now = () => later;")
        ana.reloads()
    snaps(ana, "r1 r2 r3", key=1)
    holds(ana, "table", "")
    ana.shows("Every set is valid", "#headline")


def test_a_photo_that_comes_after_start_again_is_dropped(phone):
    ana = phone("/check")
    call = slowly_photographs(ana)
    ana.tap("Start again")
    call.fulfill(json=reading("b1 b2 b3"))
    ana.keys("r 10 11 12")
    ana.shows("Opens with 33 points", "#headline")
    holds(ana, "sets", "r10 r11 r12")


def test_the_keys_go_to_the_rack_when_it_is_asked_for(phone):
    ana = phone("/check/play", **SMALL)
    ana.keys("b 5 6 7 8")
    ana.tap("Enter the rack")
    ana.keys("r 8 k 8")
    ana.shows("You can play 2 tiles", "#headline")
    in_sight(ana("#zone-rack .tile").last)
    ana.tap("Table")
    ana.keys("b 5 6 7")
    ana.tap("Can anyone still play a tile?")
    ana.keys("9")
    ana.shows("You cannot play a tile", "#headline")


def test_a_question_after_a_turn_goes_on_from_the_table_as_it_now_lies(phone):
    ana = phone("/check/table", **SMALL)
    ana.keys("r 3 4 5 6")
    ana.tap("Was the turn valid?")
    ana.keys("7")
    ana.shows("The turn is valid", "#headline")
    ana.tap("Can anyone still play a tile?")
    ana.keys("8")
    ana.shows("You can play 1 tile", "#headline")
    ana.tap("Was the turn valid?")
    ana.keys("8")
    ana.shows("The turn is valid", "#headline")
    ana.tap("Check the next turn")
    holds(ana, "table", "r3 r4 r5 r6 r7 r8")
    ana.tap("Undo")
    holds(ana, "table", "r3 r4 r5 r6 r7")
    holds(ana, "after", "r3 r4 r5 r6 r7 r8")

    ben = phone("/check/turn?table=r3 r4 r5&after=r3 r4 r5 r6", java_script_enabled=False)
    ben.tap("Can anyone still play a tile?")
    holds(ben, "table", "r3 r4 r5 r6")


def test_a_turn_that_is_not_valid_leaves_the_table_as_it_was(phone):
    turn = "/check/turn?table=r3 r4 r5&after=r3 r4 r5 r6&not_opened=y"
    for scripts in (True, False):
        ana = phone(turn, java_script_enabled=scripts)
        ana.shows("The turn is not valid", "#headline")
        ana.tap("Can anyone still play a tile?")
        holds(ana, "table", "r3 r4 r5")


def test_after_starting_again_the_same_taps_ask_the_same_question(phone):
    ana = phone("/check/table", **SMALL)
    for _dispute in range(2):
        ana.keys("r 3 4 5")
        ana.tap("Was the turn valid?")
        ana.keys("6")
        ana.shows("The turn is valid", "#headline")
        ana.tap("Start again")


def test_the_tile_that_needs_a_colour_is_in_sight(phone):
    ana = phone("/check/rack", **SMALL)
    ana.keys("10 10 10 5")
    ana.tap("Could this player have opened?")
    ana.shows("Tap the colour of each tile", "#headline")
    in_sight(ana(".drawn .tile[aria-pressed=true]"))


def test_a_fault_in_the_table_before_the_turn_is_named_as_such(phone):
    phone("/check/turn?table=r3 r4 r9&after=r3 r4 r5").shows("1 set was not valid before the turn", "#headline")


def test_the_next_question_waits_for_the_photo_after_a_turn_and_takes_it_along(phone):
    ana = phone("/check/turn")
    snaps(ana, "r3 r4 r5")
    call = slowly_photographs(ana, key=1)
    expect(ana("[data-ask=play]")).to_have_attribute("aria-disabled", "true")
    ana("[data-ask=play]").dispatch_event("click")
    call.fulfill(json=reading("r3 r4 r5 r6"))
    ana.shows("The turn is valid", "#headline")
    ana.tap("Can anyone still play a tile?")
    holds(ana, "table", "r3 r4 r5 r6")
    ana("#zone-table .small-zone").click()
    expect(ana(".readings .tile")).to_have_count(4)


def test_the_set_that_is_being_edited_stays_whole_in_sight(phone):
    ana = phone("/check/turn?table=r1 r2 r3 r4", **SMALL)
    ana.tap("Enter the table after the turn")
    for number in range(5, 14):
        ana.keys(str(number))
        ana.shows("The turn is valid", "#headline")
        in_sight(ana(".current .drawn .tile").first)
        in_sight(ana(".current .slot"))


@pytest.mark.parametrize("code", ["en", *CODES])
def test_the_words_on_the_keys_have_room_and_the_numbers_keep_even_columns(phone, code):
    margin = """(key) => {
      const words = new Range();
      words.selectNodeContents(key);
      return (key.getBoundingClientRect().width - words.getBoundingClientRect().width) / 2;
    }"""
    ana = phone("/check", locale=code)
    for width, height in ((320, 568), (375, 667), (414, 736), (568, 320)):
        ana.page.set_viewport_size({"width": width, "height": height})
        assert min(key.evaluate(margin) for key in ana(".worded").all()) >= 2.9
        assert min(key.bounding_box()["width"] for key in ana("#tile-pad .keys button").all()) >= 44
        assert len({round(ana(f"[data-key='{number}']").bounding_box()["width"]) for number in range(1, 7)}) == 1
        assert ana(".first-row").evaluate("(row) => row.scrollWidth <= row.clientWidth")


def test_the_games_name_and_its_rules_are_joined_as_the_language_does(phone, host):
    game = host.starts(title="Tom & <Jo>")
    ana = phone(f"/check/opening?game={game.link}", locale="fr")
    expect(ana("#grounds")).to_contain_text(re.compile(r"Sabra.*Partie\W?\s: \W?Tom & <Jo>", re.DOTALL))


def test_the_rules_and_their_game_share_one_line(phone, host):
    game = host.starts(players=FAMILY[:5])
    for check in ("opening", "rack"):
        ana = phone(f"/check/{check}?game={game.link}", **SMALL)
        expect(ana("#grounds")).to_have_text(re.compile(r"^\s*Sabra 2019.*Game: \W?Margaret-Anne", re.DOTALL))
        assert ana("#grounds").bounding_box()["height"] < 20


def test_tapped_tiles_keep_their_colours_and_typed_ones_share_one(phone):
    ana = phone("/check/rack", **SMALL)
    tiles = ana(".drawn .tile")
    ana.keys("10 11 k 12")
    for _ in ("as tapped", "after a reload"):
        ana.shows("The total is 33", "#headline")
        expect(tiles).to_have_class(["tile ", "tile ", "tile k"])
        expect(ana("#headline")).not_to_contain_text("Could open")
        expect(tiles.first).to_have_css("color", "rgb(102, 102, 102)")
        ana.reloads()

    ana.tap("Could this player have opened?")
    ana.keys("r")
    ana.shows("Tap the colour of each tile", "#headline")
    expect(tiles).to_have_class(["tile r", "tile ", "tile k"])

    ana.tap("Type the tiles")
    ana("[name=rack]").fill("10 11 b12")
    ana.shows("Could open with 33 points", "#headline")


def test_the_first_colour_given_to_a_counted_rack_is_for_one_tile(phone):
    ana = phone("/check/best-opening?rack=10 11 12")
    ana.keys("b")
    expect(ana("#editor button")).to_have_text(["Remove"])
    ana.shows("Tap the colour of each tile", "#headline")
    expect(ana(".drawn .tile")).to_have_class(["tile b", "tile ", "tile "])


def test_each_tap_on_an_upright_photo_picks_its_own_tile(phone):
    ana = phone("/check/table", **SMALL)
    sets = " / ".join(" ".join(f"{colour}{number}" for number in range(1, 9)) for colour in "rb")
    snaps(ana, sets)
    for place, tile in enumerate(reading(sets)["tiles"]):
        box = ana(".photo img").bounding_box()
        ana.page.touchscreen.tap(box["x"] + tile["x"] * box["width"], box["y"] + tile["y"] * box["height"])
        expect(ana(".current .drawn .tile").nth(place)).to_have_attribute("aria-pressed", "true")


def test_the_camera_stays_after_a_colour_is_corrected(phone):
    ana = phone("/check")
    snaps(ana, "r10 o11 r12", advice="Move closer.")
    in_sight(ana.page.get_by_text("Move closer."))
    ana(".drawn .tile").nth(1).click()
    ana.keys("r")
    ana.shows("Opens with 33 points", "#headline")
    in_sight(ana(".camera"))
    ana.reloads()
    in_sight(ana(".camera"))
    expect(ana(".readings .tile")).to_have_count(3)
    expect(ana("#editor")).to_be_hidden()


@pytest.mark.parametrize(("width", "height"), [(568, 320), (844, 390)])
def test_on_its_side_a_phone_shows_every_key_and_the_verdict(phone, width, height):
    ana = phone("/check/table", viewport={"width": width, "height": height})
    for key in ana("#tile-pad :is(button, .camera):visible").all():
        in_sight(key)
    snaps(ana, TABLE)
    ana(".current .drawn .tile").last.click()
    ana.settles()
    for node in ana("#tile-pad :is(button, .camera):visible, #headline a, #start-again").all():
        in_sight(node)


def test_a_play_s_changed_sets_are_in_sight_under_a_long_table(phone):
    ana = phone(f"/check/play?table={TABLE}")
    ana.tap("Enter the rack")
    ana.keys("r 8 k 8")
    ana.shows("You can play 2 tiles", "#headline")
    ana("#headline a").click()
    in_sight(ana(".new-sets .laid").first)
    ana.open(f"/check/play?table={TABLE} / b1 b3 b2 b5&rack=r8 k8")
    expect(ana(".drawn .invalid .tile")).to_have_text(["1", "3", "2", "5"])


def test_two_photos_judge_a_turn_and_one_counts_a_rack(phone, server):
    game = server.new_game(players=["Ana", "Ben"])
    ana = phone(game["score_url"])
    ana.tap("Check")
    ana.tap("Table")
    photographs(ana, 0, table_of(TABLE).photo())
    ana.shows("Every set is valid", "#headline")
    holds(ana, "table", TABLE)
    assert ana.taps <= 4
    ana.tap("Was the turn valid?")

    photographs(ana, 1, saved(Image.new("RGB", (400, 300), "brown")))
    ana.shows("No tiles were found", "#zone-after")
    photographs(ana, 1, table_of(TABLE.replace("r3 r4", "r3 r4 r8")).photo())
    ana.shows("The turn is not valid", "#headline")
    ana("#zone-after .readings .fault").last.click()
    ana("[data-key='5']").dispatch_event("click")  # a real click of Playwright's would scroll
    ana.shows("The turn is valid", "#headline")
    expect(ana("#zone-after .photo img")).to_be_in_viewport(ratio=1)
    ana.reloads()
    ana("#zone-table .small-zone").click()
    expect(ana("#zone-table .readings .tile")).to_have_count(40)

    # As a camera that is held upright saves it: large, and on its side.
    rack, exif = Table(size=(900, 500)), Image.Exif()
    rack.lay("r7 b8 j", 300, 250)
    exif[ExifTags.Base.Orientation] = 6
    large = saved(rack.picture.resize((3600, 2000)).rotate(90, expand=True), exif=exif)
    ana.tap("Score")
    ana("[data-ending='0']").click()
    photographs(ana, 0, large)
    expect(ana(".taken .tile")).to_have_text(["7", "8", "J"])
    assert ana(".photo img").evaluate("img => [img.naturalWidth, img.naturalHeight]") == [1000, 556]
    assert server.state(game)["seen"] == 0
    ana.keys(">")
    ana.shows_totals("+40 −40")


def test_a_photo_that_did_not_arrive_is_sent_again_and_unsure_tiles_stand_out(phone):
    ana = phone("/check/rack")
    photographs(ana, 0, b"not a picture")
    ana.shows("cannot open that file")
    slowly_photographs(ana).abort()
    ana.shows("needs a connection to the computer")
    ana.page.route("**/api/photo?edition=sabra-2019", lambda route: route.fulfill(json=reading("r6? / b2")))
    ana.tap("Try again")
    ana.shows("The total is 8", "#headline")
    expect(ana("#unsure-left")).to_be_in_viewport()
    ana.shows("question mark", ".photo .hint")
    ana.tap("red 6, hard to read")
    ana.keys("9")
    ana.shows("The total is 11", "#headline")
    ana.shows("Compare", ".photo .hint")
    expect(ana(".unsure")).to_have_count(0)
    expect(ana("#unsure-left")).to_be_hidden()
    expect(ana("#as-shown")).to_be_in_viewport()


def test_the_pads_camera_works_again_after_a_first_photo_without_network(phone, server):
    ana = phone(server.new_game(players=["Ana", "Ben"])["score_url"])
    ana.tap("Ana", ".next")
    ana.loses_network()
    photographs(ana, 0, table_of("r7 b8 j").photo())
    ana.shows("needs a connection to the computer", "#pad")
    ana.regains_network()
    photographs(ana, 0, table_of("r7 b8 j").photo())
    expect(ana(".taken .tile")).to_have_text(["7", "8", "J"])
    expect(ana("#pad")).not_to_contain_text("needs a connection to the computer")


def on_the_pad(phone, server, edition="classic", players=("Ana", "Ben"), **options):
    ana = phone(server.new_game(edition=edition, players=players)["score_url"], **options)
    ana.tap("Ana", ".next")
    ana.settles()
    return ana


@pytest.mark.parametrize("place", ["check", "pad"])
def test_one_editor_accepts_corrects_and_removes_a_tile(phone, server, place):
    ana = on_the_pad(phone, server, **SMALL) if place == "pad" else phone("/check/rack", **SMALL)
    tiles = ana(":is(.taken, .drawn) .tile")
    snaps(ana, "r6? b2? k11 o4")
    ana.shows("or tap “It is right”")
    tiles.first.click()
    ana.settles()
    in_sight(ana(".close-up"))
    tiles.first.click()
    expect(tiles).to_have_text(["6", "2", "11", "4"])
    expect(ana(":is(.taken, .drawn) .unsure")).to_have_count(2)
    tiles.first.click()
    ana.tap("It is right")
    ana.settles()
    tiles.nth(1).click()
    ana.keys("12")
    expect(ana(".unsure")).to_have_count(0)
    tiles.nth(2).click()
    ana.tap("Remove")
    expect(tiles).to_have_text(["6", "12", "4"])
    ana.tap("Undo", ":is(.taken, #tile-pad)")
    expect(tiles).to_have_text(["6", "12", "11", "4"])


def test_a_round_waits_for_its_photo_and_a_late_photo_leaves_the_keys_alone(phone, server):
    ana = on_the_pad(phone, server, players=["Ana", "Ben", "Cy"])
    ana.keys("1")
    call = slowly_photographs(ana)
    ana.keys("> 2")
    expect(ana("#onward")).to_have_text("Save round")
    expect(ana("#onward")).to_be_disabled()
    call.fulfill(json=reading("r7 r7 r7?"))
    expect(ana(".held .unsure")).to_be_visible()
    ana.keys("3 >")
    ana.shows("First check the tiles that have a question mark.", "#racks")
    ana.tap("It is right")
    ana.keys(">")
    ana.shows_totals("+26 −21 −5")
    ana.shows("Round 1 was saved.")
    ana.enter("Ana", "4")
    expect(ana("#pad img")).to_have_count(0)


def test_a_photo_on_the_pad_is_in_sight_and_outlasts_a_failure_back_and_a_reload(phone, server):
    ana = on_the_pad(phone, server, **SMALL)
    snaps(ana, "r1 r2 r3 r4 r5 r6 r7 / b1 b2 b3 b4 b5 b6 b7?", advice="Move closer.")
    in_sight(ana.page.get_by_text("Move closer."))
    snaps(ana, "r1 r2 r3 r4 r5 r6 r7 / b1 b2 b3 b4 b5 b6 b7?")
    in_sight(ana(".photo > button"))
    slowly_photographs(ana).abort()
    in_sight(ana("#pad .notice.bad"))
    expect(ana(".readings .tile")).to_have_count(14)
    ana.goes_back()
    ana.tap("Continue")
    ana.reloads()
    expect(ana(".readings .tile")).to_have_count(14)
    expect(ana(".taken .unsure")).to_have_count(1)


@pytest.mark.parametrize(("width", "height"), [(320, 568), (375, 667), (390, 844), (667, 375)])
def test_a_photo_and_its_15_tiles_are_in_sight_and_the_keys_come_when_needed(phone, server, width, height):
    ana = on_the_pad(phone, server, viewport={"width": width, "height": height})
    tiles, keys = ana(".taken .tile"), ana("#tile-keys")
    snaps(ana, "r1 r2 r3 r4 r5 r6 r7 r8 / b1 b2 b3 b4 b5 b6 b7")
    expect(keys).to_be_hidden()
    ana.settles()
    for each in (ana(".photo > button"), *tiles.all()):
        in_sight(each)
    tiles.last.click()
    ana.keys("9")
    expect(keys).to_be_hidden()
    ana.tap("Add a tile")
    ana.keys("10 11")
    expect(tiles).to_have_count(17)
    in_sight(tiles.last)
    ana.keys(">")
    ana.shows_totals("+87 −87")
    ana.enter("Ana", "4")
    expect(tiles).to_have_text(["4"])


def test_could_this_rack_have_opened_is_about_the_rack_on_the_pad(phone, server):
    ana = on_the_pad(phone, server, "tournament", ["Ana", "Ben", "Cy", "Dee"])

    def asks():
        ana.tap("Could this player have opened?")
        expect(ana("#question")).to_be_visible()

    snaps(ana, "r9 r10 r11 k2")
    asks()
    ana.shows("Could open with 30 points", "#headline")
    expect(ana(".readings .tile")).to_have_count(4)
    ana.goes_back()
    ana.keys(">")
    asks()
    ana.shows("Enter the tiles", "#headline")
    ana.goes_back()
    ana.keys("9 10 11")
    asks()
    ana.shows("Tap the colour of each tile", "#headline")
    ana.keys("r b r")
    ana.shows("Could not open (30 points needed)", "#headline")


def test_what_is_corrected_while_asking_about_a_rack_can_be_used_in_the_round(phone, server):
    ana = on_the_pad(phone, server, "tournament", ["Ana", "Ben", "Cy"], **SMALL)
    snaps(ana, "r9 r10 r6? k2?")
    ana.keys("> 4 5 >")
    ana.shows("First check the tiles that have a question mark.", "#racks")
    ana.tap("Could this player have opened?")
    snaps(ana, "r9 r10 r6? o1 k2")
    ana.tap("red 6, hard to read")
    ana.keys("11")
    ana.shows("Could open with 30 points", "#headline")
    ana.reloads()
    ana.tap("black 2")
    ana.tap("Remove")
    ana.tap("Use these tiles for Ben")
    expect(ana(".taken .tile")).to_have_text(["9", "10", "11", "1"])
    expect(ana(".readings .tile")).to_have_count(4)
    expect(ana("#racks")).not_to_contain_text("First check")

    ana("#racks .rack").last.click()
    ana.tap("Could this player have opened?")
    expect(ana("[data-key='4']")).to_be_disabled()
    ana.keys("r b")
    ana.tap("Use these tiles for Cy")
    ana.tap("Could this player have opened?")
    ana.shows("Could not open", "#headline")
    check = ana.page.url
    ana.goes_back()
    ana.keys(">")
    ana.shows_totals("+40 −31 −9")

    ana.enter("Ana", "1")
    ana.open(check)
    expect(ana(".drawn .tile")).to_have_count(2)
    expect(ana("#to-round")).to_be_hidden()


def test_a_check_changes_no_rack_on_the_pad_unless_it_is_told_to(phone, server):
    ana = on_the_pad(phone, server, "tournament")
    ana.keys("1 2")
    ana.tap("Could this player have opened?")
    ana.keys("r r 13")
    ana.shows("The total is 16", "#headline")
    ana.goes_back()
    ana.keys(">")
    ana.shows_totals("+3 −3")


def test_a_pad_that_is_open_as_its_page_arrives_ignores_a_second_tap(phone, server):
    ana = on_the_pad(phone, server)
    ana.keys("1")
    ana.page.add_init_script("""addEventListener("DOMContentLoaded", () => {
      const { x, y } = document.querySelector("#tile-keys [data-key='3']").getBoundingClientRect();
      document.elementFromPoint(x + 9, y + 9).click();
    })""")
    ana.reloads()
    expect(ana(".taken .tile")).to_have_text(["1"])


def test_a_double_tap_on_the_way_to_the_table_after_the_turn_picks_no_tile(phone):
    ana = phone("/check/turn", **SMALL)
    ana.keys("r 3 4 5")
    ana.shows("Every set is valid", "#headline")
    ana.double_taps("#next-zone")
    ana.keys("6")
    holds(ana, "after", "r3 r4 r5 r6")


def test_a_second_tap_in_a_check_changes_nothing_more(phone, server):
    ana = phone(f"/check/table?game={server.new_game()['score_url'][-32:]}", **SMALL)
    ana.keys("r 10 11 13")
    ana.tap("red 13, not valid here")
    ana.double_taps("[data-key='12']")
    holds(ana, "table", "r10 r11 r12")
    ana.tap("Was the turn valid?")
    ana.keys("13")
    ana.tap("Was the turn valid?")
    ana.shows("The turn is valid", "#headline")
    ana.page.evaluate("scrollTo(0, 300)")
    ana.double_taps("#start-again")
    ana.tap("Start again")
    ana.tap("Undo")
    ana.shows("The turn is valid", "#headline")


def test_the_next_rack_meets_the_same_table_and_no_old_tick(phone):
    ana = phone("/check/play?table=r3 r4 r5&rack=r6&not_opened=y", **SMALL)
    ana.tap("Check another player’s rack")
    ana.shows("Enter the rack", "#headline")
    ana.keys("r 2")
    ana.shows("You can play 1 tile", "#headline")
    holds(ana, "rack", "r2")


def test_the_print_preview_follows_the_options(phone):
    ana = phone("/print")
    ana.page.get_by_label("Title").fill("Friday club")
    expect(ana.page.frame_locator("iframe").locator("h1")).to_have_text("Friday club")
