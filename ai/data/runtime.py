"""`DataRuntime`: one zone's values as Python sees them, and the places that hold them."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ai.core.subjects import subject_handle
from ai.core.vocabulary import Parameter, Word
from ai.core.zone import AiZone
from ai.data.lookups import RecordWrites
from ai.data.record_names import RecordNames
from ai.data.transaction import Transaction
from ai.expressions.interpreter import formula_or_nan
from ai.scripting.routines import Routine, RoutineType
from ai.scripting.value_codec import ValueCodec
from world.agents.variables import variable_slot
from world.content.resolved.renames import Renames
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.collections import (
    MAX_COLLECTION_CHARS,
    CollectionValue,
    DataType,
    character_key,
    to_json,
)
from world.core.constants import NONE
from world.core.containers import ItemContainer, from_text, visible
from world.core.outcomes import ActionFailed, Outcome
from world.core.roles import Role
from world.core.values import MAX_NUMBER, ValueType, string_id
from world.entities.dirty_flags import mark_dirty
from world.entities.handles import NOBODY, row_even_if_dead
from world.events.outbox import OutboundType, emit_to_player
from world.gameplay.stats import set_variable
from world.jit import kernel
from world.parsing.diagnostics import KeyPath

_HELD_AS_TEXT = ValueType.TEXT, ValueType.CHARACTER, ValueType.RECORD


class TransactionInfo(NamedTuple):
    command: int  # its row in `Program.commands`
    is_writer: bool
    needs_body: bool


class Publication(NamedTuple):
    """Something for other zones. See `ai.data.channels`."""

    channel: str  # empty if it is addressed to characters alone
    characters: Sequence[int] | None  # None for everyone
    payload: Sequence[Any]


class DataContent(NamedTuple):
    """What the runtime needs of a zone's template."""

    spec: WorldSpec
    variables: list[dict[str, VariableSpec]]  # by kind
    actors: Mapping[int, bool]  # by the kind of a scenario's actor: whether it has an account
    transactions: Mapping[KeyPath, TransactionInfo]  # with the commands that are transactions
    # The conditions and prices of channels, quests and shops, as addresses, and their actions, as
    # rules.
    code: Mapping[KeyPath, int]
    descendants: Mapping[str, list[str]]  # by mob: those that extend it
    renames: Renames


class DataRuntime:
    def __init__(
        self, values: ValueCodec, content: DataContent, handlers: Mapping[str, Callable[..., None]]
    ) -> None:
        """`handlers` has the function that performs each kind of request."""
        self.values, self.zone, self.content, self.spec = values, values.zone, content, content.spec
        self._handlers = handlers
        self.record_names = RecordNames(content.spec.records, content.renames)
        self.loop_values: dict[str, float] = {}  # of the comprehensions that are running, by name
        self.loop_work = 0
        self.depth = 0  # of rules that Python has started from within others
        self.running: Transaction | None = None
        # What this step has done, for its report:
        self.written: RecordWrites = {}
        self.published: list[Publication] = []
        self.keys_made = 0
        self.queued = set[int]()  # the ids of players, or 0 for the zone, that may have a queue

    @property
    def transaction(self) -> Transaction:
        if self.running is None:  # an explanation evaluates rules outside any step
            raise ActionFailed(Outcome.UNAVAILABLE)
        return self.running

    def decode(self, number: float, of_type: DataType) -> Any:
        """Return a value as a collection would hold it. An entity or a place stays a number."""
        kind = of_type.type
        if kind.is_collection:
            if text := self.values.text(number):
                return from_text(text)
            return ItemContainer() if kind is ValueType.CONTAINER else CollectionValue.of(of_type)
        if kind is ValueType.ITEM:
            return self.values.text(self.values.name_of(number))
        if kind in _HELD_AS_TEXT or kind.is_name:
            return self.values.text(number)
        if kind is ValueType.TRUTH:
            return bool(number)
        return int(number) if abs(number) <= MAX_NUMBER and number == int(number) else number

    def read(self, number: float, of_type: DataType) -> Any:
        """Return a value as an expression sees it."""
        return visible(self.decode(number, of_type), self.spec.items)

    def encode(self, value: Any, of_type: DataType) -> float:
        if isinstance(value, CollectionValue | ItemContainer):
            return self.values.number_for(value.text)
        if isinstance(value, str):
            return self.values.number_for(value) if value or of_type.type is ValueType.TEXT else 0
        return float(value)

    def request(self, *parts: object) -> float:
        """Return the id of a request: the name of its handler, and then the handler's arguments."""
        return self.values.number_for(to_json(parts))

    def perform(self, row: int, request: float) -> int:
        name, *arguments = json.loads(self.values.text(request))
        try:
            self._handlers[name](self, row, *arguments)
        except ActionFailed as failure:
            return failure.outcome
        return Outcome.DONE

    def row_of(self, row: int, subject: float) -> int:
        """Return the row of an entity that a rule of `row` has named, even if it is dead."""
        if (found := _subject_row(self.zone, row, int(subject))) == NONE:
            raise ActionFailed(Outcome.NO_TARGET)
        return found

    def declaration(self, holder: int, name: str) -> VariableSpec:
        if (found := self.content.variables[self.zone.entities[holder].kind].get(name)) is None:
            raise ActionFailed(Outcome.NO_TARGET)
        return found

    def get(self, holder: int, name: str) -> Any:
        of_type = self.declaration(holder, name).data_type
        return self.decode(_read_variable(self.zone, holder, string_id(name)), of_type)

    def set(self, holder: int, name: str, value: Any) -> None:
        number = self.encode(value, self.declaration(holder, name).data_type)
        _write_variable(self.zone, holder, string_id(name), number)

    def holds(self, row: int, keys: KeyPath) -> bool:
        """Return whether the condition at those keys is true for an entity, or is left out."""
        return self.number(row, keys, 1.0) > 0

    def number(self, row: int, keys: KeyPath, otherwise: float) -> float:
        """Evaluate the expression at those keys, giving NaN if it fails."""
        address = self.content.code.get(keys, NONE)
        return otherwise if address == NONE else _formula(self.zone, row, address)

    def send(self, row: int, name: str, /, **fields: object) -> None:
        """Send a message to a player's client, as `send` does."""
        _send(self.zone, row, self.values.number_for(to_json([name, fields])))

    def is_player(self, row: int) -> bool:
        return bool(self.zone.entities[row].role == Role.PLAYER)

    def has_account(self, row: int) -> bool:
        entity = self.zone.entities[row]
        return self.is_player(row) and bool(
            self.content.actors.get(entity.kind, entity.id % 4 == 3)
        )

    def character(self, row: int) -> str:
        """Return a player as a character. A guest is none, since its id will be used again."""
        if not self.has_account(row):
            raise ActionFailed(
                Outcome.NEEDS_ACCOUNT if self.is_player(row) else Outcome.NO_CHARACTER
            )
        name = self.values.text(self.zone.relations[row].name)
        return character_key(name, int(self.zone.entities[row].id))


def check_fits(
    after: CollectionValue | ItemContainer, before: CollectionValue | ItemContainer, limit: int
) -> None:
    """Fail if a collection has grown too large. One that a lowered limit left so may shrink."""
    is_too_long = len(after.text) > max(MAX_COLLECTION_CHARS, len(before.text))
    if len(after) > max(limit, len(before)) or is_too_long:
        raise ActionFailed(Outcome.COLLECTION_FULL)


def known(member: Any) -> Any:
    """Return a value that is about to be stored, or fail if it is an unknown or huge number."""
    if isinstance(member, float) and not abs(member) <= MAX_NUMBER:
        raise ActionFailed(Outcome.UNKNOWN_NUMBER)
    return member


def raw_routine(arity: int, result: ValueType, run: Callable[..., float]) -> Routine:
    """Return a routine that calls `run(runtime, row, *numbers)`."""
    parameters = (Parameter("value", ValueType.NUMBER),) * arity
    return Routine(Word("data", parameters, "", run, result), RoutineType.DATA)


def typed_routine(types: list[DataType], result: DataType, function: Callable[..., Any]) -> Routine:
    """Return a routine for a function that takes and returns Python values."""

    def run(runtime: DataRuntime, row: int, *numbers: float) -> float:
        value = function(*map(runtime.read, numbers, types))
        unknown = math.nan if result.type is ValueType.NUMBER else 0
        return unknown if value is None else runtime.encode(value, result)

    return raw_routine(len(types), result.type, run)


@kernel
def _formula(zone: AiZone, row: int, address: int) -> float:
    return formula_or_nan(zone, row, address, 0.0, NOBODY)


@kernel
def _send(zone: AiZone, row: int, message: int) -> None:
    emit_to_player(zone, OutboundType.MESSAGE, row, 0, message)


@kernel
def _subject_row(zone: AiZone, row: int, subject: int) -> int:
    return row_even_if_dead(zone, subject_handle(zone, row, subject))


@kernel
def _read_variable(zone: AiZone, row: int, name: int) -> float:
    return zone.variables[variable_slot(zone, row, name), row]


@kernel
def _write_variable(zone: AiZone, row: int, name: int, value: float) -> None:
    set_variable(zone, row, variable_slot(zone, row, name), value)
    mark_dirty(zone, row)
