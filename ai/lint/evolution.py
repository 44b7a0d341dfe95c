"""Checks of the names in a brain's `evolve`, and of a zone's room for breeding populations."""

from ai.compiler.parser import BrainError, parse_expression, parse_statements
from world.content.loader import World
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.parsing.diagnostics import unknown_name
from world.parsing.findings import Findings, check_known


def check_evolution(world: World) -> None:
    for name, brain in world.spec.brains.items():
        resolved, evolve, keys = world.brains.get(name), brain.evolve, ("brains", name, "evolve")
        if resolved is None or world.findings.has_gap_in(keys[:2]):
            continue
        for each, gene in evolve.params.items():
            at = (*keys, "params", each)
            if each not in resolved.params:
                world.findings.add(at, unknown_name("parameter", each, resolved.params))
            elif not gene.one_of and type(resolved.params[each]) not in (int, float):
                world.findings.add(
                    at, f"{each!r} is not a plain number; list its possible values under `one_of`"
                )
        for problem in check_known(
            "network", evolve.networks, resolved.networks, (*keys, "networks")
        ):
            world.findings.add(*problem)
        for key, read in (("conditions", parse_expression), ("actions", parse_statements)):
            for index, text in enumerate(getattr(evolve, key)):
                try:
                    read(text)
                except BrainError as error:
                    world.findings.add((*keys, key, index), str(error))


def check_population_caps(zone_def: ZoneDef, present: list[KindEntry], findings: Findings) -> None:
    total = sum(getattr(each.stats, "max_population", None) or 0 for each in present)
    if total > zone_def.zone.max_summons:
        problem = (
            f"its mobs' `max_population` comes to {total:,}, so one kind could crowd out another"
        )
        findings.warn(zone_def.keys, f"{problem}; raise `max_summons`, which also limits offspring")
