"""The `Catalog`: a world's content as flat tables for one zone.

Names are string ids, and times are ticks. `world.catalog.builders` fills the tables.
"""

from typing import Any

from world.catalog.defs.abilities import (
    AbilityDef,
    CostDef,
    EffectDef,
    ModifierDef,
    RequirementDef,
    SharedCooldownDef,
)
from world.catalog.defs.items import ItemDef, ItemPropertyDef, LootDef, StartingItemDef
from world.catalog.defs.kinds import (
    KindDef,
    KindExtrasDef,
    NeedDef,
    SpeciesDef,
    TraitDef,
    VariableDef,
)
from world.catalog.defs.places import (
    AttractorDef,
    DoorDef,
    InfluenceLayerDef,
    NameDef,
    PortalDef,
    RegionDef,
    TerrainCostDef,
    WayNodeDef,
    Waypoint,
)
from world.catalog.defs.settings import ZoneSettings
from world.catalog.defs.spawns import (
    PatrolDef,
    PatrolStopDef,
    SpawnDef,
    SquadSlotDef,
    SquadSpawnDef,
)
from world.core.cell_grid import CellGrid
from world.core.constants import NONE
from world.jit import Int32, Slots, Table, Tables, compiled


class Catalog(Tables):
    settings: ZoneSettings
    kinds: Table[KindDef]
    kind_extras: Table[KindExtrasDef]  # by kind
    species: Table[SpeciesDef]  # by kind
    needs: Table[NeedDef]
    traits: Table[TraitDef]
    abilities: Table[AbilityDef]
    effects: Table[EffectDef]
    items: Table[ItemDef]
    costs: Table[CostDef]
    requirements: Table[RequirementDef]  # those of abilities, then those of items
    shared_cooldowns: Table[SharedCooldownDef]
    modifiers: Table[ModifierDef]  # those of effects, then those of items
    properties: Table[ItemPropertyDef]
    starting_items: Table[StartingItemDef]
    drops: Table[LootDef]
    variables: Table[VariableDef]
    armour: Slots[float]  # [damage type, kind]
    effect_armour: Slots[float]  # [damage type, effect]
    item_armour: Slots[float]  # [damage type, item]
    spawns: Table[SpawnDef]
    spawn_routes: Table[NameDef]
    patrols: Table[PatrolDef]
    stops: Table[PatrolStopDef]
    attractors: Table[AttractorDef]
    pulls: Slots[float]  # [attractor, kind]; a negative pull repels
    squad_slots: Table[SquadSlotDef]  # by spawn slot; empty if the zone has no squad
    squad_spawns: Table[SquadSpawnDef]
    regions: Table[RegionDef]
    corners: Table[Waypoint]
    portals: Table[PortalDef]
    doors: Table[DoorDef]
    terrains: Table[NameDef]
    terrain_costs: Slots[TerrainCostDef]  # [terrain + 1 or 0 for plain ground, kind]
    layers: Table[InfluenceLayerDef]
    influence_cells: CellGrid
    influence_costs: Slots[float]  # [layer, kind]
    way_nodes: Table[WayNodeDef]
    next_ways: Slots[Int32]  # [from region, to region]: the first node of the next way, or NONE


@compiled
def find_by_name(table: Table[Any], name: int) -> int:
    """Return the index of the first row with that name, or NONE."""
    for index in range(len(table)):
        if table[index].name == name:
            return index
    return NONE
