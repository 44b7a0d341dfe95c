"""An action with its arguments worked out, on its way from Python to compiled code."""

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
    """By the fields of a task."""

    action: int
    subject: int = NOBODY
    choice: int = 0
    amount: float = 0.0
    x: float = 0.0
    y: float = 0.0
    extras: tuple[float, ...] = ()  # which no task can hold, so such an action is done at once


def bind_action(word: Word, arguments: Iterable[tuple[Parameter, float]]) -> BoundAction:
    """Raises `ValueError`."""
    fields: dict[str, Any] = {}
    for parameter, value in arguments:
        if parameter.field in ("subject", "choice"):
            fields[parameter.field] = int(value)
        else:
            fields[parameter.field] = _clamp(word, parameter, value)
    return BoundAction(ACTION_NUMBERS[word.name], **fields)


def _clamp(word: Word, parameter: Parameter, value: float) -> float:
    """As `RangeCheck` has it; but a script that writes `math.inf` means it."""
    is_exact, is_signed = word.needs_exact(parameter), parameter.type is not ValueType.AMOUNT
    limit = MAX_NUMBER if is_exact and is_signed else MAX_AMOUNT
    if math.isnan(value) or (is_exact and abs(value) > limit):
        wanted = f"a number within ±{limit:,.0f}"
        raise ValueError(f"{parameter.name} of {word.name} should be {wanted}, not {value!r}")
    return min(max(value, -limit * is_signed), limit)


def stage_action(zone: AiZone, action: BoundAction) -> None:
    """Put it in `space.order`. All fields are set, so that nothing of an earlier one remains."""
    _set_fields(zone, *action[:6])
    if action.extras:
        zone.scratch.extras[: len(action.extras)] = action.extras


@kernel
def _set_fields(
    zone: AiZone, action: int, subject: int, choice: int, amount: float, x: float, y: float
) -> None:
    order = zone.scratch.order
    order.action, order.subject, order.choice = action, subject, choice
    order.amount, order.x, order.y, order.step = amount, x, y, NONE
