"""The report that a step returns: command results, outbound events and changes to players."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from server.sim.data.character import Character
from world.content.specs.zones import PortalSpec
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


@dataclass
class StepReport:
    answers: list[CommandResult] = field(default_factory=list)
    script_faults: list[Diagnostic] = field(default_factory=list)
    departed: dict[int, Character] = field(default_factory=dict)
    set_aside: dict[int, Character] = field(default_factory=dict)  # what did not fit, by character
    # Bits of `world.events.outbox.PrivateChange`, by character.
    changes: dict[int, int] = field(default_factory=dict)
    # the portals entered, by character
    portals: dict[int, PortalSpec] = field(default_factory=dict)
    # Rows of `OutboundEvent`. No client sees most of them, so they are not
    # converted to objects.
    outbound_events: NDArray[np.void] = field(init=False)
