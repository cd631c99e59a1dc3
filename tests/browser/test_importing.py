from playwright.sync_api import expect

from tests.people import Game

FIRST = b"Date,Ana,Ben,Cy\n2024-03-15,9,-5,-4\n2024-03-15,-2,8,-6\n"
LATER = b"Date,Ana,Ben,Cy,Minutes\n2024-03-15,0,6,4,35\n2024-03-15,2,0,6,20\n2024-03-22,7,1,0,25\n"


def test_a_corrected_sheet_is_asked_about_saved_once_despite_back_and_undone(phone):
    ana = phone()
    ana.previews(FIRST)
    ana.tap("Save")
    ana.shows("1 game was added")

    ana.previews(LATER)
    ana.page.get_by_role("radio", name="No", exact=True).check()
    ana.tap("Continue")
    ana.shows("1 game is different in your scorebook")
    ana.page.get_by_text("The file is right.").click()
    ana.tap("Save")
    ana.shows("1 game was added. 1 game was replaced")

    ana.goes_back()
    expect(ana("#differing-replace")).to_be_checked()
    ana.tap("Save")
    ana.shows("1 game was added. 1 game was replaced")
    ana.page.get_by_text("Undo this import").click()
    ana.tap("Yes, undo the import")
    ana.shows("This import was undone.")
    ana.open("/history")
    expect(ana("a.game")).to_have_count(1)
    ana.shows("Ana +7")


def test_a_couples_sheet_is_asked_about_and_its_undo_keeps_a_game_that_was_played_on(phone, host):
    ana = phone()
    ana.previews(b"Date,Ana,Ben\n2024-03-15,9,-9\n2024-03-15,-12,12\n2024-03-22,30,-30\n")
    ana.page.get_by_text("with plus points for the winner").click()
    ana.tap("Continue")
    ana.tap("Save")
    ana.tap("Show the games")
    game = Game(host.client, link=ana("a.game").first.get_attribute("href")[-32:])
    game.change(ended=False)
    game.play(["", 7])

    ana.open("/imports")
    ana.page.get_by_text("Undo this import").click()
    ana.tap("Yes, undo the import")
    ana.shows("1 game is in History, under Deleted games")
    ana.tap("Show the games")
    ana.shows("Ana +37")
