"""Injects faults into a cluster while bots trade, deal and change zones, and audits it."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import product

import psycopg

from harness.audit import audit
from harness.cluster import WITH_MODULES, ZONES, admin, cross, eventually, portal_to
from harness.dealing import containers_seen_by, found_guild, items_in, race, try_dealing
from harness.trading import piles_seen_by, try_item_transfer
from teem import Bot, Disconnected, Refused

ACCOUNTS, GUESTS = 8, 4
FAULTS = [
    *product(("zone", "postgres", "nats"), ("kill", "freeze", "restart")),
    ("postgres", "failover"),
    ("postgres", "lossy failover"),
]
LAG_SECONDS = 0.3, 3.0  # the replica's lag in a lossy failover
CALM_SECONDS = 0.5, 3.0  # between two faults
DOWN_SECONDS = 0.5, 8.0  # a lease lasts 5 s
SETTLING_SECONDS = 10
TIMEOUT_SECONDS = 120


@dataclass
class ChaosReport:
    crossings: int = 0  # zone transfers, as `Bot.crossings` counts them
    audits: int = 0
    faults: Counter = field(default_factory=Counter)
    commands: Counter = field(default_factory=Counter)
    takeovers: int = 0
    reconnections: int = 0
    logged: Counter = field(default_factory=Counter)  # by event
    errors: list = field(default_factory=list)


async def travel(bot, bots, rng, done):
    """Loop for ever: transfer some items, deal, whisper to a bot, and walk to another zone."""
    names = [each.welcome["name"] for each in bots[:ACCOUNTS]]
    while True:
        try:
            for _ in range(rng.randint(2, 10)):
                others = [each for each in bots if each is not bot and each.id in bot.entities]
                with suppress(Refused):
                    await (
                        try_item_transfer(bot, others, rng, done) if others else bot.move_to(4, 4)
                    )
                await asyncio.sleep(rng.uniform(0, 0.2))
            for _ in range(rng.randint(1, 4)):
                await try_dealing(bot, names, rng, done)
            with suppress(Refused):
                await bot.whisper(rng.choice(bots).id, "Still there?")
                done["whisper"] += 1
            with suppress(Refused, TimeoutError):
                here = bot.zone
                await bot.move_to(*portal_to(bot, rng.choice([z for z in ZONES if z != here])))
                await bot.until(lambda here=here: bot.zone != here, 1.5)
        except Disconnected:  # either one command's result is unknown, or the bot has given up
            if not bot.connected:
                raise


async def keep_racing(bots, rng, done):
    while True:
        with suppress(Disconnected):  # `travel` notices if a bot has given up
            await race(bots, rng, done)
        await asyncio.sleep(rng.uniform(0, 0.3))


async def supervise(cluster):
    """Restart any game server that has exited, as a container runtime would."""
    while True:
        await asyncio.sleep(0.3)
        for node in cluster.nodes:
            if node.process.poll() is not None:
                node.start()


async def fail_over(pair, behind, down):
    """Promote the replica, which lacks the last `behind` seconds, after `down` seconds."""
    await asyncio.to_thread(pair.stop_replicating if behind else pair.make_synchronous)
    await asyncio.sleep(behind)
    await asyncio.to_thread(pair.fail_over, down)
    await asyncio.to_thread(pair.rebuild_replica)


async def inject_fault(cluster, target, fault, rng, down):
    """Apply one of `FAULTS`. `down` is the range of its duration, in seconds."""
    seconds = rng.uniform(*down)
    if "failover" in fault:
        await fail_over(cluster.pair, rng.uniform(*LAG_SECONDS) * ("lossy" in fault), seconds)
        return
    if target == "zone":
        holders = [
            n for n in cluster.nodes if len(n.events("holding")) > len(n.events("handing_back"))
        ]
        holders = holders or cluster.nodes
        victim = rng.choice(holders).process
    else:
        victim = getattr(cluster, target)
    if fault == "freeze":
        victim.send_signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        victim.send_signal(signal.SIGCONT)
    elif target == "zone":
        victim.send_signal(signal.SIGKILL if fault == "kill" else signal.SIGTERM)
        await asyncio.sleep(seconds / 2)
    else:
        await asyncio.to_thread(victim.kill if fault == "kill" else victim.stop)
        await asyncio.sleep(seconds)
        await asyncio.to_thread(victim.start)


async def keep_auditing(cluster, expected, characters, report):
    """Check five times a second that no item or character is duplicated or lost."""
    while True:
        await asyncio.sleep(0.2)
        with suppress(psycopg.Error):
            found = await asyncio.to_thread(audit, cluster.db)
            report.audits += 1
            if found.items != expected:
                report.errors.append(f"the database has {found.items}, not {expected}")
            if found.zones.keys() != characters or {*map(len, found.zones.values())} != {1}:
                report.errors.append(f"the database has its characters so: {found.zones}")


async def census(cluster, bots):
    """Wait for the cluster to settle, and return the items that the bots can see.

    Also return a list of errors, which has one if the bots and `teem admin who` disagree on who is
    where.
    """
    while True:
        who, _ = await admin(cluster.nodes[0], "who")
        is_whole = who and not who["unreached"] and all(p["address"] for p in who["players"])
        if is_whole and len(who["players"]) >= len(bots):
            break
        await asyncio.sleep(0.5)
    for bot in bots:
        await bot.move_to(4, 4)
    for _ in range(SETTLING_SECONDS):  # a bot that had reached a portal may still be on its way
        await asyncio.sleep(1)
        who, _ = await admin(cluster.nodes[0], "who")
        placed = sorted((each["id"], each["zone"]) for each in who["players"])
        if placed == (seen := sorted((each.id, each.zone) for each in bots)):
            break
    items, scout = sum((Counter(bot.inventory) for bot in bots), Counter()), bots[0]
    items += items_in(await containers_seen_by(bots))
    for zone in ZONES:
        if scout.zone != zone:
            await cross(scout, zone)
        for pile in piles_seen_by(scout):
            items[pile.item] += pile.health
    return items, [f"the operator sees {placed}, and the bots {seen}"] * (placed != seen)


async def run(cluster, transfers, seed, faults=FAULTS, down=DOWN_SECONDS):
    """Run until there have been `transfers` zone transfers and every one of `faults`."""
    with cluster.replicated():
        return await play(cluster, transfers, seed, faults, down)


async def play(cluster, transfers, seed, faults, down):
    rng, report, due = random.Random(seed), ChaosReport(), []
    cluster.world = cluster.write_world(WITH_MODULES)
    nodes = [*await cluster.start_each(*ZONES), await cluster.start(*ZONES)]
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        bots = []
        for number in range(ACCOUNTS + GUESTS):
            login = f"bot {number}", "a password" if number < ACCOUNTS else None
            joining = Bot.connect(nodes[number % 4].url, *login, reconnect=TIMEOUT_SECONDS)
            bots.append(await stack.enter_async_context(joining))
        await found_guild(*bots[:ACCOUNTS])
        expected = sum((Counter(bot.inventory) for bot in bots), Counter())
        await eventually(lambda: audit(cluster.db).items == expected)
        characters = {each.id for each in bots}
        watchers = supervise(cluster), keep_auditing(cluster, expected, characters, report)
        watching = [tasks.create_task(each) for each in watchers]
        travelling = [
            tasks.create_task(travel(bot, bots, random.Random(rng.random()), report.commands))
            for bot in bots
        ]
        racing = keep_racing(bots[:ACCOUNTS], random.Random(rng.random()), report.commands)
        travelling.append(tasks.create_task(racing))
        while report.crossings < transfers or len(report.faults) < len(faults):
            await asyncio.sleep(rng.uniform(*CALM_SECONDS))
            due = due or rng.sample(faults, len(faults))
            target, fault = due.pop()
            await inject_fault(cluster, target, fault, rng, down)
            report.faults[f"{fault} {target}"] += 1
            report.crossings = sum(each.crossings for each in bots)
        for each in travelling:
            each.cancel()
        async with asyncio.timeout(TIMEOUT_SECONDS):
            items, errors = await census(cluster, bots)
        report.errors += errors + [f"the bots see {items}, not {expected}"] * (items != expected)
        report.errors += [f"{each.desyncs} desyncs" for each in bots if each.desyncs]
        report.reconnections = sum(each.reconnections for each in bots)
        for each in watching:
            each.cancel()
    report.errors += [f"a process logged {each}" for each in cluster.faults_logged()]
    report.takeovers = int(cluster.rows("SELECT sum(epoch - 1) FROM leases")[0][0])
    lines = [each for node in cluster.nodes for each in node.earlier_log + node.log]
    report.logged = Counter(each.get("event") for each in lines)
    stops = (each["message"] for each in lines if each.get("event") == "failed")
    report.logged["outdated"] = sum("passed between" in each for each in stops)
    return report
