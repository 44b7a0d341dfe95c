"""The shipped modules, played by bots on a real server."""

import asyncio

from harness.dealing import found_guild
from server.auth.bans import MUTE
from server.persistence.store import Sanction
from tests.support.net.bots import heard
from tests.support.social_server import (
    PASSWORD,
    TIMEOUT,
    asks,
    messages,
    outcome,
    serving,
    social,
    stored_records,
    told,
    travel,
    with_command,
    with_section,
)


async def test_mail_and_the_bank_outlast_a_restart(db):
    async with serving(db) as server:
        async with server.connect("bob"):
            pass
        (ann,) = await server.join("ann")
        (sabre,) = ann.singles
        assert await outcome(ann.command("mail_send", to="nemo", words="Hi")) == "no_character"
        await ann.command("mail_item", to="BOB", what=sabre, words="Für dich")
        await ann.command("bank_deposit", what="coin", count=60)
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        assert await told(bob, "mail_waiting") == {"letters": 1}
        (letter,) = (await asks(bob, "mail"))["letters"]
        assert (letter["sender"], letter["words"]) == ("ann", "Für dich")
        assert await outcome(ann.command("mail_take", key=letter["key"])) == "no_letter"
        takes = (outcome(bob.command("mail_take", key=letter["key"])) for _ in "12")
        assert await asyncio.gather(*takes) == [None, "no_item"]
        await bob.command("mail_delete", key=letter["key"])
        await ann.command("bank_withdraw", what="coin", count=15)
        assert (bob.inventory["sabre"], "sabre" in ann.inventory) == (2, False)
        assert (ann.inventory["coin"], ann.vars["bank"]["items"]) == (55, {"coin": 45})
        assert (await asks(bob, "mail"))["letters"] == []
    assert [of for of, _ in stored_records(db)] == ["mailbox"]


async def test_of_two_players_in_different_zones_one_gets_a_listing_or_a_vaults_last_gem(db):
    async with serving(db) as server:
        ann, bob, cy = await server.join("ann", "bob", "cy")
        await travel(cy)
        await found_guild(ann, bob, cy)
        await ann.command("guild_deposit", what="gem")
        await ann.command("market_sell", what="gem", count=2, price=40)
        (listing,) = (await asks(bob, "market"))["listings"]
        for command, arguments, refusal in (
            ("market_buy", {"key": listing["key"]}, "no_listing"),
            ("guild_withdraw", {"what": "gem"}, "no_item"),
        ):
            with server.database_frozen():  # so that both read the record before either writes
                racing = asyncio.gather(
                    *(outcome(e.command(command, **arguments)) for e in (bob, cy))
                )
                await server.waits_for(2)
            assert set(await racing) == {None, refusal}
        assert await told(ann, "market_sold") == {"what": "gem", "price": 40}
        await ann.command("market_collect")
        assert (ann.inventory["coin"], ann.inventory["gem"], cy.zone) == (138, 2, "cave")
        assert [bob.inventory[e] + cy.inventory[e] for e in ("coin", "gem")] == [160, 13]


async def test_friends_see_each_other_come_and_go(db):
    async with serving(db) as server:
        (ann,) = await server.join("ann")
        async with server.connect("bob") as bob:
            await ann.command("friend_add", who="bob")
            assert await told(bob, "friend_request") == {"who": "ann"}
            await bob.command("friend_add", who="ann")
            await travel(bob)
            assert (await asks(ann, "friends"))["friends"] == {"bob": "cave"}
        assert await told(ann, "friend_presence") == {"who": "bob", "is_online": False}
        assert (await asks(ann, "friends"))["friends"] == {"bob": ""}
        await server.join("bob")
        await ann.until(lambda: messages(ann, "friend_presence")[-1]["is_online"], TIMEOUT)


async def test_a_channel_has_the_limits_of_chat(frozen_rate_limits):
    async with serving(":memory:") as server:
        ann, bob, cy, di = await server.join("ann", "bob", "cy", "di")
        await found_guild(ann, bob, cy)
        await travel(bob)
        await cy.ignore("bob")
        assert await outcome(di.command("guild_say", words="Me too")) == "not_member"
        said = [await outcome(bob.command("guild_say", words=str(n))) for n in range(20)]
        spoken = said.index("too_fast")
        assert spoken and await outcome(bob.say("Aloud")) == "too_fast"
        await ann.command("guild_say", words="Enough")
        for each in (ann, cy):
            await each.until(lambda e=each: ("ann", "Enough") in heard(e, "guild"), TIMEOUT)
        assert heard(ann, "guild")[:-1] == [("bob", str(n)) for n in range(spoken)]
        assert (heard(cy, "guild"), heard(di, "guild")) == ([("ann", "Enough")], [])
        server.logins.sanctions.put(Sanction(MUTE, "cy", None, "Too loud"))
        assert await outcome(cy.command("guild_say", words="Hi")) == "muted"
        assert await outcome(cy.command("mail_send", to="ann", words="Hi")) == "muted"


async def test_a_player_in_a_portal_misses_nothing_that_is_published():
    edits = (
        with_section("channels: {world: {}}"),
        with_command("""flee: {do: 'chat(world, "Bye"); send(world, fled); send_to_zone(cave)'}"""),
    )
    async with serving(":memory:", *edits) as server:
        (ann,) = await server.join("ann")
        await ann.command("flee")
        await ann.until(lambda: ann.zone == "cave", TIMEOUT)
        await ann.stop()
        assert (heard(ann, "world"), messages(ann, "fled")) == ([("ann", "Bye")], [{}])


async def test_a_deleted_account_leaves_no_record_that_it_was_the_key_of(db):
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        for each in (ann, bob):
            await each.command("score", points=5)
        await ann.command("friend_add", who="bob")
        await ann.command("mail_send", to="bob", words="A secret")
        await bob.command("market_sell", what="gem", price=3)
        await found_guild(ann, bob)
        await server.autosave.save()
        async with server.autosave._saving:  # its last write is still unsaved when it goes
            server.autosave.on_records_written(
                server.realm.zones[0], {("mailbox", f"bob#{bob.id}"): {}}
            )
            await bob.delete_account(PASSWORD)
        assert (await asks(ann, "leaderboard"))["names"] == ["ann"]
    assert [key for _, key in stored_records(db) if key.startswith("bob#")] == []
    assert {"letter", "listing"}.isdisjoint(of for of, _ in stored_records(db))


async def test_a_deleted_characters_record_is_gone_at_once(db):
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        await found_guild(ann, bob)
        await ann.delete_account(PASSWORD)
        assert await outcome(bob.command("guild_rank", who="bob", rank=4)) is None


async def test_mail_is_refused_by_one_who_ignores_the_sender_online_or_not(db):
    async with serving(db) as server:
        (ann,) = await server.join("Ann")
        async with server.connect("bob") as bob:
            await bob.ignore("ann")
            assert await outcome(ann.command("mail_send", to="bob", words="Boo")) == "ignored"
        assert await outcome(ann.command("mail_send", to="bob", words="Boo")) == "ignored"
    async with serving(db) as server:
        (ann,) = await server.join("Ann")
        assert await outcome(ann.command("mail_send", to="bob", words="Boo")) == "ignored"
        (bob,) = await server.join("bob")
        await bob.unignore("ann")
        assert await outcome(ann.command("mail_send", to="bob", words="Sorry")) is None


async def test_a_removed_item_jams_nothing_and_comes_back_with_its_type(db):
    async with serving(db) as server:
        ann, bob = await server.join("ann", "bob")
        await found_guild(ann)
        await ann.command("bank_deposit", what="gem")
        await ann.command("guild_deposit", what="gem")
        await ann.command("mail_item", to="bob", what="gem")
        await ann.command("market_sell", what="gem", price=9)
        server.reload(social(("  gem: {}\n", ""), ("gem: 5, ", "")))
        (letter,) = (await asks(bob, "mail"))["letters"]
        (listing,) = (await asks(bob, "market"))["listings"]
        assert letter["parcel"]["items"] == ann.vars["bank"]["items"] == {}
        assert await outcome(bob.command("market_buy", key=listing["key"])) == "no_listing"
        await ann.command("market_cancel", key=listing["key"])
        await bob.command("mail_delete", key=letter["key"])
        await ann.command("guild_leave")
        server.reload(social())
        await ann.command("bank_withdraw", what="gem")
        assert ann.inventory["gem"] == 2


async def test_a_guild_outlives_its_deleted_leader_and_then_frees_its_name(db):
    async with serving(db) as server:
        ann, bob, cy = await server.join("ann", "bob", "cy")
        await ann.command("guild_found", title="Owls")
        await ann.command("guild_invite", who="bob")
        await bob.command("guild_join", title="Owls")
        await bob.command("guild_deposit", what="gem")
        await ann.delete_account(PASSWORD)
        assert await outcome(cy.command("guild_found", title="owls")) == "guild_name_taken"
        await bob.command("guild_rank", who="bob", rank=4)
        await bob.delete_account(PASSWORD)
        await cy.command("guild_found", title="owls")
        assert (await asks(cy, "guild"))["ranks"] == {"cy": 4}
        assert await outcome(cy.command("guild_withdraw", what="gem")) == "no_item"
