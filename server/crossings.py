"""Players who step into a portal, on their way from one of this process's zones to another.

One leaves in a tick, and is handed to the next zone before the loop does anything else. So no
socket and no save ever finds it between the two.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from server.common.signals import Signal
from server.host import Client, Host
from server.social.parties import Parties
from server.step.inputs import Character, Report
from world.content.zones import Portal

_WHY_NOT = {
    "full": "{} has no room for another player",
    "unavailable": "{} is down just now; step in again later",
}


class Crossing(NamedTuple):
    client: Client
    name: str
    origin: int  # a zone's index
    portal: Portal
    wants_cooldowns: bool


class Crossings:
    def __init__(self, hosts: list[Host], parties: Parties) -> None:
        self._hosts, self._parties = hosts, parties
        self._entered: list[tuple[int, int, Portal]] = []  # a zone's index, and a character
        self._leaving: list[Crossing] = []
        # A character has entered a portal to a zone that this process does not run.
        self.remote_portal_entered = Signal[[int, Portal]]()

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
                turn_back(host, character, "full", portal)
                continue
            expected[portal.to] += 1
            client, name = host.clients[character], host.zone.players[character].name
            follows = host.cooldowns.is_following(character)
            self._leaving.append(Crossing(client, name, index, portal, follows))
            host.send_off(client)
            self._parties.note_crossing(character)

    def finish(self, reports: list[Report], bring: Callable[[int, Character], Character]) -> int:
        """After it. `bring` has each on its way, and may add to it. Returns how many crossed."""
        leaving, self._leaving = self._leaving, []
        for client, name, origin, portal, wants_cooldowns in leaving:
            has = replace(
                reports[origin].departed[client.character], at=portal.arrive, zone=portal.to
            )
            self._named(portal.to).take_in(
                client, name, bring(client.character, has), reports[origin]
            )
            self._named(portal.to).cooldowns.follow(client.character, wants_cooldowns)
            self._parties.settle(client.character)
        self._note_portals(reports)
        return len(leaving)

    def _note_portals(self, reports: list[Report]) -> None:
        for index, report in enumerate(reports):
            for character, portal in report.portals.items():
                if any(each.name == portal.to for each in self._hosts):
                    self._entered.append((index, character, portal))
                else:
                    self.remote_portal_entered.emit(character, portal)

    def _named(self, zone: str) -> Host:
        return next(each for each in self._hosts if each.name == zone)


def turn_back(host: Host, character: int, reason: str, portal: Portal) -> None:
    host.tell(character, "task_failed", "portal", reason, _WHY_NOT[reason].format(portal.to))
