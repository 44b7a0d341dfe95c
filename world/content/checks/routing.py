"""Checks of pathfinding content: the names of terrains, influence layers, regions and doors."""

from collections.abc import Iterable

from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.creatures import CreatureSpec
from world.content.specs.routing import MAX_WAYS
from world.content.specs.world import WorldSpec
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings, Problems, check_known


def check_routing(spec: WorldSpec, zone_defs: Iterable[ZoneDef], findings: Findings) -> None:
    zone_defs = list(zone_defs)
    terrains = dict.fromkeys(
        name for zone_def in zone_defs for name in zone_def.map.features.terrain
    )
    creatures: dict[KeyPath, CreatureSpec] = {("player",): spec.player}
    creatures |= {("mobs", name): mob for name, mob in spec.mobs.items()}
    creatures |= {keys: actor for zone_def in zone_defs for actor, keys in zone_def.actors.values()}
    problems = [problem for zone_def in zone_defs for problem in _check_ways(zone_def, spec)]
    maps_are_valid = not any(findings.has_gap_in((*zone_def.keys, "map")) for zone_def in zone_defs)
    for keys, each in creatures.items():
        problems += check_known(
            "layer of influence", each.avoids, spec.influence, (*keys, "avoids")
        )
        if maps_are_valid:
            problems += check_known("terrain", each.terrain, terrains, (*keys, "terrain"))
    for keys, message in problems:
        findings.add(keys, message)


def _check_ways(zone_def: ZoneDef, spec: WorldSpec) -> Problems:
    regions, ways = zone_def.regions, zone_def.ways
    for way, keys in ways:
        yield from check_known("region", [way.from_], regions, (*keys, "from"))
        yield from check_known("region", [way.to], regions, (*keys, "to"))
        if way.from_ == way.to:
            yield (
                keys,
                "a way's `from` and `to` must be different regions; for a loop, use `routes`",
            )
    if len(ways) > MAX_WAYS:
        yield ways[MAX_WAYS].keys, f"a zone has at most {MAX_WAYS:,} ways, not {len(ways):,}"
    for setting, keys in zone_def.settings:
        for name in setting.regions.keys() & zone_def.map.features.doors.keys():
            yield (*keys, "regions", name), f"{name!r} is the name of a door too"
