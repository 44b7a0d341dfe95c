"""The `@command` decorator and its types. The declarations are in `protocol.commands`.

One declaration gives the wire form, the checks, the rate limit, the action that the command
becomes, the `Bot` method and the entry in the reference. This package cannot import the engine, so
the action is given by name, and `server.sim.commands.bindings` looks it up.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar, dataclass_transform

from pydantic import ConfigDict, TypeAdapter


@dataclass(eq=False)
class RateLimit:
    """Each player has one token bucket for all the commands that share this object."""

    per_second: float
    burst: int


class ActionCall:
    """An action of the brain language, and the command's field for each of its parameters.

    A parameter that has no field, or whose field is None, takes the action's own default.
    """

    def __init__(self, name: str, /, **fields: str) -> None:
        self.name, self.fields = name, fields


@dataclass(frozen=True)
class CommandDeclaration:
    name: str
    help: str
    validate: Callable[[object], "Request"]
    action: ActionCall | None
    rate: RateLimit | None
    needs_body: bool
    is_chat: bool
    is_query: bool
    is_reserved: bool


class Request:
    """Anything that a client may ask for. Unless it is a `Command`, it is handled outside the step.

    Subclasses are plain dataclasses, since `isinstance` is slow on a pydantic model.
    """

    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)
    spec: ClassVar[CommandDeclaration]


class Command(Request):
    """A request that is an input of a zone's step."""


REQUESTS: dict[str, type[Request]] = {}  # by wire name, in the order of their declarations

Declared = TypeVar("Declared", bound=Request)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def command(
    name: str,
    action: ActionCall | None = None,
    *,
    rate: RateLimit | None = None,
    needs_body: bool = True,
    is_chat: bool = False,
    is_query: bool = False,
    is_reserved: bool = False,
) -> Callable[[type[Declared]], type[Declared]]:
    """Declare a command. The class's fields are its arguments, and the docstring is its help.

    name         its name on the wire, in `Bot`, and in scenarios
    action       the action that it runs. A world may replace such a command with its own.
                 A `Command` with no action needs a handler in `server.sim.commands.dispatcher`.
    rate         applies on top of the limit on all of a player's commands
    needs_body   False if a dead or stunned player may do its action
    is_chat      a muted player may not send it
    is_query     it changes nothing, so a duplicate is answered again and the player stays idle
    is_reserved  a world's command with this name is an error, and not just a warning
    """

    def declare(cls: type[Declared]) -> type[Declared]:
        if name in REQUESTS:
            raise TypeError(f"the command {name!r} is declared twice")
        if not cls.__doc__:
            raise TypeError(f"the command {name!r} needs a docstring, for the reference")
        help_line = " ".join(inspect.cleandoc(cls.__doc__).split())
        validate = TypeAdapter(dataclass(frozen=True)(cls)).validate_python
        cls.spec = CommandDeclaration(
            name, help_line, validate, action, rate, needs_body, is_chat, is_query, is_reserved
        )
        REQUESTS[name] = cls
        return cls

    return declare
