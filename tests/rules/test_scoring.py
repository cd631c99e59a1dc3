import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules import EDITIONS, parse_tiles, with_house_rules
from companion.rules.rounds import (
    AWAY,
    NOT_COUNTED,
    WENT_OUT,
    Held,
    NeverOpened,
    PointsRound,
    Round,
    Total,
    round_problems,
)
from companion.rules.scoring import PlayedRound, Terms, next_starter, score_game

OUT = WENT_OUT
BOOKLET = [[OUT, 5, 16, 3], [6, 11, OUT, 5], [32, 13, 2, OUT], [10, 25, OUT, 6]]


def entry(racks):
    """A number is a total, and text is tiles."""

    def rack(given):
        if isinstance(given, int):
            return Total(given)
        return Held(parse_tiles(given)) if isinstance(given, str) else given

    return Round("out" if OUT in racks else "blocked", tuple(map(rack, racks)))


def terms(edition, seats, *, rounds=None, target=None, carried=None, carried_wins=None, **house):
    rules = with_house_rules(EDITIONS[edition], house)
    return Terms(rules, carried or (0,) * seats, carried_wins or (0,) * seats, rounds, target)


def score(edition, *played, starter=0, **named):
    deals = [
        PlayedRound(entry=entry(racks), starter=starter, one_round_game=named.get("rounds") == 1) for racks in played
    ]
    return score_game(terms(edition, max(map(len, played)), **named), deals)


def faults(edition, racks, **house):
    rules = with_house_rules(EDITIONS[edition], house)
    return [
        (problem.code, problem.field)
        for problem in round_problems(entry(racks), rules, len(racks), one_round_game=False)
    ]


def test_the_booklets_table():
    result = score("classic", *BOOKLET, rounds=4)
    assert [row.result.points for row in result.rows] == [
        *((24, -5, -16, -3), (-6, -11, 22, -5), (-32, -13, -2, 47), (-10, -25, 41, -6))
    ]
    assert (result.totals, result.ranks, result.finished) == ((-24, -54, 45, 33), (3, 4, 1, 2), True)
    assert score("sabra-2019", *BOOKLET[:2]).totals == (18, -16, 6, -8)


@pytest.mark.parametrize(("edition", "cost"), [("sabra-2019", 41), ("classic", 46), ("xp", 46), ("tournament", 66)])
def test_the_joker_costs_what_the_edition_says(edition, cost):
    assert score(edition, [OUT, "7 9 j"]).totals == (cost, -cost)


def test_the_two_rankings():
    rounds = [OUT, 2], [OUT, 3], [40, OUT]
    assert (score("classic", *rounds).ranks, score("classic-2014", *rounds).ranks) == ((1, 2), (2, 1))


def test_equal_players_share_a_rank():
    assert score("classic-2014", [OUT, 5, 5], [5, OUT, 5]).ranks == (1, 1, 3)


def test_runo_gives_wins_and_no_points():
    result = score("runo", [OUT, NOT_COUNTED, NOT_COUNTED], [9, 4, 4])
    assert (result.totals, result.wins, result.ranks) == ((0, 0, 0), (1, 1, 1), (1, 1, 1))


@pytest.mark.parametrize(
    ("blocked", "points"),
    [("difference", (-7, 32, -14, -11)), ("full-racks", (-15, 56, -22, -19)), ("lowest-wins", (0, 0, 0, 0))],
)
def test_blocked_conventions(blocked, points):
    result = score("classic", [15, 8, 22, 19], blocked=blocked)
    assert (result.totals, result.wins) == (points, (0, 1, 0, 0))


def test_a_lone_family_round_ranks_by_rack():
    result = score("sabra-2019", [15, 8, 22, 8], rounds=1)
    assert (result.totals, result.wins, result.ranks) == ((0, 0, 0, 0), (0, 1, 0, 1), (3, 1, 4, 1))
    assert result.finished


def test_a_family_round_in_a_series_is_redealt():
    result = score("sabra-2019", [OUT, 5, 5], [NOT_COUNTED] * 3, rounds=2)
    assert (result.played, result.finished, result.wins) == (1, False, (1, 0, 0))
    assert [row.counted for row in result.rows] == [True, False]


@pytest.mark.parametrize(("starter", "points"), [(0, (4, -7, 3)), (1, (3, -7, 4)), (2, (3, -7, 4))])
def test_a_tie_splits_the_sum_and_odd_points_follow_the_starter(starter, points):
    result = score("classic", [8, 15, 8], starter=starter)
    assert (result.totals, result.wins) == (points, (1, 0, 1))


def test_never_opening_replaces_the_rack():
    unable, declined = NeverOpened(could_have=False), NeverOpened(could_have=True)
    assert score("tournament", [OUT, unable, declined]).totals == (300, -100, -200)
    assert score("tournament", [10, unable]).totals == (90, -90)


def test_cap_and_bonus():
    assert score("classic", [OUT, 80, 10], loss_cap=50, win_bonus=20).totals == (80, -50, -10)


def test_a_target_ends_the_game_and_later_rounds_stay_uncounted():
    result = score("classic", [OUT, 50], [5, OUT], target=50)
    assert (result.finished, result.totals, [row.after_end for row in result.rows]) == (True, (50, -50), [False, True])
    assert not score("classic", [OUT, 49], target=50).finished


def test_xp_has_the_big_box_for_five_or_six_present_only():
    assert faults("xp", [OUT, "j j", "j", 1]) == [("too-many-copies", "racks.2")]
    assert faults("xp", [OUT, "j j", "j", 1, AWAY]) == [("too-many-copies", "racks.2")]
    assert faults("xp", [OUT, "j j", "j", 1, 1]) == []
    assert faults("xp", [OUT, "j j", "j", 1], tiles=160) == []


def test_penalties_only_gives_the_game_to_the_lowest_total():
    played = [OUT, 6, 57], [11, OUT, 3], [5, 2, OUT]
    result = score("sabra-2019", *played, scoring="penalties")
    assert (result.totals, result.ranks) == ((16, 8, 60), (2, 1, 3))
    assert score("sabra-2019", *played).leaders == [0]


@pytest.mark.parametrize(
    ("racks", "house", "points"),
    [
        ([OUT, 80, 10], {"win_bonus": 20, "loss_cap": 50}, (-20, 50, 10)),
        ([15, 8, 22], {"blocked": "difference"}, (7, 0, 14)),
        ([8, 8, 22], {"blocked": "full-racks"}, (0, 0, 22)),
        ([15, 8, 22], {"blocked": "lowest-wins"}, (0, 0, 0)),
    ],
)
def test_penalties_only_writes_each_loss_as_a_plus(racks, house, points):
    assert score("classic", racks, scoring="penalties", **house).totals == points


def test_under_penalties_any_total_reaches_the_target():
    result = score("classic-2014", [OUT, 50], scoring="penalties", target=50)
    assert (result.finished, result.leaders) == (True, [0])


def test_signed_points_from_a_sheet_become_penalties():
    deal = PlayedRound(entry=PointsRound((24, -5, None, -19), winners=(0,)))
    assert score_game(terms("classic", 4, scoring="penalties"), [deal]).rows[0].result.points == (0, 5, None, 19)


def test_whoever_is_away_scores_nothing_and_cannot_win_a_blocked_round():
    result = score("classic", [OUT, AWAY, 9], [7, AWAY, 3])
    assert [row.result.points for row in result.rows] == [(9, None, -9), (-4, None, 4)]
    assert (result.totals, result.wins) == ((5, 0, -5), (1, 0, 1))


def test_whoever_joins_was_away_before():
    assert [row.result.points for row in score("classic", [OUT, 5], [2, 3, OUT]).rows] == [(5, -5, None), (-2, -3, 5)]


def test_the_limits_on_players_count_those_present():
    assert faults("classic", [OUT, 1, 2, 3, AWAY]) == []
    assert faults("classic", [OUT, 1, 2, 3, 4]) == faults("classic", [OUT, AWAY]) == [("player-count", "racks")]


def test_carried_totals_count_in_ranks_and_target_but_are_no_round():
    result = score("classic-2014", [OUT, 5], carried=(-96, 96), target=100)
    assert (result.totals, result.ranks, result.played, result.finished) == ((-91, 91), (2, 1), 1, False)
    assert score("classic-2014", [5, OUT], carried=(-96, 96), target=100).finished
    assert score("classic", [OUT, 5], carried_wins=(0, 2)).ranks == (2, 1)


@pytest.mark.parametrize(
    ("previous", "starter", "present", "expected"),
    [
        ([OUT, 1, 1], 0, [0, 1, 2], 1),
        ([OUT, 1, 1], 2, [0, 1, 2], 0),
        ([OUT, 1, 1], 0, [0, 2], 2),
        ([OUT, 1, 1], 2, [1, 2], 1),
        ([OUT, 1, 1], 2, [0, 1, 2, 3], 3),
        ([4, 1, 1], 1, [0, 1, 2], 1),
        ([4, 1, 1], 1, [0, 2], 2),
    ],
)
def test_the_start_moves_on_unless_redealt_and_passes_whoever_is_away(previous, starter, present, expected):
    [row] = score("sabra-2019", previous, starter=starter).rows
    assert next_starter(row, 0, present) == expected


def test_the_first_starter_is_the_chosen_one_if_present():
    assert (next_starter(None, 1, [0, 1, 2]), next_starter(None, 1, [0, 2])) == (1, 2)


def test_a_rack_that_never_opened_counts_where_there_is_no_such_penalty():
    racks = [OUT, NeverOpened(could_have=False, rack=Held(parse_tiles("7 9 j")))]
    assert (score("tournament", racks).totals, score("classic", racks).totals) == ((100, -100), (46, -46))
    assert faults("classic", racks) == []
    assert faults("classic", [OUT, NeverOpened(could_have=False)]) == [("no-unopened-penalty", "racks.1")]


@st.composite
def games(draw):
    players = draw(st.integers(2, 6))
    rounds = draw(st.lists(st.lists(st.integers(1, 12), min_size=players, max_size=players), min_size=1, max_size=6))
    for racks in rounds:
        if (winner := draw(st.none() | st.integers(0, players - 1))) is not None:
            racks[winner] = OUT
    blocked = st.sampled_from(["family", "difference", "full-racks", "lowest-wins"])
    house = draw(st.fixed_dictionaries({}, optional={"blocked": blocked, "loss_cap": st.integers(1, 12)}))
    return draw(st.sampled_from(list(EDITIONS))), rounds, draw(st.integers(0, players - 1)), house


@given(games())
def test_every_round_sums_to_zero(drawn):
    edition, rounds, starter, house = drawn
    assert {sum(row.result.points) for row in score(edition, *rounds, starter=starter, **house).rows} == {0}


@given(games(), st.randoms(use_true_random=False))
def test_seat_order_does_not_change_who_wins(drawn, chance):
    edition, rounds, starter, house = drawn
    order = chance.sample(range(len(rounds[0])), len(rounds[0]))
    first = score(edition, *rounds, starter=starter, **house)
    moved = score(
        edition, *([racks[seat] for seat in order] for racks in rounds), starter=order.index(starter), **house
    )
    assert moved.wins == tuple(first.wins[seat] for seat in order)
    # Only a tie's odd points depend on the seats.
    if all(len({row.result.points[seat] for seat in row.result.winners}) < 2 for row in first.rows):
        assert moved.ranks == tuple(first.ranks[seat] for seat in order)


@given(games(), st.integers(0, 6))
def test_a_score_can_be_carried_on_from_any_round(drawn, cut):
    edition, rounds, starter, house = drawn
    agreed = terms(edition, len(rounds[0]), target=20, **house)
    deals = [PlayedRound(entry=entry(racks), starter=starter) for racks in rounds]
    assert score_game(agreed, deals[cut:], score_game(agreed, deals[:cut])) == score_game(agreed, deals)
