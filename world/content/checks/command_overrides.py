"""A world's command that has the name of a client's built-in one, and so takes its place."""

from collections.abc import Mapping
from typing import NamedTuple

from world.content.specs.commands import CommandSpec


class BuiltInField(NamedTuple):
    types: tuple[str, ...]  # of the arguments that can take it
    is_optional: bool


class BuiltInCommand(NamedTuple):
    """What a world's checks know of a client's command. It comes from the command's declaration."""

    fields: Mapping[str, BuiltInField] | None  # None if no world can replace it
    is_reserved: bool  # a world's command with its name is an error, and not just a warning


def arguments_for(
    fields: Mapping[str, BuiltInField], command: CommandSpec
) -> dict[str, str] | None:
    """The argument that takes each field of the built-in command; None if they do not fit.

    A field goes to the argument of its own name, or else to the first free one of its type.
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
    is_whole = not command.args or all(e in found or fields[e].is_optional for e in fields)
    return found if is_whole and needed <= set(found.values()) else None


def clash_of(name: str, built_in: BuiltInCommand, command: CommandSpec) -> str | None:
    """Why a client's built-in command of that name does not reach the world's."""
    if built_in.fields is None:
        return f"clients have a built-in command {name!r}, which cannot be replaced; rename this"
    if arguments_for(built_in.fields, command) is not None:
        return None
    args = ", ".join(f"{field}: {each.types[0]}" for field, each in built_in.fields.items())
    cure = f"give it `args: {{{args}}}`, and a default for any other; or rename it"
    return f"this replaces the clients' built-in {name!r}, whose arguments it refuses: {cure}"
