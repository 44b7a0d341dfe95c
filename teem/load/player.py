"""What one simulated player does."""

import math
import random
from collections.abc import Awaitable

from teem.bot import Bot
from teem.load.light import LightBot

COMMANDS_PER_SECOND = 2
REACH = 16  # of a walk, and of the search for a mob
ATTACK_SHARE = 0.5


def next_command(bot: Bot, chance: random.Random) -> Awaitable[int]:
    """Attack a mob within reach, or walk to a point within reach."""
    if chance.random() < ATTACK_SHARE and (mob := _mob_near(bot)):
        return bot.attack(mob)
    x, y = bot.me.position
    distance, angle = REACH * math.sqrt(chance.random()), chance.uniform(0, math.tau)
    return bot.move_to(x + distance * math.cos(angle), y + distance * math.sin(angle))


def _mob_near(bot: Bot) -> int | None:
    if isinstance(bot, LightBot):
        return bot.mob_near(REACH)
    mobs = (entity for entity in bot.entities.values() if entity.kind != "player")
    return next((mob.id for mob in mobs if bot.me.distance_to(mob) <= REACH), None)
