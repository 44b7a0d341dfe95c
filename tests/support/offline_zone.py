"""A `ZoneHost` with clients that need no sockets, in a world of a few lines of YAML."""

import tempfile
from itertools import count

import msgpack

from protocol.commands import read_request
from protocol.replica import Replica
from server.sim.hot_reload.migration import migrate_zone
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneHost
from tests.support.sandbox import write
from world.movement.legs import set_position
from world.movement.spatial_grid import update_positions


def baked(more="", brain="", script=None):
    with tempfile.TemporaryDirectory() as folder:
        return bake_world(check_world(write(folder, brain, more, script)))


class OfflineZone:
    def __init__(self, more="", brain="", script=None, template=None, parties=None):
        self.host = ZoneHost(ZoneInstance(template or baked(more, brain, script)[0], 1, 1), parties)
        self._characters = count(1, 2)

    @property
    def zone(self):
        return self.host.zone

    def add_client(self, name):
        """Add a client, which joins at the next tick."""
        return OfflineClient(self, next(self._characters), name)

    def join(self, name, x, y):
        client = self.add_client(name)
        self.host.tick()
        client.put(x, y)
        self.host.tick()
        return client

    def run(self, seconds):
        for _ in range(round(seconds * 20)):
            assert self.host.tick().script_faults == []

    def reload(self, more="", brain=""):
        zone, losses = migrate_zone(self.zone, baked(more, brain)[0])
        self.host.replace_zone(zone)
        self.host.tick()
        return losses


class OfflineClient:
    """A client's replica and events. `private_state` has the latest of each such message."""

    def __init__(self, table, character, name):
        self.table, self.id, self.bytes = table, character, b""
        self.events, self.private_state, self.records, self.checksums = [], {}, [], 0
        self._sequences = count(1)
        self.client = table.host.join(character, name, self._receive)

    def _receive(self, data):
        self.bytes += data
        name, *rest = message = msgpack.unpackb(data)
        if name == "welcome":
            self.replica = Replica(rest[0])
        elif name == "reloaded":
            self.replica.load_kinds(rest[0])
        elif name in ("view", "delta"):
            self.records += message[7] if len(message) > 7 else []
            for event in self.replica.apply(message):
                self._take(event)
        elif name == "message":
            self.events.append([name, *rest[1:]])
        else:
            self.private_state[name] = rest[0]

    def _take(self, event):
        if event[0] == "checksum":
            sums = [self.replica.checksum(), self.replica.variables_checksum()]
            assert event[1:] == sums[: len(event) - 1]
            self.checksums += 1
        elif event[0] == "inventory":
            self.inventory = event[1]
        else:
            self.events.append(event)

    def send(self, command, /, **arguments):
        sequence = next(self._sequences)
        self.table.host.queue_command(self.client, sequence, read_request(command, arguments))
        return sequence

    def answer(self, sequence):
        answers = (each for each in self.events if each[0] in ("accepted", "refused"))
        return next((each for each in answers if each[1] == sequence), None)

    def do(self, command, /, **arguments):
        """Send a command and run one tick. Return the reason for a refusal, or None."""
        sequence = self.send(command, **arguments)
        self.table.run(0.05)
        answer = self.answer(sequence)
        return answer[2] if answer[0] == "refused" else None

    def command(self, name, /, **arguments):
        return self.do("command", name=name, arguments=arguments)

    def heard(self, name):
        return [event[1:] for event in self.events if event[0] == name]

    def mob(self, kind):
        return next(each for each in self.replica.entities.values() if each.kind == kind)

    def put(self, x, y):
        set_position(self.table.zone.tables, self.row, float(x), float(y))
        update_positions(self.table.zone.tables)

    def leave(self):
        self.table.host.leave(self.client)

    @property
    def row(self):
        return self.table.zone.players[self.id].row

    @property
    def at(self):
        body = self.table.zone.tables.bodies[self.row]
        return float(body.x), float(body.y)

    @property
    def vars(self):
        return self.replica.entities[self.id].vars
