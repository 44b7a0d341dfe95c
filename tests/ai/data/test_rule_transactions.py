"""The transactions that rules start."""

import pytest

from teem import WorldError
from tests.support.yaml_worlds import simulate

WORLD = """
items: {coin: {}, pelt: {}, sabre: {single: true}}
records: {tally: {key: character, fields: {prizes: 0}}}
player: {bind_items: true, items: {coin: 3}}
transactions:
  prize: {do: "exchange(create(sabre)); tally[self].prizes += 1"}
commands:
  win: {do: prize()}
  pay: {do: "exchange(destroy(coin, 3)); prize()"}
zones: {town: {map: {size: [20, 20]}}}
"""


def test_what_does_not_fit_in_the_bag_falls_to_the_ground():
    sim = simulate(WORLD)
    ann = sim.add_player("ann")
    ann.do("exchange(create(sabre, 128))"), ann.do("win()"), sim.step(2)
    assert [sim.value(each) for each in ("tally[ann].prizes", "ann.count(items)")] == [1, 1]


@pytest.mark.parametrize(("command", "bound"), [("win()", 0), ("pay()", 1)])
def test_what_bound_items_have_paid_for_is_bound(command, bound):
    sim = simulate(WORLD)
    ann = sim.add_player("ann")
    ann.do(command), sim.step(2)
    assert (ann.items["sabre"], ann.bound.get("sabre", 0)) == (1, bound)


def test_a_rule_that_changes_a_record_itself_is_told_to_start_one():
    rules = "player: {rules: [{event: killed, do: 'tally[self].prizes += 1'}], "
    with pytest.raises(WorldError, match="start a transaction from here"):
        simulate(WORLD.replace("player: {", rules))
