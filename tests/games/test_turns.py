"""Whose turn it is to sit out, and the timer of a round."""

import time
from itertools import pairwise

import pytest

from tests.people import AWAY, BOOKLET, FOUR, codes, fields_in, words

pytestmark = pytest.mark.shares_app

FIVE = [*FOUR, "Eli"]


def play_as_proposed(game):
    state = game.state
    racks = [AWAY if seat in state["sitting_out"] else 1 for seat in range(len(state["players"]))]
    racks[state["next_starter"]] = ""
    game.play(racks)
    return state["sitting_out"], state["next_starter"]


@pytest.mark.parametrize(
    ("players", "turns"),
    [
        (FIVE, [([4], 0), ([0], 1), ([1], 2), ([2], 3), ([3], 4), ([4], 0)]),
        ([*FIVE, "Fay"], [([4, 5], 0), ([0, 3], 1), ([1, 2], 3)]),
        (FOUR, [([], 0), ([], 1)]),
    ],
)
def test_those_who_sat_out_least_are_due_and_do_not_start(host, players, turns):
    game = host.starts(players=players, open=True)
    assert [play_as_proposed(game) for _ in turns] == turns


def test_six_share_the_turns_evenly_and_nobody_sits_out_twice_running(host):
    game = host.starts(players=[*FIVE, "Fay"], open=True)
    turns = [set(play_as_proposed(game)[0]) for _ in range(12)]
    assert all(earlier.isdisjoint(later) for earlier, later in pairwise(turns))
    assert all(set.union(*turns[first : first + 3]) == set(range(6)) for first in (0, 3, 6, 9))


def test_a_box_for_six_a_redeal_and_a_leaver_give_nobody_else_a_turn_out(host):
    assert host.starts("xp", FIVE).state["sitting_out"] == []
    game = host.starts(players=FIVE)
    game.record([None, None, None, None, AWAY], "blocked")
    assert (game.state["seen"], game.state["sitting_out"]) == (1, [4])
    game.leave(1)
    assert game.state["sitting_out"] == []


def test_the_form_without_scripts_marks_who_is_due_unless_they_went_out(host):
    game = host.starts(players=FIVE)
    marks = [host.form_on(f"{game.page}/rounds/new?ending={winner}")["states-4"] for winner in (0, 4)]
    assert marks == ["away", ""]


def test_the_form_without_scripts_asks_about_someone_who_joined_meanwhile(host):
    game = host.starts("runo", FOUR[:2])
    url = f"{game.page}/rounds/new?ending=0"
    form = host.form_on(url)
    game.join("Cy")
    asked = host.submit(url, form)
    assert ("Cy has just joined." in words(asked), game.racks) == (True, [])
    host.submit(url, fields_in(asked.text))
    assert game.racks == [["", None, None]]


def test_the_timer_deals_to_those_who_play_and_passes_over_a_leaver(host):
    game = host.starts(players=[*FIVE, "Fay"])
    assert game.tap("start").json["clock"]["pool"] == 50
    game.leave(1)
    turns = [game.tap("played").json["clock"]["seat"] for _ in range(3)]
    assert (turns, game.state["clock"]["opened"], game.state["clock"]["pool"]) == ([2, 3, 0], [0, 2, 3], 50)


@pytest.mark.parametrize(("seats", "code"), [([0], "player-count"), ([0, 5], "not-a-number")])
def test_the_timer_refuses_seats_that_cannot_play(host, seats, code):
    game = host.starts()
    assert codes(host.post(f"{game.api}/clock", json={"action": "start", "taps": 0, "seats": seats})) == [code]


def test_the_timer_outlasts_changes_to_earlier_rounds_and_ends_with_its_own(host):
    game = host.starts(playing=BOOKLET[:2], open=True)
    game.tap("start")
    running = game.tap("drew").json["clock"]
    game.undo()
    game.play(BOOKLET[2])
    game.remove("r1")
    game.undo()
    game.redo()
    assert game.state["clock"] == running
    game.play(BOOKLET[0])
    assert game.state["clock"] is None


@pytest.mark.parametrize("redone", [False, True])
def test_the_timer_ends_with_the_next_round_when_play_went_on_after_an_undo(host, monkeypatch, redone):
    game = host.starts(playing=BOOKLET[:2], open=True)
    game.tap("start")
    game.undo()
    later = time.time() + 200
    monkeypatch.setattr(time, "time", lambda: later)
    game.tap("drew")
    if redone:
        game.redo()
    assert game.state["clock"]
    game.play(BOOKLET[2])
    assert game.state["clock"] is None


def test_the_timer_knows_a_valid_opening_of_this_deal(host):
    game = host.starts()
    for seat, sets in ((1, "r10 r11 r12"), (2, "r1 r2 r3")):
        host.post(f"{game.api}/openings", json={"round": 1, "seat": seat, "sets": sets})
    assert game.tap("start").json["clock"]["opened"] == [1]
    game.record([None] * 4, "blocked")
    assert game.tap("start").json["clock"]["opened"] == []
