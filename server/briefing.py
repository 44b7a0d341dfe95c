"""What a client is told of a zone's content: its welcome, its map and its walls."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from ai.navigation.growing import inflate_door
from protocol.wire import VERSION, encode
from server.step.blueprint import Blueprint
from server.step.charting import walls_of
from server.step.zone import RunningZone
from world.catalog import PLAYER
from world.content.commands import Command
from world.content.creatures import Mob
from world.content.models import WorldSpec
from world.content.powers import Ability
from world.content.roster import Entry
from world.looks.choosing import Whole, whole_look
from world.looks.models import Look, merged
from world.looks.shapes import DOORS, FIGURES, ICONS, SOLIDS, SURFACES
from world.maps import Map
from world.maps.features import Terrain
from world.maps.scenery import solids_of, surfaces_of
from world.rings import rings_of
from world.roles import Role


class Briefing:
    def __init__(self, zone: RunningZone, variables: list[str]) -> None:
        self._blueprint, spec = zone.blueprint, zone.blueprint.spec
        self.map_message = encode("map", map_told(zone.blueprint))
        self._details = {
            "world": spec.name,
            "zone": {"id": zone.id, "name": zone.blueprint.name},
            "tick_rate": spec.tick_rate,
            "view": spec.player.view,
            "steer_seconds": spec.steer_seconds,
            "talk_range": spec.talk_range,
            "kinds": [
                kind_told(entry, spec)
                for entry in zone.blueprint.compiler.world.bodies
                if entry.role is not Role.SQUAD
            ],
            "variables": variables,
            "gauges": _gauges(zone.blueprint.roster[PLAYER]),
            "slots": spec.slots,
            "abilities": {
                name: _ability(spec.abilities[name], name) for name in spec.player.abilities
            },
            "commands": {name: _command(each) for name, each in spec.commands.items()},
        }

    def details(self, character: int) -> dict[str, object]:
        return {"protocol": VERSION, "id": character, **self._details}

    @cached_property
    def walls(self) -> bytes:
        """Of where a player's centre may be with every door open, the ground on their left."""
        nav = list(self._blueprint.nav_data.by_needs.values())[
            self._blueprint.catalog.kinds[PLAYER].nav
        ]
        return bytes(walls_of(nav.mesh).astype("<f8"))


def map_told(blueprint: Blueprint) -> dict[str, Any]:
    told: dict[str, Any] = {
        "bounds": blueprint.map.bounds,
        "ground": rings_of(blueprint.map.ground),
    }
    if portals := [each.model_dump(exclude={"arrive"}) for each, _ in blueprint.stage.portals]:
        told["portals"] = portals
    return told | _doors(blueprint) | _terrain(blueprint) | _scenery(blueprint.map)


def _scenery(zone_map: Map) -> dict[str, Any]:
    scenery = zone_map.scenery

    def solid(look: Look | None) -> Whole:
        """One that gives only colours has the shape of the map's."""
        own = look if look and look.shape else merged(scenery.obstacles, look)
        return whole_look(own, SOLIDS, "rock")

    looks = {"ground": whole_look(scenery.ground, SURFACES, "grass"), "obstacles": solid(None)}
    if not (scenery.ground or scenery.obstacles or scenery.solids):
        looks["circles"] = whole_look(None, SOLIDS, "tree")
    obstacles = [
        {"look": solid(look), "area": rings_of(area)}
        for look, area in solids_of(scenery, shapely.box(*zone_map.bounds), zone_map.ground)
    ]
    surfaces = [
        {"look": whole_look(look, SURFACES, "dirt"), "area": rings_of(area)}
        for look, area in surfaces_of(scenery)
    ]
    told = {"look": looks, "obstacles": obstacles, "scenery": surfaces}
    return {key: value for key, value in told.items() if value}


def _doors(blueprint: Blueprint) -> dict[str, Any]:
    """`walls` are what each adds to a player's while it is shut."""
    needs, doors = list(blueprint.nav_data.by_needs)[blueprint.catalog.kinds[PLAYER].nav], {}
    for name, door in blueprint.map.features.doors.items():
        grown = shapely.orient_polygons(
            inflate_door(door.shape, needs.radius, needs.outline), exterior_cw=True
        )
        rings = [ring for piece in rings_of(grown) for ring in piece]
        walls = [[*a, *b] for ring in rings for a, b in pairwise([*ring, ring[0]])]
        doors[name] = {
            "area": rings_of(door.shape),
            "walls": bytes(np.array(walls, "<f8")),
            "look": whole_look(blueprint.map.scenery.doors.get(name), DOORS, "door", name),
        }
    return {"doors": doors} if doors else {}


def _terrain(blueprint: Blueprint) -> dict[str, Any]:
    """With the factor on a player's speed."""
    paces = np.asarray(blueprint.catalog.footings)["pace"][1:, PLAYER].tolist()
    looks = blueprint.map.scenery.terrain
    terrain = [
        {
            "name": name,
            "speed": pace,
            "area": rings_of(each.area),
            "look": whole_look(looks.get(name), SURFACES, _usual_surface(each), name),
        }
        | ({"hazard": True} if each.hazard else {})
        for (name, each), pace in zip(blueprint.map.features.terrain.items(), paces, strict=True)
    ]
    return {"terrain": terrain} if terrain else {}


def _usual_surface(terrain: Terrain) -> str:
    return "lava" if terrain.hazard else "swamp" if terrain.cost > 1 else "road"


def kind_told(entry: Entry, spec: WorldSpec) -> dict[str, object]:
    """A key with nothing to say is left out."""
    stats, told = entry.stats, dict[str, object]()
    if entry.role is Role.PILE:
        item = spec.items[entry.name]
        told = {"name": "item", "item": entry.name, "label": entry.name}
        told |= {"slot": item.slot, "properties": item.properties, "edible": item.is_edible}
        told["bound"] = item.bound
        told["look"] = whole_look(
            item.look, ICONS, "apple" if item.is_edible else "bag", entry.name
        )
    elif entry.role is Role.SQUAD:
        told = {"look": whole_look(None, ICONS, "shield")}
    elif entry.role is Role.SHOT:
        abilities = [name for name, each in spec.abilities.items() if each.projectile == entry.name]
        told = {"projectile": True, "abilities": abilities}
        told["look"] = whole_look(stats.look, FIGURES | ICONS, "arrow", entry.name)
    else:
        told = {"label": getattr(stats, "name", None), "faction": stats.faction}
        told |= {"enemies": stats.enemies, "talks": bool(getattr(stats, "dialogue", None))}
        told["look"] = _body_look(entry, spec)
    return {"name": entry.name, "radius": stats.radius} | {k: v for k, v in told.items() if v}


def _body_look(entry: Entry, spec: WorldSpec) -> Whole:
    """A name can suggest a figure, but no icon: a `fire_imp` is not a flame."""
    stats = entry.stats
    shapes = FIGURES | ICONS if stats.look and stats.look.shape else FIGURES
    if not isinstance(stats, Mob):
        return whole_look(stats.look, shapes, "hero")
    is_human = stats.dialogue or (stats.faction and stats.faction == spec.player.faction)
    names = entry.name, stats.name, stats.extends
    return whole_look(stats.look, shapes, "person" if is_human else "critter", *names)


def _gauges(player: Entry) -> dict[str, object]:
    """For each variable that a player sees and that has a `max`: that number, or its name."""
    seen = {name: each for name, each in player.variables.items() if each.seen_by != "nobody"}
    return {
        name: each.max
        for name, each in seen.items()
        if each.max in seen or isinstance(each.max, int | float)
    }


def _ability(ability: Ability, name: str) -> dict[str, object]:
    """A cost that is an expression is nil."""
    costs = {key: None if isinstance(each, str) else each for key, each in ability.cost.items()}
    told = ability.model_dump(include={"range", "area", "cooldown", "cast_time"})
    told["look"] = whole_look(ability.look, ICONS, "heart" if ability.is_helpful else "star", name)
    return told | {"on": ability.on or ("ally" if ability.is_helpful else "enemy"), "cost": costs}


def _command(command: Command) -> dict[str, object]:
    arguments = {
        name: {"type": each.type, **each.model_dump(exclude_defaults=True)}
        for name, each in command.args.items()
    }
    return {"help": command.help, "args": arguments, "rate": command.rate, "burst": command.burst}
