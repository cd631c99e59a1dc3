import io
import json
import time
from datetime import date

import pytest
from sqlalchemy import func, select

from companion.clubs.evening import newest_evening
from companion.clubs.organising import seat_tables, swap_players
from companion.exchange import importing, scorebook_file
from companion.exchange.matching import Matcher
from companion.games import store
from companion.games.starting import NewGame, new_game
from companion.hosting.households import households
from companion.rules.problems import TooLarge
from companion.scorebook import saved_rules
from companion.scorebook.views.home import summarise
from companion.storage.database import db, reading
from companion.storage.links import follow_scorebook_link
from companion.storage.models import Game, Player, Scorebook
from tests.people import BOOKLET, Person, codes, words
from tests.servers import until


def exported(person):
    return person.get("/scorebook.json").data


def brings(person, file):
    return words(person.upload("/import/scorebook", file if isinstance(file, bytes) else json.dumps(file).encode()))


def rows(app):
    with app.app_context(), reading():
        return [db.session.scalar(select(func.count()).select_from(model)) for model in (Scorebook, Game, Player)]


def evening_of(person):
    scorebook = follow_scorebook_link(person.scorebook_url[-32:])
    return newest_evening(scorebook.id)


def many_games(person, count):
    person.starts(playing=BOOKLET)
    file = json.loads(exported(person))
    return file | {"games": [file["games"][0] | {"uid": f"{at:032x}"} for at in range(count)]}


@pytest.mark.both_databases
def test_a_scorebook_moves_whole_and_once(host, guest):
    game = host.starts(playing=BOOKLET[:2], house_rules={"wrap": True}, title="Friday", note="a\nb")
    game.correct("r1", ["", "r7 j", 1, 2])
    game.remove("r2")
    game.tap("start")
    host.post(f"{game.api}/openings", json={"round": 1, "seat": 0, "sets": "r1 r2 r3"})
    host.submit(f"{game.rematch().page}/delete")
    host.imports("Ana,Søren\n5,-5\n".encode(), "classic")
    host.submit("/house-rules", name="Ours", edition="xp", loss_cap="50")
    file = exported(host)
    assert game.link.encode() not in file

    assert "3 games were added" in brings(guest, file)
    assert "0 games were added. 3 games are already in your scorebook" in brings(guest, b"\xef\xbb\xbf" + file)
    assert exported(guest) == file
    assert guest.reads("/standings") == host.reads("/standings")


@pytest.mark.both_databases
def test_a_newer_file_brings_its_rounds_and_corrections_and_an_older_one_changes_nothing(host, guest):
    game = host.starts(playing=BOOKLET[:1])
    older = exported(host)
    brings(guest, older)
    [copy] = guest.games()
    guest.submit("/players", player=guest.player_ids()["Ben"], name="Benny")
    for racks in BOOKLET[1:]:
        game.play(racks)
    game.correct("r1", ["", 50, 16, 3])

    assert "Newer rounds and corrections were added to 1 game" in brings(guest, exported(host))
    assert "already in your scorebook" in brings(guest, older)
    assert (copy.column("total"), copy.column("name")[1]) == ([21, -99, 45, 33], "Benny")
    assert (len(guest.games()), guest.standings()["Cy"].games_won) == (1, 1)
    assert copy.undo().status_code == 200


def test_if_both_sides_changed_both_are_kept_once(host, guest):
    game = host.starts(playing=BOOKLET[:1], date="2020-02-02")
    brings(guest, exported(host))
    guest.games()[0].play(BOOKLET[1])
    game.play(BOOKLET[2])
    assert "1 game is different in the file. Both versions are kept" in brings(guest, exported(host))
    assert "already in your scorebook" in brings(guest, exported(host))
    game.play(BOOKLET[3])
    assert "Newer rounds and corrections were added" in brings(guest, exported(host))
    assert [len(each.state["rounds"]) for each in guest.games()] == [3, 2]
    assert guest.standings()["Ana"].rounds == 2


def test_a_file_with_a_deleted_game_says_where_it_is(host):
    game = host.starts()
    file = exported(host)
    host.submit(f"{game.page}/delete")
    assert "1 game is in History, under Deleted games" in brings(host, file)


def test_a_newer_file_says_which_games_were_deleted_or_left_out_at_its_source(host, guest):
    games = [host.starts(playing=BOOKLET[:1], date=f"2020-02-0{day}") for day in (1, 2, 3)]
    brings(guest, exported(host))
    host.submit(f"{games[0].page}/delete")
    host.submit(f"{games[1].page}/statistics", counts="no")
    said = brings(guest, exported(host))
    assert "1 game is marked as deleted in the file. It still counts in your scorebook. 1 Feb 2020" in said
    assert "1 game is marked in the file as not in the standings. It still counts in your scorebook. 2 Feb 2020" in said


def test_a_game_that_came_as_a_csv_does_not_count_again_with_its_scorebook(host, guest):
    game = host.starts(playing=BOOKLET[:2], date="2020-02-02")
    guest.imports(host.get(game.links["csv_url"]).data)
    game.play(BOOKLET[2])
    assert "Newer rounds and corrections were added to 1 game" in brings(guest, exported(host))
    assert guest.standings()["Ana"].rounds == 3


def test_a_large_file_brings_its_club(host, guest):
    host.starts_evening(["Ana", "Ben", "Cy", "Dee"]).plays()
    page = guest.upload("/import/scorebook", exported(host) + b" " * 200_000)
    while "Refresh" in page.headers:
        time.sleep(0.1)
        page = guest.get("/import/progress", follow_redirects=True)
    assert "1 game was added" in words(page)


@pytest.mark.both_databases
def test_a_newer_or_damaged_file_leaves_nothing_behind(app, host, guest, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH", 10)
    file = many_games(host, 8)
    guest.starts(players=["Eli", "Fay"])
    before = rows(app)
    assert "newer version" in brings(guest, file | {"version": file["version"] + 1})
    assert "not a complete scorebook" in brings(guest, json.dumps(file).encode()[:-20])
    file["games"][7]["people"] = []
    for person in (guest, Person(app)):
        assert "Game 8 in the file" in brings(person, file)
    assert rows(app) == before


@pytest.mark.both_databases
def test_an_import_under_way_shows_only_its_progress_and_an_abandoned_one_is_cleared_away(app, host, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH", 1)
    game = host.starts(players=["Eli", "Fay"])
    link, before, seen = host.scorebook_url[-32:], rows(app), {}

    def games():
        yield new_game(NewGame(edition="xp", players=["Gil", "Hal"]), date(2020, 1, 1))
        game.play(["", 5])
        seen.update(
            players=list(host.player_ids()), games=summarise(follow_scorebook_link(link)).games, books=len(households())
        )
        seen.update(done=importing.progress_of(ticket.key)[0])
        raise KeyboardInterrupt

    with app.app_context():
        ticket = importing.begin_import(follow_scorebook_link(link))
        with pytest.raises(KeyboardInterrupt):
            importing.import_games(ticket, importing.FileContents(games(), 2), Matcher(ticket.into_id))
        assert seen == {"players": ["Eli", "Fay"], "games": 1, "books": 1, "done": 0.5}
        monkeypatch.setattr(importing, "GIVEN_UP_AFTER", 0)
        importing.clear_away()
    assert rows(app)[:2] == before[:2]


def test_a_large_file_is_imported_apart_while_a_page_shows_the_progress(host, guest):
    file = many_games(host, 120)
    page = guest.upload("/import/scorebook", json.dumps(file).encode())
    while "Refresh" in page.headers:
        time.sleep(0.1)
        page = guest.get("/import/progress", follow_redirects=True)
    assert "120 games were added" in words(page)
    assert guest.standings()["Cy"].games_won == 120


def test_saving_and_importing_obey_the_same_limits(host, guest, monkeypatch):
    file = many_games(host, 3)
    monkeypatch.setattr(store, "MOST_GAMES", 3)
    monkeypatch.setattr(scorebook_file, "MOST_GAMES", 3)
    host.starts(players=["Eli", "Fay"])
    assert "no room for more games" in brings(host, file)
    assert "3 games were added" in brings(guest, file)
    assert codes(guest.post("/api/games", json={"edition": "xp", "players": ["A", "B"]})) == ["scorebook-full"]

    game = host.starts()
    monkeypatch.setattr(store, "LARGEST_GAME", 600)
    assert codes(game.change(note="n" * 600)) == ["too-many-entries"]
    monkeypatch.setattr(store, "LARGEST_SCOREBOOK", 1000)
    assert codes(game.record(BOOKLET[0])) == ["scorebook-full"]
    assert game.state["rounds"] == []


def test_a_game_far_past_the_limit_is_refused_before_it_is_read(host):
    file = many_games(host, 2)
    file["games"][1]["changes"] = ["x" * 1000] * (store.LARGEST_GAME // 450)
    with pytest.raises(TooLarge, match="too many changes"):
        scorebook_file.read_scorebook(io.BytesIO(json.dumps(file).encode()))


def test_saved_rules_have_one_limit_too(host, guest, monkeypatch):
    host.starts()
    rules = [{"name": f"No. {at}", "edition": "xp", "house_rules": {"loss_cap": at}} for at in range(1001)]
    brings(guest, json.loads(exported(host)) | {"saved_rules": rules})
    assert len(json.loads(exported(guest))["saved_rules"]) == 1001
    monkeypatch.setattr(saved_rules, "MOST_SAVED_RULES", 1001)
    assert "holds at most" in words(guest.submit("/house-rules", name="More", edition="xp"))


@pytest.mark.both_databases
def test_a_sitting_that_was_seated_again_at_the_source_puts_nobody_at_two_tables(app, host, guest):
    evening = host.starts_evening(["Ana", "Ben", "Cy", "Dee"])
    evening.seat()
    brings(guest, exported(host))
    with app.app_context():
        record = evening_of(host)
        seat_tables(record, record.present, again=True)
    evening.tables()[0].play(["", 1, 2, 3])
    assert "1 game was not added to its club evening" in brings(guest, exported(host))
    [packed] = json.loads(exported(guest))["club"]["evenings"]
    assert (len(packed["tables"]), guest.get("/club", follow_redirects=True).status_code) == (1, 200)


def test_an_evening_whose_rules_were_changed_at_the_source_keeps_its_own_here(host, guest):
    evening = host.starts_evening(["Ana", "Ben", "Cy", "Dee"])
    evening.plays()
    brings(guest, exported(host))
    host.submit(f"{evening.page}/format", edition="xp", loss_cap=50, rounds=1, measure="points")
    evening.plays()
    said = brings(guest, exported(host))
    assert "1 game was added. 1 game is already in your scorebook. 1 game was not added to its club evening" in said


def test_rounds_played_after_a_swap_at_the_source_do_not_go_to_the_wrong_players(app, host, guest):
    evening = host.starts_evening(["Ana", "Ben", "Cy", "Dee"])
    evening.seat()
    brings(guest, exported(host))
    [table] = evening.tables()
    with app.app_context():
        record = evening_of(host)
        swap_players(record, *record.tables[0].players[:2])
    table.play(["", 1, 2, 3])
    brings(guest, exported(host))
    winners = [game.column("name")[game.column("wins").index(1)] for game in guest.games() if game.racks]
    assert winners == table.column("name")[:1]


def test_a_club_arrives_whole_from_a_file_that_is_large_enough_for_the_worker(host, guest):
    evening = host.starts_evening(["Ana", "Ben", "Cy", "Dee"])
    evening.plays()
    evening.seat(top=4)
    evening.plays()
    brings(guest, exported(host) + b" " * 3_000_000)
    until(lambda: "<progress" not in guest.get("/import/progress").text)
    assert json.loads(exported(guest))["club"] == json.loads(exported(host))["club"]
