"""The scripts' pure modules, against the server that they must agree with."""

import json
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from companion.rules import EDITIONS
from tests.people import AWAY, EVERY_HOUSE_RULE, TELLING_ROUNDS
from tests.servers import require

HERE = Path(__file__).parent


def node(*arguments, script=None):
    require(shutil.which("node"), "Node.js is not on PATH")
    result = subprocess.run(
        ["node", *map(str, arguments)], input=script, capture_output=True, text=True, timeout=120, cwd=HERE
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def round_of(racks):
    return round(max(rack or 0 for rack in racks) / 10)


@pytest.mark.parametrize("players", [2, 3])
def test_on_a_bad_network_every_round_counts_once_or_is_set_aside_in_sight(server, players):
    asked = Counter()
    for seed in range(6):
        game = server.new_game(players=["Ana", "Ben", "Cy"][:players], open=True)
        told = node("phones.mjs", f"http://127.0.0.1:{server.port}{game['api_url']}", seed, players)
        state = server.state(game)
        counted = [round_of(each["racks"]) for each in state["rounds"]]
        assert len(set(counted)) == len(counted), seed
        taken_back = told["undone"] + [each["racks"] for each in told["entered"] if each["removed"]]
        lost = {round_of(each["racks"]) for each in told["entered"]} - {*counted, *map(round_of, taken_back)}
        assert lost == set(), seed

        # Every entry has a place of its own, and the page of changes leads to each.
        changes = server.call("GET", f"{game['score_url']}/changes")[1].decode()
        assert {int(place) for place in re.findall(r'/rounds/(\d+)"', changes)} == set(range(state["seen"])), seed
        assert state["seen"] >= len(told["entered"]), seed
        asked.update(told["asked"], merged=state["seen"] - len(counted))
    assert (asked["merged"] > 12, asked["miscounts"] > 6, asked["again"] > 1) == (True, True, True), asked


@pytest.mark.parametrize("edition", EDITIONS)
def test_provisional_figures_are_the_servers(host, edition):
    chance, cases, expected = random.Random(edition), [], []
    tried = [{}, {"scoring": "penalties", "win_bonus": 5}, {"loss_cap": 20, "blocked": "full-racks"}]
    if edition == "classic":
        tried += EVERY_HOUSE_RULE
    for house_rules in tried:
        game = host.starts(edition, playing=TELLING_ROUNDS, house_rules=house_rules, open=True)
        game.play(["", {"unopened": "unable", "rack": 7}, {"unopened": "declined", "rack": "9 j"}, 3])
        for winner in (0, 1, None, None):
            racks = [chance.choice(["r7 j", "3 12", 40]), chance.randint(1, 9), chance.choice([AWAY, 30]), "13 13"]
            game.play(["" if seat == winner else rack for seat, rack in enumerate(racks)])
        facts = json.loads(re.search(r'id="facts"[^>]*>(.*?)</script>', host.get(game.page).text, re.S)[1])
        cases += [[each, facts["scoring"]] for each in game.state["rounds"]]
        expected += [facts["shown"][each["id"]] for each in game.state["rounds"]]
    script = f"""import {{ figuresOf }} from "../../static/js/games/pad/points.js";
      console.log(JSON.stringify({json.dumps(cases)}.map((each) => figuresOf(...each).figures.map(Number))));"""
    assert node("--input-type=module", script=script) == expected
