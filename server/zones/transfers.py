"""Moves players who enter a portal from one of this process's zones to another.

A player leaves during a tick, and is handed to the next zone before the loop does anything else. So
no socket handler and no save ever finds a player between two zones.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from server.common.observers import Signal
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
    origin: int  # the index of the zone that it leaves
    portal: PortalSpec
    wants_cooldowns: bool


class ZoneTransfers:
    def __init__(self, hosts: list[ZoneHost], parties: PartyManager) -> None:
        self._hosts, self._parties = hosts, parties
        self._entered: list[tuple[int, int, PortalSpec]] = []  # (zone index, character, portal)
        self._leaving: list[ZoneTransfer] = []
        # Emitted when a character enters a portal to a zone that this process does not run.
        self.remote_portal_entered = Signal[[int, PortalSpec]]()

    @property
    def is_idle(self) -> bool:
        """Whether no player is due to transfer in the next tick."""
        return not self._entered

    def begin(self) -> None:
        """Before a tick, start the transfers of the players who entered portals in the last one."""
        expected, entered, self._entered = Counter[str](), self._entered, []
        for index, character, portal in entered:
            host = self._hosts[index]
            if not host.is_staying(character):
                continue
            if self._get_host(portal.to).free_slots <= expected[portal.to]:
                refuse_transfer(host, character, "full", portal)
                continue
            expected[portal.to] += 1
            client, name = host.clients[character], host.zone.players[character].name
            wants_cooldowns = host.cooldowns.is_subscribed(character)
            self._leaving.append(ZoneTransfer(client, name, index, portal, wants_cooldowns))
            host.transfer_out(client)
            self._parties.on_transfer(character)

    def finish(
        self, reports: list[StepReport], prepare: Callable[[int, Character], Character]
    ) -> int:
        """After the tick, hand the players to their new zones, and return how many there were.
        `prepare` is called with each character in transit, and may add to it."""
        leaving, self._leaving = self._leaving, []
        for client, name, origin, portal, wants_cooldowns in leaving:
            saved = replace(
                reports[origin].departed[client.character], at=portal.arrive, zone=portal.to
            )
            self._get_host(portal.to).transfer_in(
                client, name, prepare(client.character, saved), reports[origin]
            )
            self._get_host(portal.to).cooldowns.set_subscribed(client.character, wants_cooldowns)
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

    def _get_host(self, zone: str) -> ZoneHost:
        return next(each for each in self._hosts if each.name == zone)


def refuse_transfer(host: ZoneHost, character: int, reason: str, portal: PortalSpec) -> None:
    host.send_event(
        character, "task_failed", "portal", reason, _REFUSAL_TEXTS[reason].format(portal.to)
    )
