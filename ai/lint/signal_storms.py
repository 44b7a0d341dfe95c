"""Finding rules that answer a signal with more signals, so that their number grows without bound.

Each rule that relays a signal is a node of a graph. It has an edge to each rule that it sets off,
weighted by how many entities run that rule. Signals multiply exactly where a node has a total
weight of 2 or more on edges that lead back to it. Speech, squad messages, calls for help and noises
spread in the same way.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ai.compiler.codegen.actions.statements import step_action
from ai.compiler.listing import Listing
from ai.compiler.parser import bind_arguments, head_name, split_owner
from ai.core.program import Op
from ai.core.vocabulary import Word
from ai.lint.zone_contents import PresentKind
from world.core.constants import NONE
from world.events.event_types import ANY, EVENTS
from world.parsing.findings import Findings

_RAISES = {"signal": "signal", "say": "heard", "shout": "heard", "make_noise": "noise"}
_RAISES |= {"call_for_help": "called"}
_HARMLESS = {*_RAISES, "whisper", "tell", "cue", "_send", "mark", "start_timer", "stop_timer"}
_MAY_END_LOOP = {"goto", "despawn", "hurt", "refuse", "_exchange", "_script"}
_VARYING = {"amount", "source", "text", "chance", "random", "time", "time_left", "one_of"}

Channel = tuple[int, int]  # an event's bit, and which signal


class Emission(NamedTuple):
    channel: Channel
    to: str  # "self", "one", "group" or "all"


class RelayRule(NamedTuple):
    """A rule that sends something at once, every time its event occurs."""

    rule: int
    brain: int
    emissions: list[Emission]


def check_signal_storms(listing: Listing, present: list[PresentKind], findings: Findings) -> None:
    """Warn of rules that multiply signals.

    It is not an error, since `ai.core.event_limits` bounds what a storm can cost.
    """
    populations = Counter[int]()
    for each in (each for each in present if each.brain != NONE):
        populations[each.brain] += int(min(each.most, 3))  # more than 3 gives the same answer
    relays = [
        (heard, relay) for brain in populations for heard, relay in _brain_relays(listing, brain)
    ]
    for rule in sorted(set(_amplifying_rules(relays, populations))):
        effect = "fires the rule again more than once, so the events multiply without end"
        fix = "give it a `cooldown`, `once`, or a `when` that its actions make false"
        findings.warn(listing.rule_sources[rule].keys, f"what this rule sends {effect}; {fix}")


def _rule_channels(listing: Listing, index: int) -> list[Channel]:
    rule = listing.rules[index]
    patterns = listing.patterns[int(rule["first_pattern"]) :][: int(rule["pattern_count"])]
    return [(int(each["event"]), int(each["which"])) for each in patterns]


def _amplifying_rules(
    relays: list[tuple[Channel, RelayRule]], populations: Counter[int]
) -> Iterator[int]:
    listeners = defaultdict[Channel, list[RelayRule]](list)
    for channel, relay in relays:
        listeners[channel].append(relay)
    edges: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for relay in {relay.rule: relay for _, relay in relays}.values():
        for channel, to in relay.emissions:
            for other in listeners[channel]:
                is_own = other.brain == relay.brain
                others = populations[other.brain] - is_own
                guess = others if to == "group" else is_own and others > 0
                edges[relay.rule][other.rule] += {"self": is_own, "all": others}.get(to, guess)
    for component in _strong_components({rule: [*+each] for rule, each in edges.items()}):
        for rule in component:
            if sum(count for other, count in edges[rule].items() if other in component) > 1:
                yield rule


def _strong_components(edges: dict[int, list[int]]) -> Iterator[set[int]]:
    """Yield the strongly connected components.

    This is the forward-backward algorithm of Fleischer, Hendrickson and Pinar.
    """
    back = defaultdict[int, list[int]](list)
    for node, others in edges.items():
        for other in others:
            back[other].append(node)
    parts = [set(edges)]
    while parts:
        if part := parts.pop():
            ahead, behind = (_reachable(min(part), each, part) for each in (edges, back))
            yield ahead & behind
            parts += ahead - behind, behind - ahead, part - ahead - behind


def _reachable(start: int, edges: dict[int, list[int]], within: set[int]) -> set[int]:
    found, pending = {start}, [start]
    while pending:
        fresh = within.intersection(edges.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found


def _brain_relays(listing: Listing, brain: int) -> Iterator[tuple[Channel, RelayRule]]:
    """Yield a brain's relay rules, each with a channel that it listens on.

    An event fires only one rule unless that rule has `continue`, so only the first relay counts.
    """
    answered = set[tuple[str, Channel]]()
    rules = listing.brain_sources[brain].rules
    counted = dict[Channel, str]()  # a mob is in one state at a time, so only one state counts
    for index in rules:
        rule, source = listing.rules[index], listing.rule_sources[index]
        channels = _rule_channels(listing, index)
        relay = _as_relay(listing, index, brain) if channels else None
        for channel in channels:
            is_free = (source.state, channel) not in answered
            if relay and is_free and counted.setdefault(channel, source.state) == source.state:
                yield channel, relay
            if relay and not rule["continues"]:
                answered.add((source.state, channel))


def _as_relay(listing: Listing, index: int, brain: int) -> RelayRule | None:
    """Return the rule as a relay, or None if it sends nothing or something may end the loop."""
    fields, rule = listing.rules[index], listing.rule_sources[index].rule
    sequences = listing.sequences[int(fields["first_sequence"]) :][: int(fields["sequence_count"])]
    options = [
        range(int(e["first_step"]), int(e["first_step"] + e["step_count"])) for e in sequences
    ]
    words = {step_action(listing.steps[step]).name for option in options for step in option}
    emissions = min(([*_emissions(listing, option)] for option in options), key=len, default=[])
    if not emissions or rule.once or (rule.cooldown or "0").strip() not in ("0", "0.0"):
        return None
    if not all(listing.steps[step]["instant"] for option in options for step in option):
        return None  # the rule cannot fire again while its tasks run
    conditions = f"{rule.when or ''} {rule.while_ or ''}".strip()
    is_varying = not _VARYING.isdisjoint(re.findall(r"\w+", conditions))
    if words & _MAY_END_LOOP or (conditions and (is_varying or not words <= _HARMLESS)):
        return None
    return RelayRule(index, brain, emissions)


def _emissions(listing: Listing, steps: range) -> Iterator[Emission]:
    for step in steps:
        word, statement = step_action(listing.steps[step]), listing.step_sources[step].statement
        if word.name in _RAISES and word.name != "signal":
            yield Emission((EVENTS[_RAISES[word.name]].bit, ANY), "group")
        elif word.name == "whisper" and isinstance(statement, ast.Expr):
            yield Emission((EVENTS["heard"].bit, ANY), _recipients(statement.value, word))
        elif word.name in ("signal", "tell") and isinstance(statement, ast.Expr):
            name, after = listing.code[int(listing.steps[step]["choice"]) :][:2]
            if after["op"] != Op.RETURN:  # the name is not a constant
                continue
            if word.name == "tell":
                yield Emission((EVENTS["told"].bit, int(name["value"])), "group")
            else:
                to = _recipients(statement.value, word)
                yield Emission((EVENTS["signal"].bit, int(name["value"])), to)


def _recipients(call: ast.expr, word: Word) -> str:
    arguments = {each.name: node for each, node in bind_arguments(call, word)}
    whom = head_name(split_owner(arguments["to"])[1]) if arguments["to"] else "zone"
    return {"zone": "all", "self": "self", "each": "group"}.get(whom or "", "one")
