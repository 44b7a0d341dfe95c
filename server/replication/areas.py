"""Tells clients about areas of effect: the shapes of casts, and the areas on the ground."""

import math
from collections.abc import Iterator
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from server.sim.zone.instance import ZoneInstance
from world.content.specs.abilities import AbilitySpec
from world.core.values import ValueType
from world.jit.rows import int_field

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
        self._count = int_field(zone.tables.clock, "ground_area_count")

    def resend(self, character: int) -> None:
        """Note that a client is getting a full view, which makes it forget its areas."""
        self._sent.pop(character, None)
        self._is_stale = True

    def changes(self) -> Iterator[tuple[int, list[dict[str, object]]]]:
        """After a step, yield each character whose areas have changed, with all that it can see."""
        tables = self._zone.tables
        if not (self._sent or self._count[0]):
            return
        areas = np.asarray(tables.ground_areas)[: self._count[0]]
        serials = areas["serial"].tolist()
        if (
            serials == list(self._described)
            and self._zone.tick % self._period
            and not self._is_stale
        ):
            return
        self._is_stale, before, self._sent = False, self._sent, {}
        self._described = {
            serial: self._described.get(serial) or self._describe(areas[index])
            for index, serial in enumerate(serials)
        }
        for character, shown in self._visible(areas):
            if shown:
                self._sent[character] = shown
            if shown != before.get(character, []):
                yield character, [self._described[each] for each in shown]

    def _visible(self, areas: NDArray[np.void]) -> Iterator[tuple[int, list[int]]]:
        players, serials = self._zone.players, list(self._described)
        if not serials:
            yield from ((character, []) for character in players)
            return
        rows, bodies = [each.row for each in players.values()], np.asarray(self._zone.tables.bodies)
        sizes = np.array([each["area"] for each in self._described.values()])
        gaps = np.hypot(*(bodies[axis][rows, None] - areas[axis] for axis in "xy")) - sizes
        is_near = gaps <= self._spec.player.view
        if len(serials) > MAX_SHOWN:
            farthest = np.argsort(gaps, kind="stable")[:, MAX_SHOWN:]
            np.put_along_axis(is_near, farthest, False, 1)
        for character, own in zip(players, is_near.tolist(), strict=True):
            yield character, list(compress(serials, own))

    def _describe(self, area: np.void) -> dict[str, object]:
        serial, source, x, y, dx, dy, ends_at = (
            area[name].item() for name in ("serial", "source", "x", "y", "dx", "dy", "ends_at")
        )
        values = self._zone.values
        name, caster = values.text(area["ability"]), values.plain(source, ValueType.ENTITY)
        own = {"id": serial, "ability": name, "caster": caster or 0, "until": ends_at}
        return own | describe_area(self._spec.abilities[name], x, y, math.atan2(dy, dx))
