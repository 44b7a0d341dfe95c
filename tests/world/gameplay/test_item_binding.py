"""Bound items stay with their player, by whatever way it tries to pass them on."""

import random

import pytest

from server.sim.data.character import Character
from server.sim.data.inputs import Join, RestoreSetAside
from tests.support.offline_zone import OfflineZone
from tests.support.persistence.crashes import crashed, salvaged
from tests.support.sandbox import merged, parsed, simulate
from world.entities.role_lists import PILES

pytestmark = pytest.mark.slow

WORLD = """
slots: [hand]
player:
  bind_items: true
  items: {coin: 10, ring: 1, chest: 1}
  wears: [sabre]
  rules: [{event: used(chest), do: "exchange(create(gem, 3))"}]
items:
  coin: {}
  gem: {}
  chest: {heals: 0}
  relic: {bound: true}
  ring: {single: true}
  sabre: {slot: hand, properties: {edge: 1}}
commands:
  earn: {args: {what: item, count: {type: whole, default: 1}}, do: "exchange(create(what, count))"}
  buy: {args: {what: item}, do: "exchange(move(coin, 4, to=zone), create(what))"}
  sell: {args: {what: own_item}, do: "exchange(move(what, to=zone), create(coin, 4))"}
  in_steps: {do: "exchange(destroy(coin, 4)); exchange(create(gem))"}
  slowly: {do: "exchange(destroy(coin, 4)); wait(0.1); exchange(create(gem))"}
  later: {do: "wait(0.1); exchange(destroy(coin, 4)); wait(0.1); exchange(create(gem))"}
  hone: {args: {what: own_item}, do: "exchange(destroy(coin, 4)); what.edge += 1"}
  pay: {args: {whom: entity, what: own_item}, do: "exchange(move(what, to=whom))"}
  swap: {args: {whom: entity, what: own_item}, do: "exchange(move(what, to=whom), create(pelt))"}
  mail: {args: {whom: entity, what: item}, do: "exchange(destroy(what), create(what, to=whom))"}
  treat: {args: {whom: entity}, do: "exchange(destroy(coin)); exchange(create(gem, to=whom))"}
  pet: {do: summon(dummy)}
mobs: {smith: {speed: 0, brain: smith}}
brains:
  smith:
    rules:
      - event: interact
        do: exchange(destroy(coin, 4, giver=source)); wait(0.1); exchange(create(gem, to=source))
zones: {field: {max_drops: 500, spawns: [{mob: smith, at: [5, 6]}]}}
"""
START = {"melon": 2, "coin": 10, "ring": 1, "chest": 1, "sabre": 1}


def world(more=""):
    return repr(merged(parsed(WORLD), parsed(more)))


def pair(more=""):
    table = OfflineZone(world(more))
    return table, table.join("ada", 5, 5), table.join("bob", 6, 5)


def free(client):
    """Return the counts of the player's unbound items, as its client knows them."""
    bound = client.private_state.get("bound", {})
    return {k: n - bound.get(k, 0) for k, n in client.inventory.items() if n > bound.get(k, 0)}


@pytest.mark.parametrize("item", ["coin", "ring", "sabre", "relic"])
def test_no_way_passes_a_bound_item_on(item):
    table, ada, bob = pair()
    ada.command("earn", what="relic")
    ada.command("pet")
    for taker in (bob.id, ada.mob("dummy").id):
        assert ada.do("give", target=taker, item=item) == "item_bound"
        for command in ("pay", "swap", "mail"):
            assert ada.command(command, whom=taker, what=item) == "item_bound"
    assert ada.command("pay", whom=ada.mob("smith").id, what=item) == "item_bound"
    assert ada.do("trade", target=bob.id, item=item) == "item_bound"
    assert ada.do("drop", item=item) is None
    assert bob.do("pick_up", target=bob.mob("item").id) == "kept_for_another"
    assert ada.do("pick_up", target=ada.mob("item").id) is None
    table.run(0.2)
    assert ada.inventory == ada.private_state["bound"] == START | {"relic": 1}
    assert all(each["bound"] for each in ada.private_state["singles"])


def test_what_is_earned_trades_though_it_shares_a_stack_or_a_name():
    table, ada, bob = pair()
    ada.command("earn", what="coin", count=5)
    ada.command("earn", what="ring")
    ada.do("drop", item="ring"), ada.do("drop", item="ring")  # so that the bound one is the newer
    for pile in [each.id for each in ada.replica.entities.values() if each.item]:
        ada.do("pick_up", target=pile)
    assert ada.do("give", target=bob.id, item="coin", count=6) == "item_bound"
    assert ada.do("give", target=bob.id, item="ring") is None
    ada.do("trade", target=bob.id, item="coin", count=5), bob.do("trade", target=ada.id)
    ada.do("drop", item="coin", count=2)
    assert bob.private_state["trade"]["theirs"]["items"] == {"coin": 3}
    for each in (ada, bob):
        assert each.do("confirm_trade", revision=each.private_state["trade"]["revision"]) is None
    bob.do("pick_up", target=bob.mob("item").id)
    table.run(0.5)
    assert (free(ada), free(bob)) == ({}, {"coin": 5, "ring": 1})


@pytest.mark.parametrize("way", ["buy", "in_steps", "slowly", "later", "smith"])
def test_what_starting_items_pay_for_is_bound_and_what_earned_ones_pay_for_is_not(way):
    table, ada, _ = pair()
    for earned, gems in (3, 0), (1, 1), (0, 1):
        ada.command("earn", what="coin", count=earned)
        if way == "smith":
            ada.do("interact", target=ada.mob("smith").id)
        else:
            ada.command(way, **({"what": "gem"} if way == "buy" else {}))
        table.run(1)
        assert free(ada).get("gem", 0) == gems
    assert (ada.inventory["gem"], ada.inventory["coin"], free(ada)) == (3, 2, {"gem": 1})


def test_a_shop_can_neither_resell_nor_launder_them_but_pays_freely_for_an_earned_bound_item():
    table, ada, _ = pair()
    ada.command("buy", what="relic")
    ada.command("sell", what="relic"), ada.command("sell", what="ring")
    assert (ada.inventory["coin"], free(ada)) == (14, {})
    ada.command("earn", what="relic"), ada.command("sell", what="relic")
    assert free(ada) == {"coin": 4}
    assert table.zone.inventory(table.zone.list_rows(3)[0]) == {}


def test_they_cannot_be_opened_spent_on_a_friend_or_worked_into_an_item_that_trades():
    table, ada, bob = pair()
    ada.do("use", item="chest")
    ada.command("earn", what="sabre")
    assert free(ada) == {"sabre": 1}
    ada.command("hone", what="sabre"), ada.command("treat", whom=bob.id)
    assert ada.heard("task_failed")[0][:2] == ["treat", "item_bound"]
    assert (ada.inventory["gem"], free(ada), free(bob)) == (3, {}, {})
    ada.command("earn", what="chest"), ada.do("use", item="chest")
    table.run(0.1)
    assert free(ada) == {"gem": 3} and "gem" not in bob.inventory


def test_eating_uses_the_bound_ones_first():
    table, ada, _ = pair()
    ada.command("earn", what="melon"), ada.do("use", item="melon")
    assert (ada.inventory["melon"], free(ada)) == (2, {"melon": 1})


def test_bindings_survive_death_a_relog_and_a_portal():
    more = "zones: {field: {portals: [{at: [9, 5], to: cave}]}, cave: {map: {size: [9, 9]}}}"
    simulation = simulate(more=world(more), actors={"ada": {"player": True, "at": [5, 5]}})
    ada = simulation.actors["ada"]
    ada.do("exchange(create(coin, 5), create(ring)); move_to(9, 5)")
    simulation.expect(lambda: ada.zone_name == "cave", within=2)
    ada.rejoin()
    ada.do("hurt(999, self)")
    simulation.expect("ada.alive and ada.held_bound(coin) == 10", within=6)
    assert (ada.items, ada.bound) == (START | {"coin": 15, "ring": 2}, START)


def test_bindings_survive_a_crash_a_salvage_and_an_item_that_changes_its_type():
    table, ada, _ = pair()
    ada.do("drop", item="coin", count=3), ada.command("earn", what="coin")
    zone, _ = salvaged(table.zone)
    (pile,) = zone.list_rows(PILES)
    assert (zone.tables.relations[pile].owner, zone.characters.take(pile).marked) == (
        ada.id,
        {"coin": 3},
    )
    table.host.replace_zone(crashed(table.zone))
    table.reload(world("items: {coin: {single: true}, ring: {single: false}}"))
    ada.do("pick_up", target=ada.mob("item").id)
    assert (ada.inventory, free(ada)) == (START | {"coin": 11}, {"coin": 1})


def test_bindings_are_set_aside_with_an_item_that_the_world_lacks():
    table = OfflineZone(world())
    saved = Character(items={"opal": 5}, marked={"opal": 2})
    aside = table.zone.step([Join(99, "cy", saved=saved)]).set_aside[99]
    table.reload(world("items: {opal: {}}"))
    table.zone.step([RestoreSetAside(99, aside)])
    has = table.zone.characters.take(table.zone.players[99].row)
    assert (has.items, has.marked) == (saved.items, saved.marked)


def test_a_world_that_binds_nothing_has_no_table_and_sends_no_message():
    table = OfflineZone()
    assert "bound" not in table.join("ada", 5, 5).private_state
    assert len(table.zone.tables.marked_counts) == 0


def test_players_who_earn_nothing_never_come_by_anything_free_or_by_anothers_wealth():
    table, *clients = pair()
    rng, worth = random.Random(1), {"coin": 1, "chest": 12, "melon": 4}
    wealth = sum(count * worth.get(item, 4) for item, count in START.items())
    for _ in range(1500):
        (one, other), item = rng.sample(clients, 2), rng.choice([*START, "gem", "relic"])
        piles = [each.id for each in one.replica.entities.values() if each.item] or [0]
        name, arguments = rng.choice(
            [
                ("give", {"target": other.id, "item": item}),
                ("drop", {"item": item}),
                *[("pick_up", {"target": rng.choice(piles)})] * 3,
                ("trade", {"target": other.id, "item": item}),
                (
                    "confirm_trade",
                    {"revision": (one.private_state.get("trade") or {}).get("revision", 1)},
                ),
                ("command", {"name": "buy", "arguments": {"what": rng.choice(["gem", "ring"])}}),
                (
                    "command",
                    {"name": "sell", "arguments": {"what": rng.choice(["gem", "ring"])}},
                ),
                ("command", {"name": "mail", "arguments": {"whom": other.id, "what": item}}),
                ("command", {"name": "slowly"}),
            ]
        )
        one.do(name, **arguments)
        for each in clients:
            assert free(each) == {}
            assert sum(n * worth.get(item, 4) for item, n in each.inventory.items()) <= wealth
    assert all(len(each.heard("accepted")) > 100 for each in clients)
