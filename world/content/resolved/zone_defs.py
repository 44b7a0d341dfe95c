"""`ZoneDef`: all the content that defines one zone of the world, or the zone of a scenario."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from world.content.resolved.inheritance import Located, ResolvedBrain, overlay_creature
from world.content.resolved.kinds import KindEntry, player_kind
from world.content.specs.creatures import MobSpec
from world.content.specs.movement import AttractorSpec, PatrolSpec
from world.content.specs.routing import RoutingSpec, WaySpec
from world.content.specs.scenarios import ActorSpec, ScenarioSpec
from world.content.specs.squads import SquadSpec
from world.content.specs.world import WorldSpec
from world.content.specs.zones import (
    PortalSpec,
    ReservedSpawnSpec,
    SpawnSpec,
    ZoneContentSpec,
    ZoneSpec,
)
from world.core.roles import Role
from world.maps import Map, ShapeSpec
from world.parsing.diagnostics import KeyPath

RoutePoints = list[tuple[float, float]]


@dataclass(frozen=True)
class ZoneDef:
    name: str
    zone: ZoneSpec  # for its limits
    map: Map
    settings: list[Located[ZoneContentSpec]]  # later entries add to earlier ones
    squads: dict[str, SquadSpec]  # all of the world's squads
    actors: dict[str, Located[ActorSpec]] = field(default_factory=dict)
    # The words in a scenario's steps, which are not compiled until they are played.
    words: frozenset[str] = frozenset()
    spawnable_squads: tuple[str, ...] = ()  # those that rules may `spawn`; known once they compile
    # For a scenario, the world's other zones. Each has as actors its own mobs and all the players.
    others: dict[str, "ZoneDef"] = field(default_factory=dict)

    @property
    def keys(self) -> KeyPath:
        return self.settings[0].keys

    @property
    def is_scenario(self) -> bool:
        return self.settings[-1].keys[0] == "scenarios"

    @cached_property
    def cast(self) -> dict[str, Located[ActorSpec]]:
        """All of a scenario's actors, whichever zone they start in."""
        scenario, keys = self.settings[-1]
        actors = scenario.actors if isinstance(scenario, ScenarioSpec) else {}
        return {name: Located(each, (*keys, "actors", name)) for name, each in actors.items()}

    @property
    def others_with_actors(self) -> list["ZoneDef"]:
        """The zones in `others` in which an actor starts."""
        named = {actor.zone for actor, _ in self.cast.values()}
        return [zone_def for name, zone_def in self.others.items() if name in named]

    @property
    def entry(self) -> tuple[float, float] | None:
        return next((each.entry for each, _ in reversed(self.settings) if each.entry), None)

    @property
    def patrols(self) -> dict[str, Located[PatrolSpec]]:
        return {
            name: Located(patrol, (*keys, "routes", name))
            for setting, keys in self.settings
            for name, patrol in setting.routes.items()
        }

    @property
    def routes(self) -> dict[str, Located[RoutePoints]]:
        return {
            name: Located([each.at for each in patrol.points], keys)
            for name, (patrol, keys) in self.patrols.items()
        }

    @property
    def attractors(self) -> list[tuple[AttractorSpec, int, KeyPath]]:
        """The attractors, with the sign 1, and the repulsors, with the sign -1."""
        return [
            (each, sign, (*keys, key, name))
            for setting, keys in self.settings
            for key, sign in (("attractors", 1), ("repulsors", -1))
            for name, each in getattr(setting, key).items()
        ]

    @property
    def regions(self) -> dict[str, ShapeSpec]:
        return {
            name: each for setting, _ in self.settings for name, each in setting.regions.items()
        }

    @property
    def ways(self) -> list[Located[WaySpec]]:
        return [
            Located(way, (*keys, "ways", index))
            for setting, keys in self.settings
            for index, way in enumerate(setting.ways)
        ]

    @property
    def portals(self) -> list[Located[PortalSpec]]:
        return [
            Located(portal, (*keys, "portals", index))
            for setting, keys in self.settings
            for index, portal in enumerate(setting.portals)
        ]

    def routing_in(self, spec: WorldSpec) -> RoutingSpec:
        return spec.routing.model_copy(update=self.zone.routing.model_dump(exclude_unset=True))

    def spawns(self) -> list[tuple[Located[SpawnSpec], KeyPath]]:
        """Return each spawn with its kind's key path. An actor that is a new mob adds a spawn."""
        found = [
            (Located(part, (*keys, "spawns", index)), kind)
            for setting, keys in self.settings
            for index, spawn in enumerate(setting.spawns)
            for part, kind in self._parts_of(spawn)
        ]
        for name in self.spawnable_squads:
            reserved = ReservedSpawnSpec(
                squad=name, at="anywhere", count=self.zone.max_spawned_squads
            )
            found += [
                (Located(part, ("squads", name)), kind) for part, kind in self._parts_of(reserved)
            ]
        return found + [
            (Located(_spawn_of(actor), keys), keys)
            for actor, keys in self.actors.values()
            if actor.mob
        ]

    def _parts_of(self, spawn: SpawnSpec) -> Iterator[tuple[SpawnSpec, KeyPath]]:
        """Yield the spawn and, for a squad, one more spawn for each entry in its `members`."""
        if spawn.squad not in self.squads:
            yield spawn, ("mobs", spawn.mob) if spawn.mob else ("items", str(spawn.item))
            return
        yield spawn, ("squads", spawn.squad)
        for each in self.squads[spawn.squad].members:
            own = {"count": spawn.count * each.count, "route": []}
            yield spawn.model_copy(update=own), ("mobs", each.mob)


def actor_kinds(
    zone_def: ZoneDef, spec: WorldSpec, mobs: dict[str, MobSpec], brains: dict[str, ResolvedBrain]
) -> list[KindEntry]:
    """Return a kind for each player or new mob among the actors.

    An actor needs its own kind because it may override any stat. It keeps its base kind's name.
    """
    kinds = []
    for actor, keys in zone_def.actors.values():
        if actor.player:
            name = actor.class_ or next(iter(spec.classes), "")
            base = (
                spec.classes[name].applied_to(spec.player) if name in spec.classes else spec.player
            )
            kinds.append(player_kind(keys, overlay_creature(base, actor), spec, name))
        elif actor.mob in mobs:
            stats = overlay_creature(mobs[actor.mob], actor)
            kinds.append(KindEntry(keys, actor.mob, Role.MOB, stats, brains.get(stats.brain or "")))
    return kinds


def words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


def _spawn_of(actor: ActorSpec) -> SpawnSpec:
    respawn = actor.respawn if "respawn" in actor.model_fields_set else None
    return SpawnSpec(
        mob=actor.mob, at=actor.at, route=actor.route, facing=actor.facing, respawn=respawn
    )
