"""Plays a whole evening on a real server, and stops it: python -m tests.evening DATA PORT"""

import io
import re
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.people import BOOKLET, FOUR
from tests.photo.drawing import table_of
from tests.servers import Server

FIXTURES = Path(__file__).parent / "fixtures"


class Phone:
    def __init__(self, server):
        self.address = f"http://127.0.0.1:{server.port}"
        self.browser = build_opener(HTTPCookieProcessor())

    def open(self, path, body=None, kind=None):
        """Returns the answer's content. Raises if the server refuses."""
        headers = {"Content-Type": kind} if kind else {}
        with self.browser.open(Request(self.address + path, body, headers)) as answer:
            return answer.read()

    def upload(self, path, content):
        token = re.search(rb'name="csrf_token" value="([^"]+)', self.open(path))[1].decode()
        boundary, body = encode_multipart({"csrf_token": token, "file": FileStorage(io.BytesIO(content), "file")})
        return self.open(path, body, f"multipart/form-data; boundary={boundary}")


def play(server):
    phone = Phone(server)
    game = server.new_game()
    for racks in BOOKLET:
        server.play(game, racks)
    phone.open(game["scorebook_url"])
    assert b"Ana" in phone.open(game["score_url"])
    assert server.call("POST", "/api/evenings", {"edition": "classic", "players": FOUR, "rounds": 1})[0] == 201

    assert phone.open(f"{game['score_url']}/record.pdf").startswith(b"%PDF")
    assert phone.open("/print/rules/classic.pdf?" + urlencode({"lang": "he"})).startswith(b"%PDF")
    search = {"edition": "classic", "table": "b5 b6 b7 b8", "rack": "r8 k8"}
    assert server.call("POST", "/api/check/play", search)[0] == 200
    assert b"r9 r10 j" in phone.open("/api/photo", table_of("r9 r10 j").photo(), "image/jpeg")

    phone.open("/api/import?edition=sabra-2019", (FIXTURES / "evenings.xlsx").read_bytes(), "application/octet-stream")
    phone.open("/api/import?edition=classic", b"Eli,Fay\n5,-5\n", "text/csv")
    # Large enough to be kept on disk while it arrives, and to be imported in the background.
    large = phone.open("/scorebook.json") + b" " * 3_000_000
    other_phone = Phone(server)
    page = other_phone.upload("/import/scorebook", large)
    while b"<progress" in page:
        time.sleep(0.2)
        page = other_phone.open("/import/progress")
    assert b"Fay" in other_phone.open("/history")


if __name__ == "__main__":
    with Server(Path(sys.argv[1]), int(sys.argv[2])) as running:
        play(running)
        running.process.terminate()
        running.process.wait()
