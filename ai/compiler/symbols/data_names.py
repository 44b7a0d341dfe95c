"""Recognises the expressions that are about collections, containers and records."""

import ast

from ai.compiler.parser import BrainError, head_name, match_name, split_owner
from ai.compiler.symbols.resolution import (
    find_old_value,
    find_variable,
    may_shadow,
    visible_routines,
)
from ai.compiler.symbols.scope import Scope
from world.core.collections import DataType

COLLECTION_FUNCTIONS = "len", "sum", "values", "sorted", "lower", "key_of"
TRANSACTION_FUNCTIONS = "place_in", "new_key", "online", "zone_of", "ignored_by"

_FORMS = (
    *(ast.Subscript, ast.List, ast.Set, ast.Dict),
    *(ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp),
)


def is_data(scope: Scope, node: ast.expr) -> bool:
    """Return whether `ai.compiler.codegen.expressions.collections` compiles the node."""
    owner, rest = split_owner(node)
    if old := find_old_value(scope, owner, rest):
        return old[1].type.is_collection
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return True
        case ast.Name(id=name) if match_name(name, [*scope.loops, *scope.lets]):
            return True
        case ast.Call(func=ast.Name(id="exists"), args=[argument]):
            return is_data(scope, argument)
        case ast.Call(func=ast.Name(id=name)):
            is_function = name in COLLECTION_FUNCTIONS and is_free_word(scope, name)
            return is_function or asks_the_world(scope, node)
    if isinstance(node, _FORMS) or (owner is not None and is_data(scope, owner)):
        return True
    return collection_variable(scope, node) is not None


def asks_the_world(scope: Scope, node: ast.AST) -> bool:
    """Return whether the node itself is a record, a ranking or another lookup."""
    match node:
        case ast.Subscript(value=ast.Name(id=name)):
            return match_name(name, scope.symbols.spec.records) is not None
        case ast.Call(func=ast.Name(id=name)):
            is_function = name in TRANSACTION_FUNCTIONS and is_free_word(scope, name)
            return is_function or match_name(name, scope.symbols.spec.rankings) is not None
    return False


def find_channel(scope: Scope, node: ast.expr | None) -> str | None:
    is_name = isinstance(node, ast.Name) and node.id not in (*scope.arguments, *scope.lets)
    return match_name(head_name(node) or "", scope.symbols.spec.channels) if is_name else None


def is_free_word(scope: Scope, name: str) -> bool:
    """Return whether no script or fact has taken the name of a built-in function."""
    return name not in visible_routines(scope) and name not in scope.facts


def collection_variable(scope: Scope, node: ast.expr) -> tuple[str, DataType] | None:
    """Return the name and type of the collection or container that a node names, if it does."""
    owner, rest = split_owner(node)
    name = match_name(head_name(rest) or "", scope.symbols.collections)
    is_hidden = owner is None and name in (*scope.arguments, *scope.params, *scope.lets)
    if (
        not name
        or not isinstance(rest, ast.Name)
        or is_hidden
        or not may_shadow(scope, owner, name)
    ):
        return None
    variable = find_variable(scope, owner, name)
    if not (variable and variable[1].is_collection):
        return None
    types = {each for each in scope.symbols.collections[name] if each.type is variable[1]}
    if len(types) > 1:
        raise BrainError(f"the variable {name!r} has different types in different places")
    return name, types.pop()
