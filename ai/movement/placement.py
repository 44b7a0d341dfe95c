"""Finding a body somewhere to stand on its navmesh."""

from ai.core.zone import AiZone, nav_data_of, nearest_nav_point
from ai.movement.path_following import random_point_near
from ai.navigation.mesh.point_queries import ANY_ISLAND, island_at, sample_point, undo_inset
from world.core.constants import NONE
from world.entities.random_rolls import roll
from world.jit import compiled, kernel
from world.movement.facing import look_along, set_heading
from world.movement.legs import set_position
from world.movement.sweeps import is_swept, restart_sweep


@kernel
def place_at_random(zone: AiZone, row: int, on_main_island: bool) -> None:
    """Put the body at a random point of its navmesh, and make that its home."""
    mesh = nav_data_of(zone, row).mesh
    area = mesh.area.main_island if on_main_island else mesh.area.whole
    spot = sample_point(mesh, area * roll(zone, row), roll(zone, row), roll(zone, row))
    place_at_home(zone, row, spot.x, spot.y)


@kernel
def place_near(zone: AiZone, row: int, x: float, y: float, spread: float) -> None:
    """Put the body on its navmesh within `spread` of the point, and make that its home."""
    mesh, spot = nav_data_of(zone, row).mesh, nearest_nav_point(zone, row, x, y, ANY_ISLAND)
    x, y = undo_inset(spot, x, y)
    if spread > 0:
        x, y = random_point_near(zone, row, mesh, island_at(mesh, spot), x, y, spread)
    place_at_home(zone, row, x, y)


@compiled
def place_at_home(zone: AiZone, row: int, x: float, y: float) -> None:
    set_position(zone, row, x, y)
    zone.entities[row].home_x, zone.entities[row].home_y = x, y
    if is_swept(zone, row):
        restart_sweep(zone, row)


@compiled
def teleport_near(zone: AiZone, row: int, x: float, y: float) -> None:
    near_x, near_y = undo_inset(nearest_nav_point(zone, row, x, y, ANY_ISLAND), x, y)
    set_position(zone, row, near_x, near_y)


@compiled
def restore_spawn_facing(zone: AiZone, row: int, at_once: bool) -> None:
    spawn_slot, body = zone.entities[row].spawn_slot, zone.bodies[row]
    if spawn_slot != NONE and zone.catalog.spawns[zone.spawn_slots[spawn_slot].spawn].faces:
        spawn = zone.catalog.spawns[zone.spawn_slots[spawn_slot].spawn]
        dx, dy = spawn.facing_x - body.to_x, spawn.facing_y - body.to_y
        set_heading(zone, row, dx, dy) if at_once else look_along(zone, row, dx, dy)
