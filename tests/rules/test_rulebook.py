import pytest

from companion.rules import EDITIONS, with_house_rules
from companion.rules.house_rules import HOUSE_RULES
from companion.rules.statements import statements
from companion.rules.summary import opening_examples, summarise

SABRA = EDITIONS["sabra-2019"]


@pytest.mark.parametrize("threshold", [0, 6, 7, 25, 30, 50, 51, 100, HOUSE_RULES["opening_points"].most])
def test_the_opening_examples_lie_close_on_either_side_of_the_threshold(threshold):
    examples = opening_examples(with_house_rules(SABRA, {"opening_points": threshold}))
    points = {example.legal: sum(tiles.points for tiles in example.sets) for example in examples}
    assert threshold <= points[True] <= threshold + 6
    if threshold > 6:  # no set is worth less
        assert threshold - 6 <= points[False] < threshold
    else:
        assert False not in points


@pytest.mark.parametrize("house", [{}, {"wrap": True, "scoring": "penalties", "loss_cap": 50, "win_bonus": 10}])
@pytest.mark.parametrize("key", EDITIONS)
def test_a_summary_holds_every_statement_once(key, house):
    edition = with_house_rules(EDITIONS[key], house)
    shown = [statement.text for section in summarise(edition).sections for statement in section.statements]
    assert sorted(shown) == sorted(statement.text for statement in statements(edition).values())


def test_a_changed_rule_is_marked_as_the_house_s_and_no_other():
    before, after = statements(SABRA), statements(with_house_rules(SABRA, {"opening_points": 50}))
    assert {topic: after[topic].standing for topic in after if after[topic] != before[topic]} == {"opening": "house"}
