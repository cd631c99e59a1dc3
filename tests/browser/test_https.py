"""Behind Caddy, with the Caddyfile in docs/container. No test here may leave a link in its log."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.browser.phones import launch
from tests.servers import Server, free_port, require, until

COUNT_WAKE_LOCKS = "window.locks = 0; WakeLock.prototype.request = async () => locks++;"
CADDYFILE = Path(__file__).parents[2] / "docs/container/Caddyfile"
ON_THIS_MACHINE = "{\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"


@pytest.fixture
def chromium(playwright):
    with closing(launch(playwright, whole=True)) as browser:
        yield browser


@pytest.fixture
def server(tmp_path):
    require(shutil.which("caddy"), "Caddy is not on PATH")
    domain, app_port, log = f"scoreboard.test:{free_port()}", free_port(), tmp_path / "caddy.log"
    (tmp_path / "Caddyfile").write_text(CADDYFILE.read_text("utf-8").replace("{", ON_THIS_MACHINE, 1))
    settings = {"DOMAIN": domain, "APP": f"127.0.0.1:{app_port}"}
    settings |= dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    with (
        log.open("w") as errors,
        subprocess.Popen(["caddy", "run"], cwd=tmp_path, env=os.environ | settings, stderr=errors) as proxy,
    ):
        try:
            with Server(tmp_path / "data", app_port, COMPANION_PUBLIC_URL=f"https://{domain}") as running:
                until(lambda: "certificate obtained" in log.read_text())
                yield running
        finally:
            proxy.kill()
    assert not re.search("[0-9a-f]{32}", log.read_text())


@pytest.fixture
def ana(phone, server):
    ana = phone("/new", origin=server.environment["COMPANION_PUBLIC_URL"])
    ana.context.add_init_script(COUNT_WAKE_LOCKS)
    ana("#players-0").fill("Ana")
    ana("#players-1").fill("Ben")
    ana.tap("Start the game")
    ana.shows_totals("0 0")
    return ana


def test_at_its_public_address_it_installs_stays_awake_and_opens_offline(ana, server):
    public = server.environment["COMPANION_PUBLIC_URL"]
    assert public in server.greeting
    assert {cookie["secure"] for cookie in ana.context.cookies() if cookie["httpOnly"]} == {True}
    with ana.page.expect_response("**/version") as poll:
        ana.page.evaluate("dispatchEvent(new Event('online'))")
    assert poll.value.headers["cache-control"] == "no-store"  # which only the quick way for polls sends

    errors = ana.context.new_cdp_session(ana.page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito", "not-from-secure-origin"}  # the test's own doing
    ana.page.wait_for_function("() => locks === 1")
    ana.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert ana.page.evaluate("locks") == 2

    ana.enter("Ana", "5 >")
    is_kept = "async (url) => (await (await caches.match(url, { ignoreVary: true }))?.text())?.includes('+5')"
    until(lambda: ana.page.evaluate(is_kept, ana.page.url))
    server.kill()
    ana.open("/")
    ana.shows_totals("+5 −5")
    ana.enter("Ana", "7 >")
    ana.has_waiting(1)
    ana.tap("Rules", ".tabs")
    ana.shows("joker costs")
    ana.open("/")
    ana.has_waiting(1)
    server.start()
    ana.shows_totals("+12 −12")
    ana.tap("Share")
    assert ana(".address").first.input_value().startswith(f"{public}/g/")
