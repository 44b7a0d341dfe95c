"""Stopping a script that runs too long.

This is the only clock within the step. `ai.scripting.guard` notes what it stops, for a recording.

A thread samples which scripts are running. It counts its samples and not the time between them, so
a process that was suspended or swapped out is not taken for a loop. An overdue script is stopped by
ever rougher means, since an exception at just any point could leave a lock held:

1. `ScriptTimeout` is raised at its own next line, and its `finally` blocks run.
2. If it catches that, `ScriptTimeout` is raised at each of its lines.
3. If it stays inside a library, it is raised there too. It is never raised in the engine's code.

Only the main thread can take a signal, which is what ends a sleep, a wait or a regular expression.
The last of those never lets the sampling thread run, so a timer of CPU time sends the signal too.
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
CALL_SECONDS = 1.0  # unless that variable says otherwise
MIN_SECONDS = 0.2  # of any limit; well above what one sample counts for
SAMPLE_SECONDS = 0.05
LIBRARY_SECONDS = 0.2  # overdue, after which a library is interrupted
ABANDON_SECONDS = 1.0  # overdue, after which a thread that cannot be woken is left behind
IDLE_SECONDS = 1.0  # with no sample in any call, after which their total starts again
SIGNAL = signal.SIGVTALRM  # SIGALRM is often the program's own, or its test runner's

SCRIPT_MODULE = "teem_script_"  # how each script's `__name__` begins
_ENGINE = "ai.", "world."
_DEBUGGERS = "bdb", "pydevd", "_pydevd"

now = time.monotonic


class ScriptTimeout(BaseException):
    """It is no `Exception`, so that few scripts catch it."""


def call_seconds() -> float:
    """How long one call may take. Raises `ValueError`."""
    text = os.environ.get(LIMIT_VARIABLE) or str(CALL_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds >= MIN_SECONDS:
        raise ValueError(f"{LIMIT_VARIABLE} should be {MIN_SECONDS} or more, not {text!r}")
    return seconds


class CallTimer:
    """Over some calls into one file. It is spent once it has stopped one."""

    def __init__(self, file: Path, seconds: float, total_seconds: float = math.inf) -> None:
        self.seconds, self.total_seconds = seconds, total_seconds
        self.line: int | None = None  # at which it was found overdue
        self.is_over_total = False  # and no one call took too long
        self._file = str(file)
        self._in_call = self._in_all = self._sampled_at = 0.0
        self._overdue: float | None = None  # for how long
        self._entry: FrameType | None = None  # during a call
        self._trapped: list[FrameType] = []

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Raises `ScriptTimeout` for an overdue call, whatever that did about being stopped."""
        thread, tracer = threading.get_ident(), sys.gettrace()
        outer = _sampler.watches.get(thread)
        if not _sampler.ensure_started(thread) and not tracer:
            sys.settrace(_trace_nothing)  # no other thread could turn tracing on for this one
        self._entry, self._in_call = sys._getframe(), 0.0
        try:
            _sampler.watches[thread] = self
            return function(*arguments)
        finally:
            self._entry = None
            del _sampler.watches[thread]
            if outer:
                _sampler.watches[thread] = outer
            while self._trapped:
                self._trapped.pop().f_trace = None
            if sys.gettrace() in (_trace_nothing, None) and sys.gettrace() is not tracer:
                sys.settrace(tracer)
            if self._overdue is not None:
                raise ScriptTimeout

    def run_or_abandon(self, function: Callable[[], Result]) -> Result:
        """As `run`, for one that touches no zone, and so may be left asleep on a thread."""
        if threading.current_thread() is threading.main_thread():
            return self.run(function)
        result = run_in_background(lambda: self.run(function))
        while not wait([result], SAMPLE_SECONDS).done:
            if (self._overdue or 0) > ABANDON_SECONDS:
                raise ScriptTimeout
        return result.result()

    def count(self, seconds: float, top: FrameType | None) -> bool:
        """Of one sample. Returns whether the call is overdue."""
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
        """From a signal's handler, on the script's own thread. It waits until that is due."""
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
        """Python turns all tracing off when a trace function raises."""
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
        """The frames in which `ScriptTimeout` may be raised by now, the outermost first."""
        frames, is_in_engine = [], False
        for frame in reversed(self._frames(top)):
            is_own = _module_of(frame).startswith(SCRIPT_MODULE)
            is_in_engine = not is_own and (is_in_engine or _module_of(frame).startswith(_ENGINE))
            if is_own or (not is_in_engine and (self._overdue or 0) > LIBRARY_SECONDS):
                frames.append(frame)
        return frames

    def _frames(self, top: FrameType | None) -> list[FrameType]:
        """Those of the call, the innermost first; or none, if it has ended."""
        frames = []
        while top and top is not self._entry:
            frames.append(top)
            top = top.f_back
        return frames if top else []


class _Trap:
    """A frame's trace function. Python drops it when it raises, which is how that is noticed. So
    it takes no `self`, which the traceback would keep alive."""

    def __init__(self, watch: CallTimer, frame: FrameType) -> None:
        self._watch, self._frame = watch, frame

    @staticmethod
    def __call__(frame: FrameType, event: str, argument: Any) -> None:
        if event in ("line", "opcode"):
            raise ScriptTimeout

    def __del__(self) -> None:
        self._watch.on_trap_fired(self._frame)


class _Sampler:
    """It starts with the first script, so a world with none has no thread, timer or handler."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """A fork has neither the thread nor the timer."""
        self.watches: dict[int, CallTimer] = {}  # by thread
        self._main = threading.main_thread().ident
        self._is_sampling = self._has_handler = self._is_timing = False
        self._sampled_at = 0.0

    def ensure_started(self, thread: int) -> bool:
        """Returns whether that is the main thread."""
        if not self._is_sampling:
            self._is_sampling = True
            threading.Thread(target=self._keep_sampling, name="watchdog", daemon=True).start()
        if thread == self._main and not self._is_timing:
            if not self._has_handler:
                signal.signal(SIGNAL, self._on_signal)
                atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)  # or it would kill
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
        """Returns the threads that are overdue."""
        before, self._sampled_at = self._sampled_at, now()
        seconds, overdue = min(self._sampled_at - before, 2 * SAMPLE_SECONDS), []
        for thread, watch in self.watches.copy().items():
            top = sys._current_frames().get(thread)
            if watch.count(seconds, top):
                overdue.append(thread)
                if thread != self._main:
                    watch.set_traps(top)
        return overdue

    def _on_signal(self, _: int, top: FrameType | None) -> None:
        """The timer lapses once it finds no script running."""
        self._is_timing = False
        if watch := self.watches.get(threading.get_ident()):
            self.ensure_started(threading.get_ident())
            if now() - self._sampled_at > 1.5 * SAMPLE_SECONDS:
                self._sample()
            watch.interrupt(top)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _trace_nothing(frame: FrameType, event: str, argument: Any) -> None:
    """While there is a global trace function, each frame's own is called."""


_sampler = _Sampler()
os.register_at_fork(after_in_child=_sampler.reset)
