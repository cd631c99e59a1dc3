from pathlib import Path

import pytest

from tests.exchange.test_bg_stats import export, play
from tests.exchange.test_files import workbook
from tests.people import BOOKLET, Game, codes

FIXTURES = Path(__file__).parents[1] / "fixtures"
EVENINGS = b"Date,Ana,Ben,Cy,Notes\n2024-03-22,-17,-4,21,\n2024-03-15,21,-8,-13,fun\n2024-03-15,-6,30,-24,\n"
LEDGER = b"Ana,Ben,Cy\n9,-5,-4\n-2,8,-6\n-7,-1,8\n30,-20,-10\n"


def statuses(response):
    return [game["status"] for game in response.json["games"]]


def states(person, response):
    return [person.get(game["api_url"]).json for game in response.json["games"]]


def test_each_date_is_a_finished_game_and_what_is_left_out_is_listed(host):
    response = host.imports(EVENINGS, "classic", joker_penalty=50)
    assert response.json["api_url"] == response.json["games"][0]["api_url"] == response.location
    assert [(each["date"], each["finished"], each["house_rules"]) for each in states(host, response)] == [
        ("2024-03-15", True, {"joker_penalty": 50}),
        ("2024-03-22", True, {"joker_penalty": 50}),
    ]
    assert [(each["row"], each["column"]) for each in response.json["left_out"]] == [(None, 5)]
    assert host.standings()["Ben"].points == 18


def test_the_answer_says_how_the_numbers_were_read_and_whether_running_totals_fit_too(host):
    def reading(content, **query):
        answer = host.imports(content, "sabra-2019", **query).json
        return answer["scores"], answer["could_be_running_totals"]

    assert reading(b"A,B,C\n21,-5,-16\n-6,-1,7\n") == ("points", False)
    assert reading(b"A,B,C\n21,-5,-16\n-6,-17,23\n") == ("points", True)
    assert reading(b"A,B,C\n21,-5,-16\n-6,-17,23\n", scores="running-totals") == ("running-totals", False)


@pytest.mark.parametrize(
    ("content", "said", "query", "totals"),
    [
        (b"Gus,Mia\n41,0\n0,12\n", "scores=penalties or scores=winner-points", {"scores": "winner-points"}, [41, 12]),
        (b"Id,A,B\n1,0,5\n2,4,0\n", "players=A,B", {"players": "A, b", "scoring": "penalties"}, [4, 5]),
        (b"On,A,B\n3/4/24,5,-5\n", "dates=dmy or dates=mdy", {"dates": "mdy"}, [5, -5]),
        (b"On,A,B\n3 May,5,-5\n", "year=", {"year": 2020}, [5, -5]),
        (b"A,B\n5,-5\n5,-5\n", "unclear_rows=rounds", {"unclear_rows": "rounds"}, [10, -10]),
        (b"A,B\n5,-5\n1,1\n", "Row 3", {"skip": "3"}, [5, -5]),
    ],
)
def test_a_refusal_names_the_parameter_that_settles_it(host, content, said, query, totals):
    refused = host.imports(content)
    assert refused.status_code == 422
    assert said in refused.json["problems"][0]["message"]
    assert host.get("/history").status_code == 403
    assert Game(host.client, host.imports(content, **query)).column("total") == totals


def test_a_call_that_leaves_the_rules_open_or_misspells_a_parameter_is_refused(host):
    assert codes(host.post("/api/import", data=LEDGER, content_type="text/csv")) == ["missing"]
    assert codes(host.imports(LEDGER, score="points")) == ["unknown-field"]
    assert codes(host.imports(LEDGER, scores="best")) == ["not-a-choice"]
    assert codes(host.imports(b"A" * 61 + b",B\n5,-5\n")) == ["text-too-long"]
    assert host.post("/api/import?edition=xp", data=LEDGER, content_type="text/plain").status_code == 415


def test_a_bg_stats_export_brings_games_with_final_totals(host):
    response = host.imports(export(play(["52", "14", "37"], 1), play([3, 4], game=2), highest_wins=False))
    [state] = states(host, response)
    assert [(each["total"], each["rank"]) for each in state["players"]] == [(52, 3), (14, 1), (37, 2)]
    assert (host.standings()["Ben"].games_won, len(response.json["left_out"])) == (1, 1)


def test_a_workbook_is_read_in_a_process_that_a_stray_cell_cannot_exhaust(host):
    assert statuses(host.imports((FIXTURES / "evenings.xls").read_bytes())) == ["added", "added"]
    stray = host.imports(workbook(Scores=[["A", "B"], [5, -5]], far="AZ1000000"))
    assert (stray.status_code, codes(stray)) == (413, ["file-too-large"])
    assert statuses(host.imports((FIXTURES / "evenings.ods").read_bytes())) == ["known", "known"]


@pytest.mark.both_databases
def test_importing_twice_adds_nothing_however_long_ago_and_whatever_was_corrected_since(host):
    first = host.imports(EVENINGS)
    host.imports(
        b"Date,X,Y\n" + b"".join(b"2025-01-%02d,%d,-%d\n" % (day, day, day) for day in range(1, 26)), scores="points"
    )
    assert Game(host.client, link=first.json["api_url"][-32:]).correct("row-1", ["", 9, 13]).status_code == 200
    again = host.imports(EVENINGS, "classic")
    assert (again.status_code, statuses(again), again.json["api_url"]) == (200, ["known"] * 2, first.json["api_url"])
    assert statuses(host.imports(EVENINGS, again="true")) == ["added"] * 2


@pytest.mark.both_databases
def test_a_sheet_that_has_grown_adds_only_its_new_rounds(host):
    game = Game(host.client, host.imports(LEDGER))
    assert statuses(host.imports(LEDGER + b"-3,-3,6\n")) == ["continued"]
    assert (game.column("total"), host.standings()["Cy"].rounds, len(host.games())) == ([27, -21, -6], 5, 1)
    assert statuses(host.imports(LEDGER)) == ["known"]


def test_a_game_that_was_scored_here_is_not_added_again(host):
    host.starts(playing=BOOKLET[:2], date="2020-02-02")
    assert statuses(host.imports(b"2 Feb 2020\nDee,Ana,Ben,Cy\n3,0,5,16\n5,6,11,0\n")) == ["known"]


def test_a_file_with_a_deleted_game_says_where_it_is(host):
    host.submit(f"{Game(host.client, host.imports(LEDGER)).page}/delete")
    response = host.imports(LEDGER)
    assert (response.status_code, codes(response)) == (409, ["in-deleted"])
    assert "Deleted games" in response.json["problems"][0]["message"]


def test_the_usual_code_page_follows_the_readers_language(host):
    response = host.imports("דנה,רון\n5,-5\n".encode("cp1255"), lang="he")
    assert Game(host.client, response).column("name") == ["דנה", "רון"]
