"""The effect of terrain on a body's speed, for client prediction."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

NUDGE = 1e-5
BAND = 8.0  # borders are indexed by the horizontal bands of this height that they touch

Border = tuple[int, complex, complex]  # the terrain's index, the start and the end


class TerrainSpeeds:
    def __init__(self, data: Iterable[Mapping[str, Any]] = ()) -> None:
        """`data` is the `terrain` entry of the `map` message."""
        self._factors: list[float] = []
        self._bands: defaultdict[int, list[Border]] = defaultdict(list)
        for number, each in enumerate(data):
            self._factors.append(each["speed"])
            for ring in (ring for piece in each["area"] for ring in piece):
                for start, end in pairwise(complex(*point) for point in (*ring, ring[0])):
                    for band in _bands_between(start, end):
                        self._bands[band].append((number, start, end))
        self.fastest = max([1.0, *self._factors])

    def stretch(self, start: complex, end: complex) -> tuple[float, float]:
        """Return the speed factor at the start of a walk, and the distance to the next border."""
        length = abs(end - start)
        heading, reach = (end - start) / length, length
        for _, one, other in self._near(start, end):
            one, other = (one - start) / heading, (other - start) / heading
            if (one.imag > 0) != (other.imag > 0) and (at := _axis_intercept(one, other)) > NUDGE:
                reach = min(reach, at)
        return self._factor_at(start + heading * min(NUDGE, length)), reach

    def _factor_at(self, point: complex) -> float:
        """A point is in a terrain if a ray to the right crosses an odd number of its borders."""
        inside: set[int] = set()
        for number, one, other in self._near(point, point):
            one, other = one - point, other - point
            if (one.imag > 0) != (other.imag > 0) and _axis_intercept(one, other) > 0:
                inside ^= {number}
        return self._factors[max(inside)] if inside else 1.0

    def _near(self, one: complex, other: complex) -> Iterator[Border]:
        for band in _bands_between(one, other):
            yield from self._bands.get(band, ())


def _bands_between(one: complex, other: complex) -> range:
    low, high = sorted((one.imag, other.imag))
    return range(math.floor(low / BAND), math.floor(high / BAND) + 1)


def _axis_intercept(one: complex, other: complex) -> float:
    """Return where the segment meets the real axis."""
    return one.real - one.imag * (other.real - one.real) / (other.imag - one.imag)
