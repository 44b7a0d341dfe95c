"""Agent size classes. Bodies in one class share a navigation graph, baked for the largest."""

import math
from collections.abc import Iterable, Sequence

MAX_SIZES = 16  # in one zone


def swept_radius(shape: Iterable[Sequence[float]]) -> float:
    """Return the radius of the circle that a polygon sweeps as it rotates about [0, 0]."""
    return max((math.hypot(*point) for point in shape), default=0.0)


def size_class_for(radius: float, sizes: Sequence[float]) -> float:
    """Return the smallest size that fits the radius, or the radius itself if `sizes` is empty."""
    if len(sizes) and radius > max(sizes):
        raise ValueError(f"a radius of {radius:g} is above the largest of `sizes`, {max(sizes):g}")
    return min((size for size in sizes if size >= radius), default=radius)


def choose_size_classes(radii: Iterable[float]) -> list[float]:
    """Group radii into at most MAX_SIZES classes, and return each class's largest radius.

    Each radius starts in its own class. While there are too many, the class that would grow least
    is merged with the next larger one.
    """
    classes = [(each, each) for each in sorted(set(radii))]  # each class's (min, max)
    while len(classes) > MAX_SIZES:
        at = min(range(len(classes) - 1), key=lambda n: classes[n + 1][1] - classes[n][0])
        classes[at : at + 2] = [(classes[at][0], classes[at + 1][1])]
    return [greatest for _, greatest in classes]
