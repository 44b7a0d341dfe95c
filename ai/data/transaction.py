"""`Transaction`: one attempt to run some rules on the world's records.

Its writes are held back until it commits. So when it reads something that the step has not been
given, it can simply be dropped, and run again once the answer has arrived.
"""

from collections.abc import Callable
from typing import Any

from ai.core.scratch import ThinkContext
from ai.data import lookups
from ai.data.lookups import (
    MAX_LOOKUPS,
    MAX_RANKING_LOOKUPS,
    Answers,
    Lookup,
    Needs,
    RecordFields,
    RecordKey,
    RecordWrites,
)
from ai.data.record_fields import default_of, fits_field
from ai.data.record_names import RecordNames
from world.content.specs.records import MAX_KEY_CHARS, RecordSpec
from world.core.collections import MAX_COLLECTION_CHARS, to_json
from world.core.containers import from_stored
from world.core.outcomes import ActionFailed, Outcome
from world.gameplay.item_exchange import NO_PAYER


class Transaction:
    def __init__(
        self,
        types: dict[str, RecordSpec],
        names: RecordNames,
        context: ThinkContext,
        answers: Answers,
        written: RecordWrites,
        is_writer: bool,
    ) -> None:
        """`written` has what the step's earlier transactions wrote, and gets this one's writes."""
        self._types, self._context, self._written = types, context, written
        self._names = names
        self._read: dict[RecordKey, tuple[RecordFields | None, RecordFields | None]] = {}
        self._answers = answers if answers.is_locked or not is_writer else Answers()
        self._is_writer, self._asked = is_writer, dict[Lookup, None]()
        self._writes: RecordWrites = {}
        self._ranking_lookups = 0
        self._listed: RecordWrites = {}  # the records that came with a ranking
        self.lets: dict[str, float] = {}
        self.exchange: Callable[[], None] | None = None  # carries out its exchange
        self.is_waiting = self.is_committed = False
        self.is_queued = False  # a rule started it, so nobody can ask for its exchange again
        self.payer = NO_PAYER  # see `world.gameplay.item_exchange`
        self.is_probe = False  # it only gathers its needs, as one that is ahead of it is waiting

    @property
    def needs(self) -> Needs:
        return Needs(tuple(self._asked), self._is_writer)

    def look_up(self, lookup: Lookup, meanwhile: Any) -> Any:
        """Return an answer. If there is none yet, fail, but let the expression run to its end with
        `meanwhile`, so that it asks for as much as it can at once."""
        if lookup not in self._asked:
            self._ranking_lookups += lookup[0] in (lookups.RANKED, lookups.PLACE)
            if len(self._asked) == MAX_LOOKUPS or self._ranking_lookups > MAX_RANKING_LOOKUPS:
                raise ActionFailed(Outcome.TOO_MUCH_WORK)
            self._asked[lookup] = None
        if lookup in self._answers.values:
            return self._answers.values[lookup]
        self.wait()
        return meanwhile

    def wait(self) -> None:
        self.is_waiting, self._context.failed = not self.is_committed, Outcome.UNAVAILABLE

    def ranked(self, ranking: str, of: str, group: str, skip: int, count: int) -> list[str]:
        found = self.look_up((lookups.RANKED, ranking, group, skip, count), [])
        if not self._is_writer:  # a writer must lock whichever of them it reads
            self._listed |= {self._names.stored_key(of, key): fields for key, fields in found}
        gone = (self._written.get(self._names.stored_key(of, key), {}) is None for key, _ in found)
        return [key for (key, _), is_gone in zip(found, gone, strict=True) if not is_gone]

    def record(self, of: str, key: str) -> RecordFields | None:
        """Return a record's fields, under their current names."""
        stored, last = self._stored(*self._names.stored_key(of, key)), self._read.get((of, key))
        if last is None or last[0] is not stored:
            last = self._read[of, key] = stored, self._names.read(of, stored)
        return last[1]

    def _stored(self, of: str, key: str) -> RecordFields | None:
        if (of, key) in self._writes or not 0 < len(key) <= MAX_KEY_CHARS:
            return self._writes.get((of, key))
        prefix = self._answers.values.get((lookups.NEW_KEYS,))
        if (of, key) in self._listed or (prefix and prefix in key):
            found = self._listed.get((of, key))
        else:
            found = self.look_up((lookups.RECORD, of, key), None)
        return self._written.get((of, key), found)

    def get(self, of: str, key: str, name: str) -> Any:
        field, stored = self._types[of].fields[name], (self.record(of, key) or {}).get(name)
        if not fits_field(stored, field):
            return default_of(field)
        return from_stored(stored) if isinstance(stored, dict) else stored

    def set(self, of: str, key: str, name: str, value: Any) -> None:
        """Set a field. A value whose field an edit has removed or changed stays in the record."""
        if not 0 < len(key) <= MAX_KEY_CHARS:
            raise ActionFailed(Outcome.BAD_KEY)
        declared, fields = self._types[of].fields, dict(self.record(of, key) or {})
        if name in fields and not fits_field(fields[name], declared[name]):
            spare = next(
                n for k in range(1, len(fields) + 2) if (n := name + "~" * k) not in fields
            )
            fields[spare] = fields[name]
        size = len(to_json(fields))
        plain = {n: default_of(e) for n, e in declared.items() if not e.value_type.is_collection}
        fields = plain | fields | {name: getattr(value, "stored", value)}
        if len(to_json(fields)) > max(size, MAX_COLLECTION_CHARS):
            raise ActionFailed(Outcome.COLLECTION_FULL)
        self._writes[self._names.stored_key(of, key)] = self._names.to_store(of, fields)

    def delete(self, of: str, key: str) -> None:
        self._writes[self._names.stored_key(of, key)] = None

    def commit(self) -> None:
        """Carry out the exchange, which may still fail, and then keep the writes."""
        if self.exchange:
            self.exchange()
        self._written |= self._writes
        self.is_committed = True
