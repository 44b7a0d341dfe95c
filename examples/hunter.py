"""A bot that hunts the meadow's small game: python examples/hunter.py [URL]

Or a hundred of them: teem load URL --bot examples/hunter.py
"""

import asyncio
import sys
from contextlib import suppress

from teem import Bot, Refused


async def play(bot: Bot) -> None:
    while True:
        game = [e for e in bot.entities.values() if e.kind in ("hen", "deer")]
        prey = min(game, key=bot.me.distance_to, default=None)
        with suppress(Refused):  # the prey may have died just now, or the hunter
            await (bot.attack(prey.id) if prey else bot.move_to(52, 48))
        await asyncio.sleep(1)
        if prey and prey.health == 0:
            print("killed a", prey.kind, "and now has", bot.inventory, flush=True)


async def hunt(url: str) -> None:
    async with Bot.connect(url, name="hunter") as bot:
        await play(bot)


if __name__ == "__main__":
    asyncio.run(hunt(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765/ws"))
