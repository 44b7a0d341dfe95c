"""Standbys, pauses and drains."""

import asyncio
import signal
from contextlib import closing

import psycopg
import pytest

from harness.audit import audit
from harness.cluster import admin, cross, eventually
from harness.processes import fetch, metric, teem
from server.persistence.queries.save_batch import SaveBatch
from server.persistence.shared.leases import LEASE_SECONDS
from server.persistence.shared.store import ClusterBatch, SharedStore
from server.persistence.store import SupersededError
from teem import Bot, Hit

ARMED = "speed: 20", "speed: 20\n  abilities: [swat]"
OGRE = (
    "mobs: {post: {speed: 0}}",
    """abilities: {swat: {damage: 1, range: 2, cooldown: 0.3}}
mobs: {ogre: {health: 1000, abilities: [swat], brain: brute}}
brains: {brute: {rules: [{event: attacked, do: attack(target)}]}}""",
)


async def test_a_standby_takes_over_from_a_killed_or_frozen_holder_and_clients_reconnect(cluster):
    yard, cave = await cluster.start_each("yard", "cave")
    standby = await cluster.start("yard", "cave")
    assert standby.events("standing_by") and fetch(standby.port, "/healthz")[0] == 200
    async with (
        Bot.connect(standby.url, "ann", "secret") as ann,
        Bot.connect(standby.url, "bob") as bob,
        Bot.connect(standby.url, "cy") as cy,
    ):
        await ann.give(bob.id, "coin", 7)
        await ann.invite(bob.id)
        await bob.accept()
        await cross(bob, "cave")
        await eventually(lambda: audit(cluster.db).zones[bob.id] == {"cave"})
        ((holder,),) = cluster.rows("SELECT holder FROM leases WHERE zone = 'cave'")
        yard.kill()
        cave.send_signal(signal.SIGSTOP)
        # As if it had frozen within a save.
        with closing(psycopg.connect(cluster.db, application_name=f"teem {holder}")) as stuck:
            stuck.execute("SELECT * FROM leases WHERE zone = 'cave' FOR UPDATE")
            await eventually(
                lambda: ann.reconnections and bob.reconnections and cy.reconnections, 40
            )
        await asyncio.gather(ann.stop(), bob.stop(), cy.stop())
        states = [(each.zone, each.inventory["coin"]) for each in (ann, bob, cy)]
        assert states == [("yard", 43), ("cave", 57), ("yard", 50)]
        await ann.until(lambda: list(ann.party) == [ann.id, bob.id], 10)
        await bob.drop("coin", 57)
        cave.send_signal(signal.SIGCONT)
        assert await cave.ends() == 1
        assert "taken over the zone 'cave'" in cave.events("failed")[0]["message"]
        await cross(bob, "yard")
        assert audit(cluster.db).items["coin"] == 150 and "coin" not in bob.inventory
    assert (
        metric(standby.port, 'teem_zone_held{zone="cave"}') == 1 and cluster.faults_logged() == []
    )


def test_no_write_gets_past_an_epoch_that_is_no_longer_its_own(postgres):
    db = postgres.new_database()
    with closing(SharedStore(db)) as old, closing(SharedStore(db)) as new:
        assert (old.claim(["yard"]), new.claim(["yard"])) == (["yard"], [])
        old.commit_with(
            SaveBatch({}, {}, {}, {}, None, is_last=True), ClusterBatch({"yard": 9}, [], [], [])
        )
        assert new.claim(["yard"]) == ["yard"]
        late = (
            SaveBatch({}, {}, {"yard": {"late": True}}, {}, None),
            ClusterBatch({"yard": 9}, [], [], []),
        )
        for write in (
            lambda: old.commit_with(*late),
            lambda: old.add_guest("bob", "bob", "yard"),
            lambda: old.sweep(["yard"]),
        ):
            with pytest.raises(SupersededError):
                write()
        assert new.zones() == {}


async def test_a_holder_pauses_while_the_database_is_away_and_goes_on_with_nothing_lost(cluster):
    yard, standby = await cluster.start("yard"), await cluster.start("yard")
    async with Bot.connect(yard.url, "ann", "secret") as ann:
        await asyncio.to_thread(cluster.postgres.kill)
        await ann.drop("coin", 5)
        await yard.logs("paused")
        await ann.sync_clock()  # the pong comes after every frame that was sent before the pause
        tick, waiting = ann.tick, asyncio.create_task(ann.drop("coin", 1))
        assert fetch(yard.port, "/healthz")[::2] == (503, "paused\n")
        await eventually(lambda: metric(yard.port, "teem_save_age_seconds") > LEASE_SECONDS)
        assert ann.tick == tick
        await asyncio.to_thread(cluster.postgres.start)
        assert await waiting == tick + 1
        assert (ann.inventory["coin"], ann.reconnections) == (44, 0)
    assert not standby.events("holding") and cluster.rows("SELECT epoch FROM leases") == [(1,)]


async def test_a_drain_hands_a_fight_to_an_upgraded_standby_and_all_clients_follow(
    cluster, tmp_path
):
    cluster.world = cluster.write_world(OGRE, ARMED)
    cave, yard = await cluster.start("cave"), await cluster.start("yard")
    upgraded, record = (
        cluster.write_world(OGRE, ARMED, ("damage: 1,", "damage: 2,")),
        tmp_path / "r.rec",
    )
    standby = await cluster.start("yard", "cave", world=upgraded, options=["--record", record])
    async with (
        Bot.connect(yard.url, "ann", "secret") as ann,
        Bot.connect(yard.url, "bob", reconnect=0) as bob,
    ):
        await admin(cave, "spawn", "ogre", 6, 4)
        (ogre,) = await ann.until(
            lambda: [e for e in ann.entities.values() if e.kind == "ogre"], 10
        )
        await ann.attack(ogre.id)

        def hits(by):
            return [e.damage for e in ann.events if isinstance(e, Hit) and e.attacker == by]

        await ann.until(lambda: hits(ogre.id), 10)
        draining, counted = asyncio.create_task(admin(cave, "drain", "--zone", "yard")), 0
        while yard.process.poll() is None:
            await bob.command("count")
            counted += 1
        assert (await draining)[0]["handed_over"] == ["yard"] and await yard.ends() == 0
        ann.events.clear()
        await ann.until(lambda: 2 in hits(ogre.id) and hits(ann.id), 10)
        assert ann.entities[ogre.id].health < 1000 and "resumes at tick" in str(standby.log)
        assert (bob.vars["tally"], bob.vars["logins"], ann.reconnections) == (counted, 1, 0)
        await cross(bob, "cave")
        cave.process.terminate()
        assert await cave.ends() == 0
        await bob.stop()
        zones = (await admin(standby, "zones"))[0]["zones"]
        assert [(z["holder"], z["players"]) for z in zones] == [(standby.url, 1)] * 2 + [(None, 0)]
        await cross(bob, "yard")
    standby.process.terminate()
    assert await standby.ends() == 0 and cluster.faults_logged() == []
    for each in (record, f"{record}.1"):
        assert (await asyncio.to_thread(teem, "replay", each)).returncode == 0


async def test_a_drain_is_refused_where_it_would_leave_a_zone_down_unasked(cluster):
    holder = await cluster.start("yard", "cave")
    standby = await cluster.start("cave", "attic")
    _, done = await admin(holder, "drain", "--zone", "cave")
    assert done.returncode == 1 and "also runs yard" in done.stderr

    frozen = await cluster.start("yard", "attic")
    frozen.send_signal(signal.SIGSTOP)
    _, done = await admin(standby, "drain", "--zone", "cave")
    assert done.returncode == 1 and "no standby for yard answers" in done.stderr
    assert holder.process.poll() is None


async def test_a_character_with_set_aside_data_can_log_in_through_a_standby(cluster):
    await cluster.start("cave")
    newer = cluster.write_world(
        ("{coin: 50,", "{key: 1, coin: 50,"), ("  gem:", "  key: {}\n  gem:")
    )
    yard = await cluster.start("yard", world=newer)
    standby = await cluster.start("yard", world=newer)
    async with Bot.connect(yard.url, "ann", "secret") as ann:
        await cross(ann, "cave")
        assert "key" not in ann.inventory
    await eventually(lambda: not cluster.rows("SELECT 1 FROM residents"))
    async with Bot.connect(standby.url, "ann", "secret") as ann:
        await cross(ann, "yard")
        assert ann.inventory["key"] == 1
    assert cluster.faults_logged() == []
