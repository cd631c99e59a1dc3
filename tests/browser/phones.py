"""A phone in Chromium, and what a player does on it."""

import os
import shutil

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
# On 127.0.0.1 itself the browser would allow what phones do not get over plain HTTP.
HOSTS = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
ARGUMENTS = [HOSTS, "--ignore-certificate-errors"]
DOUBLE_TAP = """(selector) => {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  const tap = () => document.elementFromPoint(x + width / 2, y + height / 2).click();
  setTimeout(tap, 50);
  tap();
}"""
HAS_SETTLED = """() =>
  document.readyState === "complete" &&
  !document.body.matches(".settling") &&
  !document.getAnimations().some((each) => each.animationName === "settle")"""
expect.set_options(timeout=30_000)


def find_chromium(whole=False):
    """The headless shell takes a third less time, but cannot install an app."""
    names = ["chromium", "chromium-browser", "google-chrome"]
    names = [os.environ.get("COMPANION_TEST_CHROMIUM", ""), "" if whole else "chromium-headless-shell", *names]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright, whole=False):
    return playwright.chromium.launch(executable_path=find_chromium(whole), args=ARGUMENTS)


class Profile:
    """Stands in for a browser. Each phone made from it is a new start of Chromium, with the storage of the last."""

    def __init__(self, playwright, folder):
        self.playwright, self.folder = playwright, folder

    def new_context(self, **options):
        start = self.playwright.chromium.launch_persistent_context
        return start(self.folder, executable_path=find_chromium(whole=True), args=ARGUMENTS, **options)


class Phone:
    def __init__(self, chromium, origin, **options):
        self.context = chromium.new_context(base_url=origin, **PHONE | options)
        self.page = self.context.new_page()
        self.taps, self.errors, self.scripts = 0, [], options.get("java_script_enabled", True)
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))

    def __call__(self, selector):
        return self.page.locator(selector)

    def settles(self):
        """Waits as a person does. Playwright would else scroll about while the guard against double taps is up."""
        self.page.wait_for_load_state()
        if self.scripts:
            self.page.wait_for_function(HAS_SETTLED)

    def open(self, path):
        self.page.goto(path)

    def goes_back(self):
        self.page.wait_for_load_state()  # Chromium refuses the browser's own buttons while a page is arriving
        self.page.go_back()

    def goes_forward(self):
        self.page.wait_for_load_state()
        self.page.go_forward()

    def reloads(self):
        self.page.wait_for_load_state()
        self.page.reload()

    def tap(self, name, within="body"):
        scope = self(within)
        controls = scope.get_by_role("button", name=name, exact=True).or_(
            scope.get_by_role("link", name=name, exact=True)
        )
        self.settles()
        controls.or_(scope.locator("summary").get_by_text(name, exact=True)).first.click()
        # A click returns as soon as the next page begins. Where a script leads there later, use `shows` to wait.
        self.page.wait_for_load_state()
        self.taps += 1

    def keys(self, presses):
        """Presses keys on a pad: tiles or digits, a colour's letter, ">" for next or save, "/" for a new set."""
        self.settles()
        for key in presses.split():
            special = {">": "#onward", "/": "[data-key=new]"} | {colour: f"[data-colour={colour}]" for colour in "rbko"}
            self(special.get(key, f'.keys:visible [data-key="{key}"]')).click()
            self.taps += 1

    def enter(self, winner, presses):
        self.tap(winner, ".next")
        self.keys(presses)

    def previews(self, sheet):
        self.open("/import")
        self("#file").set_input_files({"name": "scores.csv", "mimeType": "text/csv", "buffer": sheet})
        self("main form .primary").click()
        expect(self(".sheet")).to_be_visible()

    def double_taps(self, selector):
        """The page times the two taps, since a busy test could pause for longer than the guard lasts."""
        expect(self(selector)).to_be_in_viewport()
        self.settles()
        self.page.evaluate(DOUBLE_TAP, selector)
        self.page.wait_for_timeout(50)
        self.settles()

    def shows(self, text, within="main"):
        if within in ("#headline", "#verdict"):
            expect(self("body.undecided")).to_have_count(0)  # until then, they hold the last verdict, hidden
        expect(self(within)).to_contain_text(text)

    def shows_totals(self, totals):
        """In seat order, though a finished game lists them by place."""
        expect(self(".table .total")).to_have_count(len(totals.split()))
        for seat, total in enumerate(totals.split()):
            expect(self(f".table [data-seat='{seat}'] .total")).to_have_text(total)

    def has_waiting(self, count):
        expect(self(".rounds .pending, #waiting .card.late")).to_have_count(count)

    def loses_network(self):
        self.context.set_offline(True)
        self.shows("No connection", "#connection")

    def regains_network(self):
        self.context.set_offline(False)
