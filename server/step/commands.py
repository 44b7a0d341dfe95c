"""A player's command becomes a task, under the same checks as a mob's."""

from collections.abc import Mapping
from typing import assert_never

from ai.actions.dispatch import ACTION_NUMBERS, check_action
from ai.zone import ThinkingZone
from protocol.commands import Attack, MoveTo, Stop, Use, Wait
from server.step.inputs import Player
from world.catalog import NONE
from world.compiled import Table, Tables, compiled, kernel, new_table
from world.entities import NOBODY, row_of
from world.outcomes import Outcome
from world.tasks import COMMAND, Insertion, clear_tasks, make_room
from world.zone import Task

_INSERTIONS = {each.name.lower(): each.value for each in Insertion}


class Scratch(Tables):
    draft: Table[Task]  # one; it is checked before anything on the task list makes way for it


def command_behind(action: int) -> str:
    """The name under which a client asked for a task."""
    name = list(ACTION_NUMBERS)[action]
    return "use" if name == "eat" else name


class Dispatcher:
    def __init__(
        self, zone: ThinkingZone, players: Mapping[int, Player], items: Mapping[str, int]
    ) -> None:
        self._zone, self._players, self._items = zone, players, items
        self._scratch = Scratch(draft=new_table(Task, 1))

    def obey(self, row: int, command: MoveTo | Attack | Use | Wait | Stop) -> Outcome | None:
        """Returns the refusal, if there is one. A refused command changes nothing."""
        target, target_row, amount, x, y, choice = 0, NONE, 0.0, 0.0, 0.0, 0
        match command:
            case MoveTo():
                action, x, y = "move_to", command.x, command.y
            case Attack():
                action, target = "attack", command.target
                if player := self._players.get(target):
                    target_row = player.row
            case Use():
                action, choice = "eat", self._items.get(command.item, NONE)
            case Wait():
                action, amount = "wait", command.seconds
            case Stop():
                _stop(self._zone, row)
                return None
            case _:
                assert_never(command)
        zone, scratch = self._zone, self._scratch
        _draft(zone, scratch, ACTION_NUMBERS[action], target, target_row, amount, x, y, choice)
        outcome = _add_draft(zone, scratch, row, _INSERTIONS[command.tasks])
        return Outcome(outcome) if outcome else None


@kernel
def _draft(
    zone: ThinkingZone,
    scratch: Scratch,
    action: int,
    target: int,
    target_row: int,
    amount: float,
    x: float,
    y: float,
    choice: int,
) -> None:
    """Every argument is set, so that nothing of an earlier command gets into the state."""
    task = scratch.draft[0]
    task.action, task.rule, task.subject = action, COMMAND, _handle_of(zone, target, target_row)
    task.amount, task.x, task.y, task.choice = amount, x, y, choice


@compiled
def _handle_of(zone: ThinkingZone, entity_id: int, player_row: int) -> int:
    row = row_of(zone, entity_id // 2) if player_row == NONE else player_row
    return (
        zone.entities[row].handle if row != NONE and zone.entities[row].id == entity_id else NOBODY
    )


@kernel
def _add_draft(zone: ThinkingZone, scratch: Scratch, row: int, insertion: int) -> int:
    if zone.entities[row].handle == NOBODY:
        return Outcome.DEAD.value
    outcome: int = check_action(scratch.draft[0].action, (zone, row, scratch.draft[0]))
    if outcome == Outcome.RUNNING:
        slot = make_room(zone, row, 1, insertion)
        if slot == NONE:
            return Outcome.TOO_MANY_TASKS.value
        zone.tasks[slot, row] = scratch.draft[0]
    return outcome


@kernel
def _stop(zone: ThinkingZone, row: int) -> None:
    clear_tasks(zone, row)
