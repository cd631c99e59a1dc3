"""What a phone holds: its cookies, and links pasted on Home."""

import json
import re
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from tests.people import Person, beside
from tests.servers import Server


def test_two_servers_on_one_computer_keep_their_cookies_apart(tmp_path):
    browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
    with Server(tmp_path / "one") as one, Server(tmp_path / "other") as other:
        names = {f"http://127.0.0.1:{one.port}": "Ana", f"http://127.0.0.1:{other.port}": "Cy"}
        for origin, name in names.items():
            body = json.dumps({"edition": "classic", "players": [name, "Ben"]}).encode()
            browser.open(Request(f"{origin}/api/games", body, {"Content-Type": "application/json"})).close()
        for origin, name in names.items():
            with browser.open(f"{origin}/history") as history:
                assert f"<bdi>{name}</bdi>" in history.read().decode()


def test_the_very_first_page_names_the_device_and_no_later_page_renames_it(app):
    def names_device(phone, path, accept):
        cookies = phone.get(path, headers={"Accept": accept}).headers.getlist("Set-Cookie")
        return any(cookie.startswith("companion-device") for cookie in cookies)

    phone = Person(app)
    assert not names_device(phone, "/health", "*/*")
    assert names_device(phone, "/rules/classic", "text/html")
    assert not names_device(phone, "/offline/game", "text/html")


def test_a_form_works_though_it_came_in_one_of_two_pages_that_crossed(app, host):
    game = host.starts(players=["Ana", "Ben"])
    phone = Person(app)
    first = phone.get(game.page, headers={"Accept": "text/html"})
    assert "csrf_token" not in first.text
    cookies = "; ".join(cookie.split(";")[0] for cookie in first.headers.getlist("Set-Cookie"))
    crossing = app.test_client(use_cookies=False).get(f"{game.page}/settings", headers={"Cookie": cookies})
    phone.get(f"{game.page}/settings")  # its answer comes last, so its cookies stay
    token = re.search(r'name="csrf_token" value="([^"]+)', crossing.text)[1]
    assert phone.post(f"{game.page}/end", data={"csrf_token": token}).status_code == 303


def test_the_cookies_of_release_0_2_still_count_until_they_are_replaced(app, host):
    game = host.starts(players=["Ana", "Ben"])
    old = Person(app)
    old.client.set_cookie("companion-scorebook", host.scorebook_url[-32:])
    old.client.set_cookie("companion-game", game.link)
    old.client.set_cookie("companion-device", "d" * 32)
    assert "Ana" in old.reads("/history")
    assert '"device": "dddddddddddd"' in old.get(game.page).text
    old.submit("/scorebook/erase", word="delete")
    assert "can no longer open" not in old.reads("/")


@pytest.mark.parametrize("message", ["{}", " Our scorebook: https://another.name{}. ", "//elsewhere.test{}?x=1"])
def test_a_pasted_link_opens_on_this_server(host, guest, message):
    host.starts(players=["Ana", "Ben"])
    path = f"/s/{host.scorebook_url[-32:]}"
    assert guest.submit("/", pasted=message.format(path)).history[0].location == path
    assert "Ana" in guest.reads("/history")


def test_what_is_not_a_link_is_refused_and_stays_in_its_field(guest):
    refused = guest.submit("/", pasted="https://scores.test/s/123")
    assert (refused.status_code, "Copy the whole link" in beside("pasted", refused)) == (422, True)
    assert 'value="https://scores.test/s/123"' in refused.text
