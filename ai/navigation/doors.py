"""Opening and shutting doors. Nothing is baked again.

A shut door's outline becomes a wall of the mesh, so rays, looks and slides need know nothing of
doors. The graphs keep their links, and searches pass over those that a shut door blocks.
"""

from dataclasses import replace

from ai.navigation.chart import Chart
from ai.navigation.hindrances import Hindrances, count_door, is_blocked
from ai.navigation.mesh import SHUT, WALL, Mesh
from world.compiled import Int32, compiled, kernel, table_from


def own_mesh(mesh: Mesh) -> Mesh:
    """A copy of all that a door changes, for one zone or navigator. It shares the rest."""
    if not len(mesh.hindrances.shut_by):
        return mesh
    copies = {name: getattr(mesh, name).copy() for name in ("edges", "faces", "effort")}
    return replace(mesh, hindrances=_own(mesh.hindrances), **copies)


def own_chart(chart: Chart) -> Chart:
    if not len(chart.mesh.hindrances.shut_by):
        return chart
    return replace(
        chart,
        mesh=own_mesh(chart.mesh),
        graph=replace(chart.graph, hindrances=_own(chart.graph.hindrances)),
        doorways=replace(chart.doorways, hindrances=_own(chart.doorways.hindrances)),
        waypoints=replace(chart.waypoints, hindrances=_own(chart.waypoints.hindrances)),
    )


def _own(hindrances: Hindrances) -> Hindrances:
    return replace(hindrances, shut_by=table_from(Int32, hindrances.shut_by[:]))


@kernel
def swing_on_chart(chart: Chart, door: int, change: int) -> None:
    """1 shuts a door that is open, and -1 opens one that is shut."""
    swing_on_mesh(chart.mesh, door, change)
    count_door(chart.graph.hindrances, door, change)
    count_door(chart.doorways.hindrances, door, change)
    count_door(chart.waypoints.hindrances, door, change)


@kernel
def swing_on_mesh(mesh: Mesh, door: int, change: int) -> None:
    mesh.effort.doors_shut += change
    count_door(mesh.hindrances, door, change)
    for face in range(len(mesh.faces)):
        mesh.faces[face].part = SHUT if is_blocked(mesh.hindrances, face) else face
    for seam in mesh.seams:
        one, other = mesh.triangles[seam.edge // 3].face, mesh.triangles[seam.twin // 3].face
        is_shut = mesh.faces[one].part == SHUT or mesh.faces[other].part == SHUT
        mesh.edges[seam.edge].twin = WALL if is_shut else seam.twin
        if not is_shut:
            one, other = _root(mesh, one), _root(mesh, other)
            mesh.faces[max(one, other)].part = min(one, other)
    for face in range(len(mesh.faces)):
        if mesh.faces[face].part != SHUT:
            mesh.faces[face].part = _root(mesh, face)


@compiled
def _root(mesh: Mesh, face: int) -> int:
    """While parts are being joined, each face's `part` is an earlier face of the same part."""
    faces = mesh.faces
    while faces[face].part != face:
        faces[face].part = faces[faces[face].part].part
        face = faces[face].part
    return face
