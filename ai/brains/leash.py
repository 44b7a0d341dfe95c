"""The leash and patience, which send a mob home without any rule firing."""

from ai.actions.dispatch import GO_HOME
from ai.brains.state_machine import enter_state, is_returning_home, root_state
from ai.combat.patience import switch_to_reachable_target, tick_patience
from ai.core.zone import AiZone
from ai.queries.reach import can_reach
from world.agents.task_queue import ENGINE, add_task
from world.core.constants import NONE
from world.core.vectors import length
from world.entities.handles import NOBODY, kind_of, row_of
from world.jit import kernel


@kernel
def check_leash(zone: AiZone, row: int) -> None:
    """Send a mob home to reset if its fight is over, has strayed too far, or has gone quiet."""
    entity, brain_state, kind, body = (
        zone.entities[row],
        zone.brain_states[row],
        kind_of(zone, row),
        zone.bodies[row],
    )
    quiet_ticks = zone.clock.tick - max(entity.last_combat_tick, brain_state.engaged_at)
    has_strayed = length(body.x - entity.home_x, body.y - entity.home_y) > kind.leash
    is_over = not brain_state.threat_count or has_strayed or quiet_ticks >= kind.leash_ticks
    if is_over and not is_returning_home(zone, row):
        zone.scratch.context.source = NOBODY
        enter_state(zone, row, root_state(zone, row), ENGINE)


@kernel
def check_patience(zone: AiZone, row: int) -> None:
    """Keep the patience timer running for a blocked attack that other tasks have interrupted."""
    fighter, kind, target = zone.fighters[row], kind_of(zone, row), zone.brain_states[row].target
    period = max(min(zone.catalog.settings.tick_rate, kind.patience_ticks // 2), 2)
    if not fighter.unreachable_at or zone.clock.tick - fighter.unreachable_at < period:
        return
    enemy = row_of(zone, target)
    if enemy == NONE or not kind.weapons or can_reach(zone, row, enemy):
        fighter.unreachable_at = 0
        return
    fighter.unreachable_at = zone.clock.tick
    if (
        tick_patience(zone, row)
        and not switch_to_reachable_target(zone, row, enemy)
        and not is_returning_home(zone, row)
    ):
        if kind.has_leash:
            zone.scratch.context.source = NOBODY
            enter_state(zone, row, root_state(zone, row), ENGINE)
        else:
            add_task(zone, row, 0, GO_HOME, ENGINE)
