"""Which calls of scripts fail for running too long, in a form that a recording can keep.

A call that is stopped leaves the state just as one that was never made. So all that a step has to
be told, to go the same way again, is from which of its calls each function failed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ai.core.zone import AiZone
from ai.scripting.routines import Routine
from ai.scripting.watchdog import MIN_SECONDS, CallTimer, ScriptTimeout, call_seconds, now
from world.jit import raw

Result = TypeVar("Result")

CALLS_PER_STEP = 2  # times the limit on one call: the limit on all of a function's in one step
LIMIT_AFTER_STOP = (
    0.25  # of those limits, for the rest of the step: many functions may share one loop
)
FIRST_SUSPENSION_SECONDS = 10
MAX_SUSPENSION_SECONDS = 640


class StopScript(NamedTuple):
    """An input of a step: that function fails, from the call with that number on."""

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
    """A circuit breaker: a function that was stopped is not called for a while, and for twice as
    long each time. A server's zones share one."""

    def __init__(self) -> None:
        # One that was stopped between steps, as for an explanation, is suspended only between
        # steps. A replay, which is not told of that, may be stopped there too.
        self._latest: dict[tuple[str, bool], _Suspension] = {}

    def add(self, function: str, is_in_step: bool, line: int) -> int:
        """Returns for how many seconds."""
        last, seconds = self._latest.get((function, is_in_step)), FIRST_SUSPENSION_SECONDS
        if last and now() < last.until + MAX_SUSPENSION_SECONDS:
            seconds = min(2 * last.seconds, MAX_SUSPENSION_SECONDS)
        self._latest[function, is_in_step] = _Suspension(now() + seconds, seconds, line)
        return seconds

    def line_of(self, function: str, is_in_step: bool) -> int | None:
        """At which it was stopped, if it is suspended."""
        found = (self._latest.get((function, each)) for each in (True, is_in_step))
        return next((each.line for each in found if each and now() < each.until), None)


@dataclass
class _CallCounter:
    """Of one function, in one step or between two."""

    name: str
    watch: CallTimer
    stop: StopScript | None
    made: int = 0


class ScriptGuard:
    def __init__(self, zone: AiZone) -> None:
        self.suspensions = CircuitBreaker()
        self.stops: list[StopScript] = []  # of the latest step, and not among its inputs
        self._given: dict[str, StopScript] = {}
        self._calls: dict[str, _CallCounter] = {}
        self._is_in_step = self._is_in_call = self._has_stopped = False
        # All that merely looking can change, apart from draws.
        traces = zone.counters, zone.scratch.thought, zone.scratch.brain_costs
        self._traces = [raw(each).reshape(-1).view("B").data for each in traces]

    def begin_step(self) -> None:
        self.end_step()
        self.stops, self._is_in_step = [], True

    def end_step(self) -> None:
        self._given, self._calls = {}, {}
        self._is_in_step = self._has_stopped = False

    def obey(self, stop: StopScript) -> None:
        """Before the step's first call of that function."""
        self._given[stop.function] = stop

    def run(self, routine: Routine, function: Callable[..., Result], *arguments: Any) -> Result:
        """Raises `ScriptStopped`, or whatever the function does."""
        if self._is_in_call:  # by way of a term that the outer one asked for, which answers for it
            return function(*arguments)
        calls = self._calls.get(routine.key) or self._first_call(routine)
        if calls.stop and calls.made >= calls.stop.call:
            raise ScriptStopped(calls.stop.line, "not called, since it ran too long at this line")
        before = [*map(memoryview.tobytes, self._traces)]
        self._is_in_call = True
        try:
            return calls.watch.run(function, *arguments)
        except ScriptTimeout:
            for trace, copy in zip(self._traces, before, strict=True):
                trace[:] = copy
            raise self._stop(calls, calls.watch.line or routine.line) from None
        finally:
            self._is_in_call = False
            calls.made += 1

    def _first_call(self, routine: Routine) -> _CallCounter:
        assert routine.file
        name, seconds = routine.key, call_seconds()
        if self._has_stopped:
            seconds = max(LIMIT_AFTER_STOP * seconds, MIN_SECONDS)
        watch = CallTimer(routine.file, seconds, CALLS_PER_STEP * seconds)
        calls = self._calls[name] = _CallCounter(name, watch, self._given.get(name))
        if not calls.stop and (line := self.suspensions.line_of(name, self._is_in_step)):
            self._fail_from_now(calls, line)
        return calls

    def _stop(self, calls: _CallCounter, line: int) -> ScriptStopped:
        self._has_stopped = True
        self._fail_from_now(calls, line)
        watch, seconds = calls.watch, self.suspensions.add(calls.name, self._is_in_step, line)
        why = f"one call ran for over {watch.seconds:g} s"
        if watch.is_over_total:
            why = f"its calls in one tick ran for over {watch.total_seconds:g} s"
        return ScriptStopped(line, f"stopped here, as {why}; it will fail for {seconds} s")

    def _fail_from_now(self, calls: _CallCounter, line: int) -> None:
        calls.stop = StopScript(calls.name, calls.made, line)
        if self._is_in_step:
            self.stops.append(calls.stop)
