import re

import pytest

from companion.exchange import importing
from tests.exchange.test_importing_again import CORRECTED, HEAD, MARCH_6, MARCH_20, imports, points
from tests.exchange.test_scorebook_file import brings, exported, rows
from tests.people import BOOKLET, Person, words


def undoes(person, which=0):
    """Undoes one of the imports that can be undone, counted from the latest."""
    keys = re.findall(r'name="key" value="(\w+)"', person.get("/imports").text)
    return words(person.submit("/imports/undo", key=keys[which]))


@pytest.mark.both_databases
def test_an_import_can_be_undone_tomorrow_on_another_phone_and_then_made_again(app, host, monkeypatch):
    host.starts(players=["Ana", "Eli"])
    before = exported(host), rows(app)
    imports(host, HEAD + MARCH_6 + MARCH_20)
    monkeypatch.setattr(importing, "GIVEN_UP_AFTER", 0)
    with app.app_context():
        importing.clear_away()
    monkeypatch.undo()
    other = Person(app)
    other.get(host.scorebook_url)
    key = other.form_on("/imports")["key"]
    for _tap in range(2):
        assert "This import was undone" in words(other.submit("/imports/undo", key=key))
    assert (exported(host), rows(app)) == before
    assert imports(host, HEAD + MARCH_6 + MARCH_20) == ["added", "added"]


@pytest.mark.both_databases
@pytest.mark.parametrize(("text", "status"), [(MARCH_6 + "2020-03-06,3,-1,-2\n", "continued"), (CORRECTED, "replaced")])
def test_games_that_it_continued_or_replaced_are_as_they_were(host, text, status):
    imports(host, HEAD + MARCH_6)
    before = exported(host), points(host)
    for _time in range(2):
        assert imports(host, HEAD + text, differing="replace") == [status]
        undoes(host)
        assert (exported(host), points(host)) == before
    undoes(host)
    assert exported(host).count(b'"uid"') == 0


def test_what_was_scored_since_is_not_lost(host):
    imports(host, HEAD + MARCH_6)
    imports(host, HEAD + MARCH_6 + "2020-03-06,3,-1,-2\n")
    [game] = host.games()
    game.correct("row-1", ["", 50, 4])
    assert "1 game keeps its imported rounds" in undoes(host)
    assert len(game.state["rounds"]) == 3
    assert "1 game is in History, under Deleted games" in undoes(host)
    assert host.games() == []
    assert "Ana +55" in host.reads("/history?deleted=1")


@pytest.mark.both_databases
def test_a_copied_scorebook_goes_with_its_evenings_members_and_saved_rules(app, host, guest):
    guest.starts_evening(["Gil", "Hal", "Ida", "Jo"]).plays()
    guest.submit("/house-rules", name="Theirs", edition="xp", loss_cap="50")
    host.starts_evening(["Ana", "Ben", "Cy", "Gil"]).plays()
    before = exported(host), rows(app)
    assert "1 game was added" in words(guest.submit(f"{host.scorebook_url}/copy"))
    undoes(host)
    assert (exported(host), rows(app)) == before


def test_newer_rounds_from_a_scorebook_file_can_be_undone(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    brings(guest, exported(host))
    before = exported(guest)
    game.join("Eli")
    game.correct("r1", ["", 50, 16, 3])
    assert "Newer rounds and corrections were added" in brings(guest, exported(host))
    undoes(guest)
    assert guest.games()[0].column("total") == [24, -5, -16, -3]
    assert exported(guest) == before
    assert "Newer rounds and corrections were added" in brings(guest, exported(host))


def test_only_its_own_scorebook_can_see_or_undo_an_import(host, guest):
    imports(host, HEAD + MARCH_6)
    key = host.form_on("/imports")["key"]
    guest.starts()
    assert "nothing to undo" in words(guest.submit("/imports/undo", key=key))
    assert "was added" not in guest.reads(f"/imports?key={key}")
    assert len(host.games()) == 1


@pytest.mark.both_databases
def test_an_import_on_which_a_later_one_built_waits_for_that_one(host):
    for text in (MARCH_6, CORRECTED, MARCH_6.replace("9,-5", "11,-7")):
        imports(host, HEAD + text, differing="replace")
    assert "Undo that import first" in undoes(host, 1)
    assert points(host)["Ana"] == 9
    undoes(host)
    undoes(host)
    assert points(host)["Ana"] == 7
