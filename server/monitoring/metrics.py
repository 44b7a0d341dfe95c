"""The metrics that `/metrics` reports. The zones' counters are read only on a scrape."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from ai.lod.dormancy import count_sleepers
from server.monitoring.gc_pauses import GcPauses
from server.monitoring.tick_profiler import TickProfiler, work_by_brain
from server.sim.realm import Realm

TICK_MS = 1, 2, 3, 5, 7.5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 75, 100, 150, 250, 1000
TICK_BUCKETS = tuple(each / 1000 for each in TICK_MS)
ZONE_TOTALS = {
    "thoughts": "Times that a mob has thought",
    "routes": "Routes found",
    "events_dropped": "Events lost because a mob's queue was full",
    "switches_capped": "Thinks that were cut off for changing state too often",
    "tasks_dropped": "Tasks that failed because a mob's task list was full",
    "happenings_dropped": "Hits and speech that clients were not sent, because a tick had too many",
    "inferences_capped": "Thinks whose inferences had not settled at the bound",
    "groups_capped": "Thinks in which groups within filters ran past their bound",
    "facts_dropped": "Facts refused because a memory was full",
    "items_not_made": "Loot, rewards and belongings for which even the reserve had no room",
    "script_errors": "Calls of a script that raised",
    "thought_work": "Units of work done by searches, plans and networks",
    "thoughts_put_off": "Times that one of those had to wait a tick for the budget",
    "lessons_dropped": "Lessons forgotten because a zone's table of them was full",
    "thoughts_eased": "Times that a distant mob's think was put off, under overload",
}
BRAIN_TOTALS = {
    "thoughts": "Times that its mobs have thought",
    "instructions": "Steps of its conditions and arguments that have been run",
    "route_work": "Triangles and links that its routes have looked at",
}


class Metrics:
    def __init__(self, realm: Realm) -> None:
        self._realm = realm
        self._totals: list[tuple[str, str, Callable[[], float]]] = []
        self.registry = CollectorRegistry()
        self.ticks = 0
        self.times = TickProfiler()
        self.refusals = defaultdict[str, int](int)  # by reason
        self.tick_seconds = Histogram(
            "teem_tick_seconds",
            "Wall time of a tick: the commands, the step, the views and the writes",
            buckets=TICK_BUCKETS,
            registry=self.registry,
        )
        self.save_seconds = Histogram(
            "teem_save_seconds", "From a checkpoint to its commit", registry=self.registry
        )
        self.collections = GcPauses(TICK_BUCKETS)
        self.transfers = Counter(
            "teem_crossings", "Players who have gone through a portal", registry=self.registry
        )
        self.saves = self.counter("saves", "Transactions tried", "outcome")
        self.dropped = self.counter(
            "clients_dropped", "Connections that the server ended", "reason"
        )
        self.requests_refused = self.counter(
            "requests_refused", "Requests refused over HTTP", "reason"
        )
        self._queues = Gauge(
            "teem_queue_length", "How many wait", ["queue"], registry=self.registry
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"teem_{name}", meaning, registry=self.registry).set_function(read)

    def watch_total(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        """Export a counter that another object keeps. Its value must never fall."""
        self._totals.append((name, meaning, read))

    def watch_queue(self, name: str, length: Callable[[], float]) -> None:
        self._queues.labels(name).set_function(length)

    def collect(self) -> Iterator[Metric]:
        realm, totals = self._realm, self._realm.totals()
        yield CounterMetricFamily("teem_ticks", "Ticks run", self.ticks)
        for name, meaning, read in self._totals:
            yield CounterMetricFamily(f"teem_{name}", meaning, read())
        yield self.collections.as_metric()
        players = sum(len(zone.players) for zone in realm.zones)
        yield GaugeMetricFamily("teem_players", "Players in the world", players)
        copies = sum(zone.copy is not None for zone in realm.zones)
        yield GaugeMetricFamily("teem_instances", "Copies of instanced zones", copies)
        awake = totals["mobs"] - sum(count_sleepers(zone.tables) for zone in realm.zones)
        yield GaugeMetricFamily("teem_mobs_awake", "Living mobs that are not asleep", awake)
        for name, meaning in ZONE_TOTALS.items():
            yield CounterMetricFamily(f"teem_{name}", meaning, totals[name])
        worst = max((zone.tables.counters.worst_route_wait for zone in realm.zones), default=0)
        yield GaugeMetricFamily("teem_route_wait_max_ticks", "The longest wait for a route", worst)
        yield _labelled(
            "phase_seconds", "Wall time in each phase of the tick", "phase", self.times.totals
        )
        yield _labelled("refusals", "Commands refused", "reason", self.refusals)
        for name, meaning in BRAIN_TOTALS.items():
            yield _labelled(f"brain_{name}", meaning, "brain", work_by_brain(realm.zones, name))

    def counter(self, name: str, meaning: str, label: str) -> Counter:
        return Counter(f"teem_{name}", meaning, [label], registry=self.registry)


def _labelled(name: str, meaning: str, label: str, totals: Mapping[str, float]) -> Metric:
    family = CounterMetricFamily(f"teem_{name}", meaning, labels=[label])
    for key, total in totals.items():
        family.add_metric([key], total)
    return family
