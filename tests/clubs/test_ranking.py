import pytest

from companion.clubs.ranking import PARTS, RankedBy, Results, added_up, place_parts, rank_evening, rank_season


def table(players, wins, totals, ranks, rounds=None):
    seats = zip(rounds or [sum(wins)] * len(players), wins, totals, place_parts(ranks), strict=True)
    return {player: Results(*seat) if seat[0] else Results() for player, seat in zip(players, seats, strict=True)}


def waiting(players):
    return dict.fromkeys(players, Results())


def places(lines):
    return " ".join(f"{line.place}{line.player}" for line in lines)


FIRST = added_up(
    [
        table("ABCD", (2, 1, 1, 0), (10, 50, -20, -40), (2, 1, 3, 4)),
        table("EFG", (3, 1, 0), (30, -20, -10), (1, 3, 2)),
    ]
)
FINAL = table("EABC", (0, 1, 0, 2), (-9, 4, -15, 20), (3, 2, 4, 1))


@pytest.mark.parametrize(
    ("ranks", "points"),
    [
        ((2, 1, 4, 3), (3, 4, 0, 1)),
        ((1, 2, 3), (4, 2, 0)),
        ((2, 1), (0, 4)),
        ((1, 1, 3, 4), (3.5, 3.5, 1, 0)),
        ((1, 2, 2, 2), (4, *[4 / 3] * 3)),
        ((1, 1, 1), (2, 2, 2)),
        ((1, 2, 3, 4, 5), (4, 3, 2, 1, 0)),
    ],
)
def test_points_for_the_places_at_a_table(ranks, points):
    assert tuple(parts / PARTS for parts in place_parts(ranks)) == points


@pytest.mark.parametrize(
    ("measure", "expected"),
    [("wins", "1E 2A 3B 4C 4F 6G 7D"), ("points", "1B 2E 3A 4G 5C 5F 7D"), ("places", "1B 2E 3A 4G 5C 6F 7D")],
)
def test_each_measure_ranks_the_room(measure, expected):
    assert places(rank_evening(FIRST, [], RankedBy(measure), carry=False)) == expected


@pytest.mark.parametrize("measure", ["wins", "points", "places"])
def test_with_penalties_9_from_one_round_does_not_beat_11_from_four(measure):
    sitting = added_up([table("ABC", (0, 3, 1), (9, 11, 60), (1, 2, 3), rounds=(1, 4, 4)), waiting("DE")])
    assert places(rank_evening(sitting, [], RankedBy(measure, penalties=True), carry=False)) == "1B 2C 3A 4D 4E"


def test_with_penalties_half_of_the_rounds_are_enough_and_the_average_decides():
    sitting = added_up([table("ABCD", (1, 1, 1, 1), (10, 16, 6, 0), (3, 4, 2, 1), rounds=(2, 4, 2, 1))])
    assert places(rank_evening(sitting, [], RankedBy("points", penalties=True), carry=False)) == "1C 2B 3A 4D"


@pytest.mark.parametrize("measure", ["wins", "points", "places"])
def test_players_with_no_round_come_after_those_below_zero(measure):
    sitting = added_up([table("ABC", (1, 0, 0), (9, -9, 0), (1, 3, 2), rounds=(1, 1, 0)), waiting("DE")])
    assert places(rank_evening(sitting, [], RankedBy(measure), carry=False)) == "1A 2B 3C 3D 3E"


@pytest.mark.parametrize(
    ("carry", "expected", "winner"),
    [(False, "1C 2A 3E 4B 5F 6G 7D", (2, 20)), (True, "1E 2A 3C 4B 5F 6G 7D", (3, 21))],
)
def test_finalists_take_the_first_places(carry, expected, winner):
    ranking = rank_evening(FIRST, [FINAL], RankedBy("wins"), carry)
    assert places(ranking) == expected
    assert (ranking[0].results.wins, ranking[0].results.points) == winner
    assert [line.final for line in ranking] == [1] * 4 + [0] * 3


def test_a_second_final_ranks_above_the_first():
    last = table("EB", (0, 1), (-1, 1), (2, 1))
    assert places(rank_evening(FIRST, [FINAL, last], RankedBy("wins"), carry=False)) == "1B 2E 3C 4A 5F 6G 7D"


@pytest.mark.parametrize(("best", "expected", "wins"), [(None, "1A 2B", 9), (2, "1B 2A", 8)])
def test_the_season_adds_each_players_best_evenings(best, expected, wins):
    evenings = [
        {"A": Results(1, 3)},
        {"A": Results(1, 2), "B": Results(1, 4)},
        {"A": Results(1, 4), "B": Results(1, 4)},
    ]
    season = rank_season(evenings, RankedBy("wins"), best)
    assert (places(season), season[0].results.wins) == (expected, wins)
    assert {line.player: line.evenings for line in season} == {"A": 3, "B": 2}


def test_a_season_of_penalties_keeps_the_lowest_evenings_and_does_not_reward_absence():
    def evening(rounds, **points):
        return {player: Results(points=own, rounds=rounds) for player, own in points.items()}

    evenings = [evening(8, A=90, B=50), evening(8, A=40, B=50), evening(8, A=30), evening(2, A=0, C=1)]
    season = rank_season(evenings, RankedBy("points", penalties=True), best=2)
    assert [(line.player, line.results.points) for line in season] == [("A", 70), ("B", 100), ("C", 1)]
