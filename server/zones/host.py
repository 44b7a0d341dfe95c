"""Connects one zone to its clients: queues their commands, steps, and sends each its frame.

A host knows a client only as a function that takes bytes, so it runs the same without a socket.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ai.data.channels import CHAT
from ai.data.lookups import Answers
from ai.data.runtime import Publication
from ai.scripting.messages import unpack_message
from protocol.commands import Command, Steer
from protocol.hello import fold_name
from protocol.wire import encode
from server.net.socket_writer import NO_WRITER
from server.replication.areas import GroundAreaTracker
from server.replication.collections import CollectionTracker
from server.replication.cooldowns import CooldownTracker
from server.replication.event_router import EventRouter, MessageFilter
from server.replication.quests import QuestTracker
from server.replication.replicator import Replicator
from server.replication.tables import MAX_EVENT_BYTES
from server.replication.zone_info import ZoneInfo
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave, PlayerCommand, Retry, StepInput
from server.sim.data.report import CommandResult, StepReport
from server.sim.queries.private_state import (
    get_abilities,
    get_bound_items,
    get_conversation,
    get_doors,
    get_effects,
    get_ignore_list,
    get_item_instances,
    get_party,
    get_speed,
    get_trade,
    predict_abilities,
)
from server.sim.zone.instance import PhaseTimer, ZoneInstance, untimed
from server.zones.calendar import clock_at
from server.zones.command_dedup import CommandDedup
from server.zones.held_commands import HeldCommands
from server.zones.instances import is_asleep
from server.zones.parties import PartyManager
from world.core.outcomes import CustomRefusal, Outcome, Refusal
from world.events.outbox import PrivateChange
from world.gameplay.spellbook import abilities_can_change

MAX_SECONDS_AHEAD = 1  # the longest that a command can ask to be delayed
MAX_PUBLICATIONS = 4096  # that one step is given
MAX_OWN_BYTES = MAX_EVENT_BYTES // 2  # of a frame's events; the rest is for nearby entities
MAX_QUEUED_CHAT = 10_000  # a client with this many queued events is sent no more chat
ALL_CHANGES = sum(PrivateChange)
_LEFT_ZONE = CustomRefusal(Outcome.INTERRUPTED.reason, "you left the zone")
UNKNOWN = object()  # stands for the private state that a returning client last received

# These can be too large for a frame's events, so each is a separate message before the frame.
_PRIVATE_STATE: tuple[tuple[int, str, Callable[[ZoneInstance, int], object]], ...] = (
    (PrivateChange.ITEM_INSTANCES.value, "singles", get_item_instances),
    (PrivateChange.ITEMS.value, "bound", get_bound_items),
    (PrivateChange.TALK.value, "dialogue", get_conversation),
    (PrivateChange.TRADE.value, "trade", get_trade),
    (PrivateChange.SPEED.value, "speed", get_speed),
    (PrivateChange.IGNORED.value, "ignored", get_ignore_list),
)


def discard_message(message: bytes) -> None:
    """Stand in for the `send` of a client that has no connection."""


@dataclass
class ZoneClient:
    character: int
    host: "ZoneHost"  # the one that it is in, or was last in
    send: Callable[[bytes], None]  # must not block or raise
    slot: int | None = None  # its viewer slot, from the tick in which it joins
    wants_view: bool = True
    # it takes short records; this and `writer` apply from its next full view
    is_short: bool = False
    writer: int = NO_WRITER  # a faster path than `send` for frames; see `server.net.socket_writer`
    changed: int = 0  # bits of `PrivateChange`
    answers: deque[tuple[object, ...]] = field(default_factory=deque)  # for its next frame
    events: deque[tuple[object, ...]] = field(default_factory=deque)  # for its next frame
    private_state: dict[str, object] = field(default_factory=dict)  # as last sent
    dedup: CommandDedup | None = None  # set if the client may send a command twice
    ignored: frozenset[str] = frozenset()  # case-folded names


class ZoneHost:
    def __init__(
        self,
        zone: ZoneInstance,
        parties: PartyManager | None = None,
        filter_message: MessageFilter = lambda recipient, event, sender, name: True,
        lap: PhaseTimer = untimed,
        like: "ZoneHost | None" = None,
        wake: Callable[["ZoneHost"], None] = lambda host: None,
    ) -> None:
        """Without `parties`, a party cannot span zones. `filter_message` may block what one player
        addresses to another. `lap` is called as each phase of a tick ends. `like` is a host of
        the same template, with which to share what never changes. `wake` is called when a zone
        that may be asleep gets an input."""
        self._parties, self._filter_message, self._lap = parties, filter_message, lap
        self._wake = wake
        self.clients: dict[int, ZoneClient] = {}  # by character
        self.arriving = set[int]()  # see `server.zones.transfers`
        self.last_inputs: list[StepInput] = []
        self.cooldowns = CooldownTracker()
        self.pace = 1.0  # time scale: a multiplier on the tick rate
        self._inputs: list[StepInput] = []
        self._dirty_clients: dict[int, ZoneClient] = {}  # those with events or wanting a full view
        self._held = HeldCommands()
        self._clock_second: int = 0  # the real time that the zone was last given
        self._publications = 0  # among the inputs
        self._bind_zone(zone, like)
        for character in zone.players:  # a resumed zone already has players
            self.clients[character] = self._dirty_clients[character] = ZoneClient(
                character, self, discard_message
            )

    @property
    def name(self) -> str:
        return self.zone.template.name

    @property
    def needs_step(self) -> bool:
        is_awake = bool(self.clients or self._inputs) or not is_asleep(self.zone)
        return is_awake or bool(self.zone.world_data.queues())

    @property
    def free_slots(self) -> int:
        """How many more players the zone can take."""
        return self.zone.template.max_players - len(self.clients)

    @property
    def is_full(self) -> bool:
        return self.free_slots <= 0

    @property
    def has_reserve_slot(self) -> bool:
        return self.free_slots + self.zone.template.spare_player_slots > 0

    def is_staying(self, character: int) -> bool:
        """Return whether the character is here with no `Leave` pending, even one to rejoin."""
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
        class_name: str = "",
    ) -> ZoneClient:
        """Add a player in the next tick. `welcome` has extra fields for its welcome message."""
        client = self.clients[character] = ZoneClient(character, self, send)
        client.ignored = frozenset(map(fold_name, saved.ignored if saved else ()))
        self.add_input(
            Join(character, name, saved=saved, is_transfer=is_transfer, class_name=class_name)
        )
        self._send_welcome(client, welcome)
        return client

    def transfer_out(self, client: ZoneClient) -> None:
        """Remove a player for a zone transfer in the next tick. Its commands for that tick still
        run here, and its delayed commands are refused."""
        for order in self._held.drop(client.character):
            self.refuse(client, order.sequence, *_LEFT_ZONE)
        self.leave(client, saving=True, is_transfer=True)

    def transfer_in(
        self, client: ZoneClient, name: str, saved: Character, before: StepReport
    ) -> None:
        """Accept a player from another zone. `before` is that zone's report of its last tick
        there."""
        character, client.slot, client.wants_view = client.character, None, True
        self.clients[character] = self._dirty_clients[character] = client
        client.host = self
        self.add_input(Join(character, name, saved=saved, is_transfer=True))
        self._queue_answers([each for each in before.answers if each.character == character])
        self.resend_private_state(client)
        client.send(encode("reloaded", self._details(character)))
        client.send(self.zone_info.map_message)
        for publication, characters in before.delivered:
            if character in characters:
                self._deliver(publication, [character])

    def attach(
        self, client: ZoneClient, send: Callable[[bytes], None], welcome: Mapping[str, object]
    ) -> None:
        """Attach a client to a new connection, which is sent all its state again."""
        client.send, client.wants_view = send, True
        self.resend_private_state(client)
        self._send_welcome(client, welcome)

    def resend_private_state(self, client: ZoneClient) -> None:
        """Resend all private state, even the empty parts, since the client's copy may be stale."""
        client.private_state = dict.fromkeys((name for _, name, _ in _PRIVATE_STATE), UNKNOWN)
        client.changed |= PrivateChange.PARTY

    def leave(self, client: ZoneClient, saving: bool = False, is_transfer: bool = False) -> None:
        del self.clients[client.character]
        self._dirty_clients.pop(client.character, None)
        self._held.drop(client.character)
        self.cooldowns.set_subscribed(client.character, False)
        self._inputs.append(Leave(client.character, saving, is_transfer))
        if client.slot is not None:
            self._replicator.close(client.slot)
            del self._by_slot[client.slot]

    def queue_command(self, client: ZoneClient, sequence: int, command: Command) -> None:
        """Queue a command. One that names a later tick is delayed, as are the commands after it."""
        queued, due = PlayerCommand(client.character, sequence, command), 0
        if isinstance(command, Steer) and command.tick:
            ahead = MAX_SECONDS_AHEAD * self.zone.template.spec.tick_rate
            due = min(command.tick, self.zone.tick + 1 + ahead)
        if self._held.is_full(client.character):
            self.refuse(client, sequence, "too_fast", "too many commands are waiting their turn")
        elif due or self._held.has_any(client.character):
            self._held.hold(queued, due)
        else:
            self._inputs.append(queued)

    def drop_commands(self, client: ZoneClient) -> None:
        """Drop a replaced connection's commands, since the new one may reuse sequence numbers."""
        self._held.drop(client.character)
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

    def set_clock(self, now: float) -> None:
        """Give the zone the real time as each second begins, if it has a use for it."""
        if self.zone.template.real_time.is_used and int(now) != self._clock_second:
            self._inputs.insert(0, clock_at(self.zone.template.spec.calendar, now))
            self._clock_second = int(now)

    def add_input(self, step_input: StepInput) -> None:
        self._inputs.append(step_input)
        self._wake(self)

    def add_first(self, step_input: StepInput) -> None:
        """Add an input ahead of the tick's commands."""
        self._inputs.insert(0, step_input)

    def add_publication(self, publication: Publication) -> None:
        if self._publications < MAX_PUBLICATIONS:
            self._publications += 1
            self.add_input(publication)

    def is_waiting_for(self, character: int, order: PlayerCommand | None) -> bool:
        """Return whether the character is still here and, if a command is given, waits for it."""
        return self._held.waiting(character) is order if order else character in self.clients

    def owes_answers(self, client: ZoneClient) -> bool:
        """Return whether the client must be answered here before it moves to another process.

        That process runs the unanswered commands that the client resends, but only those that are
        later than the last one answered.
        """
        first, dedup = self._held.first(client.character), client.dedup
        return bool(client.answers or (first and dedup and first.sequence < dedup.applied))

    def retry(self, order: PlayerCommand, answers: Answers) -> None:
        self._held.end_wait(order)
        self.add_first(Retry(order, answers))

    def end_wait(self, order: PlayerCommand, why: Refusal) -> None:
        self._held.end_wait(order)
        self.refuse(self.clients[order.character], order.sequence, why.reason, why.text)

    def send_event(self, character: int, *event: object) -> None:
        """Add an event to a client's next frame."""
        client = self.clients.get(character)
        if client and not (len(client.events) >= MAX_QUEUED_CHAT and event[0] == "said"):
            client.events.append(event)
            self._dirty_clients[character] = client

    def mark_changed(self, character: int, changed: int) -> None:
        """Flag parts of a client's private state to be sent. `changed` is `PrivateChange` bits."""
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
        self._inputs += self._held.release(self.zone.tick + 1)
        self.last_inputs, self._inputs, self._publications = self._inputs, [], 0
        report = self.zone.step(self.last_inputs, self._lap)
        if self._parties and report.changes:
            self._parties.after_step(self.zone, report)
        self._route_report(report)
        self._send_door_changes()
        if self._dirty_clients:
            self._update_clients()
        for character, cooldowns in self.cooldowns.changes(self.zone):
            self._send(character, "cooldowns", cooldowns)
        for character, update in self._collections.changes():
            self._send(character, "collections", update)
        for character, news in self._quests.changes(report.changes):
            self._send(character, "quests", news)
        for character, areas in self._ground_areas.changes():
            self._add_to_frame(character, "areas", areas)
        self._lap("answers")
        for count in self._replicator.frames():
            self._lap("views")
            for slot, frame in self._replicator.sender.send(count):
                self._by_slot[slot].send(frame)
            self._lap("writes")
        return report

    def replace_zone(self, zone: ZoneInstance, like: "ZoneHost | None" = None) -> None:
        """Swap in the hot-reloaded zone, between two ticks. Every client gets a full view."""
        old_map = self.zone_info.map_message
        self._bind_zone(zone, like)
        for client in list(self.clients.values()):
            client.slot, client.wants_view = None, True
            client.changed |= PrivateChange.PARTY  # a member may have vanished
            self._dirty_clients[client.character] = client
            client.send(encode("reloaded", self._details(client.character)))
            if self.zone_info.map_message != old_map:
                client.send(self.zone_info.map_message)

    def _details(self, character: int) -> dict[str, object]:
        """Return the fields of a welcome, for a character that is here or is about to join."""
        joins = (each for each in reversed(self._inputs) if isinstance(each, Join))
        if join := next((each for each in joins if each.character == character), None):
            kind = self.zone.template.roster[self.zone.kind_for(join)]
            abilities = predict_abilities(
                kind, self.zone.with_current_names(join).saved or Character()
            )
        else:
            abilities = get_abilities(self.zone, self.zone.players[character].row)
        return self.zone_info.details(character, abilities, self.zone.copy)

    def _send_welcome(self, client: ZoneClient, welcome: Mapping[str, object]) -> None:
        self._dirty_clients[client.character] = client
        client.send(encode("welcome", {**self._details(client.character), **welcome}))
        client.send(self.zone_info.map_message)
        if self.pace != 1:
            client.send(encode("pace", self.pace))

    def _bind_zone(self, zone: ZoneInstance, like: "ZoneHost | None") -> None:
        self.zone, self._clock_second = zone, 0
        self._replicator: Replicator = Replicator(zone, like._replicator if like else None)
        self.zone_info: ZoneInfo = (
            like.zone_info if like else ZoneInfo(zone, self._replicator.variable_names)
        )
        self._event_router = EventRouter(
            zone, self._replicator, self.send_event, self._send, self._allows_message
        )
        self._ground_areas, self._collections = GroundAreaTracker(zone), CollectionTracker(zone)
        self._quests: QuestTracker = QuestTracker(zone, like._quests if like else None)
        self._by_slot: dict[int, ZoneClient] = {}
        self._doors = get_doors(zone)  # as last sent to clients
        self._door_states = np.asarray(zone.tables.doors)
        self._sent_door_states = self._door_states.tobytes()

    def _allows_message(self, recipient: int, event: str, sender: int, name: str) -> bool:
        client = self.clients.get(recipient)
        is_wanted = client is not None and fold_name(name) not in client.ignored
        return is_wanted and self._filter_message(recipient, event, sender, name)

    def _send_door_changes(self) -> None:
        """Send every door change to every client, since its paths and wall sliding depend on
        doors."""
        if (states := self._door_states.tobytes()) != self._sent_door_states:
            doors, self._sent_door_states = get_doors(self.zone), states
            message = encode(
                "doors", dict(each for each in doors.items() if each not in self._doors.items())
            )
            self._doors = doors
            for client in list(self.clients.values()):
                if not client.wants_view:
                    client.send(message)

    def _answer(self, character: int, *answer: object) -> None:
        """Queue an answer to a command. The tick and the position are appended after the step."""
        if client := self.clients.get(character):
            client.answers.append(answer)
            self._dirty_clients[character] = client

    def _send(self, character: int, *message: object) -> None:
        if client := self.clients.get(character):
            client.send(encode(*message))

    def _add_to_frame(self, character: int, *event: object) -> None:
        if (client := self.clients.get(character)) and client.slot is not None:
            self._replicator.add_private_event(client.slot, *event)

    def _queue_answers(self, answers: list[CommandResult]) -> None:
        for character, sequence, refusal in answers:
            if refusal is None:
                self._answer(character, "accepted", sequence)
            else:
                self._answer(character, "refused", sequence, refusal.reason, refusal.text)

    def _route_report(self, report: StepReport) -> None:
        for each in self._held.take_back(report, self.clients) if report.waiting else ():
            report.answers.append(CommandResult(each.character, each.sequence, _LEFT_ZONE))
        self._queue_answers(report.answers)
        for publication, characters in report.delivered:
            self._deliver(publication, characters)
        if len(report.outbound_events):
            self._event_router.route(report.outbound_events)
        for character, changed in report.changes.items():
            self.mark_changed(character, changed)

    def _deliver(self, publication: Publication, characters: list[int]) -> None:
        clients = [self.clients[each] for each in characters if each in self.clients]
        if publication.payload[0] == CHAT:
            _, speaker, name, text = publication.payload
            for client in (each for each in clients if fold_name(name) not in each.ignored):
                self.send_event(client.character, "said", speaker, text, publication.channel, name)
            return
        message = encode("message", self.zone.tick, *unpack_message(publication.payload[1]))
        for client in clients:
            client.send(message)

    def _update_clients(self) -> None:
        tick, bodies = self.zone.tick, np.asarray(self.zone.tables.bodies)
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
        """Add answers, then events, to the client's frame. What does not fit waits for the next."""
        room, answers, events = MAX_OWN_BYTES, client.answers, client.events
        while answers and room > 0:
            answer = *answers.popleft(), *stamp
            room -= self._replicator.add_private_event(slot, *answer)
            if client.dedup:
                client.dedup.answer(answer)
        while events and room > 0:
            room -= self._replicator.add_private_event(slot, *events.popleft())

    def _send_changes(self, client: ZoneClient, slot: int, row: int) -> None:
        zone, changed = self.zone, ALL_CHANGES if client.wants_view else client.changed
        if client.wants_view:
            self._replicator.refresh(slot, client.is_short)
            self._replicator.sender.writers[slot] = client.writer
            self.cooldowns.resend(client.character)
            self._ground_areas.resend(client.character)
            self._collections.resend(client.character)
            self._quests.resend(client.character)
            for effect in get_effects(zone, row):
                self._replicator.add_private_event(slot, "affected", client.character, *effect)
        if client.wants_view and self._doors:
            client.send(encode("doors", self._doors))
        if changed & PrivateChange.ITEMS:
            self._replicator.add_private_event(slot, "inventory", zone.inventory(row))
        list_members = self._parties.list_members if self._parties else get_party
        party = list_members(zone, row) if changed & PrivateChange.PARTY else None
        if party or client.changed & PrivateChange.PARTY:
            self._replicator.add_private_event(slot, "party", party)
        if changed & PrivateChange.ABILITIES and abilities_can_change(zone.tables):
            client.send(
                encode("abilities", self.zone_info.describe_abilities(get_abilities(zone, row)))
            )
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
                    if name == "trade":
                        self._report_withdrawal(client.character, before, state)

    def _report_withdrawal(self, character: int, before: Any, trade: Any) -> None:
        """If an offer to trade has ended before it was taken up, tell the one it was made to."""
        if not isinstance(before, dict) or before["theirs"]:
            return
        other = self.clients.get(before["partner"])
        if not other or other.slot is None or (trade and trade["partner"] == other.character):
            return
        if fold_name(self.zone.players[character].name) not in other.ignored:
            self._replicator.add_private_event(other.slot, "trade_withdrawn", character)
