"""A world's types in TypeScript, for `connect<World>` of the package teem-client."""

import json
from collections.abc import Iterable

from teem.tools.client_types.identifiers import one_line
from teem.tools.client_types.interface import WorldInterface
from teem.tools.client_types.shapes import (
    Alias,
    Either,
    Fields,
    ListOf,
    MapOf,
    OneOf,
    Shape,
    Simple,
)

_SIMPLE = {
    Simple.NUMBER: "number",
    Simple.WHOLE: "number",
    Simple.TRUTH: "boolean",
    Simple.TEXT: "string",
    Simple.POINT: "[number, number]",
    Simple.NULL: "null",
    Simple.ANYTHING: "unknown",
}


def write_typescript(world: WorldInterface) -> str:
    lines = [
        f"// The types of the world {one_line(world.title)}. `teem codegen` writes this file.",
        "",
    ]
    lines += [f"export type {name} = {_texts(each)};" for name, each in world.names.items()]
    lines += [f"export type {name} = {_object(each)};" for name, each in world.structures.items()]
    lines += ["", "export interface World {", "  commands: {"]
    for name, command in world.commands.items():
        lines += [f"    /** {one_line(command.help)} */"] * bool(command.help)
        arguments = _object(command.arguments) if command.arguments else "Record<string, never>"
        lines.append(f"    {json.dumps(name)}: {arguments};")
    lines += ["  };", "  messages: {"]
    lines += [f"    {json.dumps(name)}: {_object(each)};" for name, each in world.messages.items()]
    lines += [
        "  };",
        f"  vars: {_object(world.vars)};",
        f"  zoneVars: {_object(world.zone_vars)};",
        f"  entityVars: {_object(world.entity_vars)};",
        "  items: Item;",
        "  abilities: Ability;",
        "  kinds: Kind;",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _object(fields: Fields) -> str:
    members = (
        f"{json.dumps(name)}{'?' * each.is_optional}: {_type(each.shape)}"
        for name, each in fields.items()
    )
    return f"{{ {'; '.join(members)} }}" if fields else "Record<never, never>"


def _texts(texts: Iterable[str]) -> str:
    return " | ".join(map(json.dumps, texts)) or "never"


def _type(shape: Shape) -> str:
    match shape:
        case Simple():
            return _SIMPLE[shape]
        case Alias(name):
            return name
        case OneOf(texts):
            return _texts(texts)
        case ListOf(member):
            return f"Array<{_type(member)}>"
        case MapOf(value):
            return f"Record<string, {_type(value)}>"
        case Either(shapes):
            return " | ".join(dict.fromkeys(map(_type, shapes)))
