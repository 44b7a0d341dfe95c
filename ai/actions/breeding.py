"""Having young."""

from ai.life import species_of, start_ageing
from ai.placing import place_near
from ai.subjects import subject_row
from ai.vocabulary import WordFlag, action
from ai.zone import AiZone
from world.catalog import NONE
from world.census import base_value, count_population, is_living_kind
from world.chance import roll, roll_normal
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.lists import SUMMONS
from world.lives import create_entity
from world.outcomes import Outcome
from world.records import Task
from world.roles import Role
from world.stats import set_base_stat, set_variable
from world.values import ValueType
from world.variables import variable_slot

BIRTH_SPREAD = 2.0  # of the young, round their parent


@compiled
def can_breed(zone: AiZone, row: int, task: Task) -> Outcome:
    if zone.entities[row].role != Role.MOB or not zone.entities[row].handle:
        return Outcome.NOT_ALLOWED
    mate = subject_row(zone, row, task.subject)
    if mate == NONE or not is_living_kind(zone, mate, kind_of(zone, row).name):
        return Outcome.NO_TARGET
    return Outcome.RUNNING if offspring_capacity(zone, row) > 0 else Outcome.NO_ROOM


@action(
    WordFlag.INSTANT | WordFlag.NEEDS_BODY,
    can_breed,
    mate=(ValueType.ENTITY, "self"),
    count=(ValueType.AMOUNT, "1"),
)
def breed(zone: AiZone, row: int, task: Task) -> Outcome:
    """Have young of its own kind beside it, as many as there is room for. They take each of its
    `traits` from it or from its mate, with a mutation."""
    mate = subject_row(zone, row, task.subject)
    for _ in range(min(int(task.amount), offspring_capacity(zone, row))):
        spawn_offspring(zone, row, mate)
    return Outcome.DONE


@compiled
def offspring_capacity(zone: AiZone, row: int) -> int:
    room = zone.catalog.settings.max_summons - zone.list_lengths[SUMMONS]
    if not species_of(zone, row).is_alive:
        return room
    return min(room, species_of(zone, row).cap - count_population(zone, kind_of(zone, row).name))


@kernel
def spawn_offspring(zone: AiZone, row: int, mate: int) -> None:
    young, species = create_entity(zone, zone.entities[row].kind, NONE), species_of(zone, row)
    zone.grid.census[zone.entities[row].kind] += 1
    place_near(zone, young, zone.bodies[row].x, zone.bodies[row].y, BIRTH_SPREAD)
    for index in range(species.first_trait, species.first_trait + species.trait_count):
        trait = zone.catalog.traits[index]
        value = base_value(zone, row if roll(zone, young) < 0.5 else mate, trait.name)
        value = min(max(value + trait.spread * roll_normal(zone, young), trait.least), trait.most)
        slot = variable_slot(zone, young, trait.name)
        if slot == NONE:
            set_base_stat(zone, young, trait.name, value)
        else:
            set_variable(zone, young, slot, value)
    zone.entities[young].health = zone.entities[young].max_health
    if len(zone.lives):
        zone.lives[0, young].generation = zone.lives[0, row].generation + 1
        start_ageing(zone, young)
