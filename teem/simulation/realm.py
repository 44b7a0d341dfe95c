"""The zones of one simulation, and transfers of players between them.

A zone starts when it is first needed, and is then stepped up to the current tick. Nothing could
have affected it earlier, so the result is the same as if it had always been running.

Transfers use the server's `Leave` and `Join` inputs, and parties use its `PartyManager`. Unlike on
a server, both inputs apply in one tick, so that no expectation finds a player between zones.

A private zone has no original here. If a step or an actor names one that has no copy, that opens a
copy, which goes to the first party that enters.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, count
from typing import NamedTuple, Protocol

from ai.data.channels import SIGNAL
from ai.data.lookups import MAX_ROUNDS, Needs
from ai.data.runtime import Publication
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave, Retry, RunQueue, StepInput
from server.sim.data.instances import CopyInfo
from server.sim.data.report import CommandResult, StepReport, TransferRequest
from server.sim.hot_reload.migration import migrate_zone
from server.sim.queries.private_state import get_ignore_list
from server.sim.realm import zone_seed
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from server.sim.zone.travel import on_the_way
from server.zones.calendar import clock_at, seconds_at
from server.zones.instances import (
    Entrant,
    InstanceManager,
    count_empty_time,
    is_asleep,
    transfers_due,
)
from server.zones.parties import PartyManager
from teem.simulation.records import SimulatedRecords
from world.core.constants import NONE
from world.core.outcomes import CustomRefusal, Outcome, Refusal, zone_refusal
from world.jit import sparse_tables
from world.state.zone import TABLES

MAX_QUEUE_ROUNDS = 2 * MAX_ROUNDS  # in a tick
DEFAULT_START = datetime(2030, 1, 7, 12)


class RealmListener(Protocol):
    def on_zone_start(self, zone: ZoneInstance) -> None: ...

    def on_step(
        self, zone: ZoneInstance, inputs: Sequence[StepInput], report: StepReport
    ) -> None: ...

    def on_tick(self) -> None: ...

    def on_task_failure(self, zone: ZoneInstance, row: int, command: str, why: Refusal) -> None: ...


class SimulatedHost:
    """One zone's `PartyHost`. Inputs can be added only between `begin` and `finish`."""

    def __init__(self, zone: ZoneInstance, listener: RealmListener) -> None:
        self.zone, self._listener = zone, listener
        self.report, self._inputs = StepReport(), list[StepInput]()
        self.arriving = set[int]()
        self._clock_second = 0
        self.leaving = 0  # players who go in this tick, and whose slots are as good as free

    @property
    def name(self) -> str:
        return self.zone.template.name

    @property
    def clients(self) -> Collection[int]:
        return self.zone.players

    @property
    def free_slots(self) -> int:
        return self.zone.template.max_players - len(self.zone.players) + self.leaving

    def carry_over(self, template: ZoneTemplate) -> None:
        """Migrate the zone to a new template, keeping timers that only a command has named."""
        runtime_texts, timers = (
            self.zone.values.runtime_texts,
            TABLES["timers"].ever_used(self.zone.tables),
        )
        named = {
            runtime_texts[each]
            for each in set(timers["name"].ravel().tolist()) & runtime_texts.keys()
        }
        zone_def = replace(template.zone_def, words=template.zone_def.words | named)
        with sparse_tables():
            self.zone, _ = migrate_zone(
                self.zone, replace(template, zone_def=zone_def) if named else template
            )

    def begin(self, inputs: Sequence[StepInput], now: float) -> None:
        """Begin a tick at that real time. A copy may have slept, so it is always told the time."""
        if self.zone.copy or int(now) != self._clock_second:
            inputs = [clock_at(self.zone.template.spec.calendar, now), *inputs]
            self._clock_second = int(now)
        self.report, self._inputs = self.zone.begin_step(inputs), list(inputs)

    def add_input(self, step_input: StepInput) -> None:
        self._inputs.append(step_input)
        self.zone.apply(step_input, self.report)

    def run_transactions(self, records: SimulatedRecords) -> None:
        """Run those that wait to their end. On a server, each round would take a tick."""
        report = self.report
        while report.waiting:
            order, needs = report.waiting.pop(0)
            for _ in range(MAX_ROUNDS):
                others, report.waiting = report.waiting, []
                self._add_with_writes(Retry(order, records.answers(needs)), records)
                again, report.waiting = report.waiting, others
                if not again:
                    break
                order, needs = again[0]
            else:
                report.answers.append(
                    CommandResult(order[0], order.sequence, Outcome.TOO_MUCH_WORK)
                )
        for character in self.zone.world_data.queues():
            needs, rounds = Needs(), 0
            while rounds < MAX_QUEUE_ROUNDS:
                is_endless = (rounds := rounds + 1) % MAX_ROUNDS == 0 and not needs.has_advanced
                self._add_with_writes(
                    RunQueue(character, records.answers(needs), is_endless), records
                )
                if character not in report.queue_needs:
                    break
                needs = report.queue_needs.pop(character)

    def _add_with_writes(self, step_input: StepInput, records: SimulatedRecords) -> None:
        self.add_input(step_input)
        records.write(self.zone.data.written)

    def finish(self, parties: PartyManager | None = None) -> None:
        report = self.zone.finish_step(self.report)
        if parties:
            parties.after_step(self.zone, report)
        self._listener.on_step(self.zone, self._inputs, self.report)

    def send_event(self, character: int, *event: object) -> None:
        """Pass a `task_failed` event to the listener."""
        _, command, reason, text = map(str, event)
        row = self.zone.players[character].row
        self._listener.on_task_failure(self.zone, row, command, CustomRefusal(reason, text))

    def mark_changed(self, character: int, changed: int) -> None:
        pass


class SimulatedTransfer(NamedTuple):
    origin: SimulatedHost
    destination: SimulatedHost
    join: Join  # the saved character is filled in later


class SimulatedRealm:
    def __init__(self, template: ZoneTemplate, seed: int, listener: RealmListener) -> None:
        """The listener's `on_zone_start` is not called for the first zone."""
        self._seed, self._listener, self._words = seed, listener, template.zone_def.words
        self._rate = template.spec.tick_rate
        scenario = template.zone_def.settings[-1].value
        starts_at = getattr(scenario, "starts_at", None) or DEFAULT_START
        self._epoch = seconds_at(template.spec.calendar, starts_at)  # the real time at tick 0
        self.hosts: list[SimulatedHost] = []  # a copy that is removed stays here, but never steps
        self._add_host(template, 1)
        self.parties = PartyManager(self.hosts, count(1).__next__)  # used once there are two zones
        self.instances = InstanceManager(self.hosts, self._original, self._open_copy)
        self._set_aside: dict[int, Character] = {}
        self.records = SimulatedRecords(template.spec, self._zone_name_of, self._ignore_list)
        self._departed: dict[int, Character] = {}
        self._published: list[Publication] = []  # in the last tick

    @property
    def zones(self) -> list[ZoneInstance]:
        """The zones that have started."""
        return [each.zone for each in self.hosts]

    @property
    def tick(self) -> int:
        return self.hosts[0].zone.tick

    @property
    def time(self) -> float:
        """The simulated seconds since the start."""
        return self.tick / self.hosts[0].zone.template.spec.tick_rate

    def skip(self, to: float | datetime) -> None:
        """Make real time jump ahead by some seconds, or to a date and time, in one tick."""
        spec = self.hosts[0].zone.template.spec
        self._start_all()
        if isinstance(to, datetime):
            to = seconds_at(spec.calendar, to) - self._real_time(self.tick + 1)
        self._epoch += to
        self.step({})

    def host(self, key: str) -> SimulatedHost:
        """Return the zone with that key. A private zone's name stands for its oldest copy."""
        found = (each for each in self.hosts if each.zone.key == key)
        return next(chain(found, self.instances.copies(key)), None) or self._start(key)

    def come_back(self, character: int, saved: Character) -> tuple[SimulatedHost, Character]:
        """Choose the zone for a player who logs in again, as a server does."""
        own = next((each for each in self.hosts if each.zone.key == saved.zone), None)
        is_of_world = not own or own.name in own.zone.template.spec.zones
        for stop in chain([] if is_of_world else [saved], self.instances.login_stops(saved)):
            host = self.instances.admit(str(stop.zone), Entrant(character))
            if not isinstance(host, CustomRefusal):
                break
        else:
            host = self.host(str(stop.zone))  # the first zone has spare slots
        host.arriving.add(character)
        return host, self.with_set_aside(character, stop)

    def host_of(self, character: int) -> SimulatedHost | None:
        return next((each for each in self.hosts if character in each.clients), None)

    def continue_with(self, template: ZoneTemplate) -> None:
        """Migrate the running zones to definitions that have more actors."""
        for host in self.hosts:
            old = host.zone.template
            new = template if host.name == self.hosts[0].name else template.other(host.name, old)
            host.carry_over(new.with_capacity_for(self._words))

    def ensure_capacity_for(self, words: frozenset[str]) -> None:
        """Add the tables that these words need, if the zone definitions did not include them."""
        if words <= self._words:
            return
        self._words |= words
        for host in self.hosts:
            if (
                wider := host.zone.template.with_capacity_for(self._words)
            ) is not host.zone.template:
                host.carry_over(wider)

    def keep_aside(self, report: StepReport) -> None:
        self._set_aside |= report.set_aside
        self._departed |= report.departed

    def with_set_aside(self, character: int, saved: Character) -> Character:
        """Return the character with any saved data that did not fit earlier zones put back."""
        return (
            saved.with_set_aside(self._set_aside.pop(character))
            if character in self._set_aside
            else saved
        )

    def step(
        self,
        inputs: Mapping[str, Sequence[StepInput]],
        meanwhile: Callable[[], None] = lambda: None,
    ) -> None:
        """Step every zone with its inputs, which are keyed by zone name.

        `meanwhile` runs after the inputs are applied, and may add to the hosts and parties.
        """
        published, self._published = self._published, []
        if any(each.characters is None and each.payload[0] == SIGNAL for each in published):
            self._start_all()
        transfers = self._transfers(inputs)
        leaving = {each.join.character: each.origin for each in transfers}
        awake = [each for each in self.hosts if self._needs_step(each, inputs)]
        now = self._real_time(self.tick + 1)
        for host in self.hosts:
            host.report = StepReport()
        for host in awake:
            leaves = [Leave(each, True, True) for each, origin in leaving.items() if origin is host]
            host.begin([*published, *inputs.get(host.zone.key, ())], now)
            host.run_transactions(self.records)
            for leave in leaves:
                host.add_input(leave)
            host.leaving = 0
            host.arriving.clear()
        for origin, destination, join in transfers:
            departed = origin.report.departed[join.character]
            saved = on_the_way(departed, origin.zone.template, destination.zone.key, join.at)
            destination.add_input(
                join._replace(at=None, saved=self.with_set_aside(join.character, saved))
            )
        if len(self.hosts) > 1:
            self._sync_party_presence()
            for each in transfers:
                self.parties.settle(each.join.character)
            meanwhile()
            self.parties.enforce_size_limit()
            self.parties.sync_zones()
        for host in awake:
            host.finish(self.parties if len(self.hosts) > 1 else None)
            self.keep_aside(host.report)
            self._published += host.report.published
        self._update_copies()
        self._listener.on_tick()

    def _start_all(self) -> None:
        """Start the shared zones, before something that one could not catch up with later."""
        template = self.hosts[0].zone.template
        for name in template.zone_def.others:
            if name not in template.spec.private_zones:
                self.host(name)

    def _zone_name_of(self, character: int) -> str:
        host = self.host_of(character)
        return host.name if host else ""

    def _ignore_list(self, character: int) -> list[str]:
        if (host := self.host_of(character)) and character in host.zone.players:
            return get_ignore_list(host.zone, host.zone.players[character].row)
        return self._departed[character].ignored if character in self._departed else []

    def _real_time(self, tick: int) -> float:
        return self._epoch + tick / self._rate

    def _needs_step(self, host: SimulatedHost, inputs: Mapping[str, Sequence[StepInput]]) -> bool:
        if host is self.hosts[0] or host.clients or host.arriving or inputs.get(host.zone.key):
            return True
        if host.zone.world_data.queues():
            return True
        return not (is_asleep(host.zone) or (host.zone.copy and host.zone.copy.is_reset))

    def _update_copies(self) -> None:
        for host in self.hosts:
            for name, character in host.report.resets:
                self.instances.reset(name, self._as_entrant(character), host)
        for host in count_empty_time(self.hosts):
            if host.zone.template.is_private and host.zone.copy and not host.zone.copy.visitors:
                continue  # it was opened for a step or an actor, and waits for its first party
            self.instances.reset(host.name, Entrant(0), host)

    def _as_entrant(self, character: int, is_locked_out: bool = False) -> Entrant:
        if len(self.hosts) > 1:
            self._sync_party_presence()
        if character not in self.parties.here:
            return Entrant(character)
        return self.parties.as_entrant(character, is_locked_out=is_locked_out)

    def _original(self, name: str) -> SimulatedHost:
        """Return a zone by name. Any copy can stand in for a private zone's original."""
        return next((each for each in self.hosts if each.name == name), None) or self._start(name)

    def _open_copy(self, original: SimulatedHost, _: int) -> SimulatedHost:
        return self._start(original.name)

    def _add_host(self, template: ZoneTemplate, number: int) -> SimulatedHost:
        is_copy = template.is_private or any(each.name == template.name for each in self.hosts)
        copy = CopyInfo(1 + sum(bool(each.zone.copy) for each in self.hosts)) if is_copy else None
        seed = zone_seed(self._seed, f"{number} {copy.number}" if copy else number)
        with sparse_tables():
            zone = ZoneInstance(template, number, seed, copy=copy)
        tick = self.tick if copy and self.hosts else 0
        zone.apply(clock_at(template.spec.calendar, self._real_time(tick)), StepReport())
        self.hosts.append(SimulatedHost(zone, self._listener))
        return self.hosts[-1]

    def _start(self, name: str) -> SimulatedHost:
        first = self.hosts[0]
        template = first.zone.template
        template = template if name == first.name else template.other(name)
        host = self._add_host(template.with_capacity_for(self._words), 1 + template.number)
        host.zone.bridge.examples = first.zone.bridge.examples
        self._listener.on_zone_start(host.zone)
        while not host.zone.copy and host.zone.tick < first.zone.tick:
            host.begin((), self._real_time(host.zone.tick + 1))
            host.run_transactions(self.records)
            host.finish()
        self._sync_party_presence()
        return host

    def _sync_party_presence(self) -> None:
        """Tell the party manager which players have joined or left the game."""
        present = {each: host.zone for host in self.hosts for each in host.zone.players}
        for character in sorted(self.parties.here.keys() - present.keys()):
            self.parties.remove(character)
        for character, zone in present.items():
            if character not in self.parties.here:
                self.parties.add_restored(zone, character, 0, 0)

    def _transfers(self, inputs: Mapping[str, Sequence[StepInput]]) -> list[SimulatedTransfer]:
        """Return the transfers that were asked for in the last tick."""
        found = []
        for origin in list(self.hosts):
            zone, requests = origin.zone, transfers_due(origin.zone, origin.report)
            gone = {each.character for each in inputs.get(zone.key, ()) if isinstance(each, Leave)}
            for character, request in requests.items():
                if character not in gone:
                    transfer = request.refusal or self._transfer(origin, character, request)
                    if isinstance(transfer, SimulatedTransfer):
                        found.append(transfer)
                    else:
                        why = transfer.reason, transfer.text
                        origin.send_event(character, "task_failed", request.cause, *why)
        return found

    def _transfer(
        self, origin: SimulatedHost, character: int, request: TransferRequest
    ) -> SimulatedTransfer | CustomRefusal:
        self._original(request.to)
        destination = self.instances.admit(
            request.to, self._as_entrant(character, request.is_locked_out)
        )
        if isinstance(destination, CustomRefusal):
            return destination
        (row, name), template = origin.zone.players[character], destination.zone.template
        kind = [each.keys for each in template.roster].index(origin.zone.kind_of(row).keys)
        if template.catalog.kinds["nav"][kind] == NONE:  # the actor is too large for that map
            return zone_refusal("full", request.to)
        destination.arriving.add(character)
        origin.leaving += 1
        join = Join(character, name, kind, request.arrive, is_transfer=True)
        return SimulatedTransfer(origin, destination, join)
