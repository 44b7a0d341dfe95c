"""Overlays of movement: steering forces, squads and projectiles."""

import numpy as np

from ai.core.scratch import Force
from ai.explain.status import is_steering, list_members, steering_forces
from server.inspector.overlays.brains import MAX_MOBS, subjects
from server.inspector.overlays.debug_draw import DebugDraw, overlay
from server.inspector.viewport import Viewport
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.role_lists import PROJECTILES
from world.state.records.squads import SquadOrder

FORCE_SCALE = 3
MIN_LABELLED_FORCE = 0.3  # the label of a weaker force would hide the mob
VELOCITY_SECONDS = 0.5
TINTS = dict(
    zip(Force, ["#ffffff", "#ff6b6b", "#4dabf7", "#ffd43b", "#ffa94d", "#8ce99a"], strict=True)
)


@overlay("Steering", "#66d9e8")
def steering(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The velocity that the mob steers for. For the picked mob, also each force, by name."""
    tables = viewport.zone.tables
    for row in (
        each for each in subjects(viewport, debug_draw).tolist() if is_steering(tables, each)
    ):
        at, state = complex(viewport.x[row], viewport.y[row]), tables.steering_states[0, row]
        debug_draw.lines(_arrow(at, VELOCITY_SECONDS * complex(state.vx, state.vy)), width=1.5)
        for force, pull in steering_forces(tables, row).items() if row == viewport.picked else ():
            tip = at + FORCE_SCALE * pull
            debug_draw.lines(_arrow(at, tip - at), colour=TINTS[force], width=2.5)
            if abs(pull) > MIN_LABELLED_FORCE:
                debug_draw.labels([(tip.real, tip.imag, force.name.lower())], colour=TINTS[force])


@overlay("Squads", "#ffd8a8")
def squads(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """Each squad member's position in the formation, its role, and a line from its leader."""
    zone, tables, x, y = viewport.zone, viewport.zone.tables, viewport.x, viewport.y
    rows = np.flatnonzero(viewport.entities["role"] == Role.SQUAD)
    debug_draw.note = "" if len(rows) else "the zone has none"
    for squad in rows[viewport.holds(x[rows], y[rows])][:MAX_MOBS].tolist():
        leader = zone.values.row(tables.squad_states[0, squad].leader)
        members = list_members(tables, squad)
        if leader == NONE:
            continue
        debug_draw.lines([(x[leader], y[leader], x[row], y[row]) for row in members], alpha=0.35)
        member_states = [tables.member_states[0, row] for row in members]
        placed = [
            each for each in member_states if each.order == SquadOrder.STAND or each.kept_at > 0
        ]
        debug_draw.circles(
            [(each.x, each.y, 0.5) for each in placed if not each.engaged], dashed=True
        )
        roles = [
            tables.catalog.squad_slots[tables.entities[row].spawn_slot].role for row in members
        ]
        debug_draw.labels(
            (x[row], y[row] - 1.8, "leader" if row == leader else zone.values.text(role))
            for row, role in zip(members, roles, strict=True)
            if role or row == leader
        )


@overlay("Shots", "#ffc078")
def shots(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """Each projectile's path, from where it was shot to the wall or the end of its range."""
    tables, rows = viewport.zone.tables, viewport.zone.list_rows(PROJECTILES)
    homes = np.asarray(tables.entities)[["home_x", "home_y"]][rows].tolist()
    legs = np.asarray(tables.bodies)[["x", "y", "to_x", "to_y"]][rows].tolist()
    debug_draw.lines([(*home, *leg[:2]) for home, leg in zip(homes, legs, strict=True)], alpha=0.4)
    debug_draw.lines(legs, dashed=True, width=2)


def _arrow(at: complex, span: complex) -> list[tuple[float, ...]]:
    tip, barb = at + span, -span / (abs(span) or 1) * min(abs(span) / 3, 0.4)
    ends = at, tip + barb * (1 + 0.6j), tip + barb * (1 - 0.6j)
    return [(end.real, end.imag, tip.real, tip.imag) for end in ends]
