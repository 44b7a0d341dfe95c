"""Opens and closes doors, with no need to bake again.

A closed door's outline becomes a wall of the mesh, so raycasts, visibility and sliding need not
know about doors. The graphs keep their links, and searches skip those that a closed door blocks.
"""

from dataclasses import replace

from ai.navigation.mesh.door_blocks import DoorBlocks, is_blocked, update_blocks
from ai.navigation.mesh.navmesh import CLOSED, WALL, NavMesh
from ai.navigation.search.nav_data import NavData
from world.jit import Int32, compiled, kernel, table_from


def copy_navmesh(mesh: NavMesh) -> NavMesh:
    """Copy the tables that doors change, for one zone or navigator, and share the rest."""
    if not len(mesh.door_blocks.closed_count):
        return mesh
    copies = {name: getattr(mesh, name).copy() for name in ("edges", "faces", "stats")}
    return replace(mesh, door_blocks=_copy_blocks(mesh.door_blocks), **copies)


def copy_nav_data(nav: NavData) -> NavData:
    if not len(nav.mesh.door_blocks.closed_count):
        return nav
    return replace(
        nav,
        mesh=copy_navmesh(nav.mesh),
        graph=replace(nav.graph, door_blocks=_copy_blocks(nav.graph.door_blocks)),
        doorways=replace(nav.doorways, door_blocks=_copy_blocks(nav.doorways.door_blocks)),
        waypoints=replace(nav.waypoints, door_blocks=_copy_blocks(nav.waypoints.door_blocks)),
    )


def _copy_blocks(door_blocks: DoorBlocks) -> DoorBlocks:
    return replace(door_blocks, closed_count=table_from(Int32, door_blocks.closed_count[:]))


@kernel
def toggle_door(nav: NavData, door: int, change: int) -> None:
    """Close an open door if `change` is 1, or open a closed door if it is -1."""
    toggle_mesh_door(nav.mesh, door, change)
    update_blocks(nav.graph.door_blocks, door, change)
    update_blocks(nav.doorways.door_blocks, door, change)
    update_blocks(nav.waypoints.door_blocks, door, change)


@kernel
def toggle_mesh_door(mesh: NavMesh, door: int, change: int) -> None:
    mesh.stats.closed_doors += change
    update_blocks(mesh.door_blocks, door, change)
    for face in range(len(mesh.faces)):
        mesh.faces[face].island = CLOSED if is_blocked(mesh.door_blocks, face) else face
    for seam in mesh.seams:
        one, other = mesh.triangles[seam.edge // 3].face, mesh.triangles[seam.twin // 3].face
        is_closed = mesh.faces[one].island == CLOSED or mesh.faces[other].island == CLOSED
        mesh.edges[seam.edge].twin = WALL if is_closed else seam.twin
        if not is_closed:
            one, other = _find_root(mesh, one), _find_root(mesh, other)
            mesh.faces[max(one, other)].island = min(one, other)
    for face in range(len(mesh.faces)):
        if mesh.faces[face].island != CLOSED:
            mesh.faces[face].island = _find_root(mesh, face)


@compiled
def _find_root(mesh: NavMesh, face: int) -> int:
    """Find a face's union-find root. While islands are joined, `island` holds a parent face."""
    faces = mesh.faces
    while faces[face].island != face:
        faces[face].island = faces[faces[face].island].island
        face = faces[face].island
    return face
