"""Code for `note` and `teach`, which record examples for `teem collect`."""

import ast
from collections.abc import Iterator

from ai.language.expressions import ExpressionCompiler
from ai.language.parsing import BrainError, match_name, parse_expression, parse_statements
from ai.language.resolution import constant_value
from ai.language.scope import Scope
from ai.scripts.routines import example_routine
from ai.subjects import SELF
from world.content.reasoning import CHOICE, MAX_SENSES, OWN_COLUMNS
from world.faults import unknown_name
from world.values import ValueType

NOTE = "note(name, field=value, ...)"
MAX_COLUMNS = MAX_SENSES + 1


def push_example(code: ExpressionCompiler, call: ast.expr) -> None:
    if not isinstance(call, ast.Call) or len(call.args) != 1 or not call.keywords:
        raise BrainError(f"{ast.unparse(call)} does not fit the form {NOTE}")
    names = [each.arg or "" for each in call.keywords]
    if len({*names} - {"", *OWN_COLUMNS}) != len(names) or len(names) > MAX_COLUMNS:
        taken = " or ".join(OWN_COLUMNS)
        raise BrainError(f"a note has up to {MAX_COLUMNS} different fields, none called {taken}")
    name = str(constant_value(code.scope, call.args[0], ValueType.CUE))
    code.emit.push(SELF)
    types = {each.arg or "": code.number_or_other(each.value) for each in call.keywords}
    if {ValueType.PLACE, ValueType.ENTITY} & {*types.values()}:
        raise BrainError("a note's fields are numbers, conditions, texts or names")
    code.emit.call(example_routine(name, types))


def expand_teach(scope: Scope, statement: ast.stmt) -> Iterator[ast.stmt]:
    """What `teach` stands for: a note of the network's senses, and then that choice."""
    call = getattr(statement, "value", None)
    if not isinstance(call, ast.Call) or len(call.args) != 2 or call.keywords:
        raise BrainError(f"{ast.unparse(statement)} does not fit the form teach(network, choice)")
    name = str(constant_value(scope, call.args[0], ValueType.NETWORK))
    if name not in scope.networks:
        raise BrainError("only a brain that has the network can teach it")
    network, written = (
        scope.networks[name].value,
        str(constant_value(scope, call.args[1], ValueType.CUE)),
    )
    if (choice := match_name(written, network.choices)) is None:
        raise BrainError(unknown_name(f"choice of {name}", written, network.choices))
    fields = [ast.keyword(sense, parse_expression(text)) for sense, text in network.senses.items()]
    fields.append(ast.keyword(CHOICE, ast.Constant(choice)))
    yield ast.Expr(ast.Call(ast.Name("note"), [ast.Name(name)], fields))
    yield from parse_statements(network.choices[choice].do)
