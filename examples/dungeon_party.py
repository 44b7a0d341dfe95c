"""Five bots that clear the meadow's barrow: python examples/dungeon_party.py [URL] [--careless]

With `--careless`, they ignore the boss's warnings, and lose.
"""

import asyncio
import math
import sys
from contextlib import AsyncExitStack, suppress

from teem import Affected, Bot, Casting, Entity, Refused

PARTY = {"Wat": "warrior", "Cecily": "cleric", "Maud": "mage", "Miles": "mage", "Mabel": "mage"}
WAYPOINTS = (17, 18), (38, 18), (52, 18), (62, 18)  # the party gathers at each before it goes on
TOMB = 59, 1, 88, 35  # left, top, right, bottom
BOSS = "barrow_king"
MARGIN = 0.8  # to keep from the edge of a harmful area
SIGHT = 18
THINK_TICKS = 4


class Raider:
    """One bot's tactics: step out of danger, then do its class's job, then attack."""

    def __init__(self, bot: Bot, is_careless: bool) -> None:
        self.bot, self._is_careless = bot, is_careless
        self._doing: object = None  # so that the same order is not sent twice
        self._ready_at = dict.fromkeys(bot.abilities, 0.0)
        self._busy_until = 0.0
        self._cursed: set[int] = set()
        self._kick_until = 0

    def enemies(self, within: float) -> list[Entity]:
        undead = (each for each in self.bot.entities.values() if each.faction == "undead")
        return [each for each in undead if each.health and self.bot.me.distance_to(each) < within]

    def _read_events(self) -> None:
        while self.bot.events:
            event = self.bot.events.popleft()
            if isinstance(event, Affected) and event.effect == "withering":
                (self._cursed.add if event.seconds else self._cursed.discard)(event.bearer)
            elif isinstance(event, Casting) and event.ability in ("grave_bolt", "siphon"):
                self._kick_until = event.tick + self.bot.tick_rate

    async def think(self, enemies: list[Entity]) -> None:
        bot, me = self.bot, self.bot.me
        self._read_events()
        if self._is_dangerous(me.x, me.y):
            self._busy_until = 0
            await self._step_out()
        elif bot.tick < self._busy_until or await self._do_job(enemies):
            return
        elif enemies and not (self._doing == "dodging" and self._dangers(only_warnings=True)):
            victim = min(enemies, key=lambda each: (each.kind == BOSS, each.id))
            if me.player_class == "warrior":
                victim = next((each for each in enemies if each.kind == BOSS), victim)
            if self._doing != victim.id:
                await bot.attack(victim.id, using=[next(iter(bot.abilities))])
                self._doing = victim.id

    async def _do_job(self, enemies: list[Entity]) -> bool:
        me = self.bot.me
        boss = next((each for each in enemies if each.kind == BOSS), None)
        if me.player_class == "cleric":
            friends = (each for each in self.bot.entities.values() if each.player_class)
            hurt = max((e for e in friends if e.health), key=lambda e: e.max_health - e.health)
            if hurt.max_health - hurt.health > 50:
                return await self._cast("mend", hurt.id)
            return bool(self._cursed) and await self._cast("cleanse", min(self._cursed))
        if not boss or self._dangers(only_warnings=True):
            return False
        if me.player_class == "mage":
            return await self._cast("ice_lance", boss.position)
        if self.bot.tick < self._kick_until and await self._cast("kick", boss.id):
            return True
        return await self._cast("challenge", boss.id) or await self._cast("shield_wall", None)

    async def _cast(self, name: str, target: int | tuple[float, float] | None) -> bool:
        bot, ability = self.bot, self.bot.abilities[name]
        if bot.tick < self._ready_at[name] or bot.vars["mana"] < ability["cost"].get("mana", 0):
            return False
        self._busy_until = bot.tick + ability["cast_time"] * bot.tick_rate + 2
        self._ready_at[name] = self._busy_until + ability["cooldown"] * bot.tick_rate
        await bot.cast(name, target, seen_at=bot.tick)
        return True

    def _dangers(self, only_warnings: bool = False) -> list:
        if self._is_careless:
            return []
        theirs = (each for each in self.bot.areas if each.harmful and each.caster % 2 == 0)
        return [each for each in theirs if each.is_warning or not only_warnings]

    def _is_dangerous(self, x: float, y: float, margin: float = MARGIN / 2) -> bool:
        return any(each.contains(x, y, margin) for each in self._dangers())

    async def _step_out(self) -> None:
        me, (left, top, right, bottom) = self.bot.me, TOMB
        around = (
            (me.x + far * math.cos(turn), me.y + far * math.sin(turn))
            for far in range(1, 16)
            for turn in (math.tau * each / 16 for each in range(16))
        )
        inside = (each for each in around if left < each[0] < right and top < each[1] < bottom)
        if safe := next((each for each in inside if not self._is_dangerous(*each, MARGIN)), None):
            await self.bot.move_to(*safe)
            self._doing = "dodging"


async def enter(bots: list[Bot]) -> None:
    """Form a party, have the sexton train everyone, and go down."""
    leader = bots[0]
    for bot in bots[1:]:
        await leader.invite(bot.id)
        await bot.accept()

    async def go_down(bot: Bot) -> None:
        await bot.interact(next(e.id for e in bot.entities.values() if e.kind == "sexton"))
        await bot.until(lambda: bot.dialogue)
        await bot.choose("Train me.")
        await bot.move_to(9, 54)
        await bot.until(lambda: bot.zone == "barrow")

    await asyncio.gather(*map(go_down, bots))


async def fight(raiders: list[Raider], within: float) -> None:
    """Fight until no enemy is that near the party, or everyone is down or outside the tomb."""
    leader, was_boss = raiders[0].bot, within > SIGHT
    while True:
        able = [
            r for r in raiders if r.bot.me.health and (r.bot.me.x > TOMB[0] - 2 or not was_boss)
        ]
        enemies = {each.id: each for raider in able for each in raider.enemies(within)}
        if not enemies:
            return
        await asyncio.gather(*(think(each, list(enemies.values())) for each in able))
        await ticks(leader, THINK_TICKS)


async def think(raider: Raider, enemies: list[Entity]) -> None:
    with suppress(Refused):  # it may have been stunned just now, or its target may have died
        await raider.think(enemies)


async def ticks(bot: Bot, count: int) -> None:
    due = bot.tick + count
    await bot.until(lambda: bot.tick >= due)


async def gather_at(bots: list[Bot], x: float, y: float) -> None:
    async def walk(bot: Bot, own_y: float) -> None:
        await bot.until(lambda: bot.me.health)
        await bot.move_to(x, own_y)
        await bot.until(lambda: math.dist(bot.me.position, (x, own_y)) < 1)

    await asyncio.gather(*(walk(bot, y + place - 2) for place, bot in enumerate(bots)))


async def raid(url: str, is_careless: bool = False) -> bool:
    """Play the dungeon once, and return whether the party killed the boss."""
    async with AsyncExitStack() as stack:
        bots = [
            await stack.enter_async_context(Bot.connect(url, name, player_class=own))
            for name, own in PARTY.items()
        ]
        await enter(bots)
        raiders = [Raider(each, is_careless) for each in bots]
        for waypoint in WAYPOINTS:
            await gather_at(bots, *waypoint)
            await fight(raiders, 2 * SIGHT if waypoint == WAYPOINTS[-1] else SIGHT)
        await ticks(bots[0], THINK_TICKS)
        return any("barrow_blade" in each.inventory for each in bots)


if __name__ == "__main__":
    urls = [each for each in sys.argv[1:] if each != "--careless"]
    has_won = asyncio.run(
        raid(next(iter(urls), "ws://127.0.0.1:8765/ws"), "--careless" in sys.argv)
    )
    print("The king is dead." if has_won else "The party has fallen.")
