"""Kills a server while bots trade and deal, and counts what survives each restart."""

import asyncio
import json
import random
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from harness.dealing import MODULES, containers_seen_by, found_guild, items_in, race, try_dealing
from harness.trading import piles_seen_by, try_item_transfer
from teem import Bot, Disconnected, Refused

NAMES = "ann", "bob", "cy", "di", "ed", "flo"
STARTING_ITEMS = {"coin": 50, "gem": 5, "ring": 2, "sabre": 1}
MAX_LOST_SECONDS = 1.0
PLAY_SECONDS = 1.0, 2.5  # before each kill
PAUSE_SECONDS = 0.05
WORLD = {
    "name": "Kills",
    **MODULES,
    "slots": ["hand"],
    "player": {
        "speed": 20,
        "items": STARTING_ITEMS,
        "vars": {"tally": {"default": 0, "seen_by": "owner"}},
    },
    "items": {
        "coin": {"lasts": 3600},
        "gem": {"lasts": 3600},
        "ring": {"lasts": 3600, "single": True},
        "sabre": {"lasts": 3600, "slot": "hand"},
    },
    "commands": {"count_to": {"args": {"many": "whole"}, "rate": 20, "do": "tally = many"}},
    # The drop limit is high, because a full hall would remove a pile that the census expects.
    "zones": {"hall": {"map": {"size": [6, 6]}, "entry": "anywhere", "max_drops_per_player": 16}},
}


@asynccontextmanager
async def serving(folder, db, *options):
    """Start a server in a new interpreter, and yield its process and URL."""
    command = "-m", "teem", "serve", folder, "--port", "0", "--db", db, *options
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.PIPE
    )
    try:
        log = b""
        while not (found := re.search(rb"ws://127.0.0.1:\d+/ws", log)):
            log += (line := await process.stderr.readline())
            if not line:
                raise RuntimeError(f"the server did not start:\n{log.decode()}")
        yield process, found[0].decode()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


def log_in(url, name):
    return Bot.connect(url, name, f"the password of {name}", reconnect=0)


async def play(bot, others, rng, counted, done):
    """Transfer items and count upwards until disconnected. `counted` gets each count's time."""
    with suppress(Disconnected):
        while True:
            with suppress(Refused):
                await try_item_transfer(bot, others, rng, done)
            with suppress(Refused):  # by the rate limit
                await bot.command("count_to", many=len(counted) + 1)
                counted.append(time.monotonic())
            await asyncio.sleep(PAUSE_SECONDS)


async def deal(bot, rng, done):
    with suppress(Disconnected):
        while True:
            await try_dealing(bot, NAMES, rng, done)
            await asyncio.sleep(PAUSE_SECONDS)


async def keep_racing(bots, rng, done):
    with suppress(Disconnected):
        while True:
            await race(bots, rng, done)


async def come_and_go(url, name, others, rng, done):
    """Log in and out repeatedly, so that some kills come just after a login or a logout."""
    with suppress(Disconnected, Refused, OSError):
        while True:
            async with log_in(url, name) as bot:
                for _ in range(rng.randint(1, 6)):
                    with suppress(Refused):
                        await try_item_transfer(bot, others, rng, done)
                await try_dealing(bot, NAMES, rng, done)
            done["leave"] += 1


async def census(bots):
    """Return the item counts by name, and a sorted (id, name) list of the item instances.

    Those in containers count too. Instances on the ground are picked up first.
    """
    first = bots[0]
    for pile in (each for each in piles_seen_by(first) if each.item in ("ring", "sabre")):
        await first.pick_up(pile)
        await first.until(lambda pile=pile: pile.id not in first.entities, 10)
    tick = await first.stop()
    for bot in bots:
        await bot.until(lambda bot=bot: bot.tick >= tick, 10)
    items = sum((Counter(bot.inventory) for bot in bots), Counter())
    for pile in piles_seen_by(first):
        items[pile.item] += pile.health
    containers = await containers_seen_by(bots)
    singles = [(each.id, each.item) for bot in bots for each in bot.singles.values()]
    singles += [(each["id"], each["item"]) for one in containers for each in one["singles"]]
    return items + items_in(containers), sorted(singles)


def seconds_lost(bot, counted, killed_at):
    """Return the age, at the kill, of the oldest confirmed count that was lost.

    `counted` is cut to the counts that survived.
    """
    kept = round(bot.vars["tally"])
    lost = killed_at - counted[kept] if kept < len(counted) else 0.0
    counted[:] = [*counted, killed_at][:kept]  # the last may have been saved, and never confirmed
    return max(lost, 0.0)


async def run(kills, seed, folder, db):
    """Return the item errors as text, the seconds lost at each kill, and the commands accepted."""
    rng, counts = random.Random(seed), {name: [] for name in NAMES}
    faults, losses, done, expected, killed_at = [], [], Counter(), None, 0.0
    for kill in range(kills + 1):
        options = ["--no-registration"] if kill else []
        async with serving(folder, db, *options) as (server, url), AsyncExitStack() as stack:
            bots = [await stack.enter_async_context(log_in(url, name)) for name in NAMES[:-1]]
            async with log_in(url, NAMES[-1]) as last_bot:
                if not kill:
                    await found_guild(*bots, last_bot)
                found = await census([*bots, last_bot])
            if kill:
                pairs = zip(bots, counts.values(), strict=False)
                losses.append(max(seconds_lost(*each, killed_at) for each in pairs))
                faults += [f"kill {kill}: {expected} became {found}"] * (found != expected)
            else:  # the starting items need time to be saved too
                await asyncio.sleep(MAX_LOST_SECONDS)
            expected = found
            if kill == kills:
                break
            async with asyncio.TaskGroup() as tasks:
                for bot, counted in zip(bots, counts.values(), strict=False):
                    others = [each for each in bots if each is not bot]
                    tasks.create_task(play(bot, others, random.Random(rng.random()), counted, done))
                    tasks.create_task(deal(bot, random.Random(rng.random()), done))
                tasks.create_task(keep_racing(bots, random.Random(rng.random()), done))
                tasks.create_task(
                    come_and_go(url, NAMES[-1], bots, random.Random(rng.random()), done)
                )
                await asyncio.sleep(rng.uniform(*PLAY_SECONDS))
                server.kill()
                killed_at = time.monotonic()
                await server.wait()
    return faults, losses, done


def measure(kills, seed=1, db=None):
    with tempfile.TemporaryDirectory() as folder:
        (world := Path(folder, "world")).mkdir()
        (world / "world.yaml").write_text(json.dumps(WORLD))
        return asyncio.run(run(kills, seed, world, db or Path(folder, "kills.db")))
