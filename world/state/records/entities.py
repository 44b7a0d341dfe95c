"""The records that a zone's state is made of. `world.state.zone` puts them together.

Times are in ticks. Step T takes the zone from time T - 1 to time T; a time with a fraction is a
moment within a step. A name or a text is its id; see `world.core.values`.
"""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import KindIndex, StoredAs, Text, Ticks


class EntityState(Row):
    id: int  # what clients call it; 0 in a free row, and for a director
    handle: int  # what the tables call it; 0 unless it is alive. See `world.entities.handles`.
    kind: KindIndex
    role: Byte
    evading: bool
    stunned: bool
    bonded: bool  # it has had a party, a summoner or a summon
    health: float
    max_health: float
    speed: float  # units a second
    pace: float  # a factor on that for its present leg, from the terrain
    home_x: float
    home_y: float
    rolls: Annotated[int, StoredAs("draws")]  # random numbers used so far
    generation: Int32
    spawn_slot: Annotated[Int32, StoredAs("berth")]  # NONE unless a spawn put it there
    # The last blow dealt to another, or taken from one:
    last_combat_tick: Annotated[Ticks, StoredAs("fought_at")]


class Relations(Row):
    """What an entity is to others."""

    name: Text
    place: int  # in its list; see `world.entities.role_lists`
    due_at: Ticks  # when a dead player revives, or a summon or a pile goes
    summoner: int  # a handle
    leader: int  # a row, or NONE outside a party
    next_member: int  # a row; a party is a ring
    regions: int  # a bit for each that a player is in
    # A link; see `world.gameplay.item_instances`:
    newest_instance: Annotated[int, StoredAs("newest_single")]
    enemy_count: int  # of a mob that judges its enemies; see `ai.perception.hostility`
    owner: int  # a player's id, or 0: who is behind a summon or a shot, or whom a pile is kept for
    spilled_at: (
        Ticks  # when loot last fell from its full bag, or into this pile; see `world.gameplay.loot`
    )
    # A player's party has players in other zones:
    has_remote_members: Annotated[bool, StoredAs("has_far_mates")]
    # And one of those leads it:
    has_remote_leader: Annotated[bool, StoredAs("has_far_leader")]
    dropper_row: Int32  # that the `dropper` had
    dropper: int  # the id of the player behind a dropped pile, or 0; see `world.gameplay.piles`
    ignored: Text  # a player's list of names, or 0; see `server.sim.commands.ignore_list`
