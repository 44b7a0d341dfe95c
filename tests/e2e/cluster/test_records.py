"""Records and channels across processes."""

import asyncio
import signal
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial

import psycopg
import pytest

from harness.audit import audit
from harness.cluster import WITH_MODULES, cross, eventually, portal_to
from harness.dealing import found_guild
from teem import Bot, Disconnected
from tests.support.net.bots import heard
from tests.support.social_server import PASSWORD, TIMEOUT, asks, messages, outcome, told

EDITS = (
    WITH_MODULES,
    ("name: Ring", "name: Ring\ntick_rate: 50\nchannels: {world: {}}"),
    ("mobs:", "records: {bell: {fields: {rings: 0}}}\nmobs:"),
    ("do: logins += 1}", "do: logins += 1}, {event: signal(alarm), do: tally += amount}"),
    (
        "commands:\n",
        """commands:
  alarm: {do: 'signal(alarm, amount=3, to=world)'}
  ring: {rate: 50, burst: 100, do: 'bell["big"].rings += 1'}
  listen: {rate: 50, burst: 100, do: 'send(self, bell, rings=bell["big"].rings)'}
""",
    ),
)


@pytest.fixture
async def bots():
    async with AsyncExitStack() as stack:
        yield stack


async def start(cluster, bots):
    """Return the nodes of two zones, and three of one guild: ann and bob in the first, and cy."""
    nodes = await cluster.start_each("yard", "cave", world=cluster.write_world(*EDITS))
    joining = (Bot.connect(nodes[0].url, e, PASSWORD, reconnect=0) for e in ("ann", "bob", "cy"))
    ann, bob, cy = [await bots.enter_async_context(each) for each in joining]
    await found_guild(ann, bob, cy)
    await ann.command("guild_deposit", what="gem")
    await cross(cy, "cave")
    return *nodes, ann, bob, cy


@contextmanager
def blocking(cluster, mode):
    """Hold up the writers of records, in the mode SHARE, or the readers too."""
    with psycopg.connect(cluster.db, target_session_attrs="primary") as connection:
        connection.execute(f"LOCK TABLE records IN {mode} MODE")
        yield


def locks(cluster, of):
    """Return whether each process that wants a record of that type holds it."""
    return sorted(
        e for (e,) in cluster.rows("SELECT is_held FROM record_locks WHERE type = %s", of)
    )


def send(bot, command, **arguments):
    return asyncio.create_task(outcome(bot.command(command, **arguments)))


async def when_available(bot, command, **arguments):
    async with asyncio.timeout(TIMEOUT):
        while (refusal := await send(bot, command, **arguments)) in ("unavailable", "too_fast"):
            await bot.stop()
    return refusal


async def test_talk_presence_and_races_between_two_processes(cluster, bots):
    _, _, ann, bob, cy = await start(cluster, bots)
    await cy.ignore("bob")
    for bot in (bob, ann, cy):
        await bot.command("guild_say", words="Hello")
    await ann.command("alarm")
    for bot, speakers in ((ann, {"ann", "bob", "cy"}), (cy, {"ann", "cy"})):
        await bot.until(lambda b=bot, s=speakers: {*dict(heard(b, "guild"))} == s, TIMEOUT)
        await bot.until(lambda bot=bot: bot.vars["tally"] == 3, TIMEOUT)
    assert (await asks(cy, "guild"))["zones"] == {"ann": "yard", "bob": "yard", "cy": "cave"}

    await ann.command("bank_deposit", what="ring")
    await ann.command("market_sell", what="gem", count=2, price=40)
    await ann.command("mail_item", to="cy", what="coin", count=5)
    await told(cy, "mail_arrived")  # and so the letter can be read
    assert [e["parcel"]["items"] for e in (await asks(cy, "mail"))["letters"]] == [{"coin": 5}]
    (listing,) = (await asks(cy, "market"))["listings"]
    for first, second, of, command, arguments, refusal in (
        (cy, bob, "listing", "market_buy", {"key": listing["key"]}, "no_listing"),
        (bob, cy, "guild", "guild_withdraw", {"what": "gem"}, "no_item"),
    ):
        await eventually(lambda of=of: locks(cluster, of) == [])
        with blocking(cluster, "SHARE"):  # the winner's write stays unsaved
            assert await send(first, command, **arguments) is None
            loser = send(second, command, **arguments)
            await eventually(lambda of=of: locks(cluster, of) == [False, True])
        assert await loser == refusal
    assert (await told(ann, "market_sold"))["price"] == 40
    assert [(e.inventory["coin"], e.inventory["gem"]) for e in (bob, cy)] == [(50, 6), (10, 7)]
    await eventually(lambda: not cluster.rows("SELECT 1 FROM record_locks"))
    assert audit(cluster.db).items == {"coin": 150, "gem": 15, "ring": 6, "sabre": 3}
    cluster.rows(
        "INSERT INTO records SELECT 'copy', key, fields FROM records WHERE type = 'letter'"
    )
    assert audit(cluster.db).items["coin"] == 155  # so the audit would notice

    await bob._connection.close()
    await eventually(lambda: len(cluster.rows("SELECT 1 FROM residents")) == 2)
    assert (await asks(cy, "guild"))["zones"] == {"ann": "yard", "cy": "cave"}
    assert cluster.faults_logged() == []


async def test_a_process_that_keeps_using_a_record_starves_no_other(cluster, bots):
    _, _, ann, bob, cy = await start(cluster, bots)
    rings, is_over = 0, False

    async def keep(bot, command):
        nonlocal rings
        while not is_over:
            await bot.command(command)
            rings += command == "ring"

    busy = asyncio.gather(keep(ann, "ring"), keep(bob, "listen"))
    refusals = [await send(cy, "ring") for _ in range(10)]
    is_over = True
    await busy
    assert refusals == [None] * 10 and rings and messages(bob, "bell")
    await eventually(lambda: locks(cluster, "bell") == [])
    assert await asks(cy, "listen", "bell") == {"rings": rings + 10}


async def test_a_waiting_command_that_another_has_overtaken_is_not_lost_in_a_handoff(cluster, bots):
    _, _, ann, _, cy = await start(cluster, bots)
    with blocking(cluster, "SHARE"):
        await cy.command("ring")
        x, y = portal_to(ann, "cave")
        await ann.move_to(x, y)
        waiting = send(ann, "ring")
        await eventually(lambda: locks(cluster, "bell") == [False, True])
        assert await outcome(ann.whisper("nemo", "Hello?")) == "no_target"
        with suppress(TimeoutError):  # time for a handoff that does not wait
            await ann.until(lambda: ann.zone == "cave", 1)
    assert await waiting is None
    await ann.until(lambda: ann.zone == "cave", TIMEOUT)
    assert await asks(ann, "listen", "bell") == {"rings": 2}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
async def test_the_unsaved_withdrawal_of_a_killed_or_frozen_holder_never_counts(cluster, bots, how):
    _, cave, ann, _, cy = await start(cluster, bots)
    ((holder,),) = cluster.rows("SELECT holder FROM leases WHERE zone = 'cave'")
    with blocking(cluster, "SHARE"):
        await cy.command("guild_withdraw", what="gem")
        cave.send_signal(how)
        waiting = asyncio.create_task(when_available(ann, "guild_withdraw", what="gem"))
        await eventually(lambda: locks(cluster, "guild") == [False, True])
        cluster.rows(  # as the timeouts would, some seconds later
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE application_name = %s",
            f"teem {holder}",
        )
        cluster.rows("UPDATE leases SET until = 1 WHERE zone = 'cave'")
    assert (await waiting, ann.inventory["gem"]) == (None, 5)
    if how == signal.SIGSTOP:
        await eventually(lambda: locks(cluster, "guild") == [])
        cave.send_signal(signal.SIGCONT)
        assert await cave.ends() == 1
        assert "taken over records" in cave.events("failed")[0]["message"]
    await eventually(lambda: locks(cluster, "guild") == [])
    assert audit(cluster.db).items["gem"] == 15


async def test_after_a_lossy_failover_a_lost_write_stops_its_process_and_no_lock_is_stuck(
    cluster, bots
):
    """The replica has the first zone's lock on the guild, and not the save that released it."""
    with cluster.replicated() as pair:
        yard, cave, ann, _, cy = await start(cluster, bots)
        await eventually(lambda: locks(cluster, "guild") == [])
        with blocking(cluster, "ACCESS EXCLUSIVE"):
            refused = send(ann, "guild_withdraw", what="sabre")
            await eventually(lambda: locks(cluster, "guild_card") == [True])
            await asyncio.to_thread(pair.stop_replicating)
        assert await refused in ("no_item", "unavailable")
        await cy.command("guild_withdraw", what="gem")
        await eventually(lambda: not cluster.rows("SELECT 1 FROM record_locks"))
        await asyncio.to_thread(pair.fail_over)
        assert await cave.ends() == 1
        assert "records passed between processes" in cave.events("failed")[0]["message"]
        await yard.logs("database_rewound")
        await eventually(lambda: not cluster.rows("SELECT 1 FROM record_locks"))
        assert await when_available(ann, "guild_withdraw", what="gem") is None
        await eventually(lambda: locks(cluster, "guild") == [])
        assert (audit(cluster.db).items["gem"], ann.inventory["gem"]) == (15, 5)
        with pytest.raises(Disconnected):
            await cy.stop()


async def test_an_ignore_list_keeps_out_mail_from_another_process(cluster, bots):
    _, _, ann, _, cy = await start(cluster, bots)
    query = "SELECT 1 FROM residents WHERE name = 'cy' AND ignored = %s"
    for change, stored, refusal in ((cy.ignore, '["ann"]', "ignored"), (cy.unignore, "[]", None)):
        await change("ann")
        await eventually(partial(cluster.rows, query, stored))
        assert await when_available(ann, "mail_send", to="cy", words="Boo") == refusal
