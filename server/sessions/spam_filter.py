"""Limits on the whispers, invitations and trade offers that one player can be sent.

The recipient's process applies the limits, wherever the sender is. One sender's limit is lower than
its address's, and that is lower than the limit for all strangers, so nobody can use up what another
needs. Party members and contacts have separate buckets, which strangers cannot drain.
"""

import time
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from protocol.commands import BadRequest
from protocol.hello import fold_name
from server.net import rate_limits
from server.sessions.session import Session
from world.core.outcomes import Outcome
from world.gameplay.parties import INVITATION_SECONDS

MAX_CONTACTS = 100
MAX_INVITATIONS = 64  # pending invitations from strangers, per player
MAX_INVITATIONS_FROM_ADDRESS = 2
PASS_SECONDS = 2.0  # longer than a command can wait for its step


class Sender(NamedTuple):
    character: int
    name: str
    group: str | None  # the sender's address group; None if it is exempt


@dataclass
class _Inbox:
    # Characters whom this player has addressed, the latest last.
    contacts: dict[int, None] = field(default_factory=dict)
    # By inviter: the expiry time and the inviter's address group.
    invitations: dict[int, tuple[float, str | None]] = field(default_factory=dict)
    # Messages that were admitted and have yet to come out of a step: (expiry, event, sender).
    passes: list[tuple[float, str, int]] = field(default_factory=list)


class SpamFilter:
    def __init__(self) -> None:
        self._inboxes = WeakKeyDictionary[Session, _Inbox]()
        # These are keyed by name, so that logging in again does not refill them.
        self._from_contact = rate_limits.RateLimiter(rate_limits.FROM_A_CONTACT)
        self._from_stranger = rate_limits.RateLimiter(rate_limits.FROM_A_STRANGER)
        self._from_address = rate_limits.RateLimiter(rate_limits.FROM_AN_ADDRESS)
        self._from_all = rate_limits.RateLimiter(rate_limits.FROM_ALL_STRANGERS)
        self._first_contact = rate_limits.RateLimiter(rate_limits.FIRST_CONTACT)

    def add_contact(self, session: Session, character: int) -> None:
        """Record that the session's player has addressed `character`, and so expects a reply."""
        contacts = self._inbox(session).contacts
        contacts.pop(character, None)
        contacts[character] = None
        if len(contacts) > MAX_CONTACTS:
            del contacts[next(iter(contacts))]

    def admit(self, session: Session, event: str, sender: Sender, party: Container[int]) -> None:
        """Count an event against the limits, or raise `BadRequest` and count nothing."""
        inbox, pair = self._inbox(session), (session.key, fold_name(sender.name))
        if pair[1] in session.client.ignored:
            raise BadRequest("ignored", f"{session.name} is ignoring you")
        if sender.character in party or sender.character in inbox.contacts:
            has_room = self._from_contact[pair].take()
        else:
            if event == "invited":
                _check_invitations(inbox, sender, party)
            own = [self._from_stranger[pair]]
            own += [self._from_address[session.key, sender.group]] if sender.group else []
            has_room = rate_limits.take_from_all([*own, self._from_all[session.key]]) or (
                rate_limits.take_from_all([*own, self._first_contact[pair]])
            )
            if has_room and event == "invited":
                until = time.monotonic() + INVITATION_SECONDS
                inbox.invitations[sender.character] = until, sender.group
        if not has_room:
            raise BadRequest("too_fast", f"{session.name} has been sent too many in a short time")

    def give_pass(self, session: Session, event: str, sender: int) -> None:
        self._passes(session).append((time.monotonic() + PASS_SECONDS, event, sender))

    def use_pass(self, session: Session, event: str, sender: int) -> bool:
        passes = self._passes(session)
        found = next((each for each in passes if each[1:] == (event, sender)), None)
        if found:
            passes.remove(found)
        return found is not None

    def with_passes(self, session: Session, event: str) -> set[int]:
        """Return the senders whose `event` has been admitted but not yet delivered."""
        return {sender for _, name, sender in self._passes(session) if name == event}

    def _passes(self, session: Session) -> list[tuple[float, str, int]]:
        inbox, now = self._inbox(session), time.monotonic()
        inbox.passes = [each for each in inbox.passes if each[0] > now]
        return inbox.passes

    def _inbox(self, session: Session) -> _Inbox:
        if session not in self._inboxes:
            self._inboxes[session] = _Inbox()
        return self._inboxes[session]


def _check_invitations(inbox: _Inbox, sender: Sender, party: Container[int]) -> None:
    """Raise `BadRequest` if the recipient has too many pending invitations.

    An invitation counts until it expires, even if its sender leaves, unless the two form a party.
    """
    now = time.monotonic()
    inbox.invitations = {
        who: each for who, each in inbox.invitations.items() if each[0] > now and who not in party
    }
    others = [group for who, (_, group) in inbox.invitations.items() if who != sender.character]
    is_greedy = sender.group and others.count(sender.group) >= MAX_INVITATIONS_FROM_ADDRESS
    if is_greedy or len(others) >= MAX_INVITATIONS:
        raise BadRequest(Outcome.TOO_MANY_INVITATIONS.reason, Outcome.TOO_MANY_INVITATIONS.text)
