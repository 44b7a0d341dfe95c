"""Calling a Python routine from compiled code, and applying its results."""

import ctypes
import math
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, Protocol

from ai.actions.dispatch import ACTION_NUMBERS, run_action
from ai.brains.sequences import run_or_queue_order
from ai.core.program import PERFORM_REQUEST
from ai.core.zone import AiZone
from ai.scripting.bound_actions import stage_action
from ai.scripting.guard import ScriptGuard, ScriptStopped
from ai.scripting.handles import Event, Mob, ScriptCall
from ai.scripting.loader import error_line, format_error
from ai.scripting.routines import ActorLog, Routine, RoutineType, TrainingExample
from ai.scripting.value_codec import ValueCodec
from ai.scripting.watchdog import ScriptTimeout
from world.content.resolved.kinds import KindEntry, kind_label
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import ValueType
from world.entities.handles import last_handle
from world.events.event_types import EVENTS
from world.jit import PythonFunction, kernel
from world.parsing.diagnostics import Diagnostic

MAX_ERRORS = 100  # errors kept per step; past that, only the first for each line
_EVENT_TYPES = {
    "amount": ValueType.NUMBER,
    "text": ValueType.TEXT,
    "attacker": ValueType.ENTITY,
    "victim": ValueType.ENTITY,
}


class RequestPerformer(Protocol):
    """An `ai.data.runtime.DataRuntime`, as far as the bridge knows it."""

    def perform(self, row: int, request: float) -> int: ...


class ScriptBridge:
    def __init__(
        self,
        values: ValueCodec,
        roster: list[KindEntry],
        routines: list[Routine],
        read_errors: Callable[[], list[Diagnostic]],
        data: RequestPerformer,
    ) -> None:
        """`read_errors` returns the run-time errors that kernels recorded since its last call."""
        self.values, self.roster, self.routines = values, roster, routines
        self._read_errors, self._data = read_errors, data
        self.records: defaultdict[int, ActorLog] = defaultdict(ActorLog)  # by id; 0 has everyone's
        self.examples: list[TrainingExample] | None = None  # collected only if a caller sets a list
        self.guard = ScriptGuard(values.zone)
        self._errors: list[Diagnostic] = []
        self._escaped: BaseException | None = None
        self._callback = PythonFunction(self._answer)
        values.zone.scratch.context.python = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def collect_errors(self) -> list[Diagnostic]:
        """Return and clear the errors of scripts and rules since the last call.

        An exception that came from neither, such as Ctrl-C, is raised here.
        """
        self.add_errors(self._read_errors())
        errors, escaped, self._errors, self._escaped = self._errors, self._escaped, [], None
        if escaped:
            raise escaped
        return errors

    def add_errors(self, errors: list[Diagnostic]) -> None:
        """Keep errors for the next `collect_errors`."""
        self._errors += errors

    def _answer(self, number: int, row: int) -> float:
        """Run a routine for compiled code. Exceptions cannot pass through that, so defer them."""
        scratch = self.values.zone.scratch
        try:
            if number == PERFORM_REQUEST:
                return self._data.perform(row, scratch.stack[scratch.context.top])
            routine = self.routines[number]
            numbers = scratch.stack[scratch.context.top :][: len(routine.types)].tolist()
            if routine.type is RoutineType.DATA:
                return float(routine.word.run(self._data, row, *numbers))
            return self._call(routine, row, list(zip(numbers, routine.types, strict=True)))
        except ActionFailed as failure:
            scratch.context.failed = scratch.context.failed or failure.outcome
            return 0.0
        except BaseException as error:
            self.defer_exception(error)
            return 0.0

    def defer_exception(self, error: BaseException) -> None:
        # A timeout here belongs to an outer call, which is being stopped too.
        if not isinstance(error, ScriptTimeout):
            self._escaped = self._escaped or error

    def _call(self, routine: Routine, row: int, values: list[tuple[float, ValueType]]) -> float:
        call, word = ScriptCall(self.values, self.roster), routine.word
        if routine.type in (RoutineType.MESSAGE, RoutineType.TEMPLATE):
            convert = (
                self.values.display if routine.type is RoutineType.TEMPLATE else self.values.plain
            )
            text = word.run(*(convert(*each) for each in values))
            return math.nan if text is None else self.values.number_for(text)
        if routine.type is RoutineType.ACTION and self.values.zone.scratch.context.failed:
            return 0.0  # one of its arguments has failed
        if routine.type is RoutineType.EXAMPLE:
            if self.examples is not None:
                self.examples.append(word.run(*(self.values.plain(*each) for each in values)))
            return Outcome.DONE
        arguments: list[Any] = [call.decode(*each) for each in values]
        if routine.file:
            return self._run_script(routine, call, row, arguments)
        if routine.type is RoutineType.RECORD:
            arguments[0] = self.records[
                self.values.client_id(int(values[0][0])) if values[0][0] else -1
            ]
        return self.values.encode(word.run(*arguments), word.result or ValueType.TRUTH, row)

    def _run_script(
        self, routine: Routine, call: ScriptCall, row: int, arguments: list[Any]
    ) -> float:
        word, handle = routine.word, _last_handle(self.values.zone, row)
        if routine.type is not RoutineType.CONDITION:
            call.actor = handle
        if routine.type is RoutineType.HANDLER:
            arguments = [self._event(call, routine.event)]
        try:
            result = self.guard.run(routine, word.run, Mob(call, handle), *arguments)
            if result is None and word.result is ValueType.TRUTH:
                raise TypeError("it returned nothing, and should return True or False")
            result = bool(result) if word.result is ValueType.TRUTH else result
            answer = call.encode(result, word.result, row) if word.result else 0.0
        except (Exception, SystemExit) as error:
            call.restore_rolls()
            self.report(routine, row, error)
            return 0.0
        finally:
            call.has_returned = True
        outcome = self._commit(call, row)
        return answer if word.result else outcome

    def _event(self, call: ScriptCall, name: str) -> Event:
        context, gives = self.values.zone.scratch.context, EVENTS[name].gives
        details = {n: call.decode(context.detail, t) for n, t in _EVENT_TYPES.items() if n in gives}
        if "item" in gives:
            details["item"] = call.decode(context.which, ValueType.ITEM)
        return Event(name, call.decode(context.source, ValueType.ENTITY), **details)

    def _commit(self, call: ScriptCall, row: int) -> int:
        """Apply a call's buffered actions and writes in order, and return the outcome.

        As in any sequence, an action that fails or that removes the mob ends the rest. A call that
        uses `refuse` does nothing else.
        """
        zone, assignments = self.values.zone, deque(call.assignments)
        handle = zone.entities[row].handle if call.orders else 0
        if refusals := [each for each in call.orders if each.action == ACTION_NUMBERS["refuse"]]:
            return refusals[0].choice
        for done in range(len(call.orders) + 1):
            while assignments and assignments[0][0] == done:
                stage_action(zone, assignments.popleft()[1])
                _apply_write(zone, row)
            if done < len(call.orders):
                stage_action(zone, call.orders[done])
                outcome = run_or_queue_order(zone, row)
                if outcome != Outcome.DONE:
                    return outcome
                zone.scratch.context.acted = True
                if zone.entities[row].handle != handle:
                    break
        return Outcome.DONE

    def report(self, routine: Routine, row: int, error: BaseException) -> None:
        zone = self.values.zone
        zone.scratch.context.failed = Outcome.SCRIPT_ERROR
        zone.counters.script_errors += 1
        if not routine.file:
            return
        stopped = error if isinstance(error, ScriptStopped) else None
        line = stopped.line if stopped else error_line(error, routine.file) or routine.line
        places = ((each.file, each.line) for each in self._errors)
        if len(self._errors) < MAX_ERRORS or (routine.file, line) not in places:
            kind = kind_label(self.roster[zone.entities[row].kind])
            message = f"{stopped or format_error(error)} (in {routine.word.name}, for {kind})"
            self._errors.append(Diagnostic(routine.file, line, message))


@kernel
def _apply_write(zone: AiZone, row: int) -> None:
    """Apply a staged write at once, without waiting behind the tasks that the call has queued."""
    zone.scratch.external_task.started, zone.scratch.context.acted = False, True
    run_action(zone, row, zone.scratch.external_task)


@kernel
def _last_handle(zone: AiZone, row: int) -> int:
    return last_handle(zone, row)
