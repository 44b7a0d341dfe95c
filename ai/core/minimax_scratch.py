"""Scratch for the fight that is being thought through. None of it outlasts one search."""

from enum import IntEnum, auto
from typing import Any

from world.content.specs.reasoning import MAX_SEARCH_ENEMIES
from world.jit import Row, Slots, Table, Tables, new_row, new_slots, new_table
from world.state.records.combat import ActiveEffect
from world.state.records.items import ItemStack
from world.state.records.minimax import MAX_MOVES, MAX_PLIES

MAX_FIGHTERS = 1 + MAX_SEARCH_ENEMIES  # the thinker has the first
REAL_PLY = MAX_PLIES  # in place of a ply: the moment as it really is
SAMPLES = 30  # of an amount that is drawn at random


class Luck(IntEnum):
    """How such an amount turns out: the mean of the lowest fifth of its samples, and so on."""

    BAD = 0
    FAIR = auto()
    GOOD = auto()
    MEAN = auto()


class FightSetup(Row):
    search: int
    count: int  # of the seats that are taken
    loaded_ply: int  # the ply whose moment the zone's tables hold, or NONE
    away_x: float  # the way that the thinker would retreat
    away_y: float


class Combatant(Row):
    row: int
    dx: float  # from the thinker, of length 1
    dy: float
    rolls: int
    random_abilities: int  # a bit for each of its abilities with an amount that is drawn at random
    is_deadly: bool  # with luck, its side might kill in the first round
    # In the round in hand:
    luck: int
    gap: float  # to the thinker
    victim: int  # the seat of whom it is casting at
    stride: float  # towards its victim in a tick; below 0, away
    reach: float  # where it would stop


class FightPosition(Row):
    """A position: the start of a round, and how many have chosen their moves for it."""

    round_ply: int  # the ply at which that round started, which has the rest
    mover: int  # a seat; beyond the last, the dice are to be rolled
    tick: int
    room: float  # left to retreat into
    first_score: float  # as the first round ended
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
    move: int  # that it has chosen for the round


class AbilityAmounts(Row):
    damage: float
    heals: float


class FightScratch(Tables):
    setup: FightSetup
    combatants: Table[Combatant]  # by seat
    positions: Table[FightPosition]  # by ply
    moves: Slots[int]  # [ply, number]
    states: Table[CombatantState]  # by ply * SEATS + seat
    ready_at: Slots[int]  # these five are [that same index, slot]
    variables: Slots[float]
    bases: Slots[float]
    active_effects: Slots[ActiveEffect]
    stacks: Slots[ItemStack]
    amounts: Slots[AbilityAmounts]  # [seat * len(Luck) + luck, ability's slot]
    samples: Table[AbilityAmounts]


def new_fight_scratch(zone: dict[str, Any], is_needed: bool) -> FightScratch:
    """For a zone with those fields."""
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
