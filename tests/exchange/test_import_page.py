from tests.exchange.test_files import workbook
from tests.exchange.test_scorebook_file import exported, rows
from tests.people import fields_in, words

DOUBTFUL = b"Table,Gus,Mia,Notes\n7,41,0,\n7,0,12,close\n7,9,0,\n"


def answers(person, page, changes):
    return person.submit("/import", fields_in(page.text), changes)


def test_questions_are_answered_in_turn_and_only_what_was_seen_is_saved(host):
    page = host.upload("/import", DOUBTFUL, edition="classic")
    assert "Is “Table” a player" in words(page)
    page = answers(host, page, {"role-Table": "ignored"})
    assert "What do they mean?" in words(page)
    page = answers(host, page, {"scores": "penalties"})
    assert "Mia wins" in words(page)
    page = answers(host, page, {"scores": "winner-points", "save": 1})
    assert ("Nothing is saved yet" in words(page), host.get("/history").status_code) == (True, 403)
    assert "1 game was added" in words(answers(host, page, {"date": "2019-02-03", "save": 1}))
    [game] = host.games()
    assert (game.column("total"), game.state["date"]) == ([50, 12], "2019-02-03")


def test_a_slip_in_the_form_loses_neither_the_file_nor_the_answers(host):
    page = answers(
        host, host.upload("/import", DOUBTFUL, edition="xp"), {"role-Table": "ignored", "scores": "penalties"}
    )
    page = answers(host, page, {"skip": "four"})
    assert "row numbers" in words(page)
    assert "Gus −29" in words(answers(host, page, {"skip": "4"}))


def test_a_sheet_of_a_workbook_and_saved_house_rules_can_be_chosen(host):
    host.starts()
    host.submit("/house-rules", name="Ours", edition="xp", scoring="penalties")
    page = host.upload("/import", workbook(May=[["A", "B"], [5, -5]], June=[["C", "D"], [0, 2], [7, 0]]), edition="xp")
    page = answers(host, page, {"sheet": "June", "edition": "saved:Ours"})
    assert "D wins" in words(page)


def test_the_first_correction_to_a_workbook_with_two_sheets_is_kept(host):
    def sheet(*rows):
        return [["Date", "Ana", "Ben", "Cy", "Kesto"], *rows]

    data = workbook(May=sheet(["2024-05-03", 0, 5, 9, 35], ["", 3, 5, 0, 30]), June=sheet(["2024-06-07", 4, 0, 12, 20]))
    page = answers(host, host.upload("/import", data, edition="xp"), {"role-Kesto": "ignored", "save": 1})
    assert "Nothing is saved yet" in words(page)
    assert "2 games were added" in words(answers(host, page, {"save": 1}))
    assert list(host.player_ids()) == ["Ana", "Ben", "Cy"]


def test_a_second_tap_on_save_adds_nothing_and_says_what_the_first_did(host):
    host.imports(b"Ana,Ben\n5,-5\n")
    page = answers(host, host.upload("/import", b"Ana,Ben\n5,-5\n", edition="sabra-2019"), {"again": "true"})
    for _tap in range(2):
        assert "1 game was added" in words(answers(host, page, {"save": 1, "once": "tap"}))
    assert len(host.games()) == 2


def test_a_second_tap_whose_first_answer_was_lost_leads_to_the_same_new_scorebook(app, host):
    page = host.upload("/import", b"Ana,Ben\n5,-5\n", edition="xp")
    host.post("/import", data={"csrf_token": host.token, **fields_in(page.text), "save": 1, "once": "tap"})
    assert "1 game was added" in words(answers(host, page, {"save": 1, "once": "tap"}))
    assert rows(app)[:2] == [1, 1]


def test_a_scorebook_file_that_is_sent_twice_is_one_import(host, guest):
    host.starts()
    guest.starts(players=["Eli", "Fay"])
    for _tap in range(2):
        assert "1 game was added" in words(guest.upload("/import/scorebook", exported(host), once="tap"))
    assert guest.reads("/imports").count("added.") == 1


def test_a_preview_that_another_import_has_outdated_is_shown_again(host):
    host.starts(players=["Eli", "Fay"])
    page = host.upload("/import", b"Ana,Ben\n5,-5\n", edition="xp")
    assert "1 game will be saved" in words(page)
    host.imports(b"Ana,Ben\n6,-6\n")
    assert "Which is right?" in words(answers(host, page, {"save": 1}))
    assert len(host.games()) == 2


def test_a_player_of_the_scorebook_need_not_win_to_be_one(host):
    sheet = b"Ana,Ben,Cy\n0,5,16\n6,0,7\n"
    assert "Is “Cy” a player?" in words(host.upload("/import", sheet, edition="xp"))
    host.starts(players=["Cy", "Eli"])
    assert "1 game will be saved" in words(host.upload("/import", sheet, edition="xp"))
