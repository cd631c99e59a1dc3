"""The finder beside rummikub-solver, its worst cases, and what it costs a save."""

import secrets
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from random import Random
from statistics import mean, median, quantiles
from threading import Event

from rummikub_solver import RuleSet, SolverMode

from companion.rules import EDITIONS, Refused, find_opening, find_play, format_sets, format_tiles, parse_sets
from companion.rules.sets import table_of
from companion.rules.tiles import COLOURS, LARGE_BOX, all_tiles
from tests.benchmarks import positions
from tests.benchmarks.timing import Caller, milliseconds, serving

SABRA = EDITIONS["sabra-2019"]
SEED = 20_000
POSITIONS = 200
HARD_POSITIONS = 12  # of each family, with and without wrap


def rows():
    """What was measured, the result, the target, and whether it is met."""
    with serving() as server:
        yield from beside_the_peer(server)
        yield from saves_beside_searches(server)
    yield from hard_questions()


def beside_the_peer(server):
    """Each table is new to the server, and each run deals others. Only our side pays for HTTP."""
    caller, peer, random = Caller(server), RuleSet(), Random(secrets.randbits(64))
    ours, theirs, changed = [], [], []
    for _ in range(POSITIONS + 1):
        table, rack = positions.dealt(random, SABRA, 60, 14)
        question = {"edition": SABRA.key, "table": format_sets(table), "rack": format_tiles(rack)}
        game = peer.new_game()
        game.add_table(*(_their_tile(peer, tile) for tile in all_tiles(table)))
        game.add_rack(*(_their_tile(peer, tile) for tile in rack))
        began = time.perf_counter()
        answer = caller.call("/api/check/play", **question)
        answered = time.perf_counter()
        solution = peer.solve(game, SolverMode.TILE_COUNT)
        theirs.append(time.perf_counter() - answered)
        ours.append(answered - began)
        assert len(answer["tiles"].split()) == (len(solution.tiles) if solution else 0), question
        if answer["can_play"]:
            changed.append((table_of(table) - table_of(parse_sets(answer["sets"]))).total() / len(table))
    del ours[0], theirs[0]  # the first starts the worker
    yield _ratio("Best play for a 60-tile table and 14 tiles, median", median(ours), median(theirs))
    yield _ratio("The same, p95", _p95(ours), _p95(theirs))
    yield "Old sets that such a play changes", f"{mean(changed):.0%}", "", None


def saves_beside_searches(server):
    """Takes turns between a quiet finder and one that three callers keep busy with crowded tables."""
    caller, game, numbers = Caller(server), server.new_game(open=True), count()
    random, rules = Random(SEED), replace(EDITIONS["xp"], wrap=True)

    def save():
        seen = next(numbers)
        body = {"id": f"r{seen}", "seen": seen, "ending": "out", "racks": ["", "7 9", "3", "12 j"]}
        time.sleep(0.01)
        return milliseconds(partial(caller.call, f"{game['api_url']}/rounds", **body))

    # Dealt beforehand, or dealing would hold up this process's stopwatch.
    crowded = cycle([positions.long_rack(random, rules) for _ in range(100)])

    def search(done):
        while not done.is_set():
            table, rack = next(crowded)
            question = {"table": format_sets(table), "rack": format_tiles(rack), "house_rules": {"wrap": True}}
            assert server.call("POST", "/api/check/play", {"edition": "xp", **question})[0] in (200, 422)

    quiet, busy = [], []
    for _ in range(8):
        quiet += [save() for _ in range(25)]
        with ThreadPoolExecutor(3) as callers:
            done = Event()
            searches = [callers.submit(search, done) for _ in range(3)]
            busy += [save() for _ in range(25)]
            done.set()
            for each in searches:
                each.result()
    for what, figure in (("median", median), ("p95", _p95)):
        measured = f"{figure(busy):.1f} ms, against {figure(quiet):.1f} ms"
        yield f"A save beside a busy finder, {what}", measured, "at most 5 ms more", figure(busy) < figure(quiet) + 5


def hard_questions():
    hard = sorted(((*_timed(question), question) for question in _hard_questions()), key=lambda row: row[0])
    seconds, refused = [row[0] for row in hard], sum(row[1] for row in hard)
    megabytes = max(_peak_megabytes(row[2]) for row in hard[-2:])
    what = f"{len(hard)} hard questions (160 tiles, 4 jokers, racks up to 40)"
    yield f"{what}, median and p95", f"{_ms(median(seconds))}, {_ms(_p95(seconds))}", "", None
    yield "Hard questions, slowest", _ms(seconds[-1]), "under 1 s", seconds[-1] < 1
    yield "Hard questions, peak memory of the slowest two", f"{megabytes:.0f} MB", "under 100 MB", megabytes < 100
    yield "Hard questions too large to decide", f"{refused} of {len(hard)}", "", None


def _their_tile(peer, tile):
    return peer.tiles[-1 if tile.is_joker else [*COLOURS].index(tile.colour) * 13 + tile.number - 1]


def _hard_questions():
    for family in positions.HARD_FAMILIES:
        for n in range(2 * HARD_POSITIONS):
            random = Random(SEED + n)
            edition = replace(SABRA, box=LARGE_BOX, wrap=n % 2 == 1, opening_points=random.choice([30, 50, 200]))
            table, rack = family(random, edition)
            yield partial(find_opening, rack, edition)
            yield partial(find_play, table, rack, edition)
            yield partial(find_play, table, rack, edition, opened=False)
            yield partial(find_play, table, rack, replace(edition, table_on_opening_turn=False), opened=False)


def _timed(question):
    """The processor's seconds, and whether the answer was "too large"."""
    start = time.thread_time()
    try:
        question()
    except Refused as refused:
        if refused.problems[0].code != "too-large":
            raise
        return time.thread_time() - start, True
    return time.thread_time() - start, False


def _peak_megabytes(question):
    tracemalloc.start()
    try:
        _timed(question)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def _ratio(what, ours, theirs):
    measured = f"{theirs / ours:.1f}× as fast ({_ms(ours)} against {_ms(theirs)})"
    return what, measured, "5× rummikub-solver", theirs / ours >= 5


def _p95(values):
    return quantiles(values, n=20)[-1]


def _ms(seconds):
    return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
