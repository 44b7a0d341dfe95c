"""Opens copies of the meadow's dungeon in one server, leaves them idle, and then plays in some.

    python -m benchmarks.instances [--copies N] [--playing N] [--party N] [--seconds N]

The world is the meadow with two more commands, which put a player into the barrow and into its boss
fight. Each client is a real socket, and sends one command a second. Party leaders have accounts.
"""

import argparse
import asyncio
import shutil
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import psutil

from benchmarks.measurement import figures, pin, print_columns, served
from server.zones.instances import SETTLE_SECONDS
from teem import Refused
from teem.loadtest.light_bot import LightBot

MEADOW = Path(__file__).parents[1] / "maps" / "meadow"
COMMANDS = """
commands:
  delve: {do: level = 2; send_to_zone(barrow)}
  brawl:
    rules:
      - when: x < 58
        do: teleport(self, 70 + random(0, 3), 14 + random(0, 8))
      - when: in_danger
        do: step_out()
      - when: exists(nearest(mobs))
        do: attack(nearest(mobs))
"""
CLASSES = "warrior", "cleric", "mage", "mage", "mage"
PARTIES_AT_ONCE = 10
PASSWORD = "a long walk in the dark"


async def enter(stack, url, number, size):
    """Connect a party, and take it into a copy of its own."""
    bots = [
        await stack.enter_async_context(
            LightBot.connect(
                url,
                f"delver{number}x{each}",
                None if each else PASSWORD,  # a copy that only guests have visited ends with them
                player_class=CLASSES[each % 5],
            )
        )
        for each in range(size)
    ]
    for bot in bots[1:]:
        await bots[0].invite(bot.id)
        await bot.accept()
    for bot in bots:
        await bot.command("delve")
    for bot in bots:
        await bot.until(lambda bot=bot: bot.zone == "barrow", 60)
    return bots


async def in_batches(numbers, work):
    limit = asyncio.Semaphore(PARTIES_AT_ONCE)

    async def limited(number):
        async with limit:
            return await work(number)

    return await asyncio.gather(*map(limited, numbers))


async def brawl(bot, delay):
    await asyncio.sleep(delay)
    while True:
        with suppress(Refused):  # it is dead, or stunned
            await bot.command("brawl")
        await asyncio.sleep(1)


async def measure(server, args):
    async def over(seconds):
        return await asyncio.to_thread(server.over, seconds)

    async def visit(number):
        async with AsyncExitStack() as stack:
            await enter(stack, server.url, number, 1)

    await visit(0)  # so that what all copies share is already in memory
    await asyncio.sleep(SETTLE_SECONDS + 2)
    columns = {"no copies": await over(10)}
    before, space = server.sample(), server.process.memory_info().vms
    await in_batches(range(1, args.copies - args.playing), visit)
    columns["opening"] = figures(before, server.sample())
    async with AsyncExitStack() as stack:
        numbers = range(args.copies - args.playing, args.copies)
        parties = await in_batches(numbers, lambda n: enter(stack, server.url, n, args.party))
        bots = [bot for party in parties for bot in party]
        tasks = [asyncio.create_task(brawl(bot, n / len(bots))) for n, bot in enumerate(bots)]
        await asyncio.sleep(SETTLE_SECONDS)
        columns["in play"] = await over(args.seconds)
        for task in tasks:
            task.cancel()
    await asyncio.sleep(SETTLE_SECONDS + 35)  # one who quits in a fight stays for up to 30 s
    columns["all idle"], after = await over(10), server.sample()
    print_columns(columns)
    copies = int(after["teem_instances"])
    print(
        f"{copies} copies: {(after['memory'] - before['memory']) / 1e6 / copies:.2f} MB each,",
        end=" ",
    )
    print(
        f"and {(server.process.memory_info().vms - space) / 1e6 / copies:.1f} MB of address space"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=500)
    parser.add_argument("--playing", type=int, default=200)
    parser.add_argument("--party", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=30)
    with tempfile.TemporaryDirectory() as folder:
        world = Path(shutil.copytree(MEADOW, Path(folder, "meadow")))
        (world / "benchmark.yaml").write_text(COMMANDS)
        text = (world / "world.yaml").read_text()
        (world / "world.yaml").write_text(text.replace("include: [", "include: [benchmark.yaml, "))
        with served(str(world)) as server:
            pin(psutil.Process(), 1)
            asyncio.run(measure(server, parser.parse_args()))


if __name__ == "__main__":
    main()
