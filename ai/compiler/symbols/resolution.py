"""Name resolution: what a name means in a scope. Nothing here emits code.

A name that the world defines shadows a built-in word, so that adding a word breaks no world.
"""

import ast

from ai.compiler.parser import BrainError, head_name, match_name, parse_expression, split_owner
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import EVENT_TERMS, SCANS
from ai.core.vocabulary import WordFlag, public_words
from ai.expressions.terms.dispatch import TERMS
from ai.quests.vocabulary import PLAYER_TERMS
from ai.scripting.routines import SCENARIO_ROUTINES, TEXT_ROUTINES, Routine
from world.core.collections import DataType
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name
from world.parsing.schema import MAX_NAME_CHARS


def find_variable(scope: Scope, owner: ast.expr | None, name: str) -> tuple[str, ValueType] | None:
    """Return a variable's declared name and its type, or None if there is no such variable."""
    symbols = scope.symbols
    if owner is None or is_built_in(scope, owner, "zone"):
        known = scope.variables if owner is None else symbols.zone_variables
        declared = match_name(name, known)
        return (declared, known[declared]) if declared else None
    declared = match_name(name, symbols.variables)
    if declared is None:
        return None
    if len(symbols.variables[declared]) > 1:
        raise BrainError(f"the variable {name!r} has different types in different places")
    return declared, next(iter(symbols.variables[declared]))


def find_old_value(
    scope: Scope, owner: ast.expr | None, rest: ast.expr
) -> tuple[int, DataType] | None:
    """Return the position and the type of a migration's `old.name`, or None for anything else."""
    if scope.old_values is None or not (isinstance(owner, ast.Name) and owner.id == "old"):
        return None
    if (name := match_name(ast.unparse(rest), scope.old_values)) is None:
        problem = unknown_name("old value", ast.unparse(rest), scope.old_values)
        raise BrainError(f"{problem} (a migration lists them under `old_vars` and `old_items`)")
    return list(scope.old_values).index(name), scope.old_values[name]


def is_fact(scope: Scope, owner: ast.expr | None, name: str) -> bool:
    if owner is None:
        return name in scope.facts
    symbols = scope.symbols
    return name in (symbols.zone_facts if is_built_in(scope, owner, "zone") else symbols.facts)


def is_built_in(scope: Scope, node: ast.expr | None, name: str) -> bool:
    hidden = (scope.arguments, scope.params, scope.variables, scope.facts, scope.actors)
    return head_name(node) == name and not any(
        name in each for each in (*hidden, scope.beliefs, scope.loops, scope.lets)
    )


def type_of_name(scope: Scope, node: ast.expr) -> ValueType | None:
    """Return the type of a bare word, or a parameter, that only names an item or the like."""
    name = getattr(node, "id", None)
    name = scope.params.get(name, name) if name else None
    if not isinstance(name, str) or is_known(scope, name):
        return None
    names = scope.symbols.names
    return next((t for t in names if t is not ValueType.VARIABLE and name in names[t]), None)


def yields_name(scope: Scope, node: ast.expr, wanted: ValueType) -> bool:
    """Return whether a node evaluates to a name of the wanted type, rather than being one.

    `kind`, `target.state` and `worn(hand)` do, and an argument or a variable may.
    """
    owner, rest = split_owner(node)
    name = head_name(rest) or ""
    if owner is None and isinstance(rest, ast.Name) and name in scope.arguments:
        return scope.arguments[name] is wanted
    if owner is None and isinstance(rest, ast.Name) and scope.beliefs.get(name) is wanted:
        return True
    if wanted is ValueType.ITEM and isinstance(rest, ast.Name) and may_shadow(scope, owner, name):
        variable = find_variable(scope, owner, name)
        if variable and (variable[1] is wanted or name in TERMS):
            return variable[1] is wanted
    routine = scope.symbols.scripts.conditions.get(name)
    word = routine.word if routine else TERMS.get(name)
    if word is None or word.result is not wanted:
        return False
    return owner is not None or name not in scope.symbols.names[wanted]


def is_item(scope: Scope, node: ast.expr) -> bool:
    """Return whether the node before a dot is an item rather than an entity."""
    name, params = getattr(node, "id", getattr(node, "value", None)), scope.params
    if isinstance(node, ast.Name) and node.id in params:
        name = params[node.id]
    elif yields_name(scope, node, ValueType.ITEM):
        return True
    elif isinstance(node, ast.Name) and is_known(scope, node.id):
        return False
    items = scope.symbols.names[ValueType.ITEM]
    return isinstance(name, str) and match_name(name, items) is not None


def may_shadow(scope: Scope, owner: ast.expr | None, name: str) -> bool:
    """Return whether a variable or a fact may hide the built-in term of the same name.

    After a dot the owner could be any entity, and one kind's variable must not hide a term that all
    entities have.
    """
    if owner is None or name not in TERMS or is_built_in(scope, owner, "zone"):
        return True
    if WordFlag.SHADOWABLE in TERMS[name].flags:
        return True
    return name in EVENT_TERMS or any(p.default is None for p in TERMS[name].parameters)


def find_region(scope: Scope, node: ast.expr, of_type: ValueType = ValueType.REGION) -> str | None:
    """Return the name of the region that a node names, or None. With `of_type`, find a door."""
    name = node.id if isinstance(node, ast.Name) else getattr(node, "value", None)
    if isinstance(node, ast.Name) and (
        name in scope.actors or name in scope.variables or name in scope.arguments
    ):
        return None
    name = scope.params.get(node.id, name) if isinstance(node, ast.Name) else name
    return match_name(name, scope.symbols.names[of_type]) if isinstance(name, str) else None


def is_known(scope: Scope, name: str) -> bool:
    return match_name(name, known_words(scope, None)) is not None


def known_words(scope: Scope, owner: ast.expr | None) -> list[str]:
    symbols = scope.symbols
    own = [*scope.arguments, *scope.actors, *scope.params, *scope.variables, *scope.facts, "it"]
    own += [*scope.beliefs, *scope.loops, *scope.lets]
    any_owner = [*symbols.variables, *sorted(symbols.facts)]
    return [
        *(own if owner is None else any_owner),
        *public_words(TERMS),
        *SCANS,
        *visible_routines(scope),
    ]


def visible_routines(scope: Scope) -> dict[str, Routine]:
    built_in = {**TEXT_ROUTINES, **PLAYER_TERMS, **(SCENARIO_ROUTINES if scope.in_scenario else {})}
    return {**built_in, **scope.symbols.scripts.conditions}


def check_choice(scope: Scope, limited: ast.expr, text: ast.expr) -> None:
    """Check that a literal text is allowed by the `one_of` of a variable or an argument."""
    if find_old_value(scope, *split_owner(limited)):  # it may be one that `one_of` has lost
        return
    name = getattr(limited, "attr", getattr(limited, "id", ""))
    is_argument = isinstance(limited, ast.Name) and name in scope.arguments
    choices = (scope.choices if is_argument else scope.symbols.choices).get(name)
    written = text.value if isinstance(text, ast.Constant) else None
    if choices and isinstance(written, str) and "{" not in written and written not in choices:
        raise BrainError(unknown_name(name, written, choices))


def find_property(scope: Scope, node: ast.expr) -> tuple[str, ValueType]:
    properties = scope.symbols.properties
    name = match_name(node.id, properties) if isinstance(node, ast.Name) else None
    if name is None:
        raise BrainError(unknown_name("property", ast.unparse(node), properties))
    return name, properties[name]


def constant_value(scope: Scope, node: ast.expr, wanted: ValueType) -> str | float:
    """Return a name or a number that must be known at compile time."""
    if isinstance(node, ast.Name) and (parameter := match_name(node.id, scope.params)):
        node = expand_parameter(scope, parameter, wanted)
    if wanted.is_name:
        return resolve_name(scope, node, wanted)
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return float(ast.literal_eval(node)) if abs(ast.literal_eval(node)) < 1e18 else 1e18
    raise BrainError(f"{ast.unparse(node)} should be a plain number, or a parameter")


def expand_parameter(scope: Scope, name: str, wanted: ValueType | None) -> ast.expr:
    """Return a parameter's value as a node. A string is parsed, unless text or a name is wanted."""
    value = scope.params[name]
    if not isinstance(value, str) or wanted is ValueType.TEXT or (wanted and wanted.is_name):
        return ast.Constant(value)
    is_place = any(
        find_region(scope, ast.Constant(value), each) for each in (ValueType.REGION, ValueType.DOOR)
    )
    return ast.Constant(value) if is_place else parse_expression(value)


def resolve_name(scope: Scope, node: ast.expr, wanted: ValueType) -> str:
    """Return the declared name that a node spells. A name that is not one word must be quoted."""
    name = node.id if isinstance(node, ast.Name) else getattr(node, "value", 0)
    if isinstance(node, ast.Name) and name in scope.arguments:
        found = scope.arguments[node.id].value.partition(",")[0].removesuffix(" in quotes")
        raise BrainError(f"the argument {name} is {found}, but should be {wanted.value}")
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME_CHARS or not name.isprintable():
        hint = "quote a name that is not a plain word"
        raise BrainError(f"{ast.unparse(node)} should be {wanted.value}; {hint}")
    known = scope.brain_names.get(wanted, scope.symbols.names.get(wanted))
    if wanted is ValueType.STATE and scope.word != "_in_state":
        known = scope.states
    declared = name if known is None else match_name(name, known)
    if declared is None:
        is_new = wanted is ValueType.REASON and scope.word == "refuse"
        hint = "; a reason of the world's own goes under `refusals`" if is_new else ""
        message = unknown_name(wanted.noun, name, known or ())
        raise BrainError(message if "?" in message else message + hint)
    scope.record_usage(wanted, declared)
    return declared
