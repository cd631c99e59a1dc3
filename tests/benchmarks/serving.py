"""The server under load, at start, and beside a bare insert."""

import asyncio
import gc
import json
import random
import re
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count
from statistics import median, quantiles
from time import perf_counter

from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import event

from companion import create_app
from companion.games.starting import start_game
from companion.rules import EDITIONS, format_sets, format_tiles, with_house_rules
from tests.benchmarks import positions
from tests.benchmarks.timing import medians, milliseconds, random_games, random_racks, scratch, serving
from tests.people import Person
from tests.servers import Granian, Server

SECONDS = 20


class Line:
    """A kept-alive connection with the least of HTTP, so that the phones leave the cores to the server."""

    def __init__(self, port, times, errors):
        self.port, self.times, self.errors, self.streams = port, times, errors, None

    async def ask(self, method, path, body=None, headers=""):
        content = json.dumps(body) if body else ""
        began = perf_counter()
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        headers += "Host: localhost\r\nAccept-Encoding: gzip\r\nContent-Type: application/json\r\n"
        headers += f"Content-Length: {len(content)}"
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{content}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        length = re.search(r"content-length: (\d+)", head)
        answer = await reader.readexactly(int(length[1]) if length else 0)
        self.times.append((perf_counter() - began) * 1000)
        if "connection: close" in head:
            self.streams = writer.close()
        if int(head[9:12]) >= 400:
            self.errors.append(head)
        return answer


class Night:
    """Four phones poll each game, and fetch the page when it changes. Five rounds are saved a second."""

    def __init__(self, port):
        self.port, self.chance, self.end = port, random.Random(1), perf_counter() + SECONDS
        self.polls, self.pages, self.saves, self.sheets, self.reach, self.errors = [], [], [], [], [], []

    async def phone(self, game):
        line, shown = Line(self.port, self.polls, self.errors), game["version"]
        await asyncio.sleep(self.chance.random())
        while perf_counter() < self.end:
            line.times = self.polls
            version = json.loads(await line.ask("GET", f"{game['api_url']}/version"))["version"]
            if version != shown:
                line.times, shown = self.pages, version
                await line.ask("GET", game["score_url"])
                self.reach.append(perf_counter() - game["sent"])
            await asyncio.sleep(1)

    async def scorer(self, games):
        line = Line(self.port, self.saves, self.errors)
        for turn, game in enumerate(self.chance.sample(games, SECONDS * 5)):
            await asyncio.sleep(self.end - SECONDS + turn / 5 - perf_counter())
            game["sent"] = perf_counter()
            body = {"id": "new", "seen": 3, "ending": "out", "racks": random_racks(self.chance)}
            await line.ask("POST", f"{game['api_url']}/rounds", body)

    async def printer(self):
        line, turns = Line(self.port, self.sheets, self.errors), count()
        while perf_counter() < self.end:
            await line.ask("GET", f"/print/scoresheet/xp.pdf?title={self.end}-{next(turns)}")

    async def play(self, games):
        await asyncio.gather(
            *(self.phone(game) for game in games for _ in range(4)), self.scorer(games), self.printer()
        )


def p99(times):
    return quantiles(times, n=100, method="inclusive")[98]


def load(phones, kind, name):
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * phones, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with scratch() as folder, ExitStack() as running:
        with create_app({"DATA": folder, "AUTOMATIC_BACKUPS": False}).app_context():
            stored = [start_game(None, game)[1] for game in random_games(phones // 4, rounds=3, open=True)]
        games = [
            {"api_url": f"/api/games/{game.score_link}", "score_url": f"/g/{game.score_link}", "version": game.version}
            for game in stored
        ]
        server = running.enter_context(kind(folder))
        for path in (games[0]["score_url"], "/print/scoresheet/xp.pdf"):
            server.call("GET", path)
        gc.disable()  # the phones' own pauses are not the server's
        serving_processes = [each for each in server.processes() if "companion.workers" not in each.cmdline()]
        process = max(serving_processes, key=lambda each: each.memory_info().rss)  # Granian has helpers beside it
        night = Night(server.port)
        process.cpu_percent()
        asyncio.run(night.play(games))
        gc.enable()
        times = night.polls + night.pages + night.saves
        measured = f"{len(times):,} requests and {len(night.sheets)} PDFs, {len(night.errors)} errors, "
        measured += f"median {median(times):.0f} ms, p99 {p99(times):.0f} ms"
        met = not night.errors and p99(times) < 100
        yield f"{phones:,} phones under {name}, with saves and PDFs", measured, "no error, p99 100 ms", met
        for what, some in (("Saves", night.saves), ("Pages", night.pages)):
            yield f"{what} among those", f"median {median(some):.0f} ms, p99 {p99(some):.0f} ms", "", None
        reach = f"median {median(night.reach):.2f} s, p99 {p99(night.reach):.2f} s"
        yield "From sending a round to another phone's page", reach, "about 1 s", p99(night.reach) < 1.5
        memory = process.memory_info().rss / 1e6
        used = f"{process.cpu_percent():.0f}% of a core, {memory:.0f} MB"
        yield "The server meanwhile, without its workers", used, "", None


def beside_searches():
    """Saves rounds while three callers keep the finder busy with crowded tables."""
    rules, chance = with_house_rules(EDITIONS["xp"], {"wrap": True}), random.Random(3)
    questions = [
        {"edition": "xp", "house_rules": {"wrap": True}, "table": format_sets(table), "rack": format_tiles(rack)}
        for table, rack in (positions.crowded(chance, rules) for _ in range(90))
    ]
    with serving() as server, ThreadPoolExecutor(3) as callers:
        game, times = server.new_game(open=True), []
        searches = [callers.submit(server.call, "POST", "/api/check/play", question) for question in questions]
        while not searches[-1].done() and len(times) < 400:
            body = {"id": str(len(times)), "seen": len(times), "ending": "out", "racks": random_racks(chance)}
            times.append(milliseconds(partial(server.call, "POST", f"{game['api_url']}/rounds", body)))
        assert server.state(game)["seen"] == len(times)
    yield (
        "Saving a round while the finder is kept busy",
        f"median {median(times):.0f} ms, slowest {max(times):.0f} ms",
        "",
        None,
    )


def bare_app(folder):
    """The least that Flask-SQLAlchemy needs to keep a round as durably."""
    app = Flask("bare")
    app.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{folder}/bare.sqlite3"
    db = SQLAlchemy(app)

    class Round(db.Model):
        id = db.Column(db.Integer, primary_key=True)
        racks = db.Column(db.JSON)

    @app.post("/rounds")
    def save():
        db.session.add(Round(racks=request.json["racks"]))
        db.session.commit()
        return {}, 201

    with app.app_context():
        for pragma in ("journal_mode = WAL", "synchronous = FULL"):
            event.listen(
                db.engine, "connect", lambda connection, _, pragma=pragma: connection.execute(f"PRAGMA {pragma}")
            )
        db.create_all()
    return app.test_client()


def rows():
    with scratch() as folder:
        servers = [Server(folder / str(number)) for number in range(5)]
        starts, first_saves = [], []
        for server in servers:
            starts.append(milliseconds(lambda server=server: (server.start(), server.call("GET", "/"))))
            url, body = f"{server.new_game()['api_url']}/rounds", {"id": "1", "seen": 0, "ending": "out"}
            first_saves.append(milliseconds(partial(server.call, "POST", url, body | {"racks": ["", 1, 2, 3]})))
            server.kill()
        yield (
            "From the command to the first page, on a new database",
            f"{median(starts):.0f} ms",
            "1,500 ms",
            median(starts) <= 1500,
        )
        yield "The first save after a start", f"{median(first_saves):.0f} ms", "50 ms", median(first_saves) <= 50

        host, bare, chance = (
            Person(create_app({"DATA": folder, "AUTOMATIC_BACKUPS": False})),
            bare_app(folder),
            random.Random(2),
        )
        places = iter([(game.api, seen) for game in [host.starts(rounds=8) for _ in range(40)] for seen in range(8)])
        phone = host.client.application.test_client()

        def save(client, api, seen):
            body = {"id": str(seen), "seen": seen, "ending": "out", "racks": random_racks(chance)}
            assert client.post(f"{api}/rounds", json=body).status_code == 201

        ours, theirs = medians(lambda: save(phone, *next(places)), lambda: save(bare, "", 0), times=319)
        measured = f"{ours:.2f} ms against {theirs:.2f} ms: {ours / theirs:.1f}×"
        yield "Saving a round, beside a bare insert", measured, "at most 3×", ours / theirs <= 3
    yield from load(500, Server, "waitress")
    yield from load(2000, Granian, "Granian")
    yield from beside_searches()
