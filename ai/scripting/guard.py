"""Failing the script calls that run too long, in a form that a recording can replay.

A call that is stopped leaves the state as if it had never been made. So to replay a step, it is
enough to know the call from which each function started to fail.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ai.core.zone import AiZone
from ai.scripting.routines import Routine
from ai.scripting.watchdog import MIN_SECONDS, CallTimer, ScriptTimeout, call_seconds, now
from world.jit import raw

Result = TypeVar("Result")

CALLS_PER_STEP = 2  # a function's time limit for one step, as a multiple of the limit for one call
# After a stop, the limits shrink to this share for the rest of the step, because many functions
# may share one endless loop.
LIMIT_AFTER_STOP = 0.25
FIRST_SUSPENSION_SECONDS = 10
MAX_SUSPENSION_SECONDS = 640


class StopScript(NamedTuple):
    """An input of a step: the function fails from the call with that number on."""

    function: str
    call: int  # from 0, in this step
    line: int  # for the message


class ScriptStopped(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class _Suspension(NamedTuple):
    until: float
    seconds: int
    line: int


class CircuitBreaker:
    """Suspends a function that was stopped, for twice as long each time.

    A server's zones share one circuit breaker.
    """

    def __init__(self) -> None:
        # A function that was stopped between steps, such as for an explanation, is suspended only
        # between steps. A replay is not told of that stop, and may be stopped there too.
        self._latest: dict[tuple[str, bool], _Suspension] = {}

    def add(self, function: str, is_in_step: bool, line: int) -> int:
        """Suspend the function, and return for how many seconds."""
        last, seconds = self._latest.get((function, is_in_step)), FIRST_SUSPENSION_SECONDS
        if last and now() < last.until + MAX_SUSPENSION_SECONDS:
            seconds = min(2 * last.seconds, MAX_SUSPENSION_SECONDS)
        self._latest[function, is_in_step] = _Suspension(now() + seconds, seconds, line)
        return seconds

    def suspended_line(self, function: str, is_in_step: bool) -> int | None:
        """Return the line at which the function was stopped, or None if it is not suspended."""
        found = (self._latest.get((function, each)) for each in (True, is_in_step))
        return next((each.line for each in found if each and now() < each.until), None)


@dataclass
class _CallCounter:
    """The calls of one function, during one step or between two steps."""

    name: str
    timer: CallTimer
    stop: StopScript | None
    made: int = 0


class ScriptGuard:
    def __init__(self, zone: AiZone) -> None:
        self.suspensions = CircuitBreaker()
        self.stops: list[StopScript] = []  # the latest step's stops that were not among its inputs
        self._recorded_stops: dict[str, StopScript] = {}
        self._calls: dict[str, _CallCounter] = {}
        self._is_in_step = self._is_in_call = self._has_stopped = False
        # Everything that reading terms can change, apart from rolls.
        touched = zone.counters, zone.scratch.context, zone.scratch.brain_costs
        self._restorable = [raw(each).reshape(-1).view("B").data for each in touched]

    def begin_step(self) -> None:
        self.end_step()
        self.stops, self._is_in_step = [], True

    def end_step(self) -> None:
        self._recorded_stops, self._calls = {}, {}
        self._is_in_step = self._has_stopped = False

    def apply_stop(self, stop: StopScript) -> None:
        """Apply a recorded stop. Call this before the step's first call of that function."""
        self._recorded_stops[stop.function] = stop

    def run(self, routine: Routine, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function within its time limits. Raises `ScriptStopped`, or the function's
        error."""
        if self._is_in_call:  # reached through a term; the outer call's limit covers it
            return function(*arguments)
        calls = self._calls.get(routine.key) or self._first_call(routine)
        if calls.stop and calls.made >= calls.stop.call:
            raise ScriptStopped(calls.stop.line, "not called, since it ran too long at this line")
        before = [*map(memoryview.tobytes, self._restorable)]
        self._is_in_call = True
        try:
            return calls.timer.run(function, *arguments)
        except ScriptTimeout:
            for view, copy in zip(self._restorable, before, strict=True):
                view[:] = copy
            raise self._stop(calls, calls.timer.line or routine.line) from None
        finally:
            self._is_in_call = False
            calls.made += 1

    def _first_call(self, routine: Routine) -> _CallCounter:
        assert routine.file
        name, seconds = routine.key, call_seconds()
        if self._has_stopped:
            seconds = max(LIMIT_AFTER_STOP * seconds, MIN_SECONDS)
        timer = CallTimer(routine.file, seconds, CALLS_PER_STEP * seconds)
        calls = self._calls[name] = _CallCounter(name, timer, self._recorded_stops.get(name))
        if not calls.stop and (line := self.suspensions.suspended_line(name, self._is_in_step)):
            self._fail_from_now(calls, line)
        return calls

    def _stop(self, calls: _CallCounter, line: int) -> ScriptStopped:
        self._has_stopped = True
        self._fail_from_now(calls, line)
        timer, seconds = calls.timer, self.suspensions.add(calls.name, self._is_in_step, line)
        why = f"one call ran for over {timer.seconds:g} s"
        if timer.is_over_total:
            why = f"its calls in one tick ran for over {timer.total_seconds:g} s"
        return ScriptStopped(line, f"stopped here, as {why}; it will fail for {seconds} s")

    def _fail_from_now(self, calls: _CallCounter, line: int) -> None:
        calls.stop = StopScript(calls.name, calls.made, line)
        if self._is_in_step:
            self.stops.append(calls.stop)
