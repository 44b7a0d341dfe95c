"""Changes of state that no rule makes: by the states' own conditions, and by the leash."""

from ai.brains.states import ancestor_at, chosen_child, enter_state, is_within, root_of
from ai.workspace import Noted, note
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.entities import NOBODY, kind_of
from world.tasks import ENGINE, SELECTION
from world.vectors import length


@kernel
def select_state(zone: ThinkingZone, row: int) -> None:
    """From the outside in, move to the first state whose condition holds, if that is another."""
    leaf = int(zone.minds[row].state)
    if is_sent_home(zone, row):
        return
    for depth in range(zone.program.states[leaf].depth):
        parent = ancestor_at(zone, leaf, depth)
        child = chosen_child(zone, row, parent) if zone.program.states[parent].selects else NONE
        if child != NONE and not is_within(zone, leaf, child):
            zone.space.thought.source = NOBODY
            note(zone.space, row, Noted.SELECTED, child, 0.0)
            enter_state(zone, row, child, SELECTION)
            return


@compiled
def is_sent_home(zone: ThinkingZone, row: int) -> bool:
    return zone.agendas[row].task_count > 0 and zone.tasks[0, row].rule == ENGINE


@kernel
def heed_leash(zone: ThinkingZone, row: int) -> None:
    """Send a mob whose fight is over, or has gone too far or too quiet, home to start afresh."""
    entity, mind, kind, body = (
        zone.entities[row],
        zone.minds[row],
        kind_of(zone, row),
        zone.bodies[row],
    )
    quiet_ticks = zone.clock.tick - max(entity.fought_at, mind.engaged_at)
    has_strayed = length(body.x - entity.home_x, body.y - entity.home_y) > kind.leash
    is_over = not mind.threat_count or has_strayed or quiet_ticks >= kind.leash_ticks
    if is_over and not is_sent_home(zone, row):
        zone.space.thought.source = NOBODY
        enter_state(zone, row, root_of(zone, row), ENGINE)
