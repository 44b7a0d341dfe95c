"""A watched mob's searches, plans, lessons and networks, put into words from their notes."""

import math
from dataclasses import dataclass, field

from ai.actions.foreseeing import find_search
from ai.explaining.naming import Namer, one_line
from ai.explaining.reports import Decision
from ai.reach import get_ability
from ai.search.moves import MAX_TACTICS, Tactic
from ai.workspace import TraceType
from world.catalog import NONE
from world.faults import Keys
from world.thoughts import Setback
from world.values import Type

PREMISES = {TraceType.SCORED, TraceType.BOUNDED, TraceType.INPUT}
CONCLUSIONS = {
    TraceType.SEARCHED,
    TraceType.CONSULTED,
    TraceType.PLANNED,
    TraceType.PLAN_FAILED,
    TraceType.LEARNT,
}

_SETBACKS = {
    Setback.FAILED: "{} failed",
    Setback.FRUITLESS: "{} had none of its effect",
    Setback.OUTDATED: "the `when` of {} would no longer hold",
    Setback.NO_DOER: "nobody is left to do {}",
}


@dataclass
class Deliberation:
    """The premises that have been noted since the last conclusion."""

    weighed: list[tuple[int, float, bool]] = field(default_factory=list)  # and whether exactly
    sensed: list[tuple[int, float]] = field(default_factory=list)

    def read(
        self, namer: Namer, row: int, what: TraceType, number: int, value: float
    ) -> Decision | None:
        if what is TraceType.INPUT:
            self.sensed.append((number, value))
        elif what in PREMISES:
            self.weighed.append((number, value, what is TraceType.SCORED))
        elif what is TraceType.PLAN_FAILED:
            return Decision(
                namer.time, f"gave up its plan: {setback_of(namer, int(value), number)}"
            )
        elif what is TraceType.LEARNT:
            return _learnt(namer, number, value)
        else:
            conclude = {TraceType.SEARCHED: self._searched, TraceType.PLANNED: self._planned}
            decision = conclude.get(what, self._consulted)(namer, row, number, value)
            self.weighed, self.sensed = [], []
            return decision
        return None

    def shares(self, namer: Namer) -> dict[str, str]:
        """Of the choices of a rule that learns, and has just fired."""
        sequences, weighed, self.weighed = namer.listing.sequences, self.weighed, []
        return {
            f"the odds of {one_line(namer.values.text(sequences[index]['name']))}": f"{share:.0%}"
            for index, share, _ in weighed
        }

    def _searched(self, namer: Namer, row: int, move: int, _: float) -> Decision:
        zone = namer.values.zone
        conclusion = zone.conclusions[0, row]
        keys: Keys = ()
        options = {
            move_in_words(namer, row, each): "at most " * (not is_exact) + _number(namer, value)
            for each, value, is_exact in self.weighed
        }
        if not conclusion.is_a_game:
            index = find_search(zone, row, conclusion.name)
            keys = () if index == NONE else namer.listing.row_sources["searches", index].keys
        text = f"chose {move_in_words(namer, row, move)} by {search_in_words(namer, row)}"
        return namer.decision(text, keys, options)

    def _planned(self, namer: Namer, _: int, goal: int, cost: float) -> Decision:
        row_sources = namer.listing.row_sources
        steps = ", ".join(row_sources["operators", index].text for index, _, _ in self.weighed)
        text = (
            f"planned for {row_sources['goals', goal].text}: {steps} (cost {_number(namer, cost)})"
        )
        return namer.decision(text, row_sources["goals", goal].keys, self._values(namer, "beliefs"))

    def _consulted(self, namer: Namer, _: int, output: int, network: float) -> Decision:
        """Each open choice's rating is shown as its share by softmax."""
        row_sources, top = (
            namer.listing.row_sources,
            max((each[1] for each in self.weighed), default=0),
        )
        powers = {index: math.exp(rating - top) for index, rating, _ in self.weighed}
        ratings = ", ".join(
            f"{row_sources['outputs', index].text} {powers[index] / sum(powers.values()):.0%}"
            for index in sorted(powers, key=lambda index: -powers[index])
        )
        name = row_sources["networks", int(network)].text
        text = f"the network {name} " + (f"rated {ratings}" if output != NONE else "had no choice")
        keys = row_sources["networks", int(network)].keys
        return namer.decision(text, keys, self._values(namer, "senses"))

    def _values(self, namer: Namer, table: str) -> dict[str, str]:
        named = ((namer.listing.row_sources[table, index], value) for index, value in self.sensed)
        return {caption.text: namer.shown(value, caption.type) for caption, value in named}


def move_in_words(namer: Namer, row: int, move: int) -> str:
    """A game's is a text; a fight's has its victim's handle above its `Tactic`."""
    zone = namer.values.zone
    if zone.conclusions[0, row].is_a_game:
        return namer.shown(move, Type.TEXT)
    victim, deed = divmod(move, MAX_TACTICS)
    if deed in (Tactic.RETREAT, Tactic.HOLD):
        return Tactic(deed).name.lower()
    if deed == Tactic.ATTACK:
        return f"attack({namer.shown(victim, Type.ENTITY)})"
    ability = get_ability(zone, row, deed - Tactic.USE)
    whom = "" if ability.helpful or ability.only_self else f"({namer.shown(victim, Type.ENTITY)})"
    return namer.values.text(ability.name) + whom


def search_in_words(namer: Namer, row: int) -> str:
    conclusion = namer.values.zone.conclusions[0, row]
    name = namer.values.text(conclusion.name)
    return f"{name} (depth {conclusion.depth}, {conclusion.positions:,} positions)"


def setback_of(namer: Namer, setback: int, culprit: int) -> str:
    if not culprit:
        return "its steps would no longer reach the goal"
    return _SETBACKS[Setback(setback)].format(namer.values.text(culprit))


def _learnt(namer: Namer, cell: int, outcome: float) -> Decision:
    lesson, text = namer.values.zone.lessons[cell], namer.values.text
    values = {"outcome": _number(namer, outcome), "expected": _number(namer, lesson.value)}
    what = f"{one_line(text(lesson.choice))} against {text(lesson.against) or 'none'}"
    return Decision(namer.time, f"learnt for {text(lesson.name)}: {what}", "", values)


def _number(namer: Namer, value: float) -> str:
    return namer.shown(value, Type.NUMBER)
