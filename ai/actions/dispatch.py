"""The table of all actions, by name and by number, and the kernels that check and run one."""

from ai.actions.combat import attacks, effects, projectiles, spellbook
from ai.actions.decisions import brain_state, goap, minimax, neural_network
from ai.actions.environment import breeding, doors_and_influence, summons, zone_travel
from ai.actions.items import exchange, inventory, trade
from ai.actions.movement import (
    basic_moves,
    cover,
    direct_input,
    facing,
    patrol,
    steering_behaviours,
    tracking,
    travel,
)
from ai.actions.social import interaction, party, speech, squad_member, squad_orders
from ai.core.event_limits import ACTION_WORK, can_send, charge_as_relay, is_relay
from ai.core.problems import Problem, ProblemSite, report_problem
from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, collect_words
from ai.core.zone import AiZone
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.table_builder import index_by_name
from world.entities.dirty_flags import mark_dirty
from world.entities.role_lists import CONTROLLERS
from world.jit import Switch, compiled, kernel
from world.state.records.brains import Task


@kernel
def _no_check(zone: AiZone, row: int, task: Task) -> int:
    return Outcome.RUNNING.value


ACTIONS = collect_words(
    *(interaction, effects, party, inventory, exchange, attacks, brain_state, basic_moves, speech),
    *(doors_and_influence, direct_input, summons, trade, travel, zone_travel),
    *(
        squad_orders,
        steering_behaviours,
        squad_member,
        patrol,
        cover,
        projectiles,
        tracking,
        facing,
    ),
    *(goap, breeding, neural_network, minimax, spellbook),
)
ACTION_NUMBERS = index_by_name(ACTIONS)
IS_INSTANT = tuple(word.is_instant for word in ACTIONS.values())
SKIPS_DIRTY_FLAG = tuple(word.skips_dirty_flag for word in ACTIONS.values())
SENDS_EVENTS = tuple(WordFlag.SENDS_EVENTS in word.flags for word in ACTIONS.values())
_ALLOWED_ROLES = tuple(
    sum(word.allows_role(role) << role for role in Role) for word in ACTIONS.values()
)
GOTO, GO_HOME = ACTION_NUMBERS["goto"], ACTION_NUMBERS["go_home"]
ACHIEVE, OBEY = ACTION_NUMBERS["achieve"], ACTION_NUMBERS["obey"]
SIGNAL, WHISPER = ACTION_NUMBERS["signal"], ACTION_NUMBERS["whisper"]

_run = Switch([word.run for word in ACTIONS.values()])
_check = Switch([word.check or _no_check for word in ACTIONS.values()])


@kernel
def check_action(zone: AiZone, row: int, task: Task) -> int:
    if not _ALLOWED_ROLES[task.action] >> zone.entities[row].role & 1:
        return Outcome.NOT_ALLOWED.value
    outcome: int = _check(task.action, zone, row, task)
    return outcome


@kernel
def run_action(zone: AiZone, row: int, task: Task) -> int:
    """Run a task's action once and return its `Outcome`. A task that has not started is checked."""
    outcome: int = Outcome.RUNNING.value if task.started else check_action(zone, row, task)
    sends, work = (
        outcome == Outcome.RUNNING and SENDS_EVENTS[task.action],
        zone.clock.broadcast_work,
    )
    if sends and not (
        can_send(zone, row, int(task.rule)) or _is_exempt_from_limit(zone, row, task)
    ):
        outcome = Outcome.NO_ROOM.value
    if outcome == Outcome.RUNNING:
        if not SKIPS_DIRTY_FLAG[task.action]:
            mark_dirty(zone, row)
            mark_dirty(zone, subject_row(zone, row, task.subject))
        outcome = _run(task.action, zone, row, task)
        if sends:
            zone.clock.broadcast_work += ACTION_WORK
            if is_relay(zone, row, int(task.rule)):
                charge_as_relay(zone, work)
    if outcome == Outcome.NO_ROOM and task.step >= 0:
        report_problem(
            zone, row, Problem.NO_ROOM.value, ProblemSite.STEP.value, int(task.step), 0.0
        )
    return outcome


@compiled
def _is_exempt_from_limit(zone: AiZone, row: int, task: Task) -> bool:
    """Return whether a send is exempt from the tick's limit on sent events.

    A send to a single mob cannot cause an event storm, unless it answers another send. A send to
    `each(...)` is checked by `run_instant_step`.
    """
    is_to_one = task.action == WHISPER or (
        task.action == SIGNAL and subject_row(zone, row, task.subject) != zone.lists[CONTROLLERS, 0]
    )
    return is_to_one and not is_relay(zone, row, int(task.rule))
