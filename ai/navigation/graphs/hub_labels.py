"""Hub labels: each corner's distance to a few others, its hubs, among which any two corners share
one that lies on a shortest route between them.

A corner's label is its own entry, then those whose first link has the obstacle on the right, then
on the left. Each side is sorted by how far that link leans towards the obstacle. A route that
arrives at a corner can go on only by leaning further, so a query reads the head of one side.
"""

from world.jit import Float32, Int32, Row, Table, Tables, new_table

AT_HUB = -1


class HubLabel(Row):
    own: Int32  # these four are indexes of entries
    right: Int32
    left: Int32
    stop: Int32
    inward_x: float  # the unit vector that halves the obstacle's angle; 0 at a door's corner
    inward_y: float


class LabelEntry(Row):
    """What a query reads."""

    distance: float
    hub: Int32  # its rank
    lean: Float32  # the cosine between the first link and the label's `inward`


class LabelHop(Row):
    """What only the winning entries need."""

    corner: Int32  # whose entry this is
    onward: Int32  # the next corner's entry for the same hub, or AT_HUB
    link: Int32  # between the two


class HubLabels(Tables):
    by_corner: Table[HubLabel]  # empty if none were baked
    entries: Table[LabelEntry]
    hops: Table[LabelHop]  # one for each entry


def empty_hub_labels() -> HubLabels:
    return HubLabels(
        by_corner=new_table(HubLabel, 0),
        entries=new_table(LabelEntry, 0),
        hops=new_table(LabelHop, 0),
    )
