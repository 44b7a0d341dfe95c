"""Turning the trace of a watched mob's searches, plans, lessons and networks into decisions."""

import math
from dataclasses import dataclass, field

from ai.actions.decisions.minimax import find_search
from ai.core.scratch import TraceType
from ai.explain.formatter import Formatter, one_line
from ai.explain.reports import Decision
from ai.minimax.fight_moves import MAX_TACTICS, Tactic
from ai.queries.reach import get_ability
from world.core.constants import NONE
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath
from world.state.records.goap import PlanFailure

PREMISES = {TraceType.SCORED, TraceType.BOUNDED, TraceType.INPUT}
CONCLUSIONS = {
    TraceType.SEARCHED,
    TraceType.CONSULTED,
    TraceType.PLANNED,
    TraceType.PLAN_FAILED,
    TraceType.LEARNT,
}

_PLAN_FAILURES = {
    PlanFailure.FAILED: "{} failed",
    PlanFailure.NO_EFFECT: "{} did not have its expected effect",
    PlanFailure.OUTDATED: "the `when` of {} would no longer hold",
    PlanFailure.NO_MEMBER: "nobody is left to do {}",
}


@dataclass
class ReasoningTrace:
    """The options and inputs that have been traced since the last conclusion."""

    # Each is an option's number, its value, and whether that value is exact.
    options: list[tuple[int, float, bool]] = field(default_factory=list)
    inputs: list[tuple[int, float]] = field(default_factory=list)

    def read(
        self, formatter: Formatter, row: int, what: TraceType, number: int, value: float
    ) -> Decision | None:
        if what is TraceType.INPUT:
            self.inputs.append((number, value))
        elif what in PREMISES:
            self.options.append((number, value, what is TraceType.SCORED))
        elif what is TraceType.PLAN_FAILED:
            return Decision(
                formatter.time,
                f"gave up its plan: {format_plan_failure(formatter, int(value), number)}",
            )
        elif what is TraceType.LEARNT:
            return _learning_decision(formatter, number, value)
        else:
            conclude = {TraceType.SEARCHED: self._searched, TraceType.PLANNED: self._planned}
            decision = conclude.get(what, self._consulted)(formatter, row, number, value)
            self.options, self.inputs = [], []
            return decision
        return None

    def shares(self, formatter: Formatter) -> dict[str, str]:
        """Return and clear the odds of each choice of a learning rule that has just fired."""
        sequences, options, self.options = formatter.listing.sequences, self.options, []
        text = formatter.values.text
        return {
            f"the odds of {one_line(text(sequences[index]['name']))}": f"{share:.0%}"
            for index, share, _ in options
        }

    def _searched(self, formatter: Formatter, row: int, move: int, _: float) -> Decision:
        zone = formatter.values.zone
        result = zone.minimax_results[0, row]
        keys: KeyPath = ()
        options = {
            format_move(formatter, row, each): "at most " * (not is_exact)
            + _format_number(formatter, value)
            for each, value, is_exact in self.options
        }
        if not result.is_a_game:
            index = find_search(zone, row, result.name)
            keys = () if index == NONE else formatter.listing.row_sources["searches", index].keys
        text = f"chose {format_move(formatter, row, move)} by {format_search(formatter, row)}"
        return formatter.decision(text, keys, options)

    def _planned(self, formatter: Formatter, _: int, goal: int, cost: float) -> Decision:
        row_sources = formatter.listing.row_sources
        steps = ", ".join(row_sources["operators", index].text for index, _, _ in self.options)
        name = row_sources["goals", goal].text
        text = f"planned for {name}: {steps} (cost {_format_number(formatter, cost)})"
        return formatter.decision(
            text, row_sources["goals", goal].keys, self._values(formatter, "beliefs")
        )

    def _consulted(self, formatter: Formatter, _: int, output: int, network: float) -> Decision:
        """Describe a network's decision, showing each available choice's softmax probability."""
        row_sources, top = (
            formatter.listing.row_sources,
            max((each[1] for each in self.options), default=0),
        )
        powers = {index: math.exp(rating - top) for index, rating, _ in self.options}
        ratings = ", ".join(
            f"{row_sources['outputs', index].text} {powers[index] / sum(powers.values()):.0%}"
            for index in sorted(powers, key=lambda index: -powers[index])
        )
        name = row_sources["networks", int(network)].text
        text = f"the network {name} " + (f"rated {ratings}" if output != NONE else "had no choice")
        keys = row_sources["networks", int(network)].keys
        return formatter.decision(text, keys, self._values(formatter, "senses"))

    def _values(self, formatter: Formatter, table: str) -> dict[str, str]:
        named = (
            (formatter.listing.row_sources[table, index], value) for index, value in self.inputs
        )
        return {source.text: formatter.display(value, source.type) for source, value in named}


def format_move(formatter: Formatter, row: int, move: int) -> str:
    """Describe a minimax move.

    In a script's game, `move` is a text's id. In a fight, it is the victim's handle times
    `MAX_TACTICS`, plus the `Tactic`.
    """
    zone = formatter.values.zone
    if zone.minimax_results[0, row].is_a_game:
        return formatter.display(move, ValueType.TEXT)
    victim, tactic = divmod(move, MAX_TACTICS)
    if tactic in (Tactic.RETREAT, Tactic.HOLD):
        return Tactic(tactic).name.lower()
    if tactic == Tactic.ATTACK:
        return f"attack({formatter.display(victim, ValueType.ENTITY)})"
    ability = get_ability(zone, row, tactic - Tactic.USE)
    argument = (
        ""
        if ability.helpful or ability.only_self
        else f"({formatter.display(victim, ValueType.ENTITY)})"
    )
    return formatter.values.text(ability.name) + argument


def format_search(formatter: Formatter, row: int) -> str:
    result = formatter.values.zone.minimax_results[0, row]
    name = formatter.values.text(result.name)
    return f"{name} (depth {result.depth}, {result.positions:,} positions)"


def format_plan_failure(formatter: Formatter, last_failure: int, failed_operator: int) -> str:
    if not failed_operator:
        return "its steps would no longer reach the goal"
    return _PLAN_FAILURES[PlanFailure(last_failure)].format(formatter.values.text(failed_operator))


def _learning_decision(formatter: Formatter, cell: int, outcome: float) -> Decision:
    lesson, text = formatter.values.zone.lessons[cell], formatter.values.text
    values = {
        "outcome": _format_number(formatter, outcome),
        "expected": _format_number(formatter, lesson.value),
    }
    what = f"{one_line(text(lesson.choice))} against {text(lesson.against) or 'none'}"
    return Decision(formatter.time, f"learnt for {text(lesson.name)}: {what}", "", values)


def _format_number(formatter: Formatter, value: float) -> str:
    return formatter.display(value, ValueType.NUMBER)
