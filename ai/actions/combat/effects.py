"""Actions that change health, effects or threat directly, with no ability, range or sight check."""

from ai.actions.checks import has_creature
from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.perception.hostility import recheck_hostility
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType, string_id
from world.entities.handles import last_handle
from world.events.event_queue import drop_events
from world.events.event_types import COMBAT_EVENTS
from world.gameplay.combat import apply_damage, restore_health
from world.gameplay.effects import apply_effect, effect_slot, remove_effect
from world.gameplay.threat import add_threat, choose_target, clear_threat, drop_threat, threat_slot
from world.state.records.brains import Task

HURT, HEAL = string_id("hurt"), string_id("heal")  # sent to clients in place of an ability's name
ON_SELF = ValueType.ENTITY, "self"


@action(WordFlag.INSTANT, has_creature, effect=ValueType.EFFECT, on=ON_SELF)
def apply(zone: AiZone, row: int, task: Task) -> Outcome:
    """Apply an effect (a buff or debuff) to an entity."""
    apply_effect(zone, subject_row(zone, row, task.subject), task.choice, last_handle(zone, row))
    return Outcome.DONE


@action(WordFlag.INSTANT, has_creature, effect=ValueType.EFFECT, on=ON_SELF)
def cure(zone: AiZone, row: int, task: Task) -> Outcome:
    """Remove an effect from an entity, if the entity has it."""
    other = subject_row(zone, row, task.subject)
    slot = effect_slot(zone, other, task.choice)
    if slot != NONE:
        remove_effect(zone, other, slot)
    return Outcome.DONE


@action(WordFlag.INSTANT, has_creature, amount=ValueType.AMOUNT, on=ON_SELF)
def hurt(zone: AiZone, row: int, task: Task) -> Outcome:
    """Deal `amount` damage to an entity. It ignores armour and shields, and can hurt allies."""
    apply_damage(
        zone, subject_row(zone, row, task.subject), last_handle(zone, row), HURT, task.amount, 1.0
    )
    return Outcome.DONE


@action(WordFlag.INSTANT, has_creature, amount=ValueType.AMOUNT, on=ON_SELF)
def heal(zone: AiZone, row: int, task: Task) -> Outcome:
    """Restore `amount` health to an entity."""
    restore_health(
        zone,
        subject_row(zone, row, task.subject),
        last_handle(zone, row),
        HEAL,
        task.amount,
        1.0,
        False,
    )
    return Outcome.DONE


@action(
    WordFlag.INSTANT | WordFlag.TRANSIENT | WordFlag.NEEDS_BODY,
    has_creature,
    foe=ValueType.ENTITY,
    amount=(ValueType.NUMBER, "0"),
)
def hate(zone: AiZone, row: int, task: Task) -> Outcome:
    """Put `foe` on the mob's threat list and add `amount` threat, which may be negative."""
    enemy, amount = subject_row(zone, row, task.subject), task.amount
    recheck_hostility(zone, row, enemy)
    add_threat(zone, row, zone.entities[enemy].handle, amount)
    return Outcome.DONE


@action(WordFlag.INSTANT | WordFlag.TRANSIENT | WordFlag.NEEDS_BODY, foe=ValueType.ENTITY)
def forgive(zone: AiZone, row: int, task: Task) -> Outcome:
    """Remove `foe` from the mob's threat list."""
    other = subject_row(zone, row, task.subject)
    slot = NONE if other == NONE else threat_slot(zone, row, zone.entities[other].handle)
    if slot != NONE:
        drop_threat(zone, row, slot)
        choose_target(zone, row)
    return Outcome.DONE


@action(WordFlag.INSTANT | WordFlag.TRANSIENT | WordFlag.NEEDS_BODY | WordFlag.SQUADS_TOO)
def forget(zone: AiZone, row: int, task: Task) -> Outcome:
    """Clear the mob's threat list. The mob gives up the fight, but does not reset."""
    clear_threat(zone, row)
    drop_events(zone, row, COMBAT_EVENTS, 0)
    return Outcome.DONE
