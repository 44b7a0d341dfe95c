"""Draws a map, the structure that a method searches on it, and one route."""

from collections.abc import Sequence

import shapely
from PIL.Image import Image

from ai.navigation.mesh.inflation import inflate_door, walkable_area
from teem.tools.path.canvas import INK, PAPER, Canvas
from teem.tools.path.navigator import Navigator, Point, Route
from teem.tools.path.search_overlay import draw_search_space
from teem.tools.path.setup import NavigatorConfig

OBSTACLE, INFLATED, GROUND = (72, 74, 82, 255), (196, 190, 180, 255), (250, 249, 244, 255)
OPEN, SHUT = (0, 170, 160, 130), (140, 60, 170, 255)
ROUTE, START = (225, 40, 30, 255), (20, 150, 50, 255)
CHEAP = (240, 200, 60, 110), (250, 150, 60, 110), (240, 150, 190, 110)
COSTLY = (90, 150, 60, 110), (70, 170, 220, 110), (150, 100, 50, 110), (130, 110, 200, 110)
MAX_LABELS = 40  # with more doors than this, none is labelled


def draw_picture(
    setup: NavigatorConfig,
    navigator: Navigator,
    ends: Sequence[Point],
    route: Route | None,
    caption: str,
) -> Image:
    canvas = Canvas(setup.map.bounds)
    _draw_ground(canvas, setup)
    is_auto = navigator.method == "auto"
    draw_search_space(
        canvas, navigator._nav_data, route.method if route and is_auto else navigator.method
    )
    _draw_terrain(canvas, setup)
    _draw_doors(canvas, setup, navigator)
    if route:
        canvas.lines([route.points], PAPER, 5)
        canvas.lines([route.points], ROUTE, 3)
        canvas.dots(route.points, ROUTE, 3)
        canvas.explain("route", ROUTE)
    near = shapely.box(*setup.map.bounds).buffer(20 / canvas.scale)
    for end, name, colour in zip(ends, ("from", "to"), (START, INK), strict=True):
        if shapely.contains_xy(near, *end):
            canvas.dots(end, PAPER, 7)
            canvas.dots(end, colour, 5.5)
            canvas.label(end, name)
    return canvas.finished(caption)


def _draw_ground(canvas: Canvas, setup: NavigatorConfig) -> None:
    canvas.fill(shapely.box(*setup.map.bounds), OBSTACLE)
    canvas.explain("obstacle", OBSTACLE)
    if setup.radius:
        canvas.fill(setup.map.ground, INFLATED)
        canvas.explain(f"grown by {setup.radius:g}", INFLATED)
    parts = walkable_area(setup.map.ground, setup.radius, setup.outline)
    canvas.fill(shapely.MultiPolygon(parts), GROUND)


def _draw_terrain(canvas: Canvas, setup: NavigatorConfig) -> None:
    uncovered = setup.map.ground
    for index, (name, terrain) in enumerate(reversed(setup.map.features.terrain.items())):
        colours = CHEAP if terrain.cost < 1 else COSTLY
        canvas.fill(uncovered & terrain.area, colours[index % len(colours)])
        canvas.explain(f"{name}, cost {terrain.cost:g}", colours[index % len(colours)])
        uncovered -= terrain.area


def _draw_doors(canvas: Canvas, setup: NavigatorConfig, navigator: Navigator) -> None:
    doors, whole = setup.map.features.doors, shapely.box(*setup.map.bounds)
    for name, is_open in navigator.doors.items():
        shape = doors[name].shape
        if setup.radius and not is_open:
            canvas.fill(inflate_door(shape, setup.radius, setup.outline) & whole, (*SHUT[:3], 70))
        canvas.fill(shape & whole, OPEN if is_open else SHUT)
        canvas.explain(*(("open door", OPEN) if is_open else ("shut door", SHUT)))
    for name, door in doors.items() if len(doors) <= MAX_LABELS else ():
        if not (shown := door.shape & whole).is_empty:
            canvas.label((shown.centroid.x, shown.bounds[1]), name)
