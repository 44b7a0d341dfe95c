"""How long piles last, and how a zone's pile limit is shared between players."""

from collections import Counter

import numpy as np
import pytest

from server.sim.data.inputs import GmSpawn
from tests.support.offline_zone import OfflineZone
from tests.support.persistence.crashes import crashed, saved_checkpoint
from world.entities.role_lists import PILES

WORLD = """
player: {items: {melon: 500, pelt: 500}}
commands: {pet: {do: summon(mule)}}
mobs: {mule: {items: {melon: 9}, brain: mule}}
brains: {mule: {rules: [{when: has(melon), do: drop(melon)}]}}
zones: {field: {max_drops: 12, max_drops_per_player: 5}}
"""


def drop(player, times, item="melon"):
    return [player.do("drop", item=item) for _ in range(times)]


def piles(table):
    """Count the piles of each item."""
    return Counter(table.zone.kind_of(row).name for row in table.zone.list_rows(PILES))


def relog(table, player):
    player.leave()
    table.run(0.05)
    table.join("another", 50, 20)  # who takes its row
    player.client = table.host.join(player.id, "ada", player._receive)
    table.run(0.05)


def test_a_pile_lasts_for_its_items_time_or_the_worlds_and_a_spawns_for_ever():
    more = """
    pile_lifetime: 2
    player: {items: {pelt: 1}}
    items: {pelt: {lasts: 4}}
    zones: {field: {spawns: [{item: melon, at: [9, 9]}]}}
    """
    table = OfflineZone(more)
    ada = table.join("ada", 5, 5)
    assert drop(ada, 1) + drop(ada, 1, "pelt") == [None, None]
    seen = []
    for seconds in (1.8, 0.3, 2):
        table.run(seconds)
        seen.append(sorted(each.item for each in ada.replica.entities.values() if each.item))
    assert seen == [["melon", "melon", "pelt"], ["melon", "pelt"], ["melon"]]


def test_a_piles_time_goes_on_through_a_crash_and_a_reload_and_its_record_never_changes():
    def stored():
        checkpoint, (row,) = saved_checkpoint(table.zone), table.zone.list_rows(PILES)
        rows = len(checkpoint.tables["entities"])
        by_row = {n: t for n, t in checkpoint.tables.items() if t.ndim and t.shape[-1] == rows}
        return {name: np.asarray(each[..., row]).tolist() for name, each in by_row.items()}

    table = OfflineZone("pile_lifetime: 6")
    drop(table.join("ada", 5, 5), 1)
    first = stored()
    table.run(2)
    assert stored() == first and {"relations", "stacks", "alarm_at"} <= first.keys()
    table.host.replace_zone(crashed(table.zone))
    table.run(2)
    table.reload("pile_lifetime: 600")
    table.run(1.8)
    assert piles(table) == {"melon": 1}
    table.run(0.3)
    assert not piles(table)


def test_a_shorter_lifetime_applies_to_the_piles_that_lie_there():
    table = OfflineZone()
    drop(table.join("ada", 5, 5), 1)
    table.reload("pile_lifetime: 1")
    table.run(1.1)
    assert not piles(table)


def test_a_players_limit_outlasts_a_relog_and_a_crash_and_a_pickup_frees_a_place():
    table = OfflineZone(WORLD)
    ada = table.join("ada", 5, 5)
    assert drop(ada, 6) == [None] * 5 + ["too_many_piles"]
    relog(table, ada)
    table.host.replace_zone(crashed(table.zone))
    assert drop(ada, 1) == ["too_many_piles"]
    ada.put(5, 5)
    table.run(0.05)
    assert ada.do("pick_up", target=ada.mob("item").id) is None
    assert drop(ada, 2) == [None, "too_many_piles"]


def test_a_summons_piles_count_as_its_players():
    table = OfflineZone(WORLD)
    ada = table.join("ada", 5, 5)
    ada.command("pet")
    table.run(5)
    assert (piles(table), drop(ada, 1)) == ({"melon": 5}, ["too_many_piles"])


@pytest.mark.parametrize("each", [1, 5])
def test_a_stream_of_guests_neither_stops_a_player_dropping_nor_costs_it_a_pile(each):
    table = OfflineZone(WORLD)
    ada = table.join("ada", 5, 5)
    assert drop(ada, 2, "pelt") == [None] * 2
    for number in range(30):
        guest = table.join(f"guest {number}", 5, 5)
        drop(guest, each)
        guest.leave()
    assert drop(ada, 3, "pelt") == [None] * 3
    assert piles(table) == {"pelt": 5, "melon": 7}
    assert sum(each.kind == "item" for each in ada.replica.entities.values()) == 12


def test_in_a_full_zone_the_oldest_pile_of_the_player_with_the_most_is_evicted():
    table = OfflineZone(WORLD)
    ada, bob, cy, di = (table.join(name, 5, 5) for name in ("ada", "bob", "cy", "di"))
    drop(bob, 4), drop(ada, 1, "pelt"), drop(ada, 4), drop(cy, 3)
    assert (drop(ada, 1), drop(di, 1), piles(table)) == (["too_many_piles"], [None], {"melon": 12})
    assert drop(bob, 1) == ["no_room"]
    table.host.add_input(GmSpawn(1, "pelt", 1, 9, 9, True))
    table.run(0.05)
    assert piles(table) == {"melon": 11, "pelt": 1}


def test_piles_never_push_a_mob_out_of_a_view():
    more = """
    view_limits: {others: 6}
    player: {items: {melon: 9}}
    zones: {field: {max_drops: 9, spawns: [{mob: dummy, at: [35, 5], count: 4}]}}
    """
    table = OfflineZone(more)
    ada = table.join("ada", 5, 5)
    drop(ada, 9)
    kinds = Counter(each.kind for each in ada.replica.entities.values())
    assert kinds == {"player": 1, "dummy": 4, "item": 2}
