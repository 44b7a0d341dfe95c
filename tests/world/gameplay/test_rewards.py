"""Who earns a kill, and how a party shares the loot."""

from collections import Counter

import pytest

from tests.support.yaml_worlds import simulate

NAMES = "ann", "bob", "cy", "di"


def hunt(rewards):
    game = simulate(f"""
rewards: {rewards}
player:
  abilities: [jab]
  faction: heroes
  vars: {{kills_made: 0}}
  rules: [{{event: killed(wolf), do: kills_made += 1}}]
abilities: {{jab: {{range: 30, damage: 10, cooldown: 0}}}}
items: {{pelt: {{}}}}
mobs:
  wolf: {{health: 50, regen: 0, speed: 0, patience: 600, loot: {{pelt: 1}}}}
  alpha: {{extends: wolf}}
squads: {{pack: {{members: [{{mob: alpha, count: 2}}]}}}}
zones: {{yard: {{map: {{size: [30, 30]}}, max_spawned_squads: 1}}}}
""")
    return game, [game.add_player(name, (10, 10 + n)) for n, name in enumerate(NAMES)]


def kill(game, hitters):
    game.zone.do("spawn(alpha, at=point(12, 12), spread=0)")
    for each in hitters:
        assert each.do("cast(jab, nearest(mobs))") is None
    game.step()


def form_party(leader, *others):
    for each in others:
        leader.invite(each), each.accept()


@pytest.mark.parametrize(
    ("credit", "earned"),
    [
        ("last_hit", [0, 0, 1, 0]),
        ("first_hit", [1, 0, 0, 0]),
        ("most_damage", [0, 1, 0, 0]),
        ("all", [1, 1, 1, 0]),
    ],
)
def test_the_world_chooses_who_earns_a_kill_and_its_loot(credit, earned):
    game, players = hunt({"credit": credit})
    kill(game, [players[each] for each in (0, 1, 1, 1, 2)])
    assert [each.vars["kills_made"] for each in players] == earned
    assert [each.items.get("pelt", 0) for each in players] == earned


def test_a_partys_damage_counts_together():
    game, (ann, bob, cy, di) = hunt({"credit": "most_damage"})
    form_party(ann, bob, cy)
    kill(game, [di, di, ann, bob, cy])
    assert [each.vars["kills_made"] for each in (ann, bob, cy, di)] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("way", "pelts"),
    [("earner", [6, 0, 0, 0]), ("round_robin", [2, 2, 2, 0]), ("personal", [6, 6, 6, 0])],
)
def test_a_party_shares_loot_as_the_world_says(way, pelts):
    game, players = hunt({"party_loot": way})
    form_party(*players[:3])
    for _ in range(6):
        kill(game, [players[0]] * 5)
    assert [each.items.get("pelt", 0) for each in players] == pelts


def test_a_roll_gives_each_item_to_one_member_and_each_member_a_chance():
    game, players = hunt({"party_loot": "roll"})
    form_party(*players[:3])
    for _ in range(30):
        kill(game, [players[0]] * 5)
    pelts = Counter(
        {name: each.items.get("pelt", 0) for name, each in zip(NAMES, players, strict=True)}
    )
    assert (pelts.total(), set(+pelts)) == (30, {"ann", "bob", "cy"})


def test_a_pile_is_its_earners_for_a_time_and_then_anyones():
    game, (ann, bob, *_) = hunt({"loot_on_ground": True, "reserved_for": 5})
    kill(game, [ann] * 5)
    pile = game.value("nearest(items)")
    assert (ann.items, bob.pick_up(pile)) == ({}, "kept_for_another")
    game.run(5)
    assert bob.pick_up(pile) is None
    game.expect("bob.has(pelt)", within=2)


def test_a_rule_spawns_a_squad_up_to_the_zones_limit_and_again_once_it_is_dead():
    game, _ = hunt({})
    assert [game.zone.do("spawn(pack, at=point(20, 20))") for _ in range(2)] == [None, "no_room"]
    assert game.value("count(mobs, it.is_a(wolf) and exists(it.squad))") == 2
    game.zone.do("hurt(99, each(mobs))")
    game.run(1)
    assert game.zone.do("spawn(pack, at=point(20, 20))") is None
