"""Random maps, and their shortest routes by brute force. It shares no code with the engine."""

import json
import math
from itertools import pairwise

import numpy as np
import shapely

EXACT = ["auto", "hubs", "astar", "dijkstra"]
INEXACT = ["tiered", "navmesh", "grid", "octile", "waypoints"]
SIDE = 24
HAIR = 1e-5  # the ground shrinks by this, which closes its pinch points
ERROR = 0.005  # a shut door is a little larger than it is drawn


def write_map(folder, size, *obstacles, **keys):
    file = folder / "map.yaml"
    file.write_text(json.dumps({"size": size, "obstacles": obstacles, **keys}))
    return file


def polygon_of(shape):
    if "polygon" in shape:
        return shapely.Polygon(shape["polygon"])
    x, y, width, height = shape["rect"]
    return shapely.box(x, y, x + width, y + height)


def star(rng, largest):
    x, y, sides = rng.uniform(0, SIDE), rng.uniform(0, SIDE), rng.randint(4, 7)
    corners = [
        ((i + rng.random() * 0.8) * math.tau / sides, rng.uniform(1, largest)) for i in range(sides)
    ]
    return {"polygon": [[x + r * math.cos(a), y + r * math.sin(a)] for a, r in corners]}


def tiles(rng, longest, step=1):
    corner = [rng.randrange(0, SIDE, step) for _ in "xy"]
    return {"rect": corner + [step * rng.randint(1, longest) for _ in "xy"]}


def random_map(rng, kind):
    """Return a map of `polygons` or `tiles`, with scattered doors and a wall with doorways."""
    x, (upper, lower) = rng.randint(8, 14), (rng.randint(2, 8), rng.randint(13, 19))
    spans = (0, upper), (upper + 3, lower), (lower + 3, SIDE)
    obstacles = [{"rect": [x, top, 1, bottom - top]} for top, bottom in spans]
    doors = [{"rect": [x, upper, 1, 3]}, {"rect": [x + 0.25, lower - 1, 0.5, 5]}]
    if kind == "tiles":
        step = rng.randint(1, 2)
        obstacles += [tiles(rng, 3 // step, step) for _ in range(rng.randint(6, 24))]
        doors += [tiles(rng, 4 // step, step) for _ in range(5)]
    else:
        obstacles += [star(rng, 5) for _ in range(rng.randint(2, 6))]
        doors += [star(rng, 5), star(rng, 3), tiles(rng, 6), tiles(rng, 3)]
    stops = [[rng.randint(0, SIDE), rng.randint(0, SIDE)] for _ in range(8)]
    lines = [{"points": rng.sample(stops, 4), "one_way": rng.random() < 0.3} for _ in "123"]
    return {
        "size": [SIDE, SIDE],
        "obstacles": obstacles,
        "doors": {f"door{n}": door | {"open": True} for n, door in enumerate(doors)},
        "waypoints": lines,
    }


def free_ground(spec, shut=(), radius=0, outline="octagon"):
    """Return the walkable area.

    Obstacles are inflated by sweeping the body's outline along each of their sides.
    """
    sides = {"octagon": 8, "hexagon": 6}[outline]
    angles = np.arange(0.5, sides) * math.tau / sides
    body = radius / math.cos(math.pi / sides) * np.column_stack([np.cos(angles), np.sin(angles)])
    whole = shapely.box(0, 0, *spec["size"])
    blocks = [polygon_of(each) for each in (*spec["obstacles"], *map(spec["doors"].get, shut))]
    for block in [whole, *blocks] if radius else ():
        for a, b in pairwise(block.exterior.coords):
            blocks.append(shapely.MultiPoint([*(body + a), *(body + b)]).convex_hull)
    return whole - shapely.union_all([each.buffer(HAIR, join_style="mitre") for each in blocks])


def free_points(rng, ground, count):
    """Return random points on the ground. Half are on the half-unit grid, in line with corners."""
    tries = np.array([[rng.uniform(0, SIDE) for _ in "xy"] for _ in range(20 * count)])
    tries[::2] = np.round(2 * tries[::2]) / 2
    return tries[shapely.contains_xy(ground.buffer(-0.001), tries)][:count]


def brute_force(ground, ends):
    """Return the distance between each two ends, by Floyd-Warshall over the visibility graph."""
    points = np.vstack([ends, np.unique(shapely.get_coordinates(ground.simplify(1e-9)), axis=0)])
    ones, others = np.triu_indices(len(points), 1)
    roomy = ground.buffer(HAIR / 100, join_style="mitre")
    shapely.prepare(roomy)
    lines = shapely.linestrings(np.stack([points[ones], points[others]], axis=1))
    lengths = shapely.length(lines)
    is_clear = shapely.contains_properly(roomy, lines) | (lengths == 0)
    distances = np.zeros((len(points), len(points)))
    distances[ones, others] = distances[others, ones] = np.where(is_clear, lengths, np.inf)
    for via in range(len(points)):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances[: len(ends), : len(ends)]


def lengths_of(routes):
    return np.array([route.length if route else math.inf for route in routes])


def strays(routes, ground, slack=4 * HAIR):
    """Return the routes that leave the ground."""
    roomy = ground.buffer(slack, join_style="mitre")
    shapely.prepare(roomy)
    routes = [route for route in routes if route and route.length]
    owners = np.repeat(np.arange(len(routes)), [len(route.points) for route in routes])
    points = np.reshape([point for route in routes for point in route.points], (-1, 2))
    is_on = shapely.covers(roomy, shapely.linestrings(points, indices=owners)) if routes else []
    return [route for route, stays in zip(routes, is_on, strict=True) if not stays]
