"""A content patch reaches saved characters, and takes nothing from them permanently."""

import numpy as np
import pytest

from server.replay.recorder import Recorder
from server.sim.queries.entity_lookup import find_entity
from server.sim.template.zone_template import bake_world, check_world
from tests.support.paths import CASES
from tests.support.persistence.manual_server import POORER, world
from tests.support.persistence.recordings import open_recording

CASE = CASES / "patch-day"
WAYS = ["leave", "reload", "stop", "crash"]


async def patch(start, run, how, templates):
    """Ann is in the patched world afterwards."""
    if how == "reload":
        run.server.reload(templates)
    else:
        if how == "leave":
            run.leave("ann")
        await (run.stop() if how == "stop" else run.save())
        run = await start(templates)
    await run.join("ann")
    return run


async def log_in_again(run):
    run.leave("ann")
    return await run.join("ann")


@pytest.mark.parametrize("how", ["leave", "stop", "crash"])
async def test_patch_day(start, caplog, how):
    before, after = (bake_world(check_world(CASE / each)) for each in ("before", "after"))
    run = await start(before)
    await run.join("ann")
    run.do("ann", "earn")
    run = await patch(start, run, how, after)
    assert run.has("ann").variables == {
        "crowns": 0,
        "level": 1,
        "quest": "open",
        "might": 60,
        "wits": 50,
    }
    assert "gold, pelt, quest, sword" in caplog.text
    has = await log_in_again(await patch(start, run, how, before))
    assert has.variables == {"gold": 500, "level": 1, "quest": "taken", "might": 15, "wits": 5}


@pytest.mark.parametrize("how", WAYS)
async def test_a_value_whose_type_has_changed_is_kept_aside_until_it_fits_again(start, caplog, how):
    retyped = world(
        ("luck: 0", "luck: none"),
        ("luck = 7", 'luck = \\"good\\"'),
        ("properties: {age: 1}", "properties: {age: new}"),
        ("age = 900", 'age = \\"old\\"'),
    )
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    run = await patch(start, run, how, retyped)
    has = run.has("ann")
    assert (has.variables["luck"], has.singles[-1]["properties"]) == ("none", {"age": "new"})
    assert f"idol#{has.singles[-1]['id']}.age, luck" in caplog.text
    run.do("ann", "dig")
    assert (await log_in_again(run)).variables["luck"] == "good"
    has = await log_in_again(await patch(start, run, how, world()))
    assert (has.variables["luck"], has.singles[1]["properties"]) == (7, {"age": 900})


@pytest.mark.parametrize("how", WAYS)
async def test_a_stat_keeps_its_training_on_top_of_a_new_default(start, how):
    run = await start()
    await run.join("ann")
    run.do("ann", "train", words="Ann")
    run = await patch(start, run, how, world(("strength: 10", "strength: 40")))
    assert run.has("ann").variables["strength"] == 43
    assert (await log_in_again(run)).variables["strength"] == 43


async def test_a_zones_value_that_no_longer_fits_is_reported(start):
    run = await start()
    await run.join("ann")
    run.do("ann", "toll")
    await run.stop()
    edits = (
        ("news: none yet", "news: {default: quiet, one_of: [quiet]}"),
        ('; zone.news = "paid by {self}"', ""),
    )
    run = await start(world(*edits))
    assert run.zone_variables() == {"tolls": 1, "news": "quiet"}
    assert "the value of 'news' went" in run.resumed.losses[0]


@pytest.mark.parametrize("how", WAYS)
async def test_a_summon_whose_kind_has_gone_waits_for_it(start, how):
    rich = world(
        ("  perish:", "  call: {do: summon(imp)}\n  perish:"),
        ("mobs:\n", "mobs:\n  imp: {items: {gem: 2}}\n"),
    )
    run = await start(rich)
    await run.join("ann")
    run.do("ann", "call")
    run = await patch(start, run, how, world())
    assert run.has("ann").summons == []
    run = await patch(start, run, how, rich)
    for _ in range(2):
        (imp,) = (await log_in_again(run)).summons
        assert imp["has"]["items"] == {"gem": 2}


async def test_a_recording_replays_the_return_of_what_was_aside(start, tmp_path):
    run = await start(recorder=(recorder := Recorder(tmp_path / "r.rec", 10**8)))
    recorder.begin(run.realm)
    await run.join("ann")
    run.do("ann", "dig")
    for templates in (world(*POORER), world()):
        run.server.reload(templates)
        run.tick(3)
    assert run.items("ann")["gem"] == 100
    recorder.finish(run.realm)
    recorder.close()
    playback = open_recording((tmp_path / "r.rec").read_bytes())
    playback.seek(playback.last_tick)
    index, row = find_entity(playback.zones, "ann")
    assert playback.zones[index].inventory(row)["gem"] == 100


def with_gift(rule, trigger='say("Welcom"); tolls += 1'):
    joined = f"    - {{event: joined, once: true, {rule}}}\n    - {{event: timer(egg)"
    greeting = (
        f"    triggers: {{greet: {{event: joined, once: true, do: '{trigger}'}}}}\n    spawns:\n"
    )
    return world(("    - {event: timer(egg)", joined), ("    spawns:\n", greeting))


@pytest.mark.parametrize("how", WAYS)
@pytest.mark.parametrize(
    ("before", "after", "luck"),
    [
        ("""do: 'title = "Welcom"; luck += 1'""", """do: 'title = "Welcome"; luck += 1'""", 1),
        ("do: luck += 1", "name: gift, do: luck += 1", 1),
        ("name: gift, do: luck += 1", "name: gift, when: xp < 9, do: luck += 10", 1),
        ("do: luck += 1", "do: luck += 10", 11),
    ],
)
async def test_a_gift_is_not_given_again_for_a_fixed_typo_or_if_it_has_a_name(
    start, how, before, after, luck
):
    run = await start(with_gift(before))
    await run.join("ann")
    run.tick(5)
    run = await patch(start, run, how, with_gift(after, 'say("Welcome"); tolls += 2'))
    assert (await log_in_again(run)).variables["luck"] == luck
    run.tick(5)
    assert run.zone_variables()["tolls"] == 1


async def test_a_gift_that_was_stored_under_its_rules_whole_text_is_not_given_again(start):
    """As the first release stored it."""
    templates = with_gift("""do: 'title = "Hi"; luck += 1'""")
    run = await start(templates)
    ((old, new),) = templates[0].renamed_timers.items()
    await run.join("ann")
    names = np.asarray(run.realm.zones[0].tables.timers)["name"]
    assert (names == new).sum() == 1
    names[names == new] = old
    await run.stop()
    run = await start(templates)
    assert new in np.asarray(run.realm.zones[0].tables.timers)["name"]
    await run.join("ann")
    assert (await log_in_again(run)).variables["luck"] == 1


@pytest.mark.parametrize("how", WAYS)
async def test_what_a_lowered_max_cuts_off_comes_back_when_it_is_raised(start, caplog, how):
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    for most in (3, 2, 5, 100):
        run = await patch(start, run, how, world(("luck: 0", f"luck: {{default: 0, max: {most}}}")))
        assert (await log_in_again(run)).variables["luck"] == min(most, 7)
    assert "luck>3" in caplog.text
