"""Points that rules write out, and that lie off the map or in a wall."""

from collections import defaultdict

import shapely

from ai.checks.presence import Cast, spoken_by
from ai.language.compiler import WorldCompiler
from ai.language.scope import ConstantPoint, Usage
from world.content.findings import Findings
from world.content.loading import World
from world.content.scenarios import Step
from world.content.stages import Stage
from world.faults import Keys

TOLERANCE = 1e-6  # as for a spawn's place

Place = tuple[Keys, ConstantPoint]


def check_places(checker: WorldCompiler, casts: list[Cast]) -> None:
    """A brain may serve several zones, so a point is a fault only if it is wrong in them all.

    A scenario counts only for a point that no zone has, since its own map may be any size.
    """
    world, listing = checker.world, checker.listing
    stages: defaultdict[Place, dict[Keys, Stage]] = defaultdict(dict)
    for cast in casts:
        stage = cast.stage
        if not world.findings.has_gap_in((*stage.keys, "map")):
            _check_settings(cast, world.findings)
            _check_steps(cast, world)
        for place in _places_in(_mentions_in(checker, cast)):
            if not stage.is_scenario or all(e.is_scenario for e in stages[place].values()):
                stages[place][stage.keys] = stage
    usages = [each for source in listing.brain_sources for each in source.usages]
    for place in _places_in(usages + listing.usages):
        is_used = place in stages  # if not, a script or an operator may put it in any zone
        where = list((stages[place] if is_used else world.zones).values())
        where = [each for each in where if not world.findings.has_gap_in((*each.keys, "map"))]
        problems = [problem for each in where if (problem := problem_with(place[1], each))]
        is_always = len(problems) == len(where)
        if problems and is_always and is_used and place[1].slack is not None:
            world.findings.add(place[0], problems[0])
        elif problems and (is_used or is_always):
            world.findings.warn(place[0], problems[0])


def _check_settings(cast: Cast, findings: Findings) -> None:
    """Spawns, routes, portals and entries are checked as the world is read."""
    stage, ground = cast.stage, cast.stage.map.ground
    spawners = {e.entry.keys for e in cast.present if any(m.word == "spawn" for m in e.usages)}
    for setting, keys in stage.settings[-1:] if stage.is_scenario else stage.settings:
        for name, trigger in setting.triggers.items():
            at = (*keys, "triggers", name)
            stands = at in spawners and "at=" not in str(trigger.do).replace(" ", "")
            if trigger.at and (problem := problem_with(ConstantPoint(*trigger.at, None), stage)):
                findings.add((*at, "at"), problem)
            elif trigger.at and (problem := problem_with(ConstantPoint(*trigger.at, 0), stage)):
                (findings.add if stands else findings.warn)((*at, "at"), problem)
        for name, region in setting.regions.items():
            shape, at = region.shape(), (*keys, "regions", name)
            if not findings.has_gap_in(at) and not shape.intersects(ground):
                is_lost = keys[0] != "drawn" and not shape.intersects(
                    shapely.box(*stage.map.bounds)
                )
                problem = f"all of the region {name!r} is inside obstacles or off the map"
                (findings.add if is_lost else findings.warn)(at, problem)
        for key in ("attractors", "repulsors"):
            for name, each in getattr(setting, key).items():
                if not shapely.dwithin(ground, shapely.Point(each.at), each.radius):
                    findings.warn((*keys, key, name), f"{name!r} reaches no open ground")


def _check_steps(cast: Cast, world: World) -> None:
    """A client may click on a wall, so a scenario may try that."""
    for each in cast.steps:
        if not each.spot:
            continue
        step = world.spec.scenarios[str(each.keys[1])].steps[int(each.keys[3])]
        likely, possible = _stages_for(step, cast.stage)
        problems = [problem_with(each.spot, stage) for stage in likely]
        if all(problems):
            is_placed = each.word in ("at teleport", "at spawn", "at summon")
            is_sure = is_placed and all(problem_with(each.spot, stage) for stage in possible)
            (world.findings.add if is_sure else world.findings.warn)(each.keys, str(problems[0]))


def _stages_for(step: Step, own: Stage) -> tuple[list[Stage], list[Stage]]:
    """Where it may be played: in the zones that its scenario names, or else through a portal."""
    if step.zone:
        return [own.others.get(step.zone, own)], []
    named = [each for name, each in own.others.items() if name in own.words]
    return [own, *own.others_with_actors, *named], list(own.others.values()) if own.portals else []


def problem_with(spot: ConstantPoint, stage: Stage) -> str | None:
    left, top, right, bottom = stage.map.bounds
    point, reach = shapely.Point(spot.x, spot.y), (spot.slack or 0) + TOLERANCE
    is_on_map = left <= spot.x <= right and top <= spot.y <= bottom
    if (is_on_map and spot.slack is None) or shapely.dwithin(stage.map.ground, point, reach):
        return None
    whose = f"the zone {stage.name!r}" if stage.keys[0] == "zones" else f"{stage.keys[1]!r}"
    where = f"inside an obstacle in {whose}" if is_on_map else f"off the map of {whose}"
    return f"[{spot.x:g}, {spot.y:g}] is {where}"


def _places_in(usages: list[Usage]) -> list[Place]:
    return list(dict.fromkeys((each.keys, each.spot) for each in usages if each.spot))


def _mentions_in(checker: WorldCompiler, cast: Cast) -> list[Usage]:
    """Of its brains, their dialogues, and the stops on its routes."""
    found = [e for each in cast.present for e in (*each.usages, *spoken_by(checker, each))]
    routes = {keys for _, keys in cast.stage.patrols.values()}
    return found + [each for each in checker.listing.usages if each.keys[:4] in routes]
