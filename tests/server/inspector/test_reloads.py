"""What the inspector says after an edit of the world, and while others are looking too."""

import pytest

from server.inspector.sources.replay import ReplaySource
from tests.support.arena import bake, world_data
from tests.support.net.clients import TOKEN, eventually, serving
from tests.support.net.inspected_worlds import WORLD, paused
from tests.support.net.inspector import inspecting, inspecting_replay
from tests.support.persistence.recordings import open_recording, record_session

FIRST_RULE = "          - {when: time > 9000, do: cue(yawn)}\n"
NEW_RULE = "          - {when: time > 9500, do: cue(howl)}\n"


async def hunting(inspector):
    await inspector.look(wolf := await inspector.find("wolf"))
    await inspector.ask("step", ticks=30)
    return wolf


@pytest.mark.parametrize("state", ["roam", "hunt"])
async def test_a_renamed_state_leaves_no_transition_without_a_name(tmp_path, state):
    async with paused(tmp_path) as (server, edit), inspecting(server.port) as inspector:
        wolf = await hunting(inspector)
        await edit(state, "prowl")
        brain = (await inspector.look(wolf))["brain_state"]
    born, *later = brain["transitions"]
    assert born["before"] is None and born["after"]
    assert all(each["before"] and each["after"] for each in later)
    assert later[-1]["after"] == brain["state"]
    assert "edited" in later[0]["reason"]


@pytest.mark.parametrize(
    ("old", "new", "fired", "passed_over"),
    [
        ("brains:", "# a remark\n\nbrains:", "world.yaml:11", "world.yaml:10"),
        (FIRST_RULE, NEW_RULE + FIRST_RULE, "world.yaml:10", "world.yaml:9"),
        (FIRST_RULE, "", "world.yaml:8", "since edited"),
        ("time > 0.5", "time > 0.7", "since edited", "world.yaml:8"),
        ("roam", "prowl", "since edited", "since edited"),
    ],
)
async def test_a_decision_follows_its_rule_through_an_edit(tmp_path, old, new, fired, passed_over):
    async def places():
        first = (await inspector.look(wolf))["brain_state"]["decisions"][0]
        return first["place"], first["passed_over"][0]["place"]

    async with paused(tmp_path) as (server, edit), inspecting(server.port) as inspector:
        wolf = await hunting(inspector)
        assert await places() == ("world.yaml:9", "world.yaml:8")
        await edit(old, new)
        assert await places() == (fired, passed_over)


async def test_a_rule_that_fired_is_not_among_those_passed_over(tmp_path):
    async with paused(tmp_path) as (server, _), inspecting(server.port) as inspector:
        goto, wait = (await inspector.look(await hunting(inspector)))["brain_state"]["decisions"]
    assert goto["time"] == wait["time"]
    assert [each["place"] for each in wait["passed_over"]] == ["world.yaml:8"]


async def test_a_decision_follows_its_brain_into_another_folder(tmp_path):
    brains = WORLD[WORLD.index("brains:") :]
    (tmp_path / "wild").mkdir()
    (tmp_path / "wild/world.yaml").write_text(brains)
    async with paused(tmp_path) as (server, edit), inspecting(server.port) as inspector:
        wolf = await hunting(inspector)
        await edit(brains, "include: [wild/world.yaml]")
        brain = (await inspector.look(wolf))["brain_state"]
    assert (
        brain["decisions"][0]["place"] == brain["transitions"][-1]["place"] == "wild/world.yaml:7"
    )


async def test_an_edited_enter_is_not_blamed_for_what_the_old_one_did(tmp_path):
    text = WORLD.replace("      roam:\n", "      roam:\n        enter: wait(0.1); goto(hunt)\n")
    async with paused(tmp_path, text) as (server, edit), inspecting(server.port) as inspector:
        wolf = await hunting(inspector)
        assert "wait(0.1)" in (await inspector.look(wolf))["brain_state"]["transitions"][-1]["text"]
        await edit("wait(0.1); goto(hunt)", "wait(5); goto(roam)")
        assert (await inspector.look(wolf))["brain_state"]["transitions"][-1]["place"] == ""


@pytest.mark.parametrize("is_reloaded", [False, True])
async def test_decisions_last_until_the_last_inspector_lets_go(tmp_path, is_reloaded):
    async with paused(tmp_path) as (server, edit), inspecting(server.port) as inspector:
        async with inspecting(server.port) as other:
            wolf = await hunting(other)
            before = (await inspector.look(wolf))["brain_state"]["decisions"]
            if is_reloaded:
                await edit("[30, 30]", "[40, 30]")
            await other.look(None)
            assert (await inspector.look(wolf))["brain_state"]["decisions"] == before != []
            await other.look(wolf)
        assert (await inspector.look(wolf))["brain_state"]["decisions"] == before
        await inspector.look(None)
        await eventually(lambda: not server.realm.zones[0].tracer.decisions)
        assert not server.realm.zones[0].tables.scratch.watched[:].any()


async def test_an_inspector_that_picks_a_mob_after_its_death_keeps_its_decisions_too(tmp_path):
    async with (
        paused(tmp_path, WORLD.replace("wait(100)", '"hurt(9999, self)"')) as (server, _),
        inspecting(server.port) as inspector,
        inspecting(server.port) as other,
    ):
        wolf = await hunting(other)
        before = (await inspector.look(wolf))["brain_state"]["decisions"]
        await other.look(None)
        assert (await inspector.look(wolf))["brain_state"]["decisions"] == before != []


async def test_in_a_recording_anothers_pick_takes_no_decisions_away(tmp_path):
    await record_session(tmp_path / "visit.rec")
    source = ReplaySource(open_recording((tmp_path / "visit.rec").read_bytes()), "visit", 50, [])

    async def decisions():
        frame = await inspector.look_until(lambda frame: frame["winding"] is None, wolf)
        return frame["brain_state"]["decisions"]

    async with inspecting_replay(source) as inspector:
        wolf = await inspector.find("wolf")
        await decisions()
        for _ in range(6):
            await inspector.ask("step", ticks=100)
        before = await decisions()
        source.watch(0, wolf + 2)
        assert await decisions() == before != []


async def test_a_breakpoint_for_one_mob_ignores_its_twin_in_another_zone():
    data = world_data(brain={"states": {"roam": {"enter": "wait(1); goto(rest)"}, "rest": {}}})
    data["zones"]["cave"] = data["zones"]["field"]
    async with serving(world=bake(data), admin_token=TOKEN, is_dev_mode=True) as server:
        server.tick_loop.set_pace(True, 1)
        async with inspecting(server.port) as inspector:
            wolf = await inspector.find("wolf", zone="cave")
            assert wolf == await inspector.find("wolf", zone="")
            await inspector.ask(
                "set_break", mob="wolf", state="rest", on=True, only=wolf, zone="cave"
            )
            await inspector.ask("step", ticks=60)
            assert (await inspector.look())["hit"]["zone"] == "cave"
