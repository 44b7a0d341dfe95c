import math

import pytest

from teem import Bot, Refused
from teem.loadtest.light_bot import DirectConnection, LightBot
from tests.support.servers import serving


@pytest.mark.parametrize("piece", [1, 7, 100_000])
async def test_a_light_bot_agrees_with_a_full_one_however_its_bytes_are_split(piece, monkeypatch):
    whole = DirectConnection.data_received

    def in_pieces(connection, data):
        for start in range(0, len(data), piece):
            whole(connection, data[start : start + piece])

    monkeypatch.setattr(DirectConnection, "data_received", in_pieces)
    world = {"brain": {"enter": "wait(0.5); move_to(175, 20)"}, "wolves": [(170, 20)] * 9}
    async with (
        serving(**world) as server,
        Bot.connect(server.url, "full") as full,
        LightBot.connect(server.url, "light") as light,
    ):
        assert not any(light.mobs_near(16))
        await light.move_to(190, 36)
        await full.until(lambda: any(light.mobs_near(22)), 20)
        await full.until(
            lambda: full.entities[light.id].position == light.me.position == (190, 36), 20
        )
        mob = full.entities[next(light.mobs_near(22))]
        assert mob.position_at(math.inf) == (175, 20)
        with pytest.raises(Refused):
            await light.attack(full.id)
        await (await light._connection.ping())
