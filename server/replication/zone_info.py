"""The static data that a client is sent about a zone: its welcome, its map and its walls."""

from collections.abc import Container, Iterable
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from ai.navigation.mesh.inflation import inflate_door
from protocol.wire import VERSION, encode
from server.replication.areas import describe_shape
from server.replication.item_info import describe_use
from server.sim.data.instances import CopyInfo
from server.sim.template.nav_data import mesh_walls
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.content.loader import World
from world.content.resolved.inheritance import mob_descendants
from world.content.resolved.kinds import KindEntry
from world.content.specs.commands import CommandSpec
from world.content.specs.creatures import MobSpec
from world.content.specs.world import WorldSpec
from world.content.specs.zones import MAX_ZONES
from world.core.constants import PLAYER_KIND
from world.core.polygon_rings import drawn_rings, polygon_rings
from world.core.roles import Role
from world.looks.defaults import ResolvedLook, resolve_look
from world.looks.shapes import DOORS, FIGURES, ICONS, SOLIDS, SURFACES
from world.looks.specs import BodyLook, IconLook, Look, merge_looks
from world.maps import Map
from world.maps.model.features import MapTerrain
from world.maps.model.scenery import solid_patches, surface_patches


class ZoneInfo:
    def __init__(self, zone: ZoneInstance, variables: list[str]) -> None:
        self._template, spec = zone.template, zone.template.spec
        self.map_message = encode("map", describe_map(zone.template))
        world = zone.template.compiler.world
        self._describe_ability = cache(lambda name: _describe_ability(world, name))
        self._id = zone.id
        self._zone: dict[str, object] = {"id": zone.id, "name": zone.template.name}
        dealers = _dealers(spec)
        self._details = {
            "world": spec.name,
            "tick_rate": spec.tick_rate,
            "view": spec.player.view,
            "steer_seconds": spec.steer_seconds,
            "talk_range": spec.talk_range,
            "kinds": [
                describe_kind(entry, world, dealers)
                for entry in world.bodies
                if entry.role is not Role.SQUAD
            ],
            "variables": variables,
            "gauges": _describe_gauges(zone.template.roster[PLAYER_KIND]),
            "slots": spec.slots,
            "commands": {
                name: _describe_command(each) for name, each in zone.template.commands.items()
            },
        } | ({"sounds": world.art.sounds} if world.art.sounds else {})

    def details(
        self, character: int, abilities: Iterable[str], copy: CopyInfo | None = None
    ) -> dict[str, object]:
        """Return a welcome's fields. `abilities` are those that the character has."""
        own = {"id": character, "abilities": self.describe_abilities(abilities)}
        zone = self._zone
        if copy:
            zone = zone | {"id": self._id + MAX_ZONES * copy.number, "copy": copy.number}
        return {"protocol": VERSION, **own, **self._details, "zone": zone}

    def describe_abilities(self, names: Iterable[str]) -> dict[str, object]:
        return {name: self._describe_ability(name) for name in names}

    @cached_property
    def walls(self) -> bytes:
        """The walls that bound a player's centre with every door open, as packed doubles. The
        walkable ground is on the left of each wall."""
        nav = list(self._template.nav_data.by_needs.values())[
            self._template.catalog.kinds[PLAYER_KIND].nav
        ]
        return bytes(mesh_walls(nav.mesh).astype("<f8"))


def describe_map(template: ZoneTemplate) -> dict[str, Any]:
    info: dict[str, Any] = {
        "bounds": template.map.bounds,
        "ground": drawn_rings(template.map.ground),
    }
    if portals := [
        each.model_dump(exclude={"arrive", "when"}) | _describe_requirements(each.when)
        for each, _ in template.zone_def.portals
    ]:
        info["portals"] = portals
    if url := template.compiler.world.art.tilemap_of(template.zone_def):
        info["tilemap"] = {"url": url, "scale": template.zone_def.zone.map.scale}
    return (
        info
        | _describe_doors(template)
        | _describe_terrain(template)
        | _describe_scenery(template.map)
    )


def _describe_scenery(zone_map: Map) -> dict[str, Any]:
    scenery = zone_map.scenery

    def solid(look: Look | None) -> ResolvedLook:
        """Resolve an obstacle's look. A look with only colours takes the map's obstacle shape."""
        own = look if look and look.shape else merge_looks(scenery.obstacles, look)
        return resolve_look(own, SOLIDS, "rock")

    looks = {"ground": resolve_look(scenery.ground, SURFACES, "grass"), "obstacles": solid(None)}
    if not (scenery.ground or scenery.obstacles or scenery.solids):
        looks["circles"] = resolve_look(None, SOLIDS, "tree")
    obstacles = [
        {"look": solid(look), "area": drawn_rings(area)}
        for look, area in solid_patches(scenery, shapely.box(*zone_map.bounds), zone_map.ground)
    ]
    surfaces = [
        {"look": resolve_look(look, SURFACES, "dirt"), "area": drawn_rings(area)}
        for look, area in surface_patches(scenery)
    ]
    info = {"look": looks, "obstacles": obstacles, "scenery": surfaces}
    return {key: value for key, value in info.items() if value}


def _describe_doors(template: ZoneTemplate) -> dict[str, Any]:
    """Describe the doors. A door's `walls` are added to the player's walls while it is shut."""
    needs, doors = list(template.nav_data.by_needs)[template.catalog.kinds[PLAYER_KIND].nav], {}
    for name, door in template.map.features.doors.items():
        inflated = shapely.orient_polygons(
            inflate_door(door.shape, needs.radius, needs.outline), exterior_cw=True
        )
        rings = [ring for piece in polygon_rings(inflated) for ring in piece]
        walls = [[*a, *b] for ring in rings for a, b in pairwise([*ring, ring[0]])]
        doors[name] = {
            "area": polygon_rings(door.shape),
            "walls": bytes(np.array(walls, "<f8")),
            "look": resolve_look(template.map.scenery.doors.get(name), DOORS, "door", name),
        }
    return {"doors": doors} if doors else {}


def _describe_terrain(template: ZoneTemplate) -> dict[str, Any]:
    """Describe the terrain, with each type's multiplier on a player's speed."""
    paces = np.asarray(template.catalog.terrain_costs)["pace"][1:, PLAYER_KIND].tolist()
    looks = template.map.scenery.terrain
    terrain = [
        {
            "name": name,
            "speed": pace,
            "area": polygon_rings(each.area),
            "look": resolve_look(looks.get(name), SURFACES, _default_surface(each), name),
        }
        | ({"hazard": True} if each.hazard else {})
        for (name, each), pace in zip(template.map.features.terrain.items(), paces, strict=True)
    ]
    return {"terrain": terrain} if terrain else {}


def _default_surface(terrain: MapTerrain) -> str:
    return "lava" if terrain.hazard else "swamp" if terrain.cost > 1 else "road"


def _dealers(spec: WorldSpec) -> set[str]:
    """Return the kinds of mob that a player talks to for a quest or a shop."""
    named = {shop.keeper for shop in spec.shops.values()}
    for quest in spec.quests.values():
        mobs = quest.giver, quest.receiver, *(step.talk for step in quest.steps)
        named.update(each for each in mobs if each)
    descendants = mob_descendants(spec.mobs)
    return named.union(*(descendants.get(each, ()) for each in named))


def describe_kind(
    entry: KindEntry, world: World, dealers: Container[str] = ()
) -> dict[str, object]:
    """Describe a kind for the welcome message, leaving out the keys that have empty values."""
    spec, stats, info = world.spec, entry.stats, dict[str, Any]()
    if entry.role is Role.PILE:
        item = spec.items[entry.name]
        info = {"name": "item", "item": entry.name, "label": entry.name}
        info |= {"slot": item.slot, "properties": item.properties, "edible": item.is_edible}
        info |= {"bound": item.bound} | _describe_requirements(item.requires)
        info |= describe_use(item, spec)
        info["look"] = resolve_look(
            item.look, ICONS, "apple" if item.is_edible else "bag", entry.name
        )
    elif entry.role is Role.SQUAD:
        info = {"look": resolve_look(None, ICONS, "shield")}
    elif entry.role is Role.PROJECTILE:
        abilities = [name for name, each in spec.abilities.items() if each.projectile == entry.name]
        info = {"projectile": True, "abilities": abilities}
        info["look"] = resolve_look(stats.look, FIGURES | ICONS, "arrow", entry.name)
    else:
        info = {"label": getattr(stats, "name", None), "faction": stats.faction}
        talks = bool(getattr(stats, "dialogue", None)) or entry.name in dealers
        info |= {"enemies": stats.enemies, "talks": talks, "armed": bool(stats.abilities)}
        info |= {"look": _body_look(entry, spec), "class": entry.class_name}
    info["look"] |= _sprite(spec.items[entry.name].look if "item" in info else stats.look, world)
    return {"name": entry.name, "radius": stats.radius} | {k: v for k, v in info.items() if v}


def _sprite(look: BodyLook | IconLook | None, world: World) -> ResolvedLook:
    url = world.art.sprites.get(look.sprite or "") if look else None
    return {"sprite": url} if url else {}


def _body_look(entry: KindEntry, spec: WorldSpec) -> ResolvedLook:
    """Resolve a body's look. A name may suggest a figure but no icon: `fire_imp` is not a flame."""
    stats = entry.stats
    shapes = FIGURES | ICONS if stats.look and stats.look.shape else FIGURES
    if not isinstance(stats, MobSpec):
        return resolve_look(stats.look, shapes, "hero")
    is_human = stats.dialogue or (stats.faction and stats.faction == spec.player.faction)
    names = entry.name, stats.name, stats.extends
    return resolve_look(stats.look, shapes, "person" if is_human else "critter", *names)


def _describe_gauges(player: KindEntry) -> dict[str, object]:
    """Return the `max` of each visible player variable that has one, as a number or a name."""
    seen = {name: each for name, each in player.variables.items() if each.seen_by != "nobody"}
    return {
        name: each.max
        for name, each in seen.items()
        if each.max in seen or isinstance(each.max, int | float)
    }


def _describe_ability(world: World, name: str) -> dict[str, object]:
    """Describe an ability. A cost that is an expression is sent as nil."""
    ability = world.spec.abilities[name]
    costs = {key: None if isinstance(each, str) else each for key, each in ability.cost.items()}
    info = ability.model_dump(include={"range", "cooldown", "cast_time"}) | describe_shape(ability)
    info |= _describe_requirements(ability.requires)
    optional = {"around", "ground_target", "channel", "duration", "shared_cooldown"}
    info |= ability.model_dump(include=optional, exclude_defaults=True)
    info["look"] = resolve_look(
        ability.look, ICONS, "heart" if ability.is_helpful else "star", name
    ) | _sprite(ability.look, world)
    return info | {"on": ability.on or ("ally" if ability.is_helpful else "enemy"), "cost": costs}


def _describe_requirements(requires: dict[str, str | None]) -> dict[str, object]:
    return {"requires": [text or each for each, text in requires.items()]} if requires else {}


def _describe_command(command: CommandSpec) -> dict[str, object]:
    arguments = {
        name: {"type": each.type, **each.model_dump(exclude_defaults=True)}
        for name, each in command.args.items()
    }
    return {"help": command.help, "args": arguments, "rate": command.rate, "burst": command.burst}
