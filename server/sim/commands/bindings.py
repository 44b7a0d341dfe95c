"""Binds each declared command to its action, and converts the command's fields to arguments.

The type of the action's parameter decides how a field is converted; see `_CONVERSIONS`.
"""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_type_hints

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS
from ai.core.subjects import SELF, pack_point
from ai.core.vocabulary import Parameter
from ai.queries.reach import find_ability_slot
from ai.scripting.bound_actions import BoundAction
from ai.scripting.value_codec import ValueCodec
from protocol.commands import REQUESTS, Request
from protocol.declarations import ActionCall
from server.sim.commands.targets import resolve_entity, resolve_item
from server.sim.data.inputs import ZonePlayer
from world.content.checks.command_overrides import BuiltInCommand, BuiltInField
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.entities.handles import NOBODY

Players = Mapping[int, ZonePlayer]
Convert = Callable[[ValueCodec, Players, int, Any], float]


def _entity(values: ValueCodec, players: Players, row: int, target: int | str) -> int:
    return resolve_entity(values.zone, players, target)


def _place(
    values: ValueCodec, players: Players, row: int, target: int | tuple[float, float]
) -> int:
    if isinstance(target, tuple):
        return pack_point(*target)
    return resolve_entity(values.zone, players, target)


def _item(values: ValueCodec, players: Players, row: int, item: int | str) -> int:
    return resolve_item(values.zone, row, item)


def _name(values: ValueCodec, players: Players, row: int, name: str) -> int:
    return string_id(name)


def _text(values: ValueCodec, players: Players, row: int, text: str) -> int:
    return values.number_for(text)


def _ability_mask(values: ValueCodec, players: Players, row: int, abilities: list[str]) -> int:
    """Return a mask of the abilities' slots, or 0 if the player lacks any of them."""
    slots = {find_ability_slot(values.zone, row, string_id(name)) for name in abilities}
    return 0 if NONE in slots else sum(1 << slot for slot in slots)


# For each parameter type: the function that converts a field to it, and the argument types with
# which a world's replacement command can accept that field.
_CONVERSIONS: dict[ValueType, tuple[Convert | None, tuple[str, ...]]] = {
    ValueType.NUMBER: (None, ("number", "whole")),
    ValueType.AMOUNT: (None, ("number", "whole")),
    ValueType.ENTITY: (_entity, ("entity",)),
    ValueType.PLACE: (_place, ("entity",)),
    ValueType.ITEM: (_item, ("own_item", "item")),
    ValueType.ABILITY: (_name, ("ability",)),
    ValueType.ABILITIES: (_ability_mask, ()),
    ValueType.TEXT: (_text, ("text",)),
}
# The defaults of parameters that are not numbers. A client that names no target means itself.
_DEFAULTS = {"self": SELF, "target": SELF, "nobody": NOBODY, "nothing": 0, "all": -1}


class BoundField(NamedTuple):
    name: str
    parameter: Parameter
    is_optional: bool
    is_integer: bool


class CommandBinding:
    """Maps one command's fields to its action's parameters. Raises `TypeError` if the command's
    declaration does not fit the action."""

    def __init__(self, command: type[Request], call: ActionCall) -> None:
        if call.name not in ACTIONS:
            raise TypeError(f"{command.__name__} becomes {call.name!r}, which is no action")
        self.command, word = command, ACTIONS[call.name]
        declared: Any = command
        optional = {
            each.name: each.default is not dataclasses.MISSING
            for each in dataclasses.fields(declared)
        }
        parameters, hints = {each.name: each for each in word.parameters}, get_type_hints(command)
        for name, field in call.fields.items():
            if name not in parameters or field not in optional:
                raise TypeError(f"{command.__name__} cannot give {name}={field} to {word}")
            if parameters[name].type not in _CONVERSIONS:
                raise TypeError(f"no command's field converts to {parameters[name].type.value}")
        self.fields = [
            BoundField(field, parameters[name], optional[field], hints[field] is int)
            for name, field in call.fields.items()
        ]
        self.unbound = [each for each in word.parameters if each.name not in call.fields]
        if missing := [each.name for each in self.unbound if each.default is None]:
            raise TypeError(f"{command.__name__} has no field for {missing[0]} of {word}")
        defaults: dict[str, Any] = {
            each.field: _DEFAULTS[each.default]
            if each.default in _DEFAULTS
            else float(each.default)
            for each in word.parameters
            if each.default is not None
        }
        self.defaults = BoundAction(ACTION_NUMBERS[call.name], **defaults)
        self.has_tasks_field = "tasks" in optional
        self._steps = tuple(  # precomputed, since every command of every tick needs them
            (name, BoundAction._fields.index(parameter.field), _CONVERSIONS[parameter.type][0])
            for name, parameter, _, _ in self.fields
        )

    def to_action(
        self, values: ValueCodec, players: Players, row: int, command: Request
    ) -> BoundAction:
        arguments: list[Any] = [*self.defaults]
        for field, index, convert in self._steps:
            if (value := getattr(command, field)) is not None:
                arguments[index] = convert(values, players, row, value) if convert else value
        return tuple.__new__(BoundAction, arguments)  # a third of the constructor's cost

    def replaceable_fields(self) -> dict[str, BuiltInField]:
        return {
            each.name: BuiltInField(types, each.is_optional)
            for each in self.fields
            if (types := _CONVERSIONS[each.parameter.type][1])
        }


BINDINGS = {
    each: CommandBinding(each, each.spec.action) for each in REQUESTS.values() if each.spec.action
}
BINDINGS_BY_ACTION = {each.defaults.action: each for each in BINDINGS.values()}
# The world checker is given this, since `world` and `ai` may not import `protocol`.
BUILT_IN_COMMANDS = {
    name: BuiltInCommand(
        BINDINGS[each].replaceable_fields() if each in BINDINGS else None, each.spec.is_reserved
    )
    for name, each in REQUESTS.items()
}
