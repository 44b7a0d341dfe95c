"""Setting up a fight for a search: the combatants, their random amounts and room to retreat."""

import math

from ai.core.minimax_scratch import REAL_PLY, SAMPLES, Luck
from ai.core.zone import AiZone, nav_data_of, nav_point_of
from ai.expressions.interpreter import formula_or_zero
from ai.minimax.fight_damage import LUCK_COUNT
from ai.minimax.fight_positions import load_position, save_position
from ai.navigation.mesh.raycast import raycast
from ai.queries.reach import get_ability
from world.core.constants import NONE
from world.core.vectors import normalized, rotated
from world.entities.handles import gap_between, is_creature, kind_of, row_of
from world.jit import compiled, kernel

TAIL = SAMPLES // 5
RETREAT_TURNS = tuple(
    (math.cos(angle), math.sin(angle)) for angle in map(math.radians, (0, 60, -60))
)


@kernel
def begin_fight_model(zone: AiZone, row: int, victim: int, index: int) -> None:
    """Set up the root position of a fight, for the search at `index` in `Program.searches`.

    The caller must call `end_fight_model` before anything else happens in the zone.
    """
    fight, search = zone.fight, zone.program.searches[index]
    fight.setup.search, fight.setup.count = index, 0
    _add_combatant(zone, row)
    while victim != NONE and fight.setup.count <= search.foes:
        _add_combatant(zone, victim)
        victim = _next_nearest_enemy(zone, row)
    save_position(zone, REAL_PLY)
    save_position(zone, 0)
    position, rate = fight.positions[0], zone.catalog.settings.tick_rate
    position.round_ply, position.mover, position.is_over, position.is_quiet = 0, 0, False, True
    own, theirs, lowest_health = 0.0, 0.0, math.inf
    for who in range(fight.setup.count):
        position.is_quiet &= not fight.states[who].casting
        most = _sample_amounts(zone, who)
        own, theirs = (own, theirs + most) if who else (most, theirs)
        lowest_health = min(lowest_health, fight.states[who].health) if who else lowest_health
    for who in range(fight.setup.count):
        is_deadly = theirs >= fight.states[0].health if who else own >= lowest_health
        fight.combatants[who].is_deadly = is_deadly
    rounds = (search.depth + search.deeper + 1) // 2
    position.room = _retreat_distance(
        zone, row, zone.entities[row].speed * rounds * search.round_ticks / rate
    )


@compiled
def end_fight_model(zone: AiZone) -> None:
    zone.fight.setup.loaded_ply = NONE
    load_position(zone, REAL_PLY)


@compiled
def _add_combatant(zone: AiZone, row: int) -> None:
    fight = zone.fight
    combatant, who = fight.combatants[fight.setup.count], fight.setup.count
    combatant.row, combatant.rolls, combatant.victim = row, zone.entities[row].rolls, int(not who)
    body, own = zone.bodies[row], fight.combatants[0].row
    dx, dy = normalized(body.x - zone.bodies[own].x, body.y - zone.bodies[own].y)
    combatant.dx, combatant.dy = dx if dx or dy else 1.0, dy
    combatant.gap = gap_between(zone, own, row)
    fight.setup.count += 1


@compiled
def _next_nearest_enemy(zone: AiZone, row: int) -> int:
    nearest, least = NONE, math.inf
    for slot in range(zone.brain_states[row].threat_count):
        other = row_of(zone, zone.threats[slot, row].handle)
        is_free = is_creature(zone, other) and not zone.threats[slot, row].unreachable
        for who in range(zone.fight.setup.count):
            is_free &= zone.fight.combatants[who].row != other
        if is_free and gap_between(zone, row, other) < least:
            nearest, least = other, gap_between(zone, row, other)
    return nearest


@compiled
def _retreat_distance(zone: AiZone, row: int, run: float) -> float:
    setup, victim = zone.fight.setup, zone.fight.combatants[1]
    mesh, start, room = nav_data_of(zone, row).mesh, nav_point_of(zone, row), 0.0
    setup.away_x, setup.away_y = -victim.dx, -victim.dy
    for cos, sin in RETREAT_TURNS:
        if room < run:
            dx, dy = rotated(setup.away_x * run, setup.away_y * run, cos, sin)
            room = max(room, run * raycast(mesh, start, dx, dy))
    return room


@compiled
def _sample_amounts(zone: AiZone, who: int) -> float:
    """Sample a combatant's random amounts, and return the most damage it could deal in a round.

    An amount counts as random if evaluating it makes a roll.
    """
    fight, combatant = zone.fight, zone.fight.combatants[who]
    row, enemy = combatant.row, fight.combatants[combatant.victim].row
    combatant.random_abilities, most, ticks = (
        0,
        0.0,
        zone.program.searches[fight.setup.search].round_ticks,
    )
    for slot in range(kind_of(zone, row).ability_count):
        ability, rolls = get_ability(zone, row, slot), zone.entities[row].rolls
        it = zone.entities[row if ability.helpful else enemy].handle
        damage = 0.0
        for count in range(SAMPLES):
            damage = formula_or_zero(zone, row, ability.damage_formula, ability.damage, it)
            heals = formula_or_zero(zone, row, ability.heals_formula, ability.heals, it)
            if zone.entities[row].rolls == rolls:
                break
            _insert_sample(zone, count, damage, heals)
        else:
            combatant.random_abilities |= 1 << slot
            zone.scratch.context.extra_work += SAMPLES // 4
            _store_mean(zone, who * LUCK_COUNT + Luck.BAD.value, slot, 0, TAIL)
            _store_mean(zone, who * LUCK_COUNT + Luck.FAIR.value, slot, TAIL, SAMPLES - TAIL)
            _store_mean(zone, who * LUCK_COUNT + Luck.GOOD.value, slot, SAMPLES - TAIL, SAMPLES)
            _store_mean(zone, who * LUCK_COUNT + Luck.MEAN.value, slot, 0, SAMPLES)
            damage = fight.amounts[who * LUCK_COUNT + Luck.GOOD.value, slot].damage
        most += damage * math.ceil(ticks / max(ability.cooldown_ticks + ability.cast_ticks, 1))
    return most * zone.fighters[row].power


@compiled
def _insert_sample(zone: AiZone, at: int, damage: float, heals: float) -> None:
    samples = zone.fight.samples
    while at and samples[at - 1].damage + samples[at - 1].heals > damage + heals:
        samples[at], at = samples[at - 1], at - 1
    samples[at].damage, samples[at].heals = damage, heals


@compiled
def _store_mean(zone: AiZone, at: int, slot: int, first: int, stop: int) -> None:
    damage = heals = 0.0
    for index in range(first, stop):
        damage += zone.fight.samples[index].damage
        heals += zone.fight.samples[index].heals
    amounts = zone.fight.amounts[at, slot]
    amounts.damage, amounts.heals = damage / (stop - first), heals / (stop - first)
