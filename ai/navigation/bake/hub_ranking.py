"""Chooses the order in which corners become hubs. A better order gives shorter labels.

From a sample of corners, grow shortest-path trees. Take the corner that lies on the most of those
routes, remove the routes that it covers, and repeat (Delling and others, 2014).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ai.navigation.graphs.visibility_graph import VisibilityGraph
from ai.navigation.search.open_list import OpenList, new_open_list, pop, push
from world.jit import (
    Int32,
    Row,
    Slots,
    Table,
    Tables,
    compiled,
    long_kernel,
    new_slots,
    new_table,
    table_from,
)

MAX_TREES = 1024
MAX_TREE_NODES = 4_000_000  # over all the trees
MAX_LINKS_TRIED = 1_000_000_000
TREES_PER_BATCH = 8
SAMPLES = 8  # corners sampled to estimate the label length
ROOT = -1


class PathTreeNode(Row):
    """A corner in one tree. Nodes are stored in preorder, so a node's subtree follows it."""

    corner: Int32
    parent: Int32  # an index in the same tree
    extent: Int32  # the size of its subtree, including itself
    routes: Int32  # how many nodes of the subtree no hub covers yet


class DijkstraNode(Row):
    distance: float
    parent: int
    extent: int
    next_place: int  # the preorder index for its next child


class PathForest(Tables):
    nodes: Slots[PathTreeNode]  # [tree, preorder index]
    places: Slots[Int32]  # [tree, corner] to preorder index; 0 for the root, or if not reached
    scores: Table[int]  # by corner: how many routes pass through it and have no hub yet
    visits: Table[DijkstraNode]
    order: Table[int]
    open_list: OpenList


class HubRanking(NamedTuple):
    order: Table[int]  # the corners, the best hub first
    label_length: float  # the mean over a sample of corners


def rank_corners(
    graph: VisibilityGraph, report: Callable[[float], None], max_trees: int = MAX_TREES
) -> HubRanking:
    count, links = len(graph.corners), len(graph.links)
    trees = min(count, max_trees, MAX_TREE_NODES // count, 1 + MAX_LINKS_TRIED // (links + 1))
    forest = PathForest(
        nodes=new_slots(PathTreeNode, trees, count),
        places=new_slots(Int32, trees, count),
        scores=new_table(int, count),
        visits=new_table(DijkstraNode, count),
        order=new_table(int, count),
        open_list=new_open_list(max(links, count) + 1),
    )
    for first in range(0, trees, TREES_PER_BATCH):
        report(first / trees)
        _build_trees(graph, forest, first, min(first + TREES_PER_BATCH, trees))
    by_links = table_from(int, np.argsort(-np.diff(graph.link_starts[:]), kind="stable"))
    _pick_hubs(forest, by_links)
    order, ranks = table_from(int, forest.order[:]), table_from(int, np.argsort(forest.order[:]))
    sample = (np.arange(1, SAMPLES + 1) * math.sqrt(2) % 1 * count).astype(int).tolist()
    return HubRanking(order, sum(_label_length(graph, forest, ranks, n) for n in sample) / SAMPLES)


@long_kernel
def _label_length(graph: VisibilityGraph, forest: PathForest, ranks: Table[int], root: int) -> int:
    """Count the root's label: the corners that are the best hub on their own route from it."""
    best, length = forest.scores, 0
    for index in range(_dijkstra(graph, forest, root)):
        corner = forest.order[index]
        parent = forest.visits[corner].parent
        best[corner] = ranks[corner] if parent == ROOT else min(ranks[corner], best[parent])
        length += best[corner] == ranks[corner]
    return length


@long_kernel
def _build_trees(graph: VisibilityGraph, forest: PathForest, first: int, stop: int) -> None:
    for tree in range(first, stop):
        count = _dijkstra(graph, forest, tree * len(graph.corners) // len(forest.nodes))
        for index in range(count - 1, 0, -1):
            visit = forest.visits[forest.order[index]]
            forest.visits[visit.parent].extent += visit.extent
        for index in range(count):
            _add_tree_node(forest, tree, forest.order[index])


@compiled
def _dijkstra(graph: VisibilityGraph, forest: PathForest, root: int) -> int:
    """Run Dijkstra's algorithm. List the corners reached in `order`, nearest first; count them."""
    visits, count = forest.visits, 0
    for visit in visits:
        visit.distance, visit.extent = math.inf, 0
    visits[root].distance, visits[root].parent = 0.0, ROOT
    push(forest.open_list, root, 0.0)
    while forest.open_list.size.count:
        corner = pop(forest.open_list)
        if visits[corner].extent:
            continue
        visits[corner].extent, forest.order[count] = 1, corner
        count += 1
        for position in range(graph.link_starts[corner], graph.link_starts[corner + 1]):
            link = graph.links[position]
            distance = visits[corner].distance + link.length
            if distance < visits[link.corner].distance:
                visits[link.corner].distance, visits[link.corner].parent = distance, corner
                push(forest.open_list, link.corner, distance)
    return count


@compiled
def _add_tree_node(forest: PathForest, tree: int, corner: int) -> None:
    """Add a corner to a tree. The root scores nothing, or every root would seem a good hub."""
    visit, place, parent = forest.visits[corner], 0, ROOT
    if visit.parent != ROOT:
        place, parent = forest.visits[visit.parent].next_place, forest.places[tree, visit.parent]
        forest.visits[visit.parent].next_place += visit.extent
        forest.scores[corner] += visit.extent
    visit.next_place, forest.places[tree, corner] = place + 1, place
    node = forest.nodes[tree, place]
    node.corner, node.parent, node.extent, node.routes = corner, parent, visit.extent, visit.extent


@long_kernel
def _pick_hubs(forest: PathForest, by_links: Table[int]) -> None:
    """Fill `order` greedily by score. On a tie, the corner with more links goes first."""
    scores, heap, count = forest.scores, forest.open_list, len(forest.scores)
    for place in range(count):
        push(heap, place, float(place - scores[by_links[place]] * count))
    rank = 0
    while heap.size.count:
        cost, place = heap.heap[0].cost, pop(heap)
        best = by_links[place]
        if cost != place - scores[best] * count:  # its score has fallen, so requeue it
            push(heap, place, float(place - scores[best] * count))
            continue
        for tree in range(len(forest.nodes)):
            if forest.places[tree, best] or forest.nodes[tree, 0].corner == best:
                _remove_covered(forest, tree, forest.places[tree, best])
        forest.order[rank] = best
        rank += 1


@compiled
def _remove_covered(forest: PathForest, tree: int, place: int) -> None:
    node = forest.nodes[tree, place]
    above, covered, stop = node.parent, node.routes, place + node.extent
    while covered and above > 0:
        forest.nodes[tree, above].routes -= covered
        forest.scores[forest.nodes[tree, above].corner] -= covered
        above = forest.nodes[tree, above].parent
    while place < stop:
        node = forest.nodes[tree, place]
        forest.scores[node.corner] -= node.routes if place else 0
        place, node.routes = place + (1 if node.routes else node.extent), 0
