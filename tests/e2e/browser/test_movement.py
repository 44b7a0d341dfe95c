"""Walking and steering on the game page, and its prediction against the protocol's."""

import cmath
import random
import struct
from functools import cache

import pytest
from playwright.async_api import expect

from protocol.wall_collision import WallCollider
from teem import Bot
from tests.support.arena import bake, world_data
from tests.support.net.browser import (
    button,
    chat,
    drawn_at,
    enter,
    log_in,
    playing,
    screen_point,
    until,
)
from tests.support.servers import serving

HERE = "game.me.positionAt(game.replica.tick)"
# Each steer's error, if it and all since the last answer came in time. A late one is the fault of
# the machine's load, and the protocol allows it an error.
WATCH_ERRORS = """() => {
    const [asked, order] = [[], game.order.bind(game)];
    self.errors = [];
    game.order = (name, args, onAnswer) => order(name, args, (answer) => {
        onAnswer?.(answer);
        if (name !== "steer") return;
        asked.push(answer.tick === args.tick);
        if (asked.slice(-4).every(Boolean)) errors.push(game.pilot.error);
    });
}"""


@cache
def yard():
    """A wall at x = 12, whose doorway is from y = 14 to 18. There is mud on the way to it."""
    ground = {
        "size": [40, 60],
        "obstacles": [{"rect": [12, 6, 1, 8]}, {"rect": [12, 18, 1, 42]}],
        "doors": {"gate": {"rect": [12, 14, 1, 4]}},
        "terrain": {"mud": {"cost": 2, "areas": [{"rect": [0, 12, 12, 1.5]}]}},
    }
    commands = {"crank": {"args": {"which": "door"}, "do": "open_door(which)"}}
    zone = {"map": ground, "entry": [10, 9]}
    return bake(world_data(wolves=[], zone=zone, commands=commands, steer_seconds=2))


async def test_a_straight_walk_begins_at_once_and_a_click_walks_round_a_wall(visit):
    async with serving(yard()) as server:
        page = await enter(visit, server.page)
        # No message can be taken in while this script runs.
        x, y = await page.evaluate("""() => {
            game.pilot.position();
            game.pilot.walkTo(7, 9);
            const deadline = performance.now() + 20_000;
            while (game.pilot.position()[0] >= 9.5 && performance.now() < deadline);
            return game.pilot.position();
        }""")
        assert x < 9.5
        assert y == pytest.approx(9)
        await until(page, f"String({HERE}) === '7,9'")
        await drawn_at(page, 7, 9)

        await page.mouse.click(*await screen_point(page, 15, 9))
        await drawn_at(page, 15, 9)
        assert await page.evaluate("Math.min(...game.me.legs.map((leg) => leg.y))") < 600
        await until(page, "game.pilot.goal === null")


async def test_keys_slide_along_a_wall_through_mud_and_past_a_door_as_predicted(visit):
    async with serving(yard()) as server:
        page = await enter(visit, server.page)
        await page.evaluate(WATCH_ERRORS)
        await page.keyboard.down("d")
        await page.keyboard.down("ArrowDown")
        await until(page, f"{HERE}[1] > 19 && errors.length > 5")
        await page.evaluate("dispatchEvent(new Event('blur'))")
        await until(page, "!game.me.leg.dx && !game.me.leg.dy")
        x, y = await page.evaluate(HERE)
        assert x == pytest.approx(11.6, abs=0.02)
        assert max(await page.evaluate("errors")) < 0.02
        await drawn_at(page, x, y)

        through = "game.walls.walk([10, 16], [1, 0], 5)[0]"
        assert await page.evaluate(through) < 12
        await chat(page, "/crank gate")
        await until(page, f"{through} > 14.99")


async def test_a_pause_freezes_the_page_and_a_reload_of_the_world_is_followed(visit):
    async with serving(yard()) as server:
        page = await enter(visit, server.page)
        server.tick_loop.set_pace(True, 1)
        await expect(page.locator("#status")).to_contain_text("paused")
        await page.evaluate("sent = []; game.on({ sent: (name) => sent.push(name) })")
        await page.keyboard.down("a")
        await server.tick_loop.next_reports()
        await until(page, f"game.shownTick === {server.realm.zones[0].tick}")
        assert await page.evaluate("sent") == []
        late = await visit(server.page)
        await log_in(late, "bo")
        await expect(late.locator("#status")).to_contain_text("Waiting")
        await expect(late.locator("#stage")).to_be_hidden()
        await late.close()
        server.tick_loop.set_pace(False, 1)
        await until(page, f"{HERE}[0] < 9")
        await page.keyboard.up("a")

        server.reload(bake(world_data(wolves=[(100, 9)], name="Wide", player={"health": 300})))
        await expect(page.get_by_role("log")).to_contain_text("reloaded")
        await until(
            page, "game.map.bounds[2] === 200 && game.walls?.walk([10, 9], [1, 0], 5)[0] > 14"
        )
        await expect(page.get_by_role("meter", name="Health")).to_contain_text("/ 300")


async def test_the_arithmetic_agrees_with_the_protocol_page_and_with_python(visit):
    async with serving(yard()) as server:
        page = await enter(visit, server.page)
        sums, slid = await page.evaluate("""async () => {
            const { Replica } = await import("./page/client/state/replica.js");
            const { Walls } = await import("./page/client/movement/walls.js");
            const replica = new Replica({ kinds: [{}], variables: ["a", "b"], tick_rate: 20 });
            const ada = [1, 0, "ada", 200, 200, 5000, 2000, 2000, -300, 400, 100];
            replica.apply(["view", 7, [ada], [], [], [], [], [[1, 0, 2.5, 1, "é"]]]);
            return [replica.checksums(), new Walls([5, 0, 5, 10]).walk([2, 1], [0.6, 0.8], 8)];
        }""")
        assert sums == [24541582, 58930230]
        assert slid == pytest.approx([4.9994, 8.0002], abs=5e-5)

        map_message = await page.evaluate("game.map")
        for door in map_message["doors"].values():
            door["walls"] = struct.pack(f"<{len(door['walls'])}d", *door["walls"])
        walls, draw = (
            WallCollider(server.hosts[0].zone_info.walls, map_message),
            random.Random(1).uniform,
        )
        walks = [
            (complex(draw(1, 11), draw(1, 20)), cmath.rect(1, draw(0, 7)), draw(0, 20))
            for _ in range(500)
        ]
        ends = await page.evaluate(
            "(walks) => walks.map((each) => game.walls.walk(...each))",
            [[[at.real, at.imag], [way.real, way.imag], far] for at, way, far in walks],
        )
        expected = [walls.walk(*each) for each in walks]
        assert [complex(*each) for each in ends] == pytest.approx(expected, abs=1e-6)

        await page.evaluate("game.me.maxHealth += 1")
        await until(page, "game.checks.failed > 0 && game.me.maxHealth === 200")


async def test_the_page_follows_its_player_through_a_portal_and_steers_there(visit):
    data = world_data(
        wolves=[], zone={"entry": [10, 9], "portals": [{"at": [15, 9], "to": "cave"}]}
    )
    data["zones"]["cave"] = {"map": {"size": [12, 12]}, "entry": [3, 3]}
    async with serving(bake(data)) as server:
        page = await enter(visit, server.page)
        await page.evaluate("game.order('move_to', {x: 15, y: 9})")
        await expect(page.get_by_text("You come to Cave.")).to_be_visible()
        await until(page, "game.isLive && game.walls && game.map.bounds[2] === 12")
        await page.keyboard.down("d")
        await until(page, f"{HERE}[0] > 11")
        assert await page.evaluate("game.checks.failed") == 0


async def test_the_page_follows_a_redirect_transfers_between_processes_and_chats_across_them(
    visit, cluster
):
    yard, cave = await cluster.start_each("yard", "cave")
    page = await enter(visit, f"http://127.0.0.1:{cave.port}/", password="open sesame")
    async with Bot.connect(yard.url, "bob") as bob:
        await page.evaluate("game.order('move_to', {x: 14, y: 2})")
        await expect(page.get_by_text("You come to Cave.")).to_be_visible()
        await until(page, "game.isLive && !!game.walls")
        await bob.invite("ada")
        await button(page, "Accept").click()
        await expect(page.locator("#party")).to_contain_text("bob")
        await chat(page, "/p In the cave.")
        await bob.until(lambda: "In the cave." in str(bob.events), 10)
        await chat(page, "/who")
        log = page.locator("#log")
        await expect(log).to_contain_text("2 online: ada (Cave), bob (Yard)")
        await expect(log).to_contain_text("ada (party): In the cave.")
        await expect(log).not_to_contain_text("You are back.")
        await page.reload()
        await playing(page)
        await until(page, "game.welcome.zone.name === 'cave' && game.party.length === 2")
        assert await page.evaluate("game.checks.failed") == 0
