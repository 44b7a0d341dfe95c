"""A kind's brain as it is written: its states, their rules, and the ways between them."""

from typing import Any

from ai.explaining.watching import in_words
from server.step.zone import RunningZone
from world.catalog import NONE
from world.content.inheritance import StateTree
from world.faults import Keys


def diagram_of(zone: RunningZone, kind: int) -> dict[str, Any] | None:
    """A way's `to` may be "previous". Its `place` is that of a transition's reason."""
    if (brain := int(zone.blueprint.catalog.kinds[kind].brain)) == NONE:
        return None
    source, place_of = zone.blueprint.listing.brain_sources[brain], zone.watcher.place_of
    causes: dict[Keys, str] = {}
    for state in source.brain.root.walk():
        causes |= {keys: in_words(rule) for rule, keys in state.rules}
        causes |= {state.enter.keys: f"enter {state.enter.value}"} if state.enter else {}
    ways = {
        (each.state, each.name or "previous", keys): text
        for each in source.mentions
        if each.word == "goto" and (each.name or _goes_back(each.keys, causes))
        for keys, text in causes.items()
        if each.keys[: len(keys)] == keys
    }
    return {
        "name": source.brain.name,
        "root": _described(zone, source.brain.root, True),
        "ways": [
            {"from": start, "to": end, "text": text, "place": place_of(keys)}
            for (start, end, keys), text in ways.items()
        ],
    }


def _goes_back(at: Keys, causes: dict[Keys, str]) -> bool:
    return any("goto(previous)" in text for keys, text in causes.items() if at[: len(keys)] == keys)


def _described(zone: RunningZone, state: StateTree, is_start: bool) -> dict[str, Any]:
    place_of = zone.watcher.place_of
    start = state.start.value if state.start else next((c.name for c in state.children), None)
    written = {key: getattr(state, key) for key in ("when", "enter", "exit")}
    return {
        "name": state.name,
        "place": place_of(state.keys),
        "isStart": is_start,
        **{key: each.value for key, each in written.items() if each},
        "rules": [{"text": in_words(rule), "place": place_of(keys)} for rule, keys in state.rules],
        "states": [_described(zone, each, each.name == start) for each in state.children],
    }
