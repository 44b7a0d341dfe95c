"""The commands that reach past a zone. What stays within one is left to its step, once its
recipient's limits have admitted it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from protocol import commands
from protocol.commands import BadRequest
from protocol.hello import folded
from protocol.wire import encode
from server.access.registry import SessionRegistry
from server.access.seat import Seat
from server.host import Host
from server.metrics import Metrics
from server.social.inboxes import Inboxes, Sender
from server.social.parties import Member
from server.step.affairs import invitations_of, partner_id
from server.step.inputs import FarWhisper
from world.events import HEARD
from world.outcomes import EXPLANATIONS, Outcome
from world.parties import INVITATION_SECONDS
from world.zone import MAX_INVITATIONS

ANSWER_SECONDS = 3
MAX_LISTED = 100
UNAVAILABLE = "unavailable", "other zones cannot be reached just now"
REQUESTS = (
    commands.Whisper,
    commands.Invite,
    commands.Accept,
    commands.LeaveParty,
    commands.PartySay,
    commands.Who,
    commands.Trade,
    commands.Ignore,
    commands.Unignore,
)
_EVENTS = {commands.Whisper: "said", commands.Invite: "invited", commands.Trade: "trade_offered"}

Work = Callable[[], Awaitable[object]]


class Online(NamedTuple):
    total: int
    players: list[tuple[int, str, str]]  # the first by name: each its id, name and zone


class Afar:
    """The players of a world's other processes. As it stands, there are none.

    A method raises `BadRequest` if they cannot be reached.
    """

    may_have_players = False

    async def find(self, target: int | str) -> Member | None:
        return None

    async def learn_of(self, party: int) -> None:
        """Bring its roster up to date."""

    async def deliver(
        self, characters: Sequence[int], event: Sequence[Any], group: str | None
    ) -> list[int]:
        """As `Talk.hear`."""
        return []

    async def online(self, prefix: str) -> Online | None:
        """All the world's, this process's too."""
        return None


class Talk:
    def __init__(self, registry: SessionRegistry, afar: Afar, metrics: Metrics) -> None:
        self._registry, self._parties, self._metrics = registry, registry.parties, metrics
        self._tasks = set[asyncio.Task[None]]()
        self._inboxes = Inboxes()
        self._afar = afar

    def take(self, seat: Seat, sequence: int, request: commands.Request) -> bool:
        """False if it is the zone's to answer."""
        try:
            if not (work := self._work_for(seat, request)):
                self._admit_near(seat, request)
        except BadRequest as error:
            self._refuse(seat, sequence, error)
            return True
        if work:
            task = asyncio.create_task(self._answer(seat, sequence, work))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return work is not None

    def screen(self, recipient: int, event: str, character: int, name: str) -> bool:
        """Of what comes out of a step. A world's own command was not admitted on its way in, so
        what it addresses to a player counts now, and past the limits is left out."""
        seat, sender = self._registry.get(recipient), self._registry.get(character)
        if not seat or self._inboxes.use_pass(seat, event, character):
            return True
        try:
            self._admit(seat, event, Sender(character, name, _group_of(sender) if sender else None))
        except BadRequest:
            return False
        return True

    def hear(self, characters: Sequence[int], event: Sequence[Any], group: str | None) -> list[int]:
        """Tell those who are in this process, and return them. `group` is the sender's. What is for
        one player alone may be refused, by `BadRequest`."""
        seats = [seat for each in characters if (seat := self._registry.get(each))]
        sender = Sender(event[1], event[-1], group)
        for seat in seats:
            if event[0] == "invited" or event[3] == "whisper":
                self._admit(seat, event[0], sender)
            elif folded(sender.name) in seat.client.ignored:
                continue
            self._registry.host_of(seat).tell(seat.client.character, *event)
            if event[0] == "said" and event[3] == "whisper":
                _raise_heard(self._registry.host_of(seat), seat.client.character, event[2])
            if event[0] == "invited":
                now = time.monotonic()
                others = [e for e in seat.invitations if e[1] != event[1] and e[0] > now]
                seat.invitations = [*others, (now + INVITATION_SECONDS, event[1], event[2])]
        return [each.client.character for each in seats]

    def _work_for(self, seat: Seat, request: commands.Request) -> Work | None:
        roster = self._parties.roster_of(seat.client.character)
        match request:
            case commands.Whisper(target, text) if self._is_far(seat, target):
                return partial(self._whisper, seat, target, text)
            case commands.Invite() if self._parties.is_full(roster[0].party):
                raise _refusal(Outcome.PARTY_FULL)
            case commands.Invite(target) if self._is_far(seat, target) or self._is_sought(target):
                return partial(self._invite, seat, target)
            case commands.Accept(target) if inviter := self._far_inviter(seat, target):
                return partial(self._accept, seat, inviter)
            case commands.LeaveParty() if self._spans(seat, roster):
                return partial(self._leave, seat)
            case commands.PartySay(text):
                return partial(self._party_say, seat, text)
            case commands.Who(prefix):
                return partial(self._who, folded(prefix))
            case commands.Ignore(int(who)) | commands.Unignore(int(who)) if self._is_far(seat, who):
                return partial(self._with_name, type(request), who)
        return None

    def _admit_near(self, seat: Seat, request: commands.Request) -> None:
        """What its zone's step is about to address to another of its players."""
        if not isinstance(request, commands.Whisper | commands.Invite | commands.Trade):
            return
        other, host = self._seat_meant(request.target), self._registry.host_of(seat)
        if not other or other is seat or other.client.character not in host.clients:
            return
        character, event = seat.client.character, _EVENTS[type(request)]
        self._inboxes.note_contact(seat, other.client.character)
        if isinstance(request, commands.Trade) and (
            character in self._inboxes.with_passes(other, event)
            or partner_id(host.zone, character) == other.client.character
            or partner_id(host.zone, other.client.character) == character
        ):
            return  # it changes its offer, or takes up the other's
        self._admit(other, event, Sender(character, seat.name, _group_of(seat)))
        self._inboxes.give_pass(other, event, character)

    def _admit(self, seat: Seat, event: str, sender: Sender) -> None:
        party = [each.character for each in self._parties.roster_of(seat.client.character)]
        self._inboxes.admit(seat, event, sender, party)

    def _is_sought(self, target: int | str) -> bool:
        """Its zone has no slot left for an invitation, so the next is kept as one from afar is."""
        if not (seat := self._seat_meant(target)):
            return False
        waiting = invitations_of(self._registry.host_of(seat).zone, seat.client.character)
        inviters = {each[1] for each in waiting} | self._inboxes.with_passes(seat, "invited")
        return len(inviters) >= MAX_INVITATIONS

    async def _answer(self, seat: Seat, sequence: int, work: Work) -> None:
        """One player's are done in the order in which it sent them."""
        connection = seat.connection
        try:
            async with asyncio.timeout(ANSWER_SECONDS), seat.talking:
                result = await work() if self._registry.has(seat) else None
        except BadRequest as error:
            self._refuse(seat, sequence, error)
        except TimeoutError:
            self._refuse(seat, sequence, BadRequest(*UNAVAILABLE))
        else:
            if isinstance(result, Online) and connection:
                connection.send_now(encode("who", sequence, result._asdict()))
            elif isinstance(result, commands.Ignore | commands.Unignore) and self._registry.has(
                seat
            ):
                self._registry.host_of(seat).order(seat.client, sequence, result)
            elif self._registry.has(seat):
                self._registry.host_of(seat).accept(seat.client, sequence)

    def _refuse(self, seat: Seat, sequence: int, error: BadRequest) -> None:
        self._metrics.refusals[error.reason] += 1
        if self._registry.has(seat):
            self._registry.host_of(seat).refuse(seat.client, sequence, error.reason, str(error))

    async def _whisper(self, seat: Seat, target: int | str, text: str) -> None:
        event = "said", seat.client.character, text, "whisper", seat.name
        await self._tell_one(seat, await self._find(target), event)

    async def _invite(self, seat: Seat, target: int | str) -> None:
        party, guest = self._parties.here[seat.client.character].party, await self._find(target)
        if guest.party == party:
            raise _refusal(Outcome.IN_PARTY)
        await self._tell_one(seat, guest, ("invited", seat.client.character, seat.name))

    async def _accept(self, seat: Seat, inviter: int) -> None:
        host = self._parties.here.get(inviter) or await self._afar.find(inviter)
        if not host:
            raise _refusal(Outcome.NOT_INVITED)
        await self._afar.learn_of(host.party)
        if not self._registry.has(seat):
            return
        if host.party == self._parties.here[seat.client.character].party:
            raise _refusal(Outcome.IN_PARTY)
        self._check_room(host.party)
        seat.invitations = [each for each in seat.invitations if each[1] != inviter]
        self._parties.move(seat.client.character, host.party)

    async def _leave(self, seat: Seat) -> None:
        self._parties.move(seat.client.character)

    async def _party_say(self, seat: Seat, text: str) -> None:
        """Those in this process hear it even if the others cannot be reached."""
        character, zone = seat.client.character, self._registry.host_of(seat).zone
        members = [each.character for each in self._parties.roster_of(character)]
        is_with_mobs = character in zone.players and zone.party(zone.players[character].row)
        if len(members) == 1 and not is_with_mobs:
            raise _refusal(Outcome.NO_PARTY)
        await self._tell(seat, members, ("said", character, text, "party", seat.name))

    async def _who(self, prefix: str) -> Online:
        if online := await self._afar.online(prefix):
            return online
        seats = sorted((s for s in self._registry if s.key.startswith(prefix)), key=lambda s: s.key)
        players = [
            (each.client.character, each.name, self._registry.host_of(each).name)
            for each in seats[:MAX_LISTED]
        ]
        return Online(len(seats), players)

    async def _with_name(self, kind: Callable[[str], object], character: int) -> object:
        """The command, for a step that does not know that id."""
        return kind((await self._find(character)).name)

    async def _find(self, target: int | str) -> Member:
        seat = self._seat_meant(target)
        found = self._parties.here[seat.client.character] if seat else await self._afar.find(target)
        if not found:
            raise BadRequest(Outcome.NO_TARGET.reason, "no such player is online")
        return found

    async def _tell_one(self, seat: Seat, member: Member, event: Sequence[Any]) -> None:
        self._inboxes.note_contact(seat, member.character)
        if not await self._tell(seat, [member.character], event):
            raise BadRequest(Outcome.NO_TARGET.reason, f"{member.name} is not online")

    async def _tell(self, seat: Seat, characters: list[int], event: Sequence[Any]) -> list[int]:
        group = _group_of(seat)
        told = self.hear(characters, event, group)
        others = [each for each in characters if each not in told]
        return told + (await self._afar.deliver(others, event, group) if others else [])

    def _seat_meant(self, target: int | str) -> Seat | None:
        is_name = isinstance(target, str)
        return (
            self._registry.by_name(folded(str(target)))
            if is_name
            else self._registry.get(int(target))
        )

    def _is_far(self, seat: Seat, target: int | str) -> bool:
        """Whether it may be a player in another zone. Even ids are not players'."""
        if other := self._seat_meant(target):
            return self._registry.host_of(other) is not self._registry.host_of(seat)
        return self._afar.may_have_players and (isinstance(target, str) or target % 2 == 1)

    def _spans(self, seat: Seat, roster: list[Member]) -> bool:
        return any(each.character not in self._registry.host_of(seat).clients for each in roster)

    def _far_inviter(self, seat: Seat, target: int | str | None) -> int | None:
        """The one that is meant, unless its invitation is one that the step has."""
        now, zone = time.monotonic(), self._registry.host_of(seat).zone
        near = invitations_of(zone, seat.client.character)
        far = [(until - now, who, name) for until, who, name in seat.invitations if until > now]
        wanted = folded(target) if isinstance(target, str) else target
        meant = [
            each
            for each in near + far
            if wanted in (each[1], folded(each[2]))
            or (wanted is None and folded(each[2]) not in seat.client.ignored)
        ]
        if not meant:
            return None
        if (latest := max(meant)) in far:
            return latest[1]
        host = self._parties.here.get(latest[1])
        if host and self._spans(seat, self._parties.roster(host.party)):
            self._check_room(host.party)
        return None

    def _check_room(self, party: int) -> None:
        if self._parties.is_full(party):
            raise _refusal(Outcome.PARTY_FULL)


def _group_of(seat: Seat) -> str | None:
    return seat.connection.peer.group if seat.connection else seat.group


def _raise_heard(host: Host, character: int, text: str) -> None:
    if host.zone.tables.catalog.settings.heard_events & HEARD:
        host.add_input(FarWhisper(character, text))


def _refusal(outcome: Outcome) -> BadRequest:
    return BadRequest(outcome.reason, EXPLANATIONS[outcome])
