"""The variables in which the engine keeps state of its own. No rule can name them.

As variables, they are saved, carried through portals and reloaded with no code of their own. A
world has only those that its content needs.
"""

from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec

QUEUED_TRANSACTIONS = "_transactions"
MAX_QUEUED_FOR_PLAYER, MAX_QUEUED_FOR_ZONE = 256, 4096


def player_variables(spec: WorldSpec) -> dict[str, VariableSpec]:
    return _queue(spec, MAX_QUEUED_FOR_PLAYER)


def zone_variables(spec: WorldSpec) -> dict[str, VariableSpec]:
    return _queue(spec, MAX_QUEUED_FOR_ZONE)


def is_engine_variable(name: str) -> bool:
    return name in (QUEUED_TRANSACTIONS,)


def _queue(spec: WorldSpec, limit: int) -> dict[str, VariableSpec]:
    queue = VariableSpec(type="list", limit=limit, keep=True)
    return {QUEUED_TRANSACTIONS: queue} if spec.transactions else {}
