"""A bot in a world that is set on another game's map, just as Tiled saved it."""

import math

import shapely

from teem import Bot, Hit
from tests.support.arena import HUNTER, WOLF, bake, world_data
from tests.support.servers import serving

PALACE, MARKET = (54.5, 42.5), (66.5, 84.5)


async def test_a_bot_crosses_the_mana_worlds_town_and_kills_a_maggot_that_is_drawn_there(shared):
    world = world_data(
        brain=HUNTER,
        player={"speed": 20, "view": 200},
        mobs={"Maggot": WOLF | {"health": 30, "sight": 3}},
    )
    town = {"map": str(shared / "tiled/manaworld/maps/001-1.tmx"), "entry": PALACE}
    templates = bake(world | {"zones": {"town": town}})
    ground = templates[0].map.ground
    assert not ground.covers(shapely.LineString([PALACE, MARKET]))

    async with serving(templates) as server, Bot.connect(server.url, name="ada") as bot:
        (maggot,) = (each for each in bot.entities.values() if each.kind == "Maggot")
        path = []

        def following(condition):
            return lambda: path.append(bot.me.position) or condition()

        await bot.move_to(*MARKET)
        await bot.until(following(lambda: bot.me.position == MARKET), 20)
        await bot.attack(maggot.id)
        await bot.until(following(lambda: maggot.id not in bot.entities), 20)

        abilities_used = {each.ability for each in bot.events if isinstance(each, Hit)}
        assert abilities_used == {"sword", "bite"}
        assert maggot.health == 0
        assert math.dist(path[0], path[-1]) > 40
        assert ground.covers(shapely.MultiPoint(path))
        assert shapely.distance(ground.boundary, shapely.points(path)).min() > 0.38
        assert bot.desyncs == 0
