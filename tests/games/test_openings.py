"""An opening on the record belongs to its round, whatever number that round comes to have."""

import re

import pytest

from companion.rules.editions import EDITIONS
from tests.games.test_sync import Sender
from tests.people import BOOKLET, FOUR, Person, codes

pytestmark = pytest.mark.shares_app

RUN = "r9 r10 r11"


def opens(game, number, seat, sets=RUN):
    return game.client.post(f"{game.api}/openings", json={"round": number, "seat": seat, "sets": sets})


def record(game):
    return [(each["round"], each["seat"]) for each in game.state["openings"]]


@pytest.fixture
def game(host):
    """Two rounds are saved and the third is being played. Seat 0 opened in the first, and so on."""
    game = host.starts(playing=BOOKLET[:2])
    for seat in range(3):
        assert opens(game, seat + 1, seat).status_code == 201
    return game


@pytest.mark.parametrize(("place", "after"), [(0, [(1, 1), (2, 2)]), (1, [(1, 0), (2, 2)])])
def test_openings_go_and_come_back_with_their_rounds(host, game, place, after):
    before = record(game)
    game.remove(f"r{place + 1}")
    assert record(game) == after
    assert not re.search(r"An opening in round \d was removed", host.reads(f"{game.page}/changes"))
    game.undo()
    assert record(game) == before
    game.redo()
    assert record(game) == after
    host.submit(f"{game.page}/rounds/{place}/put-back")
    assert record(game) == before


def test_a_player_can_open_in_the_round_that_gets_the_number_of_an_earlier_one(game):
    assert codes(opens(game, 2, 1, "b9 b10 b11")) == ["already-opened"]
    game.remove("r1")
    assert opens(game, 2, 1).status_code == 201
    assert sorted(record(game)) == [(1, 1), (2, 1), (2, 2)]


@pytest.mark.parametrize("again", ["entered", "put back"])
def test_the_openings_of_a_round_that_is_undone_wait_for_it(host, game, again):
    before = record(game)
    game.play(BOOKLET[2])
    game.undo()
    if again == "entered":
        game.play(BOOKLET[3])
    else:
        host.submit(f"{game.page}/rounds/2/put-back")
    assert (len(game.racks), record(game)) == (3, before)


def test_openings_move_up_when_an_earlier_round_turns_out_to_be_dealt_again(game):
    game.correct("r1", [None] * 4)
    assert record(game) == [(1, 0), (1, 1), (2, 2)]


def test_openings_follow_a_round_that_a_merge_moves_and_stay_when_its_count_is_replaced(app, host):
    game = host.starts(players=FOUR[:2], open=True, playing=[["", 30]])
    opens(game, 1, 0)
    opens(game, 2, 1)
    phone = Sender(app, game, "a")
    form = phone.is_asked([4, ""], ["", 31])
    phone.decides(form, **{"either-1": "[\"a['', 31]\"]"})
    assert (game.racks, record(game)) == ([[4, ""], ["", 31]], [(2, 0), (3, 1)])


def test_an_opening_keeps_its_verdict_when_the_box_changes(app, host):
    game = host.starts("xp", [*FOUR, "Eli"])
    opens(game, 1, 0, "r10 r11 j / b5 j j")
    game.leave(4)
    game.change(edition="classic")
    elsewhere = Person(app)
    elsewhere.upload("/import/scorebook", host.get("/scorebook.json").data.replace(b',"tiles":160}', b"}"))
    assert [each.state["openings"][0]["legal"] for each in (game, *elsewhere.games())] == [True, True]


def test_no_opening_is_taken_for_a_round_to_come_or_in_runo(host, game):
    assert [codes(opens(game, number, 3)) for number in (4, 999)] == [["no-such-round"]] * 2
    game.change(ended=True)
    assert codes(opens(game, 3, 3)) == ["no-such-round"]
    assert codes(opens(host.starts("runo"), 1, 0)) == ["no-opening"]


@pytest.mark.parametrize("place", [0, 1])
def test_a_round_that_is_put_back_a_second_time_still_brings_its_openings(host, game, place):
    before = record(game)
    game.remove(f"r{place + 1}")
    host.submit(f"{game.page}/rounds/{place}/put-back")
    game.undo()
    host.submit(f"{game.page}/rounds/{place}/put-back")
    assert record(game) == before


@pytest.mark.parametrize("edition", EDITIONS)
def test_an_opening_keeps_its_verdict_under_every_other_edition(host, edition):
    game = host.starts("classic")
    for seat, sets in enumerate(["r9 j r11", "r12 r13 r1", "r10 j j", "r1 r2 r3 / k8 b8 o8 r8"]):
        assert opens(game, 1, seat, sets).status_code == 201
    before = game.state["openings"]
    assert game.change(edition=edition).status_code == 200
    assert game.state["openings"] == before
