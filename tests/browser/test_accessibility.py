import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.screens import TOO_WIDE, every_screen

PARTS = 6  # so that several cores can share the screens
LONG = ["Bartholomew Featherstonehaugh", "María de los Ángeles", "Konstantinos", "Gwendolyn", "Maximiliane", "W" * 60]
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, select, summary, .camera, input")]
  .filter((node) => !node.matches(".choice input, .camera input"))
  .filter((node) => node.checkVisibility() && getComputedStyle(node).display !== "inline" && node.offsetWidth > 1)
  .filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 44).map((node) => node.outerHTML)"""
SMALL_TEXT = """() => [...document.querySelectorAll("body :not(script, svg *, .tile *)")]
  .filter((node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
  .filter((node) => node.checkVisibility() && parseFloat(getComputedStyle(node).fontSize) < 14)
  .map((node) => node.outerHTML)"""


VIOLATIONS = """async (options) => {
  const { violations } = await axe.run({ iframes: false, resultTypes: ["violations"], ...options });
  return violations.flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html}`));
}"""


@pytest.mark.parametrize("part", range(PARTS))
def test_every_screen_is_accessible_light_and_dark_at_320_pixels_and_with_double_text(phone, app, part):
    found = []
    for ana in every_screen(phone, app, LONG, part, PARTS, viewport={"width": 320, "height": 640}):
        page = ana.page
        page.evaluate(Axe().axe_script)
        faults = [*page.evaluate(SMALL_TARGETS), *page.evaluate(SMALL_TEXT), *page.evaluate(VIOLATIONS, {})]
        page.emulate_media(color_scheme="dark")
        faults += page.evaluate(VIOLATIONS, {"runOnly": ["color-contrast"]})
        page.emulate_media(color_scheme="light")
        for size in ("200%", "100%"):
            page.evaluate("(size) => (document.documentElement.style.fontSize = size)", size)
            if page.evaluate(TOO_WIDE):
                faults.append(f"too wide at {size}")
        found += [(page.url, fault) for fault in faults]
    assert found == []
