from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teem import create, destroy, move
from tests.support.offline_zone import OfflineZone
from tests.support.sandbox import duel, simulate

pytestmark = pytest.mark.slow

GEAR = """
slots: [hand, body]
player:
  abilities: [sword, bolt]
  stats: {strength: 10}
  vars: {mana: 25}
abilities:
  sword: {damage: strength}
  bolt: {range: 9, damage: "mana + (100 if it.is_player else 0)",
         cost: {mana: strength, melon: 1}, cooldown: 0.5}
effects: {feeble: {duration: 1, multiplies: {strength: 0.5}, adds: {speed: -1}}}
items:
  coin: {properties: {price: 1}}
  sabre: {slot: hand, properties: {edge: 4, price: 9}, adds: {strength: edge}}
  club: {slot: hand, multiplies: {power: 2}}
  mail: {slot: body, armour: 0.5, adds: {max_health: 50}, multiplies: {speed: 0.5}}
  ring: {single: true, heals: 5, properties: {motto: "", cursed: false}}
"""


def test_equipment_and_effects_add_and_then_multiply():
    simulation, grey, hero = duel(more=GEAR)
    hero.exchange(create("sabre"), create("club"), create("mail"))
    hero.do("equip(sabre); equip(mail); apply(feeble)")
    assert (hero.stats["strength"], hero.speed, hero.max_health, hero.health) == (7, 2, 250, 200)
    hero.do("strength += 2")
    assert (hero.stats["strength"], hero.base("strength")) == (8, 12)
    simulation.run(1)
    hero.cast("sword", grey)
    grey.cast("bite", hero)
    simulation.expect("grey.health == 84 and hero.health == 196", within=1)
    hero.do("equip(club); heal(99); unequip(worn(body))")
    assert (hero.stats["strength"], hero.speed, hero.health, hero.worn("hand")) == (
        12,
        5,
        200,
        "club",
    )
    simulation.run(1)
    hero.cast("sword", grey)
    assert grey.health == 60


def test_what_cannot_be_worn_is_refused():
    _, _, hero = duel(more=GEAR)
    assert (hero.equip("sabre"), hero.equip("melon")) == ("no_item", "not_wearable")


def test_a_body_starts_and_revives_with_what_it_wears():
    simulation = simulate(more=GEAR)
    hero = simulation.add_player("hero", (5, 5), wears=["mail"], respawn=1)
    assert (hero.health, hero.speed) == (250, 2.5)
    hero.hurt(999)
    simulation.expect("hero.health == 250 and hero.speed == 2.5", within=2)


def test_an_ability_is_paid_for_and_an_attack_goes_on_without_it():
    simulation, grey, hero = duel(more=GEAR + "mobs: {wolf: {health: 500}}", hero_at=(18, 10))
    hero.do("attack(grey, using=bolt)")
    simulation.run(2)
    assert (grey.health, hero.vars["mana"], hero.items) == (500 - 25 - 15, 5, {})
    assert (hero.ready("bolt"), hero.cast("bolt", grey)) == (False, "cannot_pay")
    hero.do("mana = 99")
    assert simulation.value("hero.ready(bolt)") is False  # for want of a melon
    hero.do("exchange(create(melon))")
    simulation.expect("not hero.has(melon)", within=0.1)
    hero.attack(grey)
    simulation.expect("grey.health == 500 - 40 - 99 - 10", within=2)


def test_a_cast_that_can_no_longer_be_paid_for_does_not_land():
    more = GEAR.replace("cooldown: 0.5", "cast_time: 1")
    simulation, grey, hero = duel(more=more)
    hero.cast("bolt", grey)
    hero.do("mana = 9")
    simulation.expect("hero.refused(cannot_pay)", within=1)
    assert (grey.health, hero.vars["mana"], hero.items) == (100, 9, {"melon": 2})


def test_an_unknown_cost_cannot_be_paid():
    _, grey, hero = duel(more=GEAR.replace("mana: strength,", "mana: worn(hand).edge,"))
    assert hero.cast("bolt", grey) == "cannot_pay"


def test_no_pile_of_an_item_instance_appears_until_there_is_room_for_it():
    more = GEAR + "zones: {field: {max_singles: 1, spawns: [{item: ring, at: [12, 10], count: 2}]}}"
    simulation, _, hero = duel(more=more)
    assert len(hero.items) == simulation.value("count(items)") == 1
    hero.do("pick_up(nearest_item(ring)); use(ring)")
    simulation.expect("not any(items)", within=0.2)
    simulation.expect("count(items, it.has(ring)) == 1", within=1.1)


def test_a_mobs_rule_asks_whether_it_can_pay():
    more = """
    abilities: {bite: {cost: {fury: 2}, cooldown: 0}}
    mobs: {wolf: {vars: {fury: 5}}}
    """
    simulation, grey, hero = duel(
        "rules: [{when: ready(bite), do: 'cast(bite, nearest_enemy)'}]", more
    )
    simulation.run(3)
    assert (hero.health, grey.vars["fury"], grey.explain().decisions[-1].values) == (
        184,
        1,
        {"ready(bite)": "true"},
    )


def test_an_item_instance_keeps_its_identity_through_inventories_and_the_ground():
    simulation, grey, hero = duel(more=GEAR)
    hero.exchange(create("sabre", 3))
    hero.do("equip(sabre)")
    hero.do("worn(hand).edge += 3")
    *plain, honed = hero.singles.values()
    assert (honed.slot, honed.properties["edge"], hero.stats["strength"]) == ("hand", 7, 17)
    hero.give(grey, "sabre", 2)
    assert (list(hero.singles.values()), set(grey.singles)) == (
        [honed],
        {each.id for each in plain},
    )
    hero.drop(honed)
    assert hero.stats["strength"] == 10
    grey.do("pick_up(nearest_item(sabre))")
    simulation.expect("grey.held(sabre) == 3 and grey.newest(sabre).edge == 7", within=2)
    assert grey.singles[honed.id].slot is None


def test_items_compare_by_name_and_item_instances_by_identity():
    simulation, grey, hero = duel(more=GEAR)
    hero.exchange(create("sabre"), create("sabre", to=grey))
    for text, value in {
        "hero.newest(sabre) == sabre and sabre == hero.newest(sabre)": True,
        "hero.newest(sabre) == grey.newest(sabre) or hero.newest(sabre) == club": False,
        "hero.worn(hand) == nothing and hero.newest(sabre) != nothing": True,
        "hero.has(hero.newest(sabre)) and not hero.has(grey.newest(sabre))": True,
        "hero.worn(hand).edge < 99 or hero.worn(hand).cursed or melon.price >= 0": False,
        "sabre.price + coin.price": 10,
        "'{hero.newest(sabre)}'": "sabre",
    }.items():
        assert (text, simulation.value(text)) == (text, value)


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ("create(coin), move(melon, 3, to=grey)", "no_item"),
        ("move(melon, 2, to=grey), destroy(melon)", "no_item"),
        ("create(pelt), move(pelt, to=grey)", "no_item"),
        ("destroy(melon), create(coin, to=nobody)", "no_target"),
        ("create(coin), move(melon, giver=nobody)", "no_target"),
        ("create(coin), move(worn(hand), to=grey)", "no_item"),
        ("create(coin), destroy(melon, melon.price)", "bad_count"),
        ("create(coin), destroy(melon, 1 - 2)", "bad_count"),
        ("create(coin), destroy(melon, 1 / 0)", "bad_count"),
        ("destroy(melon), create(ring, 100), create(sabre, 29)", "hands_full"),
        ("destroy(melon), create(coin, 1e15), create(coin)", "hands_full"),
        ("destroy(melon), create(ring, 100), create(ring, 100, grey)", "no_room"),
    ],
)
def test_an_exchange_that_cannot_be_done_whole_does_nothing(parts, reason):
    _, grey, hero = duel(more=GEAR + "zones: {field: {max_singles: 150}}")
    assert hero.do(f"exchange({parts}); mana = 0") == reason
    assert (hero.items, grey.items, hero.vars["mana"]) == ({"melon": 2}, {}, 25)


def test_two_with_full_inventories_can_swap_but_not_give():
    kinds = ", ".join(f"k{n}: {{}}" for n in range(130))
    simulation = simulate(more=f"items: {{{kinds}}}")
    ada, bo = (
        simulation.add_player(name, (5, 5), items={"melon": 0, **{f"k{n}": 1 for n in own}})
        for name, own in (("ada", range(63)), ("bo", range(64, 127)))
    )
    ada.exchange(create("k63"), create("k127", to=bo))
    assert ada.exchange(move("k0", to=bo)) == "hands_full"
    assert ada.exchange(move("k0", to=bo), move("k64", giver=bo)) is None
    assert (len(ada.items), ada.has("k64"), bo.has("k0")) == (64, True, True)


@cache
def market():
    simulation = simulate(more=GEAR)
    return [simulation.add_player(name, (5, 5)) for name in ("ada", "bo", "cy")]


HOLDERS = st.sampled_from([0, 1, 2, None])
PARTS = st.tuples(st.sampled_from(["coin", "melon", "ring"]), st.integers(0, 70), HOLDERS, HOLDERS)


@settings(max_examples=150)
@given(st.lists(PARTS.filter(lambda part: part[2:] != (None, None)), min_size=1, max_size=5))
def test_any_exchange_agrees_with_a_simple_count(parts):
    players = market()
    before = [Counter(each.items) for each in players]
    given_up, after = [Counter() for _ in players], [each.copy() for each in before]
    for item, count, giver, taker in parts:
        if giver is not None:
            given_up[giver][item] += count
            after[giver][item] -= count
        if taker is not None:
            after[taker][item] += count
    is_held = all(gone <= held for gone, held in zip(given_up, before, strict=True))
    fits = all(each["ring"] <= 128 for each in after)
    refusal = players[0].exchange(
        *(
            create(item, count, players[taker]) if giver is None
            else destroy(item, count, players[giver]) if taker is None
            else move(item, count, players[giver], players[taker])
            for item, count, giver, taker in parts
        )
    )  # fmt: skip
    assert refusal == ("no_item" if not is_held else None if fits else "hands_full")
    assert [Counter(each.items) for each in players] == (before if refusal else after)
    ids = [id for each in players for id in each.singles]
    assert len(set(ids)) == len(ids) == sum(each.held("ring") for each in players)


TRADERS = (
    GEAR.replace("  vars: {mana: 25}", "  vars: {mana: 25}\n  wears: [sabre]")
    + """
commands:
  blunt: {do: worn(hand).edge = 0}
  perish: {do: hurt(999)}
"""
)


@pytest.fixture
def pair():
    """Ada offers her sabre, and has agreed to take two melons for it."""
    table = OfflineZone(TRADERS)
    ada, bo = table.join("ada", 10, 10), table.join("bo", 12, 10)
    ada.do("trade", target="BO", item=ada.private_state["singles"][0]["id"])
    assert bo.heard("trade_offered") == [[ada.id, "ada"]]
    assert (ada.private_state["trade"]["theirs"], confirm(ada)) == (None, "no_trade")
    bo.do("trade", target=ada.id, item="melon", count=2)
    assert confirm(ada) is None
    return table, ada, bo


def confirm(client):
    return client.do("confirm_trade", revision=client.private_state["trade"]["revision"])


def test_a_trade_swaps_once_both_have_confirmed(pair):
    _, ada, bo = pair
    theirs = bo.private_state["trade"]["theirs"]
    assert (theirs["confirmed"], theirs["singles"][0]["properties"]["edge"]) == (True, 4)
    assert confirm(bo) is None
    assert (ada.inventory, bo.inventory) == ({"melon": 4}, {"sabre": 2})
    assert (
        ada.private_state["trade"],
        bo.private_state["trade"],
        ada.private_state["singles"],
    ) == (None, None, [])


@pytest.mark.parametrize(
    "switch",
    [
        ("trade", {"target": "bo", "item": "sabre", "count": 0}),
        ("command", {"name": "blunt"}),
        ("drop", {"item": "sabre"}),
    ],
)
def test_a_switch_at_the_last_moment_gets_nothing(pair, switch):
    table, ada, bo = pair
    revision = bo.private_state["trade"]["revision"]
    ada.send(switch[0], **switch[1])
    ada.send("confirm_trade", revision=revision + 1)
    assert bo.do("confirm_trade", revision=revision) in ("changed", "no_item")
    assert bo.inventory == {"melon": 2, "sabre": 1}
    assert bo.private_state["trade"]["revision"] > revision


@pytest.mark.parametrize("end", ["leave", "die", "walk", "cancel"])
def test_a_trade_that_ends_in_the_tick_of_its_confirmation_costs_nobody_anything(pair, end):
    table, ada, bo = pair
    {
        "leave": ada.leave,
        "die": lambda: ada.send("command", name="perish"),
        "walk": lambda: (ada.put(30, 10), table.run(0.05)),
        "cancel": lambda: ada.send("cancel_trade"),
    }[end]()
    assert bo.do("confirm_trade", revision=2) == "no_trade"
    assert (bo.private_state["trade"], bo.inventory, ada.inventory) == (
        None,
        *[{"melon": 2, "sabre": 1}] * 2,
    )


def test_a_trade_ends_when_a_reload_changes_the_items(pair):
    table, ada, bo = pair
    table.reload(TRADERS + "melee_range: 3")
    assert bo.private_state["trade"]["theirs"]["confirmed"]
    table.reload(TRADERS.replace("price: 9", "price: 9, cursed: true"))
    assert (ada.private_state["trade"], bo.private_state["trade"]) == (None, None)


def test_a_third_player_cannot_disturb_a_trade(pair):
    table, ada, bo = pair
    cy = table.join("cy", 11, 11)
    assert cy.do("trade", target="ada", item=ada.private_state["singles"][0]["id"]) == "no_item"
    assert cy.do("trade", target="ada", item="melon") is None
    assert (confirm(cy), cy.do("cancel_trade"), confirm(bo)) == ("no_trade", None, None)
    assert bo.inventory == {"sabre": 2}
    cy.put(40, 10)
    assert cy.do("trade", target="ada") == "too_far"


def test_an_offer_has_room_for_eight_things():
    table = OfflineZone(GEAR.replace("  vars:", "  items: {ring: 9}\n  vars:"))
    ada, _ = table.join("ada", 10, 10), table.join("bo", 12, 10)
    refusals = [
        ada.do("trade", target="bo", item=each["id"]) for each in ada.private_state["singles"]
    ]
    assert refusals == [None] * 8 + ["offer_full"]


def test_items_carry_over_a_reload_by_name():
    table = OfflineZone(TRADERS)
    ada = table.join("ada", 10, 10)
    ada.command("blunt")
    edited = TRADERS.replace("{edge: 4, price: 9}", "{rust: true, edge: 4}")
    assert table.reload(edited.replace("items:\n", "items:\n  melon: {single: true}\n")) == []
    sabre, *melons = ada.private_state["singles"]
    assert (sabre["slot"], sabre["properties"], len(melons)) == (
        "hand",
        {"rust": True, "edge": 0},
        2,
    )
    table.reload(TRADERS.replace("sabre: {slot: hand", "sabre: {slot: body"))
    assert [(each["id"], each["slot"]) for each in ada.private_state["singles"]] == [
        (sabre["id"], None)
    ]
    assert ada.inventory == {"melon": 2, "sabre": 1}
