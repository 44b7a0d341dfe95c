"""Paying for an ability. Whether one can is in `ai.expressions.interpreter`, since a condition may ask it."""

from ai.core.zone import AiZone
from ai.expressions.interpreter import can_pay, formula_or_zero
from world.agents.variables import variable_slot
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.entities.handles import NOBODY, kind_of
from world.gameplay.inventory import count_items, destroy_items
from world.gameplay.stats import set_variable
from world.jit import compiled, kernel


@compiled
def affordable_abilities(zone: AiZone, row: int, abilities: int) -> int:
    """Of the body's abilities whose bits are set."""
    for slot in range(kind_of(zone, row).ability_count if kind_of(zone, row).has_costs else 0):
        if abilities >> slot & 1 and not can_pay(zone, row, slot):
            abilities ^= 1 << slot
    return abilities


@compiled
def compute_costs(zone: AiZone, row: int, ability: AbilityDef) -> None:
    """All before it lands and before any is paid, since either may change what one depends on."""
    amounts = zone.scratch.costs
    for index in range(ability.cost_count):
        cost = zone.catalog.costs[ability.first_cost + index]
        amounts[index] = max(formula_or_zero(zone, row, cost.formula, cost.amount, NOBODY), 0.0)


@kernel
def pay_costs(zone: AiZone, row: int, ability: AbilityDef) -> None:
    """What `compute_costs` has left."""
    amounts = zone.scratch.costs
    for index in range(ability.cost_count):
        name = zone.catalog.costs[ability.first_cost + index].name
        slot = variable_slot(zone, row, name)
        if slot == NONE:
            destroy_items(zone, row, name, min(int(amounts[index]), count_items(zone, row, name)))
        else:
            set_variable(zone, row, slot, zone.variables[slot, row] - amounts[index])
