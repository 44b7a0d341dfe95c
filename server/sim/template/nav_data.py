"""Decides which navigation data a zone needs, and bakes it and the zone's other meshes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ai.compiler.world_compiler import WorldCompiler
from ai.expressions.terms.dispatch import TERM_NUMBERS
from ai.expressions.terms.terrain import ROOM_TERMS
from ai.lint.walkability import required_radii
from ai.navigation.bake.baker import (
    BakeProgress,
    BakeSettings,
    bake_influence_grid,
    bake_sight_mesh,
    bake_terrain_mesh,
    build_nav_data,
)
from ai.navigation.graphs.grid import NavGrid, empty_grid
from ai.navigation.mesh.inflation import SNAP
from ai.navigation.mesh.navmesh import WALL, NavMesh
from ai.navigation.search.nav_data import NavData
from server.sim.template.word_usage import spawned_names
from world.catalog.builders.terrain import influence_cells
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.creatures import CreatureSpec
from world.core.constants import NONE, PLAYER_KIND
from world.core.roles import Role
from world.core.routing_methods import ROUTING_METHODS
from world.core.size_classes import MAX_SIZES, choose_size_classes, size_class_for
from world.maps.model.overrides import HAZARD_COST


@dataclass(frozen=True)
class ZoneNavData:
    """A zone's baked map data, with every door open. Each instance copies what doors change."""

    digest: str  # of the map
    sight: NavMesh
    terrain: NavMesh
    influence_grid: NavGrid
    by_needs: dict[BakeSettings, NavData]
    sizes: list[float]  # the agent radius of each entry of `by_needs`, ascending
    of_kinds: list[int]  # by kind: the index of the entry that fits it, or NONE


def bake_nav_data(
    compiler: WorldCompiler,
    zone_def: ZoneDef,
    roster: list[KindEntry],
    like: ZoneNavData | None,
    report: BakeProgress,
) -> ZoneNavData:
    """Bake a zone's navigation data, reusing whatever `like` has baked for the same map."""
    spec, world_map = compiler.world.spec, zone_def.map
    like = like if like and like.digest == world_map.digest else None
    sight, by_needs, sizes = like.sight if like else bake_sight_mesh(world_map, report), {}, []
    for size, needs in nav_data_needed(compiler, zone_def, roster):
        nav = (like and like.by_needs.get(needs)) or build_nav_data(world_map, needs, report)
        if len(nav.mesh.triangles) and needs not in by_needs:
            by_needs[needs] = nav
            sizes.append(size)
    cells = influence_cells(spec, zone_def)
    return ZoneNavData(
        digest=world_map.digest,
        sight=sight,
        terrain=like.terrain if like else bake_terrain_mesh(world_map, report),
        influence_grid=bake_influence_grid(world_map, sight, cells, report)
        if spec.influence
        else empty_grid(),
        by_needs=by_needs,
        sizes=sizes,
        of_kinds=[
            _best_fit(zone_def, _nav_kind(each, roster), sizes, list(by_needs)) for each in roster
        ],
    )


def mesh_walls(mesh: NavMesh) -> NDArray[np.float64]:
    """Return the mesh's walls, including shut doors. Each is `ax, ay, bx, by`, with the walkable
    ground on its left."""
    edges = np.asarray(mesh.edges)
    starts = np.column_stack([edges["x"], edges["y"]])
    ends = np.roll(starts.reshape(-1, 3, 2), -1, axis=1).reshape(-1, 2)
    return np.hstack([starts, ends])[np.flatnonzero(edges["twin"] == WALL)]


def nav_data_needed(
    compiler: WorldCompiler, zone_def: ZoneDef, roster: list[KindEntry]
) -> Iterator[tuple[float, BakeSettings]]:
    """Yield the size and the bake settings for each body that starts in the zone or might be
    summoned into it."""
    routing, scripts = zone_def.routing_in(compiler.world.spec), compiler.symbols.scripts
    needed, summonable = (
        required_radii(zone_def, roster),
        _summonable_radii(compiler, zone_def, roster),
    )
    if routing.sizes:
        fitting = (each for each in needed | summonable if each <= max(routing.sizes))
        sizes = sorted({size_class_for(each, routing.sizes) for each in fitting})
    else:  # past the limit, a summon uses the nav data of the next larger body
        sizes = choose_size_classes(needed)
        sizes = sorted(sizes + sorted(summonable - needed, reverse=True)[: MAX_SIZES - len(sizes)])
    has_rooms = any(
        word in zone_def.words
        or compiler.listing.uses_term(TERM_NUMBERS[word])
        or scripts.may_reference(word)
        for word in ROOM_TERMS
    )
    walkers = [each for each in roster if each is _nav_kind(each, roster)]
    for size, smaller in zip(sizes, [-1.0, *sizes], strict=False):
        alike = defaultdict[frozenset[str], list[KindEntry]](list)
        for entry in (each for each in walkers if smaller < each.stats.radius <= size):
            alike[_harmful_terrains(zone_def, entry)].append(entry)
        for hazards, entries in alike.items():
            players = [each.stats for each in entries if each.role is Role.PLAYER]
            needs = BakeSettings(
                # A true point could stand where two obstacles touch, and cross to either side.
                radius=max(size, SNAP),
                outline=routing.outline,
                methods=frozenset(
                    ROUTING_METHODS[each.stats.routing or routing.method] for each in entries
                ),
                cell=routing.cell,
                has_rooms=has_rooms,
                avoids=any(each.stats.avoids for each in entries),
                hazards=hazards,
            )
            yield size, needs
            if players:
                yield from ((size, each) for each in _detour_needs(zone_def, needs, players))


def _detour_needs(
    zone_def: ZoneDef, own: BakeSettings, players: Sequence[CreatureSpec]
) -> Iterator[BakeSettings]:
    """Yield the settings for players' detours, in the order of `ai.movement.detours`. A hazard that
    the world has made cheaper than `HAZARD_COST` is weighed by its cost instead."""
    features = zone_def.map.features
    portals = tuple(
        (float(x), float(y), float(each.radius))
        for each, _ in zone_def.portals
        for x, y in [each.at]
    )
    named = {name for each in players for name in each.terrain}
    hazards = frozenset(
        name for name in features.hazards_to(named) if features.terrain[name].cost >= HAZARD_COST
    )
    needs = replace(own, portals=portals, has_rooms=False, is_detour=True)
    if hazards:
        yield replace(needs, hazards=hazards)
    if portals:
        yield needs


def _nav_kind(entry: KindEntry, roster: list[KindEntry]) -> KindEntry:
    """Return the kind whose nav data this kind uses. Piles lie where players can walk."""
    return entry if entry.role in (Role.PLAYER, Role.MOB, Role.SQUAD) else roster[PLAYER_KIND]


def _harmful_terrains(zone_def: ZoneDef, entry: KindEntry) -> frozenset[str]:
    is_player = entry.role is Role.PLAYER
    return frozenset() if is_player else zone_def.map.features.hazards_to(entry.stats.terrain)


def _best_fit(
    zone_def: ZoneDef, entry: KindEntry, sizes: list[float], needs: list[BakeSettings]
) -> int:
    """Return the index of the smallest nav data that is large enough for the kind, or NONE. Nav
    data with exactly the kind's hazards is preferred."""
    holding = [
        n for n, size in enumerate(sizes) if size >= entry.stats.radius and not needs[n].is_detour
    ]
    return min(
        holding, key=lambda n: needs[n].hazards != _harmful_terrains(zone_def, entry), default=NONE
    )


def _summonable_radii(
    compiler: WorldCompiler, zone_def: ZoneDef, roster: list[KindEntry]
) -> set[float]:
    named = spawned_names(compiler)
    return {
        entry.stats.radius
        for entry in roster
        if entry.role is Role.MOB
        and (
            entry.name in named
            or not zone_def.words.isdisjoint(("summon", "spawn"))
            or compiler.symbols.scripts.may_reference(entry.name)
        )
    }
