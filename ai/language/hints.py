"""What to say of a word that has no meaning where it stands."""

from ai.language.forms import GROUPS
from ai.language.scope import Scope
from ai.terms.dispatch import TERMS
from world.events import EVENTS
from world.faults import unknown
from world.values import Type


def not_a_word(scope: Scope, owner: str | None, name: str, known: list[str]) -> str:
    lexicon, dot = scope.lexicon, f"{owner}." if owner else ""
    if name in EVENTS:
        return f"{name} is an event, and goes under `event`"
    if name in lexicon.properties:
        return f"{name} is a property of items; write it after one, as in worn(hand).{name}"
    if name in GROUPS:
        return f"{name} is a group; use it as in any({name}) or count({name})"
    if name in lexicon.names[Type.ITEM] and name not in lexicon.variables:
        return f"{name} is an item; for how many, write {dot}held({name})"
    message = unknown("word", name, known + ([] if owner else list(lexicon.names[Type.REGION])))
    declare = "" if "?" in message else "; a variable is declared under `vars`"
    return _of_another(scope, owner, name) or message + declare


def not_a_variable(scope: Scope, owner: str | None, name: str) -> str:
    if owner is None and name in scope.arguments:
        return f"{name} is an argument, which never changes; declare a variable under `vars`"
    if name in TERMS:
        return f"{name} cannot be set: only an action, such as hurt or apply, changes such a word"
    if owner is None and name in scope.params:
        return f"{name} is a parameter, which never changes; declare a variable under `vars`"
    message = unknown("variable", name, scope.lexicon.variables if owner else scope.variables)
    declare = "" if "?" in message else "; declare it under `vars`"
    return _of_another(scope, owner, name) or message + declare


def _of_another(scope: Scope, owner: str | None, name: str) -> str | None:
    lexicon = scope.lexicon
    if owner is None and (name in lexicon.zone_variables or name in lexicon.zone_facts):
        return f"{name!r} is the zone's; write zone.{name}"
    if owner is None and name in lexicon.variables and (scope.has_it or scope.events):
        whose = "it" if scope.has_it else "source"
        return (
            f"unknown word {name!r}: it is another's. Write {whose}.{name}, or declare it here too"
        )
    return None
