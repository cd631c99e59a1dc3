"""Imports at the limits: the server's memory, and how long another household's save has to wait meanwhile."""

import datetime
import io
import json
import re
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection
from itertools import count, cycle
from random import Random

import psutil

from companion.exchange.scorebook_file import LARGEST_FILE
from companion.exchange.spreadsheets.grid import MOST_ROWS, MOST_UNPACKED
from companion.games.game import MOST_CHANGES
from companion.games.store import MOST_GAMES
from companion.rules.scoring import MOST_ROUNDS
from tests.benchmarks.timing import NAMES, Caller, milliseconds, random_racks, serving

SHEET = "/api/import?edition=classic"
ROUNDS = 18  # in each game, with which the scorebook nears its limit of size too


def rows():
    with serving() as server:
        owner = Caller(server)
        file = _full_scorebook(Caller(server))
        size = f"{MOST_GAMES:,} games, {len(file) / 1e6:.0f} MB"
        yield _meanwhile(server, f"A scorebook of {size}", lambda: _import_scorebook(owner, file))
        yield _meanwhile(server, "Exporting it", lambda: owner.get("/scorebook.json"))
        sheet = _full_sheet()
        yield _meanwhile(server, f"A sheet of {MOST_ROWS:,} rows", lambda: Caller(server).send("POST", SHEET, sheet))

        too_large = {
            "A sheet with one row more": (SHEET, sheet + sheet[-50:], None),
            "A workbook that unpacks too large": (SHEET, _swollen_workbook(), None),
            "A scorebook file past the limit": ("/import/scorebook", bytes(LARGEST_FILE + 1), "multipart/form-data"),
        }
        for what, request in too_large.items():
            took = milliseconds(lambda request=request: _refused(server, *request))
            yield what, f"refused in {took:.0f} ms", "", None
    yield longest_game()


def _meanwhile(server, what, action):
    other, process = Caller(server), psutil.Process(server.process.pid)
    api = server.new_game(open=True)["api_url"]
    began, slowest, memory = time.monotonic(), 0, 0
    with ThreadPoolExecutor() as pool:
        running, seen = pool.submit(action), count()
        while not running.done():
            body = {"id": f"r{(at := next(seen))}", "seen": at, "ending": "out", "racks": ["", 5, 16, 3]}
            slowest = max(slowest, milliseconds(lambda body=body: other.call(f"{api}/rounds", **body)))
            with suppress(psutil.NoSuchProcess):
                memory = max(memory, sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6)
            time.sleep(0.2)
        running.result()
    measured = f"{time.monotonic() - began:.0f} s; {memory:.0f} MB in all; the slowest other save {slowest:.0f} ms"
    return what, measured, "400 MB; 1 s", memory < 400 and slowest < 1000


def _full_scorebook(caller):
    chance = Random(1)
    for _ in range(40):
        api = caller.call("/api/games", edition="classic", players=chance.sample(NAMES, 4), open=True)["api_url"]
        for at in range(ROUNDS):
            caller.call(f"{api[api.index('/api') :]}/rounds", id=at, seen=at, ending="out", racks=random_racks(chance))
    file = json.loads(caller.get("/scorebook.json"))
    uids = (f"{at:032x}" for at in range(MOST_GAMES))
    games = [game | {"uid": uid, "series": uid} for uid, game in zip(uids, cycle(file["games"]))]
    return json.dumps(file | {"games": games}, separators=(",", ":")).encode()


def longest_game():
    with serving() as server:
        owner, file = Caller(server), _full_game(Caller(server))
        _import_scorebook(owner, file, b"1 game was added")
        what = f"A game of {MOST_CHANGES:,} changes, imported over itself"
        return _meanwhile(server, what, lambda: _import_scorebook(owner, file, b"1 game is already in your scorebook"))


def _full_game(caller):
    api = caller.call("/api/games", edition="xp", players=NAMES[:6], open=True)["api_url"]
    racks = ["", "r1 b2 k3 o4 r9", "r5 b6 k7 o8 r9", "r11 b12 k13", "r2 b3 k4 o5", "r7 b8 k9 j"]
    caller.call(f"{api[api.index('/api') :]}/rounds", id=1, seen=0, ending="out", racks=racks)
    file = json.loads(caller.get("/scorebook.json"))
    changes = file["games"][0]["changes"]
    saved = changes.pop()
    for at in range(MOST_CHANGES - 1):
        played = {"id": f"{at % MOST_ROUNDS:032}", "position": at % MOST_ROUNDS, "starter": at % 6}
        changes.append(saved | {"rounds": [saved["rounds"][0] | played]})
    return json.dumps(file).encode()


def _import_scorebook(caller, file, said=b"games were added"):
    token = re.search(rb'name="csrf_token" value="([^"]+)', caller.get("/import/scorebook"))[1]
    part = b'--part\r\nContent-Disposition: form-data; name="%s\r\n\r\n%s\r\n'
    body = part % (b'csrf_token"', token) + part % (b'file"; filename="all.json"', file) + b"--part--"
    caller.send("POST", "/import/scorebook", body, "multipart/form-data; boundary=part")
    while b"<progress" in caller.get("/import/progress"):
        time.sleep(2)
    assert said in caller.get("/imports")


def _full_sheet():
    chance, lines = Random(1), ["Date," + ",".join(NAMES[:4])]
    for at in range(MOST_ROWS - 1):
        losses = [-chance.randint(1, 60) for _ in range(3)]
        day = datetime.date(1990, 1, 1) + datetime.timedelta(at // 4)
        lines.append(",".join(map(str, [day, *chance.sample([*losses, -sum(losses)], 4)])))
    return "\n".join(lines).encode()


def _swollen_workbook():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(MOST_UNPACKED + 1))
    return file.getvalue()


def _refused(server, path, body, kind):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", path, body, {"Content-Type": kind or "application/octet-stream"})
    assert connection.getresponse().status == 413
