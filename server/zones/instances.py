"""Chooses the zone, or the copy of an instanced zone, that a player goes to.

Every zone has an *original*, which holds its lease in a cluster. The original of a `per: crowd`
zone is its first copy, and nobody enters the original of a private zone. All of a zone's copies run
in the process that has its original.

A party's number changes when its members log in again. So a copy belongs to a party if it has that
number, or if everyone who has entered it is in that party.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Generic, NamedTuple, Protocol, TypeVar

from server.sim.data.character import Character
from server.sim.data.instances import zone_in_key
from server.sim.data.report import StepReport, TransferRequest
from server.sim.zone.instance import ZoneInstance
from world.core.outcomes import CustomRefusal, zone_refusal

SETTLE_SECONDS = 10  # an empty copy runs on for this long, so that its fights end, and then sleeps
MAX_VISITORS = 200  # that one copy remembers


class Entrant(NamedTuple):
    character: int
    party: int = 0
    mates: Sequence[int] = ()  # the players in its party
    is_locked_out: bool = False


class InstanceHost(Protocol):
    """What instances need from a `server.zones.host.ZoneHost`, or from a simulation's host."""

    zone: ZoneInstance
    arriving: set[int]  # players who are leaving another zone for this one in this tick

    @property
    def name(self) -> str: ...

    @property
    def clients(self) -> Collection[int]: ...

    @property
    def free_slots(self) -> int: ...


Host = TypeVar("Host", bound=InstanceHost)


def is_asleep(zone: ZoneInstance) -> bool:
    """Return whether an empty zone needs no step. Time stands still in it."""
    if zone.copy:
        return zone.copy.empty_ticks > SETTLE_SECONDS * zone.template.spec.tick_rate
    return zone.template.is_private and not zone.players


def count_empty_time(hosts: Iterable[Host], ticks: int = 1) -> list[Host]:
    """Add to the time for which each copy has been empty, and return those that are due to go.

    A copy stays until the transactions that its rules have queued have run.
    """
    due = []
    for host in hosts:
        if not (copy := host.zone.copy):
            continue
        if host.clients or host.zone.players:
            copy.empty_ticks = 0
            continue
        copy.empty_ticks += ticks
        is_over = copy.is_reset or copy.empty_ticks > host.zone.template.max_empty_ticks
        if is_over and not host.zone.world_data.queues():
            due.append(host)
    return due


def transfers_due(zone: ZoneInstance, report: StepReport) -> dict[int, TransferRequest]:
    """Return the transfers that a step has asked for. Call this once after each step.

    A copy that has been reset also sends its players out, and tries again each second, in turn to
    where they came in and to the first zone.
    """
    if not (zone.copy and zone.copy.is_reset):
        return report.transfers
    attempt, wait = divmod(zone.copy.reset_ticks, zone.template.spec.tick_rate)
    zone.copy.reset_ticks += 1
    first = TransferRequest(zone.template.zone_names[0], cause="leave_instance")
    players = {} if wait else zone.players
    evictions = {
        key: first if attempt % 2 else zone.travel.way_out(each.row)
        for key, each in players.items()
    }
    return evictions | report.transfers


class InstanceManager(Generic[Host]):
    def __init__(
        self,
        hosts: Sequence[Host],
        original: Callable[[str], Host | None],
        open_copy: Callable[[Host, int], Host],
    ) -> None:
        """`original` finds a zone by name, if it runs here. `open_copy` is given an original and a
        number, and adds the new copy to `hosts`."""
        self._hosts, self.original, self._open_copy = hosts, original, open_copy
        self._last_number = 0

    def choose(self, key: str, entrant: Entrant) -> Host | CustomRefusal | None:
        """Return where a player would go, or None if that needs a new copy. Change nothing.

        `key` is a zone's name for a newcomer, and a copy's key for a player who is returning.
        """
        name = self._zone_in(key)
        if not (original := self.original(name)):
            return zone_refusal("unavailable", name)
        template = original.zone.template
        if not template.instance:
            found: Host | None = original
            is_there = entrant.character in original.clients
        else:
            runs = self._open_runs(name)
            is_there = any(entrant.character in each.clients for each in runs)
            if not template.is_private:
                found = _roomy(runs, key, entrant)
            elif key != name or entrant.is_locked_out:
                if not (found := self._visited(key, entrant)):
                    return zone_refusal("locked_out" if key == name else "instance_gone", name)
            else:
                found = self.copy_of(name, entrant)
        if is_there:
            return zone_refusal("not_allowed", name)
        if not found:
            is_at_limit = len(self.copies()) >= template.spec.max_instances
            return zone_refusal("too_many_instances", name) if is_at_limit else None
        return found if _has_room(found) else zone_refusal("full", name)

    def admit(self, key: str, entrant: Entrant) -> Host | CustomRefusal:
        """Like `choose`, but open a copy if need be, and note the player as its visitor."""
        host = self.choose(key, entrant)
        if isinstance(host, CustomRefusal):
            return host
        if host is None:
            numbers = (each.zone.copy.number for each in self._hosts if each.zone.copy)
            self._last_number = 1 + max(self._last_number, max(numbers, default=0))
            original = self.original(self._zone_in(key))
            assert original
            host = self._open_copy(original, self._last_number)
        if (copy := host.zone.copy) and host.zone.template.is_private:
            if key == host.name and not entrant.is_locked_out:
                copy.party = entrant.party
            if entrant.character not in copy.visitors:
                copy.visitors = [*copy.visitors, entrant.character][-MAX_VISITORS:]
        if copy:
            copy.empty_ticks = 0
        return host

    def login_stops(self, saved: Character) -> Iterator[Character]:
        """Yield a saved character as it would log in at each place that it tries in turn: where it
        left, where it came into that instance, and the first zone."""
        template = self._hosts[0].zone.template
        names = template.zone_names
        if saved.zone is None or zone_in_key(saved.zone, names) in names:
            yield replace(saved, zone=saved.zone or names[0])
        if saved.entrance and saved.entrance[0] in names:
            zone, x, y = saved.entrance
            yield replace(saved, zone=zone, at=(x, y), entrance=None)
        if saved.zone not in (None, names[0]):
            yield replace(saved, zone=names[0], at=None, entrance=None)

    def copies(self, name: str | None = None) -> list[Host]:
        """Return the copies that players may enter, oldest first."""
        return [
            host
            for host in self._hosts
            if (copy := host.zone.copy) and not copy.is_reset and name in (None, host.name)
        ]

    def copy_of(self, name: str, entrant: Entrant) -> Host | None:
        """Return the copy of a private zone that is the player's, or its party's."""
        copies = self.copies(name)
        spec = copies[0].zone.template.instance if copies else None
        if not (spec and spec.is_private):
            return None
        party, mates = (entrant.party, entrant.mates) if spec.per == "party" else (0, ())
        group = {entrant.character, *mates}

        def claim(host: Host) -> tuple[bool, ...]:
            """Return the party's claims to a copy, strongest first."""
            assert host.zone.copy
            inside, visitors = {*host.clients, *host.arriving}, host.zone.copy.visitors
            has_number = bool(party) and host.zone.copy.party == party
            is_own = has_number or group.issuperset(visitors) or bool(inside and inside <= group)
            return is_own, not group.isdisjoint(inside), has_number

        likely = (
            each
            for each in reversed(copies)
            if (copy := each.zone.copy)
            and (copy.party == party or not (copy.visitors and group.isdisjoint(copy.visitors)))
        )
        best = max(likely, key=claim, default=None)
        return best if best and claim(best)[0] else None

    def reset(self, name: str, entrant: Entrant, origin: Host | None = None) -> None:
        """Reset the copy that a request came from, or else the copy that the player would enter."""
        host = origin if origin and origin.name == name else self.copy_of(name, entrant)
        if host and host.zone.copy:
            host.zone.copy.is_reset = True

    def forget_guest(self, guest: int) -> None:
        """Note that a guest has left for good, and reset the copies that have no other visitor."""
        for copy in (each.zone.copy for each in self._hosts):
            if copy and guest in copy.visitors:
                copy.visitors = [each for each in copy.visitors if each != guest]
                copy.is_reset |= not copy.visitors

    def _zone_in(self, key: str) -> str:
        return zone_in_key(key, self._hosts[0].zone.template.spec.zones)

    def _open_runs(self, name: str) -> list[Host]:
        """Return the zone's original and its copies, but for those that have been reset."""
        return [
            each
            for each in self._hosts
            if each.name == name and not (each.zone.copy and each.zone.copy.is_reset)
        ]

    def _visited(self, key: str, entrant: Entrant) -> Host | None:
        """Return the copy with that key, if the player has been in it. For a zone's name, return
        any copy that it has been in: its party's, or else the newest."""
        name = self._zone_in(key)
        visited = [
            each
            for each in self.copies(name)
            if each.zone.copy
            and entrant.character in each.zone.copy.visitors
            and key in (name, each.zone.key)
        ]
        own = self.copy_of(name, entrant) if len(visited) > 1 else None
        return own if own in visited else next(reversed(visited), None)


def _roomy(runs: list[Host], key: str, entrant: Entrant) -> Host | None:
    """Return a copy of a `per: crowd` zone that has room: the one that the player left, or one with
    a member of its party, or else the oldest."""
    roomy = [*filter(_has_room, runs)]
    own = (each for each in roomy if each.zone.copy and each.zone.key == key)
    with_mates = (each for each in roomy if any(mate in each.clients for mate in entrant.mates))
    return next(chain(own, with_mates, roomy), None)


def _has_room(host: InstanceHost) -> bool:
    return host.free_slots > len(host.arriving)
