"""Timing garbage collections, which pause the tick loop."""

import gc
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate

from prometheus_client.core import HistogramMetricFamily


class GcPauses:
    """A histogram of collection times.

    A Prometheus `Histogram` could deadlock here, because the thread that a collection interrupts
    might hold its lock.
    """

    def __init__(self, edges: Sequence[float]) -> None:
        self._edges, self._counts = edges, [0] * (len(edges) + 1)
        self._began = self._total = 0.0

    @contextmanager
    def timed(self) -> Iterator[None]:
        gc.callbacks.append(self._on_gc)
        try:
            yield
        finally:
            gc.callbacks.remove(self._on_gc)

    def as_metric(self) -> HistogramMetricFamily:
        names = *map(str, self._edges), "+Inf"
        buckets = list(zip(names, accumulate(self._counts), strict=True))
        return HistogramMetricFamily("teem_gc_seconds", "Garbage collections", buckets, self._total)

    def _on_gc(self, phase: str, _: object) -> None:
        began, self._began = self._began, time.perf_counter()
        if phase == "stop":
            self._counts[bisect_left(self._edges, self._began - began)] += 1
            self._total += self._began - began
