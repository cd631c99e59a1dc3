import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.people import BOOKLET, FOUR, Game, codes

pytestmark = [pytest.mark.both_databases, pytest.mark.shares_app]


def test_a_game_from_start_to_finish(host):
    game = host.starts("classic", playing=BOOKLET[:3], starter=1)
    assert (game.state["finished"], game.state["next_starter"]) == (False, 0)
    game.play(BOOKLET[3])
    assert (game.column("total"), game.column("wins")) == ([-24, -54, 45, 33], [1, 0, 2, 1])
    assert game.state["finished"]
    assert (game.record(BOOKLET[0]).status_code, codes(game.record(BOOKLET[0]))) == (409, ["game-over"])


def test_an_unchanged_game_answers_304_whatever_the_compression(host):
    game = host.starts(playing=BOOKLET[:3])
    for encoding in ("identity", "gzip"):
        tag = host.get(game.api, headers={"Accept-Encoding": encoding}).headers["ETag"]
        assert host.get(game.api, headers={"If-None-Match": tag}).status_code == 304
    game.play(BOOKLET[3])
    assert host.get(game.api, headers={"If-None-Match": tag}).status_code == 200


def test_a_retry_changes_nothing_and_never_revives(host):
    game = host.starts(rounds=1)
    for _ in range(2):
        assert game.record(BOOKLET[0], id="a", seen=0).status_code == 201
    assert codes(game.record(BOOKLET[1], id="a", seen=0)) == ["id-taken"]
    game.remove("a")
    assert game.record(BOOKLET[0], id="a", seen=0).status_code == 201
    assert (game.state["rounds"], game.state["seen"]) == ([], 1)
    assert codes(game.correct("a", BOOKLET[1])) == ["round-removed"]


def test_an_outdated_view_is_refused(host):
    game = host.starts(playing=BOOKLET[:1])
    assert game.record(BOOKLET[1], seen=0).status_code == 409
    view = {"If-Match": host.get(game.api).headers["ETag"]}
    game.tap("start")
    assert game.correct("r1", ["", 1, 1, 1], **view).status_code == 200
    assert game.correct("r1", ["", 1, 1, 1], **view).status_code == 200
    assert game.correct("r1", ["", 2, 2, 2], **view).status_code == 409
    assert game.correct("r9", ["", 2, 2, 2]).status_code == 404


def test_corrections_end_and_reopen_a_game_and_can_be_undone(host):
    game = host.starts("classic", ["Ana", "Ben"], [["", 10], [5, ""]], target=50)
    game.correct("r1", ["", 60])
    assert (game.state["finished"], [each["counted"] for each in game.state["rounds"]]) == (True, [True, False])
    assert "not counted, because the game had ended" in host.reads(game.page)
    game.undo(id="r1", revision=2)
    assert (game.state["finished"], game.column("total")) == (False, [5, -5])
    game.remove("r1")
    game.undo(id="r1", revision=4)
    assert [each["id"] for each in game.state["rounds"]] == ["r1", "r2"]


def test_changing_the_edition_rescores_tiles_but_not_totals(host):
    game = host.starts(players=FOUR[:3], playing=[["", "7 9 j", 41]])
    assert game.change(edition="classic").json["rounds"][0]["points"] == [87, -46, -41]
    assert game.change(house_rules={"joker_penalty": 40}).json["rounds"][0]["points"] == [97, -56, -41]


def test_a_change_that_would_leave_a_round_unscorable_is_refused(host):
    game = host.starts(playing=[[None] * 4])
    assert codes(game.change(edition="classic")) == ["round-lacks-racks"]
    assert game.state["edition"] == "sabra-2019"


def test_ending_early_reopening_and_lengthening(host):
    game = host.starts(playing=BOOKLET[:2])
    changes = [{"ended": True}, {"ended": False}, {"rounds": 2}, {"open": True}, {"target": 18}]
    assert [game.change(**change).json["finished"] for change in changes] == [True, False, True, False, True]


@pytest.mark.parametrize(
    ("racks", "code"), [(["", True, 5, 5], "not-a-number"), (["", [5], 5, 5], "not-a-rack"), (["", 5, 5], "rack-count")]
)
def test_a_bad_round_saves_nothing(host, racks, code):
    game = host.starts()
    response = game.record(racks)
    assert (response.status_code, codes(response)[0], game.state["seen"]) == (422, code, 0)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"players": ["Mary Ann", " maryann"]}, "same-name"),
        ({"players": ["Zoe\u0308", "ZOË"]}, "same-name"),
        ({"players": ["Ana"]}, "player-count"),
        ({"players": [*FOUR, "Eli", "Fay", "Gus"]}, "player-count"),
        ({"players": ["Ana", "\u200b"]}, "missing"),
        ({"players": ["Ana", "B" * 61]}, "text-too-long"),
        ({"edition": "runo", "target": 100}, "no-target"),
        ({"rounds": 3, "target": 100}, "two-lengths"),
        ({"rounds": 10_001}, "not-a-number"),
        ({"starter": 4}, "not-a-number"),
        ({"house_rules": {"joker": 5}}, "unknown-field"),
        ({"edition": "deluxe"}, "not-a-choice"),
    ],
)
def test_a_bad_game_is_refused(host, body, code):
    response = host.post("/api/games", json={"edition": "classic", "players": FOUR} | body)
    assert (response.status_code, codes(response)) == (422, [code])


def test_every_problem_of_a_body_is_reported_at_once(host):
    body = {"edition": 7, "players": ["Ana", None], "rounds": "4", "house_rules": {"wrap": 1}, "titel": "T"}
    problems = host.post("/api/games", json=body).json["problems"]
    assert {each["field"]: each["code"] for each in problems} == {
        "edition": "not-a-choice",
        "players.1": "missing",
        "rounds": "not-a-number",
        "house_rules.wrap": "not-yes-or-no",
        "titel": "unknown-field",
    }


def test_two_requests_for_the_rematch_get_one_game(host, guest):
    game = host.starts(playing=BOOKLET[:1], house_rules={"win_bonus": 5})
    first, second = (Game(guest.client, guest.post(f"{game.api}/rematch", json={})) for _ in range(2))
    assert first.links == second.links
    assert (first.state["house_rules"], first.state["next_starter"]) == ({"win_bonus": 5}, 1)
    assert first.link in host.get("/history").text


def test_the_clock_takes_a_double_tap_once_and_resets_with_the_round(host):
    game = host.starts("classic")
    game.tap("start")
    statuses = [host.post(f"{game.api}/clock", json={"action": "drew", "taps": 1}).status_code for _ in range(2)]
    assert (statuses, game.state["clock"]["pool"]) == ([200, 200], 49)
    assert codes(host.post(f"{game.api}/clock", json={"action": "played", "taps": 1})) == ["clock-moved"]
    assert codes(game.tap("resume")) == ["clock-cannot"]
    assert game.tap("undo").json["clock"]["pool"] == 50
    game.play(BOOKLET[0])
    assert game.state["clock"] is None


def test_a_game_with_the_same_id_is_the_same_game_within_its_scorebook(host, guest):
    first = host.starts(id="friday", playing=BOOKLET[:1])
    assert host.starts(id="friday", players=["Eli", "Fay"]).links.items() <= first.links.items()
    assert (len(host.games()), first.racks) == (1, BOOKLET[:1])
    assert len({first.link, host.starts(id="saturday").link, guest.starts(id="friday").link}) == 3


def test_games_begun_with_no_connection_do_not_change_the_length_that_is_offered(host):
    host.starts(rounds=7)
    for name in ("first", "second"):
        host.starts(id=name, seconds_ago=0, open=True)
    offered = host.form_on("/new")
    assert (offered["length"], offered["rounds"]) == ("rounds", "7")


def test_a_game_that_arrives_weeks_late_keeps_its_dates(host):
    host.client.set_cookie("companion-zone", "UTC")
    began = (datetime.now(UTC) - timedelta(days=21)).replace(hour=23)
    game = host.starts(id="holiday", seconds_ago=time.time() - began.timestamp())
    waiting = [
        {"key": hours, "id": hours, "since": 1, "at": began.timestamp() + hours * 3600, "ending": "out", "racks": racks}
        for hours, racks in zip((2, 20, 70, 71), BOOKLET, strict=True)
    ]
    waiting[3]["date"] = "2020-02-02"
    assert host.post(f"{game.api}/sync", json={"device": "a", "waiting": waiting}).status_code == 200
    days = [str((began + timedelta(days=later)).date()) for later in (0, 1, 3)]
    assert (game.state["date"], [each["date"] for each in game.state["rounds"]]) == (days[0], [*days, "2020-02-02"])
