"""Size classes. Bodies of one class share a graph, which is baked for the largest of them."""

import math
from collections.abc import Iterable, Sequence

MAX_SIZES = 16  # in one zone


def swept_radius(shape: Iterable[Sequence[float]]) -> float:
    """Of the circle that a polygon sweeps as it turns about [0, 0]."""
    return max((math.hypot(*point) for point in shape), default=0.0)


def size_class_for(radius: float, sizes: Sequence[float]) -> float:
    """The least of the sizes that holds it; with none given, the radius itself."""
    if len(sizes) and radius > max(sizes):
        raise ValueError(f"a radius of {radius:g} is above the largest of `sizes`, {max(sizes):g}")
    return min((size for size in sizes if size >= radius), default=radius)


def choose_size_classes(radii: Iterable[float]) -> list[float]:
    """Each has its own, up to MAX_SIZES. Past that, whichever would grow least joins the next."""
    classes = [(each, each) for each in sorted(set(radii))]  # the least and the greatest in each
    while len(classes) > MAX_SIZES:
        at = min(range(len(classes) - 1), key=lambda n: classes[n + 1][1] - classes[n][0])
        classes[at : at + 2] = [(classes[at][0], classes[at + 1][1])]
    return [greatest for _, greatest in classes]
