"""Situations in which other game servers have gone wrong."""

import math

import pytest
import shapely

from server.sim.data.inputs import Leave
from server.sim.hot_reload.migration import migrate_zone
from teem import Simulation
from tests.support.arena import Actor, Arena, bake, outbound_events, world_data, write_world
from world.core.outcomes import Outcome
from world.events.outbox import OutboundType

pytestmark = pytest.mark.slow

FIGHT = [
    {"event": ["enemy_spotted", "attacked"], "do": "attack(target)"},
    {"when": "exists(target)", "do": "attack(target)"},
]
FIGHTER = {"rules": FIGHT}
PACK_MEMBER = {
    "rules": [
        {"event": "invited", "do": "accept(source)"},
        {"event": "ally_hurt", "do": "hate(attacker)"},
        {"when": "exists(target)", "do": "attack(target)"},
        {"when": "exists(leader)", "do": "follow(leader)"},
    ]
}
ABILITIES = {
    "arrow": {"range": 30, "damage": 5, "cooldown": 0.5},
    "bolt": {"range": 30, "damage": 10, "cast_time": 1, "effect": "poison"},
    "dart": {"range": 30, "effect": "poison"},
}
EFFECTS = {"poison": {"duration": 60, "damage": 1}, "dazed": {"duration": 3, "stun": True}}
HERO = {"abilities": ["sword", "arrow", "bolt", "dart"], "regen": 10}
CAGE = [(28, 8, 6, 1), (28, 13, 6, 1), (28, 8, 1, 6), (33, 8, 1, 6)]  # round (31, 11)
DIVIDE = [(20, 0, 1, 40)]
MOAT = [(20, 0, 1, 10), (20, 10.4, 1, 29.6)]  # a slit that arrows pass, and bodies do not


@pytest.fixture
def simulate(tmp_path):
    def simulation(brain=FIGHTER, wolves=(), **world):
        data = world_data(
            brain=brain, wolves=wolves, player=HERO, abilities=ABILITIES, effects=EFFECTS, **world
        )
        return Simulation(write_world(tmp_path, data), seed=1)

    return simulation


def is_at(actor, place):
    return math.dist(actor.position, place) < 0.01


def is_homing(mob):
    return "go_home" in str(mob.explain().tasks)


def test_a_cast_that_ends_as_a_mob_turns_for_home_neither_stops_it_nor_leaves_it_immune(simulate):
    sim = simulate()
    wolf = sim.add_mob("grey", "wolf", at=(10, 10), sight=0, leash=10)
    hero = sim.add_player("hero", at=(35, 10))
    hero.do("cast(arrow, grey)")
    sim.expect("grey.x > 17", within=3)
    hero.do("cast(bolt, grey)")
    sim.expect(lambda: is_homing(wolf), within=0.9)
    assert hero.casting
    sim.expect(lambda: is_at(wolf, (10, 10)), within=4)
    sim.expect("grey.health == 80 and not grey.has_effect(poison)", within=0.1)
    hero.do("cast(arrow, grey)")
    sim.expect("grey.health == 75 and grey.target == hero", within=0.5)


def test_a_player_leaves_combat_after_striking_a_homing_mob_and_killing_the_other(simulate):
    sim = simulate()
    quitter = sim.add_mob("quitter", "wolf", at=(10, 10), sight=0, leash=8)
    sim.add_mob("stayer", "wolf", at=(10, 12), sight=0, health=30)
    hero = sim.add_player("hero", at=(30, 10))
    hero.do("cast(arrow, quitter); cast(arrow, stayer)")
    sim.expect(lambda: is_homing(quitter), within=3)
    hero.do("cast(arrow, quitter)")
    sim.run(0.5)
    hero.do("attack(stayer, using=[sword])")
    sim.expect("not stayer.alive", within=8)
    sim.expect("not hero.in_combat", within=5.1)
    sim.expect("not hero.in_combat and not quitter.in_combat", throughout=5)


def test_a_mob_resets_and_sheds_its_poison_as_soon_as_the_poisoner_dies(simulate):
    sim = simulate()
    wolf = sim.add_mob("grey", "wolf", at=(10, 10), leash=40)
    hero = sim.add_player("hero", at=(25, 10))
    hero.do("cast(dart, grey)")
    sim.run(2.5)
    assert wolf.has_effect("poison") and wolf.health < 80
    sim.zone.do("hurt(1000, hero)")
    sim.expect("not grey.has_effect(poison) and not grey.in_combat", within=0.3)
    sim.expect(lambda: is_at(wolf, (10, 10)) and wolf.health == 80, within=4)


@pytest.mark.parametrize("leash", [{}, {"leash": 40}])
def test_a_mob_shot_from_an_unreachable_place_resets_rather_than_dies(simulate, leash):
    sim = simulate(walls=MOAT)
    wolf = sim.add_mob("grey", "wolf", at=(10, 10.2), **leash)
    hero = sim.add_player("hero", at=(26, 10.2))
    hero.do("attack(grey, using=[arrow])")
    sim.expect("grey.health < 80", within=1)
    sim.expect(lambda: is_homing(wolf), within=3.5)
    sim.expect("grey.health >= 75", within=3)  # the next arrow may land as it arrives
    sim.expect("grey.alive", throughout=30)


def test_damage_that_a_mob_does_itself_does_not_prolong_its_chase(simulate):
    def length_of_chase(rules):
        sim = simulate({"rules": [*rules, *FIGHT]})
        wolf = sim.add_mob("grey", "wolf", at=(10, 10), speed=3, leash_time=4)
        sim.add_player("hero", at=(18, 10)).move_to(190, 10)
        sim.expect("grey.in_combat", within=0.5)
        return sim.expect(lambda: is_homing(wolf), within=5)

    bleeding = {"when": "in_combat", "cooldown": 0.5, "continue": True}
    bleeding["do"] = "hurt(1); apply(poison)"
    assert length_of_chase([bleeding]) == pytest.approx(length_of_chase([]), abs=0.3)


def test_an_archer_at_home_fights_on_against_a_player_who_does_nothing(simulate):
    sim = simulate()
    sim.add_mob("grey", "wolf", at=(10, 10), abilities=["arrow"], leash=5, leash_time=2)
    hero = sim.add_player("hero", at=(18, 10), health=1000)
    sim.expect("grey.in_combat", within=0.5)
    sim.expect("grey.target == hero", throughout=20)
    assert hero.health == pytest.approx(1000 - 20 * 10, abs=10)


def test_a_mob_that_gets_home_aggroes_again_on_a_player_who_never_left_its_sight(simulate):
    sim = simulate({"rules": [{"event": "enemy_spotted", "do": 'say("You!"); attack(source)'}]})
    wolf = sim.add_mob("grey", "wolf", at=(10, 10), leash=5)
    sim.add_player("hero", at=(20, 10))
    sim.expect(lambda: is_homing(wolf), within=2)
    assert wolf.said == ["You!"]
    sim.expect(lambda: not is_homing(wolf), within=2)
    sim.expect('grey.times_said("You!") == 2 and grey.target == hero', within=0.5)


@pytest.mark.parametrize("danger", [(17, 10), (18, 8), (19.5, 12), (19.5, 10)])
def test_a_mob_that_flees_beside_a_wall_stays_on_its_own_side(simulate, danger):
    sim = simulate(
        {"rules": [{"when": "exists(nearest_enemy)", "do": "flee(nearest_enemy)"}]}, walls=DIVIDE
    )
    wolf = sim.add_mob("grey", "wolf", at=(19.5, 10))
    sim.add_player("hero", at=danger).follow(wolf)
    path = []
    for _ in range(200):
        sim.step()
        path.append(wolf.position)
    assert shapely.LineString(path).length > 10
    assert shapely.LineString(path).distance(shapely.box(20, 0, 21, 40)) >= 0.4 - 1e-6


def test_a_follower_sent_against_one_who_is_walled_in_fails_with_a_reason(simulate):
    sim = simulate(PACK_MEMBER, walls=CAGE)
    pet = sim.add_mob("pet", "wolf", at=(22, 11), faction="heroes", enemies=[])
    sim.add_mob("caged", "wolf", at=(31, 11))
    sim.add_player("hero", at=(20, 11)).invite(pet)
    sim.expect("pet.leader == hero", within=1)
    pet.do("attack(caged)")
    sim.expect("pet.refused(unreachable)", within=5)
    sim.expect("pet.distance(hero) < 4 and not pet.in_combat and caged.health == 80", within=5)


def pack_at_war(simulate):
    """A leader that respawns and invites the allies it sees, and two followers, in a fight."""
    gather = {"when": "any(allies, not it.in_party) or not in_party", "cooldown": 0.5}
    gather |= {"do": "invite(each(allies))", "continue": True}
    chief = {"extends": "wolf", "brain": "chief", "sight": 40, "enemies": []}
    sim = simulate(
        PACK_MEMBER,
        mobs={"chief": chief},
        brains={"chief": {"rules": [gather, *FIGHT]}},
        zone={"spawns": [{"mob": "chief", "at": [10, 10], "respawn": 3}]},
    )
    sim.find("boss", "chief")
    sim.add_mob("left", "wolf", at=(10, 8))
    sim.add_mob("right", "wolf", at=(10, 12))
    hero = sim.add_player("hero", at=(28, 10), health=5000)
    sim.expect("left.leader == boss and right.leader == boss", within=2)
    hero.do("cast(arrow, boss)")
    sim.expect("left.distance(hero) < 2 and right.distance(hero) < 2", within=5)
    sim.zone.do("hurt(1000, boss)")
    return sim, hero


def test_followers_fight_on_when_their_leader_dies(simulate):
    sim, hero = pack_at_war(simulate)
    health = hero.health
    sim.expect("not boss.alive and left.target == hero and right.target == hero", throughout=2.9)
    assert hero.health <= health - 2 * 8


def test_followers_finish_their_fight_before_they_rejoin_a_leader_who_has_respawned(simulate):
    sim, _ = pack_at_war(simulate)
    sim.expect("left.leader.kind == chief and right.leader.kind == chief", within=5)
    sim.expect("left.distance(hero) < 2 and right.distance(hero) < 2", throughout=5)
    sim.zone.do("hurt(10000, hero)")
    sim.expect("left.distance(left.leader) < 4 and right.distance(right.leader) < 4", within=4)


def test_a_patrol_pulled_between_waypoints_goes_on_forwards_from_where_it_left(simulate):
    report = {"event": "waypoint", "do": 'say("{amount}")', "tasks": "keep"}
    sim = simulate(
        {"rules": [report, *FIGHT, {"do": "patrol()"}]},
        wolves=[(10, 10)],
        wolf={"sight": 0, "leash": 8},
        spawn={"route": "beat"},
        zone={"routes": {"beat": [[10, 10], [50, 10], [50, 2]]}},
    )
    wolf, hero = sim.find("grey", "wolf"), sim.add_player("hero", at=(30, 35))
    sim.expect("grey.x >= 30", within=6)
    hero.do("cast(arrow, grey)")
    sim.expect(lambda: is_homing(wolf), within=3)
    sim.expect(lambda: not is_homing(wolf), within=3)
    assert math.dist(wolf.position, (30, 10)) < 1.5
    sim.expect("grey.x >= 29.5 and abs(grey.y - 10) < 0.01", throughout=2.5)
    sim.expect(lambda: wolf.said == ["1", "2"], within=2)


def test_a_sequence_stunned_in_the_middle_finishes_late_by_the_length_of_the_stun(simulate):
    def seconds_to_finish(stun_at):
        sim = simulate({"enter": 'say("one"); wait(2); move_to(22, 10); wait(1); say("two")'})
        wolf = sim.add_mob("grey", "wolf", at=(10, 10))
        if stun_at:
            sim.run(stun_at)
            sim.zone.do("apply(dazed, grey)")
        sim.expect('grey.said("two")', within=10)
        assert wolf.said == ["one", "two"] and is_at(wolf, (22, 10))
        return sim.time

    late = seconds_to_finish(None) + 3
    assert [seconds_to_finish(at) for at in (1, 3, 4.5)] == pytest.approx([late] * 3, abs=0.11)


def test_a_mob_with_no_brain_forgets_an_attacker_who_has_died(simulate):
    sim = simulate(mobs={"dummy": {"memory": 2}})
    sim.add_mob("post", "dummy", at=(10, 10))
    sim.add_player("hero", at=(12, 10)).do("cast(sword, post)")
    sim.expect("post.health < 100", within=1)
    sim.zone.do("hurt(1000, hero)")
    sim.expect("not post.in_combat", within=5)


@pytest.mark.parametrize("repeat", ["false", "true"])
def test_a_timer_with_20_of_its_60_seconds_left_at_a_reload_fires_once_20_seconds_later(repeat):
    ring = {"event": "timer(bell)", "do": 'say("Dong.")'}
    brain = {"enter": f"start_timer(bell, 60, repeat={repeat})", "rules": [ring]}
    arena = Arena(brain=brain)
    arena.run(40)
    edited = {**brain, "rules": [{"when": "health < 5", "do": "wander(3)"}, ring]}
    zone, _ = migrate_zone(arena.zone, bake(world_data(brain=edited, wolf={"health": 90}))[0])
    rings = [
        zone.tick / arena.rate
        for _ in range(70 * arena.rate)
        for each in outbound_events(zone.step())
        if each.what == OutboundType.SAID
    ]
    assert rings == [60]


def piles(arena):
    rows = range(arena.tables.clock.rows_used)
    everyone = [Actor(arena, row) for row in rows if arena.tables.entities[row].id]
    return [each for each in everyone if each.id not in arena.zone.players]


def failures(arena):
    failed = [each for _, each in arena.outbox if each.what == OutboundType.TASK_FAILED]
    return [(each.subject, Outcome(each.other).reason) for each in failed]


@pytest.mark.parametrize("distance", [0, 3])
def test_of_two_players_who_reach_a_pile_in_the_same_tick_one_gets_it(distance):
    arena = Arena(wolves=[])
    ada, bob = arena.join(20, 10), arena.join(20 + distance, 10)
    ada.do("drop", item="melon", count=2)
    ada.put(20 - distance, 10)
    (pile,) = piles(arena)
    arena.step(ada.order("pick_up", target=pile.id), bob.order("pick_up", target=pile.id))
    arena.run(2)
    assert (ada.items, bob.items) == ({"melon": 2}, {"melon": 2})
    assert failures(arena) == [(bob.id, "no_target")]
    assert not piles(arena)


@pytest.mark.parametrize("who", ["giver", "taker"])
@pytest.mark.parametrize("fate", ["dies", "leaves"])
def test_a_gift_has_one_owner_whenever_either_party_dies_or_leaves(who, fate):
    world = {"wolves": [], "player": {"respawn": 0.2}, "items": {"bane": {"effect": "doom"}}}
    world["effects"] = {"doom": {"duration": 1, "every": 0.05, "damage": 1000}}
    world["player"]["items"] = {"melon": 2, "bane": 1}
    template, outcomes = bake(world_data(**world))[0], set()
    for delay in range(16):
        arena = Arena(template)
        giver, taker = arena.join(10, 10), arena.join(15, 10)
        victim = giver if who == "giver" else taker
        giver.do("give", target=taker.id, item="melon")
        arena.run(delay / arena.rate)
        arena.step(Leave(victim.id) if fate == "leaves" else victim.order("use", item="bane"))
        arena.run(3)
        rows = [player.row for player in arena.zone.players.values()]
        melons = tuple(arena.zone.inventory(row)["melon"] for row in rows)
        ledger = arena.tables.item_ledgers[0]
        assert sum(melons) == ledger.made - ledger.gone
        outcomes.add(melons)
    kept, transferred = (2, 2), (1, 3)
    if fate == "leaves":
        kept, transferred = ((each[who == "giver"],) for each in (kept, transferred))
    assert outcomes == {kept, transferred}
