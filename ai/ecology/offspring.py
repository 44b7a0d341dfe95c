"""Breeding: population limits, and offspring that inherit their parents' traits."""

from ai.core.zone import AiZone
from ai.ecology.needs_and_age import species_of, start_ageing
from ai.movement.placement import place_near
from world.agents.variables import variable_slot
from world.core.constants import NONE
from world.entities.handles import kind_of
from world.entities.random_rolls import roll, roll_normal
from world.entities.role_lists import SUMMONS
from world.gameplay.lifecycle import create_entity
from world.gameplay.population import count_population
from world.gameplay.stats import base_value, set_base_stat, set_variable
from world.jit import compiled, kernel

BIRTH_SPREAD = 2.0  # the furthest that offspring appear from their parent


@compiled
def offspring_capacity(zone: AiZone, row: int) -> int:
    """Return how many more offspring fit within the zone's summon limit and the kind's cap."""
    room = zone.catalog.settings.max_summons - zone.list_lengths[SUMMONS]
    if not species_of(zone, row).has_life:
        return room
    return min(room, species_of(zone, row).cap - count_population(zone, kind_of(zone, row).name))


@kernel
def spawn_offspring(zone: AiZone, row: int, mate: int) -> None:
    """Spawn one child near the mob. Each trait comes from a random parent, and is mutated."""
    child, species = create_entity(zone, zone.entities[row].kind, NONE), species_of(zone, row)
    zone.grid.census[zone.entities[row].kind] += 1
    place_near(zone, child, zone.bodies[row].x, zone.bodies[row].y, BIRTH_SPREAD)
    for index in range(species.first_trait, species.first_trait + species.trait_count):
        trait = zone.catalog.traits[index]
        value = base_value(zone, row if roll(zone, child) < 0.5 else mate, trait.name)
        value = min(max(value + trait.spread * roll_normal(zone, child), trait.least), trait.most)
        slot = variable_slot(zone, child, trait.name)
        if slot == NONE:
            set_base_stat(zone, child, trait.name, value)
        else:
            set_variable(zone, child, slot, value)
    zone.entities[child].health = zone.entities[child].max_health
    if len(zone.lives):
        zone.lives[0, child].generation = zone.lives[0, row].generation + 1
        start_ageing(zone, child)
