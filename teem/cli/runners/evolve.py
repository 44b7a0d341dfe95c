"""Runs `teem evolve` and reports the winner."""

import hashlib
import math
import sys
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import typer

from ai.compiler.world_compiler import WorldCompiler
from server.common.extras import describe_missing
from teem.cli.support.options import CommandOutput
from teem.cli.support.worlds import exit_on_world_errors, load_compiler, require_known
from teem.common.plots import Panel, plot
from teem.tools.evolve.export import write_winner
from teem.tools.evolve.fitness import FitnessEvaluator
from teem.tools.evolve.generations import FIRST_UNSEEN_SEED, Breeder, EvolutionRun, load_run
from teem.tools.evolve.genomes import Species
from teem.tools.worker_pool import worker_pool


class EvolveOptions(NamedTuple):
    """The options that must stay the same for a run to resume."""

    brain: str
    scenario: str
    rules: bool
    population: int
    seeds: int
    seed: int


def evolve_brain(
    world: str,
    requested: EvolveOptions,
    generations: int,
    unseen: int,
    out: Path,
    afresh: bool,
    jobs: int | None,
) -> CommandOutput:
    compiler = load_compiler(world)
    species, evaluator, options = _prepare(compiler, requested)
    key = hashlib.sha256(f"{compiler.world.sources.digest} {options}".encode()).hexdigest()
    with exit_on_world_errors(), worker_pool(evaluator, jobs) as evaluate:
        run = EvolutionRun(key) if afresh else load_run(out / "run.json", key)
        if run.history:
            print(f"Resuming after generation {len(run.history)}", file=sys.stderr)
        breeder = Breeder(species, evaluate, options.population, options.seeds, options.seed)
        while len(run.history) < generations:
            _advance(breeder, run, out, generations)
        winner, seeds = breeder.winner(run), range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + unseen)
        before, after = evaluate([(species.original, seeds), (winner, seeds)])
    if before is None or after is None:
        sys.exit("on one of the unseen seeds, the `fitness` was unknown or a script raised")
    gains = [b - a for a, b in zip(before, after, strict=True)]
    error = stdev(gains) / math.sqrt(unseen)
    verdict = (
        f"On {unseen} unseen seeds, {options.brain} scores {fmean(before):.4g} and the winner "
        f"{fmean(after):.4g}: a gain of {fmean(gains):.4g}, with a standard error of {error:.2g}."
    )
    file = write_winner(out, compiler.world, species, winner, verdict)
    where = f"The winner is in {file}"
    if missing := describe_missing("plots"):
        where += f". There is no fitness.png, as {missing}"
    else:
        _plot(out, options.brain, run)
        where += f", and its progress in {out / 'fitness.png'}."
    data = {
        "original": fmean(before),
        "winner": fmean(after),
        "standard_error": error,
        "unseen_seeds": unseen,
        "generations": len(run.history),
        "rejected": run.rejected,
        "params": winner["params"],
        "brain": str(file),
    }
    return data, [verdict, where]


def _prepare(
    compiler: WorldCompiler, requested: EvolveOptions
) -> tuple[Species, FitnessEvaluator, EvolveOptions]:
    spec = compiler.world.spec
    brain = require_known("brain", requested.brain, spec.brains, "BRAIN")
    titles = [title for title, each in spec.scenarios.items() if each.fitness]
    species = Species(compiler.world, brain, requested.rules)
    if not species.can_change:
        sys.exit(f"nothing in {brain!r} is marked to change: give it `evolve`, or give --rules")
    matching = [title for title in titles if requested.scenario.casefold() in title.casefold()]
    matching = [requested.scenario] if requested.scenario in titles else matching
    matching = [title for title in matching if _has_brain(compiler, title, brain)]
    if len(matching) != 1:
        some = f"name one of these with --scenario: {'; '.join(matching)}"
        none = "no scenario" + f" with {requested.scenario!r} in its title" * bool(
            requested.scenario
        )
        sys.exit(some if matching else f"{none} has a `fitness` and a mob with the brain {brain!r}")
    with exit_on_world_errors():
        return (
            species,
            FitnessEvaluator(compiler, species, matching[0]),
            requested._replace(scenario=matching[0]),
        )


def _has_brain(compiler: WorldCompiler, title: str, brain: str) -> bool:
    world, zone_def = compiler.world, compiler.world.scenarios[title]
    spawned, steps = {kind for _, kind in zone_def.spawns()}, str(world.spec.scenarios[title])
    present = [each for each in world.bodies if each.keys in spawned or f"({each.name}" in steps]
    return any(e.brain and brain in e.brain.lineage for e in (*present, *world.own_kinds(zone_def)))


def _advance(breeder: Breeder, run: EvolutionRun, out: Path, generations: int) -> None:
    try:
        breeder.advance(run)
    except ValueError as where:
        sys.exit(f"{where}, the original's `fitness` is unknown or a script raises")
    except KeyboardInterrupt:
        print("\nStopped. The same command goes on from the last generation.", file=sys.stderr)
        raise typer.Exit(130) from None
    run.save(out / "run.json")
    figures = "  ".join(f"{name} {value:9.4g}" for name, value in run.history[-1].items())
    print(f"generation {len(run.history):3}/{generations}  {figures}", file=sys.stderr, flush=True)


def _plot(out: Path, brain: str, run: EvolutionRun) -> None:
    lines = {name: [[each[name] for each in run.history]] for name in run.history[0]}
    numbers = range(1, len(run.history) + 1)
    plot(out / "fitness.png", f"Evolving {brain}", "generation", numbers, [Panel("fitness", lines)])
