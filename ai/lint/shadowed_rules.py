"""Finding rules that can never fire, because an earlier rule applies whenever they do."""

from collections.abc import Iterator

from ai.compiler.codegen.actions.statements import action_name
from ai.compiler.listing import BrainSource, Fields, Listing
from ai.compiler.parser import parse_statements
from ai.lint.implication import is_implied
from ai.scripting.loader import Scripts
from world.agents.task_queue import Insertion
from world.core.constants import NONE
from world.events.event_types import ANY, DEATH, HEALTH_BELOW, INTERRUPTED, TASK_FAILED
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings


def check_shadowed_rules(listing: Listing, scripts: Scripts, findings: Findings) -> None:
    """Report each rule that is shadowed in every brain that has it."""
    clear: set[KeyPath] = set()
    shadowed: dict[KeyPath, KeyPath] = {}
    invalid = {n for n, each in enumerate(listing.rule_sources) if findings.has_error_in(each.keys)}
    for brain, source in zip(listing.brains, listing.brain_sources, strict=True):
        root = int(brain["root"])
        for index in range(root, int(listing.states[root]["end"])):
            for rule, earlier in _own_rules(listing, index):
                keys = listing.rule_sources[rule].keys
                found = (
                    each
                    for each in earlier
                    if not {each, rule} & invalid and _shadows(listing, source, each, rule, scripts)
                )
                if (first := next(found, None)) is None:
                    clear.add(keys)
                else:
                    shadowed[keys] = listing.rule_sources[first].keys
                if first is None and rule not in invalid:
                    _check_starvation(
                        listing, index, rule, [n for n in earlier if n not in invalid], findings
                    )
    for keys, first_keys in shadowed.items():
        if keys not in clear:
            line = findings.sources.diagnostic(first_keys, "").line
            cause = f"the rule on line {line} holds whenever it does, and comes first"
            findings.add(keys, f"this rule is shadowed, and never gets its turn: {cause}")


def _own_rules(listing: Listing, index: int) -> Iterator[tuple[int, list[int]]]:
    """Yield each of a state's own rules, with the rules that come before it."""
    state = listing.states[index]
    first, parent = int(state["first_link"]), int(state["parent"])
    chain = listing.chain[first : first + int(state["rule_count"])]
    for position in range(
        0 if parent == NONE else int(listing.states[parent]["rule_count"]), len(chain)
    ):
        yield chain[position], chain[:position]


def _shadows(
    listing: Listing, source: BrainSource, earlier: int, later: int, scripts: Scripts
) -> bool:
    first, second = listing.rules[earlier], listing.rules[later]
    a, b = listing.rule_sources[earlier], listing.rule_sources[later]
    lets_pass = a.rule.continue_ or a.rule.once or a.rule.cooldown or a.rule.weight
    is_override = a.keys[:2] != b.keys[:2] and b.keys[:2] != source.brain.keys
    if lets_pass or is_override or first["only_goto"] != NONE or first["rank"] == second["rank"]:
        return False
    if not _consumes_events(listing, first, second):
        return False
    return is_implied(
        (a.rule.when, a.rule.while_), (b.rule.when, b.rule.while_), source.params, scripts
    )


def _consumes_events(listing: Listing, first: Fields, second: Fields) -> bool:
    if first["events"]:
        taken = set(_patterns(listing, first))
        return bool(second["events"]) and all(
            (event, which) in taken or (event, ANY) in taken
            for event, which in _patterns(listing, second)
        )
    is_reaction = second["events"] and second["insertion"] == Insertion.AT_ONCE
    gets_a_gap = second["interrupts"] or second["insertion"] == Insertion.BACK
    return not (is_reaction or gets_a_gap or int(second["events"]) & (TASK_FAILED | DEATH))


def _patterns(listing: Listing, rule: Fields) -> list[tuple[float, float]]:
    first = int(rule["first_pattern"])
    found = listing.patterns[first : first + int(rule["pattern_count"])]
    return [(each["event"], each["which"]) for each in found]


def _check_starvation(
    listing: Listing, state: int, rule: int, earlier: list[int], findings: Findings
) -> None:
    """Warn of a rule that must wait for tasks that last until its chance to fire has passed."""
    fields, source, enter = (
        listing.rules[rule],
        listing.rule_sources[rule],
        listing.state_sources[state].enter,
    )
    if fields["insertion"] >= Insertion.BACK or int(fields["events"]) & (TASK_FAILED | DEATH):
        return
    is_for_a_fight = fields["events"] and not int(fields["events"]) & ~(HEALTH_BELOW | INTERRUPTED)
    lasting = {"patrol", "follow", "attack"} if is_for_a_fight else {"patrol"}
    if (
        enter
        and not fields["interrupts"]
        and not findings.has_error_in(enter.keys)
        and _action_names(enter.value) & lasting
    ):
        cause = (
            "the state's `enter` tasks keep running and block it; give the rule `interrupt: true`"
        )
        findings.warn(source.keys, f"this rule waits for ever: {cause}")
        return
    for index in earlier:
        other, line = (
            listing.rule_sources[index].rule,
            findings.sources.diagnostic(listing.rule_sources[index].keys, "").line,
        )
        lets_pass = (
            other.continue_
            or other.once
            or other.cooldown
            or listing.rules[index]["rank"] == fields["rank"]
        )
        if lets_pass or listing.rules[index]["insertion"] == Insertion.AT_ONCE:
            continue
        if (other.when or "").strip() == "idle" and not other.event and not other.while_:
            cause = f"the `idle` rule on line {line} fires as soon as its own tasks end"
        elif is_for_a_fight and "attack" in _action_names(other.do or ""):
            cause = f"it cannot displace the attack on line {line}"
        else:
            continue
        findings.warn(source.keys, f"this rule waits for ever: {cause}; put this one first")
        return


def _action_names(text: str) -> set[str | None]:
    return {action_name(each) for each in parse_statements(text)}
