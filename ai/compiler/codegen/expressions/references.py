"""Compiles one word of an expression: an actor, a variable, a fact, a routine or a term."""

import ast

from ai.compiler.codegen.expressions.arguments import (
    push_arguments,
    push_fact_subject,
    push_holder,
    push_owner,
)
from ai.compiler.codegen.expressions.emitter import OperandCompiler, unknown_value
from ai.compiler.codegen.expressions.scans import compile_scan, push_it
from ai.compiler.listing import ValueLabel
from ai.compiler.parser import BrainError, head_name, match_name, split_owner
from ai.compiler.symbols.constant_points import record_point
from ai.compiler.symbols.error_hints import unknown_word_hint
from ai.compiler.symbols.resolution import (
    find_old_value,
    find_property,
    find_variable,
    is_built_in,
    is_fact,
    is_item,
    known_words,
    may_shadow,
    visible_routines,
)
from ai.compiler.symbols.scope import Scope, Usage
from ai.compiler.symbols.special_forms import EVENT_TERMS, SCANS
from ai.core.program import ScanOp
from ai.core.subjects import SELF
from ai.core.vocabulary import WordFlag
from ai.expressions.terms.dispatch import TERMS
from ai.scripting.routines import RoutineType
from world.content.specs.variables import BUILT_IN_STATS
from world.core.values import ValueType


def compile_reference(code: OperandCompiler, node: ast.expr) -> ValueType:
    """Compile a name or a call, which may follow a dot, and return its type."""
    owner, rest = split_owner(node)
    name = head_name(rest)
    if name is None or name.startswith("_"):
        raise BrainError(f"{ast.unparse(node)} is not part of the brain language")
    if owner is None and isinstance(rest, ast.Name) and _push_entity(code, name):
        return ValueType.ENTITY
    belief = match_name(name, code.scope.beliefs) if isinstance(node, ast.Name) else None
    found = _push_belief(code, belief) if belief else _compile_declared(code, owner, name, rest)
    if found is None and name in SCANS:
        if SCANS[name][0] is ScanOp.EACH:
            raise BrainError(
                "`each` can only be the entity argument of an action that takes no time"
            )
        found, address = SCANS[name][1].result or ValueType.TRUTH, compile_scan(code, owner, rest)
    else:
        found = found or _compile_term(code, owner, name, rest)
        address = code.listing.address - 1
    code.listing.labels[address] = ValueLabel(node, found)
    return found


def _push_entity(code: OperandCompiler, name: str) -> bool:
    if actor := match_name(name, code.scope.actors):
        code.emit.push(code.scope.actors[actor])
    elif is_built_in(code.scope, ast.Name(name), "it"):
        push_it(code)
    else:
        return False
    return True


def _push_belief(code: OperandCompiler, name: str) -> ValueType:
    code.emit.push(list(code.scope.beliefs).index(name))
    code.emit.term("_belief", 1)
    return code.scope.beliefs[name]


def _compile_declared(
    code: OperandCompiler, owner: ast.expr | None, name: str, rest: ast.expr
) -> ValueType | None:
    scope = code.scope
    if old := find_old_value(scope, owner, rest):
        code.emit.push(old[0])
        code.emit.term("_argument", 1)
        return old[1].type
    if owner is not None and is_item(scope, owner):
        return _push_property(code, owner, rest)
    if owner is None and isinstance(rest, ast.Name) and name in scope.arguments:
        code.emit.push(list(scope.arguments).index(name))
        code.emit.term("_argument", 1)
        return scope.arguments[name]
    is_assigned = scope.assigned == spelling(owner, name)
    if is_assigned and name in BUILT_IN_STATS and not find_variable(scope, owner, name):
        _push_variable(code, owner, name, ValueType.NUMBER)
        return ValueType.NUMBER
    may_hide = may_shadow(scope, owner, name) or is_assigned
    if may_hide and isinstance(rest, ast.Name) and (variable := find_variable(scope, owner, name)):
        _push_variable(code, owner, *variable)
        return variable[1]
    may_hide = may_hide and (
        owner is None or name not in TERMS or is_built_in(scope, owner, "zone")
    )
    if may_hide and is_fact(scope, owner, name):
        scope.usages.append(Usage("test", ValueType.FACT, name, scope.keys, ""))
        push_holder(code, owner)
        code.emit.push_text(name)
        push_fact_subject(code, rest)
        code.emit.term("_fact", 2, ValueType.TRUTH)
        return ValueType.TRUTH
    if routine := visible_routines(scope).get(name):
        is_record = routine.type is RoutineType.RECORD  # an actor's log outlives the actor
        push_owner(code, None if is_record else owner)
        if is_record:
            code.expect(owner or ast.Name("zone"), ValueType.ENTITY)
        push_arguments(code, rest, routine.word, owner is not None)
        code.emit.call(routine)
        return routine.word.result or ValueType.TRUTH
    return None


def _push_variable(
    code: OperandCompiler, owner: ast.expr | None, name: str, of_type: ValueType
) -> None:
    """Push a variable's value.

    In an assignment to a stat, the stat reads as its base value. Otherwise its modifiers would be
    stored into the base.
    """
    push_holder(code, owner)
    code.emit.push_text(name)
    is_stat = name in code.scope.symbols.stats or name in BUILT_IN_STATS
    if is_stat and of_type is ValueType.NUMBER and code.scope.assigned == spelling(owner, name):
        code.emit.term("base", 1, of_type)
    else:
        code.emit.push(unknown_value(of_type))
        code.emit.term("_variable", 2, of_type)


def _push_property(code: OperandCompiler, item: ast.expr, rest: ast.expr) -> ValueType:
    name, of_type = find_property(code.scope, rest)
    code.expect(item, ValueType.ITEM)
    code.emit.push_text(name)
    code.emit.term("_number_property" if of_type is ValueType.NUMBER else "_other_property", 2)
    return of_type


def _compile_term(
    code: OperandCompiler, owner: ast.expr | None, name: str, rest: ast.expr
) -> ValueType:
    scope = code.scope
    if name not in TERMS:
        whose = ast.unparse(owner) if owner else None
        raise BrainError(unknown_word_hint(scope, whose, name, known_words(scope, owner)))
    word = TERMS[name]
    assert word.result
    if name in EVENT_TERMS:
        _check_event_gives(scope, name)
    if name == "average" and not (scope.is_controller or scope.in_scenario):
        raise BrainError("only a trigger or a scenario may ask `average`, which is slow")
    if name == "ready" and (what := scope.precondition):
        raise BrainError(f"a {what} cannot depend on `ready`, which depends on {what}s")
    if name == "ready" and owner is None and not scope.is_controller:
        code.emit.push(SELF)  # the cost is evaluated only if `ready` has an owner
        push_arguments(code, rest, word)
        code.emit.term(name, 1, word.result)
        return word.result
    if owner is not None:
        code.expect(owner, ValueType.ENTITY)
    elif WordFlag.NEEDS_BODY in word.flags and scope.is_controller:
        whose = next(iter(scope.actors), "source")
        raise BrainError(f"the zone has no body; say whose {name}, as in `{whose}.{name}`")
    push_arguments(code, rest, word, owner is not None)
    if name == "point":
        record_point(scope, rest, word)
    code.emit.term(name, len(word.parameters), None if owner is None else word.result)
    return word.result


def _check_event_gives(scope: Scope, name: str) -> None:
    events = scope.events
    if not events:
        raise BrainError(f"`{name}` has a meaning only in a rule with an `event`")
    lacking = [event.name for event in events if name not in event.gives]
    if lacking and (name != "source" or len(lacking) == len(events)):
        raise BrainError(f"the event {lacking[0]} gives no `{name}`")


def spelling(owner: ast.expr | None, name: str) -> str:
    """Return a canonical form of a reference, the same for `strength` and `self.strength`."""
    return f"{'self' if owner is None else ast.unparse(owner)}.{name}"
