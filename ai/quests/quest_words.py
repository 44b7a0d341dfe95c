"""The terms and actions for quests."""

import math
from itertools import islice

from ai.data.runtime import DataRuntime
from ai.data.words import data_term, player_action
from ai.quests.dealings import kind_name, kinds_of, mob_to_talk_to
from ai.quests.quest_log import QuestLog
from world.core.constants import NONE
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import ValueType

MAX_OFFERS = 16  # in one message

_quest_test = data_term(ValueType.TRUTH, quest=ValueType.QUEST)
_quest_action = player_action(quest=ValueType.QUEST)


@_quest_test
def can_take(runtime: DataRuntime, row: int, quest: str) -> bool:
    """True if the player could take the quest now, wherever its giver is."""
    return runtime.is_player(row) and QuestLog(runtime, row).can_take(quest)


@_quest_test
def on_quest(runtime: DataRuntime, row: int, quest: str) -> bool:
    """True if the quest is in the player's log."""
    return QuestLog(runtime, row).is_taken(quest)


@_quest_test
def quest_ready(runtime: DataRuntime, row: int, quest: str) -> bool:
    """True if the player has done every step of the quest, and has yet to finish it."""
    return QuestLog(runtime, row).is_ready(quest)


@_quest_test
def quest_done(runtime: DataRuntime, row: int, quest: str) -> bool:
    """True if the player has ever finished the quest."""
    return QuestLog(runtime, row).is_done(quest)


@data_term(ValueType.NUMBER, quest=ValueType.QUEST, step=(ValueType.NUMBER, "1"))
def quest_progress(runtime: DataRuntime, row: int, quest: str, step: int) -> float:
    """How many the player has done of a step, which is numbered from 1, as the log shows it."""
    log = QuestLog(runtime, row)
    steps = dict(enumerate(log.describe(quest)["steps"] if log.is_taken(quest) else (), 1))
    return float(steps[step]["done"]) if step in steps else 0


@_quest_test
def near_giver(runtime: DataRuntime, row: int, quest: str) -> bool:
    """True if the quest's giver is near enough to talk to."""
    return mob_to_talk_to(runtime, row, runtime.spec.quests[quest].giver) != NONE


@_quest_test
def near_turn_in(runtime: DataRuntime, row: int, quest: str) -> bool:
    """True if the mob at which the quest is finished is near enough to talk to."""
    return mob_to_talk_to(runtime, row, runtime.spec.quests[quest].receiver) != NONE


@_quest_action
def take_quest(runtime: DataRuntime, row: int, quest: float) -> None:
    """Take a quest, at any distance from its giver."""
    QuestLog(runtime, row).take(runtime.values.text(quest))


@_quest_action
def finish_quest(runtime: DataRuntime, row: int, quest: float) -> None:
    """Hand over what was collected and get the rewards, at any distance."""
    log = QuestLog(runtime, row)
    log.advance()
    log.finish(runtime.values.text(quest))


@_quest_action
def abandon_quest(runtime: DataRuntime, row: int, quest: float) -> None:
    """Drop a quest and its progress. It can be taken again."""
    QuestLog(runtime, row).abandon(runtime.values.text(quest))


@_quest_action
def mark_quest_done(runtime: DataRuntime, row: int, quest: float) -> None:
    """Count a quest as finished, with no rewards and no `on_finish`, as a migration may need to."""
    QuestLog(runtime, row).mark_done(runtime.values.text(quest))


@player_action(quest=ValueType.QUEST, count=ValueType.AMOUNT, step=(ValueType.NUMBER, "1"))
def set_quest_progress(
    runtime: DataRuntime, row: int, quest: float, count: float, step: float
) -> None:
    """Put a quest in the log, with `count` of a step done, as a migration may need to. If the steps
    are in order, the earlier ones are done too. It tests no condition and runs no `on_take`."""
    if not (math.isfinite(count) and math.isfinite(step)):
        raise ActionFailed(Outcome.UNKNOWN_NUMBER)
    QuestLog(runtime, row).set_progress(runtime.values.text(quest), int(step) - 1, int(count))


@player_action(victim=ValueType.ENTITY)
def count_kill(runtime: DataRuntime, row: int, victim: float) -> None:
    """Count a mob towards the open `kill` steps. The quests module does this."""
    QuestLog(runtime, row).count("kill", kind_name(runtime, runtime.row_of(row, victim)))


@player_action(speaker=ValueType.ENTITY)
def talk_about_quests(runtime: DataRuntime, row: int, speaker: float) -> None:
    """Count a mob towards the open `talk` steps, and send the quests that it offers or awaits. The
    quests module does this."""
    log, other = QuestLog(runtime, row), runtime.row_of(row, speaker)
    log.count("talk", kind := kind_name(runtime, other))
    quests = runtime.spec.quests
    awaited = [e for e in log.taken if kind in kinds_of(runtime, quests[e].receiver or "?")]
    given = (name for name, e in quests.items() if e.giver and kind in kinds_of(runtime, e.giver))
    offered = list(islice(filter(log.can_take, given), MAX_OFFERS))
    if kind and (offered or awaited):
        runtime.send(
            row,
            "quest_giver",
            speaker=int(runtime.zone.entities[other].id),
            offers=[*map(log.describe, offered)],
            awaits=awaited,
        )


@player_action()
def check_quests(runtime: DataRuntime, row: int) -> None:
    """Test the open steps that are not `kill` or `talk`. The quests module does this."""
    QuestLog(runtime, row).advance()
