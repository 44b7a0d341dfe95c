"""Keeps a host for each of a realm's zones, as zones and copies come and go between ticks."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

from ai.core.scratch import BrainCost
from ai.scripting.guard import CircuitBreaker
from server.monitoring.lost_item_log import LostItemLog
from server.persistence.autosave import Autosave
from server.replay.recorder import Recorder
from server.sim.realm import Realm, match_zones, survives_edit
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneHost
from server.zones.instances import InstanceManager, count_empty_time
from world.jit import Table
from world.jit.rows import dtype_of


class RunningZones:
    def __init__(
        self,
        realm: Realm,
        hosts: list[ZoneHost],
        new_host: Callable[[ZoneInstance, ZoneHost | None, Callable[[ZoneHost], None]], ZoneHost],
        autosave: Autosave,
        recorder: Recorder | None,
    ) -> None:
        """Fill the shared list `hosts`, and keep it in the order of the realm's zones. `new_host`
        is also given the zone's original, if the zone is a copy, and a function that wakes the
        host."""
        self._realm, self._hosts, self._new_host = realm, hosts, new_host
        self._autosave, self._recorder = autosave, recorder
        self._originals: dict[str, ZoneHost] = {}  # by name
        self._awake: dict[ZoneHost, None] = {}
        self._suspensions, self.lost_item_log = CircuitBreaker(), LostItemLog()
        self.instances = InstanceManager(hosts, self._originals.get, self._open_copy)
        self._match_realm()

    def adopt(self, zones: list[ZoneInstance]) -> list[ZoneHost]:
        """Add zones that another process ran, and return their hosts."""
        with self._new_recording():
            self._realm.add(zones)
        self._match_realm()
        return [each for each in self._hosts if each.zone in zones]

    def release(self, name: str) -> None:
        """Drop a zone and its copies, for another process to run.

        Their clients must have left, and no zone transfer may be under way.
        """
        with self._new_recording():
            self._realm.remove([each for each in self._realm.zones if each.template.name == name])
        self._match_realm()

    def due_to_step(self) -> list[ZoneHost]:
        """Return the first zone, and the others that are awake. A sleeping one costs no time."""
        first = self._hosts[0]
        self._awake = {each: None for each in self._awake if each.needs_step and each is not first}
        return [first, *self._awake]

    def remove_empty_copies(self) -> None:
        """Call this after each tick. It looks at the sleeping copies once a second."""
        due, rate = count_empty_time(self._awake), self._realm.spec.tick_rate
        if self._realm.tick % rate == 0:
            due += count_empty_time((each for each in self._hosts if each not in self._awake), rate)
        if not due:
            return
        for host in due:
            costs = (
                each.zone.tables.scratch.brain_costs for each in (self._originals[host.name], host)
            )
            add_brain_costs(*costs)  # so that the metrics never fall
            if self._recorder:
                self._recorder.on_copy_removed(host.zone)
        self._realm.remove([each.zone for each in due])
        self._autosave.forget_zones([each.zone.key for each in due])
        self._match_realm()

    def reload(
        self, templates: list[ZoneTemplate], evacuate: Callable[[ZoneHost], None]
    ) -> list[str]:
        """Hot-reload the realm. `evacuate` must empty each zone that the edit removes."""
        self._realm.check_edit(templates[0].compiler)
        edited = match_zones(self._realm.templates[0], templates)
        removed = [each for each in self._hosts if not survives_edit(each.zone, edited)]
        keeps_tick = bool(self._hosts) and self._hosts[0] not in removed
        renamed = {
            each.zone.key: edited[each.name].name + each.zone.key.removeprefix(each.name)
            for each in self._hosts
            if each not in removed and edited[each.name].name != each.name
        }
        with nullcontext() if keeps_tick else self._new_recording():
            losses = self._realm.reload(templates)
        if self._recorder and keeps_tick:
            self._recorder.on_reload(self._realm)
        self._suspensions = CircuitBreaker()  # the edit may have fixed a suspended script
        self._match_realm(renamed)
        self._autosave.rename_zones(renamed)
        for host in removed:
            self._hosts.append(host)  # its players are still looked for there
        for host in removed:
            evacuate(host)
            self._hosts.remove(host)
            self._awake.pop(host, None)
        self._autosave.forget_zones([each.zone.key for each in removed])
        return losses

    def _wake(self, host: ZoneHost) -> None:
        self._awake[host] = None

    def _open_copy(self, original: ZoneHost, number: int) -> ZoneHost:
        zone = self._realm.open_copy(original.zone.template, number)
        if self._recorder:
            self._recorder.on_copy_opened(zone)
        self._hosts.append(self._host_for(zone, None))
        return self._hosts[-1]

    def _match_realm(self, renamed: Mapping[str, str] = {}) -> None:
        """`renamed` has the new key of each zone that a reload has renamed."""
        before = {renamed.get(each.zone.key, each.zone.key): each for each in self._hosts}
        self._originals.clear()
        self._hosts[:] = [
            self._host_for(each, before.pop(each.key, None)) for each in self._realm.zones
        ]
        for host in before.values():
            self.lost_item_log.forget(host.zone)
            self._awake.pop(host, None)

    def _host_for(self, zone: ZoneInstance, host: ZoneHost | None) -> ZoneHost:
        original = self._originals[zone.template.name] if zone.copy else None
        if host is None:
            host = self._new_host(zone, original, self._wake)
            self._wake(host)
            self.lost_item_log.watch(zone)
        elif host.zone is not zone:
            if host.zone.key != zone.key:
                self.lost_item_log.forget(host.zone)
                self.lost_item_log.watch(zone)
            host.replace_zone(zone, original)
            self._wake(host)
        zone.bridge.guard.suspensions = self._suspensions
        if not zone.copy:
            self._originals[host.name] = host
        return host

    @contextmanager
    def _new_recording(self) -> Iterator[None]:
        """Begin a new recording file, around a change that may alter the realm's tick."""
        if self._recorder and self._realm.zones:
            self._recorder.finish(self._realm)
        yield
        if self._recorder and self._realm.zones:
            self._recorder.begin(self._realm)


def add_brain_costs(total: Table[BrainCost], more: Table[BrainCost]) -> None:
    for field in dtype_of(BrainCost).names or ():
        total[field] += more[field]
