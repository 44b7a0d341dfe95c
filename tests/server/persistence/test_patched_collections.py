"""Renames and migrations reach into collections and containers."""

import pytest

from server.persistence.read_only_store import open_read_only
from teem.tools.dry_run.report import Fate
from teem.tools.dry_run.survey import survey_patch
from tests.support.persistence.patches import WAYS, patch, set_aside
from tests.support.yaml_worlds import baked_yaml

OLD = """
slots: [hand]
items: {pelt: {}, fur: {}, sword: {slot: hand, properties: {edge: 1}}}
player:
  vars:
    bank: {type: container}
    wants: {type: map, key: item}
    titles: {type: set}
commands:
  earn:
    do:
      - exchange(create(pelt, 9), create(fur), create(sword)); newest(sword).edge = 7
      - exchange(move(pelt, 6, to=bank), move(sword, to=bank), create(pelt, 2, to=zone.chest))
      - wants[pelt] = 2; wants[fur] = 3; titles.add("sir"); titles.add("fool")
zones: {town: {map: {size: [9, 9]}, vars: {chest: {type: container}}}}
"""
RENAMED = """
slots: [hand]
items: {hide: {was: [pelt, fur]}, blade: {was: sword, slot: hand, properties: {bite: 1}}}
was: {properties: {bite: edge}, values: {titles: {knight: sir}}}
player:
  vars:
    vault: {type: container, was: bank}
    wants: {type: map, key: item}
    titles: {type: set}
commands:
  fetch: {do: "exchange(move(everything, giver=vault))"}
zones: {town: {map: {size: [9, 9]}, vars: {chest: {type: container}}}}
"""
MIGRATED = """
items: {rug: {}, fur: {}}
player: {vars: {bank: {type: container}, honours: {type: list}, wishes: 0}}
zones: {town: {map: {size: [9, 9]}, vars: {chest: {type: container}}}}
migrations:
  1:
    old_items: [pelt]
    old_vars: {titles: {type: set}, wants: {type: map, key: item}}
    do:
      - exchange(create(rug, floor(old.pelt / 2), to=bank), move(fur, to=bank)); old.pelt %= 2
      - honours = [each for each in old.titles if each != "fool"]; old.titles.remove("sir")
      - wishes = sum(old.wants); old.wants = {}
"""


async def earned(start):
    run = await start(baked_yaml(OLD))
    await run.join("ann")
    run.do("ann", "earn")
    return run


def stacks(value):
    return value["container"]["items"]


@pytest.mark.parametrize("how", WAYS)
async def test_items_and_texts_are_renamed_inside_them(start, how):
    run = await patch(start, await earned(start), how, baked_yaml(RENAMED))
    variables = run.has("ann").variables
    assert (variables["wants"]["map"], variables["titles"]["set"]) == (
        [["hide", 5]],
        ["fool", "knight"],
    )
    assert stacks(run.zone_variables()["chest"]) == {"hide": 2}
    run.do("ann", "fetch")
    ann = run.has("ann")
    assert (ann.items, ann.singles[0]["properties"]) == ({"hide": 10}, {"bite": 7})
    assert not await set_aside(run)


@pytest.mark.parametrize("how", WAYS)
async def test_a_container_that_was_set_aside_is_merged_into_its_successor(start, how):
    run = await patch(start, await earned(start), how, baked_yaml(OLD.replace("bank", "vault")))
    run.do("ann", "earn")
    run = await patch(start, run, how, baked_yaml(RENAMED))
    vault = run.has("ann").variables["vault"]
    assert (stacks(vault), len(vault["container"]["singles"])) == ({"hide": 12}, 2)


@pytest.mark.parametrize("how", WAYS)
async def test_a_migration_uses_up_old_collections_and_the_old_items_in_containers(start, how):
    run = await patch(start, await earned(start), how, baked_yaml(MIGRATED))
    variables = run.has("ann").variables
    assert stacks(variables["bank"]) == {"rug": 4, "fur": 1, "pelt": 1}
    assert (variables["honours"]["list"], variables["wishes"]) == (["sir"], 5)
    aside = await set_aside(run)
    assert (aside.items, aside.variables) == ({}, {"titles": {"set": ["fool"], "of": "text"}})


async def test_a_failure_puts_containers_back(start):
    run = await earned(start)
    before = run.has("ann").variables["bank"]
    run = await patch(start, run, "reload", baked_yaml(MIGRATED + "      - refuse(not_allowed)"))
    assert (run.has("ann").variables["bank"], run.has("ann").items) == (before, {"fur": 1})


async def test_a_removed_container_can_be_read_and_emptied(start):
    migration = """migrations:
  1:
    old_vars: {bank: {type: container}}
    do: exchange(create(pelt, old.bank.held(pelt))); old.bank.clear()
"""
    edited = baked_yaml(OLD.replace("bank", "vault") + migration)
    run = await patch(start, await earned(start), "leave", edited)
    assert run.has("ann").items["pelt"] == 9 and not await set_aside(run)


async def test_a_dry_run_counts_the_items_that_would_be_stranded_in_containers(start, db):
    await (await earned(start)).save()
    with open_read_only(db) as store:
        found = dict(survey_patch(store, baked_yaml(MIGRATED)).of(Fate.SET_ASIDE))
    assert found["item 'pelt' in 'bank'"].amount == found["item 'sword' in 'bank'"].amount == 1
