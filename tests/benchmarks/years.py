"""Home, Results and the board of a scorebook with 10,000 rounds."""

import random
from datetime import date, timedelta
from statistics import median

from companion import create_app
from companion.exchange.importing import FileContents, begin_import, import_games
from companion.exchange.matching import Matcher
from companion.games.starting import NewGame, new_game, with_rounds
from companion.rules.rounds import WENT_OUT, Round, Total
from companion.rules.scoring import PlayedRound
from tests.benchmarks.timing import NAMES, Caller, milliseconds, serving

ROUNDS = 10_000
# The players, the rounds of a day, and the rounds of a game.
HOUSEHOLDS = {"two players, one game": (2, 3, ROUNDS), "four players, 2,500 games": (4, 4, 4)}


def games_of(players, daily, length):
    chance = random.Random(players)
    rounds = []
    for number in range(ROUNDS):
        racks = [Total(chance.randint(1, 60)) for _ in range(players)]
        racks[chance.randrange(players)] = WENT_OUT
        day = date(2026, 12, 31) - timedelta(days=(ROUNDS - 1 - number) // daily)
        rounds.append(PlayedRound(entry=Round("out", tuple(racks)), date=day))
    settings = {"open": True} if length == ROUNDS else {"rounds": length}
    setup = NewGame(edition="sabra-2019", players=NAMES[:players], **settings)
    return [with_rounds(new_game(setup, rounds[at].date), rounds[at : at + length]) for at in range(0, ROUNDS, length)]


def rows():
    for household, shape in HOUSEHOLDS.items():
        games = games_of(*shape)
        with serving() as server:
            with create_app({"DATA": server.data, "AUTOMATIC_BACKUPS": False}).app_context():
                ticket = begin_import(None)
                import_games(ticket, FileContents(games, len(games)), Matcher(None))
            caller = Caller(server)
            caller.get(f"/s/{ticket.into_link}")
            link = games[-1].score_link
            pages = {"Home": "/", "Standings": "/standings", "Search": "/history?q=14+March", "Board": f"/g/{link}"}
            for what, path in pages.items():
                times = []
                for turn in range(10):
                    caller.call(f"/api/games/{link}", "PATCH", note=f"{what} {turn}")  # so that nothing is remembered
                    times.append(milliseconds(lambda caller=caller, path=path: caller.get(path)))
                yield f"{what}: {household}", f"{median(times):.0f} ms", "100 ms", median(times) <= 100
