"""Sheets, beside the weasyprint command on the same HTML."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from statistics import median
from unittest.mock import patch

import psutil

from companion import create_app
from companion.games.starting import start_game
from tests.benchmarks.timing import Caller, medians, milliseconds, random_game, serving


def rows():
    with serving() as server:
        app, caller, fresh = create_app({"DATA": server.data, "AUTOMATIC_BACKUPS": False}), Caller(server), count(31)
        yield "First sheet after a start", f"{milliseconds(lambda: caller.get('/print/cards/xp.pdf')):.0f} ms", "", None
        for sheet in ("scoresheet", "rules", "cards"):
            yield from _beside_command(app, caller, server.data / "sheet.html", sheet, fresh)
        yield from records(app, server, fresh)


def records(app, server, fresh):
    def new_record(rounds):
        with app.app_context():
            _, game = start_game(None, random_game(random.Random(next(fresh)), rounds, ended=True, open=True))
        return f"/g/{game.watch_link}/record.pdf"

    def timed(path):
        return milliseconds(lambda: Caller(server).get(path))

    first, *later = [timed(new_record(500)) for _ in range(4)]
    measured = f"{median(later):.0f} ms; the first after a start, {first:.0f} ms"
    yield "A record of 500 rounds", measured, "2,000 ms", median(later) <= 2000

    with ThreadPoolExecutor(13) as phones:
        asked = phones.map(timed, [new_record(500)] * 13)
        time.sleep(0.2)
        blank = timed(f"/print/scoresheet/xp.pdf?joker_penalty={next(fresh)}")
        slowest = max(asked)
    measured, target = f"all within {slowest:.0f} ms; the blank sheet in {blank:.0f} ms", "the sheet does not wait"
    yield "That record 13 times at once, and a blank sheet meanwhile", measured, target, blank < slowest / 2

    memory = [0]
    with ThreadPoolExecutor(1) as phone:
        longest = phone.submit(timed, new_record(10_000))
        while not wait([longest], 0.1).done:
            memory += [worker.memory_info().rss for worker in psutil.Process(server.process.pid).children()]
    measured = f"{longest.result() / 1000:.0f} s, with at most {max(memory) / 1e6:.0f} MB in its worker"
    yield "A record of 10,000 rounds", measured, "", None


def _beside_command(app, caller, file, sheet, fresh):
    path = f"/print/{sheet}/classic.pdf"
    with patch("companion.printing.sheets.render_pdf", str.encode):  # the HTML that the renderer would get
        file.write_bytes(app.test_client().get(path).data)
    command = [sys.executable, "-m", "weasyprint", "--pdf-tags", file, file.with_suffix(".pdf")]
    peer, new, repeated = medians(
        lambda: subprocess.run(command, check=True),
        lambda: caller.get(path, joker_penalty=next(fresh)),
        lambda: caller.get(path),
        times=7,
    )
    yield f"New sheet: {sheet}", f"{new:.0f} ms against {peer:.0f} ms: {peer / new:.1f}×", "2×", peer / new >= 2
    yield f"Repeated sheet: {sheet}", f"{repeated:.1f} ms: {peer / repeated:.0f}×", "20×", peer / repeated >= 20
