"""Each feature through its page and its JSON call, small and large."""

import random
import re
from itertools import count

from companion import create_app
from companion.games.game import MOST_CHANGES
from companion.games.starting import start_game
from tests.benchmarks.timing import NAMES, Caller, medians, random_game, random_racks, serving

LONG_GAME = "Save a round and show the board (round 50, 2,000)"


def checks(caller, size):
    runs = [f"{colour}{low} {colour}{low + 1} {colour}{low + 2}" for low in (10, 6, 2) for colour in "rbko"]
    table, rack = " / ".join(runs[:size]), " ".join(runs[-size:])

    def check(name, **body):
        return (
            lambda: caller.get(f"/check/{name}", edition="xp", **body),
            lambda: caller.call(f"/api/check/{name}", edition="xp", **body),
        )

    yield "Check an opening (3, 30 tiles)", check("opening", sets=table)
    yield "Check a rack (3, 30 tiles)", check("rack", rack=rack, declared=9)
    yield "Check a turn (3, 30 tiles)", check("turn", before=table, played="r13", after=f"r13 {table}")
    yield "Find an opening (3, 30 tiles)", check("best-opening", rack=rack)
    yield "Find a play (3, 30 on the table)", check("play", table=table, rack="r13 b9 j k5")


def scoring(caller, rounds):
    chance, ids, taps = random.Random(rounds), count(), count(1)
    token = re.search(rb'csrf_token" value="([^"]+)', caller.get("/new"))[1]

    def stored():
        link = start_game(None, random_game(chance, rounds, open=True))[1].score_link
        return f"/g/{link}", f"/api/games/{link}"

    def entry():
        return {"ending": "out", "racks": random_racks(chance)}

    def sync(**more):
        key = f"key-{next(ids)}"
        waiting = {"key": key, "id": key, "since": MOST_CHANGES, "at": 0}  # this phone has missed nothing
        caller.call(f"{api}/sync", device="d", waiting=[waiting | entry() | more])
        caller.get(page)

    page, api = stored()
    (_, other), seen = stored(), count(rounds)
    yield "Show a game (50, 2,000 rounds)", (lambda: caller.get(page), lambda: caller.get(api))
    yield LONG_GAME, (sync, lambda: caller.call(f"{other}/rounds", id=next(ids), seen=next(seen), **entry()))
    yield (
        "Correct the first round (50, 2,000 rounds)",
        (lambda: sync(id="row-1"), lambda: caller.call(f"{other}/rounds/row-1", "PUT", **entry())),
    )
    caller.call(f"{api}/clock", action="start", taps=0)
    yield (
        "Tap the clock (50, 2,000 rounds)",
        (
            lambda: caller.submit(f"{page}/clock", csrf_token=token, tap="played", taps=next(taps)),
            lambda: caller.call(f"{api}/clock", action="played", taps=next(taps)),
        ),
    )
    yield "Export a CSV (50, 2,000 rounds)", (lambda: caller.get(f"{page}/game.csv"), None)
    names = {f"players-{seat}": NAMES[seat] for seat in range(4)}
    yield (
        "Start a game",
        (
            lambda: caller.submit("/new", csrf_token=token, **names),
            lambda: caller.call("/api/games", edition="xp", players=NAMES[:4]),
        ),
    )


def rows():
    with serving() as server, create_app({"DATA": server.data, "AUTOMATIC_BACKUPS": False}).app_context():
        for group, sizes in ((checks, (1, 10)), (scoring, (50, 2000))):
            for (what, small), (_, large) in zip(*(group(Caller(server), size) for size in sizes), strict=True):
                ways = [(way, *pair) for way, *pair in zip(("page", "JSON"), small, large, strict=True) if pair[0]]
                times = {way: medians(*pair) for way, *pair in ways}
                measured = " · ".join(f"{way} {one:.1f}, {other:.1f} ms" for way, (one, other) in times.items())
                if what == LONG_GAME:
                    yield what, measured, "the page at most 3×", times["page"][1] <= 3 * times["page"][0]
                else:
                    yield what, measured, "", None
