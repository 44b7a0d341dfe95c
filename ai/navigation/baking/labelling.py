"""Pruned landmark labelling (Akiba, Iwata and Yoshida, 2013).

Each corner in turn, the best hub first, searches outwards, and enters the label of every corner
that it reaches. It stops wherever earlier hubs already give as short a distance.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ai.navigation.baking.ranking import rank_corners
from ai.navigation.frontier import OpenList, new_open_list, pop, push
from ai.navigation.graph import VisibilityGraph
from ai.navigation.labels import AT_HUB, HubLabel, HubLabels, LabelEntry, LabelHop, empty_hub_labels
from world.compiled import (
    Int32,
    Row,
    Table,
    Tables,
    compiled,
    long_kernel,
    new_row,
    new_table,
)

MAX_CORNERS = 50_000
MAX_ENTRIES = 6_000_000  # of 28 bytes each
FIRST_ROOM = 16  # for a corner's drafts; it doubles
HUBS_AT_ONCE = 32
ROUGH_TREES = 16
OVERESTIMATE = 1.5  # that a sample may make of the labels' length
AS_SHORT = 1e-9


class Draft(Row):
    distance: float
    hub: Int32


class Shelf(Row):
    """Where one corner's drafts lie, and the present hub's notes on the corner."""

    first: int
    count: int
    room: int
    stamp: int  # the hub's rank and 1
    distance: float
    onward: Int32  # the hop of the corner that it was reached from
    link: Int32


class Used(Row):
    drafts: int
    hops: int


class Workshop(Tables):
    order: Table[int]
    shelves: Table[Shelf]
    drafts: Table[Draft]
    hops: Table[LabelHop]  # in the order of their making
    entries: Table[LabelEntry]  # likewise
    to_hub: Table[float]  # by rank: the present hub's own label
    open_list: OpenList
    used: Used


def bake_labels(
    graph: VisibilityGraph, report: Callable[[float], None], longest: float = math.inf
) -> HubLabels:
    """There are none for a graph that is past the limits, or whose labels would be longer than
    that by a rough ranking. Both are foreseen, as the work grows with the length squared."""
    count = len(graph.corners)
    if not 0 < count <= MAX_CORNERS:
        return empty_hub_labels()
    if longest < count and rank_corners(graph, lambda _: None, ROUGH_TREES).label_length > longest:
        return empty_hub_labels()
    order, length = rank_corners(graph, lambda share: report(share / 2))
    if length * count > OVERESTIMATE * MAX_ENTRIES:
        return empty_hub_labels()
    most = min(MAX_ENTRIES, count * count) + count * HUBS_AT_ONCE
    shop = Workshop(
        order=order,
        shelves=new_table(Shelf, count),
        drafts=new_table(Draft, 4 * most + FIRST_ROOM * count),
        hops=new_table(LabelHop, most),
        entries=new_table(LabelEntry, most),
        to_hub=new_table(float, count),
        open_list=new_open_list(len(graph.links) + 1),
        used=new_row(Used),
    )
    shop.to_hub[:] = math.inf
    for first in range(0, count, HUBS_AT_ONCE):
        report(0.5 + math.sqrt(first / count) / 2)  # the first hubs reach furthest
        _add_hubs(graph, shop, first, min(first + HUBS_AT_ONCE, count))
        if shop.used.hops > MAX_ENTRIES:
            return empty_hub_labels()
    return _sorted(graph, shop.entries[: shop.used.hops], shop.hops[: shop.used.hops])


@long_kernel
def _add_hubs(graph: VisibilityGraph, shop: Workshop, first: int, stop: int) -> None:
    for rank in range(first, stop):
        own = shop.shelves[shop.order[rank]]
        for index in range(own.first, own.first + own.count):
            shop.to_hub[shop.drafts[index].hub] = shop.drafts[index].distance
        own.stamp, own.distance, own.onward = rank + 1, 0.0, AT_HUB
        push(shop.open_list, shop.order[rank], 0.0)
        while shop.open_list.size.count:
            distance, corner = shop.open_list.heap[0].cost, pop(shop.open_list)
            shelf = shop.shelves[corner]
            if distance == shelf.distance and not (distance and _is_covered(shop, shelf)):
                _offer_links(graph, shop, corner, _enter(shop, corner, rank))
        for index in range(own.first, own.first + own.count):
            shop.to_hub[shop.drafts[index].hub] = math.inf


@compiled
def _is_covered(shop: Workshop, shelf: Shelf) -> bool:
    bound = shelf.distance + AS_SHORT
    for index in range(shelf.first, shelf.first + shelf.count):
        if shop.drafts[index].distance + shop.to_hub[shop.drafts[index].hub] <= bound:
            return True
    return False


@compiled
def _enter(shop: Workshop, corner: int, rank: int) -> int:
    shelf, number = shop.shelves[corner], shop.used.hops
    if shelf.count == shelf.room:
        for index in range(shelf.count):
            shop.drafts[shop.used.drafts + index] = shop.drafts[shelf.first + index]
        shelf.first, shelf.room = shop.used.drafts, max(2 * shelf.room, FIRST_ROOM)
        shop.used.drafts += shelf.room
    draft, hop, entry = (
        shop.drafts[shelf.first + shelf.count],
        shop.hops[number],
        shop.entries[number],
    )
    entry.distance, entry.hub = draft.distance, draft.hub = shelf.distance, rank
    hop.corner, hop.onward, hop.link = corner, shelf.onward, shelf.link
    shelf.count += 1
    shop.used.hops += 1
    return number


@compiled
def _offer_links(graph: VisibilityGraph, shop: Workshop, corner: int, hop: int) -> None:
    here = shop.shelves[corner]
    for position in range(graph.link_starts[corner], graph.link_starts[corner + 1]):
        link = graph.links[position]
        shelf, distance = shop.shelves[link.corner], here.distance + link.length
        if shelf.stamp != here.stamp or distance < shelf.distance:
            shelf.stamp, shelf.distance, shelf.onward, shelf.link = (
                here.stamp,
                distance,
                hop,
                position,
            )
            push(shop.open_list, link.corner, distance)


def _sorted(graph: VisibilityGraph, entries: NDArray[np.void], hops: NDArray[np.void]) -> HubLabels:
    """Into the order that `ai.navigation.labels` describes."""
    corners, inward, is_own = hops["corner"], _inward(graph), hops["onward"] == AT_HUB
    points = graph.corners["x"] + 1j * graph.corners["y"]
    ways = np.where(is_own, 1, points[corners[hops["onward"]]] - points[corners])
    turns = inward[corners] * (ways / np.abs(ways)).conj()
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
    """The walls' sum vanishes at a flat corner, and their difference at a sharp one."""
    corners = graph.corners
    wall = corners["wall_x"] + 1j * corners["wall_y"]
    other = corners["other_wall_x"] + 1j * corners["other_wall_y"]
    inward = wall + other - 1j * (wall - other)
    return np.asarray(inward / np.maximum(np.abs(inward), 1e-300))
