"""The open list of a search: a binary heap of numbered nodes, cheapest first."""

from world.jit import Row, Table, Tables, compiled, new_row, new_table


class OpenNode(Row):
    cost: float
    node: int


class UsedCount(Row):
    count: int


class OpenList(Tables):
    heap: Table[OpenNode]
    size: UsedCount


def new_open_list(capacity: int) -> OpenList:
    return OpenList(heap=new_table(OpenNode, capacity), size=new_row(UsedCount))


@compiled
def push(open_list: OpenList, node: int, cost: float) -> None:
    heap, hole = open_list.heap, open_list.size.count
    open_list.size.count += 1
    while hole and heap[(hole - 1) >> 1].cost > cost:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole].cost, heap[hole].node = cost, node


@compiled
def pop(open_list: OpenList) -> int:
    open_list.size.count -= 1
    heap, last = open_list.heap, open_list.size.count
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
