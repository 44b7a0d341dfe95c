"""The shortcuts and limits that keep bake time in proportion to a map's size."""

import logging
import random
import threading

import numpy as np
import pytest
import shapely

from ai.navigation.bake import baker, label_builder
from ai.navigation.bake.baker import BakeSettings, build_nav_data
from ai.navigation.bake.hub_ranking import rank_corners
from ai.navigation.mesh.rasterisation import rasterise
from server.monitoring import bake_log
from teem.common.bake_progress import bake_progress_bar
from world.core.cell_grid import make_cell_grid
from world.core.routing_methods import RoutingMethod
from world.maps import Map
from world.maps.geometry.polygons import drop_collinear_points


@pytest.mark.parametrize("corners", [2, 3])
@pytest.mark.parametrize("step", [1e-6, 0.5])
def test_the_cells_that_a_shape_touches_are_those_that_geos_finds(corners, step):
    """With the larger step, many sides lie along the borders of cells."""
    points = np.round(np.random.default_rng(0).uniform(0, 12, (300, corners, 2)) / step) * step
    cells = make_cell_grid((0, 0, 12, 12), 1)
    line, column = np.divmod(np.arange(cells.columns * cells.lines), cells.columns)
    boxes = shapely.STRtree(shapely.box(column, line, column + 1, line + 1))
    right = boxes.query(shapely.convex_hull(shapely.multipoints(points)), predicate="intersects")
    assert sorted(zip(*rasterise(cells, points), strict=True)) == sorted(map(tuple, right.T))


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_ring_by_ring_gives_the_very_shape_that_geos_gives(share):
    y, x = np.nonzero(np.random.default_rng(0).random((30, 30)) < share)
    area = shapely.union_all(shapely.box(x, y, x + 1, y + 1))
    assert drop_collinear_points(area, 0).wkb == area.simplify(0).wkb


@pytest.fixture
def field(tmp_path):
    rng = random.Random(0)
    corners = [(rng.uniform(0, 200), rng.uniform(0, 200)) for _ in range(200)]
    rocks = shapely.union_all([shapely.box(x, y, x + 5, y + 5) for x, y in corners])
    return Map((0, 0, 200, 200), shapely.box(0, 0, 200, 200).difference(rocks), tmp_path)


def baked(world_map, method):
    return build_nav_data(world_map, BakeSettings(0, methods=frozenset({method}), afresh=True))


def test_labels_that_are_estimated_not_to_fit_are_never_built(field, monkeypatch):
    nav = baked(field, RoutingMethod.HUBS)
    entries, estimate = len(nav.labels.entries), rank_corners(nav.graph, lambda _: None)
    assert estimate.label_length == pytest.approx(entries / len(nav.graph.corners), rel=0.4)
    assert sorted(estimate.order[:]) == list(range(len(nav.graph.corners)))
    monkeypatch.setattr(label_builder, "MAX_ENTRIES", entries // 3)
    monkeypatch.delattr(label_builder, "_add_hubs")
    assert not len(baked(field, RoutingMethod.HUBS).labels.entries)


@pytest.mark.parametrize(("longest", "has_labels"), [(10, False), (500, True)])
def test_auto_has_labels_only_if_they_are_short_enough(field, monkeypatch, longest, has_labels):
    monkeypatch.setattr(baker, "_max_useful_label_length", lambda basis: longest)
    assert bool(len(baked(field, RoutingMethod.AUTO).labels.entries)) == has_labels


def test_away_from_a_terminal_a_long_bake_is_logged(monkeypatch, caplog):
    monkeypatch.setattr(bake_log, "FIRST_SECONDS", 0.01)
    with caplog.at_level(logging.INFO, "teem"), bake_progress_bar() as report:
        report("the graph for radius 0.5", 0.42)
        while not caplog.messages:
            threading.Event().wait(0.01)
    assert caplog.messages == ["baking the graph for radius 0.5: 42%"]
