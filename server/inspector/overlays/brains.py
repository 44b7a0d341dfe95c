"""Overlays of what the picked mob intends and sees. With none picked, they show all in view."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from ai.compiler.parser import parse_expression
from server.inspector.overlays.debug_draw import DebugDraw, overlay
from server.inspector.viewport import Viewport
from server.sim.template.nav_data import mesh_walls
from world.content.specs.creatures import MobSpec
from world.core.constants import NONE
from world.core.roles import Role
from world.maps.geometry.polygons import to_polygons
from world.movement.legs import RouteStage

MAX_MOBS = 300
RAYS = 120
MAX_WALLS = 400  # within a mob's sight; with more, the sight is drawn as a plain circle


@overlay("Route", "#ffe066")
def route(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The rest of the mob's route, and its destination."""
    tables, lines, goals = viewport.zone.tables, [], []
    rows = subjects(viewport, debug_draw)
    rows = rows[tables.routes["stage"][rows] == RouteStage.WALKING]
    columns = ["next_waypoint", "waypoint_count", "goal_x", "goal_y"]
    routes, waypoints = np.asarray(tables.routes)[columns][rows], np.asarray(tables.waypoints)
    legs = np.asarray(tables.bodies)[["x", "y", "to_x", "to_y"]][rows].tolist()
    for row, leg, (first, count, *goal) in zip(rows.tolist(), legs, routes.tolist(), strict=True):
        points = [leg[:2], leg[2:], *waypoints[first:count, row].tolist()]
        lines += [(*a, *b) for a, b in pairwise(points)]
        goals.append((*goal, 0))
    debug_draw.lines(lines, width=2)
    debug_draw.circles(goals)


@overlay("Target", "#ff6b6b")
def target(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """A line from the mob to its target."""
    rows, row_of = subjects(viewport, debug_draw), viewport.zone.values.row
    handles = viewport.zone.tables.brain_states["target"][rows].tolist()
    pairs = [(row, row_of(handle)) for row, handle in zip(rows, handles, strict=True) if handle]
    x, y = viewport.x, viewport.y
    debug_draw.lines(
        [(x[a], y[a], x[b], y[b]) for a, b in pairs if b != NONE], width=2, dashed=True
    )


@overlay("Sight", "#f4f9ff")
def sight(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The mob's field of view. For the picked mob, walls and closed doors cut it off."""
    rows = subjects(viewport, debug_draw)
    rows = rows[viewport.entities["role"][rows] == Role.MOB]
    reaches = viewport.zone.tables.catalog.kinds["sight"][viewport.entities["kind"][rows]]
    circles = np.column_stack([viewport.x[rows], viewport.y[rows], reaches])[reaches > 0]
    cones = [_view_cone(viewport, row) for row in rows[reaches > 0].tolist()]
    is_one = viewport.picked is not None and len(circles)
    if is_one and (
        seen := _visibility_polygon(mesh_walls(viewport.zone.tables.sight_mesh), *circles[0])
    ):
        debug_draw.area(
            to_polygons(seen.buffer(0) & cones[0]) if cones[0] else seen, fill=0.16, alpha=0.7
        )
        return
    debug_draw.circles(circles[[not each for each in cones]], fill=0.04, alpha=0.45)
    for cone in filter(None, cones):
        debug_draw.area(cone, fill=0.08, alpha=0.45)


@overlay("Leash", "#ff9f43")
def leash(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The mob's home, and how far it may go: by its `leash`, or by a rule on `distance(home)`."""
    rows, homes, rings = subjects(viewport, debug_draw), [], []
    entities = viewport.entities[["kind", "home_x", "home_y"]][rows].tolist()
    limits = {kind: set(_leash_limits(viewport, kind)) for kind, _, _ in set(entities)}
    for row, (kind, x, y) in zip(rows.tolist(), entities, strict=True):
        if limits[kind] or viewport.picked is not None:
            homes.append((viewport.x[row], viewport.y[row], x, y))
            rings += [(x, y, radius) for radius in (0, *limits[kind])]
    debug_draw.lines(homes, dashed=True, alpha=0.6)
    debug_draw.circles(rings, dashed=True, width=2 if viewport.picked is not None else 1)


def subjects(viewport: Viewport, debug_draw: DebugDraw) -> NDArray[np.intp]:
    """Return the picked entity's row, or else all rows in view, without piles and triggers."""
    rows: NDArray[np.intp] = (
        viewport.rows if viewport.picked is None else np.array([viewport.picked])
    )
    entities = viewport.entities[["role", "handle"]][rows]
    has_brain = (entities["role"] <= Role.MOB) | (entities["role"] >= Role.PROJECTILE)
    rows = rows[np.flatnonzero(has_brain & (entities["handle"] != 0))]
    if len(rows) > MAX_MOBS:
        debug_draw.note = "zoom in, or pick a mob"
        return np.empty(0, np.intp)
    return rows


def _view_cone(viewport: Viewport, row: int) -> shapely.Polygon | None:
    """Return a mob's view cone, or None if it sees all round."""
    stats = viewport.zone.kind_of(row).stats
    if not isinstance(stats, MobSpec) or stats.fov == 360:
        return None
    facing = viewport.zone.tables.facings[0, row]
    angles = np.arctan2(facing.y, facing.x) + np.radians(stats.fov) * np.linspace(-0.5, 0.5, 25)
    rim = stats.sight * np.column_stack([np.cos(angles), np.sin(angles)])
    return shapely.Polygon(np.add([*rim, (0, 0)], (viewport.x[row], viewport.y[row])).round(2))


def _leash_limits(viewport: Viewport, kind: int) -> Iterator[float]:
    template = viewport.zone.template
    if own := getattr(template.roster[kind].stats, "leash", None):
        yield own
    if (brain := int(template.catalog.kinds[kind].brain)) != NONE:
        source = template.listing.brain_sources[brain]
        states = list(source.brain.root.walk())
        texts = [state.when.value for state in states if state.when]
        texts += [text for s in states for r, _ in s.rules for text in (r.when, r.while_) if text]
        for bound in (each for text in texts for each in _bounds_in(text)):
            if isinstance(number := source.params.get(str(bound), bound), int | float):
                yield number


@lru_cache(4096)
def _bounds_in(condition: str) -> list[object]:
    """Return the numbers and names that a condition compares `distance(home)` with."""
    return [
        side.value if isinstance(side, ast.Constant) else ast.unparse(side)
        for node in ast.walk(parse_expression(condition))
        if isinstance(node, ast.Compare)
        and "distance(home)" in map(ast.unparse, sides := [node.left, *node.comparators])
        for side in sides
    ]


def _visibility_polygon(
    walls: NDArray[np.float64], x: float, y: float, reach: float
) -> shapely.Polygon | None:
    """Return the area visible from a point, or None if too many walls are near.

    Rays are cast all round, and just to either side of each wall's start.
    """
    starts, ends = (walls[:, n] - x + 1j * (walls[:, n + 1] - y) for n in (0, 2))
    is_near = np.abs(starts + ends) / 2 <= reach + np.abs(ends - starts) / 2
    if is_near.sum() > MAX_WALLS:
        return None
    starts, spans = starts[is_near], (ends - starts)[is_near]
    corners = np.angle(starts)
    angles = [np.linspace(-np.pi, np.pi, RAYS, endpoint=False), corners - 1e-4, corners + 1e-4]
    rays = np.exp(1j * np.sort(np.concatenate(angles)))[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        closing = (rays.conj() * spans).imag
        distances = (starts.conj() * spans).imag / closing
        shares = (starts.conj() * rays).imag / closing
    is_met = (distances > 0) & (shares >= 0) & (shares <= 1)
    points = rays[:, 0] * np.where(is_met, distances, reach).min(axis=1, initial=reach)
    return shapely.Polygon(np.column_stack([points.real + x, points.imag + y]).round(2))
