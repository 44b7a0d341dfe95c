"""The store of one process in a cluster. It writes a zone only while it holds the zone's lease."""

import json
import secrets
from collections.abc import Collection, Mapping, Sequence, Set
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, select

from ai.data.lookups import (
    IGNORED,
    PRESENCE,
    Lookup,
    Needs,
    RecordKey,
    RecordWrites,
    records_to_lock,
)
from server.persistence.database import schema
from server.persistence.database.engine import open_shared_engine
from server.persistence.database.errors import StoreError
from server.persistence.database.ids import new_id
from server.persistence.database.rejected_rows import write_each
from server.persistence.queries.characters import (
    CharacterRow,
    SavedCharacter,
    describe_owner,
    without_accounts,
)
from server.persistence.queries.lookups import answer_lookups
from server.persistence.queries.records import put_records
from server.persistence.queries.save_batch import SaveBatch, SaveResult, put_characters, put_zones
from server.persistence.queries.zones import read_refused
from server.persistence.shared import leases, presences, record_locks, tickets
from server.persistence.shared.leases import LeaseClaim
from server.persistence.shared.presences import Presence
from server.persistence.shared.record_locks import Grants, LockRequest
from server.persistence.shared.tickets import TransferTicket
from server.persistence.store import GuestUpgrade, RewoundError, Store
from server.sim.data.instances import zone_in_key
from server.sim.data.rankings import Ranking
from server.sim.realm import character_account_id, guest_character_id


class Handoff(NamedTuple):
    saved: SavedCharacter  # its `zone` is the destination
    presence: Presence
    ticket: TransferTicket
    serial: int  # of the first save that included the handoff; every save since has too


class ClusterBatch(NamedTuple):
    """The cluster's data that is committed in the same transaction as a `SaveBatch`."""

    rooms: Mapping[str, int]  # free player slots, for every zone that this process runs
    present: Sequence[Presence]  # the presences that have changed
    left: Collection[int]
    handoffs: Sequence[Handoff]
    previous: int = 0  # like `SaveBatch.previous`, but of saves that included any of these zones
    # Characters that were loaded from their rows, each with the serial of the next save.
    arrived: Mapping[int, int] = {}
    world: Sequence[str] = ()  # the names of all the world's zones
    has_all_present: bool = False  # `present` is complete, so other rows in play are stale
    # For each of the batch's records, the serial of the first save that included it.
    record_serials: Mapping[RecordKey, int] = {}
    locked: Set[RecordKey] = frozenset()
    released: Set[RecordKey] = frozenset()
    renamed: Mapping[str, str] = {}  # the zones' current names, by their former ones
    has_stale_locks: bool = False  # a failover may have brought back some that it had released


class SharedStore(Store):
    def __init__(self, where: str) -> None:
        """`where` is a PostgreSQL URL."""
        self.process = 1 + secrets.randbits(52)
        self.claims: dict[str, LeaseClaim] = {}  # by zone
        super().__init__(where)

    def is_persistent(self, character: int) -> bool:
        return True

    def claim(self, zones: Collection[str]) -> list[str]:
        """Try to claim the zones, and return those that were claimed."""
        with self._transaction() as connection:
            claims = leases.claim(connection, self.process, zones)
            presences.mark_disconnected(connection, claims)
        self.claims |= claims
        self._drop_encoders(claims)  # another process may have saved them since this one last did
        return list(claims)

    def extend_leases(self, copies: int) -> None:
        """Keep every lease for long enough to load, or to reload, that many copies."""
        with self._transaction() as connection:
            self._check(connection, self.claims)
            leases.extend(connection, self.claims, copies)

    def transfer_lease(self, zone: str, standby: int) -> None:
        """Pass a zone's lease to a standby, after the zone's last save."""
        self._drop_encoders([zone])
        with self._transaction() as connection:
            self._check(connection, [zone])
            leases.transfer(connection, zone, standby)

    def characters(self, wanted: Collection[int]) -> dict[int, CharacterRow | None]:
        with self._transaction() as connection:
            return presences.characters(connection, wanted)

    def zone_names(self) -> list[str]:
        """Return the keys of all zones that have been saved."""
        with self._transaction() as connection:
            return list(connection.scalars(select(schema.zones.c.name)))

    def add_guest(self, key: str, name: str, zone: str) -> int:
        with self._transaction() as connection:
            presences.reserve(connection, name)
            self._check(connection, [zone])
            guest = Presence(guest_character_id(new_id(connection)), key, name, zone)
            presences.put(connection, [guest], has_session=False)
        return guest.character

    def commit_with(self, batch: SaveBatch, cluster_batch: ClusterBatch) -> SaveResult:
        """Commit a save with its presences, handoffs and lease renewals.

        If the outcome is unknown, it is safe to repeat under a higher serial. A character that was
        handed off may belong to another process by then, so it is not written twice.
        """
        with self._encoding(batch) as checkpoints, self._transaction() as connection:
            last = self._check(connection, cluster_batch.rooms)
            if last < cluster_batch.previous:
                raise RewoundError(last)
            _check_arrivals(connection, cluster_batch, last, batch.gone)
            handoffs = _pending_handoffs(connection, cluster_batch, last)
            saved = {**batch.characters} | {each: h.saved for each, h in handoffs.items()}
            outcome = put_characters(connection, batch._replace(characters=saved))
            _put_presences(connection, cluster_batch, handoffs, outcome)
            put_zones(connection, batch, checkpoints, outcome.refused)
            self._put_records(connection, batch, cluster_batch, last)
            if batch.gone:
                presences.remove(connection, batch.gone - cluster_batch.rooms.keys())
            if cluster_batch.rooms:
                leases.renew(connection, cluster_batch.rooms, batch.serial, batch.is_last)
            return outcome

    def lock_and_look_up(
        self,
        requests: Sequence[tuple[Needs, float]],
        rankings: Mapping[str, Ranking],
        unsaved: RecordWrites,
        locked: Set[RecordKey],
        takes_over: bool,
    ) -> tuple[Grants, dict[Lookup, Any]]:
        """Lock the records of each request that may write, and answer those that can go ahead."""
        wanted = [LockRequest(records_to_lock(needs), since) for needs, since in requests]
        with self._transaction() as connection:
            grants = record_locks.acquire(connection, self.process, wanted, locked, takes_over)
        lookups = {e for needs, _ in compress(requests, grants.granted) for e in needs.lookups}
        with self._transaction() as connection:
            found = answer_lookups(connection, lookups, rankings, unsaved)
            if characters := [each[1] for each in lookups if each[0] in (PRESENCE, IGNORED)]:
                is_asked = presences.among(schema.residents.c.character, characters)
                for each in presences.find(connection, is_asked):
                    found[PRESENCE, each.character] = each.zone
                    if each.ignored is not None:
                        found[IGNORED, each.character] = json.loads(each.ignored)
            return grants, found

    def sweep(self, zones: Collection[str]) -> None:
        """Delete these zones' expired presences, and all expired tickets."""
        with self._transaction() as connection:
            self._check(connection, zones)
            presences.remove(connection, zones, schema.residents.c.until < leases.NOW)
            tickets.sweep(connection)

    def _put_records(
        self, connection: Connection, batch: SaveBatch, cluster_batch: ClusterBatch, last: int
    ) -> None:
        """A record in a save that was committed but not acknowledged may be another process's by
        now, so it is not written twice."""
        serials = cluster_batch.record_serials
        writes = {key: each for key, each in batch.records.items() if serials[key] > last}
        record_locks.check_held(connection, self.process, writes.keys() & cluster_batch.locked)
        put_records(connection, writes)
        record_locks.release(connection, self.process, cluster_batch.released)
        if cluster_batch.has_stale_locks:
            record_locks.release_all(connection, self.process)

    def _drop_encoders(self, zones: Collection[str]) -> None:
        for key in [each for each in self._encoders if zone_in_key(each, zones) in zones]:
            del self._encoders[key]

    def _check(self, connection: Connection, zones: Collection[str]) -> int:
        """Check the zones' leases. A queued query may name a zone that has since been passed on."""
        if any(each not in self.claims for each in zones):
            raise StoreError("the zone is no longer this process's")
        return leases.check(connection, self.process, {each: self.claims[each] for each in zones})

    def _open(self, where: str, held: ExitStack) -> Engine:
        return open_shared_engine(where, held, f"{leases.NAME_PREFIX}{self.process}")

    def _reserve(self, connection: Connection, name: str, guest: GuestUpgrade | None) -> None:
        presences.reserve(connection, name, guest.character if guest else 0)

    def _writing(self) -> AbstractContextManager[Connection]:
        """Open a transaction for changing accounts, which belong to no zone and need no lease."""
        return self._transaction()


def _check_arrivals(
    connection: Connection, cluster_batch: ClusterBatch, last: int, gone: Collection[str]
) -> None:
    """Raise `SupersededError` if the database has lost the handoff that brought a character here.

    Another zone's save would then hold that character too. The zones that this save deletes, in
    `gone`, still count as this process's.
    """
    arrived = [character for character, serial in cluster_batch.arrived.items() if serial > last]
    keys = presences.owning_zones(connection, arrived)
    zones = {each: zone_in_key(key or "", cluster_batch.world) for each, key in keys.items()}
    zones = {each: cluster_batch.renamed.get(zone, zone) for each, zone in zones.items()}
    owned_elsewhere = [
        character
        for character, zone in zones.items()
        if zone not in gone
        and (zone if zone in cluster_batch.world else cluster_batch.world[0])
        not in cluster_batch.rooms
    ]
    if set(owned_elsewhere) - without_accounts(connection, owned_elsewhere):
        raise leases.outdated()


def _pending_handoffs(
    connection: Connection, cluster_batch: ClusterBatch, last: int
) -> dict[int, Handoff]:
    """Return the handoffs that still need writing, by character.

    A handoff in a save that was committed but not acknowledged is done, unless its row was
    rejected.
    """
    refused = set[int]()
    if any(each.serial <= last for each in cluster_batch.handoffs):
        query = select(schema.zones.c.refused).where(schema.zones.c.name.in_(cluster_batch.rooms))
        refused = {key for each in connection.scalars(query) for key in read_refused(each)}
    return {
        each.presence.character: each
        for each in cluster_batch.handoffs
        if each.serial > last or each.presence.character in refused
    }


def _put_presences(
    connection: Connection,
    cluster_batch: ClusterBatch,
    handoffs: Mapping[int, Handoff],
    outcome: SaveResult,
) -> None:
    """Write presences, guests and tickets, and add any rejected rows to `outcome`.

    A guest's character is stored in its presence row, so it may be rejected here too.
    """
    columns, present = schema.residents.c, {each.character: each for each in cluster_batch.present}
    leaving = {key: each for key, each in handoffs.items() if key not in outcome.refused}
    guests = {key: each for key, each in outcome.written.items() if not character_account_id(key)}

    def put_without_session(keys: list[int]) -> None:
        presences.put(connection, [leaving[c].presence for c in keys if c in leaving], False)
        presences.save_guests(connection, {each: guests[each] for each in keys if each in guests})

    rejections = write_each(
        connection, present, partial(presences.put, connection, has_session=True)
    )
    unsaved = write_each(
        connection, {each: each for each in (*leaving, *guests)}, put_without_session
    )
    outcome.refused.update({each: outcome.written.pop(each) for each in unsaved if each in guests})
    issued = {key: each.ticket for key, each in leaving.items() if key not in outcome.refused}
    rejections |= unsaved | write_each(connection, issued, partial(tickets.issue, connection))
    outcome.faults.extend(
        f"the visit of {describe_owner(key)}: {each}" for key, each in rejections.items()
    )
    for character in handoffs.keys() & outcome.refused.keys():
        outcome.refused[character] = _revert_handoffs(
            connection, handoffs[character], min(cluster_batch.rooms)
        )
    if cluster_batch.left:
        presences.remove(
            connection, cluster_batch.rooms, presences.among(columns.character, cluster_batch.left)
        )
    if cluster_batch.has_all_present:
        others = ~presences.among(columns.character, present)
        presences.remove(connection, cluster_batch.rooms, columns.until.is_(None), others)


def _revert_handoffs(connection: Connection, handoff: Handoff, zone: str) -> CharacterRow:
    """Keep a character whose handoff was rejected in this process, at the entry of `zone`.

    Its client comes back when its ticket fails.
    """
    (has, aside), character = handoff.saved, handoff.presence.character
    row = {character: handoff.presence._replace(zone=zone)}
    write_each(connection, row, partial(presences.put, connection, has_session=False))
    return CharacterRow.of(
        character, SavedCharacter(replace(has, zone=zone, at=None, entrance=None), aside)
    )
