"""Stopping a script that runs too long.

This is the only clock within the step. `ai.scripting.guard` records each stop, for replay.

A thread samples which scripts are running. It counts samples rather than the time between them, so
a process that was suspended or swapped out is not mistaken for a loop. An exception at an arbitrary
point could leave a lock held, so an overdue script is stopped by increasingly forceful means:

1. `ScriptTimeout` is raised at the script's next line, and its `finally` blocks run.
2. If the script catches that, `ScriptTimeout` is raised at each of its lines.
3. If it stays inside a library, the exception is raised there too, but never in engine code.

Only the main thread can receive a signal, which is what interrupts a sleep, a wait or a regular
expression. A regular expression never lets the sampling thread run, so a CPU timer sends the signal
too.
"""

import atexit
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

from world.core.background import run_in_background

Result = TypeVar("Result")

LIMIT_VARIABLE = "TEEM_SCRIPT_SECONDS"
CALL_SECONDS = 1.0  # the default, if that environment variable is not set
MIN_SECONDS = 0.2  # the lowest limit; well above the time that one sample counts for
SAMPLE_SECONDS = 0.05
LIBRARY_SECONDS = 0.2  # how long a call is overdue before a library is interrupted
ABANDON_SECONDS = 1.0  # how long a call is overdue before a thread that cannot wake is abandoned
IDLE_SECONDS = 1.0  # after this long with no sample in any call, the calls' total is reset
SIGNAL = signal.SIGVTALRM  # the host program or its test runner often uses SIGALRM

SCRIPT_MODULE = "teem_script_"  # the prefix of each script's `__name__`
_ENGINE = "ai.", "world."
_DEBUGGERS = "bdb", "pydevd", "_pydevd"

now = time.monotonic


class ScriptTimeout(BaseException):
    """Stops an overdue script. It is not an `Exception`, so that few scripts catch it."""


def call_seconds() -> float:
    """Return the time limit for one call. Raises `ValueError` if the setting is invalid."""
    text = os.environ.get(LIMIT_VARIABLE) or str(CALL_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds >= MIN_SECONDS:
        raise ValueError(f"{LIMIT_VARIABLE} should be {MIN_SECONDS} or more, not {text!r}")
    return seconds


class CallTimer:
    """Times a series of calls into one file. It cannot be reused once it has stopped a call."""

    def __init__(self, file: Path, seconds: float, total_seconds: float = math.inf) -> None:
        self.seconds, self.total_seconds = seconds, total_seconds
        self.line: int | None = None  # the line at which the call was found overdue
        self.is_over_total = False  # the total ran out, though no single call took too long
        self._file = str(file)
        self._in_call = self._in_all = self._sampled_at = 0.0
        self._overdue: float | None = None  # seconds overdue
        self._entry: FrameType | None = None  # set during a call
        self._trapped: list[FrameType] = []

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function. Raises `ScriptTimeout` if it was overdue, even if it caught that."""
        thread, tracer = threading.get_ident(), sys.gettrace()
        outer = _sampler.timers.get(thread)
        if not _sampler.ensure_started(thread) and not tracer:
            sys.settrace(_trace_nothing)  # no other thread could turn tracing on for this one
        self._entry, self._in_call = sys._getframe(), 0.0
        try:
            _sampler.timers[thread] = self
            return function(*arguments)
        finally:
            self._entry = None
            del _sampler.timers[thread]
            if outer:
                _sampler.timers[thread] = outer
            while self._trapped:
                self._trapped.pop().f_trace = None
            if sys.gettrace() in (_trace_nothing, None) and sys.gettrace() is not tracer:
                sys.settrace(tracer)
            if self._overdue is not None:
                raise ScriptTimeout

    def run_or_abandon(self, function: Callable[[], Result]) -> Result:
        """Like `run`, but off the main thread a call that cannot be stopped is abandoned.

        The function must touch no zone, because it may be left asleep on a background thread.
        """
        if threading.current_thread() is threading.main_thread():
            return self.run(function)
        result = run_in_background(lambda: self.run(function))
        while not wait([result], SAMPLE_SECONDS).done:
            if (self._overdue or 0) > ABANDON_SECONDS:
                raise ScriptTimeout
        return result.result()

    def count(self, seconds: float, top: FrameType | None) -> bool:
        """Count one sample of that many seconds. Returns whether the call is overdue."""
        frames = self._frames(top)
        if self._overdue is not None:
            self._overdue += seconds
        elif not any(_module_of(each).startswith(_DEBUGGERS) for each in frames):
            self._in_all *= now() - self._sampled_at < IDLE_SECONDS
            self._in_call, self._in_all = self._in_call + seconds, self._in_all + seconds
            self._sampled_at = now()
            if self._in_call > self.seconds or self._in_all > self.total_seconds:
                own = (each for each in frames if each.f_code.co_filename == self._file)
                self.line = next((each.f_lineno for each in own), None)
                self._overdue, self.is_over_total = 0.0, self._in_call <= self.seconds
        return self._overdue is not None

    def interrupt(self, top: FrameType | None) -> None:
        """Stop the call if it is overdue. A signal handler calls this on the script's thread."""
        if self._overdue is None or not (frames := self._stoppable(top)):
            return
        if self._overdue or frames[-1] is not top:
            self.set_traps(top)
            sys.settrace(_trace_nothing)
        if frames[-1] is top:
            raise ScriptTimeout

    def set_traps(self, top: FrameType | None) -> None:
        frames = self._stoppable(top)
        for frame in frames if self._overdue else frames[-1:]:
            self._trap(frame)

    def on_trap_fired(self, frame: FrameType) -> None:
        """Turn tracing back on, because Python turns it off when a trace function raises."""
        if self._entry:
            sys.settrace(_trace_nothing)
            if self._overdue:
                self._trap(frame)

    def _trap(self, frame: FrameType) -> None:
        if not isinstance(frame.f_trace, _Trap):
            self._trapped.append(frame)
            frame.f_trace = _Trap(self, frame)
        frame.f_trace_opcodes = bool(self._overdue)  # `while True: pass` has no next line

    def _stoppable(self, top: FrameType | None) -> list[FrameType]:
        """Return the frames in which `ScriptTimeout` may be raised by now, outermost first."""
        frames, is_in_engine = [], False
        for frame in reversed(self._frames(top)):
            is_own = _module_of(frame).startswith(SCRIPT_MODULE)
            is_in_engine = not is_own and (is_in_engine or _module_of(frame).startswith(_ENGINE))
            if is_own or (not is_in_engine and (self._overdue or 0) > LIBRARY_SECONDS):
                frames.append(frame)
        return frames

    def _frames(self, top: FrameType | None) -> list[FrameType]:
        """Return the call's frames, innermost first, or an empty list if the call has ended."""
        frames = []
        while top and top is not self._entry:
            frames.append(top)
            top = top.f_back
        return frames if top else []


class _Trap:
    """A frame's trace function, which raises `ScriptTimeout`.

    Python drops a trace function that raises, so `__del__` detects that the trap has fired.
    `__call__` takes no `self`, because the traceback would keep the trap alive.
    """

    def __init__(self, timer: CallTimer, frame: FrameType) -> None:
        self._timer, self._frame = timer, frame

    @staticmethod
    def __call__(frame: FrameType, event: str, argument: Any) -> None:
        if event in ("line", "opcode"):
            raise ScriptTimeout

    def __del__(self) -> None:
        self._timer.on_trap_fired(self._frame)


class _Sampler:
    """Samples the running scripts.

    It starts with the first script, so a world with no scripts has no thread, timer or handler.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Return to the unstarted state. A forked child has neither the thread nor the timer."""
        self.timers: dict[int, CallTimer] = {}  # by thread
        self._main = threading.main_thread().ident
        self._is_sampling = self._has_handler = self._is_timing = False
        self._sampled_at = 0.0

    def ensure_started(self, thread: int) -> bool:
        """Start sampling if necessary. Returns whether `thread` is the main thread."""
        if not self._is_sampling:
            self._is_sampling = True
            threading.Thread(target=self._keep_sampling, name="watchdog", daemon=True).start()
        if thread == self._main and not self._is_timing:
            if not self._has_handler:
                signal.signal(SIGNAL, self._on_signal)
                # A timer left running at exit would kill the process.
                atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
                self._has_handler = True
            self._is_timing = True
            signal.setitimer(signal.ITIMER_VIRTUAL, SAMPLE_SECONDS)
        return thread == self._main

    def _keep_sampling(self) -> None:
        while True:
            time.sleep(SAMPLE_SECONDS)
            for thread in self._sample():
                if thread == self._main:
                    signal.pthread_kill(thread, SIGNAL)

    def _sample(self) -> list[int]:
        """Sample every running script, and return the threads that are overdue."""
        before, self._sampled_at = self._sampled_at, now()
        seconds, overdue = min(self._sampled_at - before, 2 * SAMPLE_SECONDS), []
        for thread, timer in self.timers.copy().items():
            top = sys._current_frames().get(thread)
            if timer.count(seconds, top):
                overdue.append(thread)
                if thread != self._main:
                    timer.set_traps(top)
        return overdue

    def _on_signal(self, _: int, top: FrameType | None) -> None:
        """Handle the signal. The timer is restarted only while a script is running."""
        self._is_timing = False
        if timer := self.timers.get(threading.get_ident()):
            self.ensure_started(threading.get_ident())
            if now() - self._sampled_at > 1.5 * SAMPLE_SECONDS:
                self._sample()
            timer.interrupt(top)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _trace_nothing(frame: FrameType, event: str, argument: Any) -> None:
    """Do nothing. Python calls a frame's own trace function only while a global one is set."""


_sampler = _Sampler()
os.register_at_fork(after_in_child=_sampler.reset)
