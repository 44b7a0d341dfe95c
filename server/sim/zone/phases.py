"""The parts of a step that belong to optional features. A zone without one pays only a test."""

from ai.brains.think_loop import start_new_brains
from ai.combat.ground_areas import update_ground_areas
from ai.combat.projectiles import update_projectiles
from ai.core.zone import AiZone
from ai.ecology.needs_and_age import update_needs_and_age
from ai.lod.dormancy import update_dormancy
from ai.perception.hearing import listen_for_enemies
from ai.perception.trails import update_trails
from ai.players.hazards import apply_hazards
from ai.steering.avoidance import avoid_collisions
from ai.steering.neighbours import cache_headings
from world.entities.role_lists import PROJECTILES
from world.jit import kernel
from world.movement.facing import update_facings
from world.movement.history import record_positions


@kernel
def run_hazards(zone: AiZone) -> None:
    if zone.catalog.settings.has_hazard_effects:
        apply_hazards(zone)


@kernel
def run_dormancy(zone: AiZone) -> None:
    if len(zone.dormancies):
        update_dormancy(zone)


@kernel
def run_needs_and_age(zone: AiZone) -> None:
    if len(zone.lives):
        update_needs_and_age(zone)


@kernel
def run_hearing(zone: AiZone) -> None:
    if zone.catalog.settings.has_hearing:
        listen_for_enemies(zone)


@kernel
def prepare_steering(zone: AiZone) -> None:
    if len(zone.steering_states):
        cache_headings(zone)


@kernel
def run_local_avoidance(zone: AiZone) -> None:
    if zone.catalog.settings.gives_way:
        avoid_collisions(zone)


@kernel
def move_projectiles(zone: AiZone) -> None:
    """A new projectile's brain starts before it flies, since it may hit something at once."""
    if zone.list_lengths[PROJECTILES]:
        start_new_brains(zone)
        update_projectiles(zone)


@kernel
def run_ground_areas(zone: AiZone) -> None:
    if zone.clock.ground_area_count:
        update_ground_areas(zone)


@kernel
def turn_bodies(zone: AiZone) -> None:
    if len(zone.facings):
        update_facings(zone)


@kernel
def record_history(zone: AiZone) -> None:
    if len(zone.past_positions):
        record_positions(zone)
    if len(zone.trail_states):
        update_trails(zone)
