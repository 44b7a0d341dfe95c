"""The built-in behaviours of simulated players."""

import math
import random

from teem.client.bot import Bot
from teem.client.errors import Refused
from teem.loadtest.light_bot import LightBot

COMMANDS_PER_SECOND = 2
STEERS_PER_SECOND = 10
TURN_SHARE = 0.1  # the share of steering commands that pick a new direction
REACH = 16  # the longest walk, and the radius of the search for a mob, in map units
ATTACK_SHARE = 0.5


class SteeringPlayer:
    """Holds a direction as on a stick, and picks another about once a second."""

    per_second = STEERS_PER_SECOND

    def __init__(self, bot: Bot, rng: random.Random) -> None:
        self._bot, self._rng, self._angle = bot, rng, rng.uniform(0, math.tau)

    async def act(self) -> None:
        if self._rng.random() < TURN_SHARE:
            self._angle = self._rng.uniform(0, math.tau)
        await self._bot.steer(math.cos(self._angle), math.sin(self._angle))


class FightingPlayer:
    per_second = COMMANDS_PER_SECOND

    def __init__(self, bot: Bot, rng: random.Random, friends: set[int]) -> None:
        self._bot, self._rng = bot, rng
        self._friends = friends  # mobs that cannot be attacked; all players share what they learn

    async def act(self) -> None:
        """Attack a mob within reach, or walk to a point within reach."""
        if self._rng.random() < ATTACK_SHARE and (mob := self._nearby_enemy()):
            try:
                await self._bot.attack(mob)
            except Refused as refusal:
                if refusal.reason == "friendly":
                    self._friends.add(mob)
                raise
            return
        x, y = self._bot.me.position
        distance, angle = (
            REACH * math.sqrt(self._rng.random()),
            self._rng.uniform(0, math.tau),
        )
        await self._bot.move_to(x + distance * math.cos(angle), y + distance * math.sin(angle))

    def _nearby_enemy(self) -> int | None:
        bot = self._bot
        if isinstance(bot, LightBot):
            near = bot.mobs_near(REACH)
        else:
            mobs = (
                entity
                for entity in bot.entities.values()
                if entity.kind != "player" and not entity.item
            )
            near = (mob.id for mob in mobs if bot.me.distance_to(mob) <= REACH)
        return next((mob for mob in near if mob not in self._friends), None)
