"""A cluster, with a real streaming replica that is promoted."""

import asyncio
from contextlib import closing, suppress

import pytest

from harness.audit import audit
from harness.cluster import ZONES, cross, eventually
from server.cluster.node import ClusterConfig, ClusterNode
from server.persistence.queries.characters import SavedCharacter
from server.persistence.queries.save_batch import SaveBatch
from server.persistence.shared.presences import Presence
from server.persistence.shared.store import ClusterBatch, Handoff, SharedStore
from server.persistence.shared.tickets import TransferTicket
from server.persistence.store import RewoundError, StoreError, SupersededError
from server.sim.data.character import Character
from server.sim.realm import account_character_id
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.persistence.sql import refuse_row_of


async def test_a_process_writes_its_lost_saves_again_unless_a_handoff_was_among_them(cluster):
    with cluster.replicated() as pair:
        yard, cave, attic = await cluster.start_each(*ZONES)
        async with (
            Bot.connect(yard.url, "ann", "secret") as ann,
            Bot.connect(yard.url, "bob", reconnect=0) as bob,
        ):
            async with Bot.connect(yard.url, "cy", "secret") as cy:
                await asyncio.gather(cross(ann, "attic"), cross(cy, "attic"))
                await asyncio.to_thread(pair.stop_replicating)
                await cy.give(ann.id, "coin", 7)
                await ann.until(lambda: ann.inventory["coin"] == 57, 10)
            await cross(bob, "cave")
            await eventually(lambda: len(cluster.rows("SELECT 1 FROM residents")) == 2)
            await asyncio.to_thread(pair.fail_over)
            for each in (yard, cave):
                assert await each.ends() == 1
                assert "passed between processes" in each.events("failed")[0]["message"]
            await attic.logs("database_rewound")
            await ann.drop("coin", 1)
            await eventually(lambda: len(cluster.rows("SELECT 1 FROM residents")) == 2)
            found = audit(cluster.db)
            assert found.zones == {ann.id: {"attic"}, bob.id: {"yard"}, cy.id: {"attic"}}
            assert (found.items["coin"], ann.reconnections) == (150, 0)
        async with Bot.connect(attic.url, "cy", "secret") as cy:
            assert cy.inventory["coin"] == 43
    assert cluster.faults_logged() == []


async def test_no_character_is_loaded_over_a_new_connection_until_a_save_has_succeeded(cluster):
    """A process that is about to stop would give a guest a new token, which nothing would store."""
    sharing = ClusterConfig(cluster.db, [cluster.nats.url], "ws://127.0.0.1:{}/ws".format)
    yard = ClusterNode(bake_world(check_world(cluster.world), only=["yard"]), 1, sharing)

    def fail(batch, roll):
        raise StoreError("not yet")

    async with yard.running("127.0.0.1", 0):
        yard.autosave.store.commit_with = fail
        await eventually(lambda: yard.autosave.health_problem)
        assert await yard.autosave.find(3) is None
        cluster.rows(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE application_name ~ '^teem'"
        )
        with suppress(StoreError):  # on its old connection
            await yard.directory.processes()
        with pytest.raises(StoreError, match="not yet"):
            await yard.autosave.find(3)
        del yard.autosave.store.commit_with
        await eventually(lambda: not yard.autosave.health_problem)
        assert await yard.autosave.find(3) is None


def save(store, zone, serial=1, previous=0, handoffs=()):
    batch = SaveBatch({}, {}, {zone: {}}, {}, None, serial=serial)
    return store.commit_with(batch, ClusterBatch({zone: 9}, [], [], handoffs, previous))


def test_a_lost_claim_is_made_again_unless_another_has_its_epoch_and_no_guest_is_numbered_twice(
    cluster,
):
    with (
        cluster.replicated() as pair,
        closing(SharedStore(cluster.db)) as old,
        closing(SharedStore(cluster.db)) as new,
    ):
        pair.stop_replicating()
        old.claim(["yard", "cave"])
        save(old, "yard")
        lost = old.add_guest("bob", "bob", "yard")
        pair.fail_over()
        for each in (old, new):
            with suppress(StoreError):  # on its old connection
                each.zones()
        assert new.claim(["cave"]) and new.claims["cave"].epoch == old.claims["cave"].epoch
        with pytest.raises(SupersededError):
            save(old, "cave")
        with pytest.raises(RewoundError):
            save(old, "yard", serial=2, previous=1)
        save(old, "yard", serial=3)
        assert new.claim(["yard"]) == [] and old.add_guest("cy", "cy", "yard") > lost


def test_a_character_whose_row_is_refused_is_not_handed_off_even_by_a_repeated_save(cluster):
    with closing(SharedStore(cluster.db)) as store:
        store.claim(["yard"])
        ann, bob = (store.add_account(name, name, "-", "-") for name in ("ann", "bob"))
        refuse_row_of(cluster.db, bob.id)
        saved = SavedCharacter(Character(items={"coin": 3}, zone="cave"), Character())
        handoffs = [
            Handoff(
                saved,
                Presence(key, name, name, "cave"),
                TransferTicket(name.encode(), key, name, True),
                1,
            )
            for key, name in ((account_character_id(each.id), each.name) for each in (ann, bob))
        ]
        for serial in (1, 2):
            save(store, "yard", serial, handoffs=handoffs)
            (kept,) = (each.read().character for each in store.zones()["yard"].refused.values())
            assert (kept.zone, kept.items) == ("yard", {"coin": 3})
    assert cluster.rows("SELECT name FROM tickets") == [("ann",)]
    assert dict(cluster.rows("SELECT name, zone FROM residents")) == {"ann": "cave", "bob": "yard"}
