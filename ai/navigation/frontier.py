"""A binary heap of numbered nodes, cheapest first."""

from world.compiled import Row, Table, Tables, compiled, new_row, new_table


class Candidate(Row):
    cost: float
    node: int


class Size(Row):
    count: int


class Frontier(Tables):
    heap: Table[Candidate]
    size: Size


def new_frontier(most_pushes: int) -> Frontier:
    return Frontier(heap=new_table(Candidate, most_pushes), size=new_row(Size))


@compiled
def push(frontier: Frontier, node: int, cost: float) -> None:
    heap, hole = frontier.heap, frontier.size.count
    frontier.size.count += 1
    while hole and heap[(hole - 1) >> 1].cost > cost:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole].cost, heap[hole].node = cost, node


@compiled
def pop(frontier: Frontier) -> int:
    frontier.size.count -= 1
    heap, last = frontier.heap, frontier.size.count
    cheapest, hole, child = heap[0].node, 0, 1
    while child < last:
        if child + 1 < last and heap[child + 1].cost < heap[child].cost:
            child += 1
        if heap[child].cost >= heap[last].cost:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = heap[last]
    return cheapest
