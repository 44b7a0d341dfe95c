"""The observer pattern, like Godot's signals: an object notifies others that are made after it."""

from collections.abc import Callable
from typing import Generic, ParamSpec

Arguments = ParamSpec("Arguments")


class Signal(Generic[Arguments]):
    """A list of listeners, which `emit` calls in the order of connection.

    An exception in a listener propagates to the emitter.
    """

    def __init__(self) -> None:
        self._listeners: tuple[Callable[Arguments, None], ...] = ()

    def connect(self, listener: Callable[Arguments, None]) -> None:
        self._listeners += (listener,)

    def disconnect(self, listener: Callable[Arguments, None]) -> None:
        self._listeners = tuple(each for each in self._listeners if each != listener)

    def emit(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        for listener in self._listeners:
            listener(*args, **kwargs)
