"""Hub labels: each corner's distances to a few other corners, which are its hubs.

Any two corners share a hub that lies on a shortest route between them.

A corner's label holds its own entry, then the entries whose first link has the obstacle on the
right, then those with it on the left. Each side is sorted by how far that link leans towards the
obstacle. A route that arrives at a corner can continue only by leaning further, so a query reads
just the start of one side.
"""

from world.jit import Float32, Int32, Row, Table, Tables, new_table

AT_HUB = -1


class HubLabel(Row):
    own: Int32  # these four are indexes of entries
    right: Int32
    left: Int32
    stop: Int32
    inward_x: float  # the unit vector that bisects the obstacle's angle; 0 at a door's corner
    inward_y: float


class LabelEntry(Row):
    """The part of an entry that every query reads."""

    distance: float
    hub: Int32  # the hub's rank
    lean: Float32  # the cosine between the first link and the label's `inward`


class LabelHop(Row):
    """The part of an entry that is read only to reconstruct the winning route."""

    corner: Int32  # the corner whose label has this entry
    onward: Int32  # the next corner's entry for the same hub, or AT_HUB
    link: Int32  # the graph link to that next corner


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
