"""A round in Firefox and in WebKit, the engine of every iPhone."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.servers import free_port, require


def firefox(cleanup, folder):
    """Through its own protocol, since Debian has no geckodriver."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "Firefox is not on PATH")
    browser = Marionette(bin=program, headless=True, port=free_port(), gecko_log=str(folder / "log"))
    cleanup.callback(browser.cleanup)
    browser.start_session()
    return browser, browser.navigate


def webkit(cleanup, _folder):
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    require(browser and shutil.which("WebKitWebDriver") and shutil.which("Xvfb"), "WebKitGTK or Xvfb is not installed")
    screen = cleanup.enter_context(
        subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE)
    )
    cleanup.callback(screen.terminate)
    environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(browser)
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    browser = cleanup.enter_context(webdriver.WebKitGTK(options, service))
    return browser, browser.get


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_round_and_a_tap_on_the_clock(server, start, tmp_path):
    game = server.new_game()
    with ExitStack() as cleanup:
        browser, go_to = start(cleanup, tmp_path)

        def find(selector):
            return WebDriverWait(browser, 20, 0.05).until(lambda _: browser.find_elements(By.CSS_SELECTOR, selector))[0]

        def tap(selector):
            find("body:not(.settling)")
            find(selector).click()

        def visit(path):
            go_to(f"http://127.0.0.1:{server.port}{path}")
            time.sleep(0.4)  # the page's guard against a double tap

        visit(game["score_url"])
        tap("[data-ending='0']")
        assert find("#ending-in-words").text == "Ana went out"
        for key in ("7", "9", "j", ">", "3", ">", "13", ">"):
            tap("#onward" if key == ">" else f"#tile-keys [data-key='{key}']")
        find(".undo")
        assert [each.text for each in browser.find_elements(By.CSS_SELECTOR, ".total")] == ["+57", "−41", "−3", "−13"]
        visit(f"{game['score_url']}/clock")
        tap("[value=start]")
        find(".countdown")
    assert server.state(game)["clock"]["seat"] == 1
