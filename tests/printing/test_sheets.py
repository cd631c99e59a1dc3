import io
import re
from itertools import combinations

import pytest
from pypdf import PdfReader

from companion.games.changes import entry_json
from companion.rules import EDITIONS, format_sets, format_tiles, with_house_rules
from companion.rules.summary import summarise
from tests.catalogues import LAID_OUT
from tests.people import BOOKLET, codes, pdf_pages, words

pytestmark = [pytest.mark.usefixtures("pango"), pytest.mark.shares_app]

HOUSE = {"joker_penalty": 40, "opening_points": 50, "table_on_opening_turn": True, "wrap": True, "tiles": 160}
HOUSE |= {"blocked": "full-racks", "ranking": "total", "turn_seconds": 90, "loss_cap": 100, "win_bonus": 10}
RULES = [{"edition": key} for key in EDITIONS] + [{"edition": "tournament", "house_rules": HOUSE}]
RULES += [{"edition": "runo", "house_rules": {"win_bonus": 10}}]


def read_rules(rules):
    return with_house_rules(EDITIONS[rules["edition"]], rules.get("house_rules", {}))


def query(rules):
    return "&".join(f"{name}={value}".lower() for name, value in rules.get("house_rules", {}).items())


@pytest.mark.parametrize(
    ("rules", "paper"), [*((each, "letter") for each in RULES), (RULES[0], "a4"), (RULES[4], "a4")]
)
def test_each_blank_sheet_is_one_tagged_page(host, rules, paper):
    edition, size = read_rules(rules), {"a4": (595, 842), "letter": (612, 792)}[paper]
    for sheet, name in {"scoresheet": "scoresheet", "rules": "rules", "cards": "rack-cards"}.items():
        response = host.get(f"/print/{sheet}/{edition.key}.pdf?paper={paper}&{query(rules)}")
        pdf = PdfReader(io.BytesIO(response.data))
        (page,) = pdf.pages
        assert (round(page.mediabox.width), round(page.mediabox.height)) == size
        assert (bool(pdf.metadata.title), pdf.root_object["/Lang"]) == (True, "en")
        assert "/StructTreeRoot" in pdf.root_object
        assert response.headers["Content-Disposition"] == f"inline; filename={edition.key}-{name}.pdf"
        (text,) = pdf_pages(response.data)
        assert len(re.findall(rf"(A joker costs|on a rack:) {edition.joker_penalty}", text)) == (
            4 if sheet == "cards" else 1
        )
        assert ("house rule " in text.partition("Rules without a mark")[0]) == bool(edition.house)


@pytest.mark.parametrize("code", LAID_OUT)
def test_the_fullest_sheets_fit_one_page_in_each_language(host, code):
    fullest = f"tournament.pdf?paper=letter&{query({'house_rules': HOUSE})}"
    for sheet in (
        "rules/tournament.pdf?paper=a4",
        f"rules/{fullest}",
        "cards/runo.pdf?paper=letter",
        f"cards/{fullest}",
    ):
        pdf = PdfReader(io.BytesIO(host.get(f"/print/{sheet}&lang={code}").data))
        assert (len(pdf.pages), pdf.root_object["/Lang"]) == (1, code), sheet


@pytest.mark.parametrize("code", sorted({*LAID_OUT, "en", "he"}))
@pytest.mark.parametrize("edition", ["runo", "tournament"])
def test_the_fullest_rack_cards_in_each_size_of_type_fit_one_page(host, edition, code):
    rules = ["wrap=true", "turn_seconds=90", "win_bonus=10", "joker_penalty=40", "blocked=full-racks&loss_cap=100"]
    by_size = {}
    for chosen in (each for count in range(6) for each in combinations(rules, count)):
        options = "&".join(["paper=letter", f"lang={code}", *chosen])
        page = host.get(f"/print/cards/{edition}.html?{options}")
        by_size.setdefault(re.search(r"rack-cards (\w+)", page.text)[1], []).append((len(words(page)), options))
    for size, sheets in by_size.items():
        assert len(pdf_pages(host.get(f"/print/cards/{edition}.pdf?{max(sheets)[1]}").data)) == 1, (size, max(sheets))


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules["edition"])
def test_each_printed_example_gets_its_printed_verdict(host, rules):
    edition = read_rules(rules)
    verdicts = []
    (text,) = pdf_pages(host.get(f"/print/rules/{edition.key}.pdf?paper=letter&{query(rules)}").data)
    for section in summarise(edition).sections:
        for shown in section.examples:
            sets = format_sets(shown.sets)
            if shown.kind == "turn":
                body = {"before": format_sets(shown.before), "played": format_tiles(shown.played), "after": sets}
                legal = host.post("/api/check/turn", json=rules | body).json["legal"]
            else:
                answer = host.post("/api/check/opening", json=rules | {"sets": sets}).json
                legal = answer["legal"] if shown.kind == "opening" else answer["sets"][0]["valid"]
            verdicts.append(f"{'Valid' if legal else 'Not valid'}: {shown.caption}")
        if section.worked:
            racks = entry_json(section.worked[0])["racks"]
            points = host.starts(players=["A", "B", "C"], playing=[racks], **rules).column("total")
            assert (
                not any(points)
                or "Points " + " ".join(f"{each:+}".replace("-", "−").replace("+0", "0") for each in points) in text
            )
    assert [verdict.partition(":")[0] for verdict in verdicts] == re.findall(r"(Valid|Not valid):", text)
    assert all(verdict in text for verdict in verdicts)
    assert str(edition.source) in text


def test_a_scoresheet_takes_names_a_title_and_its_size(host):
    pages = pdf_pages(host.get("/print/scoresheet/xp.pdf?players=6&rounds=30&title=Club night&names=Ana, Ben").data)
    assert "Club night" in pages[0]
    assert [("Ana Ben" in page, page.count("+ / −")) for page in pages] == [(True, 6)] * 2
    assert "2 / 2" in pages[1]


def test_runos_sheet_has_wins_and_racks_and_no_points(host):
    (text,) = pdf_pages(host.get("/print/scoresheet/runo.pdf").data)
    assert (text.count("Winner Rack"), "+ / −" in text, "Sum" in text) == (4, False, False)


@pytest.mark.parametrize("options", ["rounds=501", "rounds=0", "players=7", "paper=a3", "players=2&names=A,B,C"])
def test_options_past_their_limits_are_refused(host, options):
    response = host.get(f"/print/scoresheet/classic.pdf?{options}")
    assert (response.status_code, len(codes(response))) == (422, 1)


def test_a_games_record(host):
    game = host.starts(playing=[["", "7 9 j", 3, 4], [None] * 4, BOOKLET[1]], title="Friday")
    assert "+42" in pdf_pages(host.get(game.links["pdf_url"]).data)[0]
    game.correct("r1", ["", "7 8 j", 3, 4])
    host.post(f"{game.api}/openings", json={"round": 1, "seat": 1, "sets": "r9 b9 k9"})
    (text,) = pdf_pages(host.get(game.links["pdf_url"]).data)
    for printed in (
        "Friday",
        "Ana 1st 1 +41",
        "1*",
        "7 + 8 + J",
        "dealt again",
        "You need 30 to open, so that is 3 too few",
        "Was: Ana: went out",
        "3 4 Total",
    ):
        assert printed in text
    assert "the same player starts. not in the booklet" in text


def test_names_print_whole_and_as_text(host):
    names = ["Bartholomew Featherstonehaugh Cholmondeley the Third", "Ольга Δήμητρα", "<img src=x>&amp;", "A"]
    response = host.get(host.starts(players=names).links["pdf_url"])
    assert all(name in pdf_pages(response.data)[0] for name in names)
    assert "\n" not in response.headers["Content-Disposition"]


def test_a_blank_sheet_from_a_game_has_its_players(host):
    names = ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay"]
    (text,) = pdf_pages(host.get(f"/print/scoresheet/xp.pdf?game={host.starts('xp', names).link}").data)
    assert (" ".join(names) in text, text.count("+ / −")) == (True, 6)


def test_penalties_sitting_out_and_carried_totals_print(host):
    game = host.starts(playing=[["", 6, 57, {"away": True}]], house_rules={"scoring": "penalties"}, carried=[100] * 4)
    (text,) = pdf_pages(host.get(game.links["pdf_url"]).data)
    assert all(printed in text for printed in ("carried over 100 100 100 100", "57 157", "did not play", "Cy 4th"))
    (blank,) = pdf_pages(host.get("/print/scoresheet/classic.pdf?scoring=penalties").data)
    assert ("Sum" in blank, "lowest total is the best" in blank) == (False, True)


def test_one_house_rule_does_not_shrink_the_rack_cards(host):
    def size(query):
        return re.search(r'class="rack-cards (\w+)', host.get(f"/print/cards/classic.html?{query}").text)[1]

    assert size("joker_penalty=40") == size("") != "small"


def test_standings_print(host):
    host.starts(playing=BOOKLET)
    assert "1 Cy +45 1 of 1 2 of 4 100%" in pdf_pages(host.get("/standings.pdf?paper=letter").data)[0]


def test_a_sheets_page_offers_the_other_paper(host):
    host.starts(playing=BOOKLET)
    letter = re.search(r'href="([^"]+)"\s*>Letter', host.get("/standings.html?order=jokers").text)[1]
    pdf = offered(host, letter.replace("&amp;", "&"))["PDF"]
    assert (PdfReader(io.BytesIO(host.get(pdf).data)).pages[0].mediabox.width, "order=jokers" in pdf) == (612, True)


def test_a_typed_rack_is_no_total_and_each_line_of_a_note_has_its_own_direction(host):
    game = host.starts(playing=[["", 4, 5, 6]], note="שלום!\n3 cheers!")
    assert "4 on the rack" in pdf_pages(host.get(game.links["pdf_url"]).data)[0]
    for code in ("en", "he"):
        sheet = host.get(f"{game.page}/record.html?lang={code}").text
        assert re.findall(r'class="note"\s+dir="(\w+)"', sheet) == ["rtl", "ltr"]


def test_the_print_page_leads_to_the_sheet_that_it_previews(host):
    url = "/print?sheet=scoresheet&edition=classic&paper=letter&joker_penalty=40&names=Ana,Ben"
    preview = re.search(r'<iframe src="([^"]+)', host.get(url).text)[1].replace("&amp;", "&").removesuffix("&preview")
    assert "Ana Ben" in host.reads(preview)
    assert host.get(f"{url}&open=html").location == preview
    assert "on a rack: 40 house rule" in pdf_pages(host.get(offered(host, preview)["PDF"]).data)[0]


def offered(host, url):
    """The files that a sheet's page leads to."""
    links = re.findall(r'<a href="([^"]+)" translate="no">(PDF|CSV)</a>', host.get(url).text)
    return {kind: link.replace("&amp;", "&") for link, kind in links}


def test_a_sheets_page_offers_its_pdf_and_its_csv(host):
    game = host.starts(playing=BOOKLET)
    evening = host.starts_evening(["Ana", "Ben", "Cy"])
    evening.plays()
    sheets = f"{evening.members}/evenings/{evening.page[-32:]}"
    season = f"{evening.members}/season.html?best=1"
    for url in (f"{game.page}/record.html", f"{sheets}/seating.html", f"{sheets}/ranking.html", season):
        files = {kind: host.get(link).mimetype for kind, link in offered(host, url).items()}
        assert files == {"PDF": "application/pdf", "CSV": "text/csv"}
    assert offered(host, season)["CSV"].endswith("season.csv?best=1")
