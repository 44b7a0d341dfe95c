"""The records that this process has written or locked, from the step until they are saved."""

from collections.abc import Iterable

from ai.data.lookups import RECORD, Answers, RecordFields, RecordKey, RecordWrites
from server.persistence.pending.journal import SaveJournal
from world.core.record_keys import joined_key


class PendingRecords:
    def __init__(self) -> None:
        self.journal = SaveJournal[RecordKey, RecordFields | None]()
        # The answers that no step has had yet, by their waiter. Each write keeps them up to date.
        self.lent: dict[object, Answers] = {}
        self.locked = set[RecordKey]()  # these three are for a cluster
        self.asked = set[RecordKey]()  # it may have a row for these among the locks
        self.awaited = set[RecordKey]()  # it was refused these when it last asked

    def write(self, serial: int, writes: RecordWrites) -> None:
        """Take a step's writes, which the save with that serial will be the first to include."""
        self.journal.add(serial, writes)
        by_lookup = {(RECORD, *key): fields for key, fields in writes.items()}
        for waiter, (values, is_locked) in self.lent.items():
            if changed := values.keys() & by_lookup.keys():
                newer = {each: by_lookup[each] for each in changed}
                self.lent[waiter] = Answers({**values, **newer}, is_locked)

    def erase(self, serial: int, key: str) -> None:
        """Delete what this process has of the records that `delete_by_key` deletes."""
        known = self.journal.since(0).keys() | _records_in(self.lent.values())
        first = f"{joined_key(key)}/"
        self.write(serial, {e: None for e in known if e[1] == key or e[1].startswith(first)})

    def since(self, serial: int) -> RecordWrites:
        return {key: each.value for key, each in self.journal.since(serial).items()}

    def releasable(self) -> set[RecordKey]:
        """Return the rows among the locks that a save may delete.

        It keeps the locks that a step is about to use, and this process's places in line. A reader
        keeps nothing, or a stream of them would starve the writers of other processes.
        """
        in_use = _records_in(each for each in self.lent.values() if each.is_locked)
        return self.asked - in_use - (self.awaited - self.locked)


def _records_in(answers: Iterable[Answers]) -> set[RecordKey]:
    return {lookup[1:] for each in answers for lookup in each.values if lookup[0] == RECORD}
