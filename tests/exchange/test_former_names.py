import pytest

from companion.scorebook.players import current_names
from companion.storage.database import reading
from companion.storage.links import follow_scorebook_link
from tests.exchange.test_scorebook_file import brings, exported
from tests.exchange.test_undoing import undoes


def former_names(app, person):
    link = person.scorebook_url[-32:]
    with app.app_context():
        scorebook = follow_scorebook_link(link)
        with reading():
            return current_names(scorebook.id)


@pytest.mark.both_databases
def test_a_former_name_follows_its_player_through_renames_and_merges(app, host):
    host.starts(players=["Ana", "Corry"])
    host.starts(players=["Ana", "Cornelia"])
    ids = host.player_ids()
    host.submit("/players", player=ids["Corry"], name="Cor")
    host.submit("/players", leaving=ids["Corry"], staying=ids["Cornelia"])
    assert former_names(app, host) == {"corry": "Cornelia", "cor": "Cornelia"}
    host.starts(players=["Ana", "Corry"])
    assert former_names(app, host) == {"cor": "Cornelia"}


@pytest.mark.both_databases
def test_former_names_travel_in_the_scorebook_file_and_go_with_its_undo(app, host, guest):
    host.starts(players=["Ana", "Corry"])
    host.submit("/players", player=host.player_ids()["Corry"], name="Cor")
    guest.starts(players=["Cor", "Eli"])
    brings(guest, exported(host))
    assert former_names(app, guest) == {"corry": "Cor"}
    undoes(guest)
    assert former_names(app, guest) == {}
