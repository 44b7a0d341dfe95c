"""Records of casts, active effects, threat and projectiles."""

from typing import Annotated

from world.jit import Float32, Row
from world.state.fields import FloatTicks, NameOf, StoredAs, Ticks, Ticks32


class CombatState(Row):
    struck_at: Ticks
    can_eat_at: Ticks
    power: float
    gained_speed: float  # these three are added to the kind's values to give the base stats
    gained_health: float
    gained_power: float
    effect_count: int
    ability_change_count: int
    contribution_count: int
    known_abilities: int  # a player's, by slot, as its client was last told
    cast_slot: int  # the ability being cast
    cast_ends_at: Ticks
    cast_victim: int  # a handle
    cast_x: float  # these four are a `Placement`
    cast_y: float
    cast_dx: float
    cast_dy: float
    cast_rewind: float  # in ticks; see `world.movement.history`
    channel_ends_at: Ticks  # 0 unless the cast is a channel that has begun
    channel_hit_at: FloatTicks
    forced_until: Ticks  # the end of a knockback, a pull or a charge; otherwise 0
    # It keeps its target until then: a mob after a taunt, a player after a cast.
    taunted_until: Ticks
    # When it last tried to attack an unreachable target; 0 once that is over:
    unreachable_at: Annotated[Ticks, StoredAs("thwarted_at")]
    unreachable_since: Annotated[Ticks, StoredAs("thwarted_since")]


class AbilityChange(Row):
    """An ability that a rule has taught to a body, or taken away from it."""

    name: Annotated[int, NameOf("abilities")]
    is_known: bool


class ActiveEffect(Row):
    """A buff or debuff on a body."""

    name: Annotated[int, NameOf("effects")]
    source: int  # a handle
    ends_at: Ticks
    pulse_at: FloatTicks
    owner: int  # the id of the player who owns its source, or 0; see `world.gameplay.kill_credit`
    extra_stacks: int  # beyond the first
    absorbed: float  # the damage that a shield has taken so far


class Contribution(Row):
    """What one player or mob has done towards a mob's death. See `world.gameplay.contributions`."""

    id: int
    row: int  # where it was last found
    damage: float
    has_hit: bool  # or it has only healed


class ThreatEntry(Row):
    handle: int
    amount: float
    noticed_at: Ticks
    x: Float32  # the enemy's position at `noticed_at`
    y: Float32
    spotted: bool  # `enemy_spotted` has been raised for it, and it has been in sight since
    seen: bool  # it was in sight at the last check
    unreachable: bool  # the mob has given up on it until a route to it opens
    paused_ticks: Ticks32  # since `noticed_at`; see `world.gameplay.effects.pause_combat_timers`


class ProjectileState(Row):
    shooter: int  # a handle
    victim: int  # the entity that it was aimed at
    ability: Annotated[int, NameOf("abilities")]  # a name
    helps: bool
    damage: float  # these three are computed at launch
    heals: float
    result: int  # a `HitResult`
    side: int  # the shooter's faction, kept in case the shooter dies
    dx: float  # the direction, as a unit vector
    dy: float
    left: float  # the remaining range, in units
    launched_at: Ticks
    rewind: float  # as `CombatState.cast_rewind`
    # The entity that it homes in on during the tick `homed_at`:
    homing_target: Annotated[int, StoredAs("quarry")]
    homed_at: Ticks
    touched: int  # the last body that it hit, which it now passes through
    is_spent: bool  # it has hit a wall or reached its range, and its brain gets one last think


class GroundArea(Row):
    """An ability's area that stays on the ground."""

    serial: int  # the id that clients see
    ability: Annotated[int, NameOf("abilities")]  # a name
    source: int  # a handle
    owner: int  # the id of the player who owns its source, or 0
    side: int  # the source's faction, kept in case the source dies
    x: float  # these four are a `Placement`
    y: float
    dx: float
    dy: float
    damage: float  # this and `heals` are used once the source has died
    heals: float
    hit_at: FloatTicks
    ends_at: Ticks
