import re

import pytest

from companion.hosting.households import host_link
from tests.people import BOOKLET, FOUR, Person, codes, words


def host_page(app):
    with app.app_context():
        return f"/host/{host_link()}"


def test_before_a_host_link_is_made_none_opens(guest):
    assert guest.get(f"/host/{'0' * 32}").status_code == 404


@pytest.mark.both_databases
def test_the_host_sees_every_scorebook_and_erases_one(app, host, guest):
    app.config.update(PHONE_URL="http://laptop.test:8000", OTHER_URLS=["http://other.test:8000"])
    app.extensions["backups"].back_up()
    kept, erased = host.starts(playing=BOOKLET), guest.starts(players=["<i>Eli", "Fay"])
    admin, page = Person(app), host_page(app)
    for said in (
        "laptop.test",
        "other.test",
        "firewall",
        "Last backup",
        "Ana, Ben, Cy",
        "<i>Eli and Fay",
        "30 more days",
    ):
        assert said in admin.reads(page)
    assert f"http://laptop.test:8000{host.scorebook_url}" in admin.get(page).text
    twice = [admin.submit(f"{page}/remove", scorebook=erased.links["scorebook_url"][-32:]) for _ in range(2)]
    assert [each.status_code for each in twice] == [200, 409]
    assert [admin.get(game.page).status_code for game in (kept, erased)] == [200, 404]


def test_many_scorebooks_come_a_page_at_a_time(app, host):
    for _ in range(21):
        Person(app).starts()
    pages = [host.get(f"{host_page(app)}?page={number}").text for number in (0, 1)]
    assert [(len(set(re.findall(r"/s/\w{32}", page))), "More scorebooks" in page) for page in pages] == [
        (20, True),
        (1, False),
    ]


def test_by_invitation_only_the_invited_start_a_scorebook(make_app, host):
    host.starts()
    app = make_app("closed", INVITE_ONLY=True)
    admin, visitor = Person(app), Person(app)
    refused = visitor.post("/api/games", json={"edition": "xp", "players": FOUR})
    assert (refused.status_code, codes(refused)) == (403, ["not-invited"])
    assert "need an invitation" in words(visitor.upload("/import/scorebook", host.get("/scorebook.json").data))
    assert "need an invitation" in visitor.reads("/")

    (invitation,) = re.findall(r"/s/\w{32}", admin.submit(f"{host_page(app)}/invite").text)
    assert "need an invitation" not in visitor.reads(invitation)
    assert visitor.starts(playing=BOOKLET).rematch().state["seen"] == 0
    assert visitor.imports(b"Ana,Ben\n5,-5\n").status_code == 201
