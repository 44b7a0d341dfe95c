"""Run-time errors in a world's rules. Kernels record them, and the step reports each by line.

To add an error, give it a member of `Problem` and a line in `MESSAGES`, and call `report_problem`.
The records are scratch: they change no state, and `ai.explain.runtime_errors` empties them in every
step.
"""

from enum import IntEnum, auto

from ai.core.zone import AiZone
from world.core.constants import NONE
from world.entities.handles import row_even_if_dead
from world.jit import kernel


class Problem(IntEnum):
    UNKNOWN_NUMBER = 0
    UNKNOWN_PASSED_ON = auto()
    TOO_LARGE = auto()
    TOO_LONG = auto()
    NO_ROOM = auto()
    TOO_MANY_MEMBERS = auto()
    TOO_MANY_TASKS = auto()
    TRANSACTION_FAILED = auto()


class ProblemSite(IntEnum):
    """Which table of `ai.core.program` a problem's index refers to.

    A negative index, such as that of a client's command or of a state's entry, is reported at the
    line of the entity's kind.
    """

    RULE = 0  # as `Task.rule` and `ThinkContext.origin`
    STEP = auto()  # as `Task.step`
    CODE = auto()  # an `Op.CHECK`


# `what` is the source text of the action or expression, or "this rule". `value` comes from the
# kernel, and `reason` is that value as an `Outcome`.
# A warning is logged, and shown if a scenario fails. Any other problem fails the scenario.
MESSAGES = {
    Problem.UNKNOWN_NUMBER: "{what} is unknown or infinite",
    Problem.UNKNOWN_PASSED_ON: "warning: {what} is unknown or infinite",
    Problem.TOO_LARGE: "{what} is beyond ±{value:,.0f}",
    Problem.TOO_LONG: "warning: {what} is too long once it is filled in",
    Problem.NO_ROOM: "warning: {what} failed with `no_room`, at one of the zone's limits",
    Problem.TOO_MANY_MEMBERS: "groups within filters had over {value:,.0f} members in one think",
    Problem.TOO_MANY_TASKS: "warning: {what} failed with `too_many_tasks`: the task list is full",
    Problem.TRANSACTION_FAILED: "warning: this transaction failed with `{reason}`",
}


@kernel
def report_problem(
    zone: AiZone, row: int, problem: int, site: int, index: int, value: float
) -> None:
    """Record a problem, once per site in each step, so that a crowd does not fill the table."""
    problems, counter = zone.scratch.problems, zone.scratch.problem_count
    for each in range(counter.count):
        entry = problems[each]
        if entry.index == index and entry.site == site and entry.problem == problem:
            return
    if counter.count < len(problems):
        entry, it = problems[counter.count], row_even_if_dead(zone, zone.scratch.context.it)
        entry.problem, entry.site, entry.index, entry.value = problem, site, index, value
        entry.kind = zone.entities[row].kind
        entry.kind_of_it = NONE if it == NONE else zone.entities[it].kind
        counter.count += 1
