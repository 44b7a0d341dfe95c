"""Rankings in the database, against brute force."""

import asyncio
import random
from contextlib import closing

from ai.data.lookups import PLACE, RANKED
from server.persistence.queries import rankings
from server.persistence.queries.save_batch import SaveBatch
from server.persistence.store import Store
from server.sim.data.rankings import Ranking
from tests.support.persistence.sql import outside
from tests.support.social_server import asks, serving, social, with_command, with_section

RANKINGS = {
    "best": Ranking("run", "time", 0, 1, "track", ""),
    "worst": Ranking("run", "time", 0.5, -1, None, None),
}
TRACKS = "hill", "Hill", "é/", ""


def random_writes(rng):
    def fields():
        found = {"time": rng.choice([rng.randint(-3, 3), rng.random(), 2**53]), "track": track()}
        return {name: each for name, each in found.items() if rng.random() < 0.9}

    def track():
        return rng.choice(TRACKS)

    keys = (rng.choice("aBé😀") + str(rng.randrange(12)) for _ in range(15))
    return {("run", key): fields() if rng.random() < 0.8 else None for key in keys}


def brute_force(records, name, group):
    """Return the (score, key) pairs of a ranking's group, in order."""
    _, by, default, sign, per, *_ = RANKINGS[name]
    return sorted(
        (sign * fields.get(by, default), key)
        for (_, key), fields in records.items()
        if fields is not None and (not per or fields.get(per, "") == group != "")
    )


def check(store, records, unsaved):
    records = records | unsaved
    expected = {(PLACE, name, key): 0 for name in RANKINGS for _, key in records}
    for name, group in (("worst", ""), *(("best", each) for each in TRACKS)):
        order = brute_force(records, name, group)
        for skip in (0, 4):
            page = [[key, records["run", key]] for _, key in order[skip : skip + 6]]
            expected[RANKED, name, group, skip, 6] = page
        for score, key in order:
            expected[PLACE, name, key] = 1 + sum(other < score for other, _ in order)
    assert store.look_up(expected, RANKINGS, unsaved) == expected


def test_rankings_agree_with_brute_force_though_built_among_writes(db, monkeypatch):
    monkeypatch.setattr(rankings, "ROWS_PER_STEP", 7)
    rng, records = random.Random(1), {}

    def write():
        records.update(writes := random_writes(rng))
        store.commit(SaveBatch({}, {}, {}, {}, None, records=writes))

    with closing(Store(db)) as store:
        for _ in range(2):
            write(), write(), write()
            assert store.look_up([(PLACE, "best", "a1")], RANKINGS, {}) == {}
            while store.maintain_rankings(RANKINGS.values(), False):
                write()
            for _ in range(4):
                check(store, records, random_writes(rng))
                check(store, records, {})
                write()
            while store.maintain_rankings([], True):
                write()
            with outside(db) as connection:
                assert connection.exec_driver_sql("SELECT count(*) FROM ranks").scalar() == 0


def with_ranking(order):
    return (
        with_section(
            f"rankings:\n  everyone: {{of: leaderboard_entry, by: score, order: {order}}}"
        ),
        with_command("top: {do: 'send(self, top, scores=[each.score for each in everyone()])'}"),
    )


async def test_a_patch_that_adds_or_changes_a_ranking_ranks_the_records_that_there_are(db):
    async with serving(db) as server:
        bots = await server.join("ann", "bob", "cy")
        for bot, points in zip(bots, (5, 9, 7), strict=True):
            await bot.command("score", points=points)
        await server.settle()
        shown = await asks(bots[0], "leaderboard")
        assert (shown["names"], shown["place"]) == (["bob", "cy", "ann"], 3)
        server.reload(social(*with_ranking("highest")))
        assert (await asks(bots[0], "top"))["scores"] == [9, 7, 5]
    async with serving(db, *with_ranking("lowest")) as server:
        (ann,) = await server.join("ann")
        assert (await asks(ann, "top"))["scores"] == [5, 7, 9]


async def test_a_ranking_leaves_out_a_record_that_the_same_tick_has_deleted(db):
    wipe = with_command("wipe: {do: 'delete(leaderboard_entry[key_of(self, \"score\")])'}")
    top = with_command("top: {do: 'send(self, top, entries=leaders(\"score\"))'}")
    async with serving(db, wipe, top) as server:
        ann, bob = await server.join("ann", "bob")
        await ann.command("score", points=1)
        await server.settle()
        async with server.autosave._saving:  # so that the two are answered together
            wiping = asyncio.ensure_future(ann.command("wipe"))
            await server.waits_for(1)
            listing = asyncio.ensure_future(asks(bob, "top"))
            await server.waits_for(2)
        await wiping
        assert [each["player"] for each in (await listing)["entries"]] in ([], ["ann"])
