"""Working out which kinds a zone or a scenario can contain, and what their brains use."""

import math
from typing import NamedTuple

from ai.compiler.symbols.scope import Usage
from ai.compiler.world_compiler import WorldCompiler
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


class PresentKind(NamedTuple):
    entry: KindEntry
    brain: int  # its index in the listing, or NONE
    most: float  # the most at once; infinite for players, and for a kind that is summoned or bred
    usages: list[Usage]  # in its brain


class ZoneContents(NamedTuple):
    zone_def: ZoneDef
    present: list[PresentKind]
    steps: list[Usage]  # the usages in a scenario's steps


def find_present_kinds(
    compiler: WorldCompiler,
    zone_def: ZoneDef,
    kinds: dict[KeyPath, KindEntry],
    controllers: dict[KeyPath, int],
) -> list[PresentKind]:
    """Return the kinds that a zone spawns, and those that they can summon. Scripts are ignored."""
    own = compiler.world.own_kinds(zone_def)
    players: list[KeyPath] = [("classes", name) for name in compiler.world.spec.classes]
    most = dict.fromkeys(() if zone_def.is_scenario else players or [("player",)], math.inf)
    most |= {entry.keys: 1 for entry in own if entry.role is not Role.MOB}
    for (spawn, _), kind in zone_def.spawns():
        most[kind] = most.get(kind, 0) + spawn.count
    pending, found = list(most), dict[KeyPath, PresentKind]()
    while pending:
        if (keys := pending.pop()) not in kinds or keys in found:
            continue
        entry = kinds[keys]
        is_controller = entry.role is Role.CONTROLLER
        brain = controllers.get(keys, NONE) if is_controller else compiler.compile_brain(entry)
        usages = [] if brain == NONE else compiler.listing.brain_sources[brain].usages
        found[keys] = PresentKind(entry, brain, 0, usages)
        for each in (*usages, *dialogue_usages(compiler, found[keys])):
            if each.word == "breed" or (
                each.word in ("spawn", "summon") and each.type is ValueType.KIND
            ):
                made = [keys] if each.word == "breed" else _spawned_kinds(compiler, each.name)
                pending += made
                most |= dict.fromkeys(made, math.inf)
    return [each._replace(most=most[keys]) for keys, each in found.items()]


def _spawned_kinds(compiler: WorldCompiler, name: str) -> list[KeyPath]:
    squad = compiler.world.spec.squads.get(name)
    mobs = [each.mob for each in squad.members] if squad else [name]
    return [("squads", name), *(("mobs", each) for each in mobs)]


def dialogue_usages(compiler: WorldCompiler, present: PresentKind) -> list[Usage]:
    """Return the usages in the dialogues that a kind can open."""
    names = {each.name for each in present.usages if each.type is ValueType.DIALOGUE}
    names |= {getattr(present.entry.stats, "dialogue", None) or ""}
    usages = compiler.listing.usages if names != {""} else []
    return [each for each in usages if each.keys[:1] == ("dialogues",) and each.keys[1] in names]
