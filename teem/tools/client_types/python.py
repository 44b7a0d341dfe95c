"""A world's types in Python: a module whose class `Game` is a typed view of a `Bot`."""

import keyword
from collections.abc import Iterator

from teem.tools.client_types.identifiers import identifiers, one_line, type_names
from teem.tools.client_types.interface import CommandInterface, WorldInterface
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
    Simple.NUMBER: "float",
    Simple.WHOLE: "int",
    Simple.TRUTH: "bool",
    Simple.TEXT: "str",
    Simple.POINT: "typing.Sequence[float]",
    Simple.NULL: "None",
    Simple.ANYTHING: "typing.Any",
}
# Within a class, a method of one of these names would hide it from the annotations.
_RESERVED = (
    *keyword.kwlist,
    "self",
    "teem",
    "typing",
    "float",
    "int",
    "bool",
    "str",
    "list",
    "dict",
)
_GAME = '''
class Game:
    """A typed view of a bot that is in this world."""

    def __init__(self, bot: teem.Bot) -> None:
        self.bot, self.commands = bot, Commands(bot)

    @property
    def vars(self) -> Vars:
        return typing.cast(Vars, self.bot.vars)

    @property
    def zone_vars(self) -> ZoneVars:
        return typing.cast(ZoneVars, self.bot.zone_vars)

    @property
    def inventory(self) -> typing.Mapping[Item, int]:
        return typing.cast(typing.Mapping[Item, int], self.bot.inventory)

    def vars_of(self, entity: teem.Entity) -> EntityVars:
        return typing.cast(EntityVars, entity.vars)


def _fields(event: object, name: str) -> typing.Any:
    return event.fields if isinstance(event, teem.Message) and event.name == name else None
'''


def write_python(world: WorldInterface) -> str:
    lines = [f"# The types of the world {one_line(world.title)}. `teem codegen` writes this file."]
    lines += ["", "import typing", "", "import teem", ""]
    for name, texts in world.names.items():
        lines.append(f"{name}: typing.TypeAlias = {_type(OneOf(tuple(texts)))}")
    messages = type_names(world.messages, "Message")
    variables = {"Vars": world.vars, "ZoneVars": world.zone_vars, "EntityVars": world.entity_vars}
    structures = world.structures | variables | {messages[k]: v for k, v in world.messages.items()}
    lines += [_typed_dict(name, fields) for name, fields in structures.items()]
    lines += ["", "", "class Commands:", "    def __init__(self, bot: teem.Bot) -> None:"]
    lines.append("        self._bot = bot")
    reserved = (*_RESERVED, *world.names, *structures)
    for name, method in identifiers(world.commands, reserved).items():
        lines += _command(name, method, world.commands[name])
    lines += ["", "", "class Messages:"]
    lines.append(
        '    """Each returns an event\'s fields if the event is that message, or else None."""'
    )
    for name, method in identifiers(world.messages, (*reserved, "staticmethod")).items():
        lines += ["", "    @staticmethod"]
        lines.append(f"    def {method}(event: object) -> {messages[name]} | None:")
        lines.append(
            f"        return typing.cast({messages[name]} | None, _fields(event, {name!r}))"
        )
    return "\n".join([*lines, "", _GAME])


def _command(name: str, method: str, command: CommandInterface) -> Iterator[str]:
    words = identifiers(command.arguments, _RESERVED)
    parameters = "".join(
        f", {words[key]}: {_type(each.shape)}{' | None = None' * each.is_optional}"
        for key, each in command.arguments.items()
    )
    yield ""
    yield f"    async def {method}(self{', *' * bool(words)}{parameters}) -> teem.Answer:"
    if command.help:
        yield f"        {one_line(command.help)!r}"
    given = ", ".join(f"{key!r}: {word}" for key, word in words.items())
    yield f"        _given: dict[str, object] = {{{given}}}"
    yield "        _sent = {key: each for key, each in _given.items() if each is not None}"
    yield f"        return await self._bot.command({name!r}, **_sent)"


def _typed_dict(name: str, fields: Fields) -> str:
    members = (
        f"{key!r}: "
        + (f"typing.NotRequired[{_type(e.shape)}]" if e.is_optional else _type(e.shape))
        for key, e in fields.items()
    )
    return f"{name} = typing.TypedDict({name!r}, {{{', '.join(members)}}})"


def _type(shape: Shape) -> str:
    match shape:
        case Simple():
            return _SIMPLE[shape]
        case Alias(name):
            return name
        case OneOf(texts):
            return f"typing.Literal[{', '.join(map(repr, texts))}]" if texts else "typing.Never"
        case ListOf(member):
            return f"list[{_type(member)}]"
        case MapOf(value):
            return f"dict[str, {_type(value)}]"
        case Either(shapes):
            return " | ".join(map(_type, shapes))
