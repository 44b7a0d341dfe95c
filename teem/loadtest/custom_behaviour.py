"""Loads a user's own behaviour for the simulated players."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path

from teem.client.bot import Bot

Behaviour = Callable[[Bot], Awaitable[object]]


def load_behaviour(source: str) -> Behaviour:
    """Load a behaviour from FILE.py or FILE.py:NAME, as trusted code. Raises `ValueError`."""
    path, _, name = source.rpartition(":") if ".py:" in source else (source, "", "play")
    if not Path(path).is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.insert(0, str(Path(path).resolve().parent))  # as when it is run as a script
    try:
        behaviour = runpy.run_path(path).get(name)
    except Exception as error:
        traceback.print_exception(error, limit=-1)
        raise ValueError(f"{path} raised {type(error).__name__} as it was loaded") from None
    if not inspect.iscoroutinefunction(behaviour):
        raise ValueError(f"{path} has no `async def {name}(bot)`")
    return behaviour
