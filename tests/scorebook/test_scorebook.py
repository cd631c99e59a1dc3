"""A scorebook's history, players, saved rules and standings."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import delete, event, update

from companion.scorebook.standings import Period, head_to_head
from companion.storage.database import db, writing
from companion.storage.links import follow_scorebook_link
from companion.storage.models import Setting, StoredSeat, StoredTally
from tests.people import BOOKLET, Person, seated, words

pytestmark = pytest.mark.both_databases

TWO = ["Ana", "Ben"]


def titles(page):
    return [int(day) for day in re.findall(r"Game-(\d+)", page)]


def test_history_is_newest_first_paged_filtered_and_searched(host):
    for day in [*range(1, 26), 3]:
        players = TWO if day % 5 else ["Ana", "Çy"]
        host.starts("xp" if day % 2 else "runo", players, title=f"Game-{day}", date=f"2026-03-{day:02}", note=f"{day}%")
    first = host.get("/history").text
    older = host.reads(re.search(r'href="(/history\?day=[^"]+)', first)[1].replace("&amp;", "&"))
    assert titles(first + older) == sorted([*range(1, 26), 3], reverse=True)
    assert titles(host.reads(f"/history?edition=xp&player={host.player_ids()['Çy']}")) == [25, 15, 5]
    searches = {"çY GAME-2": [25, 20], "2026-03-07": [7], "14%": [14], "_": []}
    assert {
        text: titles(host.get("/history", query_string={"q": text}).text.partition("</form>")[2]) for text in searches
    } == searches


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_game_is_dated_in_the_phones_time_zone(host, zone):
    host.client.set_cookie("companion-zone", zone)
    days = [datetime.now(ZoneInfo(zone)).date().isoformat()]
    dated = host.starts().state["date"]
    assert dated in [*days, datetime.now(ZoneInfo(zone)).date().isoformat()]


def test_deleting_can_be_undone_and_erasing_says_only_what_it_did(app, host):
    game = host.starts(players=["Rumpelstiltskin", "Ben"])
    deleted = host.submit(f"{game.page}/delete")
    erase = re.search(r"/history/\w+/restore", deleted.text)[0].replace("restore", "erase")
    assert host.get(game.page).status_code == 404
    host.undoes(deleted)
    assert (host.submit(erase).status_code, host.get(game.page).status_code) == (409, 200)
    host.submit(f"{game.page}/delete")
    host.submit(erase)
    assert host.undoes(deleted).status_code == 404
    files = [file for file in app.config["LOCATION"].folder.iterdir() if file.is_file()]
    assert [file for file in files if b"umpelstiltskin" in file.read_bytes()] == []


def test_a_scorebook_is_erased_only_when_confirmed_and_alone(host, guest):
    game, other = host.starts(), guest.starts()
    host.get(game.page)
    assert "Nothing was deleted" in words(host.submit("/scorebook/erase", word="yes"))
    after = words(host.submit("/scorebook/erase", word="Delete "))
    assert ("safe" in after, "can no longer open" in after) == (False, False)
    assert [host.get(each.api).status_code for each in (game, other)] == [404, 200]


def test_renaming_and_merging_players_can_be_undone(host):
    first, second = host.starts(players=TWO), host.starts(players=["Anna", "Ben"])
    ids, version = host.player_ids(), first.version
    assert "already in this scorebook" in words(host.submit("/players", player=ids["Anna"], name="ana"))
    assert "played in the same game" in words(host.submit("/players", leaving=ids["Ana"], staying=ids["Ben"]))
    merged = host.submit("/players", leaving=ids["Anna"], staying=ids["Ana"])
    renamed = host.submit("/players", player=ids["Ana"], name="Ann")
    assert first.column("name") == second.column("name") == list(host.player_ids()) == ["Ann", "Ben"]
    assert first.version != version
    host.undoes(renamed)
    host.undoes(merged)
    assert (first.column("name"), second.column("name")) == (TWO, ["Anna", "Ben"])


def test_a_deleted_game_neither_blocks_a_merge_nor_keeps_its_players_listed(host):
    host.starts(players=TWO), host.starts(players=["Anna", "Ben"])
    host.submit(f"{host.starts(players=['Ana', 'Anna', 'Zed']).page}/delete")
    ids = host.player_ids()
    host.submit("/players", leaving=ids["Anna"], staying=ids["Ana"])
    assert (list(host.player_ids()), "Zed" in host.get("/new").text) == (TWO, False)
    host.submit("/players", player=ids["Ben"], name="Zed")
    assert list(host.player_ids()) == ["Ana", "Zed"]


def test_saved_house_rules_are_offered_edited_and_forgotten_with_an_undo(host):
    def next_game():
        host.submit("/new", seated(*TWO), edition="saved:Gran's")
        return host.games()[0].state["house_rules"]

    host.submit("/new", seated(*TWO), edition="xp", joker_penalty="40", wrap="true", save_as="Gran's")
    assert next_game() == {"joker_penalty": 40, "wrap": True}
    assert "Choose another name" in words(host.submit("/new", seated(*TWO), edition="xp", save_as="gran's"))
    url = "/house-rules?edit=Gran's"
    edited = host.submit(url, host.form_on(url), joker_penalty="45", wrap="")
    assert next_game() == {"joker_penalty": 45}
    host.undoes(edited)
    forgotten = host.submit("/house-rules/forget", name="Gran's")
    assert ("Gran" in host.get("/new").text, host.submit("/house-rules/forget", name="Gran's").status_code) == (
        False,
        404,
    )
    host.undoes(forgotten)
    assert (next_game(), len(host.games())) == ({"joker_penalty": 40, "wrap": True}, 4)


def test_standings_add_points_within_one_way_of_scoring(host):
    host.starts(players=TWO, playing=[["", "7 9 j"], [None, None], [11, ""]], date="2026-05-01")
    host.starts(players=TWO, playing=[["", 9], [9, ""]], date="2026-06-01")
    host.starts("classic", TWO, [["j j", ""]], date="2025-01-01")
    host.submit(f"{host.starts(players=TWO, playing=[['', 99]] * 2).page}/statistics", counts="no")

    def columns(names, **more):
        return {name: [getattr(line, each) for each in names.split()] for name, line in host.standings(**more).items()}

    assert columns("place games_won games rounds_won rounds") == {"Ana": [1, 2, 2, 2, 5], "Ben": [2, 1, 2, 3, 5]}
    figures = "points best_round average_rack jokers"
    assert columns(figures) == {"Ana": [30, 41, 10, 0], "Ben": [-30, 11, 25, 1]}
    assert columns(figures, system_number=1) == {"Ana": [-60, None, 60, 2], "Ben": [60, 60, None, 0]}
    assert list(host.standings(order="rounds_won")) == ["Ben", "Ana"]
    against = host.get(f"/standings?player={host.player_ids()['Ana']}").text.partition("Behind")[2]
    assert re.findall(r"<td>(\d)</td>", against)[:3] == ["1", "1", "0"]
    assert "must not be before the first date" in words(host.get("/standings?first=2026-01-02&last=2026-01-01"))


def test_standings_are_derived_afresh_when_the_scoring_has_changed(app, host, make_app, database_url):
    host.starts(playing=BOOKLET)
    right = host.standings()
    with app.app_context(), writing(follow_scorebook_link(host.scorebook_url[-32:]).id):
        db.session.execute(update(StoredTally).values(points=999))
        db.session.execute(update(StoredSeat).values(rank=1))
    make_app(DATABASE_URL=database_url)
    assert host.standings() != right
    with app.app_context(), writing(None):
        db.session.execute(delete(Setting).where(Setting.name == "scoring"))
    make_app(DATABASE_URL=database_url)
    assert host.standings() == right


def test_no_page_makes_a_query_for_each_row(app):
    queries = []
    with app.app_context():
        event.listen(db.engine, "before_cursor_execute", lambda *_: queries.append(1))

    def counts(games):
        host = Person(app)
        for count in range(games):
            game = host.starts(players=[f"A{count}", "B"], playing=[["", 1]] * games, open=True)
        found = []
        for url in (game.page, "/", "/history", "/standings", "/players", "/new"):
            queries.clear()
            host.get(url)
            found.append(len(queries))
        return found

    assert counts(1) == counts(6)


def test_a_merge_never_gives_one_player_two_seats_of_a_game(host):
    both, renamed = host.starts(players=["Ana", "Anna"]), host.starts(players=["Ana", "Anna"])
    host.starts(players=["Anna", "Ben"])
    host.submit(f"{renamed.page}/players/names", seated(*TWO), since=1)
    host.submit(f"{both.page}/delete")
    ids = host.player_ids()
    host.submit("/players", leaving=ids["Anna"], staying=ids["Ana"])
    host.submit(re.search(r"/history/\w+/restore", host.get("/history?deleted=1").text)[0])
    renamed.undo()
    assert both.column("name") == renamed.column("name") == ["Ana", "Anna"]


@pytest.mark.parametrize("member", ["Ana", "Anna"])
def test_undoing_a_merge_leaves_the_members_as_they_were(host, member):
    host.starts(players=TWO), host.starts(players=["Anna", "Ben"])
    host.submit("/club/members", names=member)
    ids, members = host.player_ids(), host.reads("/club/members")
    host.undoes(host.submit("/players", leaving=ids["Anna"], staying=ids["Ana"]))
    assert host.reads("/club/members") == members


def test_whoever_gave_up_a_seat_met_nobody_in_that_game(host):
    host.starts(players=TWO, playing=[["", 5]], rounds=1)
    game = host.starts(players=["Ana", "Cy"], playing=[["", 5]], rounds=1)
    host.submit(f"{game.page}/players/names", seated("Dee", "Cy"), since=2)
    with host.app.app_context():
        scorebook = follow_scorebook_link(host.scorebook_url[-32:])
        assert head_to_head(scorebook.id, Period(), host.standings()["Ana"].player_id) == [("Ben", 1, 0, 0)]


def test_a_joker_counts_wherever_its_rack_does(host):
    host.starts("tournament", TWO, playing=[["", {"unopened": "unable", "rack": "j 4"}]]).change(edition="classic")
    line = host.standings()["Ben"]
    assert (line.average_rack, line.jokers) == (34, 1)


def test_a_new_name_never_gives_one_player_two_seats_of_a_deleted_game(host):
    host.starts(players=TWO)
    host.submit(f"{host.starts(players=['Ana', 'Zed']).page}/delete")
    assert "played in the same game" in words(host.submit("/players", player=host.player_ids()["Ana"], name="Zed"))


def test_copying_a_game_that_was_deleted_there_says_so_and_keeps_the_original(host, guest):
    own = guest.starts(playing=BOOKLET[:1])
    host.upload("/import/scorebook", guest.get("/scorebook.json").data)
    host.submit(f"{host.games()[0].page}/delete")
    assert "under Deleted games" in words(guest.submit(f"{host.scorebook_url}/copy"))
    assert own.racks == BOOKLET[:1]


def test_undo_never_gives_a_merged_player_two_seats(host):
    game = host.starts(players=["Ana", "Ben"], playing=[["", 5]])
    host.starts(players=["Ben", "Dee"])
    url = f"{game.page}/players/names"
    host.submit(url, host.form_on(url), {"players-1": "Cy"})
    ids = host.player_ids()
    host.submit("/players", leaving=ids["Ana"], staying=ids["Ben"])
    assert (game.undo().status_code, game.column("name")) == (422, ["Ben", "Cy"])
