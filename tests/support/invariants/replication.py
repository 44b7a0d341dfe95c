"""A client's replica equals the server's view, and holds nothing that it may not see."""

import math

import msgpack
import numpy as np

from protocol.replica import Replica
from tests.support.invariants.interactions import conversation_of, trade_of
from tests.support.invariants.state_copy import EPSILON
from world.core.constants import NONE
from world.core.roles import Role


class Client:
    """What a player's client would know, from its frames alone."""

    def __init__(self, host, character, name):
        self.id, self.name = character, name
        self.inventory, self.party, self.checksums, self.complaints = None, [], 0, []
        self.singles, self.dialogue, self.trade, self.trade_requester = [], None, None, None
        self.inviter = None
        self.link = host.join(character, name, self._receive)

    def _receive(self, data):
        message = msgpack.unpackb(data)
        if message[0] == "welcome":
            self.replica = Replica(message[1])
        elif message[0] == "reloaded":
            self.replica.load_kinds(message[1])
        elif message[0] in ("singles", "dialogue", "trade"):
            setattr(self, message[0], message[1])
        elif message[0] not in ("map", "message", "doors", "speed", "ignored"):
            self._take_frame(message)

    def _take_frame(self, frame):
        known = set(self.replica.entities) if frame[0] == "delta" else set()
        enters, moves, changes, _, leaves = frame[2:7]
        if len({each[0] for each in enters} - known) != len(enters):
            self.complaints.append("an entity entered twice")
        if not {each[0] for each in moves + changes} | set(leaves) <= known:
            self.complaints.append("a frame named an unknown id")
        holders = (known | {each[0] for each in enters} | {0}) - set(leaves)
        if not {each[0] for variables in frame[7:8] for each in variables} <= holders:
            self.complaints.append("a frame had the variables of one out of view")
        self._take_events(self.replica.apply(frame))

    def _take_events(self, events):
        for name, *values in events:
            if name == "checksum":
                self.checksums += 1
                if values != [self.replica.checksum(), self.replica.variables_checksum()]:
                    self.complaints.append("the checksums differ")
            elif name == "inventory":
                self.inventory = values[0]
            elif name == "trade_offered":
                self.trade_requester = values[0]
            elif name == "invited":
                self.inviter = values[0]
            elif name == "party":
                self.party = [member for member, _ in values[0]]


def check_replicas(now, clients, checked):
    shown = {}  # by row: what everyone sees, and what its owner does
    for client in clients:
        _check_entities(now, client)
        _check_variables(now, client, shown, checked)
        _check_private_state(now, client)


def _check_entities(now, client):
    replica, view = client.replica, now.spec.player.view
    if client.complaints:
        now.fail("views", f"{client.name}: {client.complaints}")
    if replica.tick != now.tick:
        now.fail("views", f"{client.name} has had no frame")
    distances = np.hypot(*(now.points - now.points[now.rows[client.id]]).T).tolist()
    near = {id for id, row in now.rows.items() if distances[row] <= view - EPSILON}
    kept = {id for id, row in now.rows.items() if distances[row] <= view * 1.1 + EPSILON}
    seen = set(replica.entities)
    if not near <= seen <= kept:
        now.fail("views", f"{client.name} lacks {near - seen}, and has the ghosts {seen - kept}")
    healths, points = np.ceil(now.entities["health"]).tolist(), now.points.tolist()
    speeds, mosts = now.entities["speed"].tolist(), np.ceil(now.entities["max_health"]).tolist()
    for id, entity in replica.entities.items():
        row = now.rows[id]
        is_alike = (entity.item or entity.kind) == now.entries[row].name
        is_alike &= (entity.health, entity.max_health) == (healths[row], mosts[row])
        is_alike &= abs(entity.speed - speeds[row]) < 0.001
        if not is_alike or math.dist(entity.position, points[row]) > 0.03:
            truth = f"{now.label(row)} at {points[row]} with {healths[row]}/{mosts[row]}"
            now.fail("views", f"{client.name} has {entity} for {truth}")


def _check_variables(now, client, shown, checked):
    replica = client.replica
    controller = next(
        row
        for row in now.living.values()
        if now.roles[row] == Role.CONTROLLER and now.entries[row].name == "zone"
    )
    beliefs = [(now.rows[id], entity.vars) for id, entity in replica.entities.items()]
    for row, believed in [(controller, replica.zone_vars), *beliefs]:
        if row not in shown:
            shown[row] = _visible_variables(now, row)
        owner, public, whole = shown[row]
        truth = whole if owner == client.id else public
        if believed != truth:
            wrong = {
                name: (believed.get(name, ...), truth.get(name, ...))
                for name in {*believed, *truth}
                if believed.get(name, ...) != truth.get(name, ...)
            }
            now.fail("views", f"of {now.label(row)}, {client.name} has the first of {wrong}")
        if owner == client.id != now.ids[row]:
            checked["summons' secrets"] += len(whole) > len(public)


def _visible_variables(now, row):
    """Return an entity's owner's id, its public variables, and those that its owner sees."""
    public, whole, numbers = {}, {}, now.numbers[row]
    for name, of_type, seen_by in now.visible[row]:
        whole[name] = now.plain(numbers[name], of_type)
        if seen_by == "everyone":
            public[name] = whole[name]
    is_player = now.roles[row] == Role.PLAYER
    owner = (
        now.ids[row] if is_player else whole and now.id_by_handle(now.relations["summoner"][row])
    )
    return owner, public, whole


def _check_private_state(now, client):
    row = now.rows[client.id]
    leader = int(now.relations["leader"][row])
    truths = {
        "inventory": now.held[row],
        "party": [] if leader == NONE else [now.ids[each] for each in now.ring(leader)],
        "singles": [each.as_sent() for each in now.instances_held_by(row)],
        "dialogue": conversation_of(now, row),
        "trade": trade_of(now, row),
    }
    for name, truth in truths.items():
        if getattr(client, name) != truth:
            now.fail("views", f"{client.name} has the {name} {getattr(client, name)}, not {truth}")
