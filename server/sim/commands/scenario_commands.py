"""Converts an action that a scenario gives a player to the command that a client would send."""

from typing import Any

from ai.actions.dispatch import ACTION_NUMBERS
from ai.core.subjects import SELF, TARGET, is_point, subject_handle
from ai.scripting.bound_actions import BoundAction
from ai.scripting.value_codec import ValueCodec
from protocol.commands import Attack, Cast, ConfirmTrade
from server.sim.commands.bindings import BINDINGS_BY_ACTION, BoundField
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.values import FIRST_ID, INSTANCE_INDEX_BITS, ValueType

_NAMES = tuple(
    BINDINGS_BY_ACTION[number].command.spec.name if number in BINDINGS_BY_ACTION else name
    for name, number in ACTION_NUMBERS.items()
)


def command_name(action: int) -> str:
    """Return the name that clients use for an action."""
    return _NAMES[action]


def client_arguments(values: ValueCodec, row: int, action: BoundAction) -> dict[str, Any]:
    """Return the action's arguments as a client would send them. The action must have a command."""
    binding = BINDINGS_BY_ACTION[action.action]
    arguments = {each.name: _wire_value(values, row, action, each) for each in binding.fields}
    if binding.command is Cast and _is_self_cast(values, row, action):
        arguments["target"] = None
    if binding.command is ConfirmTrade and not action.amount:
        arguments["revision"] = max(int(values.zone.trades[row].revision), 1)
    return arguments


def needs_server_only_argument(values: ValueCodec, row: int, action: BoundAction) -> bool:
    """Return whether the action has an argument that the client's command cannot express."""
    binding = BINDINGS_BY_ACTION[action.action]
    if binding.command is Attack and action.choice == 0:
        return True  # an attack with none of the player's abilities
    for parameter in binding.unbound:
        value, default = (getattr(each, parameter.field) for each in (action, binding.defaults))
        if parameter.type is ValueType.ENTITY and default == SELF:
            if values.row(subject_handle(values.zone, row, value)) not in (row, NONE):
                return True
        elif value != default:
            return True
    return False


def _abilities(values: ValueCodec, row: int) -> list[AbilityDef]:
    catalog = values.zone.catalog
    kind = catalog.kinds[values.zone.entities[row].kind]
    return [catalog.abilities[kind.first_ability + slot] for slot in range(kind.ability_count)]


def _is_self_cast(values: ValueCodec, row: int, cast: BoundAction) -> bool:
    handle = subject_handle(values.zone, row, cast.subject)
    if cast.subject != TARGET:
        return values.row(handle) == row
    named = (each for each in _abilities(values, row) if each.name == cast.choice)
    return any(each.helpful or (each.around_self and not handle) for each in named)


def _wire_value(values: ValueCodec, row: int, action: BoundAction, field: BoundField) -> object:
    """Return the field's value as a client would send it. None omits an optional field."""
    value, of_type = getattr(action, field.parameter.field), field.parameter.type
    if of_type in (ValueType.NUMBER, ValueType.AMOUNT):
        return int(value) if field.is_integer else float(value)
    if not value and field.parameter.default in ("nobody", "nothing") and field.is_optional:
        return None
    if of_type is ValueType.PLACE and is_point(value):
        return values.place(value) or 0
    if of_type in (ValueType.ENTITY, ValueType.PLACE):
        return values.client_id(int(subject_handle(values.zone, row, value)))
    if of_type is ValueType.ABILITIES:
        slots = enumerate(_abilities(values, row))
        return (
            [values.text(each.name) for n, each in slots if value >> n & 1] if value > 0 else None
        )
    if of_type is ValueType.ITEM and 0 < value < FIRST_ID:
        return value >> INSTANCE_INDEX_BITS
    return values.text(value)
