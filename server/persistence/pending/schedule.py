"""Chooses the zones that each save includes."""

from collections.abc import Collection
from itertools import count, islice

from server.sim.data.report import StepReport
from server.sim.zone.instance import ZoneInstance
from world.events.outbox import OutboundType, PrivateChange

COPIES_PER_SAVE = 16  # besides those that must be saved; more would take too much of the CPU
_DIED = OutboundType.DIED.value


class SaveSchedule:
    """A zone must be saved in the same transaction as any character that has entered or left it.

    Apart from that, an ordinary zone is saved every time while it has players. A copy of an
    instanced zone is saved after a mob's death or a change to a player's items, and otherwise in
    its turn.
    """

    def __init__(self) -> None:
        self.required = set[str]()  # keys
        self._waiting: dict[
            str, None
        ] = {}  # copies that have stepped since their save, oldest first
        self._turns = count()

    def on_step(self, zone: ZoneInstance, report: StepReport) -> None:
        if zone.copy:
            self._waiting[zone.key] = None
        if _has_progress(report) if zone.copy else zone.players:
            self.required.add(zone.key)

    def require_changed(self, zones: list[ZoneInstance]) -> None:
        """Make the next save include all but the copies that have slept since they were saved."""
        self.required |= {each.key for each in zones if not each.copy or each.key in self._waiting}

    def forget(self, keys: Collection[str]) -> None:
        for key in keys:
            self._waiting.pop(key, None)

    def take(self, zones: list[ZoneInstance]) -> list[ZoneInstance]:
        """Return the zones for the next save, which include the first and one more in rotation."""
        originals = [each for each in zones if not each.copy]
        keys, self.required = self.required, {each.key for each in originals if each.players}
        if zones:
            keys |= {zones[0].key, originals[next(self._turns) % len(originals)].key}
        keys |= set(islice(self._waiting, COPIES_PER_SAVE))
        self.forget(keys)
        return [each for each in zones if each.key in keys]


def _has_progress(report: StepReport) -> bool:
    if any(each & PrivateChange.ITEMS for each in report.changes.values()):
        return True
    events = report.outbound_events
    if not len(events) or _DIED not in events["what"].tolist():
        return False
    return bool((events["subject"][events["what"] == _DIED] % 2 == 0).any())  # mobs' ids are even
