"""Compiles sequences of actions and assignments."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS, GOTO
from ai.compiler.codegen.actions.data_actions import (
    Change,
    find_change,
    has_container,
    push_changed,
    push_container_exchange,
    push_variable_change,
)
from ai.compiler.codegen.actions.requests import find_request
from ai.compiler.codegen.actions.special_actions import (
    exchange_parts,
    expand_teach,
    push_example,
    push_exchange,
    push_message,
)
from ai.compiler.codegen.actions.transactions import add_change, commit_request, split_at_commit
from ai.compiler.codegen.expressions.arguments import (
    push_argument,
    push_arguments,
    push_fact_subject,
    push_holder,
)
from ai.compiler.codegen.expressions.emitter import LIVE_WORDS
from ai.compiler.codegen.expressions.expression_compiler import (
    EXACT_RANGES,
    RANGES,
    ExpressionCompiler,
)
from ai.compiler.codegen.expressions.references import spelling
from ai.compiler.codegen.expressions.scans import compile_scan
from ai.compiler.listing import Fields, Listing, StepSource
from ai.compiler.parser import (
    BrainError,
    bind_arguments,
    head_name,
    match_name,
    parse_statements,
    split_owner,
)
from ai.compiler.symbols.constant_points import mark_destination, record_point
from ai.compiler.symbols.error_hints import unknown_variable_hint
from ai.compiler.symbols.resolution import (
    check_choice,
    find_old_value,
    find_property,
    find_variable,
    is_built_in,
    is_fact,
    is_item,
    yields_name,
)
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import EXCHANGE_PARTS, SPECIAL_ACTIONS
from ai.core.program import RangeCheck, SubjectHint
from ai.core.subjects import SELF
from ai.core.vocabulary import Parameter, Word, WordFlag, public_words
from ai.quests.vocabulary import PLAYER_ACTIONS
from world.content.specs.variables import BUILT_IN_STATS
from world.core.collections import DataType
from world.core.constants import NONE
from world.core.containers import ItemContainer
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath, closest_name, unknown_name
from world.state.records.brains import TASK_ARGUMENTS
from world.state.zone import MAX_TASKS

_WORDS, _PUBLIC_ACTIONS = list(ACTIONS.values()), public_words(ACTIONS)
ALIASES = {"use": "eat"}  # `use` is the players' name for it


def add_sequence(code: ExpressionCompiler, text: str, keys: KeyPath, identity: str) -> int:
    scope = code.scope
    statements: list[ast.stmt] = []
    with scope.catch_errors(keys):
        statements = read_statements(scope, text)
    sequence = add_statements(code, statements, keys, identity)
    is_whole = len(sequence_steps(code.listing, sequence)) >= len(statements) > 0
    if not (is_whole or scope.in_transaction):
        scope.word = "goto"  # so that the intended state is not reported as unreachable
        for state in filter(
            None, (closest_name(w, scope.states) for w in re.findall(r"\w+", text))
        ):
            scope.record_usage(ValueType.STATE, state)
    return sequence


def read_statements(scope: Scope, text: str) -> list[ast.stmt]:
    """Parse a sequence, and expand `teach` and any parameters that stand for actions."""
    found = [each for written in parse_statements(text) for each in _expand(scope, written)]
    if len(found) > MAX_TASKS:
        raise BrainError(f"a sequence has at most {MAX_TASKS} actions")
    if any(action_name(each) == "goto" for each in found[:-1]):
        raise BrainError("goto must come last: entering a state empties the task list")
    return found


def add_statements(
    code: ExpressionCompiler, statements: Iterable[ast.stmt], keys: KeyPath, identity: str
) -> int:
    listing, first, endless = code.listing, len(code.listing.steps), ""
    if code.scope.in_transaction:
        statements = _add_commit(code, list(statements), keys, identity)
    for offset, statement in enumerate(statements):
        with code.scope.catch_errors((*keys, getattr(statement, "lineno", 1) - 1)):
            step = compile_statement(code, statement)
            listing.steps.append({**step, "sequence": len(listing.sequences)})
            source = StepSource(f"{identity} {offset}", statement, code.scope.keys)
            listing.step_sources.append(source)
            if endless:
                code.scope.warn(keys, f"{endless}() never ends, so nothing after it is done")
            word = step_action(step)
            endless = word.name if WordFlag.ENDLESS in word.flags else ""
    count = len(listing.steps) - first
    listing.sequences.append({"first_step": first, "step_count": count, "weight": NONE, "name": 0})
    return len(listing.sequences) - 1


def _add_commit(
    code: ExpressionCompiler, statements: list[ast.stmt], keys: KeyPath, identity: str
) -> list[ast.stmt]:
    """Add the step with which a transaction's rule begins. Return the statements that remain."""
    listing, scope, changes = code.listing, code.scope, []
    atomic, rest = list[ast.stmt](), list[ast.stmt]()
    with scope.catch_errors(keys):
        atomic, rest = split_at_commit(scope, statements)
    for statement in atomic:
        with scope.catch_errors((*keys, statement.lineno - 1)):
            changes.append(add_change(code, statement))
    if statements and action_name(statements[0]) != "refuse":
        request = commit_request(scope, statements, changes)
        step = _request_step(code, lambda: code.emit.push_text(request))
        listing.steps.append({**step, "sequence": len(listing.sequences)})
        listing.step_sources.append(StepSource(f"{identity} commit", statements[0], keys))
    return rest


def sequence_steps(listing: Listing, sequence: int) -> list[Fields]:
    found = listing.sequences[sequence]
    first = int(found["first_step"])
    return listing.steps[first : first + int(found["step_count"])]


def has_goto(listing: Listing, sequence: int) -> bool:
    return any(step["action"] == GOTO for step in sequence_steps(listing, sequence))


def compile_statement(code: ExpressionCompiler, statement: ast.stmt) -> Fields:
    code.scope.word = ""
    if change := find_change(code.scope, statement):
        return _compile_change(code, change)
    match statement:
        case ast.Assign(targets=[variable], value=value):
            return _compile_assignment(code, variable, value)
        case ast.AugAssign(target=variable, op=op, value=value):
            return _compile_assignment(code, variable, ast.BinOp(variable, op, value))
        case ast.Assert(test=fact, msg=None):
            return _compile_fact(code, "_assert", fact)
        case ast.Expr(value=ast.Call(func=ast.Name(id="retract"), args=[fact], keywords=[])):
            return _compile_fact(code, "_retract", fact)
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            raise BrainError(f"{ast.unparse(statement)} compares; to set a variable, write =")
        case ast.Expr(value=call):
            return _compile_action(code, call)
    raise BrainError(f"{ast.unparse(statement)} is not part of the brain language")


def _expand(scope: Scope, statement: ast.stmt) -> Iterator[ast.stmt]:
    name = match_name(action_name(statement) or "", scope.params)
    is_bare = isinstance(getattr(statement, "value", None), ast.Name)
    if name and is_bare and isinstance(scope.params[name], str):
        yield from parse_statements(scope.params[name])
    elif action_name(statement) == "teach" and _can_teach(scope):
        yield from expand_teach(scope, statement)
    else:
        yield statement


def _can_teach(scope: Scope) -> bool:
    """Return whether `teach` is built in here, rather than a script's action or a command."""
    return bool(scope.networks) and "teach" not in scope.symbols.scripts.actions


def _compile_action(code: ExpressionCompiler, call: ast.expr) -> Fields:
    scope, name = code.scope, head_name(call) or ast.unparse(call)
    scripts = scope.symbols.scripts
    if routine := scripts.actions.get(name) or scripts.handler_actions.get(name):
        step = _new_step("_script", amount=code.listing.address)
        code.emit.push(SELF)
        push_arguments(code, call, routine.word)
        code.emit.call(routine)
        code.emit.ret()
        return step
    if push_request := find_request(code, call):
        return _request_step(code, push_request)
    if name == "exchange" and has_container(scope, call):
        return _request_step(code, lambda: push_container_exchange(code, exchange_parts(call)))
    if name in ("exchange", "send", "note"):
        return _compile_special(code, name, call)
    word = _PUBLIC_ACTIONS.get(ALIASES.get(name, name))
    if word is None and name in EXCHANGE_PARTS:
        raise BrainError(f"{name} is a part of an exchange; write exchange({ast.unparse(call)})")
    if word is None:
        known = [*_PUBLIC_ACTIONS, *scripts.actions, *SPECIAL_ACTIONS, *PLAYER_ACTIONS]
        known += scope.symbols.spec.transactions
        known += ["teach"] * _can_teach(scope)
        raise BrainError(unknown_name("action", name, known))
    if scope.is_controller and (WordFlag.NEEDS_BODY in word.flags or word.name == "goto"):
        hint = "; use spawn" if name == "summon" else "; signal a mob to do it"
        hint = "; say who does it with `as`" if scope.in_scenario else hint
        raise BrainError(f"the zone has no body or states, so it cannot {name}{hint}")
    if not word.allows_role(scope.role):
        whom = {Role.PROJECTILE: "a projectile", Role.SQUAD: "a squad"}.get(scope.role)
        hint = (
            "; order its members with focus or flank"
            if name == "attack" and scope.role is Role.SQUAD
            else ""
        )
        raise BrainError(f"{whom} cannot {name}{hint}" if whom else f"only a projectile can {name}")
    scope.word = word.name
    scope.record_usage()
    step, first = _new_step(word.name), len(scope.usages)
    for parameter, argument in sorted(
        bind_arguments(call, word), key=lambda a: a[0].field != "subject"
    ):
        step[parameter.field] = code.listing.address
        _compile_argument(code, step, word, parameter, argument)
    record_point(scope, call, word)
    mark_destination(scope, call, word, first)
    return step


def _request_step(code: ExpressionCompiler, push_request: Callable[[], None]) -> Fields:
    step = _new_step("_request", choice=code.listing.address)
    push_request()
    code.emit.ret()
    return step


def _compile_change(code: ExpressionCompiler, change: Change) -> Fields:
    step, (owner, rest) = _new_step("_set"), split_owner(change.target)
    if old := find_old_value(code.scope, owner, rest):
        return _compile_old_change(code, change, *old)
    _compile_holder(code, step, owner)
    if _is_each(owner):
        owner = ast.Name("it")
        change = change._replace(target=ast.Attribute(owner, head_name(rest) or ""))
    step["amount"], code.scope.limits_text = code.listing.address, True
    name = push_variable_change(code, change, owner)
    code.scope.limits_text = False
    code.emit.ret()
    _set_constant(code, step, "choice", code.listing.text(name))
    return step


def _compile_old_change(
    code: ExpressionCompiler, change: Change, place: int, of_type: DataType
) -> Fields:
    """Compile a change to a migration's `old` collection. An old container can only be emptied."""
    step = _new_step("_set_old", amount=code.listing.address)
    if of_type.type is ValueType.CONTAINER and change.method == "clear":
        code.emit.push_text(ItemContainer().text)
    elif of_type.type is ValueType.CONTAINER:
        raise BrainError(f"{ast.unparse(change.target)} can only be read, or emptied by clear()")
    else:
        push_changed(code, change, of_type)
    code.emit.ret()
    _set_constant(code, step, "y", place)
    return step


def _compile_special(code: ExpressionCompiler, name: str, call: ast.expr) -> Fields:
    code.scope.word, step = name, _new_step("_script" if name == "note" else f"_{name}")
    if name == "note":
        step["amount"] = code.listing.address
        push_example(code, call)
    elif name == "exchange":
        step["amount"] = code.listing.address
        push_exchange(code, call)
    else:
        call = call if isinstance(call, ast.Call) else ast.Call(call, [], [])
        if call.args:
            step["subject"] = code.listing.address
            _compile_argument(
                code, step, ACTIONS["_send"], ACTIONS["_send"].parameters[0], call.args[0]
            )
        step["choice"] = code.listing.address
        push_message(code, call)
    code.emit.ret()
    return step


def _compile_argument(
    code: ExpressionCompiler,
    step: Fields,
    word: Word,
    parameter: Parameter,
    argument: ast.expr | None,
) -> None:
    scope = code.scope
    is_subject = parameter.field == "subject"
    live = next((w for w in LIVE_WORDS if is_subject and is_built_in(scope, argument, w)), None)
    if argument is not None and is_subject and _is_each(argument):
        if not word.is_instant:
            raise BrainError(
                f"`each` needs an action that takes no time, but {word.name} takes time"
            )
        _compile_each(code, step, argument)
    elif live and not scope.is_controller:
        code.emit.push(LIVE_WORDS[live])
    else:
        scope.limits_text = parameter.type is ValueType.TEXT
        push_argument(code, parameter, argument, False)
        scope.limits_text = False
    if argument is not None and parameter.type in RANGES:
        ranges = EXACT_RANGES if word.needs_exact(parameter) else RANGES
        code.emit.check(argument, ranges[parameter.type])
    code.emit.ret()
    if is_subject and (live or (parameter.default if argument is None else "")) == "target":
        step["about"] = SubjectHint.TARGET
    elif is_subject and is_built_in(scope, argument, "source"):
        step["about"] = SubjectHint.SOURCE


def _is_each(node: ast.expr | None) -> bool:
    return node is not None and head_name(split_owner(node)[1]) == "each"


def _compile_each(code: ExpressionCompiler, step: Fields, node: ast.expr) -> None:
    compile_scan(code, *split_owner(node))
    step["for_each"], code.scope.has_it = True, True


def _compile_holder(code: ExpressionCompiler, step: Fields, owner: ast.expr | None) -> None:
    step["subject"] = code.listing.address
    if owner is not None and _is_each(owner):
        _compile_each(code, step, owner)
    else:
        push_holder(code, owner)
    code.emit.ret()


def _set_constant(code: ExpressionCompiler, step: Fields, field: str, value: float) -> None:
    step[field] = code.listing.address
    code.emit.push(value)
    code.emit.ret()


def _compile_assignment(code: ExpressionCompiler, node: ast.expr, value: ast.expr) -> Fields:
    scope = code.scope
    owner, rest = split_owner(node)
    if old := find_old_value(scope, owner, rest):
        name, of_type, step = ast.unparse(rest), old[1].type, _new_step("_set_old")
        _set_constant(code, step, "y", old[0])
    elif owner is not None and is_item(scope, owner):
        if not yields_name(scope, owner, ValueType.ITEM):
            raise BrainError("only a single item's property can be set, as in worn(hand).edge")
        (name, of_type), step = find_property(scope, rest), _new_step("_set_property")
        step["subject"] = code.add(owner, ValueType.ITEM)
    else:
        variable = find_variable(scope, owner, rest.id) if isinstance(rest, ast.Name) else None
        has_body = owner is not None or not scope.is_controller
        if variable is None and ast.unparse(rest) in BUILT_IN_STATS and has_body:
            variable = ast.unparse(rest), ValueType.NUMBER
        check_choice(scope, node, value)
        if variable is None or (owner is None and variable[0] in (*scope.arguments, *scope.lets)):
            raise BrainError(
                unknown_variable_hint(
                    scope, ast.unparse(owner) if owner else None, ast.unparse(rest)
                )
            )
        (name, of_type), step = variable, _new_step("_set")
        if owner is None and name in scope.fuzzy and scope.fuzzy[name].value.rules:
            raise BrainError(
                f"{name} cannot be set: it is a mood, which its fuzzy rules set at each think"
            )
        _compile_holder(code, step, owner)
    _set_constant(code, step, "choice", code.listing.text(name))
    _set_constant(code, step, "x", of_type is ValueType.NUMBER)
    if _is_each(owner) and isinstance(value, ast.BinOp) and value.left is node:
        value = ast.BinOp(ast.Attribute(ast.Name("it"), name), value.op, value.right)
    step["amount"] = code.listing.address
    scope.assigned = spelling(ast.Name("it") if _is_each(owner) else owner, name)
    scope.limits_text = of_type is ValueType.TEXT
    try:
        code.expect(value, of_type)
    finally:
        scope.assigned, scope.limits_text = "", False
    if of_type is ValueType.NUMBER:
        code.emit.check(value, RangeCheck.PASS_THROUGH)
    if of_type is ValueType.PLACE:  # store the entity's position now; do not follow it
        code.emit.term("_pin", 1)
    code.emit.ret()
    return step


def _compile_fact(code: ExpressionCompiler, action: str, node: ast.expr) -> Fields:
    scope = code.scope
    owner, fact = split_owner(node)
    name, step = head_name(fact), _new_step(action)
    if name is None:
        raise BrainError(f"{ast.unparse(node)} should be a fact, such as alarm or rude(source)")
    if action == "_retract" and not is_fact(scope, owner, name):
        known = scope.facts if owner is None else scope.symbols.facts
        raise BrainError(unknown_name("fact", name, sorted(known)) + "; nothing asserts it")
    if find_variable(scope, owner, name) and owner is None:
        raise BrainError(f"{name!r} is a variable, so it cannot be a fact too")
    scope.word = action.lstrip("_")
    scope.record_usage(ValueType.FACT, name)
    _compile_holder(code, step, owner)
    _set_constant(code, step, "choice", code.listing.text(name))
    step["amount"] = code.listing.address
    push_fact_subject(code, fact)
    code.emit.ret()
    return step


def step_action(step: Fields) -> Word:
    return _WORDS[int(step["action"])]


def action_name(statement: ast.stmt) -> str | None:
    return head_name(statement.value) if isinstance(statement, ast.Expr) else None


def _new_step(action: str, **addresses: int) -> Fields:
    return {
        **dict.fromkeys(TASK_ARGUMENTS, NONE),
        "action": ACTION_NUMBERS[action],
        "instant": ACTIONS[action].is_instant,
        "for_each": False,
        "about": SubjectHint.OTHER,
        **addresses,
    }
