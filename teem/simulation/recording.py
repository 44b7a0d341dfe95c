"""Records a scenario as it is played, so that the inspector can seek through it."""

import re
from collections.abc import Iterator, Sequence

from server.inspector.sources.replay import ReplaySource, TimelineMark
from server.replay.playback import PlayedTick
from server.sim.commands.targets import INVALID_HANDLE
from server.sim.data.inputs import StepInput
from server.sim.data.report import StepReport
from server.sim.saves.snapshots import restore_snapshot, take_snapshot
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import PhaseTimer, ZoneInstance, untimed
from teem.simulation.runner import ExpectationError, ScenarioRunner
from teem.simulation.scenarios import play_steps

KEYFRAME_TICKS = 600


class RecordedScenario(ScenarioRunner):
    """A runner that records itself. Once it has ended, it serves as a `SeekableRecording`."""

    first_tick = last_tick = 0

    def __init__(self, template: ZoneTemplate, seed: int) -> None:
        self._keyframes: dict[tuple[int, int], bytes] = {}  # by zone id and tick
        self._inputs: dict[tuple[int, int], tuple[Sequence[StepInput], list[str]]] = {}  # and texts
        self.zones: list[ZoneInstance] = []
        super().__init__(template, seed)

    def on_zone_start(self, zone: ZoneInstance) -> None:
        super().on_zone_start(zone)
        self.zones.append(zone)
        self._keyframes[zone.id, 0] = take_snapshot(zone)

    def on_step(self, zone: ZoneInstance, inputs: Sequence[StepInput], report: StepReport) -> None:
        super().on_step(zone, inputs, report)
        self.last_tick = self.zone.tick
        if inputs:
            self._inputs[zone.id, zone.tick] = inputs, list(zone.values.runtime_texts.values())
        if zone.tick % KEYFRAME_TICKS == 0:
            self._keyframes[zone.id, zone.tick] = take_snapshot(zone)

    def keyframe_before(self, tick: int) -> int:
        return max(tick, 0) // KEYFRAME_TICKS * KEYFRAME_TICKS

    def seek_keyframe(self, tick: int) -> None:
        self.zones = []
        for played in self.realm.zones:
            keyframe = self._keyframes[played.id, self.keyframe_before(tick)]
            self.zones.append(restore_snapshot(played.template, keyframe))
            self.zones[-1].tracer.aliases = played.tracer.aliases

    def play(self, until: int, lap: PhaseTimer = untimed) -> Iterator[PlayedTick]:
        zones = self.zones
        while zones[0].tick < until:
            inputs = [self._next_inputs(zone) for zone in zones]
            yield PlayedTick(
                inputs, [z.step(each, lap) for z, each in zip(zones, inputs, strict=True)]
            )

    def _next_inputs(self, zone: ZoneInstance) -> list[StepInput]:
        inputs, texts = self._inputs.get((zone.id, zone.tick + 1), ((), ()))
        for text in texts:
            zone.values.number_for(text)
        return list(inputs)


def record_scenario(template: ZoneTemplate, title: str, seed: int) -> ReplaySource:
    """Play a scenario and return its recording.

    The recording opens at the failure, with the first actor of the failed step selected. If the
    scenario passed, it opens at the start.
    """
    runner, marks, notes = RecordedScenario(template, seed), list[TimelineMark](), []
    try:
        play_steps(
            runner, title, [], lambda text: marks.append(TimelineMark(runner.last_tick, text))
        )
    except ExpectationError as error:
        notes.append(str(error).removesuffix(runner.account().rstrip()).rstrip())
    found = _first_actor_in(marks[-1].text, runner) if notes else None
    tick, (zone, picked) = runner.last_tick if notes else 0, found or (0, None)
    return ReplaySource(runner, f"{title} (seed {seed})", tick, notes, marks, picked, zone)


def _first_actor_in(step: str, runner: ScenarioRunner) -> tuple[int, int] | None:
    """Return the zone index and client id of the first actor that a step names, or None."""
    for name in (word for word in re.findall(r"\w+", step) if word in runner.registry.actors):
        zone, handle = runner.locate(name)
        if handle != INVALID_HANDLE:
            return runner.realm.zones.index(zone), zone.values.client_id(handle)
    return None
