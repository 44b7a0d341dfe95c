"""Tells clients about areas of effect: the shapes of casts, and the areas on the ground."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from server.sim.zone.instance import ZoneInstance
from world.content.specs.abilities import AbilitySpec
from world.core.values import ValueType

MAX_SHOWN = 64  # ground areas for one client; the nearest are chosen
UPDATES_PER_SECOND = 5  # of who can see which, while no area comes or goes


def describe_shape(ability: AbilitySpec) -> dict[str, object]:
    """Return the keys of an ability's shape, without those that have their default."""
    shape = ability.model_dump(include={"cone", "line", "ring"}, exclude_defaults=True)
    return {"area": ability.area, **shape}


def describe_area(ability: AbilitySpec, x: float, y: float, radians: float) -> dict[str, object]:
    place = {"x": round(x, 2), "y": round(y, 2), "direction": round(math.degrees(radians), 1)}
    return place | describe_shape(ability) | {"harmful": not ability.is_helpful}


class GroundAreaTracker:
    """Finds the clients whose set of visible ground areas has changed."""

    def __init__(self, zone: ZoneInstance) -> None:
        self._zone, self._spec = zone, zone.template.spec
        self._period = max(self._spec.tick_rate // UPDATES_PER_SECOND, 1)
        self._sent: dict[int, list[int]] = {}  # the serials that each client has, if any
        self._described: dict[int, dict[str, object]] = {}  # by serial
        self._is_stale = False

    def resend(self, character: int) -> None:
        """Note that a client is getting a full view, which makes it forget its areas."""
        self._sent.pop(character, None)
        self._is_stale = True

    def changes(self) -> Iterator[tuple[int, list[dict[str, object]]]]:
        """After a step, yield each character whose areas have changed, with all that it can see."""
        tables = self._zone.tables
        if not (len(tables.ground_areas) and (self._sent or tables.clock.ground_area_count)):
            return
        areas = np.asarray(tables.ground_areas)[: tables.clock.ground_area_count]
        serials = areas["serial"].tolist()
        if (
            serials == list(self._described)
            and self._zone.tick % self._period
            and not self._is_stale
        ):
            return
        self._is_stale, before, self._sent = False, self._sent, {}
        self._described = {
            serial: self._described.get(serial) or self._describe(area)
            for serial, area in zip(serials, areas, strict=True)
        }
        for character, shown in self._visible(areas):
            if shown:
                self._sent[character] = shown
            if shown != before.get(character, []):
                yield character, [self._described[each] for each in shown]

    def _visible(self, areas: NDArray[np.void]) -> Iterator[tuple[int, list[int]]]:
        players, bodies = self._zone.players, np.asarray(self._zone.tables.bodies)
        viewers = bodies[[each.row for each in players.values()]]
        sizes = [self._spec.abilities[self._name_of(each)].area for each in areas]
        gaps = np.hypot(*(viewers[axis][:, None] - areas[axis] for axis in "xy")) - sizes
        for character, own in zip(players, gaps, strict=True):
            near = np.flatnonzero(own <= self._spec.player.view)
            if len(near) > MAX_SHOWN:
                near = np.sort(near[np.argsort(own[near], kind="stable")[:MAX_SHOWN]])
            yield character, areas["serial"][near].tolist()

    def _name_of(self, area: np.void) -> str:
        return self._zone.values.text(area["ability"])

    def _describe(self, area: np.void) -> dict[str, object]:
        serial, source, x, y, dx, dy, ends_at = (
            area[name].item() for name in ("serial", "source", "x", "y", "dx", "dy", "ends_at")
        )
        name, caster = self._name_of(area), self._zone.values.plain(source, ValueType.ENTITY)
        own = {"id": serial, "ability": name, "caster": caster or 0, "until": ends_at}
        return own | describe_area(self._spec.abilities[name], x, y, math.atan2(dy, dx))
