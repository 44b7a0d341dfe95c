"""What /metrics reports. Totals that the zones keep are read only when it is asked for."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from server.pacing import Pacer
from server.step.realm import Realm

TICK_BUCKETS = (0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.25, 1)
ZONE_TOTALS = {
    "thoughts": "Times that a mob has thought",
    "routes": "Routes found",
    "events_dropped": "Events lost because a mob's queue was full",
    "switches_capped": "Thinks that were cut off for changing state too often",
    "tasks_dropped": "Tasks lost because a mob's task list was full",
    "happenings_dropped": "Blows and words that clients were not told of, in an overfull tick",
    "inferences_capped": "Thinks whose inferences had not settled at the bound",
    "groups_capped": "Thinks in which groups within filters ran past their bound",
    "facts_dropped": "Facts forgotten because a memory was full",
    "items_not_made": "Loot and belongings that were not made, for want of room",
    "script_errors": "Calls of a script that raised",
}


class Metrics:
    def __init__(self, realm: Realm, pacer: Pacer) -> None:
        self._realm, self._pacer = realm, pacer
        self.registry = CollectorRegistry()
        self.tick_seconds = Histogram(
            "teem_tick_seconds",
            "Wall time of a tick: the commands, the step, the views and the writes",
            buckets=TICK_BUCKETS,
            registry=self.registry,
        )
        self.dropped = Counter(
            "teem_clients_dropped",
            "Connections that the server ended",
            ["reason"],
            registry=self.registry,
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def collect(self) -> Iterator[Metric]:
        realm, pacer = self._realm, self._pacer
        yield CounterMetricFamily("teem_ticks", "Ticks run", realm.zones[0].tick)
        yield CounterMetricFamily("teem_tick_overruns", "Ticks that ended late", pacer.overruns)
        yield CounterMetricFamily("teem_ticks_skipped", "Ticks given up to catch up", pacer.skipped)
        players = sum(len(zone.players) for zone in realm.zones)
        yield GaugeMetricFamily("teem_players", "Players in the world", players)
        yield GaugeMetricFamily("teem_mobs_awake", "Living mobs; none sleeps", realm.total("mobs"))
        for name, meaning in ZONE_TOTALS.items():
            yield CounterMetricFamily(f"teem_{name}", meaning, realm.total(name))
        worst = max(zone.tables.counters.worst_route_wait for zone in realm.zones)
        yield GaugeMetricFamily("teem_route_wait_max_ticks", "The longest wait for a route", worst)
