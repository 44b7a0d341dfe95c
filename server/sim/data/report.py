"""The report that a step returns: command results, outbound events and changes to players."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.data.lookups import Needs, RecordWrites
from ai.data.runtime import Publication
from server.sim.data.character import Character
from server.sim.data.inputs import PlayerCommand, ScenarioCommand
from world.core.outcomes import Refusal
from world.parsing.diagnostics import Diagnostic


class CommandResult(NamedTuple):
    character: int
    sequence: int
    refusal: Refusal | None


class ReportedEvent(NamedTuple):
    """A `OutboundEvent` as a tuple, for the few events that Python handles."""

    what: int
    row: int
    subject: int
    other: int
    choice: int
    amount: float
    name: int
    x: float
    y: float
    flag: bool
    detail: float


class TransferRequest(NamedTuple):
    """A player has entered a portal, or a rule has sent it to another zone."""

    to: str
    arrive: tuple[float, float] | None = None  # None means the zone's entry
    cause: str = "portal"  # the command that its client is told has failed, if it is refused
    is_locked_out: bool = False
    refusal: Refusal | None = None  # the player does not meet the portal's conditions


class ResetRequest(NamedTuple):
    zone: str
    character: int  # whose copy to reset, unless the request comes from within a copy


@dataclass
class StepReport:
    answers: list[CommandResult] = field(default_factory=list)
    script_faults: list[Diagnostic] = field(default_factory=list)
    departed: dict[int, Character] = field(default_factory=dict)
    set_aside: dict[int, Character] = field(default_factory=dict)  # what did not fit, by character
    # Bits of `world.events.outbox.PrivateChange`, by character.
    changes: dict[int, int] = field(default_factory=dict)
    transfers: dict[int, TransferRequest] = field(default_factory=dict)  # by character
    resets: list[ResetRequest] = field(default_factory=list)
    # The commands that wait for answers, and those that their players gave later in this step.
    waiting: list[tuple[PlayerCommand | ScenarioCommand, Needs]] = field(default_factory=list)
    deferred: list[PlayerCommand] = field(default_factory=list)
    queue_needs: dict[int, Needs] = field(default_factory=dict)  # as `RunQueue.character`
    records_written: RecordWrites = field(default_factory=dict)
    published: list[Publication] = field(default_factory=list)
    delivered: list[tuple[Publication, list[int]]] = field(default_factory=list)  # to characters
    # Rows of `OutboundEvent`. No client sees most of them, so they are not
    # converted to objects.
    outbound_events: NDArray[np.void] = field(init=False)


TickReports = dict[str, StepReport]  # by the keys of the zones that stepped
