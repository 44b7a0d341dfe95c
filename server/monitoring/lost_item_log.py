"""Logging earned items that were lost because a zone's tables, reserve included, were full."""

import logging

from server.sim.zone.instance import ZoneInstance

QUIET_SECONDS = 10

log = logging.getLogger("teem")


class LostItemLog:
    def __init__(self) -> None:
        self._reported: dict[str, int] = {}  # by zone
        self._quiet_until = 0.0

    def watch(self, zone: ZoneInstance) -> None:
        self._reported[zone.key] = zone.items_not_made

    def forget(self, zone: ZoneInstance) -> None:
        del self._reported[zone.key]

    def on_tick(self, zone: ZoneInstance, now: float) -> None:
        name = zone.key
        lost = zone.items_not_made - self._reported[name]
        if lost > 0 and now >= self._quiet_until:
            log.error(
                "zone %r had no room for %d items of loot, rewards or belongings; raise its"
                " `max_drops` or `max_singles`",
                name,
                lost,
                extra={"event": "items_not_made", "zone": name, "count": lost},
            )
            self._quiet_until = now + QUIET_SECONDS
            self.watch(zone)
