"""Compiles the arguments of a call, with their defaults, and the owner before a dot."""

import ast

from ai.compiler.codegen.expressions.emitter import LIVE_WORDS, OperandCompiler
from ai.compiler.parser import BrainError, bind_arguments, parse_expression
from ai.core.program import RangeCheck
from ai.core.subjects import SELF
from ai.core.vocabulary import Parameter, Word
from world.core.values import ValueType
from world.entities.handles import NOBODY


def push_holder(code: OperandCompiler, owner: ast.expr | None) -> None:
    """Push the entity that holds a variable or a fact: the owner, or else the zone or `self`."""
    if owner is not None:
        code.expect(owner, ValueType.ENTITY)
    elif code.scope.is_controller:
        code.emit.term("zone", 0)
    else:
        code.emit.push(SELF)


def push_owner(code: OperandCompiler, owner: ast.expr | None) -> None:
    if owner is None:
        code.emit.push(SELF)
    else:
        code.expect(owner, ValueType.ENTITY)


def push_fact_subject(code: OperandCompiler, fact: ast.expr) -> None:
    """Push the entity that a fact is about, or `nobody`."""
    if not isinstance(fact, ast.Call) or not (fact.args or fact.keywords):
        code.emit.push(NOBODY)
    elif len(fact.args) == 1 and not fact.keywords:
        code.expect(fact.args[0], ValueType.ENTITY)
    else:
        raise BrainError(f"{ast.unparse(fact)}: a fact is about one entity, or none")


def push_arguments(
    code: OperandCompiler, call: ast.expr, word: Word, has_owner: bool = False
) -> None:
    scope, outer = code.scope, (code.scope.word, code.scope.limits_text)
    scope.word, scope.limits_text = word.name, False
    for parameter, argument in bind_arguments(call, word):
        push_argument(code, parameter, argument, has_owner)
        if (
            parameter.type is ValueType.AMOUNT
            and argument
            and not isinstance(argument, ast.Constant)
        ):
            code.emit.check(argument, RangeCheck.PASS_THROUGH)
    scope.word, scope.limits_text = outer


def push_argument(
    code: OperandCompiler, parameter: Parameter, argument: ast.expr | None, has_owner: bool
) -> None:
    default, scope = parameter.default or "", code.scope
    if argument is not None:
        code.expect(argument, parameter.type)
    elif default in LIVE_WORDS:
        lacks = not scope.has_place if parameter.type is ValueType.PLACE else scope.is_controller
        if lacks and not has_owner:
            what = "place (`at`)" if parameter.type is ValueType.PLACE else "body"
            raise BrainError(f"give {scope.word} its `{parameter.name}`: the zone has no {what}")
        code.emit.push(LIVE_WORDS[default])
    elif default in ("home", "zone", "nobody", "nothing", "incoming"):
        code.emit.term(default, 0)
    elif default in ("all", "own") and (
        parameter.type.is_name or parameter.type is ValueType.ABILITIES
    ):
        code.emit.push(-1)
    else:
        code.expect(parse_expression(default), parameter.type)
