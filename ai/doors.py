"""A zone's doors. Which are open is state; the meshes and graphs are made to follow it."""

from ai.navigation.doors import swing_on_chart, swing_on_mesh
from ai.navigation.locating import ANY_PART, NOWHERE, exactly, locate
from ai.telling import offer
from ai.walking import head_for
from ai.zone import ThinkingZone, chart_of, spot_near
from world.catalog import Door
from world.compiled import compiled, kernel
from world.entities import kind_of, last_handle
from world.events import DOOR_CLOSED, DOOR_OPENED, anyone_listens_for
from world.legs import MOMENT, Stage, now, place, position_at
from world.lists import DIRECTORS
from world.neighbours import ALL, gather_near, scatter
from world.vectors import cross, length

BULK = 1.2  # in radii: a body's outline reaches no further than this


@kernel
def set_door(zone: ThinkingZone, door: int, is_open: bool, doer: int) -> None:
    if zone.doors[door] == is_open:
        return
    zone.doors[door] = is_open
    follow_doors(zone)
    for row in range(zone.clock.rows_used):
        if zone.entities[row].id and is_open:
            _try_new_way(zone, row, zone.catalog.doors[door])
        elif zone.entities[row].id:
            _keep_out(zone, row, zone.catalog.doors[door])
    event = DOOR_OPENED if is_open else DOOR_CLOSED
    if anyone_listens_for(zone, event):
        _tell_of(zone, zone.catalog.doors[door], event, last_handle(zone, doer))


@kernel
def follow_doors(zone: ThinkingZone) -> None:
    for door in range(len(zone.doors)):
        if zone.doors[door] == zone.space.is_shut[door]:
            zone.space.is_shut[door], change = not zone.doors[door], -1 if zone.doors[door] else 1
            swing_on_mesh(zone.sight, door, change)
            for chart in range(zone.catalog.settings.chart_count):
                swing_on_chart(zone.charts[chart], door, change)


@compiled
def _try_new_way(zone: ThinkingZone, row: int, door: Door) -> None:
    """If its route falls short, or the door lies where it might be a short cut."""
    route = zone.routes[row]
    if route.stage == Stage.IDLE:
        return
    body, slack = zone.bodies[row], length(door.right - door.left, door.bottom - door.top)
    left, x, y = length(body.to_x - body.x, body.to_y - body.y), body.to_x, body.to_y
    for slot in range(route.next_waypoint, route.waypoint_count):
        waypoint = zone.waypoints[slot, row]
        left, x, y = left + length(waypoint.x - x, waypoint.y - y), waypoint.x, waypoint.y
    by_door = length(door.x - body.x, door.y - body.y) + length(
        route.end_x - door.x, route.end_y - door.y
    )
    is_weighed = len(zone.catalog.footings) > 1 or len(zone.catalog.layers) > 0
    if (
        route.shortfall > 1e-3
        or route.partial
        or route.has_via
        or is_weighed
        or by_door - 2 * slack < left
    ):
        route.has_via, zone.act_at[row] = False, 0.0
        head_for(zone, row, route.goal_x, route.goal_y)


@compiled
def _keep_out(zone: ThinkingZone, row: int, door: Door) -> None:
    """One whose way leads by the door stops until it has a new one. One who stands in it is put
    out, on the nearer side."""
    route, body = zone.routes[row], zone.bodies[row]
    x, y = position_at(body, now(zone, row))
    if not _leads_by(zone, row, door, x, y):
        return
    is_walking = now(zone, row) < body.end - MOMENT or route.stage == Stage.WALKING
    if is_walking or locate(chart_of(zone, row).mesh, x, y).triangle == NOWHERE:
        x, y = exactly(spot_near(zone, row, x, y, ANY_PART), x, y)
        place(zone, row, x, y)
        zone.act_at[row] = 0.0
    if route.stage == Stage.WALKING:
        route.stage, route.has_via = Stage.IDLE.value, False
        head_for(zone, row, route.goal_x, route.goal_y)


@compiled
def _leads_by(zone: ThinkingZone, row: int, door: Door, x: float, y: float) -> bool:
    route, body = zone.routes[row], zone.bodies[row]
    margin = BULK * kind_of(zone, row).girth + 1e-3
    if _meets(door, margin, x, y, body.to_x, body.to_y):
        return True
    x, y = body.to_x, body.to_y
    for slot in range(
        route.next_waypoint, route.waypoint_count if route.stage == Stage.WALKING else 0
    ):
        waypoint = zone.waypoints[slot, row]
        if _meets(door, margin, x, y, waypoint.x, waypoint.y):
            return True
        x, y = waypoint.x, waypoint.y
    return False


@compiled
def _meets(door: Door, margin: float, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether the segment touches the door's widened box: no axis of either parts them."""
    half_x, half_y = (door.right - door.left) / 2 + margin, (door.bottom - door.top) / 2 + margin
    off_x, off_y = (x + to_x - door.left - door.right) / 2, (y + to_y - door.top - door.bottom) / 2
    dx, dy = (to_x - x) / 2, (to_y - y) / 2
    return (
        abs(off_x) <= half_x + abs(dx)
        and abs(off_y) <= half_y + abs(dy)
        and abs(cross(dx, dy, off_x, off_y)) <= half_x * abs(dy) + half_y * abs(dx)
    )


@compiled
def _tell_of(zone: ThinkingZone, door: Door, event: int, doer: int) -> None:
    """A door is heard, so walls do not hide it."""
    grid = zone.grid
    first = gather_near(zone, door.x, door.y, zone.catalog.settings.earshot, ALL)
    for index in range(first, grid.height.count):
        offer(zone, grid.gathered[index], event, door.name, doer, 0.0)
    scatter(zone, first)
    for index in range(zone.list_lengths[DIRECTORS]):
        offer(zone, zone.lists[DIRECTORS, index], event, door.name, doer, 0.0)
