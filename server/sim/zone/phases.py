"""The phases of a step, in order. A zone without an optional feature pays only a test for it.

commands → timers → perception → brains → routes → tasks → movement → deaths
→ player events → positions
"""

from ai.brains.squad_update import update_squads
from ai.brains.task_runner import run_tasks
from ai.brains.think_loop import run_brains, start_new_brains
from ai.combat.ground_areas import update_ground_areas
from ai.combat.projectiles import update_projectiles
from ai.core.zone import AiZone
from ai.ecology.needs_and_age import update_needs_and_age
from ai.lod.dormancy import update_dormancy
from ai.movement.influence_maps import spread_influence
from ai.movement.path_requests import process_route_requests
from ai.perception.aggro import scan_for_enemies
from ai.perception.hearing import listen_for_enemies
from ai.perception.hostility import update_hostility
from ai.perception.trails import update_trails
from ai.players.events import update_players
from ai.players.hazards import apply_hazards
from ai.players.region_crossings import find_portals
from ai.players.targeting import expire_player_targets
from ai.steering.avoidance import avoid_collisions
from ai.steering.neighbours import cache_headings
from server.sim.lifecycle.death import remove_dead
from server.sim.lifecycle.timers import run_timers
from server.sim.zone.checkpoint_selection import clear_stale_dirty_flags
from world.entities.role_lists import PROJECTILES
from world.jit import kernel
from world.movement.facing import update_facings
from world.movement.history import record_positions
from world.movement.spatial_grid import update_positions


@kernel
def timers_phase(zone: AiZone) -> None:
    """Respawns, effects, regeneration and whatever else time alone changes."""
    run_timers(zone)
    clear_stale_dirty_flags(zone)
    spread_influence(zone)
    if zone.catalog.settings.has_hazard_effects:
        apply_hazards(zone)
    if len(zone.dormancies):
        update_dormancy(zone)
    if len(zone.lives):
        update_needs_and_age(zone)
    start_new_brains(zone)


@kernel
def perception_phase(zone: AiZone) -> None:
    """Mobs see and hear their enemies, and squads count their members."""
    update_hostility(zone)
    scan_for_enemies(zone)
    if zone.catalog.settings.has_hearing:
        listen_for_enemies(zone)
    update_squads(zone)


@kernel
def tasks_phase(zone: AiZone) -> None:
    """Find the routes that were asked for, within the tick's budget. Then mobs and players act."""
    process_route_requests(zone)
    if len(zone.steering_states):
        cache_headings(zone)
    run_tasks(zone)


@kernel
def movement_phase(zone: AiZone) -> None:
    """Whatever moves other than by walking its route. Then ground areas hit."""
    if zone.catalog.settings.gives_way:
        avoid_collisions(zone)
    if zone.list_lengths[PROJECTILES]:
        start_new_brains(zone)  # a new projectile may hit something at once
        update_projectiles(zone)
    if zone.clock.ground_area_count:
        update_ground_areas(zone)
    if len(zone.facings):
        update_facings(zone)


@kernel
def deaths_phase(zone: AiZone) -> None:
    """Remove the dead. Then the world's rules react to what happened to each player."""
    expire_player_targets(zone)
    remove_dead(zone)
    update_players(zone)
    start_new_brains(zone)


@kernel
def positions_phase(zone: AiZone) -> None:
    """Bring every body to where it is at the end of the tick."""
    update_positions(zone)
    if len(zone.past_positions):
        record_positions(zone)
    if len(zone.trail_states):
        update_trails(zone)
    zone.outbox.in_portals.count = find_portals(zone) if len(zone.sweeps) else 0


@kernel
def run_phases(zone: AiZone) -> None:
    timers_phase(zone)
    perception_phase(zone)
    run_brains(zone)  # the mobs that are due to think run their rules, which queue tasks
    tasks_phase(zone)
    movement_phase(zone)
    deaths_phase(zone)
    positions_phase(zone)


# The same phases, for a caller that times each. The labels are those of the metrics.
PHASES = (
    ("timers", timers_phase),
    ("perception", perception_phase),
    ("brains", run_brains),
    ("tasks", tasks_phase),
    ("motion", movement_phase),
    ("tidings", deaths_phase),
    ("positions", positions_phase),
)
