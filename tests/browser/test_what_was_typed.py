"""Every form on every page: what was typed or chosen survives Back, a reload and a refusal."""

import re

from playwright.sync_api import expect

from tests.people import Person
from tests.web.tour import tour

FIELDS = """[...document.querySelectorAll("form[method=post] :is(input, select, textarea)[name]")]
  .filter((field) => !["hidden", "file"].includes(field.type) && !field.disabled && !field.closest("dialog"))"""
STATE = f"""() => {FIELDS}.map((field) => [field.name, field.value, field.checked ?? null])"""
# Far too long for any text and any number, so that a form with one of those is refused.
CHANGE_ALL = f"""() => {FIELDS}.forEach((field) => {{
  if (field.options) field.selectedIndex = field.options.length - 1;
  else if (field.type === "radio") field.checked = true;
  else if (field.type === "checkbox") field.checked = !field.checked;
  else if (field.type === "date") field.value = "2026-02-03";
  else field.value = "7".repeat(field.localName === "textarea" ? 2001 : 101);
}})"""
KEEPS_IT = "() => sessionStorage.getItem(`typed ${location.pathname}${location.search}`) !== null"
UNTIL_KEPT = """async () => {
  await import(new URL("typed.js", document.querySelector("script[src$='page.js']").src));
}"""
SEND_REFUSED = """() => {
  const form = [...document.querySelectorAll("form[method=post]")]
    .find((form) => [...form.elements].some((field) => field.value?.length > 100 && field.type !== "hidden"));
  const sent = form && [...form.elements].filter((field) => field.name && field.type !== "hidden");
  setTimeout(() => form && HTMLFormElement.prototype.submit.call(form));
  return sent?.map((field) => [field.name, field.value, field.checked ?? null]);
}"""


def comes_back(page, typed):
    page.wait_for_function(f"(typed) => JSON.stringify(({STATE})()) === JSON.stringify(typed)", arg=typed, timeout=9000)


def test_every_form_keeps_what_was_typed(phone, app):
    host = Person(app)
    urls = [url for url in tour(host, ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay"], "Friday") if ".html" not in url]
    page = phone(host.scorebook_url).page
    swept = []
    lost = []
    for url in urls:
        if 'method="post"' not in host.get(url, follow_redirects=True).text:
            continue
        page.goto(url)
        served = page.evaluate(STATE)
        if not served:
            continue
        page.wait_for_function(KEEPS_IT)
        page.evaluate(CHANGE_ALL)
        typed = page.evaluate(STATE)
        assert typed != served, url

        page.reload()
        comes_back(page, typed)
        page.goto("/rules/compare")
        page.go_back()
        comes_back(page, typed)

        page.evaluate("window.sending = true")
        if sent := page.evaluate(SEND_REFUSED):
            page.wait_for_function("() => !window.sending && document.readyState === 'complete'")
            shown = page.evaluate(STATE)
            lost += [(url, field[0]) for field in sent if field in typed and field not in shown]

        page.goto("/rules/compare")
        page.goto(url)
        assert page.evaluate(STATE) == served, url
        swept.append(url)
    assert lost == [("/scorebook", "word")]  # a wrong word of confirmation is not worth keeping
    assert len(swept) > 12


def names_on(player):
    return [player(f"#players-{seat}").input_value() for seat in range(2)]


def opens_new_game(player):
    player.open("/new")
    player.page.evaluate(UNTIL_KEPT)


def starts_with(player, *names):
    for seat, name in enumerate(names):
        player(f"#players-{seat}").fill(name)
    player.tap("Start the game")


def test_back_from_a_refusal_keeps_what_was_typed_and_a_fresh_visit_is_empty(phone):
    ana = phone("/")
    opens_new_game(ana)
    starts_with(ana, "Ana", "ana")
    ana.shows("Two players are called")
    ana.page.evaluate(UNTIL_KEPT)
    ana.goes_back()
    expect(ana("#players-1")).to_have_value("ana")
    opens_new_game(ana)
    assert names_on(ana) == ["", ""]


def test_a_form_that_never_arrived_is_filled_in_on_the_next_visit_and_only_then(phone):
    ana = phone("/")
    opens_new_game(ana)
    ana.page.route("**/new", lambda route: route.abort(), times=1)
    starts_with(ana, "Ana", "Ben  ")
    expect(ana.page).to_have_url(re.compile("^chrome-error:"))
    ana.page.wait_for_load_state()
    opens_new_game(ana)
    assert names_on(ana) == ["Ana", "Ben  "]
    ana.tap("Start the game")
    ana.shows_totals("0 0")
    opens_new_game(ana)
    assert "Ben  " not in names_on(ana)
