"""A single server, with a real streaming replica that is promoted."""

import pytest

from harness.postgres import replicated
from server.persistence.store import Sanction, Store, StoreError, SupersededError
from tests.support.persistence.manual_server import ManualServer, world


@pytest.fixture
def pair(postgres):
    postgres.new_database()
    with replicated(postgres) as pair:
        yield pair


async def test_saves_lost_in_a_failover_are_rewritten_and_a_lost_account_goes_to_no_other_player(
    pair, caplog
):
    edited = world(("sight: 6", "sight: 7"))
    run = ManualServer(pair.db)
    for name in ("ann", "bob"):
        await run.join(name)
    run.leave("bob")
    await run.save(every_zone=True)
    pair.stop_replicating()
    run.server.reload(edited)  # so the copy of the world is lost too
    for name in ("bob", "gone", "playing"):
        await run.join(name)
    lost = {run.id("gone"), run.id("playing")}
    run.do("ann", "give", target=run.id("bob"), item="coin", count=3)
    for name in ("bob", "gone"):
        run.leave(name)
    run.server.autosave.backlog.add_sanction(ban := Sanction("ban", "eve", None, ""))
    await run.save(every_zone=True)
    pair.fail_over()

    with pytest.raises(StoreError):  # on the old connection
        await run.save()
    assert (await run.join("bob")).items["coin"] == 13  # though no save has found it out yet
    assert "lost the last 1 saves" in caplog.text and "lost in a failover" in caplog.text
    await run.server.logins.end_stale_sessions()
    await run.join("cy")
    assert run.id("cy") not in lost and not lost & run.zone.players.keys()
    await run.save()
    assert not (run.server.autosave.unsaved or run.server.autosave.health_problem)
    await run.crash()
    run = ManualServer(pair.db)
    assert run.resumed.losses == [] and run.store.sanctions() == [ban]
    assert [run.items(name)["coin"] for name in ("ann", "bob", "cy")] == [7, 13, 10]
    await run.crash()


async def test_a_server_leaves_a_read_only_node_and_keeps_a_database_that_lacks_its_start(pair):
    first, second = pair.primary, pair.replica
    Store(pair.db).close()
    pair.stop_replicating()
    run = ManualServer(second.url("world", first))
    await run.join("ann")
    run.do("ann", "drop", item="coin", count=4)
    await run.save()
    second.promote()
    first.set("default_transaction_read_only", "on")
    try:
        with pytest.raises(StoreError, match="read-only"):
            await run.save()
        await run.save()
    finally:
        first.set("default_transaction_read_only", "off")
    second.stop()
    second.start()
    assert not await run.server.autosave.try_save()
    later = ManualServer(second.url("world"))
    assert len(later.piles("coin")) == 1
    await later.crash()
    with pytest.raises(SupersededError):
        await run.save()
    await run.crash()
    Store(first.url("world")).close()  # its lock there has gone with its connection
