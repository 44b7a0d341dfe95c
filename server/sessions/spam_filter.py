"""How many whispers, invitations and trade offers one player can be sent.

The recipient's process decides, wherever the sender is. A sender has less than its address, and an
address less than all together, so neither can use up what another needs. Those whom the recipient
knows have allowances of their own, which strangers cannot touch at all.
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
MAX_INVITATIONS = 64  # that wait for one player, from strangers
MAX_INVITATIONS_FROM_ADDRESS = 2
PASS_SECONDS = 2.0  # longer than a command can be held for


class Sender(NamedTuple):
    character: int
    name: str
    group: str | None  # of its address; None if that is exempt


@dataclass
class _Inbox:
    contacts: dict[int, None] = field(default_factory=dict)  # whom it has addressed; latest last
    invitations: dict[int, tuple[float, str | None]] = field(default_factory=dict)  # until, group
    # For what has been admitted, and has yet to come out of a step: until, event and sender.
    passes: list[tuple[float, str, int]] = field(default_factory=list)


class SpamFilter:
    def __init__(self) -> None:
        self._inboxes = WeakKeyDictionary[Session, _Inbox]()
        # These go by names, so that logging in again renews nothing.
        self._from_contact = rate_limits.RateLimiter(rate_limits.FROM_A_CONTACT)
        self._from_stranger = rate_limits.RateLimiter(rate_limits.FROM_A_STRANGER)
        self._from_address = rate_limits.RateLimiter(rate_limits.FROM_AN_ADDRESS)
        self._from_all = rate_limits.RateLimiter(rate_limits.FROM_ALL_STRANGERS)
        self._first_contact = rate_limits.RateLimiter(rate_limits.FIRST_CONTACT)

    def add_contact(self, session: Session, character: int) -> None:
        """It has addressed that one, and so expects an answer."""
        contacts = self._inbox(session).contacts
        contacts.pop(character, None)
        contacts[character] = None
        if len(contacts) > MAX_CONTACTS:
            del contacts[next(iter(contacts))]

    def admit(self, session: Session, event: str, sender: Sender, party: Container[int]) -> None:
        """Count one of those events against the limits, or raise `BadRequest` and count nothing."""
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
        """The senders."""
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
    """One counts until it would lapse, even if its sender leaves, unless the two become a party."""
    now = time.monotonic()
    inbox.invitations = {
        who: each for who, each in inbox.invitations.items() if each[0] > now and who not in party
    }
    others = [group for who, (_, group) in inbox.invitations.items() if who != sender.character]
    is_greedy = sender.group and others.count(sender.group) >= MAX_INVITATIONS_FROM_ADDRESS
    if is_greedy or len(others) >= MAX_INVITATIONS:
        raise BadRequest(Outcome.TOO_MANY_INVITATIONS.reason, Outcome.TOO_MANY_INVITATIONS.text)
