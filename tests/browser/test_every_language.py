"""What must hold on a phone in each language."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import FAMILY, TOO_WIDE, every_screen
from tests.catalogues import CODES, LAID_OUT
from tests.people import BOOKLET, FOUR

HIDDEN_BELOW = "(node) => node.scrollHeight - node.clientHeight"
SHOWS_ITS_CHOICE = """(select) => {
  const room = select.offsetWidth;
  select.replaceChildren(select.selectedOptions[0]);
  select.style.width = "max-content";
  return select.offsetWidth <= room;
}"""
SMALL = {"viewport": {"width": 320, "height": 568}}
CLIPPED = """() => [...document.querySelectorAll("body *:not(.unseen, .heading *, input, textarea, .preview)")]
  .filter((node) => node.checkVisibility() && node.scrollWidth > node.clientWidth + 1 && node.clientWidth)
  .filter((node) => getComputedStyle(node).overflowX === "hidden" || node.matches("button, .button"))
  .map((node) => node.textContent.trim())"""
BROKEN_WORDS = r"""() => {
  const [texts, range, found] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range(), []];
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest("script, bdi, .unseen, [translate=no]")) continue;
    for (const word of texts.currentNode.data.matchAll(/\p{L}{2,}/gu)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size > 1) found.push(word[0]);
    }
  }
  return found;
}"""
WRAPPED_BARS = """() => [...document.querySelectorAll(".top, .tabs")]
  .filter((bar) => bar.offsetHeight > 60).map((bar) => bar.className)"""


@pytest.mark.parametrize("code", ["en", *LAID_OUT])
def test_nothing_is_cut_off_at_320_pixels(phone, app, code):
    found = {}
    for ana in every_screen(phone, app, [*FOUR, "Eli", "Fay"], locale=code, **SMALL):
        for check in (CLIPPED, BROKEN_WORDS, WRAPPED_BARS):
            found |= dict.fromkeys(ana.page.evaluate(check), ana.page.url)
        if ana.page.evaluate(TOO_WIDE):
            found[ana.page.url] = "too wide"
    assert (ana("html").get_attribute("lang"), found) == (code, {})


@pytest.mark.parametrize("code", ["en", *CODES])
def test_time_is_up_and_the_hint_for_searching_are_whole_at_320_pixels(phone, host, code):
    game = host.starts("classic", ["Margaret Thompson", "Ben"], house_rules={"turn_seconds": 1})
    game.tap("start")
    ana = phone(f"{game.page}/clock", locale=code, **SMALL)
    expect(ana(".time-up b")).to_be_in_viewport(ratio=1)
    assert ana("#clock").evaluate(HIDDEN_BELOW) == 0

    ana.open(host.scorebook_url)
    ana.open("/history")
    search = ana("[name=q]")
    search.fill(search.get_attribute("placeholder"))
    assert search.evaluate("(field) => field.scrollWidth <= field.clientWidth")
    assert ana("[name=edition]").evaluate(SHOWS_ITS_CHOICE)


@pytest.mark.parametrize("code", ["en", *CODES])
def test_the_timers_face_is_whole_with_long_names_at_320_pixels(phone, host, code):
    game = host.starts(players=FAMILY[:4])
    game.tap("start")
    ana = phone(f"{game.page}/clock", locale=code, **SMALL)
    for _ in range(5):
        assert ana("#clock").evaluate(HIDDEN_BELOW) == 0
        game.tap("played")
        ana.reloads()


@pytest.mark.parametrize("code", ["en", *CODES])
def test_the_bar_for_a_lost_connection_covers_no_scores_at_320_pixels(phone, host, code):
    ana = phone(host.starts(players=FAMILY[:2]).page, locale=code, **SMALL)
    ana.page.wait_for_load_state("networkidle")
    ana.context.set_offline(True)
    ana.settles()
    ana("[data-ending='0']").click()
    ana.keys("5 >")
    expect(ana("#connection button")).to_be_visible()
    assert ana("#connection").bounding_box()["height"] == 44
    ana.settles()
    ana(".tabs a").last.click()
    expect(ana("#connection button")).to_be_hidden()
    assert ana("#connection").bounding_box()["height"] == 44


def first_visit_bytes(player, path):
    """Each address counts once, since a slow machine has time to ask for the version again."""
    urls = {}
    sizes = {}
    tools = player.context.new_cdp_session(player.page)
    tools.on("Network.requestWillBeSent", lambda sent: urls.update({sent["requestId"]: sent["request"]["url"]}))
    tools.on(
        "Network.loadingFinished", lambda done: sizes.setdefault(urls[done["requestId"]], done["encodedDataLength"])
    )
    tools.send("Network.enable")
    player.page.goto(path, wait_until="networkidle")
    return sum(sizes.values())


def test_a_first_visit_to_the_scoreboard_stays_within_30_kb(phone, host):
    game = host.starts(playing=BOOKLET, open=True)
    weights = {code: first_visit_bytes(phone("about:blank", locale=code), game.page) for code in ("en", *CODES)}
    assert all(15_000 < weight <= 30_000 for weight in weights.values()), weights


def test_two_phones_on_one_game_differ_and_hebrew_keeps_signs_and_runs_in_order(phone, host):
    game = host.starts(playing=BOOKLET[:1])
    ana, ben = phone(game.page, locale="nl-NL"), phone()
    ben(".languages summary").click()
    ben(".languages [lang=he]").click()
    ben.open(game.page)
    assert [each("html").get_attribute("dir") for each in (ana, ben)] == ["ltr", "rtl"]

    def from_the_left(selector):
        letters = """(node) => {
          const [texts, range, found] = [document.createTreeWalker(node, NodeFilter.SHOW_TEXT), new Range(), []];
          while (texts.nextNode()) {
            for (const letter of texts.currentNode.data.matchAll(/[-+−0-9]/g)) {
              range.setStart(texts.currentNode, letter.index);
              range.setEnd(texts.currentNode, letter.index + 1);
              found.push([range.getBoundingClientRect().left, letter[0]]);
            }
          }
          return found.sort(([one], [other]) => one - other).map(([, letter]) => letter).join("");
        }"""
        return ben(selector).first.evaluate(letters)

    assert from_the_left(".rounds .points") == "−3−16−5+24"
    ben.settles()
    ben("[data-ending='0']").click()
    assert from_the_left("#tile-keys").startswith("1")
    ben.keys("7 9")
    assert from_the_left(".racks [aria-current] .rack b") == "−16"
    ben.open("/rules/classic")
    assert from_the_left(".example .set") == "456"


def test_back_does_not_undo_the_choice_of_a_language(phone):
    ana = phone()
    for code in ("de", "nl"):
        ana(".languages summary").click()
        ana(f".languages [lang={code}]").click()
        expect(ana("html")).to_have_attribute("lang", code)
        ana.page.wait_for_url("**/")
    ana.goes_back()
    ana.open("/new")
    ana.shows("Nieuw spel")
    expect(ana(".languages")).to_have_count(0)
