"""Compiles the expressions that take or give a collection, a container or a character."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from ai.compiler.codegen.expressions.arguments import push_holder
from ai.compiler.codegen.expressions.emitter import OperandCompiler
from ai.compiler.codegen.expressions.records import compile_exists, compile_field, compile_lookup
from ai.compiler.listing import ValueLabel
from ai.compiler.parser import BrainError, head_name, match_name, split_owner
from ai.compiler.symbols.data_names import asks_the_world, collection_variable, is_data
from ai.compiler.symbols.resolution import find_old_value, find_property, type_of_name
from ai.compiler.symbols.special_forms import MAX_OPTIONS
from ai.core.program import Op
from ai.core.subjects import SELF
from ai.data import collection_words as words
from ai.data.record_words import let_value
from ai.data.runtime import DataRuntime, known, raw_routine, typed_routine
from world.core.collections import MAX_COLLECTION_SIZE, CollectionValue, DataType, character_name
from world.core.constants import NONE
from world.core.record_keys import joined_key
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name

NUMBER, TRUTH, TEXT, ITEM, CHARACTER = (
    DataType(ValueType[each]) for each in ("NUMBER", "TRUTH", "TEXT", "ITEM", "CHARACTER")
)
MEMBER_TYPES = (*(each.type for each in (NUMBER, TRUTH, TEXT, ITEM, CHARACTER)), ValueType.RECORD)
MAX_LOOP_DEPTH = 3

_LIST, _SET, _MAP, _CONTAINER = ValueType.LIST, ValueType.SET, ValueType.MAP, ValueType.CONTAINER


def compile_data(code: OperandCompiler, node: ast.expr) -> DataType:
    """Compile a node for which `is_data` holds, and return its whole type."""
    found = _compile(code, node)
    is_shown = found.type is not ValueType.RECORD and not isinstance(node, ast.Compare)
    if is_shown and code.listing.code[-1]["op"] != Op.PUSH:
        code.listing.labels[code.listing.address - 1] = ValueLabel(node, found.type)
    return found


def compile_typed(code: OperandCompiler, node: ast.expr) -> DataType:
    """Compile any node, and return its whole type."""
    if is_data(code.scope, node):
        with code.nested():
            return compile_data(code, node)
    found = code.compile(node, type_of_name(code.scope, node))
    if found.is_collection or found is ValueType.RECORD:
        raise BrainError(f"{ast.unparse(node)}: a choice or a parameter cannot give {found.value}")
    return DataType(found)


def expect_typed(code: OperandCompiler, node: ast.expr, wanted: DataType) -> None:
    """Compile a value of that type. A list will do for a set, and a set for a list."""
    if not wanted.type.is_collection and wanted.type is not ValueType.RECORD:
        code.expect(node, wanted.type)
    elif isinstance(node, ast.List | ast.Set | ast.Dict):
        _literal(code, node, wanted)
    else:
        code.emit.push(SELF)
        found = compile_typed(code, node)
        are_alike = {found.type, wanted.type} == {_LIST, _SET} and found.member == wanted.member
        if found != wanted and not are_alike:
            raise BrainError(f"{ast.unparse(node)} is {found}, but should be {wanted}")
        convert = (lambda each: CollectionValue.of(wanted, each.members)) if are_alike else _same
        call(code, [found], wanted, convert)


def convert_character(code: OperandCompiler, found: ValueType, wanted: ValueType) -> bool:
    """Turn the entity on the stack into a character, or the character into its name, if that is
    what is wanted. Return whether it was."""
    if (found, wanted) == (ValueType.ENTITY, ValueType.CHARACTER):
        routine = raw_routine(1, wanted, words.as_character)
    elif (found, wanted) == (ValueType.CHARACTER, ValueType.TEXT):
        routine = typed_routine([CHARACTER], TEXT, character_name)
    else:
        return False
    code.emit.call_on_top(routine)
    return True


def call(
    code: OperandCompiler, types: list[DataType], result: DataType, function: Callable[..., Any]
) -> DataType:
    """Call a function with the values that have been pushed after SELF."""
    code.emit.call(typed_routine(types, result, function))
    return result


def add_inner_expression(
    code: OperandCompiler, node: ast.expr, wanted: DataType | None
) -> tuple[int, DataType]:
    """Compile an expression that a routine will evaluate. Return its address and its type."""
    jump, address = code.emit.op(Op.JUMP), code.listing.address
    if wanted:
        expect_typed(code, node, wanted)
    found = wanted or compile_typed(code, node)
    code.emit.ret()
    code.emit.patch_jump(jump)
    return address, found


def _compile(code: OperandCompiler, node: ast.expr) -> DataType:
    scope, (owner, rest) = code.scope, split_owner(node)
    if isinstance(node, ast.Name) and (name := match_name(node.id, scope.loops)):
        code.emit.push(SELF)
        code.emit.call(raw_routine(0, scope.loops[name].type, partial(_loop_value, name)))
        return scope.loops[name]
    if isinstance(node, ast.Name) and (name := match_name(node.id, scope.lets)):
        found, address = scope.lets[name]
        code.emit.push(SELF)
        code.emit.call(raw_routine(0, found.type, partial(let_value, name, address)))
        return found
    if old := find_old_value(scope, owner, rest):
        code.emit.push(old[0])
        code.emit.term("_argument", 1)
        return old[1]
    if asks_the_world(scope, node):
        return compile_lookup(code, node)
    if owner is not None and is_data(scope, owner):
        return _member(code, owner, rest)
    if variable := collection_variable(scope, node):
        push_holder(code, owner)
        code.emit.push_text(variable[0])
        code.emit.push(0)
        code.emit.term("_variable", 2, variable[1].type)
        return variable[1]
    return _operation(code, node)


def _operation(code: OperandCompiler, node: ast.expr) -> DataType:
    match node:
        case ast.Subscript():
            return _subscript(code, node)
        case ast.Compare(left=member, ops=[op], comparators=[collection]):
            _membership(code, member, collection)
            if isinstance(op, ast.NotIn):
                code.emit.op(Op.NOT)
            return TRUTH
        case ast.List() | ast.Set() | ast.Dict():
            return _literal(code, node, None)
        case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
            return _comprehension(code, node)
        case ast.Call(func=ast.Name(id="key_of"), args=[_, *_] as parts, keywords=[]):
            code.emit.push(SELF)
            types = [_as_member(code, each, compile_typed(code, each)) for each in parts]
            return call(code, types, TEXT, joined_key)
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
            return _function(code, name, argument)
    raise BrainError(f"{ast.unparse(node)} should have one argument")


def _function(code: OperandCompiler, name: str, argument: ast.expr) -> DataType:
    code.emit.push(SELF)
    if name == "lower":
        code.expect(argument, ValueType.TEXT)
        return call(code, [TEXT], TEXT, lambda text: " ".join(text.casefold().split()))
    if name == "exists":
        return compile_exists(code, argument)
    found = _collection(code, argument)
    if name == "len":
        return call(code, [found], NUMBER, len)
    if name == "sorted" and not found.record:
        return call(code, [found], DataType(_LIST, found.member.type), words.in_order)
    if name == "values" and found.type is _MAP:
        return call(code, [found], DataType(_LIST, found.of), words.values)
    if name == "sum" and found.of is ValueType.NUMBER and found.type is not _CONTAINER:
        return call(code, [found], NUMBER, words.total)
    raise BrainError(f"{name} cannot take {ast.unparse(argument)}, which is {found}")


def _collection(code: OperandCompiler, node: ast.expr) -> DataType:
    if not (found := compile_typed(code, node)).type.is_collection:
        hint = "; for part of a text, use contains(text, part)" * (found == TEXT)
        raise BrainError(f"{ast.unparse(node)} is {found}, but should be a collection{hint}")
    return found


def _membership(code: OperandCompiler, member: ast.expr, collection: ast.expr) -> None:
    if isinstance(collection, ast.List | ast.Set | ast.Tuple) and collection.elts:
        tests: list[ast.expr] = [ast.Compare(member, [ast.Eq()], [e]) for e in collection.elts]
        code.expect(ast.BoolOp(ast.Or(), tests), ValueType.TRUTH)
        return
    code.emit.push(SELF)
    found = _collection(code, collection)
    expect_typed(code, member, found.member)
    call(code, [found, found.member], TRUTH, lambda whole, each: each in whole.members)


def _subscript(code: OperandCompiler, node: ast.Subscript) -> DataType:
    code.emit.push(SELF)
    found, index = _collection(code, node.value), node.slice
    if isinstance(index, ast.Slice) and found.type is _LIST and not index.step:
        code.expect(index.lower or ast.Constant(0), ValueType.NUMBER)
        code.expect(index.upper or ast.Constant(MAX_COLLECTION_SIZE), ValueType.NUMBER)
        return call(code, [found, NUMBER, NUMBER], found, words.part)
    if found.type not in (_LIST, _MAP) or isinstance(index, ast.Slice):
        hint = "held(item)" if found.type is _CONTAINER else "`in`, or sorted(...)"
        raise BrainError(f"{ast.unparse(node)}: {found} has no such index; use {hint}")
    key = found.member if found.type is _MAP else NUMBER
    expect_typed(code, index, key)
    return call(code, [found, key], DataType(found.of, record=found.record), words.look_up)


def _member(code: OperandCompiler, owner: ast.expr, rest: ast.expr) -> DataType:
    """Compile what follows a dot."""
    found, name = compile_typed(code, owner), head_name(rest) or ""
    if found.type is ValueType.RECORD:
        return compile_field(code, found, rest)
    if found == ITEM:
        name, of_type = find_property(code.scope, rest)
        code.emit.push_text(name)
        code.emit.term("_number_property" if of_type is ValueType.NUMBER else "_other_property", 2)
        return DataType(of_type)
    arguments = rest.args if isinstance(rest, ast.Call) and not rest.keywords else []
    if found.type is _CONTAINER and name in ("held", "has") and len(arguments) == 1:
        code.expect(arguments[0], ValueType.ITEM)
        result = NUMBER if name == "held" else TRUTH
        count = typed_routine([found, ITEM], NUMBER, lambda whole, item: whole.counts[item])
        code.emit.call_on_top(count)
        if name == "has":
            code.emit.push(0)
            code.emit.op(Op.GREATER)
        return result
    known_words = ["held", "has"] if found.type is _CONTAINER else []
    raise BrainError(f"{ast.unparse(owner)} is {found}: {unknown_name('word', name, known_words)}")


def _literal(
    code: OperandCompiler, node: ast.List | ast.Set | ast.Dict, wanted: DataType | None
) -> DataType:
    kind = {ast.List: _LIST, ast.Set: _SET, ast.Dict: _MAP}[type(node)]
    columns: list[list[Any]] = (
        [node.keys, node.values] if isinstance(node, ast.Dict) else [node.elts]
    )
    if len(columns[0]) > MAX_OPTIONS or None in columns[0] or not (wanted or columns[0]):
        raise BrainError(f"a collection that is written out has 1 to {MAX_OPTIONS} members")
    if wanted and (wanted.type is _CONTAINER or (wanted.type is _MAP) != (kind is _MAP)):
        raise BrainError(f"{ast.unparse(node)} is {kind.value}, but should be {wanted}")
    code.emit.push(SELF)
    types = [wanted.member, DataType(wanted.of)][: len(columns)] if wanted else []
    for entry in zip(*columns, strict=True):
        for column, each in enumerate(entry):
            if column < len(types):
                expect_typed(code, each, types[column])
            else:
                types.append(_as_member(code, each, compile_typed(code, each)))
    result = wanted or _holding(kind, *types)

    def build(*values: object) -> CollectionValue:
        members = [*map(known, values)]
        pairs = zip(members[::2], members[1::2], strict=False)
        return CollectionValue.of(result, pairs if kind is _MAP else members)

    return call(code, types * len(columns[0]), result, build)


def _comprehension(
    code: OperandCompiler, node: ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp
) -> DataType:
    scope, (loop, *more), outer = code.scope, node.generators, code.scope.loops
    if more or not isinstance(loop.target, ast.Name) or len(outer) >= MAX_LOOP_DEPTH:
        form = "[value for name in collection if condition]"
        raise BrainError(f"write {form}, nested at most {MAX_LOOP_DEPTH} deep")
    if loop.target.id in outer:
        raise BrainError(f"{loop.target.id!r} is already a loop's name; pick another")
    code.emit.push(SELF)
    source = _collection(code, loop.iter)
    scope.loops = {**outer, loop.target.id: source.member}
    try:
        test = ast.BoolOp(ast.And(), loop.ifs)
        condition = add_inner_expression(code, test, TRUTH)[0] if loop.ifs else NONE
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        addresses, types = zip(*(add_inner_expression(code, e, None) for e in parts), strict=True)
    finally:
        scope.loops = outer
    for each, found in zip(parts, types, strict=True):
        _check_member(each, found)
    kind = {ast.SetComp: _SET, ast.DictComp: _MAP}.get(type(node), _LIST)
    result, key = _holding(kind, *types), addresses[0] if kind is _MAP else NONE
    compiled = words.Comprehension(loop.target.id, source, result, condition, key, addresses[-1])
    code.emit.call(raw_routine(1, kind, compiled.run))
    return result


def _holding(kind: ValueType, *types: DataType) -> DataType:
    """Return the type of a collection of those members, or of those keys and values."""
    if any(each.record for each in types) and kind is not _LIST:
        raise BrainError("only a list can hold records")
    key = types[0].type if kind is _MAP else ValueType.TEXT
    return DataType(kind, types[-1].type, key, types[-1].record)


def _as_member(code: OperandCompiler, node: ast.expr, found: DataType) -> DataType:
    if convert_character(code, found.type, ValueType.CHARACTER):
        return CHARACTER
    _check_member(node, found)
    return found


def _check_member(node: ast.expr, found: DataType) -> None:
    if found.type not in MEMBER_TYPES:
        raise BrainError(f"{ast.unparse(node)} is {found}, which a collection cannot hold")


def _loop_value(name: str, runtime: DataRuntime, row: int) -> float:
    return runtime.loop_values[name]


def _same(value: object) -> object:
    return value
