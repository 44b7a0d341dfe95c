"""What one simulated player does."""

import math
import random
from collections.abc import Awaitable

from teem.bot import Bot

COMMANDS_PER_SECOND = 2
REACH = 16  # of a walk, and of the search for a mob
ATTACK_SHARE = 0.5


def next_command(bot: Bot, chance: random.Random) -> Awaitable[int]:
    """Attack the nearest mob within reach, or walk to a point within reach."""
    here = bot.me.position
    if chance.random() < ATTACK_SHARE:
        mobs = (entity for entity in bot.entities.values() if entity.kind != "player")
        distance, nearest = min(
            ((math.dist(here, m.position), m.id) for m in mobs), default=(math.inf, 0)
        )
        if distance <= REACH:
            return bot.attack(nearest)
    distance, angle = REACH * math.sqrt(chance.random()), chance.uniform(0, math.tau)
    return bot.move_to(here[0] + distance * math.cos(angle), here[1] + distance * math.sin(angle))
