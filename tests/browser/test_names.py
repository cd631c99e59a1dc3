"""The names of the players and of the game can be read on the board."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import FAMILY

SMALL = {"width": 320, "height": 568}
MEDIUM = {"width": 375, "height": 667}
ON_ITS_SIDE = {"width": 667, "height": 375}
CLUB = ["Margaret Taylor", "Margaret Thompson", "Alexander", "Alexandra", "Ann Taylor", "Anna"]
MARIAS = [f"Maria van {word} {surname}" for word in ("der", "den") for surname in ("Berg", "Burg")]
MARYS = ["Mary-Ann Smith", "Mary-Anne Smithson", "Marianne", "Mary-Jo", "Mary-Jo Smith", "Bo"]
# Each name as it is drawn. A line that is too long ends with the last letter that leaves room for "…".
AS_DRAWN = """(names) => names.map((name) => {
  const [range, pen] = [new Range(), document.createElement("canvas").getContext("2d")];
  return [...name.querySelectorAll("span")].map((piece) => {
    const { fontWeight, fontSize, fontFamily, display } = getComputedStyle(piece);
    const room = (display === "inline" ? name : piece).getBoundingClientRect();
    const text = piece.textContent.trimEnd();
    if (display === "none" || piece.getBoundingClientRect().top > room.bottom - 3) return "";
    const endOf = (letters) => {
      range.setStart(piece.firstChild, 0);
      range.setEnd(piece.firstChild, letters);
      return range.getBoundingClientRect().right;
    };
    const gap = piece.previousSibling?.textContent === " " ? " " : "";
    if (endOf(text.length) <= room.right + 0.5) return gap + piece.textContent;
    pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    let letters = text.length;
    while (letters && endOf(letters) + pen.measureText("…").width > room.right + 0.5) letters--;
    return letters || gap ? `${gap}${text.slice(0, letters)}…` : "HALF A LETTER";
  }).join("");
})"""


def drawn(phone, place):
    return phone(f"{place} .cut").evaluate_all(AS_DRAWN)


@pytest.mark.parametrize("names", [CLUB[:2], CLUB[:3], CLUB[:4], CLUB[:5], CLUB, MARIAS], ids=len)
def test_names_stay_different_and_leave_the_totals_and_the_newest_round_in_sight(phone, host, names):
    game = host.starts("xp", names, [["", *[9] * (len(names) - 1)]] * 3, open=True)
    ana = phone(game.page)
    assert ana(".names .cut").all_text_contents() == names
    for viewport in (SMALL, MEDIUM, ON_ITS_SIDE):
        ana.page.set_viewport_size(viewport)
        for place in (".seats", ".names", ".column-names")[: 3 if len(names) > 4 else 2]:
            shown = drawn(ana, place)
            assert len(set(shown)) == len(names), (viewport, shown)
            assert "HALF A LETTER" not in "".join(shown)
        assert drawn(ana, ".names") == names
        tabs = ana(".tabs").bounding_box()["y"]
        for each in ana(".seats .total, .rounds li:last-child").all():
            expect(each).to_be_in_viewport(ratio=0.95)
            box = each.bounding_box()
            assert box["y"] + box["height"] <= tabs + 1


@pytest.mark.parametrize("names", [FAMILY, MARYS], ids=["family", "marys"])
def test_six_long_names_break_between_words_and_leave_room_for_every_button(phone, host, names):
    game = host.starts(players=names, house_rules={"scoring": "penalties"})
    ana = phone(game.page, viewport=SMALL, locale="fr")
    ana.settles()
    ana("[data-ending='0']").click()
    ana.keys("1 > 2 > 3 >")
    expect(ana(".undo button")).to_be_visible()
    for place in (".seats", ".names", ".column-names"):
        shown = drawn(ana, place)
        assert len(set(shown)) == len(names), shown
        assert "Anne" in shown[0] + shown[1]
    expect(ana(".hyphen")).to_have_count(0)
    if names is FAMILY:  # "Mary-Jo Smith" needs a third line
        nobody = ana(".nobody").bounding_box()
        assert nobody["y"] + nobody["height"] <= ana(".tabs").bounding_box()["y"]


def test_the_finish_names_the_players_in_whole_words(phone, host):
    ana = phone(host.starts(players=FAMILY[:4], playing=[["", 1, 2, 3]], rounds=1).page, viewport=SMALL)
    assert drawn(ana, ".places") == ["Margaret-Anne", "Margaret-Ann", *FAMILY[2:4]]
    ana.page.set_viewport_size(MEDIUM)
    assert drawn(ana, ".places") == FAMILY[:4]


def test_a_surname_takes_a_second_line_and_the_totals_stay_level(phone, host):
    names = ["Margaret Taylor", "José", "Margaret Thompson", "Ann"]
    ana = phone(host.starts(players=names).page, viewport=MEDIUM)
    assert drawn(ana, ".seats") == names
    assert len({total.bounding_box()["y"] for total in ana(".seats .total").all()}) == 1


@pytest.mark.parametrize("rounds", [1, 4], ids=["finished", "running"])
@pytest.mark.parametrize(("title", "words"), [("Ronde 1, table 3", "table 3"), ("", "Le total le plus bas gagne")])
def test_what_names_the_game_is_not_cut(phone, host, rounds, title, words):
    game = host.starts(playing=[["", 1, 2, 3]], title=title, rounds=rounds, house_rules={"scoring": "penalties"})
    ana = phone(game.page, viewport=SMALL, locale="fr")
    ana.shows(words, ".heading h1")
    room, name = (ana(part).first.bounding_box() for part in (".heading h1", ".heading h1 > *"))
    assert name["width"] <= room["width"] + 0.5
    assert name["height"] <= room["height"] + 0.5
    assert ana(".heading h1 > *").first.evaluate("(node) => node.scrollWidth <= node.clientWidth")
