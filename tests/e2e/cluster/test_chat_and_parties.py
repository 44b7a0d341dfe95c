"""Whispers, parties and the operator's commands, across zones in one process and in several."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from harness.cluster import WORLD, ZONES, admin, cross, eventually, portal_to
from harness.processes import metric
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot, Invited, TaskFailed
from tests.support.net.bots import heard, refusal
from tests.support.net.clients import RawClient
from tests.support.servers import serving


@pytest.fixture(params=["one process", "three"])
async def url(request, tmp_path):
    if request.param == "three":
        yield (await request.getfixturevalue("cluster").start_each(*ZONES))[0].url
        return
    (tmp_path / "world.yaml").write_text(WORLD)
    async with serving(bake_world(check_world(tmp_path))) as server:
        yield server.url


async def spread_out(stack, url):
    """Ann is in the yard, Bob in the cave and Cy in the attic."""
    logins = ("Ann", "secret"), ("Bob", None), ("Cy", None)
    ann, bob, cy = [await stack.enter_async_context(Bot.connect(url, *each)) for each in logins]
    await asyncio.gather(cross(bob, "cave"), cross(cy, "attic"))
    return ann, bob, cy


async def mates_near(bot):
    """As its zone's rules see them."""
    await bot.command("muster")
    return bot.vars["tally"]


async def all_see(bots, party):
    for bot in bots:
        await bot.until(lambda bot=bot: list(bot.party.values()) == party, 10)


async def test_whispers_arrive_in_order_even_during_zone_transfers_and_all_players_are_listed(url):
    async with AsyncExitStack() as stack:
        ann, bob, cy = await spread_out(stack, url)
        online = await cy.who()
        assert [(each.name, each.zone) for each in online.players] == [
            *zip(("Ann", "Bob", "Cy"), ZONES, strict=True)
        ]
        assert ((await cy.who("b")).total, (await cy.who("%")).total) == (1, 0)
        for unknown in ("nobody", "\0", 12345):
            assert await refusal(cy.whisper(unknown, "Hello?")) == "no_target"
        await cy.whisper(bob.id, "By id.")
        await asyncio.gather(
            ann.move_to(*portal_to(ann, "attic")), bob.move_to(*portal_to(bob, "yard"))
        )
        near_portals = cy.tick + 6
        await cy.until(lambda: cy.tick >= near_portals, 10)
        for number in range(8):
            await ann.whisper("bob", str(number))
        await bob.until(lambda: ("Ann", "7") in heard(bob, "whisper"), 10)
        assert heard(bob, "whisper") == [("Cy", "By id."), *(("Ann", str(n)) for n in range(8))]


async def test_a_party_forms_across_zones_survives_transfers_and_applies_when_members_meet(url):
    async with AsyncExitStack() as stack:
        ann, bob, cy = bots = await spread_out(stack, url)
        assert await refusal(bob.party_say("Anyone?")) == "no_party"
        assert await refusal(bob.accept("ann")) == "not_invited"
        await ann.invite("bob")
        await bob.until(lambda: [e for e in bob.events if isinstance(e, Invited)], 10)
        await bob.accept()
        await all_see([ann, bob], ["Ann", "Bob"])
        assert await refusal(ann.invite("bob")) == "in_party"
        await cross(bob, "attic")
        assert list(bob.party.values()) == ["Ann", "Bob"]
        await bob.invite(cy.id)  # within one zone
        await cy.accept()
        await all_see(bots, ["Ann", "Bob", "Cy"])
        await cy.party_say("Together.")
        for bot in bots:
            await bot.until(lambda bot=bot: heard(bot, "party") == [("Cy", "Together.")], 10)
        await cross(ann, "attic")
        assert await mates_near(ann) == 2
        await cross(cy, "cave")
        await ann.leave()
        await all_see([bob, cy], ["Bob", "Cy"])
        await all_see([ann], [])
        assert (await mates_near(ann), await mates_near(bob)) == (0, 0)
        async with Bot.connect(url, "Di") as di:
            await cy.invite("di")
            await di.accept(cy.id)
            await all_see([bob, cy, di], ["Bob", "Cy", "Di"])
        await all_see([bob, cy], ["Bob", "Cy"])
        await cy.leave()
        await all_see(bots, [])


async def test_an_ignore_list_transfers_with_its_player_and_applies_to_other_zones(url):
    async with AsyncExitStack() as stack:
        ann, bob, cy = bots = await spread_out(stack, url)
        for guest in (bob, cy):
            await ann.invite(guest.id)
            await guest.accept()
        await all_see(bots, ["Ann", "Bob", "Cy"])
        await bob.ignore(ann.id)
        await cross(bob, "attic")
        assert bob.ignored == ["Ann"]
        assert await refusal(ann.whisper("bob", "Oi")) == "ignored"
        await ann.party_say("Oi")
        await cy.party_say("Hush")
        await bob.until(lambda: heard(bob, "party"), 10)
        assert (heard(bob, "party"), ("Ann", "Oi") in heard(cy, "party")) == (
            [("Cy", "Hush")],
            True,
        )
        await bob.unignore(ann.id)
        await ann.whisper("bob", "Sorry")
        await bob.until(lambda: heard(bob, "whisper") == [("Ann", "Sorry")], 10)


async def test_an_address_has_the_same_share_of_a_player_in_another_process(cluster):
    yard, _ = await cluster.start_each("yard", "cave", options=("--exempt", "127.0.0.1"))
    async with Bot.connect(yard.url, "Bob") as bob:
        await cross(bob, "cave")
        answers = []
        for number, source in enumerate([*["127.0.0.2"] * 3, "127.0.0.3"]):
            guest = await RawClient.join(yard, f"guest {number}", source)
            answers.append(await guest.ask("invite", 1, {"target": "bob"}))
            await guest.close()
        assert [each[0] for each in answers] == ["accepted", "accepted", "refused", "accepted"]
        assert answers[2][2] == "too_many_invitations"


async def test_of_two_players_who_accept_the_last_party_place_one_is_refused_or_removed(url):
    async with AsyncExitStack() as stack:
        ann, *rivals = await spread_out(stack, url)
        members = [ann]
        for number in range(38):
            members.append(await stack.enter_async_context(Bot.connect(url, f"m{number}")))
            await members[-2].invite(members[-1].id)
            await members[-1].accept()
        for rival in rivals:
            await ann.invite(rival.me.name)
            await rival.until(lambda r=rival: [e for e in r.events if isinstance(e, Invited)], 10)
        answers = await asyncio.gather(*(r.accept() for r in rivals), return_exceptions=True)

        def reasons():
            failures = [e for r in rivals for e in r.events if isinstance(e, TaskFailed)]
            return [each.reason for each in (*answers, *failures) if hasattr(each, "reason")]

        assert await eventually(reasons) == ["party_full"]
        await eventually(lambda: sorted(len(each.party) for each in rivals) == [0, 40])
        winner, loser = sorted(rivals, key=lambda each: -len(each.party))
        await all_see(members, [each.me.name for each in (*members, winner)])
        assert await refusal(ann.invite(loser.me.name)) == "party_full"


async def test_the_operator_reaches_every_zone_and_all_recovers_after_nats_has_been_away(cluster):
    yard, cave, attic = nodes = await cluster.start_each(*ZONES)
    async with AsyncExitStack() as stack:
        ann, bob, cy = bots = await spread_out(stack, yard.url)
        who = (await admin(cave, "who"))[0]["players"]
        assert sorted((each["name"], each["zone"]) for each in who) == [
            *zip(("Ann", "Bob", "Cy"), ZONES, strict=True)
        ]
        assert (await admin(cave, "announce", "Hear ye."))[0] == {"told": 3, "unreached": []}
        await admin(yard, "spawn", "post", 8, 4, "--zone", "attic")
        assert "post" in (await admin(yard, "explain", "post"))[0]["text"]
        await admin(yard, "mute", "cy")
        assert await refusal(cy.party_say("Mmm.")) == "muted"
        assert [(await admin(yard, each))[1].returncode for each in ("save", "reload")] == [0, 0]
        assert len(cluster.rows("SELECT name FROM zones WHERE content IS NOT NULL")) == 3
        await ann.invite("bob")
        await bob.accept()
        await all_see([ann, bob], ["Ann", "Bob"])

        cluster.nats.kill()
        await eventually(lambda: not any(metric(each.port, "teem_bus_connected") for each in nodes))
        assert await refusal(ann.whisper("bob", "Lost.")) == "unavailable"
        result, done = await admin(yard, "announce", "Only here.")
        assert (done.returncode, set(result["unreached"])) == (1, {cave.url, attic.url})
        assert "cannot be reached" in (await admin(yard, "kick", "bob"))[1].stderr
        await admin(yard, "ban", "cy")
        await cross(bob, "attic")
        await bob.leave()
        await all_see([ann, bob], [])
        await eventually(lambda: not cy.connected)
        await eventually(lambda: len(cluster.rows("SELECT 1 FROM residents")) == 2)
        assert (await ann.who()).total == 2

        cluster.nats.start()
        await eventually(lambda: all(len(each.events("bus_connected")) == 2 for each in nodes))
        await ann.whisper("bob", "Back.")
        await bob.until(lambda: heard(bob, "whisper") == [("Ann", "Back.")], 10)
        assert [len(heard(each, "announce")) for each in bots] == [2, 1, 1]
        await admin(yard, "kick", "bob")
        await eventually(lambda: not bob.connected)
    assert cluster.faults_logged() == []
