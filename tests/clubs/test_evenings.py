"""Seating, ranking and the season, through the calls and the organiser's forms."""

import csv
import re

import pytest

from tests.clubs.seatings import repeats
from tests.people import FOUR, codes, words

pytestmark = pytest.mark.shares_app

EIGHT = [*FOUR, "Eli", "Fay", "Gus", "Hal"]


def seating(evening, sitting=-1):
    return [table["players"] for table in evening.state["sittings"][sitting]["tables"]]


def rows(person, url):
    return list(csv.reader(person.get(url).data.decode("utf-8-sig").splitlines()))[1:]


def seating_version(host, page):
    return re.search(r'name="seating_version"[^>]* value="(\w+)', host.get(f"{page}/next").text)[1]


@pytest.mark.both_databases
def test_a_late_correction_reaches_the_evening_the_season_and_the_wall(host, guest):
    evening = host.starts_evening(FOUR)
    (first,) = evening.plays()
    evening.plays(present=["Ben", "Cy", "Eli"])
    assert evening.ranking == [
        (1, "Ana", 1, 6),
        (2, "Ben", 1, 2),
        (3, "Eli", 0, -2),
        (4, "Cy", 0, -3),
        (4, "Dee", 0, -3),
    ]
    assert rows(guest, f"{evening.members}/season.csv")[0] == ["1", "Ana", "1", "6", "4", "1", "1", "1", "6"]
    version = guest.get(f"/api/clubs/{evening.members[-32:]}/version").json

    first.correct("r1", ["" if name == "Dee" else 10 for name in first.column("name")])
    assert evening.ranking[:2] == [(1, "Dee", 1, 30), (2, "Ben", 1, -7)]
    assert rows(guest, f"{evening.members}/season.csv")[0] == ["1", "Dee", "1", "30", "4", "1", "1", "1", "30"]
    assert guest.get(f"/api/clubs/{evening.members[-32:]}/version").json != version
    first.undo()
    assert evening.ranking[0] == (1, "Ana", 1, 6)


def test_a_leaver_stays_gone(host):
    evening = host.starts_evening(FOUR)
    evening.plays(present=FOUR[1:])
    evening.plays()
    assert sorted(*seating(evening)) == FOUR[1:]


def test_penalties_rank_the_lowest_first(host):
    evening = host.starts_evening(FOUR, ranking="points", house_rules={"scoring": "penalties"})
    evening.plays()
    evening.plays(present=FOUR[1:])
    assert evening.ranking == [(1, "Ana", 1, 0), (2, "Ben", 1, 1), (3, "Cy", 0, 3), (4, "Dee", 0, 5)]
    evening.plays()
    assert evening.ranking == [(1, "Ben", 2, 1), (2, "Cy", 0, 4), (3, "Dee", 0, 7), (4, "Ana", 1, 0)]


def test_a_sitting_without_rounds_is_drawn_again_and_one_with_rounds_asks(host):
    evening = host.starts_evening(EIGHT)
    evening.seat()
    evening.seat(present=EIGHT[:7])
    assert ([len(table) for table in seating(evening, 0)], len(host.games())) == ([4, 3], 2)

    done, playing = evening.tables()
    done.play(["", 1, 2, 3])
    refused = evening.seat()
    assert (refused.status_code, refused.json["problems"][0]["message"]) == (409, "Table 2 is still playing.")
    again = host.submit(
        f"{evening.page}/again", seating_version=seating_version(host, evening.page), names="\n".join(EIGHT)
    )
    assert "this sitting can no longer be changed" in words(again)
    assert evening.seat(end_tables=True).status_code == 201
    assert (playing.state["finished"], len(evening.state["sittings"])) == (True, 2)


def test_a_paper_sheet_can_be_entered_after_the_next_sitting_is_seated(host):
    evening = host.starts_evening(["Ana", "Ben"])
    evening.seat()
    evening.seat(end_tables=True)
    (paper,) = evening.tables(0)
    assert "No scores" in host.reads(evening.page)
    host.submit(f"{paper.page}/play-on")
    paper.play(["" if name == "Ben" else 9 for name in paper.column("name")])
    assert evening.ranking == [(1, "Ben", 1, 9), (2, "Ana", 0, -9)]


def test_by_rank_the_winners_meet(host):
    evening = host.starts_evening(EIGHT, seating="rank")
    evening.plays()
    leaders = {name for _place, name, *_ in evening.ranking[:4]}
    evening.seat()
    assert set(seating(evening)[0]) == leaders


def test_by_rank_the_room_is_mixed_until_there_are_scores(host):
    evening = host.starts_evening(list("ABCDEFGHIJKLMNOP"), seating="rank")
    evening.seat()
    evening.seat(end_tables=True)
    assert repeats([seating(evening, 0), seating(evening, 1)]) == 0


def test_a_seat_is_handed_over_with_its_rounds(host):
    evening = host.starts_evening(FOUR)
    evening.plays(present=FOUR[:2])
    ids = host.player_ids()
    host.submit(f"{evening.page}/swap", host.form_on(f"{evening.page}/swap"), one=ids["Dee"], other=ids["Ana"])
    assert evening.ranking == [(1, "Dee", 1, 1), (2, "Ben", 0, -1)]


@pytest.mark.parametrize(("carry", "winner"), [(False, (1, "Dee", 1, 3)), (True, (1, "Ana", 1, 5))])
def test_a_final_decides_the_first_places_and_not_the_season(host, carry, winner):
    evening = host.starts_evening(FOUR)
    evening.plays()
    season = rows(host, f"{evening.members}/season.csv")
    evening.seat(top=4, carry=carry)
    (final,) = evening.tables()
    final.play(["" if name == "Dee" else 1 for name in final.column("name")])
    assert (evening.ranking[0], rows(host, f"{evening.members}/season.csv")) == (winner, season)
    assert codes(evening.seat()) == ["after-the-final"]


def test_the_organiser_is_told_when_lots_decide_a_final(host):
    evening = host.starts_evening([*EIGHT, "Ida"])
    evening.plays()  # three tables of three: three winners, and three level behind them
    ticked = list(host.player_ids().values())
    page = host.submit(f"{evening.page}/next", seating_version=seating_version(host, evening.page), here=ticked, top=4)
    left_out = sorted({name for place, name, *_ in evening.ranking if place == 4} - set(*seating(evening)))
    assert f"the app chose at random. Not in the final: {left_out[0]} and {left_out[1]}." in words(page)


def test_an_old_page_seats_nobody(host):
    fields = {"uid": "a" * 32, "names": "Ana, Ben", "edition": "classic", "rounds": 1}
    page, same = (host.submit("/club/new", fields).request.path for _ in range(2))
    fields = host.form_on(f"{page}/next")
    host.submit(f"{page}/next", fields)
    assert "changed in the meantime" in words(host.submit(f"{page}/next", fields))
    assert (same, len(host.games())) == (page, 2)


def test_a_new_evening_starts_from_the_last_and_asks_about_its_tables(host):
    evening = host.starts_evening(FOUR, edition="xp", rounds=3, ranking="places")
    evening.seat()
    assert re.search(
        "XP.* Ranked by places · 3 rounds · Mix everyone .*Table 1 is still playing", host.reads("/club/new")
    )
    fields = {"uid": "a" * 32, "names": "Ana, Ben", "edition": "xp", "rounds": 3}
    assert host.submit("/club/new", fields).status_code == 409
    host.submit("/club/new", fields, may_end=host.form_on(f"/club/new?uid={'a' * 32}")["may_end"])
    assert (evening.tables()[0].state["finished"], evening.state["finished"]) == (True, True)


@pytest.mark.both_databases
def test_nobody_gets_to_two_tables_of_a_sitting(host):
    evening = host.starts_evening(EIGHT[:6])
    evening.seat()
    (one, *_), (other, *_) = seating(evening)
    first, second = evening.tables()
    ids = host.player_ids()
    host.submit(
        f"{evening.page}/swap", seating_version=seating_version(host, evening.page), one=ids[one], other=ids[other]
    )
    assert (first.column("name")[0], second.column("name")[0]) == (other, one)
    assert codes(first.undo()) == ["nothing-to-undo"]
    assert codes(first.join(one.upper())) == ["at-another-table"]
    assert "two different people" in words(host.submit("/players", leaving=ids[one], staying=ids[other]))
    assert first.join("Zed").status_code == 201
    assert "Zed" in seating(evening)[0]


def test_rules_change_for_the_whole_evening_or_not_at_all(host):
    evening = host.starts_evening(FOUR)
    (table,) = evening.plays()
    assert codes(table.change(house_rules={"scoring": "penalties"})) == ["evening-rules"]
    assert codes(host.post(f"{table.api}/rematch", json={})) == ["no-rematch"]
    host.submit(f"{evening.page}/format", edition="classic", scoring="penalties", rounds=1, measure="points")
    assert [points for *_, points in evening.ranking] == [0, 1, 2, 3]
    assert codes(table.undo()) == ["evening-rules"]


def test_the_season_takes_the_best_evenings_of_its_period(host, guest):
    for day, players in (
        ("2025-06-01", FOUR),
        ("2026-01-08", FOUR),
        ("2026-01-15", FOUR[:2]),
        ("2026-01-22", FOUR[1:]),
    ):
        evening = host.starts_evening(players, date=day, ranking="points")
        evening.plays()
    host.submit("/club/season", first="2026-01-01", best=1)
    season = [
        (name, points, played) for _, name, _, points, _, played, *_ in rows(guest, f"{evening.members}/season.csv")
    ]
    assert season == [("Ana", "6", "2"), ("Ben", "3", "3"), ("Cy", "-1", "2"), ("Dee", "-2", "2")]
    assert rows(guest, f"{evening.members}/season.csv?best=")[0][3] == "13"

    host.starts_evening(FOUR, house_rules={"scoring": "penalties"}, date="2026-02-01").plays()
    assert "1 evening is left out" in guest.reads(f"{evening.members}/season")


def test_a_deleted_evening_comes_back_without_the_game_that_was_deleted_before(host):
    evening = host.starts_evening(EIGHT)
    host.submit(f"{evening.plays()[0].page}/delete")
    page, ranking = evening.page, evening.ranking
    deleted = host.submit(f"{page}/delete")
    assert (len(ranking), "0 evenings" in words(deleted), host.games()) == (4, True, [])
    host.undoes(deleted)
    host.submit(f"{page}/restore")
    assert evening.ranking == ranking


@pytest.mark.both_databases
def test_a_deleted_evening_is_restored_from_the_season_also_after_a_move(host, guest):
    evening = host.starts_evening(EIGHT, title="Cup")
    evening.plays()
    before = host.reads("/club/season")
    host.submit(f"{evening.page}/delete")
    guest.upload("/import/scorebook", host.get("/scorebook.json").data)
    assert "Cup" not in guest.reads(f"{evening.members}/season")
    for organiser in (host, guest):
        organiser.reads("/club/season")  # with the notice
        organiser.submit(re.search(r"/club/evenings/\w+/restore", organiser.get("/club/season").text)[0])
        assert organiser.reads("/club/season") == before


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"players": ["Ana"]}, "player-count"),
        ({"players": ["Ana", "ana "]}, "same-name"),
        ({"seating": "swiss"}, "not-a-choice"),
        ({"edition": "runo", "ranking": "points"}, "no-points"),
    ],
)
def test_an_impossible_evening_is_refused(host, body, code):
    response = host.post("/api/evenings", json={"edition": "classic", "players": FOUR} | body)
    assert (response.status_code, codes(response)) == (422, [code])


def test_a_deleted_evening_comes_back_after_a_second_tap_or_a_new_name(host):
    evening = host.starts_evening(FOUR)
    evening.plays()
    page, ids = evening.page, host.player_ids()
    deleted = [host.submit(f"{page}/delete") for _ in range(2)]
    host.submit("/players", player=ids["Dee"], name="Di")
    host.undoes(deleted[1])
    assert len(evening.ranking) == 4


def test_a_sitting_seated_too_early_is_taken_back_and_its_tables_play_on(host):
    evening = host.starts_evening(list("ABCDEFGH"), rounds=2)
    stopped, playing = evening.plays()
    stopped.change(ended=True)
    evening.seat(end_tables=True)
    fields = {"seating_version": host.form_on(evening.page)["seating_version"]}
    for _tap in range(2):
        host.submit(f"{evening.page}/take-back", fields)
    assert [table.link for table in evening.tables()] == [stopped.link, playing.link]
    assert [(table.state["finished"], len(table.racks)) for table in (stopped, playing)] == [(True, 1), (False, 1)]


def test_a_table_carries_nothing_into_the_ranking(host):
    evening = host.starts_evening(list("ABC"))
    evening.seat()
    (table,) = evening.tables()
    refused = table.change(carried_wins=[9, 0, 0]), table.join("D", carried=100)
    assert [codes(each) for each in refused] == [["evening-rules"]] * 2


def test_the_organisers_home_leads_to_tonights_evening_and_not_to_a_table(host):
    evening = host.starts_evening(list("ABCDEFGH"))
    evening.seat()
    assert (evening.page in host.get("/").text, "/g/" in host.get("/").text) == (True, False)
    evening.finish()
    assert ("Continue" in host.reads("/"), host.get("/club").location) == (False, evening.page)


def test_the_form_for_a_final_names_who_has_no_score_and_an_old_table_link_leads_on(host, guest):
    evening = host.starts_evening(list("ABCDEFGH"), rounds=2)
    evening.seat()
    scored, on_paper = evening.tables()
    scored.play(["", 1, 2, 3])
    named = host.reads(f"{evening.page}/next").partition("cannot reach the final: ")[2].partition(".")[0]
    assert sorted(filter(str.isupper, named)) == sorted(on_paper.column("name"))
    board = guest.get(evening.cards()[0]).location
    evening.seat(end_tables=True)
    assert f'href="{board}"' in guest.submit(f"{board}/undo").text


def test_a_table_or_a_final_that_has_not_begun_changes_nothing(host, guest):
    evening = host.starts_evening(FOUR, ranking="places")
    evening.plays()
    ranking, season = evening.state["ranking"], rows(guest, f"{evening.members}/season.csv")
    evening.seat(top=4)
    assert evening.state["ranking"] == ranking
    evening.seat(present=[*FOUR, "Eli"])
    assert (evening.state["ranking"][:4], rows(guest, f"{evening.members}/season.csv")) == (ranking, season)


def test_a_new_game_takes_the_rules_of_the_last_game_that_was_no_clubs(host):
    host.starts("classic", rounds=7)
    host.starts_evening(FOUR, rounds=2).seat()
    assert "Classic · joker costs 30 · 7 rounds" in host.reads("/new")


def test_a_table_that_the_points_decided_says_so(host):
    evening = host.starts_evening(["Ana", "Ben"], rounds=2)
    evening.seat()
    [table] = evening.tables()
    table.play(["", 9])
    table.play([4, ""])
    assert "The points settle a tie." in host.reads(table.page)
