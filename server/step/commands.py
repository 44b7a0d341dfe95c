"""A player's command becomes a task, under the same checks as a mob's."""

from collections.abc import Mapping
from typing import assert_never

from ai.actions.dispatch import ACTION_NUMBERS, check_action
from ai.zone import ThinkingZone
from protocol.commands import Attack, MoveTo, Stop, Use, Wait
from server.step.inputs import Player
from world.catalog import NONE
from world.compiled import Table, kernel, new_table
from world.entities import NOBODY, ROW_BITS
from world.outcomes import Outcome
from world.tasks import COMMAND, Insertion, clear_tasks, make_room
from world.zone import ARGUMENTS, Task


def command_behind(action: int) -> str:
    """The name under which a client asked for a task."""
    name = list(ACTION_NUMBERS)[action]
    return "use" if name == "eat" else name


class Dispatcher:
    def __init__(
        self, zone: ThinkingZone, players: Mapping[int, Player], items: Mapping[str, int]
    ) -> None:
        self._zone, self._players, self._items = zone, players, items
        self._draft = new_table(Task, 1)
        self._draft["rule"] = COMMAND
        self._fields = {name: self._draft[name] for name in ("action", *ARGUMENTS)}

    def obey(self, row: int, command: MoveTo | Attack | Use | Wait | Stop) -> Outcome | None:
        """Returns the refusal, if there is one. A refused command changes nothing."""
        match command:
            case Stop():
                _stop(self._zone, row)
                return None
            case MoveTo():
                self._write("move_to", x=command.x, y=command.y)
            case Attack():
                self._write("attack", subject=self._handle_of(command.target))
            case Use():
                self._write("eat", choice=self._items.get(command.item, NONE))
            case Wait():
                self._write("wait", amount=command.seconds)
            case _:
                assert_never(command)
        outcome = _add_task(self._zone, row, self._draft, Insertion[command.tasks.upper()].value)
        return None if outcome == Outcome.RUNNING else Outcome(outcome)

    def _write(self, action: str, **arguments: float) -> None:
        """Every field is set, so that nothing of an earlier command gets into the state."""
        self._fields["action"][0] = ACTION_NUMBERS[action]
        for name in ARGUMENTS:
            self._fields[name][0] = arguments.get(name, 0)

    def _handle_of(self, entity_id: int) -> int:
        if player := self._players.get(entity_id):
            return int(self._zone.entities["handle"][player.row])
        ids, row = self._zone.entities["id"], entity_id // 2 % (1 << ROW_BITS)
        return entity_id // 2 if row < len(ids) and ids[row] == entity_id else NOBODY


@kernel
def _add_task(zone: ThinkingZone, row: int, draft: Table[Task], insertion: int) -> int:
    if zone.entities[row].handle == NOBODY:
        return Outcome.DEAD.value
    outcome: int = check_action(draft[0].action, (zone, row, draft[0]))
    if outcome == Outcome.RUNNING:
        slot = make_room(zone, row, 1, insertion)
        if slot == NONE:
            return Outcome.TOO_MANY_TASKS.value
        zone.tasks[slot, row] = draft[0]
    return outcome


@kernel
def _stop(zone: ThinkingZone, row: int) -> None:
    clear_tasks(zone, row)
