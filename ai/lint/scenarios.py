"""Checking a scenario's expectations and commands by compiling them, without playing it."""

from collections.abc import Iterator

from ai.compiler.parser import BrainError
from ai.compiler.snippets import compile_commands, compile_expression
from ai.compiler.symbols.scope import Usage
from ai.compiler.world_compiler import WorldCompiler
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.scenarios import ScenarioSpec, StepSpec
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath, unknown_name


def check_scenario(
    compiler: WorldCompiler, title: str, zone_def: ZoneDef, kinds: dict[KeyPath, KindEntry]
) -> list[Usage]:
    """Check a scenario's actors, fitness and steps, and return the usages in its steps."""
    scenario: ScenarioSpec = compiler.world.spec.scenarios[title]
    findings, keys = compiler.world.findings, ("scenarios", title)
    speakers = {"zone": kinds[zone_def.keys]}
    kinds = kinds | {
        each.keys: each
        for other in zone_def.others_with_actors
        for each in compiler.world.own_kinds(other)
    }
    for name, (actor, at) in zone_def.cast.items():
        speakers[name] = kinds.get(("mobs", actor.find) if actor.find else at, kinds["player",])
        spawns = zone_def.others.get(actor.zone or "", zone_def).spawns()
        spawned = [kind[1] for _, kind in spawns if kind[0] == "mobs"]
        if actor.find in compiler.world.mobs and actor.find not in spawned:
            findings.add((*at, "find"), f"the zone has no spawn of {actor.find!r} to find")
        if not name.isidentifier():
            findings.add(at, f"an actor's name is one word, so that steps can use it: not {name!r}")
    has_use = scenario.fitness or any(step.expect for step in scenario.steps)
    if not has_use and not findings.has_gap_in(keys):
        findings.warn(keys, "this scenario expects nothing, so it cannot fail")
    actors = dict.fromkeys(zone_def.cast, 1)
    try:
        if scenario.fitness:
            compile_expression(
                compiler, speakers["zone"], actors, scenario.fitness, ValueType.NUMBER
            )
    except BrainError as error:
        findings.add((*keys, "fitness"), str(error))
    found: list[Usage] = []
    for index, step in enumerate(scenario.steps):
        key = "expect" if step.expect else "do" if step.do else "explain"
        try:
            usages = _check_step(compiler, step, speakers, actors)
            found += (each._replace(keys=(*keys, "steps", index, key)) for each in usages)
        except BrainError as error:
            findings.add((*keys, "steps", index, key), str(error))
    return found


def _check_step(
    compiler: WorldCompiler, step: StepSpec, speakers: dict[str, KindEntry], actors: dict[str, int]
) -> Iterator[Usage]:
    for name in (*step.as_, *filter(None, [step.explain])):
        if name not in speakers:
            raise BrainError(unknown_name("actor", name, actors))
    if step.expect is not None:
        snippet = compile_expression(
            compiler, speakers["zone"], actors, step.expect, ValueType.TRUTH
        )
        yield from snippet.listing.usages
    for name in (step.as_ or ["zone"]) if step.do is not None else ():
        yield from compile_commands(compiler, speakers[name], actors, step.do or "").listing.usages
