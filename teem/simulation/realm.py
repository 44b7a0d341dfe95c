"""The zones of one simulation, and transfers of players between them.

A zone starts when it is first needed, and is then stepped up to the current tick. Nothing could
have affected it earlier, so the result is the same as if it had always been running.

Transfers use the server's `Leave` and `Join` inputs, and parties use its `PartyManager`. Unlike on
a server, both inputs apply in one tick, so that no expectation finds a player between zones.
"""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, Protocol

from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave, StepInput
from server.sim.data.report import StepReport
from server.sim.hot_reload.migration import migrate_zone
from server.sim.realm import zone_seed
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from server.zones.parties import PartyManager
from world.content.specs.zones import PortalSpec
from world.core.constants import NONE
from world.core.outcomes import ZONE_FULL, CustomRefusal, Refusal
from world.jit import sparse_tables
from world.state.zone import TABLES


class RealmListener(Protocol):
    def on_zone_start(self, zone: ZoneInstance) -> None: ...

    def on_step(
        self, zone: ZoneInstance, inputs: Sequence[StepInput], report: StepReport
    ) -> None: ...

    def on_task_failure(self, zone: ZoneInstance, row: int, command: str, why: Refusal) -> None: ...


class SimulatedHost:
    """One zone's `PartyHost`. Inputs can be added only between `begin` and `finish`."""

    def __init__(self, zone: ZoneInstance, listener: RealmListener) -> None:
        self.zone, self._listener = zone, listener
        self.report, self._inputs = StepReport(), list[StepInput]()

    @property
    def name(self) -> str:
        return self.zone.template.name

    @property
    def clients(self) -> Container[int]:
        return self.zone.players

    @property
    def free_slots(self) -> int:
        return self.zone.template.max_players - len(self.zone.players)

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

    def begin(self, inputs: Sequence[StepInput]) -> None:
        self.report, self._inputs = self.zone.begin_step(inputs), list(inputs)

    def add_input(self, step_input: StepInput) -> None:
        self._inputs.append(step_input)
        self.zone.apply(step_input, self.report)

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
        self.hosts = [self._new_host(template, 1)]
        self.parties = PartyManager(self.hosts, count(1).__next__)  # used once there are two zones
        self._set_aside: dict[int, Character] = {}

    @property
    def zones(self) -> list[ZoneInstance]:
        """The zones that have started."""
        return [each.zone for each in self.hosts]

    def host(self, name: str) -> SimulatedHost:
        return next((each for each in self.hosts if each.name == name), None) or self._start(name)

    def host_of(self, character: int) -> SimulatedHost | None:
        return next((each for each in self.hosts if character in each.clients), None)

    def continue_with(self, template: ZoneTemplate) -> None:
        """Migrate the running zones to definitions that have more actors."""
        for host in self.hosts:
            old = host.zone.template
            new = template if host is self.hosts[0] else template.other(host.name, old)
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
        transfers = self._transfers(inputs)
        for host in self.hosts:
            leaving = (each.join.character for each in transfers if each.origin is host)
            host.begin([*inputs.get(host.name, ()), *(Leave(each, True, True) for each in leaving)])
        for origin, destination, join in transfers:
            saved = replace(
                origin.report.departed[join.character], at=join.at, zone=destination.name
            )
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
        for host in self.hosts:
            host.finish(self.parties if len(self.hosts) > 1 else None)
            self._set_aside |= host.report.set_aside

    def _new_host(self, template: ZoneTemplate, number: int) -> SimulatedHost:
        with sparse_tables():
            zone = ZoneInstance(template, number, zone_seed(self._seed, number))
        return SimulatedHost(zone, self._listener)

    def _start(self, name: str) -> SimulatedHost:
        first = self.hosts[0]
        template = first.zone.template.other(name).with_capacity_for(self._words)
        host = self._new_host(template, 1 + template.number)
        host.zone.bridge.examples = first.zone.bridge.examples
        self.hosts.append(host)
        self._listener.on_zone_start(host.zone)
        while host.zone.tick < first.zone.tick:
            host.begin(())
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
        """Return the transfers of the players who entered a portal in the last tick."""
        found, expected = [], Counter[str]()
        for origin in list(self.hosts):
            for character, portal in origin.report.portals.items():
                leaves = (each for each in inputs.get(origin.name, ()) if isinstance(each, Leave))
                if any(each.character == character for each in leaves):
                    continue
                destination = self.host(portal.to)
                join = _join_input(origin.zone, destination.zone, character, portal)
                if join is None or destination.free_slots <= expected[portal.to]:
                    origin.send_event(character, "task_failed", "portal", *ZONE_FULL)
                    continue
                expected.update({portal.to: 1, origin.name: -1})
                found.append(SimulatedTransfer(origin, destination, join))
        return found


def _join_input(
    origin: ZoneInstance, destination: ZoneInstance, character: int, portal: PortalSpec
) -> Join | None:
    """Return the `Join` for the destination, or None if the actor is too large for its map."""
    row, name = origin.players[character]
    kind = [each.keys for each in destination.template.roster].index(origin.kind_of(row).keys)
    fits = destination.template.catalog.kinds["nav"][kind] != NONE
    return Join(character, name, kind, portal.arrive, is_transfer=True) if fits else None
