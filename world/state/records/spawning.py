"""Records of spawn slots, pending deaths and ages."""

from world.jit import Int32, Row
from world.state.fields import Ticks


class SpawnSlot(Row):
    """The slot for one mob or item of a spawn. It is either filled or waiting to respawn."""

    spawn: Int32
    is_empty: bool
    due_at: Ticks


class PendingDeath(Row):
    """An entity that died or despawned in this step, and has not been removed yet."""

    row: int
    id: int
    handle: int
    killer: int
    died: bool  # False if it only despawned
    earner: int  # the handle of the entity that has the kill credit, if that is not the killer


class LifeState(Row):
    has_begun: bool
    generation: Int32
    born_at: Ticks
    dies_at: Ticks
