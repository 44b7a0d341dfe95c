"""Restores the state that runs out with time: effects, timers, cooldowns and age."""

from collections.abc import Mapping
from typing import Any

from ai.core.zone import AiZone
from server.sim.data.character import Character
from server.sim.template.zone_template import ZoneTemplate
from world.agents.timers import set_timer
from world.core.constants import NEVER, NONE
from world.core.ticks import seconds_to_ticks
from world.entities.handles import NOBODY
from world.gameplay.combat import OUT_OF_COMBAT_SECONDS


class TimedStateRestorer:
    def __init__(self, template: ZoneTemplate, zone: AiZone) -> None:
        self._template, self._zone, self._rate = template, zone, template.spec.tick_rate
        self._effects = {int(each.name): each for each in zone.catalog.effects[:]}

    def tick_in(self, seconds: float | None) -> int:
        if seconds is None:
            return NEVER
        return min(int(self._zone.clock.tick) + seconds_to_ticks(seconds, self._rate), NEVER)

    def restore(self, row: int, character: Character, handles: Mapping[Any, int]) -> None:
        """Restore the entity's timed state. `handles` maps a `Character`'s numbers to handles. The
        caller must then refresh the entity's stats."""
        zone = self._zone
        for effect in character.effects:
            self._restore_effect(row, effect, handles.get(effect["source"], NOBODY))
        for timer in character.timers:
            self._restore_timer(row, timer)
        abilities = self._template.roster[zone.entities[row].kind].stats.abilities
        for slot, name in enumerate(abilities):
            if name in character.cooldowns:
                zone.ready_at[slot, row] = self.tick_in(character.cooldowns[name])
        if character.eats_in:
            zone.fighters[row].can_eat_at = self.tick_in(character.eats_in)
        if character.calms_in:
            zone.entities[row].last_combat_tick = self.tick_in(
                character.calms_in - OUT_OF_COMBAT_SECONDS
            )
        if character.life and len(zone.lives):
            life = zone.lives[0, row]
            life.has_begun, life.generation = True, int(character.life["generation"])
            life.born_at, life.dies_at = (
                self.tick_in(-character.life["age"]),
                self.tick_in(character.life["left"]),
            )

    def _restore_effect(self, row: int, saved: dict[str, Any], source: int) -> None:
        """Restore one effect, unless the world no longer defines it."""
        zone, tick = self._zone, int(self._zone.clock.tick)
        if (declared := self._effects.get(saved["name"])) is not None:
            effect = zone.active_effects[zone.fighters[row].effect_count, row]
            effect.name, effect.source, effect.owner = saved["name"], source, saved["owner"]
            effect.ends_at = min(self.tick_in(saved["left"]), tick + declared.duration_ticks)
            effect.extra_stacks = min(saved.get("stacks", 1), declared.max_stacks) - 1
            effect.absorbed = saved.get("absorbed", 0.0)
            effect.pulse_at = tick + saved["pulse"] * self._rate
            zone.fighters[row].effect_count += 1
            zone.alarm_at[row] = tick

    def _restore_timer(self, row: int, saved: dict[str, Any]) -> None:
        name = self._template.renamed_timers.get(saved["name"], saved["name"])
        if name in self._template.timer_names:
            slot = set_timer(self._zone, row, name, saved["left"] * self._rate)
            if slot != NONE:
                timer = self._zone.timers[slot, row]
                timer.period, timer.silent = saved["period"] * self._rate, saved["silent"]
                timer.keep = saved.get("keep", True)  # format 2 saved only timers with `keep`
