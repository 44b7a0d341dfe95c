"""All the renames that a zone applies: the world's, and those of facts, timers and cooldowns."""

from collections.abc import Callable, Collection

from ai.compiler.world_compiler import WorldCompiler
from world.content.resolved.namespaces import (
    ABILITIES,
    CLASSES,
    COMMANDS,
    EFFECTS,
    FACTS,
    ITEMS,
    LAYERS,
    MOBS,
    SLOTS,
    TIMERS,
    ZONES,
)
from world.content.resolved.renames import Key, Renames, with_ids
from world.core.values import ValueType, string_id
from world.parsing.diagnostics import KeyPath

# The namespace of each type of name that an event or a task may hold, in any zone.
NAMESPACES: dict[ValueType | None, KeyPath] = {
    ValueType.ITEM: ITEMS,
    ValueType.ABILITY: ABILITIES,
    ValueType.EFFECT: EFFECTS,
    ValueType.KIND: MOBS,
    ValueType.CLASS: CLASSES,
    ValueType.ZONE: ZONES,
    ValueType.INSTANCE: ZONES,
    ValueType.SLOT: SLOTS,
    ValueType.LAYER: LAYERS,
    ValueType.FACT: FACTS,
    ValueType.TIMER: TIMERS,
}


def zone_renames(compiler: WorldCompiler, timer_names: Callable[[], set[int]]) -> Renames:
    """`timer_names` gives the ids that a timer or a cooldown can have in the zone."""
    world = compiler.world
    facts, timers = (
        with_ids({old: name for name, former in renamed.items() for old in former})
        for renamed in (world.spec.was.facts, world.spec.was.timers)
    )
    for old, name in world.renames.names(COMMANDS).items():
        timers[string_id(f"command {old}")] = string_id(f"command {name}")
    for rule in compiler.listing.rule_sources:
        for former in map(string_id, rule.former_keys if rule.rule.cooldown else ()):
            if former not in timer_names():
                timers[former] = string_id(rule.memory_keys[0])

    def list_names() -> dict[KeyPath, Collection[Key]]:
        known = set(map(string_id, compiler.symbols.facts))
        return {**world.renames.list_names(), FACTS: known, TIMERS: timer_names()}

    return Renames({**world.renames.table, FACTS: facts, TIMERS: timers}, list_names)
