"""Supposed moments of a fight.

One is worked out in the fighters' own rows, so every term, formula and cost means what it always
does. Nothing may be changed there that `keep` and `pose` do not cover.
"""

from ai.search.bout import SEATS
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.entities import kind_of


@kernel
def keep(zone: ThinkingZone, ply: int) -> None:
    bout = zone.bout
    bout.terms.posed, bout.moments[ply].tick = ply, zone.clock.tick
    for seat in range(bout.terms.count):
        at, contender = ply * SEATS + seat, bout.contenders[seat]
        row, figure = contender.row, bout.figures[at]
        entity, fighter, body = zone.entities[row], zone.fighters[row], zone.bodies[row]
        figure.health, figure.max_health = entity.health, entity.max_health
        figure.speed, figure.stunned, figure.power = entity.speed, entity.stunned, fighter.power
        figure.x, figure.y, figure.gap = body.x, body.y, contender.gap
        figure.casting, figure.victim = zone.agendas[row].casting, contender.victim
        figure.cast_slot, figure.cast_ends_at = fighter.cast_slot, fighter.cast_ends_at
        figure.effect_count = fighter.effect_count
        _keep_slots(zone, at, row)


@kernel
def pose(zone: ThinkingZone, ply: int) -> None:
    bout = zone.bout
    if bout.terms.posed == ply:
        return
    bout.terms.posed, zone.clock.tick = ply, bout.moments[ply].tick
    zone.space.thought.nearest_for = NONE
    for seat in range(bout.terms.count):
        at, contender = ply * SEATS + seat, bout.contenders[seat]
        row, figure = contender.row, bout.figures[at]
        entity, fighter, body = zone.entities[row], zone.fighters[row], zone.bodies[row]
        entity.health, entity.max_health = figure.health, figure.max_health
        entity.speed, entity.stunned, fighter.power = figure.speed, figure.stunned, figure.power
        body.x, body.y, contender.gap = figure.x, figure.y, figure.gap
        zone.agendas[row].casting, contender.victim = figure.casting, figure.victim
        fighter.cast_slot, fighter.cast_ends_at = figure.cast_slot, figure.cast_ends_at
        fighter.effect_count, entity.draws = figure.effect_count, contender.draws
        _pose_slots(zone, at, row)


@compiled
def _keep_slots(zone: ThinkingZone, at: int, row: int) -> None:
    bout, kind = zone.bout, kind_of(zone, row)
    for slot in range(kind.ability_count):
        bout.ready_at[at, slot] = zone.ready_at[slot, row]
    for slot in range(kind.variable_count):
        bout.variables[at, slot] = zone.variables[slot, row]
    for slot in range(kind.variable_count - kind.stat_count, kind.variable_count):
        bout.bases[at, slot] = zone.bases[slot, row]
    for slot in range(len(zone.afflictions)):  # even the unused, whose bytes are in a snapshot
        bout.afflictions[at, slot] = zone.afflictions[slot, row]
    for slot in range(len(zone.stacks) * kind.has_costs):
        bout.stacks[at, slot] = zone.stacks[slot, row]


@compiled
def _pose_slots(zone: ThinkingZone, at: int, row: int) -> None:
    bout, kind = zone.bout, kind_of(zone, row)
    for slot in range(kind.ability_count):
        zone.ready_at[slot, row] = bout.ready_at[at, slot]
    for slot in range(kind.variable_count):
        zone.variables[slot, row] = bout.variables[at, slot]
    for slot in range(kind.variable_count - kind.stat_count, kind.variable_count):
        zone.bases[slot, row] = bout.bases[at, slot]
    for slot in range(len(zone.afflictions)):
        zone.afflictions[slot, row] = bout.afflictions[at, slot]
    for slot in range(len(zone.stacks) * kind.has_costs):
        zone.stacks[slot, row] = bout.stacks[at, slot]
