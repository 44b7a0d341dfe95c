"""Parties of players, across zones and processes.

Every player carries a party number wherever it goes, and a party is the players with the same
number. So only a player's own process changes its membership, and processes never have to agree on
anything. A zone's tables hold only the members in that zone, including any mobs.

Two players who accept at the same time in different zones can both find room. Every process then
sorts the roster in the same way, and removes its own players that are past the size limit.
"""

import secrets
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from server.common.observers import Signal
from server.sim.data.inputs import PartyChange, PartyRoster, StepInput
from server.sim.data.report import StepReport
from server.sim.queries.private_state import get_party
from server.sim.zone.instance import ZoneInstance
from server.zones.instances import Entrant
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.events.outbox import PrivateChange
from world.gameplay.parties import MAX_MEMBERS


class PartyMember(NamedTuple):
    character: int
    name: str
    party: int
    rank: int  # the member with the lowest rank leads


class PartyHost(Protocol):
    """What parties need from a `server.zones.host.ZoneHost`, or from a simulation's host."""

    zone: ZoneInstance

    @property
    def clients(self) -> Container[int]: ...

    def add_input(self, step_input: StepInput) -> None: ...

    def send_event(self, character: int, *event: object) -> None: ...

    def mark_changed(self, character: int, changed: int) -> None: ...


def _random_number() -> int:
    return 1 + secrets.randbits(62)


class PartyManager:
    def __init__(
        self, hosts: Sequence[PartyHost], new_number: Callable[[], int] = _random_number
    ) -> None:
        self._hosts, self.new_number = hosts, new_number
        self.here: dict[int, PartyMember] = {}  # all this process's players, by character
        self._by_party: dict[int, set[int]] = {}
        # by party, as other processes last reported
        self._remote: dict[int, list[PartyMember]] = {}
        self._unchecked = set[int]()  # parties that may have grown past the size limit
        self._unranked = set[int]()  # parties whose rosters may be stale in the zones
        # Emitted with (character, party) for each party that a character leaves or joins, and when
        # a character leaves the game.
        self.membership_changed = Signal[[int, int]]()

    def local_parties(self) -> list[int]:
        """Return the parties with a member in this process, and forget the rosters of the rest."""
        self._remote = {
            party: each for party, each in self._remote.items() if party in self._by_party
        }
        return list(self._by_party)

    def roster(self, party: int) -> list[PartyMember]:
        """Return a party's players, leader first."""
        local = [self.here[each] for each in self._by_party.get(party, ())]
        remote = [each for each in self._remote.get(party, ()) if each.character not in self.here]
        return sorted(local + remote, key=lambda each: (each.rank, each.character))

    def get_roster(self, character: int) -> list[PartyMember]:
        return self.roster(self.here[character].party)

    def as_entrant(
        self, character: int, party: int | None = None, is_locked_out: bool = False
    ) -> Entrant:
        """Describe a player for the choice of an instance. Give `party` for one not yet added."""
        party = self.here[character].party if party is None else party
        return Entrant(character, party, [e.character for e in self.roster(party)], is_locked_out)

    def is_full(self, party: int) -> bool:
        return len(self.roster(party)) + len(self._party_mobs(party)) >= MAX_MEMBERS

    def enforce_size_limit(self) -> None:
        """Remove the members that are past the size limit. Call this between ticks.

        Mobs are removed first, since other processes cannot count them.
        """
        unchecked, self._unchecked = self._unchecked, set()
        for party in unchecked:
            roster, full = self.roster(party), Outcome.PARTY_FULL
            for host, mob in self._party_mobs(party)[max(MAX_MEMBERS - len(roster), 0) :]:
                host.add_input(PartyChange(mob, 0))
            for character in (each.character for each in roster[MAX_MEMBERS:]):
                if character in self.here:
                    self.move(character)
                    host = self._get_host(character)
                    host.send_event(character, "task_failed", "accept", full.reason, full.text)

    def sync_zones(self) -> None:
        """Send changed rosters to the zones. Call this just before a tick, once all of its joins
        and leaves are known."""
        unranked, self._unranked = self._unranked, set()
        for party in sorted(unranked):
            roster = [each.character for each in self.roster(party)]
            for host in self._hosts:
                local = [each for each in roster if each in host.clients]
                if local and (local != roster or _may_be_out_of_date(host.zone, local)):
                    host.add_input(PartyRoster(local, local != roster, local[0] != roster[0]))

    def on_transfer(self, character: int) -> None:
        """Note that a player is about to move to another zone of this process."""
        self._unranked.add(self.here[character].party)

    def add(self, character: int, name: str, party: int = 0, rank: int = 0) -> None:
        """Add a player who has just joined its host. With no `party`, it gets a party of its
        own."""
        self._put(PartyMember(character, name, party or self.new_number(), rank))
        self.enforce_size_limit()  # first, or its zone's tables might have no room for it
        self.settle(character)

    def add_restored(self, zone: ZoneInstance, character: int, party: int, rank: int) -> None:
        """Add a player restored from a snapshot. With no `party`, it joins the party of the members
        that the zone's tables list with it."""
        row, name = zone.players[character]
        ids = [each for each, _ in get_party(zone, row)]
        if not party:
            party = next((self.here[each].party for each in ids if each in self.here), 0)
            rank = ids.index(character) if ids else 0
        self._put(PartyMember(character, name, party or self.new_number(), rank))

    def remove(self, character: int, is_transfer: bool = False) -> None:
        """Remove a player. A player who transfers to another process remains a party member."""
        member = self._take(character)
        if is_transfer:
            self._remote.setdefault(member.party, []).append(member)
        else:
            self.membership_changed.emit(character, member.party)

    def settle(self, character: int) -> None:
        """Link a player to its party's members in the zone that it is about to enter."""
        self._unranked.add(self.here[character].party)
        if mate := self._member_in_zone(character):
            self._get_host(character).add_input(PartyChange(character, mate))

    def move(self, character: int, party: int = 0) -> None:
        """Move a player to `party` as its newest member, or out of its party if `party` is 0."""
        self._renumber(character, party)
        self._get_host(character).add_input(PartyChange(character, self._member_in_zone(character)))

    def learn(self, rosters: Mapping[int, list[PartyMember]], asked: Iterable[int]) -> None:
        """Store the rosters that other processes report. A party that is in `asked` but not in
        `rosters` has no members elsewhere."""
        for party in asked:
            if rosters.get(party) != self._remote.get(party):
                self._remote.pop(party, None)
                self._remote |= {party: rosters[party]} if party in rosters else {}
                self._notify_members(party)

    def after_step(self, zone: ZoneInstance, report: StepReport) -> None:
        """Update the party numbers of the players who joined or left a party during the step."""
        changed_here = (c for c, changed in report.changes.items() if changed & PrivateChange.PARTY)
        self._unchecked |= {self.here[each].party for each in changed_here if each in self.here}
        moved = [
            character
            for character, changed in report.changes.items()
            if changed & PrivateChange.MEMBERSHIP and character in self.here
        ]
        while moved:
            character = moved.pop()
            mates = (each for each, _ in get_party(zone, zone.players[character].row))
            settled = (each for each in mates if each != character and each not in moved)
            party = next((self.here[each].party for each in settled if each in self.here), 0)
            self._renumber(character, party)

    def list_members(self, zone: ZoneInstance, row: int) -> list[tuple[int, str]]:
        """Return the (id, name) of each member, as the player's client is sent them. Mobs keep
        their positions from the zone's own list, so a mob may lead."""
        character = int(zone.tables.entities[row].id)
        members = [(each.character, each.name) for each in self.get_roster(character)[:MAX_MEMBERS]]
        for place, member in enumerate(get_party(zone, row)):
            if member[0] not in zone.players and len(members) < MAX_MEMBERS:
                members.insert(place, member)
        return members if len(members) > 1 and character in dict(members) else []

    def _party_mobs(self, party: int) -> list[tuple[PartyHost, int]]:
        """Return the host and id of each of the party's mobs in this process, newest last by
        zone."""
        members, mobs = self._by_party.get(party, ()), list[tuple[PartyHost, int]]()
        for host in self._hosts:
            zone = host.zone
            players = [zone.players[each].row for each in members if each in zone.players]
            for leader in sorted(
                {int(zone.tables.relations[row].leader) for row in players} - {NONE}
            ):
                mobs += [(host, each) for each, _ in get_party(zone, leader) if each % 2 == 0]
        return mobs

    def _renumber(self, character: int, party: int) -> None:
        before = self._take(character)
        rank = max((each.rank + 1 for each in self.roster(party)), default=0)
        self._put(before._replace(party=party or self.new_number(), rank=rank))
        self.membership_changed.emit(character, before.party)
        self.membership_changed.emit(character, self.here[character].party)

    def _get_host(self, character: int) -> PartyHost:
        return next(each for each in self._hosts if character in each.clients)

    def _member_in_zone(self, character: int) -> int:
        local = self._get_host(character).clients
        mates = (each.character for each in self.get_roster(character))
        return next((each for each in mates if each != character and each in local), 0)

    def _put(self, member: PartyMember) -> None:
        self.here[member.character] = member
        self._unranked.add(member.party)
        self._by_party.setdefault(member.party, set()).add(member.character)
        if len(self.roster(member.party)) > 1:
            self._notify_members(member.party)

    def _take(self, character: int) -> PartyMember:
        party = self.here[character].party
        if len(self.roster(party)) > 1:
            self._notify_members(party)
        self._by_party[party].remove(character)
        remote = [each for each in self._remote.pop(party, ()) if each.character != character]
        if not self._by_party[party]:
            del self._by_party[party]
        elif remote:
            self._remote[party] = remote
        return self.here.pop(character)

    def _notify_members(self, party: int) -> None:
        self._unchecked.add(party)
        self._unranked.add(party)
        for character in self._by_party.get(party, ()):
            for host in self._hosts:
                host.mark_changed(character, PrivateChange.PARTY)


def _may_be_out_of_date(zone: ZoneInstance, members: list[int]) -> bool:
    """Return whether a zone may need the roster of a party that is, or will be, all in that
    zone."""
    present = [zone.players[each].row for each in members if each in zone.players]
    has_newcomer = len(members) > max(len(present), 1)
    return has_newcomer or any(zone.tables.relations[row].has_remote_members for row in present)
