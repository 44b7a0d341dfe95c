"""Zones end up with the processes that were started for them."""

import asyncio
from types import SimpleNamespace

from harness.cluster import admin, cross
from harness.processes import teem
from harness.trading import piles_seen_by
from server.cluster import failback
from server.persistence.shared.directory import NodeInfo
from teem import Bot


async def test_a_standby_that_started_first_hands_each_zone_back_with_no_play_lost(
    cluster, tmp_path
):
    standby = await cluster.start(options=["--record", record := tmp_path / "r.rec"])
    async with (
        Bot.connect(standby.url, "ann", "secret", reconnect=0) as ann,
        Bot.connect(standby.url, "bob", reconnect=0) as bob,
    ):
        await ann.invite(bob.id)
        await bob.accept()
        await cross(bob, "cave")
        await bob.drop("coin", 5)
        nodes, counted = [cluster.launch("yard"), cluster.launch("cave")], 0
        async with asyncio.timeout(60):
            while len(standby.events("handed_over")) < 2:
                async with Bot.connect(standby.url, f"visitor {counted}", reconnect=0):
                    await asyncio.gather(ann.command("count"), bob.command("count"))
                counted += 1
        zones = (await admin(standby, "zones"))[0]["zones"]
        assert [each["holder"] for each in zones] == [each.url for each in (*nodes, standby)]
        assert [each["epoch"] for each in zones] == [2, 2, 1]
        assert all("resumes at tick" in str(each.log) for each in nodes)
        for bot in (ann, bob):
            await cross(bot, "attic")
            assert (bot.vars["tally"], bot.vars["logins"], bot.desyncs) == (counted, 1, 0)
            assert list(bot.party) == [ann.id, bob.id]
        await cross(bob, "cave")
        nodes[1].process.terminate()  # it is still their standby
        assert await nodes[1].ends() == 0
        await bob.stop()
        assert (bob.zone, bob.inventory["coin"]) == ("cave", 45)
        assert [each.health for each in piles_seen_by(bob)] == [5]
    standby.process.terminate()
    assert await standby.ends() == 0 and cluster.faults_logged() == []
    assert (await asyncio.to_thread(teem, "replay", record)).returncode == 0


def test_a_zone_never_moves_between_equals_and_ever_more_seldom_to_one_that_keeps_failing(
    monkeypatch,
):
    clock, own = SimpleNamespace(now=1e6), NodeInfo(1, "", ["yard", "cave"])
    monkeypatch.setattr(failback, "time", SimpleNamespace(monotonic=lambda: clock.now))
    policy = failback.FailbackPolicy(len(own.zones))

    def seconds_until_due(*others):
        began, listed = clock.now, [*others, own]
        while not policy.handbacks_due(["yard"], listed) and clock.now < began + 1000:
            clock.now += 1
        return clock.now - began

    assert seconds_until_due(NodeInfo(2, "", ["yard", "attic"]), NodeInfo(3, "", ["cave"])) == 1000
    waits = []
    for number in range(10, 20):
        waits.append(seconds_until_due(NodeInfo(number, "", ["yard"])))
        policy.record_handback("yard")
    assert waits == [3, 6, 12, 24, 48, 96, 192, 384, 600, 600]
    clock.now += failback.STABLE_SECONDS
    assert seconds_until_due(NodeInfo(20, "", ["yard"])) == 3
