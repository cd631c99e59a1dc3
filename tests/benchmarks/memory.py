"""The memory of the server and its workers together, through an evening that uses every feature, and after it."""

import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

import openpyxl
import psutil

from tests.benchmarks.camera import photo
from tests.benchmarks.timing import Caller, random_racks, serving

LANGUAGES = ("en", "nl", "de", "fr", "es", "he")
REST = 300  # seconds


def megabytes(server):
    """The sum of resident sizes, which counts a shared library once for each process that uses it."""
    total = 0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def workbook(chance):
    book = openpyxl.Workbook()
    book.active.append(["Date", "Ana", "Ben", "Cy"])
    for day in range(1, 29):
        lost = [chance.randint(1, 40), chance.randint(1, 40)]
        book.active.append([f"2026-02-{day:02}", sum(lost), -lost[0], -lost[1]])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def play(caller, api, rounds, chance):
    for seen in range(rounds):
        caller.call(f"{api}/rounds", id=f"r{seen}", seen=seen, ending="out", racks=random_racks(chance))


def follow(server, table):
    """One phone, which polls its table's game and fetches the board."""
    phone = Caller(server)
    for _ in range(5):
        phone.get(f"{urlsplit(table['api_url']).path}/version")
        phone.get(urlsplit(table["score_url"]).path)


def evening(server, chance):
    """A club night of 40 players and a long family game, with each kind of slow work in turn."""
    caller = Caller(server)
    game = caller.call("/api/games", edition="classic", players=["Ana", "Ben", "Cy", "Dee"], open=True)
    page = urlsplit(game["score_url"]).path
    play(caller, urlsplit(game["api_url"]).path, 200, chance)
    club = caller.call("/api/evenings", edition="classic", players=[f"Member {n}" for n in range(40)], rounds=4)
    tables = caller.call(f"{urlsplit(club['api_url']).path}/sittings")["sittings"][-1]["tables"]
    with ThreadPoolExecutor(40) as phones:
        following = [phones.submit(follow, server, table) for table in tables * 4]
        for table in tables:
            play(caller, urlsplit(table["api_url"]).path, 4, chance)
        for phone in following:
            phone.result()
    for language in LANGUAGES:
        caller.cookies["language"] = f"companion-language={language}"
        for path in ("/", "/new", page, "/history", "/standings", "/rules/xp", urlsplit(club["watch_url"]).path):
            caller.get(path)
        caller.get("/print/scoresheet/xp.pdf", title=chance.random())  # a new title keeps it out of the cache
    caller.get("/print/rules/classic.pdf", loss_cap=chance.randint(20, 200))
    caller.get(f"{page}/record.pdf")
    caller.call("/api/check/play", edition="xp", table="r1 r2 r3 / b7 k7 r7", rack="r4 r5 b1 b2 b3 j")
    for picture in (photo(1600, quality=85), photo(4032, quality=92)):
        caller.send("POST", "/api/photo", picture, "image/jpeg")
    caller.get("/print/cards/xp.pdf")
    caller.send("POST", "/api/import?edition=classic", workbook(chance), "application/octet-stream")
    caller.get("/scorebook.json")


def rows():
    with serving() as server:
        yield "After the start", f"{megabytes(server):.0f} MB", "", None
        chance = Random(1)
        readings = []
        over = threading.Event()

        def keep_reading():
            while not over.wait(0.02):
                readings.append(megabytes(server))

        threading.Thread(target=keep_reading, daemon=True).start()
        for _ in range(5):
            evening(server, chance)
        over.set()
        peak = max(readings)
        yield "The peak of five evenings with every feature", f"{peak:.0f} MB", "400 MB", peak < 400
        time.sleep(REST)
        left = megabytes(server)
        yield "Five minutes later", f"{left:.0f} MB", "150 MB", left < 150
