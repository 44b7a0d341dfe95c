"""The store of one of several processes. It writes a zone only under that zone's lease."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, Engine, select

from server.persistence.database import schema
from server.persistence.database.engine import StoreError, open_shared_engine
from server.persistence.database.ids import new_id
from server.persistence.database.rejected_rows import write_each
from server.persistence.queries.characters import (
    CharacterRow,
    SavedCharacter,
    describe_owner,
    without_accounts,
)
from server.persistence.queries.save_batch import SaveBatch, SaveResult, put_characters, put_zones
from server.persistence.queries.zones import read_refused
from server.persistence.shared import leases, presences, tickets
from server.persistence.shared.leases import LeaseClaim
from server.persistence.shared.presences import Presence
from server.persistence.shared.tickets import TransferTicket
from server.persistence.store import GuestUpgrade, RewoundError, Store
from server.sim.realm import character_account_id, guest_character_id


class Handoff(NamedTuple):
    saved: SavedCharacter  # whose `zone` is its new owner
    presence: Presence
    ticket: TransferTicket
    serial: int  # of the first save that had it; so has each one since


class ClusterBatch(NamedTuple):
    """What goes with a `SaveBatch`, in its transaction."""

    rooms: Mapping[str, int]  # by zone: all that it runs
    present: Sequence[Presence]  # those whose rows have changed
    left: Collection[int]
    handoffs: Sequence[Handoff]
    previous: int = 0  # as `SaveBatch.previous`, of the saves that have had any of those zones
    arrived: Mapping[int, int] = {}  # read from their rows; each with the serial of the next save
    world: Sequence[str] = ()  # the names of all its zones
    has_all_present: bool = False  # so any other row with a seat is out of date


class SharedStore(Store):
    def __init__(self, where: str) -> None:
        """A PostgreSQL URL."""
        self.process = 1 + secrets.randbits(52)
        self.claims: dict[str, LeaseClaim] = {}  # by zone
        super().__init__(where)

    def is_persistent(self, character: int) -> bool:
        return True

    def claim(self, zones: Collection[str]) -> list[str]:
        """Returns those that it has got."""
        with self._transaction() as connection:
            claims = leases.claim(connection, self.process, zones)
            presences.mark_disconnected(connection, claims)
        self.claims |= claims
        for zone in claims:  # another has saved it since any earlier turn of this one's
            self._encoders.pop(zone, None)
        return list(claims)

    def transfer_lease(self, zone: str, standby: int) -> None:
        """After its last save."""
        self._encoders.pop(zone, None)
        with self._transaction() as connection:
            self._check(connection, [zone])
            leases.transfer(connection, zone, standby)

    def characters(self, wanted: Collection[int]) -> dict[int, CharacterRow | None]:
        with self._transaction() as connection:
            return presences.characters(connection, wanted)

    def zone_names(self) -> list[str]:
        """Of all that have been saved."""
        with self._transaction() as connection:
            return list(connection.scalars(select(schema.zones.c.name)))

    def add_guest(self, key: str, name: str, zone: str) -> int:
        with self._transaction() as connection:
            presences.reserve(connection, name)
            self._check(connection, [zone])
            guest = Presence(guest_character_id(new_id(connection)), key, name, zone)
            presences.put(connection, [guest], is_seated=False)
        return guest.character

    def commit_with(self, batch: SaveBatch, roll: ClusterBatch) -> SaveResult:
        """It is safe to repeat, under a higher serial, when it is not known to have failed: by then
        a character that was handed off may be another process's, so it is not written twice."""
        with self._encoding(batch) as checkpoints, self._transaction() as connection:
            last = self._check(connection, roll.rooms)
            if last < roll.previous:
                raise RewoundError(last)
            _check_arrivals(connection, roll, last)
            handoffs = _pending_handoffs(connection, roll, last)
            saved = {**batch.characters} | {each: h.saved for each, h in handoffs.items()}
            outcome = put_characters(connection, batch._replace(characters=saved))
            _put_presences(connection, roll, handoffs, outcome)
            put_zones(connection, batch, checkpoints, outcome.refused)
            if batch.gone:
                presences.remove(connection, batch.gone - roll.rooms.keys())
            if roll.rooms:
                leases.renew(connection, roll.rooms, batch.serial, batch.is_last)
            return outcome

    def sweep(self, zones: Collection[str]) -> None:
        """The rows that have expired: these zones' residents, and any tickets."""
        with self._transaction() as connection:
            self._check(connection, zones)
            presences.remove(connection, zones, schema.residents.c.until < leases.NOW)
            tickets.sweep(connection)

    def _check(self, connection: Connection, zones: Collection[str]) -> int:
        """A query that was waiting may name a zone that has been passed on since."""
        if any(each not in self.claims for each in zones):
            raise StoreError("the zone is no longer this process's")
        return leases.check(connection, self.process, {each: self.claims[each] for each in zones})

    def _open(self, where: str, held: ExitStack) -> Engine:
        return open_shared_engine(where, held, f"{leases.NAME_PREFIX}{self.process}")

    def _reserve(self, connection: Connection, name: str, guest: GuestUpgrade | None) -> None:
        presences.reserve(connection, name, guest.character if guest else 0)

    def _writing(self) -> AbstractContextManager[Connection]:
        """Accounts are of no zone, so they need no lease."""
        return self._transaction()


def _check_arrivals(connection: Connection, roll: ClusterBatch, last: int) -> None:
    """If the handoff that brought a character has been lost, another zone's save has it too."""
    arrived = [character for character, serial in roll.arrived.items() if serial > last]
    strangers = [
        character
        for character, zone in presences.owning_zones(connection, arrived).items()
        if (zone if zone in roll.world else roll.world[0]) not in roll.rooms
    ]
    if set(strangers) - without_accounts(connection, strangers):
        raise leases.outdated()


def _pending_handoffs(connection: Connection, roll: ClusterBatch, last: int) -> dict[int, Handoff]:
    """By character. One that an unanswered save had was made, unless its row was refused."""
    refused = set[int]()
    if any(each.serial <= last for each in roll.handoffs):
        query = select(schema.zones.c.refused).where(schema.zones.c.name.in_(roll.rooms))
        refused = {key for each in connection.scalars(query) for key in read_refused(each)}
    return {
        each.presence.character: each
        for each in roll.handoffs
        if each.serial > last or each.presence.character in refused
    }


def _put_presences(
    connection: Connection, roll: ClusterBatch, handoffs: Mapping[int, Handoff], outcome: SaveResult
) -> None:
    """It adds to the outcome. A guest's row is its character, so that too may be refused."""
    columns, present = schema.residents.c, {each.character: each for each in roll.present}
    leaving = {key: each for key, each in handoffs.items() if key not in outcome.refused}
    guests = {key: each for key, each in outcome.written.items() if not character_account_id(key)}

    def put_unseated(keys: list[int]) -> None:
        presences.put(connection, [leaving[c].presence for c in keys if c in leaving], False)
        presences.save_guests(connection, {each: guests[each] for each in keys if each in guests})

    why = write_each(connection, present, partial(presences.put, connection, is_seated=True))
    unsaved = write_each(connection, {each: each for each in (*leaving, *guests)}, put_unseated)
    outcome.refused.update({each: outcome.written.pop(each) for each in unsaved if each in guests})
    issued = {key: each.ticket for key, each in leaving.items() if key not in outcome.refused}
    why |= unsaved | write_each(connection, issued, partial(tickets.issue, connection))
    outcome.faults.extend(
        f"the visit of {describe_owner(key)}: {each}" for key, each in why.items()
    )
    for character in handoffs.keys() & outcome.refused.keys():
        outcome.refused[character] = _revert_handoffs(
            connection, handoffs[character], min(roll.rooms)
        )
    if roll.left:
        presences.remove(connection, roll.rooms, presences.among(columns.character, roll.left))
    if roll.has_all_present:
        others = ~presences.among(columns.character, present)
        presences.remove(connection, roll.rooms, columns.until.is_(None), others)


def _revert_handoffs(connection: Connection, handoff: Handoff, zone: str) -> CharacterRow:
    """One whose character is refused stays this process's, at the entry of that zone. Its client
    comes back when its ticket fails."""
    (has, aside), character = handoff.saved, handoff.presence.character
    row = {character: handoff.presence._replace(zone=zone)}
    write_each(connection, row, partial(presences.put, connection, is_seated=False))
    return CharacterRow.of(character, SavedCharacter(replace(has, zone=zone, at=None), aside))
