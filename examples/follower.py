"""The gallery's camp follower as a bot: python examples/follower.py [URL]"""

import asyncio
import random
import re
import sys
from contextlib import suppress

from teem import Bot, Invited, Refused, Said

NAME = "Wilkin"
SIGHT = 8
MONSTERS = {"rat", "rat_king", "lich", "skeleton", "acolyte"}
REPLIES = {
    "?": ["Who knows?", "Ask me after supper.", "I was about to ask you."],
    "!": ["No need to shout.", "Right away!", "Steady on!"],
    ".": ["Quite so.", "If you say so.", "I thought as much."],
}
OWN_NAME = "That is my name."
# Two followers would answer each other for ever, so these lines get no reply.
OWN_LINES = {OWN_NAME}.union(*REPLIES.values())


async def react(bot: Bot, event: object) -> None:
    if isinstance(event, Invited):
        await bot.accept(event.inviter)
    elif isinstance(event, Said) and event.text not in OWN_LINES:
        speaker = bot.entities.get(event.speaker)
        if speaker is None or speaker.kind != "player":
            return
        if re.search(rf"\b{NAME}\b", event.text, re.IGNORECASE):
            await bot.say(OWN_NAME)
        elif replies := REPLIES.get(event.text.rstrip()[-1:]):
            await bot.say(random.choice(replies))


async def act(bot: Bot) -> None:
    """Attack a nearby monster, or else follow the party leader, or else stand still."""
    monsters = [e for e in bot.entities.values() if e.kind in MONSTERS]
    monster = min(monsters, key=bot.me.distance_to, default=None)
    if monster and bot.me.distance_to(monster) < SIGHT:
        await bot.attack(monster, using=["sword"])
    elif bot.leader not in (None, bot.id):
        await bot.follow(bot.leader)
    else:
        await bot.stop()


async def serve(url: str) -> None:
    async with Bot.connect(url, name=NAME) as bot:
        while True:
            while bot.events:
                with suppress(Refused):  # the invitation may have lapsed
                    await react(bot, bot.events.popleft())
            with suppress(Refused):  # the monster may have died just now, or the follower
                await act(bot)
            await asyncio.sleep(0.25)


asyncio.run(serve(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765/ws"))
