"""Saving and loading the hypothetical positions of a fight.

A position is simulated in the combatants' own rows, so every term, formula and cost has its usual
meaning. The simulation must change nothing that `save_position` and `load_position` do not cover.
"""

from ai.core.minimax_scratch import MAX_FIGHTERS
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.entities.handles import kind_of
from world.jit import compiled, kernel


@kernel
def save_position(zone: AiZone, ply: int) -> None:
    fight = zone.fight
    fight.setup.loaded_ply, fight.positions[ply].tick = ply, zone.clock.tick
    for who in range(fight.setup.count):
        at, combatant = ply * MAX_FIGHTERS + who, fight.combatants[who]
        row, state = combatant.row, fight.states[at]
        entity, fighter, body = zone.entities[row], zone.fighters[row], zone.bodies[row]
        state.health, state.max_health = entity.health, entity.max_health
        state.speed, state.stunned, state.power = entity.speed, entity.stunned, fighter.power
        state.x, state.y, state.gap = body.x, body.y, combatant.gap
        state.casting, state.victim = zone.task_queues[row].casting, combatant.victim
        state.cast_slot, state.cast_ends_at = fighter.cast_slot, fighter.cast_ends_at
        state.effect_count = fighter.effect_count
        _save_slots(zone, at, row)


@kernel
def load_position(zone: AiZone, ply: int) -> None:
    fight = zone.fight
    if fight.setup.loaded_ply == ply:
        return
    fight.setup.loaded_ply, zone.clock.tick = ply, fight.positions[ply].tick
    zone.scratch.context.nearest_for = NONE
    for who in range(fight.setup.count):
        at, combatant = ply * MAX_FIGHTERS + who, fight.combatants[who]
        row, state = combatant.row, fight.states[at]
        entity, fighter, body = zone.entities[row], zone.fighters[row], zone.bodies[row]
        entity.health, entity.max_health = state.health, state.max_health
        entity.speed, entity.stunned, fighter.power = state.speed, state.stunned, state.power
        body.x, body.y, combatant.gap = state.x, state.y, state.gap
        zone.task_queues[row].casting, combatant.victim = state.casting, state.victim
        fighter.cast_slot, fighter.cast_ends_at = state.cast_slot, state.cast_ends_at
        fighter.effect_count, entity.rolls = state.effect_count, combatant.rolls
        _load_slots(zone, at, row)


@compiled
def _save_slots(zone: AiZone, at: int, row: int) -> None:
    fight, kind = zone.fight, kind_of(zone, row)
    for slot in range(kind.ability_count):
        fight.ready_at[at, slot] = zone.ready_at[slot, row]
    for slot in range(kind.variable_count):
        fight.variables[at, slot] = zone.variables[slot, row]
    for slot in range(kind.variable_count - kind.stat_count, kind.variable_count):
        fight.bases[at, slot] = zone.bases[slot, row]
    for slot in range(len(zone.active_effects)):  # unused slots too, since snapshots hold them
        fight.active_effects[at, slot] = zone.active_effects[slot, row]
    for slot in range(len(zone.stacks) * kind.has_costs):
        fight.stacks[at, slot] = zone.stacks[slot, row]


@compiled
def _load_slots(zone: AiZone, at: int, row: int) -> None:
    fight, kind = zone.fight, kind_of(zone, row)
    for slot in range(kind.ability_count):
        zone.ready_at[slot, row] = fight.ready_at[at, slot]
    for slot in range(kind.variable_count):
        zone.variables[slot, row] = fight.variables[at, slot]
    for slot in range(kind.variable_count - kind.stat_count, kind.variable_count):
        zone.bases[slot, row] = fight.bases[at, slot]
    for slot in range(len(zone.active_effects)):
        zone.active_effects[slot, row] = fight.active_effects[at, slot]
    for slot in range(len(zone.stacks) * kind.has_costs):
        zone.stacks[slot, row] = fight.stacks[at, slot]
