"""`Actor`, the public view of an entity in a simulation."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

from ai.compiler.parser import BrainError
from ai.explain.reports import Explanation
from ai.scripting.exchange_parts import ScriptPart
from ai.scripting.handles import Mob, ScriptCall
from protocol.commands import Command, WorldCommand
from protocol.private_state import Dialogue, Single, Trade
from server.sim.commands.targets import INVALID_HANDLE
from server.sim.queries.private_state import (
    get_bound_items,
    get_conversation,
    get_item_instances,
    get_trade,
)
from server.sim.zone.instance import ZoneInstance
from teem.simulation.evaluation import choose_command
from teem.simulation.runner import ActorCommand, ScenarioRunner
from world.core.values import ValueType


class SpokenLines(list[str]):
    """A list of spoken lines. Call it to search them, as in a scenario: `actor.said("Halt")`."""

    def __call__(self, part: str = "") -> bool:
        return any(part.casefold() in line.casefold() for line in self)


class Actor:
    """An entity in a `Simulation`. Its attributes always show the current state.

    It has every term, group and action that a script's `Mob` has. Calling an action gives it as a
    command, which takes one tick and returns the reason for refusal, or None if it was accepted.
    """

    def __init__(self, runner: ScenarioRunner, who: str | int, zone: str | None = None) -> None:
        """`who` and `zone` mean the same as in `ScenarioRunner.locate`."""
        self._runner, self._who, self._home = runner, who, zone

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f'{name!r} cannot be set; use an action, or do("variable = 5")')
        super().__setattr__(name, value)

    @property
    def position(self) -> tuple[float, float] | None:
        """The position, or None once the entity no longer exists."""
        return self._zone.values.place(self._handle)

    @property
    def zone_name(self) -> str | None:
        """The name of the entity's zone, or None once the entity no longer exists."""
        return self._zone.template.name if self._zone.values.row(self._handle) >= 0 else None

    @property
    def vars(self) -> Mapping[str, Any]:
        """A read-only copy of the variables. To set one, write `actor.do("hunger = 5")`."""
        return MappingProxyType(
            {name: self._to_public(value) for name, value in self._mob().vars.items()}
        )

    @property
    def items(self) -> dict[str, int]:
        """The inventory: a count for each item name."""
        row = self._zone.values.row(self._handle)
        return {} if row < 0 else self._zone.inventory(row)

    @property
    def bound(self) -> dict[str, int]:
        """How many of each item are soulbound, as in `Bot.bound`."""
        return dict(self._private_state(get_bound_items) or {})

    @property
    def singles(self) -> dict[int, Single]:
        """The item instances by id, as in `Bot.singles`."""
        return {
            each["id"]: Single.read(each) for each in self._private_state(get_item_instances) or ()
        }

    @property
    def dialogue(self) -> Dialogue | None:
        """The current page of the player's conversation, or None."""
        return Dialogue.read(data) if (data := self._private_state(get_conversation)) else None

    @property
    def trading(self) -> Trade | None:
        """The player's trade in progress, or None."""
        return Trade.read(data) if (data := self._private_state(get_trade)) else None

    @property
    def messages(self) -> list[tuple[str, dict[str, Any]]]:
        """The name and fields of each message that this actor has been sent."""
        zone = self._zone
        return list(zone.bridge.records[zone.values.client_id(self._handle)].messages)

    @property
    def said(self) -> SpokenLines:
        """Every line that this actor has said, shouted or whispered."""
        handle = self._handle
        return SpokenLines(self._zone.bridge.records[self._zone.values.client_id(handle)].said)

    def do(self, actions: str) -> str | None:
        """Run actions in the brain language. Takes one tick. Returns the first refusal or None."""
        try:
            return next(filter(None, self._runner.command([self._who], actions, self._home)), None)
        except BrainError as error:
            raise ValueError(str(error)) from None

    def command(self, name: str, /, **arguments: object) -> str | None:
        """Send a world-defined command as this player, like `Bot.command`. Takes one tick."""
        ids = {k: v.id if isinstance(v, Actor | Single) else v for k, v in arguments.items()}
        return self._request(name, WorldCommand(name, ids))

    def choose(self, choice: int | str) -> str | None:
        """Pick a dialogue reply as this player, like `Bot.choose`. Takes one tick."""
        row = max(self._zone.values.row(self._handle), 0)
        return self._request(f"choose({choice!r})", choose_command(self._zone, row, choice))

    def leave_game(self) -> None:
        """Log this named player out, like a scenario's `leave_game()`."""
        self.do("leave_game()")

    def rejoin(self) -> None:
        """Log this named player in again, like a scenario's `rejoin()`."""
        self.do("rejoin()")

    def explain(self) -> Explanation:
        """Return an explanation of the actor's current state and recent decisions."""
        return self._runner.explain(self._who, self._home)

    def watch(self) -> None:
        """Trace this actor's decisions from now on. Named actors are traced from the start."""
        row = self._zone.values.row(self._handle)
        if row >= 0:
            self._zone.tracer.watch(row)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._runner.realm.ensure_capacity_for(frozenset([name]))
        mob = self._mob()
        found = getattr(mob, name)
        mob._call.restore_rolls()
        return self._method(name) if callable(found) else self._to_public(found)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actor) and other._place == self._place

    def __hash__(self) -> int:
        is_player = self._who in self._runner.registry.characters  # a player's handle can change
        return hash(self._who if is_player else self._handle)

    def __repr__(self) -> str:
        return f"<Actor {self._zone.tracer.display(self._handle, ValueType.ENTITY)}>"

    @property
    def _place(self) -> tuple[ZoneInstance, int]:
        return self._runner.locate(self._who, self._home)

    @property
    def _zone(self) -> ZoneInstance:
        return self._place[0]

    @property
    def _handle(self) -> int:
        return self._place[1]

    def _private_state(self, read: Callable[[ZoneInstance, int], Any]) -> Any:
        row = self._zone.values.row(self._handle)
        return None if row < 0 else read(self._zone, row)

    def _request(self, words: str, command: Command) -> str | None:
        if self.id and not self.is_player:
            raise ValueError(f"only a player can give the command {words}")
        return self._runner.execute_sequence([ActorCommand(*self._place, words, (command,))])[0]

    def _mob(self) -> Mob:
        zone = self._zone
        return Mob(ScriptCall(zone.values, zone.template.roster, self._handle), self._handle)

    def _method(self, name: str) -> Callable[..., Any]:
        def method(*args: Any, **kwargs: Any) -> Any:
            mob, words = self._mob(), ", ".join(map(repr, args))
            to_engine = partial(self._to_engine, mob)
            result = getattr(mob, name)(
                *map(to_engine, args), **{k: to_engine(v) for k, v in kwargs.items()}
            )
            mob._call.restore_rolls()
            if not mob._call.orders:
                return self._to_public(result)
            order = ActorCommand(*self._place, f"{name}({words})", tuple(mob._call.orders))
            return self._runner.execute_sequence([order])[0]

        return method

    def _to_public(self, value: Any) -> Any:
        return to_public(self._runner, self._zone, value)

    def _to_engine(self, owner: Mob, value: Any) -> Any:
        if isinstance(value, ScriptPart):
            return ScriptPart._make(self._to_engine(owner, each) for each in value)
        if isinstance(value, Single):
            return next((each for each in owner.singles if each.id == value.id), None)
        if isinstance(value, Actor) and value._zone is not self._zone:
            handles = self._runner.registry.handles_in(self._zone)
            return Mob(owner._call, handles.get(str(value._who), INVALID_HANDLE))
        return value._mob() if isinstance(value, Actor) else value


def to_public(runner: ScenarioRunner, zone: ZoneInstance, value: Any) -> Any:
    """Return the value with each `Mob` replaced by an `Actor`."""
    if isinstance(value, list):
        return [to_public(runner, zone, each) for each in value]
    if not isinstance(value, Mob):
        return value
    names = {handle: name for name, handle in reversed(runner.registry.handles_in(zone).items())}
    return Actor(runner, names.get(value._handle, value._handle), zone.key)
