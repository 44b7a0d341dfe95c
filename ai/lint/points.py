"""Checks for literal points in rules and settings that lie off the map or in a wall."""

from collections import defaultdict

import shapely

from ai.compiler.symbols.scope import ConstantPoint, Usage
from ai.compiler.world_compiler import WorldCompiler
from ai.lint.zone_contents import ZoneContents, dialogue_usages
from world.content.loader import World
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.scenarios import StepSpec
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings

TOLERANCE = 1e-6  # the same as for a spawn's position

PointUse = tuple[KeyPath, ConstantPoint]


def check_points(compiler: WorldCompiler, zones: list[ZoneContents]) -> None:
    """Check every literal point against the maps on which it can be used.

    A brain may run in several zones, so a point is an error only if it is wrong in all of them. A
    scenario counts only for a point that no zone uses, since its own map may be any size.
    """
    world, listing = compiler.world, compiler.listing
    zones_by_point: defaultdict[PointUse, dict[KeyPath, ZoneDef]] = defaultdict(dict)
    for contents in zones:
        zone_def = contents.zone_def
        if not world.findings.has_gap_in((*zone_def.keys, "map")):
            _check_settings(contents, world.findings)
            _check_steps(contents, world)
        for place in _point_uses(_zone_usages(compiler, contents)):
            if not zone_def.is_scenario or all(
                e.is_scenario for e in zones_by_point[place].values()
            ):
                zones_by_point[place][zone_def.keys] = zone_def
    usages = [each for source in listing.brain_sources for each in source.usages]
    for place in _point_uses(usages + listing.usages):
        is_used = place in zones_by_point  # if not, a script or an operator may use it in any zone
        where = list((zones_by_point[place] if is_used else world.zones).values())
        where = [each for each in where if not world.findings.has_gap_in((*each.keys, "map"))]
        problems = [problem for each in where if (problem := point_problem(place[1], each))]
        is_always = len(problems) == len(where)
        if problems and is_always and is_used and place[1].slack is not None:
            world.findings.add(place[0], problems[0])
        elif problems and (is_used or is_always):
            world.findings.warn(place[0], problems[0])


def _check_settings(contents: ZoneContents, findings: Findings) -> None:
    """Check triggers, regions and attractors. The loader checks spawns, routes, portals and
    entries.
    """
    zone_def, ground = contents.zone_def, contents.zone_def.map.ground
    spawners = {e.entry.keys for e in contents.present if any(m.word == "spawn" for m in e.usages)}
    for setting, keys in zone_def.settings[-1:] if zone_def.is_scenario else zone_def.settings:
        for name, trigger in setting.triggers.items():
            at = (*keys, "triggers", name)
            stands = at in spawners and "at=" not in str(trigger.do).replace(" ", "")
            if trigger.at and (
                problem := point_problem(ConstantPoint(*trigger.at, None), zone_def)
            ):
                findings.add((*at, "at"), problem)
            elif trigger.at and (problem := point_problem(ConstantPoint(*trigger.at, 0), zone_def)):
                (findings.add if stands else findings.warn)((*at, "at"), problem)
        for name, region in setting.regions.items():
            shape, at = region.shape(), (*keys, "regions", name)
            if not findings.has_gap_in(at) and not shape.intersects(ground):
                is_lost = keys[0] != "drawn" and not shape.intersects(
                    shapely.box(*zone_def.map.bounds)
                )
                problem = f"all of the region {name!r} is inside obstacles or off the map"
                (findings.add if is_lost else findings.warn)(at, problem)
        for key in ("attractors", "repulsors"):
            for name, each in getattr(setting, key).items():
                if not shapely.dwithin(ground, shapely.Point(each.at), each.radius):
                    findings.warn((*keys, key, name), f"{name!r} reaches no open ground")


def _check_steps(contents: ZoneContents, world: World) -> None:
    """Check the points in a scenario's steps.

    Most get only a warning: a client may click on a wall, so a scenario may test that.
    """
    for each in contents.steps:
        if not each.point:
            continue
        step = world.spec.scenarios[str(each.keys[1])].steps[int(each.keys[3])]
        likely, possible = _candidate_zones(step, contents.zone_def)
        problems = [point_problem(each.point, zone_def) for zone_def in likely]
        if all(problems):
            is_placed = each.word in ("at teleport", "at spawn", "at summon")
            is_sure = is_placed and all(
                point_problem(each.point, zone_def) for zone_def in possible
            )
            (world.findings.add if is_sure else world.findings.warn)(each.keys, str(problems[0]))


def _candidate_zones(step: StepSpec, own: ZoneDef) -> tuple[list[ZoneDef], list[ZoneDef]]:
    """Return the zones in which a step is likely to run, and those that portals make possible."""
    if step.zone:
        return [own.others.get(step.zone, own)], []
    named = [each for name, each in own.others.items() if name in own.words]
    return [own, *own.others_with_actors, *named], list(own.others.values()) if own.portals else []


def point_problem(point: ConstantPoint, zone_def: ZoneDef) -> str | None:
    left, top, right, bottom = zone_def.map.bounds
    shape, reach = shapely.Point(point.x, point.y), (point.slack or 0) + TOLERANCE
    is_on_map = left <= point.x <= right and top <= point.y <= bottom
    if (is_on_map and point.slack is None) or shapely.dwithin(zone_def.map.ground, shape, reach):
        return None
    whose = (
        f"the zone {zone_def.name!r}" if zone_def.keys[0] == "zones" else f"{zone_def.keys[1]!r}"
    )
    where = f"inside an obstacle in {whose}" if is_on_map else f"off the map of {whose}"
    return f"[{point.x:g}, {point.y:g}] is {where}"


def _point_uses(usages: list[Usage]) -> list[PointUse]:
    return list(dict.fromkeys((each.keys, each.point) for each in usages if each.point))


def _zone_usages(compiler: WorldCompiler, contents: ZoneContents) -> list[Usage]:
    """Return the usages in a zone's brains, their dialogues, and the stops on its routes."""
    found = [
        e for each in contents.present for e in (*each.usages, *dialogue_usages(compiler, each))
    ]
    routes = {keys for _, keys in contents.zone_def.patrols.values()}
    return found + [each for each in compiler.listing.usages if each.keys[:4] in routes]
