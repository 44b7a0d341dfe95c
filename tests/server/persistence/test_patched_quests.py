"""Quests carry over to new names, and a migration can fill a quest log."""

import pytest

from server.persistence.read_only_store import open_read_only
from teem.tools.dry_run.report import Fate
from teem.tools.dry_run.survey import survey_patch
from tests.support.persistence.patches import WAYS, patch
from tests.support.yaml_worlds import baked_yaml, simulate

OLD = """
player: {vars: {slain: 0, reached: 0, greeted: false}}
mobs:
  wolf: {speed: 0}
quests:
  greeting: {steps: []}
  hunt: {steps: [{reach: den}, {kill: wolf, count: 5}]}
commands:
  begin: {do: take_quest(greeting); take_quest(hunt); spawn(wolf)}
  slay: {do: "hurt(1000, zone.each(mobs))"}
  look:
    do:
      - reached = quest_progress(hunt); slain = quest_progress(hunt, 2)
      - greeted = quest_done(greeting)
zones: {town: {map: {size: [30, 9]}, entry: [2, 2], regions: {den: {rect: [0, 0, 5, 9]}}}}
"""
NAMES = {"wolf": "warg", "greeting": "welcome", "hunt": "cull", "den": "lair"}
RENAMES = [
    *NAMES.items(),
    *((f"  {new}: {{", f"  {new}: {{was: {old}, ") for old, new in NAMES.items() if old != "den"),
    ("zones:", "was: {regions: {lair: den}}\nzones:"),
]


async def on_the_hunt(start):
    run = await start(baked_yaml(OLD))
    await run.join("ann")
    run.do("ann", "begin")
    run.do("ann", "slay")
    run.do("ann", "move_to", x=20, y=2)
    run.tick(60)
    return run


def progress(run):
    run.do("ann", "look")
    return [run.has("ann").variables[each] for each in ("reached", "slain", "greeted")]


@pytest.mark.parametrize("how", WAYS)
async def test_progress_follows_a_renamed_quest_mob_and_region_and_back(start, how):
    run = await on_the_hunt(start)
    for templates in (baked_yaml(OLD, *RENAMES), baked_yaml(OLD)):
        run = await patch(start, run, how, templates)
        assert progress(run) == [1, 1, True]


async def test_a_dry_run_counts_the_quests_and_steps_that_would_go(start, db):
    await (await on_the_hunt(start)).save()
    with open_read_only(db) as store:
        renamed = survey_patch(store, baked_yaml(OLD, *RENAMES))
        removed = survey_patch(store, baked_yaml(OLD, ("greeting", "welcome"), ("wolf", "warg")))
    assert (Fate.RENAMED, "quest 'hunt' to 'cull'") in renamed.totals and not renamed.affected
    assert set(removed.totals) == {
        (Fate.SET_ASIDE, "quest 'greeting'"),
        (Fate.LOST, "progress at the step `kill wolf` of the quest 'hunt'"),
    }


def test_a_migration_turns_variables_into_quests():
    migration = """migrations:
  1:
    old_vars: {wolves: 0, met: false}
    rules:
      - {when: old.met, do: mark_quest_done(greeting)}
      - {when: old.wolves > 0, do: "set_quest_progress(hunt, old.wolves, step=2)"}
      - {when: old.wolves > 5, do: refuse(not_allowed)}
"""
    simulation = simulate(OLD + migration)
    simulation.add_player("ann", (20, 2), saved={"vars": {"wolves": 3, "met": True}})
    simulation.add_player("bob", (20, 2), saved={"vars": {"wolves": 9, "met": True}})
    simulation.expect("ann.quest_done(greeting) and ann.quests_taken == 1")
    simulation.expect("ann.quest_progress(hunt) == 1 and ann.quest_progress(hunt, 2) == 3")
    simulation.expect("not bob.quest_done(greeting) and bob.quests_taken == 0")
