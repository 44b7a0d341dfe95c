"""The events and changes that a step reports to clients."""

from world.jit import Int32, Row, Table, Tables
from world.state.records.clock import Count


class OutboundEvent(Row):
    what: int
    row: int
    subject: int  # this and `other` are client ids
    other: int
    choice: int
    amount: float
    name: int  # the subject's name and position, since its row may be reused within the step
    x: float
    y: float
    flag: bool  # `OutboundType` says what this and `detail` mean
    detail: float


class Outbox(Tables):
    """What this step has to report to clients. See `world.events.outbox`."""

    size: Count
    outbound_events: Table[OutboundEvent]
    changes: Table[Int32]  # `PrivateChange` bits, by row
    marked: Count  # how many times `changes` has been written
    in_portals: Count  # the players who have just stepped into a portal
