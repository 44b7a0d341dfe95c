"""Whispers and invitations between actors in different zones, as in `server.sessions.chat`."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from ai.actions.dispatch import ACTION_NUMBERS
from ai.scripting.bound_actions import BoundAction
from server.sim.data.inputs import RemoteWhisper
from server.sim.queries.private_state import get_invitations
from server.sim.zone.instance import ZoneInstance
from teem.simulation.actor_registry import ActorRegistry
from teem.simulation.realm import SimulatedRealm
from world.core.outcomes import Outcome
from world.gameplay.parties import INVITATION_SECONDS

Work = Callable[[], Outcome | None]  # returns the refusal, if any


class CrossZoneChat:
    def __init__(self, realm: SimulatedRealm, registry: ActorRegistry) -> None:
        self._realm, self._registry, self._parties = realm, registry, realm.parties
        self._invitations = defaultdict[int, dict[int, int]](dict)  # guest -> inviter -> expiry

    def work_for(self, zone: ZoneInstance, character: int, action: BoundAction) -> Work | None:
        """Return the work to do during the next step, or None if the zone handles the action."""
        other = self._registry.remote_player(action.subject)
        if other and action.action == ACTION_NUMBERS["whisper"]:
            return partial(self._whisper, zone, character, other, zone.values.text(action.choice))
        if other and action.action == ACTION_NUMBERS["invite"]:
            until = self._realm.tick + 1 + INVITATION_SECONDS * zone.template.spec.tick_rate
            return partial(self._invite, character, other, until)
        if action.action == ACTION_NUMBERS["accept"]:
            wanted = other or zone.values.client_id(action.subject)
            if inviter := self._remote_inviter(zone, character, wanted):
                return partial(self._accept, character, inviter)
        return None

    def _remote_inviter(self, zone: ZoneInstance, character: int, wanted: int) -> int | None:
        """Return the inviter `wanted`, or the latest for 0, if the invitation crossed zones."""
        rate = zone.template.spec.tick_rate
        local = [(seconds, who) for seconds, who, _ in get_invitations(zone, character)]
        remote = [
            ((end - self._realm.tick) / rate, who)
            for who, end in self._invitations[character].items()
        ]
        matching = [each for each in local + remote if each[0] > 0 and wanted in (0, each[1])]
        return max(matching)[1] if matching and max(matching) in remote else None

    def _whisper(self, zone: ZoneInstance, character: int, other: int, text: str) -> Outcome | None:
        if not (host := self._realm.host_of(other)):
            return Outcome.NO_TARGET
        host.add_input(RemoteWhisper(other, text))
        for each in (0, character):
            zone.bridge.records[each].said.append(text)
        return None

    def _invite(self, character: int, guest: int, until: int) -> Outcome | None:
        if not (refusal := self._invite_refusal(guest, character)):
            self._invitations[guest][character] = until
        return refusal

    def _accept(self, character: int, inviter: int) -> Outcome | None:
        if inviter not in self._parties.here:
            return Outcome.NOT_INVITED
        if not (refusal := self._invite_refusal(character, inviter)):
            del self._invitations[character][inviter]
            self._parties.move(character, self._parties.here[inviter].party)
        return refusal

    def _invite_refusal(self, guest: int, inviter: int) -> Outcome | None:
        party = self._parties.here[inviter].party
        if self._parties.here[guest].party == party:
            return Outcome.IN_PARTY
        return Outcome.PARTY_FULL if self._parties.is_full(party) else None
