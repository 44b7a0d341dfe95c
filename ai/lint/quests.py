"""Warnings about quests that no player could finish, and shops that give money away.

A script may do anything, so a name that a script mentions is taken to be within reach.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from graphlib import TopologicalSorter

from ai.compiler.symbols.scope import Usage
from ai.compiler.world_compiler import WorldCompiler
from ai.lint.zone_contents import ZoneContents
from world.content.loader import World
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.quests import QuestSpec, QuestStepSpec
from world.content.specs.zones import SpawnSpec
from world.core.values import MAX_INSTANCES_HELD, ValueType
from world.parsing.diagnostics import KeyPath

_ITEM_SOURCES = "create", "move", "give", "drop"


class _Reach:
    """What there is in the zones that a player can get to."""

    def __init__(
        self, compiler: WorldCompiler, zones: list[ZoneContents], usages: list[Usage]
    ) -> None:
        self._compiler, self._world, spec = compiler, compiler.world, compiler.world.spec
        self._usages = [each for each in usages if each.keys[:1] != ("scenarios",)]
        self.zones = self._reachable_zones()
        self.mobs = defaultdict[str, float](float)  # how many of each kind there will ever be
        for zone_def, present, _ in zones:
            if any(zone_def is each for each in self.zones):
                for kind in (each for each in present if each.entry.keys[0] == "mobs"):
                    is_renewed = zone_def.zone.instance or self._respawns(zone_def, kind.entry.name)
                    self.mobs[kind.entry.name] += math.inf if is_renewed else kind.most
        self.items = self._obtainable_items()
        self._named_by_scripts = compiler.symbols.scripts.may_reference
        for name in self.named(ValueType.KIND, "spawn", "summon") & spec.mobs.keys():
            self.mobs[name] = math.inf

    def named(self, of_type: ValueType, *words: str) -> set[str]:
        return {each.name for each in self._usages if each.type is of_type and each.word in words}

    def supply(self, mob: str) -> float:
        kinds = mob, *self._compiler.symbols.descendants.get(mob, ())
        return (
            math.inf
            if any(map(self._named_by_scripts, kinds))
            else sum(self.mobs.get(e, 0) for e in kinds)
        )

    def has_item(self, item: str) -> bool:
        return item in self.items or self._named_by_scripts(item)

    def _reachable_zones(self) -> list[ZoneDef]:
        zones, scripts = self._world.zones, self._compiler.symbols.scripts
        names = [next(iter(zones)), *self.named(ValueType.ZONE, "send_to_zone")]
        names += filter(scripts.may_reference, zones)
        for name in names:
            names += {each.to for each, _ in zones[name].portals if each.to in zones} - set(names)
        return [zones[each] for each in dict.fromkeys(names)]

    def _respawns(self, zone_def: ZoneDef, mob: str) -> bool:
        spawns: list[SpawnSpec] = [each for (each, _), kind in zone_def.spawns() if kind[1] == mob]
        return any(each.respawn is not None for each in spawns)

    def _obtainable_items(self) -> set[str]:
        spec, found = self._world.spec, self.named(ValueType.ITEM, *_ITEM_SOURCES)
        made = self.named(ValueType.KIND, "spawn", "summon")
        for entry in self._world.bodies:
            if entry.keys[0] in ("player", "classes"):
                found |= {*entry.stats.items, *entry.stats.wears}
            elif entry.name in self.mobs or entry.name in made:
                found |= {*getattr(entry.stats, "loot", ())}
            defaults = (
                each.default for each in entry.variables.values() if each.type == "container"
            )
            found |= {name for each in defaults for name in each or ()}
        found |= {each.item for zone in self.zones for (each, _), _ in zone.spawns() if each.item}
        found |= {name for each in spec.shops.values() for name in each.sells}
        found |= {each.currency for each in spec.shops.values() if each.buys}
        for command in spec.commands.values():
            if any("create(" in text for text in command.texts):  # perhaps whatever it is given
                arguments = (each for each in command.args.values() if each.type == "item")
                found |= {name for each in arguments for name in each.one_of or spec.items}
        return found


def check_quests_can_be_finished(
    compiler: WorldCompiler, zones: list[ZoneContents], usages: list[Usage]
) -> None:
    world, quests = compiler.world, compiler.world.spec.quests
    if not quests or world.findings.faults:
        return
    reach, blocked = _Reach(compiler, zones, usages), set[str]()
    order = TopologicalSorter({name: each.after for name, each in quests.items()}).static_order()
    waiting = list(order)
    while True:  # a reward is within reach only once its quest is
        before, waiting = waiting, []
        for name in before:
            is_late = not blocked.isdisjoint(quests[name].after)
            if is_late or any(_problems(name, quests[name], reach, world)):
                blocked.add(name)
                waiting.append(name)
            else:
                blocked.discard(name)
                reach.items |= quests[name].rewards.keys()
        if len(waiting) == len(before):
            break
    for name in waiting:
        problems = [*_problems(name, quests[name], reach, world)]
        problems += [
            (("after",), f"it comes after {each!r}")
            for each in quests[name].after
            if each in blocked
        ]
        for keys, problem in problems:
            world.findings.warn(
                ("quests", name, *keys), f"nobody can finish the quest {name!r}: {problem}"
            )


def _problems(
    name: str, quest: QuestSpec, reach: _Reach, world: World
) -> Iterator[tuple[KeyPath, str]]:
    has_giver = quest.giver and reach.supply(quest.giver)
    if not (has_giver or name in reach.named(ValueType.QUEST, "take_quest")):
        lack = (
            f"no {quest.giver} is in a zone that players can reach"
            if quest.giver
            else "it has no `giver`"
        )
        yield ("giver",), f"{lack}, and no rule has take_quest({name})"
    is_awaited = (
        not quest.receiver
        or reach.supply(quest.receiver)
        or (quest.receiver == quest.giver and not has_giver)
    )
    if not (is_awaited or name in reach.named(ValueType.QUEST, "finish_quest")):
        yield ("turn_in",), f"no {quest.receiver} is in a zone that players can reach"
    singles = sum(n for item, n in quest.rewards.items() if world.spec.items[item].is_instanced)
    if quest.receiver and singles > MAX_INSTANCES_HELD:
        yield ("rewards",), f"a player holds at most {MAX_INSTANCES_HELD} single items"
    for index, step in enumerate(quest.steps):
        if problem := _step_problem(step, reach, world):
            yield ("steps", index), problem


def _step_problem(step: QuestStepSpec, reach: _Reach, world: World) -> str | None:
    mob, region = step.kill or step.talk or step.escort, step.reach or step.to
    if step.collect and not reach.has_item(step.collect):
        return f"nothing drops, sells, gives or creates {step.collect}"
    if (
        step.collect
        and world.spec.items[step.collect].is_instanced
        and step.count > MAX_INSTANCES_HELD
    ):
        return f"a player holds at most {MAX_INSTANCES_HELD} single items"
    if region and not any(region in each.regions for each in reach.zones):
        return f"no zone that players can reach has the region {region}"
    if mob and not reach.supply(mob):
        return f"no {mob} is in a zone that players can reach"
    if mob and reach.supply(mob) < step.count:
        return f"there are only {reach.supply(mob):g} of {mob}, and they never respawn"
    if step.escort and not world.mobs[step.escort].speed:
        return f"the speed of {mob} is 0"
    return _friendly_victim(step.kill, world) if step.kill else None


def _friendly_victim(name: str, world: World) -> str | None:
    mob, faction = world.mobs[name], world.spec.player.faction
    is_extended = any(each.extends == name for each in world.spec.mobs.values())
    is_friend = faction and mob.faction == faction and not (mob.hostile_to or is_extended)
    return f"{name} is in the players' own faction, so they cannot attack it" if is_friend else None


def check_shop_prices(world: World) -> None:
    """Warn of an item that one shop buys for more than another sells it, at fixed prices."""
    cheapest: dict[tuple[str, str], tuple[float, str]] = {}
    for name, shop in world.spec.shops.items():
        for item, ware in shop.sells.items() if not shop.limited else ():
            with suppress(ValueError, OverflowError):
                own = math.ceil(float(ware.price)), name
                cheapest[item, shop.currency] = min(own, cheapest.get((item, shop.currency), own))
    for name, shop in world.spec.shops.items():
        for item, ware in shop.buys.items():
            price, seller = cheapest.get((item, shop.currency), (math.inf, ""))
            with suppress(ValueError, OverflowError):
                if math.floor(float(ware.price)) > price:
                    message = (
                        f"this pays {ware.price}, and {seller!r} sells {item} for {price:g}, "
                        "which is money without end"
                    )
                    world.findings.warn(("shops", name, "buys", item), message)
