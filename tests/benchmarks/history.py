"""Whether pages stay quick as a scorebook grows."""

import sqlite3
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

from companion import create_app
from companion.exchange.importing import FileContents, begin_import, import_games
from companion.exchange.matching import Matcher
from tests.benchmarks.timing import Caller, medians, milliseconds, random_games, serving

SIZES = (20, 2000, 20_000)


def standings_after_a_save(caller, board):
    for turn in range(9):
        caller.call(board.replace("/g/", "/api/games/"), "PATCH", note=str(turn))  # so that nothing is remembered
        yield milliseconds(partial(caller.get, "/standings"))


def rows():
    with ExitStack() as stack:
        callers, boards = [], []
        for size in SIZES:
            server = stack.enter_context(serving())
            games = random_games(size)
            with create_app({"DATA": server.data, "AUTOMATIC_BACKUPS": False}).app_context():
                ticket = begin_import(None)
                import_games(ticket, FileContents(games, size), Matcher(None))
            callers.append(Caller(server))
            callers[-1].get(f"/s/{ticket.into_link}")
            boards.append(f"/g/{games[size // 2].score_link}")
        pages = {"Home": ["/"] * 3, "History": ["/history"] * 3, "Scoreboard": boards}
        for what, paths in pages.items():
            times = medians(*(partial(caller.get, path) for caller, path in zip(callers, paths, strict=True)), times=40)
            ratio = max(times[1:]) / times[0]
            measured = f"{', '.join(f'{each:.1f}' for each in times)} ms: {ratio:.2f}×"
            yield f"{what} with 20, 2,000 and 20,000 games", measured, "at most 2×", ratio <= 2
        small, large = (median(standings_after_a_save(*each)) for each in zip(callers[1:], boards[1:], strict=True))
        (again,) = medians(partial(callers[-1].get, "/standings?player=1"))
        yield "The same standings again, with one player's figures", f"{again:.0f} ms", "100 ms", again <= 100
        yield "Standings over 2,000 games", f"{small:.0f} ms", "200 ms", small <= 200
        yield (
            "Standings over 20,000 games",
            f"{large:.0f} ms: {large / small:.1f}×",
            "about 10×: at most 11×",
            large / small <= 11,
        )
        with closing(sqlite3.connect(server.data / "companion.sqlite3")) as database, database:
            database.execute("DELETE FROM settings WHERE name = 'scoring'")  # as if the code had changed
        start = milliseconds(lambda: create_app({"DATA": server.data, "AUTOMATIC_BACKUPS": False}))
        yield "The first start after an upgrade, with 20,000 games", f"{start / 1000:.0f} s", None, None
