"""Every version opens what the earlier ones wrote. Nothing here depends on a hash."""

import shutil

import pytest

from server.sim.queries.entity_lookup import find_entity
from tests.support.paths import STORED
from tests.support.persistence.dungeons import DungeonServer
from tests.support.persistence.manual_server import ManualServer, world
from tests.support.persistence.recordings import open_recording
from tests.support.social_server import asks, serving, with_section
from tests.support.stored_files import CLASSES, PASSWORD, QUESTS
from world.parsing import files, sources

NAMES = ["v1", "v2", "v4", "v5", "v6"]


def holdings(zones, who):
    index, row = find_entity(zones, who)
    return zones[index].characters.take(row)


def check_the_fight(zones):
    ann, wolf, pedlar = (holdings(zones, who) for who in ("ann", "wolf", "pedlar"))
    (sabre,) = ann.singles
    assert (sabre["slot"], sabre["properties"]) == ("hand", {"edge": 7, "maker": "Dame"})
    assert (ann.items, ann.variables["title"], ann.variables["strength"]) == (
        {"coin": 10},
        "Dame",
        13,
    )
    assert wolf.health < 300 and wolf.variables["howls"] == 1 and ann.health < 150
    assert (pedlar.items, len(pedlar.singles)) == ({"coin": 2}, 2)
    return wolf.health


@pytest.mark.parametrize("edits", [(), (("sight: 6", "sight: 7"),)])
@pytest.mark.parametrize("name", NAMES)
async def test_a_database_opens_mid_fight(name, edits, tmp_path):
    run = ManualServer(str(shutil.copy(STORED / f"{name}.db", tmp_path)), world(*edits))
    assert run.resumed.losses == []
    health = check_the_fight(run.realm.zones)
    assert [each.items for each in run.piles("coin").values()] == [{"coin": 3}]
    assert run.zone_variables() == {"tolls": 1, "news": "paid by ann"}
    assert await run.server.logins.accounts.passwords.verify(
        PASSWORD, run.store.account("bob").password
    )
    await run.join("bob")
    assert run.items("bob") == {"coin": 5, "sabre": 1, "ring": 1}
    run.tick(40)
    assert run.has("wolf").health < health
    await run.stop()


@pytest.mark.parametrize("name", NAMES)
def test_a_recording_plays_and_seeks(name):
    playback = open_recording((STORED / f"{name}.rec").read_bytes())
    assert (playback.header["world"], playback.first_tick, playback.last_tick) == ("Keep", 0, 135)
    playback.seek(12)
    assert holdings(playback.zones, "bob").items == {"coin": 5}
    playback.seek(135)
    check_the_fight(playback.zones)
    assert playback.explain("wolf", 135).state == "fight"


@pytest.mark.parametrize("edits", [(), (("sight: 6", "sight: 7"),)])
async def test_a_database_that_was_left_by_a_crash_opens_with_all_that_it_has(edits, tmp_path):
    """It has a snapshot, and a later checkpoint of format 1."""
    run = ManualServer(str(shutil.copy(STORED / "v2-crash.db", tmp_path)), world(*edits))
    assert run.resumed.losses == []
    assert run.zone_variables() == {"tolls": 1, "news": "paid by ann"}
    assert [each.items for each in run.piles("coin").values()] == [{"coin": 3}]
    assert run.items("pedlar") == {"coin": 2, "ring": 2}
    ann = await run.join("ann")
    assert (ann.variables["strength"], ann.singles[0]["slot"]) == (13, "hand")
    assert ann.singles[0]["properties"] == {"edge": 7, "maker": "Dame"}
    await run.join("bob")
    assert run.items("bob") == {"coin": 5, "sabre": 1, "ring": 1}
    await run.stop()


async def test_events_that_waited_in_a_snapshot_of_format_5_are_all_answered(tmp_path):
    bell = "bell: {event: signal(bell), do: wait(9); tolls += 100}"
    edits = (
        ("  perish:", "  ring: {do: signal(bell); signal(bell); signal(bell)}\n  perish:"),
        (
            "max_singles: 200\n",
            f"max_singles: 200\n    triggers:\n      {bell}\n",
        ),
    )
    run = ManualServer(str(shutil.copy(STORED / "v2-busy.db", tmp_path)), world(*edits))
    before = run.zone_variables()["tolls"]
    run.tick(30 * 20)
    assert run.resumed.losses == [] and run.zone_variables()["tolls"] == before + 300
    await run.stop()


async def test_a_database_with_instances_and_classes_opens_whole(tmp_path):
    run = DungeonServer(str(shutil.copy(STORED / "v5-instances.db", tmp_path)), CLASSES)
    ann, _ = await run.join("ann"), await run.join("bob")
    assert run.resumed.losses == []
    found = [(run.where(each), run.bosses(each)) for each in ("ann", "bob")]
    assert found == [("crypt#1", 0), ("crypt#2", 1)]
    assert (ann.class_name, ann.entrance, list(ann.lockouts)) == (
        "fighter",
        ["town", 5, 5],
        ["crypt"],
    )
    own = run.store.characters_of(run.store.account("ann").id)
    assert [(each.name, each.class_name) for each in own] == [("ann", ""), ("Morgan", "mage")]
    await run.stop()


def test_a_recording_with_instances_plays():
    playback = open_recording((STORED / "v5-instances.rec").read_bytes(), None)
    playback.seek(playback.last_tick)
    assert [each.key for each in playback.zones] == ["town", "crypt", "crypt#1", "crypt#2"]
    assert [each["item"] for each in holdings(playback.zones, "ann").singles] == ["crown"]


@pytest.mark.parametrize("edits", [(), (with_section("params: {market_tax: 0.5}"),)])
async def test_a_database_with_records_containers_and_quests_opens_whole(edits, tmp_path):
    file = str(shutil.copy(STORED / "v6-modules.db", tmp_path))
    async with serving(file, QUESTS, *edits) as server:
        ann, bob = await server.join("ann", "bob")
        assert list((await asks(ann, "friends"))["friends"]) == ["bob"]
        assert (await asks(ann, "leaderboard"))["scores"] == [1.5]
        assert [each["price"] for each in (await asks(ann, "market"))["listings"]] == [30]
        (letter,) = (await asks(bob, "mail"))["letters"]
        assert (letter["words"], letter["parcel"]["items"]) == ("Für dich", {"gem": 2})
        await ann.command("guild_withdraw", what="sabre")
        assert (bob.vars["bank"]["items"], list(bob.quests)) == ({"medal": 1}, ["hoard"])


def test_a_recording_with_modules_plays_wherever_they_are_installed(monkeypatch, tmp_path):
    for module in (files, sources):
        monkeypatch.setattr(module, "MODULES_FOLDER", tmp_path)
    playback = open_recording((STORED / "v6-modules.rec").read_bytes(), None)
    playback.seek(playback.last_tick)
    assert holdings(playback.zones, "ann").items == {"coin": 100, "gem": 3, "medal": 1}
