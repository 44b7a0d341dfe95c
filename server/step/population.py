"""Who is in the zone: mobs fill their berths, and players arrive, revive and leave."""

from ai.brains.interpreter import begin_thought
from ai.brains.states import enter_state
from ai.brains.thinking import schedule_thought
from ai.navigation.locating import ANY_PART, nearest_spot, part_at, spot_by_area
from ai.walking import exactly, random_point_near
from ai.zone import ThinkingZone, chart_of
from world.catalog import NEVER, NONE, PLAYER
from world.chance import draw
from world.combat import regenerate
from world.compiled import compiled, kernel
from world.entities import kind_of
from world.legs import move_bodies, place
from world.lives import begin_life, release_row, take_row
from world.neighbours import index_neighbours


@kernel
def run_timers(zone: ThinkingZone) -> None:
    tick = zone.clock.tick
    for berth in range(len(zone.berths)):
        if zone.berths[berth].due_at <= tick:
            _spawn(zone, berth)
    for row in range(zone.clock.rows_used):
        if zone.revive_at[row] <= tick:
            _begin_at_entry(zone, row)
    regenerate(zone)


@kernel
def settle(zone: ThinkingZone) -> None:
    """Bring positions, and their index, to the end of the step. Doing it twice is harmless."""
    move_bodies(zone)
    index_neighbours(zone)


@kernel
def admit(zone: ThinkingZone, character: int) -> int:
    """Returns the player's row. The caller has checked that there is room."""
    row = take_row(zone, PLAYER, NONE)
    zone.entities[row].id = character
    _begin_at_entry(zone, row)
    return row


@kernel
def dismiss(zone: ThinkingZone, row: int) -> None:
    release_row(zone, row)


@compiled
def _begin_at_entry(zone: ThinkingZone, row: int) -> None:
    begin_life(zone, row)
    settings = zone.catalog.settings
    if settings.entry_anywhere:  # on the largest part only, so that nobody starts walled in
        _put_anywhere(zone, row, chart_of(zone, row).mesh.area.main_part)
    else:
        _put_near(zone, row, settings.entry_x, settings.entry_y, 0.0)


@compiled
def _spawn(zone: ThinkingZone, berth: int) -> None:
    zone.berths[berth].due_at = NEVER
    spawn = zone.catalog.spawns[zone.berths[berth].spawn]
    row = take_row(zone, spawn.kind, berth)
    begin_life(zone, row)
    zone.entities[row].id = 2 * zone.entities[row].handle
    if spawn.anywhere:
        _put_anywhere(zone, row, chart_of(zone, row).mesh.area.whole)
    else:
        _put_near(zone, row, spawn.x, spawn.y, spawn.spread)
    brain = kind_of(zone, row).brain
    if brain != NONE:
        begin_thought(zone)
        enter_state(zone, row, zone.program.starting_states[brain])
        schedule_thought(zone, row)
        # A slow thinker should not stand dumb for its whole first period.
        soon = zone.clock.tick + 1 + row % zone.catalog.settings.tick_rate
        zone.think_at[row] = min(zone.think_at[row], soon)


@compiled
def _put_anywhere(zone: ThinkingZone, row: int, area: float) -> None:
    mesh = chart_of(zone, row).mesh
    spot = spot_by_area(mesh, area * draw(zone, row), draw(zone, row), draw(zone, row))
    _make_home(zone, row, spot.x, spot.y)


@compiled
def _put_near(zone: ThinkingZone, row: int, x: float, y: float, spread: float) -> None:
    mesh = chart_of(zone, row).mesh
    spot = nearest_spot(mesh, x, y, ANY_PART)
    x, y = exactly(spot, x, y)
    if spread > 0:
        x, y = random_point_near(zone, row, mesh, part_at(mesh, spot), x, y, spread)
    _make_home(zone, row, x, y)


@compiled
def _make_home(zone: ThinkingZone, row: int, x: float, y: float) -> None:
    place(zone, row, x, y)
    zone.entities[row].home_x, zone.entities[row].home_y = x, y
