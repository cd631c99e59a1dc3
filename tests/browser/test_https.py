"""Behind Caddy, with the Caddyfile in docs/container. No test here may leave a link in its log."""

import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from datetime import date, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.rules import EDITIONS
from tests.browser.phones import Phone, Profile, launch
from tests.people import AWAY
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


def is_ready(phone):
    """Waits until the phone has kept all that it needs. The offline page is the last of that."""
    until(lambda: phone.page.evaluate("async () => Boolean(await caches.match('/offline', { ignoreVary: true }))"))
    phone.page.wait_for_function("() => navigator.serviceWorker.controller")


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
    is_ready(ana)
    server.kill()
    ana.open("/")
    ana(".game:has-text('Continue')").click()
    ana.shows_totals("+5 −5")
    ana.enter("Ana", "7 >")
    ana.has_waiting(1)
    ana.tap("Rules", ".tabs")
    ana.shows("joker costs")
    ana.open("/")
    ana.tap("Open the game")
    ana.has_waiting(1)
    server.start()
    ana.has_waiting(0)
    ana.shows_totals("+12 −12")
    ana.tap("Share")
    assert ana(".address").first.input_value().startswith(f"{public}/g/")


def test_a_slow_connection_gets_the_phone_ready_too(phone, server):
    ana = phone("about:blank", origin=server.environment["COMPANION_PUBLIC_URL"])
    # All the pages together then take longer than any one request is given.
    ana.context.add_init_script("""const send = fetch;
      window.fetch = (...call) => new Promise((wait) => setTimeout(wait, 500)).then(() => send(...call));""")
    ana.open("/")
    is_ready(ana)
    server.kill()
    ana.open("/new")
    start_offline(ana, "Ana", "Ben")
    ana.shows_totals("0 0")


def test_a_page_that_arrived_past_the_service_worker_plays_on_with_no_connection(ana, server):
    is_ready(ana)
    with ana.page.expect_event("load"):
        ana.context.new_cdp_session(ana.page).send("Page.reload", {"ignoreCache": True})
    is_ready(ana)
    server.kill()
    ana.shows("No connection", "#connection")
    ana.tap("Rules", ".tabs")
    ana.shows("Sabra 2019", "h1")


def start_offline(phone, *names, rules=None):
    for seat in range(6):
        phone(f"#players-{seat}").fill(names[seat] if seat < len(names) else "")
    if rules:
        phone.tap("More editions")
        phone(f"label:has(b:text('{rules}'))").first.click()
    phone.tap("Start the game")


def test_a_week_of_three_games_offline_arrives_once_with_its_own_dates(playwright, server, tmp_path):
    public = server.environment["COMPANION_PUBLIC_URL"]

    @contextmanager
    def switched_on(days_ago=0, path="/"):
        ana = Phone(Profile(playwright, tmp_path / "profile"), public)
        with closing(ana.context):
            ana.context.add_init_script(f"""Date = class extends Date {{
              static now() {{ return super.now() - {days_ago} * 86_400_000; }}
              constructor(...given) {{ super(...(given.length ? given : [Date.now()])); }}
            }}""")
            ana.open(path)
            yield ana
        assert ana.errors == []

    first = server.new_game("classic", ["Ana", "Ben"], house_rules={"joker_penalty": 50})
    with switched_on(8, first["scorebook_url"]) as ana:
        is_ready(ana)
    server.kill()

    with switched_on(7) as ana:
        ana.tap("New game")
        ana.tap("Start the game")
        ana.shows("joker costs 50", ".heading")
        ana.enter("Ana", "j 3 >")
        ana.shows_totals("+53 −53")
        ana.shows("won: 1", "[data-seat='0']")
        ana.shows("The winner will be shown when the connection is back.")
        ana.enter("Ben", "9")
    with switched_on(6) as ana:
        ana.tap("Open the game")
        ana.keys(">")
        ana.shows_totals("+44 −44")
        ana.tap("Rematch")
        ana.tap("Undo")
        ana.shows_totals("+44 −44")
        ana.tap("Rematch")
        ana.shows_totals("0 0")
        ana.enter("Ben", "4 >")
        ana.settles()
        ana(".pending button").click()
        ana.keys("1 >")
        ana.tap("End the game now")
        ana.shows("This game is over.")
    with switched_on(2, "/new") as ana:
        start_offline(ana, "Ana", "Ben", "Cy", "Dee", "Eli", rules="Sabra 2019")
        ana.enter("Ana", "j > 2 > 3 >")
        ana.enter("Eli", "1 > 2 > 3 >")
        ana.shows_totals("+30 −26 −4 −6 +6")
        ana.tap("Rules", ".tabs")
        ana.shows("Sabra 2019", "h1")
        ana.tap("Check", ".tabs")
        ana.shows("This needs a connection to the computer.")
        expect(ana("#waiting .card")).to_have_count(3)
        for key, edition in EDITIONS.items():
            ana.open(f"/rules/{key}")
            ana.shows(str(edition.name), "h1")

    with switched_on() as ana:
        ana.tap("Open the game")
        ana.enter("Cy", "7")
        # The first answer to each call is lost, after the server has acted on it.
        ana.page.evaluate("""() => {
          const [send, lost] = [fetch, new Set()];
          window.fetch = async (url, options) => {
            const response = await send(url, options);
            const call = url === "/api/games" ? JSON.parse(options.body).id : url;
            if (!options.body || !response.ok || lost.has(call)) return response;
            lost.add(call);
            throw new TypeError("The answer was lost.");
          };
        }""")
        server.start()
        ana.page.wait_for_url("**/g/*", timeout=90_000)  # each lost answer is waited for
        ana.keys("> 8 > 9 >")
        ana.shows("Round 3 was saved.")
        ana.shows_totals("+23 −26 +20 −14 −3")
        ana.open("/history")
        pages = [link.get_attribute("href") for link in ana("a.game").all()]

    def days_ago(dated):
        return (datetime.now().astimezone().date() - date.fromisoformat(dated["date"])).days

    games = [server.call("GET", page.replace("/g/", "/api/games/"))[1] for page in pages if page != first["score_url"]]
    games.sort(key=days_ago, reverse=True)
    assert [(days_ago(game), game["edition"], game["house_rules"], game["finished"]) for game in games] == [
        (7, "classic", {"joker_penalty": 50}, True),
        (6, "classic", {"joker_penalty": 50}, True),
        (2, "sabra-2019", {}, False),
    ]
    assert [[(days_ago(each), each["racks"]) for each in game["rounds"]] for game in games] == [
        [(7, ["", "j 3"]), (6, ["9", ""])],
        [(6, ["4 1", ""])],
        [(2, ["", "j", "2", "3", AWAY]), (2, [AWAY, "1", "2", "3", ""]), (0, ["7", AWAY, "", "8", "9"])],
    ]


def test_a_first_game_offline_makes_the_scorebook_and_refused_names_can_be_changed(phone, server):
    ana = phone(origin=server.environment["COMPANION_PUBLIC_URL"])
    is_ready(ana)
    server.kill()
    ana.tap("New game")
    start_offline(ana, "Ana", "ana")
    ana.shows("Two players are called", "#problem")
    ana.reloads()
    expect(ana("#players-1")).to_have_value("ana")
    start_offline(ana, "Strauß", "STRAUSS")  # only the server knows that these are the same
    ana.enter("Strauß", "5 >")
    server.start()
    ana.shows("This game was not saved.")
    ana.tap("Change the names")
    ana("#players-1").fill("Ben")
    ana.tap("Save")
    ana.shows("Round 1 was saved.")
    ana.open("/history")
    ana.shows("Ben −5")


def test_a_game_begun_offline_cuts_long_names_unless_two_begin_alike(ana, server):
    is_ready(ana)
    server.kill()
    ana.page.set_viewport_size({"width": 320, "height": 568})
    lines = []
    for second in ("Margaret", "Christine"):
        ana.open("/offline/new")
        start_offline(ana, "Christopher Robin", second, "Sue", "Harold", "Ben")
        ana.shows_totals("0 0 0 0 0")
        long, short = (ana(".seats .name").nth(seat).bounding_box()["height"] for seat in (0, 2))
        lines.append(round(long / short))
    assert lines == [1, 2]


def test_a_game_that_the_server_knows_leads_to_the_next_with_no_connection(ana, server):
    is_ready(ana)
    ana.enter("Ana", "5 >")
    ana.shows("Round 1 was saved.")
    server.kill()
    ana.enter("Ana", "7 >")
    ana.tap("Rematch")
    ana.tap("Start the game")
    ana.enter("Ben", "2 >")
    server.start()
    ana.shows("Round 1 was saved.")
    ana.open("/")
    ana.shows("Ana wins", "#games")
    ana.shows("Ben +2", "#games")
