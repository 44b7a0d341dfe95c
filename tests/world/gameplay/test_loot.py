"""Loot goes to the player who earned it, or to the ground at that player's feet."""

import logging

import pytest

from server.monitoring.lost_item_log import LostItemLog
from tests.support.offline_zone import OfflineZone
from tests.support.sandbox import merged, parsed, simulate
from world.entities.role_lists import PILES

pytestmark = pytest.mark.slow

WORLD = """
player:
  abilities: [sword, sting, shoot]
  vars: {rats: 0}
  rules: [{event: killed(rat), do: rats += 1}]
projectiles:
  arrow: {speed: 5}
  hex: {speed: 5, brain: hex}
abilities:
  sting: {range: 30, effect: poison}
  shoot: {range: 30, damage: 50, projectile: arrow}
  curse: {range: 30, damage: 1, projectile: hex}
effects: {poison: {duration: 9, every: 3, damage: 50}}
brains: {hex: {rules: [{event: touched, do: "hurt(50, on=source); explode()"}]}}
items:
  tail: {}
  pebble: {single: true}
  crown: {single: true, lasts: 60, properties: {carats: 1}}
  berry: {heals: 5, on_pickup: eat}
mobs:
  rat: {health: 40, speed: 0, patience: 99, faction: vermin, loot: {tail: 1}}
  king: {health: 10, loot: {crown: 1}}
  hound: {abilities: [sting, shoot, curse]}
  pup: {abilities: [sting]}
commands:
  fill: {do: "exchange(create(pebble, 128))"}
  forge: {do: "exchange(create(crown))"}
"""


def world(more=""):
    return repr(merged(parsed(WORLD), parsed(more)))


def hunt(more="", victim="rat"):
    actors = {
        "hero": {"player": True, "at": [10, 10]},
        "other": {"player": True, "at": [10, 12]},
        "prey": {"mob": victim, "at": [20, 10]},
    }
    simulation = simulate(more=world(more), actors=actors)
    return simulation, *(simulation.actors[name] for name in actors)


def summon(summoner, kind):
    assert summoner.do(f"summon({kind})") is None
    return summoner.summons[0]


def earnings(simulation, *players):
    simulation.expect("not prey.alive", within=6)
    simulation.step()
    return [(each.vars["rats"], each.items.get("tail", 0)) for each in players]


def test_a_pets_pet_earns_for_the_player():
    simulation, hero, other, _ = hunt()
    pup = summon(summon(hero, "hound"), "pup")
    pup.do("hurt(50, on=prey)")
    assert earnings(simulation, hero, other) == [(1, 1), (0, 0)] and pup.items == {}


@pytest.mark.parametrize("ability", ["sting", "shoot", "curse"])
def test_a_pets_cast_earns_for_the_player_after_the_pet_has_despawned(ability):
    simulation, hero, other, _ = hunt()
    other.do("hurt(10, on=prey)")
    hound = summon(hero, "hound")
    hound.do(f"cast({ability}, prey)")
    simulation.step(2)
    hound.do("despawn()")
    other.do("summon(hound, at=point(10, 30))")  # in the same row
    assert earnings(simulation, hero, other) == [(1, 1), (0, 0)]


@pytest.mark.parametrize("ability", ["sting", "shoot"])
@pytest.mark.parametrize("revival", [0.2, 60])
def test_a_killer_who_has_died_meanwhile_still_earns(ability, revival):
    simulation, hero, other, _ = hunt(f"player: {{respawn: {revival}}}")
    other.do("hurt(10, on=prey)")
    hero.do(f"cast({ability}, prey)")
    simulation.step(2)
    hero.do("hurt(999)")
    assert earnings(simulation, hero, other) == [(1, 1), (0, 0)]


def test_if_the_killer_has_left_the_enemy_with_the_most_threat_earns():
    simulation, hero, other, _ = hunt()
    third = simulation.add_player("third", (10, 14))
    third.do("hurt(5, on=prey)")
    summon(other, "hound").do("hurt(10, on=prey)")
    hero.do("cast(shoot, prey)")
    simulation.step(2)
    hero.leave_game()
    assert earnings(simulation, other, third) == [(1, 1), (0, 0)]


def test_loot_waits_for_a_killer_who_has_left_if_nobody_else_fought():
    table = OfflineZone(world("zones: {field: {spawns: [{mob: rat, at: [20, 10]}]}}"))
    ada, bo = table.join("ada", 10, 10), table.join("bo", 10, 12)
    ada.do("cast", ability="shoot", target=ada.mob("rat").id)
    table.run(0.2)
    ada.leave()
    table.run(3)
    pile = bo.mob("item")
    assert (pile.item, pile.position, pile.owner) == ("tail", (20, 10), ada.id)


@pytest.mark.parametrize(("credit_range", "earned"), [(20, (1, 1)), (5, (0, 0))])
def test_a_mob_in_a_party_leaves_the_loot_to_a_player_who_shares_the_credit(credit_range, earned):
    simulation, hero, _, _ = hunt(f"credit_range: {credit_range}")
    dog = simulation.add_mob("dog", "hound", (11, 10))
    assert (hero.do("invite(dog)"), dog.do("accept()")) == (None, None)
    dog.do("hurt(50, on=prey)")
    assert earnings(simulation, hero) == [earned]
    assert dog.items.get("tail", 0) == 1 - earned[1]


def test_a_summon_that_kills_itself_earns_nobody_anything():
    simulation, hero, _, _ = hunt()
    summon(hero, "rat").do("hurt(50)")
    simulation.step(2)
    assert (hero.vars["rats"], hero.items.get("tail")) == (0, None)


def test_a_trap_earns_nobody_anything():
    simulation, hero, _, _ = hunt()
    hero.do("hurt(10, on=prey)")
    simulation.zone.do("hurt(50, on=prey)")
    assert earnings(simulation, hero) == [(0, 0)]


@pytest.mark.parametrize(
    "limits", ["{}", "{max_drops: 0}", "{max_singles: 128}", "{max_drops: 0, max_singles: 128}"]
)
def test_loot_that_does_not_fit_is_kept_through_a_relog_whatever_the_zones_limits(limits):
    simulation, hero, other, _ = hunt(f"zones: {{field: {limits}}}", "king")
    hero.command("fill")
    hero.do("hurt(50, on=prey)")
    assert hero.do("pick_up(nearest_item(crown))") == "hands_full"
    assert other.do("pick_up(hero.nearest_item(crown))") == "kept_for_another"
    assert not simulation.value("exists(other.nearest_item(crown))")
    hero.rejoin()
    assert hero.items["pebble"] == 128
    hero.do("exchange(destroy(pebble)); pick_up(nearest_item(crown))")
    simulation.expect("hero.has(crown) and not any(items)", within=1)


def test_loot_of_a_65th_kind_goes_to_the_ground():
    kinds = [f"k{number}" for number in range(63)]
    more = {"items": {each: {} for each in kinds}, "player": {"items": dict.fromkeys(kinds, 1)}}
    simulation, hero, _, _ = hunt(repr(more))
    hero.do("hurt(50, on=prey)")
    assert earnings(simulation, hero) == [(1, 0)]
    hero.do("exchange(destroy(k0)); pick_up(nearest_item(tail))")
    simulation.expect("hero.has(tail)", within=1)


@pytest.mark.parametrize(("step", "most", "piles"), [(0, 50, 3), (3, 50, 50), (3, 500, 258)])
def test_loot_joins_its_owners_piles_so_that_there_are_always_enough(step, most, piles):
    more = """
    commands: {slay: {do: "spawn(king); wait(0.1); hurt(50, on=nearest(mobs))"}}
    zones: {field: {max_players: 1, max_drops: 0, max_drops_per_player: MOST}}
    """
    table = OfflineZone(world(more.replace("MOST", str(most))))
    ada = table.join("ada", 1, 1)
    ada.command("fill")
    for number in range(300):
        ada.put(1 + number % 30 * step, 1 + number // 30 * step)
        assert ada.command("slay") is None
        table.run(0.15)
    counts = [table.zone.inventory(each)["crown"] for each in table.zone.list_rows(PILES)]
    assert (sum(counts), len(counts)) == (300, piles)


def test_kept_piles_leave_room_to_drop_things():
    _, hero, _, _ = hunt("zones: {field: {max_drops: 1}}", "king")
    hero.command("fill")
    hero.do("hurt(50, on=prey)")
    assert [hero.do("drop(pebble)") for _ in range(2)] == [None, "no_room"]


REWARD = "exchange(create(crown, to={0})); {0}.newest(crown).carats = 24; {0}.rats += 1"


@pytest.mark.parametrize(
    "more",
    [
        {"player": {"rules": [{"event": "killed", "do": REWARD.format("source")}]}},
        {
            "mobs": {"rat": {"brain": "rat"}},
            "brains": {"rat": {"rules": [{"event": "death", "do": REWARD.format("source")}]}},
        },
        {
            "zones": {
                "field": {"triggers": {"t": {"event": "died", "do": REWARD.format("attacker")}}}
            }
        },
    ],
)
def test_a_rules_reward_is_not_lost_and_gets_its_own_properties(more):
    simulation, hero, _, _ = hunt(repr(more))
    hero.do("exchange(create(pebble, 127), create(crown))")
    hero.do("hurt(50, on=prey)")
    simulation.step(2)
    assert hero.vars["rats"] >= 1
    hero.do("exchange(destroy(pebble)); pick_up(nearest_item(crown))")
    simulation.expect("hero.held(crown) == 2", within=1)
    crowns = [each for each in hero.singles.values() if each.item == "crown"]
    assert [each.properties["carats"] for each in crowns] == [1, 24]


DEATH_RULE = """
mobs: {rat: {brain: rat}}
brains: {rat: {rules: [{event: death, do: "exchange(create(crown, to=source))"}]}}
"""


def test_a_reward_for_a_pets_kill_goes_to_the_player():
    simulation, hero, _, _ = hunt(DEATH_RULE)
    hound = summon(hero, "hound")
    hound.do("hurt(50, on=prey)")
    simulation.step(2)
    assert (hero.items["crown"], hound.items) == (1, {})


def test_a_reward_reaches_a_killer_who_lies_dead():
    simulation, hero, _, _ = hunt(DEATH_RULE + "player: {respawn: 60}")
    hero.do("cast(sting, prey)")
    simulation.step(2)
    hero.do("hurt(999)")
    assert earnings(simulation, hero) == [(1, 1)] and hero.items["crown"] == 1


@pytest.mark.parametrize("wait", ["", "wait(0.2); "])
def test_a_reward_on_entering_a_state_is_not_lost(wait):
    more = f"""
    mobs: {{rat: {{brain: rat}}}}
    brains:
      rat:
        states:
          proud: {{rules: [{{event: attacked, do: goto(beaten)}}]}}
          beaten: {{enter: "{wait}exchange(create(crown, to=nearest(players)))"}}
    """
    simulation, hero, _, _ = hunt(more)
    hero.command("fill")
    hero.do("hurt(1, on=prey)")
    simulation.expect("hero.any(items, it.kind == crown)", within=1)


def test_a_large_reward_fills_the_bag_and_then_piles_from_which_it_takes_what_fits():
    rule = 'player: {rules: [{event: killed, do: "exchange(create(crown, 300))"}]}'
    simulation, hero, _, _ = hunt(rule)
    hero.do("hurt(50, on=prey)")
    simulation.step(2)
    assert hero.items["crown"] == 128
    simulation.expect("any(items, it.health == 44) and any(items, it.health == 128)")
    hero.do("exchange(destroy(crown, 10)); pick_up(nearest_item(crown))")
    simulation.expect("hero.held(crown) == 128 and count(items) == 2", within=1)


def test_what_a_player_can_ask_for_again_is_still_refused():
    more = """
    mobs: {rat: {brain: rat}}
    brains: {rat: {rules: [{event: interact, do: "exchange(create(crown, to=source))"}]}}
    """
    simulation, hero, _, _ = hunt(more)
    hero.command("fill")
    assert hero.command("forge") == "hands_full"
    hero.do("interact(prey)")
    simulation.expect("not any(items)", throughout=4)


def test_a_dialogue_does_not_sell_to_a_full_bag():
    more = """
    mobs: {rat: {dialogue: stall}}
    dialogues:
      stall: {shop: {say: Hi, choices: [{say: Buy, do: "exchange(create(crown, to=source))"}]}}
    zones: {field: {spawns: [{mob: rat, at: [11, 10]}]}}
    """
    table = OfflineZone(world(more))
    ada = table.join("ada", 10, 10)
    ada.command("fill")
    ada.do("interact", target=ada.mob("rat").id)
    table.run(0.5)
    assert ada.do("choose", turn=ada.private_state["dialogue"]["turn"], choice=0) == "hands_full"


def test_bodies_spawn_with_their_starting_items_in_a_zone_at_its_item_instance_limit():
    more = """
    player: {items: {crown: 2}}
    mobs: {rat: {items: {crown: 3}}}
    zones: {field: {max_singles: 1}}
    """
    _, *bodies = hunt(more)
    assert [each.items["crown"] for each in bodies] == [2, 2, 3]


def test_one_of_a_pile_is_eaten_on_pickup_and_the_rest_stay():
    simulation, hero, _, _ = hunt("player: {items: {berry: 3}}")
    hero.do("hurt(50); drop(berry, 3)")
    for left in (2, 1):
        hero.do("pick_up(nearest_item(berry))")
        simulation.expect(f"any(items, it.held(berry) == {left} and it.health == {left})", within=1)
    hero.do("pick_up(nearest_item(berry))")
    simulation.expect("not any(items) and hero.health == 165", within=1)


@pytest.mark.parametrize("is_short", [False, True])
def test_clients_are_told_who_owns_a_pile(is_short):
    table = OfflineZone(world("zones: {field: {spawns: [{mob: king, at: [11, 10]}]}}"))
    ada, bo = table.join("ada", 10, 10), table.join("bo", 10, 12)
    bo.client.is_short = bo.client.wants_view = bo.replica.is_short = is_short
    ada.command("fill")
    ada.do("attack", target=ada.mob("king").id)
    bo.do("drop", item="melon")
    table.run(2)
    piles = {each.item: each for each in bo.replica.entities.values() if each.item}
    assert (piles["crown"].owner, piles["melon"].owner) == (ada.id, None)
    assert bo.do("pick_up", target=piles["crown"].id) == "kept_for_another"


def test_past_the_reserve_a_reward_fails_whole_and_is_logged(caplog):
    more = """
    player: {rules: [{event: killed, do: "exchange(create(crown, 129))"}]}
    zones: {field: {max_players: 1, max_singles: 0, spawns: [{mob: rat, at: [11, 10], count: 4}]}}
    """
    table, log = OfflineZone(world(more)), LostItemLog()
    ada = table.join("ada", 10, 10)
    log.watch(table.zone)
    for _ in range(4):
        ada.do("attack", target=ada.mob("rat").id, using=["sword"])
        for _ in range(100):
            table.host.tick()
    log.on_tick(table.zone, 0)
    assert table.zone.tables.clock.instances_held == 2 * 129  # of 128 + 258
    assert [(each.levelno, each.count) for each in caplog.records] == [(logging.ERROR, 2 * 129)]


@pytest.mark.parametrize("end", ["hurt(999)", "despawn()", "hurt(999, on=summoner)"])
def test_what_a_pet_has_collected_is_left_for_its_player(end):
    simulation, hero, _, _ = hunt("mobs: {hound: {items: {tail: 2}}}")
    hound = summon(hero, "hound")
    hound.do("exchange(create(tail, 5), create(crown))")
    hound.do(end)
    simulation.step(3)
    zone = simulation._runner.zone
    left = [
        (zone.inventory(row), zone.tables.relations[row].owner) for row in zone.list_rows(PILES)
    ]
    assert sorted(left, key=str) == [({"crown": 1}, hero.id), ({"tail": 5}, hero.id)]
