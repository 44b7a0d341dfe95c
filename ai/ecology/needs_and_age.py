"""Needs that grow over time and do damage at their limit, and death from old age."""

import math

from ai.core.zone import AiZone
from ai.expressions.interpreter import formula_or_zero
from ai.lod.dormancy import is_asleep
from world.agents.variables import variable_slot
from world.catalog.defs.kinds import SpeciesDef
from world.core.constants import NEVER, NONE
from world.entities.handles import NOBODY
from world.events.outbox import OutboundType, emit_event
from world.gameplay.combat import apply_damage
from world.gameplay.lifecycle import die
from world.gameplay.stats import set_variable
from world.jit import compiled, kernel


@compiled
def species_of(zone: AiZone, row: int) -> SpeciesDef:
    return zone.catalog.species[zone.entities[row].kind]


@kernel
def update_needs_and_age(zone: AiZone) -> None:
    """Update each mob once a second, spreading the mobs over the ticks. Sleeping mobs do not
    age."""
    rate = zone.catalog.settings.tick_rate
    for row in range(zone.clock.tick % rate, zone.clock.rows_used, rate):
        if zone.entities[row].handle and species_of(zone, row).has_life:
            if not zone.lives[0, row].has_begun:
                start_ageing(zone, row)
            life = zone.lives[0, row]
            if is_asleep(zone, row):
                life.born_at, life.dies_at = life.born_at + rate, min(life.dies_at + rate, NEVER)
            elif zone.clock.tick >= life.dies_at:
                emit_event(zone, OutboundType.DIED, row, 0, 0, 0.0)
                die(zone, row, NOBODY, True)
            else:
                _update_needs(zone, row)


@compiled
def start_ageing(zone: AiZone, row: int) -> None:
    """Set the mob's times of birth and death. Set its traits first: its lifespan may use them."""
    life, species, tick = zone.lives[0, row], species_of(zone, row), zone.clock.tick
    seconds = formula_or_zero(zone, row, species.lifespan_formula, species.lifespan, NOBODY)
    life.has_begun, life.born_at = True, tick
    life.dies_at = tick + math.ceil(seconds * zone.catalog.settings.tick_rate) if seconds else NEVER


@compiled
def _update_needs(zone: AiZone, row: int) -> None:
    species = species_of(zone, row)
    for index in range(species.first_need, species.first_need + species.need_count):
        need = zone.catalog.needs[index]
        slot = variable_slot(zone, row, need.name)
        if slot != NONE and zone.entities[row].handle:
            level = zone.variables[slot, row] + formula_or_zero(
                zone, row, need.formula, need.rate, NOBODY
            )
            set_variable(zone, row, slot, level)
            if level >= need.limit and need.damage:
                apply_damage(zone, row, NOBODY, need.name, need.damage, 0.0)
