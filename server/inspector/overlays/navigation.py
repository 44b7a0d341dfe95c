"""Overlays of navigation data, for the size of the picked body, or else of a player."""

from itertools import cycle
from weakref import WeakKeyDictionary

import numpy as np

from ai.navigation.bake.baker import BakeSettings, bake_rooms
from ai.navigation.graphs.rooms import Rooms
from ai.navigation.search.nav_data import NavData
from server.inspector.overlays.debug_draw import DebugDraw, overlay
from server.inspector.viewport import Viewport
from server.sim.template.nav_data import mesh_walls
from server.sim.zone.instance import ZoneInstance

TINTS = "#ff6b6b", "#4dabf7", "#ffd43b", "#b197fc", "#38d9a9", "#ffa94d", "#f783ac"

_found_rooms = WeakKeyDictionary[ZoneInstance, dict[BakeSettings, Rooms]]()


@overlay("Inflated obstacles", "#ff7ad9", fixed=True)
def inflated(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """How near to the walls the body's centre can come."""
    debug_draw.lines(mesh_walls(_picked_nav_data(viewport, debug_draw)[1].mesh), width=1.5)


@overlay("Visibility graph", "#7ee7ff", fixed=True)
def graph(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The corners that a route can bend round, and their links. Closed doors block the red ones."""
    nav_graph = _picked_nav_data(viewport, debug_draw)[1].graph
    corners = np.column_stack([nav_graph.corners["x"], nav_graph.corners["y"]])
    starts = np.repeat(np.arange(len(corners)), np.diff(np.asarray(nav_graph.link_starts)))
    ends, closed_count = nav_graph.links["corner"], np.asarray(nav_graph.door_blocks.closed_count)
    is_blocked = closed_count > 0 if len(closed_count) else np.zeros(len(ends), bool)
    is_inside = viewport.holds(*corners.T)
    is_shown = (starts < ends) & (is_inside[starts] | is_inside[ends])
    for chosen, style in ((~is_blocked, {}), (is_blocked, {"colour": "#ff5252"})):
        chosen &= is_shown
        debug_draw.lines(
            np.hstack([corners[starts[chosen]], corners[ends[chosen]]]), alpha=0.3, **style
        )
    debug_draw.circles(np.column_stack([corners, np.zeros(len(corners))]), width=0.5)


@overlay("Rooms and exits", "#ffffff", fixed=True)
def rooms(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The map's rooms, and the doorways that `nearest_exit` chooses among."""
    settings, nav = _picked_nav_data(viewport, debug_draw)
    found = nav.rooms
    if not len(found.room_of):  # not baked, because no brain uses rooms
        known = _found_rooms.setdefault(viewport.zone, {})
        if settings not in known:
            known[settings] = bake_rooms(viewport.zone.template.map, settings)
        found = known[settings]
    triangles = np.column_stack([found.mesh.edges["x"], found.mesh.edges["y"]]).reshape(-1, 3, 2)
    for number, tint in enumerate(TINTS):
        is_tinted = np.asarray(found.room_of) % len(TINTS) == number
        debug_draw.triangles(triangles[is_tinted], colour=tint, fill=0.3)
    x, y, dx, dy = (found.doorways[name] for name in ("x", "y", "across_x", "across_y"))
    debug_draw.lines(np.column_stack([x - dx, y - dy, x + dx, y + dy]), width=2)
    debug_draw.circles(np.column_stack([x, y, 0 * x]), width=2)


@overlay("Influence", "#ff6b6b")
def influence(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """Each influence layer in its own colour, strongest where its value is greatest."""
    tables, layers = viewport.zone.tables, viewport.zone.template.spec.influence
    cells, labels = tables.catalog.influence_cells, []
    for layer, (name, tint) in enumerate(zip(layers, cycle(TINTS))):
        if tables.influence_active[layer]:
            values = np.asarray(tables.influence)[layer]
            debug_draw.heat(cells, values, colour=tint)
            line, column = divmod(int(values.argmax()), int(cells.columns))
            x, y = cells.left + (column + 0.5) * cells.side, cells.top + (line + 0.5) * cells.side
            labels.append((x, y, f"{name} {values.max():.3g}"))
    debug_draw.labels(labels, colour="#ffffff")
    debug_draw.note = "" if labels else "all layers are 0" if layers else "the world has no layers"


def _picked_nav_data(viewport: Viewport, debug_draw: DebugDraw) -> tuple[BakeSettings, NavData]:
    nav_data = viewport.zone.template.nav_data
    debug_draw.note = f"radius {nav_data.sizes[viewport.nav]:g}"
    return list(nav_data.by_needs)[viewport.nav], viewport.zone.tables.nav_data[viewport.nav]
