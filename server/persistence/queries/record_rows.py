"""Parsing the rows of records, so that a damaged one fails only the transactions that need it."""

import json
import logging
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ai.data.lookups import RecordFields

log = logging.getLogger("teem")


def parse_records(of: str, rows: Iterable[Sequence[str]]) -> dict[str, RecordFields]:
    """Return the fields of each (key, JSON) row, in order. A damaged one is logged and left out."""
    found = {}
    for key, text in rows:
        try:
            fields = json.loads(text)
        except ValueError:
            fields = None
        if isinstance(fields, dict):
            found[key] = fields
        else:
            _log_once(of, key)
    return found


@lru_cache(maxsize=1024)
def _log_once(of: str, key: str) -> None:
    message = "the record %s[%r] is damaged, so no transaction can use it"
    log.error(message, of, key, extra={"event": "record_damaged"})
