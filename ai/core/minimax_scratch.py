"""Working memory for a minimax search of a fight. Nothing here outlasts one search.

Combatants are numbered from 0. Combatant 0 is the thinker, which is the mob that is searching.
"""

from enum import IntEnum, auto
from typing import Any

from world.content.specs.reasoning import MAX_SEARCH_ENEMIES
from world.jit import Row, Slots, Table, Tables, new_row, new_slots, new_table
from world.state.records.combat import ActiveEffect
from world.state.records.items import ItemStack
from world.state.records.minimax import MAX_MOVES, MAX_PLIES

MAX_FIGHTERS = 1 + MAX_SEARCH_ENEMIES  # the thinker and its enemies
REAL_PLY = MAX_PLIES  # an extra ply that holds the real state of the fight
SAMPLES = 30  # how many times a random amount is sampled


class Luck(IntEnum):
    """How a random amount turns out.

    BAD, FAIR and GOOD are the means of the lowest fifth, the middle three fifths and the highest
    fifth of its samples. MEAN is the mean of them all.
    """

    BAD = 0
    FAIR = auto()
    GOOD = auto()
    MEAN = auto()


class FightSetup(Row):
    search: int
    count: int  # how many combatants there are
    loaded_ply: int  # the ply whose position is in the zone's tables, or NONE
    away_x: float  # the direction in which the thinker would retreat
    away_y: float


class Combatant(Row):
    row: int
    dx: float  # the unit vector from the thinker to this combatant
    dy: float
    rolls: int
    random_abilities: int  # a bit for each of its abilities that has a random amount
    is_deadly: bool  # with luck, its side might kill in the first round
    # These apply to the round being simulated:
    luck: int
    gap: float  # the distance to the thinker, edge to edge
    victim: int  # the index of the combatant that it is casting at
    stride: float  # distance moved towards its victim per tick; negative to retreat
    reach: float  # the gap at which it stops approaching


class FightPosition(Row):
    """A node of the game tree: the start of a round, and how many combatants have chosen moves."""

    round_ply: int  # the ply at which the round started, which holds the combatants' states
    mover: int  # the combatant to choose next; past the last one, it is the turn of chance
    tick: int
    room: float  # the distance left to retreat into
    first_score: float  # the score at the end of the first round
    is_over: bool
    is_quiet: bool


class CombatantState(Row):
    health: float
    max_health: float
    speed: float
    power: float
    x: float
    y: float
    gap: float
    stunned: bool
    casting: bool
    cast_slot: int
    cast_ends_at: int
    victim: int
    effect_count: int
    move: int  # the move that it has chosen for the round


class AbilityAmounts(Row):
    damage: float
    heals: float


class FightScratch(Tables):
    setup: FightSetup
    combatants: Table[Combatant]  # by combatant index
    positions: Table[FightPosition]  # by ply
    moves: Slots[int]  # [ply, number]
    states: Table[CombatantState]  # by ply * MAX_FIGHTERS + combatant index
    ready_at: Slots[int]  # these five are [index into `states`, slot]
    variables: Slots[float]
    bases: Slots[float]
    active_effects: Slots[ActiveEffect]
    stacks: Slots[ItemStack]
    amounts: Slots[AbilityAmounts]  # [combatant index * len(Luck) + luck, ability slot]
    samples: Table[AbilityAmounts]


def new_fight_scratch(zone: dict[str, Any], is_needed: bool) -> FightScratch:
    """Allocate scratch to fit the given tables of a zone. It has no plies unless `is_needed`."""
    plies = (MAX_PLIES + 1) * is_needed
    states = plies * MAX_FIGHTERS
    return FightScratch(
        setup=new_row(FightSetup),
        combatants=new_table(Combatant, MAX_FIGHTERS),
        positions=new_table(FightPosition, plies),
        moves=new_slots(int, plies, MAX_MOVES),
        states=new_table(CombatantState, states),
        ready_at=new_slots(int, states, len(zone["ready_at"])),
        variables=new_slots(float, states, len(zone["variables"])),
        bases=new_slots(float, states, len(zone["bases"])),
        active_effects=new_slots(ActiveEffect, states, len(zone["active_effects"])),
        stacks=new_slots(ItemStack, states, len(zone["stacks"])),
        amounts=new_slots(AbilityAmounts, MAX_FIGHTERS * len(Luck), len(zone["ready_at"])),
        samples=new_table(AbilityAmounts, SAMPLES),
    )
