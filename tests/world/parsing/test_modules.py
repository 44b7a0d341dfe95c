"""Any file can add to the player, and a command can belong to one zone."""

import pytest

from server.sim.template.zone_template import check_world
from teem import Simulation, WorldError

MAIN = """
include: [fishing.yaml]
items: {coin: {}, rod: {}}
params: {catch: 3}
player:
  vars: {xp: 0}
  items: {coin: 5}
  rules:
    - {event: joined, do: xp += 1}
zones:
  town: {map: {size: [20, 20]}}
  lake: {map: {size: [20, 20]}}
"""
FISHING = """
player:
  vars: {fish: 0}
  items: {rod: 1}
  rules:
    - event: joined
      do: xp *= 10
commands:
  fish: {zone: lake, do: fish += catch}
"""


def write(folder, fishing=FISHING):
    (folder / "world.yaml").write_text(MAIN)
    (folder / "fishing.yaml").write_text(fishing)
    return folder


def test_an_included_file_adds_variables_items_and_rules_after_the_includers(tmp_path):
    ann = Simulation(write(tmp_path)).add_player("ann")
    assert (ann.vars["xp"], ann.vars["fish"], ann.items) == (10, 0, {"coin": 5, "rod": 1})


def test_a_command_works_only_in_its_zone(tmp_path):
    sim = Simulation(write(tmp_path))
    ann, bob = sim.add_player("ann"), sim.add_player("bob", zone="lake")
    assert (ann.do("fish()"), bob.do("fish()")) == ("unknown_command", None)
    assert (ann.vars["fish"], bob.vars["fish"]) == (0, 3)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("xp *= 10", "px *= 10", r"fishing.yaml:7: .*'px'"),
        (
            "{fish: 0}",
            "{fish: 0, xp: 1}",
            r"fishing.yaml:3: 'xp' is already defined at .*world.yaml:6",
        ),
        ("{fish: 0}", "{fish: {max: 1}}", r"fishing.yaml:3: .*needs a default"),
        ("zone: lake", "zone: lak", r"fishing.yaml:9: .*did you mean 'lake'"),
        ("commands:", "params: {catch: 1}\ncommands:", r"fishing.yaml:8: 'catch' is already"),
        ("commands:", "modules: [../x]\ncommands:", r"fishing.yaml:8: modules: unknown module"),
    ],
)
def test_an_error_names_the_file_that_has_it(tmp_path, old, new, error):
    with pytest.raises(WorldError, match=error):
        check_world(write(tmp_path, FISHING.replace(old, new)))


def test_a_player_can_have_more_rules_than_a_mob(tmp_path):
    rules = "".join(f"    - {{event: joined, do: fish += {n}}}\n" for n in range(200))
    ann = Simulation(write(tmp_path, FISHING.replace("commands:", rules + "commands:")))
    assert ann.add_player("ann").vars["fish"] == sum(range(200))
