"""After a crash, no cause is kept without its result."""

import pytest

from server.sim.data.inputs import Join, Leave
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone import checkpoint_selection
from tests.support.paths import CASES
from tests.support.persistence.crashes import crashed, saved_checkpoint
from tests.support.sandbox import duel, simulate
from world.core.roles import Role


@pytest.fixture(autouse=True)
def as_in_a_crowd(monkeypatch):
    """Where a mob is saved only if something lasting has happened to it."""
    monkeypatch.setattr(checkpoint_selection, "MAX_ALWAYS_SAVED", 0)


def crash(simulation):
    simulation._runner.zone = crashed(simulation._runner.zone)


def spawned(brain="", more=""):
    """One wolf, from a spawn, and a hero beside it that it does not attack."""
    more = more or "mobs: {wolf: {enemies: [], regen: 0}}"
    spawns, actors = [{"mob": "wolf", "at": [10, 10]}], {"hero": {"player": True, "at": [11, 10]}}
    simulation = simulate(brain, more, spawns=spawns, actors=actors)
    simulation.run(0.5)
    return simulation, simulation.actors["hero"]


def saved_mobs(simulation):
    return len(list(saved_checkpoint(simulation._runner.zone).holders(Role.MOB)))


async def test_a_gate_that_a_death_opened_is_still_open(start):
    world = bake_world(check_world(CASES / "crash-shuts-door"))
    run = await start(world)
    await run.join("ann")
    run.do("ann", "cast", ability="smite", target=run.id("keeper"))
    run.do("ann", "move_to", x=25, y=5)
    run.tick(60)
    await run.save()
    run = await start(world)
    assert (await run.join("ann")).at == (25, 5)
    assert (run.zone.tables.counters.mobs, run.zone.tables.deaths[:].sum()) == (0, 1)
    run.do("ann", "move_to", x=3, y=5)
    run.tick(60)
    assert run.has("ann").at == (3, 5)


WARY = "states: {calm: {rules: [{when: any(players), do: goto(wary)}]}, wary: {}}"
WOLF = "nearest(mobs, it.kind == wolf)"


@pytest.mark.parametrize(
    ("brain", "deed", "holds"),
    [
        ("vars: {met: 0}\nrules: [{event: interact, do: met += 1}]", "interact", "met == 1"),
        ("vars: {hunger: {default: 0, regen: 1}}", "", "hunger >= 1"),
        (WARY, "", "state == wary"),
        ("", "hurt(30, WOLF)", "health == 70"),
        ("", "teleport(WOLF, 50, 20)", "x == 50"),
        ("", "exchange(create(pelt, 3, to=WOLF))", "held(pelt) == 3"),
    ],
)  # fmt: skip
def test_what_has_happened_to_a_mob_outlasts_a_crash(brain, deed, holds):
    simulation, hero = spawned(brain)
    if deed == "interact":
        hero.do(f"interact({WOLF})")
    elif deed:
        simulation.zone.do(deed.replace("WOLF", WOLF))
    simulation.run(1.5)
    crash(simulation)
    assert simulation.value(f"{WOLF}.{holds}")


@pytest.mark.parametrize(
    "rules",
    [
        "[{event: spawn, do: zone.total += 1}]",
        "[{event: spawn, do: 'wait(2); zone.total += 1'}]",
        "[{when: idle, once: true, do: zone.total += 1}]",
        "[{event: spawn, do: 'start_timer(egg, 2)'}, {event: timer(egg), do: zone.total += 1}]",
    ],
)
def test_what_a_mob_does_once_is_done_once(rules):
    simulation, _ = spawned(f"rules: {rules}", "zones: {field: {vars: {total: 0}}}")
    for _ in range(3):
        crash(simulation)
        simulation.run(0.8)
    assert simulation.value("zone.total") == 1


def test_a_variable_still_finds_the_mob_that_it_named():
    simulation, _ = spawned(more="zones: {field: {vars: {quarry: nobody}}}")
    simulation.zone.do(f"zone.quarry = {WOLF}")
    crash(simulation)
    assert simulation.value("zone.quarry.kind == wolf")


def test_a_summon_is_still_there_with_what_it_held():
    simulation, wolf, _ = duel(more="mobs: {wolf: {enemies: []}}")
    wolf.do("summon(dummy)")
    simulation.zone.do("exchange(create(pelt, 4, to=nearest(mobs, it.kind == dummy)))")
    crash(simulation)
    assert simulation.value("count(mobs, it.summoner == grey and it.held(pelt) == 4)") == 1


def test_mobs_that_only_roam_and_fight_are_not_saved_and_start_whole():
    brain = "rules: [{when: in_combat, do: attack(target)}, {do: 'say(\"grr\"); wander(3)'}]"
    simulation, hero = spawned(brain, "mobs: {wolf: {health: 500}}")
    hero.do(f"attack({WOLF})")
    simulation.run(3)
    assert simulation.value(f"{WOLF}.health") < 500 and saved_mobs(simulation) == 0
    crash(simulation)
    assert simulation.value(f"{WOLF}.health") == 500


def test_a_mob_of_a_rare_kind_is_where_it_was_though_it_has_only_walked(monkeypatch):
    monkeypatch.setattr(checkpoint_selection, "MAX_ALWAYS_SAVED", 2)
    spawns = [{"mob": "wolf", "at": [10, 10]}, {"mob": "dummy", "at": [30, 10], "count": 2}]
    simulation = simulate("rules: [{when: idle and x < 15, do: 'move_to(20, 10)'}]", spawns=spawns)
    simulation.expect(f"{WOLF}.x == 20", within=10)
    assert saved_mobs(simulation) == 1
    crash(simulation)
    assert simulation.value(f"{WOLF}.x") == 20


def test_a_fight_that_one_mob_is_saved_in_goes_on_for_all():
    more = "mobs: {wolf: {health: 500}, king: {extends: wolf, vars: {rage: 0}}}"
    spawns = [{"mob": "wolf", "at": [10, 10]}, {"mob": "king", "at": [12, 10]}]
    actors = {"hero": {"player": True, "at": [11, 10]}, "queen": {"find": "wolf"}}
    actors["lord"] = {"find": "king"}
    brain = "rules: [{when: in_combat, do: attack(target)}]"
    simulation = simulate(brain, more, spawns=spawns, actors=actors)
    for each in ("lord", "queen"):
        simulation.actors["hero"].do(f"cast(sword, {each})")
        simulation.run(1.5)
    assert saved_mobs(simulation) == 0
    simulation.actors["lord"].do("rage = 1")
    health = simulation.value("queen.health")
    crash(simulation)
    assert simulation.value("queen.health") == health < 500 and simulation.value("queen.in_combat")


def test_damage_from_a_finished_fight_is_kept_though_the_mob_is_not_saved_whole():
    simulation, hero = spawned("rules: [{when: idle, do: wait(1)}]")
    hero.do(f"cast(sword, {WOLF})")
    simulation.step(2)
    hero.leave_game()
    for _ in range(2):
        simulation.run(3)
        assert saved_mobs(simulation) == 0
        crash(simulation)
        assert simulation.value(f"{WOLF}.health") == 90


def test_a_guest_that_the_rules_counted_as_joined_is_counted_as_left():
    triggers = "{more: {event: joined, do: here += 1}, fewer: {event: left_game, do: here -= 1}}"
    simulation = simulate(more=f"zones: {{field: {{vars: {{here: 0}}, triggers: {triggers}}}}}")
    simulation._runner.step([Join(1001, "guest")])
    simulation._runner.zone = crashed(simulation._runner.zone, guests=[1001])
    assert simulation.value("zone.here") == 1
    simulation._runner.step([Leave(1001)])
    assert simulation.value("zone.here") == 0
