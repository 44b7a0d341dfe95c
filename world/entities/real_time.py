"""Real time. The step reads no clock: the server gives it the time as an input, once a second."""

from world.jit import compiled
from world.state.zone import Zone


@compiled
def real_time(zone: Zone) -> float:
    """Return the seconds since 1970."""
    return zone.clock.epoch + zone.clock.tick / zone.catalog.settings.tick_rate
