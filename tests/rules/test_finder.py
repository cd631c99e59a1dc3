from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from companion.rules import (
    EDITIONS,
    Refused,
    can_open,
    check_opening,
    check_turn,
    find_opening,
    find_play,
    finder,
    format_sets,
    parse_sets,
    parse_tiles,
    tidy_play,
)
from companion.rules.finder import cover, sweep
from companion.rules.sets import lay_out, table_of
from companion.rules.tiles import all_tiles
from tests.benchmarks import positions
from tests.rules import exhaustive

SABRA, CLASSIC, XP = EDITIONS["sabra-2019"], EDITIONS["classic"], EDITIONS["xp"]
WRAP = replace(SABRA, wrap=True)


def play(table, rack, edition=SABRA, opened=True):
    table, rack = parse_sets(table), parse_tiles(rack)
    found = find_play(table, rack, edition, opened)
    if found:
        assert_sound(table, rack, found, edition, opened)
    return found


def assert_sound(table, rack, found, edition, opened):
    assert check_turn(table, found.tiles, found.sets, edition, opened).problems == ()
    assert Counter(found.tiles) <= Counter(rack)
    assert all(tiles == lay_out(tiles, edition) for tiles in found.sets)
    marked = [
        (tile, face)
        for tiles, marks in zip(found.sets, found.from_rack, strict=True)
        for tile, face, mark in zip(tiles, tiles.faces, marks, strict=True)
        if mark
    ]
    assert found.tiles == tuple(tile for tile, _ in marked)
    assert found.points == sum(face.number for _, face in marked)


def refusal(call, *arguments):
    with pytest.raises(Refused) as refused:
        call(*arguments)
    return [problem.code for problem in refused.value.problems]


@pytest.mark.parametrize(
    ("rack", "edition", "points"),
    [
        ("r10 b10 k10", SABRA, 30),
        ("k10 b10 j", SABRA, 30),
        ("r9 r10 j b2", SABRA, 30),
        ("r9 b9 k9 r1 b2", SABRA, None),
        ("k13 r13 k13", SABRA, None),
        ("r3 r4 j r6 r7 r8", SABRA, 33),
        ("r12 r13 b5 b6 j", SABRA, 36),
        ("r10 r11 r12 r13 j", SABRA, 55),
        ("r11 r11 r12 r13 r13 r10 j", SABRA, 82),
        ("j j", SABRA, None),
        ("j j j", XP, 39),
        ("j j j j r1", XP, 52),
        ("r12 r13 r1", WRAP, None),
        ("r11 r12 r13 r1", WRAP, 37),
        ("r13 r1 r2 b5 k5 o5", WRAP, None),
        ("r1 r2 r3", replace(SABRA, opening_points=0), 6),
        ("r1 r2", replace(SABRA, opening_points=0), None),
        ("", SABRA, None),
    ],
)
def test_highest_opening(rack, edition, points):
    found = find_opening(parse_tiles(rack), edition)
    assert (found and found.points) == points
    assert can_open(parse_tiles(rack), edition) == bool(points)


def test_a_joker_is_drawn_where_it_stands():
    assert format_sets(find_opening(parse_tiles("r12 j r10"), SABRA).sets) == "r10 j r12"
    assert format_sets(find_opening(parse_tiles("r13 r12 j"), SABRA).sets) == "j r12 r13"


@pytest.mark.parametrize(
    ("table", "rack", "edition", "laid"),
    [
        ("b5 b6 b7 b8", "r8 k8", SABRA, "r8 k8"),
        ("b6 b7 b8", "r8 k8", SABRA, ""),
        ("r4 r5 j", "r6", SABRA, "r6"),
        ("r4 r5 r6 / r5 b5 k5", "r3 r4 j", SABRA, "r3 r4 j"),
        ("r5 b5 k5 / r5 b5 o5", "r4 r6 j", SABRA, "r4 r6 j"),
        ("r1 r2 r3 r4 j r6 r7 r8 r9", "r10", SABRA, "r10"),
        ("r4 j r6", "b9 b10", SABRA, ""),
        ("r7 b7 k7 j", "o7", SABRA, ""),
        ("r7 b7 k7 o7", "j", SABRA, ""),
        ("r7 b7 k7 o7", "j j", SABRA, "j j"),
        ("r7 b7 k7 o7 / r7 b7 k7 o7", "j", SABRA, "j"),
        ("red 1 2 3 4 5 6 7 8 9 10 11 12 13", "j", SABRA, "j"),
        ("j j j", "r1", XP, "r1"),
        ("", "j j j j", XP, "j j j j"),
        ("r11 r12 r13", "r1 r2", SABRA, ""),
        ("r11 r12 r13", "r1 r2", WRAP, "r1"),
        ("r1 b1 k1 o1", "r12 r13", WRAP, "r12 r13"),
        ("r1 r2 r9", "b1 b2 b3", SABRA, ""),
        ("r1 r2 r3", "", SABRA, ""),
    ],
)
def test_most_tiles(table, rack, edition, laid):
    found = play(table, rack, edition)
    assert sorted(found.tiles if found else []) == sorted(parse_tiles(laid))


def test_a_table_joker_stays_even_if_a_rack_tile_must_give_way():
    assert len(play("r7 b7 k7 j", "o7 r2 b2 k2 o2").tiles) == 4


def test_the_opening_turn_uses_the_table_only_where_allowed():
    table, rack = "b1 b2 b3", "r10 k10 o10 b4"
    assert len(play(table, rack, SABRA, opened=False).tiles) == 4
    assert len(play(table, rack, CLASSIC, opened=False).tiles) == 3
    assert play("b10 b11 b12 b13", "r13 k13", SABRA, opened=False) is None


@pytest.mark.parametrize("edition", [SABRA, CLASSIC])
def test_the_opening_comes_before_more_tiles(edition):
    rack = "r12 r13 j b1 b2 b4 b5"
    assert len(play("", rack, edition).tiles) == 5
    assert format_sets(play("", rack, edition, opened=False).sets) == "j r12 r13"


@pytest.mark.parametrize("opened", [True, False])
def test_old_sets_are_left_alone_and_unmarked(opened):
    table = "r1 b1 k1 / r2 b2 k2 / r3 b3 k3 / o4 o5 o6 / o7 o8 o9"
    found = play(table, "o10 r10 r11 r12", opened=opened)
    assert format_sets(found.sets[:4]) == format_sets(parse_sets(table)[:4])
    assert not any(map(any, found.from_rack[:4]))


def test_tidying_puts_back_a_set_that_a_play_had_no_need_to_break():
    table = parse_sets("r1 b1 k1 / r2 b2 k2 / r3 b3 k3")
    untidy = play("r1 r2 r3 / b1 b2 b3 / k1 k2 k3", "o1")
    assert format_sets(tidy_play(table, untidy, SABRA).sets) == "r2 b2 k2 / r3 b3 k3 / r1 b1 k1 o1"


def test_a_long_run_is_lengthened_and_not_cut():
    assert format_sets(play("red 1 2 3 4 5 6 7 8", "r9").sets) == "r1 r2 r3 r4 r5 r6 r7 r8 r9"


@pytest.mark.parametrize("seed", range(10))
def test_no_changed_set_could_have_stayed(seed):
    table, rack = positions.dealt(Random(seed), SABRA, 45, 10)
    found = find_play(table, rack, SABRA)
    old, new = table_of(table), table_of(found.sets)
    moved = Counter(all_tiles((new - old).elements()))
    for tiles in old - new:
        others = moved - Counter(tiles)
        without_it = sweep.Sweep(others, Counter(), "tiles", False, sweep.Work(sweep.WORK_LIMIT))
        assert without_it.reach(others.total())[1] is None


def test_the_copy_among_new_neighbours_is_the_one_from_the_rack():
    found = play("r4 r5 r6", "r7 r5 b5 k5")
    marks = dict(zip(format_sets(found.sets).split(" / "), found.from_rack, strict=True))
    assert marks == {"r4 r5 r6 r7": (False, False, False, True), "r5 b5 k5": (True, True, True)}


@pytest.mark.parametrize("call", [find_opening, can_open, lambda *given: find_play([], *given)])
@pytest.mark.parametrize(
    ("rack", "edition", "code"),
    [
        ("7 8 9", SABRA, "needs-colour"),
        ("j j j", SABRA, "too-many-copies"),
        ("r7 r8 r9", EDITIONS["runo"], "no-finder"),
    ],
)
def test_refusals(call, rack, edition, code):
    assert refusal(call, parse_tiles(rack), edition) == [code]


def test_copies_count_across_table_and_rack():
    assert refusal(find_play, parse_sets("r1 r2 r3"), parse_tiles("r1 r1"), SABRA) == ["too-many-copies"]


def test_past_the_work_limit_the_answer_is_too_large_and_never_no(monkeypatch):
    table, rack = positions.long_rack(Random(1), XP)
    found = find_play(table, rack, XP)
    monkeypatch.setattr(finder, "WORK_LIMIT", 50)
    monkeypatch.setattr(cover, "PATIENCE", 5)
    assert refusal(find_opening, rack, XP) == refusal(can_open, rack, XP) == ["too-large"]
    assert refusal(find_play, table, rack, XP) == refusal(find_play, table, rack, XP, False) == ["too-large"]
    assert_sound(table, rack, tidy_play(table, found, XP), XP, opened=True)


@pytest.mark.parametrize("batch", range(8))
def test_agrees_with_exhaustive_search(batch, monkeypatch):
    if batch % 2:  # small positions would not otherwise meet the short cuts
        monkeypatch.setattr(sweep, "EASY", 0)
        monkeypatch.setattr(sweep, "WORTH_REMEMBERING", 0)
    if batch % 4 > 1:  # nor would the cover often hand them to the sweep
        monkeypatch.setattr(cover, "PATIENCE", 0)
    for seed in range(batch * 30, batch * 30 + 30):
        random = Random(seed)
        edition = positions.any_rules(random)
        table, rack = positions.small(random, edition)
        opening, points = find_opening(rack, edition), exhaustive.highest_opening(rack, edition)
        assert (opening.points if opening else 0) == points, seed
        assert can_open(rack, edition) == bool(points), seed
        assert not opening or check_opening(opening.sets, edition).legal, seed
        for opened in (True, False):
            found, most = find_play(table, rack, edition, opened), exhaustive.most_tiles(table, rack, edition, opened)
            assert (len(found.tiles) if found else 0) == most, seed
            if found:
                assert_sound(table, rack, found, edition, opened)


@pytest.mark.parametrize("seed", range(20))
def test_a_large_table_is_rebuilt_from_sets_taken_off_it(seed):
    random = Random(seed)
    edition = positions.any_rules(random)
    sets, _ = positions.dealt(random, edition, edition.tiles * 2 // 3, 0)
    table, rack = sets[4:], all_tiles(sets[:4])
    found = find_play(table, rack, edition)
    assert sorted(found.tiles) == sorted(rack)
    assert_sound(table, rack, found, edition, opened=True)


@pytest.mark.parametrize("seed", range(20))
def test_the_cover_and_the_sweep_lay_as_many_tiles(seed, monkeypatch):
    random = Random(seed)
    edition = positions.any_rules(random)
    table, rack = positions.dealt(random, edition, random.randint(15, 50), 10)
    covered = find_play(table, rack, edition)
    monkeypatch.setattr(cover, "PATIENCE", 0)
    swept = find_play(table, rack, edition)
    assert (covered and len(covered.tiles)) == (swept and len(swept.tiles))
