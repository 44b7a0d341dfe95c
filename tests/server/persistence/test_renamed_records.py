"""Records, their fields and the items in them carry over to new names."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from server.persistence.read_only_store import open_read_only
from teem.tools.dry_run.survey import survey_patch
from tests.support.yaml_worlds import baked_yaml

OLD = """
items: {pelt: {}}
player: {vars: {seen: 0, stock: 0, place: 0, alike: 0}}
records:
  guild: {fields: {gold: {default: 0}, badge: {type: item}, chest: {type: container}}}
rankings:
  richest: {of: guild, by: gold}
  by_badge: {of: guild, by: gold, per: badge}
transactions:
  pay:
    args: {key: text, sum: whole, what: item}
    do: guild[key].gold += sum; guild[key].badge = what; exchange(create(what, to=guild[key].chest))
commands:
  give: {args: {key: text, sum: whole}, do: "pay(key, sum, pelt)"}
  look:
    args: {key: text}
    do:
      - seen = guild[key].gold; stock = guild[key].chest.held(pelt)
      - place = place_in(richest, guild[key]); alike = len(by_badge(pelt))
zones: {town: {map: {size: [9, 9]}}}
"""


def world(*was, guild="guild", gold="gold", pelt="pelt", pay="pay"):
    text = OLD
    for old, new in {"guild": guild, "gold": gold, "pelt": pelt, "pay": pay}.items():
        text = text.replace(old, new)
        if old in was:
            text = text.replace(f"{new}: {{", f"{new}: {{was: {old}, ", 1)
            text = text.replace(f"  {new}:\n", f"  {new}:\n    was: {old}\n", 1)
    return baked_yaml(text)


RENAMES = {"guild": "clan", "gold": "crowns", "pelt": "hide", "pay": "donate"}


@asynccontextmanager
async def answering(run):
    task = asyncio.create_task(run.server.tick_loop.transactions.run())
    try:
        await run.join("ann")
        yield
    finally:
        task.cancel()


async def settle(run):
    run.tick(2)
    async with asyncio.timeout(20):
        while run.server.tick_loop.transactions.waiting or run.zone.world_data.queues():
            await asyncio.sleep(0.002)
            run.tick()


async def give(run, **sums):
    async with answering(run):
        for key, each in sums.items():
            run.send("ann", "give", key=key, sum=each)
            await settle(run)


async def look(run, key):
    async with answering(run):
        await settle(run)
        run.send("ann", "look", key=key)
        await settle(run)
    return [run.has("ann").variables[each] for each in ("seen", "stock", "place", "alike")]


@pytest.mark.parametrize("how", ["reload", "restart"])
async def test_records_and_queued_transactions_carry_over_and_back(start, how):
    await give(run := await start(world()), red=5, blue=9)
    run.do("ann", "give", key="red", sum=10)  # it is still queued at the patch
    if how == "reload":
        run.server.reload(world(*RENAMES, **RENAMES))
    else:
        await run.stop()
        run = await start(world(*RENAMES, **RENAMES))
    assert await look(run, "red") == [15, 2, 1, 2]
    assert await look(run, "blue") == [9, 1, 2, 2]
    run.server.reload(world())
    assert (await look(run, "red"))[0] == 15


async def test_a_late_was_gathers_the_records_of_both_names_at_a_restart(start, caplog):
    await give(run := await start(world()), red=5, blue=9)
    run.server.reload(world(guild="clan"))
    await give(run, green=7, blue=1)
    with pytest.raises(ValueError, match="the records 'clan' are stored as 'clan'"):
        run.server.reload(world("guild", guild="clan"))
    await run.stop()
    run = await start(world("guild", guild="clan"))
    assert [await look(run, each) for each in ("blue", "green", "red")] == [
        [9, 1, 1, 3],
        [7, 1, 2, 3],
        [5, 1, 3, 3],
    ]
    assert "has their keys: 1" in caplog.text


async def test_a_late_was_finds_a_field_under_either_name(start):
    await give(run := await start(world()), red=5, blue=9)
    run.server.reload(world(gold="crowns"))
    await give(run, red=0, green=7)
    run.server.reload(world("gold", gold="crowns"))
    await give(run, red=1)
    assert [(await look(run, each))[::2] for each in ("blue", "green", "red")] == [
        [9, 1],
        [7, 2],
        [6, 3],
    ]


async def test_a_dry_run_counts_records(start, db):
    await give(run := await start(world()), red=5, blue=9)
    await run.save()
    with open_read_only(db) as store:
        renamed, removed, gone = (
            survey_patch(store, each).records
            for each in (
                world(*RENAMES, **RENAMES),
                world(gold="crowns", pelt="hide"),
                world(guild="clan"),
            )
        )
    assert renamed == {
        "the type 'guild' is now 'clan'": 2,
        "clan's field 'gold' is now 'crowns'": 2,
        "in clan, renamed: item 'pelt' to 'hide'": 2,
    }
    assert removed == {
        "guild's field 'gold' would be set aside": 2,
        "the item 'pelt' in guild's field 'chest' would be set aside": 2,
    }
    assert gone == {"the type 'guild' would be set aside": 2}


async def test_a_migration_can_start_a_transaction_which_a_failure_takes_back(start):
    await (run := await start(world())).join("ann")
    migration = 'migrations:\n  1:\n    do: pay("red", 5, pelt)'
    run.server.reload(baked_yaml(OLD + migration + "; refuse(not_allowed)"))
    assert (await look(run, "red"))[0] == 0
    run.server.reload(baked_yaml(OLD + migration))
    assert (await look(run, "red"))[0] == 5
