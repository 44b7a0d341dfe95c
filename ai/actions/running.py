"""Runs the task lists of those entities that have something due this tick."""

from ai.actions.dispatch import ACTION_NUMBERS, check_action, run_action
from ai.brains.states import MAX_SWITCHES, rest_rule
from ai.routing import request_route
from ai.zone import ThinkingZone
from world.catalog import NEVER
from world.compiled import compiled, kernel
from world.entities import NOBODY, is_player
from world.events import TASK_FAILED, raise_event, wake_brain
from world.journal import What, record
from world.legs import MOMENT, now
from world.outcomes import Outcome
from world.tasks import ENGINE, ENTRY, Insertion, finish_task, make_room, write_task
from world.zone import Task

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
    route, switches = zone.routes[row], 0
    for _ in range(MAX_CALLS):
        if not zone.agendas[row].task_count:
            zone.act_at[row] = NEVER
            return
        zone.act_at[row] = 0.0
        task = zone.tasks[0, row]
        switches += task.action == GOTO
        if switches > MAX_SWITCHES:
            zone.counters.switches_capped += 1
            return
        outcome = _perform(zone, row, task)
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
def _perform(zone: ThinkingZone, row: int, task: Task) -> int:
    outcome = Outcome.RUNNING.value
    if not task.started:
        task.since = now(zone, row)
        outcome = check_action(task.action, (zone, row, task))
    if outcome == Outcome.RUNNING:
        outcome = run_action(task.action, (zone, row, task))
    return outcome


@compiled
def _conclude(zone: ThinkingZone, row: int, outcome: int) -> None:
    agenda, action, rule = zone.agendas[row], zone.tasks[0, row].action, zone.tasks[0, row].rule
    finish_task(zone, row)
    if outcome == Outcome.DONE:
        sequence_ended = not agenda.task_count or zone.tasks[0, row].rule != rule
        if not agenda.task_count or (sequence_ended and zone.minds[row].event_count):
            wake_brain(zone, row)
    elif is_player(zone, row):
        record(zone, What.TASK_FAILED, row, outcome, action, 0.0)
    else:
        _abandon_sequence(zone, row, rule)
        rest_rule(zone, row, rule)
        raise_event(zone, row, TASK_FAILED, NOBODY)
        wake_brain(zone, row)
        if outcome == Outcome.GAVE_UP:  # the failed task has left a slot free
            write_task(zone, row, make_room(zone, row, 1, Insertion.FRONT.value), GO_HOME, ENGINE)


@compiled
def _abandon_sequence(zone: ThinkingZone, row: int, rule: int) -> None:
    """Where no rule would move the mob on, the sequence's closing `goto` still happens."""
    stranded = not zone.program.states[zone.minds[row].state].recovers
    while zone.agendas[row].task_count and zone.tasks[0, row].rule == rule:
        if stranded and rule == ENTRY and zone.tasks[0, row].action == GOTO:
            return
        finish_task(zone, row)
