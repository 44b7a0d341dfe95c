"""The commands that a world defines. The step checks their arguments against its own content."""

import reprlib
from collections.abc import Mapping
from typing import Any

from ai.data import lookups
from ai.data.lookups import Answers, Needs
from ai.data.runtime import DataRuntime
from ai.data.transaction_runner import attempt
from ai.players.world_commands import run_command
from protocol.commands import REQUESTS, Command, WorldCommand
from server.sim.commands.bindings import BUILT_IN_COMMANDS
from server.sim.commands.targets import (
    INVALID_HANDLE,
    held_item,
    is_in_view,
    resolve_entity,
    resolve_item,
)
from server.sim.data.inputs import ZonePlayer
from world.content.checks.command_arguments import argument_error
from world.content.checks.command_overrides import arguments_for
from world.content.specs.commands import ArgumentSpec
from world.core.outcomes import CustomRefusal, Outcome, Refusal
from world.core.table_builder import index_by_name
from world.core.values import ValueType
from world.entities.handles import NOBODY


class CommandMustWait(Exception):
    """A command has done nothing, and must be given again with the answers to its `needs`."""

    def __init__(self, needs: Needs) -> None:
        self.needs, self.actions_done = needs, 0  # of a scenario's sequence


class WorldCommands:
    def __init__(self, zone: str, data: DataRuntime, players: Mapping[int, ZonePlayer]) -> None:
        spec = self._spec = data.spec
        self._data, self._values, self._players = data, data.values, players
        self.answers = Answers()  # for the next command that is a transaction
        self._numbers = {
            name: number
            for name, number in index_by_name(spec.commands).items()
            if spec.commands[name].is_in(zone)
        }
        self.replaced = {  # the built-in commands that the world replaces
            REQUESTS[name]: arguments_for(fields, each)
            for name, each in spec.commands.items()
            if name in BUILT_IN_COMMANDS
            and name in self._numbers
            and (fields := BUILT_IN_COMMANDS[name].fields) is not None
        }

    def execute_replacement(self, row: int, built_in: Command) -> Refusal | None:
        """Run the world's replacement for a built-in command.

        A field that the replacement has no argument for is refused, unless the field has its
        default value or the replacement takes no arguments at all.
        """
        name, argument_names = built_in.spec.name, self.replaced[type(built_in)]
        declared, arguments = self._spec.commands[name].args, dict[str, Any]()
        if argument_names is None:
            return _bad_argument(
                name, f"is this world's own command, which takes {', '.join(declared)}"
            )
        for field, value in vars(built_in).items() if declared else ():
            is_plain = field in ("tick", "seen_at") or (field, value) == ("tasks", "replace")
            if field in argument_names:
                arguments[argument_names[field]] = self._convert_field(
                    row, declared[argument_names[field]], value
                )
            elif not is_plain and value != getattr(type(built_in), field, None):
                return _bad_argument(field, f"is not taken by this world's own {name}")
        if (
            name == "cast"
            and "target" in argument_names
            and arguments[argument_names["target"]] is None
        ):
            arguments[argument_names["target"]] = int(self._values.zone.entities[row].id)
        return self.execute(row, WorldCommand(name, arguments))

    def execute(self, row: int, command: WorldCommand) -> Refusal | None:
        if command.name not in self._numbers:
            whole = "this zone" if command.name in self._spec.commands else "the world"
            return CustomRefusal("unknown_command", f"{whole} has no such command")
        if (info := self._data.content.transactions.get(("commands", command.name))) is None:
            return self._run(row, command)
        answers, self.answers = self.answers, Answers()
        with attempt(self._data, info, answers) as transaction:
            refusal = self._run(row, command)
        if transaction.is_waiting:
            raise CommandMustWait(transaction.needs)
        return refusal

    def _run(self, row: int, command: WorldCommand) -> Refusal | None:
        declared, zone = self._spec.commands[command.name].args, self._values.zone
        if unknown := [name for name in command.arguments if name not in declared]:
            known = ", ".join(declared) or "none"
            return _bad_argument(
                reprlib.repr(unknown[0]), f"is no argument of this; it has {known}"
            )
        zone.scratch.arguments[:] = 0  # or an earlier command's arguments would leak into the state
        for index, (name, argument) in enumerate(declared.items()):
            number = self._encode_argument(row, name, argument, command.arguments.get(name))
            if isinstance(number, Outcome | CustomRefusal):
                return number
            zone.scratch.arguments[index] = number
        outcome = run_command(zone, row, self._numbers[command.name])
        return None if outcome == Outcome.DONE else self._values.refusal(outcome)

    def _convert_field(self, row: int, argument: ArgumentSpec, value: object) -> object:
        """Convert the forms that only built-in commands accept: a player's name for an entity, and
        an instance's id for an item type."""
        values = self._values
        if argument.type == "entity" and isinstance(value, str):
            return values.client_id(resolve_entity(values.zone, self._players, value))
        if argument.type == "item" and isinstance(value, int):
            return values.display(resolve_item(values.zone, row, value), ValueType.ITEM)
        return value

    def _encode_argument(
        self, row: int, name: str, argument: ArgumentSpec, value: Any
    ) -> float | Refusal:
        zone = self._values.zone
        if value is None and argument.default is None:
            return _bad_argument(name, "is missing")
        if value is None and argument.type in ("entity", "place", "character"):
            return NOBODY
        value = argument.default if value is None else value
        if problem := argument_error(
            argument, value, self._spec, self._values.names[ValueType.DOOR]
        ):
            return _bad_argument(name, problem)
        if argument.type == "entity":
            handle = resolve_entity(zone, self._players, value)
            return handle if is_in_view(zone, row, handle) else Outcome.NO_TARGET
        if argument.type == "character":
            character = self._data.transaction.look_up((lookups.CHARACTER, value), "")
            return self._values.number_for(character) if character else Outcome.NO_CHARACTER
        if argument.type == "own_item":
            handle = held_item(zone, row, resolve_item(zone, row, value))
            kind = self._values.display(handle, argument.value_type)
            problem = argument_error(argument, kind, self._spec)
            return (
                Outcome.NO_ITEM
                if handle == INVALID_HANDLE
                else _bad_argument(name, problem)
                if problem
                else handle
            )
        return self._values.encode(value, argument.value_type, row)


def _bad_argument(name: str, problem: str) -> CustomRefusal:
    return CustomRefusal("bad_arguments", f"{name} {problem}")
