"""Run-time errors in a world's rules. A kernel notes one, and the step's report has it by line.

To add a sort, give it a member of `Problem` and a line in `MESSAGES`, and call `report_problem`.
The notes are scratch: they change no state, and `ai.explain.runtime_errors` empties them each step.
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


class ProblemSite(IntEnum):
    """The table of `ai.core.program` that a problem's index is into. With an index below 0, as that of
    a client's command or of a state's entry, the line is that of the entity's kind."""

    RULE = 0  # as `Task.rule` and `ThinkContext.origin`
    STEP = auto()  # as `Task.step`
    CODE = auto()  # an `Op.CHECK`


# `what` is the action or the expression as it is written, or "this rule". `value` is the kernel's.
# A warning is logged, and shown with a scenario's failure. Any other fails the scenario too.
MESSAGES = {
    Problem.UNKNOWN_NUMBER: "{what} is unknown or infinite",
    Problem.UNKNOWN_PASSED_ON: "warning: {what} is unknown or infinite",
    Problem.TOO_LARGE: "{what} is beyond ±{value:,.0f}",
    Problem.TOO_LONG: "warning: {what} is too long once it is filled in",
    Problem.NO_ROOM: "warning: {what} failed with `no_room`, at one of the zone's limits",
    Problem.TOO_MANY_MEMBERS: "groups within filters had over {value:,.0f} members in one think",
    Problem.TOO_MANY_TASKS: "warning: {what} failed with `too_many_tasks`: the task list is full",
}


@kernel
def report_problem(
    zone: AiZone, row: int, problem: int, site: int, index: int, value: float
) -> None:
    """A step keeps the first of each problem at each site, so a whole crowd may note the same."""
    problems, tally = zone.scratch.problems, zone.scratch.problem_count
    for each in range(tally.count):
        noted = problems[each]
        if noted.index == index and noted.site == site and noted.problem == problem:
            return
    if tally.count < len(problems):
        noted, it = problems[tally.count], row_even_if_dead(zone, zone.scratch.thought.it)
        noted.problem, noted.site, noted.index, noted.value = problem, site, index, value
        noted.kind = zone.entities[row].kind
        noted.kind_of_it = NONE if it == NONE else zone.entities[it].kind
        tally.count += 1
