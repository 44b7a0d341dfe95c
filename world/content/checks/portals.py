"""Checks on the portals between a world's zones."""

import re

import shapely

from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.zones import MAX_PORTALS, PortalSpec
from world.parsing.diagnostics import KeyPath, unknown_name
from world.parsing.files import is_stored_copy
from world.parsing.findings import Findings, Problems


def check_portals(zones: dict[str, ZoneDef], findings: Findings) -> None:
    for zone_def in zones.values():
        stem = re.fullmatch(r"(.*)#[0-9]+", zone_def.name)
        if stem and stem[1] in zones and not is_stored_copy():
            findings.add(zone_def.keys, f"that is how a copy of the zone {stem[1]!r} is named")
        portals = [each for each in zone_def.portals if not findings.has_gap_in(each.keys)]
        for portal, keys in portals:
            for problem in _check_portal(portal, keys, zone_def, zones, findings):
                findings.add(*problem)
        if len(portals) > MAX_PORTALS:
            message = f"a zone has at most {MAX_PORTALS} portals, not {len(portals)}"
            findings.add(portals[MAX_PORTALS].keys, message)


def check_own_portals(scenario: ZoneDef, zones: dict[str, ZoneDef], findings: Findings) -> None:
    for portal, keys in scenario.portals:
        if keys[0] == "scenarios" and not findings.has_gap_in(keys):
            for problem in _check_portal(portal, keys, scenario, zones, findings):
                findings.add(*problem)


def _check_portal(
    portal: PortalSpec,
    keys: KeyPath,
    zone_def: ZoneDef,
    zones: dict[str, ZoneDef],
    findings: Findings,
) -> Problems:
    def is_off(zone: ZoneDef, point: tuple[float, float], reach: float) -> bool:
        is_near = shapely.dwithin(zone.map.ground, shapely.Point(point), reach)
        return not (is_near or is_stored_copy() or findings.has_gap_in((*zone.keys, "map")))

    if is_off(zone_def, portal.at, portal.radius - 1e-6):
        yield (*keys, "at"), "all of this portal is inside an obstacle or off the map"
    if portal.to not in zones:
        yield (*keys, "to"), unknown_name("zone", portal.to, zones)
    elif portal.to == zone_def.name:
        yield (*keys, "to"), "a portal leads to another zone; within one, use teleport in a trigger"
    elif portal.arrive and is_off(zones[portal.to], portal.arrive, 1e-6):
        place = f"[{portal.arrive[0]:g}, {portal.arrive[1]:g}]"
        yield (*keys, "arrive"), f"{place} is inside an obstacle of {portal.to!r}, or off its map"
