"""World commands that have the name of a built-in client command, and so replace it."""

from collections.abc import Mapping
from typing import NamedTuple

from world.content.specs.commands import CommandSpec


class BuiltInField(NamedTuple):
    types: tuple[str, ...]  # the argument types that can receive this field
    is_optional: bool


class BuiltInCommand(NamedTuple):
    """What the content checks know of a built-in command. It is derived from the declaration."""

    fields: Mapping[str, BuiltInField] | None  # None if no world can replace it
    is_reserved: bool  # a world's command with its name is an error, and not just a warning


def arguments_for(
    fields: Mapping[str, BuiltInField], command: CommandSpec
) -> dict[str, str] | None:
    """Map each field of a built-in command to the argument of `command` that receives it.

    A field goes to the argument of the same name, or else to the first free argument of its type.
    Returns None if the fields and the arguments do not match.
    """
    fitting = {
        field: [word for word, each in command.args.items() if each.type in types]
        for field, (types, _) in fields.items()
    }
    found = {field: field for field, words in fitting.items() if field in words}
    for field, words in fitting.items():
        if field not in found and (free := [each for each in words if each not in found.values()]):
            found[field] = free[0]
    needed = {word for word, each in command.args.items() if each.default is None}
    is_complete = not command.args or all(e in found or fields[e].is_optional for e in fields)
    return found if is_complete and needed <= set(found.values()) else None


def describe_clash(name: str, built_in: BuiltInCommand, command: CommandSpec) -> str | None:
    """Return why `command` cannot replace the built-in command of that name, or None if it can."""
    if built_in.fields is None:
        return f"clients have a built-in command {name!r}, which cannot be replaced; rename this"
    if arguments_for(built_in.fields, command) is not None:
        return None
    args = ", ".join(f"{field}: {each.types[0]}" for field, each in built_in.fields.items())
    fix = f"give it `args: {{{args}}}`, and a default for any other; or rename it"
    return f"this replaces the clients' built-in {name!r}, whose arguments it refuses: {fix}"
