import asyncio
import math
import random
from contextlib import asynccontextmanager
from functools import cache

import pytest
import shapely

from protocol.prediction import Prediction
from protocol.wall_collision import WallCollider
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.offline_zone import OfflineZone, baked
from tests.support.paths import ROOT
from tests.support.servers import serving

pytestmark = pytest.mark.slow

WALL = "zones: {field: {map: {obstacles: [{rect: [20, 5, 2, 20]}, {circle: [60, 20, 5]}]}}}"
MUD = """
effects: {mud: {duration: 9, speed: 0.5}, dazed: {duration: 1, stun: true}}
commands: {suffer: {args: {what: effect}, do: apply(what)}}
"""


@cache
def meadow():
    """The meadow world with its map, and none of its creatures."""
    obstacles = (ROOT / "maps" / "meadow" / "meadow.yaml").read_text().replace("\n", "\n      ")
    return baked(f"zones:\n  field:\n    entry: [20, 20]\n    map:\n      {obstacles}")[0]


def hold(table, client, dx, dy, seconds):
    for _ in range(round(seconds * 10)):
        client.send("steer", dx=dx, dy=dy)
        table.run(0.1)


@pytest.mark.parametrize("scale", [1e-320, 1e-3, 1, 200_000])
def test_a_body_moves_at_its_speed_whatever_the_vectors_length(scale):
    table = OfflineZone()
    ada = table.join("ada", 10, 10)
    hold(table, ada, 3 * scale, 4 * scale, 1)
    assert ada.at == pytest.approx((13, 14))
    assert table.zone.tables.counters.routes == 0


def test_steering_lapses_unless_it_is_renewed_and_zero_stops_it():
    table = OfflineZone("steer_seconds: 0.33")
    ada = table.join("ada", 10, 10)
    ada.do("steer", dx=1, dy=0)
    table.run(2)
    assert ada.at == pytest.approx((10 + 5 * 0.33, 10))
    ada.do("steer", dx=0, dy=1)
    ada.do("steer", dx=0, dy=0)
    table.run(1)
    assert ada.at[1] == pytest.approx(10.25)
    assert ada.replica.entities[ada.id].position == pytest.approx(ada.at, abs=0.01)


def test_a_body_slides_along_a_wall_and_round_its_end_but_stops_head_on():
    table = OfflineZone(WALL)
    ada = table.join("ada", 18, 20)
    hold(table, ada, 1, 0.1, 2)
    assert ada.at == pytest.approx((19.6, 20.16), abs=0.01)
    hold(table, ada, 1, 1, 0.5)
    assert ada.at == pytest.approx((19.6, 22.66), abs=0.01)
    hold(table, ada, 1, 1, 2)
    assert ada.at[0] > 23


def test_a_body_comes_to_rest_in_a_corner():
    table = OfflineZone()
    ada = table.join("ada", 3, 2)
    hold(table, ada, -1, -1, 2)
    assert ada.at == pytest.approx((0.4, 0.4), abs=0.005)


def test_no_rate_or_mix_of_commands_makes_a_body_faster():
    table, rng = OfflineZone(WALL), random.Random(1)
    ada = table.join("ada", 18, 20)
    steps = []
    for _ in range(300):
        for _ in range(rng.randrange(30)):
            ada.send("steer", dx=1, dy=rng.uniform(-1, 1))
            if rng.random() < 0.3:
                ada.send("move_to", x=99, y=20, tasks=rng.choice(["front", "back", "replace"]))
        before = ada.at
        table.run(0.05)
        steps.append(math.dist(before, ada.at))
    assert max(steps) == pytest.approx(0.25)


def test_a_slowed_body_steers_slowly_and_a_stunned_one_is_refused():
    table = OfflineZone(MUD)
    ada = table.join("ada", 10, 10)
    ada.do("steer", dx=1, dy=0)
    ada.command("suffer", what="mud")
    table.run(1)
    assert ada.at[0] == pytest.approx(10 + 0.25 + 0.45 * 2.5)
    ada.do("steer", dx=1, dy=0)
    ada.command("suffer", what="dazed")
    there = ada.at
    assert ada.do("steer", dx=1, dy=0) == "stunned"
    table.run(2)
    assert ada.at == there  # the steering that the stun put aside has lapsed meanwhile


def test_a_command_waits_for_its_tick_and_later_ones_wait_behind_it():
    table = OfflineZone()
    ada = table.join("ada", 10, 10)
    now = table.zone.tick
    sent = [
        ada.send("steer", dx=1, dy=0, tick=now + 4),
        ada.send("say", text="after"),
        ada.send("steer", dx=0, dy=0, tick=now + 10**9),
    ]
    table.run(2)
    assert [ada.answer(each)[2] - now for each in sent] == [4, 4, 21]
    assert ada.answer(sent[0])[3:] == [10.25, 10]


def test_a_refusal_has_the_tick_and_the_position_too():
    table = OfflineZone()
    ada = table.join("ada", 10, 12)
    ada.do("use", item="pelt")
    assert ada.events[-1][4:] == [table.zone.tick, 10, 12]


@pytest.mark.parametrize("seed", range(4))
def test_a_prediction_matches_each_answer_and_no_body_enters_a_wall(seed):
    """Commands and answers are each two ticks on their way. Walks start on corners too."""
    table, rng = OfflineZone(template=meadow()), random.Random(seed)
    walls, ground = table.host.zone_info.walls, table.zone.template.map.ground
    corners = shapely.get_coordinates(ground).tolist()
    ada, errors, clearances = table.join("ada", 20, 20), [], []
    for _ in range(12):
        x, y = rng.choice(corners)
        ada.put(min(max(x, 1), 159) + 0.01, min(max(y, 1), 109))
        ada.do("move_to", x=x, y=y)
        table.run(1)
        prediction, waiting = Prediction(WallCollider(walls), 20, 0.5), []
        prediction.speed = 5
        prediction.observe(table.zone.tick, ada.at)
        for step in range(40):
            if step % 5 == 0:
                angle = rng.choice([rng.uniform(0, 8), rng.randrange(8)]) * math.tau / 8
            dx, dy = round(math.cos(angle), 12), round(math.sin(angle), 12)
            command = prediction.send(table.zone.tick + 3, dx, dy)
            waiting.append((command, ada.send("steer", dx=dx, dy=dy, tick=command.tick)))
            for _ in range(rng.choice([1, 2, 2, 2, 12])):
                table.run(0.05)
                clearances.append(ground.boundary.distance(shapely.Point(ada.at)))
                assert ground.contains(shapely.Point(ada.at))
            while waiting and waiting[0][0].tick <= table.zone.tick - 2:
                command, sequence = waiting.pop(0)
                _, _, tick, *position = ada.answer(sequence)
                errors.append(math.dist(command.expected, position))
                prediction.reconcile(command, tick, position, True)
        table.run(1)
    assert max(errors) < 0.01
    assert min(clearances) > 0.3999
    assert sum(each < 0.44 for each in clearances) > len(clearances) / 10  # along walls


def test_a_prediction_recovers_from_a_late_command_and_from_a_teleport():
    prediction = Prediction(WallCollider(OfflineZone().host.zone_info.walls), 20, 0.5)
    prediction.speed = 5
    prediction.observe(0, (10, 10))
    command = prediction.send(2, 1, 0)
    prediction.reconcile(command, 4, (10.25, 10), True)
    assert prediction.position_at(100) == pytest.approx((12.5, 10))
    prediction.observe(50, (0.395, 30))  # which rounding has put inside the wall
    prediction.send(51, -1, 0)
    assert prediction.position_at(100) == pytest.approx((0.4, 30), abs=1e-4)


@asynccontextmanager
async def delayed(port, seconds):
    """Open a proxy to `port` that delays all bytes by `seconds` in each direction."""
    loop = asyncio.get_running_loop()

    async def carry(reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while (parcel := await queue.get())[1]:
                await asyncio.sleep(parcel[0] - loop.time())
                writer.write(parcel[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        while data := await reader.read(65536):
            queue.put_nowait((loop.time() + seconds, data))
        queue.put_nowait((0, b""))
        await delivering

    async def join(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        both = carry(reader, far_writer), carry(far_reader, writer)
        await asyncio.gather(*both, return_exceptions=True)

    async with await asyncio.start_server(join, "127.0.0.1", 0) as proxy:
        yield proxy.sockets[0].getsockname()[1]


async def test_a_bot_predicts_its_steering_along_walls_over_a_slow_link():
    """A busy machine can make a command late, which also spoils the prediction of those that are
    in flight behind it. Their errors are not counted."""
    templates, errors, places = bake_world(check_world(ROOT / "maps" / "meadow")), [], []
    on_time, in_flight = [], 8

    async def send(dx, dy, *, tick):
        answer = await Bot.steer(bot, dx, dy, tick=tick)
        on_time.append(answer == tick)
        return answer

    async def steer(dx, dy):
        places.append((await pilot.steer(dx, dy)).position)
        if all(on_time[-in_flight:]):
            errors.append(pilot.error)

    async with (
        serving(templates) as server,
        delayed(server.port, 0.1) as port,
        Bot.connect(f"ws://127.0.0.1:{port}/ws", "ada") as bot,
    ):
        await bot.move_to(14, 18)
        await bot.until(lambda: not bot.me.moving, 20)
        pilot, bot.steer = await bot.pilot(margin=0.4), send
        assert await bot.sync_clock() >= 0.2
        async with asyncio.TaskGroup() as sending:
            for way in [(-1, 1)] * 25 + [(1, 0.5)] * 10 + [(0, 0)]:  # past a house, to the palisade
                sending.create_task(steer(*way))
                due = bot.tick + 2
                await bot.until(lambda due=due: bot.tick >= due, 20)
        assert pilot.position == pytest.approx(bot.me.position, abs=0.02)
    assert max(errors) < 0.1
    assert sum(abs(x - 13.4) < 0.01 for x, _ in places) >= 3  # the house's east wall
