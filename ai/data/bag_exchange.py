"""An exchange among bags, for the actions that Python runs."""

from collections.abc import Iterable

from ai.actions.items.exchange import exchange_extras
from ai.data.runtime import DataRuntime
from world.core.constants import NONE
from world.core.outcomes import ActionFailed, Outcome


def exchange(
    runtime: DataRuntime, row: int, parts: Iterable[tuple[float, ...]], is_reward: bool = False
) -> None:
    """Exchange, or raise `ActionFailed`. Each part is an item, a count, a giver and a taker."""
    numbers, context = [each for part in parts for each in part], runtime.zone.scratch.context
    runtime.zone.scratch.extras[: len(numbers)] = numbers
    outcome = exchange_extras(
        runtime.zone, row, len(numbers) // 4, NONE, is_reward, int(context.payer)
    )
    if outcome != Outcome.DONE:
        raise ActionFailed(outcome)
