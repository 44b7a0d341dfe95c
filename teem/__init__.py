"""Teem's public Python API, and the command line.

Only the names in `__all__` are public: `Bot`, `Navigator`, `Simulation`, their result types and the
API for a world's scripts. Each is imported on first use, so a bot never waits for numba.

cli         the `teem` command
tools       offline tools: pathfinding, evolution, training, censuses and scaffolding
loadtest    simulated players for `teem load`
simulation  `Simulation` and the scenario runner
client      `Bot`, the headless client
common      helpers that several of these share
shadowing   the check that no user module hides one of Teem's packages

Each may import only those listed after it, except that `loadtest` may not import `simulation`. The
engine itself is in `server`, `ai` and `world`, which never import this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from teem.shadowing import check_not_shadowed

if TYPE_CHECKING:
    from ai.explain.reports import Explanation
    from ai.scripting.decorators import action, condition, game, on
    from ai.scripting.exchange_parts import create, destroy, move
    from ai.scripting.handles import Event, Mob
    from ai.scripting.proxies import Item
    from protocol.areas import Area
    from protocol.events import (
        Affected,
        Casting,
        Cue,
        Declined,
        Died,
        Healed,
        Hit,
        Interrupted,
        Invited,
        Looted,
        Message,
        Missed,
        Said,
        TaskFailed,
        Traded,
        TradeOffered,
        TradeWithdrawn,
    )
    from protocol.private_state import Answer, Dialogue, Offer, Online, Present, Single, Trade
    from protocol.replica import Entity
    from teem.client.bot import Bot
    from teem.client.errors import Disconnected, Refused
    from teem.client.pilot import Pilot
    from teem.simulation import Actor, ExpectationError, Simulation
    from teem.tools.path.navigator import Navigator, Route
    from world.parsing.diagnostics import WorldError

__all__ = [
    "Actor",
    "Affected",
    "Answer",
    "Area",
    "Bot",
    "Casting",
    "Cue",
    "Declined",
    "Dialogue",
    "Died",
    "Disconnected",
    "Entity",
    "Event",
    "ExpectationError",
    "Explanation",
    "Healed",
    "Hit",
    "Interrupted",
    "Invited",
    "Item",
    "Looted",
    "Message",
    "Missed",
    "Mob",
    "Navigator",
    "Offer",
    "Online",
    "Pilot",
    "Present",
    "Refused",
    "Route",
    "Said",
    "Simulation",
    "Single",
    "TaskFailed",
    "Trade",
    "TradeOffered",
    "TradeWithdrawn",
    "Traded",
    "WorldError",
    "action",
    "condition",
    "create",
    "destroy",
    "game",
    "move",
    "on",
]

_NAMES_BY_MODULE = {
    "ai.explain.reports": "Explanation",
    "ai.scripting.decorators": "action condition game on",
    "ai.scripting.handles": "Event Mob",
    "ai.scripting.proxies": "Item",
    "ai.scripting.exchange_parts": "create destroy move",
    "protocol.private_state": "Answer Dialogue Offer Online Present Single Trade",
    "protocol.events": "Affected Casting Cue Died Healed Hit Interrupted Invited Message Missed "
    "Declined Looted Said TaskFailed Traded TradeOffered TradeWithdrawn",
    "protocol.areas": "Area",
    "protocol.replica": "Entity",
    "teem.client.bot": "Bot",
    "teem.client.errors": "Disconnected Refused",
    "teem.client.pilot": "Pilot",
    "teem.tools.path.navigator": "Navigator Route",
    "teem.simulation": "Actor ExpectationError Simulation",
    "world.parsing.diagnostics": "WorldError",
}
_PACKAGES_BEHIND = {
    "protocol.private_state": ("protocol",),
    "protocol.events": ("protocol",),
    "protocol.replica": ("protocol",),
    "teem.client.bot": ("protocol",),
    "teem.client.errors": (),
    "teem.client.pilot": ("protocol",),
    "teem.simulation": ("protocol", "world", "ai", "server"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            check_not_shadowed(*_PACKAGES_BEHIND.get(module, ("world", "ai")))
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'teem' has no attribute {name!r}")
