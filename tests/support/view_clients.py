"""Clients without sockets, which check each frame that they receive."""

from itertools import count

import msgpack

from protocol.replica import Replica
from server.zones.host import ZoneHost
from tests.support.arena import Actor, Arena


class ViewClient:
    characters = count(1, 2)

    def __init__(self, host, name="ada", is_short=False):
        self.host, self.frames, self.events = host, [], []
        self.checksums = self.bytes = 0
        self.client = host.join(
            next(self.characters), name, self.receive, welcome={"short": is_short}
        )
        self.id, self.client.is_short = self.client.character, is_short

    def receive(self, data):
        message = msgpack.unpackb(data)
        if message[0] == "welcome":
            self.replica = Replica(message[1])
        elif message[0] in ("view", "delta"):
            known = set(self.replica.entities) if message[0] == "delta" else set()
            enters, moves, changes, _, leaves = message[2:7]
            assert len({each[0] for each in enters} - known) == len(enters)
            named = [] if self.client.is_short else moves + changes
            assert {each[0] for each in named} | set(leaves) <= known
            assert len(set(leaves)) == len(leaves)
            self.frames.append(message)
            self.bytes += len(data)
            for event in self.replica.apply(message):
                if event[0] == "checksum":
                    assert event[1] == self.replica.checksum()
                    self.checksums += 1
                else:
                    self.events.append(event)

    def heard(self, name):
        return [event[1:] for event in self.events if event[0] == name]


def watched(*places, **world):
    """Return an arena, its host, and a client at each of `places`."""
    arena = Arena(**world)
    host = ZoneHost(arena.zone)
    watchers = [ViewClient(host, f"p{number}") for number in range(len(places))]
    host.tick()
    for watcher, place in zip(watchers, places, strict=True):
        watcher.actor = Actor(arena, arena.zone.players[watcher.id].row)
        watcher.actor.put(*place)
    host.tick()
    return arena, host, *watchers
