"""The examples that `note` and `teach` leave in scenarios, or in a recording of a server."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ai.compiler.world_compiler import WorldCompiler
from ai.scripting.routines import TrainingExample
from server.replay.playback import Playback
from server.sim.template.zone_template import bake_zone
from teem.simulation.runner import ExpectationError, ScenarioRunner
from teem.simulation.scenarios import play_steps
from world.parsing.diagnostics import WorldError

RUN_SECONDS = 60  # of a recording

Collected = Iterator[tuple[str, TrainingExample]]  # each with its run


def from_scenarios(compiler: WorldCompiler, titles: Iterable[str], seeds: range) -> Collected:
    """One whose expectation fails gives what it had by then."""
    stages = [bake_zone(compiler, compiler.world.scenarios[title]) for title in titles]
    for seed in seeds:
        for number, template in enumerate(stages, 1):
            play, found = ScenarioRunner(template, seed, watching=False), list[TrainingExample]()
            for zone in play.realm.zones:
                zone.bridge.examples = found
            with suppress(ExpectationError):
                play_steps(play, str(template.zone_def.settings[-1].keys[1]), [])
            if play.script_faults:
                raise WorldError(play.script_faults[0])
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
