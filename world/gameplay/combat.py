"""Damage, healing and regeneration. The caller has already checked the line of sight."""

from enum import IntEnum

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import client_id, is_creature, kind_of, last_handle, row_of
from world.entities.role_lists import SUMMONS
from world.entities.squad_membership import squad_in_range, squad_of
from world.events.event_queue import is_queued, listens_for, raise_event, wake_brain
from world.events.event_types import ANY, ATTACKED, HEALTH_EVENTS, KILL, USED
from world.events.outbox import EventDetails, OutboundType, emit_detailed_event, emit_event
from world.events.player_events import add_player_event
from world.gameplay.contributions import add_contribution, choose_earner, tracks_contributions
from world.gameplay.effects import apply_effect
from world.gameplay.inventory import destroy_items, item_def, resolve_instance
from world.gameplay.item_binding import ATE_MARKED, count_marked
from world.gameplay.kill_credit import credited_row, kill_earner, kill_owner_id, owning_player
from world.gameplay.lifecycle import die
from world.gameplay.loot import give_loot
from world.gameplay.shields import absorb_damage
from world.gameplay.threat import add_threat, threat_slot
from world.jit import compiled, kernel
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results
from world.state.zone import Zone

OUT_OF_COMBAT_SECONDS = 5  # without dealing or taking damage, before regeneration begins
CHASE_RADIUS = 60.0  # a mob that is further away does not keep a player in combat
HEAL_THREAT = 0.5  # threat per point healed
HEAL_THREAT_RADIUS = 60.0  # around the healed entity


class HitResult(IntEnum):
    NORMAL = 0
    CRIT = 1
    MISS = 2  # it does no damage, but the victim still knows that it was attacked


@compiled
def apply_hit(
    zone: Zone, row: int, by: int, cause: int, damage: float, threat: float, result: int
) -> None:
    """Deal damage that armour has already reduced. The victim's shields absorb it first."""
    absorbed = 0.0
    if zone.catalog.settings.has_shields and not zone.entities[row].evading:
        absorbed = absorb_damage(zone, row, damage)
    if absorbed:
        zone.alarm_at[row] = zone.clock.tick  # a shield may have been used up
    _deal_damage(zone, row, by, cause, damage - absorbed, threat, result, absorbed)


@compiled
def apply_damage(zone: Zone, row: int, by: int, cause: int, damage: float, threat: float) -> None:
    """Deal damage that neither armour nor a shield reduces."""
    _deal_damage(zone, row, by, cause, damage, threat, HitResult.NORMAL.value, 0.0)


@kernel
def _deal_damage(
    zone: Zone,
    row: int,
    by: int,
    cause: int,
    damage: float,
    threat: float,
    result: int,
    absorbed: float,
) -> None:
    """Take health away, add threat, and handle a kill.

    `by` is the attacker's handle, `cause` names the ability or effect, and `threat` is the threat
    per point of damage, absorbed or not.
    """
    victim, attacker = zone.entities[row], row_of(zone, by)
    if not is_creature(zone, row) or victim.evading:
        return
    has_attacker, threat = (
        attacker != row and is_creature(zone, attacker),
        (damage + absorbed) * threat,
    )
    if tracks_contributions(zone, row):
        _record_hit(zone, row, by, cause, min(damage, victim.health) + absorbed)
    victim.health -= damage
    mark_maybe_dirty(zone, row)
    what = OutboundType.MISSED if result == HitResult.MISS else OutboundType.HIT
    details = EventDetails(result == HitResult.CRIT, absorbed, 0.0, 0.0)
    emit_detailed_event(zone, what, row, client_id(zone, by), cause, damage, details)
    if has_attacker:
        victim.last_combat_tick = zone.entities[attacker].last_combat_tick = zone.clock.tick
        if len(zone.member_states) and squad_in_range(zone, row) != NONE:
            add_threat(zone, squad_of(zone, row), by, threat)
            if not is_queued(zone, squad_of(zone, row), ATTACKED, ANY, by):
                raise_event(zone, squad_of(zone, row), ATTACKED, ANY, by, damage)
    if victim.health > 1e-9:  # allows for rounding: ten hits of 0.1 must kill at 1 health
        _on_health_changed(zone, row)
        if has_attacker:
            add_threat(zone, row, by, threat)
            raise_event(zone, row, ATTACKED, ANY, by, damage)
    else:
        _kill(zone, row, by, cause, attacker if has_attacker else NONE)


@kernel
def _kill(zone: Zone, row: int, by: int, cause: int, attacker: int) -> None:
    """Kill an entity, and reward whoever earned that. `attacker` is the living row of `by`."""
    emit_event(zone, OutboundType.DIED, row, client_id(zone, by), 0, 0.0)
    owner = kill_owner_id(zone, row, by, cause)
    earner = kill_earner(zone, row, by, owner)
    if tracks_contributions(zone, row):
        earner = choose_earner(zone, row, earner)
    if earner != NONE or owner:
        give_loot(zone, row, earner, owner)
    if attacker != NONE:
        raise_event(zone, attacker, KILL, kind_of(zone, row).name, zone.entities[row].handle, 0.0)
    die(zone, row, by, True)
    if earner != NONE:
        zone.pending_deaths[zone.clock.pending_death_count - 1].earner = last_handle(zone, earner)


@compiled
def _record_hit(zone: Zone, row: int, by: int, cause: int, damage: float) -> None:
    if not zone.brain_states[row].threat_count and is_out_of_combat(zone, row):
        zone.fighters[row].contribution_count = 0  # this hit starts a new fight
    add_contribution(zone, row, credited_row(zone, row, by, cause), damage, True)


@kernel
def restore_health(
    zone: Zone, row: int, by: int, cause: int, amount: float, threat: float, is_crit: bool
) -> None:
    """Heal an entity. Nearby mobs that are fighting it add threat against the healer."""
    entity, healer = zone.entities[row], row_of(zone, by)
    amount = min(amount, entity.max_health - entity.health)
    if not is_creature(zone, row) or amount <= 0:
        return
    add_health(zone, row, amount)
    details = EventDetails(is_crit, 0.0, 0.0, 0.0)
    emit_detailed_event(zone, OutboundType.HEALED, row, client_id(zone, by), cause, amount, details)
    if (threat or len(zone.contributions)) and is_creature(zone, healer):
        body, grid = zone.bodies[row], zone.grid
        first = query_radius(zone, body.x, body.y, HEAL_THREAT_RADIUS, ANY_MARK)
        for index in range(first, grid.result_count.count):
            mob = grid.gathered[index]
            if threat_slot(zone, mob, entity.handle) == NONE:
                continue
            if threat:
                add_threat(zone, mob, by, amount * HEAL_THREAT * threat)
            if tracks_contributions(zone, mob) and zone.fighters[mob].contribution_count:
                add_contribution(zone, mob, owning_player(zone, by), 0.0, False)
        release_results(zone, first)


@compiled
def add_health(zone: Zone, row: int, amount: float) -> None:
    """Add health without sending a heal event. Clients see only the new health."""
    entity = zone.entities[row]
    if amount and entity.health < entity.max_health:
        entity.health = min(entity.health + amount, entity.max_health)
        _on_health_changed(zone, row)


@compiled
def spend_health(zone: Zone, row: int, amount: float) -> None:
    """Take health as a cost. It is no hit, so it starts no fight, and it never kills."""
    entity = zone.entities[row]
    if entity.health > amount:
        entity.health -= amount
        mark_maybe_dirty(zone, row)
        _on_health_changed(zone, row)


@compiled
def consume_item(zone: Zone, row: int, holder: int, consumed: int) -> None:
    """Destroy one of the holder's items, and apply its healing and its effect to `row`."""
    item = item_def(zone, consumed)
    is_marked = count_marked(zone, holder, resolve_instance(zone, holder, consumed)) > 0
    destroy_items(zone, holder, consumed, 1)
    add_player_event(zone, row, USED, item.name, ATE_MARKED if is_marked else 0.0)
    add_health(zone, row, item.heals)
    apply_effect(zone, row, item.effect, zone.entities[row].handle)


@compiled
def is_out_of_combat(zone: Zone, row: int) -> bool:
    since = zone.clock.tick - zone.entities[row].last_combat_tick
    return since >= OUT_OF_COMBAT_SECONDS * zone.catalog.settings.tick_rate


@kernel
def is_in_combat(zone: Zone, row: int) -> bool:
    """Return whether a player is in combat.

    It is if it or one of its summons has recently dealt or taken damage, or if a nearby mob that
    has fought is targeting it.
    """
    entity, body, grid = zone.entities[row], zone.bodies[row], zone.grid
    if not entity.handle or not is_out_of_combat(zone, row):
        return entity.handle != 0
    for place in range(zone.list_lengths[SUMMONS] if entity.bonded else 0):
        summon = zone.lists[SUMMONS, place]
        if zone.relations[summon].owner == entity.id and not is_out_of_combat(zone, summon):
            return True
    first, is_chased = query_radius(zone, body.x, body.y, CHASE_RADIUS, ANY_MARK), False
    for index in range(first, grid.result_count.count):
        mob, brain = zone.entities[grid.gathered[index]], zone.brain_states[grid.gathered[index]]
        has_fought = mob.role == Role.MOB and mob.last_combat_tick >= brain.engaged_at
        is_chased |= has_fought and brain.target == entity.handle
    release_results(zone, first)
    return is_chased


@compiled
def regenerate_health(zone: Zone) -> None:
    """Regenerate each entity's health once a second, spreading the entities over the ticks."""
    rate = zone.catalog.settings.tick_rate
    for row in range(zone.clock.tick % rate, zone.clock.rows_used, rate):
        entity = zone.entities[row]
        if entity.handle and entity.health < entity.max_health and is_out_of_combat(zone, row):
            add_health(zone, row, kind_of(zone, row).regen)


@compiled
def _on_health_changed(zone: Zone, row: int) -> None:
    """Wake a brain that listens for health events. Its think finds the thresholds crossed."""
    if listens_for(zone, row, HEALTH_EVENTS):
        wake_brain(zone, row)
