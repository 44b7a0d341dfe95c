"""Loading a world's folder into a `World`: parsing, validating, resolving and checking it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from world.content.checks.command_overrides import BuiltInCommand
from world.content.checks.declarations import check_declarations, check_kinds
from world.content.checks.migrations import check_migrations
from world.content.checks.portals import check_portals
from world.content.checks.quests import check_quests
from world.content.checks.records import check_records
from world.content.checks.references import check_names, check_zone_def
from world.content.checks.renames import check_renames
from world.content.checks.routing import check_routing
from world.content.resolved.art import Art, load_art
from world.content.resolved.inheritance import Located, ResolvedBrain, resolve_brains, resolve_mobs
from world.content.resolved.kinds import KindEntry, body_kinds, controller_kinds
from world.content.resolved.map_objects import content_from_map
from world.content.resolved.namespaces import Namespace, list_former_words, list_namespaces
from world.content.resolved.network_weights import NetworkWeights, read_weights
from world.content.resolved.renames import Renames, build_renames
from world.content.resolved.zone_defs import ZoneDef, actor_kinds, words_in
from world.content.specs.brains import BrainSpec
from world.content.specs.creatures import MobSpec
from world.content.specs.reasoning import NetworkSpec
from world.content.specs.scenarios import ActorSpec, ScenarioSpec
from world.content.specs.world import FORMAT, WorldSpec
from world.content.specs.zones import ZoneContentSpec, ZoneSpec
from world.maps import Map, MapSpec, map_from_spec
from world.parsing.diagnostics import KeyPath, WorldError, unknown_name
from world.parsing.findings import Findings
from world.parsing.sources import WorldSources
from world.parsing.validation import validate_partially

MAIN_FILE = "world.yaml"


@dataclass(frozen=True)
class World:
    spec: WorldSpec
    mobs: dict[str, MobSpec]  # with inheritance applied
    brains: dict[str, ResolvedBrain]
    bodies: list[KindEntry]
    zones: dict[str, ZoneDef]
    scenarios: dict[str, ZoneDef]
    findings: Findings
    # by the network's key path; an untrained network has none
    weights: dict[KeyPath, NetworkWeights]
    built_in_commands: Mapping[str, BuiltInCommand] = field(default_factory=dict)  # client commands
    art: Art = field(default_factory=Art)

    @property
    def sources(self) -> WorldSources:
        return self.findings.sources

    @cached_property
    def kinds(self) -> list[KindEntry]:
        """Every kind, including those that belong to one zone or scenario."""
        zone_defs = *self.zones.values(), *_with_other_zones(self.scenarios.values())
        return [
            *self.bodies,
            *(each for zone_def in zone_defs for each in self.own_kinds(zone_def)),
        ]

    @cached_property
    def namespaces(self) -> list[Namespace]:
        controllers = (each for zone in self.zones.values() for each in self.own_kinds(zone))
        return list(list_namespaces(self.spec, self.zones.values(), (*self.bodies, *controllers)))

    @cached_property
    def renames(self) -> Renames:
        """The world's renames, without those of facts and timers. A zone's template has all."""
        return build_renames(self.namespaces)

    @cached_property
    def former_words(self) -> dict[str, list[str]]:
        return list_former_words(self.spec, self.namespaces)

    def own_kinds(self, zone_def: ZoneDef) -> list[KindEntry]:
        """Return a zone's controllers and actors, which `bodies` lacks. The first is the zone."""
        actors = actor_kinds(zone_def, self.spec, self.mobs, self.brains)
        return [*controller_kinds(zone_def.settings, self.spec), *actors]


def read_world(
    folder: Path, built_in_commands: Mapping[str, BuiltInCommand] | None = None
) -> World:
    """Load and check the world in `folder`.

    A world with errors in its `findings` must not be run. It is still returned, so that its brains
    can be checked too. Raises `WorldError` if the files cannot be loaded at all.
    """
    sources = WorldSources(folder / MAIN_FILE)
    version = sources.data.get("format")
    if isinstance(version, int) and version > FORMAT:  # errors in its other keys would be noise
        message = f"format {version} needs a newer Teem; this one reads format {FORMAT}"
        raise WorldError(sources.diagnostic(("format",), message))
    try:
        spec, faults, gaps = validate_partially(WorldSpec, sources.data, sources.diagnostic)
    except WorldError as error:
        raise WorldError(*sources.faults, *error.faults) from None
    findings = Findings(sources, [*sources.faults, *faults], gaps)
    mobs, brains = resolve_mobs(spec.mobs, findings), resolve_brains(spec.brains, findings)
    zones = {name: _build_zone(name, spec, findings) for name in spec.zones}
    scenarios = {title: _build_scenario(title, spec, zones, findings) for title in spec.scenarios}
    check_names(spec, mobs, brains, findings)
    zone_defs = *zones.values(), *_with_other_zones(scenarios.values())
    for zone_def in zone_defs:
        check_zone_def(zone_def, spec, mobs, brains, findings)
    check_routing(spec, zone_defs, findings)
    check_portals(zones, findings)
    bodies, weights = body_kinds(spec, mobs, brains), _load_weights(spec, findings)
    commands, art = built_in_commands or {}, load_art(spec, zone_defs, findings)
    world = World(spec, mobs, brains, bodies, zones, scenarios, findings, weights, commands, art)
    check_declarations(spec, world.kinds, findings)
    check_records(spec, findings)
    check_quests(spec, {name for each in zone_defs for name in each.regions}, findings)
    check_renames(spec, world.namespaces, findings)
    check_migrations(spec, world.renames, findings)
    return world


def with_scenario(world: World, title: str, scenario: ScenarioSpec) -> World:
    """Return the world with one more scenario, whose errors are added to the world's findings."""
    spec = world.spec.model_copy(update={"scenarios": {**world.spec.scenarios, title: scenario}})
    zone_def = _build_scenario(title, spec, world.zones, world.findings)
    added = _with_other_zones([zone_def])
    for each in added:
        check_zone_def(each, spec, world.mobs, world.brains, world.findings)
        check_kinds(spec, world.own_kinds(each), world.findings)
    check_routing(spec, (*world.zones.values(), *world.scenarios.values(), *added), world.findings)
    return replace(world, spec=spec, scenarios={**world.scenarios, title: zone_def})


def with_brain(
    world: World, name: str, brain: BrainSpec, weights: dict[KeyPath, NetworkWeights]
) -> World:
    """Return the world with one brain and the given weights replaced, and with empty findings."""
    spec = world.spec.model_copy(update={"brains": {**world.spec.brains, name: brain}})
    findings = Findings(world.sources, [], [])
    brains = resolve_brains(spec.brains, findings)
    bodies, weights = body_kinds(spec, world.mobs, brains), world.weights | weights
    return replace(
        world, spec=spec, brains=brains, bodies=bodies, findings=findings, weights=weights
    )


def _load_weights(spec: WorldSpec, findings: Findings) -> dict[KeyPath, NetworkWeights]:
    networks: dict[KeyPath, NetworkSpec] = {
        ("brains", owner, "networks", name): network
        for owner, brain in spec.brains.items()
        for name, network in brain.networks.items()
    }
    read = {keys: read_weights(network, keys, findings) for keys, network in networks.items()}
    return {keys: weights for keys, weights in read.items() if weights}


def _scenario_zone(
    scenario: ScenarioSpec, keys: KeyPath, zone: ZoneDef, findings: Findings
) -> ZoneDef:
    """Build a scenario's zone on its own map, or else as an addition to `zone`."""
    setting: Located[ZoneContentSpec] = Located(scenario, keys)
    texts = (scenario.fitness, *(step.do or step.expect for step in scenario.steps))
    words = words_in(" ".join(filter(None, texts)))
    if scenario.map:
        limits = ZoneSpec(map=scenario.map, far_mobs=scenario.far_mobs)
        own_map = _load_map(scenario.map, keys, findings)
        return ZoneDef("scenario", limits, own_map, [setting], zone.squads, words=words)
    limits = zone.zone.model_copy(update={"far_mobs": scenario.far_mobs or zone.zone.far_mobs})
    return replace(zone, zone=limits, settings=[*zone.settings, setting], words=words)


def _with_actors(zone_def: ZoneDef, zones: dict[str, ZoneDef]) -> ZoneDef:
    """Add a scenario's actors to its zone and to the world's other zones.

    A player may travel to any zone, so every zone gets the kind of each player actor.
    """
    cast, blank = zone_def.cast, Located(ZoneContentSpec(), zone_def.settings[-1].keys)

    def actors_in(zone: str) -> dict[str, Located[ActorSpec]]:
        starts = {name: (actor.zone or zone_def.name) == zone for name, (actor, _) in cast.items()}
        return {
            name: Located(actor if starts[name] else actor.model_copy(update={"at": None}), keys)
            for name, (actor, keys) in cast.items()
            if starts[name] or actor.player
        }

    others = {
        name: replace(
            zone, settings=[*zone.settings, blank], actors=actors_in(name), words=zone_def.words
        )
        for name, zone in zones.items()
        if name != zone_def.name
    }
    return replace(zone_def, actors=actors_in(zone_def.name), others=others)


def _with_other_zones(scenarios: Iterable[ZoneDef]) -> list[ZoneDef]:
    return [each for zone_def in scenarios for each in (zone_def, *zone_def.others_with_actors)]


def _build_zone(name: str, spec: WorldSpec, findings: Findings) -> ZoneDef:
    zone, keys, first = spec.zones[name], ("zones", name), next(iter(spec.zones))
    zone_map = _load_map(zone.map, keys, findings)
    settings = [
        Located[ZoneContentSpec](zone, keys),
        *content_from_map(name, zone_map, spec, findings),
    ]
    for title, scene in spec.scenes.items():
        if (scene.zone if scene.zone in spec.zones else first) == name:
            settings.append(Located(scene, ("scenes", title)))
            if scene.zone not in (None, name):
                findings.add(
                    ("scenes", title, "zone"), unknown_name("zone", str(scene.zone), spec.zones)
                )
                findings.leave_out(("scenes", title))
    return ZoneDef(name, zone, zone_map, settings, spec.squads)


def _build_scenario(
    title: str, spec: WorldSpec, zones: dict[str, ZoneDef], findings: Findings
) -> ZoneDef:
    scenario, keys = spec.scenarios[title], ("scenarios", title)
    if scenario.zone and scenario.zone not in zones:
        findings.add((*keys, "zone"), unknown_name("zone", scenario.zone, zones))
        findings.leave_out((*keys, "actors"))
    named: dict[KeyPath, str | None] = {("steps", n): e.zone for n, e in enumerate(scenario.steps)}
    named |= {("actors", name): each.zone for name, each in scenario.actors.items()}
    for at, name in named.items():
        if name and name not in zones:
            findings.add((*keys, *at, "zone"), unknown_name("zone", name, zones))
    zone = zones.get(scenario.zone or "", next(iter(zones.values())))
    return _with_actors(_scenario_zone(scenario, keys, zone, findings), zones)


def _load_map(spec: MapSpec, owner: KeyPath, findings: Findings) -> Map:
    try:
        found = map_from_spec(spec, findings.sources.file_of(owner))
        findings.warnings += [each for each in found.warnings if each not in findings.warnings]
        return found
    except WorldError as error:
        findings.faults += error.faults
        findings.leave_out((*owner, "map"))
        return map_from_spec(MapSpec.model_validate(MapSpec.placeholder), Path())
