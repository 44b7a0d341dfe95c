"""The save backlog: everything in a save except the zones, both pending and recently committed.

The data of a failed save goes into the next one. So does data that the database loses in a
failover.
"""

import logging
import time
from collections.abc import Collection

from server.persistence.pending.journal import SaveJournal
from server.persistence.pending.records import PendingRecords
from server.persistence.queries.characters import CharacterRow, SavedCharacter, describe_owner
from server.persistence.queries.sanctions import Key, Sanction, SanctionChange
from server.persistence.queries.save_batch import SaveBatch, SaveResult

RETRY_SECONDS = 30.0  # between attempts to save a character that the database rejects

log = logging.getLogger("teem")


class SaveBacklog:
    def __init__(self) -> None:
        self.serial = self.committed = 0  # serials of the last save tried, and the last committed
        self.unsaved: dict[int, SavedCharacter] = {}  # by character
        self.written = SaveJournal[int, CharacterRow]()  # recently committed, by character
        self.refused = frozenset[int]()  # rejected characters; they stay in `unsaved`
        self.homes: dict[int, str] = {}  # by account
        self.records = PendingRecords()
        self._gone = SaveJournal[str, None]()  # by zone
        self._sanctions = SaveJournal[Key, SanctionChange]()
        self._retry_at = 0.0

    def mark_zones_removed(self, zones: Collection[str]) -> None:
        self._gone.add(self.serial + 1, dict.fromkeys(zones))

    def add_sanction(self, sanction: Sanction) -> SanctionChange:
        last = self._sanctions.get((sanction.sort, sanction.target))
        change = SanctionChange(sanction, max(time.time(), last.made_at + 1e-3 if last else 0))
        self.add_sanction_change(change)
        return change

    def add_sanction_change(self, change: SanctionChange) -> bool:
        """Queue a sanction change. Return False if a later change to it is already known."""
        if (last := self._sanctions.get(change.key)) and last.made_at >= change.made_at:
            return False
        self._sanctions.add(self.serial + 1, {change.key: change})
        return True

    def recent_sanction_changes(self) -> list[SanctionChange]:
        """Return the recent sanction changes, which the database may not have."""
        return [each.value for each in self._sanctions.since(0).values()]

    def next_batch(self, is_last: bool, tries_all: bool) -> SaveBatch:
        self.serial, previous = self.serial + 1, self.committed
        return SaveBatch(
            characters=dict(self.unsaved),
            homes=dict(self.homes),
            checkpoints={},
            snapshots={},
            content=None,
            is_last=is_last,
            gone=frozenset(self._gone.since(previous)),
            serial=self.serial,
            previous=previous,
            sanctions=[each.value for each in self._sanctions.since(previous).values()],
            records=self.records.since(previous),
            refused=frozenset() if tries_all or time.monotonic() > self._retry_at else self.refused,
        )

    def on_commit(self, batch: SaveBatch, outcome: SaveResult) -> None:
        self.committed, self.refused = batch.serial, frozenset(outcome.refused)
        for character, saved in batch.characters.items():
            if self.unsaved.get(character) is saved and character not in self.refused:
                del self.unsaved[character]
        self.homes = {key: each for key, each in self.homes.items() if each != batch.homes.get(key)}
        self.written.add(batch.serial, outcome.written)
        self.written.drop(outcome.deleted)
        for journal in (self.written, self._gone, self._sanctions, self.records.journal):
            journal.trim(batch.serial)
        if self.refused and not batch.refused:
            self._retry_at = time.monotonic() + RETRY_SECONDS
        for fault in outcome.faults:
            log.error("the database refuses %s", fault, extra={"event": "row_refused"})
        for character in outcome.deleted & batch.characters.keys():
            message = "%s was deleted, or lost in a failover, so its character is not saved"
            log.warning(
                message, describe_owner(character), extra={"event": "account_gone", "id": character}
            )

    def rewind(self, serial: int) -> None:
        """Queue again what was written after save `serial`, the last that the database still
        has.
        """
        facts = {"event": "database_rewound", "saves": self.committed - serial}
        message = "the database has lost the last %d saves, as in a failover; writing them again"
        log.warning(message, facts["saves"], extra=facts)
        if serial < max(self.written.forgotten, self.records.journal.forgotten):
            message = (
                "some of them are too old for that: whoever left then, and the records that were "
                "written then, go back to an older save"
            )
            log.error(message, extra={"event": "saves_lost"})
        for character, each in self.written.since(serial).items():
            self.unsaved.setdefault(character, each.value.read())
        self.committed = serial
