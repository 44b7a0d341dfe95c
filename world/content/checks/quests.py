"""Checks of the names that quests and shops use, and of quests that wait for each other."""

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from world.content.specs.quests import QuestSpec, ShopSpec
from world.content.specs.world import WorldSpec
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings, Problems, check_known


def check_quests(spec: WorldSpec, regions: Collection[str], findings: Findings) -> None:
    problems = [*_check_cycles(spec)]
    for name, quest in spec.quests.items():
        problems += _check_quest(quest, spec, regions, ("quests", name))
    for name, shop in spec.shops.items():
        problems += _check_shop(shop, spec, ("shops", name))
    for keys, message in problems:
        findings.add(keys, message)


def _check_quest(
    quest: QuestSpec, spec: WorldSpec, regions: Collection[str], keys: KeyPath
) -> Problems:
    if not str(keys[-1]).isprintable():
        yield keys, "a quest's name cannot have a tab or a line break"
    yield from check_known("mob", [quest.giver], spec.mobs, (*keys, "giver"))
    yield from check_known("mob", [quest.turn_in], [*spec.mobs, "nobody"], (*keys, "turn_in"))
    yield from check_known("quest", quest.after, spec.quests, (*keys, "after"))
    yield from check_known("item", quest.rewards, spec.items, (*keys, "rewards"))
    for index, step in enumerate(quest.steps):
        at = (*keys, "steps", index)
        yield from check_known("mob", [step.kill, step.talk, step.escort], spec.mobs, at)
        yield from check_known("item", [step.collect], spec.items, at)
        yield from check_known("region", [step.reach, step.to], regions, at)


def _check_shop(shop: ShopSpec, spec: WorldSpec, keys: KeyPath) -> Problems:
    yield from check_known("mob", [shop.keeper], spec.mobs, (*keys, "keeper"))
    yield from check_known("item", [shop.currency], spec.items, (*keys, "currency"))
    for side in ("sells", "buys"):
        for name in getattr(shop, side):
            yield from check_known("item", [name], spec.items, (*keys, side, name))


def _check_cycles(spec: WorldSpec) -> Problems:
    try:
        TopologicalSorter({name: each.after for name, each in spec.quests.items()}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield (
            ("quests", circle[0], "after"),
            f"no player can ever take this: {' is after '.join(circle)}",
        )
