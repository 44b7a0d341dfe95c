"""A saved character gets in, though its zone has filled since."""

from contextlib import AsyncExitStack

from server.sim.template import zone_template
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot, TaskFailed
from tests.support.arena import bake, world_data
from tests.support.net.clients import PASSWORD, eventually, refusal, serving
from tests.support.paths import CASES

CASE = CASES / "full-zone-login"


async def enter_the_crypt(bot):
    await bot.move_to(9, 5)
    await bot.until(lambda: bot.zone == "crypt", 10)


async def test_a_character_whose_zone_is_full_enters_the_first_zone_with_the_reason():
    async with serving(world=bake_world(check_world(CASE))) as server:
        async with Bot.connect(server.url, "ann", PASSWORD) as ann:
            await enter_the_crypt(ann)
        async with Bot.connect(server.url, "bob") as bob:
            await enter_the_crypt(bob)
            async with Bot.connect(server.url, "ann", PASSWORD) as ann:
                assert (ann.zone, ann.me.position) == ("town", (5, 5))
                (failure,) = [each for each in ann.events if isinstance(each, TaskFailed)]
                assert (failure.command, failure.reason) == ("login", "full")


async def test_a_full_first_zone_has_spare_slots_only_for_returning_characters(monkeypatch):
    monkeypatch.setattr(zone_template, "MIN_SPARE_PLAYER_SLOTS", 1)
    world = bake(world_data(wolves=(), zone={"max_players": 1}))
    async with serving(world=world) as server, AsyncExitStack() as stack:
        for name in ("ann", "bob"):
            async with Bot.connect(server.url, name, PASSWORD) as bot:
                await bot.move_to(197, 38)
                await bot.until(lambda bot=bot: bot.me.x == 197, 10)
            await eventually(lambda: not server.realm.zones[0].players)
        await stack.enter_async_context(Bot.connect(server.url, "cy", PASSWORD))
        assert await refusal(server, "stranger") == "full"
        assert await refusal(server, "newcomer", PASSWORD) == "full"
        ann = await stack.enter_async_context(Bot.connect(server.url, "ann", PASSWORD))
        assert ann.me.position == (197, 38)
        assert await refusal(server, "bob", PASSWORD) == "full"
