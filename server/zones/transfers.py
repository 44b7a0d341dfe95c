"""Moves players from one of this process's zones to another, by a portal or by a rule.

A player leaves during a tick, and is handed to the next zone before the loop does anything else. So
no socket handler and no save ever finds a player between two zones.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from server.common.observers import Signal
from server.sim.data.character import Character
from server.sim.data.report import StepReport, TransferRequest
from server.sim.zone.travel import on_the_way
from server.zones.host import ZoneClient, ZoneHost
from server.zones.instances import Entrant, InstanceManager, transfers_due
from server.zones.parties import PartyManager
from world.core.outcomes import CustomRefusal, Refusal

# Past either limit, the players who are bound for instanced zones wait for a later tick.
OPENINGS_PER_TICK = 1  # new copies
CHOICES_PER_TICK = 16  # players for whom a copy is looked up


class ZoneTransfer(NamedTuple):
    client: ZoneClient
    name: str
    origin: ZoneHost
    destination: ZoneHost
    arrive: tuple[float, float] | None
    wants_cooldowns: bool


class ZoneTransfers:
    def __init__(self, instances: InstanceManager[ZoneHost], parties: PartyManager) -> None:
        self._instances, self._parties = instances, parties
        self._waiting: dict[int, tuple[ZoneHost, TransferRequest]] = {}  # by character
        self._leaving: list[ZoneTransfer] = []
        # These are emitted for a zone of the world that this process does not run.
        self.remote_transfer = Signal[[int, TransferRequest]]()
        self.remote_reset = Signal[[str, Entrant]]()

    @property
    def is_idle(self) -> bool:
        """Whether no player is due to transfer in the next tick."""
        return not self._waiting

    def begin(self) -> None:
        """Before a tick, start the transfers that were asked for in the last one."""
        waiting, self._waiting = self._waiting, {}
        openings, choices = OPENINGS_PER_TICK, CHOICES_PER_TICK
        for character, (host, request) in waiting.items():
            original = self._instances.original(request.to)
            is_instanced = bool(original and original.zone.template.instance)
            if not host.is_staying(character):
                continue
            if is_instanced and choices > 0 and openings >= 0:
                entrant = self._parties.as_entrant(character, is_locked_out=request.is_locked_out)
                openings -= self._instances.choose(request.to, entrant) is None
            if is_instanced and ((choices := choices - 1) < 0 or openings < 0):
                self._waiting[character] = host, request
            elif refusal := self.start(host, character, request):
                refuse_transfer(host, character, request, refusal)

    def start(self, host: ZoneHost, character: int, request: TransferRequest) -> Refusal | None:
        """Make a player leave in its zone's next step, or return why it cannot."""
        entrant = self._parties.as_entrant(character, is_locked_out=request.is_locked_out)
        destination = self._instances.admit(request.to, entrant)
        if isinstance(destination, CustomRefusal):
            return destination
        destination.arriving.add(character)
        client, name = host.clients[character], host.zone.players[character].name
        wants_cooldowns = host.cooldowns.is_subscribed(character)
        self._leaving.append(
            ZoneTransfer(client, name, host, destination, request.arrive, wants_cooldowns)
        )
        host.transfer_out(client)
        self._parties.on_transfer(character)
        return None

    def finish(
        self, reports: Mapping[str, StepReport], prepare: Callable[[int, Character], Character]
    ) -> int:
        """After the tick, hand the players to their new zones, and return how many there were.

        `prepare` is called with each character in transit, and may add to it.
        """
        leaving, self._leaving = self._leaving, []
        for client, name, origin, destination, arrive, wants_cooldowns in leaving:
            character, report = client.character, reports[origin.zone.key]
            saved = on_the_way(
                report.departed[character], origin.zone.template, destination.zone.key, arrive
            )
            destination.arriving.discard(character)
            destination.transfer_in(client, name, prepare(character, saved), report)
            destination.cooldowns.set_subscribed(character, wants_cooldowns)
            self._parties.settle(character)
        return len(leaving)

    def collect(self, host: ZoneHost, report: StepReport) -> None:
        """Take the requests of a zone's step."""
        for name, character in report.resets:
            is_player = character in self._parties.here
            entrant = self._parties.as_entrant(character) if is_player else Entrant(0)
            if self._instances.original(name):
                self._instances.reset(name, entrant, host)
            else:
                self.remote_reset.emit(name, entrant)
        for character, request in transfers_due(host.zone, report).items():
            self._request(host, character, request)

    def _request(self, host: ZoneHost, character: int, request: TransferRequest) -> None:
        if request.to not in host.zone.template.spec.zones:  # an entrance that an edit has removed
            request = request._replace(to=host.zone.template.zone_names[0], arrive=None)
        if request.refusal:
            refuse_transfer(host, character, request, request.refusal)
        elif self._instances.original(request.to):
            self._waiting[character] = host, request
        else:
            self.remote_transfer.emit(character, request)


def refuse_transfer(host: ZoneHost, character: int, request: TransferRequest, why: Refusal) -> None:
    host.send_event(character, "task_failed", request.cause, why.reason, why.text)
