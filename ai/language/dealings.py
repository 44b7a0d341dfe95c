"""Code for the arguments of `exchange` and `send`, which are more than a task has fields for."""

import ast

from ai.actions.dealing import PART_SIZE, VOID
from ai.language.arguments import push_argument
from ai.language.expressions import ExpressionCompiler
from ai.language.forms import EXCHANGE_PARTS, MAX_MESSAGE_FIELDS
from ai.language.parsing import BrainError, bind_arguments, head_name
from ai.language.resolution import constant_value, type_of_name
from ai.program import Op, RangeCheck
from ai.scripts.routines import message_routine
from ai.subjects import SELF
from world.exchange import MAX_PARTS
from world.values import ValueType


def push_exchange(code: ExpressionCompiler, call: ast.expr) -> None:
    """Leaves them in `Scratch.extras`."""
    parts = call.args if isinstance(call, ast.Call) and not call.keywords else []
    if not 0 < len(parts) <= MAX_PARTS or any(
        head_name(each) not in EXCHANGE_PARTS for each in parts
    ):
        forms = ", ".join(map(str, EXCHANGE_PARTS.values()))
        raise BrainError(f"exchange takes 1 to {MAX_PARTS} parts, each one of {forms}")
    for part in parts:
        _push_part(code, part)
    code.emit.op(Op.STASH, arity=PART_SIZE * len(parts))


def push_message(code: ExpressionCompiler, call: ast.Call) -> None:
    """Of `send(to, name, field=value, ...)`."""
    fields = {each.arg: each.value for each in call.keywords if each.arg}
    if len(call.args) != 2 or len(fields) != len(call.keywords) or len(fields) > MAX_MESSAGE_FIELDS:
        form = f"send(to, name, field=value, ...), with at most {MAX_MESSAGE_FIELDS} fields"
        raise BrainError(f"{ast.unparse(call)} does not fit the form {form}")
    name = str(constant_value(code.scope, call.args[1], ValueType.CUE))
    code.emit.push(SELF)
    types = {
        field: code.compile(value, type_of_name(code.scope, value))
        for field, value in fields.items()
    }
    code.emit.call(message_routine(name, types))
    code.emit.check(call, RangeCheck.TEXT)


def _push_part(code: ExpressionCompiler, part: ast.expr) -> None:
    word = EXCHANGE_PARTS[head_name(part) or ""]
    given = {parameter.name: (parameter, node) for parameter, node in bind_arguments(part, word)}
    code.scope.word = word.name
    for name in ("item", "count", "giver", "to"):
        if name in given:
            push_argument(code, *given[name], False)
        else:
            code.emit.push(VOID)
    if word.name == "move" and given["giver"][1] is None and given["to"][1] is None:
        raise BrainError(f"{ast.unparse(part)} needs a `giver` or a `to` that is another")
