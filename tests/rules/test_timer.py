from companion.rules import EDITIONS, with_house_rules
from companion.rules.timer import Tap, run_timer, undo_tap

CLASSIC = EDITIONS["classic"]
SEATS = (0, 1, 2, 3)


def after(*actions, edition=CLASSIC, seats=SEATS):
    taps = [Tap("start", 0, seats), *(Tap(action, at) for at, action in enumerate(actions, 1))]
    return run_timer(taps, edition, seats)


def test_a_tap_ends_a_turn():
    timer = after("drew", "played", "unfinished", seats=(2, 3, 0, 1))
    assert (timer.seat, timer.pool, timer.opened, timer.deadline) == (1, 46, {3}, 63)


def test_whoever_is_away_is_dealt_no_tiles_and_gets_no_turn():
    timer = after("played", "played", seats=(3, 0, 2))
    assert (timer.seat, timer.pool, timer.opened) == (2, 64, {3, 0})


def test_a_started_clock_keeps_its_players():
    assert run_timer([Tap("start", 0, (1, 2))], CLASSIC, SEATS).seats == (1, 2)


def test_the_pool_comes_from_the_box_for_those_present():
    assert [after(edition=EDITIONS["xp"], seats=tuple(range(count))).pool for count in (4, 5)] == [50, 90]


def test_a_pause_moves_the_deadline():
    taps = [Tap("start", 0, SEATS), Tap("pause", 10), Tap("resume", 110)]
    assert run_timer(taps[:2], CLASSIC, SEATS).actions == ["resume"]
    assert run_timer(taps, CLASSIC, SEATS).deadline == 160


def test_undo_gives_back_the_time_that_was_left():
    timer = run_timer(undo_tap((Tap("start", 0, SEATS), Tap("played", 20)), now=100), CLASSIC, SEATS)
    assert (timer.seat, timer.opened, timer.deadline) == (0, set(), 140)


def test_a_round_blocks_once_everyone_has_passed_on_an_empty_pool():
    emptied = ["drew"] * 50
    assert (after(*emptied).pool, after(*emptied, *["drew"] * 3).blocked) == (0, False)
    assert after(*emptied, *["drew"] * 4).blocked
    assert not after(*emptied, "drew", "drew", "played", "drew", "drew", "drew").blocked


def test_runo_blocks_as_the_pile_runs_out_and_unlocks_after_a_dead_round():
    runo = EDITIONS["runo"]
    assert [after(*["drew"] * count, edition=runo).unlocked for count in (3, 4, 5)] == [False, True, True]
    assert not after("drew", "drew", "drew", "drew-and-played", edition=runo).unlocked
    assert [after(*["drew"] * count, edition=runo).blocked for count in (49, 50)] == [False, True]
    assert after(edition=runo).deadline is None


def test_sabra_without_its_timer_has_no_penalty_draw():
    assert "unfinished" in after(edition=EDITIONS["sabra-2019"]).actions
    assert "unfinished" not in after(edition=with_house_rules(EDITIONS["sabra-2019"], {"turn_seconds": 0})).actions


def test_an_empty_pool_offers_no_penalty_draw():
    assert after(*["drew"] * 50).actions == ["played", "drew", "pause"]
