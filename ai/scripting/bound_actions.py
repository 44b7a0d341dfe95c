"""An action with its arguments evaluated, ready to pass from Python to compiled code."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from ai.actions.dispatch import ACTION_NUMBERS
from ai.core.vocabulary import Parameter, Word
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.core.values import MAX_AMOUNT, MAX_NUMBER, ValueType
from world.entities.handles import NOBODY
from world.jit import kernel


class BoundAction(NamedTuple):
    """An action and its arguments, in the fields that a `Task` uses."""

    action: int
    subject: int = NOBODY
    choice: int = 0
    amount: float = 0.0
    x: float = 0.0
    y: float = 0.0
    extras: tuple[float, ...] = ()  # a task cannot hold these, so such an action runs at once


def bind_action(word: Word, arguments: Iterable[tuple[Parameter, float]]) -> BoundAction:
    """Put each argument in its task field. Raises `ValueError` for a number that is not allowed."""
    fields: dict[str, Any] = {}
    for parameter, value in arguments:
        if parameter.field in ("subject", "choice"):
            fields[parameter.field] = int(value)
        else:
            fields[parameter.field] = _clamp(word, parameter, value)
    return BoundAction(ACTION_NUMBERS[word.name], **fields)


def _clamp(word: Word, parameter: Parameter, value: float) -> float:
    """Limit a number as `RangeCheck` does, but clamp infinity, which a script writes on purpose."""
    is_exact, is_signed = word.needs_exact(parameter), parameter.type is not ValueType.AMOUNT
    limit = MAX_NUMBER if is_exact and is_signed else MAX_AMOUNT
    if math.isnan(value) or (is_exact and abs(value) > limit):
        wanted = f"a number within ±{limit:,.0f}"
        raise ValueError(f"{parameter.name} of {word.name} should be {wanted}, not {value!r}")
    return min(max(value, -limit * is_signed), limit)


def stage_action(zone: AiZone, action: BoundAction) -> None:
    """Copy the action to `Scratch.external_task`, overwriting all the previous arguments."""
    _set_fields(zone, *action[:6])
    if action.extras:
        zone.scratch.extras[: len(action.extras)] = action.extras


@kernel
def _set_fields(
    zone: AiZone, action: int, subject: int, choice: int, amount: float, x: float, y: float
) -> None:
    order = zone.scratch.external_task
    order.action, order.subject, order.choice = action, subject, choice
    order.amount, order.x, order.y, order.step = amount, x, y, NONE
