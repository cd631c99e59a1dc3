"""The roster, the sheets, and a club that moves to another scorebook."""

import pytest

from companion.clubs.forms import read_names
from companion.hosting.backups import back_up, restore
from companion.storage.location import locate
from tests.people import FOUR, Person, pdf_pages, words


@pytest.mark.parametrize(
    ("pasted", "names"),
    [
        ("Ana\r\n\r\n Ben  Berg \n", ["Ana", "Ben Berg"]),
        ("Ana, Ben; Cy,", ["Ana", "Ben", "Cy"]),
        ("Berg, Ana\nBerg, Ben,", ["Berg, Ana", "Berg, Ben"]),
        ("1. Ana\n2) Ben\n- Cy\n• Dee", FOUR),
        ("Ana\tBerg\nBen\t\n", ["Ana Berg", "Ben"]),
    ],
)
def test_a_pasted_list(pasted, names):
    assert read_names(pasted) == names


def test_a_list_with_a_fault_is_kept_and_adds_nobody(host):
    response = host.submit("/club/members", names="Ana\nBen\nana")
    assert (response.status_code, "Two players are called Ana" in words(response)) == (422, True)
    assert "Ana\nBen\nana</textarea>" in response.text


def test_members_exist_without_having_played(host):
    assert "2 members were added" in words(host.submit("/club/members", names="Corrie\nWim"))
    assert "the same person as Corrie?" in words(host.submit("/club/members", names="Corry"))
    game = host.starts(players=["Ana", "Wim"])
    host.submit(f"{game.page}/delete")
    host.submit(f"/history/{host.get('/scorebook.json').json['games'][0]['uid']}/erase")
    assert list(host.player_ids()) == ["Corrie", "Wim"]
    host.submit("/club/members/change", player=host.player_ids()["Wim"])
    assert "Wim" not in host.reads("/club/new")


def test_merging_a_member_who_never_played_can_be_undone(host):
    host.submit("/club/members", names="Corrie\nWim")
    ids = host.player_ids()
    merged = host.submit("/players", leaving=ids["Wim"], staying=ids["Corrie"])
    assert list(host.player_ids()) == ["Corrie"]
    host.undoes(merged)
    assert host.player_ids() == ids


def test_a_merged_player_has_one_line_in_the_season(host):
    for players in (["Ana", "Ben"], ["Anna", "Ben"]):
        host.starts_evening(players).plays()
    host.reads("/club/season")
    ids = host.player_ids()
    host.submit("/players", leaving=ids["Anna"], staying=ids["Ana"])
    assert "1 Ana 2 +2 2 2 Ben 0 −2 2" in host.reads("/club/season")
    assert "2 members Ana" in host.reads("/club/members")


@pytest.mark.both_databases
@pytest.mark.parametrize("way", ["file", "brought along", "both"])
def test_a_club_moves_whole(host, guest, way):
    tournament = host.starts_evening(["Gus", "Hal"], title="Open", in_season=False, date="2026-01-01")
    tournament.plays(), tournament.finish()
    evening = host.starts_evening(FOUR, ranking="places", title="Spring cup")
    evening.plays()
    evening.plays(top=4)
    host.submit(f"{evening.page}/arrive", names="Xan")
    host.submit(f"{evening.page}/leave", player=host.player_ids()["Ben"])
    host.submit("/club/members", names="Wim")
    host.submit("/club/links", name="The Jokers")
    host.submit("/club/season", best=5)
    card, file = evening.cards()[0], host.get("/scorebook.json")
    assert [link for link in (card, evening.members, evening.api) if link[-32:-8] in file.text] == []
    pages = ["/club", "/club/season", "/club/members"]
    before = [host.reads(page) for page in pages]

    guest.starts(players=["Ana", "Zed"])
    if way != "brought along":
        for _ in range(2):
            guest.upload("/import/scorebook", file.data)
    if way != "file":
        host.submit(f"{guest.scorebook_url}/copy")
        assert "Final, table 1" in guest.reads(card)
    guest.get("/club/cards.html")
    assert [guest.reads(page) for page in pages] == before
    assert guest.get("/scorebook.json").json["club"] == file.json["club"]


@pytest.mark.both_databases
def test_a_backup_holds_the_club_with_its_links(app, host, make_app, tmp_path):
    evening = host.starts_evening(FOUR)
    evening.plays()
    card = evening.cards()[0]
    back_up(app.config["LOCATION"], tmp_path / "backup")
    restore(locate(tmp_path / "elsewhere", None), tmp_path / "backup")
    member = Person(make_app("elsewhere"))
    assert member.reads(evening.members) == Person(app).reads(evening.members)
    assert "Sitting 1, table 1" in member.reads(card)


def test_the_sheets(host, guest, pango):
    evening = host.starts_evening(["=Ana", "<b>Ben", "Cy", "Dee", "Eli"])
    evening.plays()
    base = f"{evening.members}/evenings/{evening.page[-32:]}"
    tables = [table["players"] for table in evening.state["sittings"][0]["tables"]]
    (seating,) = pdf_pages(guest.get(f"{base}/seating.pdf").data)
    assert all(f"Table {number} {' '.join(names)}" in seating for number, names in enumerate(tables, 1))
    sheets = pdf_pages(guest.get(f"{base}/scoresheets.pdf").data)
    assert [" ".join(names) in sheet for names, sheet in zip(tables, sheets, strict=True)] == [True, True]
    for url in (f"{base}/ranking", f"{evening.members}/season"):
        assert "<b>Ben 1 +" in pdf_pages(guest.get(f"{url}.pdf").data)[0]
        assert ",'=Ana," in guest.get(f"{url}.csv").text
    assert guest.get(f"{base}/seating.csv").text.splitlines()[-1].startswith("1,2,2,")
    for paper in ("a4", "letter"):
        assert [
            page.count("Table") for page in pdf_pages(host.get(f"/club/cards.pdf?tables=5&paper={paper}").data)
        ] == [4, 1]


def test_a_family_sees_one_entry(host):
    game = host.starts(playing=[["", 1, 2, 3]])
    pages = ["/", "/new", "/history", "/standings", "/scorebook", "/players", game.page, f"{game.page}/settings"]
    assert sum(host.get(page).text.count("/club") for page in pages) == 1
    assert "club" not in host.get("/scorebook.json").json


def test_a_roster_without_games_is_not_left_behind_unasked(host, guest):
    host.starts()
    guest.submit("/club/members", names="Corrie\nWim")
    assert "on this phone 0 games" in guest.reads(host.scorebook_url)
    guest.submit(f"{host.scorebook_url}/copy")
    assert "2 members Corrie" in host.reads("/club/members")
