"""A player's command becomes an action, under the same checks as a mob's."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from ai.actions.dispatch import ACTION_NUMBERS, IS_INSTANT, check_action, run_action
from ai.reach import ability_slot
from ai.scripts.bridge import set_order
from ai.scripts.handles import Action
from ai.scripts.values import Values
from ai.subjects import SELF
from ai.workspace import begin_thought
from ai.zone import ThinkingZone
from protocol import commands
from server.step.inputs import Player
from world.catalog import NONE
from world.compiled import kernel
from world.entities import NOBODY, last_handle, row_of
from world.events import wake_brain
from world.outcomes import Outcome
from world.tasks import COMMAND, Insertion, add_task, clear_tasks, has_room
from world.values import id_of

FOLLOWING_GAP = 2.0
GONE = 1  # a handle that no entity has, and that is not NOBODY

_INSERTIONS = {each.name.lower(): each.value for each in Insertion}
_TALK = "stop", "say", "shout", "whisper", "invite", "accept", "leave"  # even of the dead
_IS_TALK = tuple(name in _TALK for name in ACTION_NUMBERS)


def command_behind(action: int) -> str:
    """The name under which a client asked for a task."""
    name = list(ACTION_NUMBERS)[action]
    return "use" if name == "eat" else name


class Dispatcher:
    def __init__(self, values: Values, players: Mapping[int, Player]) -> None:
        self._zone, self._values, self._players = values.zone, values, players

    def obey(self, row: int, command: commands.Command) -> Outcome | None:
        """Returns the refusal, if there is one. A refused command changes nothing."""
        if isinstance(command, commands.Deed):
            action, insertion = self._deed(row, command), _INSERTIONS[command.tasks]
        else:
            action, insertion = self._gesture(command), Insertion.AT_ONCE.value
        set_order(self._zone, *action)
        outcome = _obey(self._zone, row, insertion)
        return Outcome(outcome) if outcome else None

    def direct(self, row: int, actions: Sequence[Action]) -> Outcome | None:
        """As a sequence. Once one has become a task, the rest follow it, unchecked until then."""
        insertion = Insertion.AT_ONCE
        for action in actions:
            if insertion is Insertion.AT_ONCE and not IS_INSTANT[action.action]:
                insertion = Insertion.REPLACE
            set_order(self._zone, *action)
            if insertion is Insertion.BACK:
                outcome = _append(self._zone, row)
            else:
                outcome = _obey(self._zone, row, insertion.value)
            if outcome:
                return Outcome(outcome)
            insertion = Insertion.BACK if insertion is Insertion.REPLACE else insertion
        return None

    def _deed(self, row: int, command: commands.Deed) -> Action:
        match command:
            case commands.MoveTo(x=x, y=y):
                return Action(ACTION_NUMBERS["move_to"], x=x, y=y)
            case commands.Attack(target=target, using=using):
                return self._action(
                    "attack", target, -1 if using is None else self._bits(row, using)
                )
            case commands.Cast(ability=ability, target=target):
                on = SELF if target is None else self._handle(target)
                return Action(ACTION_NUMBERS["cast"], on, id_of(ability))
            case commands.Follow(target=target):
                return self._action("follow", target, 0, FOLLOWING_GAP)
            case commands.Use(item=item):
                return self._action("eat", None, id_of(item))
            case commands.Give(target=target, item=item, count=count):
                return self._action("give", target, id_of(item), count)
            case commands.PickUp(target=target):
                return self._action("pick_up", target)
            case commands.Wait(seconds=seconds):
                return self._action("wait", None, 0, seconds)
        assert_never(command)

    def _gesture(self, command: commands.Gesture) -> Action:
        match command:
            case commands.Say(text=text) | commands.Shout(text=text):
                name = "say" if isinstance(command, commands.Say) else "shout"
                return self._action(name, None, self._values.number_for(text))
            case commands.Whisper(target=target, text=text):
                return self._action("whisper", target, self._values.number_for(text))
            case commands.Drop(item=item, count=count):
                return self._action("drop", None, id_of(item), count)
            case commands.Invite(target=target):
                return self._action("invite", target)
            case commands.Accept(target=inviter):
                return self._action("accept", inviter)
            case commands.LeaveParty():
                return self._action("leave", None)
            case commands.Stop():
                return self._action("stop", None)
        assert_never(command)

    def _action(
        self, name: str, target: int | str | None, choice: int = 0, amount: float = 0
    ) -> Action:
        subject = NOBODY if target is None else self._handle(target)
        return Action(ACTION_NUMBERS[name], subject, choice, amount)

    def _handle(self, target: int | str) -> int:
        if isinstance(target, str):
            wanted = commands.folded(target)
            named = (c for c, each in self._players.items() if commands.folded(each.name) == wanted)
            target = next(named, 0)
        player = self._players.get(target)
        return _handle_of(self._zone, target, player.row if player else NONE)

    def _bits(self, row: int, abilities: list[str]) -> int:
        """None at all, if it lacks one of them."""
        slots = {ability_slot(self._zone, row, id_of(name)) for name in abilities}
        return 0 if NONE in slots else sum(1 << slot for slot in slots)


@kernel
def _handle_of(zone: ThinkingZone, entity_id: int, player_row: int) -> int:
    row = row_of(zone, entity_id // 2) if player_row == NONE else player_row
    is_there = row != NONE and zone.entities[row].id == entity_id
    return last_handle(zone, row) if is_there else GONE


@kernel
def _obey(zone: ThinkingZone, row: int, insertion: int) -> int:
    """Do `space.order`. It is checked before anything on the task list makes way for it."""
    order, entity = zone.space.order, zone.entities[row]
    if not (entity.handle or _IS_TALK[order.action]):
        return Outcome.DEAD
    begin_thought(zone.space, row)
    order.started = False
    if insertion == Insertion.AT_ONCE:
        if entity.stunned and not _IS_TALK[order.action]:
            return Outcome.STUNNED
        outcome = run_action(zone, row, order)
        if entity.handle:
            wake_brain(zone, row)
        return 0 if outcome == Outcome.DONE else outcome
    outcome = check_action(zone, row, order)
    if outcome != Outcome.RUNNING:
        return outcome
    if insertion == Insertion.REPLACE:
        clear_tasks(zone, row)
    return _add_order(zone, row, zone.agendas[row].task_count if insertion == Insertion.BACK else 0)


@kernel
def _append(zone: ThinkingZone, row: int) -> int:
    return _add_order(zone, row, zone.agendas[row].task_count)


@kernel
def _add_order(zone: ThinkingZone, row: int, slot: int) -> int:
    if not has_room(zone, row, 1):
        return Outcome.TOO_MANY_TASKS
    order = zone.space.order
    task = add_task(zone, row, slot, order.action, COMMAND)
    task.subject, task.choice = order.subject, order.choice
    task.amount, task.x, task.y = order.amount, order.x, order.y
    return 0
