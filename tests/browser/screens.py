"""Every screen in turn, in a browser."""

from playwright.sync_api import expect

from tests.people import Person
from tests.web.tour import spreadsheets, tour

FAMILY = [
    "Margaret-Anne Richardson",
    "Margaret-Ann Richards",
    "Grandpa Christopher",
    "Christopher Junior",
    "Bo",
    "Auntie Wilhelmina",
]
TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll("dialog[open], .racks")]
  .some((node) => node.scrollWidth > node.clientWidth)"""


def every_screen(phone, app, names, part=0, parts=1, **options):
    """Yields a phone that shows each, or each in one `part` of them. The app and the server share one database."""
    host = Person(app)
    urls = [url for url in tour(host, names, "Friday " * 9) if ".html" not in url]
    ana = phone(**options)
    yield ana
    for url in (host.scorebook_url, *urls[part::parts]):
        ana.open(url)
        ana.page.evaluate("document.querySelectorAll('main details').forEach((node) => (node.open = true))")
        yield ana
    if part > 0:
        return
    for sheet in spreadsheets(names, "Friday"):
        ana.previews(sheet)
        yield ana
    game = host.starts("xp", names)
    ana.open(game.page)
    ana.settles()
    ana("[data-ending='0']").click()
    ana.keys("7 9 j > 13 12 11 10 9 8 7")
    yield ana
    game.play(["", 1, 1, 1, 1, 1])
    ana.keys("> 1 > 1 > 1 >")
    expect(ana("#merge")).to_be_visible()
    yield ana
