"""Shops that are declared."""

import pytest

from tests.support.yaml_worlds import baked_yaml, simulate

WORLD = """
slots: [hand]
items: {coin: {}, melon: {}, pelt: {}, sabre: {slot: hand}}
player: {items: {coin: 20, pelt: 3}, bind_items: true, vars: {level: 1}}
mobs:
  grocer: {speed: 0, items: {melon: 3}}
  smith: {speed: 0}
shops:
  fruit: {keeper: grocer, limited: true, sells: {melon: 2}, buys: {pelt: 2.9}}
  forge:
    keeper: smith
    sells: {sabre: {price: 10 - level / 2, requires: level >= 3}}
    buys: {sabre: 4}
zones:
  town:
    map: {size: [40, 20]}
    entry: [10, 9]
    spawns: [{mob: grocer, at: [10, 10]}, {mob: smith, at: [30, 10]}]
"""


@pytest.fixture
def ann():
    sim = simulate(WORLD, actors={"grocer": {"find": "grocer"}})
    return sim.add_player("ann")


def test_a_limited_shop_sells_what_its_keeper_holds(ann):
    ann.do("interact(grocer)")
    wares = dict(ann.messages)["shop_wares"]
    assert wares["sells"] == [{"item": "melon", "price": 2, "is_allowed": True, "stock": 3}]
    deals = "buy_item(fruit, melon, 2)", "buy_item(fruit, melon, 2)", "buy_item(fruit, pelt)"
    assert [*map(ann.do, deals)] == [None, "sold_out", "not_traded"]
    assert [ann.do(f"sell_item(fruit, pelt, {n})") for n in (4, 2)] == ["no_item", None]
    assert ann.items == ann.bound == {"coin": 20, "pelt": 1, "melon": 2}
    assert dict(ann.messages)["shop_wares"]["sells"][0]["stock"] == 1


def test_a_ware_has_a_requirement_and_a_price_for_each_player(ann):
    assert ann.do("buy_item(forge, sabre)") == "too_far"
    ann.do("teleport(ann, 30, 9)")
    assert ann.do("buy_item(forge, sabre)") == "unmet_requirement"
    ann.do("level = 3")
    assert [ann.do(f"buy_item(forge, sabre, {n})") for n in (3, 2)] == ["no_item", None]
    assert ann.do("sell_item(forge, sabre)") is None
    assert (ann.items["coin"], ann.items["sabre"]) == (20 - 2 * 9 + 4, 1)


def test_the_checker_finds_money_without_end():
    assert baked_yaml(WORLD)[0].compiler.world.findings.warnings == []
    (warning,) = baked_yaml(WORLD, ("10 - level / 2", "3"))[0].compiler.world.findings.warnings
    assert "'forge' sells sabre for 3, which is money without end" in str(warning)
