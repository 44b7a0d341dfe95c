"""Races between processes, each put in its worst order by driving their parts in one process."""

from contextlib import AsyncExitStack

import pytest

from ai.data.lookups import RECORD, Needs
from server.cluster.node import ClusterConfig, ClusterNode
from server.persistence.queries.characters import SavedCharacter
from server.persistence.queries.save_batch import SaveBatch
from server.persistence.record_source import Request
from server.persistence.shared.store import ClusterBatch
from server.persistence.store import StoreError, SupersededError
from server.sim.data.character import Character
from server.sim.template.zone_template import bake_world, check_world
from tests.support.social_server import stored_records

BELL = "bell", "big"


class Process:
    """A node that holds one zone, and that saves and reads records only when it is told to."""

    def __init__(self, cluster, zone):
        config = ClusterConfig(cluster.db, [cluster.nats.url], "ws://127.0.0.1:{}/ws".format)
        self.node = ClusterNode(bake_world(check_world(cluster.world), only=[zone]), 1, config)
        self.autosave, self.source = self.node.autosave, self.node._new_record_source()
        self.save, self.store = self.autosave.save, self.autosave.store
        self.lent = self.autosave.backlog.records.lent

    async def ask(self, since=0.0, locks=True, waiter="writer"):
        """Ask for the bell, as a transaction that has waited `since` then. Return whether it may
        go on."""
        await self.source.answer({waiter: Request(Needs(((RECORD, *BELL),), locks), since)}, {})
        return waiter in self.lent

    def ring(self):
        """Do what the step that is given the answer would."""
        rings = (self.lent.pop("writer").values[RECORD, *BELL] or {"rings": 0})["rings"]
        self.autosave.on_records_written(self.node.realm.zones[0], {BELL: {"rings": rings + 1}})


@pytest.fixture
async def processes(cluster):
    async with AsyncExitStack() as stack:
        both = [Process(cluster, each) for each in ("yard", "cave")]
        for each in both:
            stack.push_async_callback(each.node._close)
            await each.node._begin(1)
        yield both


def rings(cluster):
    return stored_records(cluster.db)[BELL]["rings"]


async def test_the_longest_waiter_is_next_however_busy_the_holder_is(cluster, processes):
    busy, other = processes
    assert await busy.ask(since=1) and not await other.ask(since=2)
    await busy.save()  # its step has not had the answer yet
    assert not await other.ask(since=2)
    busy.ring()
    assert await busy.ask(since=3, locks=False, waiter="reader")
    await busy.save(), await other.save()
    cluster.rows("UPDATE record_locks SET until = until + 600")  # however slow this test is
    assert not await busy.ask(since=3) and await other.ask(since=2)
    other.ring()
    await other.save()
    assert await busy.ask(since=3)
    busy.ring()
    await busy.save()
    assert rings(cluster) == 3 and not cluster.rows("SELECT 1 FROM record_locks")


async def test_a_write_whose_commit_was_not_acknowledged_is_not_made_again(cluster, processes):
    first, second = processes

    def commit_unacknowledged(*batches):
        del first.store.commit_with
        first.store.commit_with(*batches)
        raise StoreError("the connection was lost")

    assert await first.ask()
    first.ring()
    first.store.commit_with = commit_unacknowledged
    assert not await first.autosave.try_save()
    assert await second.ask()
    second.ring()
    await second.save()
    with pytest.raises(StoreError):
        await first.ask()
    await first.save()
    assert rings(cluster) == 2 and await first.ask()
    first.ring()
    await first.save()
    assert rings(cluster) == 3


@pytest.mark.parametrize("has_written", [False, True])
async def test_a_lock_that_was_taken_over_is_not_regained_before_a_save(
    cluster, processes, has_written, monkeypatch
):
    """Or the save would pass its check, and undo the other process's write."""
    frozen, other = processes
    monkeypatch.setattr("server.cluster.world_data.GAP_SECONDS", 600)
    other.autosave.recovered_at = 0
    assert await frozen.ask()
    frozen.ring() if has_written else frozen.lent.clear()
    cluster.rows("UPDATE leases SET until = 1 WHERE zone = 'yard'")
    assert await other.ask()
    other.ring()
    await other.save()
    assert not await frozen.ask()
    if has_written:
        with pytest.raises(SupersededError):
            await frozen.save()
    else:
        await frozen.save()
        assert await frozen.ask()
    assert rings(cluster) == 1


async def test_a_process_stops_if_it_may_have_read_a_write_that_a_failover_lost(cluster, processes):
    """The replica has an earlier lock of this process, so the save's own check would pass."""
    reader, writer = processes
    assert await reader.ask()
    ((serial,),) = cluster.rows("SELECT serial FROM leases WHERE zone = 'yard'")
    reader.lent.clear()
    await reader.save()
    assert await writer.ask()
    writer.ring()
    await writer.save()
    assert await reader.ask()
    reader.ring()
    cluster.rows("DELETE FROM records")
    cluster.rows("UPDATE leases SET serial = %s WHERE zone = 'yard'", serial)
    with pytest.raises(SupersededError):
        await reader.save()
    assert stored_records(cluster.db) == {}


def saved_in(zone, coins):
    return SavedCharacter(Character(items={"coin": coins}, zone=zone), Character())


def commit(process, serial, characters, gone=(), arrived=()):
    """Commit a save of the cave's holder, whose world has no cellar."""
    batch = SaveBatch(characters, {}, {}, {}, None, gone=frozenset(gone), serial=serial)
    arrivals = dict.fromkeys(arrived, serial)
    own = ClusterBatch({"cave": 9}, [], [], [], 0, arrivals, ["yard", "cave", "attic"])
    process.store.commit_with(batch, own)


async def test_a_zone_can_be_removed_by_the_first_save_after_an_arrival_in_it(processes):
    _, cave = processes
    ann = cave.store.add_account("ann", "ann", "-", "-").character
    commit(cave, 10, {ann: saved_in("cellar", 1)})
    with pytest.raises(SupersededError):  # a character of an unknown zone is the first zone's
        commit(cave, 11, {ann: saved_in("cave", 2)}, arrived=[ann])
    commit(cave, 12, {ann: saved_in("cave", 2)}, gone=["cellar"], arrived=[ann])
    assert cave.store.characters([ann])[ann].read().character.items == {"coin": 2}


@pytest.mark.parametrize(("left_in", "owner"), [("cellar", "yard"), ("cave", "cave")])
async def test_a_login_sees_the_last_save_of_a_zone_that_is_removed_as_it_reads(
    processes, left_in, owner
):
    yard, cave = processes
    ann = cave.store.add_account("ann", "ann", "-", "-").character
    commit(cave, 10, {ann: saved_in("cellar", 1)})
    directory = yard.node.directory

    async def after_the_last_save(zone):
        del directory.has_zone
        commit(cave, 11, {ann: saved_in(left_in, 2)}, gone=["cellar"])
        return await directory.has_zone(zone)

    directory.has_zone = after_the_last_save
    saved, zone = await yard.node.logins._find_with_zone(ann)
    assert (saved.character.items, zone) == ({"coin": 2}, owner)
