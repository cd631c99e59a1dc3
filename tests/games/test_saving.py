"""A round is saved in the same way from the pad, from the form without scripts and by a call."""

import secrets
import time

import pytest

from tests.people import AWAY, BOOKLET, FOUR, words

pytestmark = pytest.mark.shares_app

FIVE = [*FOUR, "Eli"]
NEVER_OPENED = {"unopened": "unable"}


def by_call(_person, game, ending, racks):
    body = {"id": secrets.token_hex(4), "seen": game.state["seen"], "ending": ending, "racks": racks}
    return lambda: game.client.post(f"{game.api}/rounds", json=body)


def from_pad(person, game, ending, racks):
    key = secrets.token_hex(4)
    since = int(person.form_on(f"{game.page}/rounds/new")["since"])
    entry = {"key": key, "id": key, "since": since, "at": time.time(), "ending": ending, "racks": racks}
    return lambda: person.post(f"{game.api}/sync", json={"device": "pad", "waiting": [entry]})


def from_form(person, game, ending, racks):
    url = f"{game.page}/rounds/new"
    winner = racks.index("") if "" in racks else ""
    fields = person.form_on(url) | {"ending": winner if ending == "out" else ending}
    for seat, rack in enumerate(racks):
        fields[f"states-{seat}"] = ""
        if isinstance(rack, dict):
            fields[f"states-{seat}"] = rack.get("unopened", "away")
        elif rack is not None and (seat, ending) != (winner, "out"):
            fields[f"racks-{seat}"] = str(rack or 0)
    return lambda: person.submit(url, fields)


@pytest.fixture(params=[by_call, from_pad, from_form])
def enter(request, host):
    """Enters a round, and returns a function that sends it."""

    def entered(game, racks, ending=None):
        return request.param(host, game, ending or ("out" if "" in racks else "blocked"), racks)

    return entered


def said(response):
    if response.is_json:
        return " ".join(problem["message"] for problem in response.json["problems"])
    return words(response)


def test_a_whole_game(host, enter):
    game = host.starts("classic", starter=1)
    for racks in BOOKLET:
        assert enter(game, racks)().status_code < 300
    assert (game.column("total"), game.state["finished"]) == ([-24, -54, 45, 33], True)
    assert [each["starter"] for each in game.state["rounds"]] == [1, 2, 3, 0]


@pytest.mark.parametrize(
    ("edition", "racks", "points"),
    [
        ("sabra-2019", ["", "7 9 j", 18, AWAY], [59, -41, -18, None]),
        ("sabra-2019", [None] * 4, [0] * 4),
        ("classic-2014", [20, 15, 30, 16], [-5, 21, -15, -1]),
        ("tournament", ["", NEVER_OPENED, 15, 15], [130, -100, -15, -15]),
    ],
)
def test_each_kind_of_rack_and_ending(host, enter, edition, racks, points):
    game = host.starts(edition)
    enter(game, racks)()
    assert [(each["racks"], each["points"]) for each in game.state["rounds"]] == [(racks, points)]


def test_a_round_sent_again_counts_once_even_after_it_ended_the_game_or_was_removed(host, enter):
    game = host.starts(rounds=1)
    send = enter(game, BOOKLET[0])
    assert (send().status_code < 300, send().status_code < 300, game.state["seen"]) == (True, True, 1)
    game.undo()
    assert (send().status_code < 300, game.racks, game.state["seen"]) == (True, [], 1)


def test_a_round_after_the_end_is_not_saved_without_a_word(host, enter):
    game = host.starts(rounds=1, playing=BOOKLET[:1])
    assert (enter(game, BOOKLET[1])().status_code, game.state["seen"]) == (409, 1)


def test_a_round_that_another_phone_got_in_before_is_not_saved_without_a_word(host, enter):
    game = host.starts()
    send = enter(game, BOOKLET[1])
    game.play(BOOKLET[0])
    assert (send().status_code, game.racks) == (409, BOOKLET[:1])


def test_a_round_ends_its_timer(host, enter):
    game = host.starts()
    game.tap("start")
    enter(game, BOOKLET[0])()
    assert game.state["clock"] is None


@pytest.mark.parametrize(
    ("ending", "racks", "why"),
    [
        ("out", ["", "", 5, 5], "Only one player can go out"),
        ("out", [5, 5, 5, 5], "Nobody is marked as the winner"),
        ("out", ["", None, 5, 5], "Enter what this player has left"),
        ("out", ["", -5, 5, 5], "without a minus sign"),
        ("out", ["", 700, 5, 5], "cannot add up to more than"),
        ("out", ["", 400, 400, 5], "more than all the tiles in the box"),
        ("out", ["", "j", "j", "j"], "but the box has only"),
        ("out", ["", "7 7 7", "7 7 7", "7 7 7"], "but the box has only"),
        ("out", ["", NEVER_OPENED, 5, 5], "no penalty for never opening"),
        ("out", ["", AWAY, AWAY, AWAY], "players, not 1"),
        ("blocked", ["", 5, 5, 5], "everyone still has tiles"),
    ],
)
def test_a_bad_round_is_refused_for_the_same_reason(host, enter, ending, racks, why):
    game = host.starts()
    response = enter(game, racks, ending)()
    assert (response.status_code, why in said(response), game.state["seen"]) == (422, True, 0)


def test_three_racks_for_four_players_are_refused(host, enter):
    game = host.starts()
    assert (enter(game, ["", 5, 5])().status_code, game.state["seen"]) == (422, 0)


@pytest.mark.parametrize(
    ("edition", "racks", "suggested"),
    [
        ("classic", ["", 1, 2, 3, 4], True),
        ("runo", ["", 1, 2, 3, 4], False),
        ("classic", ["", AWAY, AWAY, AWAY, AWAY], False),
    ],
)
def test_xp_is_suggested_only_where_it_helps(host, enter, edition, racks, suggested):
    game = host.starts(edition, FIVE)
    response = enter(game, racks)()
    assert (response.status_code, "choose XP" in said(response)) == (422, suggested)


def test_xp_is_not_suggested_at_a_clubs_table_which_cannot_choose_it(host):
    evening = host.starts_evening(FOUR)
    evening.seat()
    (table,) = evening.tables()
    table.join("Eli")
    assert said(table.record(["", 1, 2, 3, 4])).endswith("Mark who sat this round out.")
