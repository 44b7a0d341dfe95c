"""Players who step into a portal, on their way from one of this process's zones to another.

One leaves in a tick, and is handed to the next zone before the loop does anything else. So no
socket and no save ever finds it between the two.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from server.host import Client, Host
from server.step.blueprint import Blueprint
from server.step.inputs import Character, Report
from world.content.zones import Portal
from world.lists import PLAYERS


class Crossing(NamedTuple):
    client: Client
    name: str
    origin: int  # a zone's index
    portal: Portal
    wants_cooldowns: bool


class Crossings:
    def __init__(self, hosts: list[Host]) -> None:
        self._hosts = hosts
        self._by_name = {host.zone.blueprint.name: host for host in hosts}
        self._gates = [_Gates(host.zone.blueprint) for host in hosts]
        self._leaving: list[Crossing] = []

    def begin(self) -> None:
        """Before a tick."""
        expected = Counter[str]()
        for index, host in enumerate(self._hosts):
            if self._gates[index].blueprint is not host.zone.blueprint:
                self._gates[index] = _Gates(host.zone.blueprint)
            for character, portal in self._gates[index].entered(host):
                client, there = host.clients[character], self._by_name[portal.to]
                if len(there.clients) + expected[portal.to] >= there.zone.blueprint.max_players:
                    text = f"{portal.to} has no room for another player"
                    host.tell(character, "task_failed", "portal", "full", text)
                    continue
                expected[portal.to] += 1
                name, follows = (
                    host.zone.players[character].name,
                    host.cooldowns.is_following(character),
                )
                self._leaving.append(Crossing(client, name, index, portal, follows))
                host.send_off(client)

    def finish(self, reports: list[Report]) -> list[tuple[int, Character]]:
        """After it. Returns each who has crossed, as it will arrive."""
        crossed, leaving, self._leaving = [], self._leaving, []
        for client, name, origin, portal, wants_cooldowns in leaving:
            has = replace(
                reports[origin].departed[client.character], at=portal.arrive, zone=portal.to
            )
            self._by_name[portal.to].take_in(client, name, has, reports[origin])
            self._by_name[portal.to].cooldowns.follow(client.character, wants_cooldowns)
            crossed.append((client.character, has))
        return crossed


class _Gates:
    """One zone's portals. A player who appears in one must step out before it can cross."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self._portals = blueprint, [each for each, _ in blueprint.stage.portals]
        self._middles = np.array([complex(*each.at) for each in self._portals])
        self._radii = np.array([each.radius for each in self._portals])
        self._outside = np.empty(0, np.int64)  # the handles of those who were in none

    def entered(self, host: Host) -> Iterator[tuple[int, Portal]]:
        if not self._portals or not host.clients:
            return
        tables = host.zone.tables
        rows = np.asarray(tables.lists)[PLAYERS, : tables.list_lengths[PLAYERS]]
        entities, bodies = np.asarray(tables.entities), np.asarray(tables.bodies)
        places, handles = bodies["x"][rows] + 1j * bodies["y"][rows], entities["handle"][rows]
        is_in = np.abs(places[:, None] - self._middles) <= self._radii
        is_in_any = is_in.any(1)
        before, self._outside = self._outside, handles[~is_in_any & (handles != 0)]
        for place in np.flatnonzero(is_in_any).tolist():
            character = int(entities["id"][rows[place]])
            if handles[place] in before and host.is_settled(character):
                yield character, self._portals[is_in[place].argmax()]
