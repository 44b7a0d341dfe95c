"""What a player crosses along its path, in order: region borders, portals and hazards.

Rules read positions as they were at the end of the last step, so a border crossing is reported at
the start of the next step. A portal is reported in the step that reaches it, unless something comes
before it on the path, since a rule about that could still turn the player back.
"""

import math

from ai.core.zone import AiZone
from ai.players.events import raise_player_event
from ai.players.hazards import hazard_effect_along
from world.core.constants import NONE
from world.core.vectors import length
from world.entities.handles import NOBODY
from world.entities.role_lists import PLAYERS
from world.events.event_queue import anyone_listens_for
from world.events.event_types import ENTERED, LEFT
from world.gameplay.effects import apply_effect
from world.jit import compiled, kernel
from world.movement.regions import EPSILON, WalkSegment, first_portal, next_border_crossing
from world.movement.sweeps import drop_first_segment, extend_sweep, sweep_point


@kernel
def process_border_crossings(zone: AiZone) -> None:
    """Handle what each player crossed in the last step. Call this at the start of a step."""
    for place in range(zone.list_lengths[PLAYERS]):
        row = zone.lists[PLAYERS, place]
        zone.sweeps[0, row].portal = NONE
        if zone.entities[row].handle:
            sweep_path(zone, row, True)
        if not zone.entities[row].handle:
            leave_regions(zone, row)


@kernel
def find_portals(zone: AiZone) -> int:
    """Return how many players have stepped into a portal. Call this once positions are final."""
    total = 0
    for place in range(zone.list_lengths[PLAYERS]):
        row = zone.lists[PLAYERS, place]
        sweep = zone.sweeps[0, row]
        if not zone.entities[row].handle:
            sweep.count, sweep.portal = 0, NONE
            continue
        extend_sweep(zone, row, zone.bodies[row].x, zone.bodies[row].y, False)
        if sweep.portal == NONE:
            sweep_path(zone, row, False)
        total += sweep.portal != NONE
    return total


@kernel
def leave_regions(zone: AiZone, row: int) -> None:
    for index in range(len(zone.catalog.regions) * (zone.relations[row].regions != 0)):
        if zone.relations[row].regions >> index & 1:
            _toggle_region(zone, row, index)


@kernel
def sweep_path(zone: AiZone, row: int, may_act: bool) -> None:
    """Process a player's recorded path, up to the first portal.

    Unless `may_act` is set, it also stops at the first region border or hazard.
    """
    sweep, body = zone.sweeps[0, row], zone.bodies[row]
    while sweep.count > 1 and sweep.portal == NONE and zone.entities[row].handle:
        start, end = sweep_point(zone, row, 0), sweep_point(zone, row, 1)
        x, y = (end.x, end.y) if end.is_jump else (start.x, start.y)
        segment = WalkSegment(x, y, end.x, end.y)
        effect = hazard_effect_along(zone, row, segment)
        region, share = _first_border(zone, row, segment)
        portal, portal_share = first_portal(zone, segment, start.x, start.y)
        tolerance = EPSILON / max(length(end.x - x, end.y - y), EPSILON)
        is_border = region != NONE and share <= portal_share + tolerance
        if share >= 1 and sweep.count == 2 and (body.to_x, body.to_y) != (end.x, end.y):
            # The player is exactly on the border, and may be about to leave a neighbouring region.
            is_border = False
        if (effect or is_border) and not may_act:
            return
        if effect:
            apply_effect(zone, row, effect, NOBODY)
        if is_border:
            _advance(zone, row, share)
            here_x, here_y = body.x, body.y
            _toggle_region(zone, row, region)
            if (body.x, body.y) != (here_x, here_y):  # a rule moved it, so the rest never happened
                sweep.count = 1
                extend_sweep(zone, row, body.x, body.y, True)
                return
        elif portal_share + tolerance < 1:
            sweep.portal = portal
            _advance(zone, row, portal_share + tolerance)
        else:
            sweep.portal = portal
            drop_first_segment(zone, row)


@compiled
def _first_border(zone: AiZone, row: int, segment: WalkSegment) -> tuple[int, float]:
    """Return the first region whose border the segment crosses, or NONE, and how far along it is.

    The distance is a fraction of the segment. Where two regions meet, leaving one comes before
    entering the other.
    """
    first, first_share, soonest = NONE, math.inf, math.inf
    tolerance = EPSILON / max(length(segment.to_x - segment.x, segment.to_y - segment.y), EPSILON)
    for index in range(len(zone.catalog.regions) * anyone_listens_for(zone, ENTERED | LEFT)):
        was_inside = zone.relations[row].regions >> index & 1 == 1
        share = next_border_crossing(zone, zone.catalog.regions[index], segment, was_inside)
        if share - tolerance * was_inside < soonest:
            first, first_share, soonest = index, share, share - tolerance * was_inside
    return first, first_share


@compiled
def _advance(zone: AiZone, row: int, share: float) -> None:
    start, end = sweep_point(zone, row, 0), sweep_point(zone, row, 1)
    if end.is_jump:
        return
    if share >= 1:
        start.x, start.y = end.x, end.y
    else:
        start.x, start.y = start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share


@compiled
def _toggle_region(zone: AiZone, row: int, region: int) -> None:
    zone.relations[row].regions ^= 1 << region
    event = ENTERED if zone.relations[row].regions >> region & 1 else LEFT
    raise_player_event(zone, row, event, zone.catalog.regions[region].name, 0.0)
