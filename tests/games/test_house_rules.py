"""What must hold for every house rule. A new rule is tested here without being named."""

from pathlib import Path

import pytest

from companion.rules import EDITIONS, with_house_rules
from companion.rules.house_rules import HOUSE_RULES
from companion.rules.summary import summarise
from tests.exchange.sheets import totals
from tests.people import EVERY_HOUSE_RULE, FOUR, TELLING_ROUNDS

every_rule = pytest.mark.parametrize("house_rules", EVERY_HOUSE_RULE, ids=str)


def points_by_system(host):
    """Ben's points in the first two tables of the standings. If there is one table, it is given twice."""
    return {host.standings(system_number=number)["Ben"].points for number in (0, 1)}


@every_rule
def test_standings_keep_games_apart_exactly_when_a_rule_changes_their_points(host, house_rules):
    usual = host.starts("classic", playing=TELLING_ROUNDS, open=True).column("total")[1]
    changed = host.starts("classic", playing=TELLING_ROUNDS, open=True, house_rules=house_rules).column("total")[1]
    if usual == changed:
        assert points_by_system(host) == {usual + changed}
    else:
        assert points_by_system(host) == {usual, changed}
        (name,) = house_rules
        shown = "joker costs 10" if name == "joker_penalty" else str(HOUSE_RULES[name].label)
        assert shown in host.reads("/standings")


@pytest.mark.parametrize(("edition", "rack", "points"), [("tournament", {"unopened": "unable"}, -100), ("runo", 7, 0)])
def test_standings_keep_apart_what_only_an_edition_sets(host, edition, rack, points):
    shared = {"joker_penalty": 30, "blocked": "lowest-wins", "win_bonus": 1}
    host.starts("classic", playing=[["", 7, 1, 1]], house_rules=shared)
    host.starts(edition, playing=[["", rack, 1, 1]], house_rules=shared)
    assert points_by_system(host) == {-7, points}


@every_rule
def test_a_rule_that_changes_anything_is_stated_in_the_summary(house_rules):
    def stated(rules):
        return [statement.text for section in summarise(rules).sections for statement in section.statements]

    classic = EDITIONS["classic"]
    changed = with_house_rules(classic, house_rules)
    assert (stated(changed) != stated(classic)) == bool(changed.house)


@every_rule
def test_a_spreadsheet_of_points_keeps_its_totals(host, house_rules):
    game = host.starts(playing=TELLING_ROUNDS[:2], house_rules=house_rules)
    rows = [FOUR, *(each["points"] for each in game.state["rounds"])]
    sheet = "\n".join(",".join(map(str, row)) for row in rows)
    read = totals(sheet, house_rules=house_rules, players=tuple(FOUR))  # in two rounds, two of them never win
    assert read == [dict(zip(FOUR, game.column("total"), strict=True))]


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[2] / "docs/scoring.md").read_text(encoding="utf-8")
    assert [name for name in HOUSE_RULES if f"`{name}`" not in manual] == []
