"""Joins one zone to its clients: gathers their commands, steps, and hands each its frame.

It knows a client only as something to call with bytes, so it runs the same without a socket.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from protocol.commands import Command
from protocol.wire import VERSION, encode
from server.step.inputs import Happened, Input, Join, Leave, Order, Report
from server.step.zone import RunningZone
from server.telling import Teller
from server.views.views import Views
from world.content.roster import Entry
from world.journal import What
from world.outcomes import EXPLANATIONS
from world.roles import Role


@dataclass
class Client:
    character: int
    send: Callable[[bytes], None]  # must not block or raise
    slot: int | None = None  # its view, from the tick at which it joins
    wants_view: bool = True
    changed: set[int] = field(default_factory=set)  # its items or its party, as a `What`
    events: list[tuple[object, ...]] = field(default_factory=list)  # for its next frame


class Host:
    def __init__(self, zone: RunningZone) -> None:
        self.clients: dict[int, Client] = {}  # by character
        self._inputs: list[Input] = []
        self._needing_care: dict[int, Client] = {}  # those with events, or that want a whole view
        self._take_on(zone)

    @property
    def is_full(self) -> bool:
        return len(self.clients) >= self.zone.blueprint.max_players

    def join(self, character: int, name: str, send: Callable[[bytes], None]) -> Client:
        client = self.clients[character] = self._needing_care[character] = Client(character, send)
        self._inputs.append(Join(character, name))
        send(encode("welcome", self._details(character)))
        send(self.map_message)
        return client

    def leave(self, client: Client) -> None:
        del self.clients[client.character]
        self._needing_care.pop(client.character, None)
        self._inputs.append(Leave(client.character))
        if client.slot is not None:
            self._views.close(client.slot)
            del self._by_slot[client.slot]

    def order(self, client: Client, sequence: int, command: Command) -> None:
        self._inputs.append(Order(client.character, sequence, command))

    def refuse(self, client: Client, sequence: int, reason: str, text: str) -> None:
        self._tell(client.character, "refused", sequence, reason, text)

    def resync(self, client: Client, sequence: int) -> None:
        client.wants_view = True
        self._tell(client.character, "accepted", sequence, self.zone.tick + 1)

    def tick(self) -> Report:
        inputs, self._inputs = self._inputs, []
        report = self.zone.step(inputs)
        self._pass_on(report)
        self._care_for_clients()
        for slot, frame in self._views.frames():
            self._by_slot[slot].send(frame)
        return report

    def replace_zone(self, zone: RunningZone) -> None:
        """Between two ticks, with the same zone under new content. Each client starts afresh."""
        old_map = self.map_message
        self._take_on(zone)
        for client in list(self.clients.values()):
            client.slot, client.wants_view = None, True
            client.changed.add(What.PARTY_CHANGED)  # a member may have vanished
            self._needing_care[client.character] = client
            client.send(encode("reloaded", self._details(client.character)))
            if self.map_message != old_map:
                client.send(self.map_message)

    def _take_on(self, zone: RunningZone) -> None:
        self.zone, zone_map = zone, zone.blueprint.map
        self._views = Views(zone.tables, zone.room.players)
        self._teller = Teller(zone, self._views, self._tell)
        self._by_slot: dict[int, Client] = {}
        self._kinds = [_for_clients(entry) for entry in zone.blueprint.compiler.world.bodies]
        self.map_message = encode("map", {"bounds": zone_map.bounds, "ground": zone_map.outlines()})

    def _details(self, character: int) -> dict[str, object]:
        spec = self.zone.blueprint.spec
        return {
            "protocol": VERSION,
            "id": character,
            "world": spec.name,
            "zone": {"id": self.zone.id, "name": self.zone.blueprint.name},
            "tick_rate": spec.tick_rate,
            "view": spec.player.view,
            "kinds": self._kinds,
        }

    def _tell(self, character: int, *event: object) -> None:
        if client := self.clients.get(character):
            client.events.append(event)
            self._needing_care[character] = client

    def _pass_on(self, report: Report) -> None:
        tick = self.zone.tick
        for character, sequence, refusal in report.answers:
            if refusal is None:
                self._tell(character, "accepted", sequence, tick)
            else:
                self._tell(character, "refused", sequence, refusal.reason, EXPLANATIONS[refusal])
        for news in map(Happened._make, self._views.witnessed(report.happenings).tolist()):
            if news.what not in (What.ITEMS_CHANGED, What.PARTY_CHANGED):
                self._teller.pass_on(news)
            elif client := self.clients.get(news.subject):
                client.changed.add(news.what)
                self._needing_care[client.character] = client

    def _care_for_clients(self) -> None:
        for client in self._needing_care.values():
            row, name = self.zone.players[client.character]
            if client.slot is None:
                client.slot = self._views.open(row, name)
                self._by_slot[client.slot] = client
            if client.wants_view:
                self._views.refresh(client.slot)
            if client.wants_view or What.ITEMS_CHANGED in client.changed:
                self._views.tell(client.slot, "inventory", self.zone.inventory(row))
            if What.PARTY_CHANGED in client.changed or (client.wants_view and self.zone.party(row)):
                self._views.tell(client.slot, "party", self._party_of(row))
            for event in client.events:
                self._views.tell(client.slot, *event)
            client.wants_view, client.events = False, []
            client.changed.clear()
        self._needing_care.clear()

    def _party_of(self, row: int) -> list[tuple[int, str]]:
        tables, text = self.zone.tables, self.zone.values.text
        return [
            (int(tables.entities[n].id), text(tables.ties[n].name)) for n in self.zone.party(row)
        ]


def _for_clients(entry: Entry) -> dict[str, object]:
    kind: dict[str, object] = {"name": entry.name, "radius": entry.stats.radius}
    if entry.role is Role.PILE:
        kind |= {"name": "item", "item": entry.name, "label": entry.name}
    elif label := getattr(entry.stats, "name", None):
        kind["label"] = label
    return kind
