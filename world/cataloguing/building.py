"""The whole catalog of one zone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from world.catalog import (
    NEVER,
    Catalog,
    Portal,
    Region,
    Settings,
    build_table,
    index_by_name,
    seconds_to_ticks,
)
from world.cataloguing.going import going_tables, spread_ticks
from world.cataloguing.kinds import STANCE, kind_tables
from world.cataloguing.lives import life_tables
from world.cataloguing.natures import nature_tables
from world.cataloguing.places import point_table, region_rows, spawn_tables
from world.cataloguing.powers import Formulas, power_tables
from world.cataloguing.reserves import loot_piles, spare_singles
from world.compiled import new_row
from world.content.models import WorldSpec
from world.content.roster import KindEntry
from world.content.stages import ZoneDef
from world.faults import KeyPath
from world.roles import Role

HASTE = 4  # times its kind's speed, that effects and terrain are allowed for giving a body


class Minds(NamedTuple):
    """What the catalog needs to know of the compiled program."""

    brains: Sequence[int]  # by kind
    heard_events: int
    formulas: Formulas
    errands: Mapping[KeyPath, int]  # sequences, by the keys of a route and a waypoint's index
    counts_heads: bool


class Fits(NamedTuple):
    """And of the zone's charts."""

    radii: list[float]  # that each was baked for
    nav_data: list[int]  # by kind; NONE for one that fits none


def build_catalog(
    spec: WorldSpec, zone_def: ZoneDef, roster: list[KindEntry], minds: Minds, fits: Fits
) -> Catalog:
    kind_at = index_by_name(entry.keys for entry in roster)
    return Catalog(
        settings=_settings(spec, zone_def, roster, minds, len(fits.radii)),
        **kind_tables(
            spec, roster, minds.brains, minds.formulas, *fits, zone_def.routing_in(spec).method
        ),
        **going_tables(spec, zone_def, roster),
        **power_tables(spec, roster, minds.formulas),
        **nature_tables(spec, zone_def, roster, minds.formulas),
        **life_tables(roster, minds.formulas),
        **spawn_tables(zone_def, kind_at, minds.errands, spec.tick_rate),
        regions=build_table(Region, region_rows(zone_def.regions)),
        corners=point_table([shape.corners for shape in zone_def.regions.values()]),
        portals=build_table(
            Portal,
            (
                {"x": each.at[0], "y": each.at[1], "radius": each.radius}
                for each, _ in zone_def.portals
            ),
        ),
    )


def _settings(
    spec: WorldSpec, zone_def: ZoneDef, roster: list[KindEntry], minds: Minds, nav_data: int
) -> Settings:
    entry_x, entry_y = zone_def.entry or (0, 0)
    roles, far = [entry.role for entry in roster], zone_def.zone.far_mobs
    bodies = [entry.stats for entry in roster if entry.role <= Role.MOB]
    binds_items = any(getattr(each, "bind_items", False) for each in bodies)
    return new_row(
        Settings,
        tick_rate=spec.tick_rate,
        melee_range=spec.melee_range,
        earshot=spec.earshot,
        shout_range=spec.shout_range,
        talk_range=spec.talk_range,
        credit_range=spec.credit_range,
        steer_ticks=spec.steer_seconds * spec.tick_rate,
        route_budget=spec.route_budget,
        thought_budget=spec.thought_budget,
        counts_heads=minds.counts_heads,
        nav_count=nav_data,
        spread_ticks=spread_ticks(spec.tick_rate),
        entry_anywhere=zone_def.entry is None,
        entry_x=entry_x,
        entry_y=entry_y,
        max_summons=zone_def.zone.max_summons,
        max_drops=zone_def.zone.max_drops,
        max_drops_per_player=zone_def.zone.max_drops_per_player,
        max_singles=zone_def.zone.max_singles * any(each.is_single for each in spec.items.values()),
        loot_piles=loot_piles(spec, zone_def),
        spare_singles=spare_singles(spec, zone_def, roster),
        has_stances=any((entry.keys, STANCE) in minds.formulas for entry in roster),
        has_regen=any(each.regen for entry in roster for each in entry.variables.values()),
        binds_items=binds_items,
        has_binding=binds_items or any(each.bound for each in spec.items.values()),
        first_director=roles.index(Role.CONTROLLER),
        director_count=roles.count(Role.CONTROLLER),
        heard_events=minds.heard_events,
        furthest_sight=max(getattr(each, "sight", 0) for each in bodies),
        widest_step=max(each.radius + HASTE * each.speed / spec.tick_rate for each in bodies),
        max_shots=zone_def.zone.max_projectiles if spec.projectiles else 0,
        far_beyond=far.beyond if far else 0,
        far_think_ticks=seconds_to_ticks(far.think_every, spec.tick_rate)
        if far and far.think_every
        else NEVER,
        has_hearing=any(getattr(each, "hearing", 0) for each in bodies),
        gives_way=any(getattr(each, "gives_way", False) for each in bodies),
        has_harm=any(
            isinstance(each.hazard, str) for each in zone_def.map.features.terrain.values()
        ),
    )
