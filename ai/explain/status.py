"""Describing a mob's facing, perception, squad and steering. Lines appear only if they apply."""

import math
from collections.abc import Iterator

from ai.core.scratch import Force
from ai.core.zone import AiZone
from ai.explain.tracer import DecisionTracer
from ai.lod.dormancy import is_asleep, is_dormant
from ai.lod.think_rate import is_low_detail, lod_think_seconds, mark_full_detail_cells
from ai.steering.locomotion import steer_period
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.squad_membership import is_in_squad_range, next_squad_member, squad_of
from world.movement.facing import heading_of
from world.state.records.squads import SquadOrder

ReportLines = Iterator[tuple[str, str]]

COMPASS = ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"]
MIN_FORCE = 0.005  # weaker forces are not shown


def describe_status(tracer: DecisionTracer, row: int) -> dict[str, str]:
    zone = tracer.values.zone
    role = zone.entities[row].role
    if role == Role.PROJECTILE:
        return dict(_projectile(tracer, row))
    if role not in (Role.MOB, Role.SQUAD):
        return {}
    return dict([*_perception(tracer, row), *_squad(tracer, row), *_movement(tracer, row)])


def is_steering(zone: AiZone, row: int) -> bool:
    at = zone.steering_states[0, row].steered_at if len(zone.steering_states) else 0
    return bool(at and zone.clock.tick - at <= steer_period(zone))


def steering_forces(zone: AiZone, row: int) -> dict[Force, complex]:
    """Return the mob's latest steering forces. They are recorded only while it is watched."""
    kept = {force: zone.scratch.last_forces[force, row] for force in Force}
    pulls = {force: complex(each.x, each.y) for force, each in kept.items()}
    return {force: each for force, each in pulls.items() if abs(each) > MIN_FORCE}


def list_members(zone: AiZone, squad: int) -> list[int]:
    rows = [squad]
    while (row := next_squad_member(zone, rows[-1])) != NONE:
        rows.append(row)
    return rows[1:]


def _perception(tracer: DecisionTracer, row: int) -> ReportLines:
    zone = tracer.values.zone

    def describe_contact(handle: int, x: float, y: float, tick: int) -> str:
        seconds = (zone.clock.tick - tick) / zone.catalog.settings.tick_rate
        return (
            f"{tracer.display(handle, ValueType.ENTITY)} at ({x:.1f}, {y:.1f}), {seconds:g} s ago"
        )

    if is_dormant(zone, row):
        yield "far from players", "it sleeps" if is_asleep(zone, row) else "it thinks less often"
    if zone.clock.lod_level:
        mark_full_detail_cells(zone)
        if is_low_detail(zone, row):
            yield (
                "eased",
                f"the server is overloaded, so it thinks every {lod_think_seconds(zone)} s",
            )
    extras = zone.catalog.kind_extras[zone.entities[row].kind]
    if extras.fov_cos > -1 or extras.turn_cos > -1:
        yield "facing", _compass(complex(*heading_of(zone, row)))
    if len(zone.senses) and (heard := zone.senses[0, row]).noise_from:
        yield (
            "last heard",
            describe_contact(heard.noise_from, heard.noise_x, heard.noise_y, heard.noise_at),
        )
    threats = [zone.threats[slot, row] for slot in range(zone.brain_states[row].threat_count)]
    if lost := [each for each in threats if not each.seen]:
        yield (
            "last known",
            "; ".join(describe_contact(e.handle, e.x, e.y, e.noticed_at) for e in lost),
        )


def _squad(tracer: DecisionTracer, row: int) -> ReportLines:
    zone, text = tracer.values.zone, tracer.values.text
    if (squad := squad_of(zone, row)) == NONE:
        return

    def name(each: int) -> str:
        return tracer.display(zone.entities[each].handle, ValueType.ENTITY)

    def annotation(each: int) -> str:
        notes = {
            text(role)
            if (role := zone.catalog.squad_slots[zone.entities[each].spawn_slot].role)
            else "": role,
            "leader": zone.entities[each].handle == zone.squad_states[0, squad].leader,
            "out of touch": not is_in_squad_range(zone, squad, each),
        }
        joined = ", ".join(note for note, applies in notes.items() if applies)
        return f" ({joined})" if joined else ""

    if row == squad:
        own = zone.catalog.kind_extras[zone.entities[row].kind].formation
        yield "formation", text(zone.squad_states[0, row].formation or own)
        yield (
            "members",
            ", ".join(name(e) + annotation(e) for e in list_members(zone, row)) or "none",
        )
        return
    member = zone.member_states[0, row]
    victim = (
        tracer.display(member.victim, ValueType.ENTITY)
        if member.victim
        else "its squad's next target"
    )
    orders = {
        SquadOrder.KEEP: f"keep place {member.place}",
        SquadOrder.ATTACK: f"attack {victim}",
        SquadOrder.FLANK: f"flank {victim}",
        SquadOrder.STAND: f"stand at ({member.x:.1f}, {member.y:.1f})",
    }
    yield "squad", name(squad) + annotation(row)
    yield "order", orders[SquadOrder(member.order)]


def _movement(tracer: DecisionTracer, row: int) -> ReportLines:
    zone = tracer.values.zone
    if is_steering(zone, row):
        velocity = complex(zone.steering_states[0, row].vx, zone.steering_states[0, row].vy)
        yield "steering", f"{abs(velocity):.1f} units a second, {_compass(velocity)}"
        if forces := steering_forces(zone, row):
            named = (f"{f.name.lower()} {abs(v):.2f} {_compass(v)}" for f, v in forces.items())
            yield "forces", ", ".join(named)
    if route := zone.patrol_states[row].route:
        yield (
            "patrol",
            f"{tracer.values.text(route)}, waypoint {zone.brain_states[row].waypoint + 1}",
        )


def _projectile(tracer: DecisionTracer, row: int) -> ReportLines:
    flight = tracer.values.zone.projectile_states[0, row]
    shooter, victim = (
        tracer.display(each, ValueType.ENTITY) for each in (flight.shooter, flight.victim)
    )
    yield "shot", f"by {shooter} at {victim}, with {tracer.values.text(flight.ability)}"
    yield "flying", f"{_compass(complex(flight.dx, flight.dy))}, {flight.left:.1f} units to go"


def _compass(direction: complex) -> str:
    """Return the compass point for a direction. North is up, which is negative y."""
    return COMPASS[round(math.atan2(direction.imag, direction.real) / math.tau * 8) % 8]
