"""The beginning and end of a life, and of an entity's hold on its row."""

from world.catalog import NEVER, NONE
from world.compiled import compiled
from world.entities import NOBODY, is_player, kind_of, renew_handle
from world.items import give_belongings
from world.tasks import clear_tasks
from world.threat import clear_threat
from world.zone import Zone


@compiled
def take_row(zone: Zone, kind: int, berth: int) -> int:
    """A row for a new entity. The caller gives it an id, a life and a place."""
    clock = zone.clock
    if clock.free_count:
        clock.free_count -= 1
        row = zone.free_rows[clock.free_count]
    else:
        row = clock.rows_used
        clock.rows_used += 1
    zone.entities[row].kind, zone.entities[row].berth = kind, berth
    zone.counters.mobs += berth != NONE
    give_belongings(zone, row)
    return row


@compiled
def begin_life(zone: Zone, row: int) -> None:
    entity, kind = zone.entities[row], kind_of(zone, row)
    renew_handle(zone, row)
    entity.health = entity.max_health = kind.health
    entity.speed = kind.speed
    entity.draws = entity.can_eat_at = 0
    entity.fought_at = entity.struck_at = -NEVER
    for slot in range(len(zone.ready_at)):
        zone.ready_at[slot, row] = 0
    zone.minds[row].waypoint = 0
    _stop_thinking(zone, row)


@compiled
def end_life(zone: Zone, row: int) -> None:
    """A player lies where it fell until it revives. A mob goes, and its berth falls due."""
    entity, tick = zone.entities[row], zone.clock.tick
    if is_player(zone, row):
        _go_still(zone, row)
        zone.revive_at[row] = tick + zone.catalog.settings.revival_ticks
    else:
        berth = zone.berths[entity.berth]
        berth.due_at = min(tick + zone.catalog.spawns[berth.spawn].respawn_ticks, NEVER)
        release_row(zone, row)


@compiled
def release_row(zone: Zone, row: int) -> None:
    _go_still(zone, row)
    zone.counters.mobs -= not is_player(zone, row)
    zone.entities[row].id = 0
    zone.free_rows[zone.clock.free_count] = row
    zone.clock.free_count += 1


@compiled
def _go_still(zone: Zone, row: int) -> None:
    clear_tasks(zone, row)
    _stop_thinking(zone, row)
    zone.entities[row].handle, zone.entities[row].health = NOBODY, 0.0


@compiled
def _stop_thinking(zone: Zone, row: int) -> None:
    mind = zone.minds[row]
    mind.state, mind.listens, mind.event_count = NONE, 0, 0
    clear_threat(zone, row)
    zone.think_at[row] = zone.revive_at[row] = NEVER
    zone.act_at[row] = NEVER
