"""Formations, orders, succession, and what members know."""

import numpy as np
import pytest

from tests.support.ai.movement import clearance, gaps, places, reversals, track_positions
from tests.support.ai.squads import FIGHT, SHAPES, cubs, pack

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("formation", SHAPES)
@pytest.mark.parametrize("way", [1, 1j, -0.6 - 0.8j])
def test_a_formation_holds_on_the_march_and_at_rest(formation, way):
    goal = 50 + 50j + 45 * way
    brain = f"enter: form({formation}); move_to({goal.real}, {goal.imag})"
    frames = track_positions(pack(brain, at=(50, 50), size=(100, 100)), 16)
    for frame, slack in [(frames[160], 0.7), (frames[-1], 0.4)]:
        assert np.abs((frame - frame[0]) / way - SHAPES[formation]).max() < slack
    assert abs(frames[-1, 0] - goal) < 0.4 and (frames[-1] == frames[-10]).all()
    assert not reversals(frames[60:180]).any()


@pytest.mark.parametrize("formation", ["line", "wedge", "ring"])
def test_a_formation_narrows_at_a_gap_and_opens_again(formation):
    walls = [(45, 0, 6, 19), (45, 21, 6, 19)]
    frames = track_positions(
        pack(f"enter: form({formation}); move_to(90, 20)", obstacles=walls), 24
    )
    assert min(clearance(frames, wall) for wall in walls) >= 0.4 - 1e-6
    in_the_gap = [gaps(each).min() for each in frames if (np.abs(each.real - 48) < 3).any()]
    assert np.mean(np.array(in_the_gap) < 0.8) < 0.15
    assert np.abs(frames[-1] - 90 - 20j - SHAPES[formation]).max() < 0.5


def test_a_squad_patrols_round_corners_and_keeps_together():
    routes = {"beat": [[15, 8], [80, 8], [80, 32], [15, 32]]}
    setting = {"routes": routes, "obstacles": [(20, 12, 55, 16)], "spawn": {"route": "beat"}}
    frames = track_positions(pack("rules: [{do: patrol()}]", at=(15, 8), **setting), 50)
    assert np.abs(frames - frames[:, :1]).max() < 10
    assert all(np.abs(frames[:, 0] - complex(*each)).min() < 1.5 for each in routes["beat"])


def test_all_focus_on_one_though_others_are_nearer_and_then_on_the_next():
    brain = "rules: [{when: exists(weakest(enemies)), do: focus(weakest(enemies))}]"
    simulation = pack(brain)
    strong = simulation.add_player("strong", at=(18, 20), health=1000)
    simulation.add_player("weak", at=(24, 20), health=100)
    simulation.zone.do("hurt(1, weak)")
    simulation.expect("not weak.alive", within=6)
    assert strong.health > 950
    simulation.expect("strong.health < 850", within=5)


def test_the_wings_flank_while_the_van_goes_straight_in():
    brain = "rules: [{event: enemy_spotted, do: 'focus(target, van); flank(target, wing)'}]"
    simulation = pack(brain)
    simulation.run(2)
    simulation.add_player("hero", at=(26, 20), health=10_000)
    ends = track_positions(simulation, 6)[-1] - 26 - 20j
    assert (np.abs(ends) < 2).all() and (ends[:3].real < -0.8).all()
    assert (ends[3:].real > 0).all() and ends[3].imag * ends[4].imag < -0.5


def test_when_the_leader_dies_the_next_leads_and_the_march_goes_on():
    brain = """
        enter: move_to(90, 20)
        rules: [{event: new_leader, do: say("I lead"), tasks: front, interrupt: true}]
    """
    simulation = pack(brain)
    first, second, *_ = cubs(simulation)
    simulation.run(4)
    assert first.leads and not second.leads
    simulation.zone.do("hurt(1000, cub0)")
    simulation.expect('cub1.leads and cub1.said("I lead")', within=0.5)
    simulation.run(18)
    assert np.abs(places(simulation) - 90 - 20j - SHAPES["wedge"][:4]).max() < 0.5


def test_a_squad_that_is_wiped_out_begins_again_with_those_who_respawn():
    simulation = pack("enter: move_to(60, 20)", spawn={"respawn": 3})
    simulation.run(6)
    simulation.zone.do("hurt(1000, each(mobs))")
    simulation.run(3.2)
    assert np.abs(places(simulation) - 15 - 20j).max() < 3
    simulation.run(14)
    assert np.abs(places(simulation) - 60 - 20j).max() < 4.5


SCOUT = """
mobs: {cub: {brain: cub}}
brains:
  cub:
    rules:
      - {event: enemy_spotted, do: 'tell(foe, source)', tasks: keep}
      - {event: told(foe), do: 'say("Where?")', tasks: keep}
"""


def test_a_message_carries_only_so_far_and_tells_only_what_the_teller_knew():
    simulation = pack("", SCOUT, {"range": 20})
    _, near, far, scout, _ = cubs(simulation)
    simulation.zone.do("teleport(cub1, 50, 5); teleport(cub2, 20, 38); teleport(cub3, 62, 5)")
    hero = simulation.add_player("hero", at=(72, 5))
    simulation.run(0.5)
    assert near.said == ["Where?"] and not far.said and not far.target and not scout.said
    simulation.zone.do("teleport(hero, 95, 35)")
    simulation.run(1)
    assert near.target == hero and simulation.value("cub1.last_known(hero)") == (72, 5)


def test_a_squad_knows_nothing_of_what_a_member_out_of_touch_sees():
    simulation = pack(FIGHT, "mobs: {cub: {speed: 1}}", {"range": 20})
    first, *_ = cubs(simulation)
    simulation.zone.do("teleport(cub4, 80, 20)")
    simulation.add_player("hero", at=(88, 20))
    simulation.run(2)
    assert (
        not first.target
        and "out of touch" in simulation.actors["cub4"].explain().instincts["squad"]
    )


def test_members_in_touch_share_a_blackboard():
    more = """
        mobs: {cub: {brain: cub}}
        brains:
          cub:
            rules:
              - {event: attacked, do: squad.blows += 1, tasks: keep}
              - {when: squad.blows >= 2, once: true, do: 'say("Enough")'}
    """
    simulation = pack("", more, {"vars": {"blows": 0}})
    members = cubs(simulation)
    simulation.zone.do("teleport(cub4, 90, 20); teleport(cub0, 13, 20)")
    hero = simulation.add_player("hero", at=(14, 20))
    for victim in ("cub0", "cub1"):
        hero.do(f"cast(sword, {victim})")
        simulation.run(1.2)
    assert [len(each.said) for each in members] == [1, 1, 1, 1, 0]


def test_a_member_and_its_squad_explain_themselves():
    simulation = pack(FIGHT)
    *_, last = cubs(simulation)
    simulation.add_player("hero", at=(22, 20))
    simulation.run(1)
    assert last.explain().instincts["order"] == "attack hero"
    assert "(wing)" in last.explain().instincts["squad"]
    assert "cub0 (van, leader), cub1 (van)" in str(last.squad.explain())


def test_a_squad_faces_a_place_and_can_do_so_at_a_waypoint():
    stop = {"at": [40, 20], "face": [40, 0], "do": "say('Halt')", "pause": 60}
    setting = {"routes": {"post": [stop]}, "spawn": {"route": "post"}}
    simulation = pack("enter: form(line); patrol()", **setting)
    simulation.run(10)
    assert np.abs((places(simulation) - 40 - 20j) / -1j - SHAPES["line"]).max() < 0.4
    assert simulation.value('said("Halt")')


def test_two_wings_take_opposite_sides_wherever_they_stand():
    simulation = pack("rules: [{event: enemy_spotted, do: 'flank(target, wing)'}]")
    cubs(simulation)
    simulation.zone.do("teleport(cub3, 15, 24); teleport(cub4, 15, 26)")
    simulation.add_player("hero", at=(25, 20), health=10_000)
    simulation.run(6)
    assert simulation.value("cub3.y < 19.5 and cub4.y > 20.5")


def test_a_squad_that_is_wiped_out_forgets_its_losses():
    brain = "vars: {lost: 0}\nrules: [{event: member_died, do: lost += 1}]"
    simulation = pack(brain, spawn={"respawn": 1})
    squad = simulation.find("them", "pack")
    simulation.run(1)
    simulation.zone.do("hurt(1000, each(mobs))")
    simulation.run(3)
    assert squad.vars["lost"] == 0 and len(places(simulation)) == 5


def test_a_squad_responds_to_a_hit_from_an_attacker_that_no_member_can_see():
    more = "abilities: {sword: {range: 30}}"
    simulation = pack("rules: [{event: attacked, do: focus()}]", more)
    cubs(simulation, 1)
    simulation.add_player("hero", at=(40, 20)).do("cast(sword, cub0)")
    simulation.expect("count(mobs, it.distance(hero) < 2) == 5", within=6)


def test_an_order_reaches_one_who_comes_back_into_touch_or_respawns():
    brain = "rules: [{event: enemy_spotted, once: true, do: 'focus(); station(home, van)'}]"
    simulation = pack(brain, squad={"range": 25}, spawn={"respawn": 1})
    cubs(simulation)
    simulation.zone.do("teleport(cub4, 60, 20)")
    simulation.add_player("hero", at=(25, 20), health=10_000)
    simulation.run(1)
    simulation.zone.do("hurt(1000, cub3)")
    simulation.run(8)
    assert list(np.abs(places(simulation) - 25 - 20j) < 2).count(True) == 2
    assert simulation.value("count(mobs, it.has_role(wing) and it.distance(hero) < 2)") == 2


@pytest.mark.parametrize("how", ["leash", "go_home"])
def test_a_squad_that_is_pulled_too_far_goes_back_healed_and_stays(how):
    rules = "{event: attacked, do: focus()}, {when: distance(home) > 8, do: go_home()}"
    brain = f"rules: [{rules}]" if how == "go_home" else "rules: [{event: attacked, do: focus()}]"
    leash = "mobs: {cub: {leash: 8}}" if how == "leash" else ""
    simulation = pack(brain, "abilities: {sword: {range: 30}}\n" + leash)
    cubs(simulation, 1)
    simulation.add_player("hero", at=(40, 20)).do("cast(sword, cub0)")
    simulation.expect("cub0.x > 21", within=3)
    simulation.run(6)
    simulation.expect("not any(mobs, it.x > 21 or it.health < 100)", throughout=10)


def test_a_squad_stays_awake_for_a_member_that_must_stay_awake():
    more = "mobs: {cub: {always_awake: true}}"
    simulation = pack("enter: move_to(60, 20)", more, far_mobs={"sleep": True})
    simulation.expect("any(mobs, it.x > 59)", within=12)


def test_a_squad_keeps_an_order_for_every_role():
    members = [{"mob": "cub", "role": f"role{n}"} for n in range(12)]
    orders = "; ".join(f"station(point({20 + 5 * n}, 30), role{n})" for n in range(12))
    simulation = pack(
        f"enter: '{orders}'", squad={"members": members, "range": 90}, spawn={"respawn": 1}
    )
    simulation.run(0.5)
    cubs(simulation, 2)[1].do("hurt(1000, self)")
    simulation.run(15)
    assert np.abs(track_positions(simulation, 0.1)[-1] - (25 + 30j)).min() < 2.5
