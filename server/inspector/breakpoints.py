"""Breakpoints, which pause the world when a mob enters a state."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from server.sim.queries.entity_lookup import entity_key
from server.sim.zone.instance import ZoneInstance
from world.core.constants import NONE

MAX_BREAKPOINTS = 16


class Breakpoint(NamedTuple):
    """A breakpoint. It names the kind and the state, so that it survives a reload."""

    mob: str
    state: str
    only: int | None  # an entity's key, or None for any mob of that kind
    zone: str | None = None  # that entity's zone, since entities' keys repeat between zones


class BreakpointHit(NamedTuple):
    zone: str
    key: int
    tick: int
    mob: str
    state: str


class Breakpoints:
    def __init__(self) -> None:
        self.all: list[Breakpoint] = []
        self.hit: BreakpointHit | None = None  # in the last tick

    def put(self, wanted: Breakpoint, is_on: bool) -> None:
        others = [each for each in self.all if each != wanted]
        if is_on and len(others) == MAX_BREAKPOINTS:
            raise ValueError(f"there are at most {MAX_BREAKPOINTS} breaks")
        self.all = others + [wanted] * is_on

    def check(self, zones: list[ZoneInstance], stepped: Container[str]) -> bool:
        """Set `hit`, and return whether a breakpoint was hit. Call this after each tick."""
        hits = (
            BreakpointHit(zone.key, key, zone.tick, each.mob, each.state)
            for each in self.all
            for zone in zones
            if zone.key in stepped and each.zone in (None, zone.key)
            for key in _keys_entering(zone, each)
            if each.only in (None, key)
        )
        self.hit = next(hits, None)
        return self.hit is not None


def _keys_entering(zone: ZoneInstance, wanted: Breakpoint) -> list[int]:
    """Return the keys of the mobs that entered the breakpoint's state in this tick.

    This reads the ring buffer of transitions, so it also finds a state that was left again within
    the tick.
    """
    template, tables = zone.template, zone.tables
    kinds = [kind for kind, entry in enumerate(template.roster) if entry.name == wanted.mob]
    rows = np.flatnonzero(np.isin(tables.entities["kind"][: tables.clock.rows_used], kinds))
    slots, columns = np.nonzero(np.asarray(tables.state_changes)["tick"][:, rows] == zone.tick)

    def path_to(state: int) -> list[str]:
        if state == NONE:
            return []
        parent = int(template.listing.states[state]["parent"])
        return [template.listing.state_sources[state].name, *path_to(parent)]

    found = []
    for slot, row in zip(slots.tolist(), rows[columns].tolist(), strict=True):
        switch = tables.state_changes[slot, row]
        before, after = path_to(switch.before), path_to(switch.after)
        if wanted.state in after[:1] or wanted.state in set(after) - set(before):
            found.append(entity_key(zone, row))
    return found
