from random import Random

import pytest

from companion.clubs.mixing import mix
from companion.clubs.seating import check_turnout, leaders_first, seat_final, table_sizes
from companion.rules import Refused
from tests.clubs.seatings import mixed, repeats, small_tables


def ranking(*places):
    return dict(enumerate(places, 1))


@pytest.mark.parametrize(
    ("players", "sizes"),
    [(2, (2,)), (3, (3,)), (4, (4,)), (5, (3, 2)), (6, (3, 3)), (9, (3, 3, 3)), (14, (4, 4, 3, 3))],
)
def test_table_sizes(players, sizes):
    assert table_sizes(players) == sizes


def test_any_room_from_six_has_tables_of_four_and_at_most_three_of_three():
    for players in range(6, 201):
        sizes = table_sizes(players)
        assert sum(sizes) == players
        assert sizes == (4,) * sizes.count(4) + (3,) * (-players % 4)


@pytest.mark.parametrize(("players", "sittings"), [(9, 4), (14, 3), (15, 5), (16, 5), (22, 4), (200, 4)])
def test_nobody_meets_twice(players, sittings):
    evening = mixed([range(players)] * sittings, 1)
    assert repeats(evening) == 0
    for sitting in evening:
        assert sorted(player for table in sitting for player in table) == list(range(players))
        assert tuple(map(len, sitting)) == table_sizes(players)


@pytest.mark.parametrize(("players", "fewest"), [(2, 1), (5, 1), (8, 4), (12, 3)])
def test_a_room_too_small_to_mix_has_the_fewest_repeats_possible(players, fewest):
    assert repeats(mixed([range(players)] * 2, 0)) == fewest


@pytest.mark.parametrize(("players", "sittings", "each"), [(15, 5, {1}), (18, 3, {1}), (22, 4, {1, 2})])
def test_the_small_tables_go_round(players, sittings, each):
    assert set(small_tables(mixed([range(players)] * sittings, 0), range(players))) == each


def test_latecomers_and_leavers_are_mixed_in():
    turnouts = [range(14), range(15), range(1, 16)]
    evening = mixed(turnouts, 0)
    assert [{player for table in sitting for player in table} for sitting in evening] == list(map(set, turnouts))
    assert repeats(evening) == 0


def test_the_next_draw_starts_from_a_swap_by_hand():
    first, second = mixed([range(24)] * 2, 0)
    (one, *at_first), (other, *at_second), *rest = second
    evening = [first, ((other, *at_first), (one, *at_second), *rest)]
    assert repeats([*evening, mix(range(24), evening, Random(0))]) == repeats(evening)


def test_a_seed_decides_the_draw():
    assert mixed([range(16)] * 2, 1) == mixed([range(16)] * 2, 1) != mixed([range(16)] * 2, 2)


def test_by_rank_the_leaders_sit_together_and_a_latecomer_sits_last():
    assert leaders_first([9, 7, 6, 5, 4, 3, 1], ranking(1, 2, 3, 4, 5, 6, 7), Random(0)) == [1, 3, 4, 5, 6, 7, 9]


def test_a_final_of_eight_has_two_equal_tables_and_passes_over_whoever_left():
    assert seat_final(range(2, 11), 8, ranking(*range(1, 11)), Random(0)) == ((2, 5, 6, 9), (3, 4, 7, 8))


def test_a_tie_for_the_last_seat_of_a_final_is_drawn():
    finals = {seat_final(range(1, 7), 4, ranking(1, 2, 3, 4, 4, 6), Random(seed)) for seed in range(10)}
    assert finals == {((1, 2, 3, 4),), ((1, 2, 3, 5),)}


@pytest.mark.parametrize(("top", "code"), [(5, "final-size"), (8, "too-few-finalists")])
def test_an_impossible_final_is_refused(top, code):
    with pytest.raises(Refused) as refused:
        seat_final(range(1, 10), top, ranking(*range(1, 8)), Random(0))
    assert refused.value.problems[0].code == code


@pytest.mark.parametrize("players", [0, 1, 201])
def test_an_impossible_turnout_is_refused(players):
    with pytest.raises(Refused, match=f"2 to 200 players, not {players}"):
        check_turnout(players)
