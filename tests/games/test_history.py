"""Whatever is done to a game, everything that shows it agrees, and Undo takes it all back."""

import re
from datetime import date

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from companion.exchange.game_csv import read_own_game
from companion.exchange.spreadsheets.grid import read_csv
from companion.rules import EDITIONS
from tests.people import AWAY, Person, seated

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus"]
seats, picks = st.integers(0, 5), st.integers(0, 99)
racks = st.lists(st.integers(1, 40) | st.sampled_from(["7 j", "r3 b12", AWAY, 8]), min_size=6, max_size=6)
house_rules = st.fixed_dictionaries(
    {},
    optional={
        "scoring": st.just("penalties"),
        "blocked": st.sampled_from(["family", "difference", "full-racks", "lowest-wins"]),
        "win_bonus": st.just(5),
        "loss_cap": st.just(20),
    },
)
new_settings = st.one_of(
    st.fixed_dictionaries({"edition": st.sampled_from(list(EDITIONS))}),
    st.fixed_dictionaries({"house_rules": house_rules}),
    st.sampled_from([{"rounds": 1}, {"rounds": 3}, {"target": 50}, {"open": True}, {"starter": 1}]),
    st.sampled_from([{"ended": True}, {"ended": False}, {"date": "2020-02-02"}]),
)


def figures(pattern, html):
    return [int(each.replace("−", "-")) for each in re.findall(pattern, html)]


def test_the_board_history_standings_csv_and_scorebook_file_agree(app):
    class Evening(RuleBasedStateMachine):
        @initialize(players=st.integers(2, 4), edition=st.sampled_from(list(EDITIONS)), house=house_rules)
        def start(self, players, edition, house):
            self.host = Person(app)
            self.game = self.host.starts(edition, NAMES[:players], house_rules=house, rounds=4)
            self.done, self.undone = [self.game.result], []

        def changes(self, response, keeps_rounds=False):
            assert response.status_code < 500
            before, after = self.done[-1], self.game.result
            if after != before:
                assert response.status_code < 400
                self.done, self.undone = [*self.done, after], []
            if keeps_rounds:
                for old, new in zip(before["rounds"], after["rounds"], strict=True):
                    assert new["counted"] or not old["counted"] or not new["winners"]

        def entry(self, held, winner):
            return ["" if seat == winner else rack for seat, rack in enumerate(held[: len(self.done[-1]["players"])])]

        def some_round(self, pick):
            return f"r{pick % max(self.game.state['seen'], 1) + 1}"

        @rule(rounds=st.lists(st.tuples(racks, st.integers(0, 2)), min_size=1, max_size=3), dated=st.booleans())
        def play(self, rounds, dated):
            for held, winner in rounds:
                self.changes(self.game.record(self.entry(held, winner), date="2021-01-01" if dated else None))

        @rule(pick=picks, held=racks, winner=seats)
        def correct(self, pick, held, winner):
            self.changes(self.game.correct(self.some_round(pick), self.entry(held, winner)))

        @rule(pick=picks)
        def remove(self, pick):
            self.changes(self.game.remove(self.some_round(pick)))

        @rule(place=st.integers(0, 2))
        def put_back(self, place):
            self.changes(self.host.submit(f"{self.game.page}/rounds/{place}/put-back"))

        @rule(change=new_settings)
        def change(self, change):
            self.changes(self.game.change(**change), keeps_rounds="edition" in change or "house_rules" in change)

        @rule(number=st.integers(1, 3), seat=st.integers(0, 1), sets=st.sampled_from(["r9 r10 r11", "r1 r2 r3"]))
        def opens(self, number, seat, sets):
            opening = {"round": number, "seat": seat, "sets": sets}
            self.changes(self.host.post(f"{self.game.api}/openings", json=opening))

        @rule()
        def play_on(self):
            self.changes(self.host.submit(f"{self.game.page}/play-on"), keeps_rounds=True)

        @rule(name=st.sampled_from(NAMES), carried=st.sampled_from([0, -15, 60]))
        def join(self, name, carried):
            self.changes(self.game.join(name, carried=carried), keeps_rounds=True)

        @rule(seat=seats)
        def leave(self, seat):
            self.changes(self.game.leave(seat), keeps_rounds=True)

        @rule()
        def swap_two_names(self):
            url, names = f"{self.game.page}/players/names", self.game.column("name")
            self.changes(self.host.submit(url, self.host.form_on(url), seated(names[1], names[0])))

        @rule(forward=st.booleans())
        def walk(self, forward):
            response = self.game.redo() if forward else self.game.undo()
            if response.status_code == 200 and forward:
                self.done.append(self.undone.pop())
            elif response.status_code == 200:
                self.undone.append(self.done.pop())
            else:
                assert not self.undone if forward else len(self.done) == 1
            assert self.game.result == self.done[-1]

        @invariant()
        def everything_agrees(self):
            state, host, page = self.done[-1], self.host, self.game.page
            totals, wins = ([player[name] for player in state["players"]] for name in ("total", "wins"))
            seats = sorted(re.findall(r'data-seat="\d".*?</li>', host.get(page).text, re.S))
            shown = figures(r'class="total[^>]*>([^<]+)', "".join(seats))
            assert shown in (totals, wins)
            assert figures(r"</bdi> ([−+]?\d+)</span>", host.get("/history").text) == shown
            assert host.get(f"{page}/changes").status_code == 200
            assert all(each["round"] <= len(state["rounds"]) + 1 for each in state["openings"])

            lines, counted = host.standings(), [each for each in state["rounds"] if each["counted"]]
            for seat, player in enumerate(state["players"]):
                own = [each["points"][seat] for each in counted if each["points"][seat] is not None]
                assert player["total"] == player["carried"] + sum(own)
                if line := lines.get(player["name"]):
                    assert (line.rounds, line.rounds_won, line.points or 0) == (len(own), player["wins"], sum(own))
                    assert line.games_won == (state["finished"] and player["rank"] == 1)
                else:
                    assert own == []

            score = read_own_game(read_csv(host.get(f"{page}/game.csv").data), None, date.min).score
            assert (list(score.totals), list(score.wins), score.finished) == (totals, wins, state["finished"])
            assert [list(row.result.points) for row in score.rows] == [each["points"] for each in state["rounds"]]

        def teardown(self):
            if not hasattr(self, "game"):
                return
            elsewhere = Person(app)
            elsewhere.upload("/import/scorebook", self.host.get("/scorebook.json").data)
            (copy,) = elsewhere.games()
            assert copy.state == self.game.state
            for state in reversed(self.done[:-1]):
                assert (copy.undo().status_code, copy.result) == (200, state)
            assert (copy.undo().status_code, copy.racks, elsewhere.standings()) == (409, [], {})

    run_state_machine_as_test(Evening, settings=settings(max_examples=12, stateful_step_count=15))
