"""An evening of fourteen as its organiser, a table and the wall go through it."""

import re

import pytest
from playwright.sync_api import expect

MEMBERS = ["Ana", "Ben", "Corrie", "Dee", "Eli", "Fay", "Gus", "Hal", "Ida", "Jos", "Kim", "Lou", "Max", "Nel", "Otto"]
SURNAMES = [
    f"{start}{end}" for start in ("Berg", "Heuvel", "Water", "Linden") for end in ("", "s", "man", "hof", "broek")
]
TV = {"viewport": {"width": 1920, "height": 1080}, "has_touch": False}


def tick(phone, *names):
    for name in names:
        phone.page.get_by_label(name, exact=len(name) < 9).click()
        phone.taps += 1


def running_tables(organiser):
    links = organiser("a.at-table.felt").evaluate_all("links => links.map((link) => link.pathname)")
    return [f"/api/games/{link[-32:]}" for link in links]


def finish(server, tables, seen=0):
    for api in tables:
        seats = len(server.call("GET", api)[1]["players"])
        body = {"id": f"r{seen}", "seen": seen, "ending": "out", "racks": ["", 1, 2, 3][:seats]}
        assert server.call("POST", f"{api}/rounds", body)[0] == 201


def fits(wall):
    """Whether every name that shows is whole and on the screen."""
    return wall.page.evaluate("""() => {
      const inside = [...document.querySelectorAll(".panel bdi")].every((name) => {
        const [own, room] = [name, name.parentElement].map((node) => node.getBoundingClientRect());
        const whole = name.scrollWidth <= own.width + 1 && own.right <= room.right;
        return whole && own.right <= innerWidth && own.bottom <= innerHeight;
      });
      return inside && document.documentElement.scrollHeight <= innerHeight;
    }""")


def test_an_evening_with_a_latecomer_a_leaver_and_a_late_correction(phone, server):
    organiser = phone("/club/members")
    organiser("#names").fill("\n".join(MEMBERS))
    organiser.tap("Add")
    organiser.open("/club/cards.html?tables=4")
    table = phone(re.search(r"/t/\w{32}", organiser.page.content())[0])
    table.shows("no game at this table now")
    organiser.open("/club/links")
    wall = phone(organiser("a[href$='/wall']").get_attribute("href"), **TV)

    organiser.open("/")
    organiser.taps = 0
    organiser.tap("Club evening")
    tick(organiser, *MEMBERS[:14])
    organiser("summary b").click()  # one round keeps this test short, and is no part of the count
    organiser("#rounds").fill("1")
    organiser.shows("1 round ·", "#rules-line")
    organiser.tap("Seat the players")
    wall.shows("Sitting 1 · Find your table")
    table.shows("Sitting 1, table 1")
    winner = table(".seats .name").first.inner_text()
    table.enter(winner, "7 > 8 > 9 >")
    wall.shows("3 tables are playing")
    organiser.shows("3 tables are playing")
    finish(server, running_tables(organiser))

    for number, coming_or_going in ((2, "Otto"), (3, "Ben")):
        organiser.reloads()
        organiser.tap("Next sitting")
        tick(organiser, coming_or_going)
        organiser.tap("Seat the players")
        table.shows(f"Sitting {number}, table 1")
        assert (coming_or_going in organiser(".club-tables").first.inner_text()) == (number == 2)
        finish(server, running_tables(organiser))
    organiser.shows("All tables have finished")
    organiser.tap("Finish the evening")
    wall.shows("the evening")
    table.shows("no game at this table now")
    assert organiser.taps == 23

    organiser.reloads()
    organiser.tap("Sitting 1")
    organiser("#sitting-1 a").first.click()
    organiser(".rounds a").first.click()
    organiser.tap("Correct it")
    organiser(".rack").last.click()
    organiser.keys("j j 13 13 13 13 >")
    for panel in wall(".panel").all()[:2]:
        expect(panel.locator("tr", has_text=winner)).to_contain_text(re.compile(r"\+1\d\d"))
    assert (wall(".panel").count(), fits(wall)) == (2, True)


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720)])
def test_the_wall_shows_forty_long_names_whole_and_turns_pages_for_more(phone, host, width, height):
    names = [f"Elisabeth van {word} {surname}" for word in ("der", "den", "de") for surname in SURNAMES]
    evening = host.starts_evening(names[:40])
    evening.seat()
    wall = phone(f"{evening.members}/wall", **TV | {"viewport": {"width": width, "height": height}})
    wall.page.clock.install()

    def in_two_turns(selector):
        wall.reloads()
        seen = set()
        for _turn in range(2):
            assert fits(wall)
            seen.update(wall(f"{selector}:visible").all_inner_texts())
            wall.page.clock.fast_forward(10_000)
        return seen

    assert in_two_turns(".tables bdi") == set(names[:40])
    first, *others = evening.tables()
    first.play(["", 1, 2, 3])
    assert in_two_turns(".ranking bdi") == set(names[:40])
    for table in others:
        table.play(["", 10, 20, 30])
    evening.plays(top=8), evening.finish()
    assert in_two_turns(".ranking bdi") == set(names[:40])

    host.starts_evening(names).seat()
    assert in_two_turns(".tables bdi") == set(names)


def test_a_phone_shows_the_rounds_that_decide_a_ranking_with_penalties(phone, host):
    evening = host.starts_evening(["Ana", "Ben"], house_rules={"scoring": "penalties"})
    evening.plays()
    member = phone(evening.members, viewport={"width": 320, "height": 568})
    assert member(".ranking thead th:visible").all_inner_texts() == ["#", "Player", "Wins", "Average", "Rounds"]


def test_the_overall_winner_is_offered_only_where_it_counts(phone):
    organiser = phone("/club")
    organiser("summary b").click()
    organiser.tap("House rules")
    expect(organiser("#ranking")).to_be_hidden()
    tick(organiser, "Ranked by places")
    expect(organiser("#ranking")).to_be_visible()


def test_a_waiting_card_and_the_organiser_outlive_the_members_link(phone, host):
    evening = host.starts_evening(["Ana", "Ben"])
    table, member = phone(evening.cards()[0]), phone(evening.members)
    host.submit("/club/links/members")
    member.shows("no longer works", "#connection")
    evening.seat()
    table.shows("Sitting 1, table 1")


def test_an_evening_with_a_paper_table_and_a_final(phone, server):
    organiser = phone("/club")
    organiser("#names").fill("\n".join(MEMBERS[:14]))
    organiser.tap("Title, date and season")
    organiser("#title").fill("Spring cup")
    organiser("summary b").click()
    organiser("#rounds").fill("2")
    organiser.shows("2 rounds ·", "#rules-line")
    organiser.tap("Seat the players")
    page = organiser.page.url
    organiser.goes_back()
    expect(organiser.page).to_have_url(page)

    organiser.tap("Someone joins")
    organiser("#names").fill("Otto")
    organiser.page.get_by_label("Now, at table 4").click()
    organiser.tap("Add")
    organiser.shows("Otto", ".club-tables li:last-child")
    leaver = organiser(".club-tables li:nth-child(2) bdi").last.inner_text()
    for number in range(2):
        finish(server, running_tables(organiser)[1:], number)
    organiser.tap("Someone leaves")
    organiser.tap(leaver)
    organiser.shows("has gone home")
    organiser.tap("Next sitting")
    organiser.tap("End those games and seat the players")
    assert leaver not in organiser(".club-tables").first.inner_text()

    organiser.tap("Enter scores from paper", "#sitting-1")
    for box, points in zip(organiser(".boxes input").all(), [0, 40, 50, 60, 0, 70, 80, 90], strict=True):
        box.fill(str(points))
    organiser.tap("Save")
    for number in range(2):
        finish(server, running_tables(organiser), number)
    organiser.shows("All tables have finished")
    organiser.tap("Next sitting")
    organiser.tap("Make it a final")
    tick(organiser, "A final for the top 4")
    organiser.tap("Seat the players")
    champion = organiser(".club-tables bdi").first.inner_text()
    for number in range(2):
        finish(server, running_tables(organiser), number)
    organiser.shows("All tables have finished")
    organiser.tap("Finish the evening")
    organiser.shows(f"{champion} wins the evening")
    organiser.tap("Send the result")
    expect(organiser("#picture")).to_have_attribute("src", re.compile("^blob:"))
    expect(organiser("#text")).to_have_value(re.compile(f"Spring cup.*Final\n1. {champion}: 2 wins · \\+12", re.S))


def test_a_round_that_waited_on_a_phone_counts_in_its_own_sitting(phone, host):
    evening = host.starts_evening(["Ana", "Ben"])
    evening.seat()
    table = phone(evening.cards()[0])
    table.loses_network()
    table.enter("Ana", "7 >")
    # The round must be older than the sitting's end by more than its way to the server takes.
    table.page.evaluate("() => { const later = Date.now() + 60_000; Date.now = () => later; }")
    evening.seat(end_tables=True)
    table.regains_network()
    table.shows("Sitting 2, table 1")
    table.page.wait_for_function("() => !localStorage.outbox")
    assert [(name, points) for _place, name, _wins, points in evening.ranking] == [("Ana", 7), ("Ben", -7)]
    assert evening.tables()[0].state["rounds"] == []


def test_a_table_that_is_still_counting_keeps_its_round_until_the_sitting_is_taken_back(phone, host):
    evening = host.starts_evening(["Ana", "Ben"], rounds=2)
    evening.plays()
    table = phone(evening.cards()[0])
    table.enter("Ana", "7")
    evening.seat(end_tables=True)
    table.shows("That game is no longer being played at this table", "#connection")
    table.keys(">")
    table.shows("Sitting 2, table 1")
    host.submit(f"{evening.page}/take-back", host.form_on(evening.page))
    table.shows("Finished after 2 rounds")


def test_a_round_that_waited_until_the_evening_was_finished_stays_in_sight(phone, host):
    evening = host.starts_evening(["Ana", "Ben"])
    evening.seat()
    table = phone(evening.cards()[0])
    table.loses_network()
    table.enter("Ana", "7 >")
    evening.finish()
    table.regains_network()
    table.shows("Keep this page open")
    table.shows("Ben: 7", "#waiting")
    assert evening.tables()[0].state["rounds"] == []
