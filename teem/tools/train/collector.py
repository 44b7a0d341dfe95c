"""Collects the examples that `note` and `teach` log, from scenarios or a server's recording."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ai.compiler.world_compiler import WorldCompiler
from ai.scripting.routines import TrainingExample
from server.replay.playback import Playback
from server.sim.template.zone_template import bake_zone
from teem.simulation.runner import ExpectationError, ScenarioRunner
from teem.simulation.scenarios import play_steps
from world.parsing.diagnostics import WorldError

RUN_SECONDS = 60  # a recording is split into runs of this length

Collected = Iterator[tuple[str, TrainingExample]]  # each example with the name of its run


def from_scenarios(compiler: WorldCompiler, titles: Iterable[str], seeds: range) -> Collected:
    """Yield each scenario's examples. A scenario that fails yields those logged until then."""
    templates = [bake_zone(compiler, compiler.world.scenarios[title]) for title in titles]
    for seed in seeds:
        for number, template in enumerate(templates, 1):
            runner, found = ScenarioRunner(template, seed, watching=False), list[TrainingExample]()
            for zone in runner.realm.zones:
                zone.bridge.examples = found
            with suppress(ExpectationError):
                play_steps(runner, str(template.zone_def.settings[-1].keys[1]), [])
            if runner.script_faults:
                raise WorldError(runner.script_faults[0])
            yield from ((f"{number}/{seed}", each) for each in found)


def from_recording(playback: Playback) -> Collected:
    found, ticks = list[TrainingExample](), RUN_SECONDS * playback.header["tick_rate"]
    steps = playback.play(playback.last_tick)
    while True:
        for zone in playback.zones:
            zone.bridge.examples = found
        if next(steps, None) is None:
            return
        yield from ((str(playback.tick // ticks), each) for each in found)
        found.clear()
