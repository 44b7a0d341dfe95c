"""Situations with projectiles, doors, formations and dormancy that other game servers got wrong.

`tests/ai/brains/test_known_bugs.py` has the rest."""

import numpy as np
import pytest

from tests.support.ai.archery import archery
from tests.support.ai.movement import clearance, on_map, places, track_positions, with_wolf
from tests.support.ai.squads import FIGHT, SHAPES, cubs, pack

pytestmark = pytest.mark.slow

DOOR = (20, 8, 1, 4)
SHUT_OFF = {"obstacles": [(20, 0, 1, 8), (20, 12, 1, 28)], "doors": {"gate": {"rect": DOOR}}}


def test_a_projectile_that_lands_just_after_a_mob_has_turned_for_home_does_not_stop_it():
    brain = "rules: [{when: exists(target), do: attack(target)}]"
    wolf = {"speed": 6, "sight": 0, "leash": 10, "abilities": ["bite"]}
    simulation = archery(brain, arrow={"speed": 12}, wolf=wolf)
    grey = simulation.add_mob("grey", "wolf", at=(10, 20))
    hero = simulation.add_player("hero", at=(32, 20))
    hero.do("cast(shoot, grey)")
    simulation.expect("grey.x > 18.5", within=5)
    hero.do("cast(shoot, grey)")
    simulation.expect(lambda: "go_home()" in grey.explain().tasks, within=0.4)
    assert hero.health == 200 and grey.health == 90
    simulation.expect("grey.x == 10 and grey.health == 100", within=2)
    simulation.expect("not grey.in_combat and grey.health == 100", throughout=2)
    hero.do("cast(shoot, grey)")
    simulation.expect("grey.health == 90 and grey.target == hero", within=2.5)


@pytest.mark.parametrize("action", ["flee", "evade", "take_cover", "dodge"])
@pytest.mark.parametrize("danger", [(17, 10), (18, 8), (19.5, 12), (19.5, 10)])
def test_a_mob_that_flees_beside_a_closed_door_has_no_leg_across_it(action, danger):
    brain = f"rules: [{{when: exists(nearest_enemy), do: {action}(nearest_enemy)}}]"
    simulation = on_map(brain, **SHUT_OFF)
    grey = simulation.add_mob("grey", "wolf", at=(19.5, 10))
    simulation.add_player("hero", at=danger).follow(grey)
    frames = track_positions(simulation, 5)
    assert frames.real.max() < 20 and clearance(frames, DOOR) >= 0.4 - 1e-6
    assert action == "take_cover" or np.abs(np.diff(frames[:, 0])).sum() > 5


def test_a_follower_sent_against_one_behind_a_closed_door_fails_with_a_reason():
    brain = "rules: [{event: invited, do: accept(source)}, {do: follow(leader)}]"
    simulation = on_map(brain, with_wolf(faction="heroes", enemies=[]), **SHUT_OFF)
    pet = simulation.add_mob("pet", "wolf", at=(14, 10))
    simulation.add_mob("behind", "dummy", at=(21.5, 10))
    simulation.add_player("hero", at=(12, 10)).invite(pet)
    simulation.expect("pet.leader == hero", within=1)
    pet.do("attack(behind)")
    simulation.expect("pet.refused(unreachable)", within=5)
    simulation.expect("pet.distance(hero) < 4 and behind.health == 100", within=5)
    simulation.zone.do("open_door(gate)")
    pet.do("attack(behind)")
    simulation.expect("behind.health < 100", within=3)


def pack_at_war():
    """A squad in a fight. Its leader has just died, and respawns in 3 s."""
    simulation = pack(FIGHT, spawn={"respawn": 3})
    cubs(simulation)
    hero = simulation.add_player("hero", at=(25, 20), health=10_000)
    simulation.run(4)
    simulation.zone.do("hurt(1000, cub0)")
    return simulation, hero


def test_the_others_fight_on_when_a_formations_leader_dies():
    simulation, hero = pack_at_war()
    health = hero.health
    simulation.run(2)
    assert hero.health == health - 2 * 4 * 8 and simulation.actors["cub1"].leads


def test_members_finish_their_fight_before_they_regroup_on_a_leader_who_has_respawned():
    simulation, _ = pack_at_war()
    fighting = " and ".join(f"cub{n}.distance(hero) < 2" for n in range(1, 5))
    simulation.expect(fighting + " and cub1.leads", throughout=8)
    assert len(places(simulation)) == 5
    simulation.zone.do("hurt(100000, hero)")
    simulation.run(4)
    assert not simulation.actors["cub1"].leads
    leader = simulation.value("cub1.leader").position
    apart = np.sort(np.abs(places(simulation) - complex(*leader)))
    assert apart == pytest.approx(np.sort(np.abs(SHAPES["wedge"])), abs=0.5)


@pytest.mark.parametrize("leaves_at", [0.6, 2.6, 4.1, 5.6])
def test_a_timed_sequence_in_which_the_mob_goes_dormant_finishes_once_it_wakes(leaves_at):
    brain = """
        enter: say("one"); start_timer(bell, 7); wait(2); move_to(22, 10); wait(2); say("two")
        rules: [{event: timer(bell), do: say("three")}]
    """
    simulation = on_map(brain, size=(300, 40), far_mobs={"beyond": 40, "sleep": True})
    simulation.add_player("hero", at=(10, 35))
    grey = simulation.add_mob("grey", "wolf", at=(10, 10))
    simulation.run(leaves_at - 0.5)
    simulation.zone.do("teleport(hero, 290, 35)")
    simulation.run(19.95)
    assert grey.said == ["one"]
    simulation.zone.do("teleport(hero, 10, 35)")
    simulation.expect('grey.said("two")', within=7)
    assert simulation.time == pytest.approx(26, abs=0.15) and grey.position == (22, 10)
    assert simulation.expect('grey.said("three")', within=2) == pytest.approx(1, abs=0.15)
    simulation.run(10)
    assert grey.said == ["one", "two", "three"]
