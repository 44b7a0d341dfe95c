"""Declaring terms and actions that Python runs, as `ai.core.vocabulary` does compiled ones.

The function takes the runtime, the row of the entity before the dot, and then its arguments as
`DataRuntime.decode` gives them.
"""

from collections.abc import Callable
from typing import Any

from ai.core.vocabulary import ParameterType, Word, WordDecorator, build_parameters, declare_word
from ai.data.runtime import DataRuntime
from world.core.collections import DataType
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import ValueType


def data_term(result: ValueType, /, **parameters: ParameterType) -> WordDecorator:
    declared = build_parameters(parameters)
    types = [DataType(each.type) for each in declared]

    def declare(function: Callable[..., Any]) -> Word:
        def run(runtime: DataRuntime, row: int, *numbers: float) -> float:
            return runtime.encode(
                function(runtime, row, *map(runtime.decode, numbers, types)), DataType(result)
            )

        return declare_word(function, declared, run, result=result)

    return declare


def player_action(**parameters: ParameterType) -> WordDecorator:
    """Declare an instant action. Its arguments stay numbers, so that an item can be an instance."""

    def declare(function: Callable[..., None]) -> Word:
        def run(runtime: DataRuntime, row: int, subject: float, *numbers: float) -> None:
            player = runtime.row_of(row, subject)
            if not runtime.is_player(player):
                raise ActionFailed(Outcome.NO_TARGET)
            function(runtime, player, *numbers)

        return declare_word(function, build_parameters(parameters), run)

    return declare


@data_term(ValueType.TRUTH)
def has_account(runtime: DataRuntime, row: int) -> bool:
    """True for a player who is not a guest. Only such a player can be used as a character."""
    return runtime.has_account(row)
