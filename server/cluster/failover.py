"""Failover: standing by for zones, and claiming each once its lease has expired."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from server.cluster.autosave import ClusterAutosave
from server.cluster.bus import Bus
from server.common.deadlines import wait_until
from server.persistence.database.errors import StoreError
from server.persistence.restore import RestoredRealm, StoredSaves, read_saves, restore_from_saves
from server.persistence.shared.directory import ClusterDirectory
from server.persistence.shared.leases import Lease, superseded
from server.sim.data.instances import zone_in_key
from server.sim.realm import Realm

POLL_SECONDS = 0.25
SLOW_SECONDS = 1.5  # a slower answer means that the database has been unreachable
GRACE_SECONDS = 3.0  # after an outage, time for a paused holder to renew its expired leases

log = logging.getLogger("teem")


class Failover:
    def __init__(
        self,
        realm: Realm,
        autosave: ClusterAutosave,
        directory: ClusterDirectory,
        bus: Bus,
        adopt: Callable[[RestoredRealm], None],
    ) -> None:
        self._realm, self._autosave, self._directory = realm, autosave, directory
        self._bus, self._adopt = bus, adopt
        self._look_now, self._grace_until = asyncio.Event(), 0.0
        self._lost = asyncio.Queue[str]()
        self._known = set(realm.zone_names)  # with any removed zone whose save may remain
        bus.handlers |= {"claim": self._hurry, "superseded": self._on_superseded}

    @property
    def wanted(self) -> list[str]:
        held = {each.template.name for each in self._realm.zones} | self._autosave.retired.keys()
        return [each.name for each in self._realm.templates if each.name not in held]

    async def run(self) -> None:
        while True:
            await wait_until(self._look_now, time.monotonic() + POLL_SECONDS)
            self._look_now.clear()
            if self.wanted:
                await self.claim()
            with suppress(StoreError):
                await self._clear_removed_zones()

    async def wait_for_loss(self) -> None:
        """Raise `SupersededError` once the bus reports that another process has taken a zone.

        A process that is cut off from the database has no other way to find out.
        """
        raise superseded(await self._lost.get())

    async def claim(self, afresh: bool = False) -> None:
        """Claim and load the wanted zones that are free.

        Raise `StoreError` only for a save that this version cannot open.
        """
        zones, saves, began, wanted = list[str](), None, time.monotonic(), self.wanted
        with suppress(StoreError):
            leases = await self._directory.leases(wanted)
            if time.monotonic() < began + SLOW_SECONDS:
                if not (zones := await self._claim_free(wanted, leases)):
                    return
                saves = await self._read(zones)
        if saves is None:
            self._grace_until = time.monotonic() + GRACE_SECONDS
            return
        if templates := [each for each in self._realm.templates if each.name in zones]:
            self._adopt(restore_from_saves(saves, templates, self._realm.seed, afresh))

    async def _clear_removed_zones(self) -> None:
        """Delete the saves of zones that a reload removed while no process ran them, and keep their
        characters. The first zone's holder does this, once no process lists the zone."""
        names, store = self._realm.zone_names, self._autosave.store
        self._known.update(names)
        holds_first = any(each.key == names[0] for each in self._realm.zones)
        if not (holds_first and (removed := self._known - set(names))):
            return
        leases = await self._directory.leases(removed)
        removed -= {name for name, each in leases.items() if each.seconds_left > 0}
        if removed := removed - await self._listed_zones():
            stored = await self._autosave.ask(store.zone_names)
            others = [key for key in stored if zone_in_key(key, removed) not in removed]
            saves = await self._autosave.ask(read_saves, store, {*names, *others})
            if removed.isdisjoint(self._realm.zone_names):
                self._autosave.forget_zones(list(saves.zones))
                self._autosave.unsaved |= saves.playing
                self._known -= removed

    async def _listed_zones(self) -> set[str]:
        return {zone for each in await self._directory.processes() for zone in each.zones}

    async def _claim_free(self, wanted: list[str], leases: dict[str, Lease]) -> list[str]:
        free = [zone for zone in wanted if self._is_free(leases.get(zone))]
        lapsed = {z: leases[z].holder for z in free if z in leases and not leases[z].is_released}
        for holder in set(lapsed.values()) - {self._directory.process}:
            await self._directory.terminate_holder(holder)
        zones = await self._autosave.ask(self._autosave.store.claim, free) if free else []
        for zone in lapsed.keys() & zones:
            self._bus.notify(
                lapsed[zone], "superseded", zone, self._autosave.store.claims[zone].epoch
            )
        return zones

    def _is_free(self, lease: Lease | None) -> bool:
        """Return whether a lease can be claimed.

        This process's own lease counts: it was passed to this process, or claimed for a zone that
        then failed to load.
        """
        if lease is None or lease.is_released or lease.holder == self._directory.process:
            return True
        return lease.seconds_left < 0 and time.monotonic() > self._grace_until

    async def _read(self, zones: list[str]) -> StoredSaves:
        """Read the zones' saves.

        The first zone's holder also reads the zones that neither its world nor any process has.
        """
        names, store = self._realm.zone_names, self._autosave.store
        try:
            if names[0] in zones:
                others = await self._listed_zones()
            else:
                others = {zone_in_key(e, names) for e in await self._autosave.ask(store.zone_names)}
            leaving_out = self._with_former({*names, *others}) - self._with_former(zones)
            saves = await self._autosave.ask(read_saves, store, leaving_out)
            if copies := len(saves.zones.keys() - set(names)):
                await self._autosave.ask(store.extend_leases, copies)
            return saves
        except StoreError as error:
            log.error("cannot load %s: %s", ", ".join(zones), error, extra={"event": "load_failed"})
            raise

    def _with_former(self, names: Collection[str]) -> set[str]:
        """Add the former names of those zones, under which their saves may still be."""
        zones = self._realm.spec.zones
        return {*names, *(old for each in zones if each in names for old in zones[each].was)}

    async def _hurry(self) -> None:
        self._look_now.set()

    async def _on_superseded(self, zone: str, epoch: int) -> None:
        own = self._autosave.store.claims.get(zone)
        if own and zone not in self.wanted and epoch > own.epoch:
            self._lost.put_nowait(zone)
