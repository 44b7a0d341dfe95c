"""Players who step into a portal, on their way from one of this process's zones to another.

One leaves in a tick, and is handed to the next zone before the loop does anything else. So no
socket and no save ever finds it between the two.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from server.common.signals import Signal
from server.sim.data.character import Character
from server.sim.data.report import StepReport
from server.zones.host import ZoneClient, ZoneHost
from server.zones.parties import PartyManager
from world.content.specs.zones import PortalSpec

_REFUSAL_TEXTS = {
    "full": "{} has no room for another player",
    "unavailable": "{} is down just now; step in again later",
}


class ZoneTransfer(NamedTuple):
    client: ZoneClient
    name: str
    origin: int  # a zone's index
    portal: PortalSpec
    wants_cooldowns: bool


class ZoneTransfers:
    def __init__(self, hosts: list[ZoneHost], parties: PartyManager) -> None:
        self._hosts, self._parties = hosts, parties
        self._entered: list[tuple[int, int, PortalSpec]] = []  # a zone's index, and a character
        self._leaving: list[ZoneTransfer] = []
        # A character has entered a portal to a zone that this process does not run.
        self.remote_portal_entered = Signal[[int, PortalSpec]]()

    @property
    def is_idle(self) -> bool:
        """Nobody is due to cross in the next tick."""
        return not self._entered

    def begin(self) -> None:
        """Before a tick."""
        expected, entered, self._entered = Counter[str](), self._entered, []
        for index, character, portal in entered:
            host = self._hosts[index]
            if not host.is_settled(character):
                continue
            if self._named(portal.to).room <= expected[portal.to]:
                refuse_transfer(host, character, "full", portal)
                continue
            expected[portal.to] += 1
            client, name = host.clients[character], host.zone.players[character].name
            follows = host.cooldowns.is_subscribed(character)
            self._leaving.append(ZoneTransfer(client, name, index, portal, follows))
            host.transfer_out(client)
            self._parties.on_transfer(character)

    def finish(
        self, reports: list[StepReport], bring: Callable[[int, Character], Character]
    ) -> int:
        """After it. `bring` has each on its way, and may add to it. Returns how many crossed."""
        leaving, self._leaving = self._leaving, []
        for client, name, origin, portal, wants_cooldowns in leaving:
            has = replace(
                reports[origin].departed[client.character], at=portal.arrive, zone=portal.to
            )
            self._named(portal.to).transfer_in(
                client, name, bring(client.character, has), reports[origin]
            )
            self._named(portal.to).cooldowns.set_subscribed(client.character, wants_cooldowns)
            self._parties.settle(client.character)
        self._collect_portals(reports)
        return len(leaving)

    def _collect_portals(self, reports: list[StepReport]) -> None:
        for index, report in enumerate(reports):
            for character, portal in report.portals.items():
                if any(each.name == portal.to for each in self._hosts):
                    self._entered.append((index, character, portal))
                else:
                    self.remote_portal_entered.emit(character, portal)

    def _named(self, zone: str) -> ZoneHost:
        return next(each for each in self._hosts if each.name == zone)


def refuse_transfer(host: ZoneHost, character: int, reason: str, portal: PortalSpec) -> None:
    host.tell(character, "task_failed", "portal", reason, _REFUSAL_TEXTS[reason].format(portal.to))
