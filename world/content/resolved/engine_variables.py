"""The variables in which the engine keeps state of its own. No rule can name them.

As variables, they are saved, carried through portals and reloaded with no code of their own. A
world has only those that its content needs.
"""

from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec

QUEUED_TRANSACTIONS = "_transactions"
# By quest, and by a quest with the name of one of its steps: how far that step has come.
QUEST_PROGRESS = "_quests"
QUESTS_DONE = "_quests_done"  # by quest: the day on which it was last finished
QUEST_COUNT, WATCHED_QUEST_COUNT = "_quest_count", "_watched_quest_count"  # for compiled code

_ALL = QUEUED_TRANSACTIONS, QUEST_PROGRESS, QUESTS_DONE, QUEST_COUNT, WATCHED_QUEST_COUNT

MAX_QUEUED_FOR_PLAYER, MAX_QUEUED_FOR_ZONE = 256, 4096


def player_variables(spec: WorldSpec) -> dict[str, VariableSpec]:
    found = _queue(spec, MAX_QUEUED_FOR_PLAYER)
    if spec.quests:
        found |= dict.fromkeys((QUEST_PROGRESS, QUESTS_DONE), VariableSpec(type="map"))
        found |= dict.fromkeys((QUEST_COUNT, WATCHED_QUEST_COUNT), VariableSpec(default=0))
    return found


def zone_variables(spec: WorldSpec) -> dict[str, VariableSpec]:
    return _queue(spec, MAX_QUEUED_FOR_ZONE)


def is_engine_variable(name: str) -> bool:
    return name in _ALL


def _queue(spec: WorldSpec, limit: int) -> dict[str, VariableSpec]:
    queue = VariableSpec(type="list", limit=limit, keep=True)
    return {QUEUED_TRANSACTIONS: queue} if spec.transactions else {}
