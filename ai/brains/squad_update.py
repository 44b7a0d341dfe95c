"""The periodic update of each squad: its leader, resets, formation slots and marching speed."""

from ai.brains.state_machine import enter_state, root_state
from ai.core.scratch import begin_think
from ai.core.zone import AiZone
from ai.lod.dormancy import is_asleep
from ai.squads.leadership import (
    assign_formation_slots,
    choose_leader,
    disband,
    is_leader_disabled,
    set_march_speed,
    share_resets,
)
from ai.squads.spawning import is_spent
from ai.steering.locomotion import steer_period
from world.agents.task_queue import BIRTH
from world.core.constants import NONE
from world.entities.handles import NOBODY
from world.entities.squad_membership import slot_occupant, squad_leader
from world.gameplay.effects import pause_combat_timers
from world.gameplay.lifecycle import die
from world.jit import compiled, kernel


@kernel
def update_squads(zone: AiZone) -> None:
    period = steer_period(zone)
    for each in zone.catalog.squad_spawns:
        squad = slot_occupant(zone, each.spawn_slot)
        if squad != NONE and is_spent(zone, squad):
            die(zone, squad, NOBODY, False)
            continue
        if squad == NONE or is_asleep(zone, squad):
            continue
        if zone.brain_states[squad].threat_count and is_leader_disabled(zone, squad):
            pause_combat_timers(zone, squad)
        if (
            zone.entities[squad].evading
            or squad_leader(zone, squad) == NONE
            or (zone.clock.tick + squad) % period == 0
        ):
            if choose_leader(zone, squad):
                disband(zone, squad)
                _restart_brain(zone, squad)
            share_resets(zone, squad)
            assign_formation_slots(zone, squad)
            set_march_speed(zone, squad)


@compiled
def _restart_brain(zone: AiZone, squad: int) -> None:
    if zone.brain_states[squad].state != NONE:
        begin_think(zone.scratch, squad)
        enter_state(zone, squad, root_state(zone, squad), BIRTH)
