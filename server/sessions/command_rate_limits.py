"""One player's rate limits on commands."""

from collections.abc import Mapping

from protocol.commands import REQUESTS, BadRequest, Request, Say, WorldCommand
from protocol.declarations import CommandDeclaration, RateLimit
from server.net import rate_limits
from world.content.specs.commands import CommandSpec


def effective_declaration(
    request: Request, declared: Mapping[str, CommandSpec]
) -> CommandDeclaration:
    """Return a request's declaration. A world's replacement for a built-in uses the built-in's,
    and a world's own chat uses that of `say`."""
    if isinstance(request, WorldCommand):
        built_in = REQUESTS.get(request.name)
        if built_in and built_in.spec.action:
            return built_in.spec
        if request.name in declared and declared[request.name].is_chat:
            return Say.spec
    return request.spec


def is_replaced(request: Request, declared: Mapping[str, CommandSpec]) -> bool:
    return request.spec.action is not None and request.spec.name in declared


class CommandRateLimiter:
    def __init__(self) -> None:
        self._all = rate_limits.TokenBucket(rate_limits.COMMANDS)
        self._built_in: dict[RateLimit, rate_limits.TokenBucket] = {}
        self._world_commands: dict[tuple[str, rate_limits.Rate], rate_limits.TokenBucket] = {}

    def charge_any(self) -> None:
        take_token(self._all)

    def charge(self, request: Request, declared: Mapping[str, CommandSpec]) -> None:
        """Charge a command to its own rate limits, or raise `BadRequest`.

        A built-in that the world has replaced is under both limits, whichever form it is sent in.
        """
        spec = effective_declaration(request, declared)
        if rate := spec.rate:
            if rate not in self._built_in:
                self._built_in[rate] = rate_limits.TokenBucket(
                    rate_limits.Rate(rate.per_second, rate.burst)
                )
            take_token(self._built_in[rate])
        name = request.name if isinstance(request, WorldCommand) else spec.action and spec.name
        if name and (command := declared.get(name)):
            # A reload may change the rate, so it is part of the key.
            key = name, rate_limits.Rate(command.rate, command.burst)
            if key not in self._world_commands:
                self._world_commands[key] = rate_limits.TokenBucket(key[1])
            take_token(self._world_commands[key])


def take_token(bucket: rate_limits.TokenBucket) -> None:
    if not bucket.take():
        raise BadRequest("too_fast", "too many of these in a short time")
