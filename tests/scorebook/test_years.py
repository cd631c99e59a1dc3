"""Years of play: streaks, records, the chart, periods, today's subtotal, search and the way back from a merge."""

import html
import re
from datetime import date, timedelta

import pytest

from tests.people import AWAY, FOUR, fields_in, pdf_pages, words

pytestmark = pytest.mark.both_databases

TWO = FOUR[:2]
PENALTIES = {"scoring": "penalties"}


def plays(host, days, players=TWO, **settings):
    """Starts an open game, and plays these rounds on these days."""
    game = host.starts(players=players, open=True, date=min(days), **settings)
    for day, rounds in days.items():
        for racks in rounds:
            assert game.record(racks, date=day).status_code == 201
    return game


def streaks(host, query=""):
    """The table of streaks, without its dates."""
    table = re.search(r"Longest streak (.*?) Records", host.reads(f"/standings?{query}"))[1]
    return re.sub(r" \d+ \w{3} \d{4}", "", table)


def records(host, query=""):
    """Each record in words, with the address of its round."""
    cards = re.findall(r'<a class="card game"\s+href="([^"]+)">(.*?)</a>', host.get(f"/standings?{query}").text, re.S)
    return {" ".join(re.sub("<[^>]+>", "", text).split()): url for url, text in cards}


def link_to(host, url, label):
    return html.unescape(re.search(rf'href="([^"]+)"[^>]*>\s*{label}', host.get(url).text)[1])


def test_a_streak_goes_on_across_days_and_games_and_past_rounds_that_were_missed_or_redealt(host):
    days = {"2025-12-31": [[1, "", 1], ["", 1, 1], ["", 1, 1]], "2026-01-01": [[None] * 3, [AWAY, "", 1], ["", 1, 1]]}
    long = plays(host, days, FOUR[:3])
    plays(host, {"2026-01-02": [["", 1]]})
    assert streaks(host) == "Ana 4 4 Ben 0 1 Cy 0 0"
    long.record([1, 1, ""], date="2026-01-02")  # the older game, but later that day
    assert streaks(host) == "Ana 0 4 Ben 0 1 Cy 1 1"
    assert streaks(host, "first=2026-01-01") == "Ana 2 Cy 1 Ben 1"
    long.undo()
    long.remove("r2")
    assert streaks(host).startswith("Ana 3 3")


def test_the_longest_streak_has_the_day_that_completed_it(host):
    days = {"2025-03-01": [["", 1]], "2025-03-02": [["", 1], [1, ""]], "2025-03-03": [["", 1], ["", 1]]}
    game = plays(host, days)
    assert "Ana 2 2 2 Mar 2025 Ben 0 1 2 Mar 2025" in host.reads("/standings")
    assert link_to(host, "/standings", "<b>2</b>") == f"{game.page}/rounds/1"


def test_each_record_has_its_date_and_leads_to_its_round(host):
    days = {"2024-05-01": [["", 1, 1], ["", 40, 41]], "2025-03-14": [[2, 2, ""], [60, "", 1], [1, "", 1]]}
    game = plays(host, days, FOUR[:3], carried=[900, -900, 0])
    other = plays(host, {"2025-03-14": [[30, ""]]})
    game.remove("r1")
    assert records(host) == {
        "Best round · 1 May 2024 Ana · +81": f"{game.page}/rounds/1",
        "Most points left · 14 Mar 2025 Ana · 60": f"{game.page}/rounds/3",
        "Best day · 14 Mar 2025 Ben · +91": f"{game.page}/rounds/2",
    }
    assert "Best round · 14 Mar 2025 Ben · +61" in records(host, "first=2025-01-01")
    host.submit(f"{other.page}/statistics", counts="no")
    assert "Best day · 1 May 2024 Ana · +81" in records(host)


def test_with_penalties_the_best_day_is_the_one_with_most_wins(host):
    plays(host, {"2024-05-01": [["", 1]], "2024-05-02": [[9, ""], [3, ""], ["", 5]]}, house_rules=PENALTIES)
    assert list(records(host)) == ["Most points left · 2 May 2024 Ana · 9", "Best day · 2 May 2024 Ben · 2 wins"]


@pytest.mark.parametrize("settings", [{}, {"house_rules": PENALTIES}, {"edition": "classic"}, {"edition": "runo"}])
def test_the_leaders_line_is_the_one_above_zero(host, settings):
    rounds = [[["", 5]], [["", 5]], [[5, ""]] * 2, [[5, ""]] * 3]
    plays(host, {f"{2021 + year}-06-01": each for year, each in enumerate(rounds)}, **settings)
    page = host.get("/standings")
    zero = float(re.search(r'class="zero"[^>]*y1="([\d.]+)', page.text)[1])
    ben, ana = (re.findall(r",([\d.]+)", line) for line in re.findall(r'<polyline points="(0[^"]+)', page.text))
    assert "2022 2023 2024 Ben Ana" in words(page)
    assert [(float(y) < zero) - (float(y) > zero) for y in ben] == [-1, -1, 0, 1]
    assert [(float(y) < zero) - (float(y) > zero) for y in ana] == [1, 1, 0, -1]


def test_a_guest_is_in_the_table_but_the_lead_is_measured_between_the_regulars(host):
    plays(host, {f"2025-01-0{day}": [["", 10]] for day in range(1, 6)})
    plays(host, {"2025-02-01": [[4, ""]]}, ["Ana", "Cy"])
    page = host.reads("/standings")
    assert ("Ana leads Ben by 96 points." in page, list(host.standings())) == (True, ["Ana", "Cy", "Ben"])
    assert "Cy is in between, but has played only a few rounds." in page
    assert "1 Feb 2025 Ana Ben Rounds won in a row" in page


def test_every_year_with_rounds_can_be_chosen_and_paper_counts_in_the_first(host):
    plays(host, {f"{year}-12-31": [["", year - 2000]] for year in (2011, 2019, 2020, 2024)}, carried=[100, -100])
    assert "All time 2024 2020 Other dates, or another order 2019 2011 From" in host.reads("/standings")
    leads = [re.search(r"by (\d+)", host.reads(link_to(host, "/standings", year)))[1] for year in (2011, 2019)]
    assert leads == ["222", "38"]


def test_the_chosen_way_of_scoring_stays_in_every_period(host):
    plays(host, {"2024-01-01": [["", 1]] * 3, "2025-01-01": [["", 1]]})
    plays(host, {"2025-01-01": [[7, ""]] * 2}, edition="xp")
    assert "Ana leads Ben by 8 points" in host.reads("/standings")
    assert "Ben leads Ana by 28 points" in host.reads(link_to(host, "/standings", 2025))
    chosen = link_to(host, "/standings", "Sabra")
    assert "Ana leads Ben by 2 points" in host.reads(link_to(host, chosen, 2025))
    dates = host.form_on(chosen) | {"first": "2025-01-01"}
    assert "Ana leads Ben by 2 points" in words(host.get("/standings", query_string=dates))


@pytest.mark.parametrize(("rounds", "shown"), [(5, "XP"), (12, "XP"), (50, "Sabra 2019")])
def test_one_game_outweighs_six_others_only_if_it_is_very_long(host, rounds, shown):
    host.starts(playing=[["", 1, 1, 1]] * rounds, open=True)
    for _ in range(6):
        host.starts("xp", TWO, [[1, ""]], rounds=1)
    assert f"Standings · {shown} · joker" in host.reads("/")


def test_home_follows_every_change_to_the_scorebook(host):
    def lead():
        return re.findall(r"\w+ leads \w+ by \d+", host.reads("/"))

    game = host.starts(players=TWO)
    assert lead() == []
    game.play(["", 5])
    assert lead() == ["Ana leads Ben by 10"]
    host.submit("/players", player=host.player_ids()["Ana"], name="Ann")
    assert lead() == ["Ann leads Ben by 10"]
    host.imports(b"date,Ann,Ben\n2020-01-01,-9,9\n")
    assert lead() == ["Ben leads Ann by 8"]
    host.submit(f"{game.page}/delete")
    assert lead() == ["Ben leads Ann by 18"]


def test_a_game_of_several_days_shows_todays_subtotal(host):
    today = date.fromisoformat(host.starts().state["date"])
    game = plays(host, {str(today - timedelta(3)): [["", 50, 50]]}, FOUR[:3], carried=[7, 0, -7])
    assert "Today" not in host.reads(game.page)
    for racks in (["", 5, AWAY], [12, "", AWAY]):
        game.record(racks, date=str(today))
    for url in (game.page, game.links["watch_url"]):
        assert "Today so far Ana −7 Ben +7 Cy –" in host.reads(url)
    assert "Today" not in host.reads(host.starts(playing=[["", 1, 1, 1]]).page)


def test_search_finds_what_the_screen_shows(host):
    long = plays(host, {"2026-03-14": [["", 1]], "2026-04-02": [["", 1]]}, ["Zoë", "O’Neil"], title="Gran’s café")
    short = host.starts("runo", ["Ana", "D'Arcy"], date="2014-09-03")

    def found(text, code="en"):
        return re.findall(r'href="/g/(\w{32})"', host.get("/history", query_string={"q": text, "lang": code}).text)

    for text in ("14 Mar 2026", "March", "march 14,", "2 Apr", "2026-03", "14/3/2026", "zoe", "o'neil", "gran's cafe"):
        assert found(text) == [long.link], text
    for text in ("3 Sept 2014", "sep", "runo", "d’arcy", "2014 ana"):
        assert found(text) == [short.link], text
    for text in ("2 March", "14 Mar 2025", "zoe 2014", "May", "2019"):
        assert found(text) == [], text
    in_others = [("de", "14.03.2026"), ("de", "14. März"), ("de", "03.2026"), ("nl", "14 mrt 2026"), ("fr", "avr.")]
    for code, text in [*in_others, ("es", "14 de marzo"), ("he", "14 במרץ 2026"), ("he", "מרץ")]:
        assert found(text, code) == [long.link], text


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("14 Mar 2026", ["14 Mar"]),
        ("Jan 2026", ["14 Jan"]),
        ("jan", ["14 Nov", "14 Mar", "14 Jan"]),
        ("marg 14 nov", ["14 Nov"]),
        ("Sabra 2019", ["14 Nov", "14 Mar", "14 Jan"]),
    ],
)
def test_search_tells_a_date_from_a_name(host, text, days):
    for day in ("2026-01-14", "2026-03-14", "2026-11-14"):
        host.starts(players=["Margaret", "Jan"], date=day)
    assert re.findall(r"(14 \w+) 2026", host.reads(f"/history?q={text}")) == days


def test_long_figures_print_on_one_line(host, pango):
    sheet = "Date,Margaret,Zoe\n" + "2026-03-14,1,-1\n2026-03-14,-2,2\n" * 1100
    host.imports(sheet.encode())
    assert "1100 of 2200" in pdf_pages(host.get("/standings.pdf").data)[0]


def merges(host, leaving, staying):
    ids = host.player_ids()
    assert "now belong to" in words(host.submit("/players", leaving=ids[leaving], staying=ids[staying]))


def undoes_latest(host):
    forms = host.get("/players").text.partition("Earlier merges")[2]
    return host.submit("/players/unmerge", fields_in(forms.partition("</form>")[0]))


def test_merges_are_undone_one_by_one_from_the_players_page_on_any_phone(host, guest):
    games = [host.starts(players=[name, "Ben"]) for name in ("Anna", "Ann", "Ana")]
    merges(host, "Anna", "Ann")
    merges(host, "Ann", "Ana")
    games.append(host.starts(players=["Ana", "Ben"]))
    erased = host.starts(players=["Cy", "Dee"])
    host.submit(f"{erased.page}/delete")
    host.submit(re.search(r"/history/\w+/erase", host.get("/history?deleted=1").text)[0])
    guest.get(host.scorebook_url)
    old_page = guest.form_on("/players")["merge"]
    undoes_latest(guest)
    assert [game.column("name")[0] for game in games] == ["Ann", "Ann", "Ana", "Ana"]
    assert "nothing to undo" in words(guest.submit("/players/unmerge", merge=old_page))
    undoes_latest(guest)
    assert [game.column("name")[0] for game in games] == ["Anna", "Ann", "Ana", "Ana"]
    assert "Earlier merges" not in host.reads("/players")


def test_a_merge_is_undone_after_its_name_was_used_again(host):
    old, joined, _other = (host.starts(players=[name, "Ben"]) for name in ("Anna", "Anna", "Ana"))
    merges(host, "Anna", "Ana")
    host.submit("/players", player=host.player_ids()["Ana"], name="Anna")
    assert "Rename this player first" in words(undoes_latest(host))
    host.submit("/players", player=host.player_ids()["Anna"], name="Ana")
    joined.join("Anna")
    undoes_latest(host)
    assert (old.column("name"), joined.column("name")) == (["Anna", "Ben"], ["Ana", "Ben", "Anna"])
