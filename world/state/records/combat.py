"""TODO."""

from typing import Annotated

from world.jit import Float32, Row
from world.state.fields import FloatTicks, StoredAs, Ticks, Ticks32


class CombatState(Row):
    struck_at: Ticks
    can_eat_at: Ticks
    power: float
    gained_speed: float  # these three are added to its kind's, to give the bases
    gained_health: float
    gained_power: float
    effect_count: int
    cast_slot: int  # the ability being cast
    cast_ends_at: Ticks
    cast_victim: int  # a handle
    cast_x: float
    cast_y: float
    taunted_until: Ticks  # it keeps its target so long; a player, after a cast
    # When it last attacked one whom it could not reach; 0 if that is over:
    unreachable_at: Annotated[Ticks, StoredAs("thwarted_at")]
    unreachable_since: Annotated[Ticks, StoredAs("thwarted_since")]


class ActiveEffect(Row):
    """An effect that a body bears."""

    name: int
    source: int  # a handle
    ends_at: Ticks
    pulse_at: FloatTicks
    owner: int  # the id of the player behind its source, or 0; see `world.gameplay.kill_credit`


class ThreatEntry(Row):
    handle: int
    amount: float
    noticed_at: Ticks
    x: Float32  # where it was then
    y: Float32
    spotted: bool  # `enemy_spotted` has been raised for it, and it has been in sight since
    seen: bool  # it was in sight at the last look
    unreachable: bool  # given up on, until a way to it opens
    paused_ticks: Ticks32  # of those since `noticed_at`; see `world.gameplay.effects`


class ProjectileState(Row):
    shooter: int  # a handle
    victim: int  # whom it was aimed at
    ability: int  # a name
    helps: bool
    damage: float  # these two as they were worked out at the launch
    heals: float
    side: int  # the shooter's faction, for after its death
    dx: float  # of length 1
    dy: float
    left: float  # units of its range
    launched_at: Ticks
    # Whom it homes in on in the tick `homed_at`:
    homing_target: Annotated[int, StoredAs("quarry")]
    homed_at: Ticks
    touched: int  # the last body that it met, which it passes through
    is_spent: bool  # it has met a wall or its range, and its brain has one think
