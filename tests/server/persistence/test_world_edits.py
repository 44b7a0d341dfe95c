"""A world whose files have changed, between two runs or during one."""

import pytest

from tests.support.persistence.manual_server import DIG, POORER, world

SHUFFLED = (
    ("mobs:\n", "mobs:\n  ant: {health: 1}\n"),
    ("    xp: 0\n", "    age: 3\n    xp: 0\n"),
    ("    states:\n", "    states:\n      dazed: {when: health < 2}\n"),
    ("    proud: false", "    proud: false\n    new: 1"),
    ("{tolls: 0,", "{gates: 2, tolls: 0,"),
)


async def edit(start, run, how, templates):
    if how == "reload":
        run.server.reload(templates)
        return run
    await (run.stop() if how == "stop" else run.save())
    return await start(templates)


def treasure(has):
    ages = [each["properties"]["age"] for each in has.singles if each["item"] == "idol"]
    return has.items.get("gem"), ages, has.variables.get("luck")


@pytest.mark.parametrize("how", ["reload", "stop", "crash"])
async def test_state_carries_over_by_name(start, how):
    run = await start()
    await run.join("ann")
    run.do("ann", "train", words="Dame")
    run.do("ann", "toll")
    run.do("ann", "attack", target=run.id("wolf"))
    run.tick(110)
    health, before = run.has("wolf").health, run.has("ann")
    run = await edit(start, run, how, world(*SHUFFLED))
    assert run.has("wolf").health == pytest.approx(health, abs=3) and health < 295
    after = await run.join("ann")
    assert after.variables == before.variables | {"age": 3, "new": 1}
    assert (after.items, after.singles) == (before.items, before.singles)
    assert run.zone_variables() == {"gates": 2, "tolls": 1, "news": "paid by ann"}
    assert run.has("wolf").variables == {"howls": 1}


@pytest.mark.parametrize(
    ("out", "back"),
    [("reload", "reload"), ("stop", "stop"), ("crash", "crash"), ("reload", "crash")],
)
async def test_what_the_world_loses_is_set_aside_and_comes_back_once(start, caplog, out, back):
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    await run.save()
    run = await edit(start, run, out, world(*POORER))
    assert treasure(await run.join("ann")) == (None, [], None)
    assert "kept aside for 'ann'" in caplog.text and "gem, idol, luck" in caplog.text
    run = await edit(start, run, back, world())
    await run.join("ann")
    run.leave("ann")
    assert treasure(await run.join("ann")) == (100, [900], 7)
    for is_saved in (False, True):
        if is_saved:
            await run.save()
        run = await start()
        assert treasure(await run.join("ann")) == (100, [900], 7)
    run.leave("ann")
    assert treasure(await run.join("ann")) == (100, [900], 7)


@pytest.mark.parametrize("is_saved", [False, True])
async def test_crashes_while_items_are_aside_neither_copy_nor_lose_them(start, is_saved):
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    await run.save()
    run.server.reload(world(*POORER))
    for templates in (world(*POORER), world(*POORER), world(), world(*POORER), world()):
        if is_saved:
            await run.save()
        run = await start(templates)
        has = await run.join("ann")
    assert treasure(has) == (100, [900], 7)


@pytest.mark.parametrize(
    ("how", "room"), [("reload", 999), ("reload", 50), ("stop", 999), ("crash", 999)]
)
async def test_a_stack_that_becomes_more_item_instances_than_fit_is_not_cut_short(start, how, room):
    run = await start()
    await run.join("ann")
    for _ in range(3):
        run.do("ann", "dig")
    edits = (
        (DIG, "wait(0)"),
        ("gem: {", "gem: {single: true, "),
        ("singles: 200", f"singles: {room}"),
    )
    run = await edit(start, run, how, world(*edits))
    await run.join("ann")
    assert 0 < run.items("ann")["gem"] < 300
    await run.save()
    assert (await (await start()).join("ann")).items["gem"] == 300


async def test_a_pile_of_an_item_that_has_gone_is_reported(start):
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    run.do("ann", "drop", item="gem", count=3)
    await run.save()
    run = await start(world(*POORER))
    (loss,) = (each for each in run.resumed.losses if "'gem'" in each)  # her own are set aside
    assert "3 of 'gem' went" in loss


@pytest.mark.parametrize("how", ["stop", "crash"])
@pytest.mark.parametrize("rate", [10, 30])
async def test_a_new_tick_rate_leaves_every_wait_as_many_seconds_long(start, how, rate):
    run = await start()
    await run.join("ann")
    run.do("ann", "pick_up", target=min(run.piles("ring")))
    run.do("ann", "cast", ability="smite", tasks="back")
    run.do("ann", "boil")
    run.do("ann", "toll")
    run.tick(10 * 20)
    run = await edit(start, run, how, world(("name: Keep", f"name: Keep\ntick_rate: {rate}")))
    assert run.resumed.losses == [] and run.zone_variables()["tolls"] == 1
    has = run.has("ann")
    assert has.cooldowns["smite"] == pytest.approx(30, abs=0.4)
    assert has.timers[0]["left"] == pytest.approx(50, abs=0.3)
    run.tick(9 * rate)
    assert not run.piles("ring")
    run.tick(2 * rate)
    assert run.piles("ring")


async def test_a_character_outlasts_its_zone(start):
    change, loss = ("  yard:", "  court:"), "the zone 'yard' went"
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    await run.stop()
    run = await start(world(change))
    assert any(loss in each for each in run.resumed.losses)
    run = await start(world(change))
    assert treasure(await run.join("ann")) == (100, [900], 7)


async def test_no_script_is_run_from_the_stored_copy(start, tmp_path):
    mark = tmp_path / "ran"
    run = await start(world(("@action", f"open({str(mark)!r}, 'w').close()\n@action")))
    run.tick(5)
    await run.stop()
    mark.unlink()
    run = await start(world(*SHUFFLED))
    assert run.zone.tick == 6 and not mark.exists()
