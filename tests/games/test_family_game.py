"""Penalties only, sitting out, joining and leaving, and totals from paper."""

from datetime import date

import pytest

from tests.people import AWAY, BOOKLET, FOUR, codes, seated, words

pytestmark = [pytest.mark.both_databases, pytest.mark.shares_app]

PENALTIES = {"scoring": "penalties"}


def test_with_penalties_only_the_lowest_total_wins(host):
    game = host.starts(players=FOUR[:3], playing=[["", 6, 57], [11, "", 3], [5, 2, ""]], house_rules=PENALTIES)
    assert (game.column("total"), game.column("rank")) == ([16, 8, 60], [2, 1, 3])
    lines = host.standings(order="points")
    assert [(name, line.points, line.games_won, line.best_round) for name, line in lines.items()] == [
        ("Ben", 8, 1, None),
        ("Ana", 16, 0, None),
        ("Cy", 60, 0, None),
    ]
    assert game.change(house_rules={}).json["players"][0]["rank"] == 1


def test_five_take_turns_at_a_box_for_four(host):
    game = host.starts("classic", [*FOUR, "Eli"], open=True)
    assert codes(game.record(["", 1, 2, 3, 4])) == ["player-count"]
    game.play(["", 1, 2, 3, AWAY])
    game.play([5, AWAY, "", 6, 7])
    assert [each["points"] for each in game.state["rounds"]] == [[6, -1, -2, -3, None], [-5, None, 18, -6, -7]]
    assert [each["starter"] for each in game.state["rounds"]] == [0, 2]
    assert {name: line.rounds for name, line in host.standings().items()} == {
        "Ana": 2,
        "Ben": 1,
        "Cy": 2,
        "Dee": 2,
        "Eli": 1,
    }
    assert codes(game.record(["", AWAY, AWAY, AWAY, AWAY])) == ["player-count"]


def test_someone_who_joins_was_away_before(host):
    game = host.starts(players=FOUR[:2], playing=[["", 9]], open=True)
    joined = game.join("Cy", carried=-20)
    assert (joined.status_code, joined.json["rounds"][0]["points"]) == (201, [9, -9, None])
    assert codes(game.record(["", 1])) == ["rack-count"]
    game.play([1, 2, ""])
    assert game.column("total") == [8, -11, -17]
    assert game.correct("r1", ["", 9, AWAY]).json["rounds"][0]["revision"] == 1
    assert codes(game.join(" cy")) == ["same-name"]
    for name in ("Dee", "Eli", "Fay"):
        game.join(name)
    assert codes(game.join("Gus")) == ["player-count"]


def test_when_the_next_starter_leaves_the_one_after_starts(host):
    game = host.starts(playing=BOOKLET[:1], open=True)
    assert game.rematch(players=["Ana", "Cy", "Dee"]).state["next_starter"] == 1
    assert game.leave(1).json["next_starter"] == 2
    assert (game.rematch().column("name"), game.column("total")) == (["Ana", "Cy", "Dee"], [24, -5, -16, -3])
    game.leave(2)
    assert codes(game.leave(3)) == ["player-count"]
    assert game.join("ben").json["players"][1] | {"rank": 0} == {
        "name": "Ben",
        "total": -5,
        "wins": 0,
        "rank": 0,
        "carried": 0,
        "carried_wins": 0,
        "left": False,
    }


def test_removing_a_round_leaves_who_started_the_later_ones(host):
    game = host.starts(playing=BOOKLET[:3])
    state = game.remove("r1").json
    assert ([each["starter"] for each in state["rounds"]], state["next_starter"]) == ([1, 2], 3)


def test_carried_totals_count_in_the_standings_but_not_as_rounds(host):
    game = host.starts("classic", FOUR[:2], target=500, carried=[480, -480], carried_wins=[3, 7])
    assert (game.column("rank"), game.state["finished"]) == ([2, 1], False)
    game.play(["", 25])
    assert (game.column("total"), game.column("wins"), game.state["finished"]) == ([505, -505], [4, 7], True)
    ana = host.standings()["Ana"]
    assert (ana.points, ana.rounds, ana.rounds_won, ana.games, ana.games_won) == (505, 1, 1, 1, 0)
    assert codes(game.change(carried=[1])) == ["not-a-list"]


def test_a_period_takes_the_rounds_played_in_it(host):
    game = host.starts(players=FOUR[:2], rounds=3, date="2024-12-30", playing=[["", 1]])
    game.record(["", 10], date="2025-06-01")
    game.record(["", 100], date="2026-06-01")
    years = [host.standings(date(year, 1, 1), date(year, 12, 31))["Ana"] for year in (2024, 2025, 2026)]
    assert [(line.points, line.games) for line in years] == [(1, 0), (10, 0), (100, 1)]
    host.submit(f"{game.page}/rounds/1/date", date="2024-12-31")
    assert host.standings(date.min, date(2024, 12, 31))["Ana"].points == 11


def test_never_opened_keeps_the_rack_for_another_edition(host):
    game = host.starts("tournament", FOUR[:2], [["", {"unopened": "unable", "rack": "7 9 j"}]])
    assert game.column("total") == [100, -100]
    assert game.change(edition="classic").json["rounds"][0]["points"] == [46, -46]


def test_a_seat_is_a_player_on_the_board_and_in_the_standings(host, guest):
    game, other = host.starts(players=FOUR[:2], playing=[["", 30]]), host.starts(players=FOUR[:2])
    guest.submit(f"{game.page}/players/names", seated("Ben", "ana"), since=2)
    assert (game.column("name"), other.column("name")) == (["Ben", "Ana"], ["Ana", "Ben"])
    assert {name: line.points for name, line in host.standings().items()} == {"Ben": 30, "Ana": -30}
    game.undo()
    assert host.standings()["Ana"].points == 30


def test_a_name_corrected_in_its_only_game_leaves_no_stray_player(host):
    game = host.starts(players=["Anna", "ben"])
    host.submit(f"{game.page}/players/names", seated("Ana", "Ben"), since=1)
    assert game.column("name") == list(host.player_ids()) == ["Ana", "Ben"]


def test_only_the_owner_is_asked_about_the_scorebooks_other_players(host, guest):
    host.starts(players=["Corrie", "Ben"])
    game = host.starts(players=FOUR[:2])
    assert "the same person as Corrie" in words(host.submit(f"{game.page}/players", name="Corry"))
    assert (
        "Corrie" not in guest.get(f"{game.page}/players").text + guest.submit(f"{game.page}/players", name="Corry").text
    )
    assert game.column("name") == ["Ana", "Ben", "Corry"]


def test_a_round_outlives_the_seat_of_someone_who_sat_it_out(host):
    game = host.starts(players=FOUR[:2])
    game.join("Cy")
    game.play(["", 5, AWAY])
    game.undo(), game.undo()
    host.submit(f"{game.page}/rounds/0/put-back")
    assert (game.racks, "5 on the rack" in host.reads(f"{game.page}/rounds/0")) == ([["", 5]], True)
    assert game.correct("r1", ["", 6]).status_code == 200


def test_with_penalties_only_nobody_wins_by_not_playing(host):
    game = host.starts(players=["Ana", "Ben"], playing=[["", 9], [8, ""]], house_rules={"scoring": "penalties"})
    game.join("Late")
    assert (game.column("total"), game.column("rank")) == ([8, 9, 9], [1, 2, 3])
    game.change(rounds=3)
    assert host.form_on(f"{game.page}/players")["carried"] == "9"
