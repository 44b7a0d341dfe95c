"""Checks the former names of facts and timers, which are declared by their use in rules."""

from ai.compiler.symbols.scope import Usage
from ai.compiler.world_compiler import WorldCompiler
from world.content.checks.renames import check_claims, check_renamed
from world.content.resolved.namespaces import undeclared
from world.core.values import ValueType


def check_renamed_facts_and_timers(compiler: WorldCompiler, usages: list[Usage]) -> None:
    world, scripts = compiler.world, compiler.symbols.scripts
    if world.findings.faults:  # an invalid line may be the one that uses the name
        return
    for of_type, key in (ValueType.FACT, "facts"), (ValueType.TIMER, "timers"):
        renamed = getattr(world.spec.was, key)
        known = {each.name for each in usages if each.type is of_type}
        known |= set(filter(scripts.may_reference, renamed))
        for keys, message in (
            *check_renamed(of_type.noun, renamed, known, ("was", key)),
            *check_claims([undeclared((key,), known, renamed, key)]),
        ):
            world.findings.add(keys, message)
