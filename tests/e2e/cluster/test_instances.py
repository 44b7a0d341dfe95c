"""Instanced zones, and edits to the list of zones, across processes."""

import asyncio
import shutil

from harness.cluster import admin, cross, eventually
from teem import Bot, TaskFailed
from tests.support.net.clients import first_event

INSTANCED = (
    ("  cave:\n", "  cave:\n    instance: {per: party}\n    max_players: 2\n"),
    ("commands:\n", "commands:\n  renew: {do: reset_instance(cave)}\n"),
)
CELLAR = (
    ("commands:\n", "commands:\n  down: {do: send_to_zone(cellar)}\n"),
    ("  attic:\n", "  cellar: {map: {size: [9, 9]}}\n  attic:\n"),
)


def connect(node, name):
    return Bot.connect(node.url, name, "correct horse", reconnect=30)


async def test_a_party_shares_a_copy_in_another_process_and_keeps_it_through_a_takeover(cluster):
    world = cluster.write_world(*INSTANCED)
    yard, cave = await cluster.start_each("yard", "cave", world=world)
    await cluster.start("cave", world=world)
    async with (
        connect(yard, "ann") as ann,
        connect(yard, "bob") as bob,
        connect(yard, "cy") as cy,
        connect(yard, "di") as di,
    ):
        for bot in (bob, cy):
            await ann.invite(bot.id)
            await bot.accept()
        await asyncio.gather(*(cross(each, "cave") for each in (ann, bob, di)))
        copies = [each.zone_copy for each in (ann, bob, di)]
        assert copies[0] == copies[1] != copies[2]
        await cy.move_to(14, 2)
        assert ((await first_event(cy, TaskFailed)).reason, cy.zone) == ("full", "yard")
        await ann.drop("gem", 2)
        listed = (await admin(yard, "instances"))[0]["instances"]
        assert sorted(sorted(each["players"]) for each in listed) == [["ann", "bob"], ["di"]]
        await admin(yard, "save")
        cave.kill()
        for bot in (ann, bob, di):
            await bot.until(lambda bot=bot: bot.reconnections, 30)
            await bot.stop()
        assert [each.zone_copy for each in (ann, bob, di)] == copies
        assert (ann.inventory["gem"], len(bob.entities), len(di.entities)) == (3, 3, 1)
        await cy.command("renew")
        for bot in (ann, bob):
            await bot.until(lambda bot=bot: bot.zone == "yard", 20)
        assert (ann.me.x > 12, ann.inventory["gem"], di.zone) == (True, 3, "cave")
    assert cluster.faults_logged() == []


async def test_a_login_whose_copy_has_gone_is_sent_to_the_process_where_it_came_in(cluster):
    world = cluster.write_world(*INSTANCED)
    yard, *_ = await cluster.start_each("yard", "cave", "attic", world=world)
    async with connect(yard, "ann") as ann:
        await cross(ann, "attic")
        await cross(ann, "cave")
    await eventually(lambda: not cluster.rows("select 1 from residents"))
    assert (await admin(yard, "reset-instance", "cave#1"))[0]["players"] == 0
    async with connect(yard, "ann") as ann:
        assert (ann.zone, ann.me.x > 12, ann.inventory["coin"]) == ("attic", True, 50)


async def test_copies_are_handed_back_with_their_zone(cluster):
    world = cluster.write_world(*INSTANCED)
    whole = await cluster.start(world=world)
    async with connect(whole, "ann") as ann:
        await cross(ann, "cave")
        await ann.drop("gem", 2)
        await cluster.start("cave", world=world)
        await whole.logs("handed_over", zone="cave")
        await ann.stop()
        assert (ann.zone_copy, ann.inventory["gem"], len(ann.entities)) == (1, 3, 2)
        await cross(ann, "yard")
    assert cluster.faults_logged() == []


async def test_a_zone_is_added_and_removed_with_no_restart(cluster):
    before, after = cluster.write_world(), cluster.write_world(*CELLAR)
    yard = await cluster.start("yard")
    async with connect(yard, "ann") as ann:
        shutil.copy(after / "world.yaml", cluster.world)
        other = await cluster.start("cave", "cellar")
        await admin(yard, "reload")
        await ann.command("down")
        await ann.until(lambda: ann.zone == "cellar", 20)
        await ann.command("count")
        shutil.copy(before / "world.yaml", cluster.world)
        await admin(yard, "reload")
        await ann.until(lambda: ann.zone == "yard", 30)
        await ann.resync()  # its variables come after its welcome
        assert (ann.vars["tally"], ann.inventory["coin"], other.process.poll()) == (1, 50, None)
    assert not cluster.rows("select 1 from zones where name = 'cellar'")
