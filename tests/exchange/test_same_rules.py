"""A file obeys the same rules as the pages, and what earlier releases let in still opens."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.hosting.backups import restore
from companion.hosting.households import households
from companion.storage.location import locate
from tests.people import BOOKLET, Person, codes, words

FIXTURES = Path(__file__).parents[1] / "fixtures"
PAGES = ("", "/clock", "/changes", "/players", "/settings/rules", "/rounds/0", "/record.html", "/game.csv")


def brings(person, file):
    return person.upload("/import/scorebook", json.dumps(file).encode())


def assert_works(person, game):
    assert [person.get(game.page + page).status_code for page in PAGES] == [200] * len(PAGES)
    assert game.change(title="Changed").status_code == 200
    assert game.undo().status_code == 200
    game.rematch()
    other = Person(person.app)
    assert "were added" in words(brings(other, person.get("/scorebook.json").json))
    assert [each.column("name") for each in other.games()] == [each.column("name") for each in person.games()]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("edition,", "left,yes,yes,yes,yes\r\nedition,", "player-count"),
        ("edition,", "left,yes,yes,yes,\r\nedition,", "player-count"),
        ("edition,", "left,yes,yes,yes\r\nedition,", "player-count"),
        ("edition,", "left,perhaps,,,\r\nedition,", "not-yes-or-no"),
        ("edition,", "in_standings,never\r\nedition,", "not-yes-or-no"),
        ("edition,", "at_least,2000000\r\nedition,", "too-many-rounds"),
        ("edition,", "target,100\r\nedition,", "two-lengths"),
        ("2020-02-02,1\r\n", "2020-02-02,6\r\n", "not-a-number"),
        ("Round,Ana,Ben", "Round,Ana,ana", "same-name"),
    ],
)
def test_an_edited_game_csv_is_held_to_the_rules_of_the_pages(host, guest, old, new, code):
    game = host.starts(playing=BOOKLET[:1], date="2020-02-02")
    file = host.get(game.links["csv_url"]).data.decode()
    assert old in file
    assert codes(guest.imports(file.replace(old, new).encode())) == [code]


def setup_of(game):
    return game["changes"][0]["setup"]


def takes_a_seat_away(game):
    """For one step, which Undo would go back to."""
    fewer = setup_of(game) | {"seats": setup_of(game)["seats"][:2]}
    game["changes"] += [{"setup": fewer}, {"setup": setup_of(game)}]


def has_too_many_openings(game):
    openings = [{"round": number, "seat": 0, "sets": "r1 r2 r3", "needed": 30} for number in range(1, 1002)]
    game["changes"].append({"openings": openings})


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (lambda game: setup_of(game).update(target=100), "but not both"),
        (lambda game: setup_of(game).update(rounds=None, target=100), "has no points"),
        (lambda game: setup_of(game)["seats"][1].update(person=0), "Two players are called Ana"),
        (lambda game: game.update(taps=[["start", 1, [0, 0]]]), "Nobody has that seat"),
        (
            lambda game: game["changes"][1]["rounds"][0]["entry"].update(racks=["", 9999, 1, 1]),
            "one rack cannot add up",
        ),
        (lambda game: [seat.update(left=True) for seat in setup_of(game)["seats"]], "At least two players"),
        (lambda game: game.update(people=["Ana", "Ben", "Cy", "ana"]), "Two players are called Ana"),
        (takes_a_seat_away, "not a complete scorebook"),
        (has_too_many_openings, "at most 1000 saved openings"),
    ],
)
def test_an_edited_scorebook_file_is_held_to_the_rules_of_the_pages(host, guest, edit, why):
    host.starts("runo", playing=BOOKLET[:1])
    file = host.get("/scorebook.json").json
    edit(file["games"][0])
    response = brings(guest, file)
    assert (response.status_code, why in words(response)) == (422, True), words(response)


def test_nobody_at_a_clubs_table_begins_with_points_from_a_file(host, guest):
    host.starts_evening(["Ana", "Ben", "Cy"]).plays()
    file = host.get("/scorebook.json").json
    setup_of(file["games"][0])["seats"][0]["carried"] = 50
    assert "everyone begins at 0" in words(brings(guest, file))


def test_a_longer_file_adds_no_round_that_the_rules_here_cannot_score(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    guest.imports(host.get(game.links["csv_url"]).data)
    (copy,) = guest.games()
    copy.change(house_rules={"blocked": "difference"})
    game.play([None] * 4)
    assert guest.imports(host.get(game.links["csv_url"]).data).status_code == 201
    assert (copy.racks, len(guest.games())) == (BOOKLET[:1], 2)


def as_an_edited_csv_left_it(changes):
    for change in changes:
        if setup := change.get("setup"):
            setup.update(at_least=2_000_000, seats=[seat | {"left": True} for seat in setup["seats"]])
        for played in change.get("rounds", ()):
            played["starter"] = 5


def test_the_export_of_a_game_that_the_previous_release_let_in_imports(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    file = host.get("/scorebook.json").json | {"version": 2}
    as_an_edited_csv_left_it(file["games"][0]["changes"])
    file["games"][0]["people"][2] = "Ana"
    brings(guest, file)
    (copy,) = guest.games()
    assert (copy.column("name"), copy.column("total")) == (["Ana", "Ben", "Ana (2)", "Dee"], game.column("total"))
    assert_works(guest, copy)


def test_a_first_format_file_with_one_name_twice_imports_as_two_players(host):
    file = json.loads((FIXTURES / "scorebook-1.json").read_bytes())
    file["games"] = file["games"][:1]
    first, second = file["games"][0]["seats"][:2]
    first["alias"], second["alias"] = second["player"], None
    brings(host, file)
    (game,) = host.games()
    assert game.column("name")[:2] == [f"{second['player']} (2)", second["player"]]
    assert_works(host, game)


@pytest.fixture
def open_edited(tmp_path, make_app, database_url):
    """Opens a database of an earlier release after an edit, and returns its owner and its first game."""

    def opened(format, edit):
        file = Path(shutil.copy(FIXTURES / f"database-{format}.sqlite3", tmp_path))
        with closing(sqlite3.connect(file)) as connection, connection:
            edit(connection)
            # Histories are cached by version, and other tests open the same fixture unedited.
            connection.execute("UPDATE games SET version = hex(randomblob(6))")
            (link,) = connection.execute("SELECT score_link FROM games WHERE id = 1").fetchone()
        restore(locate(tmp_path / "data", database_url), file)
        person = Person(app := make_app(DATABASE_URL=database_url))
        with app.app_context():
            person.get(f"/s/{households()[0].link}")
        return person, next(game for game in person.games() if game.link == link)

    return opened


@pytest.mark.both_databases
def test_a_first_format_database_with_one_name_twice_opens_with_two_players(open_edited):
    def edit(connection):
        connection.execute("UPDATE seats SET alias = 'Ben' WHERE game_id = 1 AND seat = 0")

    person, game = open_edited("0001", edit)
    assert game.column("name")[:2] == ["Ben (2)", "Ben"]
    assert_works(person, game)


@pytest.mark.both_databases
def test_a_database_of_the_previous_release_is_mended(open_edited):
    def edit(connection):
        first = "SELECT player_id FROM seats WHERE game_id = 1 AND number = 0"
        connection.execute(f"UPDATE seats SET player_id = ({first}) WHERE game_id = 1 AND number = 1")
        connection.execute("UPDATE games SET version = 'edited' WHERE id = 1")  # other tests have cached the original
        for number, text in connection.execute("SELECT number, change FROM changes WHERE game_id = 1").fetchall():
            as_an_edited_csv_left_it([change := json.loads(text)])
            stored = (json.dumps(change), number)
            connection.execute("UPDATE changes SET change = ? WHERE game_id = 1 AND number = ?", stored)

    person, game = open_edited("0004", edit)
    first, second = game.column("name")[:2]
    assert (second, any(game.column("left"))) == (f"{first} (2)", False)
    assert second in person.standings()
    assert_works(person, game)
