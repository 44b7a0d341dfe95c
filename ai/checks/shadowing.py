"""Rules that never get their turn, because an earlier one holds whenever they do."""

import ast
import operator
from collections.abc import Iterator
from typing import Any

from ai.language.listing import BrainSource, Fields, Listing
from ai.language.parsing import expression_in, statements_in, word_in
from ai.language.sequences import action_in
from ai.scripts.loading import Scripts
from world.catalog import NONE
from world.content.behaviour import Rule
from world.content.findings import Findings
from world.events import ANY, DEATH, TASK_FAILED
from world.faults import Keys
from world.tasks import Insertion

_BY_CHANCE = {"random", "chance", "one_of", "anyone", "random_threat"}
_BOUNDS: dict[type, tuple[int, bool]] = {  # the direction, and whether it is strict
    ast.Lt: (1, True),
    ast.LtE: (1, False),
    ast.Gt: (-1, True),
    ast.GtE: (-1, False),
}


def check_rules(listing: Listing, scripts: Scripts, findings: Findings) -> None:
    """A rule is faulty only if it is shadowed in every brain that has it."""
    clear: set[Keys] = set()
    shadowed: dict[Keys, Keys] = {}
    faulty = {n for n, each in enumerate(listing.rule_sources) if findings.has_fault_in(each.keys)}
    for brain, source in zip(listing.brains, listing.brain_sources, strict=True):
        root = int(brain["root"])
        for index in range(root, int(listing.states[root]["end"])):
            for rule, earlier in _own_rules(listing, index):
                keys = listing.rule_sources[rule].keys
                found = (
                    each
                    for each in earlier
                    if not {each, rule} & faulty and _shadows(listing, source, each, rule, scripts)
                )
                if (first := next(found, None)) is None:
                    clear.add(keys)
                else:
                    shadowed[keys] = listing.rule_sources[first].keys
            _check_endless_entry(listing, index, findings)
    for keys, first_keys in shadowed.items():
        if keys not in clear:
            line = findings.sources.fault(first_keys, "").line
            cause = f"the rule on line {line} holds whenever it does, and comes first"
            findings.add(keys, f"this rule is shadowed, and never gets its turn: {cause}")


def _own_rules(listing: Listing, index: int) -> Iterator[tuple[int, list[int]]]:
    """Each of the state's own, with those that come before it."""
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
    if not _takes_its_events(listing, first, second):
        return False
    needed, given = _conjuncts(a.rule), _conjuncts(b.rule)
    names = {
        word_in(node) for each in needed for node in ast.walk(each) if isinstance(node, ast.Name)
    }
    if names & {*_BY_CHANCE, *scripts.conditions} or any(
        isinstance(source.params.get(n or ""), str) for n in names
    ):
        return False
    return all(any(_implies(have, need, source.params) for have in given) for need in needed)


def _takes_its_events(listing: Listing, first: Fields, second: Fields) -> bool:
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


def _conjuncts(rule: Rule) -> list[ast.expr]:
    pending = [expression_in(text) for text in (rule.when, rule.while_) if text]
    found = []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            pending += node.values
        elif ast.unparse(node).lower() != "true":
            found.append(node)
    return found


def _implies(have: ast.expr, need: ast.expr, params: dict[str, Any]) -> bool:
    """As `health < 20` does `health < 50`, and `a` does `a or b`."""
    if ast.dump(have) == ast.dump(need):
        return True
    if isinstance(need, ast.BoolOp) and isinstance(need.op, ast.Or):
        return any(_implies(have, each, params) for each in need.values)
    tight, loose = _bound(have, params), _bound(need, params)
    if tight is None or loose is None or tight[:2] != loose[:2]:
        return False
    within = operator.lt if loose[3] and not tight[3] else operator.le
    return bool(within(tight[2], loose[2]))


def _bound(node: ast.expr, params: dict[str, Any]) -> tuple[str, int, float, bool] | None:
    """What is compared, the direction, the limit times the direction, and whether it is strict."""
    match node:
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _BOUNDS:
            limit = (
                params.get(right.id)
                if isinstance(right, ast.Name)
                else getattr(right, "value", None)
            )
            direction, is_strict = _BOUNDS[type(op)]
            if isinstance(limit, int | float):
                return ast.dump(left), direction, direction * limit, is_strict
    return None


def _check_endless_entry(listing: Listing, index: int, findings: Findings) -> None:
    enter = listing.state_sources[index].enter
    if (
        enter
        and not findings.has_fault_in(enter.keys)
        and any(action_in(each) == "patrol" for each in statements_in(enter.value))
    ):
        for rule, _ in _own_rules(listing, index):
            if (
                listing.rules[rule]["insertion"] != Insertion.AT_ONCE
                and not listing.rules[rule]["interrupts"]
            ):
                cause = "the state's entry tasks never end; give it `interrupt: true`"
                findings.warn(listing.rule_sources[rule].keys, f"this rule waits for ever: {cause}")
