"""The inspector's requests that control time or change the world."""

from itertools import count
from typing import Annotated

from pydantic import Field

from protocol.commands import Coordinate, Name
from server.inspector.breakpoints import Breakpoint
from server.inspector.requests.queries import Index, Key, ZoneKey, get_zone
from server.inspector.sources.base import InspectorSource
from server.sim.data.inputs import GmSpawn, GmTeleport
from world.core.outcomes import Outcome
from world.parsing.diagnostics import unknown_name

NEEDS_DEVELOPMENT = "that works only on a server that was started with --dev"

Speed = Annotated[float, Field(ge=0.05, le=16)]
Ticks = Annotated[int, Field(ge=-1000, le=1000)]

_sequences = count(-1, -1)  # negative, because those of `teem admin` count upwards


class InspectorControls:
    def __init__(self, source: InspectorSource) -> None:
        self.requests = self.pace, self.step, self.seek, self.set_break, self.spawn, self.move
        self._source = source

    async def pace(self, paused: bool, speed: Speed | None = None) -> None:
        self._controllable_source().pace(paused, speed)

    async def step(self, ticks: Ticks = 1) -> None:
        await self._controllable_source().step(ticks)

    async def seek(self, tick: Index) -> None:
        await self._controllable_source().seek(tick)

    async def set_break(
        self, mob: Name, state: Name, on: bool, only: Key | None = None, zone: ZoneKey | None = None
    ) -> None:
        self._controllable_source().breakpoints.put(Breakpoint(mob, state, only, zone), on)

    async def spawn(
        self, zone: ZoneKey, name: Name, x: Coordinate, y: Coordinate, is_item: bool = False
    ) -> None:
        spec = get_zone(self._controllable_source(), zone).template.spec
        if name not in (known := spec.items if is_item else spec.mobs):
            raise ValueError(unknown_name("item" if is_item else "mob", name, known))
        await self._apply_input(zone, GmSpawn(next(_sequences), name, 1, x, y, is_item))

    async def move(self, zone: ZoneKey, key: Key, x: Coordinate, y: Coordinate) -> None:
        get_zone(self._controllable_source(), zone)
        await self._apply_input(zone, GmTeleport(next(_sequences), key, x, y))

    def _controllable_source(self) -> InspectorSource:
        if not self._source.can_pace:
            raise ValueError(NEEDS_DEVELOPMENT)
        return self._source

    async def _apply_input(self, zone: str, command: GmSpawn | GmTeleport) -> None:
        answers = (
            await self._source.apply_input(get_zone(self._source, zone).key, command)
        ).answers
        refusal = next(each.refusal for each in answers if each[:2] == (0, command.sequence))
        if refusal is Outcome.NO_ROOM:
            raise ValueError("the zone has no room for another, or no size class that fits it")
        if refusal:
            raise ValueError("it is dead, or has gone")
