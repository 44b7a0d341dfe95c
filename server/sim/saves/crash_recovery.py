"""Rebuilds a zone from a checkpoint, under the content that the zone was running.

Each saved entity returns to its own row, so its handle stays valid. Free lists and counters are
derived from the saved tables. The mobs that were not saved become due to respawn.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.movement.doors import sync_doors
from server.sim.data.inputs import ZonePlayer
from server.sim.saves.checkpoints import OpenedCheckpoint
from server.sim.saves.snapshots import empty_like
from server.sim.serialization.arrays import unpack_array
from server.sim.serialization.index_map import remap_indexes
from server.sim.serialization.stored_names import fill_table
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.dirty_flags import MAYBE_DIRTY
from world.entities.role_lists import PLAYERS
from world.gameplay.lifecycle import restore_to_list
from world.movement.spatial_grid import update_positions
from world.state.zone import TABLES, Zone


def recover_zone(template: ZoneTemplate, checkpoint: OpenedCheckpoint) -> ZoneInstance:
    """Rebuild the zone. It must go through `migrate_zone` before it steps, even if the content is
    unchanged. That respawns its wounded mobs, ready for `restore_mob_health`."""
    head, rows = checkpoint.head, checkpoint.rows
    zone = empty_like(template, head | {"phrases": checkpoint.name_table.texts.values()})
    tables = zone.tables
    for name, table in checkpoint.tables.items():
        fill_table(TABLES[name].of(tables), table)
    remap_indexes(tables, checkpoint.name_table.index_map, template.index_map)
    _free_other_rows(tables, rows)
    _free_other_pool_slots(tables)
    _recount(zone, rows)
    _schedule_spawns(zone, checkpoint)
    for row in zone.list_rows(PLAYERS):
        name = zone.values.text(tables.relations[row].name)
        zone.players[int(tables.entities[row].id)] = ZonePlayer(row, name)
    sync_doors(tables)
    update_positions(tables)
    return zone


def restore_mob_health(
    zone: ZoneInstance, before: ZoneTemplate, checkpoint: OpenedCheckpoint
) -> None:
    """Give each respawned mob the fraction of its health that it had at the checkpoint."""
    spawn_slots = unpack_array(checkpoint.head["wounded"]).cumsum()
    spawns = np.repeat(np.asarray(before.catalog.spawns), before.catalog.spawns["count"])[
        spawn_slots
    ]
    max_healths = before.catalog.kinds["health"][spawns["kind"]]
    healths = unpack_array(checkpoint.head["healths"])
    tables, entities = zone.tables, np.asarray(zone.tables.entities)
    rows = np.flatnonzero((entities["handle"] != 0) & (entities["spawn_slot"] != NONE))
    keys = (
        before.spawn_slot_keys[spawn_slots],
        zone.template.spawn_slot_keys[entities["spawn_slot"][rows]],
    )
    _, saved, found = np.intersect1d(*keys, return_indices=True)
    rows, new_max_healths = (
        rows[found],
        tables.catalog.kinds["health"][entities["kind"][rows[found]]],
    )
    scaled = healths[saved] * (new_max_healths / max_healths[saved])
    entities["health"][rows] = np.minimum(scaled, entities["max_health"][rows])
    shares = entities["health"][rows] / entities["max_health"][rows]
    tables.memories["health_seen"][rows] = 100 * shares  # so health thresholds do not fire again
    np.asarray(tables.dirty)[rows] |= MAYBE_DIRTY


def _free_other_rows(zone: Zone, rows: NDArray[np.int64]) -> None:
    """Free the unsaved rows, each at the top generation so that no stale handle matches it."""
    clock, entities, relations = zone.clock, np.asarray(zone.entities), np.asarray(zone.relations)
    free = np.setdiff1d(np.arange(clock.rows_used), rows)[::-1]
    np.asarray(zone.free_rows)[: len(free)], clock.free_count = free, len(free)
    entities["generation"][free], entities["spawn_slot"][free] = clock.top_generation, NONE
    relations["leader"][free], relations["next_member"][free] = NONE, free
    zone.brain_states["state"][free] = NONE
    for column in (zone.think_at, zone.act_at, zone.alarm_at):
        np.asarray(column)[free] = NEVER
    listed_rows = rows[entities["spawn_slot"][rows] == NONE]
    for row in listed_rows[np.argsort(relations["place"][listed_rows], kind="stable")].tolist():
        restore_to_list(zone, row)


def _free_other_pool_slots(zone: Zone) -> None:
    """Rebuild the free lists of the item instance and event pools, and empty the path pool."""
    clock, instances, events = (
        zone.clock,
        *(TABLES[n].ever_used(zone) for n in ("item_instances", "events")),
    )
    is_held = instances["serial"] != 0
    instances["holder"][~is_held] = NONE
    clock.first_free_instance = _chain(instances["older"], ~is_held)
    clock.instances_held = int(is_held.sum())
    is_queued, brain_states = np.zeros(len(events), bool), np.asarray(zone.brain_states)
    for link in brain_states["first_event"][brain_states["first_event"] != 0].tolist():
        while link:
            is_queued[link - 1], link = True, events["later"][link - 1]
    events["owner"][~is_queued] = NONE
    clock.first_free_event = _chain(events["later"], ~is_queued)
    clock.events_held = int(is_queued.sum())
    clock.paths_used = 0


def _chain(links: NDArray[Any], is_free: NDArray[np.bool_]) -> int:
    """Link the free slots into a list, and return the link to the first, or 0."""
    free = np.flatnonzero(is_free)
    links[free] = np.append(free[1:] + 1, 0)[: len(free)]
    return int(free[0]) + 1 if len(free) else 0


def _recount(zone: ZoneInstance, rows: NDArray[np.int64]) -> None:
    tables = zone.tables
    tables.counters.mobs = int((tables.entities["role"][rows] == Role.MOB).sum())
    stacks = np.asarray(tables.stacks)[:, rows]
    for ledger, item in zip(tables.item_ledgers, tables.catalog.items, strict=True):
        ledger.gone = ledger.made - stacks["count"][stacks["name"] == item.name].sum()


def _schedule_spawns(zone: ZoneInstance, checkpoint: OpenedCheckpoint) -> None:
    spawn_slots, rate = np.asarray(zone.tables.spawn_slots), checkpoint.name_table.tick_rate
    empty, waits = (unpack_array(checkpoint.head[name]) for name in ("empty_berths", "waits"))
    keys = zone.template.spawn_slot_keys
    order = np.argsort(keys)
    due_at = np.minimum(zone.tick + np.rint(waits * rate), NEVER).astype(np.int64)
    spawn_slots["due_at"][order[np.searchsorted(keys, empty, sorter=order)]] = due_at
    filled = zone.tables.entities["spawn_slot"][checkpoint.rows]
    spawn_slots["due_at"][filled[filled != NONE]] = NEVER
    spawn_slots["is_empty"][filled[filled != NONE]] = False
