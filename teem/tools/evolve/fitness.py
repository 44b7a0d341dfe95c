"""Scores a genome by playing a scenario with it."""

import math
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from ai.compiler.listing import Listing
from ai.compiler.world_compiler import WorldCompiler
from ai.lint.linter import compile_remaining
from server.sim.template.zone_template import ZoneTemplate, bake_zone
from teem.simulation.runner import ExpectationError, ScenarioRunner
from teem.simulation.scenarios import play_steps
from teem.tools.evolve.genomes import Genome, Species
from world.content.loader import with_brain
from world.content.resolved.network_weights import NetworkWeights
from world.content.specs.brains import BrainSpec
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath, WorldError

Trial = tuple[Genome, range]  # a genome and the seeds to play it on
Scores = list[float] | None  # by seed


def apply_genome(written: dict[str, Any], genome: Genome) -> dict[str, Any]:
    """Return the brain's definition, as in a file, with the genome's parameters and rules."""
    brain = dict(written)
    if genome["behaviour"] is not None:
        brain = {key: brain[key] for key in brain if key not in ("rules", "states")}
        brain |= genome["behaviour"]
    return brain | {"params": {**written.get("params", {}), **genome["params"]}}


class FitnessEvaluator:
    def __init__(self, compiler: WorldCompiler, species: Species, title: str) -> None:
        self._world, self._species, self._title = compiler.world, species, title
        self._scripts = compiler.symbols.scripts
        self._others = Listing()  # the brains that do not derive from the evolving one
        for entry in compiler.world.bodies:
            if not (entry.brain and species.name in entry.brain.lineage):
                WorldCompiler(compiler.world, compiler.symbols, self._others).compile_brain(entry)
        self._template = bake_zone(compiler, compiler.world.scenarios[title])
        # Diagnostics that the original also gets do not count against a candidate.
        self._known_diagnostics = _diagnostics(self._compile(species.original))

    def __call__(self, trial: Trial) -> Scores:
        """Return the score for each seed, or None if the genome is rejected.

        It is rejected for a new error or warning from the checker, a script that raises, or a score
        that is unknown.
        """
        try:
            compiler = self._compile(trial[0])
            if _diagnostics(compiler) - self._known_diagnostics:
                return None
            template = bake_zone(compiler, self._template.zone_def, self._template)
        except (ValidationError, WorldError):
            return None
        scores = [self._play(template, seed) for seed in trial[1]]
        return scores if all(map(math.isfinite, scores)) else None

    def _compile(self, genome: Genome) -> WorldCompiler:
        name = self._species.name
        weights: dict[KeyPath, NetworkWeights] = {
            ("brains", name, "networks", network): NetworkWeights.model_validate(each)
            for network, each in genome["weights"].items()
        }
        brain = BrainSpec.model_validate(apply_genome(self._species.written, genome))
        world = with_brain(self._world, name, brain, weights)
        return compile_remaining(world, self._scripts, self._others, self._title)

    def _play(self, template: ZoneTemplate, seed: int) -> float:
        runner = ScenarioRunner(template, seed, watching=False)
        with suppress(ExpectationError):
            play_steps(runner, self._title, [])
        fitness, _ = runner.value(
            template.spec.scenarios[self._title].fitness or "", ValueType.NUMBER
        )
        return math.nan if runner.script_faults else fitness


def _diagnostics(compiler: WorldCompiler) -> set[str]:
    findings = compiler.world.findings
    return {each.message for each in (*findings.faults, *findings.warnings)}
