"""Garbage collection, which stops the ticks while it runs."""

import gc
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate

from prometheus_client.core import HistogramMetricFamily


class GcPauses:
    """Not a `Histogram`, whose lock the thread that a collection interrupts might hold."""

    def __init__(self, edges: Sequence[float]) -> None:
        self._edges, self._counts = edges, [0] * (len(edges) + 1)
        self._began = self._total = 0.0

    @contextmanager
    def timed(self) -> Iterator[None]:
        gc.callbacks.append(self._note)
        try:
            yield
        finally:
            gc.callbacks.remove(self._note)

    def as_metric(self) -> HistogramMetricFamily:
        names = *map(str, self._edges), "+Inf"
        buckets = list(zip(names, accumulate(self._counts), strict=True))
        return HistogramMetricFamily("teem_gc_seconds", "Garbage collections", buckets, self._total)

    def _note(self, phase: str, _: object) -> None:
        began, self._began = self._began, time.perf_counter()
        if phase == "stop":
            self._counts[bisect_left(self._edges, self._began - began)] += 1
            self._total += self._began - began
