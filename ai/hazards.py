"""What a hazard does to a player who stands in it. No mob that it could harm is ever there."""

from ai.navigation.tolls import stretch_ahead
from ai.zone import ThinkingZone
from world.compiled import kernel
from world.effects import afflict
from world.entities import NOBODY
from world.lists import PLAYERS


@kernel
def scorch(zone: ThinkingZone) -> None:
    period = zone.catalog.settings.spread_ticks
    for place in range(zone.clock.tick % period, zone.list_lengths[PLAYERS], period):
        row = zone.lists[PLAYERS, place]
        label, _ = stretch_ahead(
            zone.tolls.terrain, zone.bodies[row].x, zone.bodies[row].y, 1e-6, 0.0
        )
        effect = zone.catalog.footings[label, zone.entities[row].kind].effect
        if effect and zone.entities[row].handle:
            afflict(zone, row, effect, NOBODY)
