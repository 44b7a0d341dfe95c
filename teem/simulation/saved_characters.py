"""Turns an actor's `saved` into the character that an earlier version of the world would store."""

from server.sim.data.character import Character
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import ITEMS
from world.content.specs.scenarios import SavedActorSpec
from world.core.values import string_id


def saved_character(saved: SavedActorSpec, zone: ZoneInstance) -> Character:
    items, renames = zone.template.spec.items, zone.template.renames
    worn = ((name, items.get(renames.current(ITEMS, name))) for name in saved.wears)
    return Character(
        variables=dict(saved.vars),
        items={name: count for name, count in saved.items.items() if count},
        singles=[
            {"id": serial, "item": name, "slot": item and item.slot, "properties": {}}
            for serial, (name, item) in enumerate(worn, int(zone.tables.clock.instances_made) + 1)
        ],
        gains={"speed": 0.0},  # as in every real save
        abilities=[[string_id(each), True] for each in saved.abilities],
        mind={"facts": [[string_id(each), None] for each in saved.facts]},
        migration=saved.migration,
    )
