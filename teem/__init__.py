"""What users touch: `Bot`, `Navigator`, the command line and the load test.

Only the names below are public. Each loads on first use, so that a bot never waits for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from teem.shadowing import check_not_shadowed

if TYPE_CHECKING:
    from protocol.events import Died, Hit, Said, TaskFailed
    from protocol.replica import Entity
    from teem.bot import Bot, Disconnected, Refused
    from teem.navigator import Navigator, Route

__all__ = [
    "Bot",
    "Died",
    "Disconnected",
    "Entity",
    "Hit",
    "Navigator",
    "Refused",
    "Route",
    "Said",
    "TaskFailed",
]

_NAMES_BY_MODULE = {
    "protocol.events": ("Died", "Hit", "Said", "TaskFailed"),
    "protocol.replica": ("Entity",),
    "teem.bot": ("Bot", "Disconnected", "Refused"),
    "teem.navigator": ("Navigator", "Route"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            check_not_shadowed(*(("world", "ai") if module == "teem.navigator" else ("protocol",)))
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'teem' has no attribute {name!r}")
