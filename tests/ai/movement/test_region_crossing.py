"""Regions, portals and hazards are tested along the path walked, at any speed."""

import random

import pytest
import shapely

from tests.support.persistence.crashes import crashed
from tests.support.sandbox import simulate

pytestmark = pytest.mark.slow


def border_logger(regions, more=""):
    """Return a simulation whose triggers announce each border, and a function for those lines."""
    triggers = {
        f"{event}_{name}": {"event": f"{event}({name})", "do": f'say("{sign}{name}")'}
        for name in regions
        for event, sign in (("entered", "+"), ("left", "-"))
    }
    simulation = simulate(more=more, regions=regions, triggers=triggers)
    return simulation, lambda: list(simulation._runner.zone.bridge.records[0].said)


def random_region(rng):
    x, y, size = rng.uniform(10, 90), rng.uniform(5, 35), rng.uniform(0.1, 6)
    match rng.randrange(3):
        case 0:
            return {"rect": [x, y - 10, size / 4, 20]}
        case 1:
            return {"circle": [x, y, size]}
    teeth = [(0, 0), (3, 0), (3, 9), (2.5, 9), (2, 1), (1, 1), (0.5, 9), (0, 9)]
    return {"polygon": [[x + a * size / 3, y + b] for a, b in teeth]}


def borders_along(regions, corners):
    """List the borders that a path crosses, in order, as shapely finds them."""
    path, found = shapely.LineString(corners), []
    for name, region in regions.items():
        x, y, radius = region.get("circle", (0, 0, 0))
        left, top, width, height = region.get("rect", (0, 0, 0, 0))
        area = (
            shapely.Point(x, y).buffer(radius, quad_segs=4096)
            if radius
            else shapely.box(left, top, left + width, top + height)
            if width
            else shapely.Polygon(region["polygon"])
        )
        intersections = shapely.get_parts(path.intersection(area.boundary))
        along = sorted(path.project(each) for each in intersections if not each.is_empty)
        found += [(at, "+-"[index % 2] + name) for index, at in enumerate(along)]
    return [text for _, text in sorted(found)]


@pytest.mark.parametrize("seed", range(4))
def test_every_border_raises_its_event_in_order_at_any_speed(seed):
    rng = random.Random(seed)
    regions = {f"r{n}": random_region(rng) for n in range(20)}
    corners = [(1, 20), *((x, rng.uniform(1, 39)) for x in range(20, 81, 20)), (99, 20)]
    expected = borders_along(regions, corners)
    simulation, heard = border_logger(regions)
    assert len(expected) > 4
    for speed in (5, 37, 1000):
        before, hero = len(heard()), simulation.add_player(f"at{speed}", (1, 20), speed=speed)
        hero.do("; ".join(f"move_to({x!r}, {y!r})" for x, y in corners[1:]))
        simulation.expect(f"at{speed}.x == 99", within=60)
        simulation.step()
        assert heard()[before:] == expected


def test_the_path_goes_round_corners_and_not_through_the_wall():
    walled = "zones: {field: {map: {obstacles: [rect: [10, 0, 4, 20]]}}}"
    regions = {"chord": {"rect": [11, 0, 2, 19]}, "tip": {"rect": [11.9, 20, 0.2, 3]}}
    simulation, heard = border_logger(regions, walled)
    simulation.add_player("hero", (8, 10), speed=1000).move_to(16, 10)
    simulation.run(1)
    assert heard() == ["+tip", "-tip"]


def test_one_region_is_left_before_its_neighbour_is_entered():
    simulation, heard = border_logger(
        {"east": {"rect": [20, 0, 10, 40]}, "west": {"rect": [10, 0, 10, 40]}}
    )
    simulation.add_player("hero", (15, 5)).steer(1, 0)
    simulation.actors["hero"].move_to(25, 5)
    simulation.run(3)
    simulation.zone.do("teleport(hero, 15, 5)")
    simulation.step()
    assert heard() == ["+west", "-west", "+east", "-east", "+west"]


def test_one_who_leaves_the_game_has_still_crossed_what_it_ran_through():
    simulation, heard = border_logger({"line": {"rect": [10, 0, 0.1, 40]}})
    hero = simulation.add_player("hero", (9, 5), speed=100)
    hero.move_to(90, 5)
    assert hero.x > 11 and not heard()
    hero.leave_game()
    assert heard() == ["+line", "-line"]


GATED = """
player: {vars: {prizes: 0}, rules: [{event: entered(prize), do: prizes += 1}]}
zones:
  cave: {map: {size: [9, 9]}}
  field:
    portals: [{at: [12, 5], radius: 0.5, to: cave}]
    regions: {barrier: {rect: [10, 0, 0.2, 40]}, prize: {rect: [11, 10, 0.2, 30]}}
    triggers: {guard: {event: entered(barrier), do: "teleport(source, 2, 2)"}}
"""


def portals_entered(simulation, ticks):
    reports = [simulation._runner.zone.step() for _ in range(ticks)]
    return [portal.to for report in reports for portal in report.transfers.values()]


@pytest.mark.parametrize("y", [5, 20])
def test_a_rule_that_turns_a_runner_back_keeps_it_from_what_lies_beyond(y):
    simulation = simulate(more=GATED)
    hero = simulation.add_player("hero", (2, y), speed=150)
    hero.steer(1, 0)
    assert portals_entered(simulation, 2) == []
    assert hero.vars["prizes"] == 0 and hero.y == 2


@pytest.mark.parametrize("speed", [5, 33, 150])
@pytest.mark.parametrize("is_gated", [False, True])
def test_a_small_portal_is_stepped_into_once_at_any_speed(speed, is_gated):
    more = GATED.replace("teleport(source, 2, 2)", "cue(bell)") + "steer_seconds: 3\n"
    simulation = simulate(more=more if is_gated else more.replace("[10, 0,", "[60, 0,"))
    simulation.add_player("hero", (2, 5.3), speed=speed).steer(1, 0)
    assert portals_entered(simulation, 70) == ["cave"]


def test_one_who_appears_among_overlapping_portals_must_step_out_of_them_all():
    row = ", ".join(f"{{at: [{x}, 5], radius: 1, to: cave}}" for x in (10, 11, 12))
    simulation = simulate(
        more=f"zones: {{cave: {{map: {{size: [9, 9]}}}}, field: {{portals: [{row}]}}}}"
    )
    hero = simulation.add_player("hero", (10, 5))
    hero.move_to(15, 5)
    assert portals_entered(simulation, 40) == []
    hero.move_to(12, 5)
    assert portals_entered(simulation, 40) == ["cave"]


LAVA = """
effects: {burn: {duration: 30, damage: 1}}
steer_seconds: 3
zones: {field: {map: {terrain: {lava: {hazard: burn, areas: [%s]}}}}}
"""


@pytest.mark.parametrize("speed", [5, 13, 150])
def test_a_thin_hazard_harms_a_body_that_runs_across_it(speed):
    simulation = simulate(more=LAVA % "rect: [10.05, 0, 0.1, 40]")
    for index in range(5):
        simulation.add_player(f"p{index}", (2, 5), speed=speed).steer(1, 0)
    simulation.run(3)
    assert simulation.value("count(players, it.has_effect(burn))") == 5


def test_a_route_round_a_hazard_is_harmless():
    simulation = simulate(more=LAVA % "rect: [20, 10, 10, 20], circle: [50, 20, 7]")
    rng, hero = random.Random(1), simulation.add_player("hero", (2, 20), speed=60)
    for x in (38, 70, 2) * 6:
        hero.move_to(x, rng.uniform(8, 32))
        simulation.run(2)
        assert hero.x == pytest.approx(x) and not simulation.value("hero.has_effect(burn)")


def test_borders_are_still_met_after_a_crash():
    simulation, _ = border_logger({"line": {"rect": [10, 0, 0.1, 40]}})
    heroes = [simulation.add_player(name, (5, 5), speed=100) for name in ("ann", "bob")]
    simulation.step()
    simulation._runner.zone = crashed(simulation._runner.zone)
    for hero in heroes:
        hero.move_to(90, 5)
        simulation.run(1)
    assert simulation._runner.zone.bridge.records[0].said == ["+line", "-line"] * 2


def test_a_zone_with_no_region_portal_or_hazard_keeps_no_paths():
    tables = simulate()._runner.zone.tables
    assert (len(tables.sweeps), len(tables.path_owners)) == (0, 0)
