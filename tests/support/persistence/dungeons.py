"""A server that ticks on request, in a world with an instanced zone."""

import msgpack

from tests.support.persistence.manual_server import ManualServer
from tests.support.yaml_worlds import baked_yaml

WORLD = """
name: Delve
player:
  speed: 20
  abilities: [smash]
  items: {coin: 5}
  vars: {level: 5}
abilities: {smash: {range: 30, damage: 100}}
items: {coin: {}, crown: {single: true}}
mobs: {boss: {speed: 0, loot: {crown: 1}}}
commands:
  down: {do: send_to_zone(crypt)}
  up: {do: leave_instance()}
  renew: {do: reset_instance(crypt)}
  bar: {args: {seconds: number}, do: "lock_out(crypt, seconds)"}
  demote: {do: level = 1}
  slay: {do: "cast(smash, zone.nearest(mobs))"}
zones:
  town:
    map: {size: [20, 10]}
    entry: [5, 5]
    portals: [{at: [12, 5], to: crypt, when: level >= 5}]
  crypt:
    instance: {per: party, empty_for: 20}
    max_players: 2
    map: {size: [30, 10]}
    entry: [6, 5]
    portals: [{at: [2, 5], radius: 1, to: town}]
    spawns: [{mob: boss, at: anywhere}]
"""


def world(*edits):
    return baked_yaml(WORLD, *edits)


class DungeonServer(ManualServer):
    def __init__(self, db=":memory:", *edits, recorder=None):
        super().__init__(db, world(*edits), recorder=recorder)

    def host_of(self, name):
        return self.server.registry.by_name(name).client.host

    def where(self, name):
        return self.host_of(name).zone.key

    def copies(self):
        return [each.key for each in self.realm.zones if each.copy]

    def bosses(self, name):
        return int(self.host_of(name).zone.tables.counters.mobs)

    def has(self, name):
        zone = self.host_of(name).zone
        return zone.characters.take(
            zone.players[self.server.registry.by_name(name).client.character].row
        )

    def order(self, name, command, /, **arguments):
        """Send a command, wait for any transfer, and return the reasons for any that failed."""
        messages = []
        self.server.registry.by_name(name).client.send = messages.append
        self.send(name, command, **arguments)
        self.tick(10)
        frames = (each for each in map(msgpack.unpackb, messages) if each[0] in ("view", "delta"))
        return [e[2] for frame in frames for e in frame[5] if e[0] in ("task_failed", "refused")]

    async def party(self, leader, *others):
        for name in (leader, *others):
            await self.join(name)
        for name in others:
            parties, registry = self.server.parties, self.server.registry
            party = parties.here[registry.by_name(leader).client.character].party
            parties.move(registry.by_name(name).client.character, party)
        self.tick()
