"""Builds hub labels by pruned landmark labelling (Akiba, Iwata and Yoshida, 2013).

Each corner in turn, the best hub first, searches outwards and is added to the label of every corner
that it reaches. The search stops wherever earlier hubs already give as short a distance.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ai.navigation.bake.hub_ranking import rank_corners
from ai.navigation.graphs.hub_labels import (
    AT_HUB,
    HubLabel,
    HubLabels,
    LabelEntry,
    LabelHop,
    empty_hub_labels,
)
from ai.navigation.graphs.visibility_graph import VisibilityGraph
from ai.navigation.search.open_list import OpenList, new_open_list, pop, push
from world.jit import Int32, Row, Table, Tables, compiled, long_kernel, new_row, new_table

MAX_CORNERS = 50_000
MAX_ENTRIES = 6_000_000  # of 28 bytes each
INITIAL_CAPACITY = 16  # of one corner's draft entries; it doubles when full
HUBS_PER_BATCH = 32
ROUGH_TREES = 16
OVERESTIMATE = 1.5  # the factor by which a sample may overestimate the label length
TOLERANCE = 1e-9


class DraftEntry(Row):
    distance: float
    hub: Int32


class DraftLabel(Row):
    """The range of one corner's draft entries, and the current hub's search state for it."""

    first: int
    count: int
    capacity: int
    stamp: int  # the current hub's rank plus 1
    distance: float
    onward: Int32  # the hop of the corner that it was reached from
    link: Int32


class LabelUsage(Row):
    drafts: int
    hops: int


class LabelScratch(Tables):
    order: Table[int]
    labels: Table[DraftLabel]
    drafts: Table[DraftEntry]
    hops: Table[LabelHop]  # in order of creation
    entries: Table[LabelEntry]  # one for each hop
    to_hub: Table[float]  # by rank: the distances in the current hub's own label
    open_list: OpenList
    used: LabelUsage


def bake_hub_labels(
    graph: VisibilityGraph, report: Callable[[float], None], longest: float = math.inf
) -> HubLabels:
    """Bake hub labels, or return empty ones if they would cost too much.

    That is so if the graph exceeds the limits, or if a rough ranking gives labels longer than
    `longest`. Both are estimated first, since the work grows with the square of the label length.
    """
    count = len(graph.corners)
    if not 0 < count <= MAX_CORNERS:
        return empty_hub_labels()
    if longest < count and rank_corners(graph, lambda _: None, ROUGH_TREES).label_length > longest:
        return empty_hub_labels()
    order, length = rank_corners(graph, lambda share: report(share / 2))
    if length * count > OVERESTIMATE * MAX_ENTRIES:
        return empty_hub_labels()
    capacity = min(MAX_ENTRIES, count * count) + count * HUBS_PER_BATCH
    scratch = LabelScratch(
        order=order,
        labels=new_table(DraftLabel, count),
        drafts=new_table(DraftEntry, 4 * capacity + INITIAL_CAPACITY * count),
        hops=new_table(LabelHop, capacity),
        entries=new_table(LabelEntry, capacity),
        to_hub=new_table(float, count),
        open_list=new_open_list(len(graph.links) + 1),
        used=new_row(LabelUsage),
    )
    scratch.to_hub[:] = math.inf
    for first in range(0, count, HUBS_PER_BATCH):
        report(0.5 + math.sqrt(first / count) / 2)  # the first hubs reach furthest
        _add_hubs(graph, scratch, first, min(first + HUBS_PER_BATCH, count))
        if scratch.used.hops > MAX_ENTRIES:
            return empty_hub_labels()
    return _sort_labels(
        graph, scratch.entries[: scratch.used.hops], scratch.hops[: scratch.used.hops]
    )


@long_kernel
def _add_hubs(graph: VisibilityGraph, scratch: LabelScratch, first: int, stop: int) -> None:
    for rank in range(first, stop):
        own = scratch.labels[scratch.order[rank]]
        for index in range(own.first, own.first + own.count):
            scratch.to_hub[scratch.drafts[index].hub] = scratch.drafts[index].distance
        own.stamp, own.distance, own.onward = rank + 1, 0.0, AT_HUB
        push(scratch.open_list, scratch.order[rank], 0.0)
        while scratch.open_list.size.count:
            distance, corner = scratch.open_list.heap[0].cost, pop(scratch.open_list)
            label = scratch.labels[corner]
            if distance == label.distance and not (distance and _is_covered(scratch, label)):
                _relax_links(graph, scratch, corner, _add_entry(scratch, corner, rank))
        for index in range(own.first, own.first + own.count):
            scratch.to_hub[scratch.drafts[index].hub] = math.inf


@compiled
def _is_covered(scratch: LabelScratch, label: DraftLabel) -> bool:
    bound = label.distance + TOLERANCE
    for index in range(label.first, label.first + label.count):
        if scratch.drafts[index].distance + scratch.to_hub[scratch.drafts[index].hub] <= bound:
            return True
    return False


@compiled
def _add_entry(scratch: LabelScratch, corner: int, rank: int) -> int:
    label, number = scratch.labels[corner], scratch.used.hops
    if label.count == label.capacity:
        for index in range(label.count):
            scratch.drafts[scratch.used.drafts + index] = scratch.drafts[label.first + index]
        label.first, label.capacity = scratch.used.drafts, max(2 * label.capacity, INITIAL_CAPACITY)
        scratch.used.drafts += label.capacity
    draft, hop, entry = (
        scratch.drafts[label.first + label.count],
        scratch.hops[number],
        scratch.entries[number],
    )
    entry.distance, entry.hub = draft.distance, draft.hub = label.distance, rank
    hop.corner, hop.onward, hop.link = corner, label.onward, label.link
    label.count += 1
    scratch.used.hops += 1
    return number


@compiled
def _relax_links(graph: VisibilityGraph, scratch: LabelScratch, corner: int, hop: int) -> None:
    here = scratch.labels[corner]
    for position in range(graph.link_starts[corner], graph.link_starts[corner + 1]):
        link = graph.links[position]
        label, distance = scratch.labels[link.corner], here.distance + link.length
        if label.stamp != here.stamp or distance < label.distance:
            label.stamp, label.distance, label.onward, label.link = (
                here.stamp,
                distance,
                hop,
                position,
            )
            push(scratch.open_list, link.corner, distance)


def _sort_labels(
    graph: VisibilityGraph, entries: NDArray[np.void], hops: NDArray[np.void]
) -> HubLabels:
    """Sort the entries into the order that `ai.navigation.graphs.hub_labels` describes."""
    corners, inward, is_own = hops["corner"], _inward(graph), hops["onward"] == AT_HUB
    points = graph.corners["x"] + 1j * graph.corners["y"]
    directions = np.where(is_own, 1, points[corners[hops["onward"]]] - points[corners])
    turns = inward[corners] * (directions / np.abs(directions)).conj()
    runs = 3 * corners + np.where(is_own, 0, np.where(turns.imag > 0, 2, 1))
    entries["lean"] = turns.real
    order = np.lexsort((-entries["lean"], runs))
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    hops["onward"] = np.where(is_own, AT_HUB, places[hops["onward"]])

    labels = HubLabels(
        by_corner=new_table(HubLabel, len(points)),
        entries=new_table(LabelEntry, len(order)),
        hops=new_table(LabelHop, len(order)),
    )
    labels.entries[:], labels.hops[:] = entries[order], hops[order]
    starts = np.searchsorted(runs[order], np.arange(3 * len(points) + 1))
    for offset, field in enumerate(("own", "right", "left", "stop")):
        labels.by_corner[field] = starts[offset::3][: len(points)]
    labels.by_corner["inward_x"], labels.by_corner["inward_y"] = inward.real, inward.imag
    return labels


def _inward(graph: VisibilityGraph) -> NDArray[np.complex128]:
    """Return the unit vector into the obstacle at each corner.

    It uses both the sum of the two walls, which vanishes at a flat corner, and their difference,
    which vanishes at a sharp one.
    """
    corners = graph.corners
    wall = corners["wall_x"] + 1j * corners["wall_y"]
    other = corners["other_wall_x"] + 1j * corners["other_wall_y"]
    inward = wall + other - 1j * (wall - other)
    return np.asarray(inward / np.maximum(np.abs(inward), 1e-300))
