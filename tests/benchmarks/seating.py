"""How well and how fast the draw mixes, over many seeds."""

from random import Random
from time import process_time

from companion.clubs.mixing import mix
from tests.clubs.seatings import mixed, repeats, small_tables

SEEDS = 50
PROMISED = ((14, 3), (16, 5), (22, 4))
OTHERS = ((13, 4), (14, 4), (18, 4), (20, 5), (30, 5))


def rows():
    for players, sittings in PROMISED + OTHERS:
        evenings = [mixed([range(players)] * sittings, seed) for seed in range(SEEDS)]
        clean = sum(not repeats(evening) for evening in evenings)
        gap = max(max(counts) - min(counts) for counts in (small_tables(each, range(players)) for each in evenings))
        what = f"{players} players, {sittings} sittings: evenings in which nobody meets twice"
        measured = f"{clean} of {SEEDS}; turns at a small table differ by {gap} at most"
        yield (what, measured, "all", clean == SEEDS) if (players, sittings) in PROMISED else (what, measured, "", None)

    changing = [repeats(mixed([range(14), range(15), range(1, 15)], seed)) for seed in range(SEEDS)]
    yield "14 players, a latecomer, then a leaver: the same", f"{changing.count(0)} of {SEEDS}", "", None

    for players in (14, 22, 60, 198, 200):
        slowest = max(seconds for seed in range(3) for seconds in _draw_times(players, 8, seed))
        yield f"Slowest draw of 8 sittings, {players} players", f"{slowest * 1000:.0f} ms of CPU", "1 s", slowest < 1


def _draw_times(players, sittings, seed):
    chance, earlier = Random(seed), []
    for _ in range(sittings):
        began = process_time()
        earlier.append(mix(range(players), earlier, chance))
        yield process_time() - began
