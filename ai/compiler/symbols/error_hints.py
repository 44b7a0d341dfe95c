"""Error messages, with hints, for names that cannot be resolved."""

from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import GROUPS
from ai.expressions.terms.dispatch import TERMS
from world.core.values import ValueType
from world.events.event_types import EVENTS
from world.parsing.diagnostics import unknown_name


def unknown_word_hint(scope: Scope, owner: str | None, name: str, known: list[str]) -> str:
    symbols, dot = scope.symbols, f"{owner}." if owner else ""
    if name in EVENTS:
        return f"{name} is an event, and goes under `event`"
    if name in symbols.properties:
        return f"{name} is a property of items; write it after one, as in worn(hand).{name}"
    if name in GROUPS:
        return f"{name} is a group; use it as in any({name}) or count({name})"
    if name in symbols.names[ValueType.ITEM] and name not in symbols.variables:
        return f"{name} is an item; for how many, write {dot}held({name})"
    message = unknown_name(
        "word", name, known + ([] if owner else list(symbols.names[ValueType.REGION]))
    )
    declare = "" if "?" in message else "; a variable is declared under `vars`"
    return _other_owner_hint(scope, owner, name) or message + declare


def unknown_variable_hint(scope: Scope, owner: str | None, name: str) -> str:
    if owner is None and name in scope.arguments:
        return f"{name} is an argument, which never changes; declare a variable under `vars`"
    if name in TERMS:
        return f"{name} cannot be set: only an action, such as hurt or apply, changes such a word"
    if owner is None and name in scope.params:
        return f"{name} is a parameter, which never changes; declare a variable under `vars`"
    message = unknown_name("variable", name, scope.symbols.variables if owner else scope.variables)
    declare = "" if "?" in message else "; declare it under `vars`"
    return _other_owner_hint(scope, owner, name) or message + declare


def _other_owner_hint(scope: Scope, owner: str | None, name: str) -> str | None:
    symbols = scope.symbols
    if owner is None and (name in symbols.zone_variables or name in symbols.zone_facts):
        return f"{name!r} is the zone's; write zone.{name}"
    if owner is None and name in symbols.variables and (scope.has_it or scope.events):
        whose = "it" if scope.has_it else "source"
        return (
            f"unknown word {name!r}: it is another entity's variable. Write {whose}.{name}, or "
            "declare it here too"
        )
    return None
