"""Real server processes on the loopback address, and calls to them."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from threading import Lock, Thread

import psutil
import pytest

from tests.people import FOUR, paths


def require(present, reason):
    """Skips on a machine that lacks something. In CI nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    """An orphan stays a zombie where nothing reaps it, as in a container."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def rounds_in(file):
    """Of the longest game in a database or a backup."""
    with closing(sqlite3.connect(file)) as copy:
        return copy.execute("SELECT max(rounds) FROM tallies").fetchone()[0]


def _environment(changes):
    return os.environ | {"PYTHONUTF8": "1"} | {name: str(value) for name, value in changes.items() if value}


class Server:
    """The `companion` command."""

    def __init__(self, data, port=0, **environment):
        self.data, self.port, self.environment = data, port, environment

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """Returns once the server listens. A restart keeps the port."""
        options = ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(self.data)]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "companion", *options],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=_environment(self.environment),
        )
        self.greeting = ""
        while "Ctrl+C" not in self.greeting:
            line = self.process.stdout.readline()
            assert line, f"The server did not start: {self.greeting}"
            self.greeting += line
        self.port = self.port or int(re.search(r"127.0.0.1:(\d+)", self.greeting)[1])

    def kill(self):
        with self.process:
            self.process.kill()

    def processes(self):
        """The server's process, and all that it has started."""
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def call(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            content = None if body is None else json.dumps(body)
            connection.request(method, path, content, {"Content-Type": "application/json"} | headers)
            response = connection.getresponse()
            content = response.read()
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.loads(content) if is_json else content
        finally:
            connection.close()

    def new_game(self, edition="sabra-2019", players=FOUR, **settings):
        status, links = self.call("POST", "/api/games", {"edition": edition, "players": players, **settings})
        assert status == 201, links
        return paths(links)

    def state(self, links):
        return self.call("GET", links["api_url"])[1]

    def play(self, links, racks):
        seen = self.state(links)["seen"]
        body = {"id": f"r{seen + 1}", "seen": seen, "ending": "out" if "" in racks else "blocked", "racks": racks}
        status, game = self.call("POST", f"{links['api_url']}/rounds", body)
        assert status == 201, game


class Granian(Server):
    """The app under Granian, started by the command in docs/server.md."""

    def __init__(self, data, port=0, processes=1, **environment):
        super().__init__(data, port or free_port(), COMPANION_DATA=data, GRANIAN_WORKERS=processes, **environment)

    def start(self):
        manual = (Path(__file__).parents[1] / "docs/server.md").read_text("utf-8")
        command = re.search(r"^granian .*", manual, re.MULTILINE)[0].split()
        options = ["--host", "127.0.0.1", "--port", str(self.port), "--log-level", "error"]
        self.process = subprocess.Popen([sys.executable, "-m", *command, *options], env=_environment(self.environment))
        until(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "The server did not start."
        with suppress(ConnectionError):
            return self.call("GET", "/health")[0] == 200

    def kill(self):
        if self.process.poll() is None:
            for process in self.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()


def kill_while_writing(server, chance, times):
    """Kills the server amid saves, and returns how many rounds it had acknowledged. Each must be there, whole."""
    total, lock = [], Lock()

    def write(links, acknowledged):
        for number in range(400):
            racks = ["", number % 50 + 1, "7 9 j", 3]
            try:
                body = {"id": str(number), "seen": number, "ending": "out", "racks": racks}
                status, _ = server.call("POST", f"{links['api_url']}/rounds", body)
            except (OSError, HTTPException):
                return
            with lock:
                acknowledged.append(status)

    for _ in range(times):
        games = [(server.new_game(open=True), []) for _ in range(3)]
        writers = [Thread(target=write, args=game) for game in games]
        for writer in writers:
            writer.start()
        deadline = time.monotonic() + 30
        while not all(acknowledged for _, acknowledged in games):
            assert time.monotonic() < deadline, "No round was saved."
            writers[0].join(0.01)
        writers[0].join(chance.uniform(0, 0.2))
        server.kill()
        for writer in writers:
            writer.join()
        server.start()
        for links, acknowledged in games:
            state = server.state(links)
            assert set(acknowledged) == {201}
            assert len(acknowledged) <= state["seen"] <= len(acknowledged) + 1
            assert [each["racks"] for each in state["rounds"]] == [
                ["", number % 50 + 1, "7 9 j", 3] for number in range(state["seen"])
            ]
            total.append(len(acknowledged))
    return sum(total)
