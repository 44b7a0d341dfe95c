"""Runs the task lists of those entities that have something due this tick."""

from ai.actions.dispatch import ACTION_NUMBERS, check_action, run_action
from ai.navigation.locating import ANY_PART, locate, nearest_spot, part_at
from ai.routing import request_route
from ai.subjects import subject_row
from ai.zone import ThinkingZone, ground_of
from world.catalog import NEVER, NONE
from world.compiled import compiled, kernel
from world.entities import NOBODY, is_player, row_of
from world.events import TASK_FAILED, raise_event, wake_brain
from world.journal import What, record
from world.legs import MOMENT, now
from world.outcomes import Outcome
from world.tasks import ENTRY, Insertion, finish_task, make_room, write_task
from world.threat import choose_target, drop_threat, threat_slot

MAX_CALLS = 48  # of actions, for one entity in one tick; what is left goes on in the next
GOTO, GO_HOME = ACTION_NUMBERS["goto"], ACTION_NUMBERS["go_home"]


@kernel
def run_tasks(zone: ThinkingZone) -> None:
    due = zone.clock.tick + MOMENT
    for row in range(zone.clock.rows_used):
        if zone.act_at[row] <= due:
            _run(zone, row)


@compiled
def _run(zone: ThinkingZone, row: int) -> None:
    route = zone.routes[row]
    for _ in range(MAX_CALLS):
        if not zone.agendas[row].task_count:
            zone.act_at[row] = NEVER
            return
        zone.act_at[row] = 0.0
        task = zone.tasks[0, row]
        outcome = Outcome.RUNNING.value
        if not task.started:
            task.since = now(zone, row)
            outcome = check_action(task.action, (zone, row, task))
        if outcome == Outcome.RUNNING:
            outcome = run_action(task.action, (zone, row, task))
        if outcome == Outcome.SWITCHED:
            continue
        task.started = True
        if outcome != Outcome.RUNNING:
            _conclude(zone, row, outcome)
        elif route.wanted and not route.queued:
            request_route(zone, row)
        else:
            return
    zone.act_at[row] = 0.0


@compiled
def _conclude(zone: ThinkingZone, row: int, outcome: int) -> None:
    task, agenda = zone.tasks[0, row], zone.agendas[row]
    action, rule, subject = task.action, task.rule, task.subject
    finish_task(zone, row)
    if outcome != Outcome.DONE and is_player(zone, row):
        record(zone, What.TASK_FAILED, row, outcome, action, 0.0)
    elif outcome != Outcome.DONE:
        _abandon_sequence(zone, row, rule)
        raise_event(zone, row, TASK_FAILED, NOBODY)
        if outcome == Outcome.UNREACHABLE:
            _give_up_on(zone, row, subject_row(zone, row, subject))
    sequence_ended = not agenda.task_count or zone.tasks[0, row].rule != rule
    if not agenda.task_count or (sequence_ended and zone.minds[row].event_count):
        wake_brain(zone, row)


@compiled
def _abandon_sequence(zone: ThinkingZone, row: int, rule: int) -> None:
    """A state with no rules has no other way out, so there a closing `goto` still happens."""
    stranded = zone.program.states[zone.minds[row].state].rule_count == 0
    while zone.agendas[row].task_count and zone.tasks[0, row].rule == rule:
        if stranded and zone.tasks[0, row].action == GOTO:
            return
        finish_task(zone, row)


@compiled
def _give_up_on(zone: ThinkingZone, row: int, victim: int) -> None:
    """Turn to a foe that can be reached or else go home, so that no mob is a free kill."""
    slot = threat_slot(zone, row, zone.entities[victim].handle)
    if slot != NONE:
        drop_threat(zone, row, slot)
    choose_target(zone, row)
    if not _can_reach_a_foe(zone, row):
        first = make_room(zone, row, 1, Insertion.FRONT.value)
        write_task(zone, row, first, GO_HOME, ENTRY)  # the failed task has left a slot free


@compiled
def _can_reach_a_foe(zone: ThinkingZone, row: int) -> bool:
    mesh, body = ground_of(zone, row).mesh, zone.bodies[row]
    part = part_at(mesh, nearest_spot(mesh, body.x, body.y, ANY_PART))
    for slot in range(zone.minds[row].threat_count):
        foe = zone.bodies[row_of(zone, zone.threats[slot, row].handle)]
        if zone.entities[row].speed > 0 and part_at(mesh, locate(mesh, foe.x, foe.y)) == part:
            return True
    return False
