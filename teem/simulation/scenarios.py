"""Plays the scenarios that a world's files define."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ai.compiler.world_compiler import WorldCompiler
from server.sim.template.zone_template import ZoneTemplate, bake_zone
from teem.simulation.runner import ZONE, ExpectationError, ScenarioRunner
from world.content.specs.scenarios import StepSpec


@dataclass
class ScenarioResult:
    title: str
    passed: bool = True
    failed_seeds: list[int] = field(default_factory=list)
    failure: str | None = None  # the failure message of the first failed seed
    explanations: list[str] = field(default_factory=list)  # from `explain` steps, first seed only
    warnings: list[str] = field(default_factory=list)  # those that a server would have logged


def play_scenarios(
    compiler: WorldCompiler, titles: Iterable[str], seeds: range
) -> Iterator[ScenarioResult]:
    baked: dict[str, ZoneTemplate] = {}
    for title in titles:
        zone_def, result = compiler.world.scenarios[title], ScenarioResult(title)
        template = baked[zone_def.name] = bake_zone(compiler, zone_def, baked.get(zone_def.name))
        for seed in seeds:
            runner = ScenarioRunner(template, seed)
            try:
                play_steps(runner, title, result.explanations if seed == seeds[0] else [])
                result.warnings = list(
                    dict.fromkeys([*result.warnings, *map(str, runner.warnings)])
                )
            except ExpectationError as error:
                result.passed, result.failure = False, result.failure or str(error)
                result.failed_seeds.append(seed)
        yield result


def play_steps(
    runner: ScenarioRunner,
    title: str,
    explanations: list[str],
    begin: Callable[[str], None] | None = None,
) -> None:
    """Play a scenario's steps, calling `begin` with a description before each one.

    An error in a script or a rule fails the scenario at the end of the step in which it happened.
    """
    world = runner.zone.template.compiler.world
    for index, step in enumerate(world.spec.scenarios[title].steps):
        if begin:
            keys = step.model_dump(by_alias=True, exclude_defaults=True)
            begin(", ".join(f"{key}: {value}" for key, value in keys.items()))
        try:
            _play_step(runner, step, explanations)
            if runner.script_faults:
                is_script = runner.script_faults[0].file.suffix == ".py"
                what = "a script raised" if is_script else "a rule went wrong"
                raise ExpectationError(f"{what}\n{runner.account()}")
        except ExpectationError as error:
            place = world.sources.place_of(("scenarios", title, "steps", index))
            raise ExpectationError(f"{place}: {error}") from None


def _play_step(runner: ScenarioRunner, step: StepSpec, explanations: list[str]) -> None:
    if step.expect is not None:
        runner.expect(step.expect, step.within, step.throughout, step.zone)
    elif step.do is not None:
        runner.command(step.as_ or [ZONE], step.do, step.zone)
    elif step.explain is not None:
        explanations.append(str(runner.explain(step.explain, step.zone)))
    elif step.skip is not None or step.skip_to:
        runner.realm.skip(step.skip_to or step.skip or 0)
    else:
        runner.run(step.wait or 0)
