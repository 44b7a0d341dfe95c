"""Paying for an ability.

`can_use` is in `ai.expressions.interpreter`, since conditions need it too.
"""

from ai.core.zone import AiZone
from ai.expressions.interpreter import can_use, check_ability, formula_or_zero
from world.agents.variables import variable_slot
from world.catalog.defs.abilities import AbilityDef
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.entities.handles import NOBODY, kind_of
from world.gameplay.combat import spend_health
from world.gameplay.inventory import count_items, destroy_items
from world.gameplay.spellbook import abilities_can_change
from world.gameplay.stats import set_variable
from world.jit import compiled, kernel


@compiled
def usable_abilities(zone: AiZone, row: int, abilities: int) -> int:
    """Return the `abilities` bit mask without the abilities that `can_use` rules out."""
    for slot in range(kind_of(zone, row).ability_count if _has_conditions(zone, row) else 0):
        if abilities >> slot & 1 and not can_use(zone, row, slot):
            abilities ^= 1 << slot
    return abilities


@compiled
def check_use(zone: AiZone, row: int, slot: int) -> int:
    """Like `check_ability`, but free for a kind whose abilities have no conditions."""
    return check_ability(zone, row, slot) if _has_conditions(zone, row) else Outcome.RUNNING.value


@compiled
def _has_conditions(zone: AiZone, row: int) -> bool:
    return kind_of(zone, row).has_conditions or abilities_can_change(zone)


@compiled
def compute_costs(zone: AiZone, row: int, ability: AbilityDef) -> None:
    """Evaluate all of an ability's costs into `Scratch.costs`.

    This comes before the ability hits and before any cost is paid, since either may change a value
    that a cost depends on.
    """
    amounts = zone.scratch.costs
    for index in range(ability.cost_count):
        cost = zone.catalog.costs[ability.first_cost + index]
        amounts[index] = max(formula_or_zero(zone, row, cost.formula, cost.amount, NOBODY), 0.0)


@kernel
def pay_costs(zone: AiZone, row: int, ability: AbilityDef) -> None:
    """Pay the amounts that `compute_costs` left in `Scratch.costs`."""
    amounts = zone.scratch.costs
    for index in range(ability.cost_count):
        cost = zone.catalog.costs[ability.first_cost + index]
        name, slot = cost.name, variable_slot(zone, row, cost.name)
        if cost.is_health:
            spend_health(zone, row, amounts[index])
        elif slot == NONE:
            destroy_items(zone, row, name, min(int(amounts[index]), count_items(zone, row, name)))
        else:
            set_variable(zone, row, slot, zone.variables[slot, row] - amounts[index])
