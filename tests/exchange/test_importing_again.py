"""Whatever was done to a file since its last import, no round counts twice."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from companion.exchange import forms
from tests.exchange.test_bg_stats import export, play
from tests.exchange.test_import_call import statuses
from tests.people import BOOKLET, Game, Person, fields_in, words

HEAD = "Date,Ana,Ben,Cy\n"
MARCH_6 = "2020-03-06,9,-5,-4\n2020-03-06,-2,8,-6\n"
MARCH_20 = "2020-03-20,-7,-1,8\n"
CORRECTED = MARCH_6.replace("9,-5", "10,-6")


def imports(person, text, **query):
    return statuses(person.imports(text.encode(), **query))


def points(person):
    return {name: line.points for name, line in person.standings().items()}


@pytest.mark.parametrize(
    ("first", "second", "query"),
    [
        (HEAD + MARCH_6, "Date,Ana,Ben,Cy,Dee\n" + MARCH_6 + "2020-03-06,-1,-1,-1,3\n", {}),
        (HEAD + MARCH_6, HEAD + CORRECTED, {}),
        (HEAD + MARCH_6, HEAD.replace("Cy", "Sy") + MARCH_6, {}),
        ("Ana,Ben,Cy\n140,25,-165\n", "Ana,Ben,Cy\n141,24,-165\n", {"scores": "totals"}),
    ],
    ids=["a latecomer", "a corrected number", "a name spelt otherwise", "corrected totals"],
)
def test_a_game_that_differs_is_kept_once_and_out_of_the_standings(host, first, second, query):
    imports(host, first, **query)
    assert imports(host, second, **query) == ["both-kept"]
    assert imports(host, second, **query) == imports(host, first, **query) == ["known"]
    assert (len(host.games()), host.standings()["Ana"].games) == (2, 1)


@pytest.mark.parametrize(("first", "second"), [("true", "false"), ("false", "true")])
def test_one_long_game_and_the_same_rounds_by_date_count_once(host, first, second):
    imports(host, HEAD + MARCH_6 + MARCH_20, one_game=first)
    before = points(host)
    assert set(imports(host, HEAD + MARCH_6 + MARCH_20, one_game=second)) == {"both-kept"}
    assert points(host) == before


@pytest.mark.parametrize(("first", "second"), [("true", "false"), ("false", "true")])
def test_either_can_take_the_place_of_the_other(host, first, second):
    imports(host, HEAD + MARCH_6 + MARCH_20, one_game=first)
    assert imports(host, HEAD + MARCH_6 + MARCH_20, one_game=second, differing="replace")[0] == "replaced"
    assert points(host) == {"Ana": 0, "Ben": 2, "Cy": -2}


def test_a_long_game_goes_on_with_new_dates_and_columns_in_another_order(host):
    game = Game(host.client, host.imports((HEAD + MARCH_6).encode(), one_game="true"))
    longer = "Date,Cy,Ben,Ana\n2020-03-06,-4,-5,9\n2020-03-06,-6,8,-2\n2020-03-20,8,-1,-7\n"
    assert imports(host, longer, one_game="true") == ["continued"]
    assert (game.column("total"), game.state["rounds"][-1]["date"]) == ([0, 2, -2], "2020-03-20")


def test_games_of_different_dates_or_other_players_are_different(host):
    marks = "Ana,Ben,Cy\n1,0,0\n0,1,0\n"
    assert imports(host, marks, date="2020-03-06") == ["added"]
    assert imports(host, marks + "1,0,0\n", date="2020-03-20") == ["added"]
    assert imports(host, marks, date="2020-03-27") == ["added"]
    assert imports(host, "Ana,Dee\n5,-5\n", date="2020-03-06") == ["added"]


def test_an_evenings_second_game_is_new(host):
    first = "6 Mar 2020\nRound,Ana,Ben\n1,5,-5\n2,-3,3\n"
    imports(host, first, scores="points")
    assert imports(host, first + "1,-9,9\n2,4,-4\n", scores="points") == ["known", "added"]


def test_a_sheet_without_dates_is_known_on_another_day(host, monkeypatch):
    ledger = "Ana,Ben,Cy\n9,-5,-4\n-2,8,-6\n"
    imports(host, ledger)
    monkeypatch.setattr(forms, "today", lambda: date(2199, 1, 1))
    assert imports(host, ledger) == imports(host, ledger, date="2020-03-06") == ["known"]
    assert imports(host, ledger + "-3,-3,6\n") == ["continued"]
    assert imports(host, ledger.replace("9,-5", "10,-6")) == ["both-kept"]


def test_a_sheet_that_was_given_a_date_is_known_without_it(host):
    imports(host, "Ana,Ben\n9,-9\n-2,2\n", date="2020-03-06", scores="points")
    assert imports(host, "Ana,Ben\n9,-9\n-2,2\n", scores="points") == ["known"]


def test_a_games_own_csv_is_known_after_a_rename(host):
    game = host.starts(playing=BOOKLET[:2])
    file = host.get(game.links["csv_url"]).data
    host.submit("/players", player=host.player_ids()["Ben"], name="Benny")
    assert statuses(host.imports(file)) == ["known"]


def test_a_bg_stats_play_is_known_by_its_uuid_whatever_was_corrected(host):
    host.imports(export(play([5, -5], uuid="a")))
    assert statuses(host.imports(export(play([6, -6], day=2, uuid="a"), play([1, -1], day=3, uuid="b")))) == [
        "both-kept",
        "added",
    ]


def test_a_merged_or_renamed_name_stays_so(host, guest):
    imports(host, HEAD + MARCH_6)
    host.starts(players=["Ana", "Cyrus"])
    ids = host.player_ids()
    host.submit("/players", leaving=ids["Cy"], staying=ids["Cyrus"])
    host.submit("/players", player=ids["Ben"], name="Benny")
    assert imports(host, HEAD + MARCH_6 + MARCH_20) == ["known", "added"]
    guest.starts(players=["Ben", "Cy"], playing=[["", 5]])
    host.upload("/import/scorebook", json.dumps(guest.get("/scorebook.json").json).encode())
    assert list(host.player_ids()) == ["Ana", "Benny", "Cyrus"]


@pytest.mark.parametrize(
    ("answer", "games", "ana"), [("replace", 1, 8), ("skip", 1, 7), ("add", 2, 15), ("keep-both", 2, 7)]
)
def test_the_page_shows_both_and_saves_nothing_until_it_is_answered(host, answer, games, ana):
    imports(host, HEAD + MARCH_6)
    page = host.upload("/import", (HEAD + CORRECTED).encode(), edition="sabra-2019")
    page = host.submit("/import", fields_in(page.text), save=1)
    assert all(said in words(page) for said in ("Nothing is saved yet", "Ana +8", "Ana +7", "Which is right?"))
    host.submit("/import", fields_in(page.text), save=1, differing=answer)
    assert (len(host.games()), points(host)["Ana"]) == (games, ana)


@pytest.mark.both_databases
def test_two_imports_of_one_file_at_once_add_it_once(app, host):
    host.starts(players=["Eli", "Fay"])
    phones = [Person(app) for _ in range(4)]
    for phone in phones:
        phone.get(host.scorebook_url)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda phone: phone.imports((HEAD + MARCH_6).encode()).status_code, phones))
    assert (answers.count(201), len(host.games())) == (1, 2)
