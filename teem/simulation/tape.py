"""A scenario that has been played, kept so that the inspector can wind through it."""

import re
from collections.abc import Iterator, Sequence

from server.inspecting.reel import Mark, Reel
from server.replay.playback import Played
from server.step.blueprint import Blueprint
from server.step.inputs import Input, Report
from server.step.naming import GONE
from server.step.snapshots import restore_snapshot, take_snapshot
from teem.simulation.play import ExpectationError, Play
from teem.simulation.scenarios import play_steps

KEYFRAME_TICKS = 600


class TapedPlay(Play):
    """With the methods of a `server.inspecting.reel.Tape`, for once it has ended."""

    first_tick = last_tick = 0

    def __init__(self, blueprint: Blueprint, seed: int) -> None:
        super().__init__(blueprint, seed)
        self.zones = [self.zone]
        self._keyframes = {0: take_snapshot(self.zone)}
        self._inputs: dict[int, tuple[Sequence[Input], list[str]]] = {}  # with the texts they use

    def step(self, inputs: Sequence[Input] = ()) -> Report:
        self.last_tick += 1
        if inputs:
            self._inputs[self.last_tick] = inputs, list(self.zone.values.phrases.values())
        report = super().step(inputs)
        if self.last_tick % KEYFRAME_TICKS == 0:
            self._keyframes[self.last_tick] = take_snapshot(self.zone)
        return report

    def keyframe_before(self, tick: int) -> int:
        return max(tick, 0) // KEYFRAME_TICKS * KEYFRAME_TICKS

    def seek_keyframe(self, tick: int) -> None:
        zone = restore_snapshot(self.zone.blueprint, self._keyframes[self.keyframe_before(tick)])
        zone.watcher.aliases = self.zone.watcher.aliases
        self.zones = [zone]

    def play(self, until: int) -> Iterator[Played]:
        zone = self.zones[0]
        while zone.tick < until:
            inputs, texts = self._inputs.get(zone.tick + 1, ((), ()))
            for text in texts:
                zone.values.number_for(text)
            yield Played([list(inputs)], [zone.step(inputs)])


def reel_of(blueprint: Blueprint, title: str, seed: int) -> Reel:
    """It opens where the scenario failed, on the first actor in that step; else at its start."""
    play, marks, notes = TapedPlay(blueprint, seed), list[Mark](), []
    try:
        play_steps(play, title, [], lambda text: marks.append(Mark(play.last_tick, text)))
    except ExpectationError as error:
        notes.append(str(error).removesuffix(play.account().rstrip()).rstrip())
    tick, picked = (play.last_tick, _first_actor_in(marks[-1].text, play)) if notes else (0, None)
    return Reel(play, f"{title} (seed {seed})", tick, notes, marks, picked)


def _first_actor_in(step: str, play: Play) -> int | None:
    """Its key."""
    handles = (play.handles.get(word, GONE) for word in re.findall(r"\w+", step))
    return next((play.zone.values.client_id(each) for each in handles if each != GONE), None)
