"""The board of a game that runs over several days, on the smallest phone."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.people import FOUR


@pytest.mark.parametrize(("players", "has_room"), [(2, True), (4, True), (6, False)])
def test_todays_subtotal_stays_in_sight_unless_it_would_hide_the_newest_round(phone, host, players, has_room):
    today = date.fromisoformat(host.starts().state["date"])
    game = host.starts("xp", [*FOUR, "Eli", "Fay"][:players], open=True, date=str(today - timedelta(2)))
    for _ in range(8):
        game.record(["", *[1] * (players - 1)], date=str(today))
    small = phone(game.page, viewport={"width": 320, "height": 568})
    expect(small(".today")).to_be_in_viewport(ratio=0.9)
    small.enter("Ana", "2 > " * (players - 1))
    expect(small("#board .undo")).to_be_visible()
    expect(small(".rounds li").last).to_be_in_viewport(ratio=0.9)
    subtotal = small(".today").bounding_box()
    assert subtotal["y"] + subtotal["height"] <= small(".rounds li").last.bounding_box()["y"] + 1
    assert (subtotal["y"] >= small(".newest").bounding_box()["y"] - 1) == has_room
    small.shows(f"+{10 * (players - 1)}", ".today")


def test_todays_subtotal_stands_once_though_a_round_of_another_day_lies_between(phone, host):
    today = date.fromisoformat(host.starts().state["date"])
    game = host.starts(open=True)
    for days_ago in (0, 3, 0):
        game.record(["", 1, 1, 1], date=str(today - timedelta(days_ago)))
    ana = phone(game.page)
    expect(ana(".today")).to_have_count(1)
    ana.shows("+6", ".today")
    ana.shows("3", ".today + li .number")
