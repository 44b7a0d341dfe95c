"""Actions for a projectile's brain. A projectile keeps flying whatever its tasks are."""

from ai.combat.damage import apply_projectile_hit
from ai.combat.projectiles import detonate
from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.queries.ballistics import can_hit, projectile_ability
from ai.queries.line_of_sight import has_line_of_sight
from world.agents.task_queue import spend_time
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import gap_between, row_of
from world.movement.legs import entity_time
from world.state.records.brains import Task

STRIKE_RANGE = 1.0  # slack, since the touched entity has had a tick in which to move


@action(WordFlag.PROJECTILE_ONLY, seconds=(ValueType.AMOUNT, "0"))
def fly(zone: AiZone, row: int, task: Task) -> Outcome:
    """Fly straight ahead. If `seconds` is above 0, the action ends after that time."""
    zone.act_at[row] = NEVER
    is_over = task.amount and spend_time(
        zone, row, task, task.amount * zone.catalog.settings.tick_rate
    )
    return Outcome.DONE if is_over else Outcome.RUNNING


@action(WordFlag.PROJECTILE_ONLY, entity=(ValueType.ENTITY, "target"))
def home_in(zone: AiZone, row: int, task: Task) -> Outcome:
    """Turn towards an entity as fast as the projectile's `turn_rate` allows (homing).

    The action ends when the entity is gone.
    """
    other, flight = subject_row(zone, row, task.subject), zone.projectile_states[0, row]
    if other == NONE:
        return Outcome.DONE if task.started else Outcome.NO_TARGET
    flight.homing_target, flight.homed_at = zone.entities[other].handle, zone.clock.tick
    zone.act_at[row] = entity_time(zone, row)
    return Outcome.RUNNING


@action(WordFlag.INSTANT | WordFlag.PROJECTILE_ONLY)
def explode(zone: AiZone, row: int, task: Task) -> Outcome:
    """Apply the projectile's ability, then remove the projectile.

    An ability with an `area` hits everyone in that area. Any other hits the entity that the
    projectile is touching.
    """
    touched = row_of(zone, zone.projectile_states[0, row].touched)
    is_touching = touched != NONE and gap_between(zone, row, touched) <= STRIKE_RANGE
    detonate(zone, row, touched if is_touching and can_hit(zone, row, touched) else NONE)
    return Outcome.DONE


@action(WordFlag.INSTANT | WordFlag.PROJECTILE_ONLY, entity=ValueType.ENTITY)
def strike(zone: AiZone, row: int, task: Task) -> Outcome:
    """Apply the projectile's ability to an entity that it is touching, and keep flying."""
    other, index = subject_row(zone, row, task.subject), projectile_ability(zone, row)
    if other == NONE or index == NONE or not can_hit(zone, row, other):
        return Outcome.NO_TARGET
    a, b = zone.bodies[row], zone.bodies[other]
    if gap_between(zone, row, other) > STRIKE_RANGE or not has_line_of_sight(
        zone, a.x, a.y, b.x, b.y
    ):
        return Outcome.TOO_FAR
    apply_projectile_hit(zone, row, zone.catalog.abilities[index], other)
    return Outcome.DONE
