"""What one line of a brain can refer to, and a record of what it did refer to."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ai.compiler.parser import BrainError
from ai.compiler.symbols.symbol_table import SymbolTable
from world.content.resolved.inheritance import Located
from world.content.specs.reasoning import FuzzySpec, NetworkSpec
from world.core.collections import DataType
from world.core.roles import Role
from world.core.values import ValueType
from world.events.event_types import EventType
from world.parsing.diagnostics import KeyPath

DiagnosticSink = Callable[[KeyPath, str], None]

UNEQUAL_TEXTS = "unlike texts"  # the `Usage.word` of a comparison of two different literals


class ConstantPoint(NamedTuple):
    """A point whose coordinates are known at compile time."""

    x: float
    y: float
    slack: float | None  # how near to the point a body must get; None if no body goes there


class Usage(NamedTuple):
    """One use of an action, a term or an event, with at most one of the names it was given."""

    word: str
    type: ValueType | None
    name: str
    keys: KeyPath
    state: str  # the state in which it is written
    point: ConstantPoint | None = None


@dataclass
class Scope:
    symbols: SymbolTable
    error: DiagnosticSink
    warn: DiagnosticSink
    params: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, ValueType] = field(default_factory=dict)
    facts: Collection[str] = ()
    states: Collection[str] = ()
    actors: Mapping[str, int] = field(default_factory=dict)  # handles, by name
    fuzzy: Mapping[str, Located[FuzzySpec]] = field(default_factory=dict)
    networks: Mapping[str, Located[NetworkSpec]] = field(default_factory=dict)
    # The searches, goals and networks that the brain defines.
    brain_names: Mapping[ValueType, Collection[str]] = field(default_factory=dict)
    is_controller: bool = False  # a zone controller has no body, and uses the zone's vars and facts
    is_player: bool = False
    role: Role = Role.MOB
    has_place: bool = True
    in_scenario: bool = False
    usages: list[Usage] = field(default_factory=list)
    # The compiler's current position:
    keys: KeyPath = ()
    state: str = ""
    depth: int = 0  # the nesting depth of `state`
    events: Collection[EventType] = ()
    word: str = ""
    has_it: bool = False
    uses_of_it: int = 0  # a running count; each filter must raise it
    filter_depth: int = 0
    # The arguments of the world's command that is being compiled, in order.
    arguments: Mapping[str, ValueType] = field(default_factory=dict)
    choices: Mapping[str, list[str]] = field(default_factory=dict)  # each argument's `one_of`
    # The words after `old.`, in order. Set only in a migration.
    old_values: Mapping[str, DataType] | None = None
    # The brain's beliefs, in order. Set only in a GOAP operator or goal.
    beliefs: Mapping[str, ValueType] = field(default_factory=dict)
    in_transaction: bool = False
    writes_records: bool = False  # one of the transaction's rules so far does
    lets: Mapping[str, tuple[DataType, int]] = field(default_factory=dict)  # each with its address
    loops: Mapping[str, DataType] = field(default_factory=dict)  # the comprehensions' variables
    assigned: str = ""  # the target of the assignment being compiled
    precondition: str = ""  # "cost" or "requirement", while one of those is being compiled
    limits_text: bool = False  # the text will be spoken or stored, so its length is limited

    @property
    def listener(self) -> str:
        """The name for this scope's owner in `EventType.listeners`."""
        return "triggers" if self.is_controller else "players" if self.is_player else "mobs"

    def record_usage(self, of_type: ValueType | None = None, name: str = "") -> None:
        self.usages.append(Usage(self.word, of_type, name, self.keys, self.state))

    def record_comparison(self, left: str, right: str) -> None:
        """Record a comparison of two literal texts, if they differ."""
        if left != right:
            self.usages.append(Usage(UNEQUAL_TEXTS, None, f"{left} and {right}", self.keys, ""))

    @contextmanager
    def catch_errors(self, keys: KeyPath) -> Iterator[None]:
        """Report a compile error in the block at `keys`, and carry on after the block."""
        self.keys, has_it = keys, self.has_it
        try:
            yield
        except BrainError as error:
            self.error(keys, str(error))
        except RecursionError:
            self.error(keys, "this is nested too deeply")
        self.has_it, self.limits_text = has_it, False
