"""A scenario that has been played, kept so that the inspector can wind through it."""

import re
from collections.abc import Iterator, Sequence

from server.inspector.sources.replay import ReplaySource, TimelineMark
from server.replay.playback import PlayedTick
from server.sim.commands.targets import INVALID_HANDLE
from server.sim.data.inputs import StepInput
from server.sim.data.report import StepReport
from server.sim.saves.snapshots import restore_snapshot, take_snapshot
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from teem.simulation.runner import ExpectationError, ScenarioRunner
from teem.simulation.scenarios import play_steps

KEYFRAME_TICKS = 600


class RecordedScenario(ScenarioRunner):
    """With the methods of a `server.inspector.sources.replay.SeekableRecording`, for once it has ended."""

    first_tick = last_tick = 0

    def __init__(self, template: ZoneTemplate, seed: int) -> None:
        self._keyframes: dict[tuple[int, int], bytes] = {}  # by zone's id and tick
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

    def play(self, until: int) -> Iterator[PlayedTick]:
        zones = self.zones
        while zones[0].tick < until:
            inputs = [self._next_inputs(zone) for zone in zones]
            yield PlayedTick(inputs, [z.step(each) for z, each in zip(zones, inputs, strict=True)])

    def _next_inputs(self, zone: ZoneInstance) -> list[StepInput]:
        inputs, texts = self._inputs.get((zone.id, zone.tick + 1), ((), ()))
        for text in texts:
            zone.values.number_for(text)
        return list(inputs)


def record_scenario(template: ZoneTemplate, title: str, seed: int) -> ReplaySource:
    """It opens where the scenario failed, on the first actor in that step; else at its start."""
    play, marks, notes = RecordedScenario(template, seed), list[TimelineMark](), []
    try:
        play_steps(play, title, [], lambda text: marks.append(TimelineMark(play.last_tick, text)))
    except ExpectationError as error:
        notes.append(str(error).removesuffix(play.account().rstrip()).rstrip())
    found = _first_actor_in(marks[-1].text, play) if notes else None
    tick, (zone, picked) = play.last_tick if notes else 0, found or (0, None)
    return ReplaySource(play, f"{title} (seed {seed})", tick, notes, marks, picked, zone)


def _first_actor_in(step: str, play: ScenarioRunner) -> tuple[int, int] | None:
    """Its zone's index, and its key."""
    for name in (word for word in re.findall(r"\w+", step) if word in play.cast.actors):
        zone, handle = play.locate(name)
        if handle != INVALID_HANDLE:
            return play.realm.zones.index(zone), zone.values.client_id(handle)
    return None
