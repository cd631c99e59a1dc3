"""Takes the README's pictures from the real app: python -m tests.browser.pictures PHOTO

PHOTO is rummy-36.jpg from the validation photos that docs/photos.md credits. It needs Chromium, Pango and pdftoppm.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from companion import create_app
from tests.browser.phones import Phone, launch
from tests.people import BOOKLET, Person
from tests.servers import Server

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"


def save(name, png):
    """With a palette, which makes the file a third as large."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def shoot(name, phone):
    phone.settles()
    phone.page.mouse.move(0, 0)
    save(name, phone.page.screenshot(animations="disabled"))


def take_pictures(host, phone, photo):
    game = host.starts(playing=BOOKLET, rounds=6)
    phone.open(host.scorebook_url)
    phone.open(game.page)
    shoot("scoreboard", phone)

    phone.enter("Ben", "7 9 j > 4 12")
    shoot("round", phone)

    phone.open("/check/table")
    with phone.page.expect_file_chooser() as camera:
        phone(".camera:visible").first.click()
    camera.value.set_files(photo)
    expect(phone(".photo img")).to_be_visible()
    phone.shows("not valid")
    shoot("camera", phone)

    sheet = host.client.get("/print/rules/sabra-2019.pdf?paper=a4").data
    save("sheet", subprocess.check_output(["pdftoppm", "-png", "-r", "110", "-singlefile", "-"], input=sheet))


def main(photo):
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, sync_playwright() as playwright:
        host = Person(create_app({"DATA": data, "TESTING": True}))
        phone = Phone(launch(playwright), f"http://scoreboard.test:{server.port}", device_scale_factor=1.5)
        take_pictures(host, phone, photo)


if __name__ == "__main__":
    main(sys.argv[1])
