"""Migrates a zone's doors and influence maps to edited content."""

import numpy as np

from ai.movement.doors import sync_doors
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import LAYERS
from world.content.resolved.renames import Renames
from world.core.table_builder import index_by_name


def migrate_map_state(old: ZoneInstance, new: ZoneInstance, renames: Renames) -> list[str]:
    """Copy doors and influence layers by name, and return messages about what was lost. A door
    whose `open` was edited takes the new value."""
    doors = old.template.map.features.doors
    names = renames.match((*new.template.zone_def.keys, "doors"), doors)
    before = {names[name]: door for name, door in doors.items()}
    was_open = dict(zip(before, old.tables.doors[:].tolist(), strict=True))
    for index, (name, door) in enumerate(new.template.map.features.doors.items()):
        if name in before and before[name].is_open == door.is_open:
            new.tables.doors[index] = was_open[name]
    sync_doors(new.tables)

    layers, losses = index_by_name(new.template.spec.influence), []
    same_cells = old.tables.catalog.influence_cells == new.tables.catalog.influence_cells
    for index, name in enumerate(renames.match(LAYERS, old.template.spec.influence).values()):
        if name in layers and same_cells:
            np.asarray(new.tables.influence)[layers[name]] = np.asarray(old.tables.influence)[index]
            new.tables.influence_active[layers[name]] = old.tables.influence_active[index]
        elif old.tables.influence_active[index]:
            losses.append(f"the influence {name!r} was lost, with its layer or its cells")
    return losses
