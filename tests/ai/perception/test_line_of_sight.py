"""Every interaction that needs range also needs line of sight."""

import pytest

from tests.support.sandbox import simulate

MORE = """
    mobs: {clerk: {speed: 0, dialogue: hello, brain: clerk}}
    brains:
      clerk: {rules: [{event: signal(greet), do: "talk(source, hello)"}]}
    dialogues: {hello: {only: {say: Welcome in., choices: [{say: Thanks.}]}}}
    commands:
      crank:
        args: {which: door}
        rules:
          - {when: "not in_reach(which, 6)", do: refuse(too_far)}
          - do: open_door(which)
    zones:
      field:
        map:
          doors: {gate: {rect: [15, 0, 0.2, 40]}, inner: {rect: [18, 0, 0.2, 40]}}
"""


@pytest.fixture
def sim():
    """Ann is west of the shut gate, and Bob and the clerk are just east of it."""
    actors = {
        "ann": {"player": True, "at": [14, 20]},
        "bob": {"player": True, "at": [16.5, 20]},
        "clerk": {"mob": "clerk", "at": [16.5, 21]},
    }
    return simulate(more=MORE, zone="field", actors=actors)


def test_a_trade_cannot_begin_through_a_door_and_ends_when_one_shuts(sim):
    ann, bob = sim.actors["ann"], sim.actors["bob"]
    assert ann.do("trade(bob, melon)") == "too_far"
    sim.zone.do("open_door(gate)")
    assert [ann.do("trade(bob, melon)"), bob.do("trade(ann)")] == [None, None]
    ann.do("confirm_trade()")
    sim.zone.do("close_door(gate)")
    assert bob.do("confirm_trade()") == "no_trade"
    assert ann.trading is None and ann.items == bob.items == {"melon": 2}


def test_a_dialogue_cannot_begin_through_a_door_and_ends_when_one_shuts(sim):
    clerk = sim.actors["clerk"]
    assert clerk.do("talk(ann, hello)") == "too_far"
    sim.zone.do("open_door(gate)")
    assert clerk.do("talk(ann, hello)") is None
    sim.expect("ann.in_dialogue", within=0.2)
    sim.zone.do("close_door(gate)")
    sim.expect("not ann.in_dialogue", within=0.2)


def test_a_door_is_in_reach_from_its_own_side_but_not_through_another(sim):
    ann = sim.actors["ann"]
    assert not sim.value("ann.in_reach(bob, 6)")
    assert ann.command("crank", which="inner") == "too_far"
    assert ann.command("crank", which="gate") is None
    assert sim.value("ann.in_reach(bob, 6) and not ann.in_reach(bob, 2)")
    assert ann.command("crank", which="inner") is None


@pytest.mark.parametrize("within", [0, 3])
def test_approach_does_not_arrive_at_a_place_behind_a_door(within):
    brain = f"""
        enter: 'approach(point(16, 10), {within}); say("there")'
        rules: [{{event: task_failed(unreachable), do: 'say("shut")'}}]
    """
    sim = simulate(brain, MORE, zone="field", actors={"grey": {"mob": "wolf", "at": [10, 10]}})
    sim.run(3)
    assert sim.actors["grey"].said == ["shut"]


@pytest.mark.parametrize("within", [0, 2])
def test_approach_arrives_at_a_closed_door(within):
    brain = f"enter: 'approach(gate, {within}); open_door(gate)'"
    sim = simulate(brain, MORE, zone="field", actors={"grey": {"mob": "wolf", "at": [10, 20]}})
    sim.expect("zone.is_open(gate)", within=3)


def test_approach_goes_round_a_wall_to_a_place_that_is_near_through_it():
    ground = {"size": [40, 40], "obstacles": [{"rect": [15, 5, 0.2, 10]}]}
    actors = {"grey": {"mob": "wolf", "at": [14, 10]}}
    sim = simulate(
        """enter: 'approach(point(16, 10), 3); say("there")'""", map=ground, actors=actors
    )
    sim.expect('grey.said("there")', within=5)
    assert sim.actors["grey"].x > 15
