"""Records a scenario as it is played, so that the inspector can seek through it."""

import re
from collections.abc import Iterator, Sequence

from server.inspector.sources.replay import ReplaySource, TimelineMark
from server.replay.playback import PlayedTick, step_zones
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
        # Both are by a zone's key and the realm's tick, which a copy's own tick lags.
        self._keyframes: dict[tuple[str, int], bytes] = {}
        self._steps: dict[tuple[str, int], tuple[Sequence[StepInput], list[str]]] = {}  # with texts
        self.zones: list[ZoneInstance] = []
        super().__init__(template, seed)

    def on_zone_start(self, zone: ZoneInstance) -> None:
        super().on_zone_start(zone)
        self.zones.append(zone)
        self._keyframes[zone.key, 0] = take_snapshot(zone)

    def on_step(self, zone: ZoneInstance, inputs: Sequence[StepInput], report: StepReport) -> None:
        super().on_step(zone, inputs, report)
        self.last_tick = self.realm.tick
        tick = self.realm.tick if zone.copy else zone.tick  # an original may be catching up
        if inputs or zone.copy:
            self._steps[zone.key, tick] = inputs, list(zone.values.runtime_texts.values())
        if tick % KEYFRAME_TICKS == 0:
            self._keyframes[zone.key, tick] = take_snapshot(zone)

    def on_tick(self) -> None:
        for zone in self.realm.zones if self.realm.tick % KEYFRAME_TICKS == 0 else ():
            if (zone.key, self.realm.tick) not in self._keyframes:  # it is asleep
                self._keyframes[zone.key, self.realm.tick] = take_snapshot(zone)

    def keyframe_before(self, tick: int) -> int:
        return max(tick, 0) // KEYFRAME_TICKS * KEYFRAME_TICKS

    def seek_keyframe(self, tick: int) -> None:
        """Go to a keyframe. A copy that opens later is shown as it will begin."""
        self.zones = []
        for played in self.realm.zones:
            first = self._keyframes[played.key, 0]
            keyframe = self._keyframes.get((played.key, self.keyframe_before(tick)), first)
            self.zones.append(restore_snapshot(played.template, keyframe))
            self.zones[-1].tracer.aliases = played.tracer.aliases

    def play(self, until: int, lap: PhaseTimer = untimed) -> Iterator[PlayedTick]:
        zones = self.zones
        while (tick := zones[0].tick + 1) <= until:
            awake = (each for each in zones if not each.copy or (each.key, tick) in self._steps)
            inputs = {each.key: self._inputs_at(each, tick) for each in awake}
            yield PlayedTick(inputs, step_zones(zones, inputs, lap))

    def _inputs_at(self, zone: ZoneInstance, tick: int) -> list[StepInput]:
        inputs, texts = self._steps.get((zone.key, tick), ((), ()))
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
    tick, (zone, picked) = runner.last_tick if notes else 0, found or ("", None)
    return ReplaySource(runner, f"{title} (seed {seed})", tick, notes, marks, picked, zone)


def _first_actor_in(step: str, runner: ScenarioRunner) -> tuple[str, int] | None:
    """Return the zone's key and client id of the first actor that a step names, or None."""
    for name in (word for word in re.findall(r"\w+", step) if word in runner.registry.actors):
        zone, handle = runner.locate(name)
        if handle != INVALID_HANDLE:
            return zone.key, zone.values.client_id(handle)
    return None
