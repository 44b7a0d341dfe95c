"""Classes, and an account's several characters, through a real server."""

import pytest

from teem import Bot, Casting, Hit, Refused
from tests.support.net.clients import PASSWORD, TOKEN, admin, eventually, first_event, serving
from tests.support.yaml_worlds import baked_yaml

WORLD = """
max_characters: 3
tick_rate: 50
slots: [hand]
player:
  abilities: [jab]
  items: {coin: 1}
  vars: {level: {default: 1, seen_by: owner}}
classes:
  fighter: {health: 300, items: {sabre: 1}}
  mage: {health: 80, abilities: [cone], abilities_by_level: {2: [pool]}, teachable: [zap]}
abilities:
  jab: {damage: 1}
  zap: {range: 30, damage: 3, crit_chance: 1}
  cone: {area: 8, around: self, cone: 90, cast_time: 1, damage: 1, ground_target: true}
  pool: {range: 20, area: 2, duration: 30, damage: 1, ground_target: true}
items: {coin: {}, sabre: {slot: hand, requires: level >= 2}}
mobs: {post: {speed: 0, health: 1000}}
commands:
  grow: {do: level += 1}
  study: {do: learn(zap)}
  forget: {do: unlearn(cone)}
zones: {yard: {map: {size: [30, 30]}, entry: [5, 5], spawns: [{mob: post, at: [5, 20]}]}}
"""


def running(db=":memory:", *edits):
    return serving(db, baked_yaml(WORLD, *edits), admin_token=TOKEN)


async def reason_of(awaitable):
    with pytest.raises(Refused) as refused:
        await awaitable
    return refused.value.reason


async def log_in(server, **options):
    async with Bot.connect(server.url, "ann", PASSWORD, **options) as bot:
        return bot.me.name, bot.me.player_class, bot.me.max_health, list(bot.abilities)


async def test_each_character_keeps_its_own_class_and_abilities_through_a_restart(db):
    async with running(db) as server:
        async with Bot.connect(server.url, "ann", PASSWORD) as bot:
            await bot.create_character("Morgan", "mage")
            assert await bot.list_characters() == {"ann": "fighter", "Morgan": "mage"}
            assert (bot.inventory, list(bot.abilities)) == ({"coin": 1, "sabre": 1}, ["jab"])
        async with Bot.connect(server.url, "ann", PASSWORD, character="morgan") as bot:
            assert (bot.inventory, list(bot.abilities)) == ({"coin": 1}, ["cone", "jab"])
            assert await reason_of(bot.cast("pool", (9, 9))) == "no_ability"
            for command in ("grow", "study", "forget"):
                await bot.command(command)
            await bot.until(lambda: set(bot.abilities) == {"jab", "pool", "zap"}, 10)
    async with running(db) as server:
        assert await log_in(server, player_class="mage") == ("ann", "fighter", 300, ["jab"])
        name, own, health, abilities = await log_in(server, character="Morgan")
        assert (name, own, health, set(abilities)) == ("Morgan", "mage", 80, {"jab", "pool", "zap"})


async def test_a_character_from_before_there_were_classes_becomes_the_first_class(db):
    start, end = WORLD.index("classes:"), WORLD.index("abilities:\n  jab")
    async with running(
        db, (WORLD[start:end], ""), ("learn(zap)", "wait(0)"), ("unlearn(cone)", "wait(0)")
    ) as server:
        assert (await log_in(server))[1] is None
    async with running(db) as server:
        assert (await log_in(server))[:3] == ("ann", "fighter", 300)


async def test_bad_requests_about_characters_are_refused():
    async with (
        running() as server,
        Bot.connect(server.url, "ann", PASSWORD) as bot,
        Bot.connect(server.url, "guest") as guest,
    ):
        assert await reason_of(guest.create_character("Extra")) == "no_account"
        assert await reason_of(bot.create_character("Extra", "bard")) == "no_class"
        assert await reason_of(bot.create_character("guest")) == "name_taken"
        await bot.create_character("Second")
        await bot.create_character("Third")
        assert await reason_of(bot.create_character("Fourth")) == "too_many_characters"
        assert await reason_of(log_in(server, character="guest")) == "no_character"
        assert (
            await reason_of(Bot.connect(server.url, "Second", "a wrong guess").__aenter__())
            == "wrong_password"
        )
        assert await reason_of(Bot.connect(server.url, "Third").__aenter__()) == "name_taken"


async def test_deleting_a_character_needs_the_password_and_frees_its_name():
    async with running() as server, Bot.connect(server.url, "ann", PASSWORD) as bot:
        await bot.create_character("Second")
        assert await reason_of(bot.delete_character("Second", "a wrong guess")) == "wrong_password"
        assert await reason_of(bot.delete_character("ann", PASSWORD)) == "not_allowed"
        await bot.delete_character("Second", PASSWORD)
        async with Bot.connect(server.url, "Second") as guest:
            assert not guest.welcome["account"]


async def test_a_ban_on_one_character_reaches_the_accounts_others():
    async with running() as server:
        async with Bot.connect(server.url, "ann", PASSWORD) as bot:
            await bot.create_character("Second")
            await admin(server, "ban", {"name": "Second"})
            await eventually(lambda: not bot.connected)
        assert await reason_of(log_in(server)) == "banned"


async def test_an_item_is_refused_before_it_is_worn():
    async with running() as server, Bot.connect(server.url, "ann") as bot:
        with pytest.raises(Refused, match="sabre requires level >= 2"):
            await bot.equip("sabre")
        await bot.command("grow")
        await bot.equip("sabre")
        assert set(bot.equipment) == {"hand"}


async def test_a_client_is_told_shapes_facings_and_crits():
    async with running() as server, Bot.connect(server.url, "ann", player_class="mage") as bot:
        await bot.cast("cone", (5, 9))
        await first_event(bot, Casting)
        (area,) = bot.areas
        assert (area.is_warning, area.x, area.y, area.direction, area.cone) == (True, 5, 5, 90, 90)
        assert bot.me.facing == 90
        await bot.until(lambda: not bot.areas, 10)
        await bot.command("grow"), await bot.command("study")
        await bot.cast("zap", next(each for each in bot.entities.values() if each.kind == "post"))
        assert ((hit := await first_event(bot, Hit)).crit, hit.damage) == (True, 6)
        await bot.cast("pool", (9, 9), seen_at=bot.tick)
        await bot.until(lambda: bot.areas, 10)
        async with Bot.connect(server.url, "bob") as latecomer:
            await latecomer.until(lambda: latecomer.areas, 10)
            assert latecomer.areas == bot.areas
        assert bot.desyncs == 0
