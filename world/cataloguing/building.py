"""The whole catalog of one zone."""

from collections.abc import Sequence
from typing import NamedTuple

from world import catalog
from world.catalog import indexes, table_of
from world.cataloguing.going import going_tables, spread_ticks
from world.cataloguing.kinds import STANCE, kind_tables
from world.cataloguing.places import point_table, region_rows, spawn_rows
from world.cataloguing.powers import Formulas, power_tables
from world.compiled import new_row
from world.content.models import WorldSpec
from world.content.roster import Entry
from world.content.stages import Stage
from world.roles import Role


class Minds(NamedTuple):
    """What the catalog needs to know of the compiled program."""

    brains: Sequence[int]  # by kind
    heard_events: int
    formulas: Formulas


def build_catalog(
    spec: WorldSpec, stage: Stage, roster: list[Entry], minds: Minds, radii: list[float]
) -> catalog.Catalog:
    """`radii` are those of the zone's charts, in rising order."""
    kind_at = indexes(entry.keys for entry in roster)
    return catalog.Catalog(
        settings=_settings(spec, stage, roster, minds, len(radii)),
        **kind_tables(
            spec, roster, minds.brains, minds.formulas, radii, stage.routing_in(spec).method
        ),
        **going_tables(spec, stage, roster),
        **power_tables(spec, roster, minds.formulas),
        spawns=table_of(catalog.Spawn, spawn_rows(stage, kind_at, spec.tick_rate)),
        waypoints=point_table([route.value for route in stage.routes.values()]),
        regions=table_of(catalog.Region, region_rows(stage.regions)),
        corners=point_table([shape.corners for shape in stage.regions.values()]),
    )


def _settings(
    spec: WorldSpec, stage: Stage, roster: list[Entry], minds: Minds, charts: int
) -> catalog.Settings:
    entry_x, entry_y = stage.entry or (0, 0)
    roles = [entry.role for entry in roster]
    return new_row(
        catalog.Settings,
        tick_rate=spec.tick_rate,
        melee_range=spec.melee_range,
        earshot=spec.earshot,
        shout_range=spec.shout_range,
        talk_range=spec.talk_range,
        credit_range=spec.credit_range,
        steer_ticks=spec.steer_seconds * spec.tick_rate,
        route_budget=spec.route_budget,
        chart_count=charts,
        spread_ticks=spread_ticks(spec.tick_rate),
        entry_anywhere=stage.entry is None,
        entry_x=entry_x,
        entry_y=entry_y,
        max_summons=stage.zone.max_summons,
        max_drops=stage.zone.max_drops,
        max_singles=stage.zone.max_singles * any(each.is_single for each in spec.items.values()),
        has_stances=any((entry.keys, STANCE) in minds.formulas for entry in roster),
        has_regen=any(each.regen for entry in roster for each in entry.variables.values()),
        first_director=roles.index(Role.DIRECTOR),
        director_count=roles.count(Role.DIRECTOR),
        heard_events=minds.heard_events,
        furthest_sight=max(getattr(entry.stats, "sight", 0) for entry in roster),
    )
