"""What follows real time in a zone: resets, and cooldowns that have `real_time`.

Such a cooldown counts ticks like any other. Whenever real time has moved more than the ticks have,
as during a logout or a restart, the difference is taken off it.
"""

from dataclasses import replace

import numpy as np

from ai.core.zone import AiZone
from ai.players.events import raise_in_player, raise_in_triggers
from ai.queries.reach import find_ability_slot
from server.sim.data.character import Character
from server.sim.data.inputs import SetClock
from server.sim.template.zone_template import ZoneTemplate
from world.agents.timers import timer_slot
from world.agents.variables import variable_def
from world.core.constants import NONE
from world.core.values import string_id
from world.entities.handles import NOBODY
from world.entities.real_time import real_time
from world.entities.role_lists import CONTROLLERS, PLAYERS
from world.events.event_types import ANY, NEW_DAY, NEW_WEEK
from world.gameplay.stats import set_variable
from world.jit import kernel

MAX_DAYS_BACK = 2  # a clock that goes back further was wrong, and must not hold up the resets
_EVENTS = {"daily": NEW_DAY, "weekly": NEW_WEEK}


class RealClock:
    def __init__(self, template: ZoneTemplate, zone: AiZone) -> None:
        self._template, self._zone = template, zone

    def set(self, time: SetClock) -> None:
        clock, rate = self._zone.clock, self._template.spec.tick_rate
        before, day, week = float(clock.epoch), int(clock.day), int(clock.week)
        clock.epoch = time.seconds - clock.tick / rate
        for field, value in zip(time._fields[1:], time[1:], strict=True):
            setattr(clock, field, value)
        if day:
            if ticks := round(clock.epoch * rate) - round(before * rate):
                self._shorten_cooldowns(ticks)
            self._keep_up_with(day, week)
            self._reset_since(day, week)

    def catch_up(self, row: int, saved: Character) -> Character:
        """Return a joining character as the time that it was away has left it."""
        if not (saved.clock and self._zone.clock.day):
            return saved
        day, week = int(self._zone.clock.day), int(self._zone.clock.week)
        self._keep_up_with(*saved.clock[1:])  # it may come from a process whose clock is ahead
        self._reset_since(day, week, row)
        content, away = self._template.real_time, _real_time(self._zone) - saved.clock[0]
        renamed, resets = self._template.renamed_timers, self._resets_since(*saved.clock[1:])
        declared = self._template.roster[self._zone.entities[row].kind].variables
        timers = [
            each | {"left": each["left"] - away}
            if renamed.get(each["name"], each["name"]) in content.timers
            else each
            for each in saved.timers
        ]
        return replace(
            saved,
            timers=[each for each in timers if each["left"] > 0 or each in saved.timers],
            cooldowns={
                name: max(left - away * (name in content.abilities), 0.0)
                for name, left in saved.cooldowns.items()
            },
            variables={
                name: value
                for name, value in saved.variables.items()
                if name not in declared or declared[name].resets not in resets
            },
        )

    def raise_missed_resets(self, row: int, saved: Character) -> None:
        for reset in self._resets_since(*saved.clock[1:]) if saved.clock else ():
            raise_in_player(self._zone, row, _EVENTS[reset], ANY, 0.0)

    def _keep_up_with(self, day: float, week: float) -> None:
        """Never go back past a reset that has happened, or it would happen twice."""
        clock = self._zone.clock
        if day - clock.day <= MAX_DAYS_BACK:
            clock.day, clock.week = max(clock.day, int(day)), max(clock.week, int(week))

    def _reset_since(self, day: int, week: int, newcomer: int = NONE) -> None:
        self._reset_variables(resets := self._resets_since(day, week))
        for event in map(_EVENTS.__getitem__, resets):
            raise_in_triggers(self._zone, event, ANY, NOBODY, 0.0)
            for row in (each for each in self._rows(PLAYERS) if each != newcomer):
                raise_in_player(self._zone, row, event, ANY, 0.0)

    def _resets_since(self, day: float, week: float) -> list[str]:
        clock = self._zone.clock
        return ["daily"] * int(clock.day > day) + ["weekly"] * int(clock.week > week)

    def _rows(self, which: int) -> list[int]:
        rows: list[int] = np.asarray(self._zone.lists)[
            which, : self._zone.list_lengths[which]
        ].tolist()
        return rows

    def _reset_variables(self, resets: list[str]) -> None:
        for kind, entry in enumerate(self._template.roster if resets else ()):
            for slot, variable in enumerate(entry.variables.values()):
                if variable.resets in resets:
                    _reset_variable(self._zone, kind, slot)

    def _shorten_cooldowns(self, ticks: int) -> None:
        for name in self._template.real_time.timers:
            _shorten_timer(self._zone, name, ticks)
        for ability in self._template.real_time.abilities:
            _shorten_ability_cooldown(self._zone, string_id(ability), ticks)


@kernel
def _real_time(zone: AiZone) -> float:
    return real_time(zone)


@kernel
def _reset_variable(zone: AiZone, kind: int, slot: int) -> None:
    for row in range(zone.clock.rows_used):
        entity = zone.entities[row]
        if entity.kind == kind and (entity.id or entity.handle):
            set_variable(zone, row, slot, variable_def(zone, row, slot).default)


@kernel
def _shorten_timer(zone: AiZone, name: int, ticks: int) -> None:
    for which in (PLAYERS, CONTROLLERS):
        for place in range(zone.list_lengths[which]):
            row = zone.lists[which, place]
            slot = timer_slot(zone, row, name)
            if slot != NONE:
                zone.timers[slot, row].due_at -= ticks
                zone.alarm_at[row] = min(zone.alarm_at[row], zone.timers[slot, row].due_at)


@kernel
def _shorten_ability_cooldown(zone: AiZone, name: int, ticks: int) -> None:
    for place in range(zone.list_lengths[PLAYERS]):
        row = zone.lists[PLAYERS, place]
        slot = find_ability_slot(zone, row, name)
        if slot != NONE and zone.ready_at[slot, row] > zone.clock.tick:
            zone.ready_at[slot, row] = max(zone.ready_at[slot, row] - ticks, zone.clock.tick)
