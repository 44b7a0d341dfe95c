"""The named actors of a scenario: the zone that each is in, and its handle there."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ai.scripting.routines import ActorLog
from protocol.hello import fold_name
from server.sim.commands.targets import INVALID_HANDLE
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave, StepInput
from server.sim.data.report import StepReport
from server.sim.zone.instance import ZoneInstance
from teem.simulation.realm import SimulatedRealm
from teem.simulation.saved_characters import saved_character
from world.content.resolved.inheritance import Located
from world.content.specs.scenarios import ActorSpec
from world.core.collections import character_key
from world.core.constants import NONE
from world.core.table_builder import index_by_name
from world.core.values import string_id
from world.entities.handles import last_handle
from world.entities.role_lists import CONTROLLERS

# Actors in other zones get placeholder handles, which no entity has, starting from this one.
FIRST_REMOTE_HANDLE = INVALID_HANDLE + 1


class ActorRegistry:
    def __init__(self, realm: SimulatedRealm, watching: bool) -> None:
        self._realm, self._watching = realm, watching
        self.characters: dict[str, int] = {}  # each player's character id
        self.away: dict[str, Character] = {}  # the saved characters of players who have left
        self._mobs: dict[str, tuple[str, int]] = {}  # each mob's zone's key, and its handle
        self._records: dict[int, ActorLog] = {}  # by character id, shared by all zones

    @property
    def actors(self) -> dict[str, Located[ActorSpec]]:
        return self._realm.hosts[0].zone.template.zone_def.cast

    def zone_of(self, name: str) -> ZoneInstance | None:
        """Return an actor's zone, or None for an unknown name or a player who has left the game."""
        if name in self._mobs:
            return self._realm.host(self._mobs[name][0]).zone
        host = self._realm.host_of(self.characters.get(name, 0))
        return host.zone if host else None

    def handles_in(self, zone: ZoneInstance) -> dict[str, int]:
        """Return each actor's handle in a zone. An actor in another zone appears not to exist.

        A player's handle changes when it revives.
        """
        found, here = {}, zone.key
        for placeholder, name in enumerate(self.actors, FIRST_REMOTE_HANDLE):
            if name in self._mobs:
                found[name] = self._mobs[name][1] if self._mobs[name][0] == here else placeholder
            elif player := zone.players.get(self.characters.get(name, 0)):
                found[name] = last_handle(zone.tables, player.row)
            elif name in self.characters:
                found[name] = INVALID_HANDLE if name in self.away else placeholder
        return found

    def remote_player(self, handle: int) -> int | None:
        """Return the character id of the player that a placeholder handle stands for, or None."""
        name = dict(enumerate(self.actors, FIRST_REMOTE_HANDLE)).get(handle)
        return self.characters.get(name) if name else None

    def spawn_actors(self, zone: ZoneInstance) -> StepReport:
        """Spawn the actors that start in this zone and have not been spawned yet."""
        report, first = StepReport(), self._realm.hosts[0].name
        for name, (actor, _) in self.actors.items():
            is_new = name not in self._mobs and name not in self.characters
            if is_new and (actor.zone or first) == zone.template.name:
                self._add_player(zone, name, report) if actor.player else self._add_mob(zone, name)
        for row in zone.list_rows(CONTROLLERS):
            self._watch(zone, row)
        zone.populate()
        return zone.complete_report(report)

    def leave(self, names: Sequence[str]) -> None:
        """Remove the players from the game, in one tick."""
        hosts = {n: host for n in names if (host := self._realm.host_of(self.characters[n]))}
        inputs: dict[str, list[StepInput]] = {host.zone.key: [] for host in self._realm.hosts}
        for name, host in hosts.items():
            inputs[host.zone.key].append(Leave(self.characters[name], True))
        self._realm.step(inputs)
        for name, host in hosts.items():
            saved = host.report.departed[self.characters[name]]
            self.away[name] = replace(saved, zone=host.zone.key)

    def come_back(self, names: Sequence[str]) -> None:
        """Return each player to its zone, or to wherever a server would send it instead."""
        inputs: dict[str, list[StepInput]] = {}
        for name in names:
            host, saved = self._realm.come_back(self.characters[name], self.away.pop(name))
            join = self._join_input(host.zone, name)._replace(at=None, saved=saved)
            inputs.setdefault(host.zone.key, []).append(join)
        self._realm.step(inputs)

    def on_arrival(self, zone: ZoneInstance, character: int) -> None:
        record = self._records.setdefault(character, zone.bridge.records[character])
        zone.bridge.records[character], record.zone = record, zone.template.name
        if (player := zone.players.get(character)) and zone.kind_of(player.row).brain:
            self._watch(zone, player.row)

    def _watch(self, zone: ZoneInstance, row: int) -> None:
        if self._watching:
            zone.tracer.watch(row)

    def _add_player(self, zone: ZoneInstance, name: str, report: StepReport) -> None:
        self.characters[name] = 1 + 2 * len(self.characters)
        if not self.actors[name].value.guest:
            self._realm.records.characters[fold_name(name)] = character_key(
                name, self.characters[name]
            )
        if zone.copy:
            zone.copy.visitors.append(self.characters[name])
        join, saved = self._join_input(zone, name), self.actors[name].value.saved
        zone.apply(join._replace(saved=saved_character(saved, zone) if saved else None), report)
        self._realm.keep_aside(report)
        self.on_arrival(zone, self.characters[name])

    def _add_mob(self, zone: ZoneInstance, name: str) -> None:
        row = self._find(zone, name)
        handle = INVALID_HANDLE if row == NONE else int(zone.tables.entities[row].handle)
        self._mobs[name], zone.tracer.aliases[handle] = (zone.key, handle), name
        if row != NONE:
            zone.bridge.records[zone.values.client_id(handle)].zone = zone.template.name
            self._watch(zone, row)

    def _join_input(self, zone: ZoneInstance, name: str) -> Join:
        actor, keys = self.actors[name]
        kind = [entry.keys for entry in zone.template.roster].index(keys)
        return Join(self.characters[name], name, kind, actor.at)

    def _find(self, zone: ZoneInstance, name: str) -> int:
        (actor, keys), entities, bodies = (
            self.actors[name],
            zone.tables.entities,
            zone.tables.bodies,
        )
        if actor.find:
            fits = zone.template.catalog.kinds["name"][entities["kind"]] == string_id(actor.find)
        else:
            fits = entities["kind"] == index_by_name(
                each.keys for each in zone.template.roster
            ).get(keys, NONE)
        taken = [handle for where, handle in self._mobs.values() if where == zone.key]
        rows = np.flatnonzero(fits & ~np.isin(entities["handle"], [0, *taken]))
        at = actor.at
        return int(
            min(
                rows.tolist(),
                key=lambda n: math.dist(at, (bodies[n].x, bodies[n].y)) if at else 0,
                default=NONE,
            )
        )
