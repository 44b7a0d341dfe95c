"""What one line of a brain can refer to, and a record of what it did refer to."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ai.compiler.parser import BrainError
from ai.compiler.symbols.symbol_table import SymbolTable
from world.content.resolved.inheritance import Located
from world.content.specs.reasoning import FuzzySpec, NetworkSpec
from world.core.roles import Role
from world.core.values import ValueType
from world.events.event_types import EventType
from world.parsing.diagnostics import KeyPath

DiagnosticSink = Callable[[KeyPath, str], None]

UNEQUAL_TEXTS = "unlike texts"  # the word of a `Usage`


class ConstantPoint(NamedTuple):
    """A point that is written out."""

    x: float
    y: float
    slack: float | None  # how near to it a body has to stand; None if none has to


class Usage(NamedTuple):
    """A use of an action, a term or an event, with one name among its arguments, or with none."""

    word: str
    type: ValueType | None
    name: str
    keys: KeyPath
    state: str  # in which it is written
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
    actors: Mapping[str, int] = field(default_factory=dict)  # their handles
    fuzzy: Mapping[str, Located[FuzzySpec]] = field(default_factory=dict)
    networks: Mapping[str, Located[NetworkSpec]] = field(default_factory=dict)
    brain_names: Mapping[ValueType, Collection[str]] = field(default_factory=dict)  # its brain's
    is_controller: bool = False  # its variables and facts are the zone's, and it has no body
    is_player: bool = False
    role: Role = Role.MOB
    has_place: bool = True
    in_scenario: bool = False
    usages: list[Usage] = field(default_factory=list)
    # Where the compiler has got to:
    keys: KeyPath = ()
    state: str = ""
    depth: int = 0  # of that state
    events: Collection[EventType] = ()
    word: str = ""
    has_it: bool = False
    uses_of_it: int = 0  # so far; a filter must add to them
    filter_depth: int = 0
    arguments: Mapping[str, ValueType] = field(
        default_factory=dict
    )  # of a world's command, in order
    choices: Mapping[str, list[str]] = field(default_factory=dict)  # the `one_of` of each of those
    beliefs: Mapping[str, ValueType] = field(
        default_factory=dict
    )  # in order, in an operator or a goal
    assigned: str = ""  # what stands before the `=`
    is_cost: bool = False
    limits_text: bool = False  # it is to be said or stored

    @property
    def listener(self) -> str:
        """As `world.events.event_types` has it."""
        return "triggers" if self.is_controller else "players" if self.is_player else "mobs"

    def record_usage(self, of_type: ValueType | None = None, name: str = "") -> None:
        self.usages.append(Usage(self.word, of_type, name, self.keys, self.state))

    def record_comparison(self, left: str, right: str) -> None:
        """Of two texts that are written out."""
        if left != right:
            self.usages.append(Usage(UNEQUAL_TEXTS, None, f"{left} and {right}", self.keys, ""))

    @contextmanager
    def catch_errors(self, keys: KeyPath) -> Iterator[None]:
        """A fault within ends the block, and no more."""
        self.keys, has_it = keys, self.has_it
        try:
            yield
        except BrainError as error:
            self.error(keys, str(error))
        except RecursionError:
            self.error(keys, "this is nested too deeply")
        self.has_it, self.limits_text = has_it, False
