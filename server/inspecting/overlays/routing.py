"""Overlays of how routes are found: for the picked body's size, or else for a player's."""

from itertools import cycle
from weakref import WeakKeyDictionary

import numpy as np

from ai.navigation.baking.charts import BakeSettings, bake_rooms
from ai.navigation.chart import NavData
from ai.navigation.rooms import Rooms
from server.inspecting.overlays.sketch import Sketch, overlay
from server.inspecting.survey import Survey
from server.step.charting import walls_of
from server.step.zone import RunningZone

TINTS = "#ff6b6b", "#4dabf7", "#ffd43b", "#b197fc", "#38d9a9", "#ffa94d", "#f783ac"

_found_rooms = WeakKeyDictionary[RunningZone, dict[BakeSettings, Rooms]]()


@overlay("Grown obstacles", "#ff7ad9", fixed=True)
def grown(survey: Survey, sketch: Sketch) -> None:
    """How near to the walls the body's centre can come."""
    sketch.lines(walls_of(_chart(survey, sketch)[1].mesh), width=1.5)


@overlay("Visibility graph", "#7ee7ff", fixed=True)
def graph(survey: Survey, sketch: Sketch) -> None:
    """The corners that a route can bend round, and the links between them. Red ones are shut."""
    links_of = _chart(survey, sketch)[1].graph
    corners = np.column_stack([links_of.corners["x"], links_of.corners["y"]])
    starts = np.repeat(np.arange(len(corners)), np.diff(np.asarray(links_of.link_starts)))
    ends, closed_count = links_of.links["corner"], np.asarray(links_of.door_blocks.closed_count)
    is_shut = closed_count > 0 if len(closed_count) else np.zeros(len(ends), bool)
    is_inside = survey.holds(*corners.T)
    is_shown = (starts < ends) & (is_inside[starts] | is_inside[ends])
    for chosen, style in ((~is_shut, {}), (is_shut, {"colour": "#ff5252"})):
        chosen &= is_shown
        sketch.lines(
            np.hstack([corners[starts[chosen]], corners[ends[chosen]]]), alpha=0.3, **style
        )
    sketch.circles(np.column_stack([corners, np.zeros(len(corners))]), width=0.5)


@overlay("Rooms and exits", "#ffffff", fixed=True)
def rooms(survey: Survey, sketch: Sketch) -> None:
    """The rooms that the map falls into, and the doorways that `nearest_exit` chooses among."""
    needs, nav = _chart(survey, sketch)
    found = nav.rooms
    if not len(found.room_of):  # no brain asks for them
        known = _found_rooms.setdefault(survey.zone, {})
        if needs not in known:
            known[needs] = bake_rooms(survey.zone.blueprint.map, needs)
        found = known[needs]
    triangles = np.column_stack([found.mesh.edges["x"], found.mesh.edges["y"]]).reshape(-1, 3, 2)
    for number, tint in enumerate(TINTS):
        is_tinted = np.asarray(found.room_of) % len(TINTS) == number
        sketch.triangles(triangles[is_tinted], colour=tint, fill=0.3)
    x, y, dx, dy = (found.doorways[name] for name in ("x", "y", "across_x", "across_y"))
    sketch.lines(np.column_stack([x - dx, y - dy, x + dx, y + dy]), width=2)
    sketch.circles(np.column_stack([x, y, 0 * x]), width=2)


@overlay("Influence", "#ff6b6b")
def influence(survey: Survey, sketch: Sketch) -> None:
    """Each layer in a colour of its own, strongest where it is greatest."""
    tables, layers = survey.zone.tables, survey.zone.blueprint.spec.influence
    cells, labels = tables.catalog.influence_cells, []
    for layer, (name, tint) in enumerate(zip(layers, cycle(TINTS))):
        if tables.stirred[layer]:
            values = np.asarray(tables.influence)[layer]
            sketch.heat(cells, values, colour=tint)
            line, column = divmod(int(values.argmax()), int(cells.columns))
            x, y = cells.left + (column + 0.5) * cells.side, cells.top + (line + 0.5) * cells.side
            labels.append((x, y, f"{name} {values.max():.3g}"))
    sketch.labels(labels, colour="#ffffff")
    sketch.note = "" if labels else "all layers are 0" if layers else "the world has no layers"


def _chart(survey: Survey, sketch: Sketch) -> tuple[BakeSettings, NavData]:
    nav_data = survey.zone.blueprint.nav_data
    sketch.note = f"radius {nav_data.sizes[survey.nav]:g}"
    return list(nav_data.by_needs)[survey.nav], survey.zone.tables.nav_data[survey.nav]
