"""What survives a logout, a clean stop and a crash."""

from dataclasses import replace

import pytest

from protocol.commands import read_request
from server.sim.data.inputs import PlayerCommand
from tests.support.persistence.manual_server import world


async def end(run, how):
    await (run.stop() if how == "stop" else run.save())


@pytest.mark.parametrize("how", ["leave", "stop", "crash"])
async def test_a_character_comes_back_whole(start, how):
    run = await start()
    await run.join("ann")
    run.do("ann", "train", words="Dame Ånn")
    run.do("ann", "equip", item="sabre")
    run.do("ann", "move_to", x=9.5, y=2.25)
    run.tick(40)
    run.do("ann", "cast", ability="smite")
    before = run.has("ann")
    if how == "leave":
        run.leave("ann")
    await end(run, how)

    run = await start()
    after = await run.join("ann")
    (sabre,) = after.singles
    assert (after.at, after.health, after.items) == ((9.5, 2.25), 151, {"coin": 10})
    assert (sabre["slot"], sabre["properties"]) == ("hand", {"edge": 7, "maker": "Dame Ånn"})
    assert after.variables == {
        **{"xp": 2.5, "title": "Dame Ånn", "proud": True, "tent": [3, 4], "strength": 13},
        **{"favourite": ["sabre", sabre["id"]], "rung": 0, "luck": 0},
    }
    assert run.zone.tables.entities[run.row("ann")].max_health == 220
    assert after.cooldowns["smite"] == pytest.approx(before.cooldowns["smite"], abs=0.11)
    assert replace(after, cooldowns={}) == replace(before, cooldowns={})


@pytest.mark.parametrize("how", ["leave", "crash"])
async def test_a_character_that_leaves_dead_comes_back_dead_and_then_revives(start, how):
    run = await start()
    await run.join("ann")
    run.do("ann", "move_to", x=9, y=2)
    run.tick(20)
    run.do("ann", "perish")
    if how == "leave":
        run.leave("ann")
    await run.save()
    run = await start()
    after = await run.join("ann")
    assert (after.at, after.health) == ((9, 2), None)
    run.tick(round(after.revives_in * 20) + 1)
    after = run.has("ann")
    assert (after.at, after.health, after.items) == ((5, 5), 200, {"coin": 10})


async def test_a_fight_goes_on_after_a_clean_stop_as_if_there_had_been_none(start):
    first = await start()
    await first.join("ann")
    first.do("ann", "attack", target=first.id("wolf"))
    first.tick(110)
    await first.stop()
    health = first.has("wolf").health
    assert health < 300 and first.has("ann").health < 200

    second = await start()
    flee = PlayerCommand(first.id("ann"), 9, read_request("move_to", {"x": 1, "y": 1}))
    for tick in range(60):
        assert second.realm.state_hash() == first.realm.state_hash()
        for run in (first, second):
            run.zone.step([flee] if tick == 30 else [])
            run.realm.zones[1].step()
        if tick == 29:
            assert second.has("wolf").health < health


@pytest.mark.parametrize("how", ["stop", "crash"])
async def test_a_timer_with_20_s_left_fires_once_20_s_later(start, how):
    run = await start()
    await run.join("ann")
    run.do("ann", "boil")
    run.tick(40 * 20)
    await end(run, how)
    run = await start()
    await run.join("ann")
    run.tick(20 * 20 - 6)
    assert run.has("ann").variables["rung"] == 0
    run.tick(8)
    assert run.has("ann").variables["rung"] == 1
    await run.save()
    run = await start()
    await run.join("ann")
    assert (run.has("ann").variables["rung"], run.has("ann").timers) == (1, [])


async def test_a_crash_keeps_piles_stock_empty_spawns_and_zone_variables(start):
    run = await start()
    await run.join("ann")
    run.do("ann", "drop", item="coin", count=1)
    run.do("ann", "buy", whom=run.id("pedlar"))
    await run.save()
    for pile in (*run.piles("coin"), *run.piles("ring")):
        run.do("ann", "pick_up", target=pile)
        run.tick(10)
    run.do("ann", "buy", whom=run.id("pedlar"))
    run.do("ann", "train", words="Ann")
    run.do("ann", "drop", item="sabre")
    run.do("ann", "drop", item="coin", count=4)
    run.do("ann", "toll")
    sabre, stock = next(iter(run.piles("sabre").values())), run.has("pedlar").singles
    await run.save()

    for _ in range(2):  # what was recovered is saved again
        run = await start()
        await run.join("ann")
        assert run.items("ann") == {"coin": 2, "ring": 3}
        assert run.items("pedlar") == {"coin": 4, "ring": 1}
        assert run.has("pedlar").singles == stock
        assert [each.items for each in run.piles("coin").values()] == [{"coin": 4}]
        assert [(e.singles, e.at) for e in run.piles("sabre").values()] == [
            (sabre.singles, sabre.at)
        ]
        assert run.zone_variables() == {"tolls": 1, "news": "paid by ann"}
        assert not run.piles("ring")
    run.tick(17 * 20)
    assert not run.piles("ring")
    run.tick(3 * 20)
    assert len(run.piles("ring")) == 1


async def test_an_item_instance_keeps_its_id_though_its_spawn_has_made_another(start):
    run = await start()
    await run.join("ann")
    run.do("ann", "pick_up", target=min(run.piles("ring")))
    run.tick(21 * 20)
    instances = run.has("ann").singles
    assert len(instances) == 2 and run.piles("ring")
    await run.save()
    assert (await (await start()).join("ann")).singles == instances


@pytest.mark.parametrize(
    ("ticks", "leaves", "is_saved"),
    [(1, None, True), (30, None, True), (30, "ann", True), (30, "bob", False)],
)
async def test_each_item_has_one_owner_when_the_server_dies_during_a_gift(
    start, ticks, leaves, is_saved
):
    run = await start()
    await run.join("ann")
    await run.join("bob")
    run.do("bob", "move_to", x=5, y=10)
    run.tick(25)
    await run.save()
    run.send("ann", "give", target=run.id("bob"), item="sabre")
    run.send("ann", "give", target=run.id("bob"), item="coin", count=3, tasks="back")
    run.tick(ticks)
    if leaves:
        run.leave(leaves)
    if is_saved:
        await run.save()
    run = await start()
    ann, bob = await run.join("ann"), await run.join("bob")
    expected = (7, 0, 13, 2) if is_saved and ticks > 1 else (10, 1, 10, 1)
    assert (ann.items["coin"], len(ann.singles), bob.items["coin"], len(bob.singles)) == expected


async def test_of_two_players_who_pick_up_one_item_in_one_tick_one_gets_it(start):
    run = await start()
    for name in ("ann", "bob"):
        await run.join(name)
    for name in ("ann", "bob"):
        run.send(name, "pick_up", target=min(run.piles("ring")))
    run.tick(10)
    await run.save()
    run = await start()
    for name in ("ann", "bob"):
        await run.join(name)
    assert sorted(run.items(name).get("ring", 0) for name in ("ann", "bob")) == [0, 1]
    assert not run.piles("ring")


async def test_fresh_keeps_the_characters_and_no_later_crash_brings_the_old_zones_back(start):
    run = await start()
    await run.join("ann")
    run.do("ann", "toll")
    run.do("ann", "drop", item="coin", count=4)
    await run.stop()
    for fresh in (True, False):
        run = await start(fresh=fresh)
        assert (run.zone.tick, run.zone_variables()["tolls"], run.piles("coin")) == (0, 0, {})
        assert (await run.join("ann")).items == {"coin": 6}


async def test_a_crash_neither_fires_a_spent_trigger_again_nor_resets_a_dealers_variables(start):
    trigger = "    triggers: {dawn: {when: tolls < 9, once: true, do: tolls += 1}}\n"
    edited = world(
        ("    max_singles: 200\n", f"    max_singles: 200\n{trigger}"),
        ("items: {ring: 3}}", "items: {ring: 3}, vars: {sales: 0}}"),
        ("move(ring, giver=whom))", "move(ring, giver=whom)); whom.sales += 1"),
    )
    run = await start(edited)
    await run.join("ann")
    run.do("ann", "buy", whom=run.id("pedlar"))
    run.tick(20)
    await run.save()
    run = await start(edited)
    run.tick(20)
    assert (run.zone_variables()["tolls"], run.has("pedlar").variables) == (1, {"sales": 1})
