"""Containers hold items apart from a bag, and change only in an exchange."""

import random
from collections import Counter

import pytest

from tests.support.yaml_worlds import simulate
from world.parsing.diagnostics import WorldError

WORLD = """
slots: [hand]
items:
  coin: {}
  melon: {}
  medal: {bound: true}
  sabre: {slot: hand, properties: {edge: 5, maker: ""}}
mobs:
  chest: {speed: 0, vars: {loot: {type: container, limit: 4, default: {melon: 3, sabre: 1}}}}
player:
  items: {coin: 10}
  bind_items: true
  vars: {bank: {type: container, limit: 3}}
zones: {town: {map: {size: [20, 20]}}}
"""


@pytest.fixture
def sim():
    found = simulate(WORLD)
    found.add_player("ann"), found.add_player("bob"), found.add_mob("chest", "chest", (5, 5))
    return found


def test_a_single_item_keeps_its_id_and_properties(sim):
    ann = sim.actors["ann"]
    ann.do("exchange(create(sabre, 2))")
    ann.do('newest(sabre).edge = 9; newest(sabre).maker = "Ann"; equip(sabre)')
    before = ann.singles
    honed = next(n for n, each in before.items() if each.slot)
    assert ann.do("exchange(move(worn(hand), to=bank), move(sabre, to=bank))") is None
    ann.rejoin()
    assert (ann.items, sim.value("ann.bank.held(sabre)")) == ({"coin": 10}, 2)
    assert ann.do(f"exchange(move(sabre, giver=bank, id={honed}))") is None
    assert [(n, e.properties) for n, e in ann.singles.items()] == [
        (honed, before[honed].properties)
    ]
    assert before[honed].properties == {"edge": 9, "maker": "Ann"}


def test_an_exchange_that_fails_changes_no_container(sim):
    ann = sim.actors["ann"]
    for actions, reason in {
        "move(melon, 3, giver=chest.loot), destroy(coin, 11)": "no_item",
        "move(melon, 4, giver=chest.loot)": "no_item",
        "move(melon, giver=chest.loot, to=bank), create(sabre, 3, to=bank)": "collection_full",
        "move(coin, 6, to=bank), move(coin, 6, to=bank)": "no_item",
        "move(coin, -1, to=bank)": "bad_count",
        "create(melon, to=bob.loot)": "no_target",
    }.items():
        assert ann.do(f"exchange({actions})") == reason
    assert (ann.items, ann.vars["bank"]["items"]) == ({"coin": 10}, {})
    assert ann.do("exchange(move(everything, giver=chest.loot))") is None
    assert (ann.items, sim.value("len(chest.loot)")) == ({"coin": 10, "melon": 3, "sabre": 1}, 0)


def test_bound_items_stay_bound_and_stay_with_their_player(sim):
    ann = sim.actors["ann"]
    ann.do("exchange(create(medal))")
    for item in ("coin", "medal"):
        assert ann.do(f"exchange(move({item}, to=chest.loot))") == "item_bound"
        assert ann.do(f"exchange(move({item}, to=bob.bank))") == "item_bound"
        assert ann.do(f"exchange(move({item}, held({item}), to=bank))") is None
        assert ann.do(f"exchange(move({item}, giver=bank, to=bob))") == "item_bound"
        assert ann.do(f"exchange(move({item}, giver=bank, to=chest.loot))") == "item_bound"
    assert ann.do("exchange(destroy(coin, giver=bank), create(melon))") == "item_bound"
    ann.rejoin()
    assert ann.do("exchange(move(everything, giver=bank))") is None
    assert ann.bound == {"coin": 10, "medal": 1}


def test_what_starting_items_buy_is_bound_even_in_a_container(sim):
    ann = sim.actors["ann"]
    assert ann.do("exchange(destroy(coin), create(melon, to=chest.loot))") == "item_bound"
    assert ann.do("exchange(destroy(coin), create(melon, to=bank))") is None
    assert ann.do("exchange(destroy(coin), move(sabre, giver=chest.loot))") is None
    assert ann.do("exchange(move(melon, giver=bank))") is None
    assert ann.bound == {"coin": 8, "melon": 1, "sabre": 1}


def test_random_moves_never_make_or_lose_an_item(sim):
    ann, rng = sim.actors["ann"], random.Random(2)
    ann.do("exchange(create(coin, 5), create(sabre, 2))")
    holders = "ann", "bob", "ann.bank", "bob.bank", "chest.loot"

    def totals(word):
        items = "coin", "melon", "sabre"
        return Counter({n: sum(sim.value(f"{e}.{word}({n})") for e in holders) for n in items})

    before, reasons = totals("held"), Counter()
    for _ in range(300):
        parts = (
            "move({}, {}, giver={}, to={})".format(
                rng.choice(list(before)), rng.randrange(3), *rng.sample(holders, 2)
            )
            for _ in range(rng.choice([1, 1, 2]))
        )
        reasons[ann.do(f"exchange({', '.join(parts)})")] += 1
        assert totals("held") == before
        for each in (ann, sim.actors["bob"]):
            assert each.bound.get("coin", 0) + each.vars["bank"]["bound"].get("coin", 0) == 10
    assert reasons[None] > 50 and {"no_item", "item_bound", "collection_full"} <= reasons.keys()


def test_a_count_takes_the_named_instance_and_others_like_it():
    world = WORLD.replace("{bank:", "{box:") + "modules: [bank]\n"
    world += "shops: {s: {keeper: chest, buys: {sabre: 1}}}"
    sim = simulate(world)
    ann, _ = sim.add_player("ann", (5, 6)), sim.add_mob("chest", "chest", (5, 5))
    ann.do("exchange(create(sabre, 5))")
    oldest = min(ann.singles)
    assert ann.command("bank_deposit", what=oldest, count=2) is None and oldest not in ann.singles
    assert ann.command("sell_item", shop="s", what="sabre", count=4) == "no_item"
    assert ann.command("sell_item", shop="s", what="sabre", count=2) is None
    assert (ann.items, sim.value("ann.bank.held(sabre)")) == ({"coin": 12, "sabre": 1}, 2)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("limit: 3}", "resets: daily}", "a reset would destroy"),
        ("limit: 3}", "default: {coin: 1}}", "these items would not be bound"),
        (
            "zones:",
            "records: {box: {fields: {in_it: {type: container, default: {coin: 1}}}}}\nzones:",
            "every unused key would hold these items",
        ),
    ],
)
def test_a_container_cannot_make_or_destroy_items_by_itself(old, new, error):
    with pytest.raises(WorldError, match=error):
        simulate(WORLD.replace(old, new))
