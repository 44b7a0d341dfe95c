"""Quests: their steps, prerequisites, rewards and repeats, the log, and the checker."""

import pytest

from teem import Bot, WorldError
from tests.support.servers import serving
from tests.support.yaml_worlds import baked_yaml, simulate

WORLD = """
max_quests: 3
items: {coin: {}, pelt: {}, relic: {}}
player: {speed: 20, vars: {xp: 0, level: 1}}
commands: {train: {do: level += 1}, skin: {do: exchange(create(pelt))}}
mobs:
  elder: {speed: 0}
  hermit: {speed: 0}
  wolf: {speed: 0, loot: {pelt: 1}}
  dire_wolf: {extends: wolf}
  pilgrim: {speed: 20, brain: follower}
brains: {follower: {rules: [{do: follow(summoner)}]}}
quests:
  hunt:
    title: The hunt
    giver: elder
    in_order: false
    steps: [{kill: wolf, count: 2}, {collect: pelt, count: 3}]
    rewards: {coin: 30}
    on_finish: xp += 100
  errand:
    giver: elder
    turn_in: hermit
    after: hunt
    requires: level >= 2
    steps: [{reach: shrine}, {talk: elder}, {until: xp >= 200, text: Grow wise}]
  pilgrimage:
    giver: hermit
    turn_in: nobody
    repeats: daily
    steps:
      - {escort: pilgrim, to: shrine, on_start: summon(pilgrim), fails_when: count(summons) == 0}
    rewards: {coin: 1}
zones:
  town:
    map: {size: [60, 20]}
    entry: [9, 10]
    regions: {shrine: {circle: [50, 10, 5]}}
    spawns:
      - {mob: elder, at: [10, 10]}
      - {mob: hermit, at: [30, 10]}
      - {mob: wolf, at: [20, 18], respawn: 1}
"""


@pytest.fixture
def sim():
    actors = {name: {"find": name} for name in ("elder", "hermit")} | {"ann": {"player": True}}
    found = simulate(WORLD, actors=actors)
    yield found
    assert found.script_errors == found.warnings == []


def kill(sim, kind):
    sim.zone.do(f"spawn({kind}, at=point(40, 3))")
    sim.actors["ann"].do("hurt(1000, zone.each(mobs, it.y < 8))")


def finish_the_hunt(sim):
    ann = sim.actors["ann"]
    ann.do("take_quest(hunt)"), kill(sim, "wolf"), kill(sim, "wolf"), ann.do("skin()")
    assert ann.do("finish_quest(hunt)") is None


def test_kills_count_from_when_a_quest_is_taken_and_it_pays_once(sim):
    ann = sim.actors["ann"]
    kill(sim, "wolf")
    ann.do("interact(elder)")
    assert [each["title"] for each in dict(ann.messages)["quest_giver"]["offers"]] == ["The hunt"]
    assert [ann.do("take_quest(hunt)") for _ in "12"] == [None, "quest_not_open"]
    kill(sim, "dire_wolf"), ann.rejoin()
    assert [sim.value(f"ann.quest_progress(hunt, {n})") for n in (1, 2, 3)] == [1, 2, 0]
    assert ann.do("finish_quest(hunt)") == "quest_unfinished"
    kill(sim, "wolf"), ann.do("drop(pelt)")
    assert ann.do("finish_quest(hunt)") == "quest_unfinished"
    ann.do("skin(); skin()"), sim.zone.do("teleport(ann, 20, 10)")
    assert sim.value("ann.quest_ready(hunt)") and ann.do("finish_quest(hunt)") == "too_far"
    sim.zone.do("teleport(ann, 9, 10)")
    assert [ann.do("finish_quest(hunt)") for _ in "12"] == [None, "not_on_quest"]
    assert (ann.items, dict(ann.vars)) == ({"pelt": 1, "coin": 30}, {"xp": 100, "level": 1})
    assert ann.do("take_quest(hunt)") == "quest_not_open" and sim.value("ann.quest_done(hunt)")


def test_a_quest_has_prerequisites_and_its_steps_come_in_order(sim):
    ann = sim.actors["ann"]
    ann.do("train()")
    assert ann.do("take_quest(errand)") == "quest_not_open"
    ann.do("level = 1"), finish_the_hunt(sim)
    assert ann.do("take_quest(errand)") == "quest_not_open"
    ann.do("train()"), ann.do("take_quest(errand)"), ann.do("interact(elder)")
    assert sim.value("ann.quest_progress(errand, 2)") == 0
    ann.do("move_to(50, 10)"), sim.run(3), ann.do("interact(elder)"), sim.run(3)
    assert not sim.value("ann.quest_ready(errand)")
    ann.do("xp = 200"), sim.expect("ann.quest_ready(errand)", within=1)
    assert ann.do("finish_quest(errand)") == "too_far"
    sim.zone.do("teleport(ann, 29, 10)")
    assert ann.do("finish_quest(errand)") is None


def test_an_escort_can_fail_and_a_daily_quest_returns_at_the_reset(sim):
    ann = sim.actors["ann"]
    sim.zone.do("teleport(ann, 29, 10)"), ann.do("take_quest(pilgrimage)")
    ann.do("hurt(1000, each(summons))")
    sim.expect('ann.message_field(quest_changed, change) == "failed"', within=1)
    ann.do("take_quest(pilgrimage)"), ann.do("move_to(52, 10)")
    sim.expect("ann.quest_done(pilgrimage) and ann.held(coin) == 1", within=4)
    sim.skip(11 * 3600)
    assert not sim.value("ann.can_take(pilgrimage)")
    sim.skip(3600)
    assert sim.value("ann.can_take(pilgrimage)")


def with_quests(count, body):
    return WORLD.replace(
        "quests:\n", "quests:\n" + "".join(f"  q{n}: {body}\n" for n in range(count))
    )


def test_the_log_has_a_limit_and_abandoning_makes_room():
    ann = simulate(with_quests(4, "{giver: elder}")).add_player("ann")
    assert [ann.do(f"take_quest(q{n})") for n in range(4)] == [None] * 3 + ["too_many_quests"]
    assert [ann.do(each) for each in ("abandon_quest(q0)", "take_quest(q3)")] == [None, None]


def test_quests_that_take_each_other_for_ever_are_stopped():
    world = with_quests(
        1, "{giver: elder, turn_in: nobody, repeats: always, on_finish: xp += 1; take_quest(q0)}"
    )
    ann = simulate(world).add_player("ann")
    assert (ann.do("take_quest(q0)"), ann.vars["xp"]) == (None, 8)


def test_hundreds_of_quests_add_nothing_to_a_player():
    body = "{giver: elder, requires: level > 9, steps: [{kill: wolf}]}"
    few, many = (baked_yaml(with_quests(count, body))[0] for count in (1, 500))
    assert few.capacity == many.capacity
    assert few.program.states["rule_count"].tolist() == many.program.states["rule_count"].tolist()


async def test_a_client_is_sent_its_log_and_the_markers():
    world = WORLD.replace("    after: hunt\n", "").replace(
        "    giver: elder\n    in_order", "    giver: hermit\n    in_order"
    )
    async with serving(baked_yaml(world)) as server, Bot.connect(server.url, "ann") as ann:
        await ann.until(lambda: ann.quest_markers == {"hermit": "offer"}, 10)
        await ann.command("train")
        await ann.until(lambda: ann.quest_markers.get("elder") == "offer", 10)
        await ann.command("take_quest", quest="errand")
        assert [each["is_open"] for each in ann.quests["errand"]["steps"]] == [True, False, False]
        await ann.move_to(47, 10)
        await ann.until(lambda: ann.quest_markers.get("elder") == "talk", 10)
        await ann.move_to(30, 11)
        await ann.until(lambda: ann.me.x < 31, 10)
        await ann.command("take_quest", quest="hunt")
        await ann.command("skin")
        await ann.until(lambda: ann.quests["hunt"]["steps"][1]["done"] == 1, 10)
        assert ann.desyncs == 0


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("", "", None),
        ("collect: pelt", "collect: relic", "'hunt': nothing drops, sells, gives or creates relic"),
        ("collect: pelt", "collect: relic", "'errand': it comes after 'hunt'"),
        (
            "pelt, count: 3}]\n    rewards: {coin: 30}",
            "relic}]\n    rewards: {relic: 1}",
            "'hunt': nothing drops, sells, gives or creates relic",
        ),
        ("collect: pelt", "collect: coin", None),  # the pilgrimage, which comes later, pays one
        (", respawn: 1", "", "there are only 1 of wolf, and they never respawn"),
        ("      - {mob: hermit, at: [30, 10]}\n", "", "'errand': no hermit is in a zone"),
        ("    giver: hermit\n", "", "it has no `giver`, and no rule has take_quest(pilgrimage)"),
        ("pilgrim: {speed: 20", "pilgrim: {speed: 0", "the speed of pilgrim is 0"),
        ("wolf: {speed: 0,", "wolf: {speed: 0, faction: players,", None),  # a dire wolf may differ
        ("kill: wolf, count: 2", "kill: dire_wolf", "no dire_wolf is in a zone"),
        (
            "    regions: {shrine: {circle: [50, 10, 5]}}\n    spawns:",
            "  isle:\n    map: {size: [60, 20]}\n"
            "    regions: {shrine: {circle: [50, 10, 5]}}\n    spawns:",
            "no zone that players can reach has the region shrine",
        ),
    ],
)
def test_the_checker_finds_a_quest_that_cannot_be_finished(old, new, warning):
    found = "\n".join(map(str, baked_yaml(WORLD, (old, new))[0].compiler.world.findings.warnings))
    assert warning in found if warning else "nobody can finish" not in found


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("title: The hunt", "after: errand", "hunt is after errand is after hunt"),
        ("kill: wolf", "kill: wolff", "did you mean 'wolf'"),
        ("reach: shrine", "reach: shrine, talk: elder", "each step has one of"),
        ("xp += 100", "wait(1)", "a quest cannot wait"),
    ],
)
def test_a_mistake_in_a_quest_is_a_load_error(old, new, error):
    with pytest.raises(WorldError, match=error):
        baked_yaml(WORLD, (old, new))


def test_bound_items_bind_what_on_finish_gives_and_a_fee_can_refuse_a_quest():
    world = """
    items: {coin: {}, pelt: {}}
    player: {bind_items: true, items: {pelt: 1}}
    mobs: {elder: {}}
    quests:
      furs: {giver: elder, steps: [{collect: pelt}], on_finish: "exchange(create(coin, 5))"}
      club: {giver: elder, steps: [{talk: elder}], on_take: "exchange(destroy(coin, 5))"}
    zones: {town: {map: {size: [9, 9]}, spawns: [{mob: elder, at: [4, 4]}]}}
    """
    sim = simulate(world)
    ann = sim.add_player("ann", (4, 5))
    assert ann.do("take_quest(club)") == "no_item" and not sim.value("ann.on_quest(club)")
    assert ann.do("take_quest(furs); finish_quest(furs)") is None
    assert ann.items == ann.bound == {"coin": 5}
    assert (ann.do("take_quest(club)"), ann.items) == (None, {})


def test_a_gain_cannot_come_before_the_finish_that_pays_for_it():
    def with_command(actions):
        command = f"records: {{tally: {{fields: {{n: 0}}}}}}\ncommands: {{go: {{do: '{actions}'}}, "
        return baked_yaml(WORLD, ("commands: {", command))[0].compiler.world.findings.warnings

    assert "put `finish_quest` first" in str(with_command("xp += 1; finish_quest(hunt)"))
    with pytest.raises(WorldError, match="`finish_quest` has an exchange of its own"):
        with_command('tally["a"].n += 1; finish_quest(hunt)')
