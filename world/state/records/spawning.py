"""TODO."""

from world.jit import Int32, Row
from world.state.fields import Ticks


class SpawnSlot(Row):
    """The place of one mob or item of a spawn, which it fills or is due to fill again."""

    spawn: Int32
    is_empty: bool
    due_at: Ticks


class PendingDeath(Row):
    """An entity that has gone in this step, and has yet to be buried."""

    row: int
    id: int
    handle: int
    killer: int
    died: bool  # and did not merely vanish
    earner: int  # the handle of who has the credit, if that is not the killer


class LifeState(Row):
    has_begun: bool
    generation: Int32
    born_at: Ticks
    dies_at: Ticks
