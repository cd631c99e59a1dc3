import pytest

from companion.scorebook.players import current_names
from companion.storage.database import reading
from companion.storage.links import follow_scorebook_link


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
