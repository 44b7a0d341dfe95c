"""The inspector's read-only requests. Each client has its own `InspectorQueries`."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from server.inspector.overlays import OVERLAYS, DebugDraw, Overlay
from server.inspector.requests.state_diagram import state_diagram
from server.inspector.sources.base import InspectorSource
from server.inspector.viewport import Box, Viewport
from server.monitoring.tick_profiler import work_by_brain
from server.replication.zone_info import describe_kind, describe_map
from server.sim.queries.entity_lookup import (
    entity_key,
    explain_entity,
    find_entity,
    find_zone,
    handle_at_row,
    handle_for_key,
    row_for_key,
)
from server.sim.queries.private_state import get_doors
from server.sim.zone.instance import ZoneInstance
from world.entities.role_lists import CONTROLLERS
from world.parsing.diagnostics import unknown_name

Index = Annotated[int, Field(ge=0)]
ZoneKey = Annotated[str, Field(max_length=1000)]  # empty for the first zone
Key = Annotated[int, Field(ge=-(2**53), le=2**53)]  # see `server.sim.queries.entity_lookup`
Edge = Annotated[float, Field(ge=-1e9, le=1e9)]
Result = dict[str, Any]


class InspectorQueries:
    def __init__(self, source: InspectorSource) -> None:
        self.requests = self.zone, self.look, self.diagram, self.find, self.costs
        self.rests_until = 0.0
        self._source = source
        self._picked: tuple[str, int] | None = None  # a zone's key, and an entity's
        self._handle = 0  # of the picked entity; kept after it dies
        self._name: str | None = None  # of the picked entity; also kept
        self._events_until = 0  # the last tick whose events were sent
        self._drawn: dict[str, object] = {}  # the inputs of each fixed overlay's last drawing

    def close(self) -> None:
        self._unwatch()
        self._picked, self._handle, self._name = None, 0, None

    def _unwatch(self) -> None:
        zone = find_zone(self._source.zones, self._picked[0]) if self._picked else None
        if zone and self._source.forgets:
            zone.tracer.forget(self._handle, self)

    async def zone(self, zone: ZoneKey) -> Result:
        """Describe the parts of a zone that stay the same until its `edition` changes."""
        found, self._drawn = get_zone(self._source, zone), {}
        template = found.template
        actors = {keys: name for name, (_, keys) in template.zone_def.actors.items()}
        return {
            "edition": _content_edition(found),
            "world": template.spec.name,
            "zone": found.key,
            "tickRate": template.spec.tick_rate,
            "map": describe_map(template),
            "kinds": [
                describe_kind(each, template.compiler.world)
                | {"role": each.role.label, "actor": actors.get(each.keys)}
                for each in template.roster
            ],
            "states": [each.name for each in template.listing.state_sources],
            "controllers": [
                (entity_key(found, row), found.kind_of(row).name)
                for row in found.list_rows(CONTROLLERS)
            ],
            "overlays": [
                {"name": name, "title": each.title, "colour": each.colour, "help": each.help}
                for name, each in OVERLAYS.items()
            ],
        }

    async def look(
        self,
        zone: ZoneKey,
        box: tuple[Edge, Edge, Edge, Edge],
        picked: Key | None = None,
        overlays: str = "",
    ) -> Result:
        """Return one frame of the zone.

        `overlays` holds names separated by spaces. A fixed overlay that has not changed is left
        out.
        """
        source, found = self._source, get_zone(self._source, zone)
        viewport = Viewport(found, box, self._pick(found, picked))
        since, self._events_until = self._events_until, source.zones[0].tick
        wanted = _overlays_named(overlays)
        frame = {
            "edition": _content_edition(found),
            "tick": source.zones[0].tick,
            "zones": [each.key for each in source.zones],
            "mobs": int(found.tables.counters.mobs),
            "players": len(found.players),
            **source.status(),
            **viewport.bodies(),
            "census": viewport.census() if picked is None else [],
            "doors": get_doors(found),
            "news": viewport.events(
                each[found.key].outbound_events
                for tick, each in source.events
                if since < tick and found.key in each
            ),
            "brain_state": self._brain_state(viewport) if self._handle else None,
            "breaks": [each._asdict() for each in source.breakpoints.all],
            "hit": source.breakpoints.hit and source.breakpoints.hit._asdict(),
        }
        drawings = {
            name: _draw_overlay(each, viewport)
            for name, each in wanted.items()
            if not each.is_fixed
        }
        return frame | {
            "drawings": drawings | await self._draw_fixed_overlays(wanted, viewport, box)
        }

    async def diagram(self, zone: ZoneKey, kind: Index) -> Result | None:
        found = get_zone(self._source, zone)
        if kind >= len(found.template.roster):
            raise ValueError("the zone has no such kind")
        return state_diagram(found, kind)

    async def find(self, zone: ZoneKey, who: str, after: Key | None = None) -> Result:
        """Find an entity, trying `zone` first. For a kind, find the next one after key `after`."""
        zones = [get_zone(self._source, zone), *self._source.zones]
        start = None if after is None else row_for_key(zones[0], after)
        index, row = find_entity(zones, who.strip(), start)
        return {"zone": zones[index].key, "key": entity_key(zones[index], row)}

    async def costs(self, since: int) -> Result:
        """Return the microseconds per phase of each tick after `since`, and each brain's totals."""
        ticks = [
            (tick, {phase: round(1e6 * seconds) for phase, seconds in phases.items()})
            for tick, phases in self._source.times.history
            if tick > since
        ]
        work = {
            field: work_by_brain(self._source.zones, field)
            for field in ("thoughts", "instructions", "route_work")
        }
        return {"tick": self._source.zones[0].tick, "ticks": ticks, **work}

    def _pick(self, found: ZoneInstance, key: int | None) -> int | None:
        """Pick an entity and start tracing it. Return its row, or None if it is not in the zone."""
        if self._picked != (found.key, key):
            self.close()
        if key is None:
            return None
        self._picked = found.key, key
        self._source.watch(found.key, key)
        if (row := row_for_key(found, key)) is not None:
            if self._handle != handle_at_row(found, row):  # as when a player has revived
                self._unwatch()
            self._handle = handle_at_row(found, row)
            if found.tables.entities[row].handle:
                found.tracer.watch(row, self)
        else:
            self._handle = handle_for_key(key) or self._handle
        if self._source.forgets:
            found.tracer.hold(self._handle, self)
        return row

    def _brain_state(self, viewport: Viewport) -> Result:
        explanation = explain_entity(viewport.zone, self._handle).as_dict()
        if (row := viewport.picked) is None:
            absent = {"kind": None, "summary": "it is not in the zone at this moment"}
            return explanation | absent | {"name": self._name or explanation["name"]}
        entity, self._name = viewport.entities[row], explanation["name"]
        return explanation | {
            "kind": int(entity["kind"]),
            "at": (float(viewport.x[row]), float(viewport.y[row])) if entity["id"] else None,
            "health": (float(entity["health"]), float(entity["max_health"])),
            "items": viewport.zone.inventory(row),
        }

    async def _draw_fixed_overlays(
        self, wanted: dict[str, Overlay], viewport: Viewport, box: Box
    ) -> Result:
        zone, drawings = viewport.zone, {}
        inputs = _content_edition(zone), get_doors(zone), box, viewport.nav
        drawn, self._drawn = self._drawn, dict.fromkeys(wanted, inputs)
        for name, each in wanted.items():
            if each.is_fixed and drawn.get(name) != inputs:
                drawings[name] = await asyncio.to_thread(_draw_overlay, each, viewport)
        return drawings


def get_zone(source: InspectorSource, key: str) -> ZoneInstance:
    if not (source.zones and (found := find_zone(source.zones, key or source.zones[0].key))):
        raise ValueError("there is no such zone, or no longer")
    return found


def _content_edition(zone: ZoneInstance) -> str:
    """Return a digest of all the world's files. A fingerprint omits looks and line numbers."""
    world = zone.template.compiler.world
    return f"{zone.key} {world.sources.digest} {world.art.digest}"


def _overlays_named(names: str) -> dict[str, Overlay]:
    if unknown := [each for each in names.split() if each not in OVERLAYS]:
        raise ValueError(unknown_name("overlay", unknown[0][:20], OVERLAYS))
    return {name: OVERLAYS[name] for name in names.split()}


def _draw_overlay(overlay: Overlay, viewport: Viewport) -> Result:
    overlay.draw(viewport, debug_draw := DebugDraw(viewport))
    return {"shapes": debug_draw.shapes, "note": debug_draw.note}
