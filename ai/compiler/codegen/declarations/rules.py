"""Compiles rules and inferences."""

import ast
import re
from collections.abc import Iterator

from ai.compiler.codegen.actions.statements import (
    add_sequence,
    add_statements,
    sequence_steps,
    step_action,
)
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.codegen.expressions.scans import compile_scan
from ai.compiler.listing import Fields, RowSource, RuleSource
from ai.compiler.parser import BrainError, head_name, parse_expression
from ai.compiler.symbols.resolution import constant_value
from ai.compiler.symbols.special_forms import EVENT_TERMS
from ai.core.program import RangeCheck
from ai.core.vocabulary import WordFlag
from world.agents.task_queue import Insertion
from world.content.resolved.inheritance import Located
from world.content.specs.brains import InferenceSpec, RuleSpec
from world.content.specs.reasoning import LearningSpec
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.events.event_types import ANY, DEATH, EVENTS, HEALTH_EVENTS, THRESHOLD_SCALE, EventType
from world.parsing.diagnostics import KeyPath, unknown_name

# Stands in for a misspelt event, so that using the event's values causes no second error.
_MISSPELT = EVENTS["attacked"]._replace(gives=EVENT_TERMS)
_EVENT_HINTS = {
    ("kill", "players"): "; use killed",
    ("death", "players"): "; use died",
    ("spawn", "players"): "; use joined or revived",
    ("received", "players"): "; use got_item",
    ("killed", "mobs"): "; use kill",
    ("died", "mobs"): "; use death",
}


def add_rule(
    code: ExpressionCompiler, rule: RuleSpec, keys: KeyPath, identity: str, *stable_ids: str
) -> Fields:
    """Compile a rule and return its row, in which the caller fills in the rule's position.

    `stable_ids` are identities that survive more edits than `identity`, the most stable first.
    """
    scope = code.scope
    memory_keys = *stable_ids, identity
    listing, first_pattern = code.listing, len(code.listing.patterns)
    events = list(_add_patterns(code, rule, keys))
    scope.events = events if len(events) == len(rule.event) else [_MISSPELT]
    first_sequence = len(listing.sequences)
    sequences = _add_choices(code, rule, keys, identity)
    bits = sum({event.bit for event in events})
    if (rule.while_ or "").lower() == "true":
        scope.error((*keys, "while"), "write the condition itself here, in place of `when`")
    if rule.real_time and scope.listener == "mobs":
        scope.error((*keys, "real_time"), "only a player's rule or a trigger follows real time")
    while_condition = code.add_text(rule.while_, (*keys, "while"), ValueType.TRUTH)
    fields: Fields = {
        "events": bits,
        "first_pattern": first_pattern,
        "pattern_count": len(listing.patterns) - first_pattern,
        "condition": _add_condition(code, rule, keys, while_condition),
        "while_condition": while_condition,
        "cooldown": code.add_text(rule.cooldown, (*keys, "cooldown"), ValueType.AMOUNT),
        "weight": code.add_text(
            rule.weight, (*keys, "weight"), ValueType.AMOUNT, RangeCheck.WEIGHT
        ),
        "timer": string_id(memory_keys[0]),
        "first_sequence": first_sequence,
        "sequence_count": len(sequences),
        "insertion": _choose_insertion(code, rule, keys, sequences, bits),
        "interrupts": rule.interrupt,
        "once": rule.once,
        "continues": rule.continue_,
        "is_command": False,
        "learner": _add_learner(code, rule.learn, keys) if rule.learn else NONE,
    }
    scope.events = ()
    listing.rules.append(fields)
    words = re.findall(r"\w+", f"{rule.when} {rule.while_} {rule.do}") if scope.params else []
    params = {name: str(value) for name, value in scope.params.items() if name in words}
    listing.rule_sources.append(RuleSource(identity, rule, keys, scope.state, params, memory_keys))
    return fields


def add_stateless_rule(
    code: ExpressionCompiler, rule: RuleSpec, keys: KeyPath, identity: str
) -> Fields:
    """Compile a rule that belongs to no state, for a command or a dialogue."""
    place = {"position": 0, "rank": len(code.listing.rules), "pick_count": 1, "only_goto": NONE}
    fields = add_rule(code, rule, keys, identity)
    fields.update(place)
    return fields


def add_inference(code: ExpressionCompiler, written: Located[InferenceSpec]) -> None:
    (inference, keys), scope, members = written, code.scope, NONE
    if inference.for_:
        with scope.catch_errors((*keys, "for")):
            members = code.listing.address
            compile_scan(code, None, ast.Call(ast.Name("each"), [ast.Name(inference.for_)], []))
            code.emit.ret()
    if not (inference.assert_ or inference.retract):
        scope.error(keys, "an inference needs `assert` or `retract`")
    scope.has_it, statements = bool(inference.for_), list[ast.stmt]()
    condition = code.add_text(inference.when, (*keys, "when"), ValueType.TRUTH)
    with scope.catch_errors(keys):
        retracted = (
            ast.Call(ast.Name("retract"), [parse_expression(t)], []) for t in inference.retract
        )
        statements += [ast.Expr(each) for each in retracted]
        statements += [ast.Assert(parse_expression(text), None) for text in inference.assert_]
    key = "assert" if inference.assert_ else "retract"
    sequence = add_statements(code, statements, (*keys, key), "inference")
    scope.has_it = False
    code.listing.inferences.append(
        {"members": members, "condition": condition, "sequence": sequence}
    )
    code.listing.inference_sources.append(written)


def _choose_insertion(
    code: ExpressionCompiler, rule: RuleSpec, keys: KeyPath, sequences: list[int], events: int
) -> Insertion:
    scope = code.scope
    words = [step_action(step) for each in sequences for step in sequence_steps(code.listing, each)]
    slow = next((word.name for word in words if not word.is_instant), None)
    what = "a transaction" if scope.in_transaction else _must_be_instant(rule, keys, events)
    if slow and what:
        hint = "; use exchange(move(...))" if slow == "give" else ""
        scope.error(keys, f"{what} cannot {slow}: its actions must take no time{hint}")
    elif scope.is_player and "goto" in (word.name for word in words):
        scope.error(keys, "a player has no states to go to")
    only_speaks = all(WordFlag.SPOKEN in word.flags for word in words) and not scope.is_controller
    takes_turn = slow or rule.interrupt or (only_speaks and not rule.continue_ and events != DEATH)
    tasks = rule.tasks or ("replace" if takes_turn else "keep")
    return Insertion.AT_ONCE if tasks == "keep" else Insertion[tasks.upper()]


def _add_condition(
    code: ExpressionCompiler, rule: RuleSpec, keys: KeyPath, while_condition: int
) -> int:
    if rule.when is None or while_condition == NONE:
        return (
            while_condition
            if rule.when is None
            else code.add_text(rule.when, (*keys, "when"), ValueType.TRUTH)
        )
    both = [rule.when, rule.while_ or ""]
    with code.scope.catch_errors((*keys, "when")):
        return code.add(
            ast.BoolOp(ast.And(), [parse_expression(text) for text in both]), ValueType.TRUTH
        )
    return NONE


def _add_choices(
    code: ExpressionCompiler, rule: RuleSpec, keys: KeyPath, identity: str
) -> list[int]:
    if not rule.choose:
        return [add_sequence(code, rule.do or "", (*keys, "do"), identity)]
    sequences = []
    for index, choice in enumerate(rule.choose):
        at = (*keys, "choose", index)
        sequences.append(add_sequence(code, choice.do, (*at, "do"), f"{identity} {index}"))
        weight = code.add_text(choice.weight, (*at, "weight"), ValueType.AMOUNT, RangeCheck.WEIGHT)
        code.listing.sequences[-1]["weight"] = weight
        if rule.learn:
            code.listing.sequences[-1]["name"] = code.listing.text(choice.do)
    return sequences


def _add_learner(code: ExpressionCompiler, learning: LearningSpec, keys: KeyPath) -> int:
    listing, scope, keys = code.listing, code.scope, (*keys, "learn")
    opponent = code.add_text(learning.opponent, (*keys, "opponent"), ValueType.ENTITY)
    scope.events, scope.has_it = (), True  # the event is over by the time of scoring
    per, score = code.add_text(learning.per, (*keys, "per"), ValueType.TEXT), listing.address
    with scope.catch_errors((*keys, "score")):
        code.expect(parse_expression(learning.score), ValueType.NUMBER)
    code.emit.ret()
    scope.has_it = False
    row = {"name": listing.text(learning.name), "rule": len(listing.rules), "per": per}
    row |= {"opponent": opponent, "score": score}
    rates = {"rate": learning.rate, "explore": learning.explore}
    listing.add("learners", {**row, **rates}, RowSource(learning.name, keys))
    return len(listing.learners) - 1


def _add_patterns(code: ExpressionCompiler, rule: RuleSpec, keys: KeyPath) -> Iterator[EventType]:
    for index, text in enumerate(rule.event):
        found = None
        with code.scope.catch_errors((*keys, "event", index)):
            found, filters = _compile_pattern(code, parse_expression(text))
            code.listing.patterns.extend({"event": found.bit, "which": each} for each in filters)
        if found:
            yield found


def _compile_pattern(code: ExpressionCompiler, node: ast.expr) -> tuple[EventType, list[int]]:
    """Return the event, and each `which` that the pattern matches."""
    scope, name = code.scope, head_name(node) or ast.unparse(node)
    if isinstance(node, ast.Tuple | ast.BoolOp):
        raise BrainError("write several events as a list: [enemy_spotted, attacked]")
    if name not in EVENTS:
        raise BrainError(unknown_name("event", name, EVENTS))
    event, arguments = EVENTS[name], node.args if isinstance(node, ast.Call) else []
    if scope.listener not in event.listeners:
        whom = " and ".join(event.listeners)
        raise BrainError(
            f"only {whom} get the event {name}{_EVENT_HINTS.get((name, scope.listener), '')}"
        )
    has_keywords = isinstance(node, ast.Call) and node.keywords
    if has_keywords or not event.must_ask <= len(arguments) <= (event.asks is not None):
        raise BrainError(f"{ast.unparse(node)} does not fit the form {event}")
    scope.word = f"on {name}"
    scope.record_usage()
    if not arguments or event.asks is None:
        return event, [ANY]
    value = constant_value(scope, arguments[0], event.asks)
    if isinstance(value, str):
        others = scope.symbols.descendants.get(value, []) if event.asks is ValueType.KIND else []
        return event, [code.listing.text(each) for each in (value, *others)]
    if event.bit & HEALTH_EVENTS and not 1 / THRESHOLD_SCALE <= value <= 100:
        raise BrainError(f"{name} takes a percentage above 0, up to 100")
    if not event.bit & HEALTH_EVENTS and not (value >= 1 and value.is_integer()):
        raise BrainError(f"{name} takes a whole number, from 1")
    return event, [round(value * THRESHOLD_SCALE) if event.bit & HEALTH_EVENTS else int(value)]


def _must_be_instant(rule: RuleSpec, keys: KeyPath, events: int) -> str:
    """If the rule may have only instant actions, return its description for the error, else ""."""
    if what := {"player": "a player's rule", "dialogues": "a dialogue", "quests": "a quest"}.get(
        str(keys[0])
    ):
        return what
    if events & DEATH or rule.tasks == "keep":
        return "a rule with `death`" if events & DEATH else "a rule with `tasks: keep`"
    return ""
