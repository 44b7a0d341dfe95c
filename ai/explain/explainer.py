"""Building a mob's explanation from the zone's tables, on request."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ai.actions.dispatch import ACTIONS
from ai.brains.event_queue import open_events
from ai.brains.rule_checks import RuleGate, Verdict, check_rule, is_reaction
from ai.brains.state_machine import ancestor_at, select_child
from ai.core.scratch import begin_think
from ai.core.subjects import subject_handle
from ai.core.zone import AiZone
from ai.explain.reasoning import describe_reasoning
from ai.explain.reports import Explanation, RuleReport, Transition
from ai.explain.status import describe_status
from ai.explain.tracer import DecisionTracer, ThinkTrace, format_rule
from ai.expressions.interpreter import check_condition
from world.agents import task_queue
from world.content.resolved.engine_variables import is_engine_variable
from world.content.resolved.inheritance import StateTree
from world.content.resolved.kinds import KindEntry
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.events.event_queue import queued_events
from world.events.event_types import EVENTS
from world.jit import kernel, raw
from world.state.fields import EDITED
from world.state.records.brains import StateChange, Task

_CAUSES = {
    task_queue.BIRTH: "it appeared",
    task_queue.SELECTION: "that state was the first whose `when` held",
    task_queue.ENGINE: "it was sent home, by its leash or because it could not reach an enemy",
    task_queue.ENTRY: "the goto in `enter`",
    task_queue.COMMAND: "a command",
    task_queue.RELOAD: "the world was reloaded",
    EDITED: "a rule that has since been edited",
}
LOST_STATE = "(a state since renamed or removed)"
_GOTO = re.compile(r"""goto\s*\(\s*(?:state\s*=\s*)?['"]?(\w+)""")
_EVENT_NAMES = {event.bit: name for name, event in EVENTS.items()}


@contextmanager
def no_side_effects(zone: AiZone, row: int) -> Iterator[None]:
    """Trace the mob, then undo the side effects of evaluating: rolls, event marks and counters."""
    parts = (
        np.asarray(zone.entities)["rolls"][: zone.clock.rows_used],
        raw(zone.events)[: zone.clock.events_used],
        raw(zone.counters),
        raw(zone.scratch.problem_count),
    )
    saved, was_watched = [part.copy() for part in parts], zone.scratch.watched[row]
    zone.scratch.watched[row] = True
    try:
        yield
    finally:
        zone.scratch.watched[row] = was_watched
        for part, copy in zip(parts, saved, strict=True):
            part[...] = copy


def explain(tracer: DecisionTracer, roster: list[KindEntry], handle: int) -> Explanation:
    row, name = tracer.values.row(handle), tracer.display(handle, ValueType.ENTITY)
    decisions = list(tracer.decisions.get(handle, ()))
    if row == NONE:
        return Explanation(name, 0, tracer.time, "it has died or vanished", decisions=decisions)
    view = _MobView(tracer, tracer.values.zone, roster[tracer.values.zone.entities[row].kind], row)
    zone, brain_state = view.zone, view.zone.brain_states[row]
    threats = [zone.threats[slot, row] for slot in range(brain_state.threat_count)]
    return Explanation(
        name=name,
        id=int(zone.entities[row].id),
        time=tracer.time,
        summary=view.summary(),
        states=view.states(),
        rules=view.rules(),
        tasks=[
            view.task(zone.tasks[slot, row]) for slot in range(zone.task_queues[row].task_count)
        ],
        target=tracer.display(brain_state.target, ValueType.ENTITY) if brain_state.target else None,
        threat={
            tracer.display(each.handle, ValueType.ENTITY): round(float(each.amount), 2)
            for each in threats
        },
        events=[_EVENT_NAMES[each.event] for each in queued_events(zone, row) if each.event],
        events_lost=int(zone.memories[row].events_lost),
        variables=view.variables(),
        timers=view.timers(),
        cooldowns=view.cooldowns(),
        effects=view.effects(),
        facts=view.facts(),
        transitions=view.transitions(),
        decisions=decisions,
        instincts=describe_status(tracer, row),
        thoughts=view.thoughts(),
    )


@dataclass
class _MobView:
    tracer: DecisionTracer
    zone: AiZone
    entry: KindEntry
    row: int

    def summary(self) -> str:
        entity, entry = self.zone.entities[self.row], self.entry
        if entry.role is Role.CONTROLLER:
            return "the zone itself" if len(entry.keys) == 2 else "a trigger"
        brain = f", with the brain {entry.brain.name}" if entry.brain else ""
        place = (
            self.tracer.display(self.zone.entities[self.row].handle, ValueType.PLACE)
            if entity.handle
            else "its death"
        )
        if entry.role in (Role.SQUAD, Role.PROJECTILE):
            label = "squad" if entry.role is Role.SQUAD else "projectile"
            return f"the {label} {entry.name}{brain}, at {place}"
        return f"{entry.name}{brain}, health {entity.health:.6g}/{entity.max_health:g}, at {place}"

    def states(self) -> list[str]:
        names = [
            each.name for each in self._ancestors(int(self.zone.brain_states[self.row].state))
        ][::-1]
        return names[1:] or names

    def rules(self) -> list[RuleReport]:
        trace = ThinkTrace()
        if self.zone.brain_states[self.row].state != NONE and self.zone.entities[self.row].handle:
            self.tracer.read_trace()
            with no_side_effects(self.zone, self.row):
                _dry_run_rules(self.zone, self.row)
            for entry in self.tracer.drain_trace():
                self.tracer.read(trace, entry)
        return [*trace.conditions, *trace.rules.values()]

    def thoughts(self) -> dict[str, str]:
        if not self.zone.entities[self.row].handle:
            return {}
        self.tracer.read_trace()
        with no_side_effects(self.zone, self.row):
            return describe_reasoning(self.tracer, self.row)

    def task(self, task: Task) -> str:
        word = list(ACTIONS.values())[task.action]
        if not task.bound:
            return ast.unparse(self.tracer.listing.step_sources[task.step].statement)
        arguments = []
        for parameter in word.parameters:
            value, of_type = getattr(task, parameter.field), parameter.type
            if of_type in (ValueType.ENTITY, ValueType.PLACE):
                value = subject_handle(self.zone, self.row, value)
                of_type = ValueType.ENTITY if value >= 0 else of_type
            if parameter.default in ("all", "own") and of_type.is_name and value <= 0:
                continue
            if of_type is ValueType.ABILITIES:
                names = [
                    name for n, name in enumerate(self.entry.stats.abilities) if value >> n & 1
                ]
                arguments += [] if value < 0 else [f"using=[{', '.join(names)}]"]
            else:
                arguments.append(
                    "previous"
                    if of_type is ValueType.STATE and value < 0
                    else self.tracer.display(value, of_type)
                )
        return f"{word.name}({', '.join(arguments)})"

    def variables(self) -> dict[str, str]:
        return {
            name: self.tracer.display(self.zone.variables[slot, self.row], variable.value_type)
            for slot, (name, variable) in enumerate(self.entry.variables.items())
            if not is_engine_variable(name)
        }

    def timers(self) -> dict[str, float]:
        timers = (
            self.zone.timers[n, self.row] for n in range(self.zone.memories[self.row].timer_count)
        )
        return {
            self.tracer.values.text(t.name): self._seconds_left(t.due_at)
            for t in timers
            if not t.silent
        }

    def cooldowns(self) -> dict[str, float]:
        abilities = enumerate(self.entry.stats.abilities)
        left = {
            name: self._seconds_left(self.zone.ready_at[slot, self.row]) for slot, name in abilities
        }
        return {name: seconds for name, seconds in left.items() if seconds > 0}

    def effects(self) -> dict[str, float]:
        count = self.zone.fighters[self.row].effect_count
        active = (self.zone.active_effects[slot, self.row] for slot in range(count))
        return {
            self.tracer.values.text(each.name): self._seconds_left(each.ends_at) for each in active
        }

    def facts(self) -> list[str]:
        facts = (
            self.zone.facts[n, self.row] for n in range(self.zone.memories[self.row].fact_count)
        )
        return [
            self.tracer.values.text(fact.name)
            + (f"({self.tracer.display(fact.about, ValueType.ENTITY)})" if fact.about else "")
            for fact in facts
        ]

    def transitions(self) -> list[Transition]:
        zone, listing, found = self.zone, self.tracer.listing, []
        count, kept = int(zone.memories[self.row].switch_count), len(zone.state_changes)
        for index in range(max(count - kept, 0), count):
            switch = zone.state_changes[index % kept, self.row]
            before, after = (
                LOST_STATE if n == NONE else listing.state_sources[n].name
                for n in (switch.before, switch.after)
            )
            is_first = switch.before == NONE and (index == 0 or switch.cause == task_queue.BIRTH)
            text, place, about = self._cause_source(switch)
            about_text = f", about {about}" if about else ""
            reason = f"{text}{about_text}  [{place}]" if text else _CAUSES[int(switch.cause)]
            time = float(switch.tick / zone.catalog.settings.tick_rate)
            found.append(
                Transition(time, None if is_first else before, after, reason, text, place, about)
            )
        return found

    def _cause_source(self, switch: StateChange) -> tuple[str, str, str | None]:
        """Return the `text`, `place` and `about` of the `Transition` for a state change."""
        if int(switch.cause) not in _CAUSES:
            source = self.tracer.listing.rule_sources[switch.cause]
            about = self._entity_name(int(switch.source)) if switch.source else None
            return format_rule(source.rule), self.tracer.location(source.keys), about
        left = self._ancestors(int(switch.before)) if switch.cause == task_queue.ENTRY else []
        # A state change does not record whose `enter` caused it, so take the innermost `enter` that
        # leads here. After an edit, there may be none.
        for ends in ({each.name for each in self._ancestors(int(switch.after))}, {"previous"}):
            for text, keys in (each.enter for each in left if each.enter):
                if ends.intersection(_GOTO.findall(text)):
                    return f"enter {' '.join(text.split())}", self.tracer.location(keys), None
        return "", "", None

    def _ancestors(self, state: int) -> list[StateTree]:
        """Return the state and its ancestors, innermost first."""
        listing, found = self.tracer.listing, []
        while state != NONE:
            found.append(listing.state_sources[state])
            state = int(listing.states[state]["parent"])
        return found

    def _entity_name(self, entity_id: int) -> str:
        rows = np.flatnonzero(self.zone.entities["id"] == entity_id)
        if entity_id % 2 and len(rows):
            return self.tracer.values.text(self.zone.relations[int(rows[0])].name)
        return self.tracer.display(entity_id // 2 if entity_id % 2 == 0 else 1, ValueType.ENTITY)

    def _seconds_left(self, tick: float) -> float:
        return round(float(tick - self.zone.clock.tick) / self.zone.catalog.settings.tick_rate, 2)


@kernel
def _dry_run_rules(zone: AiZone, row: int) -> None:
    """Evaluate every rule as a think would, but fire none."""
    leaf, gate = int(zone.brain_states[row].state), RuleGate.OPEN.value
    state = zone.program.states[leaf]
    begin_think(zone.scratch, row)
    for depth in range(state.depth):
        if zone.program.states[ancestor_at(zone, leaf, depth)].selects:
            select_child(zone, row, ancestor_at(zone, leaf, depth))
    open_events(zone, row)
    for link in range(state.first_link, state.first_link + state.rule_count):
        index = zone.program.chain[link]
        rule = zone.program.rules[index]
        if not rule.events:  # show its values even if the think would not reach it
            check_condition(zone, row, rule.condition)
        is_decided = check_rule(zone, row, index, gate) <= Verdict.STILL_RUNNING
        if (
            is_decided
            and rule.pick_count == 1
            and not rule.continues
            and not is_reaction(zone, index)
        ):
            gate = RuleGate.CLOSED.value
