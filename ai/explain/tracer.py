"""Recording the decisions of watched mobs, from the trace that the interpreter writes."""

import ast
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from ai.actions.dispatch import ACTIONS
from ai.brains.rule_checks import Verdict
from ai.compiler.listing import Listing, ValueLabel
from ai.compiler.parser import head_name
from ai.core.scratch import TraceType
from ai.explain.formatter import Formatter, one_line
from ai.explain.reasoning_trace import CONCLUSIONS, PREMISES, ReasoningTrace
from ai.explain.reports import Decision, RuleReport
from ai.explain.source_remap import remap_keys
from ai.scripting.value_codec import ValueCodec
from world.content.specs.brains import RuleSpec
from world.core.values import ValueType
from world.parsing.sources import WorldSources

MAX_DECISIONS = 20  # kept for each watched mob
EDITED = "since edited"  # shown as the location of something that the files no longer have

_VERDICTS = {
    Verdict.HOLDS: "holds",
    Verdict.STILL_RUNNING: "holds, and its tasks are running",
    Verdict.FAILS: "does not hold",
    Verdict.NO_EVENT: "its event has not come",
    Verdict.BUSY: "its tasks are still running",
    Verdict.SPENT: "has `once`, and has already fired",
    Verdict.ON_COOLDOWN: "is on cooldown",
    Verdict.BACKING_OFF: "is waiting to retry, since its tasks have just failed",
    Verdict.OUTRANKED: "must wait for entry tasks, or for an earlier rule's",
    Verdict.TOO_LATE: "an earlier rule holds",
    Verdict.ALREADY_THERE: "the mob is in that state already",
    Verdict.NO_ROOM: "must wait for room on the task list",
}

_DECISION_TYPES = {
    TraceType.FIRED,
    TraceType.ENDED,
    TraceType.SELECTED,
    TraceType.INFERRED,
    TraceType.FAILED,
    *CONCLUSIONS,
}

TraceRow = tuple[int, int, int, float]  # the fields of `ai.core.scratch.TraceEntry`
Placed = TypeVar("Placed", Decision, RuleReport)


@dataclass
class ThinkTrace:
    """The trace of one think so far."""

    values: dict[str, str] = field(default_factory=dict)  # since the last verdict
    rules: dict[int, RuleReport] = field(default_factory=dict)
    conditions: list[RuleReport] = field(default_factory=list)  # the states' conditions
    reasoning: ReasoningTrace = field(default_factory=ReasoningTrace)


class DecisionTracer(Formatter):
    def __init__(self, values: ValueCodec, listing: Listing, sources: WorldSources) -> None:
        super().__init__(values, listing, sources)
        self.decisions: dict[int, deque[Decision]] = {}  # by handle; kept after the mob dies
        self._watched: dict[int, int] = {}  # handles, by row
        self._viewers: dict[int, set[object]] = {}  # by handle

    def watch(self, row: int, viewer: object = None) -> None:
        """Record the mob's decisions until every viewer has released it with `forget`."""
        self._watched[row] = handle = int(self.values.zone.entities[row].handle)
        self.hold(handle, viewer)
        self.decisions.setdefault(handle, deque(maxlen=MAX_DECISIONS))
        self.values.zone.scratch.watched[row] = True

    def hold(self, handle: int, viewer: object) -> None:
        """Keep the mob's recorded decisions for that viewer, even if the mob has died or gone."""
        self._viewers.setdefault(handle, set()).add(viewer)

    def forget(self, handle: int, viewer: object = None) -> None:
        self._viewers.get(handle, set()).discard(viewer)
        if self._viewers.get(handle):
            return
        self.read_trace()  # a reload may have left trace entries about it
        self._viewers.pop(handle, None)
        self.decisions.pop(handle, None)
        for row in [row for row, each in self._watched.items() if each == handle]:
            self.values.zone.scratch.watched[row] = False
            del self._watched[row]

    def inherit(self, other: "DecisionTracer") -> None:
        """Take over from the tracer before a reload, moving decisions to their rules' new lines."""
        other.read_trace()
        self.aliases, self._viewers = other.aliases, other._viewers
        old = other._sources
        for handle, decisions in other.decisions.items():
            self.decisions[handle] = kept = deque[Decision](maxlen=MAX_DECISIONS)
            for each in decisions:
                others = tuple(self._relocate(rule, old) for rule in each.passed_over)
                kept.append(replace(self._relocate(each, old), passed_over=others))
        for row, handle in other._watched.items():
            if self.values.zone.entities[row].handle == handle:
                self._watched[row], self.values.zone.scratch.watched[row] = handle, True
                self.decisions.setdefault(handle, deque(maxlen=MAX_DECISIONS))

    def _relocate(self, report: Placed, old: WorldSources) -> Placed:
        if not report.keys:
            return report
        keys = remap_keys(report.keys, old.data, self._sources.data)
        return replace(report, place=self.location(keys) if keys else EDITED, keys=keys or ())

    def read_trace(self) -> None:
        """Turn the pending trace entries into decisions. Call this after each step."""
        if not self._watched:
            return
        traces: dict[int, ThinkTrace] = {}
        trace_entries = self.drain_trace()
        deciding_rows = {entry[0] for entry in trace_entries if entry[1] in _DECISION_TYPES}
        for entry in (each for each in trace_entries if each[0] in deciding_rows):
            row, what = entry[:2]
            if what == TraceType.THINK or row not in traces:
                traces[row] = ThinkTrace()
            if decision := self.read(traces[row], entry):
                self.decisions[self._watched[row]].append(decision)
        zone = self.values.zone
        for row in [row for row, handle in self._watched.items() if self.values.row(handle) != row]:
            zone.scratch.watched[row] = False
            del self._watched[row]

    def drain_trace(self) -> list[TraceRow]:
        scratch = self.values.zone.scratch
        count, scratch.trace_count.count = scratch.trace_count.count, 0
        trace_entries: list[TraceRow] = np.asarray(scratch.trace_entries)[:count].tolist()
        return trace_entries

    def read(self, trace: ThinkTrace, entry: TraceRow) -> Decision | None:
        row, what, number, value = entry
        if what in PREMISES or what in CONCLUSIONS:
            return trace.reasoning.read(self, row, TraceType(what), number, value)
        if what == TraceType.VALUE:
            trace.values |= self.labelled_values(self.listing.labels, [entry])
            return None
        values, trace.values = trace.values, {}
        if what == TraceType.VERDICT:
            source, verdict = self.listing.rule_sources[number], Verdict(int(value))
            trace.rules[number] = RuleReport(
                self.location(source.keys), source.state, format_rule(source.rule),
                verdict <= Verdict.STILL_RUNNING, _VERDICTS[verdict], values | source.params,
                source.keys,
            )  # fmt: skip
        elif what == TraceType.STATE_TRIED:
            state = self.listing.state_sources[number]
            text = f"state {state.name}" + (
                f" when {one_line(state.when.value)}" if state.when else ""
            )
            verdict_text = _VERDICTS[Verdict.HOLDS if value else Verdict.FAILS]
            place = self.location(state.keys)
            trace.conditions.append(
                RuleReport(place, state.name, text, bool(value), verdict_text, values, state.keys)
            )
        elif what != TraceType.THINK:
            return self._decision(trace, TraceType(what), number, value, values)
        return None

    def labelled_values(
        self, labels: dict[int, ValueLabel], trace_entries: Iterable[TraceRow]
    ) -> dict[str, str]:
        return {
            ast.unparse(label.node): self.display(value, label.type)
            for _, what, number, value in trace_entries
            if what == TraceType.VALUE
            and (label := labels.get(number))
            and head_name(label.node) != "zone"
        }

    def _decision(
        self, trace: ThinkTrace, what: TraceType, number: int, value: float, values: dict[str, str]
    ) -> Decision:
        listing = self.listing
        if what is TraceType.FAILED:
            action = list(ACTIONS)[number].lstrip("_")
            return Decision(self.time, f"{action} failed: {self.values.refusal(int(value)).reason}")
        if what is TraceType.INFERRED:
            inference, keys = listing.inference_sources[number]
            facts = [*inference.assert_, *(f"not {each}" for each in inference.retract)]
            subject = {"it": self.display(value, ValueType.ENTITY)} if value else {}
            return self.decision(f"inferred {', '.join(facts)}", keys, subject)
        if what is TraceType.SELECTED:
            tried, trace.conditions = trace.conditions, []
            values = {word: shown for each in tried for word, shown in each.values.items()}
            state = listing.state_sources[number]
            return self.decision(f"chose the state {state.name}", state.keys, values)
        source = listing.rule_sources[number]
        if what is TraceType.ENDED:
            text = f"gave up its tasks, since `{one_line(source.rule.while_)}` no longer holds"
            return self.decision(text, source.keys, values)
        chosen = int(value) - int(listing.rules[number]["first_sequence"])
        report = trace.rules.pop(number, None)  # a later rule of this think did not pass it over
        others = tuple(trace.rules.values())
        text = format_rule(source.rule, chosen if value >= 0 else None)
        values = (report.values if report else {}) | trace.reasoning.shares(self)
        return replace(self.decision(text, source.keys, values), passed_over=others)


def format_rule(rule: RuleSpec, chosen: int | None = None) -> str:
    choices = [each.do for each in rule.choose]
    actions = rule.do or (" | ".join(choices) if chosen is None or not choices else choices[chosen])
    parts = {"on": ", ".join(rule.event), "when": rule.when, "while": rule.while_, "do": actions}
    return " ".join(f"{key} {one_line(text)}" for key, text in parts.items() if text)
