"""Chat and party commands that reach beyond one zone.

A command that stays within a zone is left to that zone's step, once it has passed the recipient's
spam filter.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from protocol import commands
from protocol.commands import BadRequest
from protocol.hello import fold_name
from protocol.wire import encode
from server.monitoring.metrics import Metrics
from server.sessions.registry import SessionRegistry
from server.sessions.session import Session
from server.sessions.spam_filter import Sender, SpamFilter
from server.sim.data.inputs import RemoteWhisper
from server.sim.queries.private_state import get_invitations, get_trade_partner_id
from server.zones.host import ZoneHost
from server.zones.parties import PartyMember
from world.core.outcomes import EXPLANATIONS, Outcome
from world.events.event_types import HEARD
from world.gameplay.parties import INVITATION_SECONDS
from world.state.zone import MAX_INVITATIONS

ANSWER_SECONDS = 3
MAX_LISTED = 100
UNAVAILABLE = "unavailable", "other zones cannot be reached just now"
REQUESTS = (
    commands.Whisper,
    commands.Invite,
    commands.Accept,
    commands.DeclineInvite,
    commands.DeclineTrade,
    commands.LeaveParty,
    commands.PartySay,
    commands.Who,
    commands.OfferTrade,
    commands.Ignore,
    commands.Unignore,
)
_EVENTS = {
    commands.Whisper: "said",
    commands.Invite: "invited",
    commands.OfferTrade: "trade_offered",
}

Work = Callable[[], Awaitable[object]]


class WhoList(NamedTuple):
    total: int
    players: list[tuple[int, str, str]]  # the first by name, as (id, name, zone)


class RemotePlayers:
    """Access to the players in a world's other processes.

    This base class is for a single server, and finds none. In a cluster, a method raises
    `BadRequest` if the other processes cannot be reached.
    """

    may_have_players = False

    async def find(self, target: int | str) -> PartyMember | None:
        return None

    async def refresh_party(self, party: int) -> None:
        """Bring the party's roster up to date."""

    async def deliver(
        self, characters: Sequence[int], event: Sequence[Any], group: str | None
    ) -> list[int]:
        """Do what `ChatService.deliver_local` does, for players in other processes."""
        return []

    async def online(self, prefix: str) -> WhoList | None:
        """List the players of all processes, this one included. Return None on a single server."""
        return None


class ChatService:
    def __init__(
        self, registry: SessionRegistry, remote_players: RemotePlayers, metrics: Metrics
    ) -> None:
        self._registry, self._parties, self._metrics = registry, registry.parties, metrics
        self._tasks = set[asyncio.Task[None]]()
        self._spam_filter = SpamFilter()
        self._remote_players = remote_players

    def handle(self, session: Session, sequence: int, request: commands.Request) -> bool:
        """Handle or refuse a chat or party command. Return False if the zone should run it."""
        try:
            if not (work := self._plan_work(session, request)):
                self._admit_in_zone(session, request)
        except BadRequest as error:
            self._refuse(session, sequence, error)
            return True
        if work:
            task = asyncio.create_task(self._answer(session, sequence, work))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return work is not None

    def filter_message(self, recipient: int, event: str, character: int, name: str) -> bool:
        """Return whether to deliver a player-to-player event that a step produced.

        A world's own commands skip the spam filter on their way in. What they send to a player is
        counted here instead, and dropped if it is over the limits.
        """
        session, sender = self._registry.get(recipient), self._registry.get(character)
        if not session or self._spam_filter.use_pass(session, event, character):
            return True
        try:
            self._admit(
                session, event, Sender(character, name, _limit_group(sender) if sender else None)
            )
        except BadRequest:
            return False
        return True

    def deliver_local(
        self, characters: Sequence[int], event: Sequence[Any], group: str | None
    ) -> list[int]:
        """Deliver an event to those characters who are in this process, and return their ids.

        `group` is the sender's address group. A whisper or an invitation may be refused with
        `BadRequest`.
        """
        sessions = [session for each in characters if (session := self._registry.get(each))]
        sender = Sender(event[1], event[-1], group)
        for session in sessions:
            if event[0] == "invited" or (event[0] == "said" and event[3] == "whisper"):
                self._admit(session, event[0], sender)
            elif fold_name(sender.name) in session.client.ignored:
                continue
            self._registry.get_host(session).send_event(session.client.character, *event)
            if event[0] == "said" and event[3] == "whisper":
                _queue_heard_event(
                    self._registry.get_host(session), session.client.character, event[2]
                )
            if event[0] == "invited":
                now = time.monotonic()
                others = [e for e in session.invitations if e[1] != event[1] and e[0] > now]
                session.invitations = [*others, (now + INVITATION_SECONDS, event[1], event[2])]
        return [each.client.character for each in sessions]

    def _plan_work(self, session: Session, request: commands.Request) -> Work | None:
        roster = self._parties.get_roster(session.client.character)
        match request:
            case commands.Whisper(target, text) if self._is_in_other_zone(session, target):
                return partial(self._whisper, session, target, text)
            case commands.Invite() if self._parties.is_full(roster[0].party):
                raise _refusal(Outcome.PARTY_FULL)
            case commands.Invite(target) if self._is_in_other_zone(
                session, target
            ) or self._is_invitation_table_full(target):
                return partial(self._invite, session, target)
            case commands.Accept(target) if inviter := self._remote_inviter(session, target):
                return partial(self._accept, session, inviter)
            case commands.LeaveParty() if self._spans_zones(session, roster):
                return partial(self._leave, session)
            case commands.PartySay(text):
                return partial(self._party_say, session, text)
            case commands.Who(prefix):
                return partial(self._who, fold_name(prefix))
            case commands.Ignore(int(who)) | commands.Unignore(int(who)) if self._is_in_other_zone(
                session, who
            ):
                return partial(self._with_name, type(request), who)
        return self._plan_declining(session, request)

    def _plan_declining(self, session: Session, request: commands.Request) -> Work | None:
        match request:
            case commands.DeclineInvite(inviter) if self._is_invited_by(session, inviter):
                return partial(self._decline_invite, session, inviter)
            case commands.DeclineTrade(partner) if self._has_trade_offer(session, partner):
                return partial(self._decline_trade, session, partner)
        return None

    def _admit_in_zone(self, session: Session, request: commands.Request) -> None:
        """Apply the spam filter to a whisper, invitation or trade offer within the sender's
        zone.
        """
        if not isinstance(request, commands.Whisper | commands.Invite | commands.OfferTrade):
            return
        other, host = self._target_session(request.target), self._registry.get_host(session)
        if not other or other is session or other.client.character not in host.clients:
            return
        character, event = session.client.character, _EVENTS[type(request)]
        self._spam_filter.add_contact(session, other.client.character)
        if isinstance(request, commands.OfferTrade) and (
            character in self._spam_filter.with_passes(other, event)
            or get_trade_partner_id(host.zone, character) == other.client.character
            or get_trade_partner_id(host.zone, other.client.character) == character
        ):
            return  # the sender is changing an offer, or answering the other player's
        self._admit(other, event, Sender(character, session.name, _limit_group(session)))
        self._spam_filter.give_pass(other, event, character)

    def _admit(self, session: Session, event: str, sender: Sender) -> None:
        party = [each.character for each in self._parties.get_roster(session.client.character)]
        self._spam_filter.admit(session, event, sender, party)

    def _is_invitation_table_full(self, target: int | str) -> bool:
        """Return whether the target's zone has no slot left for another invitation.

        The next one is then kept in the session, like an invitation from another zone.
        """
        if not (session := self._target_session(target)):
            return False
        waiting = get_invitations(self._registry.get_host(session).zone, session.client.character)
        inviters = {each[1] for each in waiting} | self._spam_filter.with_passes(session, "invited")
        return len(inviters) >= MAX_INVITATIONS

    async def _answer(self, session: Session, sequence: int, work: Work) -> None:
        """Run a command's work and answer it. One player's commands run in the order sent."""
        connection = session.connection
        try:
            async with asyncio.timeout(ANSWER_SECONDS), session.chat_lock:
                result = await work() if self._registry.has(session) else None
        except BadRequest as error:
            self._refuse(session, sequence, error)
        except TimeoutError:
            self._refuse(session, sequence, BadRequest(*UNAVAILABLE))
        else:
            if isinstance(result, WhoList) and connection:
                connection.send_now(encode("who", sequence, result._asdict()))
            elif isinstance(result, commands.Command) and self._registry.has(session):
                self._registry.get_host(session).queue_command(session.client, sequence, result)
            elif self._registry.has(session):
                self._registry.get_host(session).accept(session.client, sequence)

    def _refuse(self, session: Session, sequence: int, error: BadRequest) -> None:
        self._metrics.refusals[error.reason] += 1
        if self._registry.has(session):
            self._registry.get_host(session).refuse(
                session.client, sequence, error.reason, str(error)
            )

    async def _whisper(self, session: Session, target: int | str, text: str) -> None:
        event = "said", session.client.character, text, "whisper", session.name
        await self._deliver_one(session, await self._find(target), event)

    async def _invite(self, session: Session, target: int | str) -> None:
        party, invitee = (
            self._parties.here[session.client.character].party,
            await self._find(target),
        )
        if invitee.party == party:
            raise _refusal(Outcome.IN_PARTY)
        await self._deliver_one(
            session, invitee, ("invited", session.client.character, session.name)
        )

    async def _accept(self, session: Session, inviter: int) -> None:
        host = self._parties.here.get(inviter) or await self._remote_players.find(inviter)
        if not host:
            raise _refusal(Outcome.NOT_INVITED)
        await self._remote_players.refresh_party(host.party)
        if not self._registry.has(session):
            return
        if host.party == self._parties.here[session.client.character].party:
            raise _refusal(Outcome.IN_PARTY)
        self._check_party_size(host.party)
        session.invitations = [each for each in session.invitations if each[1] != inviter]
        self._parties.move(session.client.character, host.party)

    async def _decline_invite(self, session: Session, inviter: int) -> commands.Command | None:
        """Tell the inviter. Return the command for the step, if that holds the invitation."""
        session.invitations = [each for each in session.invitations if each[1] != inviter]
        is_in_zone = self._is_invited_by(session, inviter)
        if inviter % 2:  # a player
            with suppress(BadRequest):  # the invitation goes, even if its zone cannot be reached
                await self._deliver(session, [inviter], _declined(session, "party"))
        return commands.DeclineInvite(inviter) if is_in_zone else None

    async def _decline_trade(self, session: Session, partner: int) -> commands.Command:
        self.deliver_local([partner], _declined(session, "trade"), None)
        return commands.DeclineTrade(partner)

    async def _leave(self, session: Session) -> None:
        self._parties.move(session.client.character)

    async def _party_say(self, session: Session, text: str) -> None:
        """Send party chat. Members in this process get it even if others cannot be reached."""
        character, zone = session.client.character, self._registry.get_host(session).zone
        members = [each.character for each in self._parties.get_roster(character)]
        is_with_mobs = character in zone.players and zone.party(zone.players[character].row)
        if len(members) == 1 and not is_with_mobs:
            raise _refusal(Outcome.NO_PARTY)
        await self._deliver(session, members, ("said", character, text, "party", session.name))

    async def _who(self, prefix: str) -> WhoList:
        if online := await self._remote_players.online(prefix):
            return online
        sessions = sorted(
            (s for s in self._registry if s.key.startswith(prefix)), key=lambda s: s.key
        )
        players = [
            (each.client.character, each.name, self._registry.get_host(each).name)
            for each in sessions[:MAX_LISTED]
        ]
        return WhoList(len(sessions), players)

    async def _with_name(self, kind: Callable[[str], object], character: int) -> object:
        """Rebuild a command with the player's name, since the zone's step does not know the id."""
        return kind((await self._find(character)).name)

    async def _find(self, target: int | str) -> PartyMember:
        session = self._target_session(target)
        found = (
            self._parties.here[session.client.character]
            if session
            else await self._remote_players.find(target)
        )
        if not found:
            raise BadRequest(Outcome.NO_TARGET.reason, "no such player is online")
        return found

    async def _deliver_one(
        self, session: Session, member: PartyMember, event: Sequence[Any]
    ) -> None:
        self._spam_filter.add_contact(session, member.character)
        if not await self._deliver(session, [member.character], event):
            raise BadRequest(Outcome.NO_TARGET.reason, f"{member.name} is not online")

    async def _deliver(
        self, session: Session, characters: list[int], event: Sequence[Any]
    ) -> list[int]:
        group = _limit_group(session)
        delivered = self.deliver_local(characters, event, group)
        others = [each for each in characters if each not in delivered]
        return delivered + (
            await self._remote_players.deliver(others, event, group) if others else []
        )

    def _target_session(self, target: int | str) -> Session | None:
        is_name = isinstance(target, str)
        return (
            self._registry.by_name(fold_name(str(target)))
            if is_name
            else self._registry.get(int(target))
        )

    def _is_in_other_zone(self, session: Session, target: int | str) -> bool:
        """Return whether the target may be a player in another zone. Players' ids are odd."""
        if other := self._target_session(target):
            return self._registry.get_host(other) is not self._registry.get_host(session)
        return self._remote_players.may_have_players and (
            isinstance(target, str) or target % 2 == 1
        )

    def _spans_zones(self, session: Session, roster: list[PartyMember]) -> bool:
        return any(
            each.character not in self._registry.get_host(session).clients for each in roster
        )

    def _is_invited_by(self, session: Session, inviter: int) -> bool:
        local = get_invitations(self._registry.get_host(session).zone, session.client.character)
        remote = [each for each in session.invitations if each[0] > time.monotonic()]
        return any(each[1] == inviter for each in local + remote)

    def _has_trade_offer(self, session: Session, partner: int) -> bool:
        zone, character = self._registry.get_host(session).zone, session.client.character
        is_offered = get_trade_partner_id(zone, partner) == character
        return is_offered and get_trade_partner_id(zone, character) != partner

    def _remote_inviter(self, session: Session, target: int | str | None) -> int | None:
        """Return the inviter whom an `accept` refers to, if the session holds that invitation.

        Return None if the zone's step holds it, or if there is no such invitation.
        """
        now, zone = time.monotonic(), self._registry.get_host(session).zone
        local = get_invitations(zone, session.client.character)
        remote = [
            (until - now, who, name) for until, who, name in session.invitations if until > now
        ]
        wanted = fold_name(target) if isinstance(target, str) else target
        meant = [
            each
            for each in local + remote
            if wanted in (each[1], fold_name(each[2]))
            or (wanted is None and fold_name(each[2]) not in session.client.ignored)
        ]
        if not meant:
            return None
        if (latest := max(meant)) in remote:
            return latest[1]
        host = self._parties.here.get(latest[1])
        if host and self._spans_zones(session, self._parties.roster(host.party)):
            self._check_party_size(host.party)
        return None

    def _check_party_size(self, party: int) -> None:
        if self._parties.is_full(party):
            raise _refusal(Outcome.PARTY_FULL)


def _limit_group(session: Session) -> str | None:
    return session.connection.peer.group if session.connection else session.group


def _declined(session: Session, offer: str) -> tuple[object, ...]:
    return "declined", session.client.character, offer, session.name


def _queue_heard_event(host: ZoneHost, character: int, text: str) -> None:
    if host.zone.tables.catalog.settings.listened_events & HEARD:
        host.add_input(RemoteWhisper(character, text))


def _refusal(outcome: Outcome) -> BadRequest:
    return BadRequest(outcome.reason, EXPLANATIONS[outcome])
