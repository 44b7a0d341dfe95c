"""Records of each entity's core state, and of its relations to other entities."""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import KindIndex, NameOf, StoredAs, Text, Ticks


class EntityState(Row):
    id: int  # the client id; 0 in a free row, and for a zone controller
    handle: int  # 0 unless it is alive; see `world.entities.handles`
    kind: KindIndex
    role: Byte
    evading: bool
    stunned: bool
    bonded: bool  # it has at some time had a party, a summoner or a summon
    health: float
    max_health: float
    speed: float  # units per second
    pace: float  # the terrain's speed factor for its current leg
    home_x: float
    home_y: float
    rolls: Annotated[int, StoredAs("draws")]  # random numbers used so far
    generation: Int32
    spawn_slot: Annotated[Int32, StoredAs("berth")]  # NONE unless a spawn created it
    # When it last dealt damage to another entity, or took damage from one:
    last_combat_tick: Annotated[Ticks, StoredAs("fought_at")]


class Relations(Row):
    """An entity's name, and its links to other entities."""

    name: Text
    place: int  # its position in its role's list; see `world.entities.role_lists`
    due_at: Ticks  # when a dead player revives, or a summon or a pile despawns
    summoner: int  # a handle
    leader: int  # the party leader's row, or NONE outside a party
    next_member: int  # a row; a party is a circular list
    regions: int  # a bit for each region that a player is in
    # A link; see `world.gameplay.item_instances`:
    newest_instance: Annotated[int, StoredAs("newest_single")]
    enemy_count: int  # for a mob with hostility conditions; see `ai.perception.hostility`
    # The id of the player who owns a summon or a projectile, or for whom a pile is reserved; or 0.
    owner: int
    # When loot last overflowed from this inventory or into this pile; see `world.gameplay.loot`.
    spilled_at: Ticks
    # The player's party has members in other zones:
    has_remote_members: Annotated[bool, StoredAs("has_far_mates")]
    # One of those members is its leader:
    has_remote_leader: Annotated[bool, StoredAs("has_far_leader")]
    dropper_row: Int32  # the row that the `dropper` had
    dropper: int  # the id of the player who dropped this pile, or 0; see `world.gameplay.piles`
    ignored: Text  # the names that a player ignores, or 0; see `server.sim.commands.ignore_list`
    # A player's class, or 0. If the world lacks it, the player is of the first class meanwhile.
    chosen_class: Annotated[Text, NameOf("classes")]
    migration: int  # the last of the world's migrations that a player has had
    loot_turn: int  # the `Clock.loot_turns` at which a player last got an item in turn
    release_at: Ticks  # when a reserved pile is opened to everyone, or 0 if never
