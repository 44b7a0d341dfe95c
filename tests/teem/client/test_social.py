"""Chat, parties, items and casts, over real connections."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from server.sim.template.zone_template import bake_world, check_world
from teem import Affected, Bot, Casting, Cue, Healed, Interrupted, Invited, Refused, Said
from tests.support.sandbox import write
from tests.support.servers import serving

WORLD = """
shout_range: 30
player: {view: 10, speed: 100, abilities: [sword, mend]}
abilities: {mend: {range: 5, heals: 9, cast_time: 0.3, effect: blessed, cooldown: 0}}
effects: {blessed: {duration: 0.1}}
zones:
  field:
    entry: [5, 5]
    triggers:
      crier: {event: heard, when: 'contains(text, "news")', do: 'say("None"); hurt(20, source)'}
      drum: {at: [5, 5], event: heard, when: 'contains(text, "news")', do: cue(drums)}
"""


@asynccontextmanager
async def company(folder, **places):
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(
            serving(bake_world(check_world(write(folder, more=WORLD))))
        )
        bots = [await stack.enter_async_context(Bot.connect(server.url, name)) for name in places]
        for bot, x in zip(bots, places.values(), strict=True):
            await bot.move_to(x, 5)
            await bot.until(lambda bot=bot, x=x: bot.me.x == x, 9)
        yield bots


async def events(bot, *kinds):
    """Return every event of the given kinds that the bot has been sent by now."""
    await bot.stop()
    return [event for event in bot.events if isinstance(event, kinds)]


async def test_each_chat_channel_reaches_the_right_players(tmp_path):
    async with company(tmp_path, ada=5, near=9, mid=30, far=90) as (ada, *others):
        await ada.say("said")
        await ada.shout("shouted")
        await ada.whisper("FAR", "whispered")
        await ada.whisper(others[0].me, "any news?")
        heard = [[(e.manner, e.text, e.name) for e in await events(bot, Said)] for bot in others]
        assert heard == [
            [("say", "said", None), ("shout", "shouted", "ada"), ("whisper", "any news?", "ada")],
            [("shout", "shouted", "ada")],
            [("whisper", "whispered", "ada")],
        ]
        with pytest.raises(Refused, match="no_target"):
            await ada.whisper("nobody of that name", "hello")


async def test_a_trigger_speaks_to_the_zone_or_from_its_place(tmp_path):
    async with company(tmp_path, ada=5, far=90) as (ada, far):
        tick = await ada.say("news?")
        assert await events(far, Said, Cue) == [Said(tick, 0, "None")]
        assert await events(ada, Cue) == [Cue(tick, 0, "drums")]


async def test_a_party_is_told_of_its_members_and_of_one_who_disconnects(tmp_path):
    async with company(tmp_path, ada=5, bob=90) as (ada, bob):
        tick = await ada.invite("bob")
        assert await events(bob, Invited) == [Invited(tick, ada.id, "ada")]
        await bob.accept(ada.id)
        await bob.resync()
        assert (bob.party, bob.leader) == ({ada.id: "ada", bob.id: "bob"}, ada.id)
        await ada._connection.close()
        await bob.until(lambda: bob.leader is None, 9)


async def test_items_are_given_dropped_and_picked_up(tmp_path):
    async with company(tmp_path, ada=5, bob=12) as (ada, bob):
        await ada.give(bob.id, "melon", 1)
        await bob.until(lambda: bob.inventory == {"melon": 3}, 9)
        await bob.drop("melon", 3)
        pile = await ada.until(lambda: next((e for e in ada.entities.values() if e.item), None), 9)
        assert (pile.kind, pile.item, pile.name, pile.health) == ("item", "melon", "melon", 3)
        await ada.pick_up(pile)
        await ada.until(lambda: ada.inventory == {"melon": 4} and pile.id not in ada.entities, 9)
        assert (bob.inventory, ada.desyncs) == ({}, 0)


async def test_a_cast_is_seen_to_begin_to_break_and_to_land(tmp_path):
    async with company(tmp_path, ada=5, bob=7) as (ada, bob):
        await bob.say("news?")
        began = await ada.cast("mend", bob.id)
        await ada.stop()
        await ada.cast("mend", bob.id)
        await bob.until(lambda: any(getattr(e, "seconds", 1) == 0 for e in bob.events), 9)
        seen = await events(bob, Casting, Interrupted, Healed, Affected)
        assert [type(e) for e in seen] == [
            Casting,
            Interrupted,
            Casting,
            Healed,
            Affected,
            Affected,
        ]
        assert seen[0] == Casting(began, ada.id, "mend", bob.id, 0.3)
        assert (seen[3].amount, bob.me.health) == (9, 189)
        with pytest.raises(Refused, match="no_ability"):
            await ada.cast("bite")
