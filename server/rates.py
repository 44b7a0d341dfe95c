"""One player's allowances for its commands."""

from collections.abc import Mapping

from protocol import commands
from protocol.commands import BadRequest
from server import limits
from world.content.commands import Command

SPEECH = commands.Say, commands.Shout, commands.Whisper, commands.PartySay


class Rates:
    def __init__(self) -> None:
        self._all = limits.Allowance(limits.COMMANDS)
        chat = limits.Allowance(limits.CHAT)
        self._slower: dict[type, limits.Allowance] = {
            **dict.fromkeys((commands.Say, commands.Whisper, commands.PartySay), chat),
            commands.Invite: chat,
            commands.Who: limits.Allowance(limits.WHO),
            **dict.fromkeys((commands.Equip, commands.Unequip), limits.Allowance(limits.EQUIPPING)),
            commands.Shout: limits.Allowance(limits.SHOUTS),
            commands.Drop: limits.Allowance(limits.DROPS),
            commands.Resync: limits.Allowance(limits.RESYNCS),
            commands.Trade: limits.Allowance(limits.TRADES),
            commands.Walls: limits.Allowance(limits.WALLS),
        }
        self._the_worlds: dict[tuple[str, limits.Rate], limits.Allowance] = {}

    def spend_on_any(self) -> None:
        _spend(self._all)

    def spend_on(self, request: commands.Request, declared: Mapping[str, Command]) -> None:
        if not isinstance(request, commands.WorldCommand):
            if slower := self._slower.get(type(request)):
                _spend(slower)
        elif command := declared.get(request.name):
            key = request.name, limits.Rate(command.rate, command.burst)  # a reload may change it
            if key not in self._the_worlds:
                self._the_worlds[key] = limits.Allowance(key[1])
            _spend(self._the_worlds[key])


def _spend(allowance: limits.Allowance) -> None:
    if not allowance.take():
        raise BadRequest("too_fast", "too many of these in a short time")
