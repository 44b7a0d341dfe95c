"""Draws the graph, mesh or grid that each method searches, given the current door states."""

import colorsys
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.navigation.graphs.waypoint_graph import WaypointGraph
from ai.navigation.mesh.door_blocks import DoorBlocks
from ai.navigation.mesh.navmesh import WALL
from ai.navigation.search.nav_data import NavData
from teem.tools.path.canvas import Canvas, Colour

BLUE = 30, 100, 200
SOLID: Colour = (*BLUE, 255)
MAX_LINKS = 200_000  # a larger graph is sampled evenly
INK_PIXELS = 30_000  # links are drawn fainter when their total length exceeds this
LEAST_SQUARE = 8  # pixels


def draw_search_space(canvas: Canvas, nav: NavData, method: str) -> None:
    drawers = {
        "grid": _draw_grid,
        "octile": _draw_grid,
        "navmesh": _draw_cells,
        "tiered": _draw_rooms,
        "waypoints": _draw_waypoints,
    }
    drawers.get(method, _draw_graph)(canvas, nav)


def _draw_graph(canvas: Canvas, nav: NavData) -> None:
    graph, corners = nav.graph, _points(nav.graph.corners)
    ones = np.repeat(np.arange(len(corners)), np.diff(graph.link_starts[:]))
    pairs = np.column_stack([ones, graph.links["corner"]])
    is_drawn = (pairs[:, 0] < pairs[:, 1]) & _are_open(graph.door_blocks, len(pairs))
    count = int(is_drawn.sum())
    stride = 1 + count // MAX_LINKS
    ink = canvas.scale * graph.links["length"][is_drawn][::stride].sum()
    opacity = max(round(200 * math.sqrt(INK_PIXELS / max(ink, INK_PIXELS))), 8)
    canvas.lines(corners[pairs[is_drawn][::stride]], (*BLUE, opacity), 0.5)
    canvas.dots(corners, SOLID, min(canvas.scale / 5 + 0.4, 2.5))
    canvas.explain(f"visibility graph: {len(corners):,} corners, {count:,} links", SOLID)


def _draw_cells(canvas: Canvas, nav: NavData) -> None:
    edges, cell_of, portals = nav.mesh.edges, nav.convex.cell_of[:], nav.convex.portals[:]
    points, twins = _points(edges), edges["twin"][portals]
    pairs = np.column_stack([portals, twins])[(twins != WALL) & (portals < twins)]
    canvas.lines(points[pairs], (*BLUE, 170), 1 if canvas.scale > 4 else 0.5)
    canvas.explain(f"{cell_of.max(initial=-1) + 1:,} convex cells", SOLID)


def _draw_rooms(canvas: Canvas, nav: NavData) -> None:
    rooms, room_of = nav.rooms, nav.rooms.room_of[:]
    tints = [_tint(room) for room in range(room_of.max(initial=-1) + 1)]
    canvas.triangles(_points(rooms.mesh.edges), (tints[each] for each in room_of))
    canvas.lines(_links(nav.doorways), (*BLUE, 80), 0.5)
    canvas.dots(_points(rooms.doorways), SOLID, 4)
    canvas.explain(f"{len(rooms.doorways):,} doorways, between {len(tints):,} rooms", SOLID)


def _draw_grid(canvas: Canvas, nav: NavData) -> None:
    """Draw the straight steps between square centres. If squares are small, skip some rows."""
    cells, stride = nav.grid.cells, 1
    while stride * cells.side * canvas.scale < LEAST_SQUARE:
        stride *= 2
    steps = nav.grid.squares["steps"].reshape(cells.lines, cells.columns)
    for axis, can_step in enumerate((steps & 1, steps.T >> 1 & 1)):
        rows, ends = np.nonzero(np.diff(can_step[::stride], prepend=0, append=0))
        points = np.column_stack([ends, rows * stride])[:, :: -1 if axis else 1]
        runs = ((points + 0.5) * cells.side + (cells.left, cells.top)).reshape(-1, 2, 2)
        canvas.lines(runs, (*BLUE, 130), 0.5)
    shown = f", one line in {stride} shown" if stride > 1 else ""
    canvas.explain(f"grid of side {cells.side:g}{shown}", SOLID)


def _draw_waypoints(canvas: Canvas, nav: NavData) -> None:
    links = _links(nav.waypoints)
    canvas.lines(links, SOLID, 1.5)
    pairs = {(complex(*a), complex(*b)) for a, b in links.tolist()}
    for a, b in pairs - {pair[::-1] for pair in pairs}:
        back = (a - b) / abs(a - b) * 10 / canvas.scale
        arrow = (a + b) / 2 + back * np.array([1 + 0.5j, 0, 1 - 0.5j])
        canvas.lines([np.column_stack([arrow.real, arrow.imag])], SOLID, 1.5)
    canvas.dots(_points(nav.waypoints.stops), SOLID, 4)
    canvas.explain(f"{len(nav.waypoints.stops):,} waypoints", SOLID)


def _links(network: WaypointGraph) -> NDArray[np.float64]:
    pairs = np.column_stack([network.links["source"], network.links["target"]])
    return _points(network.stops).take(pairs[_are_open(network.door_blocks, len(pairs))], axis=0)


def _are_open(door_blocks: DoorBlocks, count: int) -> NDArray[np.bool_]:
    return np.asarray(
        door_blocks.closed_count[:] == 0 if len(door_blocks.closed_count) else [True] * count, bool
    )


def _points(table: Any) -> NDArray[np.float64]:
    return np.column_stack([table["x"], table["y"]])


def _tint(number: int) -> Colour:
    """Return a pale colour. Hues are a golden angle apart, so neighbours seldom look alike."""
    red, green, blue = (round(255 * each) for each in colorsys.hsv_to_rgb(number * 0.382, 0.22, 1))
    return red, green, blue, 255
