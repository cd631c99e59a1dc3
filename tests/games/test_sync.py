"""Rounds that waited on one phone, against what another saved meanwhile."""

import json
import re
import time

import pytest

from tests.people import Person, codes, fields_in, words

pytestmark = pytest.mark.shares_app

ONE, TWO, THREE = ["", 1], [2, ""], ["", 3]


class Sender(Person):
    """Sends as the pages' script does."""

    def __init__(self, app, game, device):
        super().__init__(app)
        self.game, self.device = game, device

    def sends(self, *rounds, since=1, age=0, **more):
        waiting = [
            {"key": f"{self.device}{racks}", "id": f"{self.device}{racks}", "since": since, "at": 10_000 - age}
            | {"ending": "out" if "" in racks else "blocked", "racks": racks}
            | more
            for racks in rounds
        ]
        return self.post(f"{self.game.api}/sync", json={"device": self.device, "now": 10_000, "waiting": waiting})

    def is_asked(self, *rounds, **more):
        response = self.sends(*rounds, **more)
        assert (response.status_code, codes(response)) == (409, ["undecided"])
        return fields_in(response.json["form"])

    def decides(self, form, **changes):
        return self.submit(f"{self.game.page}/merge", form, **changes)


@pytest.fixture
def game(host):
    return host.starts(players=["Ana", "Ben"], open=True)


@pytest.fixture
def ana(app, game):
    return Sender(app, game, "a")


@pytest.fixture
def ben(app, game):
    return Sender(app, game, "b")


def set_aside(host, game):
    """The places of the removed rounds that the page of changes leads to."""
    listed = {int(place) for place in re.findall(r'/rounds/(\d+)"', host.get(f"{game.page}/changes").text)}
    return sorted(listed - {each["place"] for each in game.state["rounds"]})


def test_the_same_round_from_another_device_is_refused_unless_again(game):
    game.record(["", "7 9 j"], device="a")
    assert codes(game.record(["", 41], device="b")) == ["same-round"]
    assert [
        game.record(["", 41], **more).status_code for more in ({"device": "a"}, {}, {"device": "b", "again": True})
    ] == [201] * 3


def test_an_equal_round_a_second_later_is_offered_as_one(host, game, ana, ben):
    ana.sends(["", "7 9 j"])
    ben.decides(ben.is_asked(["", 41], since=2))
    assert (game.racks, set_aside(host, game)) == ([["", "7 9 j"]], [1])
    assert ben.sends(["", 41], since=2).status_code == 200
    assert len(game.racks) == 1


def test_equal_rounds_can_both_count(game, ana, ben):
    ana.sends(ONE)
    form = ben.is_asked(ONE)
    ben.decides(form, counted=[form["counted"], f"b{ONE}"])
    assert game.racks == [ONE, ONE]


@pytest.mark.parametrize(
    ("saved", "waiting"),
    [([TWO], [ONE, TWO]), ([ONE, TWO, THREE], [THREE]), ([ONE, THREE], [ONE, TWO, THREE]), ([ONE], [TWO])],
)
def test_one_tap_gives_every_round_once_and_in_order(game, ana, ben, saved, waiting):
    ben.sends(*saved)
    ana.decides(ana.is_asked(*waiting, age=600))
    assert game.racks == [each for each in (ONE, TWO, THREE) if each in saved + waiting]
    assert [each["starter"] for each in game.state["rounds"]] == [0, 1, 0][: len(game.racks)]
    if game.racks != saved:
        game.undo()
        assert game.racks == saved


@pytest.mark.parametrize(("right", "aside"), [([5], [1]), ([6], [0]), ([5, 6], [])])
def test_of_two_counts_of_one_round_the_table_must_choose(host, game, ana, ben, right, aside):
    ben.sends(["", 5])
    form = ana.is_asked(["", 6])
    ana.decides(form)
    assert game.state["seen"] == 1
    for chosen in (right, [6]):  # the second is a double tap, or Back
        ana.decides(form, **{"either-0": json.dumps([{5: "b", 6: "a"}[rack] + str(["", rack]) for rack in chosen])})
    assert (game.racks, set_aside(host, game)) == ([["", rack] for rack in right], aside)


def test_the_list_can_be_reordered_and_a_saved_round_turned_down(host, game, ana, ben):
    ben.sends(ONE, THREE)
    form = ana.is_asked(TWO)
    form = fields_in(ana.decides(form, earlier=f"a{TWO}").text)
    assert game.racks == [ONE, THREE]
    ana.decides(form, counted=[f"a{TWO}", f"b{THREE}"])
    assert (game.racks, set_aside(host, game)) == ([TWO, THREE], [0])


@pytest.mark.parametrize("answer", [{}, {"earlier": "x"}])
def test_after_an_undo_the_count_that_was_turned_down_is_not_saved_unasked(game, ana, ben, answer):
    ana.sends(["", 5])
    form = ben.is_asked(["", 6]) | {"either-0": json.dumps([f"a{['', 5]}"])}
    game.undo()
    again = ben.decides(form, **answer)
    assert (again.status_code, "your change was not saved" in words(again), game.racks) == (409, True, [])
    ben.is_asked(["", 6], age=1)  # as after "Later", or an answer that was lost on its way
    ben.decides(fields_in(again.text))
    assert game.racks == [["", 6]]


def test_a_round_that_was_undone_before_this_one_was_entered_is_not_asked_about(game, ana, ben):
    ana.sends(ONE)
    game.undo()
    assert ben.sends(THREE, since=3).status_code == 200


@pytest.mark.parametrize(("seconds_later", "status"), [(5, 409), (175, 409), (185, 200)])
@pytest.mark.parametrize("racks", [["", "7 8 j"], ["3", ""]])
def test_any_round_from_another_phone_within_three_minutes_is_asked_about(
    ana, ben, monkeypatch, racks, seconds_later, status
):
    ana.sends(["", "7 9 j"])
    later = time.time() + seconds_later
    monkeypatch.setattr(time, "time", lambda: later)
    assert ben.sends(racks, since=2).status_code == status


def test_a_phones_own_rounds_are_no_reason_to_ask(ana):
    assert [ana.sends(racks).status_code for racks in (ONE, THREE)] == [200, 200]


def test_the_question_numbers_the_rounds_pairs_the_closest_and_marks_what_differs(game, ana, ben):
    game.play([4, ""])
    ben.sends(["", "12 13 9"], since=2)
    asked = ana.sends(["", "3"], ["", "12 13 8"], since=2, age=600).json["form"]
    assert re.findall(r"<h2>(.*?)</h2>", asked) == ["Round 2", "Round 3"]
    marked = [re.sub("<.*?>", "", each) for each in re.findall("<mark>(.*?)</mark>", asked)]
    assert marked == ["Ben: 12 + 13 + 9 = 34", "Ben: 12 + 13 + 8 = 33"]
    ana.decides(fields_in(asked), **{"either-1": json.dumps([f"b{['', '12 13 9']}"])})
    assert game.racks == [[4, ""], ["", "3"], ["", "12 13 9"]]


@pytest.mark.parametrize(("age", "are_rivals"), [(0, True), (600, False)])
def test_counts_that_differ_in_every_rack_are_rivals_only_if_entered_together(app, host, age, are_rivals):
    game = host.starts(players=["Ana", "Ben", "Cy"])
    Sender(app, game, "a").sends(["", 41, 18])
    asked = Sender(app, game, "b").sends(["", 40, 17], age=age).json["form"]
    assert ("the same round, entered twice" in asked) == are_rivals


@pytest.mark.parametrize(
    ("settings", "waiting", "warned"),
    [
        ({"rounds": 1}, [ONE], ["This makes the game longer"]),
        ({"rounds": 1}, [ONE, TWO], ["The game will be made longer"]),
        ({"rounds": 2}, [ONE], []),
        ({"ended": True}, [ONE, TWO], []),
    ],
)
def test_the_question_warns_of_a_longer_game_only_where_it_is_true(game, ana, ben, settings, waiting, warned):
    ben.sends(ONE)
    game.change(**settings)
    length = game.state["length"]
    asked = ana.sends(*waiting).json["form"]
    assert re.findall("This makes the game longer|The game will be made longer", asked) == warned
    ana.decides(fields_in(asked))
    assert (game.racks, game.state["length"] != length) == (waiting, warned == ["The game will be made longer"])


def test_a_decision_about_an_older_list_is_asked_again(game, ana, ben):
    ana.sends(ONE)
    form = ben.is_asked(ONE, TWO)
    ana.sends(TWO, since=2)
    again = ben.decides(form)
    assert (again.status_code, "your change was not saved" in words(again)) == (409, True)
    ben.decides(fields_in(again.text))
    assert game.racks == [ONE, TWO]


def test_rounds_past_the_end_are_asked_about_and_lengthen_the_game(game, ana):
    game.change(rounds=2)
    ana.decides(ana.is_asked(ONE, TWO, THREE, since=2))
    assert [each["counted"] for each in game.state["rounds"]] == [True] * 3


@pytest.mark.parametrize(("use_mine", "kept", "aside"), [(True, ["", 7], []), (False, ["", 6], [1])])
def test_two_corrections_of_one_round(host, game, ana, ben, use_mine, kept, aside):
    game.play(["", 5])
    ana.sends(["", 6], id="r1", since=2)
    ben.decides(ben.is_asked(["", 7], id="r1", since=2), counted=[f"b{['', 7]}"] if use_mine else [])
    assert (game.racks, set_aside(host, game)) == ([kept], aside)


def test_a_late_retry_of_an_edit_does_not_undo_a_later_one(game, ana):
    game.play(["", 5])
    for racks in (["", 6], ["", 7], ["", 6]):
        assert ana.sends(racks, id="r1", since=2).status_code == 200
    assert game.racks == [["", 7]]


def test_a_round_that_cannot_be_right_is_named_and_can_be_set_aside(host, game, ana):
    refused = ana.sends(ONE, ["", "j j j"]).json["problems"]
    assert ([each["field"] for each in refused], game.racks) == (["waiting.1.racks.1"], [])
    ana.sends(["", "j j j"], removed=True)
    assert (set_aside(host, game), codes(game.undo())) == ([0], ["nothing-to-undo"])


def test_a_round_entered_before_someone_joined_has_them_away(game, ana):
    game.join("Cy")
    ana.sends(ONE)
    assert game.state["rounds"][0]["points"] == [1, -1, None]


def test_the_form_without_scripts_asks_the_same_way(guest, game, ben):
    form = guest.form_on(f"{game.page}/rounds/new")
    ben.sends(ONE)
    asked = guest.submit(f"{game.page}/rounds/new", form, {"ending": 0, "racks-1": "1"})
    assert (asked.status_code, "Entered on both phones" in words(asked)) == (409, True)
    guest.submit(f"{game.page}/merge", fields_in(asked.text))
    assert game.racks == [ONE]


def test_the_clock_keeps_its_turn_through_an_undo_and_a_late_round(game, ana):
    game.play(ONE)
    for action in ("start", "played"):
        game.tap(action)
    before = game.state["clock"]
    assert (before["seat"], before["opened"], game.undo().json["clock"]) == (0, [1], before)
    ana.sends(TWO, since=3, age=600)
    assert game.state["clock"] == before
    ana.sends(THREE, since=4)
    assert game.state["clock"] is None


def test_a_removal_that_was_turned_down_is_not_told_as_another_change(host, game, ana, ben):
    game.play(["", 5])
    ana.sends(["", 6], id="r1", since=2)
    ben.decides(ben.is_asked(["", 5], id="r1", since=2, removed=True), counted=[])
    assert (game.racks, "order" in host.reads(f"{game.page}/changes")) == ([["", 6]], False)


def test_rounds_that_a_game_was_imported_with_were_not_just_saved(host):
    assert host.starts_long(3).record(["", 2], device="a").status_code == 201


def test_the_timer_outlasts_a_merge_of_the_round_before(game, ana, ben):
    ana.sends(ONE)
    running = game.tap("start").json["clock"]
    ben.decides(ben.is_asked(ONE))
    assert (game.racks, game.state["clock"]) == ([ONE], running)
