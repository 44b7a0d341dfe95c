"""Measuring how bodies move in a simulation."""

import numpy as np

from tests.support.sandbox import merged, parsed, simulate
from world.core.roles import Role


def on_map(brain, more="", obstacles=(), size=(100, 40), terrain=None, doors=None, **setting):
    """Return a simulation on an open map. `obstacles` are (x, y, width, height) rectangles."""
    field = {"size": size, "obstacles": [{"rect": each} for each in obstacles]}
    field |= {"terrain": terrain or {}, "doors": doors or {}}
    return simulate(brain, more, map=field, **setting)


def with_wolf(more="", **keys):
    """Return the YAML `more`, with `keys` merged into the wolf's definition."""
    return repr(merged(parsed(more), {"mobs": {"wolf": keys}})).replace("None", "null")


def tables_of(simulation):
    return simulation._runner.zone.tables


def bodies_of(simulation, role=Role.MOB):
    tables = tables_of(simulation)
    entities = np.asarray(tables.entities)
    return np.asarray(tables.bodies)[(entities["role"] == role) & (entities["handle"] != 0)]


def places(simulation, role=Role.MOB):
    """Return the positions of the living bodies of a role, as complex numbers."""
    bodies = bodies_of(simulation, role)
    return bodies["x"] + 1j * bodies["y"]


def track_positions(simulation, seconds):
    """Run the simulation, and return each mob's position, indexed by tick and then by mob."""
    frames = [places(simulation)]
    for _ in range(round(20 * seconds)):
        simulation.step()
        frames.append(places(simulation))
    return np.array(frames)


def gaps(points):
    """Return the distance from each point to its nearest neighbour."""
    apart = np.abs(points[:, None] - points)
    np.fill_diagonal(apart, np.inf)
    return apart.min(axis=1)


def clearance(points, rect):
    """Return the distance from a rectangle to the nearest of the points."""
    x, y, width, height = rect
    dx = np.maximum(np.abs(points.real - x - width / 2) - width / 2, 0)
    dy = np.maximum(np.abs(points.imag - y - height / 2) - height / 2, 0)
    return np.hypot(dx, dy).min()


def reversals(frames):
    """Measure jitter: how often each mob turns by over a right angle between two ticks."""
    steps = np.diff(frames, axis=0)
    return ((steps[1:] * steps[:-1].conj()).real < -1e-6).sum(axis=0)
