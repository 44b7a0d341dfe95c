"""Builds the whole catalog of one zone."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from world.catalog.builders.abilities import Formulas, ability_tables
from world.catalog.builders.kind_extras import kind_extras_tables
from world.catalog.builders.kinds import HOSTILITY, kind_tables
from world.catalog.builders.loot_reserves import loot_piles, spare_instances
from world.catalog.builders.spawns import point_table, region_rows, spawn_tables
from world.catalog.builders.species import species_tables
from world.catalog.builders.terrain import spread_ticks, terrain_tables
from world.catalog.defs.places import PortalDef, RegionDef
from world.catalog.defs.settings import PartyLoot, ZoneSettings
from world.catalog.tables import Catalog
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.world import WorldSpec
from world.core.constants import FORCED_SPEED, NEVER
from world.core.roles import Role
from world.core.table_builder import build_table, index_by_name, set_ranges
from world.core.ticks import seconds_to_ticks
from world.core.values import string_id
from world.jit import Table, new_row
from world.parsing.diagnostics import KeyPath

# `max_step_distance` allows for effects and terrain that multiply a kind's speed by up to this.
MAX_SPEED_FACTOR = 4


class ProgramInfo(NamedTuple):
    """What the catalog needs to know about the compiled brains."""

    brains: Sequence[int]  # by kind
    listened_events: int
    formulas: Formulas
    subtasks: Mapping[KeyPath, int]  # sequences, by a route's key path plus a waypoint's index
    counts_population: bool


class NavFits(NamedTuple):
    """What the catalog needs to know about the zone's navigation data."""

    radii: list[float]  # the radius that each set of navigation data was baked for
    nav_data: list[int]  # by kind: an index into `radii`, or NONE if none fits


def build_catalog(
    spec: WorldSpec, zone_def: ZoneDef, roster: list[KindEntry], program: ProgramInfo, fits: NavFits
) -> Catalog:
    kind_at = index_by_name(entry.keys for entry in roster)
    return Catalog(
        settings=_settings(spec, zone_def, roster, program, len(fits.radii)),
        **kind_tables(
            spec, roster, program.brains, program.formulas, *fits, zone_def.routing_in(spec).method
        ),
        **terrain_tables(spec, zone_def, roster),
        **ability_tables(spec, roster, program.formulas, zone_def.portals),
        **kind_extras_tables(spec, zone_def, roster, program.formulas),
        **species_tables(roster, program.formulas),
        **spawn_tables(zone_def, kind_at, program.subtasks, spec.tick_rate),
        regions=build_table(RegionDef, region_rows(zone_def.regions)),
        corners=point_table([shape.corners for shape in zone_def.regions.values()]),
        portals=_portals(zone_def),
    )


def _portals(zone_def: ZoneDef) -> Table[PortalDef]:
    specs = [each.value for each in zone_def.portals]
    portals = build_table(
        PortalDef, ({"x": p.at[0], "y": p.at[1], "radius": p.radius} for p in specs)
    )
    set_ranges(portals, "requirement", [len(each.when) for each in specs])
    return portals


def _settings(
    spec: WorldSpec,
    zone_def: ZoneDef,
    roster: list[KindEntry],
    program: ProgramInfo,
    nav_count: int,
) -> ZoneSettings:
    entry_x, entry_y = zone_def.entry or (0, 0)
    roles, far = [entry.role for entry in roster], zone_def.zone.far_mobs
    bodies = [entry.stats for entry in roster if entry.role <= Role.MOB]
    binds_items = any(getattr(each, "bind_items", False) for each in bodies)
    bearers: list[Any] = [*bodies, *spec.effects.values(), *spec.items.values()]
    forced_speed = FORCED_SPEED * any(each.moves_anyone for each in spec.abilities.values())
    of_players = (name for e in roster if e.role is Role.PLAYER for name in e.stats.abilities)
    players_aim = any(spec.abilities[name].ground_target for name in of_players)
    return new_row(
        ZoneSettings,
        name=string_id(zone_def.name),
        is_private=zone_def.zone.is_private,
        tick_rate=spec.tick_rate,
        melee_range=spec.melee_range,
        earshot=spec.earshot,
        shout_range=spec.shout_range,
        talk_range=spec.talk_range,
        credit_range=spec.credit_range,
        party_loot=PartyLoot[spec.rewards.party_loot.upper()],
        loot_on_ground=spec.rewards.loot_on_ground,
        reserved_ticks=seconds_to_ticks(spec.rewards.reserved_for or 0, spec.tick_rate),
        steer_ticks=spec.steer_seconds * spec.tick_rate,
        route_budget=spec.route_budget,
        thought_budget=spec.thought_budget,
        counts_population=program.counts_population,
        nav_count=nav_count,
        spread_ticks=spread_ticks(spec.tick_rate),
        entry_anywhere=zone_def.entry is None,
        entry_x=entry_x,
        entry_y=entry_y,
        arrival_spread=zone_def.zone.arrival_spread,
        max_summons=zone_def.zone.max_summons,
        max_drops=zone_def.zone.max_drops,
        max_drops_per_player=zone_def.zone.max_drops_per_player,
        max_singles=zone_def.zone.max_singles
        * any(each.is_instanced for each in spec.items.values()),
        loot_piles=loot_piles(spec, zone_def),
        spare_instances=spare_instances(spec, zone_def, roster),
        has_hostility_rules=any((entry.keys, HOSTILITY) in program.formulas for entry in roster),
        has_regen=any(each.regen for entry in roster for each in entry.variables.values()),
        binds_items=binds_items,
        has_binding=binds_items or any(each.bound for each in spec.items.values()),
        first_controller=roles.index(Role.CONTROLLER),
        controller_count=roles.count(Role.CONTROLLER),
        listened_events=program.listened_events,
        furthest_sight=max(getattr(each, "sight", 0) for each in bodies),
        max_step_distance=max(
            each.radius + max(MAX_SPEED_FACTOR * each.speed, forced_speed) / spec.tick_rate
            for each in bodies
        ),
        max_projectiles=zone_def.zone.max_projectiles if spec.projectiles else 0,
        max_ground_areas=zone_def.zone.max_ground_areas
        * any(each.duration for each in spec.abilities.values()),
        telegraph_reach=_telegraph_reach(spec, max(each.radius for each in bodies)),
        day_length=spec.calendar.day_length,
        max_rewind=spec.max_rewind * spec.tick_rate * players_aim,
        far_beyond=far.beyond if far else 0,
        far_think_ticks=seconds_to_ticks(far.think_every, spec.tick_rate)
        if far and far.think_every
        else NEVER,
        has_hearing=any(getattr(each, "hearing", 0) for each in bodies),
        gives_way=any(getattr(each, "gives_way", False) for each in bodies),
        has_immunities=any(each.immune for each in bearers),
        has_ability_levels=any(
            level > -math.inf for entry in roster for level in entry.ability_levels.values()
        ),
        has_shields=any(each.absorbs for each in spec.effects.values()),
        has_hazard_effects=any(
            isinstance(each.hazard, str) for each in zone_def.map.features.terrain.values()
        ),
    )


def _telegraph_reach(spec: WorldSpec, widest: float) -> float:
    return max(
        (
            math.hypot(each.area, each.line / 2)
            + (each.range + 2 * widest) * (each.around != "self")
            for each in spec.abilities.values()
            if each.is_telegraphed and not each.is_helpful
        ),
        default=0,
    )
