"""Captures and restores a character's brain state: its facts, queued events, state and tasks.

References to other entities survive only if those entities travel with the character. A summon
keeps its state and its tasks, but starts afresh if its brain has been edited since. A player's
tasks are its client's commands, which end when it leaves.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ai.core.subjects import LEADER
from ai.core.zone import AiZone
from ai.scripting.value_codec import ValueCodec
from server.sim.characters.table_reader import TableReader
from server.sim.serialization.name_table import BrainSpan
from server.sim.template.zone_template import ZoneTemplate
from world.agents.facts import add_fact
from world.agents.task_queue import ENTRY, add_task
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import FIRST_ID, ValueType
from world.entities.handles import NOBODY
from world.events.event_queue import EventStatus, queue_event, wake_brain
from world.events.event_types import COMBAT_EVENTS, EVENTS
from world.events.player_events import TALK, add_player_event
from world.jit import kernel
from world.state.records.brains import TASK_ARGUMENTS

# The events whose detail is a second entity.
_TWO_ENTITY_EVENTS = sum(
    each.bit for each in EVENTS.values() if {"attacker", "victim"} & {*each.gives}
)

SavedBrainState = dict[str, Any]


def capture_brain_state(
    reader: TableReader, row: int, numbers: Mapping[int, int]
) -> SavedBrainState:
    """Return the entity's brain state, without its empty parts. `numbers` maps the handles of the
    entities that travel together to their numbers."""
    tables, kind = reader.tables, reader.kind_of(row)
    entities = {
        name: int(tables[table][slot, row])
        for slot, name, type_name, table in kind.variables
        if type_name == ValueType.ENTITY.name
    }
    player_events = reader.player_events
    saved = {
        "health_seen": float(tables["memories"][row]["health_seen"]),
        "entities": {name: numbers[each] for name, each in entities.items() if each in numbers},
        "facts": [
            [name, numbers.get(about)]
            for name, about in reader.slots("facts", row)[["name", "about"]].tolist()
            if about == NOBODY or about in numbers
        ],
        "events": _read_events(reader, row, numbers),
        "tidings": [
            _read_event(reader, each)
            for each in player_events[player_events["player"] == reader.handle_of(row)]
            if each["event"] != TALK
        ],
    }
    is_mob = tables["entities"][row]["role"] == Role.MOB
    if is_mob and kind.brain and tables["brain_states"][row]["state"] != NONE:
        saved["brain"] = _read_brain(reader, row, numbers, BrainSpan(*kind.brain))
    return {key: value for key, value in saved.items() if value}


def _read_events(reader: TableReader, row: int, numbers: Mapping[int, int]) -> list[dict[str, Any]]:
    found, link = [], int(reader.tables["brain_states"][row]["first_event"])
    while link:
        queued, span = reader.tables["events"][link - 1], BrainSpan(*reader.kind_of(row).brain)
        link = int(queued["later"])
        if not queued["event"] & COMBAT_EVENTS:
            event = _read_event(reader, queued) | {"source": numbers.get(int(queued["source"]))}
            event |= {key: int(queued[key]) for key in ("repeats", "next_rule")}
            if queued["status"] == EventStatus.POSTPONED:
                event["postponed"] = [
                    int(queued["rule"]) - span.rule,
                    int(queued["step"]) - span.step,
                ]
            found.append(event)
    return found


def _read_event(reader: TableReader, event: np.void) -> dict[str, Any]:
    bit = int(event["event"])
    return {
        "event": reader.name_table.index_map["events"][bit.bit_length() - 1] if bit else None,
        "which": int(event["which"]),
        "detail": 0 if bit & _TWO_ENTITY_EVENTS else _number_or_text(reader, event["detail"]),
    }


def _read_brain(
    reader: TableReader, row: int, numbers: Mapping[int, int], span: BrainSpan
) -> SavedBrainState:
    brain_state, before = (
        reader.tables["brain_states"][row],
        reader.tables["came_from"][:, row].tolist(),
    )
    return {
        "digest": span.digest,
        "state": int(brain_state["state"]) - span.state,
        "came_from": [each - span.state if each >= span.state else NONE for each in before],
        "spent_rules": int(brain_state["spent_rules"]),
        "tasks": [
            _read_task(reader, each, numbers, span)
            for each in reader.slots("tasks", row)
            if each["rule"] >= ENTRY and each["step"] >= span.step
        ],
    }


def _read_task(
    reader: TableReader, task: np.void, numbers: Mapping[int, int], span: BrainSpan
) -> SavedBrainState:
    subject, rule = int(task["subject"]), int(task["rule"])
    running = reader.tick - task["since"] if task["started"] else 0
    is_entity = 0 < subject < FIRST_ID or -FIRST_ID < subject < LEADER
    arguments = {key: _number_or_text(reader, task[key]) for key in TASK_ARGUMENTS}
    return {
        "action": reader.name_table.index_map["actions"][task["action"]],
        "rule": rule if rule == ENTRY else rule - span.rule,
        "step": int(task["step"]) - span.step,
        "elapsed": reader.seconds(task["elapsed"] + running),
        "source": numbers.get(int(task["source"])),
        "which": int(task["which"]),
        "detail": _number_or_text(reader, task["detail"]),
        "about": numbers.get(subject),
        "arguments": arguments | ({"subject": NOBODY} if is_entity else {}),
    }


def _number_or_text(reader: TableReader, number: Any) -> Any:
    return (FIRST_ID <= number < 2 * FIRST_ID and reader.text(number)) or number.item()


class BrainStateRestorer:
    """Restores the brain states of one character and its summons."""

    def __init__(
        self, template: ZoneTemplate, values: ValueCodec, handles: Mapping[Any, int]
    ) -> None:
        """`handles` maps the numbers of the entities that travel together to their new handles."""
        self._template, self._values, self._zone = template, values, values.zone
        self._handles = handles

    def restore(self, row: int, saved: SavedBrainState) -> None:
        zone, kind = self._zone, int(self._zone.entities[row].kind)
        entity, names = zone.entities[row], self._template.kind_names[kind]
        zone.memories[row].health_seen = saved.get(
            "health_seen", 100 * entity.health / entity.max_health
        )
        for slot, name, type_name, _ in names.variables:
            if type_name == ValueType.ENTITY.name and name in saved.get("entities", ()):
                zone.variables[slot, row] = self._handle(saved["entities"][name])
        for name, about in saved.get("facts", ()):
            if about is None or about in self._handles:
                add_fact(zone, row, name, self._handle(about))
        for each in saved.get("tidings", ()):
            if bit := self._bit(each):
                _add_player_event(
                    zone, row, bit, each["which"], float(self._number(each["detail"]))
                )
        span, brain = BrainSpan(*names.brain) if names.brain else None, saved.get("brain")
        if span and brain and brain["digest"] == span.digest:
            self._restore_brain(row, brain, span)
        if span and zone.brain_states[row].state != NONE:
            for each in saved.get("events", ()):
                self._restore_event(row, each, span)

    def _restore_brain(self, row: int, saved: SavedBrainState, span: BrainSpan) -> None:
        zone, brain_state = self._zone, self._zone.brain_states[row]
        brain_state.state, brain_state.spent_rules = (
            span.state + saved["state"],
            saved["spent_rules"],
        )
        brain_state.listens, brain_state.rest_until = (
            zone.program.states[brain_state.state].listens,
            0,
        )
        for depth, state in enumerate(saved["came_from"][: len(zone.came_from)]):
            is_own = state != NONE and span.state + state < zone.program.states[span.state].end
            zone.came_from[depth, row] = span.state + state if is_own else NONE
        for each in saved["tasks"]:
            self._restore_task(row, each, span)
        _wake(zone, row)

    def _restore_task(self, row: int, saved: SavedBrainState, span: BrainSpan) -> None:
        """Restore one task. Its arguments are evaluated again, unless a script supplied them."""
        zone, actions, step = (
            self._zone,
            self._template.index_map["actions"],
            span.step + saved["step"],
        )
        brain = self._template.listing.brain_sources[
            zone.catalog.kinds[zone.entities[row].kind].brain
        ]
        if saved["action"] not in actions or step not in brain.steps:
            return
        rule = ENTRY if saved["rule"] == ENTRY else span.rule + saved["rule"]
        task = zone.tasks[_append_task(zone, row, actions.index(saved["action"]), rule), row]
        task.step, task.bound = step, task.action != zone.program.steps[step].action
        task.elapsed = saved["elapsed"] * self._template.spec.tick_rate
        task.source, task.which = self._handle(saved["source"]), saved["which"]
        has_second_entity = rule >= 0 and zone.program.rules[rule].events & _TWO_ENTITY_EVENTS
        task.detail = 0 if has_second_entity else self._number(saved["detail"])
        for key, value in saved["arguments"].items():
            setattr(task, key, self._number(value))
        task.subject = self._handle(saved["about"]) or task.subject

    def _restore_event(self, row: int, saved: SavedBrainState, span: BrainSpan) -> None:
        zone, bit = self._zone, self._bit(saved)
        if not (bit or "postponed" in saved):
            return
        source, detail = self._handle(saved["source"]), float(self._number(saved["detail"]))
        index = queue_event(zone, row, bit, saved["which"], source, detail)
        if index != NONE:
            queued = zone.events[index]
            queued.repeats, queued.next_rule = saved["repeats"], saved["next_rule"]
            if "postponed" in saved and zone.entities[row].role == Role.MOB:
                queued.status, queued.is_late = EventStatus.POSTPONED, True
                queued.rule, queued.step = np.add(saved["postponed"], (span.rule, span.step))

    def _bit(self, saved: SavedBrainState) -> int:
        events = self._template.index_map["events"]
        return 1 << events.index(saved["event"]) if saved["event"] in events else 0

    def _handle(self, number: int | None) -> int:
        return self._handles.get(number, NOBODY)

    def _number(self, saved: Any) -> Any:
        return self._values.number_for(saved) if isinstance(saved, str) else saved


@kernel
def _append_task(zone: AiZone, row: int, action: int, rule: int) -> int:
    slot = int(zone.task_queues[row].task_count)
    add_task(zone, row, slot, action, rule)
    return slot


@kernel
def _add_player_event(zone: AiZone, row: int, event: int, which: int, detail: float) -> None:
    add_player_event(zone, row, event, which, detail)


@kernel
def _wake(zone: AiZone, row: int) -> None:
    wake_brain(zone, row)
