"""Copies of instanced zones through stops, crashes, edits and recordings."""

import random

import pytest

from server.persistence.pending.schedule import COPIES_PER_SAVE
from server.replay.comparison import compare
from server.replay.recorder import Recorder
from server.zones.instances import Entrant
from tests.support.persistence.dungeons import DungeonServer, world
from tests.support.persistence.recordings import open_recording, play_to_end

NOT_INSTANCED = (
    ("    instance: {per: party, empty_for: 20}\n", ""),
    ("reset_instance(crypt)", "wait(0)"),
    ("lock_out(crypt, seconds)", "wait(seconds)"),
)
RENAMED = (("crypt", "vault"),)


def belongings(character):
    return character.items.get("coin", 0), len(character.singles)


@pytest.mark.parametrize("ending", ["stop", "crash"])
async def test_players_come_back_to_their_own_copies_with_the_boss_still_dead(db, ending):
    run = DungeonServer(db)
    await run.party("ann", "bob")
    await run.join("cy")
    for name in ("ann", "bob", "cy"):
        run.order(name, "down")
    run.order("ann", "slay")
    run.order("ann", "bar", seconds=500)
    run.leave("bob")
    before = run.has("ann")
    await run.save()
    await getattr(run, ending)()
    run = DungeonServer(db)
    ann, *_ = [await run.join(each) for each in ("ann", "bob", "cy")]
    found = [(run.where(each), run.bosses(each)) for each in ("ann", "bob", "cy")]
    assert found == [("crypt#1", 0), ("crypt#1", 0), ("crypt#2", 1)]
    assert (belongings(ann), ann.entrance, ann.lockouts) == (
        (5, 1),
        ["town", 5, 5],
        before.lockouts,
    )
    await run.join("di")
    run.order("di", "down")
    assert run.where("di") == "crypt#3"
    await run.crash()


async def test_after_a_crash_no_new_guest_gets_the_id_of_a_copys_visitor(db):
    run = DungeonServer(db)
    guest = run.realm.new_character()
    run.server.tick_loop.zones.instances.admit("crypt", Entrant(guest))
    run.tick()
    await run.save()
    await run.crash()
    run = DungeonServer(db)
    assert (run.copies(), run.realm.new_character() > guest) == (["crypt#1"], True)
    await run.crash()


async def test_a_removed_copy_leaves_no_row(db):
    run = DungeonServer(db)
    await run.join("ann")
    run.order("ann", "down")
    await run.save()
    assert "crypt#1" in run.store.zones()
    run.order("ann", "renew")
    await run.save()
    assert "crypt#1" not in run.store.zones()
    await run.crash()


@pytest.mark.parametrize("seed", range(4))
async def test_no_crash_copies_or_loses_an_item_however_many_copies_take_turns(
    tmp_path, seed, monkeypatch
):
    monkeypatch.setattr("server.persistence.pending.schedule.COPIES_PER_SAVE", 1)
    rng, db, names = random.Random(seed), str(tmp_path / "game.db"), [f"p{n}" for n in range(6)]
    for _ in range(3):
        run = DungeonServer(db)
        for pair in zip(names[::2], names[1::2], strict=True):
            await run.party(*pair)
        assert sum(run.has(each).items.get("coin", 0) for each in names) == 5 * len(names)
        await run.save()
        for _ in range(60):
            name = rng.choice(names)
            mate = run.server.registry.by_name(names[names.index(name) ^ 1]).client.character
            command = rng.choice(["down", "down", "up", "renew", "give", "give", "give"])
            run.send(
                name, command, **({"target": mate, "item": "coin"} if command == "give" else {})
            )
            run.tick(rng.randint(1, 3))
            if rng.random() < 0.3:
                await run.save()
        await run.crash()


async def test_every_copy_in_play_gets_its_turn_to_be_saved():
    run, names = DungeonServer(), [f"p{n}" for n in range(COPIES_PER_SAVE + 4)]
    for name in names:
        await run.join(name)
        run.order(name, "down")
    await run.save()
    run.tick()
    ticks = {each.key: each.tick for each in run.realm.zones if each.copy}
    for due in (COPIES_PER_SAVE, len(names)):
        await run.save()
        stored = run.store.zones()
        assert sum(stored[key].checkpoint["tick"] >= tick for key, tick in ticks.items()) == due
        run.tick()
    await run.crash()


@pytest.mark.parametrize("edits", [NOT_INSTANCED, RENAMED])
@pytest.mark.parametrize("is_live", [True, False])
async def test_an_edit_that_removes_a_copy_keeps_its_players_whole(db, edits, is_live):
    run = DungeonServer(db)
    await run.join("ann")
    run.order("ann", "down"), run.order("ann", "slay")
    await run.save()
    if is_live:
        run.server.reload(world(*edits))
        assert (run.where("ann"), run.copies()) == ("town", [])
        await run.save()
    await run.crash()
    run = DungeonServer(db, *edits)
    assert (belongings(await run.join("ann")), run.copies()) == ((5, 1), [])
    await run.save(every_zone=True)
    assert set(run.store.zones()) == set(run.realm.zone_names)
    await run.crash()


async def test_a_reload_reaches_every_copy_and_can_add_and_replace_the_first_zone():
    run = DungeonServer()
    for name in ("ann", "bob"):
        await run.join(name)
    run.order("ann", "down"), run.order("ann", "slay")
    run.server.reload(
        world(
            ("town", "city"),
            ("{mob: boss, at: anywhere}", "{mob: boss, at: anywhere}, {mob: boss, at: [9, 9]}"),
        )
    )
    run.tick()
    assert (run.where("ann"), run.bosses("ann"), run.where("bob")) == ("crypt#1", 1, "city")
    run.order("ann", "up")
    assert (run.where("ann"), belongings(run.has("ann"))) == ("city", (5, 1))
    await run.crash()


async def test_a_player_for_whom_no_zone_has_room_is_saved_and_disconnected_by_the_removal():
    small = "    entry: [5, 5]\n", "    entry: [5, 5]\n    max_players: 1\n"
    run = DungeonServer(":memory:", small)
    await run.join("ann")
    run.order("ann", "down"), run.order("ann", "slay")
    await run.join("bob")
    run.server.reload(world(small, *RENAMED))
    assert run.server.registry.by_name("ann") is None
    assert (belongings(await run.join("ann")), run.where("ann")) == ((5, 1), "town")
    await run.crash()


async def test_a_recording_replays_copies_as_they_open_sleep_and_go(tmp_path):
    recorder = Recorder(tmp_path / "game.rec", 10**8)
    run = DungeonServer(recorder=recorder)
    recorder.begin(run.realm)
    for name in ("ann", "bob"):
        await run.join(name)
        run.order(name, "down")
    run.order("ann", "bar", seconds=9)
    inside = run.realm.tick
    run.order("ann", "slay"), run.order("bob", "up")
    run.tick(300)
    run.server.reload(world(("damage: 100", "damage: 200")))
    run.tick(200)
    run.server.reload(world(("  crypt:\n", "  attic: {map: {size: [9, 9]}}\n  crypt:\n")))
    run.tick(200)
    run.order("bob", "down")
    recorder.finish(run.realm), recorder.close()
    data = (tmp_path / "game.rec").read_bytes()
    playback = play_to_end(open_recording(data, None))
    assert (playback.mismatches, playback.state_hash()) == ([], run.realm.state_hash())
    assert [each.key for each in playback.zones] == ["town", "crypt", "attic", "crypt#1", "crypt#3"]
    assert playback.hashes_checked > 30
    assert playback.explain("ann", inside).name == "ann"
    found = compare(playback, world(("damage: 100", "damage: 1")), 0)
    assert (found.earlier or found.decision).zone == "crypt#1"
    await run.crash()
