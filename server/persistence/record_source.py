"""`RecordSource`: answers transactions from the database, and from the unsaved writes."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ai.data.lookups import (
    IGNORED,
    NEW_KEYS,
    PRESENCE,
    RECORD,
    Answers,
    Lookup,
    Needs,
    RecordKey,
    RecordWrites,
)
from protocol.hello import fold_name
from server.persistence.autosave import Autosave
from server.sim.data.rankings import Ranking
from server.zones.host import ZoneClient


class Request(NamedTuple):
    needs: Needs
    since: float  # the real time at which it began to wait. The oldest gets a lock first.


class RecordSource:
    def __init__(self, autosave: Autosave, client_of: Callable[[int], ZoneClient | None]) -> None:
        """`client_of` finds a character that is in this process."""
        self.autosave, self._client_of = autosave, client_of

    async def answer(
        self, requests: Mapping[object, Request], rankings: Mapping[str, Ranking]
    ) -> None:
        """Add to `PendingRecords.lent` the answers that can be given now, or raise `StoreError`."""
        backlog = self.autosave.backlog
        async with self.autosave.between_saves():
            unsaved = backlog.records.since(backlog.committed)
            granted, stored = await self._read(list(requests.values()), rankings, unsaved)
            stored |= self._newer_records(stored)
            for (waiter, (needs, _)), is_granted in zip(requests.items(), granted, strict=True):
                about_characters = (e for e in needs.lookups if e[0] in (PRESENCE, IGNORED))
                own = {each: self._about_character(each, stored) for each in about_characters}
                own[NEW_KEYS,] = f"{time.time_ns() // 10**6:011x}{secrets.token_hex(6)}-"
                if is_granted and all(each in stored or each in own for each in needs.lookups):
                    values = {each: stored.get(each) for each in needs.lookups} | own
                    backlog.records.lent[waiter] = Answers(values, needs.locks)

    def on_records_written(self, is_command: bool) -> None:
        """Called after a step has written records. A cluster then saves early."""

    async def _read(
        self, requests: Sequence[Request], rankings: Mapping[str, Ranking], unsaved: RecordWrites
    ) -> tuple[list[bool], dict[Lookup, Any]]:
        """Return whether each request has its locks, and the database's answers."""
        lookups = {each for needs, _ in requests for each in needs.lookups}
        stored = await self.autosave.ask(self.autosave.store.look_up, lookups, rankings, unsaved)
        return [True] * len(requests), stored

    def _about_character(self, lookup: Lookup, stored: Mapping[Lookup, Any]) -> Any:
        """What this process knows of a character is newer than what the database has."""
        client = self._client_of(character := lookup[1])
        if lookup[0] == PRESENCE:
            return client.host.name if client else stored.get(lookup, "")
        unsaved = self.autosave.unsaved.get(character)
        names = unsaved.character.ignored if unsaved else stored.get((IGNORED, character), ())
        return fold_name(lookup[2]) in (client.ignored if client else map(fold_name, names))

    def _newer_records(self, stored: Mapping[Lookup, Any]) -> dict[Lookup, Any]:
        """Return the writes that go before what was read, including any made during the read."""
        journal = self.autosave.backlog.records.journal
        keys = (each[1:] for each in stored if each[0] == RECORD)
        return {(RECORD, *each): journal.get(each) for each in keys if self._is_newer(each)}

    def _is_newer(self, key: RecordKey) -> bool:
        """A lone server trusts even the writes that it has saved, as a failover may lose them."""
        return self.autosave.backlog.records.journal.serial_of(key) > 0
