"""Admin commands while PostgreSQL is down, and with very many players."""

import asyncio
import signal
from contextlib import AsyncExitStack
from functools import partial

from harness import cluster as rigs
from harness.cluster import TOKEN, admin, cross, eventually
from harness.ports import free_port
from server.app.admin_commands import AdminCommands
from server.cluster.node import ClusterConfig, ClusterNode
from server.common.settings import ServerSettings
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.net.bots import heard, refusal


async def use_every_command(stack, first, other, take_away):
    """The commands go to `first`, and the players are in the cave, which `other` runs."""
    ann, bob, cy = bots = [
        await stack.enter_async_context(Bot.connect(first.url, name, password))
        for name, password in (("ann", "secret"), ("bob", None), ("cy", None))
    ]
    await asyncio.gather(*(cross(each, "cave") for each in bots))
    await take_away()
    commands = (
        *(["who"], ["zones"], ["explain", "ann"], ["announce", "Back soon."]),
        *(["mute", "ann"], ["ban", "eve"]),
    )
    answers = await asyncio.gather(*(admin(first, *each) for each in commands))
    answers += await asyncio.gather(
        *(admin(first, *each) for each in (["kick", "bob"], ["ban", "cy"], ["unban", "eve"])),
        admin(first, "drain", "--zone", "cave"),
    )
    assert [done.stderr for _, done in answers if done.returncode] == []
    who, zones, explained, *_ = (result for result, _ in answers)
    assert {each["name"] for each in who["players"]} == {"ann", "bob", "cy"}
    assert [each["players"] for each in zones["zones"]] == [0, 3, 0] and "ann" in explained["text"]
    assert all("will keep trying" in answers[each][1].stderr for each in (4, 5, 7, 8, 9))
    await eventually(lambda: "Back soon." in str(heard(ann, "announce")))
    await eventually(lambda: not (bob.connected or cy.connected))
    assert other.process.poll() is None and ann.desyncs == 0
    return ann


def stored_sanctions(cluster):
    return set(cluster.rows("SELECT sort, target FROM sanctions WHERE until IS NULL"))


async def test_a_lone_server_takes_commands_and_drains_only_once_it_can_save(cluster):
    cluster.nodes.append(alone := rigs.Node([cluster.world, "--db", cluster.db], free_port()))
    await alone.logs("listening")
    async with AsyncExitStack() as stack:
        ann = await use_every_command(
            stack, alone, alone, partial(asyncio.to_thread, cluster.postgres.stop)
        )
        assert await refusal(ann.say("Mmm.")) == "muted"
        assert (await admin(alone, "save"))[1].returncode == 1
        await asyncio.to_thread(cluster.postgres.start)
        assert await alone.ends() == 0
    assert stored_sanctions(cluster) == {("mute", "ann"), ("ban", "cy")}


async def test_a_cluster_takes_commands_while_postgresql_is_frozen(cluster):
    yard, cave = await cluster.start_each("yard", "cave")
    standby = await cluster.start("yard", "cave")

    async def freeze():
        cluster.postgres.send_signal(signal.SIGSTOP)
        await cave.logs("paused")

    async with AsyncExitStack() as stack:
        ann = await use_every_command(stack, yard, cave, freeze)
        assert "paused" in (await admin(yard, "spawn", "post", 4, 4, "--zone", "cave"))[1].stderr
        cluster.postgres.send_signal(signal.SIGCONT)
        assert await cave.ends() == 0 and standby.events("holding", zone="cave")
        assert await refusal(ann.say("Mmm.")) == "muted"
    assert (
        stored_sanctions(cluster) == {("mute", "ann"), ("ban", "cy")}
        and cluster.faults_logged() == []
    )


async def test_who_lists_more_players_than_fit_in_a_message_of_nats(cluster, monkeypatch):
    """Two processes have 60,000 each. Only the players are made up."""
    player = {"name": "狼" * 32, "id": 2**50, "address": "2001:db8::1", "zone": "yard"}

    async def who(self):
        return {"players": [player] * 60_000}

    monkeypatch.setattr(AdminCommands, "who", who)
    sharing = ClusterConfig(cluster.db, [cluster.nats.url], "ws://127.0.0.1:{}/ws".format)
    async with AsyncExitStack() as stack:
        for zone in ("yard", "cave"):
            templates = bake_world(check_world(cluster.world), only=[zone])
            node = ClusterNode(templates, 1, sharing, ServerSettings(admin_token=TOKEN))
            await stack.enter_async_context(node.running("127.0.0.1", 0))
            await eventually(lambda node=node: node.bus.is_connected)
        result, done = await admin(node, "who")
    assert done.returncode == 0 and result["players"] == [player] * 120_000
