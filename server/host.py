"""Joins one zone to its clients: gathers their commands, steps, and hands each its frame.

It knows a client only as something to call with bytes, so it runs the same without a socket.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from protocol.commands import Command
from protocol.wire import VERSION, encode
from server.step.commands import command_behind
from server.step.inputs import Input, Join, Leave, Order, Report
from server.step.zone import RunningZone
from server.views.views import Views
from world.journal import What
from world.outcomes import EXPLANATIONS, Outcome


@dataclass
class Client:
    character: int
    send: Callable[[bytes], None]  # must not block or raise
    slot: int | None = None  # its view, from the tick at which it joins
    wants_view: bool = True
    events: list[tuple[object, ...]] = field(default_factory=list)  # for its next frame


class Host:
    def __init__(self, zone: RunningZone) -> None:
        self.zone = zone
        self.clients: dict[int, Client] = {}  # by character
        self._inputs: list[Input] = []
        self._views = Views(zone.tables, zone.blueprint.max_players)
        self._by_slot: dict[int, Client] = {}
        self._needing_care: dict[int, Client] = {}  # those with events, or that want a whole view
        self._abilities = list(zone.blueprint.spec.abilities)
        zone_map = zone.blueprint.map
        self.map_message = encode("map", {"bounds": zone_map.bounds, "ground": zone_map.outlines()})

    @property
    def is_full(self) -> bool:
        return len(self.clients) >= self.zone.blueprint.max_players

    def join(self, character: int, name: str, send: Callable[[bytes], None]) -> Client:
        client = self.clients[character] = self._needing_care[character] = Client(character, send)
        self._inputs.append(Join(character, name))
        send(self._welcome(character))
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
        self._tell(client, "refused", sequence, reason, text)

    def resync(self, client: Client, sequence: int) -> None:
        client.wants_view = True
        self._tell(client, "accepted", sequence, self.zone.tick + 1)

    def tick(self) -> None:
        inputs, self._inputs = self._inputs, []
        report = self.zone.step(inputs)
        self._pass_on(report)
        self._care_for_clients()
        for slot, frame in self._views.frames():
            self._by_slot[slot].send(frame)

    def _welcome(self, character: int) -> bytes:
        spec = self.zone.blueprint.spec
        kinds = {"player": spec.player, **spec.mobs}
        details = {
            "protocol": VERSION,
            "id": character,
            "world": spec.name,
            "zone": {"id": self.zone.id, "name": self.zone.blueprint.name},
            "tick_rate": spec.tick_rate,
            "view": spec.player.view,
            "kinds": [{"name": name, "radius": kind.radius} for name, kind in kinds.items()],
        }
        return encode("welcome", details)

    def _tell(self, client: Client, *event: object) -> None:
        client.events.append(event)
        self._needing_care[client.character] = client

    def _pass_on(self, report: Report) -> None:
        tick = self.zone.tick
        for character, sequence, refusal in report.answers:
            if client := self.clients.get(character):
                if refusal is None:
                    self._tell(client, "accepted", sequence, tick)
                else:
                    self.refuse(client, sequence, refusal.reason, EXPLANATIONS[refusal])
        for row, speaker, text in report.speech:
            self._views.announce(row, speaker, "said", speaker, text)
        for happening in self._views.witnessed(report.happenings).tolist():
            self._pass_on_happening(*happening)

    def _pass_on_happening(
        self, what: int, row: int, subject: int, other: int, choice: int, amount: float
    ) -> None:
        if what == What.HIT:
            damage = int(amount) if amount.is_integer() else amount
            self._views.announce(
                row, subject, "hit", subject, other, self._abilities[choice], damage
            )
        elif what == What.DIED:
            self._views.announce(row, subject, "died", subject, other)
        elif what == What.SAID:
            text = self.zone.blueprint.brains.texts[choice]
            self._views.announce(row, subject, "said", subject, text)
        elif client := self.clients.get(subject):
            if what == What.ITEMS_CHANGED:
                self._tell(client, "inventory", self.zone.inventory(row))
            else:
                self._tell(client, "task_failed", command_behind(choice), Outcome(other).reason)

    def _care_for_clients(self) -> None:
        for client in self._needing_care.values():
            row, name = self.zone.players[client.character]
            if client.slot is None:
                client.slot = self._views.open(row, name)
                self._by_slot[client.slot] = client
            if client.wants_view:
                self._views.refresh(client.slot)
                client.events.append(("inventory", self.zone.inventory(row)))
            for event in client.events:
                self._views.tell(client.slot, *event)
            client.wants_view, client.events = False, []
        self._needing_care.clear()
