"""The app is whole under any WSGI server: the command's waitress, and Granian as the manual starts it."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection
from itertools import islice

import pytest

from companion.hosting.addresses import ServerError
from companion.hosting.server import listen
from companion.web.access import url_to_share
from companion.web.limits import LARGEST_BODY, MOST_WAITING
from tests.people import BOOKLET, FOUR, Person
from tests.servers import Granian, Server, free_port, has_ended, rounds_in, until

SEARCH = {"edition": "xp", "table": "r1 r2 r3", "rack": "r4"}
NEW_GAME = {"edition": "xp", "players": FOUR}

either_server = pytest.mark.parametrize("kind", [Server, Granian])


def post(server, path, body, headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        return response, response.read()


def test_under_granian_it_works_backs_up_and_stops_cleanly(tmp_path, pango):
    with Granian(tmp_path, processes=2) as server:
        assert list(tmp_path.glob("backups/automatic-*"))
        game = server.new_game(open=True)
        for racks in BOOKLET:
            server.play(game, racks)
        assert b"Ana" in server.call("GET", game["score_url"])[1]
        assert server.call("GET", f"{game['score_url']}/record.pdf")[1].startswith(b"%PDF")
        assert server.call("POST", "/api/check/play", SEARCH)[1]["tiles"] == "r4"

        processes = server.processes()
        server.process.terminate()
        assert server.process.wait(60) == 0
        until(lambda: all(map(has_ended, processes)))
    assert rounds_in(max(tmp_path.glob("backups/automatic-*"))) == 4


@either_server
def test_a_body_in_chunks_is_taken_whole_or_not_at_all(kind, tmp_path):
    def sends(*chunks):
        return post(server, "/api/games", iter(chunks), {"Content-Type": "application/json"})[0].status

    game = json.dumps(NEW_GAME).encode()
    with kind(tmp_path) as server:
        assert sends(game[:9], game[9:]) == 201
        assert sends(game, b" " * LARGEST_BODY) == 413


@either_server
def test_behind_a_hosts_own_https_links_and_cookies_are_secure(kind, tmp_path):
    headers = {"Content-Type": "application/json", "Host": "scores.test", "X-Forwarded-Proto": "https"}
    with kind(tmp_path) as server:
        response, content = post(server, "/api/games", json.dumps(NEW_GAME), headers)
    assert json.loads(content)["score_url"].startswith("https://scores.test/g/")
    assert "; Secure" in response.headers["Set-Cookie"]


@either_server
def test_behind_a_proxy_each_phone_has_a_limit_of_its_own(kind, tmp_path):
    def sends_photo(phone):
        return post(server, "/api/photo", b"", {"Content-Type": "image/png", "X-Forwarded-For": phone})[0].status

    with kind(tmp_path, free_port(), COMPANION_PUBLIC_URL="https://scores.test") as server:
        assert [sends_photo("192.0.2.1") for _ in range(121)] == [422] * 120 + [429]
        assert sends_photo("192.0.2.2") == 422


@pytest.mark.parametrize(
    ("settings", "caller", "is_believed"),
    [
        ({}, "127.0.0.1", False),
        ({"PUBLIC_URL": "https://scores.test"}, "127.0.0.1", True),
        ({"PUBLIC_URL": "https://scores.test"}, "192.0.2.9", False),
        ({"PROXY": "192.0.2.9"}, "192.0.2.9", True),
        ({"PROXY": "192.0.2.9"}, "127.0.0.1", False),
        ({"PROXY": "192.0.2.9"}, "::ffff:192.0.2.9", True),
        ({"PROXY": "*"}, "192.0.2.9", True),
    ],
)
def test_only_the_proxy_may_name_a_phones_address(make_app, settings, caller, is_believed):
    phone = Person(make_app(PER_MINUTE={"games": 1}, **settings))

    def starts_game(forwarded_for):
        sender = {"headers": {"X-Forwarded-For": forwarded_for}, "environ_base": {"REMOTE_ADDR": caller}}
        return phone.post("/api/games", json=NEW_GAME, **sender).status_code

    assert starts_game("192.0.2.1") == 201
    assert starts_game("192.0.2.7, 192.0.2.1") == 429  # the proxy adds the last one; the rest is the phone's own word
    assert starts_game("192.0.2.2") == (201 if is_believed else 429)


@pytest.mark.parametrize(
    "url", ["scores.test", "https://", "https://scores.test/club", "https://scores.test?club", "https://[scores.test"]
)
def test_a_public_url_that_is_no_sites_address_is_refused(make_app, monkeypatch, url):
    monkeypatch.setenv("COMPANION_PUBLIC_URL", url)
    with pytest.raises(ServerError, match="must look like"):
        make_app()


@pytest.mark.parametrize("url", ["https://scores.test", "http://192.0.2.1:8000", "https://[2001:db8::1]:8443"])
def test_links_to_share_begin_with_the_public_url(make_app, monkeypatch, url):
    monkeypatch.setenv("COMPANION_PUBLIC_URL", f"{url}/")
    with make_app().test_request_context():
        assert url_to_share("printing.printing") == f"{url}/print"


def test_an_ipv6_listener_takes_the_ipv4_calls_that_its_printed_addresses_bring():
    with listen("::ffff:127.0.0.1", 0) as listener, socket.create_connection(("127.0.0.1", listener.getsockname()[1])):
        connection, caller = listener.accept()
        connection.close()
    assert caller[0] == "::ffff:127.0.0.1"


STUCK_WORKERS = """
import os, sys
if "companion.workers" in sys.orig_argv:
    sys.stdin.buffer.read()
    os._exit(0)
"""


@either_server
def test_rounds_are_saved_while_every_queue_of_slow_work_is_full(kind, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(STUCK_WORKERS)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    as_file = {"Content-Type": "application/octet-stream"}
    slow_work = {
        "imports": lambda _: post(server, "/api/import?edition=xp", b"PK\x03\x04", as_file)[0].status,
        "photos": lambda _: post(server, "/api/photo", b"picture", as_file)[0].status,
        "searches": lambda _: server.call("POST", "/api/check/play", SEARCH)[0],
        "PDFs": lambda n: server.call("GET", f"/print/scoresheet/xp.pdf?title={n}")[0],
        "long PDFs": lambda n: server.call("GET", f"/print/scoresheet/xp.pdf?title={n}&rounds=500")[0],
    }
    with ThreadPoolExecutor(100) as phones, kind(tmp_path / "data", PYTHONPATH=path) as server:
        asked = [phones.submit(slow_work[work], n) for work, most in MOST_WAITING.items() for n in range(most + 1)]
        turned_away = islice(as_completed(asked), len(MOST_WAITING))
        assert [each.result() for each in turned_away] == [429] * len(MOST_WAITING)
        game = server.new_game()
        server.play(game, BOOKLET[0])
        assert server.call("GET", f"{game['api_url']}/version")[0] == 200
        assert sum(not each.done() for each in asked) == sum(MOST_WAITING.values())


def test_a_script_needs_no_main_guard_and_leaves_nothing_behind(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import shutil, sys, companion\n"
        "print('began')\n"
        "client = companion.create_app({'DATA': sys.argv[1]}).test_client()\n"
        f"print(client.post('/api/check/play', json={SEARCH}).json['tiles'])\n"
        "shutil.rmtree(sys.argv[1])\n"
    )
    ran = subprocess.run([sys.executable, script, tmp_path / "data"], capture_output=True, text=True)
    assert (ran.stdout.split(), ran.stderr, ran.returncode) == (["began", "r4"], "", 0)
    assert not (tmp_path / "data").exists()
