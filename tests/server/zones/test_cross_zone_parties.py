"""What rules know of a party's members, and of whispers, from other zones."""

from contextlib import AsyncExitStack

import pytest

from harness import cluster
from harness.cluster import cross
from server.replay.input_codec import decode_input, encode_input
from server.sim.data.inputs import PartyRoster, RemoteWhisper
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.servers import serving

WORLD = (
    cluster.WORLD.replace("  vars: {", "  vars: {note: {default: '', seen_by: owner}, ")
    .replace("  rules: [", "  rules: [{event: heard, do: 'note = \"{text} {exists(source)}\"'}, ")
    .replace(
        "commands:\n",
        """commands:
  ask: {rate: 50, burst: 100, do: 'note = "{in_party} {leader} {count(party)}"'}
  quit: {do: leave()}
""",
    )
)


@pytest.fixture
async def bots(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD)
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(serving(bake_world(check_world(tmp_path))))
        names = "ann", "bob", "cy"
        yield [await stack.enter_async_context(Bot.connect(server.url, each)) for each in names]


async def asked(*bots):
    for bot in bots:
        await bot.stop()
        await bot.command("ask")
    return [bot.vars["note"] for bot in bots]


async def form_party(leader, *others):
    for each in others:
        await leader.invite(each.id)
        await each.accept()


async def test_a_zone_transfer_changes_neither_a_partys_members_nor_its_leader(bots):
    ann, bob, cy = bots
    await form_party(*bots)
    await cross(ann, "cave")
    assert await asked(*bots) == ["true nobody 0", "true nobody 1", "true nobody 1"]
    await cross(cy, "cave")
    await cross(bob, "attic")
    await cross(ann, "attic")
    assert await asked(*bots) == ["true nobody 1", "true ann 1", "true nobody 0"]
    await cross(bob, "cave")
    await cross(ann, "cave")
    assert await asked(*bots) == ["true nobody 2", "true ann 2", "true ann 2"]
    await ann.leave()
    assert await asked(*bots) == ["false nobody 0", "true nobody 1", "true bob 1"]


async def test_a_rule_can_leave_a_party_whose_other_member_is_elsewhere(bots):
    ann, bob, _ = bots
    await cross(bob, "cave")
    await form_party(ann, bob)
    assert await asked(ann, bob) == ["true nobody 0"] * 2
    await bob.command("quit")
    assert await asked(ann, bob) == ["false nobody 0"] * 2
    assert ann.party == bob.party == {}


async def test_a_whisper_from_another_zone_is_heard_by_rules(bots):
    ann, bob, _ = bots
    await cross(bob, "cave")
    await ann.whisper("bob", "psst")
    await bob.until(lambda: bob.vars["note"] == "psst false", 5)


@pytest.mark.parametrize("step_input", [PartyRoster([3, 1], True, False), RemoteWhisper(3, "psst")])
def test_inputs_from_other_zones_are_recorded(step_input):
    assert decode_input(encode_input(step_input)) == step_input
