"""Terms for the map: its doors, terrain, influence layers and rooms."""

import math

from ai.core.subjects import pack_point, subject_position
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone, island_of, nav_data_of, nav_point_of, nearest_nav_point
from ai.movement.influence_maps import influence_cell_at
from ai.navigation.graphs.grid import NO_SQUARE, square_centre, square_point
from ai.navigation.graphs.rooms import NO_ROOM, room_at
from ai.navigation.mesh.point_queries import ANY_ISLAND, island_at
from ai.navigation.search.area_costs import NO_TERRAIN, terrain_ahead
from ai.navigation.search.room_exits import best_entrance, best_exit, doorway_point
from ai.queries.line_of_sight import has_line_of_sight
from world.catalog.tables import find_by_name
from world.core.cell_grid import window_around
from world.core.constants import NONE
from world.core.values import ValueType
from world.core.vectors import length
from world.entities.handles import NOBODY
from world.jit import kernel

# How far a closed door's position is shifted towards the entity that asks for it, so that the
# entity's own side of the door is the nearer one.
DOOR_BIAS = 1 / 32
# Rooms are baked for a zone only if it uses one of these terms.
ROOM_TERMS = (
    "nearest_exit",
    "entrance",
    "same_room",
)


@term(ValueType.TRUTH, door=ValueType.DOOR)
def is_open(zone: AiZone, row: int, door: float, _: float) -> float:
    """True if the zone has that door and the door is open."""
    index = find_by_name(zone.catalog.doors, int(door))
    return index != NONE and zone.doors[index]


@term(ValueType.PLACE, door=ValueType.DOOR)
def _door_place(zone: AiZone, row: int, door: float, _: float) -> float:
    doors = zone.catalog.doors
    index = find_by_name(doors, int(door))
    if index == NONE:
        return NOBODY
    dx, dy = zone.bodies[row].x - doors[index].x, zone.bodies[row].y - doors[index].y
    share = (
        0.0
        if zone.doors[index] or not zone.entities[row].id
        else DOOR_BIAS / max(length(dx, dy), DOOR_BIAS)
    )
    return pack_point(doors[index].x + dx * share, doors[index].y + dy * share)


@term(ValueType.TRUTH, terrain=ValueType.TERRAIN, place=(ValueType.PLACE, "self"))
def on_terrain(zone: AiZone, row: int, terrain: float, place: float) -> float:
    """True if the ground at the place is that terrain."""
    x, y = subject_position(zone, row, int(place))
    label = (
        NO_TERRAIN if math.isinf(x) else terrain_ahead(zone.area_costs.terrain, x, y, 0.0, 0.0)[0]
    )
    return label != NO_TERRAIN and zone.catalog.terrains[label - 1].name == terrain


@term(ValueType.NUMBER, layer=ValueType.LAYER, place=(ValueType.PLACE, "self"))
def influence(zone: AiZone, row: int, layer: float, place: float) -> float:
    """The value of an influence layer at a place."""
    index, (x, y) = (
        find_by_name(zone.catalog.layers, int(layer)),
        subject_position(zone, row, int(place)),
    )
    if math.isinf(x) or index == NONE:
        return math.nan
    cell = influence_cell_at(zone, x, y) if zone.influence_active[index] else NO_SQUARE
    return 0.0 if cell == NO_SQUARE else zone.influence[index, cell]


@term(ValueType.PLACE, WordFlag.NEEDS_BODY, layer=ValueType.LAYER, within=ValueType.AMOUNT)
def lowest(zone: AiZone, row: int, layer: float, within: float) -> float:
    """The place with the lowest value of an influence layer, in sight and at most `within` away.

    A tie goes to the nearest place.
    """
    return _best_influence_point(zone, row, int(layer), within, -1.0)


@term(ValueType.PLACE, WordFlag.NEEDS_BODY, layer=ValueType.LAYER, within=ValueType.AMOUNT)
def highest(zone: AiZone, row: int, layer: float, within: float) -> float:
    """The place with the highest value of an influence layer, in sight and at most `within` away.

    It is nowhere if the layer is 0 at all of those places.
    """
    return _best_influence_point(zone, row, int(layer), within, 1.0)


@kernel
def _best_influence_point(zone: AiZone, row: int, name: int, within: float, sign: float) -> int:
    grid, body, layer = (
        zone.influence_grid,
        zone.bodies[row],
        find_by_name(zone.catalog.layers, name),
    )
    if layer == NONE or not within >= 0:
        return NOBODY
    across = (grid.cells.columns + grid.cells.lines) * grid.cells.side
    mesh, within = nav_data_of(zone, row).mesh, min(within, across)
    island, window = (
        island_of(zone, row),
        window_around(grid.cells, body.x, body.y, within),
    )
    best, most, nearest = NOBODY, 0.0 if sign > 0 else -math.inf, 0.0
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            value, (x, y) = sign * zone.influence[layer, cell], square_centre(grid.cells, cell)
            distance = length(x - body.x, y - body.y)
            is_better = value > most or (value == most and distance < nearest)
            if is_better and distance <= within and grid.squares[cell].has_ground:
                ground = square_point(grid, zone.sight_mesh, cell)
                spot = nearest_nav_point(zone, row, ground.x, ground.y, ANY_ISLAND)
                if island_at(mesh, spot) == island and has_line_of_sight(
                    zone, body.x, body.y, ground.x, ground.y
                ):
                    best, most, nearest = pack_point(spot.x, spot.y), value, distance
    return best


@term(ValueType.PLACE, WordFlag.NEEDS_BODY, danger=(ValueType.PLACE, "self"))
def nearest_exit(zone: AiZone, row: int, danger: float, _: float) -> float:
    """The point just outside the nearest doorway of this entity's room.

    Doorways that lead to `danger` are left out.
    """
    nav, (x, y) = nav_data_of(zone, row), subject_position(zone, row, int(danger))
    here = nav_point_of(zone, row)
    threat = here if math.isinf(x) else nearest_nav_point(zone, row, x, y, ANY_ISLAND)
    room = room_at(nav.rooms, here.x, here.y)
    doorway = best_exit(nav, room, here, threat)
    return NOBODY if doorway == NONE else pack_point(*doorway_point(nav, doorway, room, False))


@term(
    ValueType.PLACE,
    WordFlag.NEEDS_BODY,
    of=(ValueType.PLACE, "self"),
    comer=(ValueType.PLACE, "self"),
)
def entrance(zone: AiZone, row: int, of: float, comer: float) -> float:
    """The point just inside a doorway of the room that contains `of`.

    The doorway is the one that `comer` would reach first.
    """
    nav, (x, y) = nav_data_of(zone, row), subject_position(zone, row, int(of))
    from_x, from_y = subject_position(zone, row, int(comer))
    if math.isinf(x) or math.isinf(from_x):
        return NOBODY
    room = room_at(nav.rooms, x, y)
    doorway = best_entrance(nav, room, nearest_nav_point(zone, row, from_x, from_y, ANY_ISLAND))
    return NOBODY if doorway == NONE else pack_point(*doorway_point(nav, doorway, room, True))


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, place=ValueType.PLACE, other=(ValueType.PLACE, "self"))
def same_room(zone: AiZone, row: int, place: float, other: float) -> float:
    """True if the two places are in the same room, with no doorway between them."""
    rooms, (x, y) = nav_data_of(zone, row).rooms, subject_position(zone, row, int(place))
    other_x, other_y = subject_position(zone, row, int(other))
    if math.isinf(x) or math.isinf(other_x):
        return False
    return NO_ROOM != room_at(rooms, x, y) == room_at(rooms, other_x, other_y)
