"""Copies of instanced zones in one process: who gets which, and for how long."""

import time
from collections import Counter

import pytest

from server.zones.instances import SETTLE_SECONDS
from teem import Bot, Refused, TaskFailed, WorldError
from tests.support.net.clients import TOKEN, admin, eventually, first_event, serving
from tests.support.persistence.dungeons import DungeonServer, world

CROWD = (
    ("per: party", "per: crowd"),
    ("reset_instance(crypt)", "wait(0)"),
    ("lock_out(crypt, seconds)", "wait(seconds)"),
)


@pytest.fixture
async def start():
    started = []
    yield lambda *edits: started.append(DungeonServer(":memory:", *edits)) or started[-1]
    for each in started:
        await each.crash()


async def test_a_party_shares_a_copy_and_a_stranger_gets_another_with_its_own_state(start):
    run = start()
    await run.party("ann", "bob")
    await run.join("cy")
    assert run.copies() == []
    for name in ("ann", "cy", "bob"):
        assert run.order(name, "move_to", x=12, y=5) == []
    assert [run.where(each) for each in ("ann", "bob", "cy")] == ["crypt#1", "crypt#1", "crypt#2"]
    assert len({run.host_of(each).zone.tables.clock.seed for each in ("ann", "cy")}) == 2
    run.order("ann", "slay")
    assert (run.bosses("bob"), run.bosses("cy")) == (0, 1)


async def test_players_who_enter_in_one_tick_all_get_in_though_one_copy_opens_a_tick(start):
    run, names = start(), ["ann", "bob", "cy", "di"]
    await run.party("ann", "bob")
    for name in names:
        await run.join(name)
    for name in names:
        run.send(name, "down")
    run.tick(2)
    assert run.copies() == ["crypt#1"]
    run.tick(2)
    assert list(map(run.where, names)) == ["crypt#1", "crypt#1", "crypt#2", "crypt#3"]


async def test_with_per_player_even_a_party_is_split(start):
    run = start(("per: party", "per: player"))
    await run.party("ann", "bob")
    run.order("ann", "down"), run.order("bob", "down")
    run.order("ann", "up"), run.order("ann", "down")
    assert (run.where("ann"), run.where("bob")) == ("crypt#1", "crypt#2")


async def test_a_crowd_fills_one_copy_after_another_and_joins_its_party(start):
    run = start(*CROWD)
    await run.party("cy", "eve")
    for name in ("ann", "bob", "cy"):
        await run.join(name)
        run.order(name, "down")
    assert list(map(run.where, ["ann", "bob", "cy"])) == ["crypt", "crypt", "crypt#1"]
    run.leave("bob")
    run.order("eve", "down")
    assert run.where("eve") == "crypt#1"


@pytest.mark.parametrize("per", ["crowd", "player"])
async def test_the_first_zone_can_be_instanced(start, per):
    run = start(("  town:\n", f"  town:\n    instance: {{per: {per}}}\n    max_players: 1\n"))
    for name in ("ann", "bob", "cy"):
        await run.join(name)
    assert len(set(map(run.where, ["ann", "bob", "cy"]))) == 3
    before = run.where("bob")
    run.leave("bob")
    await run.join("bob")
    assert run.where("bob") == before


async def test_each_refusal_has_its_reason(start):
    run = start(("name: Delve", "name: Delve\nmax_instances: 1"))
    await run.party("ann", "bob", "cy")
    await run.join("di")
    assert [run.order(each, "down") for each in ("ann", "bob", "cy")] == [[], [], ["full"]]
    assert run.order("di", "down") == ["too_many_instances"]
    assert run.order("ann", "down") == ["not_allowed"]
    run.order("di", "demote")
    assert run.order("di", "move_to", x=12, y=5) == ["unmet_requirement"]
    assert (run.where("cy"), run.where("di")) == ("town", "town")


async def test_one_who_leaves_the_party_gets_a_new_copy_and_the_party_keeps_its_own(start):
    run = start()
    await run.party("ann", "bob", "cy")
    for command in ("down", "up"):
        run.order("ann", command), run.order("bob", command)
    run.order("ann", "leave")
    run.order("ann", "down"), run.order("cy", "down")
    assert (run.where("ann"), run.where("cy")) == ("crypt#2", "crypt#1")


async def test_a_party_that_forms_again_after_logging_out_finds_its_copy(start):
    run = start()
    await run.party("ann", "bob")
    for command in ("down", "up"):
        run.order("ann", command), run.order("bob", command)
    run.leave("ann"), run.leave("bob")
    await run.party("bob", "ann")
    run.order("bob", "down")
    assert run.where("bob") == "crypt#1"


async def test_an_empty_copy_sleeps_and_is_then_removed_and_its_player_returns_to_the_way_in(start):
    run = start()
    await run.join("ann")
    run.order("ann", "move_to", x=12, y=5)
    run.order("ann", "slay")
    zone, entrance = run.host_of("ann").zone, run.has("ann").entrance
    run.leave("ann")
    run.tick(20 * SETTLE_SECONDS + 5)
    asleep_at = zone.tick
    run.tick(100)
    assert (zone.tick, run.copies()) == (asleep_at, ["crypt#1"])
    await run.join("ann")
    assert (run.where("ann"), run.bosses("ann")) == ("crypt#1", 0)
    thoughts = run.realm.total("thoughts")
    run.leave("ann")
    run.tick(20 * 21)
    assert run.copies() == []
    assert run.realm.total("thoughts") >= thoughts
    ann = await run.join("ann")
    assert [run.where("ann"), *ann.at] == entrance
    assert (ann.items, len(ann.singles), ann.entrance) == ({"coin": 5}, 1, None)


async def test_a_reset_sends_everyone_out_whether_it_comes_from_inside_or_outside(start):
    run = start()
    await run.party("ann", "bob")
    for resetter in ("ann", "bob"):
        run.order("ann", "down")
        assert run.bosses("ann") == 1
        run.order("ann", "slay")
        run.order(resetter, "renew")
        run.tick(25)
        assert (run.where("ann"), run.copies()) == ("town", [])


async def test_a_lockout_bars_only_new_copies_and_runs_while_the_player_is_away(start, monkeypatch):
    run = start()
    await run.join("ann")
    run.order("ann", "down")
    run.order("ann", "bar", seconds=3600)
    run.order("ann", "up")
    assert (run.order("ann", "down"), run.where("ann")) == ([], "crypt#1")
    run.order("ann", "renew")
    run.leave("ann")
    await run.join("ann")
    assert run.order("ann", "down") == ["locked_out"]
    run.leave("ann")
    later = time.time() + 3700
    monkeypatch.setattr(time, "time", lambda: later)
    await run.join("ann")
    assert (run.order("ann", "down"), run.where("ann")) == ([], "crypt#2")


async def test_one_who_is_locked_out_and_has_lost_its_party_returns_to_a_copy_that_it_knows(start):
    run = start()
    await run.party("ann", "bob")
    run.order("ann", "down"), run.order("bob", "down")
    run.order("ann", "bar", seconds=3600)
    run.leave("ann")
    await run.join("ann")
    run.order("ann", "up")
    assert run.order("ann", "up") == ["not_allowed"]
    assert (run.order("ann", "down"), run.where("ann")) == ([], "crypt#1")


async def test_a_reset_sends_a_player_to_the_first_zone_if_its_way_in_is_full(start):
    run = start(
        ("commands:\n", "commands:\n  roam: {do: send_to_zone(field)}\n"),
        ("  crypt:\n", "  field: {map: {size: [9, 9]}, max_players: 1}\n  crypt:\n"),
    )
    await run.join("ann"), await run.join("bob")
    run.order("ann", "roam"), run.order("ann", "down"), run.order("bob", "roam")
    assert run.order("ann", "renew") == ["full"]
    run.tick(20)
    assert run.where("ann") == "town"


async def test_a_rush_of_players_is_let_in_over_several_ticks_with_few_lookups_in_each(
    start, monkeypatch
):
    run, names, lookups = start(), [f"p{n}" for n in range(40)], []
    for name in names:
        await run.join(name)
    instances = run.server.tick_loop.zones.instances
    choose = instances.choose
    monkeypatch.setattr(
        instances, "choose", lambda *args: lookups.append(run.realm.tick) or choose(*args)
    )
    for name in names:
        run.send(name, "down")
    run.tick(42)
    assert (len(set(map(run.where, names))), max(Counter(lookups).values())) == (40, 3)


async def test_a_guests_copy_goes_with_the_guest_and_so_frees_the_limit():
    private = "  town:\n", "  town:\n    instance: {per: player}\n"
    async with serving(world=world(private, ("name: Delve", "max_instances: 1"))) as server:
        async with Bot.connect(server.url, "ann"):
            with pytest.raises(Refused, match="as many copies as the server allows"):
                await Bot.connect(server.url, "bob").__aenter__()
        await eventually(lambda: len(server.realm.zones) == 2)
        async with Bot.connect(server.url, "bob") as bob:
            assert bob.zone_copy == 2


async def test_a_client_and_an_operator_see_the_copy():
    async with (
        serving(world=world(), admin_token=TOKEN) as server,
        Bot.connect(server.url, "ann") as bot,
    ):
        assert bot.map["portals"][0]["requires"] == ["level >= 5"]
        await bot.command("down")
        await bot.until(lambda: bot.zone == "crypt", 10)
        assert (bot.zone_copy, bot.desyncs) == (1, 0)
        row = {"zone": "crypt#1", "players": ["ann"], "mobs": 1, "empty_for": 0}
        assert await admin(server, "instances", {}) == ["done", {"instances": [row]}]
        assert (await admin(server, "zones", {}))[1]["zones"][1] == {"zone": "crypt", "players": 1}
        await admin(server, "spawn", {"mob": "boss", "x": 9, "y": 5, "zone": "crypt#1"})
        await bot.until(lambda: len(bot.entities) == 3, 10)
        assert (await admin(server, "reset_instance", {"zone": "town"}))[0] == "failed"
        await admin(server, "reset_instance", {"zone": "crypt#1"})
        await bot.until(lambda: bot.zone == "town", 10)
        await eventually(lambda: len(server.realm.zones) == 2)
        await bot.command("demote")
        await bot.move_to(12, 5)
        assert (await first_event(bot, TaskFailed)).reason == "unmet_requirement"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("reset_instance(crypt)", "reset_instance(town)", "unknown private instance 'town'"),
        ("level >= 5", "levl >= 5", "levl"),
        ("per: party", "per: guild", "'party', 'player' or 'crowd'"),
        ("zones:\n", "zones:\n  'crypt#2': {map: {size: [9, 9]}}\n", "how a copy of the zone"),
    ],
)
def test_a_mistake_is_a_load_error(old, new, message):
    with pytest.raises(WorldError, match=message):
        world((old, new))
