"""Runs a player's command as an action, under the same checks as a mob's action."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

from ai.actions.dispatch import ACTION_NUMBERS, IS_INSTANT, check_action, run_action
from ai.compiler.listing import Listing
from ai.core.scratch import begin_think
from ai.core.zone import AiZone
from ai.data.lookups import Answers
from ai.data.runtime import DataRuntime
from ai.players.dialogues import choose_reply, refresh_page
from ai.players.world_commands import drop_command_tasks
from ai.scripting.bound_actions import BoundAction, stage_action
from protocol import commands
from server.sim.commands.bindings import BINDINGS, BINDINGS_BY_ACTION
from server.sim.commands.declining import decline_invitation, decline_trade
from server.sim.commands.ignore_list import edit_ignore_list, latest_inviter
from server.sim.commands.scenario_commands import (
    client_arguments,
    command_name,
    needs_server_only_argument,
)
from server.sim.commands.world_commands import CommandMustWait, WorldCommands
from server.sim.data.inputs import ZonePlayer
from world.agents.task_queue import COMMAND, Insertion, add_task, clear_tasks, has_room_for_tasks
from world.core.outcomes import CustomRefusal, Outcome, Refusal
from world.events.event_queue import wake_brain
from world.jit import kernel

_INSERTIONS = {each.name.lower(): each.value for each in Insertion}
_AT_ONCE, _REPLACE = Insertion.AT_ONCE.value, Insertion.REPLACE.value
_NEEDS_NO_BODY = tuple(  # by action: whether a dead or stunned player can do it
    number in BINDINGS_BY_ACTION and not BINDINGS_BY_ACTION[number].command.spec.needs_body
    for number in ACTION_NUMBERS.values()
)


def task_command_name(listing: Listing, action: int, origin: float) -> str:
    """Return the name of the command with which a client asked for a task."""
    if origin >= 0:
        return str(listing.rule_sources[int(origin)].keys[1])
    return command_name(action)


class CommandDispatcher:
    def __init__(self, zone: str, data: DataRuntime, players: Mapping[int, ZonePlayer]) -> None:
        self._zone, self._values, self._players = data.zone, data.values, players
        self._world_commands = WorldCommands(zone, data, players)

    @contextmanager
    def answering(self, answers: Answers) -> Iterator[None]:
        """Give the answers to the first command in the block that is a transaction."""
        self._world_commands.answers = answers
        try:
            yield
        finally:
            self._world_commands.answers = Answers()

    def execute(self, row: int, command: commands.Command) -> Refusal | None:
        """Run a command, and return its refusal or None. A refused command changes nothing."""
        kind = type(command)
        if kind in self._world_commands.replaced:
            return self._world_commands.execute_replacement(row, command)
        if kind in HANDLERS:
            return HANDLERS[kind](self, row, command)
        return self._run_as_action(row, command)

    def execute_sequence(
        self, row: int, actions: Sequence[BoundAction | commands.Command]
    ) -> Refusal | None:
        """Run a scenario's actions in order, and return the first refusal or None.

        Once an action has become a task, the rest are queued behind it and checked only when they
        run. Until then, a player's action runs as the client's command for it, if there is one.
        """
        has_task, is_player = False, any(each.row == row for each in self._players.values())
        for done, action in enumerate(actions):
            try:
                if not isinstance(action, BoundAction):
                    refusal = self.execute(row, action)
                elif is_player and not has_task and self._has_command(row, action):
                    refusal = self._execute_as_client(row, action, len(actions) > 1)
                else:
                    refusal = self._execute_action(row, action, has_task)
            except CommandMustWait as waiting:
                waiting.actions_done = done
                raise
            if refusal:
                return refusal
            has_task |= isinstance(action, BoundAction) and not IS_INSTANT[action.action]
        return None

    def _execute_action(
        self, row: int, action: BoundAction, is_behind_task: bool
    ) -> Refusal | None:
        stage_action(self._zone, action)
        if is_behind_task:
            return self._refusal(_append_order(self._zone, row))
        insertion = _AT_ONCE if IS_INSTANT[action.action] else _REPLACE
        return self._refusal(_execute_order(self._zone, row, insertion))

    def _has_command(self, row: int, action: BoundAction) -> bool:
        binding = BINDINGS_BY_ACTION.get(action.action)
        return binding is not None and (
            binding.command in self._world_commands.replaced
            or not needs_server_only_argument(self._values, row, action)
        )

    def _execute_as_client(
        self, row: int, action: BoundAction, is_one_of_many: bool
    ) -> Refusal | None:
        name, arguments = command_name(action.action), client_arguments(self._values, row, action)
        if is_one_of_many and BINDINGS_BY_ACTION[action.action].has_tasks_field:
            arguments["tasks"] = (
                "replace"  # or an older task would run between this one and the next
            )
        if name == "cast" and action.x:  # an actor's `lag`
            arguments["seen_at"] = max(float(self._zone.clock.tick) - 1 - action.x, 0.0)
        try:
            return self.execute(
                row, cast("commands.Command", commands.read_request(name, arguments))
            )
        except commands.BadRequest as error:
            return CustomRefusal(error.reason, str(error))

    def _refusal(self, outcome: int) -> Refusal | None:
        return None if outcome <= Outcome.DONE else self._values.refusal(outcome)

    def _run_as_action(self, row: int, command: Any, rewind: float = 0.0) -> Refusal | None:
        binding = BINDINGS[type(command)]
        action = binding.to_action(self._values, self._players, row, command)
        if rewind:
            action = action._replace(x=rewind)
        if binding.has_tasks_field:
            insertion = _INSERTIONS[command.tasks]
        else:
            insertion = _AT_ONCE if IS_INSTANT[action.action] else _REPLACE
        stage_action(self._zone, action)
        outcome = _execute_order(self._zone, row, insertion)
        return self._refusal(outcome) if outcome else None

    def _accept(self, row: int, command: commands.Accept) -> Refusal | None:
        if command.target is None:
            command = commands.Accept(latest_inviter(self._values, row))
        return self._run_as_action(row, command)

    def _cast(self, row: int, command: commands.Cast) -> Refusal | None:
        if command.seen_at is None:
            return self._run_as_action(row, command)
        age = int(self._zone.clock.tick) - 1 - command.seen_at
        rewind = min(max(age, 0.0), float(self._zone.catalog.settings.max_rewind))
        return self._run_as_action(row, command, rewind)

    def _choose(self, row: int, command: commands.Choose) -> Refusal | None:
        return self._refusal(choose_reply(self._zone, row, command.turn, command.choice))

    def _refresh_talk(self, row: int, command: commands.RefreshTalk) -> Refusal | None:
        return self._refusal(refresh_page(self._zone, row))

    def _decline_invite(self, row: int, command: commands.DeclineInvite) -> Refusal | None:
        return self._refusal(decline_invitation(self._zone, row, command.target))

    def _decline_trade(self, row: int, command: commands.DeclineTrade) -> Refusal | None:
        return self._refusal(decline_trade(self._zone, self._players, row, command.target))

    def _edit_ignore_list(
        self, row: int, command: commands.Ignore | commands.Unignore
    ) -> Refusal | None:
        return edit_ignore_list(self._values, self._players, row, command)

    def _run_world_command(self, row: int, command: commands.WorldCommand) -> Refusal | None:
        return self._world_commands.execute(row, command)


# The commands that need more than their declared action, or that have none.
HANDLERS: dict[type[commands.Command], Callable[[CommandDispatcher, int, Any], Refusal | None]] = {
    commands.Accept: CommandDispatcher._accept,
    commands.Cast: CommandDispatcher._cast,
    commands.Choose: CommandDispatcher._choose,
    commands.RefreshTalk: CommandDispatcher._refresh_talk,
    commands.DeclineInvite: CommandDispatcher._decline_invite,
    commands.DeclineTrade: CommandDispatcher._decline_trade,
    commands.Ignore: CommandDispatcher._edit_ignore_list,
    commands.Unignore: CommandDispatcher._edit_ignore_list,
    commands.WorldCommand: CommandDispatcher._run_world_command,
}


@kernel
def _execute_order(zone: AiZone, row: int, insertion: int) -> int:
    """Run or queue the action staged in `external_task`. Return 0, or the `Outcome` that
    refuses it. The action is checked before any task is dropped to make way for it."""
    order, entity = zone.scratch.external_task, zone.entities[row]
    if not (entity.handle or _NEEDS_NO_BODY[order.action]):
        return Outcome.DEAD
    begin_think(zone.scratch, row)
    order.started, order.rule = False, COMMAND
    if insertion == Insertion.AT_ONCE:
        if entity.stunned and not _NEEDS_NO_BODY[order.action]:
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
    elif insertion == Insertion.FRONT and has_room_for_tasks(zone, row, 1):
        drop_command_tasks(zone, row)
    return _add_order(
        zone, row, zone.task_queues[row].task_count if insertion == Insertion.BACK else 0
    )


@kernel
def _append_order(zone: AiZone, row: int) -> int:
    return _add_order(zone, row, zone.task_queues[row].task_count)


@kernel
def _add_order(zone: AiZone, row: int, slot: int) -> int:
    if not has_room_for_tasks(zone, row, 1):
        return Outcome.TOO_MANY_TASKS
    order = zone.scratch.external_task
    task = add_task(zone, row, slot, order.action, COMMAND)
    task.subject, task.choice = order.subject, order.choice
    task.amount, task.x, task.y = order.amount, order.x, order.y
    return 0
