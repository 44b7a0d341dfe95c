"""What a client is told of a zone's content: its welcome, its map and its walls."""

from functools import cached_property

import numpy as np

from ai.navigation.mesh import WALL
from protocol.wire import VERSION, encode
from server.step.zone import RunningZone
from world.catalog import PLAYER
from world.content.commands import Command
from world.content.models import WorldSpec
from world.content.roster import Entry
from world.roles import Role


class Briefing:
    def __init__(self, zone: RunningZone, variables: list[str]) -> None:
        self._blueprint, spec, zone_map = zone.blueprint, zone.blueprint.spec, zone.blueprint.map
        self.map_message = encode("map", {"bounds": zone_map.bounds, "ground": zone_map.outlines()})
        self._details = {
            "world": spec.name,
            "zone": {"id": zone.id, "name": zone.blueprint.name},
            "tick_rate": spec.tick_rate,
            "view": spec.player.view,
            "steer_seconds": spec.steer_seconds,
            "talk_range": spec.talk_range,
            "kinds": [_kind(entry, spec) for entry in zone.blueprint.compiler.world.bodies],
            "variables": variables,
            "commands": {name: _command(each) for name, each in spec.commands.items()},
        }

    def details(self, character: int) -> dict[str, object]:
        return {"protocol": VERSION, "id": character, **self._details}

    @cached_property
    def walls(self) -> bytes:
        """Of where a player's centre may be, each with the ground on its left."""
        chart = list(self._blueprint.charts.values())[self._blueprint.catalog.kinds[PLAYER].chart]
        edges = np.asarray(chart.mesh.edges)
        starts = np.column_stack([edges["x"], edges["y"]])
        ends = np.roll(starts.reshape(-1, 3, 2), -1, axis=1).reshape(-1, 2)
        return bytes(np.hstack([starts, ends])[edges["twin"] == WALL].astype("<f8"))


def _kind(entry: Entry, spec: WorldSpec) -> dict[str, object]:
    """A key with nothing to say is left out."""
    stats, told = entry.stats, dict[str, object]()
    if entry.role is Role.PILE:
        item = spec.items[entry.name]
        told = {"name": "item", "item": entry.name, "label": entry.name}
        told |= {"slot": item.slot, "properties": item.properties}
    else:
        told = {"label": getattr(stats, "name", None), "faction": stats.faction}
        told |= {"enemies": stats.enemies, "talks": bool(getattr(stats, "dialogue", None))}
    return {"name": entry.name, "radius": stats.radius} | {k: v for k, v in told.items() if v}


def _command(command: Command) -> dict[str, object]:
    arguments = {
        name: {"type": each.type, **each.model_dump(exclude_defaults=True)}
        for name, each in command.args.items()
    }
    return {"help": command.help, "args": arguments, "rate": command.rate, "burst": command.burst}
