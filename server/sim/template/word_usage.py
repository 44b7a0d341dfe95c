"""What a world's rules use: the words that a start need not compile, and the kinds they spawn."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS
from ai.compiler.world_compiler import WorldCompiler
from ai.expressions.terms.dispatch import TERM_NUMBERS, TERMS
from server.sim.commands.bindings import BINDINGS_BY_ACTION
from world.content.resolved.zone_defs import ZoneDef
from world.core.values import ValueType

# The engine runs these of its own accord, as it does the words that begin with an underscore.
_ENGINE_WORDS = "goto", "go_home", "obey", "ready", "spawn"


def unused_word_kernels(compiler: WorldCompiler) -> list[Callable[..., Any]]:
    """Return the kernels of the words that no brain, script or player's command has.

    A mistake here costs only a wait, as a kernel that is called after all is compiled then.
    """
    listing, scripts = compiler.listing, compiler.symbols.scripts
    actions = {int(step["action"]) for step in listing.steps}
    actions |= set(BINDINGS_BY_ACTION)
    unused = [word for name, word in ACTIONS.items() if ACTION_NUMBERS[name] not in actions]
    terms = listing.used_terms()
    unused += [word for name, word in TERMS.items() if TERM_NUMBERS[name] not in terms]
    words = [*ACTIONS.values(), *TERMS.values()]
    kept = {*_ENGINE_WORDS, *(each.default for word in words for each in word.parameters)}
    return [
        word.run
        for word in unused
        if not (word.name in kept or word.name.startswith("_") or scripts.may_reference(word.name))
    ]


def spawned_names(compiler: WorldCompiler) -> set[str]:
    """Return the kinds that a compiled `spawn` or `summon` names."""
    listing = compiler.listing
    return {
        mention.name
        for usages in (listing.usages, *(each.usages for each in listing.brain_sources))
        for mention in usages
        if mention.type is ValueType.KIND and mention.word in ("summon", "spawn")
    }


def with_spawnable_squads(compiler: WorldCompiler, zone_def: ZoneDef) -> ZoneDef:
    """Return the zone with slots reserved for each squad that a rule, script or step may spawn."""
    named, scripts = spawned_names(compiler), compiler.symbols.scripts
    named |= zone_def.words if "spawn" in zone_def.words else set()
    squads = (
        name
        for name in zone_def.squads
        if name in named or (scripts.may_reference("spawn") and scripts.may_reference(name))
    )
    return replace(zone_def, spawnable_squads=tuple(squads))
