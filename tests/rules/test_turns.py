import pytest

from companion.rules import EDITIONS, check_turn, parse_sets, parse_tiles, with_house_rules
from companion.rules.checks import check_table, played_between

SABRA, CLASSIC, RUNO = EDITIONS["sabra-2019"], EDITIONS["classic"], EDITIONS["runo"]


def judge(text, edition, **state):
    before, played, after = text.split("|")
    return check_turn(parse_sets(before), parse_tiles(played), parse_sets(after), edition, **state)


def faults(text, edition, **state):
    return " ".join(problem.code for problem in judge(text, edition, **state).problems)


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("b5 b6 b7 b8 | r8 k8 | b5 b6 b7 / b8 r8 k8", ""),
        ("b6 b7 b8 | r8 k8 | b6 b7 / b8 r8 k8", "too-short"),
        ("r4 j r6 | r5 k1 b1 | r4 r5 r6 / k1 b1 j", ""),
        ("r4 j r6 | r5 | r4 r5 r6", "joker-taken"),
        ("r4 r5 r6 r7 | r8 | r5 r6 r7 r8", "tile-taken"),
        ("r4 r5 r6 | r7 | r4 r5 r6 r7 r8", "tile-from-nowhere"),
        ("r4 j r6 | r5 k1 b1 | r4 r5 r6 j / k1 b1 j", "tile-from-nowhere"),
        ("r4 r5 r6 | r7 k2 | r4 r5 r6 r7", "tile-not-laid"),
        ("r1 r2 r3 r4 r5 r6 | | r1 r2 r3 / r4 r5 r6", "nothing-laid"),
        ("r4 j r6 | r5 | r4 r5 r6 j", ""),
        ("r4 j r6 / b1 j b3 | j | r4 j r6 j / b1 j b3", "too-many-copies"),
        ("r11 r12 r13 | r1 | r11 r12 r13 r1", "13-joined-to-1"),
    ],
)
def test_only_the_final_table_is_judged(turn, expected):
    assert faults(turn, SABRA) == expected


@pytest.mark.parametrize(
    ("turn", "in_sabra", "in_classic"),
    [
        ("b5 b6 b7 | r9 r10 r11 | b5 b6 b7 / r9 r10 r11", "", ""),
        ("b5 b6 b7 | r9 r10 r11 b8 | b5 b6 b7 b8 / r9 r10 r11", "", "table-on-opening-turn"),
        ("r6 r7 r8 | r9 r10 r11 | r6 r7 r8 r9 r10 r11", "", "table-on-opening-turn"),
        (" | r9 b9 k9 | r9 b9 k9", "points-short", "points-short"),
        (
            "b10 b11 b12 b13 | r13 k13 | b10 b11 b12 / b13 r13 k13",
            "opening-borrows points-short",
            "table-on-opening-turn opening-borrows points-short",
        ),
    ],
)
def test_the_opening_turn(turn, in_sabra, in_classic):
    assert (faults(turn, SABRA, opened=False), faults(turn, CLASSIC, opened=False)) == (in_sabra, in_classic)


@pytest.mark.parametrize(
    ("turn", "move"),
    [
        ("r4 r5 r6 | r7 | r4 r5 r6 r7", "add"),
        ("j r5 r6 | r7 | j r5 r6 r7", "add"),
        ("j r5 r6 | r4 | r4 r5 r6 j", "add"),
        ("r7 b7 j | k7 | r7 b7 k7 j", "add"),
        ("j r5 r6 / k1 b1 o1 | r7 | r5 r6 r7 / k1 b1 o1 j", "joker"),
        ("b8 r8 | k8 | b8 r8 k8", "add"),
        ("b8 r8 / r4 r5 r6 | r7 | b8 r8 / r4 r5 r6 r7", "add"),
        ("r4 r5 r6 / r4 r5 r6 r7 | r7 | r4 r5 r6 r7 / r4 r5 r6 r7", "add"),
        ("r4 j r6 / k1 b1 o1 | r5 | r4 r5 r6 / k1 b1 o1 j", "joker"),
        ("r4 j r6 / k1 b1 | r5 | r4 r5 r6 / k1 b1 j", "joker"),
        ("r4 j r6 | r5 | r4 r5 r6 j", "joker"),
        ("b5 b6 b7 b8 | r8 | b5 b6 b7 / b8 r8", "split"),
        ("b5 b6 b7 b8 | b10 | b5 b6 b7 / b8 b10", "split"),
    ],
)
def test_runo_moves_are_named(turn, move):
    assert (judge(turn, RUNO).move, faults(turn, RUNO)) == (move, "")


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("r4 r5 r6 | r7 r8 | r4 r5 r6 r7 r8", "one-tile-only"),
        (" | r4 r5 r6 | r4 r5 r6", "one-tile-only"),
        ("r4 j r6 | r5 | r4 r5 r6", "joker-taken"),
        ("b6 b7 b8 | r8 | b6 b7 / b8 r8", "split-too-small"),
        ("b5 b6 b7 b8 | r2 | b5 b6 b7 / b8 r2", "pair-cannot-grow"),
        ("b8 r8 | k9 | b8 r8 k9", "mixed-numbers"),
        ("b5 b6 b7 b8 / r8 r9 r10 r11 | k8 | b5 b6 b7 / r9 r10 r11 / b8 r8 k8", "not-a-runo-move"),
        ("b3 b4 b5 b6 b7 b8 b9 | r6 | b3 b4 b5 / b7 b8 b9 / b6 r6", "not-a-runo-move"),
    ],
)
def test_runo_allows_nothing_else(turn, expected):
    assert faults(turn, RUNO) == expected


def test_runo_unlock_lays_one_new_set():
    assert judge(" | r4 r5 r6 | r4 r5 r6", RUNO, unlocked=True).move == "unlock"
    assert faults(" | r4 r5 r6 b1 b2 b3 | r4 r5 r6 / b1 b2 b3", RUNO, unlocked=True) == "unlock-one-set"


def test_runo_with_13_then_1():
    wrap = with_house_rules(RUNO, {"wrap": True})
    assert judge("r11 r12 r13 | r1 | r11 r12 r13 r1", wrap).move == "add"
    split = "r10 r11 r12 r13 | r1 | r10 r11 r12 / r13 r1"
    assert (judge(split, wrap).move, faults(split, RUNO)) == ("split", "pair-cannot-grow")


def test_a_table_alone_is_judged_by_its_edition():
    table = parse_sets("r1 r2 r3 / b8 r8 / k1 k2 k4")
    found = [[(each.code, each.field) for each in check_table(table, rules).problems] for rules in (SABRA, RUNO)]
    assert found == [[("too-short", "table.1"), ("gap", "table.2")], [("gap", "table.2")]]


def test_the_played_tiles_are_those_that_the_table_gained():
    before, after = parse_sets("r4 j r6 r7"), parse_sets("r4 r5 r6 / r4 b4 j")
    assert sorted(played_between(before, after)) == sorted(parse_tiles("r5 r4 b4"))
