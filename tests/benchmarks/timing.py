"""What the parts share: a stopwatch, a kept-alive connection, and seeded games."""

import json
import random
from contextlib import contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode

from companion.games.changes import read_rack
from companion.games.starting import NewGame, new_game, with_rounds
from companion.rules.rounds import Round
from companion.rules.scoring import PlayedRound
from tests.servers import Server

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal"]


def milliseconds(action):
    began = perf_counter()
    action()
    return (perf_counter() - began) * 1000


def medians(*actions, times=15):
    """Takes turns between the actions, so that a busy moment slows them alike. The first turn only warms up."""
    turns = [[milliseconds(action) for action in actions] for _ in range(times + 1)]
    return [median(column) for column in zip(*turns[1:], strict=True)]


@contextmanager
def scratch():
    with TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def serving():
    with scratch() as folder, Server(folder) as server:
        yield server


class Caller:
    """One browser's connection and cookies."""

    def __init__(self, server):
        self.connection, self.cookies = HTTPConnection("127.0.0.1", server.port, timeout=120), {}

    def answer(self, method, path, body, kind):
        headers = {"Content-Type": kind, "Cookie": "; ".join(self.cookies.values())}
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        return response, response.read()

    def send(self, method, path, body=None, kind="application/json"):
        response, content = self.answer(method, path, body, kind)
        assert response.status < 400, (path, response.status, content[-2000:])
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies[cookie.partition("=")[0]] = cookie.partition(";")[0]
        return content

    def get(self, path, **query):
        return self.send("GET", f"{path}?{urlencode(query)}" if query else path)

    def call(self, path, method="POST", **body):
        return json.loads(self.send(method, path, json.dumps(body)))

    def submit(self, path, **fields):
        return self.send("POST", path, urlencode(fields), "application/x-www-form-urlencoded")


def random_racks(chance):
    racks = [" ".join(str(number) for number in chance.sample(range(1, 14), chance.randint(1, 7))) for _ in range(4)]
    racks[chance.randrange(4)] = ""
    return racks


def random_game(chance, rounds=4, **settings):
    day = date(2026, 12, 31) - timedelta(days=chance.randrange(3650))
    edition = chance.choice(["sabra-2019", "classic", "xp"])
    game = new_game(NewGame(edition=edition, players=chance.sample(NAMES, 4), **settings), day)
    return with_rounds(
        game, [PlayedRound(entry=Round("out", tuple(map(read_rack, random_racks(chance))))) for _ in range(rounds)]
    )


def random_games(count, **settings):
    chance = random.Random(count)
    return [random_game(chance, **settings) for _ in range(count)]
