"""`Pilot`: steering with client prediction and reconciliation."""

import math
from collections.abc import Awaitable
from typing import Protocol

from protocol.prediction import Point, Prediction
from protocol.private_state import Answer
from protocol.replica import Entity
from teem.client.errors import Refused


class Steerable(Protocol):
    """The part of `Bot` that a `Pilot` uses."""

    tick_rate: int

    @property
    def tick(self) -> int: ...
    @property
    def clock(self) -> float: ...
    @property
    def me(self) -> Entity: ...
    @property
    def speed(self) -> float: ...
    def steer(self, dx: float, dy: float, *, tick: int | None = None) -> Awaitable[Answer]: ...


class Pilot:
    """Steers a bot, and predicts its position ahead of the server. Get one from `Bot.pilot`."""

    def __init__(self, bot: Steerable, prediction: Prediction, lead_seconds: float) -> None:
        self.error = 0.0  # the distance between the last answer's position and its prediction
        self._bot, self._prediction = bot, prediction
        self._lead = lead_seconds * bot.tick_rate

    @property
    def position(self) -> Point:
        """Where to draw the player: its position when a command sent now would take effect."""
        self._catch_up()
        return self._prediction.position_at(self._bot.clock + self._lead)

    async def steer(self, dx: float, dy: float) -> Answer:
        """Steer like `Bot.steer`. `position` responds without waiting for the server's answer."""
        if not (math.isfinite(dx) and math.isfinite(dy)):
            raise Refused("bad_arguments", "dx and dy should be finite")
        self._catch_up()
        command = self._prediction.send(math.floor(self._bot.clock + self._lead) + 1, dx, dy)
        try:
            answer = await self._bot.steer(dx, dy, tick=command.tick)
        except Refused as refusal:
            tick, position = (
                refusal.tick or self._bot.tick,
                refusal.position or self._bot.me.position,
            )
            self._prediction.reconcile(command, tick, position, False)
            raise
        self.error = math.dist(command.expected, answer.position)
        self._prediction.reconcile(command, answer, answer.position, True)
        return answer

    def _catch_up(self) -> None:
        self._prediction.speed = self._bot.speed
        self._prediction.observe(self._bot.tick, self._bot.me.position)
