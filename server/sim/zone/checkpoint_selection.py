"""Which entities a checkpoint has. See `world.entities.dirty_flags`."""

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
    rows: NDArray[np.int64]  # of those who are saved whole, in order
    wounded: NDArray[np.int32]  # the berths of those who differ from new mobs only in health
    healths: NDArray[np.float64]


def select_rows(zone: AiZone, players: list[int]) -> CheckpointSelection:
    """`players` are the rows of those who are stored."""
    is_stored: Any = _rare_kind_mask(zone)
    is_stored[np.array(players, np.int64)] = True
    rows: Any = np.flatnonzero((np.asarray(zone.dirty)[: zone.clock.rows_used] != 0) | is_stored)
    wounded: Any = np.empty(len(rows), np.int32)
    healths: Any = np.empty(len(rows))
    whole, hurt = _partition_rows(zone, rows, is_stored, wounded, healths)
    saved: Any = rows[:whole]
    is_foe: Any = np.zeros(len(is_stored), bool)
    if _mark_enemies(zone, saved, is_foe):
        is_stored[saved] = True
        _mark_combatants(zone, is_foe, is_stored)
        saved = np.flatnonzero(is_stored)
    return CheckpointSelection(saved, wounded[:hurt], healths[:hurt])


def _rare_kind_mask(zone: AiZone) -> NDArray[np.bool_]:
    """By row. A rule may rest on where a boss or an escort stands, though it does nothing itself.
    So the kinds with the fewest spawns are always saved; in all but a large zone, that is all."""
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
def _mark_enemies(zone: AiZone, saved: Table[int], is_foe: Table[bool]) -> bool:
    """Of the saved mobs. Returns whether there are any."""
    has_any = False
    for index in range(len(saved)):
        row = saved[index]
        for slot in range(zone.brain_states[row].threat_count):
            foe = row_of(zone, zone.threats[slot, row].handle)
            if foe != NONE:
                is_foe[foe] = has_any = True
    return has_any


@kernel
def _mark_combatants(zone: AiZone, is_foe: Table[bool], is_saved: Table[bool]) -> None:
    """A fight that one mob is saved in must go on for all, and not reset for some."""
    for row in range(len(is_foe)):
        if zone.brain_states[row].threat_count and zone.entities[row].role == Role.MOB:
            is_saved[row] |= is_foe[row]
            for slot in range(zone.brain_states[row].threat_count):
                foe = row_of(zone, zone.threats[slot, row].handle)
                is_saved[row] |= foe != NONE and is_foe[foe]


@kernel
def clear_stale_dirty_flags(zone: AiZone) -> None:
    """Once a second for each, so that a checkpoint need not look at all who have ever fought."""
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
    """Moves those who are saved whole to the front. Returns how many they and the wounded are."""
    whole = hurt = 0
    for index in range(len(rows)):
        ahead = rows[min(index + PREFETCH_ROWS, len(rows) - 1)]
        prefetch(zone.entities[ahead])
        if zone.dirty[ahead] & MAYBE_DIRTY:
            prefetch(zone.brain_states[ahead])
        row = rows[index]
        entity, is_plain = zone.entities[row], zone.dirty[row] == WOUNDED
        if is_stored[row] or (not is_plain and _is_needed(zone, row)):
            rows[whole], whole = row, whole + 1
        elif (
            entity.health < entity.max_health
            and entity.spawn_slot != NONE
            and (is_plain or not _is_fighting(zone, row))
        ):
            wounded[hurt], healths[hurt], hurt = entity.spawn_slot, entity.health, hurt + 1
    return whole, hurt


@compiled
def _is_needed(zone: AiZone, row: int) -> bool:
    """A guest is, if it would be missed: after a crash it then leaves as any player does."""
    if is_player(zone, row):
        return anyone_listens_for(zone, LEFT | LEFT_GAME) or zone.entities[row].bonded
    return zone.dirty[row] & DIRTY != 0 or _differs_from_spawn(zone, row)


@compiled
def _differs_from_spawn(zone: AiZone, row: int) -> bool:
    """In more than its health. What a fight in progress has done to its state does not count."""
    for slot in range(kind_of(zone, row).variable_count):
        if stored_variable(zone, row, slot) != variable_def(zone, row, slot).default:
            return True
    mind, memory = zone.brain_states[row], zone.memories[row]
    if mind.spent_rules or (len(zone.facts) and memory.fact_count):
        return True
    if _is_fighting(zone, row):
        return False
    if zone.fighters[row].effect_count or memory.timer_count:
        return True
    return mind.state != NONE and mind.state != _first_state(zone, row)


@compiled
def _is_fighting(zone: AiZone, row: int) -> bool:
    """Or is on its way home from a fight."""
    return zone.brain_states[row].threat_count > 0 or zone.entities[row].evading


@compiled
def _first_state(zone: AiZone, row: int) -> int:
    state = int(brain_of(zone, row).root)
    while zone.program.states[state].start != NONE:
        state = int(zone.program.states[state].start)
    return state
