"""Checking a value, from a client or a default, against an argument of a world's command."""

import reprlib
from collections.abc import Collection

from world.content.specs.commands import ArgumentSpec
from world.content.specs.world import WorldSpec
from world.core.values import FIRST_ID, is_chat_character, is_one_line
from world.parsing.schema import MAX_COORDINATE, MAX_NAME_CHARS

_SHOULD_BE = {
    "truth": "true or false",
    "entity": "an entity's id",
    "place": f"[x, y], each within ±{MAX_COORDINATE:,}",
    "character": "a character's name",
    "item": "the name of an item",
    "own_item": "the name of an item, or the id of a single one",
    "ability": "the name of an ability",
    "effect": "the name of an effect",
    "mob": "the name of a kind of mob",
    "door": "the name of a door",
    "quest": "the name of a quest",
    "shop": "the name of a shop",
}


def allowed_names(
    argument: ArgumentSpec, spec: WorldSpec, doors: Collection[str] = ()
) -> Collection[str] | None:
    """Return the names that the argument's type allows, or None if the type is not a name."""
    sections: dict[str, Collection[str]] = {
        "item": spec.items,
        "own_item": spec.items,
        "ability": spec.abilities,
        "effect": spec.effects,
        "mob": spec.mobs,
        "door": doors,
        "quest": spec.quests,
        "shop": spec.shops,
    }
    return sections.get(argument.type)


def argument_error(
    argument: ArgumentSpec, value: object, spec: WorldSpec, doors: Collection[str] = ()
) -> str | None:
    """Return why the value does not fit, or None. An id is checked only for its form."""
    if _fits(argument, value, allowed_names(argument, spec, doors)):
        return None
    least, most = (f"{each:,.15g}" for each in (argument.least, argument.most))
    if argument.one_of:
        wanted = f"one of {', '.join(argument.one_of[:20])}" + ", ..." * (len(argument.one_of) > 20)
    elif argument.type == "text":
        wanted = f"text of {least} to {most} characters"
    else:
        number = f"a {'whole ' * (argument.type == 'whole')}number from {least} to {most}"
        wanted = _SHOULD_BE.get(argument.type, number)
    return f"should be {wanted}, not {reprlib.repr(value)}"


def _fits(argument: ArgumentSpec, value: object, names: Collection[str] | None) -> bool:
    match value:
        case bool():
            return argument.type == "truth"
        case int() | float() if argument.type in ("number", "whole"):
            is_within = argument.least <= value <= argument.most
            return is_within and (argument.type == "number" or value == int(value))
        case int():
            return argument.type in ("entity", "own_item") and 0 <= value < 2 * FIRST_ID
        case str() if argument.one_of and value not in argument.one_of:
            return False
        case str() if argument.type == "text":
            is_enough = argument.least <= sum(map(is_chat_character, value))
            return is_enough and len(value) <= argument.most and is_one_line(value)
        case str() if argument.type == "character":
            return 0 < len(value) <= MAX_NAME_CHARS and is_one_line(value)
        case str():
            return names is not None and value in names
        case [int() | float() as x, int() | float() as y]:
            is_fine = (type(each) is not bool and abs(each) <= MAX_COORDINATE for each in (x, y))
            return argument.type == "place" and all(is_fine)
    return False
