"""A recording of play with records and channels."""

import asyncio

from harness.dealing import found_guild
from server.replay.recorder import Recorder
from server.sim.data.inputs import Retry, RunQueue
from tests.support.persistence.recordings import open_recording
from tests.support.social_server import (
    TIMEOUT,
    asks,
    outcome,
    serving,
    social,
    travel,
    with_section,
)


async def play(server):
    ann, bob, cy = await server.join("ann", "bob", "cy")
    await found_guild(ann, bob, cy)
    await travel(cy)
    await ann.command("friend_add", who="cy")
    await cy.command("friend_add", who="ann")
    await ann.command("guild_say", words="Hello")
    await ann.command("guild_deposit", what="sabre")
    await asyncio.gather(*(outcome(e.command("guild_withdraw", what="sabre")) for e in (bob, cy)))
    await bob.command("bank_deposit", what="coin", count=7)
    await bob.command("mail_item", to="cy", what="gem", count=2)
    with server.database_down():
        await ann.command("score", points=1.5)
        assert await outcome(cy.command("mail")) == "unavailable"
    await server.settle()
    server.reload(social(with_section("params: {market_tax: 0.5}")))
    (letter,) = (await asks(cy, "mail"))["letters"]
    await cy.command("mail_take", key=letter["key"])
    await cy.command("market_sell", what="gem", count=7, price=30)
    (listing,) = (await asks(ann, "market"))["listings"]
    await asyncio.gather(
        *(outcome(e.command("market_buy", key=listing["key"])) for e in (ann, bob))
    )
    await cy.command("market_collect")
    await cy.until(lambda: cy.inventory["coin"] == 115, TIMEOUT)
    assert (await asks(bob, "leaderboard"))["scores"] == [1.5]
    assert (await asks(bob, "guild"))["zones"] == {"ann": "yard", "bob": "yard", "cy": "cave"}


async def test_a_recording_with_every_module_replays_exactly_with_no_database(db, tmp_path):
    file, hashes, kinds = tmp_path / "play.rec", {}, set()
    async with serving(db, recorder=Recorder(file, 10**8)) as server:

        def note():
            hashes[server.realm.tick] = server.realm.state_hash()
            kinds.update(type(each) for host in server.hosts for each in host.last_inputs)

        server.tick_loop.ticked.connect(lambda _: note())
        server.tick_loop.reloaded.connect(note)
        await play(server)
    playback, replayed = open_recording(file.read_bytes(), None), {}
    for _ in playback.play(playback.last_tick):
        replayed[playback.tick] = playback.state_hash()
    assert playback.mismatches == []
    assert replayed == hashes and {Retry, RunQueue} <= kinds
