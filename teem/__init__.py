"""What users touch: `Bot`, `Navigator`, `Simulation`, the scripts' API and the command line.

Only the names below are public. Each loads on first use, so that a bot never waits for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from teem.shadowing import check_not_shadowed

if TYPE_CHECKING:
    from ai.explaining.reports import Explanation
    from ai.scripts.decorators import action, condition, game, on
    from ai.scripts.handles import Event, Mob
    from ai.scripts.holdings import Item
    from ai.scripts.parts import create, destroy, move
    from protocol.affairs import Answer, Dialogue, Offer, Online, Present, Single, Trade
    from protocol.events import (
        Affected,
        Casting,
        Cue,
        Died,
        Healed,
        Hit,
        Interrupted,
        Invited,
        Message,
        Said,
        TaskFailed,
        Traded,
        TradeOffered,
    )
    from protocol.replica import Entity
    from teem.bot import Bot
    from teem.errors import Disconnected, Refused
    from teem.navigator import Navigator, Route
    from teem.pilot import Pilot
    from teem.simulation import Actor, ExpectationError, Simulation
    from world.faults import WorldError

__all__ = [
    "Actor",
    "Affected",
    "Answer",
    "Bot",
    "Casting",
    "Cue",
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
    "Message",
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
    "ai.explaining.reports": "Explanation",
    "ai.scripts.decorators": "action condition game on",
    "ai.scripts.handles": "Event Mob",
    "ai.scripts.holdings": "Item",
    "ai.scripts.parts": "create destroy move",
    "protocol.affairs": "Answer Dialogue Offer Online Present Single Trade",
    "protocol.events": "Affected Casting Cue Died Healed Hit Interrupted Invited Message Said "
    "TaskFailed Traded TradeOffered",
    "protocol.replica": "Entity",
    "teem.bot": "Bot",
    "teem.errors": "Disconnected Refused",
    "teem.pilot": "Pilot",
    "teem.navigator": "Navigator Route",
    "teem.simulation": "Actor ExpectationError Simulation",
    "world.faults": "WorldError",
}
_PACKAGES_BEHIND = {
    "protocol.affairs": ("protocol",),
    "protocol.events": ("protocol",),
    "protocol.replica": ("protocol",),
    "teem.bot": ("protocol",),
    "teem.errors": (),
    "teem.pilot": ("protocol",),
    "teem.simulation": ("protocol", "world", "ai", "server"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            check_not_shadowed(*_PACKAGES_BEHIND.get(module, ("world", "ai")))
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'teem' has no attribute {name!r}")
