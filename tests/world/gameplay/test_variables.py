import struct

import msgpack
import pytest

from server.replication import text_cache
from server.sim.data.inputs import Join, Leave
from server.sim.queries.private_state import get_item_instances
from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from tests.support.offline_zone import OfflineZone
from tests.support.sandbox import alone, duel, simulate

pytestmark = pytest.mark.slow

SEEN = """
player:
  view: 20
  vars:
    hidden: 111222.333
    purse: {default: 444555.666, seen_by: owner}
    motto: {default: owners-motto, seen_by: owner}
    title: {default: Novice, seen_by: everyone}
    brave: {default: false, seen_by: everyone}
    foe: {default: nobody, seen_by: everyone}
    camp: {type: place, seen_by: everyone}
    lunch: {type: item, seen_by: everyone}
mobs:
  dummy: {vars: {mood: {default: pets-mood, seen_by: owner}, size: {default: 2, seen_by: everyone}}}
zones: {field: {vars: {rain: {default: 0, seen_by: everyone}, plot: zones-plot}}}
commands:
  earn: {args: {n: number, words: text}, do: purse = n; hidden = n + 1; motto = words}
  boast:
    args: {words: text}
    do:
      - title = words; brave = true; foe = self; camp = point(1.5, -2); lunch = melon
      - zone.rain += 0.25
  pet: {do: summon(dummy)}
"""


def test_each_client_has_what_it_may_see_and_gets_only_changes():
    table = OfflineZone(SEEN)
    ada, bo = table.join("ada", 10, 10), table.join("bo", 12, 10)
    public = {"title": "Novice", "brave": False, "foe": None, "camp": None, "lunch": None}
    assert bo.replica.entities[ada.id].vars == public
    assert ada.vars == {"purse": 444555.666, "motto": "owners-motto", **public}
    bo.records.clear()
    ada.command("boast", words="Héros")
    table.run(2)
    update = {"title": "Héros", "brave": True, "foe": ada.id, "camp": [1.5, -2], "lunch": "melon"}
    assert bo.replica.entities[ada.id].vars == update
    assert bo.replica.zone_vars == {"rain": 0.25}
    assert sorted(record[0] for record in bo.records) == [0, ada.id]
    assert bo.checksums >= 2


def test_an_owner_only_variable_never_reaches_another_clients_bytes():
    table = OfflineZone(SEEN)
    ada, bo = table.join("ada", 10, 10), table.join("bo", 12, 10)
    ada.command("earn", n=777888.999, words="adas-secret")
    ada.command("pet")
    for x in (90, 12):  # out of view, and in again
        bo.put(x, 10)
        table.run(1)
    table.host.resync(bo.client, 0)
    table.reload(SEEN)
    assert (ada.mob("dummy").vars, bo.mob("dummy").vars) == (
        {"mood": "pets-mood", "size": 2},
        {"size": 2},
    )
    ada.leave()
    late = table.join("late", 10, 10)  # in the row that ada had
    table.run(1)
    for secret in (struct.pack(">d", 777888.999), b"adas-secret", b"pets-mood"):
        assert (secret in ada.bytes, secret in bo.bytes, secret in late.bytes) == (
            True,
            False,
            False,
        )
    for secret in (struct.pack(">d", 111222.333), struct.pack(">d", 777889.999), b"zones-plot"):
        assert secret not in ada.bytes + bo.bytes


def test_a_checksum_tells_nothing_of_anothers_secret():
    def bytes_to_bo(n):
        table = OfflineZone(SEEN)
        ada, bo = table.join("ada", 10, 10), table.join("bo", 12, 10)
        ada.command("earn", n=n, words=str(n))
        table.run(2)
        return bo.bytes

    assert bytes_to_bo(1) == bytes_to_bo(123456.5)


def test_a_replica_that_has_a_variable_wrong_fails_its_checksum():
    table = OfflineZone(SEEN)
    table.join("ada", 10, 10).vars["purse"] += 0.002
    with pytest.raises(AssertionError):
        table.run(1)


def test_texts_stay_right_while_old_ones_are_dropped(monkeypatch):
    monkeypatch.setattr(text_cache, "MIN_BYTES", 64)
    table = OfflineZone(SEEN)
    ada = table.join("ada", 10, 10)
    for number in range(60):
        ada.command("boast", words=f"{number} " * 20)
        if number % 7 == 0:
            table.host.resync(ada.client, 0)
            table.run(0.05)
        assert (ada.vars["title"], ada.vars["motto"]) == (f"{number} " * 20, "owners-motto")
    assert len(table.host._replicator._text_cache.texts) < 2000


def test_a_world_with_no_visible_variable_sends_no_list_of_them():
    table = OfflineZone("player: {vars: {hidden: 1}}")
    ada = table.join("ada", 10, 10)
    ada.bytes = b""
    table.run(0.05)
    assert len(msgpack.unpackb(ada.bytes)) == 7


def test_a_body_can_have_all_its_variables_seen_by_its_owner():
    declared = ", ".join(f"v{n}: {{default: {n}, seen_by: owner}}" for n in range(64))
    table = OfflineZone(f"player: {{vars: {{{declared}}}}}\ncommands: {{go: {{do: v63 = -1}}}}")
    ada = table.join("ada", 10, 10)
    ada.command("go")
    table.run(1)
    assert list(ada.vars.values()) == [*range(63), -1]


def test_variables_are_in_the_state_hash_and_in_snapshots():
    tables = OfflineZone(SEEN), OfflineZone(SEEN)
    for table, words in zip(tables, "ab", strict=True):
        table.join("ada", 10, 10).command("boast", words=words)
    assert state_hash(tables[0].zone) != state_hash(tables[1].zone)
    restored = restore_snapshot(tables[0].zone.template, take_snapshot(tables[0].zone))
    assert state_hash(restored) == state_hash(tables[0].zone)
    assert restored.values.text(restored.tables.variables[3, restored.players[1].row]) == "a"


MANA = """
player:
  stats: {max_mana: 20, spirit: 4}
  vars: {mana: {default: 10, min: 0, max: max_mana, regen: spirit},
         rage: {default: 3, min: 0, regen: -2}}
effects: {drained: {duration: 1, adds: {max_mana: -15}}}
"""


def test_a_variable_keeps_within_its_bounds_and_regenerates():
    simulation, _, hero = duel(more=MANA)
    hero.do("mana = -5")
    assert hero.vars["mana"] in (0, 4)
    simulation.run(2)
    assert (hero.vars["mana"] in (8, 12), hero.vars["rage"]) == (True, 0)
    simulation.run(10)
    assert hero.vars["mana"] == 20
    hero.apply("drained")
    assert hero.vars["mana"] == 5


@pytest.mark.parametrize("value", ["mana + grey.mana", "1 / 0"])
def test_an_unknown_number_is_not_stored(value):
    _, _, hero = duel(more="player: {vars: {mana: 540}}")
    assert (hero.do(f"mana = {value}"), hero.vars["mana"]) == ("unknown_number", 540)


def test_the_built_in_stats_can_be_trained_under_their_modifiers_and_are_saved():
    more = "effects: {big: {duration: 99, multiplies: {max_health: 2, speed: 2}}}"
    simulation, grey, hero = duel(more=more)
    hero.do("apply(big)")
    hero.do("max_health += 10; power *= 3; grey.max_health = 50")
    simulation.zone.do("hero.speed -= 1")
    assert (hero.max_health, hero.speed, hero.base("max_health"), grey.health) == (420, 8, 210, 50)
    hero.rejoin()
    hero.do("cure(big)")
    grey.go_home()
    assert (hero.max_health, hero.speed, hero.base("power"), grey.max_health) == (210, 4, 3, 100)


def test_an_actors_default_leaves_the_rest_of_a_declaration():
    hero = simulate(more=MANA).add_player("hero", (5, 5), vars={"mana": 99})
    assert hero.vars["mana"] == 20


KEPT = """
slots: [hand]
items:
  sabre: {slot: hand, properties: {edge: 1, maker: ""}, adds: {strength: edge, max_health: 50}}
player:
  stats: {strength: 10}
  vars:
    xp: 0
    streak: {default: 0, saved: false}
    title: ""
    foe: nobody
    camp: {type: place}
    heirloom: {type: item}
    visits: 0
    finds: 0
  rules:
    - {event: left_game, do: visits += 1}
    - {event: got_item, do: finds += 1}
"""


def test_a_player_comes_back_with_what_is_saved_and_no_more():
    simulation, _, hero = duel(more=KEPT)
    hero.do("exchange(create(sabre, 2), destroy(melon)); xp = 7; streak = 3; title = 'Sir'")
    hero.do("equip(sabre); foe = grey; camp = point(3, 4); strength += 1; heirloom = newest(sabre)")
    hero.do("worn(hand).edge = 5; worn(hand).maker = 'Bo'")
    instances, before, health = hero.singles, dict(hero.vars), hero.health
    hero.leave_game()
    assert not hero.alive
    hero.rejoin()
    assert dict(hero.vars) == {**before, "streak": 0, "foe": None, "visits": 1}
    assert (hero.singles, hero.items) == (instances, {"melon": 1, "sabre": 2})
    assert (hero.stats["strength"], hero.health, hero.max_health) == (16, health, 250)
    assert simulation.value("hero.heirloom == hero.worn(hand) and hero.heirloom.edge == 5")


def test_a_saved_item_instance_whose_id_is_taken_gets_another():
    more = KEPT.replace("  stats:", "  wears: sabre\n  stats:")
    there, here = OfflineZone(more), OfflineZone(more)
    ada, bo = there.join("ada", 10, 10), here.join("bo", 10, 10)
    saved = there.zone.step([Leave(ada.id, saving=True)]).departed[ada.id]
    here.zone.step([Join(99, "ada", saved=saved)])
    ids = [each["id"] for each in get_item_instances(here.zone, here.zone.players[99].row)]
    assert saved.singles[0]["id"] == bo.private_state["singles"][0]["id"] != ids[0]


def test_a_players_variables_outlast_death_and_a_mobs_stats_are_reset():
    simulation, grey, hero = duel(more=KEPT + "mobs: {wolf: {stats: {strength: 1}}}")
    hero.do("xp = 5; grey.strength = 9; hurt(999)")
    grey.go_home()
    simulation.expect("hero.alive", within=6)
    assert (hero.vars["xp"], grey.stats["strength"]) == (5, 1)


GUARD = """
player: {vars: {reputation: 0}}
mobs: {wolf: {faction: heroes, enemies: [], hostile_to: it.reputation < 0}}
"""
HUNTER = "rules: [{event: [enemy_spotted, attacked], do: attack(target)}]"


def test_a_guard_hunts_one_thief_of_its_own_faction_until_he_is_pardoned():
    simulation, grey, thief = duel(HUNTER, GUARD)
    honest = simulation.add_player("honest", (11, 11))
    assert thief.attack(grey) == "friendly"
    thief.do("reputation = -1")
    simulation.expect("hero.health < 200 and grey.nearest_enemy == hero", within=1)
    assert (grey.enemies, thief.attack(grey), honest.attack(grey)) == ([thief], None, "friendly")
    thief.do("reputation = 0")
    simulation.expect("grey.idle and hero.idle and grey.target == nobody", within=0.3)
    assert honest.health == 200


def test_a_guard_sets_off_at_once_after_a_suspect_out_of_sight():
    brain = """
    vars: {suspect: nobody}
    rules: [{event: signal(theft), do: suspect = source; attack(source)}]
    """
    more = "mobs: {wolf: {faction: heroes, enemies: [], hostile_to: it == suspect}}"
    simulation, _, thief = duel(brain, more, hero_at=(40, 10))
    thief.signal("theft")
    simulation.expect("hero.health < 200", within=6)


def test_a_mob_spares_a_player_it_is_peaceful_to_until_he_strikes():
    simulation, grey, hero = duel(HUNTER, "mobs: {wolf: {peaceful_to: it.has(melon)}}")
    simulation.expect("grey.target == nobody and not grey.any(enemies)", throughout=2)
    hero.do("drop(melon, 2)")
    simulation.expect("grey.target == hero", within=0.3)
    hero.do("exchange(create(melon))")
    simulation.expect("grey.target == nobody", within=0.3)
    hero.attack(grey)
    simulation.expect("grey.target == hero", within=0.2)
    simulation.expect("grey.target == hero", throughout=2)


@pytest.mark.parametrize("projectile", ["", ", projectile: ball"])
def test_an_area_lands_on_more_enemies_than_a_mob_can_keep(projectile):
    more = f"""
    mobs: {{wolf: {{enemies: [], hostile_to: it.kind == dummy, abilities: [blast]}}}}
    projectiles: {{ball: {{speed: 50}}}}
    abilities: {{blast: {{range: 10, area: 9, damage: 500{projectile}}}}}
    """
    spawns = [{"mob": "dummy", "at": [20 - n / 10, 10]} for n in range(60)]
    simulation, grey = alone(more=more, spawns=spawns)
    simulation.run(0.5)
    grey.do("cast(blast, nearest_enemy)")
    simulation.expect("kills(dummy) == 60", within=1)


def test_one_who_is_past_a_guards_list_can_still_fight_it():
    more = """
    mobs: {wolf: {faction: heroes, enemies: [], hostile_to: "true"}}
    abilities: {sword: {range: 12}}
    """
    spawns = [{"mob": "dummy", "at": [11 + n / 10, 10]} for n in range(40)]
    simulation, grey, hero = duel(more=more, hero_at=(20, 10), spawns=spawns)
    simulation.run(0.5)
    assert hero not in grey.enemies and hero.attack(grey) is None
    simulation.expect("grey.health < 100 and grey.any(threats, it == hero)", within=1)


def test_among_more_enemies_than_it_can_keep_a_mob_keeps_the_nearest():
    more = "mobs: {wolf: {enemies: [], hostile_to: it.kind == dummy}}"
    spawns = [{"mob": "dummy", "at": [20 - n / 10, 10]} for n in range(60)]
    simulation, grey = alone(more=more, spawns=spawns)
    simulation.run(0.5)
    assert sorted(round(each.x, 1) for each in grey.enemies) == [n / 10 for n in range(141, 173)]
