"""A club of 200 late in its season: every page, while 50 tables play their fourth sitting."""

import re
from random import Random
from urllib.parse import urlsplit

from tests.benchmarks.timing import Caller, medians, milliseconds, serving

PLAYERS = [f"Player {number}" for number in range(1, 201)]
EARLIER_EVENINGS = 10


def rows():
    chance = Random(1)
    with serving() as server:
        organiser = Caller(server)
        for _ in range(EARLIER_EVENINGS):
            _evening(organiser, chance, sittings=3)
        evening, seatings = _evening(organiser, chance, sittings=4)
        slowest = max(seatings)
        yield "Seating 200 players and starting 50 games, slowest of 4", f"{slowest:.0f} ms", "1 s", slowest < 1000

        members, table = _path(evening["watch_url"]), evening["sittings"][-1]["tables"][0]
        first = milliseconds(lambda: organiser.get("/club/season"))
        yield f"The season of {EARLIER_EVENINGS + 1} evenings, first time after a start", f"{first:.0f} ms", "", None
        page = re.search(r"/club/evenings/\w{32}", organiser.get("/club/season").decode())[0]
        card = re.search(r"/t/\w{32}", organiser.get("/club/cards.html").decode())[0]
        pages = {
            "The organiser's evening": page,
            "Ticking who came": f"/club/new?uid={'a' * 32}",
            "Next sitting": f"{page}/next",
            "Swapping": f"{page}/swap",
            "The members": "/club/members",
            "The season": "/club/season",
            "The members' evening": members,
            "The wall": f"{members}/wall",
            "The wall's poll": f"/api/clubs/{members[-32:]}/version",
            "The evening as JSON": _path(evening["api_url"]),
            "Scanning a card": card,
            "A table's scoreboard": _path(table["score_url"]),
            "Home": "/",
            "History": "/history",
        }
        for what, path in pages.items():
            # A correction comes before each, so that nothing is answered from what was kept.
            _saving, took = medians(lambda: _correct(organiser, table, chance), lambda path=path: organiser.get(path))
            yield what, f"{took:.0f} ms", "100 ms", took < 100


def _path(url):
    return urlsplit(url).path


def _racks(chance):
    return chance.sample(["", *chance.sample(range(1, 60), 3)], 4)


def _correct(organiser, table, chance):
    organiser.call(f"{_path(table['api_url'])}/rounds/r", "PUT", ending="out", racks=_racks(chance))


def _evening(organiser, chance, sittings):
    """Each table plays a round. A page costs the same however many it has played."""
    evening, seatings = organiser.call("/api/evenings", edition="classic", players=PLAYERS), []
    api = _path(evening["api_url"])
    for _ in range(sittings):
        seatings.append(milliseconds(lambda: organiser.call(f"{api}/sittings", end_tables=True)))
        evening = organiser.call(api, "GET")
        for table in evening["sittings"][-1]["tables"]:
            organiser.call(f"{_path(table['api_url'])}/rounds", id="r", seen=0, ending="out", racks=_racks(chance))
    return evening, seatings
