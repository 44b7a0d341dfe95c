from itertools import pairwise

import pytest

from tests.support.arena import HUNTER, Arena
from world.core.outcomes import Outcome
from world.events.outbox import OutboundType

BOW = {
    "abilities": {"bow": {"range": 15, "damage": 5, "cooldown": 1}},
    "player": {"abilities": ["bow"]},
}
# A river that can be shot across only along a slit too thin for any body.
SLIT = [(20, 0, 2, 9.8), (20, 10.2, 2, 29.8)]


def test_range_is_measured_between_the_bodies_edges():
    for x, bitten in ((11.79, True), (11.81, False)):
        arena = Arena(wolf={"speed": 0})
        hero = arena.join(x, 10)
        arena.run(2)
        assert (hero.health < 200) == bitten


def test_hits_land_exactly_a_cooldown_apart_however_often_the_command_is_sent():
    arena = Arena(brain={}, wolf={"health": 999})
    hero = arena.join(11, 10)
    for _ in range(70):
        hero.do("attack", target=arena.wolf.id)
    assert [b - a for a, b in pairwise(arena.hit_ticks(hero))] == [20, 20, 20]


def test_a_mob_closes_to_its_first_ability_and_uses_any_that_reaches():
    abilities = {"spit": {"range": 8, "damage": 1, "cooldown": 1}}
    arena = Arena(abilities=abilities, wolf={"abilities": ["spit", "bite"]})
    hero = arena.join(21, 10)
    arena.run(4)
    assert 7.5 < arena.wolf.distance(hero) <= 8.8
    assert 195 <= hero.health < 200
    hero.put(arena.wolf.at[0] + 1, 10)
    arena.until(lambda: hero.health <= 190, 0.2)


def test_walls_block_attacks_so_the_attacker_walks_round():
    arena = Arena(brain={}, walls=[(10.5, 0, 0.2, 20)])
    hero = arena.join(11.2, 10)
    hero.do("attack", target=arena.wolf.id)
    arena.throughout(lambda: arena.wolf.health == 80, 3)
    arena.until(lambda: arena.wolf.health < 80, 3)


def test_a_chase_is_rerouted_when_its_target_moves_and_only_then():
    arena = Arena(wolf={"speed": 1, "sight": 30})
    hero = arena.join(35, 10)
    arena.run(3)
    assert arena.counters.routes == 1
    hero.put(13, 30)
    arena.run(3)
    assert arena.counters.routes == 2
    assert arena.wolf.at[1] > 12.9


@pytest.mark.parametrize(
    ("x", "amount", "turns"),
    [(12, 110, False), (12, 111, True), (18, 130, False), (18, 131, True)],
    ids=["110% in melee", "111% in melee", "130% beyond", "131% beyond"],
)
def test_the_target_changes_only_when_a_rival_passes_the_threshold(x, amount, turns):
    arena = Arena(
        brain={},
        wolf={"health": 999},
        abilities={"dart": {"range": 15, "damage": 1, "cooldown": 0}},
        player={"abilities": ["dart"]},
    )
    tank, rival = arena.join(11, 10), arena.join(x, 10)
    for hero, hits in ((tank, 100), (rival, amount)):
        hero.do("attack", target=arena.wolf.id)
        arena.run((hits - 1) / 20)
        hero.do("stop")
    assert arena.wolf.targets(rival if turns else tank)


def test_when_its_target_dies_or_leaves_a_mob_turns_to_the_next():
    arena = Arena(player={"health": 16, "respawn": 99})
    first = arena.join(12, 10)
    arena.until(lambda: arena.wolf.targets(first), 1)
    second, third = arena.join(12, 11), arena.join(12, 9)
    for hero in (second, third):
        hero.do("attack", target=arena.wolf.id)
        hero.do("stop")
    assert arena.wolf.targets(second)
    arena.until(lambda: not second.alive, 4)
    arena.until(lambda: arena.wolf.targets(third), 0.2)
    third.leave()
    arena.until(lambda: not first.alive, 5)
    arena.until(lambda: arena.wolf.state == "roam", 3)


def test_a_boss_keeps_the_threat_of_a_whole_raid():
    arena = Arena(brain={}, wolf={"health": 9999, "memory": 60})
    raid = [arena.join(11, 10) for _ in range(80)]
    for hero in raid:
        hero.do("cast", ability="sword", target=arena.wolf.id)
    arena.run(0.5)
    while raid:
        (chief,) = filter(arena.wolf.targets, raid)
        raid.remove(chief)
        chief.leave()
        arena.run(0.6)


def test_an_attacker_is_remembered_even_when_the_threat_table_is_full(monkeypatch):
    monkeypatch.setattr("world.state.zone.MAX_THREATS", 16)
    arena = Arena(brain={}, wolf={"health": 9999})
    crowd = [arena.join(11, 10) for _ in range(17)]
    for hero in crowd:
        hero.do("attack", target=arena.wolf.id)
    assert arena.wolf.targets(crowd[0])
    for hero in crowd[:-1]:
        hero.leave()
    arena.run(1)
    assert arena.wolf.targets(crowd[-1])


def test_a_call_for_help_reaches_allies_within_its_radius_and_spreads():
    arena = Arena(wolves=[(40, 10), (31, 10), (22, 10), (5, 10)])
    hero = arena.join(51, 10)
    arena.run(1)
    assert [wolf.targets(hero) for wolf in arena.mobs()] == [True, True, True, False]


def test_mobs_fight_mobs_of_an_enemy_faction_and_take_their_loot():
    deer = {"health": 16, "faction": "deer", "loot": {"pelt": 1}}
    spawns = [{"mob": "wolf", "at": [10, 10]}, {"mob": "deer", "at": [15, 10]}]
    arena = Arena(wolf={"enemies": ["deer"]}, mobs={"deer": deer}, zone={"spawns": spawns})
    arena.until(lambda: not arena.mobs("deer"), 4)
    assert arena.wolf.items == {"pelt": 1}


def test_a_player_cannot_attack_a_friend_itself_an_unknown_id_or_anyone_out_of_view():
    arena = Arena(brain={})
    hero, friend, far = arena.join(12, 10), arena.join(13, 10), arena.join(60, 10)
    assert hero.do("attack", target=friend.id) == hero.do("attack", target=hero.id) == "friendly"
    assert far.do("attack", target=arena.wolf.id) == "no_target"
    for target in (0, 2, 999, 2**53 - 1, arena.wolf.id + 2**21, 2 * int(friend.entity.handle)):
        assert hero.do("attack", target=target) == "no_target"


def test_a_faction_that_is_its_own_enemy_can_fight_itself():
    arena = Arena(wolves=[], player={"enemies": ["heroes"]})
    hero, rival = arena.join(12, 10), arena.join(13, 10)
    assert hero.do("attack", target=rival.id) is None
    assert rival.health == 185


def test_a_player_is_told_when_its_target_cannot_be_reached():
    arena = Arena(brain={}, walls=[(20, 0, 2, 40)])
    hero = arena.join(25, 10)
    hero.do("attack", target=arena.wolf.id)
    arena.until(lambda: not hero.tasks, 3.2)
    assert [each.other for _, each in arena.outbox] == [Outcome.UNREACHABLE]


@pytest.mark.parametrize(
    "brain",
    [
        HUNTER,
        {
            "rules": [
                {"event": "attacked", "do": 'say("ow")', "tasks": "front"},
                {"when": "exists(target)", "do": "attack(target)"},
            ]
        },
        {
            "rules": [
                {"when": "exists(nearest_enemy)", "interrupt": True, "do": "attack(nearest_enemy)"}
            ]
        },
        {"rules": [{"event": "attacked", "do": "attack(source)"}]},
        {
            "rules": [
                {"event": "attacked", "do": "wait(0.8)", "tasks": "front"},
                {"when": "exists(target)", "do": "attack(target)"},
            ]
        },
    ],
    ids=["hunter", "pushed aside", "interrupting", "by event", "flinching"],
)
def test_a_player_who_shoots_from_where_the_mob_has_no_route_gets_no_free_kill(brain):
    arena = Arena(brain=brain, walls=SLIT, wolves=[(15, 10)], **BOW)
    hero, wolf = arena.join(24, 10), arena.wolf
    hero.do("attack", target=wolf.id)
    arena.until(lambda: wolf.entity.evading, 5)
    arena.throughout(lambda: wolf.health >= 50, 60)


def test_two_who_shoot_from_safety_cannot_keep_the_mob_turning_between_them():
    arena = Arena(walls=SLIT, wolves=[(15, 10)], **BOW)
    wolf = arena.wolf
    for x in (24, 26):
        arena.join(x, 10).do("attack", target=wolf.id)
    arena.throughout(lambda: wolf.alive, 60)


@pytest.mark.parametrize("place", [(10, 14), (10, 0.4)], ids=["in the open", "hugging a wall"])
def test_a_mob_that_cannot_reach_its_target_turns_to_one_it_can_and_stays_turned(place):
    arena = Arena(walls=SLIT, wolves=[(15, 10)], wolf={"health": 999, "radius": 1}, **BOW)
    archer, bystander = arena.join(24, 10), arena.join(*place)
    archer.do("attack", target=arena.wolf.id)
    arena.run(1.2)
    bystander.do("attack", target=arena.wolf.id)
    bystander.do("stop")
    arena.until(lambda: arena.wolf.targets(bystander), 3)
    arena.throughout(lambda: arena.wolf.targets(bystander), 5)
    assert bystander.health < 200
    archer.put(*place)
    arena.until(lambda: arena.wolf.targets(archer), 1)


def test_a_mob_with_no_speed_turns_to_an_enemy_within_range_and_is_not_healed():
    arena = Arena(wolf={"speed": 0, "health": 999}, **BOW)
    far, near = arena.join(20, 10), arena.join(11, 10)
    far.do("attack", target=arena.wolf.id)
    arena.until(lambda: arena.wolf.targets(near), 4)
    assert near.health < 200 and arena.wolf.health <= 984


def test_a_wide_mob_still_reaches_a_player_who_hugs_a_wall():
    arena = Arena(wolf={"radius": 1.5, "speed": 2, "sight": 30})
    hero = arena.join(30, 0.4)
    arena.until(lambda: hero.health < 200, 11)


def test_a_ranged_mob_near_its_home_fights_on_against_a_player_who_does_nothing():
    arena = Arena(wolf={"abilities": ["bow"]}, abilities=BOW["abilities"], player={"health": 9999})
    arena.join(20, 10)
    arena.run(1)
    arena.throughout(lambda: arena.wolf.state == "fight", 60)


def test_a_mob_without_a_leash_forgets_an_enemy_that_it_has_long_not_seen():
    rules = [{"event": "enemy_spotted", "do": "attack(target)"}]
    arena = Arena(brain={"rules": rules}, wolf={"speed": 1, "memory": 4})
    hero = arena.join(15, 10)
    arena.run(1)
    hero.put(190, 10)
    assert arena.until(lambda: not arena.wolf.tasks, 5) > 3.5


def test_a_mob_on_its_way_home_ignores_attacks_arrives_healed_and_can_then_be_fought():
    arena = Arena(wolves=[(10, 10)], **BOW)
    hero, wolf = arena.join(15, 10), arena.wolf
    hero.do("attack", target=wolf.id)
    arena.run(1.2)
    wolf.put(60, 10)
    hero.put(55, 10)
    arena.until(lambda: wolf.state == "retreat", 1)
    hurt = wolf.health
    arena.throughout(lambda: wolf.health == hurt < 80 and not wolf.targets(hero), 6)
    hero.do("stop")
    arena.until(lambda: wolf.at == wolf.home, 5)
    assert wolf.health == 80
    hero.do("attack", target=wolf.id)
    arena.until(lambda: wolf.health < 80 and wolf.state == "fight", 5)


def test_a_mob_that_gets_home_aggroes_again_on_a_player_who_stands_in_its_sight():
    arena = Arena()
    hero, wolf = arena.join(15, 10), arena.wolf
    arena.until(lambda: wolf.state == "fight", 1)
    wolf.put(70, 10)
    arena.until(lambda: wolf.state == "retreat", 1)
    arena.until(lambda: wolf.state == "fight" and wolf.targets(hero), 11)


def test_a_patroller_that_was_pulled_resumes_forwards_from_where_it_left():
    walk = {"rules": [*HUNTER["states"]["roam"]["rules"], {"do": "patrol()"}]}
    arena = Arena(
        brain={"states": {**HUNTER["states"], "roam": walk}},
        spawn={"route": "road"},
        zone={"routes": {"road": [[10, 10], [150, 10], [150, 30]]}},
    )
    wolf, hero = arena.wolf, arena.join(100, 20)
    arena.until(lambda: wolf.state == "fight", 20)
    left_at = wolf.at
    arena.until(lambda: hero.health < 200, 3)
    hero.leave()
    arena.until(lambda: wolf.state == "roam", 4)
    assert wolf.distance(left_at) < 0.7
    arena.run(2)
    assert wolf.at == pytest.approx((left_at[0] + 12, 10), abs=0.7)


def test_a_death_enters_the_outbox_after_its_hit():
    arena = Arena(brain={}, wolf={"health": 15})
    hero, wolf = arena.join(11, 10), arena.wolf
    hero.do("attack", target=wolf.id)
    events = [(each.what, each.subject, each.other) for _, each in arena.outbox]
    assert events == [(OutboundType.HIT, wolf.id, hero.id), (OutboundType.DIED, wolf.id, hero.id)]


def test_patience_spent_on_one_enemy_is_reset_for_the_next():
    arena = Arena(
        brain={"rules": [{"when": "exists(nearest_enemy)", "do": "attack(nearest_enemy)"}]},
        wolf={"speed": 0},
    )
    first = arena.join(18, 10)
    arena.until(lambda: arena.wolf.tasks, 1)
    arena.run(2.8)
    first.leave()
    arena.run(10)
    arena.join(18, 10)
    arena.until(lambda: arena.wolf.tasks, 1)
    arena.throughout(lambda: arena.wolf.tasks == ["attack"], 2.8)
