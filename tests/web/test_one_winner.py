"""Every place that names a winner names the same one, and it is the one that the heading describes.

The expected places are worked out here from the racks, without the app's scoring.
"""

import csv
import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from sqlalchemy import update

from companion.games.store import each_game
from companion.storage.database import db
from companion.storage.links import follow_scorebook_link
from companion.storage.models import Game, Setting, StoredChange, StoredSeat
from tests.people import AWAY, FOUR, Person, codes, pdf_pages, seated, words

pytestmark = pytest.mark.shares_app

EDITIONS = ["sabra-2019", "classic", "classic-2014", "xp", "tournament", "runo"]
EIGHT = [*FOUR, "Eli", "Fay", "Gus", "Hal"]
PENALTIES = {"scoring": "penalties"}
NAME = re.compile("|".join(EIGHT))


class Pencil:
    """One game's scores, as someone at the table would keep them."""

    def __init__(self, game, edition, house_rules):
        self.game, self.names = game, game.column("name")
        self.has_points = edition != "runo"
        self.penalties = self.has_points and house_rules.get("scoring") == "penalties"
        own = "wins" if edition in ("classic", "tournament") and not self.penalties else "total"
        self.by_wins = house_rules.get("ranking", own) == "wins" or not self.has_points
        self.bonus, self.cap = house_rules.get("win_bonus", 0), house_rules.get("loss_cap", 999)
        self.points, self.wins, self.rounds, self.handicaps = Counter(), Counter(), Counter(), Counter()
        self.left, self.last_round = set(), []

    def play(self, random):
        here = [name for name in self.names if name not in self.left]
        self.last_round = random.sample(here, min(4, random.choice([len(here), len(here), 2])))
        winner, *losers = self.last_round
        racks = {name: random.choice([1, 2, 3, 40, 70]) for name in losers}
        self.game.play(["" if name == winner else racks.get(name, AWAY) for name in self.names])
        self.wins[winner] += 1
        self.rounds.update(self.last_round)
        if self.has_points:
            costs = {name: min(rack, self.cap) for name, rack in racks.items()}
            if self.penalties:
                self.points.update(costs | {winner: -self.bonus})
            else:
                self.points.subtract(costs)
                self.points[winner] += sum(costs.values()) + self.bonus

    def come_or_go(self, random):
        name = random.choice([*self.names, "Hal"])
        if name in self.left:
            self.game.client.post(f"{self.game.api}/seats", json={"name": name, "carried": 191})
            self.left.remove(name)
        elif name not in self.names:
            assert self.game.join(name).status_code == 201
            self.handicaps[name] = max(map(self.total, self.names)) if self.penalties else 0
            self.names.append(name)
        elif len(self.names) - len(self.left) > 2:
            assert self.game.leave(self.names.index(name)).status_code == 200
            self.left.add(name)

    def total(self, name):
        return self.points[name] + self.handicaps[name]

    def places(self):
        def merit(name):
            wins = self.wins[name] if self.by_wins else 0
            if not self.penalties:
                return wins, self.total(name)
            stayed = name not in self.left or name in self.last_round
            return stayed, wins, -self.total(name) if self.rounds[name] else -(10**6)

        return places_by({name: merit(name) for name in self.names})


def places_by(merits):
    return {name: 1 + sum(other > merit for other in merits.values()) for name, merit in merits.items()}


def first(places):
    return {name for name, place in places.items() if place == 1}


def evening_merits(pencils, measure, names):
    wins, points, rounds, place_points = Counter(), Counter(), Counter(), Counter()
    for pencil in pencils:
        wins.update(pencil.wins), points.update(pencil.points), rounds.update(pencil.rounds)
        places = places_by({name: -pencil.places()[name] for name in pencil.rounds})
        by_place = {2: [4, 0], 3: [4, 2, 0], 4: [4, 3, 1, 0]}[len(places)]
        for name, place in places.items():
            tied = list(places.values()).count(place)
            place_points[name] += Fraction(sum(by_place[place - 1 :][:tied]), tied)
    deciding = {"wins": wins, "places": place_points, "points": Counter()}[measure]
    most = max(rounds[name] for name in names)

    def merit(name):
        if not rounds[name]:
            return (0,)
        if pencils[0].penalties:
            return 1, rounds[name] >= most / 2, deciding[name], -Fraction(points[name], rounds[name])
        return 1, deciding[name], points[name]

    return {name: merit(name) for name in names}


def some_house_rules(random, edition):
    choices = {"scoring": ["penalties"] * 2, "ranking": ["wins", "total"], "loss_cap": [30], "win_bonus": [10]}
    if edition == "runo":
        del choices["win_bonus"]
    return {name: value for name, values in choices.items() if (value := random.choice([None, *values]))}


def named(pattern, markup):
    return set(NAME.findall(re.search(pattern, markup, re.S)[1]))


def check_game(host, pencil, places, winners):
    game = pencil.game
    ranks = [places[name] for name in pencil.names]
    assert game.column("rank") == ranks
    assert game.column("total") == [pencil.total(name) for name in pencil.names]
    sheet = host.get(f"{game.page}/record.html")
    assert {
        "board": named(r'<h2 class="winner">(.*?)</h2>', host.get(game.page).text),
        "result": named(r"<textarea.*?>(.*?)\n", host.get(f"{game.page}/result").text),
        "history": named(rf'href="{game.page}".*?<b>(.*?)</b>', host.get("/history").text),
        "sheet": named(r'class="outcome">(.*?)</p>', sheet.text),
    } == dict.fromkeys(("board", "result", "history", "sheet"), winners)
    rows = csv.reader(host.get(f"{game.page}/game.csv").data.decode("utf-8-sig").splitlines())
    assert ["Place", *map(str, ranks)] in [row[: len(ranks) + 1] for row in rows]
    said = words(sheet)
    assert ("Lowest total wins" in said) == (pencil.penalties and not pencil.by_wins)
    assert ("Most rounds won" in said.split("Rules")[1]) == pencil.by_wins
    assert not (pencil.by_wins and "lowest total" in said.lower())


def check_pdf(host, game, winners):
    text = pdf_pages(host.get(f"{game.page}/record.pdf").data)[0]
    assert named(r"Finished after(.*?) (?:wins?|share the win) ", text) == winners


def check_evening(host, evening, places, finalists):
    """Returns the address of its ranking's sheet, without the ending."""
    shared = f"{evening.members}/evenings/{evening.page[-32:]}"
    ranked = [evening.page, evening.members, f"{evening.members}/wall", f"{shared}/ranking.html"]
    for url in (*ranked, f"{shared}/result", evening.cards()[0]):
        assert named(r">([^<>]*) wins? the evening", re.sub("</?bdi>", "", host.get(url).text)) == first(places), url
    for url in ranked:
        table = re.search(r"<table.*?</table>", host.get(url).text, re.S)[0]
        headings, *lines = (re.sub("<.*?>", " ", row).split() for row in table.split("</tr>")[:-1])
        block = lines[1 : len(finalists) + 1]
        assert (lines[0][0].rstrip(","), {line[1] for line in block}) == ("Final", set(finalists)), url
        assert {line[1]: int(line[0]) for line in block if line[0] != "–"}.items() <= places.items()
        assert ("Average" in headings) == ("Penalty points" in host.reads(evening.members)), url
        check_figures_explain([line for line in block if line[0] != "–"], headings)
    assert "lowest total wins" not in host.reads(f"{shared}/ranking.html").lower()
    rows = list(csv.DictReader(host.get(f"{shared}/ranking.csv").data.decode("utf-8-sig").splitlines()))
    assert {row["Player"] for row in rows if row["Scores of"].startswith("Final")} == set(finalists)
    assert {row["Player"]: int(row["Place"]) for row in rows if row["Place"]}.items() <= places.items()
    return f"{shared}/ranking"


def check_figures_explain(lines, headings):
    """Anyone who sorts a block by the figures that it shows gets its places."""
    figures = {line[1]: [float(each.replace("−", "-")) for each in line[2:]] for line in lines}
    if "Average" in headings:
        most = max(own[-1] for own in figures.values())
        figures = {name: [own[-1] >= most / 2, *own[:-2], -own[-2]] for name, own in figures.items()}
    assert places_by(figures) == {line[1]: int(line[0]) for line in lines}


def champions(host):
    """Those whom History names as the winners of an evening."""
    return {
        name
        for names in re.findall(r"table \d · ([^·]*?) wins? the evening", host.reads("/history"))
        for name in NAME.findall(names)
    }


def games_won(host):
    return +Counter({name: line.games_won for name, line in host.standings().items()})


def standing_places(pencil):
    """The standings of this one game, which know no handicap and compare penalties as the average for a round."""
    most = max(pencil.rounds.values())

    def merit(name):
        wins = pencil.wins[name] if pencil.by_wins else 0
        if pencil.penalties:
            return wins, pencil.rounds[name] >= most / 2, -Fraction(pencil.points[name], pencil.rounds[name])
        return wins, pencil.points[name]

    return places_by({name: merit(name) for name in pencil.rounds})


def lead_on(host, url):
    return re.search(r'class="(?:lead|outcome)">(.*?)</', host.get(url).text, re.S)[1].strip()


def check_lead(host, pencil):
    places = standing_places(pencil)
    assert {name: line.place for name, line in host.standings().items()} == places
    said = lead_on(host, "/")
    assert said == lead_on(host, "/standings") == lead_on(host, "/standings.html")
    assert named("(.*) (?:leads|share)", said) == first(places)

    leader, *others = sorted(sorted(places), key=places.get)
    regulars = [name for name in others if 2 * pencil.rounds[name] >= max(pencil.rounds.values())]
    second = (regulars or others)[0]
    if " round won" in said or " rounds won" in said:
        margin = pencil.wins[leader] - pencil.wins[second]
        assert (pencil.by_wins, f"{second} by {margin} round" in said) == (True, margin > 0)
    elif "per round" in said:
        assert f"with {pencil.points[leader] / pencil.rounds[leader]:.1f} points".replace("-", "−") in said
    elif "share" not in said:
        assert f"{second} by {abs(pencil.points[leader] - pencil.points[second])} point" in said
    all_played_alike = len({pencil.rounds[name] for name in pencil.names}) == 1
    if not pencil.penalties or (all_played_alike and not pencil.left and not any(pencil.handicaps.values())):
        on_board = dict(zip(pencil.names, pencil.game.column("rank"), strict=True))
        assert first(places) == first(places_by({name: -on_board[name] for name in places}))


@pytest.mark.parametrize(
    ("edition", "paper", "said"),
    [
        ("sabra-2019", {"carried": [-900, 900]}, "Ben leads Ana by 1780 points."),
        ("sabra-2019", {"carried": [900, 700], "house_rules": PENALTIES}, "Ben leads Ana by 190 points."),
        ("classic", {"carried": [900, -900], "carried_wins": [3, 7]}, "Ben leads Ana by 3 rounds won."),
        ("classic", {"carried": [-90, 90], "carried_wins": [3, 4]}, "Ben leads on points. The number of"),
        ("runo", {"carried_wins": [0, 2]}, "Ben leads Ana by 1 round won."),
    ],
)
def test_with_totals_from_paper_home_names_the_boards_leader(host, edition, paper, said):
    game = host.starts(edition, FOUR[:2], [["", 10]], open=True, **paper)
    assert (game.column("rank"), said in lead_on(host, "/"), said in lead_on(host, "/standings")) == (
        [2, 1],
        True,
        True,
    )
    assert [host.standings()[name].points or 0 for name in FOUR[:2]] == game.column("total")


def test_with_penalties_playing_less_does_not_lead_and_a_handicap_is_no_points(host):
    game = host.starts(players=FOUR[:2], playing=[["", 5], [11, ""]] * 2, house_rules=PENALTIES, open=True)
    game.join("Cy")
    game.play([1, 2, ""])
    assert [(name, line.points) for name, line in host.standings().items()] == [("Ben", 12), ("Ana", 23), ("Cy", 0)]
    assert lead_on(host, "/") == "Ben leads Ana by 11 points."
    game.play(["", AWAY, 9])
    game.play([AWAY, "", 2])
    assert [(name, line.points) for name, line in host.standings().items()] == [("Ben", 12), ("Cy", 11), ("Ana", 23)]
    assert lead_on(host, "/") == "Ben leads with 2.0 points per round."
    assert "Player Points per round" in host.reads("/standings")


def test_with_penalties_one_missed_round_does_not_outweigh_years_on_paper(host):
    paper = {"carried": [5000, 4000, 6000], "house_rules": PENALTIES, "open": True}
    game = host.starts(players=FOUR[:3], playing=[["", 5, 5], ["", AWAY, 5]], **paper)
    assert (list(host.standings()), game.column("rank")) == (["Ben", "Ana", "Cy"], [2, 1, 3])


@pytest.mark.parametrize("seed", range(48))
def test_a_game_has_one_winner(host, guest, request, seed):
    random, edition = Random(seed), EDITIONS[seed % 6]
    house_rules = some_house_rules(random, edition)
    game = host.starts(edition, EIGHT[: random.randint(2, 5)], house_rules=house_rules, open=True)
    pencil = Pencil(game, edition, house_rules)
    for _ in range(random.randint(2, 6)):
        pencil.play(random)
        if random.random() < 0.6:
            pencil.come_or_go(random)
    check_lead(host, pencil)
    game.change(ended=True)

    places = pencil.places()
    check_game(host, pencil, places, first(places))
    assert games_won(host) == Counter(first(places))
    assert guest.imports(host.get(f"{game.page}/game.csv").data).status_code == 201
    assert guest.games()[0].state["players"] == game.state["players"]
    if seed < 6:
        request.getfixturevalue("pango")
        check_pdf(host, game, first(places))


@pytest.mark.parametrize("seed", range(24))
def test_an_evening_has_one_winner(host, request, seed):
    random, edition = Random(seed), EDITIONS[seed // 4]
    house_rules = some_house_rules(random, edition)
    measure = random.choice(["wins", "places"]) if edition == "runo" else ["wins", "places", "points"][seed % 3]
    carry = random.random() < 0.5
    evening = host.starts_evening(EIGHT, edition, 3, house_rules=house_rules, ranking=measure, carry=carry)
    at_tables = house_rules | {"wins": {"ranking": "wins"}, "points": {"ranking": "total"}, "places": {}}[measure]

    def play_sitting(**body):
        assert evening.seat(**body).status_code == 201
        pencils = [Pencil(table, edition, at_tables) for table in evening.tables()]
        for pencil in pencils * 3:
            pencil.play(random)
        return pencils

    earlier = play_sitting()
    merits = evening_merits(earlier, measure, EIGHT)
    assert {name: place for place, name, *_ in evening.ranking} == places_by(merits)
    final = play_sitting(top=8 if seed % 2 and min(merits.values()) > (0,) else 4)
    finalists = [name for pencil in final for name in pencil.names]
    in_final = evening_merits(earlier + final if carry else final, measure, finalists)
    places = places_by({name: (name in finalists, in_final.get(name, merits[name])) for name in EIGHT})

    assert {name: place for place, name, *_ in evening.ranking} == places
    for pencil in earlier:
        check_game(host, pencil, pencil.places(), first(pencil.places()))
    for pencil in final:
        check_game(host, pencil, places, first(places))
    assert evening.finish().json["finished"]
    sheet = check_evening(host, evening, places, finalists)
    if seed < 2:
        request.getfixturevalue("pango")
        check_pdf(host, final[-1].game, first(places))
        (page,) = pdf_pages(host.get(f"{sheet}.pdf").data)
        assert (named(r"^(.*?) wins? the evening", page), "Final" in page) == (first(places), True)


@pytest.mark.parametrize("edition", ["classic", "tournament"])
def test_penalties_replace_most_rounds_won_unless_the_table_asks_for_it(host, edition):
    game = host.starts(edition, FOUR[:2], [["", 10], ["", 11], [67, ""]], house_rules=PENALTIES, rounds=3)
    assert (game.column("total"), game.column("rank")) == ([67, 21], [2, 1])
    assert "Lowest total wins" in host.reads(game.page)
    game.change(house_rules=PENALTIES | {"ranking": "wins"})
    assert game.column("rank") == [1, 2]
    assert "Most rounds won ·" in host.reads(game.page)
    blank = host.reads(f"/print/scoresheet/{edition}.html?scoring=penalties&ranking=wins")
    assert "lowest total" not in blank.lower()


def test_with_penalties_leaving_early_loses_and_going_home_afterwards_does_not(host):
    game = host.starts(players=FOUR[:3], playing=[["", 25, 6]], house_rules=PENALTIES, rounds=2)
    game.leave(2)
    game.play([24, "", AWAY])
    assert (game.column("total"), game.column("rank")) == ([24, 25, 6], [1, 2, 3])
    assert "Whoever leaves early comes last." in host.reads(game.page)
    assert codes(game.leave(2, left=False)) == ["game-over"]

    game = host.starts(players=FOUR[:3], playing=[["", 25, 6]], house_rules=PENALTIES, rounds=1)
    assert game.leave(0).json["players"][0]["rank"] == 1


def test_someone_who_comes_back_goes_on_from_their_own_total(host):
    game = host.starts(players=FOUR[:3], playing=[["", 81, 110]], house_rules=PENALTIES, open=True)
    game.leave(2)
    url = f"{game.page}/players"
    host.submit(url, host.form_on(url), name="Cy")
    host.submit(url, name="Dee", carried="")
    host.submit(url, name="Eli", carried="0")
    assert game.column("total") == [0, 81, 110, 110, 0]


def test_a_newcomers_first_total_follows_a_change_of_scoring(host):
    game = host.starts(players=FOUR[:2], playing=[["", 40], [9, ""]], open=True)
    game.join("Cy")
    game.play(["", 20, AWAY])
    game.play(["", 3, 5])
    game.change(house_rules=PENALTIES)
    assert (game.column("carried"), game.column("total")) == ([0, 0, 40], [9, 63, 45])
    game.change(house_rules={}, carried=[100, 0, 40])
    assert (game.column("carried"), game.column("total")) == ([100, 0, 0], [159, -54, -5])
    game.change(house_rules=PENALTIES, carried=[100, 0, 7])
    assert game.column("carried") == [100, 0, 7]


def test_a_newcomers_first_total_stays_within_the_limit(host):
    game = host.starts(players=FOUR[:2], playing=[["", 30]], carried=[0, 10_000_000], open=True)
    game.join("Cy")
    assert (game.change(house_rules=PENALTIES).status_code, game.column("carried")[2]) == (422, 0)


def test_a_handicap_is_told_from_a_total_from_paper_in_older_games_and_in_files(host, guest):
    def joined(person):
        with person.app.app_context():
            scorebook = follow_scorebook_link(person.scorebook_url[-32:])
            (stored,) = each_game(Game.scorebook_id == scorebook.id)
            return [(seat.carried, seat.joined) for seat in stored.setup.seats]

    game = host.starts(players=FOUR[:2], playing=[["", 9]], house_rules=PENALTIES, open=True, carried=[5, 20])
    game.join("Cy"), game.undo(), game.redo(), game.leave(0)
    guest.imports(host.get(f"{game.page}/game.csv").data)
    assert joined(host) == joined(guest) == [(5, False), (20, False), (29, True)]

    with host.app.app_context():
        game_id = db.session.scalar(db.select(Game.id).where(Game.score_link == game.link))
        unmarked = db.func.replace(StoredChange.change, ',"joined":true', "")
        db.session.execute(update(StoredChange).where(StoredChange.game_id == game_id).values(change=unmarked))
        db.session.execute(update(Game).where(Game.id == game_id).values(version="older.release"))
        db.session.commit()
    assert joined(host) == [(5, False), (20, False), (29, True)]


def test_saved_house_rules_are_not_mixed_with_the_last_games(host):
    ours = {"joker_penalty": 35}
    last = host.starts(house_rules={"joker_penalty": 50, "win_bonus": 10})
    host.submit("/house-rules", name="Ours", edition="classic", joker_penalty="35")
    host.submit("/new", host.form_on("/new"), seated(*FOUR[:2]), edition="saved:Ours")
    game = host.games()[0]
    game.play(["", "j 3"])
    assert (game.state["house_rules"], game.column("total")) == (ours, [38, -38])

    for url in (f"{last.page}/rematch/new", f"{last.page}/settings/rules"):
        host.submit(url, host.form_on(url), edition="saved:Ours")
    assert [each.state["house_rules"] for each in host.games()] == [ours] * 3

    evening = host.starts_evening(FOUR, house_rules={"win_bonus": 10})
    evening.seat()
    url = f"{evening.page}/format"
    host.submit(url, host.form_on(url), edition="saved:Ours")
    assert evening.state["format"]["house_rules"] == ours


def evening_with_a_final(host):
    """Ana wins two small rounds and Ben a large one. In the final, whose scores are added, Cy wins by a little."""
    evening = host.starts_evening(FOUR, "sabra-2019", rounds=3, carry=True)
    for body, racks in (({}, [("Ana", 1), ("Ana", 1), ("Ben", 50)]), ({"top": 4}, [("Cy", 1)])):
        evening.seat(**body)
        (table,) = evening.tables()
        for winner, rack in racks:
            table.play(["" if name == winner else rack for name in table.column("name")])
    table.change(ended=True)
    return evening, evening.tables(0)[0], table


@pytest.mark.both_databases
def test_a_finals_table_follows_whatever_changes_its_evening(host, guest):
    evening, earlier, final = evening_with_a_final(host)
    assert ("Ana wins the evening" in host.reads(final.page), champions(host)) == (True, {"Ana"})

    assert guest.upload("/import/scorebook", host.get("/scorebook.json").data).status_code == 200
    assert champions(guest) == {"Ana"}

    version = final.version
    earlier.correct("r1", ["" if name == "Ben" else 1 for name in earlier.column("name")])
    assert ("Ben wins the evening" in host.reads(final.page), champions(host)) == (True, {"Ben"})
    assert final.version != version
    earlier.undo()

    url = f"{evening.page}/format"
    host.submit(url, host.form_on(url), measure="points")
    assert champions(host) == {"Ben"}
    host.submit(url, host.form_on(url), carry="")
    assert champions(host) == {"Cy"}
    final.change(ended=False)
    assert ("wins the evening" in host.reads(final.page), champions(host)) == (False, set())


def test_merging_two_players_can_change_the_evenings_winner(host):
    evening = host.starts_evening(FOUR, "sabra-2019", carry=True)
    for present in (["Eli", "Fay"], ["Eli", "Fay"], ["Eli", "Fay"], FOUR):
        evening.plays(present=present)
    evening.plays(present=FOUR, top=4)
    assert champions(host) == {"Ana"}
    ids = host.player_ids()
    host.submit("/players", leaving=ids["Eli"], staying=ids["Ben"])
    assert champions(host) == {"Ben"}


def test_at_a_clubs_table_a_handicap_counts_in_the_game_and_not_in_the_evening(host):
    evening = host.starts_evening(FOUR[:2], rounds=2, ranking="points", house_rules=PENALTIES)
    evening.seat()
    (table,) = evening.tables()
    table.play(["", 30])
    table.join("Cy")
    table.play([5, "", 2])
    assert (table.column("total"), table.column("rank")) == ([5, 30, 32], [1, 2, 3])
    assert {name: points for _place, name, _wins, points in evening.ranking}["Cy"] == 2


def test_stored_games_are_ranked_again_by_a_new_release(make_app):
    host = Person(make_app())
    evening_with_a_final(host)
    host.starts("classic", ["Eli", "Fay"], [["", 10], ["", 11], [67, ""]], house_rules=PENALTIES, rounds=3)
    with host.app.app_context():
        db.session.execute(update(StoredSeat).values(rank=1, place=1, wins=0))
        db.session.execute(update(Setting).where(Setting.name == "scoring").values(value="an older release"))
        db.session.commit()
    make_app()
    assert (champions(host), games_won(host)) == ({"Ana"}, {"Fay": 1})
