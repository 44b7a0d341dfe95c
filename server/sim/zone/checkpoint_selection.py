"""Chooses the entities that a checkpoint includes. See `world.entities.dirty_flags`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.zone import AiZone, brain_of
from world.agents.variables import stored_variable, variable_def
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.dirty_flags import DIRTY, MAYBE_DIRTY, WOUNDED
from world.entities.handles import is_player, kind_of, row_of
from world.events.event_queue import anyone_listens_for
from world.events.event_types import LEFT, LEFT_GAME
from world.jit import Int32, Table, compiled, kernel, prefetch
from world.state.zone import PREFETCH_ROWS

MAX_ALWAYS_SAVED = 400  # spawned mobs in a zone


class CheckpointSelection(NamedTuple):
    rows: NDArray[np.int64]  # of the entities that are saved in full, ascending
    wounded: NDArray[np.int32]  # the spawn slots of mobs that differ from new ones only in health
    healths: NDArray[np.float64]


def select_rows(zone: AiZone, players: list[int]) -> CheckpointSelection:
    """Choose what to save. `players` are the rows of the players whose characters are stored."""
    is_stored: Any = _rare_kind_mask(zone)
    is_stored[np.array(players, np.int64)] = True
    rows: Any = np.flatnonzero((np.asarray(zone.dirty)[: zone.clock.rows_used] != 0) | is_stored)
    wounded: Any = np.empty(len(rows), np.int32)
    healths: Any = np.empty(len(rows))
    whole, hurt = _partition_rows(zone, rows, is_stored, wounded, healths)
    saved: Any = rows[:whole]
    is_enemy: Any = np.zeros(len(is_stored), bool)
    if _mark_enemies(zone, saved, is_enemy):
        is_stored[saved] = True
        _mark_combatants(zone, is_enemy, is_stored)
        saved = np.flatnonzero(is_stored)
    return CheckpointSelection(saved, wounded[:hurt], healths[:hurt])


def _rare_kind_mask(zone: AiZone) -> NDArray[np.bool_]:
    """Return a mask, by row, of the entities whose kinds are rare enough to be always saved.

    A rule may depend on where a boss or an escort stands, even while that mob does nothing. So the
    kinds with the fewest spawns are always saved. Except in a large zone, that is every kind.
    """
    spawns, used = np.asarray(zone.catalog.spawns), zone.clock.rows_used
    counts = np.bincount(spawns["kind"], spawns["count"], len(zone.catalog.kinds))
    order = np.argsort(counts, kind="stable")
    is_rare = np.zeros(len(counts), bool)
    is_rare[order] = (counts[order] > 0) & (counts[order].cumsum() <= MAX_ALWAYS_SAVED)
    if not is_rare.any():
        return np.zeros(used, bool)
    entities = np.asarray(zone.entities)[:used]
    found: NDArray[np.bool_] = is_rare[entities["kind"]] & (entities["handle"] != 0)
    return found


@kernel
def _mark_enemies(zone: AiZone, saved: Table[int], is_enemy: Table[bool]) -> bool:
    """Mark everyone on the saved mobs' threat lists. Return whether anyone was marked."""
    has_any = False
    for index in range(len(saved)):
        row = saved[index]
        for slot in range(zone.brain_states[row].threat_count):
            enemy = row_of(zone, zone.threats[slot, row].handle)
            if enemy != NONE:
                is_enemy[enemy] = has_any = True
    return has_any


@kernel
def _mark_combatants(zone: AiZone, is_enemy: Table[bool], is_saved: Table[bool]) -> None:
    """Save the other mobs of a saved mob's fight, so that it resumes for all and resets for
    none."""
    for row in range(len(is_enemy)):
        if zone.brain_states[row].threat_count and zone.entities[row].role == Role.MOB:
            is_saved[row] |= is_enemy[row]
            for slot in range(zone.brain_states[row].threat_count):
                enemy = row_of(zone, zone.threats[slot, row].handle)
                is_saved[row] |= enemy != NONE and is_enemy[enemy]


@kernel
def clear_stale_dirty_flags(zone: AiZone) -> None:
    """Clear the flags of mobs that are as good as new again, checking each once a second.

    This spares a checkpoint from examining every mob that has ever fought.
    """
    rate = zone.catalog.settings.tick_rate
    for row in range(zone.clock.tick % rate, zone.clock.rows_used, rate):
        if zone.dirty[row] & (MAYBE_DIRTY | DIRTY) == MAYBE_DIRTY:
            entity = zone.entities[row]
            may_change = entity.evading or kind_of(zone, row).variable_count > 0
            if not may_change and not _differs_from_spawn(zone, row):
                is_wounded = entity.health < entity.max_health and not _is_fighting(zone, row)
                zone.dirty[row] = WOUNDED if is_wounded else 0


@kernel
def _partition_rows(
    zone: AiZone,
    rows: Table[int],
    is_stored: Table[bool],
    wounded: Table[Int32],
    healths: Table[float],
) -> tuple[int, int]:
    """Move the rows to save in full to the front, and list the mobs that are only wounded. Return
    the two counts."""
    whole = hurt = 0
    for index in range(len(rows)):
        ahead = rows[min(index + PREFETCH_ROWS, len(rows) - 1)]
        prefetch(zone.entities[ahead])
        if zone.dirty[ahead] & MAYBE_DIRTY:
            prefetch(zone.brain_states[ahead])
        row = rows[index]
        entity, is_only_wounded = zone.entities[row], zone.dirty[row] == WOUNDED
        if is_stored[row] or (not is_only_wounded and _is_needed(zone, row)):
            rows[whole], whole = row, whole + 1
        elif (
            entity.health < entity.max_health
            and entity.spawn_slot != NONE
            and (is_only_wounded or not _is_fighting(zone, row))
        ):
            wounded[hurt], healths[hurt], hurt = entity.spawn_slot, entity.health, hurt + 1
    return whole, hurt


@compiled
def _is_needed(zone: AiZone, row: int) -> bool:
    """Return whether the entity must be saved in full.

    A guest is saved if its leaving would be noticed. After a crash it then leaves like any player.
    """
    if is_player(zone, row):
        return anyone_listens_for(zone, LEFT | LEFT_GAME) or zone.entities[row].bonded
    return zone.dirty[row] & DIRTY != 0 or _differs_from_spawn(zone, row)


@compiled
def _differs_from_spawn(zone: AiZone, row: int) -> bool:
    """Return whether a mob differs from a new one in more than health. The state, effects and
    timers of a fight in progress do not count."""
    for slot in range(kind_of(zone, row).variable_count):
        if stored_variable(zone, row, slot) != variable_def(zone, row, slot).default:
            return True
    brain_state, memory = zone.brain_states[row], zone.memories[row]
    if brain_state.spent_rules or (len(zone.facts) and memory.fact_count):
        return True
    if _is_fighting(zone, row):
        return False
    if zone.fighters[row].effect_count or memory.timer_count:
        return True
    return brain_state.state != NONE and brain_state.state != _first_state(zone, row)


@compiled
def _is_fighting(zone: AiZone, row: int) -> bool:
    """Return whether a mob is in a fight, or is walking home from one."""
    return zone.brain_states[row].threat_count > 0 or zone.entities[row].evading


@compiled
def _first_state(zone: AiZone, row: int) -> int:
    state = int(brain_of(zone, row).root)
    while zone.program.states[state].start != NONE:
        state = int(zone.program.states[state].start)
    return state
