"""`ZoneTemplate`, and making a world ready to run: checking it, compiling it and baking it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTIONS
from ai.compiler.listing import Listing
from ai.compiler.world_compiler import WorldCompiler
from ai.core.program import Program
from ai.core.zone import AiZone
from ai.data.runtime import DataContent
from ai.expressions.terms.dispatch import TERM_NUMBERS
from ai.lint.linter import compile_world
from ai.navigation.bake.baker import BakeProgress, no_progress
from server.sim.commands.bindings import BUILT_IN_COMMANDS
from server.sim.data.instances import current_zone_key, zone_in_key
from server.sim.serialization.arrays import PackedArray, pack_array
from server.sim.serialization.index_map import IndexMap, build_index_map
from server.sim.serialization.name_table import KindNames, kind_names_for
from server.sim.template.nav_data import ZoneNavData, bake_nav_data, nav_data_needed
from server.sim.template.real_time import RealTimeContent, find_real_time_content
from server.sim.template.renames import zone_renames
from server.sim.template.table_capacity import required_tables
from server.sim.template.word_usage import with_spawnable_squads
from world.catalog.builders.catalog_builder import NavFits, ProgramInfo, build_catalog
from world.catalog.tables import Catalog
from world.content.loader import read_world
from world.content.resolved.kinds import KindEntry
from world.content.resolved.namespaces import CLASSES
from world.content.resolved.renames import Renames
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.commands import CommandSpec
from world.content.specs.world import WorldSpec
from world.content.specs.zones import InstanceSpec, ReservedSpawnSpec
from world.core.constants import PLAYER_KIND
from world.core.ticks import seconds_to_ticks
from world.core.values import string_id
from world.maps import Map
from world.parsing.diagnostics import KeyPath
from world.parsing.files import track_reads
from world.state.allocation import slots_needed
from world.state.table_specs import TableCapacity

MIN_SPARE_PLAYER_SLOTS = 32


@dataclass(frozen=True)
class ZoneTemplate:
    """Everything about a zone that never changes. Many instances can run from one template."""

    zone_def: ZoneDef
    compiler: WorldCompiler
    base: WorldCompiler  # the world's compiler, of which `compiler` is a fork
    roster: list[KindEntry]
    program: Program
    catalog: Catalog
    nav_data: ZoneNavData
    others: dict[str, "ZoneTemplate"] = field(default_factory=dict)  # see `other`

    @property
    def name(self) -> str:
        return self.zone_def.name

    @property
    def spec(self) -> WorldSpec:
        return self.compiler.world.spec

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        """The world's commands that this zone has."""
        return {name: each for name, each in self.spec.commands.items() if each.is_in(self.name)}

    @property
    def zone_names(self) -> list[str]:
        """The names of all the world's zones, in order."""
        return list(self.compiler.world.zones)

    @property
    def number(self) -> int:
        """The zone's position in `zone_names`, counted from 1."""
        return self.zone_names.index(self.name) + 1

    @property
    def instance(self) -> InstanceSpec | None:
        return self.zone_def.zone.instance

    @cached_property
    def is_private(self) -> bool:
        return self.zone_def.zone.is_private

    @cached_property
    def max_empty_ticks(self) -> int:
        return (
            seconds_to_ticks(self.instance.empty_for, self.spec.tick_rate) if self.instance else 0
        )

    def zone_or_first(self, key: str | None) -> str:
        """Return the zone for a character saved in `key`: that zone, or the first if it is gone."""
        zones = self.compiler.world.zones
        name = zone_in_key(current_zone_key(key or "", self.renames), zones)
        return name if name in zones else next(iter(zones))

    def class_kind(self, name: str) -> int:
        """Return the kind of a player of that class. An unknown class stands for the first."""
        name = self.renames.current(CLASSES, name)
        return self._class_kinds.get(name, next(iter(self._class_kinds.values()), PLAYER_KIND))

    @cached_property
    def _class_kinds(self) -> dict[str, int]:
        kinds = enumerate(self.roster)
        return {each.class_name: kind for kind, each in kinds if each.keys[0] == "classes"}

    @property
    def map(self) -> Map:
        return self.zone_def.map

    @property
    def listing(self) -> Listing:
        return self.compiler.listing

    @property
    def max_players(self) -> int:
        return self.zone_def.zone.max_players

    @property
    def spare_player_slots(self) -> int:
        """Slots beyond `max_players`, for saved characters whose own zones are full."""
        is_first = self.name == self.zone_names[0]
        return max(MIN_SPARE_PLAYER_SLOTS, self.max_players // 4) if is_first else 0

    @cached_property
    def capacity(self) -> TableCapacity:
        needs = required_tables(self.compiler, self.zone_def, self.roster, self.catalog)
        actors = sum(actor.player for actor, _ in self.zone_def.actors.values())
        return TableCapacity(
            max(self.max_players + self.spare_player_slots, actors), slots_needed(needs)
        )

    def with_capacity_for(self, words: frozenset[str]) -> "ZoneTemplate":
        """Return a template with the tables and nav data that a scenario using `words` needs. That
        is this template, if it has them already."""
        if words <= self.zone_def.words:
            return self
        zone_def = replace(self.zone_def, words=self.zone_def.words | words)
        wider = replace(self, zone_def=with_spawnable_squads(self.compiler, zone_def))
        needs = [
            (
                b.zone_def.spawnable_squads,
                b.capacity,
                [*nav_data_needed(b.compiler, b.zone_def, b.roster)],
            )
            for b in (self, wider)
        ]
        return self if needs[0] == needs[1] else bake_zone(self.base, wider.zone_def, self)

    def other(self, name: str, like: "ZoneTemplate | None" = None) -> "ZoneTemplate":
        """Return the template of another zone of a scenario, baking it on first use."""
        if name not in self.others:
            self.others[name] = bake_zone(self.base, self.zone_def.others[name], like)
        return self.others[name]

    @cached_property
    def constants(self) -> dict[int, str]:
        """Every text and name in the content, by id."""
        texts = [name for names in self.compiler.symbols.names.values() for name in names]
        texts += [
            *ACTIONS,
            *(getattr(entry.stats, "name", None) or entry.name for entry in self.roster),
        ]
        for entry in self.roster:
            texts += [
                each.default_contents.text if each.value_type.is_collection else str(each.default)
                for each in entry.variables.values()
            ]
        for item in self.spec.items.values():
            texts += [each for each in item.properties.values() if isinstance(each, str)]
        return {string_id(text): text for text in texts} | self.listing.texts

    @cached_property
    def timer_names(self) -> set[int]:
        """A superset of the ids that a timer or a cooldown can have in this content."""
        rules = (each.memory_keys[0] for each in self.listing.rule_sources)
        return {*self.constants, *map(string_id, (*rules, *self.zone_def.words))}

    @cached_property
    def data_content(self) -> DataContent:
        guests = {keys for actor, keys in self.zone_def.cast.values() if actor.guest}
        return DataContent(
            self.spec,
            [each.variables for each in self.roster],
            {
                n: e.keys not in guests
                for n, e in enumerate(self.roster)
                if e.keys[0] == "scenarios"
            },
            self.listing.transactions,
            self.listing.declared_code,
            self.compiler.symbols.descendants,
            self.compiler.world.renames,
        )

    @cached_property
    def real_time(self) -> RealTimeContent:
        return find_real_time_content(self.compiler, self.roster)

    @cached_property
    def renamed_timers(self) -> dict[int, int]:
        """Maps the ids under which a save may hold rules' cooldowns to their current ids."""
        rules = (e.memory_keys for e in self.listing.rule_sources if e.rule.cooldown is not None)
        found = {string_id(old): string_id(keys[0]) for keys in rules for old in keys[1:]}
        return {old: new for old, new in found.items() if old not in self.timer_names}

    @cached_property
    def renames(self) -> Renames:
        return zone_renames(self.compiler, lambda: self.timer_names)

    def renames_from(self, old: "ZoneTemplate") -> Renames:
        """Return the renames for state that `old` has run, which may be the later of the two."""
        return self.renames.undoing(old.renames) if old.renames else self.renames

    @cached_property
    def spawn_slot_keys(self) -> NDArray[np.int64]:
        """A key for each spawn slot that survives edits to the content. A spawn whose mob, position
        or route has changed counts as a new spawn."""
        return self.spawn_slot_keys_after(lambda kind: kind)

    def spawn_slot_keys_after(self, rename: Callable[[KeyPath], KeyPath]) -> NDArray[np.int64]:
        """Return the keys that the spawn slots would have if their kinds had other names."""
        seen, routes, keys = Counter[str](), self.zone_def.routes, [np.empty(0, np.int64)]
        for (spawn, _), kind in self.zone_def.spawns():
            route = [point for name in spawn.route for point in routes[name].value]
            identity = repr((rename(kind), spawn.at, float(spawn.spread), route))
            if isinstance(spawn, ReservedSpawnSpec):
                identity += f" for {rename(('squads', str(spawn.squad)))[1]}"
            seen[identity] += 1
            keys.append(string_id(f"{seen[identity]} {identity}") + np.arange(spawn.count))
        return np.concatenate(keys)

    @cached_property
    def index_map(self) -> IndexMap:
        return build_index_map(self.roster, self.listing)

    @cached_property
    def packed_index_map(self) -> dict[str, PackedArray]:
        return {
            category: pack_array(np.array(ids, np.int64))
            for category, ids in self.index_map.items()
        }

    @cached_property
    def kind_names(self) -> list[KindNames]:
        brains = self.catalog.kinds["brain"].tolist()
        return [
            kind_names_for(e, self.listing, b) for e, b in zip(self.roster, brains, strict=True)
        ]

    @cached_property
    def fingerprint(self) -> str:
        """A hash that two templates share if every index in a zone's tables means the same in
        both."""
        spec = self.spec.model_dump_json(exclude={"scenarios"})
        content: tuple[object, ...] = (
            spec,
            [entry.keys for entry in self.roster],
            self.compiler.symbols.scripts.source,
            self.listing.weights,
        )
        drawn = [repr(each) for each in self.zone_def.settings if each.keys[0] == "drawn"]
        terrain = [(name, *each[1:]) for name, each in self.map.features.terrain.items()]
        content += (terrain, list(self.map.features.doors))
        engine = self.index_map, AiZone.layout()
        return hashlib.sha256(repr((content, drawn, engine, self.map.digest)).encode()).hexdigest()


def check_world(folder: Path, strict: bool = True) -> WorldCompiler:
    """Read a world and compile its brains, or raise `WorldError` with all its errors."""
    with track_reads() as contents:
        compiler = compile_world(read_world(folder, BUILT_IN_COMMANDS), strict)
    compiler.world.sources.contents = contents
    compiler.world.findings.raise_any()
    return compiler


def bake_world(
    compiler: WorldCompiler,
    earlier: Iterable[ZoneTemplate] = (),
    report: BakeProgress = no_progress,
    only: Collection[str] = (),
) -> list[ZoneTemplate]:
    """Return a template for each zone, or for each zone in `only`, in the world's order."""
    alike = {each.name: each for each in earlier}
    return [
        bake_zone(compiler, zone_def, alike.get(name), report)
        for name, zone_def in compiler.world.zones.items()
        if name in only or not only
    ]


def bake_zone(
    compiler: WorldCompiler,
    zone_def: ZoneDef,
    like: ZoneTemplate | None = None,
    report: BakeProgress = no_progress,
) -> ZoneTemplate:
    """Compile and bake one zone, reusing whatever `like` has baked for the same map."""
    world, base, compiler = compiler.world, compiler, compiler.fork()
    roster = [*world.bodies, *world.own_kinds(zone_def)]
    brains = [compiler.compile_brain(entry) for entry in roster]
    subtasks = compiler.add_waypoint_actions(zone_def)
    compiler.add_portal_conditions(zone_def)
    zone_def = with_spawnable_squads(compiler, zone_def)
    nav_data = bake_nav_data(compiler, zone_def, roster, like.nav_data if like else None, report)
    handled_events = 0
    for rule in compiler.listing.rules:
        handled_events |= int(rule["events"])
    counts_population = compiler.listing.uses_term(TERM_NUMBERS["population"]) or any(
        getattr(entry.stats, "has_life", False) for entry in roster
    )
    return ZoneTemplate(
        zone_def=zone_def,
        compiler=compiler,
        base=base,
        roster=roster,
        program=compiler.listing.tables(),
        catalog=build_catalog(
            world.spec,
            zone_def,
            roster,
            ProgramInfo(
                brains, handled_events, compiler.listing.formulas, subtasks, counts_population
            ),
            NavFits(nav_data.sizes, nav_data.of_kinds),
        ),
        nav_data=nav_data,
    )
