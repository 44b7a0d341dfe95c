"""Overlays of what mobs know beyond their sight."""

import numpy as np

from ai.queries.scent import get_crumb, oldest_crumb, scent_strength
from server.inspector.overlays.brains import subjects
from server.inspector.overlays.debug_draw import DebugDraw, overlay
from server.inspector.viewport import Viewport
from world.core.roles import Role

SHADES = 4  # levels of strength in which a trail is drawn
MAX_TRAILS = 50


@overlay("Hearing", "#a5d8ff")
def hearing(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """How far the mob hears, and a cross at the last known position of each unseen enemy."""
    tables, rows, crosses = viewport.zone.tables, subjects(viewport, debug_draw), []
    reaches = tables.catalog.kind_extras["hearing"][viewport.entities["kind"][rows]]
    circles = np.column_stack([viewport.x[rows], viewport.y[rows], reaches])
    debug_draw.circles(circles[reaches > 0], dashed=True, alpha=0.7)
    for row in rows.tolist():
        threats = np.asarray(tables.threats)[: tables.brain_states[row].threat_count, row]
        for x, y in threats[["x", "y"]][~threats["seen"]].tolist():
            crosses += [(x - 0.4, y - side, x + 0.4, y + side) for side in (0.4, -0.4)]
            debug_draw.lines([(viewport.x[row], viewport.y[row], x, y)], dashed=True, alpha=0.4)
    debug_draw.lines(crosses, width=3)


@overlay("Scent", "#e599f7")
def scent(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The fading scent trails of those in view, and in white the steps that a mob would retrace."""
    tables = viewport.zone.tables
    if not len(tables.trail_states):
        debug_draw.note = "no brain tracks or retraces"
        return
    scent_ticks = tables.catalog.kind_extras["scent_ticks"][viewport.entities["kind"]]
    makers = np.flatnonzero((scent_ticks > 0) & (viewport.entities["handle"] != 0))
    left, top, right, bottom = viewport.box
    away = np.hypot(
        viewport.x[makers] - (left + right) / 2, viewport.y[makers] - (top + bottom) / 2
    )
    for row in makers[np.argsort(away)][: MAX_TRAILS * bool(len(tables.crumbs))].tolist():
        _draw_trail(viewport, debug_draw, row)
    for row in subjects(viewport, debug_draw).tolist() if len(tables.footsteps) else ():
        entity, count = tables.entities[row], tables.trail_states[0, row].step_count
        if entity.role == Role.MOB and count:
            steps = np.asarray(tables.footsteps)[["x", "y"]][:count, row].tolist()
            points = [(entity.home_x, entity.home_y), *steps, (viewport.x[row], viewport.y[row])]
            debug_draw.path(points, colour="#ffffff", dashed=True, alpha=0.7)


def _draw_trail(viewport: Viewport, debug_draw: DebugDraw, row: int) -> None:
    tables = viewport.zone.tables
    shades: list[list[tuple[float, ...]]] = [[] for _ in range(SHADES + 1)]
    for number in range(oldest_crumb(tables, row) + 1, tables.trail_states[0, row].crumb_count):
        before, crumb = get_crumb(tables, row, number - 1), get_crumb(tables, row, number)
        shade = int(np.ceil(SHADES * scent_strength(tables, row, number))) * bool(crumb.linked)
        shades[shade].append((before.x, before.y, crumb.x, crumb.y))
    for shade in range(1, SHADES + 1):
        debug_draw.lines(shades[shade], width=1 + shade, alpha=shade / SHADES)
