"""Injects faults into a cluster while bots trade and change zones, and audits the database."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import product

import psycopg

from harness.audit import audit
from harness.cluster import ZONES, admin, cross, eventually, portal_to
from harness.trading import piles_seen_by, try_item_transfer
from teem import Bot, Disconnected, Refused

ACCOUNTS, GUESTS = 8, 4
FAULTS = [
    *product(("zone", "postgres", "nats"), ("kill", "freeze", "restart")),
    ("postgres", "failover"),
    ("postgres", "lossy failover"),
]
BEHIND_SECONDS = 0.3, 3.0
CALM_SECONDS = 0.5, 3.0  # between two faults
DOWN_SECONDS = 0.5, 8.0  # a lease lasts 5
PATIENCE_SECONDS = 120


@dataclass
class ChaosReport:
    crossings: int = 0
    audits: int = 0
    faults: Counter = field(default_factory=Counter)
    commands: Counter = field(default_factory=Counter)
    takeovers: int = 0
    reconnections: int = 0
    logged: Counter = field(default_factory=Counter)  # by event
    wrongs: list = field(default_factory=list)


async def travel(bot, bots, chance, done):
    """Deal for a while, and go on to another zone."""
    while True:
        try:
            for _ in range(chance.randint(2, 10)):
                others = [each for each in bots if each is not bot and each.id in bot.entities]
                with suppress(Refused):
                    await (
                        try_item_transfer(bot, others, chance, done)
                        if others
                        else bot.move_to(4, 4)
                    )
                await asyncio.sleep(chance.uniform(0, 0.2))
            with suppress(Refused):
                await bot.whisper(chance.choice(bots).id, "Still there?")
                done["whisper"] += 1
            with suppress(Refused, TimeoutError):
                here = bot.zone
                await bot.move_to(*portal_to(bot, chance.choice([z for z in ZONES if z != here])))
                await bot.until(lambda here=here: bot.zone != here, 1.5)
        except Disconnected:  # of one command, whose fate is unknown; or for good
            if not bot.connected:
                raise


async def supervise(rig):
    while True:
        await asyncio.sleep(0.3)
        for node in rig.nodes:
            if node.process.poll() is not None:
                node.start()


async def fail_over(pair, behind, down):
    await asyncio.to_thread(pair.stop_replicating if behind else pair.make_synchronous)
    await asyncio.sleep(behind)
    await asyncio.to_thread(pair.fail_over, down)
    await asyncio.to_thread(pair.rebuild_replica)


async def inject_fault(rig, target, fault, chance, down):
    seconds = chance.uniform(*down)
    if "failover" in fault:
        await fail_over(rig.pair, chance.uniform(*BEHIND_SECONDS) * ("lossy" in fault), seconds)
        return
    if target == "zone":
        holders = [n for n in rig.nodes if len(n.events("holding")) > len(n.events("handing_back"))]
        holders = holders or rig.nodes
        victim = chance.choice(holders).process
    else:
        victim = getattr(rig, target)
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


async def keep_auditing(rig, expected, characters, outcome):
    while True:
        await asyncio.sleep(0.2)
        with suppress(psycopg.Error):
            found = await asyncio.to_thread(audit, rig.db)
            outcome.audits += 1
            if found.items != expected:
                outcome.wrongs.append(f"the database has {found.items}, not {expected}")
            if found.zones.keys() != characters or {*map(len, found.zones.values())} != {1}:
                outcome.wrongs.append(f"the database has its characters so: {found.zones}")


async def census(rig, bots):
    """As the bots and the operator see it, once all is calm."""
    while True:
        who, _ = await admin(rig.nodes[0], "who")
        is_whole = who and not who["unreached"] and all(p["address"] for p in who["players"])
        if is_whole and len(who["players"]) >= len(bots):
            break
        await asyncio.sleep(0.5)
    for bot in bots:
        await bot.move_to(4, 4)
    await asyncio.sleep(1)
    who, _ = await admin(rig.nodes[0], "who")
    placed = sorted((each["id"], each["zone"]) for each in who["players"])
    seen = sorted((each.id, each.zone) for each in bots)
    items, scout = sum((Counter(bot.inventory) for bot in bots), Counter()), bots[0]
    for zone in ZONES:
        if scout.zone != zone:
            await cross(scout, zone)
        for pile in piles_seen_by(scout):
            items[pile.item] += pile.health
    return items, [f"the operator sees {placed}, and the bots {seen}"] * (placed != seen)


async def run(rig, crossings, seed, faults=FAULTS, down=DOWN_SECONDS):
    """It goes on until there have been that many crossings, and each of those faults."""
    with rig.replicated():
        return await play(rig, crossings, seed, faults, down)


async def play(rig, crossings, seed, faults, down):
    chance, outcome, due = random.Random(seed), ChaosReport(), []
    nodes = [*await rig.start_each(*ZONES), await rig.start(*ZONES)]
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        bots = []
        for number in range(ACCOUNTS + GUESTS):
            login = f"bot {number}", "a password" if number < ACCOUNTS else None
            joining = Bot.connect(nodes[number % 4].url, *login, reconnect=PATIENCE_SECONDS)
            bots.append(await stack.enter_async_context(joining))
        expected = sum((Counter(bot.inventory) for bot in bots), Counter())
        await eventually(lambda: audit(rig.db).items == expected)
        characters = {each.id for each in bots}
        watchers = supervise(rig), keep_auditing(rig, expected, characters, outcome)
        watching = [tasks.create_task(each) for each in watchers]
        travelling = [
            tasks.create_task(travel(bot, bots, random.Random(chance.random()), outcome.commands))
            for bot in bots
        ]
        while outcome.crossings < crossings or len(outcome.faults) < len(faults):
            await asyncio.sleep(chance.uniform(*CALM_SECONDS))
            due = due or chance.sample(faults, len(faults))
            target, fault = due.pop()
            await inject_fault(rig, target, fault, chance, down)
            outcome.faults[f"{fault} {target}"] += 1
            outcome.crossings = sum(each.crossings for each in bots)
        for each in travelling:
            each.cancel()
        async with asyncio.timeout(PATIENCE_SECONDS):
            items, wrongs = await census(rig, bots)
        outcome.wrongs += wrongs + [f"the bots see {items}, not {expected}"] * (items != expected)
        outcome.wrongs += [f"{each.desyncs} desyncs" for each in bots if each.desyncs]
        outcome.reconnections = sum(each.reconnections for each in bots)
        for each in watching:
            each.cancel()
    outcome.wrongs += [f"a process logged {each}" for each in rig.faults_logged()]
    outcome.takeovers = int(rig.rows("SELECT sum(epoch - 1) FROM leases")[0][0])
    lines = [each for node in rig.nodes for each in node.earlier_log + node.log]
    outcome.logged = Counter(each.get("event") for each in lines)
    outcome.logged["outdated"] = sum("passed between" in each["message"] for each in lines)
    return outcome
