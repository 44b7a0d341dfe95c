"""Joins one zone to its clients: gathers their commands, steps, and hands each its frame.

It knows a client only as something to call with bytes, so it runs the same without a socket.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from protocol.commands import Command, Steer
from protocol.hello import fold_name
from protocol.wire import encode
from server.net.socket_writer import NO_WRITER, send_frames
from server.replication.cooldowns import CooldownTracker
from server.replication.event_router import EventRouter, MessageFilter
from server.replication.replicator import Replicator
from server.replication.tables import MAX_EVENT_BYTES
from server.replication.zone_info import ZoneInfo
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave, PlayerCommand, StepInput
from server.sim.data.report import CommandResult, StepReport
from server.sim.queries.private_state import (
    get_bound_items,
    get_conversation,
    get_doors,
    get_effects,
    get_ignore_list,
    get_item_instances,
    get_party,
    get_speed,
    get_trade,
)
from server.sim.zone.instance import ZoneInstance
from server.zones.command_dedup import CommandDedup
from server.zones.parties import PartyManager
from world.core.outcomes import Outcome
from world.events.outbox import PrivateChange

MAX_SECONDS_AHEAD = 1  # that a command can ask to be held for
MAX_OWN_BYTES = MAX_EVENT_BYTES // 2  # of a frame's events; the rest is for what its client sees
MAX_QUEUED_CHAT = 10_000  # events for one client, past which no more talk is added to them
ALL_CHANGES = sum(PrivateChange)
UNKNOWN = object()  # what a client that comes back was last told

# These can be too large for a frame's events, so each is a message of its own, just before it.
_PRIVATE_STATE: tuple[tuple[int, str, Callable[[ZoneInstance, int], object]], ...] = (
    (PrivateChange.ITEM_INSTANCES.value, "singles", get_item_instances),
    (PrivateChange.ITEMS.value, "bound", get_bound_items),
    (PrivateChange.TALK.value, "dialogue", get_conversation),
    (PrivateChange.TRADE.value, "trade", get_trade),
    (PrivateChange.SPEED.value, "speed", get_speed),
    (PrivateChange.IGNORED.value, "ignored", get_ignore_list),
)


def discard_message(message: bytes) -> None:
    """In place of a connection."""


@dataclass
class ZoneClient:
    character: int
    send: Callable[[bytes], None]  # must not block or raise
    slot: int | None = None  # its view, from the tick at which it joins
    wants_view: bool = True
    is_short: bool = False  # it takes short records; this and its line hold from its next view on
    writer: int = (
        NO_WRITER  # a quicker way than `send`, for its frames; see `server.net.socket_writer`
    )
    changed: int = 0  # bits of `PrivateChange`
    answers: deque[tuple[object, ...]] = field(default_factory=deque)  # for its next frame
    events: deque[tuple[object, ...]] = field(default_factory=deque)  # likewise
    private_state: dict[str, object] = field(default_factory=dict)  # as it was last told of them
    held: deque[tuple[int, PlayerCommand]] = field(default_factory=deque)  # each until that tick
    dedup: CommandDedup | None = None  # if it may send a command twice
    ignored: frozenset[str] = frozenset()  # names, folded


class ZoneHost:
    def __init__(
        self,
        zone: ZoneInstance,
        parties: PartyManager | None = None,
        filter_message: MessageFilter = lambda recipient, event, sender, name: True,
        lap: Callable[[str], None] = lambda phase: None,
    ) -> None:
        """With no `parties`, a party ends at the zone's edge. `filter_message` may hold back what one
        player addresses to another, and `lap` is called as each phase of a tick ends."""
        self._parties, self._filter_message, self._lap = parties, filter_message, lap
        self.clients: dict[int, ZoneClient] = {}  # by character
        self.last_inputs: list[StepInput] = []
        self.cooldowns = CooldownTracker()
        self.pace = 1.0  # a factor on the tick rate
        self._inputs: list[StepInput] = []
        self._dirty_clients: dict[
            int, ZoneClient
        ] = {}  # those with events, or that want a whole view
        self._holding: dict[int, ZoneClient] = {}
        self._bind_zone(zone)
        for character in zone.players:  # of a zone that has been resumed
            self.clients[character] = self._dirty_clients[character] = ZoneClient(
                character, discard_message
            )

    @property
    def name(self) -> str:
        return self.zone.template.name

    @property
    def room(self) -> int:
        """For how many more players."""
        return self.zone.template.max_players - len(self.clients)

    @property
    def is_full(self) -> bool:
        return self.room <= 0

    @property
    def has_reserve_slot(self) -> bool:
        return self.room + self.zone.template.spare_player_slots > 0

    def is_settled(self, character: int) -> bool:
        """It is here, and is not about to leave, or to leave and join again."""
        return character in self.clients and not any(
            isinstance(each, Leave) and each.character == character for each in self._inputs
        )

    def join(
        self,
        character: int,
        name: str,
        send: Callable[[bytes], None],
        saved: Character | None = None,
        welcome: Mapping[str, object] = {},
        is_transfer: bool = False,
    ) -> ZoneClient:
        """`welcome` is added to its welcome."""
        client = self.clients[character] = ZoneClient(character, send)
        client.ignored = frozenset(map(fold_name, saved.ignored if saved else ()))
        self._inputs.append(Join(character, name, saved=saved, is_transfer=is_transfer))
        self._send_welcome(client, welcome)
        return client

    def transfer_out(self, client: ZoneClient) -> None:
        """To another zone, in the coming tick. Its commands for that tick still apply here."""
        for _, order in client.held:
            self.refuse(client, order.sequence, Outcome.INTERRUPTED.reason, "you left the zone")
        client.held.clear()
        self.leave(client, saving=True, is_transfer=True)

    def transfer_in(
        self, client: ZoneClient, name: str, saved: Character, before: StepReport
    ) -> None:
        """From the zone whose report that is."""
        character, client.slot, client.wants_view = client.character, None, True
        self.clients[character] = self._dirty_clients[character] = client
        self._inputs.append(Join(character, name, saved=saved, is_transfer=True))
        self._queue_answers([each for each in before.answers if each.character == character])
        self.resend_private_state(client)
        client.send(encode("reloaded", self.zone_info.details(character)))
        client.send(self.zone_info.map_message)

    def attach(
        self, client: ZoneClient, send: Callable[[bytes], None], welcome: Mapping[str, object]
    ) -> None:
        """To another connection, which gets all afresh."""
        client.send, client.wants_view = send, True
        self.resend_private_state(client)
        self._send_welcome(client, welcome)

    def resend_private_state(self, client: ZoneClient) -> None:
        """It may remember affairs that are over, so it is told even of those that are empty."""
        client.private_state = dict.fromkeys((name for _, name, _ in _PRIVATE_STATE), UNKNOWN)
        client.changed |= PrivateChange.PARTY

    def leave(self, client: ZoneClient, saving: bool = False, is_transfer: bool = False) -> None:
        del self.clients[client.character]
        self._dirty_clients.pop(client.character, None)
        self._holding.pop(client.character, None)
        self.cooldowns.set_subscribed(client.character, False)
        self._inputs.append(Leave(client.character, saving, is_transfer))
        if client.slot is not None:
            self._replicator.close(client.slot)
            del self._by_slot[client.slot]

    def order(self, client: ZoneClient, sequence: int, command: Command) -> None:
        """One that names a later tick is held until then, and so is all that follows it."""
        order, due = PlayerCommand(client.character, sequence, command), 0
        if isinstance(command, Steer) and command.tick:
            ahead = MAX_SECONDS_AHEAD * self.zone.template.spec.tick_rate
            due = min(command.tick, self.zone.tick + 1 + ahead)
        if due or client.held:
            client.held.append((due, order))
            self._holding[client.character] = client
        else:
            self._inputs.append(order)

    def drop_commands(self, client: ZoneClient) -> None:
        """Of a connection that has been replaced, whose sequences the new one may use again."""
        client.held.clear()
        client.answers.clear()
        self._inputs = [
            each
            for each in self._inputs
            if not (isinstance(each, PlayerCommand) and each.character == client.character)
        ]

    def set_pace(self, pace: float) -> None:
        if pace != self.pace:
            self.pace = pace
            for client in list(self.clients.values()):
                client.send(encode("pace", pace))

    def add_input(self, given: StepInput) -> None:
        self._inputs.append(given)

    def tell(self, character: int, *event: object) -> None:
        """Add an event to a client's next frame."""
        client = self.clients.get(character)
        if client and not (len(client.events) >= MAX_QUEUED_CHAT and event[0] == "said"):
            client.events.append(event)
            self._dirty_clients[character] = client

    def mark_changed(self, character: int, changed: int) -> None:
        """Bits of `PrivateChange`, for a client's next frame."""
        if client := self.clients.get(character):
            client.changed |= changed
            self._dirty_clients[character] = client

    def accept(self, client: ZoneClient, sequence: int) -> None:
        self._answer(client.character, "accepted", sequence)

    def refuse(self, client: ZoneClient, sequence: int, reason: str, text: str) -> None:
        self._answer(client.character, "refused", sequence, reason, text)

    def resync(self, client: ZoneClient, sequence: int) -> None:
        client.wants_view = True
        self.accept(client, sequence)

    def tick(self) -> StepReport:
        self._release_commands()
        self.last_inputs, self._inputs, self.zone.lap = self._inputs, [], self._lap
        report = self.zone.step(self.last_inputs)
        if self._parties:
            self._parties.after_step(self.zone, report)
        self._pass_on(report)
        self._send_door_changes()
        self._update_clients()
        for character, cooldowns in self.cooldowns.changes(self.zone):
            self._send(character, "cooldowns", cooldowns)
        self._lap("answers")
        for slots, out, starts, ends in self._replicator.frames():
            self._lap("views")
            for index in send_frames(self._writers[slots], out, starts, ends):
                self._by_slot[slots[index]].send(out[starts[index] : ends[index]].tobytes())
            self._lap("writes")
        return report

    def replace_zone(self, zone: ZoneInstance) -> None:
        """Between two ticks, with the same zone under new content. Each client starts afresh."""
        old_map = self.zone_info.map_message
        self._bind_zone(zone)
        for client in list(self.clients.values()):
            client.slot, client.wants_view = None, True
            client.changed |= PrivateChange.PARTY  # a member may have vanished
            self._dirty_clients[client.character] = client
            client.send(encode("reloaded", self.zone_info.details(client.character)))
            if self.zone_info.map_message != old_map:
                client.send(self.zone_info.map_message)

    def _send_welcome(self, client: ZoneClient, welcome: Mapping[str, object]) -> None:
        self._dirty_clients[client.character] = client
        client.send(encode("welcome", {**self.zone_info.details(client.character), **welcome}))
        client.send(self.zone_info.map_message)
        if self.pace != 1:
            client.send(encode("pace", self.pace))

    def _bind_zone(self, zone: ZoneInstance) -> None:
        self.zone, self._replicator = zone, Replicator(zone)
        self.zone_info = ZoneInfo(zone, self._replicator.variable_names)
        self._event_router = EventRouter(
            zone, self._replicator, self.tell, self._send, self._allows_message
        )
        self._by_slot: dict[int, ZoneClient] = {}
        self._writers = np.zeros(zone.room.players, np.int64)  # by slot
        self._doors = get_doors(zone)  # as clients were last told

    def _allows_message(self, recipient: int, event: str, sender: int, name: str) -> bool:
        client = self.clients.get(recipient)
        is_wanted = client is not None and fold_name(name) not in client.ignored
        return is_wanted and self._filter_message(recipient, event, sender, name)

    def _send_door_changes(self) -> None:
        """Every client hears of every door, since its routes and slides depend on them."""
        if self._doors and (doors := get_doors(self.zone)) != self._doors:
            message = encode(
                "doors", dict(each for each in doors.items() if each not in self._doors.items())
            )
            self._doors = doors
            for client in list(self.clients.values()):
                if not client.wants_view:
                    client.send(message)

    def _release_commands(self) -> None:
        tick = self.zone.tick + 1
        for client in list(self._holding.values()):
            while client.held and client.held[0][0] <= tick:
                self._inputs.append(client.held.popleft()[1])
            if not client.held:
                del self._holding[client.character]

    def _answer(self, character: int, *answer: object) -> None:
        """The tick and the position are added once the step has been made."""
        if client := self.clients.get(character):
            client.answers.append(answer)
            self._dirty_clients[character] = client

    def _send(self, character: int, *message: object) -> None:
        if client := self.clients.get(character):
            client.send(encode(*message))

    def _queue_answers(self, answers: list[CommandResult]) -> None:
        for character, sequence, refusal in answers:
            if refusal is None:
                self._answer(character, "accepted", sequence)
            else:
                self._answer(character, "refused", sequence, refusal.reason, refusal.text)

    def _pass_on(self, report: StepReport) -> None:
        self._queue_answers(report.answers)
        self._event_router.route(report.outbound_events)
        for character, changed in report.changes.items():
            self.mark_changed(character, changed)

    def _update_clients(self) -> None:
        tick, bodies = self.zone.tick, self.zone.tables.bodies
        x_of, y_of = bodies["x"].item, bodies["y"].item
        clients, self._dirty_clients = self._dirty_clients, {}
        for client in clients.values():
            row, name = self.zone.players[client.character]
            if client.slot is None:
                client.slot = self._replicator.open(row, name)
                self._by_slot[client.slot] = client
            if client.wants_view or client.changed:
                self._send_changes(client, client.slot, row)
            self._flush_events(client, client.slot, (tick, x_of(row), y_of(row)))
            client.wants_view, client.changed = False, 0
            if client.answers or client.events:
                self._dirty_clients[client.character] = client

    def _flush_events(self, client: ZoneClient, slot: int, stamp: tuple[object, ...]) -> None:
        """Its answers, then its events. Those that a frame has no room for wait for the next."""
        room, answers, events = MAX_OWN_BYTES, client.answers, client.events
        while answers and room > 0:
            answer = *answers.popleft(), *stamp
            room -= self._replicator.tell(slot, *answer)
            if client.dedup:
                client.dedup.answer(answer)
        while events and room > 0:
            room -= self._replicator.tell(slot, *events.popleft())

    def _send_changes(self, client: ZoneClient, slot: int, row: int) -> None:
        zone, changed = self.zone, ALL_CHANGES if client.wants_view else client.changed
        if client.wants_view:
            self._replicator.refresh(slot, client.is_short)
            self._writers[slot] = client.writer
            self.cooldowns.resend(client.character)
            for effect in get_effects(zone, row):
                self._replicator.tell(slot, "affected", client.character, *effect)
        if client.wants_view and self._doors:
            client.send(encode("doors", self._doors))
        if changed & PrivateChange.ITEMS:
            self._replicator.tell(slot, "inventory", zone.inventory(row))
        list_members = self._parties.list_members if self._parties else get_party
        party = list_members(zone, row) if changed & PrivateChange.PARTY else None
        if party or client.changed & PrivateChange.PARTY:
            self._replicator.tell(slot, "party", party)
        if changed & PrivateChange.IGNORED:
            client.ignored = frozenset(map(fold_name, get_ignore_list(zone, row)))
            self._replicator.ignore(slot, client.ignored)
        self._send_private_state(client, row, changed)

    def _send_private_state(self, client: ZoneClient, row: int, changed: int) -> None:
        for bit, name, read in _PRIVATE_STATE:
            if changed & bit:
                state, before = read(self.zone, row), client.private_state.get(name)
                if (state or None) != before or (state and client.wants_view):
                    client.private_state[name] = state or None
                    client.send(encode(name, state))


def find_host(hosts: list[ZoneHost], character: int) -> ZoneHost:
    for host in hosts:
        if character in host.clients:
            return host
    raise LookupError(character)
