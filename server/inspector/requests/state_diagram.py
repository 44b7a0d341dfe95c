"""The state diagram of a kind's brain: its states, their rules, and the transitions."""

from collections.abc import Iterator
from typing import Any

from ai.explain.tracer import format_rule
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.inheritance import StateTree
from world.core.constants import NONE
from world.parsing.diagnostics import KeyPath


def state_diagram(zone: ZoneInstance, kind: int) -> dict[str, Any] | None:
    """Return the diagram, or None if the kind has no brain.

    A transition's `to` may be "previous". Its `place` is its source location, in the same form as
    in a traced transition.
    """
    if (brain := int(zone.template.catalog.kinds[kind].brain)) == NONE:
        return None
    source, location = zone.template.listing.brain_sources[brain], zone.tracer.location
    gotos = [each for each in source.usages if each.word == "goto" and each.name]
    transitions = [
        {"from": state.name, "to": end, "cause": cause, "text": text, "place": location(keys)}
        for state in source.brain.root.walk()
        for keys, cause, text in _transition_sources(state)
        for end in dict.fromkeys(
            [each.name for each in gotos if each.keys[: len(keys)] == keys]
            + ["previous"] * ("goto(previous)" in text)
        )
    ]
    root = _describe(zone, source.brain.root, True)
    return {"name": source.brain.name, "root": root, "transitions": transitions}


def _transition_sources(state: StateTree) -> Iterator[tuple[KeyPath, str, str]]:
    """Yield the keys, cause and full text of each part of a state that can have a `goto`."""
    if state.enter:
        first = state.enter.value.partition("goto(")[0].strip("; \n") or "entering"
        yield state.enter.keys, f"after {first}", f"enter {state.enter.value}"
    for rule, keys in state.rules:
        conditions = filter(None, (rule.when, rule.while_))
        cause = "; ".join(filter(None, [", ".join(rule.event), *conditions]))
        yield keys, cause or "otherwise", format_rule(rule)


def _describe(zone: ZoneInstance, state: StateTree, is_start: bool) -> dict[str, Any]:
    location = zone.tracer.location
    start = state.start.value if state.start else next((c.name for c in state.children), None)
    written = {key: getattr(state, key) for key in ("when", "enter", "exit")}
    return {
        "name": state.name,
        "place": location(state.keys),
        "isStart": is_start,
        **{key: each.value for key, each in written.items() if each},
        "rules": [
            {"text": format_rule(rule), "place": location(keys)} for rule, keys in state.rules
        ],
        "states": [_describe(zone, each, each.name == start) for each in state.children],
    }
