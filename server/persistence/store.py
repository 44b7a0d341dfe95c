"""The database's interface.

Each method blocks, is one transaction, and raises only `StoreError`.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, delete, select, update

from ai.data.lookups import Lookup, RecordWrites
from protocol.hello import fold_name
from server.persistence.database import schema
from server.persistence.database.engine import as_store_errors, open_engine
from server.persistence.database.errors import StoreError
from server.persistence.database.ids import new_id
from server.persistence.database.statements import upsert
from server.persistence.database.urls import redact_url
from server.persistence.queries import accounts
from server.persistence.queries.accounts import Account, TooManyCharactersError
from server.persistence.queries.characters import CharacterRow, SavedCharacter, accounts_characters
from server.persistence.queries.checkpoint_deltas import (
    CheckpointEncoder,
    EncodedCheckpoint,
    new_compressors,
)
from server.persistence.queries.lookups import answer_lookups
from server.persistence.queries.rankings import drop_others, maintain
from server.persistence.queries.records import move_records, put_records
from server.persistence.queries.sanctions import Sanction, SanctionChange, read_changes
from server.persistence.queries.save_batch import SaveBatch, SaveResult, put_characters, put_zones
from server.persistence.queries.zones import StoredZone, read_zones
from server.sim.data.character import Character
from server.sim.data.rankings import Ranking
from server.sim.realm import character_account_id

__all__ = [
    "RewoundError",
    "Sanction",
    "SavedCharacter",
    "Store",
    "StoreError",
    "SupersededError",
]


class SupersededError(StoreError):
    """Another server has used the database since this one began, so this one must not write."""


class GuestUpgrade(NamedTuple):
    """A guest that is becoming an account."""

    character: int
    zone: str


class RewoundError(StoreError):
    """The database has lost saves that it had committed. Nothing has been written."""

    def __init__(self, serial: int) -> None:
        super().__init__("it has lost saves that it had committed")
        self.serial = serial  # of the last save that the database has


class Store:
    def __init__(self, where: str) -> None:
        """`where` is a file's path, a PostgreSQL URL, or `:memory:`."""
        self.where = redact_url(where)
        new_encoder = partial(CheckpointEncoder, new_compressors())
        self._encoders = defaultdict[str, CheckpointEncoder](new_encoder)  # by zone
        with ExitStack() as held:
            self._engine = self._open(where, held)
            with self._transaction() as connection:
                accounts.refresh_skeletons(connection)
            self.close = held.pop_all().close

    def is_persistent(self, character: int) -> bool:
        """Return whether the character is saved to the database. This runs no query."""
        return character_account_id(character) is not None

    def account(self, key: str) -> Account | None:
        return self._account(schema.accounts.c.key == key)

    def account_like(self, name: str) -> Account | None:
        """Return an account with that name or a look-alike, if any."""
        return self._account(accounts.named_like(name))

    def account_by_subject(self, subject: str) -> Account | None:
        return self._account(schema.accounts.c.subject == subject)

    def add_account(
        self,
        name: str,
        key: str,
        password: str,
        home: str,
        recovery: bytes | None = None,
        subject: str | None = None,
        guest: GuestUpgrade | None = None,
    ) -> Account:
        """Create an account.

        For a guest that is signing up, also write an empty character in the guest's zone, so that
        no other process creates one.
        """
        account = Account(0, name, password, home, recovery, "", subject)
        with self._writing() as connection:
            self._reserve(connection, name, guest)
            account = accounts.insert(connection, account, key)
            if guest:
                empty = SavedCharacter(Character(zone=guest.zone), Character())
                _, saved, aside = CharacterRow.of(account.character, empty)
                row = {"account": account.id, "saved": saved, "aside": aside}
                upsert(connection, schema.characters, [row])
        return account

    def add_character(self, account: int, name: str, class_name: str, most: int) -> Account:
        """Give an account a further character, unless it already has `most`."""
        with self._writing() as connection:
            self._reserve(connection, name, None)
            own = accounts.characters_of(connection, account, locks=True)
            if not own:
                raise StoreError("the account has been deleted")
            if len(own) >= most:
                raise TooManyCharactersError
            row = Account(0, name, "", "", stamp=own[0].stamp, owner=account, class_name=class_name)
            return accounts.insert(connection, row, fold_name(name))

    def characters_of(self, account: int) -> list[Account]:
        with self._transaction() as connection:
            return accounts.characters_of(connection, account)

    def change_account(self, before: Account, after: Account) -> bool:
        with self._writing() as connection:
            return accounts.change(connection, before, after)

    def delete_account(self, account: int) -> list[Account]:
        with self._writing() as connection:
            return accounts.remove(connection, account)

    def stamps(self, characters: Collection[int]) -> dict[int, str]:
        with self._transaction() as connection:
            return accounts.stamps(connection, characters)

    def characters(self, wanted: Collection[int]) -> dict[int, CharacterRow | None]:
        """Return the rows of the persistent characters in `wanted`; None for any never saved."""
        with self._transaction() as connection:
            return accounts_characters(connection, wanted)

    def zones(self, leaving_out: Collection[str] = ()) -> dict[str, StoredZone]:
        with self._transaction() as connection:
            return read_zones(connection, leaving_out)

    def commit(self, batch: SaveBatch) -> SaveResult:
        """Commit a save. Raise `RewoundError` if the database lacks the previous batch."""
        with self._encoding(batch) as checkpoints, self._transaction() as connection:
            last = self._check_tenure(connection)
            if last < batch.previous:
                raise RewoundError(last)
            connection.execute(update(schema.tenure).values(epoch=self._epoch, serial=batch.serial))
            outcome = put_characters(connection, batch)
            put_zones(connection, batch, checkpoints, outcome.refused)
            put_records(connection, batch.records)
            return outcome

    def look_up(
        self, lookups: Collection[Lookup], rankings: Mapping[str, Ranking], unsaved: RecordWrites
    ) -> dict[Lookup, Any]:
        with self._transaction() as connection:
            return answer_lookups(connection, lookups, rankings, unsaved)

    def move_records(self, moves: Mapping[str, str]) -> int:
        with self._writing() as connection:
            return move_records(connection, moves)

    def maintain_rankings(self, wanted: Collection[Ranking], drops_others: bool) -> bool:
        """Do a little towards having the wanted rankings. Return whether there may be more."""
        with self._writing() as connection:
            if drops_others:
                drop_others(connection, wanted)
            return maintain(connection, wanted)

    def sanctions(self) -> list[Sanction]:
        """Return the bans and mutes in force."""
        stored = (each.sanction for each in self.sanction_changes())
        return [each for each in stored if each.until is None or each.until > time.time()]

    def sanction_changes(self) -> list[SanctionChange]:
        with self._transaction() as connection:
            return read_changes(connection)

    def _open(self, where: str, held: ExitStack) -> Engine:
        """Open the database, and lock out any server or cluster that used it before."""
        engine, leases = open_engine(where, held), schema.leases
        with as_store_errors(), engine.begin() as connection:
            self._epoch = raise_tenure(connection)
            connection.execute(update(leases).values(epoch=leases.c.epoch + 1, until=0))
            for table in (schema.processes, schema.residents, schema.tickets, schema.record_locks):
                connection.execute(delete(table))
        return engine

    def _account(self, condition: ColumnElement[bool]) -> Account | None:
        with self._transaction() as connection:
            return accounts.find(connection, condition)

    def _reserve(self, connection: Connection, name: str, guest: GuestUpgrade | None) -> None:
        """Reserve a new account's name. A single server knows its own guests, so does nothing."""

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with as_store_errors(), self._engine.begin() as connection:
            yield connection

    @contextmanager
    def _encoding(self, batch: SaveBatch) -> Iterator[dict[str, EncodedCheckpoint]]:
        """Encode the batch's checkpoints, which is most of a commit's work, before the transaction.

        If the block fails, the encoders are discarded, since it is unknown which bases are stored.
        """
        try:
            for zone in batch.gone:
                self._encoders.pop(zone, None)
            yield {name: self._encoders[name].encode(c) for name, c in batch.checkpoints.items()}
        except BaseException:
            self._encoders.clear()
            raise

    def _writing(self) -> AbstractContextManager[Connection]:
        return self._in_tenure()

    @contextmanager
    def _in_tenure(self) -> Iterator[Connection]:
        with self._transaction() as connection:
            self._check_tenure(connection)
            yield connection

    def _check_tenure(self, connection: Connection) -> int:
        """Return the serial of this server's last stored save, or raise `SupersededError`.

        A lower epoch in the database means that it has rolled back.
        """
        epoch, serial = connection.execute(select(schema.tenure).with_for_update()).one()
        if epoch > self._epoch:
            raise SupersededError("another server has used the database since this one started")
        return int(serial) if epoch == self._epoch else 0


def raise_tenure(connection: Connection) -> int:
    """Start and return a new epoch, higher than any before, even one that the database has lost."""
    epoch: int = connection.execute(select(schema.tenure.c.epoch).with_for_update()).scalar_one()
    epoch = max(epoch + 1, new_id(connection))
    connection.execute(update(schema.tenure).values(epoch=epoch, serial=0))
    return epoch
