"""A rolling upgrade to a world with renames and migrations."""

import signal

from harness.cluster import admin, cross
from teem import Bot

PATCH = (
    ("coin: 50, gem: 5,", "ducat: 50,"),
    ("  coin: {", "  ducat: {was: coin, "),
    ("  gem: {lasts: 3600}\n", ""),
    ("tally", "score"),
    ("score: {", "score: {was: tally, "),
    ("mobs:", "migrations: {1: {old_items: gem, do: score += 100 * old.gem; old.gem = 0}}\nmobs:"),
)
RENAMED_ZONE = ("cave", "grotto"), ("  grotto:\n", "  grotto:\n    was: cave\n")


async def test_a_player_crosses_between_the_old_world_and_the_new_and_loses_nothing(cluster):
    yard = await cluster.start("yard")
    await cluster.start("cave", world=cluster.write_world(*PATCH))
    async with Bot.connect(yard.url, "ann", "secret") as ann:
        for laps in (1, 2):
            await ann.command("count")
            await cross(ann, "cave")
            await ann.until(lambda laps=laps: ann.vars.get("score") == 500 + laps, 10)
            assert (ann.inventory["ducat"], "gem" in ann.inventory) == (50, False)
            await cross(ann, "yard")
            await ann.until(lambda laps=laps: ann.vars.get("tally") == 500 + laps, 10)
            assert (ann.inventory["coin"], "gem" in ann.inventory) == (50, False)
    await cluster.start("attic")  # the old world can still start, too
    assert cluster.faults_logged() == []


async def test_a_zone_is_drained_to_the_new_world_with_its_players_in_it(cluster):
    old = await cluster.start("yard")
    new = await cluster.start("yard", world=cluster.write_world(*PATCH))
    async with Bot.connect(old.url, "ann", "secret") as ann:
        await ann.drop("coin", 8)
        old.send_signal(signal.SIGTERM)
        await new.logs("holding", zone="yard")
        await ann.until(lambda: ann.vars.get("score") == 500 and "ducat" in ann.inventory, 20)
        assert ann.inventory["ducat"] == 42
    assert new.events("not_carried_over", zone="yard") == cluster.faults_logged() == []


async def test_a_zone_is_renamed_only_once_every_process_has_stopped(cluster):
    yard, cave = await cluster.start_each("yard", "cave")
    async with Bot.connect(yard.url, "ann", "secret") as ann:
        await cross(ann, "cave")
        await ann.drop("coin", 8)
    renamed = cluster.write_world(*RENAMED_ZONE)
    refused = await cluster.launch("grotto", world=renamed).logs("failed")
    assert "the zone 'cave' is renamed, so stop all the processes" in refused["message"]
    yard.send_signal(signal.SIGTERM)
    await yard.ends()
    (cluster.world / "world.yaml").write_text((renamed / "world.yaml").read_text())
    assert "the zone 'cave' is renamed" in (await admin(cave, "reload"))[1].stderr
    cave.send_signal(signal.SIGTERM)
    await cave.ends()
    yard = await cluster.start("yard", world=renamed)
    await yard.logs("holding")
    grotto = await cluster.start("grotto", world=renamed)
    assert "resumes at tick" in (await grotto.logs("zone_resumed"))["message"]
    async with Bot.connect(yard.url, "ann", "secret") as ann:
        assert (ann.zone, ann.inventory["coin"]) == ("grotto", 42)
        await cross(ann, "yard")
    assert sorted(cluster.rows("SELECT name FROM zones")) == [("grotto",), ("yard",)]
    assert cluster.faults_logged() == []
