"""Caches the texts of visible variables as msgpack, so that compiled code can copy them."""

from collections.abc import Callable

import msgpack
import numpy as np
from numpy.typing import NDArray

from protocol.wire import text_digest
from server.replication.tables import ViewTables
from world.core.values import FIRST_ID
from world.jit import Byte, new_table

MIN_BYTES = 64 * 1024


class TextCache:
    def __init__(self, tables: ViewTables, text: Callable[[float], str]) -> None:
        self.texts = new_table(Byte, MIN_BYTES)
        self._values, self._text = np.asarray(tables.values).reshape(-1), text
        self._unencoded = tables.unencoded
        self._spans: dict[float, tuple[int, int, int]] = {}  # start, end and digest, by id
        self._used, self._allowed = 0, MIN_BYTES

    def encode(self, count: int) -> None:
        """Encode the first `count` values listed in `unencoded`. When the cache has grown too
        large, rebuild it instead, which drops the unused texts."""
        if count and self._used > self._allowed:
            self._spans, self._used = {}, 0
            self._encode(np.flatnonzero(self._values["number"] >= FIRST_ID))
            self._allowed = max(2 * self._used, MIN_BYTES)
        elif count:
            self._encode(self._unencoded[:count])

    def _encode(self, indexes: NDArray[np.int64]) -> None:
        numbers, which = np.unique(self._values["number"][indexes], return_inverse=True)
        spans = np.array([self._span(each) for each in numbers.tolist()])[which]
        for field, column in zip(("start", "end", "digest"), spans.T, strict=True):
            self._values[field][indexes] = column

    def _span(self, number: float) -> tuple[int, int, int]:
        if number not in self._spans:
            text, start = self._text(number), self._used
            packed = msgpack.packb(text)
            self._used += len(packed)
            if self._used > len(self.texts):
                self.texts, earlier = new_table(Byte, 2 * self._used), self.texts
                self.texts[:start] = earlier[:start]
            self.texts[start : self._used] = bytearray(packed)
            self._spans[number] = start, self._used, text_digest(text)
        return self._spans[number]
